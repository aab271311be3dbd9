#include "regression/rounds.h"

#include <math.h>

#include "sweep/progress.h"

/* Once the gate is sure to fail, further rounds only add detail, so they get no more than this. */
static const double DETAIL_SECONDS = 10;

static const double WARM_UP_LIMIT_S = 30;

enum {
    /* Warming up costs far more than measuring, so a warm pair of processes is measured longer. */
    PASSES_WHEN_WARM = 3,
};

typedef struct {
    const RoundOptions *options;
    Verdicts *verdicts;
    Caller caller;
    const GPtrArray *cells;
    GPtrArray *open; /* The cells of the next round. */
    CostCell *whole; /* For the resident size, which is a process's and no cell's. */
    WarmUpChoice warm_up;
    double cell_seconds; /* What the last round took for each of its cells. */
    Progress progress;
} Rounds;

/* The time left is that to the next look, since any look may be the last. */
static void show_progress(Rounds *rounds, guint cells_done)
{
    const RoundOptions *options = rounds->options;
    int done = rounds->verdicts->rounds;
    int goal = options->looks.first;
    while (goal <= done) {
        goal = sequential_test_next(options->looks, goal);
    }
    double seconds =
        rounds->cell_seconds * ((double)(goal - done) * rounds->open->len - cells_done);
    if (options->budget.is_firm || done >= options->looks.first) {
        seconds = fmin(seconds, fmax(budget_left(options->budget), 0));
    }
    g_autofree char *text = g_strdup_printf("round %d of %d, timing %s", done + 1, goal,
                                            amount_of(rounds->open->len, "cell").text);
    progress_tell(&rounds->progress, text, done > 0 ? seconds : NAN);
}

