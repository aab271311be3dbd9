#include "sim/events/fewest_moves.h"

#include <string.h>

#include "assignors/common/arrays.h"
#include "assignors/registry.h"

/* Each member must end with the group's share or with one more, which is called a spare. */
typedef struct {
    const AbGroup *group;
    const Seat *seats;
    const int32_t *last_worker;

    /* Per worker and at AB_NOBODY. Both are 0 for a worker that is not in the group. */
    uint64_t *reads;
    int32_t *surplus; /* What it holds less the share. */

    /* A member above the share keeps a spare if there are enough, so one of these two is 0. */
    int32_t spares_to_give_up; /* How many of those members must come down to the share. */
    int32_t spares_to_take;    /* How many of the others must rise above it. */

    int32_t orphans[AB_WORD_BITS]; /* Per topic, the partitions that no member can keep. */
    uint64_t topics_with_orphans;
    int32_t cursor[AB_WORD_BITS]; /* Per topic, the first partition that might still be given up. */
    uint64_t topics_with_givers;
} DirectPlan;

/* Takes up to `wanted` partitions of some topics, and returns how many it took. */
typedef int32_t PartitionSource(DirectPlan *plan, uint64_t topics, int32_t wanted);

static int32_t take_orphans(DirectPlan *plan, uint64_t topics, int32_t wanted)
{
    int32_t taken = 0;
    for (topics &= plan->topics_with_orphans; topics && taken < wanted;
         topics = ab_without_lowest_bit(topics)) {
        int32_t t = ab_first_place(0, topics);
        int32_t count = ab_min(wanted - taken, plan->orphans[t]);
        taken += count;
        plan->orphans[t] -= count;
        plan->topics_with_orphans &= plan->orphans[t] > 0 ? UINT64_MAX : ~ab_bit_of(t);
    }
    return taken;
}

static int32_t take_surplus(DirectPlan *plan, uint64_t topics, int32_t wanted)
{
    int32_t spares_to_give_up = plan->spares_to_give_up;
    int32_t taken = 0;
    for (topics &= plan->topics_with_givers; topics && taken < wanted;
         topics = ab_without_lowest_bit(topics)) {
        int32_t t = ab_first_place(0, topics);
        int32_t end = plan->group->topics[t].first + plan->group->topics[t].partitions;
        int32_t p = plan->cursor[t];
        for (; p < end && taken < wanted; p++) {
            int32_t *surplus = &plan->surplus[plan->last_worker[p]];
            if (*surplus > (spares_to_give_up > 0 ? 0 : 1)) {
                taken++;
                spares_to_give_up -= --*surplus == 0;
            }
        }
        plan->cursor[t] = p;
        plan->topics_with_givers &= p < end ? UINT64_MAX : ~ab_bit_of(t);
    }
    plan->spares_to_give_up = spares_to_give_up;
    return taken;
}

/* Fills the members up to the share, and then hands out spares, while any of `stocked` topics is
 * left. Returns whether every member then has its share. */
static inline bool hand_out(DirectPlan *plan, PartitionSource *take, const uint64_t *stocked)
{
    bool all_filled = true;
    for (int32_t m = 0; m < plan->group->member_count; m++) {
        int32_t worker = plan->seats[m].worker;
        if (plan->surplus[worker] < 0) {
            int32_t taken = take(plan, plan->reads[worker], -plan->surplus[worker]);
            plan->surplus[worker] += taken;
            all_filled &= plan->surplus[worker] == 0;
        }
    }
    for (int32_t m = 0; m < plan->group->member_count && plan->spares_to_take > 0 && *stocked;
         m++) {
        int32_t worker = plan->seats[m].worker;
        if (plan->surplus[worker] == 0 && take(plan, plan->reads[worker], 1) == 1) {
            plan->surplus[worker]++;
            plan->spares_to_take--;
        }
    }
    return all_filled;
}

/* Returns how many partitions the members were the last to own. */
static int32_t note_members(DirectPlan *plan, const int32_t *owned)
{
    const AbGroup *group = plan->group;
    int32_t share = group->partition_count / group->member_count;
    int32_t spares = group->partition_count % group->member_count;
    int32_t above = 0;
    int32_t held = 0;
    for (int32_t m = 0, count = group->member_count; m < count; m++) {
        int32_t worker = plan->seats[m].worker;
        plan->reads[worker] = group->topic_bits[group->members[m].subscription];
        above += owned[worker] > share;
        held += owned[worker];
        plan->surplus[worker] = owned[worker] - share;
    }
    plan->spares_to_give_up = ab_max(0, above - spares);
    plan->spares_to_take = ab_max(0, spares - above);
    return held;
}

/* Returns how many partitions could stay with their last owners. */
static int32_t note_topics(DirectPlan *plan)
{
    int32_t total = 0;
    for (int32_t t = 0; t < plan->group->topic_count; t++) {
        AbTopic topic = plan->group->topics[t];
        int32_t can_stay = 0;
        for (int32_t p = topic.first; p < topic.first + topic.partitions; p++) {
            can_stay += (plan->reads[plan->last_worker[p]] & ab_bit_of(t)) != 0;
        }
        plan->orphans[t] = topic.partitions - can_stay;
        plan->topics_with_orphans |= can_stay < topic.partitions ? ab_bit_of(t) : 0;
        plan->cursor[t] = topic.first;
        total += can_stay;
    }
    return total;
}

static bool has_one_seat_each(const Seat *seats, int32_t count)
{
    int32_t shared = 0;
    for (int32_t m = 1; m < count; m++) {
        shared |= seats[m].worker == seats[m - 1].worker;
    }
    return !shared;
}

