#include "review/capacity/advice_json.h"

#include <math.h>

#include "io/files.h"
#include "io/words.h"
#include "review/capacity/from_rows.h"

enum {
    MAX_ADVICE_BYTES = 512 << 20,
};

static json_t *load_result_to_json(const LoadResult *result)
{
    if (result->pods == 0) {
        return json_null();
    }
    return json_pack("{si ss sb so so so so* so*}", "pods", result->pods, "assignor",
                     result->assignor, "holds", result->holds, "at_rest",
                     figure_to_json(result->at_rest), "load", figure_to_json(result->load), "peak",
                     figure_to_json(result->peak), "p99_delay_s",
                     result->p99_s > 0 ? figure_to_json(result->p99_s) : NULL, "worst_delay_s",
                     result->delay_s > 0 ? figure_to_json(result->delay_s) : NULL);
}

static bool load_result_from_json(json_t *object, LoadResult *result, json_error_t *cause)
{
    int holds = 0;
    json_t *loads[3] = {NULL};
    if (!object || json_is_null(object)) {
        return true;
    }
    if (json_unpack_ex(object, cause, 0, "{si ss sb so so so}", "pods", &result->pods, "assignor",
                       &result->assignor, "holds", &holds, "at_rest", &loads[0], "load", &loads[1],
                       "peak", &loads[2]) != 0) {
        return false;
    }
    result->assignor = g_intern_string(result->assignor);
    result->holds = holds;
    result->at_rest = figure_from_json(loads[0], INFINITY);
    result->load = figure_from_json(loads[1], INFINITY);
    result->peak = figure_from_json(loads[2], INFINITY);
    const json_t *p99 = json_object_get(object, "p99_delay_s");
    const json_t *delay = json_object_get(object, "worst_delay_s");
    result->p99_s = p99 ? figure_from_json(p99, INFINITY) : 0;
    result->delay_s = delay ? figure_from_json(delay, INFINITY) : 0;
    return true;
}

static json_t *curve_to_json(const GArray *curve)
{
    json_t *list = json_array();
    for (guint i = 0; i < curve->len; i++) {
        json_array_append_new(list, load_result_to_json(&g_array_index(curve, LoadResult, i)));
    }
    return list;
}

static bool curve_from_json(const json_t *list, GArray *curve, json_error_t *cause)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        LoadResult result = {0};
        if (!load_result_from_json(json_array_get(list, i), &result, cause)) {
            return false;
        }
        g_array_append_vals(curve, &result, result.pods > 0);
    }
    return true;
}

static const char *const LINE_NAMES[LINE_KIND_COUNT] = {
    [LINE_PODS_ADVISED] = "pods-advised",
    [LINE_PODS_ONLY_ADDED] = "pods-only-added",
    [LINE_PODS_IF_EVEN] = "pods-if-even",
    [LINE_PARTITIONS_ADVISED] = "partitions-advised",
    [LINE_PARTITIONS_IF_EVEN] = "partitions-if-even",
    [LINE_CATCH_UP_TODAY] = "catch-up-today",
    [LINE_CATCH_UP_ADVISED] = "catch-up-advised",
    [LINE_THROUGHPUT_MEASURED] = "throughput-measured",
    [LINE_THROUGHPUT_FITTED] = "throughput-fitted",
};

static const struct {
    const char *key;
    size_t offset;
} FIGURES[] = {
    {"p99_target_s", offsetof(AdviceFigures, p99_target_s)},
    {"delay_target_s", offsetof(AdviceFigures, delay_target_s)},
    {"outage_s", offsetof(AdviceFigures, outage_s)},
    {"retention_s", offsetof(AdviceFigures, retention_s)},
    {"records_per_s", offsetof(AdviceFigures, records_per_s)},
    {"cost_today", offsetof(AdviceFigures, cost_today)},
    {"cost_advised", offsetof(AdviceFigures, cost_advised)},
};

