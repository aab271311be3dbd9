/* The rules that turn the loads at each swept count into an answer. */
#include "review/capacity/capacity.h"

#include <math.h>
#include <string.h>

#include "results/key.h"

#include "sim/workload/traffic.h"

const char *const CAPACITY_VERDICT_NAMES[CAPACITY_VERDICT_COUNT] = {
    [CAPACITY_OK] = "ok",
    [CAPACITY_HOT_PARTITION] = "hot-partition",
    [CAPACITY_TOO_FEW_PARTITIONS] = "too-few-partitions",
    [CAPACITY_STACKED] = "stacked-partitions",
    [CAPACITY_RUNS_FAILED] = "runs-failed",
    [CAPACITY_UNREAD] = "unread-traffic",
    [CAPACITY_SWEEP_TOO_SHORT] = "sweep-too-short",
};

bool capacity_within_target(const Demand *demand, double utilisation)
{
    return load_is_within(utilisation, demand->target_utilisation);
}

bool swept_count_holds(const Demand *demand, const SweptCount *swept)
{
    return goal_allows_loads((Goal){.load = demand->target_utilisation}, swept->worst, swept->peak);
}

static double round_up(double number)
{
    return ceil(number * (1 - 1e-9));
}

double capacity_naive(const Sizing *sizing, double utilisation)
{
    double per_consumer = sizing->throughput * sizing->load->pod_members * utilisation;
    return fmax(1, round_up(sizing->load->total * sizing->scale / per_consumer));
}

bool sizing_is_yardstick(const Sizing *sizing)
{
    return assignor_has(sizing->key[KEY_ASSIGNOR], TRAIT_YARDSTICK);
}

static double hottest_load(const Demand *demand, const Sizing *sizing, const TopicLoad *topic)
{
    return topic->hottest * sizing->scale /
           demand_sustained(demand, sizing->key[KEY_SETTINGS], topic->throughput);
}

/* Growing an even topic k-fold divides its hottest partition's rate by k, and a Zipf one's by at
 * least k^(1 - skew). Where a member reads every topic, all of them have to grow alike. */
double capacity_partitions_needed(const Demand *demand, const Sizing *sizing,
                                  const TopicLoad *topic)
{
    double load = sizing->stacks ? sizing->load->hottest_sum * sizing->scale / sizing->throughput
                                 : hottest_load(demand, sizing, topic);
    if (capacity_within_target(demand, load)) {
        return topic->partitions;
    }
    double excess = load / demand->target_utilisation;
    double needed = round_up(topic->partitions * pow(excess, 1 / (1 - topic->skew)));
    return topic->skew < 1 && needed <= AB_MAX_PARTITIONS ? needed : INFINITY;
}

/* Whether growth cannot be trusted to cool the topic's busiest partition. */
static bool stays_hot(const Demand *demand, const Sizing *sizing, const TopicLoad *topic)
{
    return traffic_is_hot(topic->hottest, topic->median) ||
           isinf(capacity_partitions_needed(demand, sizing, topic));
}

static bool any_stays_hot(const Demand *demand, const Sizing *sizing)
{
    const TopicLoad *topics = (const TopicLoad *)sizing->load->topics->data;
    for (guint i = 0; topics && i < sizing->load->topics->len; i++) {
        if (stays_hot(demand, sizing, &topics[i])) {
            return true;
        }
    }
    return false;
}

/* Range gives some member the same partition number of every topic, however many there are. */
static bool stacks_too_much(const Demand *demand, const Sizing *sizing)
{
    return assignor_has(sizing->key[KEY_ASSIGNOR], TRAIT_COPARTITIONS) &&
           sizing->load->same_subscriptions && sizing->load->topics->len > 1 && !sizing->enough &&
           !capacity_within_target(demand,
                                   sizing->load->stacked * sizing->scale / sizing->throughput);
}

