/* uniform: evens out the members' totals and keeps what it can of the previous target. With the
 * same subscriptions each member fills its quota in one go (quotas.c), so three topics of three
 * partitions go out whole:
 *
 *     A: x0 x1 x2      B: y0 y1 y2      C: z0 z1 z2
 *
 * With mixed subscriptions, which this file handles, it goes topic by topic. Free partitions go to
 * the lightest subscribers, and then the heaviest hand theirs to the lightest. Within a topic it
 * ranks members by the counts that they started the topic with, so the tally is updated last. */
#include <stdlib.h>

#include "assignors/common/builtin.h"
#include "assignors/common/order.h"
#include "assignors/common/tally.h"

enum {
    MAX_PASSES = 16, /* Kafka's own limit. */
    END = -1,
};

typedef struct {
    int32_t topic;
    int32_t partitions;
    int32_t subscribers;
} TopicDensity;

/* The order in which a topic's subscribers receive partitions. `level` starts at the lowest count.
 * Every member that began the topic with at most `level` takes one, and then `level` rises. */
typedef struct {
    AbQueue waiting;
    int32_t *admitted;
    int32_t *turns; /* For each of those, the partitions that it has taken. */
    int32_t count;
    int32_t next;
    int32_t level;
} Takers;

/* The order in which they give partitions up. `height` starts at the highest count. Every member
 * that began the topic with at least `height` gives one, and then `height` falls. Those members are
 * from members[begin] up to members[end]. */
typedef struct {
    AbQueue waiting;
    int32_t *members;
    int32_t begin;
    int32_t end;
    int32_t height;
    int32_t *arriving;
    int32_t *gave; /* The giver of each partition handed over in this topic. */
    int32_t gave_count;
} Givers;

typedef struct {
    const AbCall *call;
    AbTally tally;
    Takers takers;
    Givers givers;
    AbChunk *chunks; /* Scratch for draw_takers(). */
    int32_t *drawn;
    /* What each member held of the topic at the start, chained from the highest number down. */
    int32_t *highest;
    int32_t *next_lower;
} Uniform;

/* Compares partitions per subscriber by cross-multiplying, which is exact. */
static int compare_loads(const void *left, const void *right)
{
    const TopicDensity *a = left;
    const TopicDensity *b = right;
    int64_t gap = (int64_t)b->partitions * a->subscribers - (int64_t)a->partitions * b->subscribers;
    if (gap != 0) {
        return gap < 0 ? -1 : 1;
    }
    return a->subscribers != b->subscribers ? a->subscribers - b->subscribers : a->topic - b->topic;
}

/* The live topics, most partitions per subscriber first. */
static TopicDensity *order_topics(const AbCall *call, const AbSubscribers *subscribers)
{
    TopicDensity *loads = AB_NEW(call->workspace, TopicDensity, subscribers->live.count);
    for (int32_t i = 0; i < subscribers->live.count; i++) {
        int32_t t = subscribers->live.ids[i];
        loads[i] = (TopicDensity){t, call->group->topics[t].partitions, subscribers->count[t]};
    }
    qsort(loads, subscribers->live.count, sizeof *loads, compare_loads);
    return loads;
}

static void start_takers(Takers *takers, int32_t topic)
{
    ab_queue_fill(&takers->waiting, topic, NULL);
    ab_queue_find_tier(&takers->waiting);
    takers->level = takers->waiting.tier_count;
    takers->count = 0;
    takers->next = 0;
}

/* Returns the next taker's index among the admitted. */
static inline int32_t draw_taker(Takers *takers)
{
    if (takers->next == takers->count) {
        if (ab_queue_has_more(&takers->waiting) && takers->waiting.tier_count <= takers->level) {
            takers->turns[takers->count] = 0;
            takers->admitted[takers->count++] = ab_queue_pop(&takers->waiting);
        } else {
            takers->level++;
            takers->next = 0;
        }
    }
    return takers->next++;
}

