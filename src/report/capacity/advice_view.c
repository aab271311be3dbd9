#include "report/capacity/advice_view.h"

#include <math.h>

#include "io/text.h"
#include "report/capacity/advice_chart.h"
#include "report/page/answer.h"

enum {
    PLANS_SHOWN = 8,
    PROBLEMS_SHOWN = 4,
    TRADE_OFFS_SHOWN = 2,
    FEW_ACTIONS = 4, /* Plans and steps. */
    SHAPES_LISTED = 200,
};

Amount scale_label(double scale)
{
    Amount label;
    g_snprintf(label.text, sizeof label.text, "%.4g×", scale);
    return label;
}

void steps_write(Page *page, const GArray *steps)
{
    page_markup(page, steps->len > 1 ? "<ol>\n" : "<ul class=\"single\">\n");
    for (guint i = 0; i < steps->len; i++) {
        const AnswerStep *step = &g_array_index(steps, AnswerStep, i);
        page_markup(page, "<li><p>%s</p>\n", step->text);
        if (*step->paste) {
            page_code(page, step->paste);
        }
    }
    page_markup(page, steps->len > 1 ? "</ol>\n" : "</ul>\n");
}

/* Among many plans, an even spread that has the headline. */
static bool is_plan_shown(const Advice *advice, guint index)
{
    guint stride = (advice->plans->len + PLANS_SHOWN - 1) / PLANS_SHOWN;
    return index % stride == advice->headline % stride;
}

static void write_plans(Page *page, const Advice *advice)
{
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"traffic", "the smallest change that holds", NULL});
    for (guint i = 0; i < advice->plans->len; i++) {
        const Plan *plan = advice_plan(advice, i);
        CellStyle kind = plan->advised.pods == 0 ? CELL_FAILED : CELL_PLAIN;
        if (is_plan_shown(advice, i)) {
            table_start_row(table);
            table_add_styled(table, i == advice->headline ? CELL_LABEL | CELL_BEST : CELL_LABEL,
                             plan->scale == 1 ? "today's" : scale_label(plan->scale).text);
            table_add_styled(table,
                             i == advice->headline && plan->advised.pods > 0 ? CELL_BEST : kind,
                             plan->summary);
        }
    }
    page_table(page, table);
}

/* Up to `limit` findings of one level, each folded under its title. `places` has a bit for each
 * FindingPlace.
 */
static void write_titles(Page *page, const Advice *advice, const char *heading, FindingLevel level,
                         unsigned places, guint limit)
{
    guint count = 0;
    for (guint i = 0; i < advice->answer->findings->len; i++) {
        const Finding *finding = advice->answer->findings->pdata[i];
        if (finding->level != level || !(places & 1U << finding_place(finding))) {
            continue;
        }
        if (count++ == 0) {
            page_markup(page, "<h3>%s</h3>\n", heading);
        }
        if (count <= limit) {
            answer_brief_finding(page, finding, count == 1 && level == FINDING_PROBLEM);
        }
    }
    if (count > limit) {
        page_note(page, "%u more, under “Findings”.", count - limit);
    }
}

void advice_write_actions(Page *page, const Advice *advice)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    if (advice->plans->len > 1) {
        write_plans(page, advice);
    } else if (plan->steps->len == 0) {
        page_markup(page, "<p>%s.</p>\n", plan->summary);
    }
    if (plan->steps->len > 0) {
        if (advice->plans->len > 1) {
            page_markup(page, "<h3>For %s traffic%s</h3>\n", scale_label(plan->scale).text,
                        plan->steps->len > 1 ? ", in this order" : "");
        }
        steps_write(page, plan->steps);
    }
    if (*advice->config_path) {
        page_markup(page,
                    "<p class=\"note\"><a href=\"%s\">%s</a> has this advice as a config, "
                    "to run it again.</p>\n",
                    advice->config_path, advice->config_path);
    }
    write_titles(page, advice, "Other ways", FINDING_NOTE, 1U << SHOWN_AS_ALTERNATIVE,
                 TRADE_OFFS_SHOWN);
}

static void write_notes(Page *page, const Advice *advice)
{
    write_titles(page, advice, "Good to know", FINDING_NOTE,
                 1U << SHOWN_WITH_ADVICE | 1U << SHOWN_ON_FIRST_SCREEN, G_MAXUINT);
}