bool direct_moves_suffice(const Ledger *ledger, const AbGroup *group, const Seat *seats)
{
    if (!group->topic_bits || !has_one_seat_each(seats, group->member_count)) {
        return false;
    }
    g_autofree uint64_t *reads = g_new0(uint64_t, ledger->owned->len + 1);
    g_autofree int32_t *surplus = g_new0(int32_t, ledger->owned->len + 1);
    DirectPlan plan = {.group = group,
                       .seats = seats,
                       .last_worker = ledger->last_worker,
                       .reads = reads + 1,
                       .surplus = surplus + 1,
                       .topics_with_givers = UINT64_MAX};
    int32_t held = note_members(&plan, (const int32_t *)ledger->owned->data);
    if (note_topics(&plan) != held) {
        return false; /* A worker no longer reads a topic that it had, so the totals mislead. */
    }
    hand_out(&plan, take_orphans, &plan.topics_with_orphans);
    return plan.topics_with_orphans == 0 &&
           hand_out(&plan, take_surplus, &plan.topics_with_givers) && plan.spares_to_take == 0;
}

/* How many seats, from this member's on, are one worker's. */
static int32_t worker_seats(const AbGroup *group, const Seat *seats, int32_t member)
{
    int32_t end = member + 1;
    while (end < group->member_count && seats[end].worker == seats[member].worker) {
        end++;
    }
    return end - member;
}

/* When subscriptions are no obstacle, each member is due the same share, and the remainder goes to
 * any that would otherwise have to give something up. */
static int64_t fewest_moves_for_equals(const Ledger *ledger, const AbGroup *group,
                                       const Seat *seats)
{
    int32_t share = group->partition_count / group->member_count;
    int32_t spares = group->partition_count % group->member_count;
    int32_t kept = 0;
    int32_t spares_wanted = 0;
    for (int32_t m = 0, count = 0; m < group->member_count; m += count) {
        count = worker_seats(group, seats, m);
        int32_t owned = g_array_index(ledger->owned, int32_t, seats[m].worker);
        int32_t within_share = MIN(owned, share * count);
        kept += within_share;
        spares_wanted += MIN(owned - within_share, count);
    }
    return ledger->ever_owned - kept - MIN(spares, spares_wanted);
}

/* A worker's partitions are dealt round its members, since which of them has one is no move. */
static void claim_for_last_owners(const Ledger *ledger, const AbGroup *group, const Seat *seats,
                                  int32_t *claimant)
{
    g_autofree int32_t *members = g_new(int32_t, ledger->owned->len + 1);
    memset(members, AB_NOBODY, (ledger->owned->len + 1) * sizeof *members);
    int32_t *next_member = members + 1; /* Per worker, and at AB_NOBODY. */
    g_autofree int32_t *following = g_new(int32_t, group->member_count);
    bool one_seat_each = true;
    for (int32_t m = 0, count = 0; m < group->member_count; m += count) {
        count = worker_seats(group, seats, m);
        one_seat_each &= count == 1;
        next_member[seats[m].worker] = m;
        for (int32_t i = 0; i < count; i++) {
            following[m + i] = m + (i + 1) % count;
        }
    }
    const int32_t *last_worker = ledger->last_worker;
    for (int32_t p = 0, end = group->partition_count; p < end; p++) {
        int32_t member = claimant[p] = next_member[last_worker[p]];
        if (!one_seat_each && member != AB_NOBODY) {
            next_member[last_worker[p]] = following[member];
        }
    }
}

static int32_t count_moves(const Ledger *ledger, const Seat *seats, const int32_t *claimant,
                           const int32_t *owner)
{
    int32_t moves = 0;
    for (int32_t p = 0; p < ledger->partition_count; p++) {
        if (owner[p] != claimant[p] && owner[p] != AB_NOBODY) {
            int32_t last = ledger->last_worker[p];
            moves += last != AB_NOBODY && seats[owner[p]].worker != last;
        }
    }
    return moves;
}

AbStatus fewest_moves_add(const Ledger *ledger, const AbGroup *group, const Seat *seats,
                          const Leader *leader, int64_t *moves)
{
    *moves = leader->skips_moved_min ? AB_NOT_APPLICABLE : *moves;
    if (*moves == AB_NOT_APPLICABLE || ledger->ever_owned == 0 || group->member_count == 0) {
        return AB_OK;
    }
    bool all_read_all =
        group->subscription_count == 1 && group->subscriptions[0].count == group->topic_count;
    if (all_read_all || direct_moves_suffice(ledger, group, seats)) {
        *moves += fewest_moves_for_equals(ledger, group, seats);
        return AB_OK;
    }
    g_autofree int32_t *claimant = g_new(int32_t, group->partition_count);
    g_autofree int32_t *owner = g_new(int32_t, group->partition_count);
    claim_for_last_owners(ledger, group, seats, claimant);
    AbGroup claimed = *group;
    claimed.claimant = claimant;
    claimed.losing_claim_count = 0;
    AbCall call = {.group = &claimed,
                   .owner = owner,
                   .workspace = leader->workspace,
                   .timeout_ns = leader->timeout_ns};
    AbStatus status = ab_assign(&AB_OPTIMAL.assignor, &call);
    if (status == AB_TIMEOUT) {
        *moves = AB_NOT_APPLICABLE;
        return AB_OK;
    }
    if (status == AB_OK) {
        *moves += count_moves(ledger, seats, claimant, owner);
    }
    return status;
}
