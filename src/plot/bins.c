#include "plot/bins.h"

#include <gsl/gsl_sort_uint.h>
#include <math.h>
#include <string.h>

enum {
    FILTERED_OUT = -1,
    SIZE_AXIS_COUNT = AXIS_TOPICS - AXIS_MEMBERS + 1,
};

/* A failed run has no figures, not even the group's size. That does not depend on the assignor, so
 * it is taken from a run that differs only in assignor and seed. */
typedef struct {
    uint32_t at[AXIS_COUNT];
    double sizes[SIZE_AXIS_COUNT];
} KnownSize;

typedef struct {
    Bins *bins;
    Metric metric;
    int *places[CELL_AXIS_COUNT]; /* For each stored level: its index in Bins.values. */
    AxisSet row_axes;             /* Those that must be read from each row. */
    GHashTable *known_sizes;
    GHashTable *verdicts[AXIS_COUNT]; /* On an axis of rows: whether the filter keeps a number. */
    uint32_t seen[CELL_AXIS_COUNT];   /* The last place of a kept cell, plus 1. */

    uint32_t at[AXIS_COUNT]; /* Of the current row. */
    uint32_t family[AXIS_COUNT];
    Bin *bin; /* Of the last row. */
    uint32_t seed;
    double total; /* Of the current run's steps. */
} Binner;

static guint hash_place(const void *place)
{
    guint hash = 0;
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        hash = hash * 1000003 + ((const uint32_t *)place)[axis];
    }
    return hash;
}

static gboolean same_place(const void *left, const void *right)
{
    return memcmp(left, right, AXIS_COUNT * sizeof(uint32_t)) == 0;
}

static void bin_free(void *bin)
{
    g_clear_pointer(&((Bin *)bin)->distribution, g_array_unref);
    g_free(bin);
}

void bins_free(Bins *bins)
{
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        g_clear_pointer(&bins->values[axis], g_ptr_array_unref);
    }
    g_hash_table_unref(bins->by_place);
    g_ptr_array_unref(bins->all);
    g_free(bins->observations);
    g_free(bins);
}

static bool filter_keeps(const GPtrArray *filter, PlotAxis axis, const char *value)
{
    for (guint i = 0; filter && i < filter->len; i++) {
        if (plot_value_matches(axis, filter->pdata[i], value)) {
            return true;
        }
    }
    return !filter;
}

/* Names come in the filter's order, so that it can arrange the series and the panels. */
static bool choose_values(Bins *bins, PlotAxis axis, GError **error)
{
    const GPtrArray *filter = bins->spec->where[axis];
    const GPtrArray *stored = bins->rows->ordered[axis];
    GPtrArray *values = bins->values[axis] = g_ptr_array_new();
    Node place = node_from_flag("where", "");
    for (guint f = 0; filter && f < filter->len; f++) {
        if (!plot_value_check(axis, filter->pdata[f], stored, &place, error)) {
            return false;
        }
        for (guint i = 0; !plot_axis_is_numeric(axis) && i < stored->len; i++) {
            if (plot_value_matches(axis, filter->pdata[f], stored->pdata[i]) &&
                !g_ptr_array_find(values, stored->pdata[i], NULL)) {
                g_ptr_array_add(values, stored->pdata[i]);
            }
        }
    }
    for (guint i = 0; (!filter || plot_axis_is_numeric(axis)) && i < stored->len; i++) {
        if (filter_keeps(filter, axis, stored->pdata[i])) {
            g_ptr_array_add(values, stored->pdata[i]);
        }
    }
    return true;
}

static int *place_levels(const Bins *bins, PlotAxis axis)
{
    const GPtrArray *levels = bins->rows->levels[axis];
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bins->values[axis]->len; i++) {
        g_hash_table_insert(places, bins->values[axis]->pdata[i], GUINT_TO_POINTER(i + 1));
    }
    int *found = g_new(int, levels->len);
    for (guint i = 0; i < levels->len; i++) {
        found[i] = GPOINTER_TO_INT(g_hash_table_lookup(places, levels->pdata[i])) - 1;
    }
    return found;
}

static void note_family(Binner *binner, const SpoolCell *cell)
{
    memcpy(binner->family, cell->level, sizeof cell->level);
    binner->family[KEY_ASSIGNOR] = binner->family[AXIS_ALGORITHM] = 0;
}

static bool wants_any_cell(const SpoolCell *cell, void *binner)
{
    note_family(binner, cell);
    return true;
}

static bool learn_size(const SpoolRow *row, void *data, G_GNUC_UNUSED GError **error)
{
    Binner *binner = data;
    if (row->status == RUN_OK && !g_hash_table_contains(binner->known_sizes, binner->family)) {
        KnownSize *known = g_new(KnownSize, 1);
        memcpy(known->at, binner->family, sizeof known->at);
        for (PlotAxis axis = AXIS_MEMBERS; axis <= AXIS_TOPICS; axis++) {
            known->sizes[axis - AXIS_MEMBERS] =
                binner->row_axes & AXIS_BIT(axis) ? row->metrics[metric_of_axis(axis)] : NAN;
        }
        g_hash_table_add(binner->known_sizes, known);
    }
    return true;
}

