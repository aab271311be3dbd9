#include "report/capacity/planning_charts.h"

#include <math.h>

#include "review/common/phrases.h"

enum {
    MOST_CHARTS = 150, /* In a large fleet, the later groups have only their chart of load. */
};

/* A count near overload has many times the figure of the rest, which would flatten them. */
static const double TALLEST = 5;

const Style ADVISED_STYLE = {"#0B5FA5", MARKER_NONE, .variant = 0};
const Style UNCHANGED_STYLE = {"#C8402F", MARKER_NONE, .variant = 1};
static const Axis TRAFFIC_AXIS = {.label = "multiple of today's traffic", .suffix = "×"};
static const Axis POD_AXIS = {.label = "pods", .unit = UNIT_COUNT};

const char *planning_chart_add(const Report *report, Chart *chart, const char *shape,
                               const char *name)
{
    if (report->options->paper.width > 0) {
        chart_set_size(chart, report->options->paper);
    }
    if (report->options->grey) {
        chart_make_grey(chart);
    }
    return chart_folder_add(report->charts, chart, shape, name);
}

static const AdviceLine *find_line(const Advice *advice, LineKind kind, const char *topic)
{
    for (guint i = 0; i < advice->lines->len; i++) {
        const AdviceLine *line = &g_array_index(advice->lines, AdviceLine, i);
        if (line->kind == kind && line->topic == topic && line->figures->len > 0) {
            return line;
        }
    }
    return NULL;
}

/* Figures are divided by `unit`. Those above `most` leave a gap. */
static void add_scaled_line(Panel *panel, const AdviceLine *line, const char *name, Style style,
                            double unit, double most)
{
    Series *series = line ? panel_add_series(panel, name, style) : NULL;
    for (guint i = 0; series && i < line->figures->len; i += 2) {
        double y = g_array_index(line->figures, double, i + 1);
        if (y <= most || series->points->len > 0) {
            series_add(series, (Point){g_array_index(line->figures, double, i),
                                       y <= most ? y / unit : NAN, NAN, NAN, NULL});
        }
    }
}

static void add_line(Panel *panel, const AdviceLine *line, const char *name, Style style)
{
    add_scaled_line(panel, line, name, style, 1, INFINITY);
}

static double line_at(const AdviceLine *line, double x)
{
    for (guint i = 0; line && i < line->figures->len; i += 2) {
        if (g_array_index(line->figures, double, i) == x) {
            return g_array_index(line->figures, double, i + 1);
        }
    }
    return NAN;
}

static void mark_pods(Panel *panel, const char *what, double x, double y, double pods)
{
    g_autofree char *label = g_strdup_printf("%s: %s", what, amount_of(pods, "pod").text);
    if (isfinite(y)) {
        panel_add_mark(panel, x, y, label)->label_below = x == 1;
    }
}

static Chart *pods_by_traffic(const Advice *advice)
{
    const AdviceLine *advised = find_line(advice, LINE_PODS_ADVISED, NULL);
    if (!advised) {
        return NULL;
    }
    const AdviceLine *only_pods = find_line(advice, LINE_PODS_ONLY_ADDED, NULL);
    const Plan *last = advice_plan(advice, advice->headline);
    Chart *chart = chart_new(CHART_STEPS, "Pods needed as traffic grows", "");
    chart->x = TRAFFIC_AXIS;
    chart->y = POD_AXIS;
    Panel *panel = chart_add_panel(chart, "");
    add_line(panel, find_line(advice, LINE_PODS_IF_EVEN, NULL), "if traffic split evenly",
             GUIDE_STYLE);
    add_line(panel, only_pods, "only adding pods", UNCHANGED_STYLE);
    add_line(panel, advised, "with the advice", ADVISED_STYLE);
    double reach = only_pods
                       ? g_array_index(only_pods->figures, double, only_pods->figures->len - 2)
                       : last->scale;
    if (reach < last->scale) {
        chart_extend_subtitle(chart, "Past %s, pods alone fail or take over twice as many.",
                              amount_times(floor(100 * reach) / 100).text);
    }
    if (advice->headline + 1 < advice->plans->len) {
        chart_extend_subtitle(chart, "At %s, nothing holds.",
                              amount_times(advice_plan(advice, advice->headline + 1)->scale).text);
    }
    if (advice->today.pods > 0) {
        mark_pods(panel, "today", 1, advice->today.pods, advice->today.pods);
    }
    mark_pods(panel, "advised", last->scale, last->advised.pods, last->advised.pods);
    return chart;
}