static void tally_takers(Uniform *uniform)
{
    for (int32_t i = 0; i < uniform->takers.count; i++) {
        ab_tally_add(&uniform->tally, uniform->takers.admitted[i], uniform->takers.turns[i]);
    }
}

/* Writes the first `count` takers to `members`, and counts their partitions in the tally. Nobody
 * gives here, so each holds exactly `level` at its turn, and a chunk can be raised at once. */
static void draw_takers(Uniform *uniform, int32_t topic, int32_t count, int32_t *members)
{
    AbQueue *waiting = &uniform->takers.waiting;
    AbChunk *admitted = uniform->chunks;
    int32_t chunks = 0;
    start_takers(&uniform->takers, topic);
    for (int32_t level = uniform->takers.level, drawn = 0; drawn < count; level++) {
        for (int32_t i = 0; drawn < count; i++) {
            if (i == chunks) {
                if (!ab_queue_has_more(waiting) || waiting->tier_count > level) {
                    break;
                }
                admitted[chunks++] = ab_queue_pop_chunk(waiting);
            }
            drawn +=
                ab_tally_raise(&uniform->tally, admitted[i], level, count - drawn, members + drawn);
        }
    }
}

static void place_free_partitions(Uniform *uniform, int32_t t)
{
    const AbTopic *topic = &uniform->call->group->topics[t];
    int32_t *owner = uniform->call->owner + topic->first;
    int32_t count = ab_count_free(owner, topic->partitions);
    if (count > 0) {
        draw_takers(uniform, t, count, uniform->drawn);
        ab_give_free(owner, uniform->drawn, count);
    }
}

/* Lowers the height, and adds the members that began with that many to the front of the givers.
 * Returns false if nobody is left to give. */
static bool admit_givers(Givers *givers)
{
    if (givers->begin < givers->end) {
        givers->height--;
    } else if (ab_queue_has_more(&givers->waiting)) {
        givers->height = givers->waiting.tier_count;
    } else {
        return false;
    }
    int32_t count = 0;
    while (ab_queue_has_more(&givers->waiting) && givers->waiting.tier_count == givers->height) {
        givers->arriving[count++] = ab_queue_pop(&givers->waiting);
    }
    givers->begin -= count;
    ab_copy(givers->members + givers->begin, givers->arriving, count);
    return true;
}

/* Each giver hands over one partition. False once the takers have caught up. */
static bool give_one_each(Uniform *uniform, int32_t first)
{
    Givers *givers = &uniform->givers;
    Takers *takers = &uniform->takers;
    for (int32_t i = givers->end - 1; i >= givers->begin; i--) {
        int32_t giver = givers->members[i];
        int32_t number = uniform->highest[giver];
        if (number == END) {
            givers->members[i] = givers->members[--givers->end];
            continue;
        }
        int32_t taker = draw_taker(takers);
        if (givers->height - takers->level <= 1) {
            return false;
        }
        uniform->highest[giver] = uniform->next_lower[number];
        uniform->call->owner[first + number] = takers->admitted[taker];
        takers->turns[taker]++;
        givers->gave[givers->gave_count++] = giver;
    }
    return true;
}

/* Whether any partition of a topic is with a member that holds more than `count`. */
static bool held_above(const Uniform *uniform, const AbTopic *topic, int32_t count)
{
    const int32_t *owner = uniform->call->owner + topic->first;
    for (int32_t number = 0; number < topic->partitions; number++) {
        if (uniform->tally.count[owner[number]] > count) {
            return true;
        }
    }
    return false;
}

