#include "report/capacity/advice_view.h"

#include <math.h>

#include "report/capacity/advice_chart.h"
#include "report/capacity/planning_charts.h"
#include "review/conclusion.h"

enum {
    PLANS_SHOWN = 8,
};

/* Of many plans, this takes an even spread that includes the one that the verdict is about. */
static GArray *plans_to_show(const Advice *advice)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(TrafficPlan));
    guint stride = (advice->plans->len + PLANS_SHOWN - 1) / PLANS_SHOWN;
    for (guint i = advice->headline % stride; i < advice->plans->len; i += stride) {
        const Plan *plan = advice_plan(advice, i);
        TrafficPlan row = {plan->scale, plan->summary, .holds = plan->advised.pods > 0,
                           .is_chosen = i == advice->headline};
        g_array_append_val(shown, row);
    }
    return shown;
}

/* The verdict's title says what to do, so a terminal gets no steps. */
static AnswerView view_of(const Advice *advice, const GArray *plans, const char *tag,
                          const GPtrArray *highlights)
{
    const Finding *worst = advice_worst_problem(advice);
    return (AnswerView){
        .answer = advice->answer,
        .tag = tag,
        .printed = PRINT_NO_ACTIONS,
        .plans = plans,
        .config_path = *advice->config_path ? advice->config_path : NULL,
        .highlights = highlights,
        .shows_own_findings = true,
        .quoted = worst && advice_quotes(advice, worst) ? worst : NULL,
    };
}

void advice_write(const Report *report, const Advice *advice, const char *tag,
                  const GPtrArray *highlights)
{
    g_autoptr(GArray) plans = plans_to_show(advice);
    g_autoptr(Chart) chart = report->charts ? advice_chart(report, advice) : NULL;
    AnswerView view = view_of(advice, plans, tag, highlights);
    if (chart) {
        view.svg_path = planning_chart_add(report, chart, advice->shape, "advice");
        view.chart_title = chart->title;
    }
    answer_write(report->page, &view);
    if (report->charts) {
        planning_charts_write(report, advice);
    }
}

void advice_print(FILE *out, const Advice *advice, const char *tag, const GPtrArray *highlights)
{
    g_autoptr(GArray) plans = plans_to_show(advice);
    AnswerView view = view_of(advice, plans, tag, highlights);
    answer_print(out, &view);
}

char *advice_gist(const Advice *advice)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    GString *gist = g_string_new(plan->summary);
    if (advice->plans->len > 1 || plan->scale != 1) {
        say(gist, ", for %s traffic", amount_times(plan->scale).text);
    }
    if (advice->headline + 1 < advice->plans->len) {
        say(gist, "; nothing holds at %s",
            amount_times(advice_plan(advice, advice->headline + 1)->scale).text);
    }
    return g_string_free(gist, FALSE);
}

static char *worst_problem(const Advice *advice)
{
    const GPtrArray *findings = advice->answer->findings;
    const Finding *worst = findings->len > 0 ? findings->pdata[0] : NULL;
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

static void add_before_and_after(Table *table, double before, double after)
{
    g_autofree char *text =
        before > 0 && after > 0 && round(before) != round(after)
            ? g_strdup_printf("%s → %s", amount_plain(round(before)).text,
                              amount_plain(round(after)).text)
            : g_strdup(before + after > 0 ? amount_plain(round(fmax(before, after))).text : "");
    table_add_styled(table, CELL_LABEL, text);
}

static void add_pods_and_cost(Table *table, FleetLine line, bool has_costs)
{
    add_before_and_after(table, line.pods_today, line.pods_advised);
    if (has_costs) {
        add_before_and_after(table, line.cost_today, line.cost_advised);
    }
}

static void add_overview_row(Table *table, const ShapeReview *shape, bool has_today, bool has_costs)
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
            !advice || advice->today.pods == 0 ? g_strdup("")
            : advice->holds_up_to > 0
                ? g_strdup_printf("holds %sup to %s", advice->today.holds ? "" : "only ",
                                  amount_times(advice->holds_up_to).text)
                : g_strdup("fails");
        table_add_styled(
            table, advice && !advice->today.holds ? CELL_LABEL | CELL_FAILED : CELL_LABEL, today);
    }
    table_add_styled(table, CELL_LABEL, plan ? amount_times(plan->scale).text : "");
    table_add(table, "%s", plan ? plan->summary : shape->answer->verdict->title);
    add_pods_and_cost(table, advice ? fleet_line(advice) : (FleetLine){0}, has_costs);
    g_autofree char *problem = advice ? worst_problem(advice) : g_strdup("");
    table_add(table, "%s", problem);
}

Table *advice_overview(const Review *review, guint limit)
{
    const GPtrArray *shapes = review->urgent_first;
    FleetLine total = fleet_total(review);
    bool has_today = total.pods_today > 0;
    bool has_costs = total.cost_today + total.cost_advised > 0;
    const char *const headings[] = {
        "group", has_today ? "today" : "",        "traffic",      "what to do",
        "pods",  has_costs ? "cost a month" : "", "worst problem"};
    Table *table = table_new(G_MAXINT);
    table_add_headings(table, (const char *[]){NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        if (*headings[i]) {
            table_add(table, "%s", headings[i]);
        }
    }
    for (guint i = 0; i < MIN(shapes->len, limit); i++) {
        add_overview_row(table, shapes->pdata[i], has_today, has_costs);
    }
    table_add_row(table, (const char *[]){"total", "", "", has_today ? "" : NULL, NULL});
    add_pods_and_cost(table, total, has_costs);
    table_add(table, "%s", "");
    return table;
}
