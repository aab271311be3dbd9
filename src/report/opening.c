#include "report/opening.h"

#include <math.h>

#include "io/table.h"
#include "io/text.h"
#include "report/capacity/advice_view.h"
#include "report/page/answer.h"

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

static void end_answer(const Report *report, const ShapeReview *shape)
{
    if (shape->question == QUESTION_CAPACITY) {
        advice_end_answer(report, shape->advice);
        return;
    }
    g_autoptr(Chart) chart = report->charts ? scorecard_chart(report, shape) : NULL;
    const char *svg =
        chart ? chart_folder_add(report->charts, chart, shape->name, "verdict") : NULL;
    answer_end(report->page, svg, chart ? chart->title : NULL, shape->answer->assumptions);
}

static void write_highlights(Page *page, const GPtrArray *highlights)
{
    for (guint i = 0; i < highlights->len; i++) {
        const Finding *finding = highlights->pdata[i];
        bool is_problem = finding->level == FINDING_PROBLEM;
        if (i == 0 || finding->level != ((const Finding *)highlights->pdata[i - 1])->level) {
            page_markup(page, "<h3>%s</h3>\n", is_problem ? "Beware" : "Good to know");
        }
        answer_brief_finding(page, finding, i == 0 && is_problem);
    }
}

static void write_overview(const Report *report)
{
    const GPtrArray *shapes = report->review->urgent_first;
    g_autoptr(Table) table = table_new(3);
    table_add_headings(table, (const char *[]){"shape", "topics", "verdict", NULL});
    for (guint i = 0; i < MIN(shapes->len, SHAPES_LISTED); i++) {
        const ShapeReview *shape = shapes->pdata[i];
        table_start_row(table);
        table_add_styled(table, CELL_LABEL, shape->name);
        table_add(table, "%s", report_shape_text(report, shape->cells));
        table_add_styled(
            table, shape->answer->verdict->level == FINDING_PROBLEM ? CELL_FAILED : CELL_PLAIN,
            shape->answer->verdict->title);
    }
    page_table(report->page, table);
    if (shapes->len > SHAPES_LISTED) {
        page_note(report->page, "findings.json has all %u shapes.", shapes->len);
    }
}

static bool has_steps(const ShapeReview *shape)
{
    return shape->answer->steps->len > 0;
}

/* Where there are steps, they take the place of the remedy's first line, which sums them up. */
static void begin_answer(const Report *report, const ShapeReview *shape, const Finding *verdict)
{
    bool is_own = verdict == shape->answer->verdict || report->review->shapes->len == 1;
    answer_verdict(report->page, verdict, client_tag(report->review));
    answer_begin_actions(report->page);
    if (shape->question == QUESTION_CAPACITY && is_own) {
        advice_write_actions(report->page, shape->advice);
    } else if (has_steps(shape)) {

        steps_write(report->page, shape->answer->steps);
        page_paragraphs(report->page, verdict->caveats->str);
    } else {
        page_paragraphs(report->page, verdict->remedy->str);
        page_paragraphs(report->page, verdict->caveats->str);
    }
}

void opening_write(const Report *report)
{
    const Review *review = report->review;
    guint shapes = review->shapes->len;
    bool is_capacity = review->lead->question == QUESTION_CAPACITY;
    if (shapes > 1 && is_capacity) {
        answer_verdict(report->page, review->answer->verdict, client_tag(review));
        advice_write_overview(report);
        write_highlights(report->page, review->highlights);
        page_markup(report->page, "<h3>%s</h3>\n", review->lead->name);
        opening_write_shape(report, review->lead);
        return;
    }
    begin_answer(report, review->lead, review->answer->verdict);
    if (shapes > 1 && shapes <= SHAPES_BESIDE_CHART) {
        write_overview(report);
    }
    write_highlights(report->page, review->highlights);
    end_answer(report, review->lead);
    if (shapes > SHAPES_BESIDE_CHART) {
        write_overview(report);
    }
}

void opening_write_shape(const Report *report, const ShapeReview *shape)
{
    begin_answer(report, shape, shape->answer->verdict);
    end_answer(report, shape);
}

static void print_overview(const GPtrArray *shapes, FILE *out)
{
    g_autoptr(Table) table = table_new(2);
    for (guint i = 0; i < MIN(shapes->len, SHAPES_PRINTED); i++) {
        const ShapeReview *shape = shapes->pdata[i];
        g_autofree char *name = words_shorten(shape->name, PRINTED_NAME_WIDTH);
        const Finding *verdict = shape->answer->verdict;
        const char *gist =
            shape->question == QUESTION_CAPACITY ? verdict->remedy->str : verdict->title;
        table_add_row(table, (const char *[]){name, gist, NULL});
    }
    fputc('\n', out);
    table_print(table, out);
    if (shapes->len > SHAPES_PRINTED) {
        fprintf(out, "The report has all %u shapes.\n", shapes->len);
    }
}

/* The lines to paste are not wrapped. */
static void print_steps(const Finding *verdict, const GArray *steps, FILE *out)
{
    for (guint i = 0; i < steps->len; i++) {
        const AnswerStep *step = &g_array_index(steps, AnswerStep, i);
        g_autofree char *label = steps->len > 1 ? g_strdup_printf("%u. ", i + 1) : g_strdup("=> ");
        g_auto(GStrv) lines = g_strsplit(step->paste, "\n", -1);
        text_print_wrapped(out, label, step->text);
        for (char **line = lines; *line; line++) {
            text_print(out, "     %s\n", *line);
        }
    }
    g_auto(GStrv) paragraphs = g_strsplit(verdict->caveats->str, "\n", -1);
    for (guint i = 0; i < g_strv_length(paragraphs); i++) {
        text_print_wrapped(out, "   ", paragraphs[i]);
    }
}

void opening_print(const Report *report, FILE *out)
{
    const Review *review = report->review;
    if (review->shapes->len == 1 && review->lead->question == QUESTION_CAPACITY) {
        answer_print_verdict(out, review->answer->verdict, client_tag(review));
        advice_print(review->lead->advice, out);
    } else if (review->lead->question == QUESTION_PAUSE && has_steps(review->lead)) {
        answer_print_verdict(out, review->answer->verdict, client_tag(review));
        print_steps(review->answer->verdict, review->lead->answer->steps, out);
    } else {
        answer_print(out, review->answer->verdict, client_tag(review));
    }
    for (guint i = 0; i < review->highlights->len; i++) {
        const Finding *finding = review->highlights->pdata[i];
        text_print_wrapped(out, finding->level == FINDING_PROBLEM ? "!! " : " * ", finding->title);
    }
    if (review->shapes->len > 1) {
        print_overview(review->urgent_first, out);
    }
}
