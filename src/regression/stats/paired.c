#include "regression/stats/paired.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdint.h>

#include "results/summary.h"
#include "sim/workload/divisors.h"

enum {
    EXACT_WORK_LIMIT = 4000000, /* Ranks times their sum. */
    WALSH_LIMIT = 150,
};

static const double TAIL = 0.025;

/* In place of a standard error of 0, as that of differences that are all alike. */
static const double ROUNDING_ERROR = 1e-9;

/* Ranks as the smallest whole numbers in the same proportion. */
typedef struct {
    int64_t *weights;
    int64_t count;
    int64_t total;
    int64_t positive; /* The sum over the differences above the centre. */
} Ranks;

static Ranks rank(const double *differences, size_t count, double centre)
{
    g_autofree double *sizes = g_new(double, count + 1);
    g_autofree double *signs = g_new(double, count + 1);
    Ranks ranks = {.weights = g_new(int64_t, count + 1)};
    for (size_t i = 0; i < count; i++) {
        if (differences[i] != centre) {
            signs[ranks.count] = differences[i] - centre;
            sizes[ranks.count++] = fabs(differences[i] - centre);
        }
    }
    gsl_sort2(sizes, 1, signs, 1, ranks.count);
    int64_t divisor = 0;
    for (int64_t i = 0, first = 0, end = 0; i < ranks.count; i++) {
        first = i == end ? i : first;
        while (end < ranks.count && sizes[end] == sizes[i]) {
            end++;
        }
        ranks.weights[i] = first + 1 + end; /* Twice the mean rank of the tie. */
        divisor = common_divisor(ranks.weights[i], divisor);
    }
    for (int64_t i = 0; i < ranks.count; i++) {
        ranks.weights[i] /= divisor;
        ranks.total += ranks.weights[i];
        ranks.positive += signs[i] > 0 ? ranks.weights[i] : 0;
    }
    return ranks;
}

/* For each sum from 0 to the total, the chance of at most that if a fair coin gives each sign. */
static double *cumulative_chances(const Ranks *ranks)
{
    double *chance = g_new0(double, ranks->total + 1);
    chance[0] = 1;
    int64_t reach = 0;
    for (int64_t i = 0; i < ranks->count; i++) {
        int64_t weight = ranks->weights[i];
        reach += weight;
        for (int64_t sum = reach; sum >= 0; sum--) {
            chance[sum] = (chance[sum] + (sum >= weight ? chance[sum - weight] : 0)) / 2;
        }
    }
    for (int64_t sum = 1; sum <= ranks->total; sum++) {
        chance[sum] = fmin(1, chance[sum] + chance[sum - 1]);
    }
    return chance;
}

static double approximate_chance(const Ranks *ranks, int64_t at_most)
{
    double squares = 0;
    for (int64_t i = 0; i < ranks->count; i++) {
        squares += pow((double)ranks->weights[i], 2);
    }
    return gsl_cdf_gaussian_P((double)at_most + 0.5 - (double)ranks->total / 2, sqrt(squares) / 2);
}

PValues signed_rank_test(const double *differences, size_t count, double centre)
{
    Ranks ranks = rank(differences, count, centre);
    int64_t negative = ranks.total - ranks.positive;
    PValues evidence;
    if ((double)ranks.count * (double)ranks.total <= EXACT_WORK_LIMIT) {
        g_autofree double *chance = cumulative_chances(&ranks);
        evidence = (PValues){chance[negative], chance[ranks.positive], chance[0]};
    } else {
        evidence =
            (PValues){approximate_chance(&ranks, negative),
                      approximate_chance(&ranks, ranks.positive), approximate_chance(&ranks, 0)};
    }
    g_free(ranks.weights);
    return evidence;
}

PValues shift_test(const double *differences, size_t count, double centre)
{
    PValues ranks = signed_rank_test(differences, count, centre);
    double error = gsl_stats_sd(differences, 1, count) / sqrt((double)count);
    double t = (gsl_stats_mean(differences, 1, count) - centre) / fmax(error, ROUNDING_ERROR);
    if (count < LEAST_PAIRS) {
        return ranks;
    }
    double freedom = (double)count - 1;
    return (PValues){fmin(1, 2 * fmin(ranks.above, gsl_cdf_tdist_Q(t, freedom))),
                     fmin(1, 2 * fmin(ranks.below, gsl_cdf_tdist_P(t, freedom))), 0};
}

Estimate estimate_mean(const double *differences, size_t count)
{
    g_autofree double *copy = g_memdup2(differences, count * sizeof(double));
    Statistics statistics = statistics_of(copy, count);
    return (Estimate){statistics.mean, statistics.ci_low, statistics.ci_high};
}

double median_of(const double *values, size_t count)
{
    g_autofree double *copy = g_memdup2(values, count * sizeof(double));
    return count > 0 ? gsl_stats_median(copy, 1, count) : NAN;
}

/* The middle of the values, between those at place `depth` (from 1) from either end. */
static Estimate from_order(double *values, size_t count, size_t depth)
{
    return (Estimate){median_of(values, count),
                      depth > 0 ? gsl_stats_select(values, 1, count, depth - 1) : NAN,
                      depth > 0 ? gsl_stats_select(values, 1, count, count - depth) : NAN};
}

/* How many of the lowest rank sums of `count` untied differences fit in the tail. */
static size_t signed_rank_depth(size_t count)
{
    g_autofree int64_t *weights = g_new(int64_t, count + 1);
    Ranks ranks = {.weights = weights};
    while (ranks.count < (int64_t)count) {
        weights[ranks.count] = ranks.count + 1;
        ranks.total += ++ranks.count;
    }
    g_autofree double *chance = cumulative_chances(&ranks);
    size_t depth = 0;
    while (chance[depth] <= TAIL) {
        depth++;
    }
    return depth;
}

Estimate estimate_shift(const double *differences, size_t count)
{
    if (count > WALSH_LIMIT) {
        g_autofree double *copy = g_memdup2(differences, count * sizeof(double));
        double depth =
            (double)count / 2 + 0.5 + gsl_cdf_gaussian_Pinv(TAIL, sqrt((double)count) / 2);
        return from_order(copy, count, (size_t)depth);
    }
    g_autofree double *averages = g_new(double, count *(count + 1) / 2 + 1);
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            averages[made++] = (differences[i] + differences[j]) / 2;
        }
    }
    return from_order(averages, made, signed_rank_depth(count));
}
