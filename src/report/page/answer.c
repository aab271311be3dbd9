#include "report/page/answer.h"

#include <string.h>

#include "io/text.h"
#include "io/words.h"

enum {
    MAX_CARDS = 500,
    PROBLEMS_SHOWN = 4,
    ALTERNATIVES_SHOWN = 2,
    FEW_ACTIONS = 4, /* Plans and steps. */
};

/* A heading on the first screen, and which of an answer's own findings go under it. */
typedef struct {
    const char *heading;
    FindingLevel level;
    unsigned places; /* A bit for each FindingPlace. */
    guint limit;
} FindingGroup;

static const FindingGroup PROBLEMS = {"Problems, worst first", FINDING_PROBLEM, ~0U,
                                      PROBLEMS_SHOWN};
static const FindingGroup ALTERNATIVES = {"Other ways", FINDING_NOTE, 1U << SHOWN_AS_ALTERNATIVE,
                                          ALTERNATIVES_SHOWN};
static const FindingGroup NOTES = {
    "Good to know", FINDING_NOTE, 1U << SHOWN_WITH_ADVICE | 1U << SHOWN_ON_FIRST_SCREEN, G_MAXUINT};

static guint plan_count(const AnswerView *view)
{
    return view->plans ? view->plans->len : 0;
}

static const TrafficPlan *plan_at(const AnswerView *view, guint index)
{
    return &g_array_index(view->plans, TrafficPlan, index);
}

void answer_verdict(Page *page, const Finding *verdict, const char *tag)
{
    page_markup(page, "<div class=\"verdict %s\" data-id=\"%s\"><h2>",
                FINDING_LEVEL_NAMES[verdict->level], verdict->id);
    char **sentences =
        verdict->title_sentences ? verdict->title_sentences : (char *[]){verdict->title, NULL};
    for (char **sentence = sentences; *sentence; sentence++) {
        page_markup(page, sentence[1] ? "%s <br>" : "%s", *sentence);
    }
    if (tag) {
        page_markup(page, " <span class=\"tag\">%s</span>", tag);
    }
    page_markup(page, "</h2>\n");
    page_paragraphs(page, verdict->evidence->str);
    page_markup(page, "</div>\n");
}

void answer_steps(Page *page, const GArray *steps)
{
    page_markup(page, steps->len > 1 ? "<ol>\n" : "<ul class=\"single\">\n");
    for (guint i = 0; i < steps->len; i++) {
        const AnswerStep *step = &g_array_index(steps, AnswerStep, i);
        page_markup(page, "<li>");
        page_paragraphs(page, step->text);
        if (*step->paste) {
            page_code(page, step->paste);
        }
    }
    page_markup(page, steps->len > 1 ? "</ol>\n" : "</ul>\n");
}

static void write_finding_body(Page *page, const Finding *finding)
{
    page_paragraphs(page, finding->evidence->str);
    if (finding->remedy->len > 0) {
        page_markup(page, "<div class=\"remedy\">");
        page_paragraphs(page, finding->remedy->str);
        page_markup(page, "</div>");
    }
}

void answer_findings(Page *page, const GPtrArray *findings)
{
    for (guint i = 0; i < MIN(findings->len, MAX_CARDS); i++) {
        const Finding *finding = findings->pdata[i];
        page_markup(page, "<div class=\"finding %s\" data-id=\"%s\"><b>%s</b>\n",
                    FINDING_LEVEL_NAMES[finding->level], finding->id, finding->title);
        write_finding_body(page, finding);
        page_markup(page, "</div>\n");
    }
    if (findings->len > MAX_CARDS) {
        page_note(page, "These are the first %d of %u findings.", MAX_CARDS, findings->len);
    }
}

static void write_folded_finding(Page *page, const Finding *finding, bool open)
{
    page_markup(page, "<details class=\"brief %s\" data-id=\"%s\" %s><summary>%s</summary>\n",
                FINDING_LEVEL_NAMES[finding->level], finding->id, open ? "open" : "",
                finding->title);
    write_finding_body(page, finding);
    page_fold_end(page);
}

static void write_finding_group(Page *page, const AnswerView *view, const FindingGroup *group)
{
    const GPtrArray *findings = view->answer->findings;
    guint count = 0;
    for (guint i = 0; view->shows_own_findings && i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->level != group->level || !(group->places & 1U << finding_place(finding))) {
            continue;
        }
        if (count++ == 0) {
            page_markup(page, "<h3>%s</h3>\n", group->heading);
        }
        if (count <= group->limit) {
            write_folded_finding(page, finding, count == 1 && group->level == FINDING_PROBLEM);
        }
    }
    if (count > group->limit) {
        page_note(page, "%u more, under “Findings”.", count - group->limit);
    }
}