static bool wants_cell(const SpoolCell *cell, void *data)
{
    Binner *binner = data;
    Bins *bins = binner->bins;
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        if (binner->places[axis][cell->level[axis]] == FILTERED_OUT) {
            return false;
        }
    }
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        uint32_t place = (uint32_t)binner->places[axis][cell->level[axis]];
        bool parts = bins->parting & AXIS_BIT(axis);
        binner->at[axis] = parts ? place : 0;
        if (!parts && axis != AXIS_ALGORITHM && binner->seen[axis] &&
            binner->seen[axis] != place + 1) {
            bins->pooled |= AXIS_BIT(axis);
        }
        binner->seen[axis] = place + 1;
    }
    note_family(binner, cell);
    bins->is_resized |= cell->is_resized;
    binner->total = 0;
    return true;
}

static double number_on(const Binner *binner, const SpoolRow *row, PlotAxis axis)
{
    if (axis == AXIS_STEP || row->status == RUN_OK) {
        return axis == AXIS_STEP ? row->step : row->metrics[metric_of_axis(axis)];
    }
    const KnownSize *known = g_hash_table_lookup(binner->known_sizes, binner->family);
    return known ? known->sizes[axis - AXIS_MEMBERS] : NAN;
}

static bool keeps_number(Binner *binner, PlotAxis axis, uint32_t number)
{
    void *kept = NULL;
    if (!g_hash_table_lookup_extended(binner->verdicts[axis], GUINT_TO_POINTER(number), NULL,
                                      &kept)) {
        g_autofree char *text = g_strdup_printf("%u", number);
        kept = GINT_TO_POINTER(filter_keeps(binner->bins->spec->where[axis], axis, text));
        g_hash_table_insert(binner->verdicts[axis], GUINT_TO_POINTER(number), kept);
    }
    return kept != NULL;
}

/* Completes `at`. False if the row is filtered out or has no place. */
static bool place_row(Binner *binner, const SpoolRow *row, int64_t *unplaced)
{
    for (PlotAxis axis = CELL_AXIS_COUNT; binner->row_axes && axis < AXIS_COUNT; axis++) {
        if (!(binner->row_axes & AXIS_BIT(axis))) {
            continue;
        }
        double number = number_on(binner, row, axis);
        if (!(number <= UINT32_MAX)) {
            (*unplaced)++;
            return false;
        }
        if (binner->verdicts[axis] && !keeps_number(binner, axis, (uint32_t)number)) {
            return false;
        }
        binner->at[axis] = binner->bins->parting & AXIS_BIT(axis) ? (uint32_t)number : 0;
    }
    if (!binner->bin || !same_place(binner->bin->at, binner->at)) {
        binner->bin = g_hash_table_lookup(binner->bins->by_place, binner->at);
    }
    return true;
}

/* Call it for every row of a cell, kept or not, so that the total has all of the steps. */
static double value_in(Binner *binner, const SpoolRow *row)
{
    double value = row->status == RUN_OK ? row->metrics[binner->metric] : NAN;
    if (!binner->bins->spec->cumulative || isnan(value)) {
        return value;
    }
    binner->total = value + (row->seed == binner->seed ? binner->total : 0);
    binner->seed = row->seed;
    return binner->total;
}

static bool count_row(const SpoolRow *row, void *data, GError **error)
{
    Binner *binner = data;
    Bins *bins = binner->bins;
    double value = value_in(binner, row);
    if (!place_row(binner, row, &bins->unplaced)) {
        return true;
    }
    if (!binner->bin && bins->all->len == MAX_BINS) {
        return fail_input(
            error, "that is more than %s points; choose some with where, or pool an axis with over",
            amount_whole(MAX_BINS).text);
    }
    if (!binner->bin) {
        binner->bin = g_new0(Bin, 1);
        memcpy(binner->bin->at, binner->at, sizeof binner->at);
        g_ptr_array_add(bins->all, binner->bin);
        g_hash_table_add(bins->by_place, binner->bin);
    }
    binner->bin->failures[row->status] += row->status != RUN_OK || isinf(value);
    binner->bin->count += row->status == RUN_OK;
    return true;
}

static bool load_row(const SpoolRow *row, void *data, G_GNUC_UNUSED GError **error)
{
    Binner *binner = data;
    double value = value_in(binner, row);
    if (isfinite(value) && place_row(binner, row, &(int64_t){0})) {
        Bin *bin = binner->bin;
        binner->bins->observations[bin->first + bin->count++] = (Observation){value, row->seed};
    }
    return true;
}

