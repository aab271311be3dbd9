#include "report/capacity/advice_chart.h"

#include <math.h>

enum {
    MAX_ROWS = 10,
};

#define COLOUR_HOLDS "#3B9C6E"
#define COLOUR_OVER_TARGET "#E9A23B"
#define COLOUR_BEHIND "#C8402F"
#define COLOUR_UNCHANGED "#8A94A0"

/* A very small group has many times the target, which would flatten the part that matters. */
#define HEADROOM 2.2

#define LOAD_SUBTITLE "At rest or with the worst event. Over 100%, lag grows."

double load_percent(double load, double target)
{
    double percent = ceil(load * 100 - 1e-6);
    return load <= target + 1e-9 ? fmin(percent, target * 100) : percent;
}

Mark *panel_mark_target(Panel *panel, double target)
{
    g_autofree char *label = g_strconcat("target ", amount_percent(target).text, NULL);
    return panel_add_mark(panel, NAN, target * 100, label);
}

/* Where the middle of an event is what fails, that is the load to show. */
static double telling_load(const LoadResult *result, double target)
{
    bool by_peak = !result->holds && result->load <= target && result->peak > 1;
    return by_peak ? result->peak : result->load;
}

static void add_bar(Panel *panel, const Advice *advice, guint index, bool advised)
{
    const Plan *plan = advice_plan(advice, index);
    const LoadResult *result = advised ? &plan->advised : &plan->today;
    double load = result->pods > 0 ? telling_load(result, advice->target) : NAN;
    const char *failing = load > 1 ? COLOUR_BEHIND : COLOUR_OVER_TARGET;
    g_autofree char *name = g_strconcat(
        plan->scale == 1 ? "today's" : amount_times(plan->scale).text, " traffic", NULL);
    Series *series =
        panel_add_series(panel, name, (Style){.colour = result->holds ? COLOUR_HOLDS : failing});
    series->stressed = index == advice->headline && advice->plans->len > 1;
    if (advised && result->pods > 0) {
        series->note = g_strconcat("with ", amount_of(result->pods, "pod").text, NULL);
    }
    const char *flag = result->pods == 0 ? "nothing holds" : isfinite(load) ? NULL : "fails";
    series_add(series, (Point){0, isfinite(load) ? load_percent(load, advice->target) : NAN, NAN,
                               NAN, flag});
}

static void add_bars(Chart *chart, const Advice *advice, const char *title, bool advised)
{
    Panel *panel = chart_add_panel(chart, title);
    guint stride = (advice->plans->len + MAX_ROWS - 1) / MAX_ROWS;
    for (guint i = advice->headline % stride; i < advice->plans->len; i += stride) {
        add_bar(panel, advice, i, advised);
    }
    panel_mark_target(panel, advice->target);
}

static Chart *before_and_after(const Advice *advice)
{
    Chart *chart = chart_new(CHART_SCORECARD, "Load of the busiest consumer", LOAD_SUBTITLE);
    chart->y = LOAD_AXIS;
    if (advice->today.pods > 0) {
        g_autofree char *title =
            g_strdup_printf("As today, with %s", amount_of(advice->today.pods, "pod").text);
        add_bars(chart, advice, title, false);
    }
    add_bars(chart, advice, "With the advice", true);
    guint rows = ((const Panel *)chart->panels->pdata[0])->series->len;
    if (rows < advice->plans->len) {
        chart_extend_subtitle(chart, "It shows %u of the %u traffic scales.", rows,
                              advice->plans->len);
    }
    return chart;
}

static guint count_finite(const GArray *curve)
{
    guint count = 0;
    for (guint i = 0; i < curve->len; i++) {
        count += isfinite(g_array_index(curve, LoadResult, i).load);
    }
    return count;
}

