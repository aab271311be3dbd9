#include "regression/rounds.h"

#include <math.h>
#include <string.h>

#include "regression/probes.h"
#include "results/cell_key.h"
#include "sweep/progress.h"

/* A call is the best of its repeats. Short ones get more, as they start with cold caches. */
enum {
    LEAST_REPEATS = 3,
    MOST_REPEATS = 20,
    REPEATS_NS = 200000,
};

/* A program that warms up to this many times its cold speed compiles as it runs. */
static const double COMPILER_GAIN = 3;

typedef struct {
    const GatePrograms *programs;
    const RoundOptions *options;
    Verdicts *verdicts;
    AbWorkspace *workspace;
    bool warm_up;
} RoundTimer;

TimedCell *timed_cell_new(const char *const key[KEY_COUNT])
{
    TimedCell *cell = g_new0(TimedCell, 1);
    memcpy(cell->key, key, sizeof cell->key);
    cell->probes = probes_new();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        cell->times[side] = g_array_new(FALSE, FALSE, sizeof(double));
    }
    return cell;
}

void timed_cell_free(TimedCell *cell)
{
    g_array_unref(cell->probes);
    g_array_unref(cell->times[OLD]);
    g_array_unref(cell->times[NEW]);
    g_free(cell);
}

static bool is_open(const RoundTimer *timer, const TimedCell *cell)
{
    Verdict verdict = verdicts_at(timer->verdicts, cell->judgement)->verdict;
    return verdict == VERDICT_UNDECIDED || verdict == VERDICT_TOO_FEW;
}

static void close_with_failure(const RoundTimer *timer, const TimedCell *cell, Side side,
                               const char *label, RunStatus status)
{
    Judgement *judgement = verdicts_at(timer->verdicts, cell->judgement);
    *judgement =
        judgement_new(cell->key, METRIC_STATUS, side == NEW ? VERDICT_WORSE : VERDICT_BROKEN);
    judgement_set_note(judgement, "%s: %s while timed", SIDE_NAMES[side], STATUS_NAMES[status]);

    if (failure_log_admit(timer->options->failures, label, status)) {
        g_autofree char *path = cell_path(cell->key);
        g_autofree char *description =
            g_strdup_printf("%s: %s while timing %s: %s", label, STATUS_NAMES[status], path,
                            ab_failure(timer->workspace));
        failure_log_save(timer->options->failures, description,
                         program_request(timer->programs->by_side[side])->str);
    }
}

/* NaN if the call fails, which closes the cell. */
static double best_time(const RoundTimer *timer, const TimedCell *cell, guint place, Side side)
{
    const Probe *probe = &g_array_index(cell->probes, Probe, place);
    const AbAssignor *assignor = gate_programs_assignor(timer->programs, side, probe->assignor);
    const AbGroup *group = &probe->request->group;
    Program *program = timer->programs->by_side[side];
    double repeats = CLAMP(REPEATS_NS / fmax(cell->rough_ns, 1), LEAST_REPEATS, MOST_REPEATS);
    program_set_timing(program, (ProgramTiming){timer->warm_up, (int32_t)repeats});
    g_autofree int32_t *owner = g_new(int32_t, group->partition_count + 1);
    AbCall call = {.group = group,
                   .owner = owner,
                   .workspace = timer->workspace,
                   .timeout_ns = timer->options->timeout_ns};
    AbStatus status = ab_assign(assignor, &call);
    if (status != AB_OK) {
        close_with_failure(timer, cell, side, assignor->name, (RunStatus)status);
        return NAN;
    }
    const GArray *times = program_times(program);
    double best = INFINITY;
    for (guint i = 0; i < times->len; i++) {
        best = fmin(best, (double)g_array_index(times, int64_t, i));
    }
    return best;
}

static Side coin_toss(void)
{
    return g_random_boolean() ? OLD : NEW;
}

static Side other_side(Side side)
{
    return side == OLD ? NEW : OLD;
}

static void time_cell(const RoundTimer *timer, TimedCell *cell)
{
    double means[SIDE_COUNT] = {0};
    for (guint probe = 0; probe < cell->probes->len; probe++) {
        Side side = coin_toss();
        for (int turn = 0; turn < SIDE_COUNT; turn++, side = other_side(side)) {
            means[side] += best_time(timer, cell, probe, side) / cell->probes->len;
            if (isnan(means[side])) {
                return;
            }
        }
    }
    g_array_append_val(cell->times[OLD], means[OLD]);
    g_array_append_val(cell->times[NEW], means[NEW]);
}

/* A process that cannot start is reported by its first call. */
static void restart_programs(const GatePrograms *programs)
{
    Side first = coin_toss();
    program_stop(programs->by_side[OLD]);
    program_stop(programs->by_side[NEW]);
    program_start(programs->by_side[first], NULL);
    program_start(programs->by_side[other_side(first)], NULL);
}

