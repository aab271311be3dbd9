#include "report/regression/verdict_report.h"

#include <math.h>

#include "io/csv_file.h"
#include "io/junit.h"
#include "io/markup.h"
#include "io/table.h"
#include "io/text.h"
#include "report/page/derived_output.h"
#include "report/regression/verdict_junit.h"
#include "report/regression/verdict_words.h"
#include "results/runs.h"

#define CSV_NAME "comparison.csv"
#define MARKDOWN_NAME "comparison.md"
#define FAILURES_NAME "shared-failures.csv"

enum {
    ROWS_PRINTED = 20,
    ROWS_IN_MARKDOWN = 40,
    MAX_CELL_COLUMNS = 120, /* With the limit on rows, this keeps a summary within a comment. */
};

static void add_judgement(Table *table, const Judgement *judgement, const char *cell)
{
    const MetricColumn *column = metric_column(judgement->metric);
    const Estimate *change = &judgement->change;
    table_start_row(table);
    table_add(table, "%s", VERDICT_NAMES[judgement->verdict]);
    table_add_styled(table, CELL_CODE, cell);
    table_add(table, "%s", column->name);
    table_add(table, "%s", amount(judgement->old, column->unit).text);
    table_add(table, "%s", amount(judgement->new, column->unit).text);
    table_add(table, "%s", judgement_change(judgement, change->value).text);
    if (judgement->note || isnan(change->low)) {
        table_add(table, "%s", judgement->note ? judgement->note : "");
    } else {
        table_add(table, "%s to %s", judgement_change(judgement, change->low).text,
                  judgement_change(judgement, change->high).text);
    }
}

/* The first `rows` judgements, with the names of their cells cut to `cell_columns`. */
static Table *judgements_table(const Verdicts *verdicts, guint rows, int cell_columns)
{
    KeySet keys = verdicts_naming_keys(verdicts);
    Table *table = table_new(3);
    table_add_headings(table, (const char *[]){"verdict", "cell", "metric", "old", "new", "change",
                                               "95% interval", NULL});
    for (guint i = 0; i < rows; i++) {
        g_autofree char *cell = cell_words(verdicts_at(verdicts, i)->key, keys);
        g_autofree char *shown = words_shorten(cell, cell_columns);
        add_judgement(table, verdicts_at(verdicts, i), shown);
    }
    return table;
}

static char *describe_overall(const Verdicts *verdicts)
{
    GString *line = g_string_new(NULL);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Overall overall = verdicts_overall(verdicts, metric);
        if (overall.cells == 0 || overall.ratio == 1) {
            continue;
        }
        g_string_append_printf(line, "%s %s %s",
                               line->len ? "," : "Geometric mean:", METRIC_COLUMNS[metric].name,
                               percent_change(overall.ratio).text);
        if (overall.left_out > 0) {
            g_string_append_printf(line, " (without %lld from or to 0)",
                                   (long long)overall.left_out);
        }
    }
    return g_string_free(line, FALSE);
}

static void add_metrics_line(GPtrArray *lines, const char *heading, MetricSet metrics)
{
    if (metrics) {
        g_autofree char *names = metric_names(metrics);
        g_ptr_array_add(lines, g_strdup_printf("%s: %s", heading, names));
    }
}

static char *describe_margins(const Verdicts *verdicts)
{
    g_autoptr(GPtrArray) margins = words_new();
    MetricSet judged = verdicts_judged(verdicts);
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        if (METRIC_COLUMNS[m].is_cost && judged & METRIC_BIT(m)) {
            words_add(margins, "%g%% in %s", 100 * metric_margin(m, verdicts->criteria.threshold),
                      METRIC_COLUMNS[m].name);
        }
    }
    return margins->len > 0 ? words_list(margins, G_MAXUINT) : NULL;
}

