/* A typical run of each scenario against time, with a panel per assignor. */
#include <math.h>

#include "chart/plot_timeline.h"
#include "io/words.h"
#include "report/sweep/sections.h"
#include "results/timeline.h"

enum {
    MAX_SCENARIOS = 18,
    MAX_PANELS = 8,
};

#define MARGIN 0.02 /* Of the time shown, before the first step and after the end. */

static const char *const STATE_COLOURS[LANE_STATE_COUNT] = {
    [LANE_CONSUMING] = "#BBD5EA",
    [LANE_PAUSED] = "#E8710A",
    [LANE_IDLE] = "#F6DFA8",
    [LANE_DOWN] = "#39424E",
};

typedef struct {
    int place; /* From the top; -1 until it has one. */
    LaneState state;
    double since;
    double until;
} Lane;

static Lane *lane_of(GHashTable *lanes, const char *member)
{
    if (!g_hash_table_contains(lanes, member)) {
        Lane *lane = g_new(Lane, 1);
        *lane = (Lane){-1, LANE_DOWN, NAN, NAN};
        g_hash_table_insert(lanes, (void *)member, lane);
    }
    return g_hash_table_lookup(lanes, member);
}

/* Members that the event's steps touch come first, in that order, so a deploy is a diagonal. */
static GHashTable *place_lanes(Panel *panel, const Timeline *timeline)
{
    GHashTable *lanes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < timeline->moments->len; i++) {
            const Moment *moment = timeline_moment(timeline, i);
            bool acts = trace_is_action(moment->kind, moment->state);
            Lane *lane =
                *moment->member && (acts || pass == 1) ? lane_of(lanes, moment->member) : NULL;
            if (lane && lane->place < 0) {
                lane->place = (int)panel->marks->len;
                panel_add_mark(panel, NAN, lane->place, moment->member);
            }
        }
    }
    return lanes;
}

/* A pod that is stopped for good is no outage, so its lane ends when the group is rid of it. One
 * that has crashed, or is being refused, is down to the last. */
static void find_lane_ends(GHashTable *lanes, const Timeline *timeline, double to)
{
    for (guint i = 0; i < timeline->moments->len; i++) {
        const Moment *moment = timeline_moment(timeline, i);
        if (*moment->member) {
            bool is_gone = moment->state == LANE_DOWN &&
                           (moment->kind == TRACE_CLOSE || moment->kind == TRACE_EXPIRED);
            lane_of(lanes, moment->member)->until = is_gone ? moment->time : to;
        }
    }
}

static void add_span(Panel *panel, const Lane *lane, double time)
{
    if (time > lane->since) {
        series_add(panel->series->pdata[STRIP_STATES + lane->state],
                   (Point){lane->since, lane->place, lane->since, time, NULL});
    }
}

/* Each lane is first drawn whole as consuming, which halves the number of boxes. */
static void end_span(Panel *panel, const Lane *lane, double time)
{
    if (lane->state != LANE_CONSUMING) {
        add_span(panel, lane, time);
    }
}

static void add_lanes(Panel *panel, const Timeline *timeline, double from, double to)
{
    for (LaneState state = 0; state < LANE_STATE_COUNT; state++) {
        panel_add_series(panel, LANE_STATE_NAMES[state],
                         (Style){STATE_COLOURS[state], .guide = true});
    }
    g_autoptr(GHashTable) lanes = place_lanes(panel, timeline);
    find_lane_ends(lanes, timeline, to);
    for (guint i = 0; i < timeline->moments->len; i++) {
        const Moment *moment = timeline_moment(timeline, i);
        Lane *lane = *moment->member ? lane_of(lanes, moment->member) : NULL;
        if (lane && (isnan(lane->since) || lane->state != moment->state)) {
            double since = moment->kind == TRACE_PRESENT ? from : moment->time;
            if (isnan(lane->since)) {
                add_span(panel, &(Lane){lane->place, LANE_CONSUMING, since, to}, lane->until);
            }
            end_span(panel, lane, since);
            *lane = (Lane){lane->place, moment->state, since, lane->until};
        }
    }
    for (guint m = 0; m < panel->marks->len; m++) {
        const Lane *lane =
            lane_of(lanes, g_intern_string(g_array_index(panel->marks, Mark, m).label));
        end_span(panel, lane, lane->until);
    }
}

