#include "report/opening.h"

#include <math.h>

#include "io/table.h"
#include "io/text.h"
#include "report/autoscaling/policy_report.h"
#include "report/capacity/advice_view.h"
#include "report/capacity/planning_charts.h"
#include "report/deploy/storm_chart.h"
#include "report/page/answer.h"
#include "report/sweep/best_by_size_table.h"
#include "report/sweep/row_charts.h"

enum {
    SHAPES_BESIDE_CHART = 6, /* With more, the overview takes the page's whole width. */
    SHAPES_LISTED = 200,
    SHAPES_PRINTED = 8,
    PRINTED_NAME_WIDTH = 24,
};

/* A built-in has its client's assignments, but not its speed. */
static const char *client_tag(const Review *review)
{
    return review->lead->question == QUESTION_RUNTIME ? NULL : review->clients;
}

static Chart *scorecard_chart(const Report *report, const ShapeReview *shape)
{
    const Scorecard *card = &shape->scorecard;
    if (card->measures->len == 0 || card->alternatives->len == 0) {
        return NULL;
    }
    Chart *chart = chart_new(CHART_SCORECARD, card->title, card->scope);
    chart->width = KEY_CHART_WIDTH;
    if (card->alternatives_left_out > 0) {
        chart_extend_subtitle(chart, "Not shown: %s.",
                              amount_of(card->alternatives_left_out, "other choice").text);
    }
    if (card->events_left_out > 0) {
        chart_extend_subtitle(chart, "Not shown: %s.",
                              amount_of(card->events_left_out, "other event").text);
    }
    chart->y =
        (Axis){.label = "", .unit = card->unit, .per_panel = shape->question == QUESTION_ASSIGNOR};
    for (guint m = 0; m < card->measures->len; m++) {
        Panel *panel = chart_add_panel(chart, card->measures->pdata[m]);
        for (guint i = 0; i < card->alternatives->len; i++) {
            const Alternative *row = &g_array_index(card->alternatives, Alternative, i);
            g_autofree char *name = g_strconcat(row->name, row->is_today ? TODAY_SUFFIX : "", NULL);
            Series *series = panel_add_series(panel, name, report->styles[row->assignor]);
            series->stressed = row->is_choice;
            series_add(series, (Point){0, row->figures[m], NAN, NAN, row->failures[m]});
        }
    }
    return chart;
}

/* Writes the view with what the shape's rows show: its scorecard, and the best by group size. */
static void write_with_evidence(const Report *report, const ShapeReview *shape, AnswerView view)
{
    g_autoptr(Chart) chart = report->charts ? scorecard_chart(report, shape) : NULL;
    g_autoptr(Chart) storm =
        report->charts && shape_has_storm(shape) ? storm_chart(shape->deploy) : NULL;
    view.config_path = shape_has_storm(shape) ? shape->config_path : NULL;
    if (storm) {
        storm->width = KEY_CHART_WIDTH;
        view.svg_path = planning_chart_add(report, storm, shape->name, "storm");
        view.chart_title = storm->title;
    } else if (chart) {
        view.svg_path = chart_folder_add(report->charts, chart, shape->name, "verdict");
        view.chart_title = chart->title;
    }
    g_autoptr(BestBySize) best = best_by_size_new(report->review, shape);
    g_autoptr(Table) table = best ? best_by_size_table(report, best) : NULL;
    g_autofree char *note = best ? best_by_size_note(best) : NULL;
    g_autofree char *heading =
        g_strdup_printf("The best on “%s”, by the number of %ss", shape->name, report->table->noun);
    view.evidence = (TitledTable){table, heading, note};
    answer_verdict(report->page, view.answer->verdict, view.tag);
    if (view.answer == report->review->answer) {
        row_charts_write_first_screen(report);
    }
    answer_write_details(report->page, &view);
    if (storm && chart && shape->scorecard.alternatives->len > 1) {
        page_key_figure(report->page,
                        chart_folder_add(report->charts, chart, shape->name, "verdict"),
                        chart->title, "");
    }
}