static bool scan(Bins *bins, Metric metric, bool (*visit)(const SpoolRow *, void *, GError **),
                 GError **error)
{
    const Spool *spool = stored_rows_for(bins->rows, bins->spec);
    g_autoptr(GHashTable) known_sizes = g_hash_table_new_full(hash_place, same_place, g_free, NULL);
    Binner binner = {bins, metric, .known_sizes = known_sizes};
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        if (axis < CELL_AXIS_COUNT) {
            binner.places[axis] = place_levels(bins, axis);
        } else if (bins->spec->where[axis] || bins->parting & AXIS_BIT(axis)) {
            binner.row_axes |= AXIS_BIT(axis);
            binner.verdicts[axis] = bins->spec->where[axis] ? g_hash_table_new(NULL, NULL) : NULL;
        }
    }
    bool needs_sizes = spool->has_failures && binner.row_axes & DERIVED_AXES;
    bool scanned = (!needs_sizes ||
                    spool_scan(spool, (RowScanner){wants_any_cell, learn_size, &binner}, error)) &&
                   spool_scan(spool, (RowScanner){wants_cell, visit, &binner}, error);
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        g_free(axis < CELL_AXIS_COUNT ? binner.places[axis] : NULL);
        g_clear_pointer(&binner.verdicts[axis], g_hash_table_unref);
    }
    return scanned;
}

Bins *bins_find(const StoredRows *rows, const PlotSpec *spec, AxisSet over, GError **error)
{
    AxisSet steps = plot_spec_reads_steps(spec) ? AXIS_BIT(AXIS_STEP) : 0;
    AxisSet always = (AXIS_BIT(AXIS_LABEL + 1) - 1) | steps;
    g_autoptr(Bins) bins = g_new(Bins, 1);
    *bins = (Bins){rows,
                   spec,
                   (always | plot_spec_shown_axes(spec)) & ~(over | spec->over),
                   spec->over & steps,
                   .all = g_ptr_array_new_with_free_func(bin_free),
                   .by_place = g_hash_table_new(hash_place, same_place)};
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        if (!choose_values(bins, axis, error)) {
            return NULL;
        }
    }
    if (!scan(bins, spec->y, count_row, error)) {
        return NULL;
    }
    size_t total = 0;
    for (guint i = 0; i < bins->all->len; i++) {
        Bin *bin = bins->all->pdata[i];
        bin->first = (uint32_t)total;
        total += bin->count;
    }
    if (total > UINT32_MAX) {
        (void)fail_input(error, "that is too many rows; choose some with where");
        return NULL;
    }
    /* The spare one gives empty bins an address to point at. */
    bins->observations = g_new(Observation, total + 1);
    return g_steal_pointer(&bins);
}

bool bins_load(Bins *bins, Metric metric, GError **error)
{
    for (guint i = 0; i < bins->all->len; i++) {
        ((Bin *)bins->all->pdata[i])->count = 0;
    }
    return scan(bins, metric, load_row, error);
}

Observations bin_observations(const Bins *bins, const Bin *bin)
{
    return (Observations){bins->observations + bin->first, bin->count, bins->pooled != 0};
}

const char *bins_value_at(const Bins *bins, PlotAxis axis, uint32_t place)
{
    if (axis < CELL_AXIS_COUNT) {
        return axis == AXIS_NONE ? "" : bins->values[axis]->pdata[place];
    }
    g_autofree char *digits = g_strdup_printf("%u", place);
    return g_intern_string(digits);
}

const char *bin_value(const Bins *bins, const Bin *bin, PlotAxis axis)
{
    return bins_value_at(bins, axis, bin->at[axis]);
}

char *bins_list_values(const Bins *bins, const GPtrArray *some, PlotAxis axis, guint limit)
{
    g_autoptr(GArray) places = bins_places(some, axis);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < places->len; i++) {
        g_ptr_array_add(values,
                        (void *)bins_value_at(bins, axis, g_array_index(places, uint32_t, i)));
    }
    return words_list(values, limit);
}

/* A run is skipped only after others timed out, so those speak first. */
const char *bin_failure(const Bin *bin)
{
    RunStatus commonest = RUN_OK;
    for (RunStatus status = commonest; status < RUN_SKIPPED; status++) {
        commonest = bin->failures[status] > bin->failures[commonest] ? status : commonest;
    }
    commonest = bin->failures[commonest] ? commonest : RUN_SKIPPED;
    return !bin->failures[commonest] ? NULL
           : commonest == RUN_OK     ? "never"
                                     : STATUS_NAMES[commonest];
}

GArray *bins_places(const GPtrArray *bins, PlotAxis axis)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bins->len; i++) {
        uint32_t place = axis == AXIS_NONE ? 0 : ((const Bin *)bins->pdata[i])->at[axis];
        if (g_hash_table_add(seen, GUINT_TO_POINTER(place))) {
            g_array_append_val(places, place);
        }
    }
    gsl_sort_uint((uint32_t *)(void *)places->data, 1, places->len);
    return places;
}

guint bins_count_places(const GPtrArray *bins, AxisSet axes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(hash_place, same_place, g_free, NULL);
    for (guint i = 0; i < bins->len; i++) {
        uint32_t *place = g_new(uint32_t, AXIS_COUNT);
        for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
            place[axis] = axes & AXIS_BIT(axis) ? ((const Bin *)bins->pdata[i])->at[axis] : 0;
        }
        g_hash_table_add(seen, place);
    }
    return g_hash_table_size(seen);
}
