/* Comparing two folders of stored results. */
#ifndef REGRESSION_COMPARE_H
#define REGRESSION_COMPARE_H

#include "regression/replay.h"
#include "results/manifest.h"

/* Decided and sorted verdicts; or NULL, with FAULT_INPUT, if a folder cannot be read. Stored times
 * are only advice without `gate_time`. */
Verdicts *compare_folders(const char *old, const char *new, Criteria criteria, bool gate_time,
                          const Replaying *replaying, GError **error);

/* Why the times of two results are not comparable, or NULL. */
char *timing_mismatch(const Manifest *old, const Manifest *new);

/* Adds a warning, which starts with `prefix`, for a clock whose rules changed, and for each shape
 * that kept its name and not its meaning. */
void warn_of_changed_meaning(GPtrArray *warnings, const char *prefix, const Manifest *old,
                             const Manifest *new);

/* Adds a warning, unless it is there, for each assignor that the manifest knows to be random. */
void warn_of_unrepeatable(GPtrArray *warnings, const Manifest *manifest);

#endif