static Table *verdicts_overview(const Report *report)
{
    const GPtrArray *shapes = report->review->urgent_first;
    Table *table = table_new(3);
    table_add_headings(table, (const char *[]){"shape", "topics", "verdict", NULL});
    for (guint i = 0; i < MIN(shapes->len, SHAPES_LISTED); i++) {
        const ShapeReview *shape = shapes->pdata[i];
        const Finding *verdict = shape->answer->verdict;
        table_start_row(table);
        table_add_styled(table, CELL_LABEL, shape->name);
        table_add(table, "%s", report_shape_text(report, shape->cells));
        table_add_styled(table, verdict->level == FINDING_PROBLEM ? CELL_FAILED : CELL_PLAIN,
                         verdict->title);
    }
    return table;
}

static AnswerView view_of_sweep(const Review *review)
{
    return (AnswerView){
        .answer = review->answer,
        .tag = client_tag(review),
        .printed = review->lead->question == QUESTION_PAUSE ? PRINT_STEPS : PRINT_REMEDY,
        .highlights = review->highlights,
    };
}

static void write_several_shapes(const Report *report)
{
    const Review *review = report->review;
    guint shapes = review->shapes->len;
    bool is_capacity = review->lead->question == QUESTION_CAPACITY;
    g_autoptr(Table) overview =
        is_capacity ? advice_overview(review, SHAPES_LISTED) : verdicts_overview(report);
    g_autofree char *note =
        shapes > SHAPES_LISTED ? g_strdup_printf("findings.json has all %u shapes.", shapes) : NULL;
    AnswerView view = view_of_sweep(review);
    if (is_capacity || shapes <= SHAPES_BESIDE_CHART) {
        view.overview = (TitledTable){overview, .note = note};
    }
    if (is_capacity) {
        answer_write_summary(report->page, &view);
        page_markup(report->page, "<h3>%s</h3>\n", review->lead->name);
        opening_write_shape(report, review->lead);
        return;
    }
    write_with_evidence(report, review->lead, view);
    if (!view.overview.table) {
        page_table(report->page, overview);
    }
    if (note) {
        page_note(report->page, "%s", note);
    }
}

void opening_write(const Report *report)
{
    const Review *review = report->review;
    /* These answers have a chart of their own beside them, so the config's charts follow. */
    bool charts_follow = review->policies->len > 0 || review->lead->question == QUESTION_CAPACITY;
    if (review->policies->len > 0) {
        policy_report_write(report);
    } else if (review->shapes->len > 1) {
        write_several_shapes(report);
    } else if (review->lead->question == QUESTION_CAPACITY) {
        advice_write(report, review->lead->advice, client_tag(review), review->highlights);
    } else {
        write_with_evidence(report, review->lead, view_of_sweep(review));
    }
    if (charts_follow) {
        row_charts_write_first_screen(report);
    }
}

void opening_write_shape(const Report *report, const ShapeReview *shape)
{
    const char *tag = client_tag(report->review);
    if (shape->question == QUESTION_CAPACITY) {
        g_autofree char *own =
            shape->advice->client ? g_strconcat("client: ", shape->advice->client, NULL) : NULL;
        advice_write(report, shape->advice, own ? own : tag, NULL);
    } else {
        write_with_evidence(report, shape, (AnswerView){.answer = shape->answer, .tag = tag});
    }
}

static void print_overview(const GPtrArray *shapes, FILE *out)
{
    g_autoptr(Table) table = table_new(2);
    for (guint i = 0; i < MIN(shapes->len, SHAPES_PRINTED); i++) {
        const ShapeReview *shape = shapes->pdata[i];
        g_autofree char *name = words_shorten(shape->name, PRINTED_NAME_WIDTH);
        const Finding *verdict = shape->answer->verdict;
        g_autofree char *gist = shape->question == QUESTION_CAPACITY ? advice_gist(shape->advice)
                                                                     : g_strdup(verdict->title);
        table_add_row(table, (const char *[]){name, gist, NULL});
    }
    fputc('\n', out);
    table_print(table, out);
    if (shapes->len > SHAPES_PRINTED) {
        fprintf(out, "The report has all %u shapes.\n", shapes->len);
    }
}

void opening_print(const Report *report, FILE *out)
{
    const Review *review = report->review;
    if (review->policies->len > 0) {
        policy_report_print(report, out);
    } else if (review->shapes->len == 1 && review->lead->question == QUESTION_CAPACITY) {
        advice_print(out, review->lead->advice, client_tag(review), review->highlights);
    } else {
        AnswerView view = view_of_sweep(review);
        answer_print(out, &view);
        if (review->shapes->len > 1) {
            print_overview(review->urgent_first, out);
        }
    }
}
