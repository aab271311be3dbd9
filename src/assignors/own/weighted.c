/* weighted: levels the members' loads. It keeps claims until a member carries more than the busiest
 * one of a fresh packing would, plus a tolerance. x0 weighs 6 and x1 to x6 weigh 1 each. A holds x0
 * to x3 and B holds the rest, so A carries 9 where a fresh packing's busiest carries 6:
 *
 *     first round    A: x0      B: x4 x5 x6
 *     second round   A: x0      B: x1 x2 x3 x4 x5 x6
 *
 * The second round knows only what members still hold. So a plan is used only if that round would
 * finish it with no further move, and the last resort is the fresh packing, which it always does.
 *
 * weighted-copartitioned does the same with bundles: the partitions of one number, from the topics
 * that have the same size and the same subscribers. */
#include "assignors/common/builtin.h"
#include "assignors/common/order.h"
#include "assignors/own/packing.h"
#include "model/audience.h"

enum {
    HEAVIEST_WEIGHT = 1 << 30,
    IDLE_SHARE_OF_MEAN = 100, /* An idle partition weighs a little, so that they do not pile up. */
    MAX_REHEARSALS = 16,
};

typedef struct {
    const AbCall *call;
    const int32_t *by_name; /* The topics. */
    int32_t *bundle_of;     /* Per partition; AB_NOBODY if unread. */
    int32_t *first_bundle; /* Per topic, the id of its partition 0's bundle; AB_NOBODY if unread. */
    AbBundle *bundles;
    int32_t count;
    AbPacker *packer;
} Bundling;

/* The first topic so far that has the same size and subscribers, or else the topic itself. */
static int32_t find_partner(const AbGroup *group, const AbAudience *audiences, AbSet leaders,
                            int32_t topic)
{
    for (int32_t i = 0; i < leaders.count; i++) {
        int32_t other = leaders.ids[i];
        if (group->topics[other].partitions == group->topics[topic].partitions &&
            ab_sets_equal(audiences[other].subscriptions, audiences[topic].subscriptions)) {
            return other;
        }
    }
    return topic;
}

static void make_bundles(Bundling *bundling, bool copartitioned)
{
    const AbGroup *group = bundling->call->group;
    AbWorkspace *workspace = bundling->call->workspace;
    const AbAudience *audiences = ab_audiences(group, workspace);
    int32_t *leaders = AB_NEW(workspace, int32_t, group->topic_count);
    int32_t leader_count = 0;
    for (int32_t i = 0; i < group->topic_count; i++) {
        ab_check_deadline_at(workspace, i);
        int32_t t = bundling->by_name[i];
        int32_t partner =
            copartitioned ? find_partner(group, audiences, (AbSet){leaders, leader_count}, t) : t;
        if (audiences[t].subscribers == 0 || partner != t) {
            bundling->first_bundle[t] = partner != t ? bundling->first_bundle[partner] : AB_NOBODY;
            continue;
        }
        leaders[leader_count++] = t;
        bundling->first_bundle[t] = bundling->count;
        for (int32_t n = 0; n < group->topics[t].partitions; n++, bundling->count++) {
            bundling->bundles[bundling->count] = (AbBundle){.topic = t, .id = bundling->count};
        }
    }
}

static int32_t *number_partitions(const Bundling *bundling)
{
    const AbGroup *group = bundling->call->group;
    int32_t *bundle_of = AB_NEW(bundling->call->workspace, int32_t, group->partition_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        int32_t first = bundling->first_bundle[t];
        for (int32_t n = 0; n < group->topics[t].partitions; n++) {
            bundle_of[group->topics[t].first + n] = first == AB_NOBODY ? AB_NOBODY : first + n;
        }
    }
    return bundle_of;
}

static double heaviest_load(const AbGroup *group, const int32_t *bundle_of)
{
    double heaviest = 0;
    for (int32_t p = 0; group->loads && p < group->partition_count; p++) {
        if (bundle_of[p] != AB_NOBODY && group->loads[p] > heaviest) {
            heaviest = group->loads[p];
        }
    }
    return heaviest;
}

/* Without loads, every partition weighs the same. */
static void weigh_bundles(const Bundling *bundling, double heaviest)
{
    const AbGroup *group = bundling->call->group;
    int64_t total = 0;
    for (int32_t p = 0; p < group->partition_count; p++) {
        if (bundling->bundle_of[p] != AB_NOBODY) {
            double share = heaviest > 0 ? group->loads[p] / heaviest : 1;
            int64_t weight = (int64_t)(share * HEAVIEST_WEIGHT);
            bundling->bundles[bundling->bundle_of[p]].weight += weight;
            total += weight;
        }
    }
    int64_t least = total / bundling->count / IDLE_SHARE_OF_MEAN + 1;
    for (int32_t b = 0; b < bundling->count; b++) {
        if (bundling->bundles[b].weight < least) {
            bundling->bundles[b].weight = least;
        }
    }
}

