#include "regression/stats/sequential_test.h"

#include <glib.h>
#include <math.h>

int sequential_test_next(SequentialTest looks, int rounds)
{
    return rounds >= looks.last ? 0 : CLAMP(2 * rounds, looks.first, looks.last);
}

double sequential_test_share(SequentialTest looks)
{
    int before_last = 0;
    for (int rounds = looks.first; rounds < looks.last; rounds *= 2) {
        before_last++;
    }
    return 0.5 / MAX(before_last, 1);
}

PValues sequential_test_combine(PValues earlier, PValues latest, double share)
{
    return (PValues){.above = fmin(earlier.above, fmin(1, latest.above / share)),
                     .below = fmin(earlier.below, fmin(1, latest.below / share))};
}
