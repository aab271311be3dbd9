/* The steps in a history. A repeatable assignor gives the same figures on the same seeds, so a
 * change in them is marked at once. Times, and the figures of a random assignor, must hold first.
 */
#include <math.h>

#include "regression/compare.h"
#include "regression/stats/steps.h"
#include "regression/trend/history.h"

/* How many standard deviations of noise a step must clear. */
static const double NOISE_MARGIN = 3;

/* A loss is undone once less than this share of it is left. */
static const double UNDONE_SHARE = 0.2;

/* The last decimal of runs.csv. */
static const double ROUNDING = 1e-6;

enum {
    /* With fewer results, a change in each is no sign of chance. */
    RESULTS_TO_TELL_CHANCE = 5,
};

/* Costs change by factors, so their steps are sought in logarithms. */
static double *log_costs(const History *history, const CellHistory *cell, Metric metric)
{
    const double *costs = cell->tracks[metric].values;
    double *logs = g_new(double, history->snapshots->len);
    for (guint i = 0; i < history->snapshots->len; i++) {
        logs[i] = costs ? log(costs[i]) : NAN;
    }
    return logs;
}

/* The noise in a cost from one result to the next, over `count` cells from `first` on. */
static double cost_noise(const History *history, Metric metric, guint first, guint count)
{
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint c = first; c < first + count; c++) {
        g_autofree double *logs = log_costs(history, history->cells->pdata[c], metric);
        add_jumps(jumps, logs, history->snapshots->len);
    }
    return noise_of_jumps(jumps);
}

/* Takes the LevelShifts. */
static void add_shifts(History *history, const CellHistory *cell, Metric metric, GArray *found)
{
    bool is_log = metric_column(metric)->is_cost;
    for (guint i = 0; i < found->len; i++) {
        const LevelShift *level = &g_array_index(found, LevelShift, i);
        Shift shift = {cell,
                       metric,
                       level->at,
                       is_log ? exp(level->before) : level->before,
                       is_log ? exp(level->after) : level->after,
                       false};
        double last = g_array_index(found, LevelShift, found->len - 1).after;
        shift.is_undone = shift_is_loss(&shift) &&
                          (last - level->before) / (level->after - level->before) < UNDONE_SHARE;
        g_array_append_val(history->shifts, shift);
    }
    g_array_unref(found);
}

/* A step from nothing has no ratio, and ranks as one from 1 would. */
static double size_of(const Shift *shift)
{
    return fabs(shift->after - shift->before) / (shift->before > 0 ? shift->before : 1);
}

static int compare_shifts(const void *left, const void *right)
{
    const Shift *a = left;
    const Shift *b = right;
    if (shift_is_loss(a) != shift_is_loss(b)) {
        return shift_is_loss(a) ? -1 : 1;
    }
    if (a->is_undone != b->is_undone) {
        return a->is_undone ? 1 : -1;
    }
    if ((a->metric == METRIC_STATUS) != (b->metric == METRIC_STATUS)) {
        return a->metric == METRIC_STATUS ? -1 : 1;
    }
    return (size_of(a) < size_of(b)) - (size_of(a) > size_of(b));
}

/* A change is worth marking if it passes the threshold, or is more than a fresh draw of both means
 * could make. */
static double notable_change(const History *history, const Track *track, StepRule rule)
{
    double lowest = NAN;
    for (guint i = 0; i < history->snapshots->len; i++) {
        lowest = fmin(lowest, track->values[i]);
    }
    return fmax(fmin(rule.threshold * lowest, NOISE_MARGIN * M_SQRT2 * track->seed_noise),
                ROUNDING);
}

static GArray *noisy_shifts(const History *history, const Track *track, StepRule rule)
{
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(double));
    add_jumps(jumps, track->values, history->snapshots->len);
    double margin =
        fmax(notable_change(history, track, rule), NOISE_MARGIN * noise_of_jumps(jumps));
    return find_level_shifts(track->values, history->snapshots->len, margin, rule.hold);
}

