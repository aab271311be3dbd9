/* The one rule for judging by chance: a figure counts if 19 seeds in 20 stay within it. */
#ifndef RESULTS_SEED_RULE_H
#define RESULTS_SEED_RULE_H

#include <gsl/gsl_statistics_double.h>

enum {
    SEEDS_TO_JUDGE = 20, /* The fewest among which one may miss. */
};

static inline size_t seeds_that_may_miss(size_t seeds)
{
    return seeds / SEEDS_TO_JUDGE;
}

/* Among the seeds' figures in ascending order, the index of the one that counts. */
static inline size_t seeds_covering_rank(size_t seeds)
{
    return seeds - seeds_that_may_miss(seeds) - 1;
}

/* The figure that counts. This reorders the figures, of which there must be at least one. */
static inline double seeds_cover(double *figures, size_t seeds)
{
    return gsl_stats_select(figures, 1, seeds, seeds_covering_rank(seeds));
}

#endif