static void add_figures_and_lines(json_t *object, const Advice *advice)
{
    json_object_set_new(object, "client", json_string(advice->client));
    for (size_t i = 0; i < G_N_ELEMENTS(FIGURES); i++) {
        double figure = G_STRUCT_MEMBER(const double, &advice->figures, FIGURES[i].offset);
        if (figure > 0) {
            json_object_set_new(object, FIGURES[i].key, figure_to_json(figure));
        }
    }
    json_t *lines = json_array();
    for (guint i = 0; i < advice->lines->len; i++) {
        const AdviceLine *line = &g_array_index(advice->lines, AdviceLine, i);
        json_t *figures = json_array();
        for (guint f = 0; f < line->figures->len; f++) {
            json_array_append_new(figures, figure_to_json(g_array_index(line->figures, double, f)));
        }
        json_array_append_new(lines, json_pack("{ss ss* so}", "id", LINE_NAMES[line->kind], "topic",
                                               line->topic, "xy", figures));
    }
    json_object_set_new(object, "lines", lines);
}

static void line_from_json(const json_t *object, Advice *advice)
{
    const json_t *figures = json_object_get(object, "xy");
    for (LineKind kind = 0; kind < LINE_KIND_COUNT; kind++) {
        if (g_strcmp0(json_string_value(json_object_get(object, "id")), LINE_NAMES[kind]) == 0) {
            AdviceLine *line =
                advice_add_line(advice, kind, json_string_value(json_object_get(object, "topic")));
            for (size_t f = 0; f + 1 < json_array_size(figures); f += 2) {
                line_add(line, json_number_value(json_array_get(figures, f)),
                         figure_from_json(json_array_get(figures, f + 1), NAN));
            }
        }
    }
}

static void read_figures_and_lines(const json_t *object, Advice *advice)
{
    advice->client = g_intern_string(json_string_value(json_object_get(object, "client")));
    for (size_t i = 0; i < G_N_ELEMENTS(FIGURES); i++) {
        G_STRUCT_MEMBER(double, &advice->figures, FIGURES[i].offset) =
            json_number_value(json_object_get(object, FIGURES[i].key));
    }
    const json_t *lines = json_object_get(object, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        line_from_json(json_array_get(lines, i), advice);
    }
}

static json_t *plan_to_json(const Plan *plan)
{
    return json_pack("{sf ss so so so so}", "traffic_scale", plan->scale, "summary", plan->summary,
                     "today", load_result_to_json(&plan->today), "advised",
                     load_result_to_json(&plan->advised), "fewest",
                     load_result_to_json(&plan->fewest), "steps", steps_to_json(plan->steps));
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
    return steps_from_json(steps, plan->steps, cause) &&
           load_result_from_json(today, &plan->today, cause) &&
           load_result_from_json(advised, &plan->advised, cause) &&
           load_result_from_json(json_object_get(object, "fewest"), &plan->fewest, cause);
}

static json_t *advice_to_json(const Advice *advice)
{
    const Answer *answer = advice->answer;
    json_t *plans = json_array();
    for (guint i = 0; i < advice->plans->len; i++) {
        json_array_append_new(plans, plan_to_json(advice_plan(advice, i)));
    }
    json_t *sentences = json_array();
    for (char **sentence = answer->verdict->title_sentences; *sentence; sentence++) {
        json_array_append_new(sentences, json_string(*sentence));
    }
    json_t *object = json_pack(
        "{ss ss ss sb sf si so so si so so so so so ss so}", "shape", advice->shape, "verdict",
        answer->verdict->title, "reason", answer->verdict->evidence->str, "alarming",
        answer->verdict->level == FINDING_PROBLEM, "target_utilisation", advice->target,
        "pod_members", advice->pod_members, "today", load_result_to_json(&advice->today),
        "holds_up_to", figure_to_json(advice->holds_up_to), "headline", (int)advice->headline,
        "plans", plans, "findings", findings_to_json(answer->findings), "assumptions",
        sentences_to_json(answer->assumptions), "today_curve", curve_to_json(advice->today_curve),
        "advised_curve", curve_to_json(advice->advised_curve), "config", advice->config,
        "verdict_sentences", sentences);
    add_figures_and_lines(object, advice);
    return object;
}

