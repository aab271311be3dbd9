/* The ways to write diagnoses down. */
#ifndef REPORT_INSPECT_INSPECTION_REPORT_H
#define REPORT_INSPECT_INSPECTION_REPORT_H

#include <stdio.h>

#include "inspect/diagnose/diagnosis.h"
#include "report/page/derived_output.h"

void diagnoses_print(const GPtrArray *diagnoses, FILE *out);
void diagnoses_print_json(const GPtrArray *diagnoses, FILE *out);

/* Writes report.html, groups.csv and charts/ into the folder, and prints their paths to `out`. */
bool diagnoses_write_folder(const GPtrArray *diagnoses, const char *folder,
                            const ReportOptions *options, FILE *out, GError **error);

/* The files of past traffic that a config names, which belong beside it. */
typedef struct {
    const char *stem;  /* Their names start with it. If it is NULL, the config names none. */
    GHashTable *texts; /* From each name to its text; it owns both. */
} SeriesFiles;

/* A commented config for `run`. NULL, with FAULT_INPUT, unless a group has topics. */
char *diagnoses_to_config(const GPtrArray *diagnoses, const SeriesFiles *series, GError **error);

/* The file that the weighted assignor reads. NULL, with FAULT_INPUT, unless there is one group and
 * its traffic was measured. */
char *diagnoses_to_loads(const GPtrArray *diagnoses, GError **error);

/* NULL, with a FAULT_INPUT that names the flag, if there are several groups. */
const Diagnosis *diagnoses_only_one(const GPtrArray *diagnoses, const char *flag, GError **error);

#endif
