/* Tests and intervals for paired differences, each being new minus old. */
#ifndef REGRESSION_STATS_PAIRED_H
#define REGRESSION_STATS_PAIRED_H

#include <stddef.h>

/* One-sided p-values. */
typedef struct {
    double above;
    double below;
    double least; /* What either would be, had every difference pointed its way. */
} PValues;

/* Wilcoxon's signed-rank test of whether the differences lie above, or below, `centre`. Those equal
 * to it are left out, and ties share a rank. It is exact, ties included, up to at least 125
 * differences, and up to 2,000 of one size; beyond that the normal approximation serves. */
PValues signed_rank_test(const double *differences, size_t count, double centre);

enum {
    LEAST_PAIRS = 6, /* With fewer, the signed-rank test gives no 95% interval. */
};

/* The same question, answered by the better of that test and Student's, each at half the level.
 * Ranks withstand outliers, but prove nothing with a dozen pairs, however large the shift. */
PValues shift_test(const double *differences, size_t count, double centre);

/* With a 95% interval, whose ends are NaN when the sample is too small to have one. */
typedef struct {
    double value;
    double low;
    double high;
} Estimate;

/* The mean, with Student's interval. */
Estimate estimate_mean(const double *differences, size_t count);

/* Hodges and Lehmann's estimate, which outliers barely move, with the interval that the signed-rank
 * test gives. Beyond 150 differences, the median, with the sign test's interval. */
Estimate estimate_shift(const double *differences, size_t count);

double median_of(const double *values, size_t count);

#endif
