/* sticky with same subscriptions: members keep claims up to a quota, and the rest is dealt round
 * those that lack some. */
#include "assignors/java/sticky_same.h"

#include "assignors/common/builtin.h"
#include "assignors/common/order.h"
#include "assignors/common/sort.h"
#include "model/vectorised.h"

/* The subscribed topics, by name. */
typedef struct {
    const int32_t *ids;
    int32_t count;
} TopicOrder;

/* `racks` is NULL unless a claim across racks is to be dropped. */
static void count_claims(const AbDeal *deal, const AbTopic *topic, const AbRacks *racks)
{
    const AbGroup *group = deal->call->group;
    int32_t *owner = deal->call->owner;
    ab_copy(owner + topic->first, group->claimant + topic->first, topic->partitions);
    if (racks) {
        ab_drop_distant_owners(racks, topic, owner);
    }
    ab_count_ids(deal->held, owner + topic->first, topic->partitions);
}

/* A spare is one of the partitions left over when each member has an equal share. This gives them
 * to members that claim more than a share, and lowers `held` to what each member may keep. Returns
 * how many claims each member must give up. */
static int32_t *apply_quotas(AbDeal *deal)
{
    int32_t members = deal->call->group->member_count;
    int32_t *held = deal->held;
    int32_t share = deal->share;
    int32_t spares = deal->spares;
    int32_t above = 0;
    for (int32_t m = 0; m < members; m++) {
        above += held[m] > share;
    }
    /* Hash order is costly to work out, and matters only when members compete for spares. */
    const int32_t *order = spares > 0 && above > spares ? ab_hash_order(deal->call) : NULL;
    int32_t *excess = ab_new_counts(deal->call);
    for (int32_t i = 0; i < members; i++) {
        int32_t member = order ? order[i] : i;
        if (held[member] > share) {
            int32_t quota = share;
            if (spares > 0) {
                quota++;
                spares--;
            }
            excess[member] = held[member] - quota;
            held[member] = quota;
        }
    }
    deal->spares = spares;
    return excess;
}

/* Fills the pool with the partitions that may need a new owner: the free ones, and all those of
 * members with an excess. Returns each one's partition number within its topic. */
static int32_t *pool_candidates(AbDeal *deal, TopicOrder topics, int32_t *excess)
{
    const AbCall *call = deal->call;
    const int32_t *owner = call->owner;
    int32_t *numbers = AB_NEW(call->workspace, int32_t, call->group->partition_count);
    int32_t *pool = deal->pool.ids;
    int32_t count = 0;
    excess[AB_NOBODY] = 1; /* So that one test finds the free partitions too. */
    for (int32_t i = 0; i < topics.count; i++) {
        AbTopic topic = call->group->topics[topics.ids[i]];
        for (int32_t number = 0; number < topic.partitions; number++) {
            if (excess[owner[topic.first + number]] > 0) {
                numbers[count] = number;
                pool[count++] = topic.first + number;
            }
        }
    }
    excess[AB_NOBODY] = 0;
    deal->pool.count = count;
    return numbers;
}

/* A member gives up its highest partition numbers, and among equals the last topic names. */
static void release_excess(AbDeal *deal, const int32_t *numbers, int32_t *excess)
{
    int32_t *owner = deal->call->owner;
    AbList *pool = &deal->pool;
    int32_t highest = 0;
    for (int32_t i = 0; i < pool->count; i++) {
        highest = ab_max(highest, numbers[i]);
    }
    const int32_t *by_number =
        ab_sort_by_key(deal->call->workspace, pool->ids, numbers, pool->count, highest + 1).items;
    for (int32_t i = pool->count - 1; i >= 0; i--) {
        int32_t *holder = &owner[by_number[i]];
        if (excess[*holder] > 0) {
            excess[*holder]--;
            *holder = AB_NOBODY;
        }
    }
    int32_t count = 0;
    for (int32_t i = 0, end = pool->count; i < end; i++) {
        int32_t partition = pool->ids[i];
        pool->ids[count] = partition;
        count += owner[partition] == AB_NOBODY;
    }
    pool->count = count;
}

/* Free partitions are usually few, and counting those of a topic is faster than finding them. */
AB_VECTORISED static void pool_free_partitions(AbDeal *deal, TopicOrder topics)
{
    const int32_t *owner = deal->call->owner;
    int32_t *pool = deal->pool.ids;
    int32_t count = 0;
    for (int32_t i = 0; i < topics.count && count < deal->held[AB_NOBODY]; i++) {
        AbTopic topic = deal->call->group->topics[topics.ids[i]];
        int32_t end = count + ab_count_free(owner + topic.first, topic.partitions);
        for (int32_t p = topic.first; count < end; p++) {
            pool[count] = p;
            count += owner[p] == AB_NOBODY;
        }
    }
    deal->pool.count = count;
}