static void write_highlights(Page *page, const GPtrArray *highlights)
{
    for (guint i = 0; highlights && i < highlights->len; i++) {
        const Finding *finding = highlights->pdata[i];
        bool is_problem = finding->level == FINDING_PROBLEM;
        if (i == 0 || finding->level != ((const Finding *)highlights->pdata[i - 1])->level) {
            page_markup(page, "<h3>%s</h3>\n", is_problem ? "Beware" : NOTES.heading);
        }
        write_folded_finding(page, finding, i == 0 && is_problem);
    }
}

/* Writes the table of plans, and the heading that says which of them the steps are for. */
static void write_plans(Page *page, const AnswerView *view)
{
    double chosen_scale = 1;
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"traffic", "the smallest change that holds", NULL});
    for (guint i = 0; i < plan_count(view); i++) {
        const TrafficPlan *plan = plan_at(view, i);
        CellStyle style = plan->is_chosen ? CELL_BEST : CELL_PLAIN;
        table_start_row(table);
        table_add_styled(table, CELL_LABEL | style,
                         plan->scale == 1 ? "today's" : amount_times(plan->scale).text);
        table_add_styled(table, plan->holds ? style : CELL_FAILED, plan->summary);
        chosen_scale = plan->is_chosen ? plan->scale : chosen_scale;
    }
    page_table(page, table);
    guint steps = view->answer->steps->len;
    if (steps > 0) {
        page_markup(page, "<h3>For %s traffic%s</h3>\n", amount_times(chosen_scale).text,
                    steps > 1 ? ", in this order" : "");
    }
}

static void write_actions(Page *page, const AnswerView *view)
{
    const Answer *answer = view->answer;
    if (plan_count(view) > 1) {
        write_plans(page, view);
    }
    if (answer->steps->len > 0) {
        answer_steps(page, answer->steps);
    } else if (plan_count(view) == 1) {
        page_markup(page, "<p>%s.</p>\n", plan_at(view, 0)->summary);
    } else if (plan_count(view) == 0) {
        page_paragraphs(page, answer->verdict->remedy->str);
    }
    page_paragraphs(page, answer->verdict->caveats->str);
    if (view->config_path) {
        page_markup(page,
                    "<p class=\"note\"><a href=\"%s\">%s</a> has this advice as a config, "
                    "to run it again.</p>\n",
                    view->config_path, view->config_path);
    }
    for (guint i = 0; view->warnings && i < view->warnings->len; i++) {
        page_note(page, "Warning: %s.", (const char *)view->warnings->pdata[i]);
    }
}

static void write_table(Page *page, TitledTable titled)
{
    if (!titled.table) {
        return;
    }
    if (titled.heading) {
        page_markup(page, "<h3>%s</h3>\n", titled.heading);
    }
    page_table(page, titled.table);
    if (titled.note) {
        page_note(page, "%s", titled.note);
    }
}

static void write_assumptions(Page *page, const GPtrArray *assumptions)
{
    if (assumptions->len > 0) {
        page_markup(page, "<h3>What this assumes</h3>\n<ul class=\"assumed\">\n");
        for (guint i = 0; i < assumptions->len; i++) {
            page_markup(page, "<li>%s</li>\n", (const char *)assumptions->pdata[i]);
        }
        page_markup(page, "</ul>\n");
    }
}

void answer_write_details(Page *page, const AnswerView *view)
{
    const Answer *answer = view->answer;
    /* The notes go in the shorter column, so that the assumptions stay on the first screen. */
    bool few_actions = plan_count(view) + answer->steps->len <= FEW_ACTIONS;
    page_markup(page, "<div class=\"answer\"><div class=\"action\"><h3>What to do</h3>\n");
    write_actions(page, view);
    write_finding_group(page, view, &ALTERNATIVES);
    write_table(page, view->overview);
    write_highlights(page, view->highlights);
    if (few_actions) {
        write_finding_group(page, view, &NOTES);
    }

    page_markup(page, "</div>\n<div class=\"proof\">\n");
    write_table(page, view->evidence);
    if (view->svg_path) {
        page_key_figure(page, view->svg_path, view->chart_title, "");
    }
    write_finding_group(page, view, &PROBLEMS);
    if (!few_actions) {
        write_finding_group(page, view, &NOTES);
    }
    write_assumptions(page, answer->assumptions);
    page_markup(page, "</div></div>\n");
}

void answer_write_verdict_and_remedy(Page *page, const Finding *verdict, const char *tag)
{
    answer_verdict(page, verdict, tag);
    page_markup(page, "<h3>What to do</h3>\n");
    page_paragraphs(page, verdict->remedy->str);
}