static Chart *partitions_by_traffic(const Advice *advice)
{
    Chart *chart = NULL;
    for (guint i = 0; i < advice->lines->len; i++) {
        const AdviceLine *line = &g_array_index(advice->lines, AdviceLine, i);
        if (line->kind != LINE_PARTITIONS_ADVISED || !line->topic) {
            continue;
        }
        if (!chart) {
            chart = chart_new(CHART_STEPS, "Partitions needed as traffic grows", "");
            chart->x = TRAFFIC_AXIS;
            chart->y = (Axis){.label = "partitions", .unit = UNIT_COUNT, .per_panel = true};
        }
        Panel *panel = chart_add_panel(chart, line->topic);
        add_line(panel, find_line(advice, LINE_PARTITIONS_IF_EVEN, line->topic),
                 "the least, if keys spread evenly", GUIDE_STYLE);
        add_line(panel, line, "with the advice", ADVISED_STYLE);
    }
    return chart;
}

static void add_p99_curve(Panel *panel, const GArray *curve, const char *name, Style style,
                          double most)
{
    Series *series = NULL;
    style.marker = style.variant == 0 ? MARKER_CIRCLE : MARKER_SQUARE;
    for (guint i = 0; i < curve->len; i++) {
        const LoadResult *result = &g_array_index(curve, LoadResult, i);
        if (!series && result->p99_s <= most) {
            series = panel_add_series(panel, name, style);
        }
        if (series) {
            series_add(series,
                       (Point){result->pods, result->p99_s <= most ? 1000 * result->p99_s : NAN,
                               NAN, NAN, NULL});
        }
    }
}

static Chart *p99_by_pods(const Advice *advice)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    double target = advice->figures.p99_target_s;
    if (target == 0 || plan->advised.pods == 0) {
        return NULL;
    }
    double most = TALLEST * fmax(target, plan->advised.p99_s);
    g_autofree char *title = g_strconcat("p99 delay at ", words_traffic(plan->scale).text, NULL);
    Chart *chart = chart_new(CHART_LINES, title, "");
    chart_extend_subtitle(chart, "At rest. Counts with a p99 over %s are off the scale.",
                          words_delay(most).text);
    chart->x = POD_AXIS;
    chart->y = (Axis){.label = "p99 delay (ms)"};
    Panel *panel = chart_add_panel(chart, "");
    bool changes_more = advice->advised_curve->len > 0;
    add_p99_curve(panel, advice->today_curve, changes_more ? "only adding pods" : "with the advice",
                  changes_more ? UNCHANGED_STYLE : ADVISED_STYLE, most);
    add_p99_curve(panel, advice->advised_curve, "with the advice", ADVISED_STYLE, most);
    g_autofree char *label = g_strconcat("target ", words_delay(target).text, NULL);
    panel_add_mark(panel, NAN, 1000 * target, label);
    mark_pods(panel, "advised", plan->advised.pods, 1000 * plan->advised.p99_s, plan->advised.pods);
    return chart;
}

