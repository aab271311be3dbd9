#include "sizing/trial_runner.h"

#include <stdatomic.h>

#include "config/grid.h"
#include "io/parallel.h"

enum {
    SEED_BLOCK_DISTANCE = 1000000,
};

/* A config with fewer seeds than SEEDS_TO_JUDGE gets that many, unless they would cost more than
 * this.
 */
static const double CHEAP_TRIAL = 2e6;

Scenario setup_scenario(const Config *config, const Setup *setup)
{
    int32_t concurrency = setup->concurrency > 0 ? setup->concurrency : config->concurrency;
    return (Scenario){.shape = setup->shape,
                      .topic_size = setup->topic_size,
                      .traffic_scale = setup->scale,
                      .consumers = setup->pods,
                      .concurrency = shape_worker_size(setup->shape, concurrency),
                      .is_static = setup->is_static,
                      .throughput = config->throughput,
                      .delay_target = config->delay_target,
                      .cost_cv = config->cost_cv,
                      .settings = setup->settings,
                      .seed = config->first_seed};
}

static int compare_costs(const void *left, const void *right, void *scenario)
{
    double a = grid_run_cost(scenario, left);
    double b = grid_run_cost(scenario, right);
    return (a > b) - (a < b);
}

double trial_runner_seed_cost(const TrialRunner *runner, const Setup *setup)
{
    Scenario scenario = setup_scenario(runner->config, setup);
    double cost = 0;
    for (guint e = 0; e < runner->events->len; e++) {
        cost += grid_run_cost(&scenario, &g_array_index(runner->events, Event, e));
    }
    return cost;
}

/* Zones, costs and idle threads are reported for the whole group, so if every event takes pods
 * away, the first one's start is run by itself too. */
static void include_whole_group(GArray *events)
{
    for (guint e = 0; e < events->len; e++) {
        if (!event_takes_pods_away(&g_array_index(events, Event, e))) {
            return;
        }
    }
    Event start = g_array_index(events, Event, 0);
    start.phase_count = 1;
    g_array_prepend_val(events, start);
}

static TrialRunner *start_runner(const Config *config, JobRange jobs)
{
    TrialRunner *runner = g_new(TrialRunner, 1);
    *runner = (TrialRunner){
        .config = config,
        .goal = {config->target_utilisation, config->delay_target, config->p99_target},
        .jobs = jobs,
        .simulators = g_ptr_array_new_with_free_func((GDestroyNotify)simulator_free),
        .events = g_array_new(FALSE, FALSE, sizeof(Event)),
        .seed_count = MIN(config->seed_count, MANY_SEEDS),
        .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .timed_out = g_hash_table_new(NULL, NULL)};
    Leader leader = {.timeout_ns = jobs.options->timeout_ns,
                     .skips_p99 = config->p99_target == 0,
                     .skips_moved_min = true};
    for (int job = 0; job < jobs.count; job++) {
        g_ptr_array_add(runner->simulators, simulator_new(&leader));
    }
    return runner;
}

TrialRunner *trial_runner_for_replay(const Config *config, JobRange jobs)
{
    TrialRunner *runner = start_runner(config, jobs);
    runner->is_clocked = true;
    runner->seed_count =
        runner->goal.delay_s > 0 ? SEEDS_TO_JUDGE : MIN(SEEDS_TO_JUDGE, config->seed_count);
    return runner;
}

TrialRunner *trial_runner_new(const Config *config, const GArray *events, const Setup *largest,
                              JobRange jobs)
{
    TrialRunner *runner = start_runner(config, jobs);
    g_array_append_vals(runner->events, events->data, events->len);
    Scenario scenario = setup_scenario(config, largest);
    g_array_sort_with_data(runner->events, compare_costs, &scenario);
    include_whole_group(runner->events);
    if (SEEDS_TO_JUDGE * trial_runner_seed_cost(runner, largest) <= CHEAP_TRIAL) {
        runner->seed_count = MAX(runner->seed_count, SEEDS_TO_JUDGE);
    }
    return runner;
}

void trial_runner_free(TrialRunner *runner)
{
    g_ptr_array_unref(runner->simulators);
    g_array_unref(runner->events);
    g_hash_table_unref(runner->known);
    g_hash_table_unref(runner->timed_out);
    g_free(runner);
}

int64_t trial_runner_first_seed(const TrialRunner *runner, SeedBlock block)
{
    int64_t first = runner->config->first_seed;
    if (block == SEEDS_CHOOSING) {
        return first;
    }
    return first + (first / SEED_BLOCK_DISTANCE % 2 ? -SEED_BLOCK_DISTANCE : SEED_BLOCK_DISTANCE);
}

/* Without the clock, steps cannot overlap, and those that only take time change nothing. */
static Event without_clock(const Event *event)
{
    Event plain = {.name = event->name};
    for (int i = 0; i < event->phase_count; i++) {
        if (!event_needs_clock(event->phases[i].kind)) {
            plain.phases[plain.phase_count] = event->phases[i];
            plain.phases[plain.phase_count++].during = false;
        }
    }
    return plain;
}

static Outcome run_in_job(const TrialRunner *runner, int job, const Setup *setup,
                          const Event *event, int64_t seed, const Observer *observer)
{
    Simulator *simulator = runner->simulators->pdata[job];
    Scenario scenario = setup_scenario(runner->config, setup);
    scenario.seed = seed;
    scenario.skips_clock = !runner->is_clocked;
    assignor_spec_load(setup->spec,
                       sweep_externals(runner->jobs.options, runner->jobs.first_job + job),
                       &scenario, simulator);
    if (setup->settings && !runner->is_clocked) {
        Event plain = without_clock(event);
        return simulator_run(simulator, &plain, observer);
    }
    return simulator_run(simulator, event, observer);
}

Outcome trial_runner_run_once(const TrialRunner *runner, const Setup *setup, const Event *event,
                              int64_t seed, const Observer *observer)
{
    return run_in_job(runner, 0, setup, event, seed, observer);
}

/* Seeds of one event that run side by side. */
typedef struct {
    const TrialRunner *runner;
    const Setup *setup;
    const Event *event;
    int64_t first_seed;
    Outcome *outcomes;
    atomic_bool timed_out;
} Wave;

static void run_seed(void *data, int job, int index)
{
    Wave *wave = data;
    if (wave->timed_out) {
        wave->outcomes[index] = (Outcome){.status = RUN_TIMEOUT};
        return;
    }
    wave->outcomes[index] =
        run_in_job(wave->runner, job, wave->setup, wave->event, wave->first_seed + index, NULL);
    if (wave->outcomes[index].status == RUN_TIMEOUT) {
        wave->timed_out = true;
    }
}

void trial_runner_run_seeds(TrialRunner *runner, const Setup *setup, const Event *event,
                            int64_t first_seed, size_t count, Outcome *outcomes)
{
    Wave wave = {runner,     setup,    event,
                 first_seed, outcomes, g_hash_table_contains(runner->timed_out, setup->spec)};
    parallel_for(runner->jobs.count, (int)count, run_seed, &wave);
    if (wave.timed_out) {
        g_hash_table_add(runner->timed_out, (void *)setup->spec);
    }
}
