/* Spending further rounds on undecided cells without raising the rate of false alarms.
 *
 * A cell is tested only at looks that are fixed beforehand, and each look gets an equal share of
 * the level. The least p-value so far, times the number of looks, is then itself a p-value,
 * whenever and for whatever reason the cell stops. */
#ifndef REGRESSION_STATS_SEQUENTIAL_TEST_H
#define REGRESSION_STATS_SEQUENTIAL_TEST_H

#include "regression/stats/paired.h"

/* The rounds double from one look to the next, up to `last`. */
typedef struct {
    int first;
    int last;
} SequentialTest;

int sequential_test_count(SequentialTest looks);

/* The rounds done at the look after this many; 0 if there is none. */
int sequential_test_next(SequentialTest looks, int rounds);

/* The evidence of all looks so far. Before the first, `earlier` has NaNs. */
PValues sequential_test_combine(SequentialTest looks, PValues earlier, PValues latest);

#endif
