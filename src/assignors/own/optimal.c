/* optimal: this project's yardstick. Of the assignments with the lowest sum of squared counts, one
 * that keeps the most claims. A and B hold x0 x1 x2 and y0 y1 y2; B reads both topics, and C joins
 * to read only y. No single move brings A down, so it takes a chain:
 *
 *     A: x1 x2      B: x0 y2      C: y0 y1
 *
 * With mixed subscriptions, it tries to bring the whole group within one partition of each other.
 * Where that fails, the failure shows a part that must stay lighter than the rest. No best
 * assignment shares a topic between the two, so each is then solved in the same way. */
#include "assignors/common/builtin.h"
#include "assignors/own/flow.h"

typedef struct {
    const AbCall *call;
    bool anything_claimed;
    AbSubscribers subscribers;
    int32_t *held;
    bool *in_block; /* Per member, and at AB_NOBODY. */
} BlockSearch;

static void keep_claims(const BlockSearch *search, AbBlock block, int32_t t)
{
    const AbGroup *group = search->call->group;
    AbTopic topic = group->topics[t];
    int32_t *owner = search->call->owner;
    ab_copy(owner + topic.first, group->claimant + topic.first, topic.partitions);
    if (block.member_count < group->member_count) {
        for (int32_t p = topic.first; p < topic.first + topic.partitions; p++) {
            owner[p] = search->in_block[owner[p]] ? owner[p] : AB_NOBODY;
        }
    }
    ab_count_owners(search->call, &search->subscribers, t, search->held);
}

static void start_from_claims(const BlockSearch *search, AbBlock block)
{
    const AbCall *call = search->call;
    for (int32_t i = 0; i < block.member_count; i++) {
        search->held[block.members[i]] = 0;
        search->in_block[block.members[i]] = true;
    }
    for (int32_t i = 0; i < block.topic_count; i++) {
        const AbTopic *topic = &call->group->topics[block.topics[i]];
        if (search->anything_claimed) {
            keep_claims(search, block, block.topics[i]);
        } else {
            ab_fill(call->owner + topic->first, topic->partitions, AB_NOBODY);
        }
    }
    for (int32_t i = 0; i < block.member_count; i++) {
        search->in_block[block.members[i]] = false;
    }
}

static void assign_mixed(const AbCall *call, const int32_t *order)
{
    const AbGroup *group = call->group;
    BlockSearch search = {.call = call,
                          .anything_claimed = ab_anything_claimed(group),
                          .subscribers = ab_find_subscribers(call, order),
                          .held = ab_new_counts(call),
                          .in_block = AB_NEW0(call->workspace, bool, group->member_count + 1) + 1};
    int32_t *members = ab_identity(call->workspace, group->member_count);
    AbSet live = search.subscribers.live;
    int32_t *topics = AB_NEW(call->workspace, int32_t, live.count);
    ab_copy(topics, live.ids, live.count);

    AbFlow *flow = ab_flow_new(call);
    AbBlock *unsolved = AB_NEW(call->workspace, AbBlock, group->member_count);
    unsolved[0] = (AbBlock){members, group->member_count, topics, live.count};
    for (int32_t count = 1; count > 0;) {
        AbBlock block = unsolved[--count];
        start_from_claims(&search, block);
        if (!ab_flow_even_out(flow, block, search.held)) {
            AbBlock light = ab_flow_lighter_part(flow, block);
            unsolved[count++] = light;
            unsolved[count++] = (AbBlock){
                block.members + light.member_count, block.member_count - light.member_count,
                block.topics + light.topic_count, block.topic_count - light.topic_count};
        }
    }
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    const int32_t *order = ab_identity(call->workspace, call->group->member_count);
    AbSet topics;
    if (ab_same_subscriptions(call, &topics)) {
        ab_fill_quotas(call, topics, order);
    } else {
        assign_mixed(call, order);
    }
}

const BuiltIn AB_OPTIMAL = {
    .assignor.name = "optimal",
    .assignor.protocol = AB_KIP848,
    .assignor.assign = assign,
    .traits = TRAIT_EVENS_TOTALS | TRAIT_KEEPS_CLAIMS | TRAIT_YARDSTICK,
    .colour = "#222222",
};
