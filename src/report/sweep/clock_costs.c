/* What events cost on the clock: a table at one group size, and charts against group size. */
#include <math.h>

#include "io/words.h"
#include "report/sweep/metric_chart.h"
#include "review/common/clock_error.h"

enum {
    MAX_ROWS = 120,
    MAX_EVENTS_CHARTED = 8,
    WIDE_RANGE = 25,
};

/* The keys that can tell an event's rows apart. */
static const Key KEYS[] = {KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_SETTINGS, KEY_MEMBERSHIP,
                           KEY_ASSIGNOR};

static const Metric COLUMNS[] = {METRIC_REBALANCES, METRIC_DURATION_S, METRIC_PAUSED_PARTITION_S,
                                 METRIC_PEAK_LAG,   METRIC_DRAIN_S,    METRIC_EVICTIONS,
                                 METRIC_REPROCESSED};

static const MetricChart CHARTS[] = {
    {
        .metric = METRIC_PAUSED_PARTITION_S,
        .file = "pause",
        .title = "Pause",
        .y = {.label = "paused (partition-seconds)"},
        .max_panels = 12,
        .reading = "Seconds for which nobody could consume a partition, summed over partitions.",
    },
    {
        .metric = METRIC_PEAK_LAG,
        .file = "peak-lag",
        .title = "Peak lag",
        .y = {.label = "peak lag (records)"},
        .max_panels = 12,
        .reading = "The most records that were unprocessed at one time, in the whole group. It "
                   "includes the batches in hand, so it is above 0 even at rest.",
    },
};

/* One event's cells, in the table's order; of one consumer count unless that is 0. */
static GPtrArray *select_cells(Span shape, guint event, uint32_t consumers)
{
    GPtrArray *cells = g_ptr_array_new();
    for (size_t i = 0; i < shape.count; i++) {
        const Cell *cell = shape.cells[i];
        if (cell->at[KEY_EVENT] == event &&
            (consumers == 0 || cell->at[KEY_CONSUMERS] == consumers)) {
            g_ptr_array_add(cells, (void *)cell);
        }
    }
    return cells;
}

static bool shows_key(const CellTable *table, Key key)
{
    return key == KEY_ASSIGNOR || table->levels[key]->len > 1;
}

static void add_figure(Table *table, const Report *report, const Cell *cell, Metric metric,
                       double least_pause)
{
    if (cell_failure(cell)) {
        bool first = metric == COLUMNS[0];
        g_autofree char *text =
            g_strdup_printf("%s in %u of %u", cell_failure(cell), cell_failed_runs(cell),
                            cell_failed_runs(cell) + cell->runs[RUN_OK]);
        table_add_styled(table, first ? CELL_FAILED : CELL_PLAIN, first ? text : "");
    } else if (metric == METRIC_DRAIN_S && cell->undrained > 0) {
        table_add_styled(table, CELL_FAILED,
                         cell->undrained == cell->runs[RUN_OK] ? "never" : "not always");
    } else {
        bool best = metric == METRIC_PAUSED_PARTITION_S &&
                    !cell_is_yardstick(report->table, cell) &&
                    !pause_is_clearly_less(least_pause, cell_pause_s(cell));
        table_add_styled(table, best ? CELL_BEST : CELL_PLAIN,
                         amount(cell_mean(cell, metric), UNIT_NUMBER).text);
    }
}

static Table *start_table(const Report *report)
{
    const char *headings[G_N_ELEMENTS(KEYS) + G_N_ELEMENTS(COLUMNS) + 1] = {NULL};
    int count = 0;
    for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++) {
        if (shows_key(report->table, KEYS[k])) {
            headings[count++] = KEY_NAMES[KEYS[k]];
        }
    }
    int text_columns = count;
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
        headings[count++] = METRIC_COLUMNS[COLUMNS[c]].label;
    }
    Table *table = table_new(text_columns);
    table_add_headings(table, headings);
    return table;
}

static void write_table(const Report *report, const GPtrArray *cells, guint rows)
{
    double least_pause = NAN;
    for (guint i = 0; i < cells->len; i++) {
        if (!cell_failure(cells->pdata[i]) && !cell_is_yardstick(report->table, cells->pdata[i])) {
            least_pause = fmin(least_pause, cell_pause_s(cells->pdata[i]));
        }
    }
    const Cell *first = cells->pdata[0];
    g_autofree char *event = cell_scenario(report->table, first, KEY_BIT(KEY_SHAPE));
    page_markup(report->page, "<h3>%s <span class=\"note\">with %s</span></h3>\n", event,
                amount_of(first->at[KEY_CONSUMERS], "consumer").text);
    g_autoptr(Table) table = start_table(report);
    for (guint i = 0; i < rows; i++) {
        table_start_row(table);
        for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++) {
            if (shows_key(report->table, KEYS[k])) {
                table_add(table, "%s", cell_key(report->table, cells->pdata[i], KEYS[k]));
            }
        }
        for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
            add_figure(table, report, cells->pdata[i], COLUMNS[c], least_pause);
        }
    }
    page_table(report->page, table);
}

