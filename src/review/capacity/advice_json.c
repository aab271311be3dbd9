#include "review/capacity/advice_json.h"

#include <math.h>

static json_t *figure_to_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static double figure_from_json(const json_t *value, double if_null)
{
    return json_is_number(value) ? json_number_value(value) : if_null;
}

static json_t *standing_to_json(const Standing *standing)
{
    if (standing->pods == 0) {
        return json_null();
    }
    return json_pack("{si ss sb so so so}", "pods", standing->pods, "assignor", standing->assignor,
                     "holds", standing->holds, "at_rest", figure_to_json(standing->at_rest), "load",
                     figure_to_json(standing->load), "peak", figure_to_json(standing->peak));
}

static bool standing_from_json(json_t *object, Standing *standing, json_error_t *cause)
{
    int holds = 0;
    json_t *loads[3] = {NULL};
    if (!object || json_is_null(object)) {
        return true;
    }
    if (json_unpack_ex(object, cause, 0, "{si ss sb so so so}", "pods", &standing->pods, "assignor",
                       &standing->assignor, "holds", &holds, "at_rest", &loads[0], "load",
                       &loads[1], "peak", &loads[2]) != 0) {
        return false;
    }
    standing->assignor = g_intern_string(standing->assignor);
    standing->holds = holds;
    standing->at_rest = figure_from_json(loads[0], INFINITY);
    standing->load = figure_from_json(loads[1], INFINITY);
    standing->peak = figure_from_json(loads[2], INFINITY);
    return true;
}

static json_t *curve_to_json(const GArray *curve)
{
    json_t *list = json_array();
    for (guint i = 0; i < curve->len; i++) {
        json_array_append_new(list, standing_to_json(&g_array_index(curve, Standing, i)));
    }
    return list;
}

static bool curve_from_json(const json_t *list, GArray *curve, json_error_t *cause)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        Standing standing = {0};
        if (!standing_from_json(json_array_get(list, i), &standing, cause)) {
            return false;
        }
        g_array_append_vals(curve, &standing, standing.pods > 0);
    }
    return true;
}

json_t *rollout_steps_to_json(const GArray *steps)
{
    json_t *list = json_array();
    for (guint i = 0; steps && i < steps->len; i++) {
        const RolloutStep *step = &g_array_index(steps, RolloutStep, i);
        json_array_append_new(list, json_pack("{ss ss ss}", "id", step->id, "text", step->text,
                                              "paste", step->paste));
    }
    return list;
}

static json_t *plan_to_json(const Plan *plan)
{
    return json_pack("{sf ss so so so so}", "traffic_scale", plan->scale, "summary", plan->summary,
                     "today", standing_to_json(&plan->today), "advised",
                     standing_to_json(&plan->advised), "fewest", standing_to_json(&plan->fewest),
                     "steps", rollout_steps_to_json(plan->steps));
}

static bool plan_from_json(json_t *object, Advice *advice, json_error_t *cause)
{
    Plan *plan = advice_add_plan(advice, 1);
    const char *summary = NULL;
    json_t *today = NULL;
    json_t *advised = NULL;
    json_t *steps = NULL;
    if (json_unpack_ex(object, cause, 0, "{sF ss so so so}", "traffic_scale", &plan->scale,
                       "summary", &summary, "today", &today, "advised", &advised, "steps",
                       &steps) != 0) {
        return false;
    }
    plan->summary = g_strdup(summary);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *texts[3] = {NULL};
        if (json_unpack_ex(json_array_get(steps, i), cause, 0, "{ss ss ss}", "id", &texts[0],
                           "text", &texts[1], "paste", &texts[2]) != 0) {
            return false;
        }
        RolloutStep step = {g_intern_string(texts[0]), g_strdup(texts[1]), g_strdup(texts[2])};
        g_array_append_val(plan->steps, step);
    }
    return standing_from_json(today, &plan->today, cause) &&
           standing_from_json(advised, &plan->advised, cause) &&
           standing_from_json(json_object_get(object, "fewest"), &plan->fewest, cause);
}

json_t *advice_to_json(const Advice *advice)
{
    json_t *plans = json_array();
    for (guint i = 0; i < advice->plans->len; i++) {
        json_array_append_new(plans, plan_to_json(advice_plan(advice, i)));
    }
    json_t *assumptions = json_array();
    for (guint i = 0; i < advice->assumptions->len; i++) {
        json_array_append_new(assumptions, json_string(advice->assumptions->pdata[i]));
    }
    return json_pack("{ss ss ss sb sf si so so si so so so so so ss}", "shape", advice->shape,
                     "verdict", advice->verdict, "reason", advice->reason, "alarming",
                     advice->alarming, "target_utilisation", advice->target, "pod_members",
                     advice->pod_members, "today", standing_to_json(&advice->today), "holds_up_to",
                     figure_to_json(advice->holds_up_to), "headline", (int)advice->headline,
                     "plans", plans, "findings", findings_to_json(advice->findings), "assumptions",
                     assumptions, "today_curve", curve_to_json(advice->today_curve),
                     "advised_curve", curve_to_json(advice->advised_curve), "config",
                     advice->config);
}

static bool lists_from_json(json_t *object, Advice *advice, json_error_t *cause)
{
    const json_t *plans = json_object_get(object, "plans");
    for (size_t i = 0; i < json_array_size(plans); i++) {
        if (!plan_from_json(json_array_get(plans, i), advice, cause)) {
            return false;
        }
    }
    GPtrArray *findings = findings_from_json(json_object_get(object, "findings"));
    if (!findings) {
        g_strlcpy(cause->text, "one of its findings is damaged", sizeof cause->text);
        return false;
    }
    g_ptr_array_unref(advice->findings);
    advice->findings = findings;
    const json_t *assumptions = json_object_get(object, "assumptions");
    for (size_t i = 0; i < json_array_size(assumptions); i++) {
        const char *text = json_string_value(json_array_get(assumptions, i));
        g_ptr_array_add(advice->assumptions, g_strdup(text ? text : ""));
    }
    g_strlcpy(cause->text, "its headline is none of its plans", sizeof cause->text);
    return advice->headline < advice->plans->len &&
           curve_from_json(json_object_get(object, "today_curve"), advice->today_curve, cause) &&
           curve_from_json(json_object_get(object, "advised_curve"), advice->advised_curve, cause);
}

Advice *advice_from_json(json_t *object, json_error_t *cause)
{
    const char *shape = NULL;
    const char *texts[3] = {NULL};
    Advice fields = {0};
    int alarming = 0;
    int headline = 0;
    json_t *today = NULL;
    if (json_unpack_ex(object, cause, 0, "{ss ss ss ss sb sF si si so}", "shape", &shape, "verdict",
                       &texts[0], "reason", &texts[1], "config", &texts[2], "alarming", &alarming,
                       "target_utilisation", &fields.target, "pod_members", &fields.pod_members,
                       "headline", &headline, "today", &today) != 0) {
        return NULL;
    }
    g_autoptr(Advice) advice = advice_new(shape);
    g_free(advice->config);
    advice->verdict = g_strdup(texts[0]);
    advice->reason = g_strdup(texts[1]);
    advice->config = g_strdup(texts[2]);
    advice->alarming = alarming;
    advice->target = fields.target;
    advice->pod_members = fields.pod_members;
    advice->headline = (guint)headline;
    advice->holds_up_to = figure_from_json(json_object_get(object, "holds_up_to"), NAN);
    return standing_from_json(today, &advice->today, cause) &&
                   lists_from_json(object, advice, cause)
               ? g_steal_pointer(&advice)
               : NULL;
}
