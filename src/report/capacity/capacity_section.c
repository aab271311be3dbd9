#include "report/capacity/capacity_section.h"

#include <math.h>

#include "report/capacity/advice_view.h"
#include "report/capacity/capacity_charts.h"
#include "report/page/answer.h"

enum {
    MAX_SHAPES = 100,
    MAX_SHAPES_CHARTED = 12,
    MAX_ROWS = 40,
    MAX_ASSIGNOR_COLUMNS = 8,
    RANGES_LISTED = 24,
};

/* Ascending int32_ts as "2–7, 9, 12", or a dash for none. */
static char *list_counts(const GArray *counts)
{
    const int32_t *count = (const int32_t *)counts->data;
    GString *text = g_string_new(counts->len > 0 ? "" : "–");
    guint first = 0;
    for (int ranges = 0; first < counts->len && ranges < RANGES_LISTED; ranges++) {
        guint last = first;
        while (last + 1 < counts->len && count[last + 1] == count[last] + 1) {
            last++;
        }
        last = last == first + 1 ? first : last;
        g_string_append_printf(text, "%s%d", first > 0 ? ", " : "", count[first]);
        if (last > first) {
            g_string_append_printf(text, "–%d", count[last]);
        }
        first = last + 1;
    }
    if (first < counts->len) {
        g_string_append_printf(text, " and %u more", counts->len - first);
    }
    return g_string_free(text, FALSE);
}

static void add_count(Table *table, double count)
{
    table_add(table, "%s", amount(count > 0 ? count : NAN, UNIT_COUNT).text);
}

static void add_needed(Table *table, const Sizing *sizing)
{
    if (sizing && !sizing->needed) {
        table_add_styled(table, CELL_FAILED, sizing_shortfall(sizing));
    } else {
        add_count(table, sizing ? sizing->needed->consumers : 0);
    }
}

static void add_sizing(Table *table, const Report *report, const Sizing *sizing)
{
    const SweptCount *needed = sizing->needed;
    double joins = needed ? needed->copartitioned : NAN;
    g_autofree char *name = report_assignor_name(report, sizing->key[KEY_ASSIGNOR]);
    g_autofree char *failing = list_counts(sizing->failing);
    g_autofree char *drops = list_counts(sizing->drops);
    table_start_row(table);
    table_add_styled(table, CELL_LABEL, name);
    add_needed(table, sizing);
    add_count(table, sizing->enough ? sizing->enough->consumers : 0);
    table_add(table, "%s", needed ? amount_percent(needed->worst).text : "–");
    table_add(table, "%s", isnan(joins) ? "–" : joins > 0 ? "yes" : "no");
    add_count(table, sizing->idle_from);
    table_add_styled(table, CELL_LIST, failing);
    table_add_styled(table, CELL_LIST, drops);
}

static void write_assignors(const Report *report, const ShapeCapacity *answers)
{
    static const char *const HEADINGS[] = {"assignor",
                                           "fewest pods",
                                           "with no event",
                                           "busiest consumer",
                                           "can join topics",
                                           "idle from",
                                           "larger counts that fail",
                                           "counts that lower the load",
                                           NULL};
    const Situation *situation = answers->today;
    g_autofree char *title = shape_capacity_title(answers, situation, SCENARIO_KEYS);
    page_markup(report->page, "<h3>Each assignor <span class=\"note\">%s</span></h3>\n", title);
    g_autoptr(Table) table = table_new(1);
    table_add_headings(table, HEADINGS);
    g_autoptr(GPtrArray) sizings = sizings_to_show(situation);
    for (guint i = 0; i < sizings->len; i++) {
        add_sizing(table, report, sizings->pdata[i]);
    }
    page_table(report->page, table);
    page_note(
        report->page,
        "The fewest swept pods that hold in 95%% of seeds, with nothing else changed. The advice "
        "can be higher, since it must also hold on fresh seeds and at the next count. "
        "Perfectly even traffic would need %s.",
        amount_of(capacity_naive(situation->best, answers->demand->target_utilisation), "pod")
            .text);
}

