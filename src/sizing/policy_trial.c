#include "sizing/policy_trial.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "io/parallel.h"

enum {
    SEEDS_TO_SCREEN = 2,
    SEEDS_AT_ONCE = 4,
    SEEDS_FOR_LOAD = 5,
    FRESH_SEEDS_FROM = 1000000,
    FEWEST_REVERSALS_TO_FLAP = 3,
    HOURS_PER_REVERSAL_TO_FLAP = 4,
};

static Outcome run_seed(const ReplayCase *replay, const PolicyTrial *trial, int64_t seed, int job,
                        const Event *event, DayLog *log)
{
    const SweepOptions *options = replay->options;
    Settings settings = *replay->scenario.settings;
    settings.scaler = trial->policy;
    Scenario scenario = replay->scenario;
    scenario.settings = &settings;
    scenario.consumers = trial->pods;
    scenario.seed = seed;
    g_autoptr(Simulator) simulator =
        simulator_new(&(Leader){.timeout_ns = options->timeout_ns, .skips_moved_min = true});
    assignor_spec_load(replay->spec, sweep_externals(options, job), &scenario, simulator);
    return simulator_run(simulator, event, &(Observer){.day = log});
}

typedef struct {
    const ReplayCase *replay;
    const PolicyTrial *trial;
    int64_t first_seed;
    Outcome *outcomes;
} SeedRuns;

static void run_one_of(void *data, int job, int index)
{
    const SeedRuns *runs = data;
    runs->outcomes[index] = run_seed(runs->replay, runs->trial, runs->first_seed + index, job,
                                     runs->replay->event, NULL);
}

static void summarise(PolicyTrial *trial, const Outcome *outcomes, int count, double target)
{
    double delays[SEEDS_TO_JUDGE];
    double sound = 0;
    *trial = (PolicyTrial){.policy = trial->policy, .pods = trial->pods, .seeds = count};
    for (int i = 0; i < count; i++) {
        sound += outcomes[i].status == RUN_OK;
    }
    for (int i = 0; i < count; i++) {
        const ReplayFigures *figures = &outcomes[i].replay;
        delays[i] = outcomes[i].status == RUN_OK ? figures->worst_delay_s : INFINITY;
        trial->misses += isinf(delays[i]) || (target > 0 && delays[i] > target);
        if (outcomes[i].status != RUN_OK) {
            trial->failure = outcomes[i].status;
            continue;
        }
        trial->pod_hours += figures->pod_hours / sound;
        trial->seconds_over += figures->over_target_s / sound;
        trial->scalings += figures->scalings / sound;
        trial->reversals += figures->reversals / sound;
        trial->rebalances += (double)outcomes[i].rebalances / sound;
        trial->most_pods = MAX(trial->most_pods, figures->most_pods);
    }
    trial->delay = gsl_stats_select(delays, 1, count,
                                    count - 1 - (count == SEEDS_TO_JUDGE ? MISSES_ALLOWED : 0));
}

void policy_trial_run(const ReplayCase *replay, PolicyTrial *trial, TrialDepth depth)
{
    Outcome outcomes[SEEDS_TO_JUDGE] = {0};
    int wanted = depth == TRIAL_SCREEN ? SEEDS_TO_SCREEN : replay_case_seeds(replay);
    int64_t first = replay->scenario.seed + (depth >= TRIAL_CONFIRM ? FRESH_SEEDS_FROM : 0);
    for (int done = 0; done < wanted;) {
        int count = MIN(SEEDS_AT_ONCE, wanted - done);
        parallel_for(replay->options->jobs, count, run_one_of,
                     &(SeedRuns){replay, trial, first + done, outcomes + done});
        done += count;
        summarise(trial, outcomes, done, replay->scenario.delay_target);
        if (trial->misses > MISSES_ALLOWED &&
            (depth != TRIAL_IN_FULL || status_is_malfunction(trial->failure))) {
            return;
        }
    }
}

void policy_trial_log(const ReplayCase *replay, const PolicyTrial *trial, DayLog *log)
{
    *log = (DayLog){.seconds = 3600 * replay_case_hours(replay)};
    run_seed(replay, trial, replay->scenario.seed + FRESH_SEEDS_FROM, 0, replay->event, log);
}

bool policy_trial_flaps(const ReplayCase *replay, const PolicyTrial *trial)
{
    return trial->reversals >=
           fmax(FEWEST_REVERSALS_TO_FLAP, replay_case_hours(replay) / HOURS_PER_REVERSAL_TO_FLAP);
}

double replay_case_peak_load(const ReplayCase *replay, int32_t pods)
{
    static const Event START = {"start", {{.kind = EVENT_START}}, 1};
    double load = 0;
    for (int i = 0; i < SEEDS_FOR_LOAD; i++) {
        Outcome outcome = run_seed(replay, &(PolicyTrial){.pods = pods}, replay->scenario.seed + i,
                                   0, &START, NULL);
        load += outcome.status == RUN_OK ? outcome.utilisation / SEEDS_FOR_LOAD : NAN;
    }
    return load;
}

int replay_case_seeds(const ReplayCase *replay)
{
    return replay->scenario.delay_target > 0 ? SEEDS_TO_JUDGE
                                             : (int)MIN(SEEDS_TO_JUDGE, replay->config->seed_count);
}

double replay_case_hours(const ReplayCase *replay)
{
    const RateSeries *series = shape_over_time(replay->scenario.shape);
    return series->times[series->moments - 1] / 3600;
}
