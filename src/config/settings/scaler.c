#include "config/settings/scaler.h"

#include <stddef.h>
#include <string.h>

#include "config/settings/scaled_object.h"
#include "config/settings/triggers.h"
#include "config/yaml/document.h"
#include "config/yaml/values.h"
#include "io/files.h"
#include "io/words.h"

enum {
    LONGEST_PERIOD_S = 1000000,
};

static const ScalerKey POLICY_KEYS[] = {
    {"minReplicaCount", offsetof(ScalerPolicy, min), 0, MAX_REPLICAS},
    {"maxReplicaCount", offsetof(ScalerPolicy, max), 1, MAX_REPLICAS},
    {"pollingInterval", offsetof(ScalerPolicy, polling_interval), 1, LONGEST_PERIOD_S},
    {"cooldownPeriod", offsetof(ScalerPolicy, cooldown), 0, LONGEST_PERIOD_S},
    {"initialCooldownPeriod", offsetof(ScalerPolicy, initial_cooldown), 0, LONGEST_PERIOD_S},
    {"syncPeriod", offsetof(ScalerPolicy, sync_period), 1, LONGEST_PERIOD_S},
    {0},
};

static const char *const STRUCTURED_KEYS[] = {"file",      "topic",
                                              "triggers",  "advanced",
                                              "behavior",  "idleReplicaCount",
                                              "tolerance", "targetUtilization",
                                              NULL};

static bool fail_unknown(const Node *entry, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const ScalerKey *const tables[] = {POLICY_KEYS, KAFKA_TRIGGER_KEYS};
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        for (const ScalerKey *key = tables[t]; key->key; key++) {
            g_ptr_array_add(names, (char *)key->key);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STRUCTURED_KEYS); i++) {
        g_ptr_array_add(names, (char *)STRUCTURED_KEYS[i]);
    }
    return node_fail_unknown(entry->parent, "key", entry->key, (const char *const *)names->pdata,
                             error);
}

static bool check_map(const Node *node, GError **error)
{
    return node->kind == NODE_MAP || node_fail(node, error, "expected \"key: value\" entries");
}

static bool read_pace_limit(const Node *node, PaceLimit *limit, GError **error)
{
    const Node *type = node_get(node, "type");
    const Node *value = node_get(node, "value");
    const Node *period = node_get(node, "periodSeconds");
    if (!type || !value || !period || node_size(node) != 3) {
        return node_fail(node, error,
                         "expected a policy such as {type: Pods, value: 4, periodSeconds: 60}");
    }
    int chosen = 0;
    bool read = value_choice(type, type->text, "type", (const char *[]){"Pods", "Percent", NULL},
                             &chosen, error);
    limit->is_percent = chosen == 1;
    return read && scaler_read_whole(value, 1, INT32_MAX, &limit->value, error) &&
           scaler_read_whole(period, 1, LONGEST_PACE_S, &limit->period, error);
}

/* A tolerance is a Kubernetes quantity, so kubectl prints 0.05 as 50m. */
static bool read_tolerance(const Node *node, double *tolerance, GError **error)
{
    double unit = g_str_has_suffix(node->text, "m") ? 1000 : 1;
    g_autofree char *number = g_strndup(node->text, strlen(node->text) - (unit > 1));
    bool read = value_number(node, number, 0, 10 * unit, tolerance, error);
    *tolerance /= unit;
    return read;
}

static bool read_rules(const Node *node, ScalingRules *rules, GError **error)
{
    if (!node) {
        return true;
    }
    const Node *window = node_get(node, "stabilizationWindowSeconds");
    const Node *tolerance = node_get(node, "tolerance");
    const Node *choice = node_get(node, "selectPolicy");
    const Node *limits = node_get(node, "policies");
    int chosen = rules->choice;
    bool read =
        node_check_keys(node,
                        (const char *[]){"stabilizationWindowSeconds", "tolerance", "selectPolicy",
                                         "policies", NULL},
                        error) &&
        (!window || scaler_read_whole(window, 0, LONGEST_WINDOW_S, &rules->window, error)) &&
        (!tolerance || read_tolerance(tolerance, &rules->tolerance, error)) &&
        (!choice || value_choice(choice, choice->text, "policy",
                                 (const char *[]){"Max", "Min", "Disabled", NULL}, &chosen, error));
    rules->choice = chosen;
    if (!read || !limits) {
        return read;
    }
    if (limits->kind != NODE_LIST || node_size(limits) == 0 ||
        node_size(limits) > MAX_PACE_LIMITS) {
        return node_fail(limits, error, "expected a list of 1 to %d policies", MAX_PACE_LIMITS);
    }
    rules->limit_count = (int)node_size(limits);
    for (guint i = 0; read && i < node_size(limits); i++) {
        read = read_pace_limit(node_item(limits, i), &rules->limits[i], error);
    }
    return read;
}

