/* Same subscriptions, for uniform and optimal: each member has a quota, keeps its lowest claims up
 * to it, and fills the rest from a pool of the unclaimed partitions and then the given-up ones. */
#include "assignors/common/builtin.h"

enum {
    END = -1,
    LONG_RUN = 32, /* With a smaller share, finding the end of each run costs more than it saves. */
};

typedef struct {
    const AbCall *call;
    int32_t share; /* The quota of a member without a spare. */
    int32_t spares;
    int32_t *held;  /* Per member, how many it claims; at AB_NOBODY, how many are unclaimed. */
    int32_t *quota; /* Per member; 0 at AB_NOBODY. */
    int32_t *pool;
    int32_t pool_count;
    /* Each member's claims, and nobody's, chained from the highest down. Those within its share
     * may be left out. */
    int32_t *highest;
    int32_t *next_lower;
} Quotas;

static void set_quotas(Quotas *quotas, const int32_t *order)
{
    int32_t members = quotas->call->group->member_count;
    int32_t share = quotas->share;
    int32_t spares = quotas->spares;
    for (int32_t i = 0; i < members; i++) {
        bool spare = ab_gets_spare(quotas->held[order[i]] > share, spares, members - i);
        quotas->quota[order[i]] = share + spare;
        spares -= spare;
    }
}

/* With nothing claimed, the pool is whole topics and need not be written out. */
static void fill_from_topics(const Quotas *quotas, AbSet topics, const int32_t *order)
{
    int32_t member = AB_NOBODY;
    int32_t wanted = 0;
    for (int32_t i = 0; i < topics.count; i++) {
        const AbTopic *topic = &quotas->call->group->topics[topics.ids[i]];
        for (int32_t p = topic->first, end = p + topic->partitions; p < end;) {
            while (wanted == 0) {
                member = *order++;
                wanted = quotas->quota[member];
            }
            int32_t taken = ab_min(wanted, end - p);
            ab_fill(quotas->call->owner + p, taken, member);
            wanted -= taken;
            p += taken;
        }
    }
}

/* Returns the first partition after `begin` that has another claimant. Most runs are at least a
 * share long, and one memcmp() of the claims against themselves, shifted by one, skips that much.
 */
static int32_t end_of_run(const int32_t *claimant, int32_t begin, int32_t end, int32_t share)
{
    int32_t last = ab_min(begin + share, end) - 1;
    bool whole =
        last >= begin + AB_BATCH && claimant[last] == claimant[begin] &&
        memcmp(claimant + begin, claimant + begin + 1, (last - begin) * sizeof *claimant) == 0;
    int32_t p = whole ? last + 1 : begin + 1;
    while (p < end && claimant[p] == claimant[begin]) {
        p++;
    }
    return p;
}

static void chain(const Quotas *quotas, int32_t member, int32_t partition)
{
    quotas->next_lower[partition] = quotas->highest[member];
    quotas->highest[member] = partition;
}

/* These assignors hand out runs of partitions, so long ones are counted a run at a time. */
static void count_runs(const Quotas *quotas, AbTopic topic)
{
    const int32_t *claimant = quotas->call->group->claimant;
    int32_t share = quotas->share;
    for (int32_t p = topic.first, end = p + topic.partitions; p < end;) {
        int32_t member = claimant[p];
        int32_t begin = p;
        p = end_of_run(claimant, begin, end, share);
        int32_t room = member == AB_NOBODY ? 0 : ab_max(0, share - quotas->held[member]);
        quotas->held[member] += p - begin;
        for (int32_t beyond = begin + room; beyond < p; beyond++) {
            chain(quotas, member, beyond);
        }
    }
}

static void count_claims(const Quotas *quotas, AbTopic topic)
{
    const int32_t *claimant = quotas->call->group->claimant;
    ab_copy(quotas->call->owner + topic.first, claimant + topic.first, topic.partitions);
    if (quotas->share >= LONG_RUN) {
        count_runs(quotas, topic);
        return;
    }
    for (int32_t p = topic.first; p < topic.first + topic.partitions; p++) {
        int32_t member = claimant[p];
        quotas->held[member]++;
        chain(quotas, member, p);
    }
}

static void give_up_excess(Quotas *quotas, int32_t member)
{
    int32_t excess = quotas->held[member] - quotas->quota[member];
    if (excess > 0) {
        int32_t p = quotas->highest[member];
        for (int32_t i = excess - 1; i >= 0; i--) {
            quotas->pool[quotas->pool_count + i] = p;
            p = quotas->next_lower[p];
        }
        quotas->pool_count += excess;
    }
}

static void fill_around_claims(Quotas *quotas, AbSet topics, const int32_t *order)
{
    const AbCall *call = quotas->call;
    int32_t members = call->group->member_count;
    quotas->pool = AB_NEW(call->workspace, int32_t, call->group->partition_count);
    quotas->next_lower = AB_NEW(call->workspace, int32_t, call->group->partition_count);
    quotas->highest = AB_NEW(call->workspace, int32_t, members + 1) + 1;
    ab_fill(quotas->highest - 1, members + 1, END);
    for (int32_t i = 0; i < topics.count; i++) {
        count_claims(quotas, call->group->topics[topics.ids[i]]);
    }
    set_quotas(quotas, order);
    give_up_excess(quotas, AB_NOBODY);
    for (int32_t i = 0; i < members; i++) {
        give_up_excess(quotas, order[i]);
    }
    const int32_t *next = quotas->pool;
    for (int32_t i = 0; i < members; i++) {
        int32_t member = order[i];
        for (int32_t wanted = quotas->quota[member] - quotas->held[member]; wanted > 0; wanted--) {
            call->owner[*next++] = member;
        }
    }
}

void ab_fill_quotas(const AbCall *call, AbSet topics, const int32_t *order)
{
    int32_t partitions = ab_disown_others(call, topics);
    if (partitions == 0) {
        return;
    }
    int32_t members = call->group->member_count;
    Quotas quotas = {.call = call,
                     .share = partitions / members,
                     .spares = partitions % members,
                     .held = ab_new_counts(call),
                     .quota = ab_new_counts(call)};
    if (ab_anything_claimed(call->group)) {
        fill_around_claims(&quotas, topics, order);
    } else {
        set_quotas(&quotas, order);
        fill_from_topics(&quotas, topics, order);
    }
}
