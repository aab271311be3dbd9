/* A group's past traffic, as --history rebuilt it. */
#ifndef INSPECT_GROUP_HISTORY_H
#define INSPECT_GROUP_HISTORY_H

#include "inspect/group/real_group.h"

/* Some topic's traffic is known from `first` on. If the snapshots gave rates, those are one more
 * step, so that no plan is for less than was seen. */
typedef struct {
    int32_t first;
    int32_t end;
    int32_t peak; /* The step with the most traffic in all. */
    double peak_rate;
} HistoryRange;

HistoryRange history_range(const RealGroup *group);

static inline bool history_is_usable(const RealGroup *group, HistoryRange range)
{
    return range.first + 1 < group->history.steps;
}

/* The step from which the topic's own traffic is known. */
int32_t history_first_step(const RealGroup *group, const RealTopic *topic);

/* Where a partition's traffic is not known, it is taken to have been today's. */
double history_rate(const RealGroup *group, const RealTopic *topic, int32_t partition,
                    int32_t step);

/* One record that is stamped ahead hides the records after it, until its time comes. That shows as
 * a silence in steady traffic, and then one step with just the records that were missed. This
 * spreads those back over the silence, and returns whether there were any. */
bool history_spread_spikes(double *rates, int32_t steps);

/* When the step begins, in ISO 8601. */
char *history_time(const RealGroup *group, int32_t step);

#endif
