#include "report/capacity/capacity_charts.h"

#include <math.h>

#include "report/capacity/advice_chart.h"
#include "report/capacity/planning_charts.h"

enum {
    MAX_LOAD_PANELS = 9,
    MAX_MARKERS = 20,
    MAX_HEAT_MAPS = 4,
    MAX_HEAT_ROWS = 40,
};

/* One consumer may need many times its throughput, which would flatten the part that matters. */
static const double HEADROOM = 1.75;

const char *sizing_shortfall(const Sizing *sizing)
{
    if (sizing->verdict != CAPACITY_SWEEP_TOO_SHORT) {
        return sizing->needed ? NULL : "none";
    }
    g_autofree char *text =
        g_strconcat("over ", amount_whole(sizing_last_count(sizing)->consumers).text, NULL);
    return g_intern_string(text);
}

GPtrArray *sizings_to_show(const Situation *situation)
{
    GPtrArray *shown = g_ptr_array_new();
    for (guint s = 0; s < situation->sizings->len; s++) {
        if (situation->sizings->len == 1 || !sizing_is_yardstick(situation->sizings->pdata[s])) {
            g_ptr_array_add(shown, situation->sizings->pdata[s]);
        }
    }
    return shown;
}

static void say_what_is_left_out(Chart *chart, guint shown, guint all, const char *what)
{
    if (shown < all) {
        chart_extend_subtitle(chart, "It shows %u of the %u %s; capacity.csv has all.", shown, all,
                              what);
    }
}

static void say_first_count(Chart *chart, int32_t first, int32_t first_tried)
{
    if (first > first_tried) {
        chart_extend_subtitle(chart, "Fewer than %d pods are off the scale.", first);
    }
}

static Chart *start_chart(ChartKind kind, const char *subject, const ShapeCapacity *answers,
                          Key swept)
{
    g_autofree char *place =
        shape_capacity_title(answers, answers->today, SCENARIO_KEYS & ~KEY_BIT(swept));
    g_autofree char *title = g_strdup_printf("%s: %s", subject, place);
    g_autofree char *subtitle =
        g_strdup_printf("The busiest consumer may use %s of its throughput, in 95%% of seeds.",
                        amount_percent(answers->demand->target_utilisation).text);
    return chart_new(kind, title, subtitle);
}

static void show(const Report *report, const ShapeCapacity *answers, Chart *chart, const char *file,
                 const char *caption)
{
    page_figure(report->page, planning_chart_add(report, chart, answers->shape, file), chart->title,
                caption);
}

/* The first count worth drawing: within sight of the target, or of the lowest load if that is more,
 * and at least two before the first that holds. Today's is always drawn. */
static int32_t first_count_shown(const Report *report, const Sizing *sizing)
{
    double lowest = INFINITY;
    for (guint i = 0; i < sizing->counts->len; i++) {
        lowest = fmin(lowest, sizing_count_at(sizing, i)->worst);
    }
    double ceiling = HEADROOM * fmax(lowest, report->capacity->demand->target_utilisation);
    guint first = 0;
    while (first + 3 < sizing->counts->len && sizing_count_at(sizing, first)->worst > ceiling &&
           sizing_count_at(sizing, first)->consumers != (int32_t)report->review->today_size &&
           sizing_count_at(sizing, first + 1) != sizing->needed &&
           sizing_count_at(sizing, first + 2) != sizing->needed) {
        first++;
    }
    return sizing_count_at(sizing, first)->consumers;
}

static const char *flag_of(const SweptCount *swept)
{
    return isfinite(swept->worst) ? NULL : swept->unread ? "unread" : swept->failure;
}

static void add_load_panel(Chart *chart, const Report *report, const Sizing *sizing, int32_t first)
{
    g_autofree char *name = report_assignor_name(report, sizing->key[KEY_ASSIGNOR]);
    g_autofree char *title = g_strconcat(
        name, ": ",
        sizing->needed ? amount_of(sizing->needed->consumers, "pod").text : "no swept count holds",
        NULL);
    Panel *panel = chart_add_panel(chart, title);
    Series *at_rest = panel_add_series(panel, "at rest", (Style){.colour = "#B4BCC6"});
    Series *worst = panel_add_series(panel, "after the worst event", (Style){.colour = "#0B5FA5"});
    for (guint i = 0; i < sizing->counts->len; i++) {
        const SweptCount *swept = sizing_count_at(sizing, i);
        if (swept->consumers >= first) {
            series_add(at_rest, (Point){swept->consumers, 100 * swept->at_rest, NAN, NAN, NULL});
            series_add(worst,
                       (Point){swept->consumers, 100 * swept->worst, NAN, NAN, flag_of(swept)});
        }
    }
    worst->style.marker = worst->points->len <= MAX_MARKERS ? MARKER_CIRCLE : MARKER_NONE;
    panel_mark_target(panel, report->capacity->demand->target_utilisation)->label_below =
        !sizing->needed;
    if (report->review->today_size > 0) {
        panel_add_mark(panel, report->review->today_size, NAN, "today");
    }
    if (sizing->needed) {
        panel_add_mark(panel, sizing->needed->consumers, 100 * sizing->needed->worst, "");
    }
}

