/* The verdict where the question is capacity. The advice has decided it already. */
#include "review/review.h"

Finding *findings_add_advice(GPtrArray *findings, const Advice *advice)
{
    const Plan *plan = advice_plan(advice, advice->headline);
    bool all_is_well = plan->today.holds && advice->headline + 1 == advice->plans->len;
    FindingLevel level = all_is_well ? FINDING_FINE : FINDING_NOTE;
    Finding *verdict = findings_add(
        findings, "capacity", advice->alarming ? FINDING_PROBLEM : level, "%s", advice->verdict);
    say(verdict->evidence, "%s", advice->reason);
    say(verdict->remedy, "%s", plan->summary);
    finding_set_figure(verdict, "traffic_scale", plan->scale);
    finding_set_figure(verdict, "holds_up_to", advice->holds_up_to);
    if (plan->advised.pods > 0) {
        finding_set_figure(verdict, "pods", plan->advised.pods);
        finding_set_name(verdict, "assignor", plan->advised.assignor);
        finding_set_figure(verdict, "load", plan->advised.load);
    }
    return verdict;
}

/* The swept topic size that the shape's own topics have, or NULL. */
static const char *own_topic_size(const Demand *demand, const char *shape)
{
    for (guint i = 0; i < demand->loads->len; i++) {
        const Load *load = &g_array_index(demand->loads, Load, i);
        if (load->shape == shape && load->own_size && load->topic_size > 0) {
            g_autofree char *size = g_strdup_printf("%d", load->topic_size);
            return g_intern_string(size);
        }
    }
    return NULL;
}

void judge_capacity(const Review *review, ShapeReview *shape)
{
    const Advice *advice = shape->advice;
    const Standing *advised = &advice_plan(advice, advice->headline)->advised;
    shape->verdict = findings_add_advice(review->verdicts, advice);
    shape->choice[KEY_ASSIGNOR] = advised->pods > 0 ? advised->assignor : NULL;
    shape->choice[KEY_TOPIC_SIZE] = own_topic_size(review->manifest->demand, shape->name);
    for (guint i = 0; i < advice->assumptions->len; i++) {
        words_add(shape->assumptions, "%s", (const char *)advice->assumptions->pdata[i]);
    }
}
