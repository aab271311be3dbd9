#include "regression/timed_cell.h"

#include <math.h>
#include <string.h>

#include "model/workspace.h"
#include "protocol/warm_up.h"
#include "regression/probes.h"
#include "results/cell_key.h"

/* A round makes enough calls to meet a cost that few of them pay, but it makes them in a short
 * time, so that other processes interrupt few rounds. */
static const double USUAL_NS = 1e6;
static const double MOST_NS = 50e6;

enum {
    USUAL_CALLS = 100,
    MOST_CALLS = 500,
    LEAST_REPEATS = 5,
};

static const double WARM_UP_WINDOW_NS = 40e6;

/* A compiling runtime warms up to this many times its speed, and its first call loads code for at
 * least this long. Noise seldom mimics both. */
static const double COMPILER_GAIN = 2;
static const double LOADING_NS = 500e3;

TimedCell *timed_cell_new(const char *const key[KEY_COUNT])
{
    TimedCell *cell = g_new0(TimedCell, 1);
    memcpy(cell->key, key, sizeof cell->key);
    cell->probes = probes_new();
    return cell;
}

void timed_cell_free(TimedCell *cell)
{
    g_array_unref(cell->probes);
    g_free(cell);
}

/* One request to one side. It shares nothing with the other side's, so both can run at once. */
typedef struct {
    const AbAssignor *assignor;
    AbCall call;
    int32_t repeat;
    AbStatus status;
    CallCost cost;
} Burst;

static Burst burst_of(const TimedCell *cell, const Caller *caller, guint place, Side side,
                      int32_t repeat)
{
    const Probe *probe = &g_array_index(cell->probes, Probe, place);
    return (Burst){.assignor = gate_programs_assignor(caller->programs, side, probe->assignor),
                   .call = {.group = &probe->request->group,
                            .workspace = caller->workspaces[side],
                            .timeout_ns = caller->timeout_ns},
                   .repeat = repeat};
}

static void *run_burst(void *data)
{
    Burst *burst = data;
    g_autofree int32_t *owner = g_new(int32_t, burst->call.group->partition_count + 1);
    AbCall call = burst->call;
    call.owner = owner;
    burst->status = program_repeat(burst->assignor, &call, burst->repeat, &burst->cost);
    return NULL;
}

static void record_failure(TimedCell *cell, const Caller *caller, Side side, const Burst *burst)
{
    const char *label = burst->assignor->name;
    RunStatus status = (RunStatus)burst->status;
    Judgement judgement =
        judgement_new(cell->key, METRIC_STATUS, side == NEW ? VERDICT_WORSE : VERDICT_BROKEN);
    judgement_set_note(&judgement, "%s: %s while timed", SIDE_NAMES[side], STATUS_NAMES[status]);
    g_array_append_val(caller->verdicts->judgements, judgement);
    cell->has_failed = true;

    if (failure_log_admit(caller->failures, label, status)) {
        g_autofree char *path = cell_path(cell->key);
        g_autofree char *description =
            g_strdup_printf("%s: %s while timing %s: %s", label, STATUS_NAMES[status], path,
                            ab_failure(burst->call.workspace));
        failure_log_save(caller->failures, description,
                         program_request(caller->programs->by_side[side])->str);
    }
}

/* Puts a probe to both sides: at once, or else one after the other in random order. False if the
 * cell has failed, or the budget has run out. A failure of both is the old side's, so that it is no
 * regression. */
static bool ask_both(TimedCell *cell, const Caller *caller, guint place, int32_t repeat,
                     bool at_once, CallCost costs[SIDE_COUNT])
{
    if (cell->has_failed || budget_has_run_out(caller->budget)) {
        return false;
    }
    Burst bursts[SIDE_COUNT] = {burst_of(cell, caller, place, OLD, repeat),
                                burst_of(cell, caller, place, NEW, repeat)};
    Side first = g_random_boolean() ? OLD : NEW;
    Burst *second = &bursts[first == OLD ? NEW : OLD];
    GThread *thread = at_once ? g_thread_new("warm-up", run_burst, second) : NULL;
    run_burst(&bursts[first]);
    if (thread) {
        g_thread_join(thread);
    } else {
        run_burst(second);
    }
    if (budget_has_run_out(caller->budget)) {
        return false;
    }
    for (Side side = 0; side < SIDE_COUNT && !cell->has_failed; side++) {
        costs[side] = bursts[side].cost;
        if (bursts[side].status != AB_OK) {
            record_failure(cell, caller, side, &bursts[side]);
        }
    }
    return !cell->has_failed;
}

