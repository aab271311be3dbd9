#include "report/deploy/storm_chart.h"

#include <math.h>

#include "report/capacity/planning_charts.h"

enum {
    LONGEST_IN_SECONDS = 300,
};

static double end_of(const GArray *moments)
{
    return moments->len > 0 ? g_array_index(moments, StormMoment, moments->len - 1).time : 0;
}

static void add_run(Panel *panel, const GArray *moments, size_t figure, double unit,
                    const char *name, Style style)
{
    Series *series = moments->len > 0 ? panel_add_series(panel, name, style) : NULL;
    for (guint i = 0; i < moments->len; i++) {
        const StormMoment *moment = &g_array_index(moments, StormMoment, i);
        series_add(series, (Point){moment->time / unit,
                                   G_STRUCT_MEMBER(const double, moment, figure), NAN, NAN, NULL});
    }
}

static void add_panel(Chart *chart, const DeployAdvice *advice, const char *title, size_t figure,
                      double unit)
{
    Panel *panel = chart_add_panel(chart, title);
    add_run(panel, advice->before, figure, unit, "today", UNCHANGED_STYLE);
    add_run(panel, advice->after, figure, unit, "with the advice", ADVISED_STYLE);
}

Chart *storm_chart(const DeployAdvice *advice)
{
    if (advice->before->len == 0) {
        return NULL;
    }
    const char *event = json_string_value(json_object_get(advice->answer->verdict->facts, "event"));
    g_autofree char *title = g_strdup_printf("A typical run of “%s”", event ? event : "");
    Chart *chart = chart_new(CHART_LINES, title, "Each line ends when the group has caught up.");
    double unit = fmax(end_of(advice->before), end_of(advice->after)) > LONGEST_IN_SECONDS ? 60 : 1;
    chart->x = (Axis){.label = unit > 1 ? "minutes" : "seconds"};
    chart->y = (Axis){.label = "", .per_panel = true};
    add_panel(chart, advice, "partitions unread", offsetof(StormMoment, unread), unit);
    if (!isnan(g_array_index(advice->before, StormMoment, 0).lag)) {
        add_panel(chart, advice, "records waiting", offsetof(StormMoment, lag), unit);
    }
    return chart;
}
