/* A group's past traffic, as --history rebuilt it. */
#ifndef INSPECT_GROUP_HISTORY_H
#define INSPECT_GROUP_HISTORY_H

#include "inspect/group/real_group.h"

/* The steps from `first` on are known for every partition that has a history at all, and traffic
 * had begun. There are none if `first` is the span's number of steps. */
typedef struct {
    int32_t first;
    int32_t peak; /* The step with the most traffic in all. */
    double peak_rate;
    const RealTopic
        *cut_by; /* The topic whose retention hides the steps before `first`, or NULL. */
} HistoryRange;

HistoryRange history_range(const RealGroup *group);

static inline bool history_is_usable(const RealGroup *group, HistoryRange range)
{
    return range.first + 1 < group->history.steps;
}

/* A partition that has no history is taken to have had today's traffic throughout. */
double history_rate(const RealGroup *group, const RealTopic *topic, int32_t partition,
                    int32_t step);

/* When the step begins, in ISO 8601. */
char *history_time(const RealGroup *group, int32_t step);

#endif
