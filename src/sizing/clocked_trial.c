#include "sizing/clocked_trial.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "config/grid.h"

static double delay_of(const Outcome *outcome)
{
    return outcome->status == RUN_OK ? outcome->replay.worst_delay_s : INFINITY;
}

static void add_replays(ReplayResult *replay, const Outcome *outcomes, size_t count)
{
    double delays[MANY_SEEDS];
    double overs[MANY_SEEDS];
    double sound = 0;
    for (size_t i = 0; i < count; i++) {
        delays[i] = delay_of(&outcomes[i]);
        overs[i] = isinf(delays[i]) ? INFINITY : outcomes[i].replay.over_target_s;
        sound += outcomes[i].status == RUN_OK;
    }
    replay->seeds = (int)count;
    replay->delay = seeds_cover(delays, count);
    gsl_sort(delays, 1, count);
    replay->usual_seconds_over = gsl_stats_select(overs, 1, count, (count - 1) / 2);
    replay->usual_delay = delays[(count - 1) / 2];
    for (const Outcome *run = outcomes; run < outcomes + count; run++) {
        if (run->status != RUN_OK) {
            replay->failure = run->status;
            continue;
        }
        if (run->replay.worst_delay_s == delays[count - 1]) {
            replay->worst_at = run->replay.worst_delay_at;
        }
        replay->pod_hours += run->replay.pod_hours / sound;
        replay->seconds_over += run->replay.over_target_s / sound;
        replay->scalings += run->replay.scalings / sound;
        replay->reversals += run->replay.reversals / sound;
        replay->rebalances += (double)run->rebalances / sound;
        replay->most_pods = MAX(replay->most_pods, run->replay.most_pods);
    }
}

/* The seeds that ran ahead of the deciding one are not used. */
ReplayResult trial_replay(TrialRunner *runner, const Setup *setup, const Event *event,
                          ReplaySeeds seeds)
{
    g_autofree Outcome *outcomes = g_new(Outcome, MANY_SEEDS);
    ReplayResult result = {0};
    size_t count = (size_t)seeds.count;
    size_t done = 0;
    size_t used = 0;
    bool gives_up = false;
    for (; used < count && !gives_up; used++) {
        if (used == done) {
            size_t ahead = MIN((size_t)runner->jobs.count, count - done);
            int64_t seed = trial_runner_first_seed(runner, seeds.block) + (int64_t)done;
            trial_runner_run_seeds(runner, setup, event, seed, ahead, outcomes + done);
            done += ahead;
        }
        const Outcome *outcome = &outcomes[used];
        result.misses += !goal_allows_delay(runner->goal, delay_of(outcome));
        gives_up = result.misses > seeds.patience || status_is_malfunction(outcome->status);
    }
    result.holds = used == count && (size_t)result.misses <= seeds_that_may_miss(count);
    add_replays(&result, outcomes, used);
    return result;
}

static double pause_of(const Outcome *outcome)
{
    return outcome->status == RUN_OK
               ? outcome->timing.paused_partition_s / fmax(1, outcome->after.partitions)
               : INFINITY;
}

PauseResult trial_pause(TrialRunner *runner, const Setup *setup, const Event *event,
                        SeedBlock block, int seeds)
{
    Outcome runs[SEEDS_TO_JUDGE];
    double pauses[SEEDS_TO_JUDGE];
    int64_t first = trial_runner_first_seed(runner, block);
    Scenario scenario = setup_scenario(runner->config, setup);
    trial_runner_run_seeds(runner, setup, event, first, (size_t)seeds, runs);
    runner->spent += seeds * grid_run_cost(&scenario, event);
    PauseResult result = {.seeds = seeds};
    for (int i = 0; i < seeds; i++) {
        pauses[i] = pause_of(&runs[i]);
        result.failed += runs[i].status != RUN_OK;
        result.upset += runs[i].status != RUN_OK || runs[i].timing.evictions > 0;
        result.evictions += (double)runs[i].timing.evictions / seeds;
        result.expiries += (double)runs[i].timing.session_evictions / seeds;
        result.kills += (double)runs[i].timing.kills / seeds;
    }
    for (int i = 0; i < seeds; i++) {
        if (runs[i].status == RUN_OK) {
            result.pause_s += pauses[i] / (seeds - result.failed);
            result.duration_s += runs[i].timing.duration_s / (seeds - result.failed);
            result.load = fmax(result.load, runs[i].utilisation);
            result.delay_s = fmax(result.delay_s, runs[i].timing.worst_delay_s);
        }
    }
    size_t order[SEEDS_TO_JUDGE];
    gsl_sort_index(order, pauses, 1, (size_t)seeds);
    result.typical_seed = first + (int64_t)order[(seeds - 1) / 2];
    if (runner->on_trial) {
        runner->on_trial(runner->on_trial_data);
    }
    return result;
}
