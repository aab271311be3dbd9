/* sticky with mixed subscriptions: members keep their claims, each free partition goes to its
 * lightest subscriber, and then partitions move from heavy members to light ones until none can. */
#include "assignors/common/builtin.h"
#include "assignors/common/order.h"
#include "assignors/common/sort.h"
#include "assignors/common/tally.h"
#include "assignors/java/sticky_moves.h"

enum {
    /* ab_move() may undo an earlier move instead of making the one asked for, which can worsen the
     * balance, so levelling might never end. It stops after this many passes without a gain. */
    MAX_FRUITLESS_PASSES = 1000,
};

typedef struct {
    const AbCall *call;
    AbSubscribers subscribers;
    AbTally tally;
    AbQueue lightest;
    const int32_t *sequence; /* The live topics, by number of subscribers and then name. */
    /* The partitions that were not kept. Those of sequence[i] begin at pool_start[i]. */
    int32_t *pool;
    int32_t *pool_start;
    int32_t newest_generation;
    AbMoves *moves; /* NULL until a partition moves. */
} Sticky;

/* One rack's subscribers of a topic, lightest first. It is refilled when the topic changes. */
typedef struct {
    AbQueue queue;
    int32_t topic;
} RackQueue;

static const int32_t *order_topics(const AbCall *call, const AbSubscribers *subscribers)
{
    int32_t count = subscribers->live.count;
    const int32_t *by_name = ab_topics_by_name(call, subscribers->live);
    int32_t *keys = AB_NEW(call->workspace, int32_t, count);
    for (int32_t i = 0; i < count; i++) {
        keys[i] = subscribers->count[by_name[i]];
    }
    return ab_sort_by_key(call->workspace, by_name, keys, count, subscribers->member_count + 1)
        .items;
}

static void gather_pool(Sticky *sticky)
{
    const AbCall *call = sticky->call;
    int32_t topic_count = sticky->subscribers.live.count;
    int32_t *pool = AB_NEW(call->workspace, int32_t, call->group->partition_count);
    int32_t count = 0;
    sticky->pool = pool;
    sticky->pool_start = AB_NEW(call->workspace, int32_t, topic_count + 1);
    for (int32_t i = 0; i < topic_count; i++) {
        const AbTopic *topic = &call->group->topics[sticky->sequence[i]];
        int32_t end = count + ab_count_free(call->owner + topic->first, topic->partitions);
        sticky->pool_start[i] = count;
        for (int32_t p = topic->first; count < end; p++) {
            pool[count] = p;
            count += call->owner[p] == AB_NOBODY;
        }
    }
    sticky->pool_start[topic_count] = count;
}

static AbSet pool_of(const Sticky *sticky, int32_t i)
{
    const int32_t *start = sticky->pool_start + i;
    return (AbSet){sticky->pool + start[0], start[1] - start[0]};
}

/* Whether a member holds fewer partitions than another, or as many and has the earlier id. */
static inline bool is_lighter(const Sticky *sticky, int32_t member, int32_t other)
{
    const int32_t *count = sticky->tally.count;
    const int32_t *place = sticky->subscribers.place;
    return (count[member] < count[other]) |
           ((count[member] == count[other]) & (place[member] < place[other]));
}

/* Returns the lighter of `best` and the topic's lightest subscriber in one rack. It is AB_NOBODY
 * only if both are. */
static inline int32_t lighter_in_rack(const Sticky *sticky, RackQueue *in_rack,
                                      const uint64_t *rack_row, int32_t topic, int32_t best)
{
    if (!rack_row) {
        return best;
    }
    if (in_rack->topic != topic) {
        in_rack->topic = topic;
        ab_queue_fill(&in_rack->queue, topic, rack_row);
    }
    int32_t member = ab_queue_peek(&in_rack->queue);
    if (member == AB_NOBODY) {
        return best;
    }
    return best == AB_NOBODY || is_lighter(sticky, member, best) ? member : best;
}