void timed_cell_prime(TimedCell *cell, const Caller *caller)
{
    CallCost costs[SIDE_COUNT];
    ask_both(cell, caller, 0, 1, false, costs);
}

/* The sum of the sides' typical times over the usual probes; NaN if the cell has failed. */
static double run_batch(TimedCell *cell, const Caller *caller, int32_t repeat)
{
    double sum = 0;
    for (guint place = 0; place < cell->usual_probes; place++) {
        CallCost costs[SIDE_COUNT];
        if (!ask_both(cell, caller, place, repeat, true, costs)) {
            return NAN;
        }
        sum += costs[OLD].typical_ns + costs[NEW].typical_ns;
    }
    return sum;
}

bool timed_cell_warm_up(TimedCell *cell, const Caller *caller, int64_t limit_ns)
{
    double cold_ns = run_batch(cell, caller, 1);
    /* A batch's time is that of both sides, so the window is too. */
    WarmUp warm_up = warm_up_start(SIDE_COUNT * WARM_UP_WINDOW_NS, limit_ns, cold_ns);
    for (int32_t calls = 0; !cell->has_failed && !budget_has_run_out(caller->budget) &&
                            (calls = warm_up_next(&warm_up)) > 0;) {
        warm_up_record(&warm_up, calls, run_batch(cell, caller, calls));
    }
    cell->rough_ns = fmin(cell->rough_ns, warm_up.best_ns / SIDE_COUNT / cell->usual_probes);
    return warm_up.first_ns > COMPILER_GAIN * warm_up.best_ns &&
           cold_ns > warm_up.best_ns + LOADING_NS;
}

/* The number is drawn, so that no cost that recurs every so many calls keeps in step with it. */
static int32_t choose_repeats(const TimedCell *cell, int passes)
{
    double rough_ns = fmax(cell->rough_ns, 1);
    double calls = fmin(CLAMP(USUAL_NS / rough_ns, USUAL_CALLS, MOST_CALLS), MOST_NS / rough_ns);
    int32_t repeats = MAX((int32_t)(calls / cell->usual_probes / passes), LEAST_REPEATS);
    return repeats + g_random_int_range(0, repeats / 4 + 1);
}

/* Fills each side's figures for one pass: the typical call of the usual probes, the mean of all by
 * their shares, and the slowest of all calls. */
static bool measure_pass(TimedCell *cell, const Caller *caller, int passes,
                         CallCost sums[SIDE_COUNT])
{
    for (guint place = 0; place < cell->probes->len; place++) {
        bool is_usual = place < cell->usual_probes;
        int32_t repeats = is_usual ? choose_repeats(cell, passes) : LEAST_REPEATS;
        double share = g_array_index(cell->probes, Probe, place).share;
        CallCost costs[SIDE_COUNT];
        if (!ask_both(cell, caller, place, repeats, false, costs)) {
            return false;
        }
        for (Side side = 0; side < SIDE_COUNT; side++) {
            sums[side].typical_ns += is_usual ? costs[side].typical_ns / cell->usual_probes : 0;
            sums[side].mean_ns += costs[side].mean_ns * share;
            sums[side].max_ns = fmax(sums[side].max_ns, costs[side].max_ns);
            sums[side].bytes += costs[side].bytes * share;
        }
    }
    return true;
}

void timed_cell_measure(TimedCell *cell, const Caller *caller, int round, int passes)
{
    double figures[SIDE_COUNT][METRIC_COUNT];
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        bool is_sum = m == METRIC_ASSIGN_TOTAL_NS || m == METRIC_ASSIGN_BYTES;
        figures[OLD][m] = figures[NEW][m] = is_sum ? 0 : NAN;
    }
    for (int pass = 0; pass < passes; pass++) {
        CallCost costs[SIDE_COUNT] = {0};
        if (!measure_pass(cell, caller, passes, costs)) {
            return;
        }
        for (Side side = 0; side < SIDE_COUNT; side++) {
            double *of = figures[side];
            /* A neighbour on the machine can only slow a pass down. */
            of[METRIC_ASSIGN_NS] = fmin(of[METRIC_ASSIGN_NS], costs[side].typical_ns);
            of[METRIC_ASSIGN_MAX_NS] = fmax(of[METRIC_ASSIGN_MAX_NS], costs[side].max_ns);
            of[METRIC_ASSIGN_TOTAL_NS] += costs[side].mean_ns * cell->calls / passes;
            of[METRIC_ASSIGN_BYTES] += costs[side].bytes / passes;
        }
    }
    cost_cell_add(cell->costs, round, figures[OLD], figures[NEW]);
    cell->rough_ns = fmax(figures[OLD][METRIC_ASSIGN_NS], figures[NEW][METRIC_ASSIGN_NS]);
}
