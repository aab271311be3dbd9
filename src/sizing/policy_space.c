#include "sizing/policy_space.h"

#include <math.h>

#include "io/words.h"

#define THRESHOLD_RATIO 1.2 /* Between one level and the next. */
#define SHORT_BATCH_S 0.2   /* Even a pod that commits every batch shows about this much lag. */
#define SLEEPY_LOAD 0.01    /* Of one pod. With less, scaling to zero is worth a try. */

/* A threshold is not raised past a pod's work in this share of the delay target. A higher one saves
 * a little on a calm day, and answers a spike late. */
#define LOOSEST_SHARE 0.08

enum {
    LEVELS_BELOW_STEADY = 6,
    LEVELS_OF_OTHERS = 4,
    FASTER_UP_PACES = 2,
};

static const double UP_WINDOWS[] = {0, 30, 60};
static const double DOWN_WINDOWS[] = {60, 180, 300, 600, 1200, 2400};

/* So many pods or so large a share in a period, whichever is more. Each is slower than the last,
 * and the one without a period stands for today's own rules, at a knob of 0. A scaler that idles
 * fewer pods has further to climb in a spike, which the faster ones make up for. */
typedef struct {
    double pods;
    double percent;
    double period;
} ScalingPace;

static const ScalingPace UP_PACES[] = {{16, 700, 15}, {8, 300, 15}, {0, 0, 0},   {4, 50, 15},
                                       {4, 100, 30},  {4, 25, 15},  {4, 50, 30}, {2, 25, 30}};
static const ScalingPace DOWN_PACES[] = {
    {0, 0, 0}, {1, 20, 60}, {1, 10, 60}, {1, 10, 180}, {1, 5, 300}};

double steady_lag(const Settings *settings, double records_per_second)
{
    return records_per_second *
           fmax(SHORT_BATCH_S, settings->auto_commit ? settings->auto_commit_interval / 2 : 0);
}

static bool is_turned_by_level(const ScalerPolicy *policy, const Trigger *trigger)
{
    return scaler_reads_lag(policy) ? trigger_reads_lag(trigger) : trigger->kind != TRIGGER_CRON;
}

/* The level at which the thresholds on lag add up to that. */
static int level_of(const ScalerPolicy *policy, double lag)
{
    double sum = 0;
    for (int t = 0; t < policy->trigger_count; t++) {
        sum += trigger_reads_lag(&policy->triggers[t]) ? policy->triggers[t].threshold : 0;
    }
    return sum > 0 && !policy->holds_secret ? (int)round(log(lag / sum) / log(THRESHOLD_RATIO)) : 0;
}

/* The maximum is raised only if it may be why today's scaler misses the target. */
static ScalerPolicy base_of(const PolicyOption *today, int32_t useful, int32_t fixed)
{
    ScalerPolicy base = today->policy;
    if (!base.enabled) {
        base = DEFAULT_SCALER;
        base.triggers[base.trigger_count++] = DEFAULT_KAFKA_TRIGGER;
        base.min = 1;
        base.max = MAX(today->pods, MIN(useful, 2 * fixed));
    } else if (!today->whole.holds) {
        base.max = MAX(base.max, MIN(useful, 2 * fixed));
    }
    return base;
}

static void set_bounds(PolicySpace *space, const TrafficSurvey *survey, double steady,
                       double loosest)
{
    const ScalerPolicy *base = &space->base;
    /* A second pod may be there to outlive the first, and KEDA wants idleReplicaCount below. */
    bool may_sleep = base->min == 0 || (base->min == 1 && survey->quietest < SLEEPY_LOAD &&
                                        scaler_reads_lag(base) && !base->idles_at_zero);
    space->lowest.at[KNOB_MIN] = may_sleep ? 0 : (int)MIN(base->min, 2);
    space->lowest.at[KNOB_UP_PACE] = -FASTER_UP_PACES;
    space->highest = (Knobs){{[KNOB_MIN] = (int)base->max - 1,
                              [KNOB_UP_PACE] = G_N_ELEMENTS(UP_PACES) - 1 - FASTER_UP_PACES,
                              [KNOB_DOWN_PACE] = G_N_ELEMENTS(DOWN_PACES) - 1,
                              [KNOB_DOWN_WINDOW] = G_N_ELEMENTS(DOWN_WINDOWS) - 1,
                              [KNOB_UP_WINDOW] = G_N_ELEMENTS(UP_WINDOWS) - 1}};
    if (base->holds_secret) {
        return;
    }
    bool reads_lag = scaler_reads_lag(base);
    space->lowest.at[KNOB_LEVEL] =
        reads_lag ? MIN(0, level_of(base, steady) - LEVELS_BELOW_STEADY) : -LEVELS_OF_OTHERS;
    space->highest.at[KNOB_LEVEL] = reads_lag ? MAX(0, level_of(base, loosest)) : LEVELS_OF_OTHERS;
}

