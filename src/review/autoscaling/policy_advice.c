#include "review/autoscaling/policy_advice.h"

#include <math.h>

#include "io/files.h"
#include "results/manifest.h"

enum {
    MAX_FILE_BYTES = 16 << 20,
};

static void figures_clear(void *figures)
{
    g_clear_pointer(&((PolicyFigures *)figures)->day, g_array_unref);
}

static GArray *figures_list_new(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(PolicyFigures));
    g_array_set_clear_func(list, figures_clear);
    return list;
}

static void policy_advice_free(void *data)
{
    PolicyAdvice *advice = data;
    answer_free(advice->answer);
    g_array_unref(advice->contenders);
    g_array_unref(advice->tried);
    g_array_unref(advice->stresses);
    g_free(advice->config);
    g_free(advice->config_path);
    g_free(advice);
}

GPtrArray *policy_advices_new(void)
{
    return g_ptr_array_new_with_free_func(policy_advice_free);
}

PolicyAdvice *policy_advices_add(GPtrArray *advices, const char *shape, double traffic_scale,
                                 GPtrArray *findings, const char *paste)
{
    g_autofree char *subject = traffic_scale == 1
                                   ? g_strdup(shape)
                                   : g_strdup_printf("%s at traffic ×%g", shape, traffic_scale);
    Answer *answer = answer_new(subject);
    answer_decide(answer, g_ptr_array_steal_index(findings, 0));
    while (findings->len > 0) {
        g_ptr_array_add(answer->findings, g_ptr_array_steal_index(findings, 0));
    }
    if (*paste) {
        steps_add(answer->steps, "policy", paste, "%s", answer->verdict->remedy->str);
    }
    PolicyAdvice *advice = g_new(PolicyAdvice, 1);
    *advice = (PolicyAdvice){.answer = answer,
                             .shape = g_intern_string(shape),
                             .traffic_scale = traffic_scale,
                             .contenders = figures_list_new(),
                             .tried = figures_list_new(),
                             .stresses = g_array_new(FALSE, FALSE, sizeof(StressFigures)),
                             .today_headroom = NAN,
                             .advised_headroom = NAN};
    g_ptr_array_add(advices, advice);
    return advice;
}

const PolicyFigures *policy_advice_change(const PolicyAdvice *advice)
{
    for (guint i = 1; i < advice->contenders->len; i++) {
        if (policy_figures_at(advice->contenders, i)->advised) {
            return policy_figures_at(advice->contenders, i);
        }
    }
    return NULL;
}

static json_t *day_to_json(const GArray *day)
{
    json_t *slices = json_array();
    for (guint i = 0; i < day->len; i++) {
        const DaySlice *slice = &g_array_index(day, DaySlice, i);
        json_array_append_new(slices, json_pack("[fffff]", slice->traffic, slice->capacity,
                                                slice->pods, slice->delay, slice->rebalances));
    }
    return slices;
}

static json_t *figures_to_json(const GArray *list)
{
    json_t *entries = json_array();
    for (guint i = 0; i < list->len; i++) {
        const PolicyFigures *figures = policy_figures_at(list, i);
        json_array_append_new(
            entries,
            json_pack("{ss sb si sb sb so so so so so sb so so ss* so* so*}", "policy",
                      figures->policy, "scaled", figures->scaled, "seeds", figures->seeds,
                      "meets_target", figures->meets_target, "flaps", figures->flaps, "pod_hours",
                      figure_to_json(figures->pod_hours), "worst_delay_s",
                      figure_to_json(figures->worst_delay_s), "over_target_s",
                      figure_to_json(figures->over_target_s), "scalings",
                      figure_to_json(figures->scalings), "rebalances",
                      figure_to_json(figures->rebalances), "fragile", figures->is_fragile,
                      "day_pod_hours", figure_to_json(figures->day_pod_hours), "day_delay_s",
                      figure_to_json(figures->day_delay_s), "name", figures->name, "advised",
                      figures->name ? json_boolean(figures->advised) : NULL, "day",
                      figures->day ? day_to_json(figures->day) : NULL));
    }
    return entries;
}

static json_t *outcome_to_json(StressOutcome outcome)
{
    return json_pack("{sb so so}", "meets_target", outcome.meets_target, "worst_delay_s",
                     figure_to_json(outcome.worst_delay_s), "over_target_s",
                     figure_to_json(outcome.over_target_s));
}

static json_t *stresses_to_json(const GArray *stresses)
{
    json_t *entries = json_array();
    for (guint i = 0; i < stresses->len; i++) {
        const StressFigures *stress = &g_array_index(stresses, StressFigures, i);
        json_array_append_new(entries,
                              json_pack("{ss ss so so}", "kind", stress->kind, "name", stress->name,
                                        "today", outcome_to_json(stress->today), "advised",
                                        outcome_to_json(stress->advised)));
    }
    return entries;
}

static json_t *advice_to_json(const PolicyAdvice *advice)
{
    const Answer *answer = advice->answer;
    json_t *findings = findings_to_json(answer->findings);
    json_array_insert_new(findings, 0, finding_to_json(answer->verdict));
    json_t *paste = answer->steps->len > 0
                        ? json_sprintf("%s\n", g_array_index(answer->steps, AnswerStep, 0).paste)
                        : json_string("");
    return json_pack(
        "{ss sf sf sf sf so so so so so so so so ss}", "shape", advice->shape, "traffic_scale",
        advice->traffic_scale, "delay_target_s", advice->delay_target_s, "begins_s",
        advice->begins_s, "hours", advice->hours, "paste", paste, "findings", findings,
        "assumptions", sentences_to_json(answer->assumptions), "contenders",
        figures_to_json(advice->contenders), "tried", figures_to_json(advice->tried), "stresses",
        stresses_to_json(advice->stresses), "today_headroom",
        figure_to_json(advice->today_headroom), "advised_headroom",
        figure_to_json(advice->advised_headroom), "config", advice->config ? advice->config : "");
}

