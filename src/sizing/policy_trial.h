/* Trials of autoscaling policies, each on a replay of one shape's traffic or of a part of it. */
#ifndef SIZING_POLICY_TRIAL_H
#define SIZING_POLICY_TRIAL_H

#include "sizing/clocked_trial.h"
#include "sweep/progress.h"

/* How far a search has come, in hours of traffic replayed. A stage that ends early skips the rest
 * of its share, and one that overruns waits at its end. */
typedef struct {
    Progress line;
    double hours;
    double stage_ends;
    double planned;
} ReplayProgress;

/* What stays the same from one policy to the next. */
typedef struct {
    TrialRunner *runner;      /* From trial_runner_for_replay(). */
    Setup setup;              /* Today's, with the traffic to replay. */
    Event event;              /* A replay, perhaps with an incident. */
    bool starts_fitted;       /* A scaler starts with `setup.pods`, and not with its own count. */
    ReplayProgress *progress; /* May be NULL. */
} ReplayCase;

/* A policy, and how it fared. */
typedef struct {
    ScalerPolicy policy; /* If it is not enabled, `pods` is a fixed count. */
    int32_t pods;        /* At the start. */
    ReplayResult day;    /* On the day that policies are chosen on. */
    ReplayResult whole;  /* On all the traffic. Either has no seeds until it has been tried. */
    bool is_fragile;     /* It failed a stress that it had to pass. */
} PolicyOption;

ReplayResult policy_try(const ReplayCase *replay, const PolicyOption *option, ReplaySeeds seeds);

/* Records the first of the confirming seeds, moment by moment. */
void policy_log_day(const ReplayCase *replay, const PolicyOption *option, DayLog *log);

/* Whether it takes pods away and soon adds them again, time after time. */
bool policy_flaps(const ReplayCase *replay, const ReplayResult *result);

/* The busiest member's load at the peak, in a group of that many pods that has just formed. */
double replay_case_peak_load(const ReplayCase *replay, int32_t pods);

static inline double replay_case_hours(const ReplayCase *replay)
{
    return rate_series_length(shape_over_time(replay->setup.shape)) / 3600;
}

static inline Scenario replay_case_scenario(const ReplayCase *replay)
{
    return setup_scenario(replay->runner->config, &replay->setup);
}

/* The traffic in the large. Loads are in the pods that they would fill. */
typedef struct {
    int32_t useful_pods; /* Enough to give each partition a member of its own. */
    double quietest;
    double average;
    double busiest;
    double first;
    double peak_at;      /* In seconds from the start. */
    double peak_records; /* Per second. */
    double per_pod;      /* The records a second that fill one, on average. */
} TrafficSurvey;

TrafficSurvey replay_case_survey(const ReplayCase *replay);

/* The same case with other traffic for the shape, which it takes over: a series, or a curve if the
 * shape has one. The group starts with the pods that this needs. */
ReplayCase replay_case_with(const ReplayCase *replay, RateSeries *traffic, double scale);

/* Frees the shape of a case from replay_case_with(). */
void replay_case_clear(ReplayCase *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReplayCase, replay_case_clear)

#endif
