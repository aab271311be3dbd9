/* Output that is worked out from several results, and kept apart from any of them. */
#ifndef REPORT_PAGE_DERIVED_OUTPUT_H
#define REPORT_PAGE_DERIVED_OUTPUT_H

#include <stdio.h>

#include "chart/chart.h"
#include "chart/chart_folder.h"
#include "results/output_folder.h"

typedef struct {
    bool no_charts;
    bool png; /* Each chart is always drawn as SVG; these add a format. */
    bool pdf;
    PaperSize paper; /* This and the next are for the charts of capacity. */
    bool grey;
} ReportOptions;

/* FAULT_INPUT if the folder holds a sweep's results, whose charts would be lost. */
OutputFolder *derived_output_open(const char *folder, GError **error);

/* Writes a file into the stage, and frees `contents`. */
bool derived_output_write(const OutputFolder *output, const char *name, char *contents,
                          GError **error);

/* Publishes the folder, and prints the path of each of the named files that there is. `shown` ends
 * in NULL. */
bool derived_output_publish(OutputFolder *output, const char *const *shown, FILE *out,
                            GError **error);

/* Opens the stage's charts/, and says on stderr if pictures are wanted and gnuplot is missing. */
ChartFolder *derived_output_charts(const OutputFolder *output, const ReportOptions *options);

/* Prints the warnings to stderr, after flushing `out` so that they come last. */
void print_warnings(FILE *out, const GPtrArray *warnings);

#endif
