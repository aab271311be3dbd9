#include <math.h>

#include "chart/scale.h"
#include "io/text.h"
#include "plot/assignor_style.h"
#include "report/regression/verdict_words.h"
#include "report/trend/trend_report.h"

enum {
    MAX_DETAILS = 6,
};

static const double TWO_LABELS_WIDTH = 0.27; /* As a part of the chart's. */

KeySet history_naming_keys(const History *history)
{
    KeySet keys = ALWAYS_NAMED;
    const CellHistory *first = history->cells->pdata[0];
    for (guint c = 1; c < history->cells->len; c++) {
        keys |= differing_keys(first->key, ((const CellHistory *)history->cells->pdata[c])->key);
    }
    return keys;
}

Amount shift_change(const Shift *shift)
{
    return judgement_change(&(Judgement){.metric = shift->metric, .old = shift->before},
                            shift->after - shift->before);
}

static Chart *history_chart(Metric metric, const char *title, const char *subtitle,
                            const GPtrArray *labels)
{
    Chart *chart = chart_new(CHART_LINES, title, subtitle);
    const MetricColumn *column = metric_column(metric);
    g_autofree char *label = column->unit_name
                                 ? g_strdup_printf("%s (%s)", column->label, column->unit_name)
                                 : g_strdup(column->label);
    chart->x = (Axis){.label = "result, oldest first", .unit = UNIT_COUNT, .names = labels};
    chart->y = (Axis){.label = g_intern_string(label),
                      /* A mean of counts falls between whole numbers. */
                      .unit = column->unit == UNIT_COUNT && metric != METRIC_STATUS ? UNIT_NUMBER
                                                                                    : column->unit,
                      .log = metric_column(metric)->is_cost,
                      .base = column->base};
    return chart;
}

static GPtrArray *assignors_of(const History *history)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint c = 0; c < history->cells->len; c++) {
        const char *name = ((const CellHistory *)history->cells->pdata[c])->key[KEY_ASSIGNOR];
        if (!g_ptr_array_find(names, name, NULL)) {
            g_ptr_array_add(names, (void *)name);
        }
    }
    return names;
}

static guint count_known(const double *values, guint count)
{
    guint known = 0;
    for (guint i = 0; i < count; i++) {
        known += !isnan(values[i]);
    }
    return known;
}

/* The values of the assignor's cells that have the fullest record. A mean over cells that come and
 * go would step where nothing changed. The assignor's other cells are added to `*left_out`. */
static GPtrArray *steady_tracks(const History *history, const char *assignor, Metric metric,
                                guint *left_out)
{
    GPtrArray *tracks = g_ptr_array_new();
    guint most = 0;
    for (guint c = 0; c < history->cells->len; c++) {
        const CellHistory *cell = history->cells->pdata[c];
        double *values = cell->key[KEY_ASSIGNOR] == assignor ? cell->tracks[metric].values : NULL;
        guint known = values ? count_known(values, history->snapshots->len) : 0;
        *left_out += values != NULL;
        if (known > most) {
            g_ptr_array_set_size(tracks, 0);
            most = known;
        }
        if (values && known == most) {
            g_ptr_array_add(tracks, values);
        }
    }
    *left_out -= tracks->len;
    return tracks;
}

static double combine(const GPtrArray *tracks, guint snapshot, Metric metric)
{
    double sum = 0;
    for (guint t = 0; t < tracks->len; t++) {
        double value = ((const double *)tracks->pdata[t])[snapshot];
        sum += metric_column(metric)->is_cost ? log(value) : value;
    }
    if (metric == METRIC_STATUS) {
        return sum;
    }
    return metric_column(metric)->is_cost ? exp(sum / tracks->len) : sum / tracks->len;
}

/* Of marks that stand too close for their labels, the one with the most cells gets its own. */
static bool has_room_for_label(const guint *cells, guint count, guint at)
{
    for (guint s = 0; s < count; s++) {
        bool outranks = cells[s] > cells[at] || (cells[s] == cells[at] && s < at);
        if (outranks && fabs((double)s - at) < TWO_LABELS_WIDTH * count) {
            return false;
        }
    }
    return true;
}

static void mark_shifts(Panel *panel, const History *history, Metric metric)
{
    guint count = history->snapshots->len;
    g_autofree guint *cells = g_new0(guint, count);
    for (guint i = 0; i < history->shifts->len; i++) {
        const Shift *shift = &g_array_index(history->shifts, Shift, i);
        cells[shift->at] += shift->metric == metric;
    }
    for (guint s = 0; s < count; s++) {
        if (cells[s] > 0) {
            g_autofree char *result =
                words_shorten(history_snapshot(history, s)->label, NAME_COLUMNS);
            g_autofree char *label =
                g_strdup_printf("%s: %u cell%s", result, cells[s], text_plural(cells[s]));
            panel_add_mark(panel, s + 1, NAN, has_room_for_label(cells, count, s) ? label : "");
        }
    }
}

