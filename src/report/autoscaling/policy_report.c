#include "report/autoscaling/policy_report.h"

#include <math.h>

#include "io/files.h"
#include "io/table.h"
#include "io/text.h"
#include "report/autoscaling/policy_charts.h"
#include "report/page/answer.h"
#include "sim/events/event_name.h"
#include "sizing/policy_stress.h"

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
        table_add(table, "%s%s", row->policy, row->is_fragile ? "; it fails a stress" : "");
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

/* An outage makes any policy miss, so what tells two apart is how soon they are back. */
static void add_outcome(Table *table, const StressFigures *stress, StressOutcome outcome)
{
    bool says_how_long = !outcome.meets_target && outcome.over_target_s > 0 &&
                         !g_str_equal(stress->kind, "burst") &&
                         !g_str_equal(stress->kind, "busier-day");
    g_autofree char *text = g_strdup_printf(
        says_how_long ? "%s, late for %s" : "%s",
        isnan(outcome.worst_delay_s) ? "fails" : amount_duration(outcome.worst_delay_s).text,
        amount_duration(outcome.over_target_s).text);
    table_add_styled(table, outcome.meets_target ? CELL_PLAIN : CELL_FAILED, text);
}

static void add_stress(Table *table, const StressFigures *stress, bool changes)
{
    table_start_row(table);
    table_add(table, "%s", stress->name);
    add_outcome(table, stress, stress->today);
    if (changes) {
        add_outcome(table, stress, stress->advised);
    }
}

static void add_headroom(Table *table, double multiple)
{
    if (multiple <= 1) {
        table_add_styled(table, CELL_FAILED, multiple < 1 ? "none" : "under 10%");
    } else {
        table_add(table, "%s+%s", multiple >= MOST_GROWTH ? "at least " : "",
                  amount_percent(multiple - 1).text);
    }
}

static StressOutcome outcome_of(const PolicyFigures *figures)
{
    return (StressOutcome){figures->meets_target, figures->worst_delay_s, NAN};
}

/* NULL if no stresses were tried. */
static Table *compare_under_stress(const PolicyAdvice *advice)
{
    if (advice->stresses->len == 0) {
        return NULL;
    }
    const PolicyFigures *today = policy_figures_at(advice->contenders, 0);
    const PolicyFigures *change = policy_advice_change(advice);
    Table *table = table_new(1);
    table_add_headings(
        table, (const char *[]){"longest wait with", "today", change ? "advised" : NULL, NULL});
    add_stress(table,
               &(StressFigures){"", "the traffic as given", outcome_of(today),
                                outcome_of(change ? change : today)},
               change);
    for (guint i = 0; i < advice->stresses->len; i++) {
        add_stress(table, &g_array_index(advice->stresses, StressFigures, i), change);
    }
    table_add_row(table, (const char *[]){"more traffic that it can take", NULL});
    add_headroom(table, advice->today_headroom);
    if (change) {
        add_headroom(table, advice->advised_headroom);
    }
    return table;
}

static GPtrArray *highlights_of(const Answer *answer)
{
    GPtrArray *highlights = g_ptr_array_new();
    for (guint i = 0; i < answer->findings->len; i++) {
        if (finding_place(answer->findings->pdata[i]) != SHOWN_AS_BACKGROUND) {
            g_ptr_array_add(highlights, answer->findings->pdata[i]);
        }
    }
    return highlights;
}

static void write_advice(const PolicyAdvice *advice, Page *page, ChartFolder *charts)
{
    const Answer *answer = advice->answer;
    g_autoptr(GPtrArray) highlights = highlights_of(answer);
    g_autoptr(Table) stresses = compare_under_stress(advice);
    g_autofree char *note = g_strdup_printf(
        "Red is over the target of %s. Each burst is about the largest that today's policy "
        "gets through more often than not. A stress of a whole day has only two seeds, so a miss "
        "in one seed of ten may not show.",
        amount_duration(advice->delay_target_s).text);
    AnswerView view = {.answer = answer,
                       .tag = answer->subject,
                       .config_path = advice->config_path,
                       .highlights = highlights,
                       .evidence = {stresses, "Under stress", note}};
    if (charts) {
        g_autoptr(Chart) day = policy_day_chart(advice);
        view.svg_path = chart_folder_add(charts, day, answer->subject, "day");
        view.chart_title = "Traffic, pods, waits and rebalances over time";
    }
    answer_write(page, &view);
    write_contenders(advice, page);
    write_frontier(advice, page, charts);
}

static void print_advice(const PolicyAdvice *advice, FILE *out)
{
    const Answer *answer = advice->answer;
    g_autoptr(GPtrArray) highlights = highlights_of(answer);
    g_autoptr(Table) stresses = compare_under_stress(advice);
    answer_print(out,
                 &(AnswerView){.answer = answer, .tag = answer->subject, .highlights = highlights});
    if (stresses) {
        fputc('\n', out);
        table_print(stresses, out);
    }
}

static void add_setup(Table *setups, const CellTable *table, const Cell *cell)
{
    g_autofree char *setup = cell_setup(table, cell);
    bool names_shape = table->levels[KEY_SHAPE]->len > 1;
    table_start_row(setups);
    bool names_event = table->levels[KEY_EVENT]->len > 1;
    table_add(setups, "%s%s%s%s%s", names_shape ? cell_key(table, cell, KEY_SHAPE) : "",
              names_shape ? " · " : "", setup, names_event ? " · " : "",
              names_event ? cell_key(table, cell, KEY_EVENT) : "");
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
        fputs(i > 0 ? "\n" : "", out);
        print_advice(advices->pdata[i], out);
    }
    g_autoptr(Table) setups = compare_setups(report);
    if (setups) {
        fputc('\n', out);
        table_print(setups, out);
    }
}

bool policy_configs_write(const GPtrArray *advices, const char *folder, GError **error)
{
    bool written = true;
    for (guint i = 0; written && i < advices->len; i++) {
        const PolicyAdvice *advice = advices->pdata[i];
        written = !advice->config_path ||
                  file_write_below(folder, advice->config_path, advice->config, error);
    }
    return written;
}
