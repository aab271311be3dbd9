#include "sizing/policy_trial.h"

#include <math.h>

enum {
    SEEDS_FOR_LOAD = 5,
    FEWEST_REVERSALS_TO_FLAP = 3,
    HOURS_PER_REVERSAL_TO_FLAP = 4,
};

/* The setup points to `settings`, which this fills in. */
static Setup setup_with(const ReplayCase *replay, const PolicyOption *option, Settings *settings)
{
    *settings = *replay->setup.settings;
    settings->scaler = option->policy;
    Setup setup = replay->setup;
    setup.settings = settings;
    setup.pods = option->pods;
    return setup;
}

void policy_try(const ReplayCase *replay, PolicyOption *option, SeedBlock block, Thoroughness how)
{
    Settings settings;
    Setup setup = setup_with(replay, option, &settings);
    option->trial = trial_run(replay->runner, &setup, block, how);
}

void policy_try_and_confirm(const ReplayCase *replay, PolicyOption *option)
{
    Settings settings;
    Setup setup = setup_with(replay, option, &settings);
    option->trial = trial_run_and_confirm(replay->runner, &setup, UNTIL_IT_FAILS);
}

void policy_log_day(const ReplayCase *replay, const PolicyOption *option, DayLog *log)
{
    const TrialRunner *runner = replay->runner;
    Settings settings;
    Setup setup = setup_with(replay, option, &settings);
    *log = (DayLog){.seconds = 3600 * replay_case_hours(replay)};
    trial_runner_run_once(runner, &setup, &g_array_index(runner->events, Event, 0),
                          trial_runner_first_seed(runner, SEEDS_CONFIRMING),
                          &(Observer){.day = log});
}

bool policy_flaps(const ReplayCase *replay, const PolicyOption *option)
{
    return option->trial.replay.reversals >=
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

double replay_case_hours(const ReplayCase *replay)
{
    const RateSeries *series = shape_over_time(replay->setup.shape);
    return series->times[series->moments - 1] / 3600;
}
