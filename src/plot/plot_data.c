#include "plot/plot_data.h"

#include <math.h>

enum {
    MAX_DISTRIBUTION_STEPS = 500,
};

const PlotAxis AXIS_ORDER[AXIS_COUNT] = {
    AXIS_LABEL,     KEY_SHAPE,         AXIS_ALGORITHM, KEY_ASSIGNOR,   KEY_EVENT,
    KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_SETTINGS,   KEY_MEMBERSHIP, KEY_CONSUMERS,
    AXIS_MEMBERS,   AXIS_PARTITIONS,   AXIS_TOPICS,    AXIS_STEP};

void plot_data_free(PlotData *data)
{
    g_clear_pointer(&data->bins, bins_free);
    g_ptr_array_unref(data->notes);
    g_free(data);
}

bool bins_agree(const Bin *a, const Bin *b, AxisSet axes)
{
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        if (axes & AXIS_BIT(axis) && a->at[axis] != b->at[axis]) {
            return false;
        }
    }
    return true;
}

static bool fail_unmeasured(const Spool *spool, Metric metric, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        if (spool->measured & METRIC_BIT(m)) {
            g_string_append_printf(choices, "%s%s", choices->len ? ", " : "",
                                   METRIC_COLUMNS[m].name);
        }
    }
    return fail_input(error, "no run of these results has a value of %s; they have: %s",
                      METRIC_COLUMNS[metric].name, choices->str);
}

/* Where every run failed nothing is measured, and the chart is of the failures. */
static bool check_columns(const StoredRows *rows, const PlotSpec *spec, GError **error)
{
    const Spool *spool = stored_rows_for(rows, spec);
    if (spool->row_count == 0) {
        return fail_input(
            error, "these results have no steps; only an event that ends in churn:N has them");
    }
    MetricSet needed = METRIC_BIT(spec->y);
    for (PlotAxis axis = 0; axis < AXIS_STEP; axis++) {
        bool is_shown = plot_spec_shown_axes(spec) & AXIS_BIT(axis);
        if (axis >= CELL_AXIS_COUNT) {
            needed |= is_shown || spec->where[axis] ? METRIC_BIT(metric_of_axis(axis)) : 0;
        } else if (is_shown && rows->levels[axis]->len == 1 &&
                   !*(const char *)rows->levels[axis]->pdata[0]) {
            return fail_input(error, "the sweep has no %s", plot_axis_name(axis));
        }
    }
    MetricSet missing =
        spool->measured & ~METRIC_BIT(METRIC_SKIPPED) ? needed & ~spool->measured : 0;
    return !missing || fail_unmeasured(spool, (Metric)__builtin_ctzll(missing), error);
}

/* Traffic is no input to an assignor's work, so times at different scales differ only by noise. */
static AxisSet irrelevant_axes(const PlotSpec *spec)
{
    bool is_time = METRIC_COLUMNS[spec->y].average == AVERAGE_MEDIAN;
    return is_time ? AXIS_BIT(KEY_TRAFFIC_SCALE) & ~plot_spec_shown_axes(spec) : 0;
}

static PlotAxis default_x(const PlotData *data)
{
    const PlotSpec *spec = data->spec;
    AxisSet free = data->bins->parting & ~plot_spec_shown_axes(spec);
    if (spec->kind == PLOT_ECDF) {
        return AXIS_NONE;
    }
    static const PlotAxis CANDIDATES[] = {AXIS_STEP, KEY_CONSUMERS, KEY_TOPIC_SIZE};
    for (size_t i = 0; i < G_N_ELEMENTS(CANDIDATES); i++) {
        if (free & data->varying & AXIS_BIT(CANDIDATES[i])) {
            return CANDIDATES[i];
        }
    }
    return free & AXIS_BIT(KEY_CONSUMERS) ? KEY_CONSUMERS : AXIS_NONE;
}

/* An axis such as `partitions` stands in for a key that sets it, which then makes no panels. It
 * does so only if no two bins would fall on one point, since nothing is averaged unasked. */