static void add_cost_lines(GPtrArray *lines, const Verdicts *verdicts)
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (verdicts->without_bytes[side] > 0) {
            words_add(lines, "Not judged: assign_bytes in %s, as %s reports no bytes%s",
                      amount_of((double)verdicts->without_bytes[side], "cell").text,
                      SIDE_NAMES[side], verdicts->rounds > 0 ? "" : ", or only when timed");
        }
    }
    g_autofree char *margins = describe_margins(verdicts);
    if (verdicts->rounds > 0 && margins) {
        words_add(lines, "Timed in up to %s, %s warm-up, letting through %s",
                  amount_of(verdicts->rounds, "round").text,
                  verdicts->warmed_up ? "with" : "without", margins);
    }
    if (verdicts->spent_budget > 0 && verdicts_undecided(verdicts) > 0) {
        words_add(lines, "The budget of %g s ran out; a larger --budget would decide more",
                  verdicts->spent_budget);
    }
    if (verdicts->time_is_advice && verdicts_overall(verdicts, METRIC_ASSIGN_NS).cells > 0) {
        words_add(lines,
                  "Stored times%s come from different moments, so they are advice and fail "
                  "nothing",
                  verdicts_overall(verdicts, METRIC_PEAK_RSS_BYTES).cells > 0
                      ? " and resident sizes"
                      : "");
    }
}

/* The sentences under the table. */
static GPtrArray *closing_lines(const Verdicts *verdicts, guint shown)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    guint more = verdicts_changed(verdicts) - shown;
    if (more > 0) {
        g_ptr_array_add(lines, g_strdup_printf("%u more in " CSV_NAME, more));
    }
    g_ptr_array_add(lines, verdicts_tally(verdicts));
    add_metrics_line(lines, "Judged", verdicts_judged(verdicts));
    add_metrics_line(lines, "Not judged, as a result has no such column", verdicts->absent);
    if (verdicts_count(verdicts, VERDICT_BROKEN) > 0 && verdicts->shared_failures->len > 0) {
        g_ptr_array_add(
            lines,
            g_strdup("To accept the failures that both sides share, keep a copy of " FAILURES_NAME
                     " and give it to --known-failures"));
    }
    g_autofree char *overall = describe_overall(verdicts);
    if (*overall) {
        g_ptr_array_add(lines, g_steal_pointer(&overall));
    }
    add_cost_lines(lines, verdicts);
    return lines;
}

