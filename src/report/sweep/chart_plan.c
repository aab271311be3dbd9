#include "report/sweep/chart_plan.h"

#include <math.h>

#include "config/config_charts.h"
#include "plot/bins.h"
#include "plot/plot_words.h"
#include "review/rows/review_data.h"

enum {
    MAX_SCENARIOS = 24,
    MAX_EVENTS_CHARTED = 8,
    MAX_REMEDY_CHARTS = 4,
    LINES_PER_PANEL = 6, /* With more, the runtimes of several programs part by algorithm. */
};

typedef struct {
    const char *file;
    Metric metric;
    const char *options; /* Of `plot`, beside --y and the filters. */
    const char *reading;
} ChartRow;

static const ChartRow SHAPE_CHARTS[] = {
    {"imbalance", METRIC_IMBALANCE, "--band range",
     "1 is perfectly even; at 2 the busiest member has twice the mean."},
    {"load-imbalance", METRIC_LOAD_IMBALANCE, "--band range",
     "In records per second, so busy partitions count for more."},
    {"idle", METRIC_IDLE, "--band range",
     "Members with no partition. Where a line rises, added consumers do nothing."},
    {"process-imbalance", METRIC_WORKER_IMBALANCE, "--band range",
     "A pod's members add up, so even members can still make uneven pods."},
    {"process-load", METRIC_WORKER_UTILISATION, "--band range",
     "A pod can have room while one of its members falls behind."},
    {"idle-processes", METRIC_IDLE_WORKERS, "--band range",
     "Pods in which no member has a partition."},
    {"topic-spread", METRIC_TOPIC_SPREAD, "--band range",
     "The largest gap between two subscribers' shares of one topic. Above 1, a busy topic loads "
     "some members more, however even their totals."},
    {"moved", METRIC_MOVED, "--band range --guide moved_min",
     "Grey is the fewest moves that reach the best balance, so an assignor below it ends "
     "unbalanced. Panels of very different heights have their own scales."},
    {"cross-rack", METRIC_CROSS_RACK, "--band range",
     "Partitions with no replica in their owner's rack."},
    {"cross-zone", METRIC_REMOTE_SHARE_NEAREST, "--band range",
     "Reading from the nearest replica takes client.rack and replica.selector.class. The tables "
     "also give the share when they read from leaders."},
};

static const ChartRow HEAT_MAP = {"heat-map", METRIC_IMBALANCE, "--kind heat",
                                  "Pale columns are sizes at which the partitions divide well."};

static const ChartRow RUNTIME = {
    "runtime", METRIC_ASSIGN_NS, "--slopes",
    "Time inside the assignor, for one call; a cooperative rebalance takes two. A slope of k means "
    "that it grows as the size to the power k. Built-in runtimes are this tool's C, not a Kafka "
    "client's, even where a built-in stands in for a client's assignor."};

/* There is one of each for each event, so that its panels can share a scale. */
static const ChartRow CLOCK_CHARTS[] = {
    {"pause", METRIC_PAUSED_PARTITION_S, "--band range",
     "Seconds for which nobody could consume a partition, summed over partitions."},
    {"peak-lag", METRIC_PEAK_LAG, "--band range",
     "The most records that were unprocessed at one time, in the whole group. It includes the "
     "batches in hand, so it is above 0 even at rest."},
};

static const ChartRow CHURN_CHARTS[] = {
    {"drift", METRIC_TOPIC_SPREAD, "--x step",
     "The largest gap between two subscribers' shares of one topic, after each join or leave. "
     "Where a line rises, the assignor drifts, however even the members' totals stay."},
    {"cumulative-moves", METRIC_MOVED, "--x step --cumulative",
     "All of the partitions moved up to each step."},
};

static const ChartRow REMEDIES = {
    "remedies", METRIC_PAUSED_PARTITION_S, "--kind bar --band none",
    "The pause with each assignor, membership and set of settings. A red word marks failed runs, "
    "and that bar is of the seeds that finished."};

static const ChartRow OVERVIEW_CHARTS[] = {
    {"sizes-imbalance", METRIC_IMBALANCE, "--band none", ""},
    {"sizes-moved", METRIC_MOVED, "--band none", ""},
    {"sizes-runtime", METRIC_ASSIGN_NS, "--band none", ""},
};

