#include "sizing/rehearsal.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdatomic.h>

#include "config/grid.h"
#include "io/parallel.h"

enum {
    FEW_SEEDS = 20, /* The fewest that can show what 95% of them do. */
    MANY_SEEDS = 200,
    SEEDS_AHEAD_PER_JOB = 4,
    SEED_BLOCK_DISTANCE = 1000000,
};

/* A config with fewer seeds than FEW_SEEDS gets that many, unless they would cost more than this.
 */
static const double CHEAP_REHEARSAL = 2e6;

/* Without the clock, a run that costs less than this is over before a thread has started. */
static const double WORTH_A_THREAD = 2e4;

Scenario setup_scenario(const Config *config, const Setup *setup)
{
    int32_t concurrency = setup->concurrency > 0 ? setup->concurrency : config->concurrency;
    return (Scenario){.shape = setup->shape,
                      .traffic_scale = setup->scale,
                      .consumers = setup->pods,
                      .concurrency = shape_worker_size(setup->shape, concurrency),
                      .is_static = setup->is_static,
                      .throughput = config->throughput,
                      .settings = setup->settings,
                      .seed = config->first_seed};
}

static int compare_costs(const void *left, const void *right, void *scenario)
{
    double a = grid_run_cost(scenario, left);
    double b = grid_run_cost(scenario, right);
    return (a > b) - (a < b);
}

double rehearser_seed_cost(const Rehearser *rehearser, const Setup *setup)
{
    Scenario scenario = setup_scenario(rehearser->config, setup);
    double cost = 0;
    for (guint e = 0; e < rehearser->events->len; e++) {
        cost += grid_run_cost(&scenario, &g_array_index(rehearser->events, Event, e));
    }
    return cost;
}

static bool takes_pods_away(const Event *event)
{
    EventKind last = event->phases[event->phase_count - 1].kind;
    return last == EVENT_LEAVE || last == EVENT_CRASH || last == EVENT_ZONE_LOSS;
}

/* Zones, costs and idle threads are reported for the whole group, so if every event takes pods
 * away, the first one's start is run by itself too. */
static void include_whole_group(GArray *events)
{
    for (guint e = 0; e < events->len; e++) {
        if (!takes_pods_away(&g_array_index(events, Event, e))) {
            return;
        }
    }
    Event start = g_array_index(events, Event, 0);
    start.phase_count = 1;
    g_array_prepend_val(events, start);
}

Rehearser *rehearser_new(const Config *config, const GArray *events, const Setup *largest,
                         Crew crew)
{
    Rehearser *rehearser = g_new(Rehearser, 1);
    *rehearser =
        (Rehearser){.config = config,
                    .crew = crew,
                    .simulators = g_ptr_array_new_with_free_func((GDestroyNotify)simulator_free),
                    .events = g_array_copy((GArray *)events),
                    .seed_count = MIN(config->seed_count, MANY_SEEDS),
                    .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                    .timed_out = g_hash_table_new(NULL, NULL)};
    Leader leader = {.timeout_ns = crew.options->timeout_ns, .skips_moved_min = true};
    for (int job = 0; job < crew.jobs; job++) {
        g_ptr_array_add(rehearser->simulators, simulator_new(&leader));
    }
    Scenario scenario = setup_scenario(config, largest);
    g_array_sort_with_data(rehearser->events, compare_costs, &scenario);
    include_whole_group(rehearser->events);
    if (FEW_SEEDS * rehearser_seed_cost(rehearser, largest) <= CHEAP_REHEARSAL) {
        rehearser->seed_count = MAX(rehearser->seed_count, FEW_SEEDS);
    }
    return rehearser;
}

void rehearser_free(Rehearser *rehearser)
{
    g_ptr_array_unref(rehearser->simulators);
    g_array_unref(rehearser->events);
    g_hash_table_unref(rehearser->known);
    g_hash_table_unref(rehearser->timed_out);
    g_free(rehearser);
}

int64_t rehearser_first_seed(const Rehearser *rehearser, SeedBlock block)
{
    int64_t first = rehearser->config->first_seed;
    if (block == SEEDS_CHOOSING) {
        return first;
    }
    return first + (first / SEED_BLOCK_DISTANCE % 2 ? -SEED_BLOCK_DISTANCE : SEED_BLOCK_DISTANCE);
}

/* Seeds of one event that run side by side. */
typedef struct {
    const Rehearser *rehearser;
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
    const Crew *crew = &wave->rehearser->crew;
    Simulator *simulator = wave->rehearser->simulators->pdata[job];
    Scenario scenario = setup_scenario(wave->rehearser->config, wave->setup);
    scenario.seed = wave->first_seed + index;
    assignor_spec_load(wave->setup->spec, sweep_externals(crew->options, crew->first_job + job),
                       &scenario, simulator);
    wave->outcomes[index] = simulator_run(simulator, wave->event, NULL);
    if (wave->outcomes[index].status == RUN_TIMEOUT) {
        wave->timed_out = true;
    }
}