/* Returns whether anything moved. */
static bool level_topic(Uniform *uniform, int32_t t)
{
    const AbTopic *topic = &uniform->call->group->topics[t];
    start_takers(&uniform->takers, t);
    if (!held_above(uniform, topic, uniform->takers.level + 1)) {
        return false;
    }
    const int32_t *owner = uniform->call->owner + topic->first;
    for (int32_t number = 0; number < topic->partitions; number++) {
        uniform->next_lower[number] = uniform->highest[owner[number]];
        uniform->highest[owner[number]] = number;
    }
    Givers *givers = &uniform->givers;
    ab_queue_fill(&givers->waiting, t, NULL);
    givers->begin = givers->end = uniform->call->group->member_count;
    givers->gave_count = 0;
    while (admit_givers(givers) && give_one_each(uniform, topic->first)) {
    }

    /* Empties the chains for the next topic. Only a present owner can have one left. */
    for (int32_t number = 0; number < topic->partitions; number++) {
        uniform->highest[owner[number]] = END;
    }
    tally_takers(uniform);
    for (int32_t i = 0; i < givers->gave_count; i++) {
        ab_tally_add(&uniform->tally, givers->gave[i], -1);
    }
    return givers->gave_count > 0;
}

static void level_topics(Uniform *uniform, const TopicDensity *loads, int32_t count)
{
    AbWorkspace *workspace = uniform->call->workspace;
    int32_t members = uniform->call->group->member_count;
    int32_t largest = 0;
    for (int32_t i = 0; i < count; i++) {
        largest = ab_max(largest, loads[i].partitions);
    }
    uniform->givers = (Givers){
        .waiting = ab_queue_new(workspace, &uniform->tally, AB_HEAVIEST_FIRST),
        .members = AB_NEW(workspace, int32_t, members),
        .arriving = AB_NEW(workspace, int32_t, members),
        .gave = AB_NEW(workspace, int32_t, largest),
    };
    uniform->next_lower = AB_NEW(workspace, int32_t, largest);
    uniform->highest = AB_NEW(workspace, int32_t, members);
    ab_fill(uniform->highest, members, END);

    bool moved = true;
    for (int32_t pass = 0; pass < MAX_PASSES && moved; pass++) {
        moved = false;
        for (int32_t i = 0; i < count && !ab_tally_is_level(&uniform->tally); i++) {
            moved |= level_topic(uniform, loads[i].topic);
            ab_check_deadline_at(workspace, i);
        }
        ab_check_deadline(workspace);
    }
}

static void assign_mixed(const AbCall *call, const int32_t *order)
{
    AbSubscribers subscribers = ab_find_subscribers(call, order);
    Uniform uniform = {.call = call, .tally = ab_tally_claims(call, &subscribers, NULL)};
    uniform.takers = (Takers){
        .waiting = ab_queue_new(call->workspace, &uniform.tally, AB_LIGHTEST_FIRST),
        .admitted = AB_NEW(call->workspace, int32_t, subscribers.member_count),
        .turns = AB_NEW(call->workspace, int32_t, subscribers.member_count),
    };
    uniform.chunks = AB_NEW(call->workspace, AbChunk, subscribers.member_count);
    uniform.drawn = AB_NEW(call->workspace, int32_t, call->group->partition_count);
    const TopicDensity *loads = order_topics(call, &subscribers);
    for (int32_t i = 0; i < subscribers.live.count; i++) {
        place_free_partitions(&uniform, loads[i].topic);
        ab_check_deadline_at(call->workspace, i);
    }
    level_topics(&uniform, loads, subscribers.live.count);
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    const int32_t *order = call->group->hash_order ? call->group->hash_order : ab_hash_order(call);
    AbSet topics;
    if (ab_same_subscriptions(call, &topics)) {
        ab_fill_quotas(call, topics, order);
    } else {
        assign_mixed(call, order);
    }
}

const BuiltIn AB_UNIFORM = {
    .assignor.name = "uniform",
    .assignor.kafka_class = "org.apache.kafka.coordinator.group.assignor.UniformAssignor",
    .assignor.protocol = AB_KIP848,
    .assignor.assign = assign,
    .traits = TRAIT_EVENS_TOTALS | TRAIT_KEEPS_CLAIMS | TRAIT_READS_TARGET,
    .kept_order = KEPT_HASH_ORDER,
    .colour = "#009E73",
};
