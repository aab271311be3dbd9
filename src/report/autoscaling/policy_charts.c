#include "report/autoscaling/policy_charts.h"

#include <math.h>

/* The columns of a stored day. */
typedef enum {
    DAY_TRAFFIC,
    DAY_CAPACITY,
    DAY_PODS,
    DAY_DELAY,
    DAY_REBALANCES,
} DayColumn;

#define TODAY_COLOUR "#D55E00"
#define ADVISED_COLOUR "#0072B2"
#define SHORTEST_WAIT_SHOWN 0.1 /* The axis is logarithmic. */

static void add_column(Series *series, const PolicyAdvice *advice, const GArray *day,
                       DayColumn column)
{
    size_t slices = day ? day->len : 0;
    double begins = fmax(0, advice->begins_s) / 3600;
    double value = 0;
    for (size_t i = 0; i < slices; i++) {
        double hour = begins + advice->hours * (double)i / (double)MAX(1, slices - 1);
        double so_far = column == DAY_REBALANCES ? value : 0;
        const DaySlice *slice = &g_array_index(day, DaySlice, i);
        const double columns[] = {slice->traffic, slice->capacity, slice->pods, slice->delay,
                                  slice->rebalances};
        value = so_far + columns[column];
        series_add(series, (Point){hour, value, NAN, NAN, NULL});
    }
}

static Panel *add_strip(Chart *chart, const char *title, const PolicyAdvice *advice,
                        DayColumn column)
{
    Panel *panel = chart_add_panel(chart, title);
    const GArray *contenders = advice->contenders;
    if (column == DAY_CAPACITY) {
        add_column(panel_add_series(panel, "traffic", (Style){.colour = "#9AA5B1", .guide = true}),
                   advice, policy_figures_at(contenders, 0)->day, DAY_TRAFFIC);
    }
    for (guint i = 0; i < contenders->len; i++) {
        const GArray *day = policy_figures_at(contenders, i)->day;
        Style style = {.colour = i == 0 ? TODAY_COLOUR : ADVISED_COLOUR};
        if (day) {
            add_column(panel_add_series(panel, i == 0 ? "today" : "advised", style), advice, day,
                       column);
        }
    }
    return panel;
}

Chart *policy_day_chart(const PolicyAdvice *advice)
{
    g_autofree char *title = g_strdup_printf("%s, hour by hour", advice->answer->subject);
    Chart *chart =
        chart_new(CHART_STRIPS, title, "One replay of each policy, with the same traffic");
    chart->width = KEY_CHART_WIDTH;
    add_strip(chart, "Traffic, and what the pods can clear (records/s)", advice, DAY_CAPACITY);
    add_strip(chart, "Pods", advice, DAY_PODS);
    Panel *waits = add_strip(chart, "Longest wait (s)", advice, DAY_DELAY);
    if (advice->delay_target_s > 0) {
        panel_add_mark(waits, NAN, advice->delay_target_s, "dashed: the target");
    }
    add_strip(chart, "Rebalances so far", advice, DAY_REBALANCES);
    return chart;
}

static Point point_of(const PolicyFigures *trial)
{
    double wait = trial->day_delay_s;
    return (Point){trial->day_pod_hours, !isfinite(wait) ? NAN : fmax(SHORTEST_WAIT_SHOWN, wait),
                   NAN, NAN, NULL};
}

static int by_cost(const void *left, const void *right)
{
    const Point *a = left;
    const Point *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

typedef enum {
    CLOUD_SCALERS,
    CLOUD_FLAPPING,
    CLOUD_FIXED,
    CLOUD_FRAGILE,
    CLOUD_COUNT,
} Cloud;

static const struct {
    const char *name;
    Style style;
} CLOUDS[CLOUD_COUNT] = {
    {"a scaler", {.colour = ADVISED_COLOUR, .marker = MARKER_CIRCLE}},
    {"a scaler that flaps", {.colour = "#7B8794", .marker = MARKER_CIRCLE}},
    {"a fixed count", {.colour = "#009E73", .marker = MARKER_SQUARE}},
    {"fails a stress", {.colour = "#CC79A7", .marker = MARKER_CROSS}},
};

static Cloud cloud_of(const PolicyFigures *policy)
{
    return policy->is_fragile ? CLOUD_FRAGILE
           : !policy->scaled  ? CLOUD_FIXED
           : policy->flaps    ? CLOUD_FLAPPING
                              : CLOUD_SCALERS;
}

/* A gap after each point keeps a line from joining them. */
static void add_cloud(Panel *panel, const GArray *tried, Cloud cloud, GArray *all)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    for (guint i = 0; i < tried->len; i++) {
        Point point = point_of(policy_figures_at(tried, i));
        if (cloud_of(policy_figures_at(tried, i)) == cloud && !isnan(point.x + point.y)) {
            g_array_append_val(points, point);
        }
    }
    g_array_sort(points, by_cost);
    Series *series =
        points->len > 0 ? panel_add_series(panel, CLOUDS[cloud].name, CLOUDS[cloud].style) : NULL;
    for (guint i = 0; i < points->len; i++) {
        Point point = g_array_index(points, Point, i);
        series_add(series, point);
        series_add(series, (Point){point.x, NAN, NAN, NAN, NULL});
    }
    g_array_append_vals(all, points->data, points->len);
}