/* Returns the fewest pods that it draws. */
static int32_t add_curve(Panel *panel, const Advice *advice, const GArray *curve, const char *name,
                         Style style)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    double lowest = INFINITY;
    for (guint i = 0; i < curve->len; i++) {
        lowest = fmin(lowest, telling_load(&g_array_index(curve, LoadResult, i), advice->target));
    }
    double ceiling = HEADROOM * fmax(lowest, advice->target);
    Series *series = panel_add_series(panel, name, style);
    for (guint i = 0; i < curve->len; i++) {
        const LoadResult *result = &g_array_index(curve, LoadResult, i);
        double load = telling_load(result, advice->target);
        if (series->points->len > 0 || load <= ceiling || result->pods == plan->today.pods) {
            series_add(series, (Point){result->pods, isfinite(load) ? 100 * load : NAN, NAN, NAN,
                                       isfinite(load) ? NULL : "fails"});
        }
    }
    return series->points->len > 0 ? (int32_t)series_point(series, 0)->x : 0;
}

static void ring(Panel *panel, const Advice *advice, const LoadResult *result, const char *name)
{
    double load = telling_load(result, advice->target);
    if (result->pods > 0) {
        g_autofree char *label =
            g_strdup_printf("%s: %s", name, amount_of(result->pods, "pod").text);
        /* To the left of the fewest pods, the line is steep and leaves no room. */
        bool is_fewest = result == &advice_plan(advice, advice->headline)->fewest;
        panel_add_mark(panel, result->pods, isfinite(load) ? 100 * load : NAN, label)->label_below =
            result->holds && !is_fewest;
    }
}

static Chart *load_by_pods(const Report *report, const Advice *advice)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    g_autofree char *title =
        g_strdup_printf("Load of the busiest consumer at %s traffic",
                        plan->scale == 1 ? "today's" : amount_times(plan->scale).text);
    Chart *chart = chart_new(CHART_LINES, title, LOAD_SUBTITLE);
    chart->x = (Axis){.label = "pods", .unit = UNIT_COUNT};
    chart->y = LOAD_AXIS;
    chart->y.label = "";
    Panel *panel = chart_add_panel(chart, "");
    const GArray *const curves[] = {advice->today_curve, advice->advised_curve};
    bool starts_late = false;
    for (int c = 0; c < 2; c++) {
        if (curves[c]->len > 0) {
            const char *assignor = g_array_index(curves[c], LoadResult, 0).assignor;
            bool is_superseded = c == 0 && advice->advised_curve->len > 0;
            g_autofree char *name = g_strconcat(assignor,
                                                is_superseded ? ", only adding pods"
                                                : c == 1      ? ", with the advice"
                                                              : "",
                                                NULL);
            int32_t first =
                add_curve(panel, advice, curves[c], name,
                          is_superseded ? (Style){COLOUR_UNCHANGED, MARKER_CIRCLE, .variant = 0}
                                        : report_style(report, assignor));
            starts_late |= first > g_array_index(curves[c], LoadResult, 0).pods;
        }
    }
    if (starts_late) {
        chart_extend_subtitle(chart, "Fewer pods are off the scale.");
    }
    panel_mark_target(panel, advice->target);
    ring(panel, advice, &plan->today, "today");
    if (plan->advised.pods != plan->today.pods || advice->advised_curve->len > 0) {
        ring(panel, advice, &plan->advised, "advised");
    }
    ring(panel, advice, &plan->fewest, "enough");
    return chart;
}

/* Today against growth is best seen scale by scale, and a single count against its neighbours. */
Chart *advice_chart(const Report *report, const Advice *advice)
{
    bool has_curve =
        count_finite(advice->today_curve) > 1 || count_finite(advice->advised_curve) > 1;
    bool has_bars =
        advice->today.pods > 0 || advice_plan(advice, advice->headline)->advised.pods > 0;
    bool tells_of_growth = advice->today.pods > 0 && advice->plans->len > 1;
    Chart *chart = has_curve && !tells_of_growth ? load_by_pods(report, advice)
                   : has_bars                    ? before_and_after(advice)
                                                 : NULL;
    if (chart) {
        chart->width = KEY_CHART_WIDTH;
    }
    return chart;
}
