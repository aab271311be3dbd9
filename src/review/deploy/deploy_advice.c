#include "review/deploy/deploy_advice.h"

#include <math.h>

#include "io/fault.h"
#include "io/files.h"
#include "results/manifest.h"

enum {
    MAX_FILE_BYTES = 256 << 20,
};

static void advice_free(void *data)
{
    DeployAdvice *advice = data;
    answer_free(advice->answer);
    g_array_unref(advice->before);
    g_array_unref(advice->after);
    g_array_unref(advice->costs);
    g_free(advice->config);
    g_free(advice->config_path);
    g_free(advice->everyday);
    g_free(advice);
}

GPtrArray *deploy_advices_new(void)
{
    return g_ptr_array_new_with_free_func(advice_free);
}

DeployAdvice *deploy_advices_add(GPtrArray *advices, const char *shape)
{
    DeployAdvice *advice = g_new(DeployAdvice, 1);
    *advice = (DeployAdvice){.shape = g_intern_string(shape),
                             .answer = answer_new(shape),
                             .before = g_array_new(FALSE, FALSE, sizeof(StormMoment)),
                             .after = g_array_new(FALSE, FALSE, sizeof(StormMoment)),
                             .costs = g_array_new(FALSE, FALSE, sizeof(EverydayCost))};
    g_ptr_array_add(advices, advice);
    return advice;
}

const DeployAdvice *deploy_advices_find(const GPtrArray *advices, const char *shape)
{
    for (guint i = 0; i < advices->len; i++) {
        if (((const DeployAdvice *)advices->pdata[i])->shape == shape) {
            return advices->pdata[i];
        }
    }
    return NULL;
}

double deploy_everyday_pause_s(const DeployAdvice *advice, const char *assignor, bool is_static)
{
    for (guint i = 0; advice && i < advice->costs->len; i++) {
        const EverydayCost *cost = &g_array_index(advice->costs, EverydayCost, i);
        if (cost->assignor == assignor && cost->is_static == is_static) {
            return cost->pause_s;
        }
    }
    return NAN;
}

static json_t *moments_to_json(const GArray *moments)
{
    json_t *list = json_array();
    for (guint i = 0; i < moments->len; i++) {
        const StormMoment *moment = &g_array_index(moments, StormMoment, i);
        json_array_append_new(
            list, json_pack("[ffo]", moment->time, moment->unread, figure_to_json(moment->lag)));
    }
    return list;
}

static json_t *advice_to_json(const DeployAdvice *advice)
{
    const Answer *answer = advice->answer;
    json_t *costs = json_array();
    for (guint i = 0; i < advice->costs->len; i++) {
        const EverydayCost *cost = &g_array_index(advice->costs, EverydayCost, i);
        json_array_append_new(costs,
                              json_pack("{ss sb so}", "assignor", cost->assignor, "static",
                                        cost->is_static, "pause_s", figure_to_json(cost->pause_s)));
    }
    g_autoptr(GPtrArray) verdicts = g_ptr_array_new();
    g_autoptr(Finding) verdict = answer->verdict ? finding_copy(answer->verdict) : NULL;
    if (verdict) {
        g_string_truncate(verdict->caveats, 0); /* They would be stored as part of the remedy. */
        g_ptr_array_add(verdicts, verdict);
    }
    return json_pack(
        "{ss ss so so so so so ss ss so sb}", "shape", advice->shape, "caveats",
        verdict ? answer->verdict->caveats->str : "", "findings", findings_to_json(verdicts),
        "steps", steps_to_json(answer->steps), "assumptions",
        sentences_to_json(answer->assumptions), "before", moments_to_json(advice->before), "after",
        moments_to_json(advice->after), "config", advice->config ? advice->config : "", "everyday",
        advice->everyday ? advice->everyday : "", "costs", costs, "joins", advice->must_keep_joins);
}

char *deploy_advices_to_json(const GPtrArray *advices)
{
    json_auto_t *list = json_array();
    for (guint i = 0; i < advices->len; i++) {
        json_array_append_new(list, advice_to_json(advices->pdata[i]));
    }
    g_autofree char *json = json_dumps(list, JSON_COMPACT | JSON_REAL_PRECISION(7));
    return g_strconcat(json ? json : "[]", "\n", NULL);
}

static bool moments_from_json(json_t *list, GArray *moments)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        StormMoment moment = {0};
        json_t *lag = NULL;
        if (json_unpack(json_array_get(list, i), "[FFo]", &moment.time, &moment.unread, &lag) !=
            0) {
            return false;
        }
        moment.lag = figure_from_json(lag, NAN);
        g_array_append_val(moments, moment);
    }
    return true;
}

static bool costs_from_json(json_t *list, GArray *costs)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *assignor = NULL;
        int is_static = 0;
        json_t *pause = NULL;
        if (json_unpack(json_array_get(list, i), "{ss sb so}", "assignor", &assignor, "static",
                        &is_static, "pause_s", &pause) != 0) {
            return false;
        }
        g_array_append_vals(costs,
                            (&(EverydayCost){g_intern_string(assignor), is_static,
                                             figure_from_json(pause, INFINITY)}),
                            1);
    }
    return true;
}

static bool add_from_json(GPtrArray *advices, json_t *entry)
{
    const char *shape = NULL;
    const char *config = NULL;
    const char *everyday = NULL;
    const char *caveats = NULL;
    if (json_unpack(entry, "{ss ss ss ss}", "shape", &shape, "caveats", &caveats, "config", &config,
                    "everyday", &everyday) != 0) {
        return false;
    }
    DeployAdvice *advice = deploy_advices_add(advices, shape);
    advice->config = g_strdup(config);
    advice->everyday = g_strdup(everyday);
    advice->must_keep_joins = json_is_true(json_object_get(entry, "joins"));
    g_autoptr(GPtrArray) verdicts = findings_from_json(json_object_get(entry, "findings"));
    if (verdicts && verdicts->len > 0) {
        g_string_assign(answer_decide(advice->answer, finding_copy(verdicts->pdata[0]))->caveats,
                        caveats);
    }
    sentences_from_json(json_object_get(entry, "assumptions"), advice->answer->assumptions);
    json_error_t cause;
    return verdicts &&
           steps_from_json(json_object_get(entry, "steps"), advice->answer->steps, &cause) &&
           moments_from_json(json_object_get(entry, "before"), advice->before) &&
           moments_from_json(json_object_get(entry, "after"), advice->after) &&
           costs_from_json(json_object_get(entry, "costs"), advice->costs);
}

GPtrArray *deploy_advices_read(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) advices = deploy_advices_new();
    g_autofree char *path = g_build_filename(folder, DEPLOYS_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return g_steal_pointer(&advices);
    }
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, error);
    json_auto_t *entries = text ? json_loads(text, 0, NULL) : NULL;
    bool sound = json_is_array(entries);
    for (size_t i = 0; sound && i < json_array_size(entries); i++) {
        sound = add_from_json(advices, json_array_get(entries, i));
    }
    if (text && !sound) {
        (void)fail_input(error, "%s is damaged; run the config again", path);
    }
    return sound ? g_steal_pointer(&advices) : NULL;
}
