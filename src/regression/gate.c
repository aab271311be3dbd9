#include "regression/gate.h"

#include <math.h>

#include "model/workspace.h"
#include "regression/probes.h"
#include "regression/quality.h"
#include "regression/stats/holm.h"
#include "results/manifest.h"
#include "sweep/job.h"
#include "sweep/progress.h"

enum {
    LEAST_PROBES = 2,
    DEADLINE_SLACK_NS = 1000000, /* So that no call is cut off while some budget is left. */
};

typedef struct {
    const GatePrograms *programs;
    const GateOptions *options;
    Verdicts *verdicts;
    RunComparer *comparer;
    GArray *runs[SIDE_COUNT]; /* Of the cell under way, which can span batches. */
    GPtrArray *timed_cells;
} Gate;

static bool is_timed(const GateOptions *options)
{
    return !options->criteria.no_time && options->criteria.metrics & metrics_of_cost();
}

bool gate_check_settings(const Config *config, const Census *census, const GateOptions *options,
                         GError **error)
{
    if (census->cells == 0) {
        return fail_input(error, "%s: every cell is skipped, so there is nothing to judge",
                          config->path);
    }
    if (!is_timed(options)) {
        return !options->criteria.metrics || config->seed_count >= pairs_needed(1) ||
               fail_input(error,
                          "%s: seeds: with %lld, no cell could ever reach significance; use %d or "
                          "more",
                          config->path, (long long)config->seed_count,
                          quality_seeds_needed(census->cells, options->criteria.metrics));
    }
    return options->rounds.looks.last >= LEAST_PAIRS ||
           fail_input(error,
                      "with at most %d rounds, no cell could ever reach significance; use --rounds "
                      "%d or more",
                      options->rounds.looks.last, LEAST_PAIRS);
}

static SeedRun seed_run_of(int64_t seed, const Outcome *outcome)
{
    double metrics[METRIC_COUNT];
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        metrics[m] = outcome->status == RUN_OK ? METRIC_COLUMNS[m].value(outcome) : NAN;
    }
    return seed_run_new(seed, outcome->status, metrics);
}

static double mean_calls(const GArray *runs)
{
    double sum = 0;
    double count = 0;
    for (guint i = 0; i < runs->len; i++) {
        const SeedRun *run = &g_array_index(runs, SeedRun, i);
        if (run->status == RUN_OK) {
            sum += run->metrics[METRIC_ASSIGN_CALLS];
            count++;
        }
    }
    return sum / count;
}

static bool runs_out_of_time(const Gate *gate)
{
    Budget budget = gate->options->rounds.budget;
    if (budget_has_run_out(budget)) {
        gate->verdicts->spent_budget = budget.seconds;
        gate->verdicts->is_cut_short = true;
    }
    return gate->verdicts->is_cut_short;
}

/* False if the run fails this time. */
static bool add_probes(const Gate *gate, TimedCell *cell, Family family, const Event *event,
                       guint place)
{
    guint before = cell->probes->len;
    family.scenario.seed = g_array_index(gate->runs[OLD], SeedRun, place).seed;
    probes_record(cell->probes, &family, event, gate->programs->externals,
                  gate->options->rounds.timeout_ns);
    return cell->probes->len > before;
}

/* A few usual seeds stand for all the usual ones, and each odd seed for itself. */
static bool choose_probes(const Gate *gate, TimedCell *cell, Family family, const Event *event)
{
    g_auto(ProbeSeeds) seeds = probe_seeds_choose(gate->runs);
    double seed_share = 1 / fmax(seeds.usual->len + seeds.odd->len, 1);
    for (guint i = 0; i < seeds.usual->len && cell->probes->len < LEAST_PROBES; i++) {
        guint place = g_array_index(seeds.usual, guint, i);
        cell->rough_ns =
            fmax(g_array_index(gate->runs[OLD], SeedRun, place).metrics[METRIC_ASSIGN_NS],
                 g_array_index(gate->runs[NEW], SeedRun, place).metrics[METRIC_ASSIGN_NS]);
        if (!add_probes(gate, cell, family, event, place)) {
            return false;
        }
    }
    cell->usual_probes = cell->probes->len;
    probes_share_out(cell->probes, 0, seed_share * seeds.usual->len);
    for (guint i = 0; i < seeds.odd->len; i++) {
        guint first = cell->probes->len;
        if (!add_probes(gate, cell, family, event, g_array_index(seeds.odd, guint, i))) {
            return false;
        }
        probes_share_out(cell->probes, first, seed_share);
    }
    return true;
}

/* The requests are those that the old side met, so `family` and `event` are the old side's. */
static void plan_timing(Gate *gate, const char *const key[KEY_COUNT], Family family,
                        const Event *event)
{
    TimedCell *cell = timed_cell_new(key);
    cell->calls = mean_calls(gate->runs[OLD]);
    bool repeatable = choose_probes(gate, cell, family, event);
    if (!repeatable && !runs_out_of_time(gate)) {
        Judgement judgement = judgement_new(key, METRIC_ASSIGN_NS, VERDICT_BROKEN);
        judgement_set_note(&judgement, "old failed when a run was repeated");
        g_array_append_val(gate->verdicts->judgements, judgement);
    }
    if (repeatable && cell->probes->len > 0) {
        g_ptr_array_add(gate->timed_cells, cell);
    } else {
        timed_cell_free(cell);
    }
}

static void finish_cell(Gate *gate, const Family *old_family, guint event)
{
    const Config *config = gate->programs->config;
    Family as_listed = grid_family(config, old_family->number);
    const char *key[KEY_COUNT];
    grid_key(key, &as_listed, grid_event(config, event), config);
    run_comparer_add_cell(gate->comparer, key, gate->runs[OLD], gate->runs[NEW]);
    if (is_timed(gate->options)) {
        plan_timing(gate, key, *old_family, grid_event(gate->programs->configs[OLD], event));
    }
    g_array_set_size(gate->runs[OLD], 0);
    g_array_set_size(gate->runs[NEW], 0);
}