static bool changes_at(const CellHistory *cell, guint snapshot)
{
    for (Metric m = 0; m <= METRIC_STATUS; m++) {
        const double *values = cell->tracks[m].values;
        if (values && !metric_column(m)->is_cost &&
            fabs(values[snapshot] - values[snapshot - 1]) > ROUNDING) {
            return true;
        }
    }
    return false;
}

/* A sweep notes such an assignor in its manifest. In results that were stored without that check,
 * it shows by never giving the same figures twice in a row. */
static bool is_random(const History *history, const char *assignor)
{
    guint count = history->snapshots->len;
    guint changes = 0;
    for (guint s = 0; s < count; s++) {
        if (notes_find(history_snapshot(history, s)->manifest->unrepeatable, assignor)) {
            return true;
        }
        bool changed = false;
        for (guint c = 0; s > 0 && !changed && c < history->cells->len; c++) {
            const CellHistory *cell = history->cells->pdata[c];
            changed =
                cell->key[KEY_ASSIGNOR] == assignor && !cell->seeds_vary && changes_at(cell, s);
        }
        changes += changed;
    }
    return count >= RESULTS_TO_TELL_CHANCE && changes == count - 1;
}

static void find_cell_shifts(History *history, guint index, bool is_noisy,
                             const double *shared_noise, StepRule rule)
{
    const CellHistory *cell = history->cells->pdata[index];
    guint count = history->snapshots->len;
    for (Metric m = 0; m <= METRIC_STATUS; m++) {
        const Track *track = &cell->tracks[m];
        if (!track->values) {
            continue;
        }
        if (metric_column(m)->is_cost) {
            g_autofree double *logs = log_costs(history, cell, m);
            double margin = log1p(metric_margin(m, rule.threshold));
            double noise = fmax(shared_noise[m], cost_noise(history, m, index, 1));
            bool is_exact = m == METRIC_ASSIGN_BYTES && !is_noisy;
            add_shifts(history, cell, m,
                       is_exact ? find_exact_shifts(logs, count, margin)
                                : find_level_shifts(logs, count, fmax(margin, NOISE_MARGIN * noise),
                                                    rule.hold));
        } else if (is_noisy) {
            add_shifts(history, cell, m, noisy_shifts(history, track, rule));
        } else {
            add_shifts(
                history, cell, m,
                find_exact_shifts(track->values, count, notable_change(history, track, rule)));
        }
    }
}

void history_find_shifts(History *history, StepRule rule)
{
    /* A short history says little about its own noise, so that of all cells is the least. */
    double shared_noise[METRIC_COUNT];
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        shared_noise[m] =
            METRIC_COLUMNS[m].is_cost ? cost_noise(history, m, 0, history->cells->len) : 0;
    }
    g_autoptr(GHashTable) random = g_hash_table_new(NULL, NULL);
    bool any_noisy = false;
    for (guint c = 0; c < history->cells->len; c++) {
        const CellHistory *cell = history->cells->pdata[c];
        const char *assignor = cell->key[KEY_ASSIGNOR];
        if (!g_hash_table_contains(random, assignor)) {
            g_hash_table_insert(random, (void *)assignor,
                                GINT_TO_POINTER(is_random(history, assignor)));
        }
        bool is_noisy = cell->seeds_vary || g_hash_table_lookup(random, assignor);
        any_noisy |= is_noisy;
        find_cell_shifts(history, c, is_noisy, shared_noise, rule);
    }
    g_array_sort(history->shifts, compare_shifts);

    guint count = history->snapshots->len;
    for (guint s = 0; s < count; s++) {
        warn_of_unrepeatable(history->warnings, history_snapshot(history, s)->manifest);
    }
    if (count > 1 && count < STEP_LEAST_BEFORE + rule.hold) {
        g_ptr_array_add(
            history->warnings,
            g_strdup_printf(
                "in time%s, a step takes %u results to show; for fewer, use gate or compare",
                any_noisy ? " and in figures that vary by chance" : "",
                STEP_LEAST_BEFORE + rule.hold));
    }
}