static CapacityVerdict find_obstacle(const Demand *demand, Sizing *sizing)
{
    const GArray *topics = sizing->load->topics;
    const TopicLoad *hottest = topics->len > 0 ? (const TopicLoad *)topics->data : NULL;
    bool too_busy =
        hottest && !capacity_within_target(demand, hottest_load(demand, sizing, hottest));
    if (too_busy && stays_hot(demand, sizing, hottest)) {
        sizing->topic = hottest;
        return CAPACITY_HOT_PARTITION;
    }
    sizing->stacks = stacks_too_much(demand, sizing);
    if (sizing->stacks && !too_busy && any_stays_hot(demand, sizing)) {
        return CAPACITY_STACKED;
    }
    if (hottest && (sizing->stacks || too_busy)) {
        sizing->topic = hottest;
        return CAPACITY_TOO_FEW_PARTITIONS;
    }
    const SweptCount *last = sizing_last_count(sizing);
    return last->failure  ? CAPACITY_RUNS_FAILED
           : last->unread ? CAPACITY_UNREAD
                          : CAPACITY_SWEEP_TOO_SHORT;
}

static void find_drops(Sizing *sizing)
{
    double level = INFINITY;
    for (guint i = 0; i < sizing->counts->len; i++) {
        const SweptCount *swept = sizing_count_at(sizing, i);
        if (swept->at_rest < level * (1 - LEAST_REAL_DROP)) {
            g_array_append_vals(sizing->drops, &swept->consumers, isfinite(level));
            level = swept->at_rest;
        }
    }
}

static void judge_sizing(const Demand *demand, Sizing *sizing)
{
    for (guint i = 0; i < sizing->counts->len; i++) {
        const SweptCount *swept = sizing_count_at(sizing, i);
        if (!sizing->enough && capacity_within_target(demand, swept->at_rest)) {
            sizing->enough = swept;
        }
        if (swept_count_holds(demand, swept)) {
            sizing->needed = sizing->needed ? sizing->needed : swept;
            sizing->safe_from = sizing->safe_from ? sizing->safe_from : swept;
        } else if (sizing->needed) {
            g_array_append_val(sizing->failing, swept->consumers);
            sizing->safe_from = NULL;
        }
    }
    find_drops(sizing);
    sizing->verdict = sizing->needed ? CAPACITY_OK : find_obstacle(demand, sizing);
}

enum {
    MERITS = 7,
};

/* What makes a sizing worse, the weightiest first. Of equals, the first in the config wins. */
static void list_demerits(const Demand *demand, const Sizing *sizing, double demerits[MERITS])
{
    const SweptCount *swept = sizing->needed ? sizing->needed : sizing_last_count(sizing);
    const double listed[MERITS] = {
        sizing_is_yardstick(sizing),
        sizing->needed ? (double)swept->consumers : INFINITY,
        sizing->needed ? swept->copartitioned == 0 : sizing->verdict == CAPACITY_RUNS_FAILED,
        sizing->needed ? sizing->failing->len : sizing->verdict != CAPACITY_SWEEP_TOO_SHORT,
        sizing->stacks,
        sizing->needed ? round(log1p(swept->pause) / LEAST_REAL_DROP) : 0,
        round(swept->worst / demand->target_utilisation / LEAST_REAL_DROP),
    };
    memcpy(demerits, listed, sizeof listed);
}

static bool is_better(const Demand *demand, const Sizing *sizing, const Sizing *rival)
{
    double ours[MERITS];
    double theirs[MERITS];
    list_demerits(demand, sizing, ours);
    list_demerits(demand, rival, theirs);
    int merit = 0;
    while (merit + 1 < MERITS && ours[merit] == theirs[merit]) {
        merit++;
    }
    return ours[merit] < theirs[merit];
}

void capacity_judge(const Demand *demand, Situation *situation)
{
    for (guint i = 0; i < situation->sizings->len; i++) {
        Sizing *sizing = situation->sizings->pdata[i];
        judge_sizing(demand, sizing);
        if (!situation->best || is_better(demand, sizing, situation->best)) {
            situation->best = sizing;
        }
    }
}