/* `batches` are the same batch, run by each side. */
static void collect_batch(Gate *gate, Batch *const batches[SIDE_COUNT])
{
    const Config *config = gate->programs->configs[OLD];
    const Batch *batch = batches[OLD];
    int64_t end = batch->first_seed + batch->seed_count;
    for (guint e = 0; e < batch->event_count; e++) {
        const Event *event = grid_event(config, batch->first_event + e);
        if (grid_obstacle(&batch->family.scenario, event)) {
            continue;
        }
        for (Side side = 0; side < SIDE_COUNT; side++) {
            for (int64_t seed = batch->first_seed; seed < end; seed++) {
                SeedRun run = seed_run_of(seed, batch_outcome(batches[side], e, seed));
                g_array_append_val(gate->runs[side], run);
            }
        }
        if (end == config->first_seed + config->seed_count) {
            finish_cell(gate, &batch->family, batch->first_event + e);
        }
    }
}

static void compare_quality(Gate *gate, const Census *census)
{
    Config *const *configs = gate->programs->configs;
    g_autoptr(GPtrArray) externals = g_ptr_array_new();
    g_ptr_array_add(externals, gate->programs->externals);
    SweepOptions sweep = {.jobs = 1,
                          .timeout_ns = gate->options->rounds.timeout_ns,
                          .externals = externals,
                          .failures = gate->options->rounds.failures};
    g_autoptr(Timeouts) old_timeouts = timeouts_new(configs[OLD], configs[OLD]->seed_count);
    g_autoptr(Timeouts) new_timeouts = timeouts_new(configs[NEW], configs[NEW]->seed_count);
    g_autoptr(Job) old_job = job_new(0, configs[OLD], &sweep, old_timeouts);
    g_autoptr(Job) new_job = job_new(0, configs[NEW], &sweep, new_timeouts);
    Progress progress = progress_start();
    progress.noun = "cells";
    progress.in_logs = true;
    double cost_done = 0;
    for (BatchCursor cursors[SIDE_COUNT] = {0};;) {
        g_autoptr(Batch) old = batch_next(configs[OLD], &cursors[OLD]);
        g_autoptr(Batch) new = batch_next(configs[NEW], &cursors[NEW]);
        if (!old) {
            break;
        }
        for (int64_t seed = old->first_seed;
             seed < old->first_seed + old->seed_count && !runs_out_of_time(gate); seed++) {
            job_run_seed(old_job, old, seed);
            job_run_seed(new_job, new, seed);
            cost_done += old->seed_cost;
            progress_show(&progress, cost_done / census->cost, gate->verdicts->cells,
                          census->cells);
        }
        if (runs_out_of_time(gate)) {
            break;
        }
        collect_batch(gate, (Batch *[]){old, new});
    }
    progress_erase(&progress);
    run_comparer_finish(gate->comparer);
}

static void compare_time(const Gate *gate)
{
    Verdicts *verdicts = gate->verdicts;
    /* No test has been decided yet, so these verdicts are all of runs that failed. */
    if (verdicts_count(verdicts, VERDICT_WORSE) + verdicts_count(verdicts, VERDICT_BROKEN) > 0) {
        g_ptr_array_add(verdicts->warnings, g_strdup("nothing was timed, as runs failed"));
    } else if (gate->timed_cells->len > 0) {
        rounds_run(gate->programs, gate->timed_cells, &gate->options->rounds, verdicts);
    } else {
        g_ptr_array_add(verdicts->warnings, g_strdup("no cell has a call that could be timed"));
    }
}

static bool add_replays(const Gate *gate, GError **error)
{
    Note programs[SIDE_COUNT];
    g_autoptr(GPtrArray) externals = g_ptr_array_new();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        programs[side] = (Note){(char *)SIDE_NAMES[side], (char *)gate->programs->commands[side]};
        g_ptr_array_add(externals, &programs[side]);
    }
    const Config *config = gate->programs->config;
    Origin origin = {config->path, config->text, externals, .by_side = true};
    return replay_add_commands(gate->verdicts, (Origin[]){origin, origin},
                               &gate->options->replaying, error);
}

Verdicts *gate_run(const GatePrograms *programs, const Census *census, const GateOptions *options,
                   GError **error)
{
    g_autoptr(Verdicts) verdicts =
        verdicts_new(programs->commands[OLD], programs->commands[NEW], options->criteria);
    g_autoptr(RunComparer) comparer = run_comparer_new(verdicts, !is_timed(options));
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(SeedRun));
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof(SeedRun));
    g_autoptr(GPtrArray) timed_cells =
        g_ptr_array_new_with_free_func((GDestroyNotify)timed_cell_free);
    Gate gate = {programs, options, verdicts, comparer, {old, new}, timed_cells};
    Budget budget = options->rounds.budget;
    for (Side side = 0; side < SIDE_COUNT && budget.is_firm; side++) {
        program_set_deadline(programs->by_side[side], (int64_t)(1e9 * budget_left(budget)) +
                                                          ab_now_ns() + DEADLINE_SLACK_NS);
    }
    compare_quality(&gate, census);
    if (is_timed(options) && !verdicts->is_cut_short) {
        compare_time(&gate);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        verdicts->versions[side] = g_strdup(program_version(programs->by_side[side]));
    }
    verdicts_decide(verdicts);
    verdicts_sort(verdicts);
    return add_replays(&gate, error) ? g_steal_pointer(&verdicts) : NULL;
}