static AxisSet find_panel_axes(const PlotData *data)
{
    static const struct {
        PlotAxis derived, key;
    } STAND_INS[] = {{AXIS_ALGORITHM, KEY_ASSIGNOR},    {AXIS_MEMBERS, KEY_CONSUMERS},
                     {AXIS_PARTITIONS, KEY_TOPIC_SIZE}, {AXIS_PARTITIONS, KEY_CONSUMERS},
                     {AXIS_PARTITIONS, KEY_SHAPE},      {AXIS_TOPICS, KEY_SHAPE}};
    const GPtrArray *bins = data->bins->all;
    AxisSet placed = AXIS_BIT(data->x) | AXIS_BIT(data->by);
    AxisSet axes = data->varying & ~placed;
    for (size_t i = 0; i < G_N_ELEMENTS(STAND_INS); i++) {
        AxisSet key = AXIS_BIT(STAND_INS[i].key) & axes & ~data->spec->facet;
        if (key && data->varying & AXIS_BIT(STAND_INS[i].derived) &&
            bins_count_places(bins, placed | (axes & ~key)) == bins->len) {
            axes &= ~key;
        }
    }
    return axes;
}

static int compare_on(const Bin *a, const Bin *b, PlotAxis axis)
{
    return axis == AXIS_NONE ? 0 : (a->at[axis] > b->at[axis]) - (a->at[axis] < b->at[axis]);
}

static int compare_bins(const void *left, const void *right, void *plot_data)
{
    const PlotData *data = plot_data;
    const Bin *a = *(const Bin *const *)left;
    const Bin *b = *(const Bin *const *)right;
    for (const PlotAxis *axis = AXIS_ORDER; axis < AXIS_ORDER + AXIS_COUNT; axis++) {
        if (data->panel_axes & AXIS_BIT(*axis) && compare_on(a, b, *axis)) {
            return compare_on(a, b, *axis);
        }
    }
    return compare_on(a, b, data->by) ? compare_on(a, b, data->by) : compare_on(a, b, data->x);
}

static void arrange_axes(PlotData *data)
{
    const PlotSpec *spec = data->spec;
    GPtrArray *bins = data->bins->all;
    for (guint i = 1; i < bins->len; i++) {
        for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
            data->varying |= compare_on(bins->pdata[0], bins->pdata[i], axis) ? AXIS_BIT(axis) : 0;
        }
    }
    data->by = plot_spec_series_axis(spec);
    data->x = spec->x != AXIS_NONE ? spec->x : default_x(data);
    if (spec->use == FOR_TABLES && data->by == AXIS_NONE && spec->x == KEY_ASSIGNOR) {
        data->by = default_x(data);
    }
    data->panel_axes = find_panel_axes(data);
    g_ptr_array_sort_with_data(bins, compare_bins, data);
}

static void choose_statistics(PlotData *data)
{
    const PlotSpec *spec = data->spec;
    bool is_time = METRIC_COLUMNS[spec->y].average == AVERAGE_MEDIAN;
    data->stat = spec->stat ? spec->stat : is_time ? STAT_P50 : STAT_MEAN;
    if (spec->band) {
        data->band = spec->band;
    } else if (spec->kind == PLOT_BOX) {
        data->band = BAND_RANGE;
    } else if (spec->use == FOR_TABLES || spec->kind == PLOT_HEAT || spec->kind == PLOT_ECDF ||
               data->stat == STAT_MAX) {
        data->band = BAND_NONE;
    } else if (spec->relative_to || data->stat == STAT_MEAN) {
        data->band = BAND_CI;
    } else {
        data->band = data->stat == STAT_P50 ? BAND_P05_P95 : BAND_NONE;
    }
}

static void estimate_bin(const PlotData *data, Bin *bin, bool *is_thinned)
{
    Observations runs = bin_observations(data->bins, bin);
    bin->estimate = (BandedValue){NAN, NAN, NAN, false};
    bin->whisker_low = bin->whisker_high = NAN;
    if (runs.count == 0) {
        return;
    }
    if (data->spec->kind == PLOT_BOX) {
        BandedValue whiskers = estimate_of(runs, STAT_P50, data->band);
        bin->whisker_low = whiskers.low;
        bin->whisker_high = whiskers.high;
        bin->estimate = estimate_box(runs);
    } else if (data->spec->kind == PLOT_ECDF) {
        bin->distribution = estimate_distribution(runs, MAX_DISTRIBUTION_STEPS, is_thinned);
        bin->estimate = estimate_of(runs, STAT_MAX, BAND_NONE);
    } else {
        bin->estimate = estimate_of(runs, data->stat, data->band);
    }
}