static void add_point(Series *series, double x, double y)
{
    if (!isnan(y)) {
        series_add(series, (Point){x, y, NAN, NAN, NULL});
    }
}

static char *panel_title(const Timeline *timeline, bool is_today)
{
    int rebalances = 0;
    for (guint i = 0; i < timeline->moments->len; i++) {
        rebalances += timeline_moment(timeline, i)->kind == TRACE_ASSIGNMENT;
    }
    bool failed = timeline->status != RUN_OK;
    return g_strdup_printf("%s%s: %s%s%s (seed %lld)", timeline->key[KEY_ASSIGNOR],
                           is_today ? TODAY_SUFFIX : "",
                           failed ? STATUS_NAMES[timeline->status] : "", failed ? ", " : "",
                           amount_of(rebalances, "rebalance").text, (long long)timeline->seed);
}

/* A settled group stays as it is, so all but its lag is drawn on to the chart's end. */
static void add_run(Chart *chart, const Timeline *timeline, double span, bool is_today)
{
    g_autofree char *title = panel_title(timeline, is_today);
    Panel *panel = chart_add_panel(chart, title);
    Series *lag = panel_add_series(panel, "lag (records)", (Style){.colour = "#882255"});
    Series *active = panel_add_series(panel, "active partitions", (Style){.colour = "#0072B2"});
    Series *rebalances =
        panel_add_series(panel, "rebalance (ticks above)", (Style){.colour = "#1F2933"});
    double from = -MARGIN * span;
    double to = timeline->status == RUN_UNSETTLED ? timeline_last_moment(timeline)->time
                                                  : (1 + MARGIN) * span;
    add_point(lag, from, timeline_moment(timeline, 0)->lag);
    add_point(active, from, timeline_moment(timeline, 0)->active);
    for (guint i = 0; i < timeline->moments->len; i++) {
        const Moment *moment = timeline_moment(timeline, i);
        add_point(lag, moment->time, moment->lag);
        if (i > 0 && moment->active != moment[-1].active) {
            add_point(active, moment->time, moment->active);
        }
        add_point(rebalances, moment->time, moment->kind == TRACE_ASSIGNMENT ? 1 : NAN);
    }
    add_point(active, fmax(to, 0.001), timeline_last_moment(timeline)->active);
    add_lanes(panel, timeline, from, to);
}

static const Timeline *find_timeline(const Report *report, const Cell *cell)
{
    for (guint t = 0; t < report->timelines->len; t++) {
        const Timeline *timeline = report->timelines->pdata[t];
        bool same =
            g_ascii_strtoull(timeline->key[KEY_CONSUMERS], NULL, 10) == cell->at[KEY_CONSUMERS];
        for (Key k = 0; same && k < KEY_COUNT; k++) {
            same = k == KEY_CONSUMERS || timeline->key[k] == cell_key(report->table, cell, k);
        }
        if (same) {
            return timeline;
        }
    }
    return NULL;
}

/* Runs share a time axis, but not with one that lasts over twice as long. */
static double shared_span(const GPtrArray *timelines, guint count, const Timeline *own)
{
    double span = 1;
    for (guint t = 0; t < count; t++) {
        double end = timeline_last_moment(timelines->pdata[t])->time;
        span = end <= 2 * timeline_last_moment(own)->time ? fmax(span, end) : span;
    }
    return span;
}