/* A process that cannot start is reported by its first call. */
static void restart_programs(const GatePrograms *programs)
{
    Side first = g_random_boolean() ? OLD : NEW;
    program_stop(programs->by_side[OLD]);
    program_stop(programs->by_side[NEW]);
    program_start(programs->by_side[first], NULL);
    program_start(programs->by_side[first == OLD ? NEW : OLD], NULL);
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

static bool warm_up(const Rounds *rounds, TimedCell *cell)
{
    Budget budget = rounds->options->budget;
    double limit_s = fmin(WARM_UP_LIMIT_S, budget.is_firm ? budget_left(budget) : INFINITY);
    return timed_cell_warm_up(cell, &rounds->caller, (int64_t)(limit_s * 1e9));
}

/* Warming up takes far longer than a round, so it is for programs that gain by it, as a JVM does.
 * The quickest cell shows that best. */
static WarmUpChoice choose_warm_up(const Rounds *rounds)
{
    TimedCell *quickest = rounds->open->pdata[0];
    for (guint c = 1; c < rounds->open->len; c++) {
        TimedCell *cell = rounds->open->pdata[c];
        quickest = cell->rough_ns < quickest->rough_ns ? cell : quickest;
    }
    return warm_up(rounds, quickest) ? WARM_UP_YES : WARM_UP_NO;
}

/* A process that is spared some cells may never reach the size that those would take it to. */
static bool has_every_cell(const Rounds *rounds)
{
    guint sound = 0;
    for (guint c = 0; c < rounds->cells->len; c++) {
        sound += !((const TimedCell *)rounds->cells->pdata[c])->has_failed;
    }
    return rounds->open->len >= sound;
}

static void add_resident_sizes(const Rounds *rounds)
{
    double figures[SIDE_COUNT][METRIC_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (Metric m = 0; m < METRIC_COUNT; m++) {
            figures[side][m] = NAN;
        }
        figures[side][METRIC_PEAK_RSS_BYTES] =
            program_take_peak_rss(rounds->caller.programs->by_side[side]);
    }
    cost_cell_add(rounds->whole, rounds->verdicts->rounds, figures[OLD], figures[NEW]);
}

/* All cells are warmed before any is measured, since one cell's calls can make the runtime compile
 * another's code again. False if the budget cut the round short. */
static bool run_round(Rounds *rounds)
{
    GPtrArray *cells = rounds->open;
    Budget budget = rounds->options->budget;
    int64_t began_us = g_get_monotonic_time();
    restart_programs(rounds->caller.programs);
    shuffle(cells);
    if (rounds->warm_up == WARM_UP_AUTO) {
        rounds->warm_up = choose_warm_up(rounds);
    }
    bool is_warm = rounds->verdicts->warmed_up = rounds->warm_up == WARM_UP_YES;
    for (guint c = 0; is_warm && c < cells->len && !budget_has_run_out(budget); c++) {
        show_progress(rounds, c);
        warm_up(rounds, cells->pdata[c]);
    }
    for (guint c = 0; c < cells->len && !budget_has_run_out(budget); c++) {
        show_progress(rounds, is_warm ? cells->len : c);
        if (!is_warm) {
            timed_cell_prime(cells->pdata[c], &rounds->caller);
        }
        timed_cell_measure(cells->pdata[c], &rounds->caller, rounds->verdicts->rounds,
                           is_warm ? PASSES_WHEN_WARM : 1);
    }
    if (budget_has_run_out(budget)) {
        return false;
    }
    if (has_every_cell(rounds)) {
        add_resident_sizes(rounds);
    }
    rounds->verdicts->rounds++;
    rounds->cell_seconds =
        (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC / cells->len;
    return true;
}

static void open_cells_from(Rounds *rounds, Lean least)
{
    g_ptr_array_set_size(rounds->open, 0);
    for (guint c = 0; c < rounds->cells->len; c++) {
        TimedCell *cell = rounds->cells->pdata[c];
        Lean doubt = MAX(cost_cell_doubt(cell->costs), cost_cell_doubt(rounds->whole));
        if (!cell->has_failed && doubt >= least) {
            g_ptr_array_add(rounds->open, cell);
        }
    }
}

static bool can_afford(const Rounds *rounds, int count)
{
    return count * rounds->cell_seconds * rounds->open->len <= budget_left(rounds->options->budget);
}

/* If the budget will not take every undecided cell to the next look, it goes to those that look
 * worse. */
static void choose_cells(Rounds *rounds, int goal)
{
    open_cells_from(rounds, LEAN_UNSURE);
    if (!can_afford(rounds, goal - rounds->verdicts->rounds)) {
        open_cells_from(rounds, LEAN_SUSPECT);
    }
    if (rounds->open->len == 0) {
        open_cells_from(rounds, LEAN_UNSURE);
    }
}

static bool is_plainly_worse(const Verdicts *verdicts)
{
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        if (judgement_is_plainly_worse(verdicts_at(verdicts, i))) {
            return true;
        }
    }
    return false;
}

static void drop_failed(GPtrArray *cells)
{
    for (guint c = cells->len; c-- > 0;) {
        if (((const TimedCell *)cells->pdata[c])->has_failed) {
            g_ptr_array_remove_index_fast(cells, c);
        }
    }
}

/* False if the cells or the time ran out first. */
static bool run_rounds_until(Rounds *rounds, int goal)
{
    const RoundOptions *options = rounds->options;
    bool is_first_look = goal == options->looks.first;
    int64_t began_us = g_get_monotonic_time();
    bool only_adds_detail = !is_first_look && is_plainly_worse(rounds->verdicts);
    double seconds = (goal - rounds->verdicts->rounds) * rounds->cell_seconds * rounds->open->len;
    if (only_adds_detail &&
        seconds + (double)(began_us - rounds->progress.started_us) / G_USEC_PER_SEC >
            DETAIL_SECONDS) {
        return false;
    }
    while (rounds->verdicts->rounds < goal) {
        if (rounds->open->len == 0) {
            return false;
        }
        if ((!is_first_look && !can_afford(rounds, 1)) || !run_round(rounds)) {
            rounds->verdicts->spent_budget = options->budget.seconds;
            return false;
        }
        drop_failed(rounds->open);
    }
    return true;
}

static CostCell *add_whole_program(CostBook *book)
{
    const char *key[KEY_COUNT];
    for (Key k = 0; k < KEY_COUNT; k++) {
        key[k] = g_intern_static_string(ALL_CELLS);
    }
    return cost_book_add_cell(book, key);
}

void rounds_run(const GatePrograms *programs, const GPtrArray *cells, const RoundOptions *options,
                Verdicts *verdicts)
{
    g_autoptr(CostBook) book = cost_book_new(verdicts, PAIRS_OF_ROUNDS);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint c = 0; c < cells->len; c++) {
        TimedCell *cell = cells->pdata[c];
        cell->costs = cost_book_add_cell(book, cell->key);
        g_ptr_array_add(open, cell);
    }
    Caller caller = {programs,        options->timeout_ns,
                     options->budget, options->failures,
                     verdicts,        .workspaces = {ab_workspace_new(), ab_workspace_new()}};
    Rounds rounds = {options,
                     verdicts,
                     caller,
                     cells,
                     open,
                     .whole = add_whole_program(book),
                     .warm_up = options->warm_up,
                     .progress = progress_start()};
    rounds.progress.in_logs = true;
    programs_announce_timing();
    double share_left = 1;
    for (int goal = options->looks.first;
         run_rounds_until(&rounds, goal) && (goal = sequential_test_next(options->looks, goal));) {
        cost_book_judge(book, sequential_test_share(options->looks));
        share_left -= sequential_test_share(options->looks);
        choose_cells(&rounds, goal);
    }
    cost_book_judge(book, share_left);
    verdicts->is_cut_short = verdicts->spent_budget > 0 && verdicts->rounds < LEAST_PAIRS;
    progress_erase(&rounds.progress);
    ab_workspace_free(caller.workspaces[OLD]);
    ab_workspace_free(caller.workspaces[NEW]);
}
