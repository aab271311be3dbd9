/* cooperative-sticky: sticky, less the partitions that their owners must first give up. A holds
 * x0 x2 y1 and B holds x1 y0 y2 when C joins:
 *
 *     first round    A: x0 y1      B: x1 y0      C:
 *     second round   A: x0 y1      B: x1 y0      C: x2 y2
 */
#include "assignors/common/builtin.h"

static bool changes_hands(int32_t claimant, int32_t owner)
{
    return (claimant != AB_NOBODY) & (claimant != owner);
}

void ab_withhold_moves(const AbCall *call)
{
    const int32_t *claimant = call->group->claimant;
    int32_t *owner = call->owner;
    for (int32_t p = 0, end = call->group->partition_count; p < end; p++) {
        owner[p] = changes_hands(claimant[p], owner[p]) ? AB_NOBODY : owner[p];
    }
}

/* With mixed subscriptions, Kafka withholds a partition only from a member with no claim on it. A
 * member whose claim is stale gets it in the first round. */
static void withhold_from_strangers(const AbCall *call)
{
    const AbGroup *group = call->group;
    AbClaim *upheld = AB_NEW(call->workspace, AbClaim, group->losing_claim_count);
    int32_t count = 0;
    for (int32_t i = 0; i < group->losing_claim_count; i++) {
        AbClaim claim = group->losing_claims[i];
        if (call->owner[claim.partition] == claim.member) {
            upheld[count++] = claim;
        }
    }
    ab_withhold_moves(call);
    for (int32_t i = 0; i < count; i++) {
        call->owner[upheld[i].partition] = upheld[i].member;
    }
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    AbSet topics;
    if (ab_sticky_sees_same(call, &topics)) {
        ab_sticky_same(call, topics);
        ab_withhold_moves(call);
    } else {
        ab_sticky_mixed(call);
        withhold_from_strangers(call);
    }
}

const BuiltIn AB_COOPERATIVE_STICKY = {
    .assignor.name = "cooperative-sticky",
    .assignor.kafka_class = "org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
    .assignor.protocol = AB_COOPERATIVE,
    .assignor.assign = assign,
    .traits = TRAIT_EVENS_TOTALS | TRAIT_KEEPS_CLAIMS | TRAIT_USES_RACKS,
    .colour = "#56B4E9",
};
