#include "regression/stats/sequential_test.h"

#include <glib.h>
#include <math.h>

int sequential_test_next(SequentialTest looks, int rounds)
{
    return rounds >= looks.last ? 0 : CLAMP(2 * rounds, looks.first, looks.last);
}

int sequential_test_count(SequentialTest looks)
{
    int count = 0;
    for (int rounds = looks.first; rounds > 0; rounds = sequential_test_next(looks, rounds)) {
        count++;
    }
    return count;
}

PValues sequential_test_combine(SequentialTest looks, PValues earlier, PValues latest)
{
    int count = sequential_test_count(looks);
    return (PValues){.above = fmin(earlier.above, fmin(1, latest.above * count)),
                     .below = fmin(earlier.below, fmin(1, latest.below * count))};
}
