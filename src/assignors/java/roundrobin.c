/* roundrobin: the partitions, by topic name and number, are dealt to the members in rank order,
 * passing over those that do not subscribe. With two topics of five partitions:
 *
 *     A: x0 x3 y1 y4      B: x1 x4 y2      C: x2 y0 y3
 */
#include "assignors/common/builtin.h"
#include "assignors/common/order.h"

/* Repeats the first `period` owners until there are `count`. */
static void repeat(int32_t *owner, int32_t period, int32_t count)
{
    for (int32_t done = period; done < count; done *= 2) {
        ab_copy(owner + done, owner, ab_min(done, count - done));
    }
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    AbSubscribers subscribers = ab_find_subscribers(call, ab_rank_order(call));
    const int32_t *topics = ab_topics_by_name(call, subscribers.live);
    int32_t cursor = 0;
    for (int32_t i = 0; i < subscribers.live.count; i++) {
        const AbTopic *topic = &call->group->topics[topics[i]];
        if (topic->partitions == 0) {
            continue;
        }
        int32_t *owner = call->owner + topic->first;
        int32_t lap = ab_min(topic->partitions, subscribers.count[topics[i]]);
        ab_list_subscribers(&subscribers, topics[i], cursor, lap, owner);
        repeat(owner, lap, topic->partitions);
        cursor = (subscribers.place[owner[topic->partitions - 1]] + 1) % subscribers.member_count;
    }
}

const BuiltIn AB_ROUNDROBIN = {
    .assignor.name = "roundrobin",
    .assignor.kafka_class = "org.apache.kafka.clients.consumer.RoundRobinAssignor",
    .assignor.protocol = AB_EAGER,
    .assignor.assign = assign,
    .traits = TRAIT_SPREADS_TOPICS | TRAIT_EVENS_TOTALS,
    .colour = "#5E3A9E",
};
