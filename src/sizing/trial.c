#include "sizing/trial.h"

#include <math.h>

#include "config/grid.h"

enum {
    SEEDS_AHEAD_PER_JOB = 4,
    FEWEST_CLOCKED_SEEDS = 2,
};

/* Without a delay target, the clock checks a finalist on as many seeds as cost this. */
static const double CLOCKED_TRIAL = 4e5;
/* Without the clock, a run that costs less than this is over before a thread has started. */
static const double WORTH_A_THREAD = 2e4;

/* The runs of one event so far. */
typedef struct {
    Outcome outcomes[MANY_SEEDS];
    SeedLoad loads[MANY_SEEDS];
    size_t count;
} EventRuns;

static SeedLoad load_of(const Outcome *outcome)
{
    return seed_load(outcome->status, outcome->rest.utilisation, outcome->utilisation,
                     outcome->peak_utilisation, outcome->unread);
}

static double p99_of(const Outcome *outcome)
{
    return outcome->status == RUN_OK && !isnan(outcome->rest.p99_s) ? outcome->rest.p99_s
                                                                    : INFINITY;
}

static double clocked_delay_of(const Outcome *outcome)
{
    return outcome->status == RUN_OK ? outcome->timing.worst_delay_s : INFINITY;
}

/* No setup could keep the wait within the target through an outage that is as long. */
static bool judges_delay(const TrialRunner *runner, const Event *event)
{
    return runner->is_clocked && runner->goal.delay_s > event_outage_s(event);
}

/* The seeds that have missed each part of the goal so far. Each part may miss in different ones. */
typedef struct {
    size_t at_rest;
    size_t after;
    size_t during;
    size_t p99;
    size_t delay;
} Misses;

static void count_misses(const TrialRunner *runner, const Event *event, const Outcome *outcome,
                         Misses *misses)
{
    SeedLoad load = load_of(outcome);
    misses->at_rest += !goal_allows_loads(runner->goal, load.at_rest, 0);
    misses->after += !goal_allows_loads(runner->goal, load.after, 0);
    misses->during += !goal_allows_loads(runner->goal, 0, load.peak);
    misses->p99 += runner->goal.p99_s > 0 && p99_of(outcome) > runner->goal.p99_s;
    misses->delay +=
        judges_delay(runner, event) && !goal_allows_delay(runner->goal, clocked_delay_of(outcome));
}

static void note_misses(Trial *trial, const TrialRunner *runner, Misses misses)
{
    size_t allowed = seeds_that_may_miss((size_t)runner->seed_count);
    trial->misses_load |= MAX(MAX(misses.at_rest, misses.after), misses.during) > allowed;
    trial->misses_p99 |= misses.p99 > allowed;
    trial->misses_delay |= misses.delay > allowed;
    trial->result.holds &= !trial->misses_load && !trial->misses_p99 && !trial->misses_delay;
}

static size_t seeds_to_run(const TrialRunner *runner, const Setup *setup)
{
    double all = (double)runner->seed_count;
    if (!runner->is_clocked || runner->goal.delay_s > 0) {
        return (size_t)all;
    }
    return (size_t)fmin(
        all, fmax(FEWEST_CLOCKED_SEEDS, CLOCKED_TRIAL / trial_runner_seed_cost(runner, setup)));
}

/* The first wave is short, since most setups fail at once. */
static size_t wave_size(const TrialRunner *runner, double cost, size_t done)
{
    size_t jobs = runner->is_clocked || cost >= WORTH_A_THREAD ? runner->jobs.count : 1;
    return jobs > 1 && done > 0 ? SEEDS_AHEAD_PER_JOB * jobs : jobs;
}

/* To Kafka's own assignors, members that subscribe alike can take each other's places, so at rest
 * their ids cannot change the loads. Nor can racks that each hold every partition. The order of the
 * topics matters only to the coordinator's uniform assignor; the others go by their names. */
static bool seeds_share_one_run(const TrialRunner *runner, const Setup *setup)
{
    const Shape *shape = setup->shape;
    if (!runner->is_at_rest || setup->settings || !setup->spec->assignor) {
        return false;
    }
    const Descriptor *assignor = descriptor_of(setup->spec->label);
    bool follows_topic_order =
        assignor->protocol == AB_KIP848 && !(assignor->traits & TRAIT_SPREADS_TOPICS);
    bool alike = assignor->namesake && assignor->namesake->assignor.kafka_class &&
                 shape->subscriptions == SUBSCRIBE_SAME && shape->replicas == shape->rack_count &&
                 shape->traffic.skew == 0 &&
                 (shape_topic_count(shape) == 1 || !follows_topic_order);
    for (int32_t t = 0; alike && t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        alike = topic->least == topic->most && topic->traffic.skew == 0;
    }
    return alike;
}

/* Notes in the trial whether more seeds missed than may. A wave grows with the jobs, so the seeds
 * that ran ahead of the deciding one are neither used nor charged for. */
