/* runs.csv has a row per run. churn.csv has the same columns, with `step` after `seed`. It has
 * N + 1 rows for each run of an event that ends in churn:N, even if the run failed. */
#ifndef RESULTS_RUNS_H
#define RESULTS_RUNS_H

#include "io/fault.h"
#include "results/columns.h"

#define CHURN_NAME "churn.csv"

typedef enum {
    ROWS_OF_RUNS,  /* runs.csv */
    ROWS_OF_STEPS, /* churn.csv */
} RowFile;

enum {
    COLUMN_SEED = KEY_COUNT,
    COLUMN_STATUS,
    COLUMN_FIRST_METRIC,
    COLUMN_COUNT = COLUMN_FIRST_METRIC + METRIC_COUNT,
};

const char *runs_column_name(int column);

/* Columns are only ever appended, so a file that an older release began has the first `metrics`
 * metrics. Any other has METRIC_COUNT. */
void runs_add_header(GString *text, RowFile file, int metrics);

/* How many metrics a header row has, as runs_add_header() wrote it; -1 for any other row. */
int runs_header_metrics(const char *header, RowFile file);

/* Appends the names, or one cell's values, of the key columns. */
void runs_add_key(GString *text, const char *const key[KEY_COUNT]);

/* Finishes a row that has its key. */
void runs_add_outcome(GString *text, int64_t seed, const Outcome *outcome, int metrics);

/* The same for churn.csv. It holds no measured time, so that it is repeatable to the byte. */
void runs_add_step(GString *text, int64_t seed, int64_t step, const Outcome *outcome, int metrics);

typedef struct {
    const char *key[KEY_COUNT]; /* Interned. */
    bool starts_cell;           /* A cell's rows stand together. */
    int64_t seed;
    int64_t step; /* 0 in runs.csv. */
    RunStatus status;
    double metrics[METRIC_COUNT]; /* NaN where empty or absent. */
    MetricSet absent;             /* The optional columns that the file lacks. */
} Run;

/* Appends a row as it was read, without the absent columns. */
void runs_add_run(GString *text, const Run *run);

typedef bool RunVisitor(const Run *run, void *data, GError **error);

/* Streams a folder's runs.csv. Columns are found by name, and unknown ones are passed over. */
bool runs_read(const char *folder, RunVisitor *visit, void *data, GError **error);

/* The same for churn.csv. A folder without that file has no rows to visit. */
bool churn_read(const char *folder, RunVisitor *visit, void *data, GError **error);

/* As runs_read() for any file, with no manifest to check it against. */
bool runs_read_file(const char *path, RunVisitor *visit, void *data, GError **error);

#endif
