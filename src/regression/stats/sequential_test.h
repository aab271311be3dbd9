/* Spending further rounds on undecided cells without raising the rate of false alarms.
 *
 * Cells are tested only at a few looks, and each look gets a share of the level. The least p-value
 * so far, each over its look's share, is then itself a p-value, whenever the cell stops. The last
 * look matters most, so it gets all that the others left, which is at least half. */
#ifndef REGRESSION_STATS_SEQUENTIAL_TEST_H
#define REGRESSION_STATS_SEQUENTIAL_TEST_H

#include "regression/stats/paired.h"

/* The rounds double from one look to the next, up to `last`. */
typedef struct {
    int first;
    int last;
} SequentialTest;

/* The rounds done at the look after this many; 0 if there is none. */
int sequential_test_next(SequentialTest looks, int rounds);

/* The share of a look that is not the last. */
double sequential_test_share(SequentialTest looks);

/* The evidence of all looks so far. Before the first, `earlier` has NaNs. */
PValues sequential_test_combine(PValues earlier, PValues latest, double share);

#endif
