#include "review/capacity/advice.h"

#include <math.h>

#include "review/capacity/shape_capacity.h"

static void clear_plan(void *data)
{
    g_free(((Plan *)data)->summary);
    g_array_unref(((Plan *)data)->steps);
}

static void clear_line(void *data)
{
    g_array_unref(((AdviceLine *)data)->figures);
}

Advice *advice_new(const char *shape)
{
    Advice *advice = g_new(Advice, 1);
    *advice = (Advice){.shape = g_intern_string(shape),
                       .answer = answer_new(shape),
                       .holds_up_to = NAN,
                       .plans = g_array_new(FALSE, FALSE, sizeof(Plan)),
                       .today_curve = g_array_new(FALSE, FALSE, sizeof(LoadResult)),
                       .advised_curve = g_array_new(FALSE, FALSE, sizeof(LoadResult)),

                       .lines = g_array_new(FALSE, FALSE, sizeof(AdviceLine)),
                       .config_path = g_strdup(""),
                       .config = g_strdup("")};
    g_array_set_clear_func(advice->plans, clear_plan);
    g_array_set_clear_func(advice->lines, clear_line);
    return advice;
}

void advice_free(Advice *advice)
{
    answer_free(advice->answer);
    g_array_unref(advice->plans);
    g_array_unref(advice->today_curve);
    g_array_unref(advice->advised_curve);

    g_array_unref(advice->lines);
    g_free(advice->config_path);
    g_free(advice->config);
    g_free(advice);
}

Plan *advice_add_plan(Advice *advice, double scale)
{
    Plan plan = {.scale = scale, .steps = steps_new()};
    g_array_append_val(advice->plans, plan);
    return &g_array_index(advice->plans, Plan, advice->plans->len - 1);
}

AdviceLine *advice_add_line(Advice *advice, LineKind kind, const char *topic)
{
    AdviceLine line = {kind, g_intern_string(topic), g_array_new(FALSE, FALSE, sizeof(double))};
    g_array_append_val(advice->lines, line);
    return &g_array_index(advice->lines, AdviceLine, advice->lines->len - 1);
}

void line_add(AdviceLine *line, double x, double y)
{
    g_array_append_vals(line->figures, (double[]){x, y}, 2);
}

void advice_conclude(Advice *advice, const GPtrArray *sentences, const char *reason, bool alarming)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    bool all_is_well = plan->today.holds && advice->headline + 1 == advice->plans->len;
    FindingLevel level = all_is_well ? FINDING_FINE : FINDING_NOTE;
    Finding *verdict = answer_decide(
        advice->answer, finding_new(KIND_CAPACITY, alarming ? FINDING_PROBLEM : level, "%s", ""));
    for (guint i = 0; i < sentences->len; i++) {
        finding_extend_title(verdict, sentences->pdata[i]);
    }
    say(verdict->evidence, "%s", reason);
    say(verdict->remedy, "%s", plan->summary);
    finding_set_figure(verdict, "traffic_scale", plan->scale);
    finding_set_figure(verdict, "holds_up_to", advice->holds_up_to);
    if (plan->advised.pods > 0) {
        finding_set_figure(verdict, "pods", plan->advised.pods);
        finding_set_subject(verdict, SUBJECT_ASSIGNOR, plan->advised.assignor);
        finding_set_figure(verdict, "load", plan->advised.load);
    }
    if (plan->advised.p99_s > 0) {
        finding_set_figure(verdict, "p99_delay_s", plan->advised.p99_s);
    }
    if (plan->advised.delay_s > 0) {
        finding_set_figure(verdict, "worst_delay_s", plan->advised.delay_s);
    }
    steps_add_copies(advice->answer->steps, plan->steps);
}

const Finding *advice_worst_problem(const Advice *advice)
{
    for (guint i = 0; i < advice->answer->findings->len; i++) {
        const Finding *finding = advice->answer->findings->pdata[i];
        if (finding->level == FINDING_PROBLEM && finding->kind != KIND_BREAKS_JOINS) {
            return finding;
        }
    }
    return NULL;
}

/* The title of each of these only repeats the verdict's. */
bool advice_quotes(const Advice *advice, const Finding *finding)
{
    return finding && finding == advice_worst_problem(advice) &&
           finding->kind != KIND_RUNS_FAILED && finding->kind != KIND_OUTAGE &&
           finding->kind != KIND_DELAY_MISSED && finding->kind != KIND_P99_MISSED &&
           finding->kind != KIND_UNREAD_TRAFFIC && finding->kind != KIND_NO_REMEDY;
}

GPtrArray *advices_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)advice_free);
}

static const char *assignor_advised(const Advice *advice, const Sizing *sizing)
{
    bool is_about_it = advice->shape == sizing->key[KEY_SHAPE] && sizing->load->own_size;
    for (guint i = 0; is_about_it && advice->today.pods > 0 && i < advice->plans->len; i++) {
        if (advice_plan(advice, i)->scale == sizing->scale) {
            return advice_plan(advice, i)->advised.assignor;
        }
    }
    return NULL;
}

void advice_guide_capacity(const GPtrArray *advices, Capacity *capacity)
{
    for (guint s = 0; s < capacity->situations->len; s++) {
        Situation *situation = capacity->situations->pdata[s];
        for (guint a = 0; a < advices->len; a++) {
            const Sizing *advised =
                situation_sizing(situation, assignor_advised(advices->pdata[a], situation->best));
            situation->best = advised ? advised : situation->best;
        }
    }
}