static void print_verdicts(const Verdicts *verdicts, bool all, FILE *out)
{
    guint shown = MIN(verdicts_changed(verdicts), all ? G_MAXUINT : ROWS_PRINTED);
    g_autofree char *headline = verdicts_headline(verdicts);
    text_print(out, "%s\n\n", headline);
    if (shown > 0) {
        g_autoptr(Table) table = judgements_table(verdicts, shown, G_MAXINT);
        table_print(table, out);
        fputc('\n', out);
    }
    g_autoptr(GPtrArray) lines = closing_lines(verdicts, shown);
    for (guint i = 0; i < lines->len; i++) {
        text_print(out, "%s\n", (const char *)lines->pdata[i]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (verdicts->versions[side]) {
            text_print(out, "The %s side ran %s\n", SIDE_NAMES[side], verdicts->versions[side]);
        }
    }
    fputs(verdicts->replays->len > 0 ? "\nTo see the worst seed:\n" : "", out);
    for (guint i = 0; i < verdicts->replays->len; i++) {
        text_print(out, "  %s\n", (const char *)verdicts->replays->pdata[i]);
    }
    print_warnings(out, verdicts->warnings);
}

/* Users' text goes in a code span, where nothing becomes markup, a link or a mention. */
static void add_code(GString *markdown, const char *text, int columns)
{
    g_autofree char *line = words_shorten(text, columns);
    markdown_append_code(markdown, line, false);
}

static char *markdown_of(const Verdicts *verdicts)
{
    GString *markdown = g_string_new(NULL);
    g_autofree char *headline = verdicts_headline(verdicts);
    g_string_printf(markdown, "### assignbench: %s\n\nFrom ", headline);
    add_code(markdown, verdicts->old_name, MAX_CELL_COLUMNS);
    g_string_append(markdown, " to ");
    add_code(markdown, verdicts->new_name, MAX_CELL_COLUMNS);
    g_string_append(markdown, ".\n\n");
    guint shown = MIN(verdicts_changed(verdicts), ROWS_IN_MARKDOWN);
    if (shown > 0) {
        g_autoptr(Table) table = judgements_table(verdicts, shown, MAX_CELL_COLUMNS);
        table_append_to(markdown, table, TABLE_MARKDOWN);
        g_string_append_c(markdown, '\n');
    }
    g_autoptr(GPtrArray) lines = closing_lines(verdicts, shown);
    for (guint i = 0; i < lines->len; i++) {
        g_string_append_printf(markdown, "- %s\n", (const char *)lines->pdata[i]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (verdicts->versions[side]) {
            g_string_append_printf(markdown, "- The %s side ran ", SIDE_NAMES[side]);
            add_code(markdown, verdicts->versions[side], 3 * MAX_CELL_COLUMNS);
            g_string_append_c(markdown, '\n');
        }
    }
    for (guint i = 0; i < MIN(verdicts->warnings->len, ROWS_IN_MARKDOWN); i++) {
        g_string_append(markdown, "- **Warning:** ");
        add_code(markdown, verdicts->warnings->pdata[i], 3 * MAX_CELL_COLUMNS);
        g_string_append_c(markdown, '\n');
    }
    g_string_append(markdown, verdicts->replays->len > 0 ? "\nTo see the worst seed:\n\n" : "");
    for (guint i = 0; i < verdicts->replays->len; i++) {
        g_autofree char *printable = text_printable(verdicts->replays->pdata[i]);
        g_autoptr(GString) block = g_string_new(printable);
        g_string_replace(block, "\n", "\n    ", 0);
        g_string_append_printf(markdown, "    %s\n", block->str);
    }
    return g_string_free(markdown, FALSE);
}

/* A p-value needs its exponent, where csv_add_number() would round it to 0. */
static void add_p_value(GString *csv, double p)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    csv_add_text(csv, isnan(p) ? "" : g_ascii_formatd(digits, sizeof digits, "%.4g", p));
}

static char *csv_of(const Verdicts *verdicts)
{
    GString *csv = g_string_new(NULL);
    runs_add_key(csv, KEY_NAMES);
    g_string_append(csv, "metric,verdict,n,old,new,change,ci_low,ci_high,ratio,worst_seed,p,"
                         "p_adjusted,note\n");
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        const Judgement *judgement = verdicts_at(verdicts, i);
        const Estimate *change = &judgement->change;
        const double figures[] = {
            (double)judgement->pairs,
            judgement->old,
            judgement->new,
            change->value,
            change->low,
            change->high,
            judgement->metric == METRIC_GROWTH ? NAN : judgement_ratio(judgement, change->value),
            judgement->worst_seed == NO_SEED ? NAN : (double)judgement->worst_seed};
        runs_add_key(csv, judgement->key);
        csv_add_text(csv, metric_column(judgement->metric)->name);
        csv_add_text(csv, VERDICT_NAMES[judgement->verdict]);
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
            csv_add_number(csv, figures[f]);
        }
        add_p_value(csv, judgement->evidence.above);
        add_p_value(csv, judgement->adjusted_p);
        csv_add_text(csv, judgement->note ? judgement->note : "");
        csv_end_row(csv);
    }
    return g_string_free(csv, FALSE);
}

OutputFolder *verdict_folder_open(const char *folder, GError **error)
{
    g_autoptr(OutputFolder) output = derived_output_open(folder, error);
    return output && output_folder_withdraw(output, CSV_NAME, error) &&
                   output_folder_withdraw(output, JUNIT_NAME, error) &&
                   output_folder_withdraw(output, MARKDOWN_NAME, error)
               ? g_steal_pointer(&output)
               : NULL;
}

bool verdict_report_write(const Verdicts *verdicts, OutputFolder *output,
                          const ReportOptions *options, bool all, FILE *out, GError **error)
{
    static const char *const SHOWN[] = {CSV_NAME, MARKDOWN_NAME, FAILURES_NAME,
                                        "charts/comparison-ratios.svg", NULL};
    print_verdicts(verdicts, all, out);
    fputc('\n', out);
    g_autoptr(ChartFolder) charts = derived_output_charts(output, options);
    g_autoptr(Chart) chart = options->no_charts ? NULL : verdict_chart(verdicts);
    if (chart) {
        chart_folder_add(charts, chart, "comparison", "ratios");
    }
    return derived_output_write(output, CSV_NAME, csv_of(verdicts), error) &&
           derived_output_write(output, MARKDOWN_NAME, markdown_of(verdicts), error) &&
           derived_output_write(output, JUNIT_NAME, verdicts_to_junit(verdicts), error) &&
           (verdicts->shared_failures->len == 0 ||
            derived_output_write(output, FAILURES_NAME, g_strdup(verdicts->shared_failures->str),
                                 error)) &&
           chart_folder_draw(charts, error) && derived_output_publish(output, SHOWN, out, error);
}
