/* range: as server-range, unless racks can matter. Then members first take, within the same
 * shares, partitions that have a replica in their rack. With x0 and x3 in rack b, x1 and x2 in a:
 *
 *     A (rack a): x1 x2      B (rack b): x0 x3
 *
 * Topics with the same subscribers and size are a family, in which a partition number has one owner
 * throughout. So only a family's first topic, its head, is worked out, and the others copy it. */
#include "assignors/common/builtin.h"
#include "assignors/common/order.h"
#include "assignors/common/racks.h"

enum {
    NONE = -1,
};

typedef struct {
    const AbCall *call;
    const AbSubscribers *subscribers;
    AbRacks racks;
    uint64_t **rack_rows;
    int32_t *next_in_family; /* Per topic, or NONE. */
    uint64_t *waiting;       /* A row: the subscribers still to have a turn. */
    int32_t *cursor;         /* Per rack and at AB_NO_RACK, how far its search has come. */
    int32_t *absent_from; /* Per rack: t + 1 once it is known to have no subscriber of topic t. */

    /* The head being worked out. */
    int32_t topic;
    int32_t first;
    int32_t end;
    int32_t share;
    int32_t spares;
    int32_t free;
    int32_t *held; /* Per member, and at AB_NOBODY. */
} Ranges;

/* The first place from `from` on that is in both rows, or NONE. */
static int32_t next_in_both(const Ranges *ranges, const uint64_t *a, const uint64_t *b,
                            int32_t from)
{
    uint64_t wanted = ab_bits_from(from);
    for (int32_t word = ab_word_of(from); word < ranges->subscribers->words; word++) {
        uint64_t bits = a[word] & b[word] & wanted;
        if (bits) {
            return ab_first_place(word, bits);
        }
        wanted = UINT64_MAX;
    }
    return NONE;
}

static bool topic_is_rack_aware(const Ranges *ranges, int32_t t)
{
    const AbGroup *group = ranges->call->group;
    if (!ab_replicas_differ(group, (AbSet){&t, 1})) {
        return false;
    }
    const uint64_t *row = ab_row(ranges->subscribers, t);
    for (int32_t number = 0; number < group->topics[t].partitions; number++) {
        AbSet set = ab_replica_racks(group, group->topics[t].first + number);
        for (int32_t i = 0; i < set.count; i++) {
            const uint64_t *rack_row = ranges->rack_rows[set.ids[i]];
            if (rack_row && ranges->absent_from[set.ids[i]] != t + 1) {
                if (next_in_both(ranges, row, rack_row, 0) != NONE) {
                    return true;
                }
                ranges->absent_from[set.ids[i]] = t + 1;
            }
        }
    }
    return false;
}

static bool any_topic_is_rack_aware(const Ranges *ranges)
{
    for (int32_t i = 0; i < ranges->subscribers->live.count; i++) {
        if (topic_is_rack_aware(ranges, ranges->subscribers->live.ids[i])) {
            return true;
        }
    }
    return false;
}