/* The legend names them, since the advised one stands in the thick of the others, where a label
 * would be unreadable. */
static void add_contenders(Panel *panel, const GArray *contenders)
{
    for (guint i = 0; i < contenders->len; i++) {
        const PolicyFigures *contender = policy_figures_at(contenders, i);
        Point point = point_of(contender);
        if (isnan(point.y)) {
            continue;
        }
        bool is_advised = contender->advised && i > 0;
        Style style = i == 0 ? (Style){.colour = TODAY_COLOUR, .marker = MARKER_DIAMOND}
                      : is_advised
                          ? (Style){.colour = ADVISED_COLOUR, .marker = MARKER_TRIANGLE}
                          : (Style){.colour = "#882255",
                                    .marker = contender->scaled ? MARKER_WEDGE : MARKER_PENTAGON};
        series_add(panel_add_series(panel, is_advised ? "advised" : contender->name, style), point);
        panel_add_mark(panel, point.x, point.y, "");
        if (is_advised) {
            g_autofree char *label =
                g_strdup_printf("advised: %s pod-hours in this replay", amount_plain(point.x).text);
            panel_add_mark(panel, point.x, NAN, label);
        }
    }
}

/* Says how far the points can be trusted, and which are missing or moved. */
static void describe_policies(Chart *chart, const PolicyAdvice *advice)
{
    int ringed_seeds =
        advice->contenders->len > 0 ? policy_figures_at(advice->contenders, 0)->seeds : 0;
    int fewest_seeds = ringed_seeds;
    guint failed = 0;
    bool any_raised = false;
    const GArray *const lists[] = {advice->tried, advice->contenders};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++) {
        for (guint i = 0; i < lists[l]->len; i++) {
            const PolicyFigures *policy = policy_figures_at(lists[l], i);
            fewest_seeds = MIN(fewest_seeds, policy->seeds);
            failed +=
                lists[l] == advice->tried && !isfinite(policy->worst_delay_s + policy->pod_hours);
            any_raised |= policy->worst_delay_s < SHORTEST_WAIT_SHOWN;
        }
    }
    if (advice->stresses->len > 0) {
        chart_extend_subtitle(chart, "Each is one replay of the busiest day. Only those cheap "
                                     "enough to be advised met every stress.");
    } else if (fewest_seeds < ringed_seeds) {
        chart_extend_subtitle(
            chart,
            "Ringed policies had %s. Others had as few as %d, so their waits may be understated.",
            amount_of(ringed_seeds, "replay").text, fewest_seeds);
    }
    if (failed > 0) {
        chart_extend_subtitle(chart, "Not shown: %u whose replays failed.", failed);
    }
    if (any_raised) {
        chart_extend_subtitle(chart, "Waits under %g s are drawn at that.", SHORTEST_WAIT_SHOWN);
    }
}

Chart *policy_frontier_chart(const PolicyAdvice *advice)
{
    const GArray *tried = advice->tried;
    g_autofree char *title = g_strdup_printf(
        "%s: what each policy costs, and how long records wait", advice->answer->subject);
    g_autoptr(Chart) chart = chart_new(CHART_LINES, title,
                                       "Lower and further left is better. No policy that was tried "
                                       "beats one on the frontier in both.");
    chart->x = (Axis){.label = "pod-hours"};
    chart->y = (Axis){.label = "longest wait (s)", .log = true};
    Panel *panel = chart_add_panel(chart, "");
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Point));
    for (Cloud cloud = 0; cloud < CLOUD_COUNT; cloud++) {
        add_cloud(panel, tried, cloud, all);
    }
    Series *frontier = panel_add_series(panel, "frontier", GUIDE_STYLE);
    g_array_sort(all, by_cost);
    double shortest = INFINITY;
    for (guint i = 0; i < all->len; i++) {
        if (g_array_index(all, Point, i).y < shortest) {
            shortest = g_array_index(all, Point, i).y;
            series_add(frontier, g_array_index(all, Point, i));
        }
    }
    g_autofree char *target =
        g_strconcat("target: ", amount_duration(advice->delay_target_s).text, NULL);
    panel_add_mark(panel, NAN, advice->delay_target_s, target);
    add_contenders(panel, advice->contenders);
    describe_policies(chart, advice);
    return all->len > 0 ? g_steal_pointer(&chart) : NULL;
}