static void run_event(TrialRunner *runner, const Setup *setup, const Event *event, SeedBlock block,
                      Thoroughness how, EventRuns *runs, Trial *trial)
{
    size_t seeds = seeds_to_run(runner, setup);
    Scenario scenario = setup_scenario(runner->config, setup);
    double cost = grid_run_cost(&scenario, event);
    Misses misses = {0};
    bool gives_up = false;
    bool share_one_run = seeds_share_one_run(runner, setup);
    size_t done = 0;
    for (runs->count = 0; runs->count < seeds && !gives_up; runs->count++) {
        if (runs->count == done && done > 0 && share_one_run) {
            runs->outcomes[done++] = runs->outcomes[0];
        } else if (runs->count == done) {
            size_t ahead = MIN(wave_size(runner, cost, done), seeds - done);
            int64_t seed = trial_runner_first_seed(runner, block) + (int64_t)done;
            trial_runner_run_seeds(runner, setup, event, seed, ahead, runs->outcomes + done);
            done += ahead;
        }
        runner->spent += cost;
        runs->loads[runs->count] = load_of(&runs->outcomes[runs->count]);
        count_misses(runner, event, &runs->outcomes[runs->count], &misses);
        note_misses(trial, runner, misses);
        gives_up = !trial->result.holds && how == UNTIL_IT_FAILS;
    }
}

/* What the seeds stay within, once as many as may miss are left out. */
static double cover(const TrialRunner *runner, double *values, size_t count)
{
    size_t not_run = (size_t)runner->seed_count - count;
    size_t rank = seeds_covering_rank((size_t)runner->seed_count);
    return gsl_stats_select(values, 1, count, rank > not_run ? rank - not_run : 0);
}

static double covering_load(const TrialRunner *runner, const EventRuns *runs, size_t offset)
{
    double values[MANY_SEEDS];
    for (size_t i = 0; i < runs->count; i++) {
        values[i] = G_STRUCT_MEMBER(const double, &runs->loads[i], offset);
    }
    return cover(runner, values, runs->count);
}

static double covering_figure(const TrialRunner *runner, const EventRuns *runs,
                              double (*figure)(const Outcome *outcome))
{
    double values[MANY_SEEDS];
    for (size_t i = 0; i < runs->count; i++) {
        values[i] = figure(&runs->outcomes[i]);
    }
    return cover(runner, values, runs->count);
}

static void add_delays(Trial *trial, const TrialRunner *runner, const Event *event,
                       const EventRuns *runs)
{
    if (runner->config->p99_target > 0) {
        trial->result.p99_s = fmax(trial->result.p99_s, covering_figure(runner, runs, p99_of));
    }
    double delay =
        judges_delay(runner, event) ? covering_figure(runner, runs, clocked_delay_of) : 0;
    if (delay > trial->result.delay_s) {
        trial->result.delay_s = delay;
        trial->delay_event = event;
    }
}

static void add_loads(Trial *trial, const TrialRunner *runner, const Event *event,
                      const EventRuns *runs)
{
    LoadResult *result = &trial->result;
    double at_rest = covering_load(runner, runs, offsetof(SeedLoad, at_rest));
    double after = covering_load(runner, runs, offsetof(SeedLoad, after));
    double peak = covering_load(runner, runs, offsetof(SeedLoad, peak));
    result->at_rest = fmax(result->at_rest, at_rest);
    if (after > result->load) {
        result->load = after;
        trial->load_event = event;
    }
    if (peak > result->peak) {
        result->peak = peak;
        trial->peak_event = event;
    }
    for (size_t i = 0; isinf(after) && i < runs->count; i++) {
        RunStatus status = runs->outcomes[i].status;
        trial->failure = status != RUN_OK ? status : trial->failure;
        trial->unread |= status == RUN_OK && isinf(runs->loads[i].after);
    }
}

static void add_means(Trial *trial, const Event *event, const EventRuns *runs)
{
    Trial sum = {0};
    double count = 0;
    for (const Outcome *run = runs->outcomes; run < runs->outcomes + runs->count; run++) {
        if (run->status != RUN_OK) {
            continue;
        }
        count++;
        sum.members += run->after.members;
        sum.moved += (double)run->moved;
        sum.revoked += (double)run->revoked;
        sum.idle_members += run->after.idle;
        sum.idle_pods += run->idle_workers;
        sum.pod_load += run->worker_utilisation;
        sum.remote_share_leader += run->remote_share_leader;
        sum.remote_share_nearest += run->remote_share_nearest;
        trial->copartitioned =
            fmin(trial->copartitioned, METRIC_COLUMNS[METRIC_COPARTITIONED].value(run));
    }
    if (count > 0 && event->phase_count > 1) {
        trial->moved += sum.moved / count;
        trial->revoked += sum.revoked / count;
    }
    if (count > 0 && sum.members / count > trial->members) {
        trial->members = sum.members / count;
        trial->idle_members = sum.idle_members / count;
        trial->idle_pods = sum.idle_pods / count;
        trial->pod_load = sum.pod_load / count;
        trial->remote_share_leader = sum.remote_share_leader / count;
        trial->remote_share_nearest = sum.remote_share_nearest / count;
    }
}

