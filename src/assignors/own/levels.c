/* The levels are read off any one best-balanced assignment. A topic is at least at the level of
 * each member that holds some of it, and a member at least at the level of each topic that it
 * reads, since it could take a partition from there. The lowest such levels are the ones wanted. */
#include "assignors/own/levels.h"

#include "assignors/common/builtin.h"

static bool raise_to(int32_t *level, int32_t least)
{
    bool raised = *level < least;
    *level = ab_max(*level, least);
    return raised;
}

static void raise_topics(const AbCall *call, AbLevels levels)
{
    const AbGroup *group = call->group;
    for (int32_t t = 0; t < group->topic_count; t++) {
        AbTopic topic = group->topics[t];
        for (int32_t p = topic.first; p < topic.first + topic.partitions; p++) {
            if (call->owner[p] != AB_NOBODY) {
                int32_t subscription = group->members[call->owner[p]].subscription;
                raise_to(&levels.of_topic[t], levels.of_subscription[subscription]);
            }
        }
    }
}

static bool raise_subscriptions(const AbGroup *group, const bool *in_use, AbLevels levels)
{
    bool raised = false;
    for (int32_t s = 0; s < group->subscription_count; s++) {
        AbSet topics = group->subscriptions[s];
        for (int32_t i = 0; in_use[s] && i < topics.count; i++) {
            raised |= raise_to(&levels.of_subscription[s], levels.of_topic[topics.ids[i]]);
        }
    }
    return raised;
}

AbLevels ab_find_levels(AbCall *call)
{
    const AbGroup *group = call->group;
    AB_OPTIMAL.assignor.assign(call, NULL);
    int32_t *totals = ab_new_counts(call);
    ab_count_ids(totals, call->owner, group->partition_count);

    AbLevels levels = {AB_NEW0(call->workspace, int32_t, group->subscription_count),
                       AB_NEW0(call->workspace, int32_t, group->topic_count)};
    bool *in_use = AB_NEW0(call->workspace, bool, group->subscription_count);
    for (int32_t m = 0; m < group->member_count; m++) {
        in_use[group->members[m].subscription] = true;
        raise_to(&levels.of_subscription[group->members[m].subscription], totals[m]);
    }
    do {
        ab_check_deadline(call->workspace);
        raise_topics(call, levels);
    } while (raise_subscriptions(group, in_use, levels));
    return levels;
}
