/* The rules that turn trials into an answer. */
#include "review/capacity/capacity.h"

#include <math.h>
#include <string.h>

#include "results/key.h"
#include "sim/workload/divisor.h"
#include "sim/workload/traffic.h"

static const double ROUNDING = 1e-9;

const char *const CAPACITY_VERDICT_NAMES[CAPACITY_VERDICT_COUNT] = {
    [CAPACITY_OK] = "ok",
    [CAPACITY_HOT_PARTITION] = "hot-partition",
    [CAPACITY_TOO_FEW_PARTITIONS] = "too-few-partitions",
    [CAPACITY_STACKED] = "stacked-partitions",
    [CAPACITY_RUNS_FAILED] = "runs-failed",
    [CAPACITY_UNREAD] = "unread-traffic",
    [CAPACITY_SWEEP_TOO_SHORT] = "sweep-too-short",
};

bool load_is_within(double load, double limit)
{
    return load <= limit * (1 + ROUNDING);
}

bool capacity_within_target(const Demand *demand, double utilisation)
{
    return load_is_within(utilisation, demand->target_utilisation);
}

bool trial_holds(const Demand *demand, const Trial *trial)
{
    return capacity_within_target(demand, trial->worst) && load_is_within(trial->peak, 1);
}

SeedLoad seed_load(RunStatus status, double rest_utilisation, double utilisation,
                   double peak_utilisation, double unread)
{
    if (status != RUN_OK) {
        return (SeedLoad){.after = INFINITY};
    }
    double at_rest = isnan(rest_utilisation) ? INFINITY : rest_utilisation;
    if (isinf(at_rest) || unread > 0 || isnan(utilisation)) {
        return (SeedLoad){.at_rest = at_rest, .after = INFINITY};
    }
    return (SeedLoad){at_rest, utilisation, isnan(peak_utilisation) ? 0 : peak_utilisation};
}

static double round_up(double number)
{
    return ceil(number * (1 - ROUNDING));
}

double capacity_naive(const Sizing *sizing, double utilisation)
{
    double per_consumer = sizing->throughput * sizing->load->pod_members * utilisation;
    return fmax(1, round_up(sizing->load->total * sizing->scale / per_consumer));
}

double capacity_keys_moved(int32_t old_size, int32_t new_size)
{
    return 1 - (double)common_divisor(old_size, new_size) / new_size;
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
    const Trial *last = sizing_last_trial(sizing);
    return last->failure  ? CAPACITY_RUNS_FAILED
           : last->unread ? CAPACITY_UNREAD
                          : CAPACITY_SWEEP_TOO_SHORT;
}

static void find_drops(Sizing *sizing)
{
    double level = INFINITY;
    for (guint i = 0; i < sizing->trials->len; i++) {
        const Trial *trial = sizing_trial(sizing, i);
        if (trial->at_rest < level * (1 - CAPACITY_REAL_DROP)) {
            g_array_append_vals(sizing->drops, &trial->consumers, isfinite(level));
            level = trial->at_rest;
        }
    }
}

static void judge_sizing(const Demand *demand, Sizing *sizing)
{
    for (guint i = 0; i < sizing->trials->len; i++) {
        const Trial *trial = sizing_trial(sizing, i);
        if (!sizing->enough && capacity_within_target(demand, trial->at_rest)) {
            sizing->enough = trial;
        }
        if (trial_holds(demand, trial)) {
            sizing->needed = sizing->needed ? sizing->needed : trial;
            sizing->safe_from = sizing->safe_from ? sizing->safe_from : trial;
        } else if (sizing->needed) {
            g_array_append_val(sizing->failing, trial->consumers);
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
    const Trial *trial = sizing->needed ? sizing->needed : sizing_last_trial(sizing);
    const double listed[MERITS] = {
        sizing_is_yardstick(sizing),
        sizing->needed ? (double)trial->consumers : INFINITY,
        sizing->needed ? trial->copartitioned == 0 : sizing->verdict == CAPACITY_RUNS_FAILED,
        sizing->needed ? sizing->failing->len : sizing->verdict != CAPACITY_SWEEP_TOO_SHORT,
        sizing->stacks,
        sizing->needed ? round(log1p(trial->pause) / CAPACITY_REAL_DROP) : 0,
        round(trial->worst / demand->target_utilisation / CAPACITY_REAL_DROP),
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
