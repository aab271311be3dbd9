#include "plot/panels.h"

#include <math.h>

#include "plot/plot_words.h"

enum {
    NAMES_IN_A_TITLE = 4,
    NAMES_IN_A_NOTE = 12,
};

static void panel_free(void *data)
{
    PlotPanel *panel = data;
    g_ptr_array_unref(panel->bins);
    g_ptr_array_unref(panel->alike);
    g_free(panel->title);
    g_free(panel);
}

static bool shows_nothing(const GPtrArray *bins)
{
    for (guint i = 0; i < bins->len; i++) {
        if (!isnan(((const Bin *)bins->pdata[i])->estimate.value) || bin_failure(bins->pdata[i])) {
            return false;
        }
    }
    return true;
}

bool panels_show_only_zeros(const GPtrArray *bins)
{
    for (guint i = 0; i < bins->len; i++) {
        const Bin *bin = bins->pdata[i];
        if (bin->estimate.value > 0 || bin->estimate.high > 0 || bin->whisker_high > 0 ||
            bin->guide > 0 || bin_failure(bin)) {
            return false;
        }
    }
    return true;
}

static void digest_number(GChecksum *sum, double number)
{
    float rounded = isnan(number) ? -1 : (float)number;
    g_checksum_update(sum, (const guchar *)&rounded, sizeof rounded);
}

/* A digest of all of the panel's figures, and of its place on the axes that were asked for. */
static char *fingerprint(const PlotData *data, const GPtrArray *bins)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    AxisSet axes = data->spec->facet | AXIS_BIT(data->x) | AXIS_BIT(data->by);
    for (guint i = 0; i < bins->len; i++) {
        const Bin *bin = bins->pdata[i];
        const double figures[] = {bin->estimate.value, bin->estimate.low, bin->estimate.high,
                                  bin->whisker_low,    bin->whisker_high, bin->guide};
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
            digest_number(sum, figures[f]);
        }
        for (guint p = 0; bin->distribution && p < bin->distribution->len; p++) {
            digest_number(sum, g_array_index(bin->distribution, Point, p).x);
            digest_number(sum, g_array_index(bin->distribution, Point, p).y);
        }
        for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
            g_checksum_update(sum, (const guchar *)&bin->at[axis],
                              axes & AXIS_BIT(axis) ? sizeof *bin->at : 0);
        }
    }
    return g_strdup(g_checksum_get_string(sum));
}

/* The axes on which the bins have every value, whatever they have on the others. */
static AxisSet covered_axes(const PlotData *data, const GPtrArray *bins, const guint *value_counts)
{
    AxisSet covered = 0;
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        if (data->panel_axes & AXIS_BIT(axis) &&
            bins_count_places(bins, data->panel_axes & ~AXIS_BIT(axis)) * value_counts[axis] ==
                bins->len) {
            covered |= AXIS_BIT(axis);
        }
    }
    return covered;
}

/* "join", "crash · static" and so on. An axis goes unsaid where it makes no difference. */
static GPtrArray *name_places(const PlotData *data, const GPtrArray *bins,
                              const guint *value_counts)
{
    AxisSet telling = data->panel_axes & ~covered_axes(data, bins, value_counts);
    GPtrArray *names = words_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < bins->len; i++) {
        g_autofree char *name = plot_words_place(data, bins->pdata[i], telling);
        if (!g_hash_table_contains(seen, name)) {
            g_hash_table_add(seen, name);
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
    }
    return names;
}

static void note_left_out(PlotData *data, const char *why, const GPtrArray *bins,
                          const guint *value_counts)
{
    if (bins->len > 0) {
        g_autoptr(GPtrArray) names = name_places(data, bins, value_counts);
        g_autofree char *list = words_list(names, NAMES_IN_A_NOTE);
        words_add(data->notes, "%s, and so no panel, for %s.", why, list);
    }
}

static void write_titles(PlotData *data, GPtrArray *panels, const guint *value_counts)
{
    AxisSet inert = data->panel_axes;
    for (guint p = 0; p < panels->len; p++) {
        PlotPanel *panel = panels->pdata[p];
        g_autoptr(GPtrArray) names = name_places(data, panel->alike, value_counts);
        panel->title = words_list(names, NAMES_IN_A_TITLE);
        inert &= covered_axes(data, panel->alike, value_counts);
        if (names->len > NAMES_IN_A_TITLE) {
            g_autofree char *list = words_list(names, NAMES_IN_A_NOTE);
            words_add(data->notes, "One panel serves %s.", list);
        }
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (PlotAxis axis = 0; panels->len > 0 && axis < AXIS_COUNT; axis++) {
        if (inert & AXIS_BIT(axis)) {
            g_ptr_array_add(names, (void *)plot_axis_name(axis));
        }
    }
    if (names->len > 0) {
        g_autofree char *list = words_list(names, AXIS_COUNT);
        words_add(data->notes, "The figures do not change with %s.", list);
    }
}

/* The bins from `*next` on that belong to one panel. */
static GPtrArray *take_panel(const PlotData *data, guint *next)
{
    const GPtrArray *all = data->bins->all;
    GPtrArray *bins = g_ptr_array_new();
    do {
        g_ptr_array_add(bins, all->pdata[(*next)++]);
    } while (*next < all->len && bins_agree(bins->pdata[0], all->pdata[*next], data->panel_axes));
    return bins;
}

static void add_panel(const PlotData *data, GPtrArray *bins, GPtrArray *panels, GHashTable *seen)
{
    g_autofree char *print = fingerprint(data, bins);
    PlotPanel *panel = g_hash_table_lookup(seen, print);
    if (!panel) {
        panel = g_new(PlotPanel, 1);
        *panel = (PlotPanel){g_ptr_array_ref(bins), g_ptr_array_new(), NULL};
        g_ptr_array_add(panels, panel);
        g_hash_table_insert(seen, g_steal_pointer(&print), panel);
    }
    /* The one panel marks the failures of all that it serves. */
    for (guint i = 0; panel->bins != bins && i < bins->len; i++) {
        for (RunStatus status = RUN_OK; status < RUN_STATUS_COUNT; status++) {
            ((Bin *)panel->bins->pdata[i])->failures[status] +=
                ((const Bin *)bins->pdata[i])->failures[status];
        }
    }
    g_ptr_array_add(panel->alike, bins->pdata[0]);
}

GPtrArray *panels_find(PlotData *data)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func(panel_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    g_autoptr(GPtrArray) zeros = g_ptr_array_new();
    bool keeps_zeros = data->spec->facet || panels_show_only_zeros(data->bins->all);
    for (guint next = 0; next < data->bins->all->len;) {
        g_autoptr(GPtrArray) bins = take_panel(data, &next);
        if (shows_nothing(bins)) {
            g_ptr_array_add(empty, bins->pdata[0]);
        } else if (!keeps_zeros && panels_show_only_zeros(bins)) {
            g_ptr_array_add(zeros, bins->pdata[0]);
        } else {
            add_panel(data, bins, panels, seen);
        }
    }
    guint value_counts[AXIS_COUNT];
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        value_counts[axis] = data->panel_axes & AXIS_BIT(axis)
                                 ? bins_count_places(data->bins->all, AXIS_BIT(axis))
                                 : 1;
    }
    write_titles(data, panels, value_counts);
    note_left_out(data, "No figures", empty, value_counts);
    note_left_out(data, "Always 0", zeros, value_counts);
    return panels;
}
