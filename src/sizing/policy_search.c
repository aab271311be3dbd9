#include "sizing/policy_search.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "sim/replay/replay_traffic.h"

#define THRESHOLD_RATIO 1.2 /* Between one level and the next. */
#define SCREEN_MARGIN 0.9   /* A few seeds understate the worst, so they must leave room. */

#define HOPELESS_WAIT 3   /* In targets. Looser levels than one that waits so long are not tried. */
#define SHORT_BATCH_S 0.2 /* Even a pod that commits every batch shows about this much lag. */
#define CLEARLY_MORE_ROOM 0.8
#define SLEEPY_LOAD 0.01 /* Of one pod. With less, scaling to zero is worth a try. */

enum {
    MAX_POLICIES_SCREENED = 130,
    MAX_POLICIES_JUDGED = 8,
    COARSE_LEVELS = 8,
    PERCENT_PER_LEVEL = 5,
    LOWEST_PERCENT = 20,
    LOWEST_THRESHOLD_LEVEL = -4,
};

static const double UP_WINDOWS[] = {0, 30, 60, 120, 300};
static const double DOWN_WINDOWS[] = {60, 300, 600, 900, 1800, 3600};

typedef enum {
    KNOB_LEVEL, /* Of the lag threshold, or else of the target on utilisation. */
    KNOB_MIN,
    KNOB_MAX,
    KNOB_DOWN_WINDOW,
    KNOB_UP_WINDOW,
    KNOB_COUNT,
} Knob;

typedef struct {
    int knobs[KNOB_COUNT];
    guint index; /* Its place among those tried. */
    double score;
} PolicyPoint;

typedef struct {
    const ReplayCase *replay;
    Scenario scenario; /* Today's. */
    PolicySearch *search;
    ScalerPolicy base; /* What the knobs leave alone. */
    double quietest;   /* The pods that the traffic would fill, at its lowest and on average. */
    double average;
    double steady_lag; /* The committed lag of one pod that is busy and keeps up. */
    int32_t partitions;
    int lowest_min; /* A lower minimum would never be reached. */
    int highest[KNOB_COUNT];
    GArray *points;
} PolicySearcher;

static void survey_traffic(PolicySearcher *searcher)
{
    const Scenario *scenario = &searcher->scenario;
    g_autoptr(Workload) workload = workload_new(scenario, 1);
    g_autoptr(ReplayTraffic) traffic = replay_traffic_new(workload);
    double records = 0;
    searcher->quietest = INFINITY;
    for (int32_t step = 0; step < traffic->steps; step++) {
        StepDemand demand = replay_demand(traffic, step);
        double share = (replay_time(traffic, step + 1) - replay_time(traffic, step)) /
                       replay_time(traffic, traffic->steps);
        searcher->quietest = fmin(searcher->quietest, demand.members / scenario->concurrency);
        searcher->average += share * demand.members / scenario->concurrency;
        records += share * demand.records;
    }
    double per_pod = records > 0 ? records / searcher->average : 1;
    const Settings *settings = scenario->settings;
    double uncommitted_s = settings->auto_commit ? settings->auto_commit_interval / 2 : 0;
    searcher->steady_lag = per_pod * fmax(SHORT_BATCH_S, uncommitted_s);
    searcher->partitions = traffic->partitions;
    double loosest = per_pod * scenario->delay_target / searcher->steady_lag;
    searcher->highest[KNOB_LEVEL] =
        searcher->base.trigger_count > 0
            ? (int)fmax(0, log(loosest) / log(THRESHOLD_RATIO)) - LOWEST_THRESHOLD_LEVEL + 1
            : (100 - LOWEST_PERCENT) / PERCENT_PER_LEVEL - 1;
}

static PolicyOption *tried_at(const PolicySearcher *searcher, guint index)
{
    return &g_array_index(searcher->search->tried, PolicyOption, index);
}

static guint screen(const PolicySearcher *searcher, PolicyOption option)
{
    policy_try(searcher->replay, &option, SEEDS_CHOOSING, SCREEN_ONLY);
    return g_array_append_val(searcher->search->tried, option)->len - 1;
}

static bool judge_and_confirm(const PolicySearcher *searcher, PolicyOption *option)
{
    policy_try_and_confirm(searcher->replay, option);
    return policy_meets_goal(option);
}

static int32_t most_pods(const ReplayCase *replay)
{
    return MIN(MAX_REPLICAS, AB_MAX_MEMBERS / replay_case_scenario(replay).concurrency);
}

/* From the count that would just clear the day's records, to one pod for each partition. */
static void search_fixed(const PolicySearcher *searcher)
{
    int32_t most = MIN(searcher->partitions, most_pods(searcher->replay));
    for (int32_t pods = (int32_t)CLAMP(floor(searcher->average), 1, most);;
         pods = MIN(most, pods + 1 + pods / 50)) {
        PolicyOption *option = tried_at(searcher, screen(searcher, (PolicyOption){.pods = pods}));
        if (option->trial.result.holds && judge_and_confirm(searcher, option)) {
            searcher->search->fixed = *option;
            return;
        }
        if (pods == most || status_is_malfunction(option->trial.failure)) {
            return;
        }
    }
}

