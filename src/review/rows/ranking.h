/* The assignors' averages over a part of a sweep, and which of them are best. */
#ifndef REVIEW_ROWS_RANKING_H
#define REVIEW_ROWS_RANKING_H

#include "results/cell_table.h"

typedef struct {
    const char *assignor;
    bool swept;      /* It has cells in this part. */
    bool deployable; /* It is swept, and is no yardstick. */
    double failed_runs;
    double means[METRIC_COUNT]; /* Over its runs that finished; NaN where there were none. */
} Score;

typedef struct {
    guint count;
    MetricSet measured;
    bool any_failed;
    /* A group's first assignment has no cost, and those zeros would dilute the other events'. */
    bool skips_start;
    Score scores[]; /* In the order of the table's assignors. */
} Ranking;

/* Free the result with g_free(). */
Ranking *ranking_new(const CellTable *table, Span span);

/* False if any of its runs failed, since timing out on the large groups would flatter its means. */
bool score_competes(const Score *score);

bool ranking_any_above_zero(const Ranking *ranking, Metric metric);

/* A difference between assignors counts only if it is more than both of these. */
typedef struct {
    double share; /* Of the better figure. */
    double least;
} Margin;

/* The margin by which a verdict chooses between assignors, for a metric in which less is better. */
Margin margin_of(Metric metric);
bool margin_exceeded(Margin margin, double best, double figure);

/* Whether it competes, no competitor is over 1% better, and at least one is worse. */
bool ranking_is_best(const Ranking *ranking, const Score *score, Metric metric);

#endif