/* Each temper is tried at today's threshold, and at one a little above the lag of a busy pod. They
 * come down gently, or climb fast too, or come down late, or climb gently, or lean on their
 * minimum. */
static void list_starts(PolicySpace *space, const TrafficSurvey *survey, double steady,
                        int32_t fixed)
{
    int average = (int)ceil(survey->average);
    const int levels[] = {0, level_of(&space->base, 1.4 * steady)};
    const Knobs tempers[] = {
        {{[KNOB_MIN] = average, [KNOB_DOWN_PACE] = 2}},
        {{[KNOB_MIN] = average, [KNOB_UP_PACE] = -1, [KNOB_DOWN_PACE] = 2}},
        {{[KNOB_MIN] = average, [KNOB_DOWN_WINDOW] = 3}},
        {{[KNOB_MIN] = average, [KNOB_UP_PACE] = 2, [KNOB_DOWN_PACE] = 2, [KNOB_DOWN_WINDOW] = 2}},
        {{[KNOB_MIN] = fixed, [KNOB_DOWN_PACE] = 2}},
        {{[KNOB_MIN] = (fixed + MIN((int)space->base.max, survey->useful_pods)) / 2,
          [KNOB_DOWN_WINDOW] = 2}},
    };
    for (size_t t = 0; t < G_N_ELEMENTS(tempers); t++) {
        for (size_t l = 0; l < G_N_ELEMENTS(levels); l++) {
            Knobs knobs = tempers[t];
            knobs.at[KNOB_LEVEL] = levels[l];
            knobs.at[KNOB_MIN] = MAX(space->lowest.at[KNOB_MIN],
                                     MIN(knobs.at[KNOB_MIN], space->highest.at[KNOB_MIN]));
            g_array_append_val(space->starts, knobs);
        }
    }
}

PolicySpace policy_space_open(const ReplayCase *day, const PolicyOption *today, int32_t fixed)
{
    TrafficSurvey survey = replay_case_survey(day);
    double steady = steady_lag(day->setup.settings, survey.per_pod);
    PolicySpace space = {.base = base_of(today, survey.useful_pods, fixed),
                         .starts = g_array_new(FALSE, FALSE, sizeof(Knobs))};
    if (!today->policy.enabled) {
        space.base.triggers[0].threshold = ceil(steady);
    }
    set_bounds(&space, &survey, steady,
               fmax(2 * steady, LOOSEST_SHARE * survey.per_pod * day->runner->goal.delay_s));
    list_starts(&space, &survey, steady, fixed);
    return space;
}

void policy_space_close(PolicySpace *space)
{
    g_array_unref(space->starts);
}

bool policy_space_has(const PolicySpace *space, Knobs knobs)
{
    bool has = true;
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        has &=
            knobs.at[knob] >= space->lowest.at[knob] && knobs.at[knob] <= space->highest.at[knob];
    }
    return has;
}

static void set_pace(ScalingRules *rules, ScalingPace pace)
{
    if (pace.period > 0) {
        rules->choice = PACE_FASTEST;
        rules->limits[0] = (PaceLimit){false, pace.pods, pace.period};
        rules->limits[1] = (PaceLimit){true, pace.percent, pace.period};
        rules->limit_count = 2;
    }
}

/* Several triggers keep the proportions of their thresholds. */
ScalerPolicy policy_space_at(const PolicySpace *space, Knobs knobs)
{
    ScalerPolicy policy = space->base;
    policy.min = knobs.at[KNOB_MIN];
    policy.has_behavior = true;
    policy.up.window = UP_WINDOWS[knobs.at[KNOB_UP_WINDOW]];
    policy.down.window = DOWN_WINDOWS[knobs.at[KNOB_DOWN_WINDOW]];
    set_pace(&policy.up, UP_PACES[FASTER_UP_PACES + knobs.at[KNOB_UP_PACE]]);
    set_pace(&policy.down, DOWN_PACES[knobs.at[KNOB_DOWN_PACE]]);
    for (Trigger *trigger = policy.triggers; trigger < policy.triggers + policy.trigger_count;
         trigger++) {
        if (knobs.at[KNOB_LEVEL] != 0 && is_turned_by_level(&policy, trigger)) {
            double threshold =
                fmax(1, round_to_two_figures(trigger->threshold *
                                             pow(THRESHOLD_RATIO, knobs.at[KNOB_LEVEL])));
            trigger->threshold = trigger->kind == TRIGGER_CPU ? fmin(threshold, 90) : threshold;
        }
    }
    return policy;
}