/* A bundle is claimed by the first subscriber, by topic name, that holds a part of it. */
static void claim_bundles(const Bundling *bundling, const int32_t *holder, int32_t *claims)
{
    const AbGroup *group = bundling->call->group;
    ab_fill(claims, bundling->count, AB_NOBODY);
    for (int32_t i = 0; i < group->topic_count; i++) {
        int32_t t = bundling->by_name[i];
        int32_t first = bundling->first_bundle[t];
        for (int32_t n = 0; first != AB_NOBODY && n < group->topics[t].partitions; n++) {
            int32_t member = holder[group->topics[t].first + n];
            if (claims[first + n] == AB_NOBODY && member != AB_NOBODY &&
                ab_subscribes(group, member, t)) {
                claims[first + n] = member;
            }
        }
    }
}

static bool keeps_all(const Bundling *bundling, const int32_t *claims, const int32_t *owners)
{
    for (int32_t b = 0; b < bundling->count; b++) {
        if (claims[b] != AB_NOBODY && claims[b] != owners[b]) {
            return false;
        }
    }
    return true;
}

typedef enum {
    PLAN_KEEPS_CLAIMS,
    PLAN_MOVES_CLAIMS,
    PLAN_FAILED,
} PlanResult;

static PlanResult plan(const Bundling *bundling, const int32_t *claims, int32_t *owners)
{
    bool fits = ab_repack(bundling->packer, claims, owners);
    if (fits && keeps_all(bundling, claims, owners)) {
        return PLAN_KEEPS_CLAIMS;
    }
    if (keeps_all(bundling, claims, ab_fresh_packing(bundling->packer))) {
        ab_copy(owners, ab_fresh_packing(bundling->packer), bundling->count);
        return PLAN_KEEPS_CLAIMS;
    }
    return fits ? PLAN_MOVES_CLAIMS : PLAN_FAILED;
}

static void answer_with(const Bundling *bundling, const int32_t *owners)
{
    const AbCall *call = bundling->call;
    for (int32_t p = 0; p < call->group->partition_count; p++) {
        int32_t bundle = bundling->bundle_of[p];
        call->owner[p] = bundle == AB_NOBODY ? AB_NOBODY : owners[bundle];
    }
    ab_withhold_moves(call);
}

static void find_plan_that_settles(const Bundling *bundling)
{
    const AbCall *call = bundling->call;
    int32_t *claims = AB_NEW(call->workspace, int32_t, bundling->count);
    int32_t *owners = AB_NEW(call->workspace, int32_t, bundling->count);
    claim_bundles(bundling, call->group->claimant, claims);
    PlanResult result = plan(bundling, claims, owners);
    for (int i = 0; i < MAX_REHEARSALS && result != PLAN_FAILED; i++) {
        answer_with(bundling, owners);
        claim_bundles(bundling, call->owner, claims);
        result = plan(bundling, claims, owners);
        if (result == PLAN_KEEPS_CLAIMS) {
            return;
        }
    }
    answer_with(bundling, ab_fresh_packing(bundling->packer));
}

static void assign_by_load(AbCall *call, bool copartitioned)
{
    const AbGroup *group = call->group;
    AbSet all = {ab_identity(call->workspace, group->topic_count), group->topic_count};
    Bundling bundling = {.call = call,
                         .by_name = ab_topics_by_name(call, all),
                         .first_bundle = AB_NEW(call->workspace, int32_t, group->topic_count),
                         .bundles = AB_NEW(call->workspace, AbBundle, group->partition_count)};
    make_bundles(&bundling, copartitioned);
    bundling.bundle_of = number_partitions(&bundling);
    double heaviest = heaviest_load(group, bundling.bundle_of);
    if (bundling.count == 0 || (heaviest == 0 && !copartitioned)) {
        ab_assign_even(call);
        return;
    }
    weigh_bundles(&bundling, heaviest);
    bundling.packer = ab_packer_new(call, bundling.bundles, bundling.count);
    find_plan_that_settles(&bundling);
}

static void assign_singly(AbCall *call, void *context)
{
    (void)context;
    assign_by_load(call, false);
}

static void assign_copartitioned(AbCall *call, void *context)
{
    (void)context;
    assign_by_load(call, true);
}

const BuiltIn AB_WEIGHTED = {
    .assignor.name = "weighted",
    .assignor.protocol = AB_COOPERATIVE,
    .assignor.assign = assign_singly,
    .traits = TRAIT_KEEPS_CLAIMS | TRAIT_WANTS_LOADS,
    .plug_in_class = "assignbench.kafka.WeightedAssignor",
    .colour = "#882255",
};

const BuiltIn AB_WEIGHTED_COPARTITIONED = {
    .assignor.name = "weighted-copartitioned",
    .assignor.protocol = AB_COOPERATIVE,
    .assignor.assign = assign_copartitioned,
    .traits = TRAIT_KEEPS_CLAIMS | TRAIT_WANTS_LOADS | TRAIT_COPARTITIONS,
    .plug_in_class = "assignbench.kafka.WeightedCopartitionedAssignor",
    .colour = "#999933",
};
