/* The tables that compare the assignors. */
#include <math.h>

#include "report/sweep/moving_scenarios.h"
#include "report/sweep/sections.h"
#include "review/rows/ranking.h"

enum {
    MAX_EVENT_ROWS = 24,
    MAX_EVENT_COLUMNS = 8,
};

/* Times are not ranked, as they may come from different languages; nor are rebalances, as two
 * cooperative ones disturb less than an eager one. */
static const struct {
    const char *heading;
    Metric metric;
    bool ranked;
    const char *meaning; /* It follows "HEADING is". NULL where the heading says it all. */
} COLUMNS[] = {
    {"imbalance", METRIC_IMBALANCE, true, "the busiest member's partitions over the mean"},
    {"idle", METRIC_IDLE, true, "the members that have no partition"},
    {"idle pods", METRIC_IDLE_WORKERS, true, NULL},
    {"topic spread", METRIC_TOPIC_SPREAD, true,
     "the largest gap between two subscribers' shares of one topic"},
    {"co-partitioned", METRIC_COPARTITIONED, true,
     "the share of runs in which one member has the same partition number of all equal topics"},
    {"cross-rack", METRIC_CROSS_RACK, true,
     "the partitions with no replica in their reader's rack"},
    {"cross-zone, leaders", METRIC_REMOTE_SHARE_LEADER, false,
     "the share of traffic that leaves its zone if members read from leaders"},
    {"cross-zone, nearest", METRIC_REMOTE_SHARE_NEAREST, true,
     "the share that does if they read from the nearest replica"},
    {"moved", METRIC_MOVED, true, NULL},
    {"fewest possible", METRIC_MOVED_MIN, false,
     "the moves that reach the best balance from where that assignor stood; one that moves fewer "
     "stays unbalanced"},
    {"revoked", METRIC_REVOKED, true, "partitions taken from live members, even if given back"},
    {"rebalances", METRIC_REBALANCES, false, NULL},
    {"time", METRIC_ASSIGN_NS, false,
     "per call; built-in runtimes are this tool's C, not a Kafka client's, even where a built-in "
     "stands in for a client's assignor"},
};

/* The ranking of the span, with only those metrics as `measured` that the report shows. */
static Ranking *shown_ranking(const Report *report, Span span)
{
    Ranking *ranking = ranking_new(report->table, span);
    if (!report_shows_runtime(report)) {
        ranking->measured &= ~METRIC_BIT(METRIC_ASSIGN_NS);
    }
    return ranking;
}

/* "Means over the seeds, 16 consumer counts and 3 events". */
static char *describe_means(Span span)
{
    static const char *const PLURALS[KEY_COUNT] = {
        [KEY_SHAPE] = "shapes",
        [KEY_TOPIC_SIZE] = "topic sizes",
        [KEY_TRAFFIC_SCALE] = "traffic scales",
        [KEY_CONSUMERS] = "consumer counts",
        [KEY_MEMBERSHIP] = "memberships",
        [KEY_SETTINGS] = "settings",
        [KEY_EVENT] = "events",
    };
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(axes, g_strdup("Means over the seeds"));
    for (Key k = 0; k < KEY_COUNT; k++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; PLURALS[k] && i < span.count; i++) {
            g_hash_table_add(seen, GUINT_TO_POINTER(span.cells[i]->at[k]));
        }
        if (g_hash_table_size(seen) > 1) {
            g_ptr_array_add(axes, g_strdup_printf("%u %s", g_hash_table_size(seen), PLURALS[k]));
        }
    }
    return words_list(axes, KEY_COUNT + 1);
}

static void add_mean(Table *table, const Ranking *ranking, const Score *score, Metric metric,
                     bool ranked)
{
    const MetricColumn *column = &METRIC_COLUMNS[metric];
    double mean = score->means[metric];
    Amount text = amount(mean, column->unit);
    if (column->is_share && !isnan(mean)) {
        /* Rounded down, so that 100% means every run. */
        g_snprintf(text.text, sizeof text.text, "%.0f%%", floor(mean * 100 + 1e-6));
    }
    table_add_styled(table,
                     ranked && ranking_is_best(ranking, score, metric) ? CELL_BEST : CELL_PLAIN,
                     text.text);
}

static void add_headings(Table *table, const Ranking *ranking)
{
    table_add_headings(table, (const char *[]){"assignor", NULL});
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
        if (ranking->measured & METRIC_BIT(COLUMNS[c].metric)) {
            table_add(table, "%s", COLUMNS[c].heading);
        }
    }
    if (ranking->any_failed) {
        table_add(table, "failed runs");
    }
}