static bool read_behavior(const Node *node, ScalerPolicy *policy, GError **error)
{
    policy->has_behavior = true;
    return node_check_keys(node, (const char *[]){"scaleUp", "scaleDown", NULL}, error) &&
           read_rules(node_get(node, "scaleUp"), &policy->up, error) &&
           read_rules(node_get(node, "scaleDown"), &policy->down, error);
}

/* KEDA's documentation supports only 0, since the HPA does not go below its minimum. */
static bool read_idle_count(ScalerReader *reader, const Node *entry, GError **error)
{
    double idle = 0;
    bool read = scaler_read_whole(entry, 0, MAX_REPLICAS, &idle, error);
    reader->policy->idles_at_zero = idle == 0;
    reader->idle_count = idle;
    if (idle > 0) {
        scaler_leave_out(reader, "an idleReplicaCount above 0", true);
    }
    return read;
}

static bool read_spec(ScalerReader *reader, const Node *spec, GError **error);

static bool read_entry(ScalerReader *reader, const Node *entry, GError **error)
{
    ScalerPolicy *policy = reader->policy;
    const char *name = entry->key;
    if (scaler_key_named(POLICY_KEYS, name)) {
        return scaler_read_key(entry, scaler_key_named(POLICY_KEYS, name), policy, error);
    }
    if (scaler_key_named(KAFKA_TRIGGER_KEYS, name) || g_str_equal(name, "topic")) {
        return triggers_read_kafka_key(reader, entry, error);
    }
    if (g_str_equal(name, "targetUtilization")) {
        return triggers_read_utilisation(reader, entry, error);
    }
    if (g_str_equal(name, "useCachedMetrics")) {
        for (int t = 0; t < policy->trigger_count; t++) {
            policy->triggers[t].is_cached =
                policy->triggers[t].kind < TRIGGER_CPU && g_str_equal(entry->text, "true");
        }
        return true;
    }
    if (g_str_equal(name, "advanced") || g_str_equal(name, "horizontalPodAutoscalerConfig")) {
        return read_spec(reader, entry, error);
    }
    if (g_str_equal(name, "behavior")) {
        return read_behavior(entry, policy, error);
    }
    if (g_str_equal(name, "idleReplicaCount")) {
        return read_idle_count(reader, entry, error);
    }
    return g_strv_contains(STRUCTURED_KEYS, name) || scaler_skip_key(reader, entry) ||
           fail_unknown(entry, error);
}

/* The triggers come first, so that the order of the keys does not matter. */
static bool read_spec(ScalerReader *reader, const Node *spec, GError **error)
{
    const Node *triggers = node_get(spec, "triggers");
    bool read = check_map(spec, error) && (!triggers || triggers_read(reader, triggers, error));
    for (guint i = 0; read && i < node_size(spec); i++) {
        read = read_entry(reader, node_item(spec, i), error);
    }
    return read;
}

static bool read_object(ScalerReader *reader, const Node *object, GError **error)
{
    const Node *annotations = node_nearest(node_nearest(object, "metadata"), "annotations");
    for (guint i = 0; annotations->kind == NODE_MAP && i < node_size(annotations); i++) {
        const Node *annotation = node_item(annotations, i);
        if (g_str_has_prefix(annotation->key, "autoscaling.keda.sh/") &&
            !g_str_equal(annotation->text, "false")) {
            scaler_leave_out(reader, annotation->key, true);
        }
    }
    const Node *name = node_get(node_nearest(object, "metadata"), "name");
    reader->policy->name = name ? g_intern_string(name->text) : NULL;
    reader->needs_triggers = node_get(object, "kind") != NULL;
    reader->in_file = true;
    bool read = read_spec(reader, node_get(object, "spec"), error);
    reader->in_file = false;
    return read;
}