char *policy_advices_to_json(const GPtrArray *advices)
{
    json_auto_t *list = json_array();
    for (guint i = 0; i < advices->len; i++) {
        json_array_append_new(list, advice_to_json(advices->pdata[i]));
    }
    return json_dumps(list, JSON_COMPACT | JSON_REAL_PRECISION(6));
}

static double stored_figure(const json_t *object, const char *key)
{
    return figure_from_json(json_object_get(object, key), NAN);
}

/* The result is interned, and empty if the object lacks the key. */
static const char *stored_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return g_intern_string(text ? text : "");
}

static GArray *day_from_json(const json_t *slices)
{
    GArray *day = g_array_new(FALSE, FALSE, sizeof(DaySlice));
    for (size_t i = 0; i < json_array_size(slices); i++) {
        DaySlice slice = {0};
        json_unpack(json_array_get(slices, i), "[FFFFF]", &slice.traffic, &slice.capacity,
                    &slice.pods, &slice.delay, &slice.rebalances);
        g_array_append_val(day, slice);
    }
    return day;
}

static void figures_from_json(const json_t *entries, GArray *list)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const json_t *day = json_object_get(entry, "day");
        PolicyFigures figures = {
            .name = stored_text(entry, "name"),
            .policy = stored_text(entry, "policy"),
            .scaled = json_is_true(json_object_get(entry, "scaled")),
            .meets_target = json_is_true(json_object_get(entry, "meets_target")),
            .flaps = json_is_true(json_object_get(entry, "flaps")),
            .advised = json_is_true(json_object_get(entry, "advised")),
            .seeds = (int)json_integer_value(json_object_get(entry, "seeds")),
            .pod_hours = stored_figure(entry, "pod_hours"),
            .worst_delay_s = stored_figure(entry, "worst_delay_s"),
            .over_target_s = stored_figure(entry, "over_target_s"),
            .scalings = stored_figure(entry, "scalings"),
            .rebalances = stored_figure(entry, "rebalances"),
            .is_fragile = json_is_true(json_object_get(entry, "fragile")),
            .day = day ? day_from_json(day) : NULL,
        };
        /* Release 0.1.0 chose on all the traffic, and stored no figures for a day. */
        figures.day_pod_hours =
            figure_from_json(json_object_get(entry, "day_pod_hours"), figures.pod_hours);
        figures.day_delay_s =
            figure_from_json(json_object_get(entry, "day_delay_s"), figures.worst_delay_s);
        g_array_append_val(list, figures);
    }
}

static StressOutcome outcome_from_json(const json_t *entry)
{
    return (StressOutcome){json_is_true(json_object_get(entry, "meets_target")),
                           stored_figure(entry, "worst_delay_s"),
                           stored_figure(entry, "over_target_s")};
}

static void stresses_from_json(const json_t *entries, GArray *stresses)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        StressFigures stress = {stored_text(entry, "kind"), stored_text(entry, "name"),
                                outcome_from_json(json_object_get(entry, "today")),
                                outcome_from_json(json_object_get(entry, "advised"))};
        g_array_append_val(stresses, stress);
    }
}

/* False if the entry is damaged. */
static bool add_from_json(GPtrArray *advices, const json_t *entry, GHashTable *stems)
{
    g_autoptr(GPtrArray) findings = findings_from_json(json_object_get(entry, "findings"));
    if (!findings || findings->len == 0 || !(stored_figure(entry, "hours") > 0)) {
        return false;
    }
    PolicyAdvice *advice = policy_advices_add(advices, stored_text(entry, "shape"),
                                              stored_figure(entry, "traffic_scale"), findings,
                                              stored_text(entry, "paste"));
    advice->delay_target_s = stored_figure(entry, "delay_target_s");
    advice->begins_s = stored_figure(entry, "begins_s");
    advice->hours = stored_figure(entry, "hours");
    sentences_from_json(json_object_get(entry, "assumptions"), advice->answer->assumptions);
    figures_from_json(json_object_get(entry, "contenders"), advice->contenders);
    figures_from_json(json_object_get(entry, "tried"), advice->tried);
    stresses_from_json(json_object_get(entry, "stresses"), advice->stresses);
    advice->today_headroom = stored_figure(entry, "today_headroom");
    advice->advised_headroom = stored_figure(entry, "advised_headroom");
    advice->config = g_strdup(stored_text(entry, "config"));
    if (*advice->config) {
        g_autofree char *stem = file_unique_stem(advice->shape, stems);
        advice->config_path = g_strdup_printf("advice/%s.yaml", stem);
    }
    return advice->contenders->len > 0;
}

GPtrArray *policy_advices_read(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) advices = policy_advices_new();
    g_autofree char *path = g_build_filename(folder, AUTOSCALING_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return g_steal_pointer(&advices);
    }
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, error);
    json_auto_t *entries = text ? json_loads(text, 0, NULL) : NULL;
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool sound = json_is_array(entries);
    for (size_t i = 0; sound && i < json_array_size(entries); i++) {
        sound = add_from_json(advices, json_array_get(entries, i), stems);
    }
    if (text && !sound) {
        (void)fail_input(error, "%s is damaged; run the config again", path);
    }
    return sound ? g_steal_pointer(&advices) : NULL;
}