static void run_wave(Rehearser *rehearser, Wave *wave, size_t seeds)
{
    wave->timed_out = g_hash_table_contains(rehearser->timed_out, wave->setup->spec);
    parallel_for(rehearser->crew.jobs, (int)seeds, run_seed, wave);
    if (wave->timed_out) {
        g_hash_table_add(rehearser->timed_out, (void *)wave->setup->spec);
    }
}

/* The runs of one event so far. */
typedef struct {
    Outcome outcomes[MANY_SEEDS];
    SeedLoad loads[MANY_SEEDS];
    size_t count;
} EventRuns;

static SeedLoad load_of(const Outcome *outcome)
{
    return seed_load(outcome->status, outcome->rest_utilisation, outcome->utilisation,
                     outcome->peak_utilisation, outcome->unread);
}

/* Returns whether no more seeds missed than may. Seeds that ran ahead of the one that decides are
 * neither used nor charged for, so the advice does not depend on the number of jobs. */
static bool run_event(Rehearser *rehearser, const Setup *setup, const Event *event, SeedBlock block,
                      Thoroughness how, EventRuns *runs)
{
    size_t seeds = (size_t)rehearser->seed_count;
    size_t allowed = seeds - 1 - demand_rank(seeds);
    double target = rehearser->config->target_utilisation;
    size_t at_rest = 0;
    size_t after = 0;
    size_t during = 0;
    bool holds = true;
    Scenario scenario = setup_scenario(rehearser->config, setup);
    double cost = grid_run_cost(&scenario, event);
    size_t jobs = setup->settings || cost >= WORTH_A_THREAD ? rehearser->crew.jobs : 1;
    size_t done = 0;
    for (runs->count = 0; runs->count < seeds && (holds || how == IN_FULL); runs->count++) {
        if (runs->count == done) {
            /* The first wave is short, since most setups fail at once. */
            size_t ahead = jobs > 1 && done > 0 ? SEEDS_AHEAD_PER_JOB * jobs : jobs;
            int64_t seed = rehearser_first_seed(rehearser, block) + (int64_t)done;
            ahead = MIN(ahead, seeds - done);
            run_wave(rehearser,
                     &(Wave){rehearser, setup, event, seed, runs->outcomes + done, false}, ahead);
            done += ahead;
        }
        rehearser->spent += cost;
        SeedLoad load = runs->loads[runs->count] = load_of(&runs->outcomes[runs->count]);
        at_rest += !load_is_within(load.at_rest, target);
        after += !load_is_within(load.after, target);
        during += !load_is_within(load.peak, 1);
        holds = at_rest <= allowed && after <= allowed && during <= allowed;
    }
    return holds;
}

/* What the seeds stay within, once as many as may miss are left out. */
static double covering_load(const Rehearser *rehearser, const EventRuns *runs, size_t offset)
{
    double values[MANY_SEEDS];
    for (size_t i = 0; i < runs->count; i++) {
        values[i] = G_STRUCT_MEMBER(const double, &runs->loads[i], offset);
    }
    size_t not_run = (size_t)rehearser->seed_count - runs->count;
    return gsl_stats_select(values, 1, runs->count,
                            demand_rank((size_t)rehearser->seed_count) - not_run);
}

static void add_loads(Rehearsal *rehearsal, const Rehearser *rehearser, const Event *event,
                      const EventRuns *runs)
{
    Standing *standing = &rehearsal->standing;
    double at_rest = covering_load(rehearser, runs, offsetof(SeedLoad, at_rest));
    double after = covering_load(rehearser, runs, offsetof(SeedLoad, after));
    double peak = covering_load(rehearser, runs, offsetof(SeedLoad, peak));
    standing->at_rest = fmax(standing->at_rest, at_rest);
    if (after > standing->load) {
        standing->load = after;
        rehearsal->load_event = event;
    }
    if (peak > standing->peak) {
        standing->peak = peak;
        rehearsal->peak_event = event;
    }
    for (size_t i = 0; isinf(after) && i < runs->count; i++) {
        RunStatus status = runs->outcomes[i].status;
        rehearsal->failure = status != RUN_OK ? status : rehearsal->failure;
        rehearsal->unread |= status == RUN_OK && isinf(runs->loads[i].after);
    }
}