static bool estimate_all(PlotData *data, GError **error)
{
    Bins *bins = data->bins;
    Metric guide = data->spec->guide;
    bool has_guide = data->has_guide =
        stored_rows_for(bins->rows, data->spec)->measured & METRIC_BIT(guide);
    if (!has_guide && guide < METRIC_COUNT) {
        words_add(data->notes, "No figures for %s.", METRIC_COLUMNS[guide].name);
    }
    if (has_guide && !bins_load(bins, guide, error)) {
        return false;
    }
    for (guint i = 0; i < bins->all->len; i++) {
        Bin *bin = bins->all->pdata[i];
        bin->guide = has_guide && bin->count > 0
                         ? estimate_of(bin_observations(bins, bin), data->stat, BAND_NONE).value
                         : NAN;
    }
    if (!bins_load(bins, data->spec->y, error)) {
        return false;
    }
    bool is_thinned = false;
    bool is_even = !bins->pooled;
    for (guint i = 0; i < bins->all->len; i++) {
        Bin *bin = bins->all->pdata[i];
        estimate_bin(data, bin, &is_thinned);
        is_even &= bin->count == 0 || data->seeds == 0 || bin->count == data->seeds;
        data->seeds = MAX(data->seeds, bin->count);
    }
    data->seeds = is_even ? data->seeds : 0;
    if (is_thinned) {
        words_add(data->notes, "Each curve is drawn in at most %d steps.", MAX_DISTRIBUTION_STEPS);
    }
    return true;
}

/* The place of the baseline among the series, or else along x. */
static bool find_baseline(const PlotData *data, PlotAxis *axis, uint32_t *place, GError **error)
{
    const GPtrArray *bins = data->bins->all;
    const PlotAxis candidates[] = {data->by, data->x};
    for (size_t c = 0; c < G_N_ELEMENTS(candidates); c++) {
        *axis = candidates[c];
        for (guint i = 0; *axis != AXIS_NONE && i < bins->len; i++) {
            *place = ((const Bin *)bins->pdata[i])->at[*axis];
            if (g_str_equal(data->spec->relative_to,
                            bin_value(data->bins, bins->pdata[i], *axis))) {
                return true;
            }
        }
    }
    g_autofree char *choices =
        bins_list_values(data->bins, bins, data->by == AXIS_NONE ? data->x : data->by, 30);
    return fail_input(error, "relative-to: no series is \"%s\"; %s%s", data->spec->relative_to,
                      *choices ? "the series are " : "name their axis with by", choices);
}

/* Names all that a bin shares with its baseline. That leaves out any key for which another axis
 * stands in. */
static char *pairing_key(const PlotData *data, const Bin *bin, PlotAxis baseline_axis)
{
    AxisSet axes = data->panel_axes | AXIS_BIT(data->x) | AXIS_BIT(data->by);
    GString *key = g_string_new(NULL);
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        if (axis != baseline_axis && axes & AXIS_BIT(axis)) {
            g_string_append_printf(key, "%u ", bin->at[axis]);
        }
    }
    return g_string_free(key, FALSE);
}