static void keep_claims(AbDeal *deal, TopicOrder topics, const AbRacks *racks)
{
    for (int32_t i = 0; i < topics.count; i++) {
        count_claims(deal, &deal->call->group->topics[topics.ids[i]], racks);
    }
    int32_t *excess = apply_quotas(deal);
    int32_t any_excess = 0;
    for (int32_t m = 0; m < deal->call->group->member_count; m++) {
        any_excess |= excess[m];
    }
    if (any_excess) {
        release_excess(deal, pool_candidates(deal, topics, excess), excess);
    } else {
        pool_free_partitions(deal, topics);
    }
}

static void pool_everything(AbDeal *deal, TopicOrder topics)
{
    for (int32_t i = 0; i < topics.count; i++) {
        AbTopic topic = deal->call->group->topics[topics.ids[i]];
        int32_t *pool = deal->pool.ids + deal->pool.count;
        for (int32_t number = 0; number < topic.partitions; number++) {
            pool[number] = topic.first + number;
        }
        deal->pool.count += topic.partitions;
    }
}

static void line_up_members(AbDeal *deal)
{
    for (int32_t m = 0; m < deal->call->group->member_count; m++) {
        if (deal->held[m] < deal->share) {
            deal->lacking.ids[deal->lacking.count++] = m;
        } else if (deal->spares > 0 && deal->held[m] == deal->share) {
            deal->even.ids[deal->even.count++] = m;
        }
    }
    ab_sort_by_id(deal->call, deal->lacking.ids, deal->lacking.count);
    ab_sort_by_id(deal->call, deal->even.ids, deal->even.count);
}

/* Partitions that few members are near go first, while those members still have room. */
static void sort_pool_by_reach(AbDeal *deal, const AbRacks *racks)
{
    const AbGroup *group = deal->call->group;
    AbWorkspace *workspace = deal->call->workspace;
    int32_t *members_near = AB_NEW0(workspace, int32_t, group->rack_set_count);
    for (int32_t s = 0; s < group->rack_set_count; s++) {
        for (int32_t i = 0; i < group->rack_sets[s].count; i++) {
            members_near[s] += racks->members_in[group->rack_sets[s].ids[i]];
        }
    }
    int32_t *keys = AB_NEW(workspace, int32_t, deal->pool.count);
    for (int32_t i = 0; i < deal->pool.count; i++) {
        keys[i] = members_near[group->replicas[deal->pool.ids[i]]];
    }
    deal->pool.ids =
        ab_sort_by_key(workspace, deal->pool.ids, keys, deal->pool.count, group->member_count + 1)
            .items;
}

/* Deals from `next` round the lacking members until one has its share, and then moves those that
 * have theirs to the even list. Returns the rest of the pool. */
static const int32_t *deal_laps(AbDeal *deal, const int32_t *next)
{
    int32_t *owner = deal->call->owner;
    AbList lacking = deal->lacking;
    int32_t laps = deal->share;
    for (int32_t i = 0; i < lacking.count; i++) {
        laps = ab_min(laps, deal->share - deal->held[lacking.ids[i]]);
    }
    for (int32_t lap = 0; lap < laps; lap++) {
        for (int32_t i = 0; i < lacking.count; i++) {
            owner[*next++] = lacking.ids[i];
        }
    }
    deal->lacking.count = 0;
    for (int32_t i = 0; i < lacking.count; i++) {
        int32_t member = lacking.ids[i];
        deal->held[member] += laps;
        AbList *list = deal->held[member] < deal->share ? &deal->lacking : &deal->even;
        list->ids[list->count++] = member;
    }
    return next;
}

static void deal_the_rest(AbDeal *deal)
{
    const int32_t *next = deal->pool.ids;
    while (deal->lacking.count > 0) {
        next = deal_laps(deal, next);
    }
    for (int32_t i = 0; i < deal->spares; i++) {
        deal->call->owner[next[i]] = deal->even.ids[i];
    }
}

void ab_sticky_same(const AbCall *call, AbSet topics)
{
    int32_t partitions = ab_disown_others(call, topics);
    if (partitions == 0) {
        return;
    }
    int32_t members = call->group->member_count;
    AbDeal deal = {.call = call,
                   .share = partitions / members,
                   .spares = partitions % members,
                   .held = ab_new_counts(call),
                   .pool.ids = AB_NEW(call->workspace, int32_t, partitions),
                   .lacking.ids = AB_NEW(call->workspace, int32_t, members),
                   .even.ids = AB_NEW(call->workspace, int32_t, members)};
    AbRacks racks;
    bool has_racks = ab_find_racks(call, &racks);
    bool rack_aware = has_racks && ab_rack_aware(&racks, topics);
    TopicOrder by_name = {ab_topics_by_name(call, topics), topics.count};
    if (ab_anything_claimed(call->group)) {
        keep_claims(&deal, by_name, rack_aware ? &racks : NULL);
    } else {
        pool_everything(&deal, by_name);
    }
    line_up_members(&deal);
    if (rack_aware) {
        sort_pool_by_reach(&deal, &racks);
        ab_deal_by_rack(&deal);
    }
    deal_the_rest(&deal);
}