static double two_figures(double value)
{
    double unit = pow(10, fmax(0, floor(log10(value)) - 1));
    return fmax(1, round(value / unit) * unit);
}

/* Several triggers keep the proportions of their thresholds. */
static ScalerPolicy policy_at(const PolicySearcher *searcher, const int *knobs)
{
    ScalerPolicy policy = searcher->base;
    policy.min = knobs[KNOB_MIN];
    policy.max = knobs[KNOB_MAX];
    policy.has_behavior = true;
    policy.up.window = UP_WINDOWS[knobs[KNOB_UP_WINDOW]];
    policy.down.window = DOWN_WINDOWS[knobs[KNOB_DOWN_WINDOW]];
    double sum = 0;
    for (int t = 0; t < policy.trigger_count; t++) {
        sum += policy.triggers[t].threshold;
    }
    double lag =
        searcher->steady_lag * pow(THRESHOLD_RATIO, knobs[KNOB_LEVEL] + LOWEST_THRESHOLD_LEVEL);
    for (int t = 0; t < policy.trigger_count; t++) {
        policy.triggers[t].threshold = two_figures(lag * policy.triggers[t].threshold / sum);
    }
    if (policy.trigger_count == 0) {
        policy.target_percent = LOWEST_PERCENT + PERCENT_PER_LEVEL * knobs[KNOB_LEVEL];
    }
    return policy;
}

/* A policy that flaps must save more than the model's error to be preferred. */
static double weighed_cost(const ReplayCase *replay, const PolicyOption *option)
{
    return option->trial.replay.pod_hours *
           (policy_flaps(replay, option) ? 1 + 2 * WORTHWHILE_SAVING : 1);
}

/* Lower is better, and any policy that meets the target is better than any that does not. A wait
 * near the target must save more than the model's error to be preferred to a short one. */
static double score_of(const PolicySearcher *searcher, const PolicyOption *option)
{
    const ReplayCase *replay = searcher->replay;
    double dearest = 2.0 * MAX_REPLICAS * replay_case_hours(replay);
    double share = option->trial.replay.delay / replay->runner->goal.delay_s;
    return share <= SCREEN_MARGIN ? weighed_cost(replay, option) * (1 + WORTHWHILE_SAVING * share)
                                  : dearest + option->trial.replay.delay;
}

/* Screens the policy if it is new and makes sense. Returns whether it took the place of `best`. */
static bool try_point(PolicySearcher *searcher, PolicyPoint point, PolicyPoint *best)
{
    bool sound = searcher->points->len < MAX_POLICIES_SCREENED &&
                 point.knobs[KNOB_MIN] < point.knobs[KNOB_MAX] &&
                 point.knobs[KNOB_MIN] >= searcher->lowest_min;
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        sound &= point.knobs[knob] >= 0 && point.knobs[knob] <= searcher->highest[knob];
    }
    for (guint i = 0; sound && i < searcher->points->len; i++) {
        sound = memcmp(g_array_index(searcher->points, PolicyPoint, i).knobs, point.knobs,
                       sizeof point.knobs) != 0;
    }
    if (!sound) {
        return false;
    }
    point.index = screen(searcher, (PolicyOption){.policy = policy_at(searcher, point.knobs),
                                                  .pods = searcher->replay->setup.pods});
    point.score = score_of(searcher, tried_at(searcher, point.index));
    g_array_append_val(searcher->points, point);
    bool better = point.score < best->score;
    *best = better ? point : *best;
    return better;
}

static double shortest_wait_since(const PolicySearcher *searcher, guint first)
{
    double shortest = INFINITY;
    for (guint i = first; i < searcher->search->tried->len; i++) {
        shortest = fmin(shortest, tried_at(searcher, i)->trial.replay.delay);
    }
    return shortest;
}

static PolicyPoint try_coarse_grid(PolicySearcher *searcher, int fixed)
{
    int floor_pods = (int)CLAMP(ceil(searcher->quietest), 1, MAX(1, fixed - 1));
    const int mins[] = {floor_pods, (floor_pods + fixed) / 2};
    const int down_windows[] = {1, 4};
    PolicyPoint best = {.score = INFINITY};
    for (int step = 0; step < COARSE_LEVELS; step++) {
        int level = step * searcher->highest[KNOB_LEVEL] / (COARSE_LEVELS - 1);
        guint first = searcher->search->tried->len;
        for (int i = 0; i < 4; i++) {
            PolicyPoint point = {.knobs = {level, mins[i / 2], MAX(2, fixed), down_windows[i % 2]}};
            try_point(searcher, point, &best);
        }
        double wait = shortest_wait_since(searcher, first);
        if (isfinite(wait) && wait > HOPELESS_WAIT * searcher->replay->runner->goal.delay_s) {
            break;
        }
    }
    return best;
}

