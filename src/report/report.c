#include "report/report.h"

#include "io/files.h"
#include "io/text.h"
#include "io/words.h"
#include "report/autoscaling/policy_report.h"
#include "report/capacity/capacity_files.h"
#include "report/capacity/capacity_section.h"
#include "report/opening.h"
#include "report/page/answer.h"
#include "report/page/derived_output.h"
#include "report/sweep/row_charts.h"
#include "results/timeline.h"

#define FINDINGS_NAME "findings.json"

enum {
    MAX_SKIPPED_SHOWN = 40,
};

static void write_findings(const Report *report)
{
    const GPtrArray *findings = report->review->answer->findings;
    if (findings->len > 0) {
        g_autofree char *heading = g_strdup_printf("Findings (%u)", findings->len);
        page_section(report->page, heading);
        answer_findings(report->page, findings);
        page_note(report->page, "Each quotes its clearest case near the group size that matters. "
                                "The charts show how widely it holds.");
    }
}

static void write_comparison(const Report *report)
{
    if (report_has_only_replays(report)) {
        return;
    }
    page_section(report->page, "The assignors side by side");
    comparison_write(report, cell_table_all(report->table));
    comparison_write_legend(report);
}

static void write_shape(const Report *report, const ShapeReview *shape)
{
    bool one_of_several = report->review->shapes->len > 1;
    if (one_of_several) {
        page_fold_begin(report->page, shape->name, report_shape_text(report, shape->cells), false);
        if (shape != report->review->lead) {
            opening_write_shape(report, shape);
        }
        comparison_write(report, shape->cells);
    }
    if (report->charts) {
        timeline_charts_write(report, shape->cells);
    }
    row_charts_write(report, PLACE_SHAPE, shape);
    if (one_of_several) {
        page_fold_end(report->page);
    }
}

static void write_shapes(const Report *report)
{
    const GPtrArray *shapes = report->review->shapes;
    if (report_has_only_replays(report)) {
        return;
    }
    page_section(report->page, shapes->len > 1 ? "Each shape, with its charts" : "Charts");
    page_note(report->page, "%s",
              report->charts && chart_folder_can_draw()
                  ? "Where assignors coincide, their colours and markers take turns along one "
                    "line. Under a chart is the command that redraws it, for you to change."
                  : "This report has no pictures. To draw them, run assignbench report on "
                    "this folder, with gnuplot installed.");
    for (guint i = 0; i < MIN(shapes->len, MAX_SHAPES_SHOWN); i++) {
        write_shape(report, shapes->pdata[i]);
    }
    if (shapes->len > MAX_SHAPES_SHOWN) {
        page_note(report->page, "These are the first %d of %u shapes; summary.csv has them all.",
                  MAX_SHAPES_SHOWN, shapes->len);
    }
}

static void write_skipped(const Report *report)
{
    Page *page = report->page;
    const GPtrArray *skipped = report->manifest->skipped;
    if (skipped->len == 0) {
        return;
    }
    page_section(page, "Skipped cells");
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"cells", "why", NULL});
    for (guint i = 0; i < MIN(skipped->len, MAX_SKIPPED_SHOWN); i++) {
        const Note *note = skipped->pdata[i];
        table_add_row(table, (const char *[]){note->name, note->text, NULL});
    }
    page_table(page, table);
    if (skipped->len > MAX_SKIPPED_SHOWN) {
        page_note(page, "manifest.json lists all %u.", skipped->len);
    }
}

static void write_provenance(const Report *report)
{
    const Manifest *manifest = report->manifest;
    page_section(report->page, "Config and machine");
    page_note(report->page, "%s", manifest->config_path);
    page_code(report->page, manifest->config);
    for (guint i = 0; i < manifest->externals->len; i++) {
        const Note *external = manifest->externals->pdata[i];
        page_note(report->page, "--external %s=%s", external->name, external->text);
    }
    for (guint i = 0; i < manifest->versions->len; i++) {
        const Note *version = manifest->versions->pdata[i];
        page_note(report->page, "%s ran %s.", version->name, version->text);
    }
    page_note(report->page, "%s; %s; cores: %d; jobs: %d.", manifest->cpu, manifest->system,
              manifest->cores, manifest->jobs);
}

/* In the page's order. */
static Section *const SECTIONS[] = {
    opening_write,  capacity_write, write_findings, clock_costs_write, write_comparison,
    failures_write, write_shapes,   write_skipped,  write_provenance,
};