/* A table per shape and event. Returns the rows that there are, shown or not. */
static guint write_tables(const Report *report)
{
    guint rows = 0;
    for (guint s = 0; s < report->review->shapes->len; s++) {
        const ShapeReview *shape = report->review->shapes->pdata[s];
        for (guint e = 0; e < report->table->levels[KEY_EVENT]->len; e++) {
            g_autoptr(GPtrArray) cells = select_cells(shape->cells, e, shape->size);
            if (cells->len > 0 && rows < MAX_ROWS) {
                write_table(report, cells, MIN(cells->len, MAX_ROWS - rows));
            }
            rows += cells->len;
        }
    }
    return rows;
}

static void write_settings(const Report *report)
{
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"settings", "values; the rest are defaults", NULL});
    for (guint i = 0; i < MIN(report->manifest->settings->len, MAX_ROWS); i++) {
        const Note *note = report->manifest->settings->pdata[i];
        table_start_row(table);
        table_add(table, "%s", note->name);
        table_add_styled(table, CELL_LABEL, note->text);
    }
    page_table(report->page, table);
    page_note(report->page, "KIP-848 assignors, such as uniform, take their session and heartbeat "
                            "from group.consumer.*, and ignore the classic protocol's.");
}

static void write_trust(const Report *report)
{
    g_autoptr(GPtrArray) sentences = words_new();
    clock_error_add_assumptions(sentences, report->manifest);
    for (guint i = 0; i < sentences->len; i++) {
        page_note(report->page, "%s", (const char *)sentences->pdata[i]);
    }
}

void clock_costs_write(const Report *report)
{
    if (!cell_table_is_clocked(report->table)) {
        return;
    }
    page_section(report->page, "What each event costs");
    write_settings(report);
    write_trust(report);
    remedy_charts_write(report);
    guint rows = write_tables(report);
    page_markup(
        report->page,
        "<p class=\"note\">Means over the seeds%s. <b>Duration</b> is the seconds from the first "
        "step until every "
        "partition is with its final owner, and <b>drain</b> from then until every member has "
        "caught up. <b>Pause</b> is the seconds for which nobody could consume a partition, "
        "summed over partitions; green is the event's least, within the model's error. <b>Peak "
        "lag</b> and "
        "<b>reprocessed</b> are records.</p>\n",
        rows > MAX_ROWS ? "; summary.csv has the other rows" : "");
}

/* One storm would flatten every other line on a linear axis. Bars stay linear. */
static bool wants_log_axis(const GPtrArray *cells, Metric metric)
{
    Figure range = {.low = NAN, .high = NAN};
    bool has_lines = false;
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        range.low = fminf(range.low, cell_figure(cell, metric).centre);
        range.high = fmaxf(range.high, cell_figure(cell, metric).high);
        has_lines |= cell->at[KEY_CONSUMERS] != ((const Cell *)cells->pdata[0])->at[KEY_CONSUMERS];
    }
    return has_lines && range.low > 0 && range.high > WIDE_RANGE * range.low;
}

/* A chart per event, so that its panels can share a scale. */
void clock_charts_write(const Report *report, Span shape)
{
    guint events = cell_table_is_clocked(report->table) ? report->table->levels[KEY_EVENT]->len : 0;
    for (guint e = 0; e < MIN(events, MAX_EVENTS_CHARTED); e++) {
        g_autoptr(GPtrArray) cells = select_cells(shape, e, 0);
        for (size_t c = 0; c < G_N_ELEMENTS(CHARTS) && cells->len > 0; c++) {
            MetricChart spec = CHARTS[c];
            spec.event = report->table->levels[KEY_EVENT]->pdata[e];
            g_autofree char *file = g_strjoin(" ", spec.file, spec.event, NULL);
            spec.file = file;
            spec.y.log = wants_log_axis(cells, spec.metric);
            metric_chart_write(report, span_of(cells), &spec);
        }
    }
    if (events > MAX_EVENTS_CHARTED) {
        page_note(report->page, "Pause and peak lag are drawn for the first %d of %u events.",
                  MAX_EVENTS_CHARTED, events);
    }
}