/* The values of each key that a chart is to have, as levels; for consumers, the counts. */
typedef struct {
    const Report *report;
    GPtrArray *plan;
    const ShapeReview *shape;
    Key x;                /* Consumers, or the topic size where the sweep has more of those. */
    Key by;               /* Of the series. */
    const char *event;    /* The only one to show, or NULL. */
    bool only_churn;      /* Show the events that have steps. */
    bool only_main_size;  /* Show the one consumer count that matters most. */
    bool only_deployable; /* Leave out the yardstick. */
    guint max_scenarios;
} Scope;

static void planned_chart_free(void *data)
{
    PlannedChart *chart = data;
    g_clear_pointer(&chart->spec, plot_spec_free);
    g_string_free(chart->caption, TRUE);
    g_free(chart->title);
    g_free(chart->command);
    g_free(chart);
}

static PlannedChart *add_planned(GPtrArray *plan, ChartPlace place, const ShapeReview *shape,
                                 PlotSpec *spec, const char *caption)
{
    PlannedChart *chart = g_new(PlannedChart, 1);
    *chart = (PlannedChart){place, shape, spec, .caption = g_string_new(caption)};
    g_ptr_array_add(plan, chart);
    return chart;
}

static void set_options(PlotSpec *spec, const char *options)
{
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word; word++) {
        const char *key = *word + 2;
        const char *text = word[1] && !g_str_has_prefix(word[1], "--") ? *++word : NULL;
        plot_spec_set(spec, key, text, NULL, NULL);
    }
}

static bool is_in_scope(const Scope *scope, const Cell *cell)
{
    const CellTable *table = scope->report->table;
    const Event *event = cell_event(table, cell);
    return report_shows_assignor(scope->report, cell_key(table, cell, KEY_ASSIGNOR)) &&
           (!scope->only_deployable || !cell_is_yardstick(table, cell)) &&
           (!scope->event || scope->event == cell_key(table, cell, KEY_EVENT)) &&
           (!scope->only_churn || (event && event_step_rows(event) > 0)) &&
           (!scope->only_main_size || cell->at[KEY_CONSUMERS] == scope->shape->size);
}

/* What the cells in a scope have. */
typedef struct {
    GPtrArray *values[KEY_COUNT]; /* In the table's order. */
    double most_steps;
    bool is_measured;
    bool is_above_zero;
} ScopeContents;

