#include "sizing/goal.h"

#include <math.h>

static const double ROUNDING = 1e-9;

bool load_is_within(double load, double limit)
{
    return load <= limit * (1 + ROUNDING);
}

bool goal_allows_loads(Goal goal, double settled, double peak)
{
    return load_is_within(settled, goal.load) && load_is_within(peak, 1);
}

bool goal_allows_delay(Goal goal, double delay_s)
{
    return isfinite(delay_s) && (goal.delay_s == 0 || delay_s <= goal.delay_s);
}

SeedLoad seed_load(RunStatus status, double rest_utilisation, double utilisation,
                   double peak_utilisation, double unread)
{
    if (status != RUN_OK) {
        return (SeedLoad){.after = INFINITY};
    }
    double at_rest = isnan(rest_utilisation) ? INFINITY : rest_utilisation;
    if (isinf(at_rest) || unread > 0 || isnan(utilisation)) {
        return (SeedLoad){.at_rest = at_rest, .after = INFINITY};
    }
    return (SeedLoad){at_rest, utilisation, isnan(peak_utilisation) ? 0 : peak_utilisation};
}
bool pause_is_clearly_less(double pause_s, double other_s)
{
    return pause_s < other_s * (1 - CLOCK_PAUSE_ERROR) && pause_s < other_s - CLOCK_PAUSE_FLOOR_S;
}