/* File names are cut short, so the settings go in without their label. */
static char *file_name(const CellTable *table, const Cell *cell)
{
    g_autofree char *scenario = cell_scenario(table, cell, SCENARIO_KEYS & ~KEY_BIT(KEY_SETTINGS));
    bool settings_vary = table->levels[KEY_SETTINGS]->len > 1;
    return g_strjoin(" ", "timeline", scenario,
                     settings_vary ? cell_key(table, cell, KEY_SETTINGS) : NULL, NULL);
}

static void write_chart(const Report *report, const Cell *cell, const GPtrArray *timelines,
                        bool first_is_today, bool open)
{
    const Timeline *first = timelines->pdata[0];
    g_autofree char *scenario = cell_scenario(report->table, cell, SCENARIO_KEYS);
    g_autofree char *title = g_strdup_printf("Timeline: %s · %s", first->key[KEY_SHAPE], scenario);
    g_autofree char *subtitle =
        g_strdup_printf("Consumers: %s. A typical seed: the median by pause of the first few.",
                        first->key[KEY_CONSUMERS]);
    g_autoptr(Chart) chart = chart_new(CHART_TIMELINE, title, subtitle);
    guint assignors = report->table->levels[KEY_ASSIGNOR]->len;
    chart->x.label = "seconds from the first step";
    guint count = MIN(timelines->len, MAX_PANELS);
    if (count < assignors) {
        chart_extend_subtitle(chart, "It shows %u of the %u assignors.", count, assignors);
    }
    for (guint t = 0; t < count; t++) {
        add_run(chart, timelines->pdata[t], shared_span(timelines, count, timelines->pdata[t]),
                first_is_today && t == 0);
    }
    g_autofree char *name = file_name(report->table, cell);
    page_markup(report->page, "<details %s><summary>Timeline: %s</summary>\n", open ? "open" : "",
                scenario);
    page_figure(report->page, chart_folder_add(report->charts, chart, first->key[KEY_SHAPE], name),
                title,
                "Active partitions are those that somebody is consuming. Each lane is a member: "
                "paused is running but waiting for partitions, or stalled; idle is assigned none. "
                "A lane begins when its pod starts, and ends when the pod has gone for good. A "
                "large group shows a sample of its members. "
                "Panels share their scales unless they differ widely.");
    page_markup(report->page, "</details>\n");
}

/* The first of these is unfolded: the scenario of today's setup, in the migration that was chosen.
 */
static bool is_to_the_point(const Report *report, const Cell *cell, bool has_today)
{
    const char *event = report_shape(report, cell)->choice[KEY_EVENT];
    return (has_today || report->review->today_size == 0) &&
           (!event || event == cell_key(report->table, cell, KEY_EVENT));
}

void timeline_charts_write(const Report *report, Span shape)
{
    int scenarios = 0;
    bool cut = false;
    bool any_open = false;
    for (Span scenario;
         report->timelines->len > 0 && span_next(&shape, SPAN_SCENARIO, &scenario);) {
        g_autoptr(GPtrArray) timelines = g_ptr_array_new();
        bool has_today = false;
        for (size_t i = 0; i < scenario.count; i++) {
            const Timeline *timeline = find_timeline(report, scenario.cells[i]);
            if (timeline && review_is_today(report->review, scenario.cells[i])) {
                has_today = true;
                g_ptr_array_insert(timelines, 0, (void *)timeline);
            } else if (timeline) {
                g_ptr_array_add(timelines, (void *)timeline);
            }
        }
        bool open = !any_open && is_to_the_point(report, scenario.cells[0], has_today);
        if (timelines->len > 0 && (scenarios++ < MAX_SCENARIOS || open)) {
            write_chart(report, scenario.cells[0], timelines, has_today, open);
            any_open |= open;
        }
        cut |= timelines->len == 0 || timelines->len > MAX_PANELS || scenarios > MAX_SCENARIOS;
    }
    if (cut) {
        page_note(
            report->page,
            "Not every cell has a timeline here; assignbench explain prints that of any run.");
    }
}