/* Turns one knob at a time, for as long as that helps. Counts of pods move in strides first. */
static void descend(PolicySearcher *searcher, PolicyPoint best, int fixed)
{
    for (int stride = MAX(1, fixed / 8); stride > 0;) {
        bool improved = false;
        for (int turn = 0; turn < 2 * KNOB_COUNT; turn++) {
            Knob knob = turn / 2;
            int change = (turn % 2 ? -1 : 1) * (knob == KNOB_MIN || knob == KNOB_MAX ? stride : 1);
            for (bool helps = true; helps; improved |= helps) {
                PolicyPoint next = best;
                next.knobs[knob] += change;
                helps = try_point(searcher, next, &best);
            }
        }
        stride = improved ? stride : stride / 2;
    }
}

/* The best that met the target on its few seeds, and is tighter than a policy that then failed on
 * many, or left clearly more room. Its score is infinite if there is none. */
static PolicyPoint next_to_judge(const PolicySearcher *searcher, int failed_level, double room)
{
    PolicyPoint best = {.score = INFINITY};
    for (guint i = 0; i < searcher->points->len; i++) {
        PolicyPoint point = g_array_index(searcher->points, PolicyPoint, i);
        const PolicyOption *option = tried_at(searcher, point.index);
        if (option->trial.result.holds && point.score < best.score &&
            (point.knobs[KNOB_LEVEL] < failed_level || option->trial.replay.delay < room)) {
            best = point;
        }
    }
    return best;
}

static void judge_the_best(PolicySearcher *searcher)
{
    int failed_level = INT_MAX;
    double room = INFINITY;
    for (int judged = 0; judged < MAX_POLICIES_JUDGED; judged++) {
        PolicyPoint point = next_to_judge(searcher, failed_level, room);
        if (isinf(point.score)) {
            return;
        }
        PolicyOption *option = tried_at(searcher, point.index);
        room = fmin(room, CLEARLY_MORE_ROOM * option->trial.replay.delay);
        if (judge_and_confirm(searcher, option)) {
            searcher->search->scaled = *option;
            return;
        }
        failed_level = MIN(failed_level, point.knobs[KNOB_LEVEL]);
        point.knobs[KNOB_LEVEL]--;
        try_point(searcher, point, &point);
    }
}

/* The fixed count that meets the target gives the scale for the counts to try. */
static void search_scalers(PolicySearcher *searcher, int fixed)
{
    /* KEDA wants idleReplicaCount below the minimum. */
    bool may_sleep = searcher->quietest < SLEEPY_LOAD && searcher->base.trigger_count > 0 &&
                     !searcher->base.idles_at_zero;
    searcher->lowest_min = may_sleep ? 0 : (int)CLAMP(searcher->quietest, 1, MAX(1, fixed - 1));
    searcher->highest[KNOB_MIN] = fixed;
    searcher->highest[KNOB_MAX] = MIN(2 * fixed, most_pods(searcher->replay));
    searcher->highest[KNOB_UP_WINDOW] = G_N_ELEMENTS(UP_WINDOWS) - 1;
    searcher->highest[KNOB_DOWN_WINDOW] = G_N_ELEMENTS(DOWN_WINDOWS) - 1;
    descend(searcher, try_coarse_grid(searcher, fixed), fixed);
    judge_the_best(searcher);
}

PolicySearch *policy_search_run(const ReplayCase *replay)
{
    PolicySearch *search = g_new0(PolicySearch, 1);
    search->tried = g_array_new(FALSE, FALSE, sizeof(PolicyOption));
    search->today =
        (PolicyOption){.policy = replay->setup.settings->scaler, .pods = replay->setup.pods};
    policy_try(replay, &search->today, SEEDS_CONFIRMING, IN_FULL);
    if (replay->runner->goal.delay_s == 0 || status_is_malfunction(search->today.trial.failure)) {
        return search;
    }
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(PolicyPoint));
    PolicySearcher searcher = {.replay = replay,
                               .scenario = replay_case_scenario(replay),
                               .search = search,
                               .base = search->today.policy,
                               .points = points};
    if (!searcher.base.enabled) {
        searcher.base = DEFAULT_SCALER;
        searcher.base.triggers[searcher.base.trigger_count++] = DEFAULT_LAG_TRIGGER;
    }
    survey_traffic(&searcher);
    search_fixed(&searcher);
    if (search->fixed.pods > 0) {
        search_scalers(&searcher, search->fixed.pods);
    }
    return search;
}

void policy_search_free(PolicySearch *search)
{
    g_array_unref(search->tried);
    g_free(search);
}

/* Today's is kept unless another is clearly cheaper, and a fixed count likewise against a scaler.
 */
const PolicyOption *policy_search_choice(const PolicySearch *search, const ReplayCase *replay)
{
    const PolicyOption *const preferred[] = {&search->today, &search->fixed, &search->scaled};
    const PolicyOption *choice = NULL;
    for (size_t i = 0; replay->runner->goal.delay_s > 0 && i < G_N_ELEMENTS(preferred); i++) {
        if (policy_meets_goal(preferred[i]) &&
            (!choice || weighed_cost(replay, preferred[i]) <
                            (1 - WORTHWHILE_SAVING) * weighed_cost(replay, choice))) {
            choice = preferred[i];
        }
    }
    return choice;
}
