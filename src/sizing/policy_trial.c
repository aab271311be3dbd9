#include "sizing/policy_trial.h"

#include <math.h>

#include "sim/replay/replay_traffic.h"

#define STARTING_LOAD 0.8

enum {
    SEEDS_FOR_LOAD = 5,
    FEWEST_REVERSALS_TO_FLAP = 3,
    HOURS_PER_REVERSAL_TO_FLAP = 4,
};

/* The setup points to `settings`, which this fills in. */
static Setup setup_with(const ReplayCase *replay, const PolicyOption *option, Settings *settings)
{
    const ScalerPolicy *policy = &option->policy;
    *settings = *replay->setup.settings;
    settings->scaler = *policy;
    Setup setup = replay->setup;
    setup.settings = settings;
    setup.pods = policy->enabled && replay->starts_fitted
                     ? (int32_t)CLAMP(replay->setup.pods, policy->min, policy->max)
                     : option->pods;
    return setup;
}

ReplayResult policy_try(const ReplayCase *replay, const PolicyOption *option, ReplaySeeds seeds)
{
    Settings settings;
    Setup setup = setup_with(replay, option, &settings);
    ReplayResult result = trial_replay(replay->runner, &setup, &replay->event, seeds);
    ReplayProgress *progress = replay->progress;
    if (progress) {
        progress->hours =
            fmin(progress->stage_ends, progress->hours + result.seeds * replay_case_hours(replay));
        progress_show(&progress->line, progress->hours / progress->planned,
                      (int64_t)progress->hours, (int64_t)progress->planned);
    }
    return result;
}

void policy_log_day(const ReplayCase *replay, const PolicyOption *option, DayLog *log)
{
    const TrialRunner *runner = replay->runner;
    Settings settings;
    Setup setup = setup_with(replay, option, &settings);
    *log = (DayLog){.seconds = 3600 * replay_case_hours(replay)};
    trial_runner_run_once(runner, &setup, &replay->event,
                          trial_runner_first_seed(runner, SEEDS_CONFIRMING),
                          &(Observer){.day = log});
}

bool policy_flaps(const ReplayCase *replay, const ReplayResult *result)
{
    return result->reversals >=
           fmax(FEWEST_REVERSALS_TO_FLAP, replay_case_hours(replay) / HOURS_PER_REVERSAL_TO_FLAP);
}

double replay_case_peak_load(const ReplayCase *replay, int32_t pods)
{
    static const Event START = {"start", {{.kind = EVENT_START}}, 1};
    Settings settings;
    Setup setup = setup_with(replay, &(PolicyOption){.pods = pods}, &settings);
    int64_t first_seed = trial_runner_first_seed(replay->runner, SEEDS_CHOOSING);
    double load = 0;
    for (int i = 0; i < SEEDS_FOR_LOAD; i++) {
        Outcome outcome =
            trial_runner_run_once(replay->runner, &setup, &START, first_seed + i, NULL);
        load += outcome.status == RUN_OK ? outcome.utilisation / SEEDS_FOR_LOAD : NAN;
    }
    return load;
}

TrafficSurvey replay_case_survey(const ReplayCase *replay)
{
    Scenario scenario = replay_case_scenario(replay);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    g_autoptr(ReplayTraffic) traffic = replay_traffic_new(workload);
    int32_t threads = scenario.concurrency;
    int32_t peak = replay_peak_step(traffic);
    TrafficSurvey survey = {.useful_pods = MIN((traffic->partitions + threads - 1) / threads,
                                               MIN(MAX_REPLICAS, AB_MAX_MEMBERS / threads)),
                            .quietest = INFINITY,
                            .busiest = replay_demand(traffic, peak).members / threads,
                            .first = replay_demand(traffic, 0).members / threads,
                            .peak_at = replay_time(traffic, peak),
                            .peak_records = replay_demand(traffic, peak).records};
    double records = 0;
    for (int32_t step = 0; step < traffic->steps; step++) {
        StepDemand demand = replay_demand(traffic, step);
        double share = (replay_time(traffic, step + 1) - replay_time(traffic, step)) /
                       replay_time(traffic, traffic->steps);
        survey.quietest = fmin(survey.quietest, demand.members / threads);
        survey.average += share * demand.members / threads;
        records += share * demand.records;
    }
    survey.per_pod = records > 0 ? records / survey.average : 1;
    return survey;
}

ReplayCase replay_case_with(const ReplayCase *replay, RateSeries *traffic, double scale)
{
    Shape *shape = shape_copy(replay->setup.shape);
    RateSeries **own = shape->series ? &shape->series : &shape->curve;
    rate_series_unref(*own);
    *own = traffic;
    ReplayCase other = *replay;
    other.setup.shape = shape;
    other.setup.scale *= scale;
    other.starts_fitted = true;
    TrafficSurvey survey = replay_case_survey(&other);
    other.setup.pods = (int32_t)CLAMP(ceil(survey.first / STARTING_LOAD), 1, survey.useful_pods);
    return other;
}

void replay_case_clear(ReplayCase *replay)
{
    shape_free((Shape *)replay->setup.shape);
}
