#include "report/trend/trend_report.h"

#include <math.h>

#include "io/csv_file.h"
#include "io/files.h"
#include "io/table.h"
#include "io/text.h"
#include "report/page/answer.h"
#include "report/page/derived_output.h"
#include "report/page/page.h"
#include "report/regression/verdict_words.h"
#include "results/runs.h"

enum {
    STEPS_PRINTED = 20,
    STEPS_ON_PAGE = 100,
};

static const Shift *shift_at(const History *history, guint index)
{
    return &g_array_index(history->shifts, Shift, index);
}

/* The first `limit` lasting steps. */
static Table *steps_table(const History *history, guint limit)
{
    KeySet keys = history_naming_keys(history);
    Table *table = table_new(3);
    table_add_headings(
        table, (const char *[]){"from", "cell", "metric", "before", "after", "change", NULL});
    for (guint i = 0; i < MIN(history->shifts->len, limit); i++) {
        const Shift *shift = shift_at(history, i);
        const MetricColumn *column = metric_column(shift->metric);
        g_autofree char *cell = cell_words(shift->cell->key, keys);
        table_add_row(table,
                      (const char *[]){history_snapshot(history, shift->at)->label, cell,
                                       column->name, amount(shift->before, column->unit).text,
                                       amount(shift->after, column->unit).text,
                                       shift_change(shift).text, NULL});
    }
    return table;
}

static void print_steps(const History *history, const Answer *answer, guint limit, FILE *out)
{
    answer_print(out, &(AnswerView){.answer = answer, .printed = PRINT_NO_ACTIONS});
    fputc('\n', out);
    if (history->shifts->len > 0) {
        g_autoptr(Table) table = steps_table(history, limit);
        table_print(table, out);
        fputc('\n', out);
    }
    if (history->shifts->len > limit) {
        fprintf(out, "%u more in steps.csv\n\n", history->shifts->len - limit);
    }
    print_warnings(out, history->warnings);
}

static void add_place(GString *csv, const StoredResult *snapshot, const CellHistory *cell,
                      Metric metric)
{
    csv_add_text(csv, snapshot->label);
    csv_add_text(csv, snapshot->manifest->started);
    runs_add_key(csv, cell->key);
    csv_add_text(csv, metric_column(metric)->name);
}

static GString *csv_with_header(const char *last_columns)
{
    GString *csv = g_string_new("label,started,");
    runs_add_key(csv, KEY_NAMES);
    g_string_append_printf(csv, "metric,%s\n", last_columns);
    return csv;
}

static char *history_csv(const History *history)
{
    GString *csv = csv_with_header("value");
    for (guint c = 0; c < history->cells->len; c++) {
        const CellHistory *cell = history->cells->pdata[c];
        for (Metric m = 0; m <= METRIC_STATUS; m++) {
            const double *values = cell->tracks[m].values;
            for (guint s = 0; values && s < history->snapshots->len; s++) {
                add_place(csv, history_snapshot(history, s), cell, m);
                csv_add_number(csv, values[s]);
                csv_end_row(csv);
            }
        }
    }
    return g_string_free(csv, FALSE);
}

static char *steps_csv(const History *history)
{
    GString *csv = csv_with_header("before,after");
    for (guint i = 0; i < history->shifts->len; i++) {
        const Shift *shift = shift_at(history, i);
        add_place(csv, history_snapshot(history, shift->at), shift->cell, shift->metric);
        csv_add_number(csv, shift->before);
        csv_add_number(csv, shift->after);
        csv_end_row(csv);
    }
    return g_string_free(csv, FALSE);
}

/* A file for each result, numbered from the oldest, and a copy of the latest. */
static bool write_benchmarks(const History *history, const OutputFolder *output, GError **error)
{
    g_autofree char *all = g_build_filename(output->stage, "benchmarks", NULL);
    guint count = history->snapshots->len;
    bool fine = file_make_folder(all, error);
    for (guint s = 0; fine && s < count; s++) {
        g_autofree char *name = g_strdup_printf("benchmarks/%04u.json", s + 1);
        fine = derived_output_write(output, name, history_benchmark_json(history, s), error);
    }
    return fine && derived_output_write(output, "benchmark.json",
                                        history_benchmark_json(history, count - 1), error);
}

