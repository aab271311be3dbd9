/* Trials of autoscaling policies, each on a replay of one shape's traffic. */
#ifndef SIZING_POLICY_TRIAL_H
#define SIZING_POLICY_TRIAL_H

#include "sizing/trial.h"

/* What stays the same from one policy to the next. */
typedef struct {
    TrialRunner *runner; /* From trial_runner_for_replay(). */
    Setup setup;         /* Today's. */
} ReplayCase;

/* A policy, and how it fared when it was last tried. */
typedef struct {
    ScalerPolicy policy; /* If it is not enabled, `pods` is a fixed count. */
    int32_t pods;        /* At the start. */
    Trial trial;
} PolicyOption;

/* Each sets the trial of an option that has its policy and pods. */
void policy_try(const ReplayCase *replay, PolicyOption *option, SeedBlock block, Thoroughness how);
void policy_try_and_confirm(const ReplayCase *replay, PolicyOption *option);

/* Records the first of the confirming seeds, moment by moment. */
void policy_log_day(const ReplayCase *replay, const PolicyOption *option, DayLog *log);

/* False if it has only been screened, however well it did. */
static inline bool policy_meets_goal(const PolicyOption *option)
{
    return option->trial.result.holds && option->trial.replay.seeds == SEEDS_TO_JUDGE;
}

/* Whether it takes pods away and soon adds them again, time after time. */
bool policy_flaps(const ReplayCase *replay, const PolicyOption *option);

/* The busiest member's load at the peak, in a group of that many pods that has just formed. */
double replay_case_peak_load(const ReplayCase *replay, int32_t pods);

double replay_case_hours(const ReplayCase *replay);

static inline Scenario replay_case_scenario(const ReplayCase *replay)
{
    return setup_scenario(replay->runner->config, &replay->setup);
}

#endif
