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

static void write_contenders(const PolicyAdvice *advice, Page *page)
{
    const GArray *contenders = advice->contenders;
    bool has_target = advice->delay_target_s > 0;
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"", "policy", "pod-hours", "longest wait",
                                               "time over target", "scalings", "rebalances", NULL});
    for (guint i = 0; i < contenders->len; i++) {
        const PolicyFigures *row = policy_figures_at(contenders, i);
        bool misses = has_target && !row->meets_target;
        table_start_row(table);
        table_add_styled(table, CELL_LABEL, row->name);
        table_add(table, "%s", row->policy);
        table_add_styled(table, row->advised ? CELL_BEST : CELL_PLAIN,
                         amount_plain(row->pod_hours).text);
        table_add_styled(table, misses ? CELL_FAILED : CELL_PLAIN,
                         !isnan(row->worst_delay_s) ? amount_duration(row->worst_delay_s).text
                                                    : "–");
        table_add(table, "%s", has_target ? amount_duration(row->over_target_s).text : "–");
        table_add(table, "%s", amount(round(row->scalings), UNIT_COUNT).text);
        table_add(table, "%s", amount(round(row->rebalances), UNIT_COUNT).text);
    }
    page_table(page, table);
}

static void write_frontier(const PolicyAdvice *advice, Page *page, ChartFolder *charts)
{
    g_autoptr(Chart) chart = charts ? policy_frontier_chart(advice) : NULL;
    if (chart) {
        page_figure(page, chart_folder_add(charts, chart, advice->answer->subject, "policies"),
                    chart->title, "");
    }
}

static AnswerView view_of(const PolicyAdvice *advice)
{
    const Answer *answer = advice->answer;
    return (AnswerView){.answer = answer, .tag = answer->subject, .highlights = answer->findings};
}

static void write_advice(const PolicyAdvice *advice, Page *page, ChartFolder *charts)
{
    AnswerView view = view_of(advice);
    if (charts) {
        g_autoptr(Chart) day = policy_day_chart(advice);
        view.svg_path = chart_folder_add(charts, day, advice->answer->subject, "day");
        view.chart_title = "Traffic, pods, waits and rebalances over time";
    }
    answer_write(page, &view);
    write_contenders(advice, page);
    write_frontier(advice, page, charts);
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
        if (event_is_replay(cell_event(report->table, cells->pdata[i]))) {
            add_setup(setups, report->table, cells->pdata[i]);
        }
    }
    return table_row_count(setups) > report->review->policies->len ? g_steal_pointer(&setups)
                                                                   : NULL;
}

void policy_report_write(const Report *report)
{
    for (size_t i = 0; i < report->review->policies->len; i++) {
        write_advice(report->review->policies->pdata[i], report->page, report->charts);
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
    const GPtrArray *advices = report->review->policies;
    for (guint i = 0; i < advices->len; i++) {
        AnswerView view = view_of(advices->pdata[i]);
        fputs(i > 0 ? "\n" : "", out);
        answer_print(out, &view);
    }
    g_autoptr(Table) setups = compare_setups(report);
    if (setups) {
        fputc('\n', out);
        table_print(setups, out);
    }
}
