/* server-range: each topic is cut into consecutive ranges, one per subscriber in rank order, and
 * the first subscribers take what does not divide. With two topics of five partitions:
 *
 *     A: x0 x1 y0 y1      B: x2 x3 y2 y3      C: x4 y4
 */
#include "assignors/common/builtin.h"
#include "assignors/common/order.h"

/* Gives each of `count` members `share` partitions in a row, out of the `room` that are left. */
static void deal(int32_t *owner, int32_t room, const int32_t *members, int32_t count, int32_t share)
{
    if (share <= 1) {
        ab_copy(owner, members, count * share);
        return;
    }
    int32_t i = 0;
    /* Filling a fixed AB_BATCH is faster than a loop of `share`. It writes too far, but the next
     * member's range overwrites the excess. */
    for (; share <= AB_BATCH && i < count && i * share + AB_BATCH <= room; i++) {
        ab_fill(owner + i * share, AB_BATCH, members[i]);
    }
    for (; i < count; i++) {
        ab_fill(owner + i * share, share, members[i]);
    }
}

void ab_deal_ranges(const AbCall *call, const AbSubscribers *subscribers)
{
    const AbTopic *topics = call->group->topics;
    int32_t *members = AB_NEW(call->workspace, int32_t, subscribers->member_count);
    for (int32_t i = 0; i < subscribers->live.count; i++) {
        int32_t t = subscribers->live.ids[i];
        int32_t partitions = topics[t].partitions;
        int32_t *owner = call->owner + topics[t].first;
        if (t > 0 && topics[t - 1].partitions == partitions &&
            ab_same_subscribers(subscribers, t - 1, t)) {
            ab_copy(owner, owner - partitions, partitions);
            continue;
        }
        int32_t count = subscribers->count[t];
        int32_t share = partitions / count;
        int32_t spares = partitions % count;
        ab_list_subscribers(subscribers, t, 0, ab_min(count, partitions), members);
        int32_t dealt = spares * (share + 1);
        deal(owner, partitions, members, spares, share + 1);
        deal(owner + dealt, partitions - dealt, members + spares, count - spares, share);
    }
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    const int32_t *order = call->group->rank_order ? call->group->rank_order : ab_rank_order(call);
    AbSubscribers subscribers = ab_find_subscribers(call, order);
    ab_deal_ranges(call, &subscribers);
}

const BuiltIn AB_SERVER_RANGE = {
    .assignor.name = "server-range",
    .assignor.kafka_class = "org.apache.kafka.coordinator.group.assignor.RangeAssignor",
    .assignor.protocol = AB_KIP848,
    .assignor.assign = assign,
    .traits = TRAIT_COPARTITIONS | TRAIT_SPREADS_TOPICS,
    .kept_order = KEPT_RANK_ORDER,
    .colour = "#CC79A7",
};
