#include "report/autoscaling/policy_report.h"

#include <math.h>

#include "io/table.h"
#include "io/text.h"
#include "report/autoscaling/policy_charts.h"
#include "report/page/answer.h"
#include "sim/events/event_name.h"

enum {
    MAX_SETUPS_SHOWN = 60,
};

bool cell_is_a_replay(const CellTable *table, const Cell *cell)
{
    return event_is_replay(event_named(cell_key(table, cell, KEY_EVENT)));
}

static char *subject_of(const json_t *answer)
{
    double scale = stored_figure(answer, "traffic_scale");
    return scale == 1 ? g_strdup(stored_text(answer, "shape"))
                      : g_strdup_printf("%s at traffic ×%g", stored_text(answer, "shape"), scale);
}

static void write_contenders(const json_t *answer, Page *page)
{
    const json_t *contenders = json_object_get(answer, "contenders");
    bool has_target = stored_figure(answer, "delay_target_s") > 0;
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"", "policy", "pod-hours", "longest wait",
                                               "time over target", "scalings", "rebalances", NULL});
    for (size_t i = 0; i < json_array_size(contenders); i++) {
        const json_t *row = json_array_get(contenders, i);
        bool misses = has_target && !json_is_true(json_object_get(row, "meets_target"));
        table_start_row(table);
        table_add_styled(table, CELL_LABEL, stored_text(row, "name"));
        table_add(table, "%s", stored_text(row, "policy"));
        table_add_styled(table,
                         json_is_true(json_object_get(row, "advised")) ? CELL_BEST : CELL_PLAIN,
                         amount_plain(stored_figure(row, "pod_hours")).text);
        table_add_styled(table, misses ? CELL_FAILED : CELL_PLAIN,
                         json_is_number(json_object_get(row, "worst_delay_s"))
                             ? amount_duration(stored_figure(row, "worst_delay_s")).text
                             : "–");
        table_add(table, "%s",
                  has_target ? amount_duration(stored_figure(row, "over_target_s")).text : "–");
        table_add(table, "%s", amount(round(stored_figure(row, "scalings")), UNIT_COUNT).text);
        table_add(table, "%s", amount(round(stored_figure(row, "rebalances")), UNIT_COUNT).text);
    }
    page_table(page, table);
}

static void write_frontier(const json_t *answer, Page *page, ChartFolder *charts)
{
    g_autofree char *subject = subject_of(answer);
    g_autoptr(Chart) chart = charts ? policy_frontier_chart(answer, subject) : NULL;
    if (chart) {
        page_figure(page, chart_folder_add(charts, chart, subject, "policies"), chart->title,
                    "Most policies were replayed only twice, so their waits may be understated. "
                    "The ringed ones were replayed 20 times.");
    }
}

static void write_answer(const json_t *answer, Page *page, ChartFolder *charts)
{
    g_autofree char *subject = subject_of(answer);
    g_autoptr(GPtrArray) findings = findings_from_json(json_object_get(answer, "findings"));
    g_autoptr(GPtrArray) assumptions = g_ptr_array_new();
    const json_t *stored = json_object_get(answer, "assumptions");
    for (size_t i = 0; json_is_string(json_array_get(stored, i)); i++) {
        g_ptr_array_add(assumptions, (char *)json_string_value(json_array_get(stored, i)));
    }
    g_autoptr(Chart) day = charts ? policy_day_chart(answer, subject) : NULL;
    answer_begin(page, findings->pdata[0], subject);
    if (*stored_text(answer, "paste")) {
        page_code(page, stored_text(answer, "paste"));
    }
    g_ptr_array_remove_index(findings, 0);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        answer_brief_finding(page, finding, finding->level == FINDING_PROBLEM);
    }
    answer_end(page, day ? chart_folder_add(charts, day, subject, "day") : NULL,
               "Traffic, pods, waits and rebalances over time", assumptions);
    write_contenders(answer, page);
    write_frontier(answer, page, charts);
}

static void add_setup(Table *setups, const CellTable *table, const Cell *cell)
{
    g_autofree char *setup = cell_setup(table, cell);
    bool names_shape = table->levels[KEY_SHAPE]->len > 1;
    table_start_row(setups);
    table_add(setups, "%s%s%s", names_shape ? cell_key(table, cell, KEY_SHAPE) : "",
              names_shape ? " · " : "", setup);
    table_add(setups, "%u", cell->at[KEY_CONSUMERS]);
    table_add(setups, "%s", amount_plain(cell_mean(cell, METRIC_POD_HOURS)).text);
    table_add(setups, "%s",
              cell_failure(cell)
                  ? cell_failure(cell)
                  : amount_duration(cell_figure(cell, METRIC_WORST_DELAY_S).high).text);
    table_add(setups, "%s", amount_plain(round(cell_mean(cell, METRIC_SCALINGS))).text);
    table_add(setups, "%s", amount_plain(round(cell_mean(cell, METRIC_REBALANCES))).text);
}

/* A row for each setup that the config replays. NULL if each has an answer of its own. */
static Table *compare_setups(const Report *report)
{
    const GPtrArray *cells = report->table->cells;
    g_autoptr(Table) setups = table_new(1);
    table_add_headings(setups, (const char *[]){"setup", "pods at first", "pod-hours",
                                                "longest wait", "scalings", "rebalances", NULL});
    for (guint i = 0; i < cells->len && table_row_count(setups) < MAX_SETUPS_SHOWN; i++) {
        if (cell_is_a_replay(report->table, cells->pdata[i])) {
            add_setup(setups, report->table, cells->pdata[i]);
        }
    }
    return table_row_count(setups) > json_array_size(report->policies) ? g_steal_pointer(&setups)
                                                                       : NULL;
}

void policy_report_write(const Report *report)
{
    for (size_t i = 0; i < json_array_size(report->policies); i++) {
        write_answer(json_array_get(report->policies, i), report->page, report->charts);
    }
    g_autoptr(Table) setups = compare_setups(report);
    if (!setups) {
        return;
    }
    page_markup(report->page, "<h3>The config's setups, as they are</h3>\n");
    page_table(report->page, setups);
    page_note(report->page,
              "Means over the config's seeds, and the longest wait in any. At most %d setups are "
              "shown; summary.csv has all.",
              MAX_SETUPS_SHOWN);
}

void policy_report_print(const Report *report, FILE *out)
{
    const json_t *answers = report->policies;
    for (size_t i = 0; i < json_array_size(answers); i++) {
        const json_t *answer = json_array_get(answers, i);
        g_autofree char *subject = subject_of(answer);
        g_autoptr(GPtrArray) findings = findings_from_json(json_object_get(answer, "findings"));
        const char *paste = stored_text(answer, "paste");
        text_print(out, "%s", i > 0 ? "\n" : "");
        answer_print(out, findings->pdata[0], subject);
        text_print(out, "%s%s", *paste ? "\n" : "", paste);
        for (guint f = 1; f < findings->len; f++) {
            const Finding *finding = findings->pdata[f];
            text_print(out, "%s", f == 1 ? "\n" : "");
            text_print_wrapped(out, finding->level == FINDING_PROBLEM ? "!! " : " * ",
                               finding->title);
        }
    }
    g_autoptr(Table) setups = compare_setups(report);
    if (setups) {
        fputc('\n', out);
        table_print(setups, out);
    }
}
