/* A config's `current`: today's deployment. */
#include <string.h>

#include "config/config_parts.h"
#include "config/shapes/shapes.h"
#include "config/yaml/values.h"

enum {
    DEFAULT_COUNTS = 12,
};

/* From about half of today's count to twice it. */
static void add_default_counts(GArray *counts, int32_t today)
{
    int32_t step = 1 + today * 3 / 2 / DEFAULT_COUNTS;
    int32_t last = MIN(2 * today + 2, AB_MAX_MEMBERS);
    for (int32_t count = today - today / 2 / step * step; count <= last; count += step) {
        g_array_append_val(counts, count);
    }
}

static bool read_consumers(const Node *map, Config *config, Current *current, GError **error)
{
    const Node *node = node_get(map, "consumers");
    if (!node) {
        return node_fail(map, error,
                         "expected today's count, as in {consumers: 18, assignor: range}");
    }
    int32_t *count = &current->consumers;
    if (!value_count(node, node->text, AB_MAX_MEMBERS, count, error)) {
        return false;
    }
    if (config->consumers->len == 0) {
        add_default_counts(config->consumers, *count);
    }
    guint smaller = 0;
    for (guint i = 0; i < config->consumers->len; i++) {
        if (g_array_index(config->consumers, int32_t, i) == *count) {
            return true;
        }
        smaller += g_array_index(config->consumers, int32_t, i) < *count;
    }
    g_array_insert_val(config->consumers, smaller, *count);
    return true;
}

static bool read_assignor(const Node *map, Config *config, Current *current, GError **error)
{
    const Node *node = node_get(map, "assignor");
    if (!node) {
        current->assignor = g_array_index(config->assignors, AssignorSpec, 0).label;
        return config->assignors->len == 1 ||
               node_fail(map, error,
                         "expected today's assignor; if the consumers set none, write assignor: %s",
                         config->client->default_assignors);
    }
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(AssignorSpec));
    if (!assignor_specs_read(node, config->client, named, error)) {
        return false;
    }
    if (named->len != 1) {
        return node_fail(
            node, error,
            "expected one assignor; write a list of strategies as range+cooperative-sticky");
    }
    current->assignor = g_array_index(named, AssignorSpec, 0).label;
    return assignor_specs_read(node, config->client, config->assignors, error);
}

static bool read_membership(const Node *map, Config *config, Current *current, GError **error)
{
    const Node *node = node_get(map, "membership");
    GArray *axis = config->memberships;
    int chosen = axis->len == 1 && g_array_index(axis, bool, 0);
    if (node && !value_choice(node, node->text, "membership",
                              (const char *[]){"dynamic", "static", NULL}, &chosen, error)) {
        return false;
    }
    current->is_static = chosen == 1;
    if (current->is_static && !config->client->select_static) {
        return node_fail(map, error, "%s has no static membership", config->client->name);
    }
    if (axis->len == 0 || !memchr(axis->data, current->is_static, axis->len)) {
        g_array_append_val(axis, current->is_static);
    }
    return true;
}

/* The name of one of the config's sets, or the settings themselves. */
static bool read_settings(const Node *map, Config *config, Current *current, GError **error)
{
    const Node *node = node_get(map, "settings");
    GArray *sets = config->settings;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < sets->len; i++) {
        g_ptr_array_add(names, (char *)g_array_index(sets, Settings, i).name);
    }
    g_ptr_array_add(names, NULL);
    const char *const *known = (const char *const *)names->pdata;
    if (!node) {
        current->settings = known[0];
        return sets->len <= 1 ||
               node_fail(map, error, "say which settings are in use today, as in settings: %s",
                         known[0]);
    }
    if (g_strv_contains(known, node->text)) {
        current->settings = g_intern_string(node->text);
        return true;
    }
    if (sets->len > 0 && *node->text && !strpbrk(node->text, "=:./") &&
        strcmp(node->text, "default") != 0) {
        return node_fail_unknown(node, "set of settings", node->text, known, error);
    }
    current->settings = g_intern_static_string("current");
    if (g_strv_contains(known, current->settings)) {
        return node_fail(node, error,
                         "a set of settings is already called current; name it here, or rename it");
    }
    return config_read_named_settings(node, current->settings, config, error);
}

static void add_present_traffic(GArray *scales)
{
    for (guint i = 0; i < scales->len; i++) {
        if (g_array_index(scales, double, i) == 1) {
            return;
        }
    }
    if (scales->len > 0) {
        g_array_prepend_vals(scales, &(double){1}, 1);
    }
}

bool config_read_current(const Node *node, Config *config, GError **error)
{
    Current *current = &config->current;
    add_present_traffic(config->traffic_scales);
    return node_check_keys(
               node, (const char *[]){"consumers", "assignor", "membership", "settings", NULL},
               error) &&
           read_consumers(node, config, current, error) &&
           read_assignor(node, config, current, error) &&
           read_membership(node, config, current, error) &&
           read_settings(node, config, current, error);
}