static void add_means(Rehearsal *rehearsal, const Event *event, const EventRuns *runs)
{
    Rehearsal sum = {0};
    double count = 0;
    for (const Outcome *run = runs->outcomes; run < runs->outcomes + runs->count; run++) {
        if (run->status != RUN_OK) {
            continue;
        }
        count++;
        sum.members += run->after.members;
        sum.moved += (double)run->moved;
        sum.paused_partition_s += run->timing.clocked ? run->timing.paused_partition_s : 0;
        sum.idle_members += run->after.idle;
        sum.idle_pods += run->idle_workers;
        sum.pod_load += run->worker_utilisation;
        sum.remote_share_leader += run->remote_share_leader;
        sum.remote_share_nearest += run->remote_share_nearest;
        rehearsal->copartitioned =
            fmin(rehearsal->copartitioned, METRIC_COLUMNS[METRIC_COPARTITIONED].value(run));
    }
    if (count > 0 && event->phase_count > 1) {
        rehearsal->moved += sum.moved / count;
        rehearsal->paused_partition_s += sum.paused_partition_s / count;
    }
    if (count > 0 && sum.members / count > rehearsal->members) {
        rehearsal->members = sum.members / count;
        rehearsal->idle_members = sum.idle_members / count;
        rehearsal->idle_pods = sum.idle_pods / count;
        rehearsal->pod_load = sum.pod_load / count;
        rehearsal->remote_share_leader = sum.remote_share_leader / count;
        rehearsal->remote_share_nearest = sum.remote_share_nearest / count;
    }
}

static Rehearsal run_events(Rehearser *rehearser, const Setup *setup, SeedBlock block,
                            Thoroughness how)
{
    Rehearsal rehearsal = {
        .standing = {.pods = setup->pods, .assignor = setup->spec->label, .holds = true},
        .copartitioned = NAN,
        .remote_share_leader = NAN};
    Standing *standing = &rehearsal.standing;
    Scenario scenario = setup_scenario(rehearser->config, setup);
    g_autofree EventRuns *runs = g_new(EventRuns, 1);
    for (guint e = 0; e < rehearser->events->len && (standing->holds || how == IN_FULL); e++) {
        const Event *event = &g_array_index(rehearser->events, Event, e);
        if (grid_obstacle(&scenario, event)) {
            rehearsal.impossible = event;
            standing->holds = false;
            standing->load = INFINITY;
            continue;
        }
        standing->holds &= run_event(rehearser, setup, event, block, how, runs);
        add_loads(&rehearsal, rehearser, event, runs);
        add_means(&rehearsal, event, runs);
        if (event->phase_count > 1 && (!rehearsal.hardest || takes_pods_away(event))) {
            rehearsal.hardest = event;
        }
    }
    if (rehearser->config->joins == JOINS_FALSE) {
        rehearsal.copartitioned = NAN;
    }
    if (isinf(standing->load) && standing->at_rest == 0) {
        standing->at_rest = INFINITY; /* No run got far enough to measure it. */
    }
    if (standing->at_rest >= standing->load) {
        standing->load = standing->at_rest;
        rehearsal.load_event = NULL;
    }
    return rehearsal;
}

/* Only whole rehearsals are remembered: one that stops early costs next to nothing. */
Rehearsal rehearse(Rehearser *rehearser, const Setup *setup, SeedBlock block, Thoroughness how)
{
    g_autofree char *key =
        g_strdup_printf("%p %p %p %d %d %d %a %d", (const void *)setup->shape,
                        (const void *)setup->settings, (const void *)setup->spec, setup->is_static,
                        setup->pods, setup->concurrency, setup->scale, block);
    const Rehearsal *known = g_hash_table_lookup(rehearser->known, key);
    if (known) {
        return *known;
    }
    Rehearsal rehearsal = run_events(rehearser, setup, block, how);
    if (rehearsal.standing.holds || how == IN_FULL) {
        g_hash_table_insert(rehearser->known, g_steal_pointer(&key),
                            g_memdup2(&rehearsal, sizeof rehearsal));
    }
    return rehearsal;
}

Rehearsal rehearse_and_confirm(Rehearser *rehearser, const Setup *setup, Thoroughness how)
{
    Rehearsal chosen = rehearse(rehearser, setup, SEEDS_CHOOSING, how);
    if (!chosen.standing.holds) {
        return chosen;
    }
    Rehearsal confirmed = rehearse(rehearser, setup, SEEDS_CONFIRMING, how);
    bool confirmed_is_worse =
        !confirmed.standing.holds || confirmed.standing.load > chosen.standing.load;
    Rehearsal worse = confirmed_is_worse ? confirmed : chosen;
    const Rehearsal *other = confirmed_is_worse ? &chosen : &confirmed;
    if (other->standing.peak > worse.standing.peak) {
        worse.standing.peak = other->standing.peak;
        worse.peak_event = other->peak_event;
    }
    return worse;
}
