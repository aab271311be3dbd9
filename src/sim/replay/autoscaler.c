#include "sim/replay/autoscaler.h"

#include <math.h>

/* Times that are whole periods apart must not be told apart by rounding. */
#define INSTANT_S 1e-6

/* A number of pods, or a change in it, and when that was decided. */
typedef struct {
    double at;
    double pods;
} Decision;

struct Autoscaler {
    const ScalerPolicy *policy;
    Gauge *gauges[MAX_TRIGGERS];
    double polled[MAX_TRIGGERS]; /* Each one's metric at the last poll; NaN before the first. */
    double active_at;            /* When a poll last found a trigger active; NaN if none has. */
    GArray *proposals;           /* Decisions, before any window or limit. */
    GArray *changes;             /* Decisions that the HPA carried out. */
};

Autoscaler *autoscaler_new(const ScalerPolicy *policy, const AbGroup *group, int32_t pods,
                           double start)
{
    Autoscaler *scaler = g_new0(Autoscaler, 1);
    scaler->policy = policy;
    scaler->active_at = NAN;
    scaler->proposals = g_array_new(FALSE, FALSE, sizeof(Decision));
    scaler->changes = g_array_new(FALSE, FALSE, sizeof(Decision));
    g_array_append_vals(scaler->proposals, &(Decision){0, pods}, 1);
    for (int t = 0; t < policy->trigger_count; t++) {
        scaler->gauges[t] = gauge_new(&policy->triggers[t], group, start);
        scaler->polled[t] = NAN;
    }
    return scaler;
}

void autoscaler_free(Autoscaler *scaler)
{
    for (int t = 0; t < scaler->policy->trigger_count; t++) {
        gauge_free(scaler->gauges[t]);
    }
    g_array_unref(scaler->proposals);
    g_array_unref(scaler->changes);
    g_free(scaler);
}

static bool can_reach_zero(const ScalerPolicy *policy)
{
    bool can_wake = false;
    for (int t = 0; t < policy->trigger_count; t++) {
        can_wake |= policy->triggers[t].kind != TRIGGER_CPU;
    }
    return can_wake && (policy->min == 0 || policy->idles_at_zero);
}

/* A poll also moves the offsets against which persistent lag is judged. */
bool autoscaler_needs_polls(const ScalerPolicy *policy)
{
    bool needed = can_reach_zero(policy);
    for (int t = 0; t < policy->trigger_count; t++) {
        needed |= policy->triggers[t].exclude_persistent || policy->triggers[t].is_cached;
    }
    return needed;
}

int32_t autoscaler_poll(Autoscaler *scaler, const ScalerView *view)
{
    const ScalerPolicy *policy = scaler->policy;
    bool active = false;
    for (int t = 0; t < policy->trigger_count; t++) {
        GaugeReading reading = gauge_read(scaler->gauges[t], view);
        scaler->polled[t] = reading.metric;
        active |= reading.active;
    }
    if (active) {
        scaler->active_at = view->now;
        return view->pods == 0 ? (int32_t)MAX(1, policy->min) : view->pods;
    }
    double rests_until =
        isnan(scaler->active_at) ? policy->initial_cooldown : scaler->active_at + policy->cooldown;
    return can_reach_zero(policy) && view->now > rests_until ? 0 : view->pods;
}

static bool is_tolerated(const ScalerPolicy *policy, double ratio)
{
    return ratio >= 1 - policy->down.tolerance && ratio <= 1 + policy->up.tolerance;
}

/* On the way up, pods that are still starting count as idle, so that they are not asked for twice.
 */
static double pods_for_utilisation(const ScalerPolicy *policy, double ratio, const ScalerView *view)
{
    double diluted = ratio > 1 ? ratio * view->ready / view->pods : ratio;
    bool stays = view->ready == 0 || is_tolerated(policy, diluted) || (ratio > 1 && diluted < 1);
    return stays ? view->pods : ceil(ratio * view->ready);
}

