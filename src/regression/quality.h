/* Comparing two sides' runs of the same cells, seed by seed. */
#ifndef REGRESSION_QUALITY_H
#define REGRESSION_QUALITY_H

#include "regression/verdicts.h"

/* What is compared of one run. */
typedef struct {
    int64_t seed;
    RunStatus status;
    double metrics[METRIC_COUNT]; /* NaN where one does not apply. */
} SeedRun;

SeedRun seed_run_new(int64_t seed, RunStatus status, const double metrics[METRIC_COUNT]);

/* Returns how many seeds are needed for a cell that is worse on every seed to fail the comparison,
 * whatever the other cells show. */
int quality_seeds_needed(int64_t cells, MetricSet metrics);

typedef struct RunComparer RunComparer;

/* The comparer adds its judgements to the verdicts, and compares the runs' own costs if
 * `with_costs`. */
RunComparer *run_comparer_new(Verdicts *verdicts, bool with_costs);
void run_comparer_free(RunComparer *comparer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunComparer, run_comparer_free)

/* Each side is an array of SeedRuns in ascending order of seed, or NULL if it lacks the cell. The
 * key is interned. */
void run_comparer_add_cell(RunComparer *comparer, const char *const key[KEY_COUNT],
                           const GArray *old, const GArray *new);

void run_comparer_add_missing_cell(RunComparer *comparer, const char *const key[KEY_COUNT],
                                   const char *why);

/* Adds the judgements over all of each assignor's cells. They catch a change that harms only a few
 * seeds in each of many cells. */
void run_comparer_finish(RunComparer *comparer);

#endif
