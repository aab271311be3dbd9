/* Replays one shape's traffic under one policy, over several seeds. */
#ifndef SIZING_POLICY_TRIAL_H
#define SIZING_POLICY_TRIAL_H

#include "sweep/sweep.h"

enum {
    SEEDS_TO_JUDGE = 20, /* The fewest that can show what 95% of them do. */
    MISSES_ALLOWED = 1,
};

/* What stays the same from one policy to the next. */
typedef struct {
    const Config *config;
    const SweepOptions *options;
    Scenario scenario; /* Today's, with the config's first seed. */
    const AssignorSpec *spec;
    const Event *event;
} ReplayCase;

typedef struct {
    ScalerPolicy policy; /* If it is not enabled, `pods` is a fixed count. */
    int32_t pods;        /* At the start. */
    int seeds;
    int misses;        /* Seeds that were over the delay target, or whose run failed. */
    RunStatus failure; /* Of some seed, or RUN_OK. */
    double delay;      /* What 95% of seeds stay within; infinite if runs failed. */
    /* Means over the seeds whose run did not fail. */
    double pod_hours;
    double seconds_over;
    double scalings;
    double reversals;
    double rebalances;
    int32_t most_pods; /* In any seed. */
} PolicyTrial;

typedef enum {
    TRIAL_SCREEN,  /* A few of the config's seeds. */
    TRIAL_JUDGE,   /* SEEDS_TO_JUDGE of them, but it stops once too many have missed. */
    TRIAL_CONFIRM, /* The same on seeds that chose nothing. */
    TRIAL_IN_FULL, /* Those fresh seeds, to the end. */
} TrialDepth;

/* Sets the figures of a trial that has its policy and pods. They do not depend on the jobs. */
void policy_trial_run(const ReplayCase *replay, PolicyTrial *trial, TrialDepth depth);

/* The first of the fresh seeds, moment by moment. */
void policy_trial_log(const ReplayCase *replay, const PolicyTrial *trial, DayLog *log);

static inline bool policy_trial_meets(const PolicyTrial *trial)
{
    return trial->seeds == SEEDS_TO_JUDGE && trial->misses <= MISSES_ALLOWED;
}

/* Whether it takes pods away and soon adds them again, time after time. */
bool policy_trial_flaps(const ReplayCase *replay, const PolicyTrial *trial);

/* The busiest member's utilisation at the peak, in a group of that many pods that has just formed.
 */
double replay_case_peak_load(const ReplayCase *replay, int32_t pods);

/* How many judge a policy. Without a delay target there is nothing to prove, so a config with fewer
 * seeds than SEEDS_TO_JUDGE waits for no more than its own. */
int replay_case_seeds(const ReplayCase *replay);

double replay_case_hours(const ReplayCase *replay);

#endif