Chart *trend_overview(const History *history, Metric metric, const GPtrArray *labels)
{
    g_autofree char *title = g_strdup_printf("History of %s", metric_column(metric)->name);
    g_autofree char *subtitle = g_strdup_printf("The %s over each assignor's cells.",
                                                metric_column(metric)->is_cost ? "geometric mean"
                                                : metric == METRIC_STATUS      ? "sum"
                                                                               : "mean");
    g_autoptr(Chart) chart = history_chart(metric, title, subtitle, labels);
    Panel *panel = chart_add_panel(chart, "");
    g_autoptr(GPtrArray) assignors = assignors_of(history);
    g_autofree Style *styles = styles_of_assignors(assignors);
    bool worth_showing = false;
    guint left_out = 0;
    for (guint a = 0; a < assignors->len; a++) {
        g_autoptr(GPtrArray) tracks =
            steady_tracks(history, assignors->pdata[a], metric, &left_out);
        Series *series =
            tracks->len ? panel_add_series(panel, assignors->pdata[a], styles[a]) : NULL;
        for (guint s = 0; series && s < history->snapshots->len; s++) {
            Point point = {s + 1, combine(tracks, s, metric), NAN, NAN, NULL};
            worth_showing |= metric != METRIC_STATUS || point.y > 0;
            series_add(series, point);
        }
    }
    if (left_out > 0) {
        chart_extend_subtitle(chart, "Left out: %s that some results lack.",
                              amount_of(left_out, "cell").text);
    }
    mark_shifts(panel, history, metric);
    if (panel->marks->len > 0) {
        chart_extend_subtitle(chart, "An upright line is where cells take a lasting step.");
    }
    return worth_showing || panel->marks->len > 0 ? g_steal_pointer(&chart) : NULL;
}

static Panel *add_cell_panel(Chart *chart, const History *history, const Shift *shift)
{
    const char *assignor = shift->cell->key[KEY_ASSIGNOR];
    g_autoptr(GPtrArray) assignors = assignors_of(history);
    g_autofree Style *styles = styles_of_assignors(assignors);
    guint place = 0;
    g_ptr_array_find(assignors, assignor, &place);
    g_autofree char *title =
        cell_words(shift->cell->key, history_naming_keys(history) & ~KEY_BIT(KEY_ASSIGNOR));
    Panel *panel = chart_add_panel(chart, title);
    Series *series = panel_add_series(panel, assignor, styles[place]);
    for (guint s = 0; s < history->snapshots->len; s++) {
        series_add(series,
                   (Point){s + 1, shift->cell->tracks[shift->metric].values[s], NAN, NAN, NULL});
    }
    return panel;
}

static void ring_shift(Panel *panel, const Shift *shift, const GPtrArray *labels)
{
    g_autofree char *result = words_shorten(labels->pdata[shift->at], NAME_COLUMNS);
    g_autofree char *label = g_strdup_printf("%s: %s", result, shift_change(shift).text);
    Mark *mark = panel_add_mark(panel, shift->at + 1,
                                shift->cell->tracks[shift->metric].values[shift->at], label);
    mark->label_below = shift->after < shift->before; /* Clear of the line that leads to it. */
}

Chart *trend_key_chart(const History *history, const GPtrArray *labels)
{
    Chart *chart = NULL;
    if (history->shifts->len > 0) {
        const Shift *shift = &g_array_index(history->shifts, Shift, 0);
        const char *kind = !shift_is_loss(shift) ? "The largest gain: "
                           : shift->is_undone    ? "The worst step, since undone: "
                                                 : "The worst step: ";
        g_autofree char *title = g_strconcat(kind, metric_column(shift->metric)->name, NULL);
        chart = history_chart(shift->metric, title,
                              "The ring is the first result on the new level.", labels);
        ring_shift(add_cell_panel(chart, history, shift), shift, labels);
    } else {
        chart = trend_overview(history, METRIC_ASSIGN_NS, labels);
    }
    if (chart) {
        chart->width = KEY_CHART_WIDTH;
    }
    return chart;
}

Chart *trend_details(const History *history, Metric metric, const GPtrArray *labels)
{
    g_autofree char *title = g_strdup_printf("Lasting steps in %s", metric_column(metric)->name);
    g_autoptr(Chart) chart =
        history_chart(metric, title, "A ring is the first result on the new level.", labels);
    chart->y.per_panel = true;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GHashTable) stepping = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < history->shifts->len; i++) {
        const Shift *shift = &g_array_index(history->shifts, Shift, i);
        if (shift->metric != metric) {
            continue;
        }
        if (g_hash_table_add(stepping, (void *)shift->cell) && shown->len < MAX_DETAILS) {
            g_ptr_array_add(shown, (void *)shift->cell);
            add_cell_panel(chart, history, shift);
        }
        guint place = 0;
        if (g_ptr_array_find(shown, shift->cell, &place)) {
            ring_shift(chart->panels->pdata[place], shift, labels);
        }
    }
    if (g_hash_table_size(stepping) > shown->len) {
        chart_extend_subtitle(chart, "These are the first %u of %u cells in steps.csv.", shown->len,
                              g_hash_table_size(stepping));
    }
    return shown->len > 0 ? g_steal_pointer(&chart) : NULL;
}