char *advices_to_json(const GPtrArray *advices)
{
    json_auto_t *list = json_array();
    for (guint i = 0; i < advices->len; i++) {
        json_array_append_new(list, advice_to_json(advices->pdata[i]));
    }
    g_autofree char *text = json_dumps(list, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    return g_strconcat(text, "\n", NULL);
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
    g_ptr_array_extend_and_steal(advice->answer->findings, findings);
    sentences_from_json(json_object_get(object, "assumptions"), advice->answer->assumptions);
    g_strlcpy(cause->text, "its headline is none of its plans", sizeof cause->text);
    return advice->headline < advice->plans->len &&
           curve_from_json(json_object_get(object, "today_curve"), advice->today_curve, cause) &&
           curve_from_json(json_object_get(object, "advised_curve"), advice->advised_curve, cause);
}

/* NULL, with the cause, if it is damaged. */
static Advice *advice_from_json(json_t *object, json_error_t *cause)
{
    const char *shape = NULL;
    const char *verdict = NULL;
    const char *reason = NULL;
    const char *config = NULL;
    Advice fields = {0};
    int alarming = 0;
    int headline = 0;
    json_t *today = NULL;
    if (json_unpack_ex(object, cause, 0, "{ss ss ss ss sb sF si si so}", "shape", &shape, "verdict",
                       &verdict, "reason", &reason, "config", &config, "alarming", &alarming,
                       "target_utilisation", &fields.target, "pod_members", &fields.pod_members,
                       "headline", &headline, "today", &today) != 0) {
        return NULL;
    }
    g_autoptr(Advice) advice = advice_new(shape);
    g_free(advice->config);
    advice->config = g_strdup(config);
    advice->target = fields.target;
    advice->pod_members = fields.pod_members;
    advice->headline = (guint)headline;
    read_figures_and_lines(object, advice);
    advice->holds_up_to = figure_from_json(json_object_get(object, "holds_up_to"), NAN);
    if (!load_result_from_json(today, &advice->today, cause) ||
        !lists_from_json(object, advice, cause)) {
        return NULL;
    }
    g_autoptr(GPtrArray) sentences = words_new();
    sentences_from_json(json_object_get(object, "verdict_sentences"), sentences);
    if (sentences->len == 0) {
        words_add(sentences, "%s", verdict);
    }
    advice_conclude(advice, sentences, reason, alarming);
    return g_steal_pointer(&advice);
}

static bool load_advices(const char *path, GPtrArray *advices, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_ADVICE_BYTES, error);
    if (!text) {
        return false;
    }
    json_error_t cause;
    json_auto_t *list = json_loads(text, 0, &cause);
    bool whole = list;
    for (size_t i = 0; whole && i < json_array_size(list); i++) {
        Advice *advice = advice_from_json(json_array_get(list, i), &cause);
        whole = advice;
        if (advice) {
            g_ptr_array_add(advices, advice);
        }
    }
    if (!whole || advices->len == 0) {
        return fail_input(error, "%s is damaged (%s); run the config again, or delete the file",
                          path, whole ? "it lists no shape" : cause.text);
    }
    return true;
}

static void name_configs(const GPtrArray *advices)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < advices->len; i++) {
        Advice *advice = advices->pdata[i];
        if (*advice->config) {
            g_autofree char *stem = file_unique_stem(advice->shape, taken);
            g_free(advice->config_path);
            advice->config_path = g_strdup_printf("advice/%s.yaml", stem);
        }
    }
}

GPtrArray *advices_read(const char *folder, const Capacity *capacity, GError **error)
{
    g_autoptr(GPtrArray) advices = advices_new();
    g_autofree char *path = g_build_filename(folder, ADVICE_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        advice_from_rows(capacity, advices);
    } else if (!load_advices(path, advices, error)) {
        return NULL;
    }
    name_configs(advices);
    return g_steal_pointer(&advices);
}
