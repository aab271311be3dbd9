/* The rows of one or several results, read once for any number of plots. Only the columns that
 * those need are kept, and they wait in temporary files, so memory does not grow with the rows. */
#ifndef PLOT_STORED_ROWS_H
#define PLOT_STORED_ROWS_H

#include <stdio.h>

#include "config/plot_spec.h"
#include "results/manifest.h"

/* The cells of one kind of file, and the rows of each in turn. */
typedef struct {
    MetricSet kept;
    MetricSet measured; /* Those that have a value in any row, kept or not. */
    bool has_failures;
    int64_t row_count;
    FILE *cells, *rows; /* NULL if no plot reads this kind of file. */
} Spool;

typedef struct {
    GPtrArray *manifests;
    GPtrArray *levels[CELL_AXIS_COUNT]; /* Each axis's values, interned, as they were first seen. */
    GPtrArray *ordered[CELL_AXIS_COUNT]; /* The same, ascending or in the order of the config. */
    Spool runs, steps;
} StoredRows;

/* The folders end in NULL. `names` has what the user calls each, since one may be a stage. */
StoredRows *stored_rows_read(const char *const *folders, const char *const *names,
                             const GPtrArray *specs, GError **error);
void stored_rows_free(StoredRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredRows, stored_rows_free)

const Spool *stored_rows_for(const StoredRows *rows, const PlotSpec *spec);

/* The column of members, partitions or topics. */
Metric metric_of_axis(PlotAxis axis);

typedef struct {
    uint32_t level[CELL_AXIS_COUNT];
    uint32_t row_count;
    bool is_resized; /* Its event changed the number of members. */
} SpoolCell;

typedef struct {
    uint32_t seed; /* Its low bits, which tell apart all the seeds of a sweep. */
    uint32_t step;
    RunStatus status;
    double metrics[METRIC_COUNT]; /* Only the kept ones are set. Infinity means "never". */
} SpoolRow;

typedef struct {
    bool (*wants)(const SpoolCell *cell, void *data); /* False skips the cell's rows. */
    bool (*visit)(const SpoolRow *row, void *data, GError **error);
    void *data;
} RowScanner;

bool spool_scan(const Spool *spool, RowScanner scanner, GError **error);

#endif
