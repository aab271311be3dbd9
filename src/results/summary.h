/* Statistics over the seeds of each cell, and summary.csv. */
#ifndef RESULTS_SUMMARY_H
#define RESULTS_SUMMARY_H

#include "io/fault.h"
#include "results/columns.h"

/* With n of 0 the rest are NaN; with n of 1, the deviation and the interval are. */
typedef struct {
    int64_t n;
    double mean;
    double sd;
    double ci_low; /* A 95% t-interval for the mean. */
    double ci_high;
    double min;
    double p05;
    double p50;
    double p95;
    double max;
} Statistics;

typedef struct {
    /* As in runs.csv, "" where an axis is not swept. Interned, so they last and compare with ==. */
    const char *key[KEY_COUNT];
    int64_t runs[RUN_STATUS_COUNT];
    Statistics metrics[METRIC_COUNT]; /* Over the runs that were ok. */
} CellSummary;

/* The multiple of a mean's standard error that gives a 95% interval, for at least 2 values. */
double t_for_95_percent(size_t count);

/* Sorts the values. */
Statistics statistics_of(double *values, size_t count);

typedef void CellVisitor(const CellSummary *cell, void *data);

/* Streams the folder's runs.csv into a summary.csv in `output`, and shows each cell to `visit` in
 * order. */
bool summary_write(const char *folder, const char *output, CellVisitor *visit, void *data,
                   GError **error);

#endif
