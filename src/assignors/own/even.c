/* even: levels the members' totals, then each topic, then keeps partitions near a replica, and only
 * then keeps claims. A holds x0 x1 x2 and B holds y0 y1 y2 when C joins:
 *
 *     first round    A: x0         B: y0         C:
 *     second round   A: x0 y2      B: x2 y0      C: x1 y1
 *
 * The second round never takes anything away: the first round's plan is still among the best, and
 * it now needs no move. */
#include "assignors/common/builtin.h"
#include "assignors/common/sort.h"
#include "assignors/own/spread_flow.h"

enum {
    MAX_LOTS = 300000, /* Beyond this, the flow's costs could overflow. */
    MAX_STAKES = 100000000,
};

/* The partitions by topic, and within that by the racks of their replicas if those matter. */
static int32_t *partitions_by_lot(const AbSpread *spread)
{
    const AbGroup *group = spread->call->group;
    AbWorkspace *workspace = spread->call->workspace;
    int32_t count = group->partition_count;
    if (!spread->racks) {
        return ab_identity(workspace, count);
    }
    int32_t *by_racks =
        ab_sort_by_key(workspace, NULL, group->replicas, count, group->rack_set_count).items;
    int32_t *topics = AB_NEW(workspace, int32_t, count);
    for (int32_t i = 0; i < count; i++) {
        topics[i] = ab_topic_of(group, by_racks[i]);
    }
    return ab_sort_by_key(workspace, by_racks, topics, count, group->topic_count).items;
}

static void add_lots_of_topic(AbSpread *spread, const int32_t *partitions, int32_t count)
{
    const int32_t *replicas = spread->call->group->replicas;
    int32_t first = spread->lot_count;
    for (int32_t from = 0, to; from < count; from = to) {
        to = spread->racks ? from + 1 : count;
        while (to < count && replicas[partitions[to]] == replicas[partitions[from]]) {
            to++;
        }
        spread->lots[spread->lot_count++] = (AbLot){.partitions = {partitions + from, to - from},
                                                    .first_sibling = first,
                                                    .first_holder = AB_NOBODY};
    }
    for (int32_t l = first; l < spread->lot_count; l++) {
        spread->lots[l].siblings_end = spread->lot_count;
    }
}

/* Returns the first lot of each topic, and then the number of lots. */
static int32_t *make_lots(AbSpread *spread)
{
    const AbGroup *group = spread->call->group;
    AbWorkspace *workspace = spread->call->workspace;
    int32_t *partitions = partitions_by_lot(spread);
    int32_t *first_lot = AB_NEW0(workspace, int32_t, group->topic_count + 1);
    spread->lots =
        AB_NEW(workspace, AbLot, spread->racks ? group->partition_count : group->topic_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        if (spread->levels.of_topic[t] > 0) {
            add_lots_of_topic(spread, partitions + group->topics[t].first,
                              group->topics[t].partitions);
        }
        first_lot[t + 1] = spread->lot_count;
    }
    if (spread->lot_count > MAX_LOTS ||
        (int64_t)spread->lot_count * group->member_count > MAX_STAKES) {
        ab_fail(workspace, AB_ERROR,
                "even takes at most %d topics, and %d members times topics; with racks, a topic "
                "counts once for each set of racks that holds a partition's replicas",
                MAX_LOTS, MAX_STAKES);
    }
    return first_lot;
}

static AbSet find_open_lots(const AbSpread *spread, const int32_t *first_lot, int32_t subscription)
{
    AbSet topics = spread->call->group->subscriptions[subscription];
    int32_t level = spread->levels.of_subscription[subscription];
    int32_t room = 0;
    for (int32_t i = 0; level > 0 && i < topics.count; i++) {
        room += first_lot[topics.ids[i] + 1] - first_lot[topics.ids[i]];
    }
    int32_t *lots = AB_NEW(spread->call->workspace, int32_t, room);
    int32_t count = 0;
    for (int32_t i = 0; i < topics.count; i++) {
        int32_t t = topics.ids[i];
        for (int32_t l = first_lot[t]; spread->levels.of_topic[t] == level && l < first_lot[t + 1];
             l++) {
            lots[count++] = l;
        }
    }
    return (AbSet){lots, count};
}

static void count_claims(const AbSpread *spread, int32_t lot)
{
    AbSet partitions = spread->lots[lot].partitions;
    for (int32_t i = 0; i < partitions.count; i++) {
        int32_t claimant = spread->call->group->claimant[partitions.ids[i]];
        if (claimant != AB_NOBODY) {
            ab_stake(spread, claimant, lot)->claimed++;
        }
    }
}

/* Claimants keep what their stakes allow, and the rest goes to those whose stakes are unfilled. */
static void deal_lot(const AbSpread *spread, int32_t lot)
{
    AbSet partitions = spread->lots[lot].partitions;
    int32_t *owner = spread->call->owner;
    for (int32_t i = 0; i < partitions.count; i++) {
        int32_t claimant = spread->call->group->claimant[partitions.ids[i]];
        bool keeps = claimant != AB_NOBODY && ab_stake(spread, claimant, lot)->held > 0;
        owner[partitions.ids[i]] = keeps ? claimant : AB_NOBODY;
        if (keeps) {
            ab_stake(spread, claimant, lot)->held--;
        }
    }
    int32_t holder = spread->lots[lot].first_holder;
    for (int32_t i = 0; i < partitions.count; i++) {
        if (owner[partitions.ids[i]] == AB_NOBODY) {
            while (ab_stake(spread, holder, lot)->held == 0) {
                holder = ab_next_holder(spread, holder, lot);
            }
            ab_stake(spread, holder, lot)->held--;
            owner[partitions.ids[i]] = holder;
        }
    }
}

void ab_assign_even(AbCall *call)
{
    const AbGroup *group = call->group;
    AbRacks racks;
    AbSpread spread = {.call = call,
                       .levels = ab_find_levels(call),
                       .racks = ab_find_racks(call, &racks) ? &racks : NULL,
                       .open_lots = AB_NEW(call->workspace, AbSet, group->subscription_count)};
    const int32_t *first_lot = make_lots(&spread);
    for (int32_t s = 0; s < group->subscription_count; s++) {
        spread.open_lots[s] = find_open_lots(&spread, first_lot, s);
    }
    spread.stakes =
        AB_NEW0(call->workspace, AbStake, (size_t)group->member_count * spread.lot_count);
    for (int32_t l = 0; l < spread.lot_count; l++) {
        count_claims(&spread, l);
    }
    ab_spread_lots(&spread);
    for (int32_t l = 0; l < spread.lot_count; l++) {
        deal_lot(&spread, l);
    }
    ab_withhold_moves(call);
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    ab_assign_even(call);
}

const BuiltIn AB_EVEN = {
    .assignor.name = "even",
    .assignor.protocol = AB_COOPERATIVE,
    .assignor.assign = assign,
    .traits = TRAIT_EVENS_TOTALS | TRAIT_SPREADS_TOPICS | TRAIT_KEEPS_CLAIMS | TRAIT_USES_RACKS,
    .plug_in_class = "assignbench.kafka.EvenAssignor",
    .colour = "#8C6D31",
};