static void write_situations(Page *page, const ShapeCapacity *answers)
{
    const char *headings[MAX_ASSIGNOR_COLUMNS + 2] = {"case"};
    const char **assignors = headings + 1;
    g_autoptr(GPtrArray) sizings = sizings_to_show(answers->today);
    for (guint s = 0; s < MIN(sizings->len, MAX_ASSIGNOR_COLUMNS); s++) {
        assignors[s] = ((const Sizing *)sizings->pdata[s])->key[KEY_ASSIGNOR];
    }
    page_markup(page, "<h3>The fewest swept pods, case by case</h3>\n");
    g_autoptr(Table) table = table_new(1);
    table_add_headings(table, headings);
    for (guint i = 0; i < MIN(answers->count, MAX_ROWS); i++) {
        g_autofree char *label =
            shape_capacity_label(answers, answers->situations[i], answers->varied);
        table_start_row(table);
        table_add_styled(table, CELL_LABEL, label);
        for (const char **assignor = assignors; *assignor; assignor++) {
            add_needed(table, situation_sizing(answers->situations[i], *assignor));
        }
    }
    page_table(page, table);
    bool partial = answers->count > MAX_ROWS || sizings->len > MAX_ASSIGNOR_COLUMNS;
    page_note(page, "“None” means that more pods would not help. capacity.csv says why%s.",
              partial ? ", and has the cases left out" : "");
}

/* The answer has the steps for one traffic scale, and these are for the others. */
static void write_other_steps(Page *page, const Advice *advice)
{
    for (guint i = 0; i < MIN(advice->plans->len, MAX_ROWS); i++) {
        const Plan *plan = advice_plan(advice, i);
        if (i != advice->headline && plan->steps->len > 0) {
            g_autofree char *heading =
                g_strdup_printf("The steps for %s traffic", amount_times(plan->scale).text);
            page_fold_begin(page, heading, plan->summary, false);
            answer_steps(page, plan->steps);
            page_fold_end(page);
        }
    }
}

static void write_shape(const Report *report, const ShapeReview *shape, ShapeCapacity answers,
                        bool charted)
{
    const Advice *advice = shape->advice;
    shape_capacity_focus(&answers, advice_plan(advice, advice->headline)->scale,
                         report->review->today);
    if (shape->question != QUESTION_CAPACITY) {
        advice_write(report, advice, NULL, NULL);
    }
    write_other_steps(report->page, advice);
    write_assignors(report, &answers);
    if (answers.count > 1) {
        write_situations(report->page, &answers);
    }
    if (charted) {
        capacity_charts_write(report, &answers);
    }
}

static const ShapeReview *shape_named(const Report *report, const char *name)
{
    guint index = 0;
    g_ptr_array_find(report->table->levels[KEY_SHAPE], name, &index);
    return report->review->shapes->pdata[index];
}

void capacity_write(const Report *report)
{
    if (!report->capacity) {
        return;
    }
    bool several = report->review->shapes->len > 1;
    page_section(report->page, report->review->lead->question == QUESTION_CAPACITY
                                   ? "Pods needed, by assignor and traffic"
                                   : "How many pods to run");
    ShapeCapacity answers = {0};
    for (int i = 0; i < MAX_SHAPES && shape_capacity_next(report->capacity, &answers); i++) {
        const ShapeReview *shape = shape_named(report, answers.shape);
        if (several) {
            page_fold_begin(report->page, shape->name, report_shape_text(report, shape->cells),
                            false);
        }
        if (shape->advice) {
            write_shape(report, shape, answers, report->charts && i < MAX_SHAPES_CHARTED);
        }
        if (several) {
            page_fold_end(report->page);
        }
    }
    guint shapes = report->review->shapes->len;
    if (report->charts && shapes > MAX_SHAPES_CHARTED) {
        page_note(report->page, "The first %d of the %u shapes have charts here.",
                  MAX_SHAPES_CHARTED, shapes);
    }
    if (shapes > MAX_SHAPES) {
        page_note(report->page, "These are the first %d shapes; capacity.csv has them all.",
                  MAX_SHAPES);
    }
}