static Page *start_page(const CellTable *table, const Manifest *manifest)
{
    double runs = 0;
    for (guint i = 0; i < table->cells->len; i++) {
        const Cell *cell = table->cells->pdata[i];
        runs += cell->runs[RUN_OK] + cell_failed_runs(cell);
    }
    if (manifest->runs > 0 && runs != (double)manifest->runs) {
        fprintf(stderr, "assignbench: warning: runs.csv has %.0f runs, but the sweep wrote %lld\n",
                runs, (long long)manifest->runs);
    }
    g_autofree char *subtitle =
        g_strdup_printf("%s by assignbench %s, %.10s", amount_of(runs, "simulated run").text,
                        manifest->tool_version, manifest->started);
    return page_new(*manifest->title ? manifest->title : "assignbench report", subtitle);
}

static void print_path(FILE *out, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    text_print(out, "%s\n", path);
}

static void print_results(FILE *out, const char *folder, const Report *report, bool has_charts)
{
    opening_print(report, out);
    fputc('\n', out);
    const GPtrArray *policies = report->review->policies;
    for (guint i = 0; i < policies->len; i++) {
        const PolicyAdvice *policy = policies->pdata[i];
        if (policy->config_path) {
            print_path(out, folder, policy->config_path);
        }
    }
    if (policies->len > 0) {
        print_path(out, folder, AUTOSCALING_NAME);
    }
    const ShapeReview *lead = report->review->lead;
    if (lead->config_path) {
        print_path(out, folder, report->review->shapes->len > 1 ? "advice/" : lead->config_path);
    }
    if (report->capacity && report->review->shapes->len > 1) {
        print_path(out, folder, FLEET_NAME);
    }
    if (report->capacity) {
        print_path(out, folder, "capacity.csv");
    }
    print_path(out, folder, FINDINGS_NAME);
    print_path(out, folder, "runs.csv");
    print_path(out, folder, "summary.csv");
    g_autofree char *churn = g_build_filename(folder, CHURN_NAME, NULL);
    if (g_file_test(churn, G_FILE_TEST_EXISTS)) {
        print_path(out, folder, CHURN_NAME);
    }
    if (report->timelines->len > 0) {
        print_path(out, folder, TIMELINE_NAME);
    }
    if (has_charts) {
        print_path(out, folder, "charts/");
    }
    print_path(out, folder, "report.html");
    if (has_charts && !chart_folder_can_draw()) {
        g_autofree char *quoted = g_shell_quote(folder);
        fflush(out);
        text_print(stderr,
                   "assignbench: gnuplot is not installed, so the report has no pictures. Install "
                   "it, then draw them with: assignbench report %s\n",
                   quoted);
    }
}

static bool write_configs(const Review *review, const char *folder, GError **error)
{
    bool written = policy_configs_write(review->policies, folder, error);
    for (guint i = 0; written && i < review->shapes->len; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];
        written = !shape->config_path ||
                  file_write_below(folder, shape->config_path, shape_config(shape), error);
    }
    return written;
}

bool report_write(const ReviewedSweep *sweep, OutputFolder *output, const ReportOptions *options,
                  FILE *out, GError **error)
{
    g_autofree char *charts_path = g_build_filename(output->stage, "charts", NULL);
    g_autofree char *html = g_build_filename(output->stage, "report.html", NULL);
    const Review *review = sweep->review;
    const CellTable *table = review->table;
    if ((sweep->capacity && !capacity_files_write(review, sweep->capacity, output->stage, error)) ||
        !write_configs(review, output->stage, error)) {
        return false;
    }
    g_autoptr(ChartFolder) charts = chart_folder_new(charts_path, options->png, options->pdf);
    g_autoptr(Page) page = start_page(table, review->manifest);
    g_autofree Style *styles = styles_of_assignors(table->levels[KEY_ASSIGNOR]);
    Report report = {review->manifest,
                     table,
                     review,
                     styles,
                     page,
                     options->no_charts ? NULL : charts,
                     sweep->capacity,
                     sweep->timelines,
                     NULL,
                     options};
    g_autoptr(GPtrArray) row_charts =
        report.charts ? row_charts_draw(&report, sweep->folder, output->folder, error) : NULL;
    if (report.charts && !row_charts) {
        return false;
    }
    report.row_charts = row_charts;
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        SECTIONS[i](&report);
    }
    if (!derived_output_write(output, FINDINGS_NAME, review_to_json(review), error) ||
        !chart_folder_draw(charts, error) || !page_write(page, html, error) ||
        !output_folder_publish(output, error)) {
        return false;
    }
    print_results(out, output->folder, &report, chart_folder_size(charts) > 0);
    return true;
}