void answer_write(Page *page, const AnswerView *view)
{
    answer_verdict(page, view->answer->verdict, view->tag);
    answer_write_details(page, view);
}

void answer_write_summary(Page *page, const AnswerView *view)
{
    answer_verdict(page, view->answer->verdict, view->tag);
    write_table(page, view->overview);
    write_highlights(page, view->highlights);
}

static void print_paragraphs(FILE *out, const char *label, const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    g_autofree char *indent = g_strnfill(strlen(label), ' ');
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        text_print_wrapped(out, paragraph == paragraphs ? label : indent, *paragraph);
    }
}

/* Lines to paste are never wrapped. Those that have an indent of their own, as YAML does, start at
 * the margin so that they keep it; the result says whether these did. */
static bool print_paste(FILE *out, const char *paste)
{
    bool at_margin = strstr(paste, "\n ") != NULL;
    g_auto(GStrv) lines = g_strsplit(paste, "\n", -1);
    fputs(at_margin ? "\n" : "", out);
    for (char **line = lines; *line; line++) {
        text_print(out, "%s%s\n", at_margin ? "" : "     ", *line);
    }
    return at_margin;
}

/* Returns whether whatever follows needs a blank line before it. */
static bool print_actions(FILE *out, const AnswerView *view)
{
    const Answer *answer = view->answer;
    guint steps = view->printed == PRINT_STEPS ? answer->steps->len : 0;
    bool needs_gap = false;
    for (guint i = 0; i < steps; i++) {
        const AnswerStep *step = &g_array_index(answer->steps, AnswerStep, i);
        g_autofree char *label = steps > 1 ? g_strdup_printf("%u. ", i + 1) : g_strdup("=> ");
        print_paragraphs(out, label, step->text);
        needs_gap = print_paste(out, step->paste);
    }
    if (steps == 0) {
        print_paragraphs(out, "=> ", answer->verdict->remedy->str);
    }
    print_paragraphs(out, "   ", answer->verdict->caveats->str);
    return needs_gap;
}

static void print_title(FILE *out, const Finding *finding)
{
    text_print_wrapped(out, finding->level == FINDING_PROBLEM ? "!! " : " * ", finding->title);
}

void answer_print(FILE *out, const AnswerView *view)
{
    const Finding *verdict = view->answer->verdict;
    g_autofree char *title = view->tag ? g_strdup_printf("%s [%s]", verdict->title, view->tag)
                                       : g_strdup(verdict->title);
    text_print_wrapped(out, "", title);
    print_paragraphs(out, "   ", verdict->evidence->str);
    for (guint i = 0; plan_count(view) > 1 && i < plan_count(view); i++) {
        const TrafficPlan *plan = plan_at(view, i);
        g_autofree char *label = g_strdup_printf("%s %-8s", plan->is_chosen ? "=>" : "  ",
                                                 amount_times(plan->scale).text);
        text_print_wrapped(out, label, plan->summary);
    }
    bool needs_gap = view->printed != PRINT_NO_ACTIONS && print_actions(out, view);

    const GPtrArray *own = view->answer->findings;
    for (guint i = 0; view->shows_own_findings && i < MIN(own->len, PROBLEMS_SHOWN); i++) {
        const Finding *finding = own->pdata[i];
        if (finding->level == FINDING_PROBLEM && finding != view->quoted) {
            print_title(out, finding);
        }
    }
    for (guint i = 0; view->highlights && i < view->highlights->len; i++) {
        fputs(i == 0 && needs_gap ? "\n" : "", out);
        print_title(out, view->highlights->pdata[i]);
    }
}

void answer_print_finding(FILE *out, const char *label, const Finding *finding)
{
    text_print_wrapped(out, label, finding->title);
    print_paragraphs(out, "  Evidence: ", finding->evidence->str);
    print_paragraphs(out, "  Remedy:   ", finding->remedy->str);
}

void answer_print_findings(FILE *out, const Answer *answer, bool only_problems)
{
    g_autoptr(GPtrArray) background = g_ptr_array_new();
    for (guint i = 0; i < answer->findings->len; i++) {
        const Finding *finding = answer->findings->pdata[i];
        bool is_problem = finding->level == FINDING_PROBLEM;
        if (finding_place(finding) == SHOWN_AS_BACKGROUND) {
            g_ptr_array_add(background, finding->title);
        } else if (is_problem || !only_problems) {
            fputc('\n', out);
            answer_print_finding(out, is_problem ? "Problem: " : "Note: ", finding);
        }
    }
    for (guint i = 0; !only_problems && i < background->len; i++) {
        fputs(i == 0 ? "\n" : "", out);
        text_print_wrapped(out, "Note: ", background->pdata[i]);
    }
}