static void survey_clear(ScopeContents *survey)
{
    for (Key k = 0; k < KEY_COUNT; k++) {
        g_ptr_array_unref(survey->values[k]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScopeContents, survey_clear)

/* A timeout says something of the runtime, so that chart is drawn even if no run finished. */
static ScopeContents survey_of(const Scope *scope, Metric metric)
{
    const CellTable *table = scope->report->table;
    ScopeContents survey = {.most_steps = 1};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < scope->shape->cells.count; i++) {
        const Cell *cell = scope->shape->cells.cells[i];
        if (!is_in_scope(scope, cell)) {
            continue;
        }
        for (Key k = 0; k < KEY_COUNT; k++) {
            g_hash_table_add(seen, GSIZE_TO_POINTER((gsize)cell->at[k] * KEY_COUNT + k));
        }
        bool counts = cell_failure(cell) && (metric == METRIC_ASSIGN_NS || scope->event);
        survey.is_measured |= counts || !isnan(cell_mean(cell, metric));
        survey.is_above_zero |= counts || cell_figure(cell, metric).high > 0 ||
                                (metric == METRIC_MOVED && cell_mean(cell, METRIC_MOVED_MIN) > 0);
        if (scope->only_churn) {
            survey.most_steps =
                fmax(survey.most_steps, (double)event_step_rows(cell_event(table, cell)));
        }
    }
    for (Key k = 0; k < KEY_COUNT; k++) {
        survey.values[k] = g_ptr_array_new();
        for (guint level = 0; level < table->levels[k]->len; level++) {
            char *value = table->levels[k]->pdata[level];
            gsize at = k == KEY_CONSUMERS ? g_ascii_strtoull(value, NULL, 10) : level;
            if (g_hash_table_contains(seen, GSIZE_TO_POINTER(at * KEY_COUNT + k))) {
                g_ptr_array_add(survey.values[k], value);
            }
        }
    }
    return survey;
}

/* Keeps `count` values, spread from the first to the last; a single one is today's, if it can be.
 */
static void thin(GPtrArray *values, guint count, const char *today)
{
    guint todays = 0;
    g_ptr_array_find(values, today, &todays);
    for (guint i = 0; i < count; i++) {
        values->pdata[i] =
            values->pdata[count == 1 ? todays : (gsize)i * (values->len - 1) / (count - 1)];
    }
    g_ptr_array_set_size(values, (int)count);
}

/* Leaves few enough panels to read, giving up the least telling keys first, and says so. */
static void limit_scenarios(const Scope *scope, ScopeContents *survey, PlannedChart *chart)
{
    static const Key SPARE[] = {KEY_TRAFFIC_SCALE, KEY_CONSUMERS,  KEY_TOPIC_SIZE,
                                KEY_SETTINGS,      KEY_MEMBERSHIP, KEY_EVENT};
    double scenarios = 1;
    double points =
        survey->most_steps * survey->values[scope->by]->len * survey->values[scope->x]->len;
    KeySet exempt = KEY_BIT(scope->x) | KEY_BIT(scope->by) |
                    (chart->spec->y == METRIC_ASSIGN_NS ? KEY_BIT(KEY_TRAFFIC_SCALE) : 0);
    for (const Key *key = SPARE; key < SPARE + G_N_ELEMENTS(SPARE); key++) {
        scenarios *= exempt & KEY_BIT(*key) ? 1 : survey->values[*key]->len;
    }
    double limit = fmax(1, fmin(scope->max_scenarios, MAX_BINS / points));
    for (const Key *key = SPARE; key < SPARE + G_N_ELEMENTS(SPARE) && scenarios > limit; key++) {
        GPtrArray *values = survey->values[*key];
        guint all = values->len;
        if (all > 1 && !(exempt & KEY_BIT(*key))) {
            g_autofree char *size = g_strdup_printf("%u", scope->shape->size);
            thin(values, (guint)fmax(1, floor(limit * all / scenarios)),
                 *key == KEY_CONSUMERS       ? g_intern_string(size)
                 : *key == KEY_TRAFFIC_SCALE ? g_intern_string("1")
                                             : scope->report->review->today[*key]);
            scenarios = scenarios / all * values->len;
            g_string_append_printf(chart->caption,
                                   " It shows %u of the %u values of %s; --where chooses others.",
                                   values->len, all, KEY_NAMES[*key]);
        }
    }
}

/* Returns NULL if the cells have nothing to draw. `file` may be NULL for the row's own. */
static PlannedChart *plan_chart(const Scope *scope, ChartPlace place, const ChartRow *row,
                                const char *file)
{
    const CellTable *table = scope->report->table;
    g_auto(ScopeContents) survey = survey_of(scope, row->metric);
    if (survey.is_measured && !survey.is_above_zero && place == PLACE_SHAPE && !scope->only_churn) {
        g_autofree char *note =
            g_strdup_printf("%s%s%s: always 0, and so not drawn.", plot_words_metric(row->metric),
                            scope->event ? " in " : "", scope->event ? scope->event : "");
        add_planned(scope->plan, place, scope->shape, NULL, note);
    }
    if (!(scope->only_churn ? survey.is_measured : survey.is_above_zero)) {
        return NULL;
    }
    PlotSpec *spec = plot_spec_new(file ? file : row->file, FOR_CHARTS);
    PlannedChart *chart = add_planned(scope->plan, place, scope->shape, spec, row->reading);
    plot_spec_set(spec, "y", METRIC_COLUMNS[row->metric].name, NULL, NULL);
    set_options(spec, row->options);
    if (scope->x == KEY_TOPIC_SIZE) {
        plot_spec_set(spec, "x", row->metric == METRIC_ASSIGN_NS ? "partitions" : "topic_size",
                      NULL, NULL);
    }
    if (scope->by != KEY_ASSIGNOR) {
        plot_spec_set(spec, "by", KEY_NAMES[scope->by], NULL, NULL);
    }
    limit_scenarios(scope, &survey, chart);
    for (Key k = 0; k < KEY_COUNT; k++) {
        bool is_limited = k != KEY_CONSUMERS || scope->x != KEY_CONSUMERS || scope->only_main_size;
        if (is_limited && survey.values[k]->len < table->levels[k]->len) {
            plot_spec_keep(spec, (PlotAxis)k, survey.values[k]);
        }
    }
    return chart;
}

static Scope scope_of(const Report *report, GPtrArray *plan, const ShapeReview *shape)
{
    GPtrArray *const *levels = report->table->levels;
    bool by_size = levels[KEY_TOPIC_SIZE]->len > levels[KEY_CONSUMERS]->len;
    return (Scope){report,       plan,
                   shape,        by_size ? KEY_TOPIC_SIZE : KEY_CONSUMERS,
                   KEY_ASSIGNOR, .max_scenarios = MAX_SCENARIOS};
}

static bool has_curves(const Scope *scope)
{
    return scope->report->table->levels[scope->x]->len > 1;
}

static void plan_runtime(Scope scope, const char *file)
{
    const GPtrArray *names = scope.report->table->levels[KEY_ASSIGNOR];
    g_autoptr(GHashTable) algorithms = g_hash_table_new(NULL, NULL);
    for (guint a = 0; a < names->len; a++) {
        g_hash_table_add(algorithms, (void *)descriptor_of(names->pdata[a])->algorithm);
    }
    guint count = g_hash_table_size(algorithms);
    bool parts = has_curves(&scope) && names->len > LINES_PER_PANEL && count < names->len;
    scope.max_scenarios = MAX(1, MAX_SCENARIOS / (parts ? count : 3));
    PlannedChart *chart = plan_chart(&scope, PLACE_SHAPE, &RUNTIME, file);
    if (chart) {
        set_options(chart->spec, parts ? "--facet algorithm" : "");
        g_string_append(chart->caption, review_was_timed(scope.report->review)
                                            ? " Calls were timed alone, after a warm-up."
                                            : " Calls were timed during the sweep; for figures to "
                                              "quote, run it with --timing.");
    }
}

static void plan_clock_charts(Scope scope)
{
    const GPtrArray *events = scope.report->table->levels[KEY_EVENT];
    for (guint e = 0; e < MIN(events->len, MAX_EVENTS_CHARTED); e++) {
        scope.event = events->pdata[e];
        for (const ChartRow *row = CLOCK_CHARTS; row < CLOCK_CHARTS + G_N_ELEMENTS(CLOCK_CHARTS);
             row++) {
            g_autofree char *file = g_strjoin(" ", row->file, scope.event, NULL);
            plan_chart(&scope, PLACE_SHAPE, row, file);
        }
    }
    if (events->len > MAX_EVENTS_CHARTED) {
        g_autofree char *note =
            g_strdup_printf("Pause and peak lag are drawn for the first %d of %u events.",
                            MAX_EVENTS_CHARTED, events->len);
        add_planned(scope.plan, PLACE_SHAPE, scope.shape, NULL, note);
    }
}

static void plan_shape(Scope scope)
{
    const CellTable *table = scope.report->table;
    Scope churn = scope;
    churn.x = KEY_CONSUMERS;
    churn.only_churn = churn.only_main_size = true;
    for (size_t i = 0; i < G_N_ELEMENTS(CHURN_CHARTS); i++) {
        plan_chart(&churn, PLACE_SHAPE, &CHURN_CHARTS[i], NULL);
    }
    if (cell_table_is_clocked(table)) {
        plan_clock_charts(scope);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPE_CHARTS); i++) {
        plan_chart(&scope, PLACE_SHAPE, &SHAPE_CHARTS[i], NULL);
    }
    Scope heat = scope;
    heat.max_scenarios = 1;
    if (has_curves(&scope)) {
        plan_chart(&heat, PLACE_SHAPE, &HEAT_MAP, NULL);
    }
    if (!report_shows_runtime(scope.report)) {
        return;
    }
    plan_runtime(scope, NULL);
    scope.x = scope.x == KEY_CONSUMERS ? KEY_TOPIC_SIZE : KEY_CONSUMERS;
    if (has_curves(&scope)) {
        plan_runtime(scope, scope.x == KEY_CONSUMERS ? "runtime-consumers" : "runtime-partitions");
    }
}

