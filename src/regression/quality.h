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

/* The seeds with which a cell that is worse on all of them fails, whatever the others do. */
int quality_seeds_needed(int64_t cells, MetricSet metrics);

typedef struct RunComparer RunComparer;

/* A judge adds its judgements to the verdicts, and compares the runs' own times if `with_time`. */
RunComparer *judge_new(Verdicts *verdicts, bool with_time);
void judge_free(RunComparer *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunComparer, judge_free)

/* Each side is an array of SeedRuns in ascending order of seed, or NULL if it lacks the cell. The
 * key is interned. */
void judge_cell(RunComparer *judge, const char *const key[KEY_COUNT], const GArray *old,
                const GArray *new);

void judge_missing_cell(RunComparer *judge, const char *const key[KEY_COUNT], const char *why);

/* Adds the judgements over all of each assignor's cells. They catch a change that harms only a few
 * seeds in each of many cells. */
void judge_finish(RunComparer *judge);

#endif