static void place_by_rack(Sticky *sticky)
{
    const AbCall *call = sticky->call;
    uint64_t **rows = ab_rack_rows(call, &sticky->subscribers);
    RackQueue *by_rack = AB_NEW(call->workspace, RackQueue, call->group->rack_count + 1) + 1;
    for (int32_t rack = AB_NO_RACK; rack < call->group->rack_count; rack++) {
        if (rows[rack]) {
            by_rack[rack] =
                (RackQueue){ab_queue_new(call->workspace, &sticky->tally, AB_LIGHTEST_FIRST), -1};
        }
    }
    for (int32_t i = 0; i < sticky->subscribers.live.count; i++) {
        int32_t t = sticky->sequence[i];
        AbSet pool = pool_of(sticky, i);
        ab_check_deadline_at(call->workspace, i);
        for (int32_t j = 0; j < pool.count; j++) {
            AbSet near = ab_replica_racks(call->group, pool.ids[j]);
            int32_t best =
                lighter_in_rack(sticky, &by_rack[AB_NO_RACK], rows[AB_NO_RACK], t, AB_NOBODY);
            for (int32_t r = 0; r < near.count; r++) {
                best = lighter_in_rack(sticky, &by_rack[near.ids[r]], rows[near.ids[r]], t, best);
            }
            if (best != AB_NOBODY) {
                call->owner[pool.ids[j]] = best;
                ab_tally_add(&sticky->tally, best, 1);
            }
        }
    }
}

/* Picks owners for `count` partitions of a topic, each time the subscriber that then holds fewest.
 * Writes them to `members`, and counts the partitions in the tally. */
static void draw_lightest(Sticky *sticky, int32_t topic, int32_t count, int32_t *members)
{
    AbQueue *queue = &sticky->lightest;
    ab_queue_fill(queue, topic, NULL);
    for (int32_t drawn = 0; drawn < count && ab_queue_has_more(queue); queue->front++) {
        drawn += ab_tally_raise(&sticky->tally, *queue->front, queue->tier_count, count - drawn,
                                members + drawn);
    }
}

static void place_the_rest(Sticky *sticky)
{
    const AbCall *call = sticky->call;
    int32_t *drawn = AB_NEW(call->workspace, int32_t, call->group->partition_count);
    for (int32_t i = 0; i < sticky->subscribers.live.count; i++) {
        ab_check_deadline_at(call->workspace, i);
        if (pool_of(sticky, i).count == 0) {
            continue;
        }
        const AbTopic *topic = &call->group->topics[sticky->sequence[i]];
        int32_t *owner = call->owner + topic->first;
        int32_t count = ab_count_free(owner, topic->partitions);
        draw_lightest(sticky, sticky->sequence[i], count, drawn);
        ab_give_free(owner, drawn, count);
    }
}

static bool is_stale_subscriber(const Sticky *sticky, int32_t member, int32_t topic)
{
    return sticky->call->group->members[member].generation < sticky->newest_generation &&
           ab_has_bit(ab_row(&sticky->subscribers, topic), sticky->subscribers.place[member]);
}