static void write_assignors(const Report *report, Span span)
{
    Page *page = report->page;
    g_autofree Ranking *ranking = shown_ranking(report, span);
    g_autoptr(Table) table = table_new(1);
    add_headings(table, ranking);
    for (const Score *score = ranking->scores; score < ranking->scores + ranking->count; score++) {
        if (!score->swept || !report_shows_assignor(report, score->assignor)) {
            continue;
        }
        table_start_row(table);
        table_add_styled(table, CELL_LABEL, score->assignor);
        for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
            if (ranking->measured & METRIC_BIT(COLUMNS[c].metric)) {
                add_mean(table, ranking, score, COLUMNS[c].metric, COLUMNS[c].ranked);
            }
        }
        if (ranking->any_failed) {
            table_add_styled(table, score->failed_runs > 0 ? CELL_FAILED : CELL_PLAIN,
                             amount(score->failed_runs, UNIT_COUNT).text);
        }
    }
    page_table(page, table);
    g_autofree char *means = describe_means(span);
    page_note(page, "%s.%s", means,
              ranking->skips_start ? " Moves, revocations and rebalances leave out start." : "");
    if (ranking->any_failed) {
        page_note(page,
                  "An assignor with failed runs is never the best: its means are of the rest.");
    }
}

static void add_event_row(Table *table, const Report *report, const MovingScenario *scenario)
{
    g_autofree Ranking *ranking = ranking_new(report->table, scenario->cells);
    g_autofree char *label = moving_scenario_name(report->table, scenario);
    double least = NAN;
    table_start_row(table);
    table_add(table, "%s", label);
    for (const Score *score = ranking->scores; score < ranking->scores + ranking->count; score++) {
        if (report_shows_assignor(report, score->assignor)) {
            add_mean(table, ranking, score, METRIC_MOVED, true);
        }
        least = fmin(least, score->means[METRIC_MOVED_MIN]);
    }
    table_add(table, "%s", amount(least, UNIT_NUMBER).text);
}

/* One mean over events is ruled by the longest of them, so moves are also given event by event. */
static void write_events(const Report *report, Span shape)
{
    g_autoptr(GPtrArray) scenarios = moving_scenarios_find(shape);
    if (scenarios->len == 0 || scenarios->len > MAX_EVENT_ROWS) {
        return;
    }
    const GPtrArray *assignors = report->table->levels[KEY_ASSIGNOR];
    g_autoptr(Table) table = table_new(1);
    table_add_headings(table, (const char *[]){"partitions moved", NULL});
    for (guint a = 0; a < assignors->len; a++) {
        if (report_shows_assignor(report, assignors->pdata[a])) {
            table_add(table, "%s", (const char *)assignors->pdata[a]);
        }
    }
    table_add(table, "fewest possible");
    for (guint i = 0; i < scenarios->len; i++) {
        add_event_row(table, report, scenarios->pdata[i]);
    }
    page_table(report->page, table);
    page_note(report->page, "Means over the seeds and consumer counts, wherever anything moves.");
}

void comparison_write(const Report *report, Span span)
{
    const CellTable *table = report->table;
    write_assignors(report, span);
    if (span.cells[0]->at[KEY_SHAPE] == span.cells[span.count - 1]->at[KEY_SHAPE] &&
        table->levels[KEY_EVENT]->len > 1 &&
        table->levels[KEY_ASSIGNOR]->len <= MAX_EVENT_COLUMNS) {
        write_events(report, span);
    }
}

void comparison_write_legend(const Report *report)
{
    Page *page = report->page;
    g_autofree Ranking *ranking = shown_ranking(report, cell_table_all(report->table));
    page_markup(page, "<p class=\"note\">");
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
        const char *heading = COLUMNS[c].heading;
        if (COLUMNS[c].meaning && ranking->measured & METRIC_BIT(COLUMNS[c].metric)) {
            page_markup(page, "<b>%c%s</b> is %s. ", g_ascii_toupper(*heading), heading + 1,
                        COLUMNS[c].meaning);
        }
    }
    page_markup(page, "Green is within 1%% of the best that can be deployed.");
    for (const Score *score = ranking->scores; score < ranking->scores + ranking->count; score++) {
        if (!score->deployable && report_shows_assignor(report, score->assignor)) {
            page_markup(page, " %s is this tool's yardstick, and Kafka has no such assignor.",
                        score->assignor);
        }
    }
    page_markup(page, "</p>\n");
}