static double pods_for_metric(const ScalerPolicy *policy, const Trigger *trigger, double metric,
                              const ScalerView *view)
{
    double ratio = trigger->kind == TRIGGER_CRON ? metric : metric / trigger->threshold;
    if (isnan(metric)) {
        return view->pods;
    }
    if (trigger->kind == TRIGGER_CPU) {
        return pods_for_utilisation(policy, ratio, view);
    }
    if (trigger->is_total) {
        return is_tolerated(policy, ratio) ? view->pods : ceil(ratio * view->ready);
    }
    return is_tolerated(policy, ratio / view->pods) ? view->pods : ceil(ratio);
}

/* The most that any trigger asks for. */
static double propose(Autoscaler *scaler, const ScalerView *view)
{
    const ScalerPolicy *policy = scaler->policy;
    double pods = 0;
    for (int t = 0; t < policy->trigger_count; t++) {
        const Trigger *trigger = &policy->triggers[t];
        double metric =
            trigger->is_cached ? scaler->polled[t] : gauge_read(scaler->gauges[t], view).metric;
        pods = MAX(pods, pods_for_metric(policy, trigger, metric, view));
    }
    return pods;
}

/* Decisions that no window can reach are dropped, in batches so that it costs little. */
static void remember(GArray *decisions, Decision decision)
{
    guint half = g_array_append_val(decisions, decision)->len / 2;
    if (g_array_index(decisions, Decision, half).at < decision.at - LONGEST_WINDOW_S) {
        g_array_remove_range(decisions, 0, half);
    }
}

typedef struct {
    double lowest;
    double highest;
    double sum;
} Recent;

/* Of the decisions that are less than `seconds` old. */
static Recent recent(const GArray *decisions, double now, double seconds)
{
    Recent found = {INFINITY, -INFINITY, 0};
    for (guint i = decisions->len; i-- > 0;) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (decision->at <= now - seconds + INSTANT_S) {
            break;
        }
        found.lowest = MIN(found.lowest, decision->pods);
        found.highest = MAX(found.highest, decision->pods);
        found.sum += decision->pods;
    }
    return found;
}

/* How many pods may be added (`direction` 1) or removed (-1) now. */
static double allowed_change(const Autoscaler *scaler, const ScalingRules *rules, int direction,
                             const ScalerView *view)
{
    double allowed = rules->choice == PACE_SLOWEST ? INFINITY : 0;
    for (int i = 0; rules->choice != PACE_DISABLED && i < rules->limit_count; i++) {
        const PaceLimit *limit = &rules->limits[i];
        double before = view->pods - recent(scaler->changes, view->now, limit->period).sum;
        double bound = limit->is_percent ? before * (1 + direction * limit->value / 100)
                                         : before + direction * limit->value;
        double change = direction * ((direction > 0 ? ceil(bound) : trunc(bound)) - view->pods);
        allowed = rules->choice == PACE_SLOWEST ? fmin(allowed, change) : fmax(allowed, change);
    }
    return fmax(0, allowed);
}

/* It grows only as far as every proposal in one window asks, and shrinks only as far as every one
 * in the other allows. Without `behavior`, the highest recent proposal rules in both directions. */
static double restrain(const Autoscaler *scaler, double proposed, const ScalerView *view)
{
    const ScalerPolicy *policy = scaler->policy;
    double most = fmax(proposed, recent(scaler->proposals, view->now, policy->down.window).highest);
    if (!policy->has_behavior) {
        return fmin(most, MAX(4, 2 * view->pods));
    }
    double least = fmin(proposed, recent(scaler->proposals, view->now, policy->up.window).lowest);
    return least > view->pods
               ? fmin(least, view->pods + allowed_change(scaler, &policy->up, 1, view))
           : most < view->pods
               ? fmax(most, view->pods - allowed_change(scaler, &policy->down, -1, view))
               : view->pods;
}

int32_t autoscaler_sync(Autoscaler *scaler, const ScalerView *view)
{
    if (view->pods == 0) {
        return 0;
    }
    double min = MAX(1, scaler->policy->min);
    double pods = view->pods;
    if (pods >= min && pods <= scaler->policy->max) {
        double proposed = propose(scaler, view);
        pods = restrain(scaler, proposed, view);
        remember(scaler->proposals, (Decision){view->now, proposed});
    }
    pods = CLAMP(pods, min, scaler->policy->max);
    if (pods != view->pods) {
        remember(scaler->changes, (Decision){view->now, pods - view->pods});
    }
    return (int32_t)pods;
}