static uint32_t hash_family(const Ranges *ranges, int32_t topic)
{
    const uint64_t *row = ab_row(ranges->subscribers, topic);
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = ranges->call->group->topics[topic].partitions * odd;
    for (size_t word = 0; word < ranges->subscribers->stride; word++) {
        hash = (hash ^ hash >> 32 ^ row[word]) * odd;
    }
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

/* Chains the topics of each family. Returns a hash table of the heads, with NONE in its gaps. */
static const int32_t *find_families(const Ranges *ranges, int32_t table_size)
{
    const AbTopic *topics = ranges->call->group->topics;
    int32_t *heads = AB_NEW(ranges->call->workspace, int32_t, table_size);
    ab_fill(heads, table_size, NONE);
    for (int32_t i = ranges->subscribers->live.count - 1; i >= 0; i--) {
        int32_t t = ranges->subscribers->live.ids[i];
        uint32_t slot = hash_family(ranges, t) & (table_size - 1);
        while (heads[slot] != NONE && !(topics[heads[slot]].partitions == topics[t].partitions &&
                                        ab_same_subscribers(ranges->subscribers, heads[slot], t))) {
            slot = (slot + 1) & (table_size - 1);
        }
        ranges->next_in_family[t] = heads[slot];
        heads[slot] = t;
    }
    return heads;
}

static bool has_room(const Ranges *ranges, int32_t member)
{
    int32_t quota = ranges->spares > 0 ? ranges->share + 1 : ranges->share;
    return ranges->held[member] < quota;
}

static void give(Ranges *ranges, int32_t partition, int32_t member)
{
    ranges->call->owner[partition] = member;
    ranges->free--;
    if (++ranges->held[member] > ranges->share) {
        ranges->spares--;
    }
}

/* Returns the place of the rack's first subscriber that has room, or else the number of members. A
 * member that is full stays full, so each search starts where the last one ended. */
static int32_t first_with_room(const Ranges *ranges, int32_t rack)
{
    const AbSubscribers *subscribers = ranges->subscribers;
    const uint64_t *row = ab_row(subscribers, ranges->topic);
    if (!ranges->rack_rows[rack]) {
        return subscribers->member_count;
    }
    int32_t place = next_in_both(ranges, row, ranges->rack_rows[rack], ranges->cursor[rack]);
    while (place != NONE && !has_room(ranges, subscribers->order[place])) {
        place = next_in_both(ranges, row, ranges->rack_rows[rack], place + 1);
    }
    ranges->cursor[rack] = place == NONE ? subscribers->member_count : place;
    return ranges->cursor[rack];
}

static bool fits_family(const Ranges *ranges, int32_t rack, int32_t number)
{
    for (int32_t t = ranges->topic; t != NONE; t = ranges->next_in_family[t]) {
        if (!ab_fits(&ranges->racks, rack, ranges->call->group->topics[t].first + number)) {
            return false;
        }
    }
    return true;
}

/* Each partition number goes to the first member with room that fits it in every topic. */
static void match_family(Ranges *ranges)
{
    const AbGroup *group = ranges->call->group;
    ab_fill(ranges->cursor - 1, group->rack_count + 1, 0);
    for (int32_t p = ranges->first; p < ranges->end; p++) {
        int32_t best = first_with_room(ranges, AB_NO_RACK);
        AbSet set = ab_replica_racks(group, p);
        for (int32_t i = 0; i < set.count; i++) {
            int32_t place = first_with_room(ranges, set.ids[i]);
            if (place < best && fits_family(ranges, set.ids[i], p - ranges->first)) {
                best = place;
            }
        }
        if (best < group->member_count) {
            give(ranges, p, ranges->subscribers->order[best]);
        }
    }
}

/* The member takes the lowest free partitions that fit the rack. False once there are no more. */
static bool take_up_to_room(Ranges *ranges, int32_t member, int32_t rack)
{
    const int32_t *owner = ranges->call->owner;
    AbRacks racks = ranges->racks;
    int32_t end = ranges->end;
    int32_t p = ranges->cursor[rack];
    while (p < end && has_room(ranges, member)) {
        while (p < end && !(ab_fits(&racks, rack, p) & (owner[p] == AB_NOBODY))) {
            p++;
        }
        if (p < end) {
            give(ranges, p++, member);
        }
    }
    ranges->cursor[rack] = p;
    return p < end;
}

/* Each subscriber in turn fills its room from the free partitions: with `by_rack`, only from those
 * that fit its rack. Once a rack has none left, its other members are skipped. */
static void take_turns(Ranges *ranges, bool by_rack)
{
    const AbGroup *group = ranges->call->group;
    int32_t words = ranges->subscribers->words;
    uint64_t *waiting = ranges->waiting;
    memcpy(waiting, ab_row(ranges->subscribers, ranges->topic), words * sizeof *waiting);
    ab_fill(ranges->cursor - 1, group->rack_count + 1, ranges->first);
    for (int32_t word = 0; word < words; word++) {
        while (waiting[word] && ranges->free > 0) {
            int32_t member = ranges->subscribers->order[ab_first_place(word, waiting[word])];
            int32_t rack = by_rack ? group->members[member].rack : AB_NO_RACK;
            waiting[word] = ab_without_lowest_bit(waiting[word]);
            if (!take_up_to_room(ranges, member, rack) && by_rack) {
                for (int32_t later = word; later < words; later++) {
                    waiting[later] &= ~ranges->rack_rows[rack][later];
                }
            }
        }
    }
}

static void assign_family(Ranges *ranges, int32_t head)
{
    const AbTopic *topics = ranges->call->group->topics;
    int32_t *owner = ranges->call->owner;
    int32_t partitions = topics[head].partitions;
    ranges->topic = head;
    ranges->first = topics[head].first;
    ranges->end = ranges->first + partitions;
    ranges->share = partitions / ranges->subscribers->count[head];
    ranges->spares = partitions % ranges->subscribers->count[head];
    ranges->free = partitions;
    ab_fill(owner + ranges->first, partitions, AB_NOBODY);

    /* A member without a rack fits every partition, so a family of those still gets ranges. */
    if (ranges->next_in_family[head] != NONE) {
        match_family(ranges);
    } else if (topic_is_rack_aware(ranges, head)) {
        take_turns(ranges, true);
    }
    take_turns(ranges, false);

    for (int32_t p = ranges->first; p < ranges->end; p++) {
        ranges->held[owner[p]] = 0;
    }
    for (int32_t t = ranges->next_in_family[head]; t != NONE; t = ranges->next_in_family[t]) {
        ab_copy(owner + topics[t].first, owner + ranges->first, partitions);
    }
}

/* False, having assigned nothing, if racks cannot matter. Java holds that they cannot when each
 * topic has all its partitions in the same racks. With `always_match`, families are matched to
 * racks even then. */
static bool assign_by_rack(const AbCall *call, const AbSubscribers *subscribers, bool always_match)
{
    Ranges ranges = {.call = call, .subscribers = subscribers};
    if (!ab_find_racks(call, &ranges.racks)) {
        return false;
    }
    AbWorkspace *workspace = call->workspace;
    ranges.rack_rows = ab_rack_rows(call, subscribers);
    ranges.absent_from = AB_NEW0(workspace, int32_t, call->group->rack_count);
    if (!always_match && !any_topic_is_rack_aware(&ranges)) {
        return false;
    }
    ranges.next_in_family = AB_NEW(workspace, int32_t, call->group->topic_count);
    ranges.waiting = AB_NEW(workspace, uint64_t, subscribers->words);
    ranges.cursor = AB_NEW(workspace, int32_t, call->group->rack_count + 1) + 1;
    ranges.held = ab_new_counts(call);
    int32_t table_size = 2 << ab_bit_length(subscribers->live.count);
    const int32_t *heads = find_families(&ranges, table_size);
    for (int32_t slot = 0; slot < table_size; slot++) {
        if (heads[slot] != NONE) {
            assign_family(&ranges, heads[slot]);
            ab_check_deadline(workspace);
        }
    }
    return true;
}

static void assign_ranges(const AbCall *call, bool always_match)
{
    AbSubscribers subscribers = ab_find_subscribers(call, ab_rank_order(call));
    if (!assign_by_rack(call, &subscribers, always_match)) {
        ab_deal_ranges(call, &subscribers);
    }
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    assign_ranges(call, false);
}

void ab_range_of_librdkafka(AbCall *call, void *context)
{
    (void)context;
    assign_ranges(call, true);
}

const BuiltIn AB_RANGE = {
    .assignor.name = "range",
    .assignor.kafka_class = "org.apache.kafka.clients.consumer.RangeAssignor",
    .assignor.protocol = AB_EAGER,
    .assignor.assign = assign,
    .traits = TRAIT_COPARTITIONS | TRAIT_SPREADS_TOPICS | TRAIT_USES_RACKS,
    .colour = "#D55E00",
};