/* Each assignor has a panel, since their lines would tangle just where they cross the target. */
static void write_utilisation(const Report *report, const ShapeCapacity *answers)
{
    const Situation *situation = answers->today;
    int32_t first = first_count_shown(report, situation->best);
    g_autoptr(Chart) chart = start_chart(CHART_LINES, "Busiest consumer", answers, KEY_CONSUMERS);
    chart->x = (Axis){.label = "pods", .unit = UNIT_COUNT};
    chart->y = LOAD_AXIS;
    g_autoptr(GPtrArray) sizings = sizings_to_show(situation);
    for (guint s = 0; s < MIN(sizings->len, MAX_LOAD_PANELS); s++) {
        add_load_panel(chart, report, sizings->pdata[s], first);
    }
    say_what_is_left_out(chart, chart->panels->len, sizings->len, "assignors");
    say_first_count(chart, first, sizing_count_at(answers->today->best, 0)->consumers);
    show(report, answers, chart, "utilisation",
         "The ring is the first count that holds. Along a flat stretch, added pods do not relieve "
         "the busiest consumer.");
}

static void add_grades(Chart *chart, double target)
{
    double limit = target * 100;
    g_autofree char *within =
        g_strconcat("within the target of ", amount_percent(target).text, NULL);
    chart_add_grade(chart, limit / 2, "#E6F3EC", "under half the target");
    chart_add_grade(chart, limit, "#A9D8BF", within);
    if (limit < 100) {
        chart_add_grade(chart, 100, "#FBDDA0", "over the target");
    }
    chart_add_grade(chart, 150, "#F29E7C", "over 100%: lag grows");
    chart_add_grade(chart, 300, "#CF4A38", "over 150%");
    chart_add_grade(chart, INFINITY, "#7A1712", "over 300%");
}

/* A count that fails only in the middle of an event shows the load there. */
static void add_size_row(Panel *panel, const Report *report, const Sizing *sizing, int32_t first)
{
    const Demand *demand = report->capacity->demand;
    g_autofree char *name = key_label(KEY_TOPIC_SIZE, sizing->key[KEY_TOPIC_SIZE]);
    if (report->review->today_size > 0 && sizing->load->own_size &&
        sizing->key[KEY_ASSIGNOR] == report->review->today[KEY_ASSIGNOR]) {
        panel_add_mark(panel, report->review->today_size, panel->series->len, "today");
    }
    Series *series = panel_add_series(panel, name, (Style){.colour = "#000000"});
    for (guint i = 0; i < sizing->counts->len; i++) {
        const SweptCount *swept = sizing_count_at(sizing, i);
        bool by_peak =
            !swept_count_holds(demand, swept) && capacity_within_target(demand, swept->worst);
        double load =
            load_percent(by_peak ? swept->peak : swept->worst, demand->target_utilisation);
        if (swept->consumers >= first) {
            series_add(series,
                       (Point){swept->consumers, load, NAN, NAN, isfinite(load) ? NULL : "×"});
        }
    }
}

static void add_size_panel(Chart *chart, const Report *report, const GPtrArray *situations,
                           const char *assignor, int32_t first)
{
    g_autofree char *title = report_assignor_name(report, assignor);
    Panel *panel = chart_add_panel(chart, title);
    for (guint i = 0; i < MIN(situations->len, MAX_HEAT_ROWS); i++) {
        const Sizing *sizing = situation_sizing(situations->pdata[i], assignor);
        if (sizing) {
            add_size_row(panel, report, sizing, first);
        }
    }
}

static void write_sizes(const Report *report, const ShapeCapacity *answers)
{
    g_autoptr(GPtrArray) situations = shape_capacity_along(answers, KEY_TOPIC_SIZE);
    g_autoptr(Chart) chart = start_chart(CHART_HEAT_MAP, "Sizing a topic", answers, KEY_TOPIC_SIZE);
    chart->x = (Axis){.label = "pods", .unit = UNIT_COUNT};
    chart->y = (Axis){.label = "", .unit = UNIT_COUNT};
    add_grades(chart, answers->demand->target_utilisation);
    int32_t first = INT32_MAX;
    for (guint i = 0; i < situations->len; i++) {
        first =
            MIN(first, first_count_shown(report, ((const Situation *)situations->pdata[i])->best));
    }
    g_autoptr(GPtrArray) sizings = sizings_to_show(answers->today);
    const char *today = report->review->today[KEY_ASSIGNOR];
    const char *leading = today ? today : answers->today->best->key[KEY_ASSIGNOR];
    add_size_panel(chart, report, situations, leading, first);
    for (guint s = 0; s < sizings->len && chart->panels->len < MAX_HEAT_MAPS; s++) {
        const char *assignor = ((const Sizing *)sizings->pdata[s])->key[KEY_ASSIGNOR];
        if (assignor != leading) {
            add_size_panel(chart, report, situations, assignor, first);
        }
    }
    say_what_is_left_out(chart, chart->panels->len, sizings->len, "assignors");
    say_what_is_left_out(chart, MAX_HEAT_ROWS, situations->len, "topic sizes");
    say_first_count(chart, first, sizing_count_at(answers->today->best, 0)->consumers);
    g_autofree char *caption = g_strconcat(
        "The busiest consumer's load in percent, at rest or after the worst event, or during it if "
        "that is what fails. A row's first "
        "green cell is the count for topics of that size. A topic can grow, but never shrink.",
        today ? " Today is outlined." : "", NULL);
    show(report, answers, chart, "topic-size", caption);
}

void capacity_charts_write(const Report *report, const ShapeCapacity *answers)
{
    write_utilisation(report, answers);
    if (answers->varied & KEY_BIT(KEY_TOPIC_SIZE)) {
        write_sizes(report, answers);
    }
}