static Trial run_events(TrialRunner *runner, const Setup *setup, SeedBlock block, Thoroughness how)
{
    Trial trial = {.result = {.pods = setup->pods, .assignor = setup->spec->label, .holds = true},
                   .copartitioned = NAN,
                   .remote_share_leader = NAN};
    LoadResult *result = &trial.result;
    Scenario scenario = setup_scenario(runner->config, setup);
    g_autofree EventRuns *runs = g_new(EventRuns, 1);
    for (guint e = 0; e < runner->events->len && (result->holds || how == IN_FULL); e++) {
        const Event *event = &g_array_index(runner->events, Event, e);
        if (grid_obstacle(&scenario, event)) {
            trial.impossible = event;
            trial.misses_load = true;
            result->holds = false;
            result->load = INFINITY;
            continue;
        }
        run_event(runner, setup, event, block, how, runs, &trial);
        add_delays(&trial, runner, event, runs);
        add_loads(&trial, runner, event, runs);
        add_means(&trial, event, runs);
        if (event->phase_count > 1 && (!trial.hardest || event_takes_pods_away(event))) {
            trial.hardest = event;
        }
    }
    if (runner->config->joins == JOINS_FALSE || runner->config->is_streams) {
        trial.copartitioned = NAN;
    }
    if (isinf(result->load) && result->at_rest == 0) {
        result->at_rest = INFINITY; /* No run got far enough to measure it. */
    }
    if (result->at_rest >= result->load) {
        result->load = result->at_rest;
        trial.load_event = NULL;
    }
    return trial;
}

/* Only whole trials of loads are remembered. One that stops early costs next to nothing. */
Trial trial_run(TrialRunner *runner, const Setup *setup, SeedBlock block, Thoroughness how)
{
    block = seeds_share_one_run(runner, setup) ? SEEDS_CHOOSING : block;
    g_autofree char *key =
        g_strdup_printf("%p %p %p %d %d %d %d %a %d %d %a %a", (const void *)setup->shape,
                        (const void *)setup->settings, (const void *)setup->spec, setup->is_static,
                        setup->pods, setup->concurrency, setup->topic_size, setup->scale, block,
                        runner->is_clocked, runner->goal.load, runner->goal.p99_s);
    const Trial *known = g_hash_table_lookup(runner->known, key);
    if (known) {
        return *known;
    }
    Trial trial = run_events(runner, setup, block, how);
    if (runner->on_trial) {
        runner->on_trial(runner->on_trial_data);
    }
    if (how == IN_FULL || (how == UNTIL_IT_FAILS && trial.result.holds)) {
        g_hash_table_insert(runner->known, g_steal_pointer(&key), g_memdup2(&trial, sizeof trial));
    }
    return trial;
}

/* Of each figure, the worse. */
static Trial worse_of(const Trial *first, const Trial *second)
{
    bool second_is_worse = !second->result.holds || second->result.load > first->result.load;
    Trial worse = second_is_worse ? *second : *first;
    const Trial *other = second_is_worse ? first : second;
    if (other->result.peak > worse.result.peak) {
        worse.result.peak = other->result.peak;
        worse.peak_event = other->peak_event;
    }
    if (other->result.delay_s > worse.result.delay_s) {
        worse.result.delay_s = other->result.delay_s;
        worse.delay_event = other->delay_event;
    }
    worse.result.p99_s = fmax(worse.result.p99_s, other->result.p99_s);
    return worse;
}

Trial trial_run_and_confirm(TrialRunner *runner, const Setup *setup, Thoroughness how)
{
    Trial chosen = trial_run(runner, setup, SEEDS_CHOOSING, how);
    if (!chosen.result.holds) {
        return chosen;
    }
    Trial confirmed = trial_run(runner, setup, SEEDS_CONFIRMING, how);
    return worse_of(&chosen, &confirmed);
}

Trial trial_judge(TrialRunner *runner, const Setup *setup)
{
    Trial plain = trial_run_and_confirm(runner, setup, IN_FULL);
    bool may_miss_delay = runner->goal.delay_s > 0 && load_is_within(plain.result.load, 1);
    if (!setup->settings || runner->shuns_clock || !(plain.result.holds || may_miss_delay)) {
        return plain;
    }
    runner->is_clocked = true;
    Trial clocked = seeds_to_run(runner, setup) == (size_t)runner->seed_count
                        ? trial_run_and_confirm(runner, setup, IN_FULL)
                        : trial_run(runner, setup, SEEDS_CHOOSING, IN_FULL);
    runner->is_clocked = false;
    Trial worse = clocked.result.holds ? worse_of(&clocked, &plain) : worse_of(&plain, &clocked);
    worse.misses_load |= plain.misses_load;
    worse.misses_p99 |= plain.misses_p99;
    return worse;
}

bool trial_clock_is_worthwhile(const TrialRunner *runner, const Setup *setup)
{
    return runner->goal.delay_s > 0 ||
           FEWEST_CLOCKED_SEEDS * trial_runner_seed_cost(runner, setup) <= CLOCKED_TRIAL;
}
