/* What events cost on the clock: a table at one group size. */
#include <math.h>

#include "io/words.h"
#include "report/sweep/row_charts.h"
#include "review/common/clock_error.h"

enum {
    MAX_ROWS = 120,
};

/* The keys that can tell an event's rows apart. */
static const Key KEYS[] = {KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_SETTINGS, KEY_MEMBERSHIP,
                           KEY_ASSIGNOR};

static const Metric COLUMNS[] = {METRIC_REBALANCES, METRIC_DURATION_S, METRIC_PAUSED_PARTITION_S,
                                 METRIC_PEAK_LAG,   METRIC_DRAIN_S,    METRIC_EVICTIONS,
                                 METRIC_REPROCESSED};

/* One event's cells, in the table's order, at one consumer count. */
static GPtrArray *select_cells(Span shape, guint event, uint32_t consumers)
{
    GPtrArray *cells = g_ptr_array_new();
    for (size_t i = 0; i < shape.count; i++) {
        const Cell *cell = shape.cells[i];
        if (cell->at[KEY_EVENT] == event && cell->at[KEY_CONSUMERS] == consumers) {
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
    row_charts_write(report, PLACE_REMEDIES, NULL);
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
