/* Verdicts as a table in the terminal, comparison.csv, comparison.md and a chart of ratios. */
#ifndef REPORT_REGRESSION_VERDICT_REPORT_H
#define REPORT_REGRESSION_VERDICT_REPORT_H

#include <stdio.h>

#include "chart/chart.h"
#include "regression/verdicts.h"
#include "report/page/derived_output.h"

/* Opens the folder, and removes an earlier comparison from it, so that a command which then fails
 * leaves no stale pass behind. FAULT_INPUT if the folder holds a sweep's results. */
OutputFolder *verdict_folder_open(const char *folder, GError **error);

/* The verdicts must be sorted. `all` lifts the limit on the rows that are printed. */
bool verdict_report_write(const Verdicts *verdicts, OutputFolder *output,
                          const ReportOptions *options, bool all, FILE *out, GError **error);

/* NULL if nothing was judged. */
Chart *verdict_chart(const Verdicts *verdicts);

#endif