static int32_t first_losing_claim(const AbGroup *group, int32_t partition)
{
    int32_t low = 0;
    int32_t high = group->losing_claim_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (group->losing_claims[middle].partition < partition) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Among the subscribers that claim a partition from a past generation, returns the one whose claim
 * is newest, or AB_NOBODY. */
static int32_t stale_claimant(const Sticky *sticky, int32_t topic, int32_t partition)
{
    const AbGroup *group = sticky->call->group;
    int32_t best = group->claimant[partition];
    if (best == AB_NOBODY || is_stale_subscriber(sticky, best, topic)) {
        return best;
    }
    best = AB_NOBODY;
    for (int32_t i = first_losing_claim(group, partition);
         i < group->losing_claim_count && group->losing_claims[i].partition == partition; i++) {
        int32_t member = group->losing_claims[i].member;
        if (is_stale_subscriber(sticky, member, topic) &&
            (best == AB_NOBODY ||
             group->members[member].generation > group->members[best].generation)) {
            best = member;
        }
    }
    return best;
}

static void start_moving(Sticky *sticky)
{
    const AbGroup *group = sticky->call->group;
    sticky->moves = ab_moves_new(sticky->call);
    sticky->newest_generation = AB_NO_GENERATION;
    for (int32_t m = 0; m < group->member_count; m++) {
        sticky->newest_generation = ab_max(sticky->newest_generation, group->members[m].generation);
    }
}

/* Moves a partition whose owner holds at least two more than the lightest subscriber. */
static void relieve(Sticky *sticky, int32_t topic, int32_t partition)
{
    if (!sticky->moves) {
        start_moving(sticky);
    }
    const int32_t *count = sticky->tally.count;
    int32_t taker = stale_claimant(sticky, topic, partition);
    if (taker == AB_NOBODY || count[taker] + 2 > count[sticky->call->owner[partition]]) {
        taker = ab_queue_peek(&sticky->lightest);
    }
    int32_t giver = ab_move(sticky->moves, &sticky->call->group->topics[topic], partition, taker);
    ab_tally_add(&sticky->tally, giver, -1);
    ab_tally_add(&sticky->tally, taker, 1);
    if (count[giver] <= sticky->lightest.tier_count) {
        ab_queue_find_tier(&sticky->lightest);
    }
}

/* Moves each partition of sequence[i] whose owner holds too many. With `pool_only`, the claims that
 * were kept stay where they are. Returns whether any moved. */
static bool level_topic(Sticky *sticky, int32_t i, bool pool_only)
{
    int32_t t = sticky->sequence[i];
    AbTopic topic = sticky->call->group->topics[t];
    AbSet pool = pool_of(sticky, i);
    int32_t partitions = pool_only ? pool.count : topic.partitions;
    if (partitions == 0) {
        return false;
    }
    const int32_t *owner = sticky->call->owner;
    const int32_t *count = sticky->tally.count;
    ab_queue_fill(&sticky->lightest, t, NULL);
    int32_t too_many = count[ab_queue_peek(&sticky->lightest)] + 2;
    bool moved = false;
    for (int32_t j = 0; j < partitions; j++) {
        int32_t p = pool_only ? pool.ids[j] : topic.first + j;
        if (count[owner[p]] >= too_many) {
            relieve(sticky, t, p);
            too_many = count[ab_queue_peek(&sticky->lightest)] + 2;
            moved = true;
        }
    }
    return moved;
}

static void level(Sticky *sticky, bool pool_only)
{
    int64_t best = sticky->tally.squares;
    bool moved = true;
    for (int32_t fruitless = 0; moved && fruitless < MAX_FRUITLESS_PASSES;) {
        moved = false;
        for (int32_t i = 0; i < sticky->subscribers.live.count; i++) {
            if (ab_tally_is_level(&sticky->tally)) {
                return;
            }
            moved |= level_topic(sticky, i, pool_only);
            ab_check_deadline_at(sticky->call->workspace, i);
        }
        fruitless++;
        if (sticky->tally.squares < best) {
            best = sticky->tally.squares;
            fruitless = 0;
        }
        ab_check_deadline(sticky->call->workspace);
    }
}

void ab_sticky_mixed(const AbCall *call)
{
    int32_t *id_order = ab_identity(call->workspace, call->group->member_count);
    ab_sort_by_id(call, id_order, call->group->member_count);
    Sticky sticky = {.call = call, .subscribers = ab_find_subscribers(call, id_order)};
    AbRacks racks;
    bool rack_aware = ab_find_racks(call, &racks) && ab_rack_aware(&racks, sticky.subscribers.live);
    sticky.tally = ab_tally_claims(call, &sticky.subscribers, rack_aware ? &racks : NULL);
    sticky.lightest = ab_queue_new(call->workspace, &sticky.tally, AB_LIGHTEST_FIRST);
    sticky.sequence = order_topics(call, &sticky.subscribers);
    gather_pool(&sticky);
    if (rack_aware) {
        place_by_rack(&sticky);
    }
    place_the_rest(&sticky);
    if (!sticky.tally.dropped_claims) {
        level(&sticky, true);
    }
    level(&sticky, false);
}