static bool read_file(ScalerReader *reader, const Node *node, const Node *name, GError **error)
{
    g_autofree char *path = node_path(node);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return node_fail(node, error,
                         "there is no file %s; expected the path of a ScaledObject, or keys such "
                         "as {lagThreshold: 500}",
                         path);
    }
    g_autofree char *text = file_read_text(path, DOCUMENT_MAX_BYTES, error);
    g_autofree char *sifted = text ? scaled_object_blank_others(text) : NULL;
    g_autoptr(Document) document = text ? document_parse_all(path, sifted, error) : NULL;
    const Node *object = document ? scaled_object_find(document->root, name, error) : NULL;
    if (object && read_object(reader, object, error)) {
        return true;
    }
    if (text && g_regex_match_simple("\\{\\{[^}]*\\.(Values|Release)\\b", text, 0, 0)) {
        g_clear_error(error);
        return fail_input(error, "%s is a Helm template; give the output of helm template", path);
    }
    return false;
}

static bool check_policy(const Node *node, const ScalerReader *reader, GError **error)
{
    const ScalerPolicy *policy = reader->policy;
    if (reader->idle_count >= policy->min) {
        return node_fail(
            node, error,
            "KEDA refuses an idleReplicaCount (%.0f) that is not below minReplicaCount (%.0f)",
            reader->idle_count, policy->min);
    }
    if (policy->min > policy->max) {
        return node_fail(node, error, "minReplicaCount (%.0f) is above maxReplicaCount (%.0f)",
                         policy->min, policy->max);
    }
    bool has_only_cpu = policy->trigger_count == 1 && policy->triggers[0].kind == TRIGGER_CPU;
    if (has_only_cpu && policy->min == 0 && reader->decisive->len == 0) {
        return node_fail(node, error,
                         "KEDA cannot scale to zero on utilisation alone; set minReplicaCount");
    }
    for (int t = 0; t < policy->trigger_count; t++) {
        const Trigger *trigger = &policy->triggers[t];
        if (trigger->limit_to_lagging && (trigger->allow_idle || trigger->even_partitions)) {
            return node_fail(node, error, "KEDA refuses limitToPartitionsWithLag together with %s",
                             trigger->allow_idle ? "allowIdleConsumers"
                                                 : "ensureEvenDistributionOfPartitions");
        }
    }
    return true;
}

static const char *interned_list(const GPtrArray *names)
{
    g_autofree char *list = words_list(names, names->len);
    return names->len > 0 ? g_intern_string(list) : NULL;
}

bool config_read_scaler(const Node *node, Settings *settings, GError **error)
{
    ScalerPolicy *policy = &settings->scaler;
    g_autoptr(GPtrArray) unmodelled = words_new();
    g_autoptr(GPtrArray) decisive = words_new();
    ScalerReader reader = {
        .policy = policy, .unmodelled = unmodelled, .decisive = decisive, .idle_count = -1};
    bool is_text = node->kind == NODE_TEXT;
    if (g_str_equal(node->text, "none")) {
        *policy = (ScalerPolicy){0};
        settings->unmodelled = settings->decisive = NULL;
        return true;
    }
    *policy = DEFAULT_SCALER;
    bool is_path = *node->text && !g_str_equal(node->text, "default");
    const Node *file = is_path ? node : node_get(node, "file");
    const Node *tolerance = node_get(node, "tolerance");
    if (tolerance && !read_tolerance(tolerance, &policy->up.tolerance, error)) {
        return false;
    }
    policy->down.tolerance = policy->up.tolerance;
    if ((file && !read_file(&reader, file, node_get(node, "name"), error)) ||
        (!is_text && !read_spec(&reader, node, error))) {
        return false;
    }
    if (policy->trigger_count == 0 && reader.needs_triggers) {
        return node_fail(node, error, "KEDA refuses a ScaledObject that has no triggers");
    }
    if (policy->trigger_count == 0) {
        policy->triggers[policy->trigger_count++] = DEFAULT_KAFKA_TRIGGER;
    }
    settings->unmodelled = interned_list(unmodelled);
    settings->decisive = interned_list(decisive);
    return check_policy(node, &reader, error);
}
