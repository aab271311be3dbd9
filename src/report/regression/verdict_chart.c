#include <math.h>
#include <string.h>

#include "chart/gnuplot_script.h"
#include "io/text.h"
#include "report/regression/verdict_report.h"
#include "report/regression/verdict_words.h"

enum {
    MAX_ROWS = 24,
    ROW_NAME_COLUMNS = 62,
};

static Style style_of(Verdict verdict)
{
    if (verdict <= VERDICT_TOO_FEW) {
        return (Style){.colour = COLOUR_ALERT, .marker = MARKER_SQUARE};
    }
    if (verdict <= VERDICT_UNDECIDED) {
        return (Style){.colour = "#A86500", .marker = MARKER_TRIANGLE};
    }
    if (verdict <= VERDICT_SMALLER) {
        return (Style){.colour = "#0072B2", .marker = MARKER_WEDGE};
    }
    return (Style){.colour = COLOUR_MUTED, .marker = MARKER_CIRCLE};
}

/* Worse lies to the right, whichever way the metric runs. */
static Point point_of(Metric metric, double ratio, double low, double high)
{
    return metric_column(metric)->better == BETTER_HIGHER
               ? (Point){.y = 1 / ratio, .low = 1 / high, .high = low < 0 ? INFINITY : 1 / low}
               : (Point){.y = ratio, .low = low, .high = high};
}

static void add_judgement(Panel *panel, const Judgement *judgement, KeySet keys)
{
    g_autofree char *cell = cell_words(judgement->key, keys);
    const char *metric = metric_column(judgement->metric)->name;
    g_autofree char *short_cell = words_shorten(cell, ROW_NAME_COLUMNS - (int)strlen(metric));
    g_autofree char *name = g_strdup_printf("%s: %s", short_cell, metric);
    Series *series = panel_add_series(panel, name, style_of(judgement->verdict));
    const Estimate *change = &judgement->change;
    bool has_ratio = !metric_lacks_ratio(judgement->metric);
    series->note =
        g_strdup_printf("%s %s%s", VERDICT_NAMES[judgement->verdict],
                        isnan(change->value) ? "" : judgement_change(judgement, change->value).text,
                        has_ratio && judgement->old == 0 ? " from 0" : "");
    series_add(series, point_of(judgement->metric,
                                has_ratio ? judgement_ratio(judgement, change->value) : NAN,
                                has_ratio ? judgement_ratio(judgement, change->low) : NAN,
                                has_ratio ? judgement_ratio(judgement, change->high) : NAN));
}

static void add_overall(Panel *panel, Metric metric, Overall overall)
{
    g_autofree char *name = g_strconcat("geometric mean: ", METRIC_COLUMNS[metric].name, NULL);
    Series *series =
        panel_add_series(panel, name, (Style){.colour = COLOUR_INK, .marker = MARKER_DIAMOND});
    series->note =
        overall.left_out > 0
            ? g_strdup_printf("%s without %lld cell%s", percent_change(overall.ratio).text,
                              (long long)overall.left_out, text_plural((double)overall.left_out))
            : g_strdup(percent_change(overall.ratio).text);
    series_add(series, point_of(metric, overall.ratio, NAN, NAN));
}

static bool has_intervals(const Verdicts *verdicts, guint rows)
{
    bool any = false;
    for (guint i = 0; i < rows; i++) {
        any |= !isnan(verdicts_at(verdicts, i)->change.low);
    }
    return any;
}

Chart *verdict_chart(const Verdicts *verdicts)
{
    guint changed = verdicts_changed(verdicts);
    g_autofree char *title = verdicts_headline(verdicts);
    g_autofree char *old = words_shorten(verdicts->old_name, 42);
    g_autofree char *new = words_shorten(verdicts->new_name, 42);
    g_autofree char *rows = changed > MAX_ROWS
                                ? g_strdup_printf("The worst %d of %u changes", MAX_ROWS, changed)
                                : g_strdup("Changes");
    g_autofree char *subtitle = g_strdup_printf(
        "%s from %s to %s%s", rows, old, new,
        has_intervals(verdicts, MIN(changed, MAX_ROWS)) ? ", with 95% intervals" : "");
    Chart *chart = chart_new(CHART_RATIOS, title, subtitle);
    chart->y = (Axis){.label = "times worse than old", .log = true};
    Panel *panel = chart_add_panel(chart, "");
    KeySet keys = verdicts_naming_keys(verdicts);
    for (guint i = 0; i < MIN(changed, MAX_ROWS); i++) {
        add_judgement(panel, verdicts_at(verdicts, i), keys);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Overall overall = verdicts_overall(verdicts, metric);
        if (overall.cells > 0 && (overall.ratio != 1 || changed == 0)) {
            add_overall(panel, metric, overall);
        }
        if (overall.cells > 0 && metric == METRIC_ASSIGN_NS) {
            panel_add_mark(panel, NAN, 1 + verdicts->criteria.threshold, "threshold for assign_ns");
        }
    }
    if (panel->series->len == 0) {
        g_clear_pointer(&chart, chart_free);
    }
    return chart;
}