void advice_end_answer(const Report *report, const Advice *advice)
{
    Page *page = report->page;
    g_autoptr(Chart) chart = report->charts ? advice_chart(report, advice) : NULL;
    /* The notes go in the shorter column, so that the assumptions stay on the first screen. */
    bool few_actions =
        advice->plans->len + advice_plan(advice, advice->headline)->steps->len <= FEW_ACTIONS;
    if (few_actions) {
        write_notes(page, advice);
    }
    answer_begin_proof(
        page, chart ? chart_folder_add(report->charts, chart, advice->shape, "advice") : NULL,
        chart ? chart->title : NULL);
    write_titles(page, advice, "Problems, worst first", FINDING_PROBLEM, ~0U, PROBLEMS_SHOWN);
    if (!few_actions) {
        write_notes(page, advice);
    }
    answer_end_proof(page, advice->answer->assumptions);
}

static char *worst_problem(const Advice *advice)
{
    const Finding *worst =
        advice->answer->findings->len > 0 ? advice->answer->findings->pdata[0] : NULL;
    const LoadResult *today = &advice_plan(advice, advice->headline)->today;
    if (worst && worst->level == FINDING_PROBLEM) {
        return g_strdup(worst->title);
    }
    double load = fmax(today->load, today->peak);
    return today->pods > 0 && !today->holds && isfinite(load)
               ? g_strdup_printf("The busiest consumer reaches %.0f%%",
                                 load_percent(load, advice->target))
               : g_strdup("");
}

static void add_overview_row(Table *table, const ShapeReview *shape, bool has_today)
{
    const Advice *advice = shape->advice;
    const Plan *plan = advice ? advice_plan(advice, advice->headline) : NULL;
    table_start_row(table);
    table_add_styled(table,
                     shape->answer->verdict->level == FINDING_PROBLEM ? CELL_LABEL | CELL_FAILED
                                                                      : CELL_LABEL,
                     shape->name);
    if (has_today) {
        g_autofree char *today =
            !advice ? g_strdup("")
            : advice->holds_up_to > 0
                ? g_strdup_printf("holds %sup to %s", advice->today.holds ? "" : "only ",
                                  scale_label(advice->holds_up_to).text)
                : g_strdup("fails");
        table_add_styled(
            table, advice && !advice->today.holds ? CELL_LABEL | CELL_FAILED : CELL_LABEL, today);
    }
    table_add_styled(table, CELL_LABEL, plan ? scale_label(plan->scale).text : "");
    table_add(table, "%s", plan ? plan->summary : shape->answer->verdict->title);
    g_autofree char *problem = advice ? worst_problem(advice) : g_strdup("");
    table_add(table, "%s", problem);
}

void advice_write_overview(const Report *report)
{
    const GPtrArray *shapes = report->review->urgent_first;
    bool has_today = report->review->today_size > 0;
    const char *const with_today[] = {"shape",      "today",         "traffic",
                                      "what to do", "worst problem", NULL};
    const char *const without[] = {"shape", "traffic", "what to do", "worst problem", NULL};
    g_autoptr(Table) table = table_new(G_N_ELEMENTS(with_today));
    table_add_headings(table, has_today ? with_today : without);
    for (guint i = 0; i < MIN(shapes->len, SHAPES_LISTED); i++) {
        add_overview_row(table, shapes->pdata[i], has_today);
    }
    page_table(report->page, table);
    if (shapes->len > SHAPES_LISTED) {
        page_note(report->page, "findings.json has all %u shapes.", shapes->len);
    }
}

void advice_print(const Advice *advice, FILE *out)
{
    for (guint i = 0; advice->plans->len > 1 && i < advice->plans->len; i++) {
        const Plan *plan = advice_plan(advice, i);
        g_autofree char *label = g_strdup_printf("%s %-8s", i == advice->headline ? "=>" : "  ",
                                                 scale_label(plan->scale).text);
        if (is_plan_shown(advice, i)) {
            text_print_wrapped(out, label, plan->summary);
        }
    }
    for (guint i = 0; i < MIN(advice->answer->findings->len, PROBLEMS_SHOWN); i++) {
        const Finding *finding = advice->answer->findings->pdata[i];
        bool is_said = advice_quotes(advice, finding);
        if (finding->level == FINDING_PROBLEM && !is_said) {
            text_print_wrapped(out, "!! ", finding->title);
        }
    }
}
