/* sticky: evens out the members' totals, and within that lets them keep what they claim. A holds
 * x0 x2 y1 and B holds x1 y0 y2. When C joins, each gives up its highest-numbered claim:
 *
 *     A: x0 y1      B: x1 y0      C: x2 y2
 *
 * Kafka has one algorithm for members that all subscribe alike, and another for the rest. */
#include "assignors/common/builtin.h"
#include "assignors/common/order.h"

static bool has_empty_subscription(const AbGroup *group)
{
    for (int32_t s = 0; s < group->subscription_count; s++) {
        if (group->subscriptions[s].count == 0) {
            return true;
        }
    }
    return false;
}

bool ab_sticky_sees_same(const AbCall *call, AbSet *topics)
{
    const AbGroup *group = call->group;
    if (ab_same_subscriptions(call, topics)) {
        return true;
    }
    if (!has_empty_subscription(group)) {
        return false;
    }
    const int32_t *order = ab_hash_order(call);
    *topics = (AbSet){NULL, 0};
    for (int32_t i = 0; i < group->member_count; i++) {
        AbSet own = group->subscriptions[group->members[order[i]].subscription];
        if (topics->count > 0 && !ab_sets_equal(*topics, own)) {
            return false;
        }
        *topics = own;
    }
    return true;
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    AbSet topics;
    if (ab_sticky_sees_same(call, &topics)) {
        ab_sticky_same(call, topics);
    } else {
        ab_sticky_mixed(call);
    }
}

const BuiltIn AB_STICKY = {
    .assignor.name = "sticky",
    .assignor.kafka_class = "org.apache.kafka.clients.consumer.StickyAssignor",
    .assignor.protocol = AB_EAGER,
    .assignor.assign = assign,
    .traits = TRAIT_EVENS_TOTALS | TRAIT_KEEPS_CLAIMS | TRAIT_USES_RACKS,
    .colour = "#0072B2",
};
