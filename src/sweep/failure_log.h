/* The first few failures of each assignor and status, each with its request saved for replay as
 * failures/N.jsonl, and told on stderr as it happens. Thread-safe. */
#ifndef SWEEP_FAILURE_LOG_H
#define SWEEP_FAILURE_LOG_H

#include "results/manifest.h"
#include "results/output_folder.h"
#include "sim/events/outcome.h"

typedef struct FailureLog FailureLog;

/* Carries on from the manifest's failures. Each new one is added to them, and in a sweep's stage
 * the manifest is written again, so that it is still there after a resume. */
FailureLog *failure_log_new(const OutputFolder *output, Manifest *manifest);
void failure_log_free(FailureLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FailureLog, failure_log_free)

/* False if there have been enough like this; else it must be saved. */
bool failure_log_admit(FailureLog *log, const char *assignor, RunStatus status);

/* The description starts "ASSIGNOR: STATUS in ". */
void failure_log_save(FailureLog *log, const char *description, const char *request);

/* Notes in the manifest, once, that the assignor gave two answers to one request. */
void failure_log_unrepeatable(FailureLog *log, const char *assignor);

/* Notes in the manifest, once, what a program says that it is. Shards and resumed sweeps may have
 * met several versions of one program, and each is kept. */
void failure_log_version(FailureLog *log, const char *program, const char *version);

/* Adds what another folder's manifest notes, within the same bounds. */
void failure_log_take_over(FailureLog *log, const char *folder, const Manifest *other);

/* Fails if a request could not be saved. That alone does not stop a sweep's rows. */
bool failure_log_check(FailureLog *log, GError **error);

#endif