/* `charts` is NULL if none are wanted. */
static void write_answer(Page *page, ChartFolder *charts, const History *history,
                         const Answer *answer, const GPtrArray *labels)
{
    AnswerView view = {.answer = answer, .warnings = history->warnings};
    g_autoptr(Chart) chart = charts ? trend_key_chart(history, labels) : NULL;
    if (chart) {
        view.svg_path = chart_folder_add(charts, chart, "trend", "verdict");
        view.chart_title = chart->title;
    }
    answer_write(page, &view);
}

static void write_steps_section(Page *page, const History *history)
{
    if (history->shifts->len == 0) {
        return;
    }
    page_section(page, "Every lasting step");
    if (history->shifts->len > STEPS_ON_PAGE) {
        page_note(page, "These are the first %d steps; steps.csv has them all.", STEPS_ON_PAGE);
    }
    g_autoptr(Table) table = steps_table(history, STEPS_ON_PAGE);
    page_table(page, table);
}

static void write_charts(Page *page, ChartFolder *charts, const History *history,
                         const GPtrArray *labels)
{
    page_section(page, "Each metric");
    for (Metric m = 0; m <= METRIC_STATUS; m++) {
        g_autoptr(Chart) overview = trend_overview(history, m, labels);
        g_autoptr(Chart) details = trend_details(history, m, labels);
        if (overview) {
            page_figure(page, chart_folder_add(charts, overview, metric_column(m)->name, "history"),
                        overview->title, "");
        }
        if (details) {
            page_figure(page, chart_folder_add(charts, details, metric_column(m)->name, "steps"),
                        details->title, "");
        }
    }
}

static void write_results_section(Page *page, const History *history)
{
    page_section(page, "Results");
    g_autoptr(Table) table = table_new(4);
    table_add_headings(table, (const char *[]){"label", "started", "machine", "folder", NULL});
    for (guint s = 0; s < history->snapshots->len; s++) {
        const StoredResult *snapshot = history_snapshot(history, s);
        table_add_row(table, (const char *[]){snapshot->label, snapshot->manifest->started,
                                              snapshot->manifest->cpu, snapshot->folder, NULL});
    }
    page_table(page, table);
}

static bool write_page(const History *history, const Answer *answer, const OutputFolder *output,
                       const ReportOptions *options, GError **error)
{
    g_autoptr(ChartFolder) charts = derived_output_charts(output, options);
    const StoredResult *latest = history_snapshot(history, history->snapshots->len - 1);
    g_autofree char *subtitle =
        g_strdup_printf("From %s to %s.", history_snapshot(history, 0)->label, latest->label);
    g_autofree char *title = g_strconcat("History: ", answer->subject, NULL);
    g_autoptr(Page) page = page_new(*answer->subject ? title : "History", subtitle);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint s = 0; s < history->snapshots->len; s++) {
        g_ptr_array_add(labels, history_snapshot(history, s)->label);
    }
    write_answer(page, options->no_charts ? NULL : charts, history, answer, labels);
    write_steps_section(page, history);
    if (!options->no_charts) {
        write_charts(page, charts, history, labels);
    }
    write_results_section(page, history);
    g_autofree char *path = g_build_filename(output->stage, "trend.html", NULL);
    return chart_folder_draw(charts, error) && page_write(page, path, error);
}

bool trend_report_write(const History *history, OutputFolder *output, const ReportOptions *options,
                        bool all, FILE *out, GError **error)
{
    static const char *const SHOWN[] = {"history.csv", "steps.csv", "benchmark.json", "trend.html",
                                        NULL};
    g_autoptr(Answer) answer = history_answer(history);
    print_steps(history, answer, all ? G_MAXUINT : STEPS_PRINTED, out);
    return derived_output_write(output, "history.csv", history_csv(history), error) &&
           derived_output_write(output, "steps.csv", steps_csv(history), error) &&
           write_benchmarks(history, output, error) &&
           write_page(history, answer, output, options, error) &&
           derived_output_publish(output, SHOWN, out, error);
}
