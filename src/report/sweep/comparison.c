/* The tables that compare the assignors. */
#include <math.h>

#include "review/ranking.h"
#include "report/sweep/facets.h"
#include "report/sweep/sections.h"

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
} COLUMNS[] = {
    {"imbalance", METRIC_IMBALANCE, true},
    {"idle", METRIC_IDLE, true},
    {"idle pods", METRIC_IDLE_WORKERS, true},
    {"topic spread", METRIC_TOPIC_SPREAD, true},
    {"co-partitioned", METRIC_COPARTITIONED, true},
    {"cross-rack", METRIC_CROSS_RACK, true},
    {"cross-zone, leaders", METRIC_REMOTE_SHARE_LEADER, false},
    {"cross-zone, nearest", METRIC_REMOTE_SHARE_NEAREST, true},
    {"moved", METRIC_MOVED, true},
    {"fewest possible", METRIC_MOVED_MIN, false},
    {"revoked", METRIC_REVOKED, true},
    {"rebalances", METRIC_REBALANCES, false},
    {"time", METRIC_ASSIGN_NS, false},
};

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

static void write_mean(Page *page, const Ranking *ranking, const Score *score, Metric metric,
                       bool ranked)
{
    const MetricColumn *column = &METRIC_COLUMNS[metric];
    double mean = score->means[metric];
    Amount text = amount(mean, column->unit);
    if (column->is_share && !isnan(mean)) {
        /* Rounded down, so that 100% means every run. */
        g_snprintf(text.text, sizeof text.text, "%.0f%%", floor(mean * 100 + 1e-6));
    }
    page_table_cell(page, ranked && ranking_is_best(ranking, score, metric) ? "best" : "number",
                    text.text);
}

static void write_headings(Page *page, const Ranking *ranking)
{
    const char *headings[G_N_ELEMENTS(COLUMNS) + 3] = {"assignor"};
    size_t count = 1;
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
        if (ranking->measured & METRIC_BIT(COLUMNS[c].metric)) {
            headings[count++] = COLUMNS[c].heading;
        }
    }
    headings[count] = ranking->any_failed ? "failed runs" : NULL;
    page_table_begin(page, headings, 1);
}

static void write_assignors(const Report *report, Span span)
{
    Page *page = report->page;
    g_autofree Ranking *ranking = ranking_new(report->table, span);
    write_headings(page, ranking);
    for (const Score *score = ranking->scores; score < ranking->scores + ranking->count; score++) {
        if (!score->swept) {
            continue;
        }
        page_table_row(page);
        page_table_cell(page, "label", score->assignor);
        for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
            if (ranking->measured & METRIC_BIT(COLUMNS[c].metric)) {
                write_mean(page, ranking, score, COLUMNS[c].metric, COLUMNS[c].ranked);
            }
        }
        if (ranking->any_failed) {
            page_table_cell(page, score->failed_runs > 0 ? "failed" : "number",
                            amount(score->failed_runs, UNIT_COUNT).text);
        }
    }
    page_table_end(page);
    g_autofree char *means = describe_means(span);
    page_note(page, "%s.%s", means,
              ranking->skips_start ? " Moves, revocations and rebalances leave out start." : "");
    if (ranking->any_failed) {
        page_note(page,
                  "An assignor with failed runs is never the best: its means are of the rest.");
    }
}

static void write_event_row(const Report *report, const Facet *facet)
{
    g_autofree Ranking *ranking = ranking_new(report->table, facet->cells);
    g_autofree char *label = facets_name(report->table, facet->alike, 3);
    double least = NAN;
    page_table_row(report->page);
    page_table_cell(report->page, "text", label);
    for (const Score *score = ranking->scores; score < ranking->scores + ranking->count; score++) {
        write_mean(report->page, ranking, score, METRIC_MOVED, true);
        least = fmin(least, score->means[METRIC_MOVED_MIN]);
    }
    page_table_cell(report->page, "number", amount(least, UNIT_NUMBER).text);
}

/* One mean over events is ruled by the longest of them, so moves are also given event by event. */
static void write_events(const Report *report, Span shape)
{
    g_autoptr(GPtrArray) zeros = g_ptr_array_new();
    g_autoptr(GPtrArray) scenarios = facets_find(shape, METRIC_MOVED, zeros);
    if (scenarios->len == 0 || scenarios->len > MAX_EVENT_ROWS) {
        return;
    }
    g_autoptr(GPtrArray) headings =
        g_ptr_array_copy(report->table->levels[KEY_ASSIGNOR], NULL, NULL);
    g_ptr_array_insert(headings, 0, "partitions moved");
    g_ptr_array_add(headings, "fewest possible");
    g_ptr_array_add(headings, NULL);
    page_table_begin(report->page, (const char *const *)headings->pdata, 1);
    for (guint i = 0; i < scenarios->len; i++) {
        write_event_row(report, scenarios->pdata[i]);
    }
    page_table_end(report->page);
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
