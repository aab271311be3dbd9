#include "review/capacity/advice.h"

#include <math.h>

#include "review/capacity/advice_json.h"
#include "review/capacity/from_rows.h"
#include "review/capacity/shape_capacity.h"
#include "io/files.h"

#define CONFIG_FOLDER "advice"

enum {
    MAX_ADVICE_BYTES = 512 << 20,
};

static void clear_step(void *data)
{
    g_free(((RolloutStep *)data)->text);
    g_free(((RolloutStep *)data)->paste);
}

static void clear_plan(void *data)
{
    g_free(((Plan *)data)->summary);
    g_array_unref(((Plan *)data)->steps);
}

Advice *advice_new(const char *shape)
{
    Advice *advice = g_new(Advice, 1);
    *advice = (Advice){.shape = g_intern_string(shape),
                       .holds_up_to = NAN,
                       .plans = g_array_new(FALSE, FALSE, sizeof(Plan)),
                       .today_curve = g_array_new(FALSE, FALSE, sizeof(Standing)),
                       .advised_curve = g_array_new(FALSE, FALSE, sizeof(Standing)),
                       .findings = findings_new(),
                       .assumptions = g_ptr_array_new_with_free_func(g_free),
                       .config_path = g_strdup(""),
                       .config = g_strdup("")};
    g_array_set_clear_func(advice->plans, clear_plan);
    return advice;
}

void advice_free(Advice *advice)
{
    g_free(advice->verdict);
    g_free(advice->reason);
    g_array_unref(advice->plans);
    g_array_unref(advice->today_curve);
    g_array_unref(advice->advised_curve);
    g_ptr_array_unref(advice->findings);
    g_ptr_array_unref(advice->assumptions);
    g_free(advice->config_path);
    g_free(advice->config);
    g_free(advice);
}

GArray *rollout_steps_new(void)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(RolloutStep));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

Plan *advice_add_plan(Advice *advice, double scale)
{
    Plan plan = {.scale = scale, .steps = rollout_steps_new()};
    g_array_append_val(advice->plans, plan);
    return &g_array_index(advice->plans, Plan, advice->plans->len - 1);
}

bool advice_store(const GPtrArray *advices, const char *folder, GError **error)
{
    json_auto_t *list = json_array();
    for (guint i = 0; i < advices->len; i++) {
        json_array_append_new(list, advice_to_json(advices->pdata[i]));
    }
    g_autofree char *path = g_build_filename(folder, ADVICE_NAME, NULL);
    g_autofree char *text = json_dumps(list, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    return file_write(path, lines, error);
}

static bool advice_load(const char *path, GPtrArray *advices, GError **error)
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

static bool write_configs(const GPtrArray *advices, const char *stage, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = g_build_filename(stage, CONFIG_FOLDER, NULL);
    for (guint i = 0; i < advices->len; i++) {
        Advice *advice = advices->pdata[i];
        if (!*advice->config) {
            continue;
        }
        g_free(advice->config_path);
        g_autofree char *stem = file_unique_stem(advice->shape, taken);
        advice->config_path = g_strdup_printf(CONFIG_FOLDER "/%s.yaml", stem);
        g_autofree char *path = g_build_filename(stage, advice->config_path, NULL);
        if (!file_make_folder(folder, error) || !file_write(path, advice->config, error)) {
            return false;
        }
    }
    return true;
}

GPtrArray *advice_for_report(const char *folder, const Capacity *capacity, const char *stage,
                             GError **error)
{
    g_autoptr(GPtrArray) advices = g_ptr_array_new_with_free_func((GDestroyNotify)advice_free);
    g_autofree char *path = g_build_filename(folder, ADVICE_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        advice_from_rows(capacity, advices);
        return g_steal_pointer(&advices);
    }
    return advice_load(path, advices, error) && write_configs(advices, stage, error)
               ? g_steal_pointer(&advices)
               : NULL;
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
