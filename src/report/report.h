/* From a folder's runs.csv and manifest.json to its summary.csv, findings.json, charts and
 * report.html. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdio.h>

#include "report/page/derived_output.h"

/* Writes them into the stage, publishes it, and prints the verdict and the paths to
 * `out`. A missing gnuplot is no failure: the report is written without pictures, and stderr says
 * how to draw them later. */
bool report_write(const char *folder, OutputFolder *output, const ReportOptions *options, FILE *out,
                  GError **error);

#endif