/* Returns how many charts it added, which is at most `room`. */
static guint plan_remedies(Scope scope, guint room)
{
    GPtrArray *const *levels = scope.report->table->levels;
    guint count = 0;
    scope.x = KEY_CONSUMERS;
    scope.by = levels[KEY_SETTINGS]->len > 1 ? KEY_SETTINGS : KEY_ASSIGNOR;
    scope.only_main_size = scope.only_deployable = true;
    scope.max_scenarios =
        MAX(2, MAX_SCENARIOS / 2 / (scope.by == KEY_SETTINGS ? levels[KEY_ASSIGNOR]->len : 1));
    bool has_choice = levels[KEY_ASSIGNOR]->len > 1 || levels[KEY_MEMBERSHIP]->len > 1;
    for (guint e = 0; has_choice && e < levels[KEY_EVENT]->len && count < room; e++) {
        scope.event = levels[KEY_EVENT]->pdata[e];
        g_autofree char *file = g_strjoin(" ", REMEDIES.file, scope.event, NULL);
        count += plan_chart(&scope, PLACE_REMEDIES, &REMEDIES, file) != NULL;
    }
    return count;
}

/* A join is the commonest change. Failing that, the first event that has the metric above 0. */
static const char *choose_event(Scope scope, Metric metric)
{
    const GPtrArray *events = scope.report->table->levels[KEY_EVENT];
    const char *chosen = NULL;
    for (guint e = 0; e < events->len; e++) {
        scope.event = events->pdata[e];
        bool is_preferred = metric != METRIC_IMBALANCE && g_str_equal(scope.event, "join");
        if (!chosen || is_preferred) {
            g_auto(ScopeContents) survey = survey_of(&scope, metric);
            chosen = survey.is_above_zero ? scope.event : chosen;
        }
    }
    return chosen;
}