static void shuffle(GPtrArray *cells)
{
    for (int left = (int)cells->len; left > 1; left--) {
        int drawn = g_random_int_range(0, left);
        void *cell = cells->pdata[drawn];
        cells->pdata[drawn] = cells->pdata[left - 1];
        cells->pdata[left - 1] = cell;
    }
}

static void run_round(const RoundTimer *timer, GPtrArray *cells)
{
    restart_programs(timer->programs);
    shuffle(cells);
    for (guint c = 0; c < cells->len; c++) {
        time_cell(timer, cells->pdata[c]);
    }
}

/* Warming up takes far longer than a round, so it is for programs that gain by it, as a JVM does.
 * The quickest cell shows that best. These times are no part of any sample. */
static bool gains_from_warm_up(RoundTimer timer, const GPtrArray *cells)
{
    const TimedCell *quickest = cells->pdata[0];
    for (guint c = 1; c < cells->len; c++) {
        const TimedCell *cell = cells->pdata[c];
        quickest = cell->rough_ns < quickest->rough_ns ? cell : quickest;
    }
    double times[2][SIDE_COUNT] = {0};
    for (int warm = 0; warm < 2; warm++) {
        timer.warm_up = warm;
        restart_programs(timer.programs);
        for (Side side = 0; side < SIDE_COUNT && is_open(&timer, quickest); side++) {
            times[warm][side] = best_time(&timer, quickest, 0, side);
        }
    }
    return times[false][OLD] > COMPILER_GAIN * times[true][OLD] ||
           times[false][NEW] > COMPILER_GAIN * times[true][NEW];
}

static void look_at_cell(const RoundTimer *timer, const TimedCell *cell)
{
    Judgement *judgement = verdicts_at(timer->verdicts, cell->judgement);
    PValues earlier = judgement->evidence;
    *judgement = judgement_of_times(cell->key, &g_array_index(cell->times[OLD], double, 0),
                                    &g_array_index(cell->times[NEW], double, 0),
                                    cell->times[OLD]->len, timer->verdicts->criteria.threshold);
    judgement->evidence =
        sequential_test_combine(timer->options->looks, earlier, judgement->evidence);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (median_of(&g_array_index(cell->times[side], double, 0), cell->times[side]->len) <= 1) {
            *judgement = judgement_new(cell->key, METRIC_ASSIGN_NS, VERDICT_MISSING);
            judgement_set_note(judgement, "%s reports no time; see --no-time", SIDE_NAMES[side]);
        }
    }
}

static void drop_closed(const RoundTimer *timer, GPtrArray *cells)
{
    for (guint c = cells->len; c-- > 0;) {
        if (!is_open(timer, cells->pdata[c])) {
            g_ptr_array_remove_index_fast(cells, c);
        }
    }
}

static void look(const RoundTimer *timer, GPtrArray *cells)
{
    for (guint c = 0; c < cells->len; c++) {
        look_at_cell(timer, cells->pdata[c]);
    }
    verdicts_decide(timer->verdicts);
    drop_closed(timer, cells);
}

void rounds_run(const GatePrograms *programs, const GPtrArray *cells, const RoundOptions *options,
                Verdicts *verdicts)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint c = 0; c < cells->len; c++) {
        TimedCell *cell = cells->pdata[c];
        Judgement judgement = judgement_new(cell->key, METRIC_ASSIGN_NS, VERDICT_UNDECIDED);
        cell->judgement = verdicts->judgements->len;
        g_array_append_val(verdicts->judgements, judgement);
        g_ptr_array_add(open, cell);
    }
    RoundTimer timer = {programs, options, verdicts, .workspace = ab_workspace_new()};
    timer.warm_up = options->warm_up == WARM_UP_AUTO ? gains_from_warm_up(timer, cells)
                                                     : options->warm_up == WARM_UP_YES;
    verdicts->warmed_up = timer.warm_up;
    drop_closed(&timer, open);
    for (int goal = options->looks.first; goal > 0 && open->len > 0;
         goal = sequential_test_next(options->looks, goal)) {
        Progress progress = progress_start();
        progress.noun = "rounds";
        for (int before = verdicts->rounds; verdicts->rounds < goal && open->len > 0;) {
            progress_show(&progress, (double)(verdicts->rounds - before) / (goal - before),
                          verdicts->rounds, goal);
            run_round(&timer, open);
            drop_closed(&timer, open);
            verdicts->rounds++;
        }
        progress_erase(&progress);
        look(&timer, open);
    }
    ab_workspace_free(timer.workspace);
}
