/* Holding the chance of any false alarm, over many tests, to one level. */
#ifndef REGRESSION_STATS_HOLM_H
#define REGRESSION_STATS_HOLM_H

#include <stddef.h>

#define FALSE_ALARM_LEVEL 0.01

/* Replaces each p-value by Holm's adjusted one. `least` has the smallest p-value that each test
 * could have given. A test that could not have reached a p-value cannot raise a false alarm there,
 * so it does not count against it (Tarone's refinement): cells in which nothing changed cost the
 * others no power. Where every `least` is 0, this is plain Holm. */
void holm_adjust(double *p, const double *least, size_t count);

/* The fewest pairs with which a signed-rank test can be significant among that many tests. */
int pairs_needed(double tests);

#endif