static bool divide_by_baseline(PlotData *data, GError **error)
{
    PlotAxis axis = AXIS_NONE;
    uint32_t place = 0;
    if (!find_baseline(data, &axis, &place, error)) {
        return false;
    }
    const Bins *bins = data->bins;
    g_autoptr(GHashTable) baselines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < bins->all->len; i++) {
        Bin *bin = bins->all->pdata[i];
        if (bin->at[axis] == place) {
            g_hash_table_insert(baselines, pairing_key(data, bin, axis), bin);
        }
    }
    g_autofree BandedValue *ratios = g_new(BandedValue, bins->all->len);
    guint lost = 0;
    for (guint i = 0; i < bins->all->len; i++) {
        const Bin *bin = bins->all->pdata[i];
        g_autofree char *key = pairing_key(data, bin, axis);
        const Bin *baseline = g_hash_table_lookup(baselines, key);
        if (bin->count == 0 || !baseline || !(baseline->estimate.value > 0)) {
            ratios[i] = (BandedValue){NAN, NAN, NAN, false};
            lost += bin->count > 0;
        } else if (bin == baseline) {
            double end = data->band == BAND_CI ? 1 : NAN;
            ratios[i] = (BandedValue){1, end, end, false};
        } else {
            ratios[i] =
                estimate_ratio(bin_observations(bins, bin), bin->estimate,
                               bin_observations(bins, baseline), baseline->estimate, data->stat);
        }
    }
    for (guint i = 0; i < bins->all->len; i++) {
        ((Bin *)bins->all->pdata[i])->estimate = ratios[i];
    }
    if (lost > 0) {
        words_add(data->notes, "No ratio at %s, as %s is 0 or has no figure there.",
                  amount_of(lost, "point").text, data->spec->relative_to);
    }
    return true;
}

static void note_gaps(PlotData *data)
{
    const GPtrArray *bins = data->bins->all;
    double failed = 0;
    double endless = 0;
    double unbounded = 0;
    bool is_cut_short = false;
    for (guint i = 0; i < bins->len; i++) {
        const Bin *bin = bins->pdata[i];
        endless += bin->failures[RUN_OK];
        for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++) {
            failed += bin->failures[status];
        }
        unbounded +=
            data->band == BAND_CI && !isnan(bin->estimate.value) && isnan(bin->estimate.low);
        is_cut_short |= bin->estimate.is_cut_short;
    }
    const char *noun = plot_spec_reads_steps(data->spec) ? "step" : "run";
    if (failed > 0) {
        words_add(data->notes, "%s failed; a marked figure is of the rest.",
                  amount_of(failed, noun).text);
    }
    if (endless > 0) {
        words_add(data->notes, "The lag never drains in %s; a marked figure is of the rest.",
                  amount_of(endless, noun).text);
    }
    if (data->bins->unplaced > 0) {
        words_add(data->notes, "Left out: %s that failed or did not record the group's size.",
                  amount_of((double)data->bins->unplaced, noun).text);
    }
    if (unbounded > 0) {
        words_add(data->notes, "No interval for %s, for want of seeds.",
                  amount_of(unbounded, "point").text);
    }
    if (is_cut_short) {
        words_add(data->notes, "With so few seeds, the intervals are less sure than 95%%.");
    }
}

static bool fail_empty(const Bins *bins, GError **error)
{
    g_autoptr(GString) filters = g_string_new(NULL);
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        if (bins->spec->where[axis]) {
            g_autofree char *values = words_list(bins->spec->where[axis], 6);
            g_string_append_printf(filters, "%s%s %s", filters->len ? " with " : "",
                                   plot_axis_name(axis), values);
        }
    }
    return filters->len == 0
               ? fail_input(
                     error,
                     "every run failed, so none has a group's size; use consumers as the axis")
               : fail_input(error,
                            "where: no run has %s; to see the values that they have, give `table` "
                            "that axis as --rows",
                            filters->str);
}

PlotData *plot_data_new(const StoredRows *rows, const PlotSpec *spec, GError **error)
{
    g_autoptr(PlotData) data = g_new(PlotData, 1);
    *data = (PlotData){.spec = spec, .notes = words_new()};
    data->bins = check_columns(rows, spec, error)
                     ? bins_find(rows, spec, irrelevant_axes(spec), error)
                     : NULL;
    if (!data->bins || (data->bins->all->len == 0 && !fail_empty(data->bins, error))) {
        return NULL;
    }
    arrange_axes(data);
    choose_statistics(data);
    if (!estimate_all(data, error) || (spec->relative_to && !divide_by_baseline(data, error))) {
        return NULL;
    }
    g_clear_pointer(&data->bins->observations, g_free);
    note_gaps(data);
    return g_steal_pointer(&data);
}
