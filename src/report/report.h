/* From a reviewed sweep to its findings.json, charts and report.html. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdio.h>

#include "report/page/derived_output.h"
#include "review/review.h"

typedef struct {
    const char *folder; /* Where its rows are stored. */
    const Review *review;
    const Capacity *capacity;   /* NULL without both traffic and throughput. */
    const GPtrArray *timelines; /* See results/timeline.h. */
} ReviewedSweep;

/* Writes them into the stage, publishes it, and prints the verdict and the paths to
 * `out`. A missing gnuplot is no failure: the report is written without pictures, and stderr says
 * how to draw them later. */
bool report_write(const ReviewedSweep *sweep, OutputFolder *output, const ReportOptions *options,
                  FILE *out, GError **error);

#endif