static Chart *catch_up_by_pods(const Advice *advice)
{
    const AdviceLine *advised = find_line(advice, LINE_CATCH_UP_ADVISED, NULL);
    const AdviceLine *today = find_line(advice, LINE_CATCH_UP_TODAY, NULL);
    const Plan *plan = advice_plan(advice, advice->headline);
    double seconds = line_at(advised, plan->advised.pods);
    if (!isfinite(seconds)) {
        return NULL;
    }
    double retention = advice->figures.retention_s;
    double most = fmax(TALLEST * seconds, retention < 4 * TALLEST * seconds ? retention : 0);
    double unit = seconds >= 3600 ? 3600 : seconds >= 60 ? 60 : 1;
    g_autofree char *title = g_strconcat("Time to catch up after an outage of ",
                                         amount_duration(advice->figures.outage_s).text, NULL);
    Chart *chart = chart_new(CHART_LINES, title, "");
    chart_extend_subtitle(chart, "Counts that take over %s are off the scale%s.",
                          amount_duration(most).text,
                          retention > most ? ", and so is retention" : "");
    if (retention > 0 && retention <= most) {
        chart_extend_subtitle(chart, "A group that gains ground loses records only if the outage "
                                     "itself outlasts retention.");
    }
    chart->x = POD_AXIS;
    chart->y = (Axis){.label = unit == 3600 ? "hours" : unit == 60 ? "minutes" : "seconds"};
    Panel *panel = chart_add_panel(chart, "");
    g_autofree char *name = g_strconcat("the advice, at ", words_traffic(plan->scale).text, NULL);
    add_scaled_line(panel, today, "today's setup and traffic", UNCHANGED_STYLE, unit, most);
    add_scaled_line(panel, advised, name, ADVISED_STYLE, unit, most);
    if (retention > 0 && retention <= most) {
        g_autofree char *label = g_strconcat("retention: ", amount_duration(retention).text, NULL);
        panel_add_mark(panel, NAN, retention / unit, label);
    }
    mark_pods(panel, "advised", plan->advised.pods, seconds / unit, plan->advised.pods);
    return chart;
}

static Chart *throughput_by_members(const Advice *advice)
{
    const AdviceLine *measured = find_line(advice, LINE_THROUGHPUT_MEASURED, NULL);
    if (!measured) {
        return NULL;
    }
    double scale = advice_plan(advice, advice->plans->len - 1)->scale;
    Chart *chart = chart_new(CHART_LINES, "What the whole group can process", "");
    chart->x = (Axis){.label = "consumers", .unit = UNIT_COUNT};
    chart->y = (Axis){.label = "records/s"};
    Panel *panel = chart_add_panel(chart, "");
    add_line(panel, find_line(advice, LINE_THROUGHPUT_FITTED, NULL), "fitted curve", ADVISED_STYLE);
    add_line(panel, measured, "measured",
             (Style){UNCHANGED_STYLE.colour, MARKER_CIRCLE, .only_markers = true});
    g_autofree char *label =
        g_strconcat("needed at ", words_traffic(scale).text, ", with headroom", NULL);
    panel_add_mark(panel, NAN, advice->figures.records_per_s * scale / advice->target, label);
    return chart;
}

void planning_charts_write(const Report *report, const Advice *advice)
{
    static const struct {
        const char *name;
        Chart *(*draw)(const Advice *advice);
    } CHARTS[] = {
        {"growth", pods_by_traffic},    {"partitions", partitions_by_traffic}, {"p99", p99_by_pods},
        {"catch-up", catch_up_by_pods}, {"scaling", throughput_by_members},
    };
    bool is_open = false;
    for (size_t i = 0; i < G_N_ELEMENTS(CHARTS) && chart_folder_size(report->charts) < MOST_CHARTS;
         i++) {
        g_autoptr(Chart) chart = CHARTS[i].draw(advice);
        if (chart) {
            if (!is_open) {
                page_markup(report->page, "<div class=\"planning\">\n");
            }
            is_open = true;
            chart->width = KEY_CHART_WIDTH;
            page_key_figure(report->page,
                            planning_chart_add(report, chart, advice->shape, CHARTS[i].name),
                            chart->title, "");
        }
    }
    if (is_open) {
        page_markup(report->page, "</div>\n");
    }
}