/* The sizes are those at which the charts fill one row of the page. */
static void plan_overview(Scope scope)
{
    const Review *review = scope.report->review;
    guint first = scope.plan->len;
    scope.max_scenarios = 1;
    for (const ChartRow *row = OVERVIEW_CHARTS;
         row < OVERVIEW_CHARTS + G_N_ELEMENTS(OVERVIEW_CHARTS); row++) {
        bool is_wanted = row->metric != METRIC_ASSIGN_NS || review_was_timed(review);
        scope.event = is_wanted ? choose_event(scope, row->metric) : NULL;
        if (scope.event) {
            plan_chart(&scope, PLACE_OVERVIEW, row, NULL);
        }
    }
    for (guint i = first; i < scope.plan->len; i++) {
        set_options(((PlannedChart *)scope.plan->pdata[i])->spec,
                    scope.plan->len - first > 2 ? "--size 84x64mm" : "--size 128x58mm");
    }
}

GPtrArray *chart_plan_new(const Report *report, GError **error)
{
    const Review *review = report->review;
    g_autoptr(GPtrArray) own = config_stored_charts(report->manifest, error);
    if (!own) {
        return NULL;
    }
    GPtrArray *plan = g_ptr_array_new_with_free_func(planned_chart_free);
    while (own->len > 0) {
        add_planned(plan, PLACE_CONFIG, NULL, g_ptr_array_steal_index(own, 0), "");
    }
    if (report_has_only_replays(report)) {
        return plan;
    }
    Scope lead = scope_of(report, plan, review->lead);
    Question question = review->lead->question;
    if ((question == QUESTION_ASSIGNOR || question == QUESTION_RUNTIME) && has_curves(&lead)) {
        plan_overview(lead);
    }
    guint remedies = cell_table_is_clocked(report->table) ? MAX_REMEDY_CHARTS : 0;
    for (guint i = 0; i < MIN(review->shapes->len, MAX_SHAPES_SHOWN); i++) {
        Scope scope = scope_of(report, plan, review->shapes->pdata[i]);
        remedies -= plan_remedies(scope, remedies);
        plan_shape(scope);
    }
    return plan;
}
