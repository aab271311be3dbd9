#include "config/settings/scaler.h"

#include <stddef.h>
#include <string.h>

#include "config/settings/scaled_object.h"
#include "config/yaml/document.h"
#include "config/yaml/values.h"
#include "io/files.h"
#include "io/words.h"

enum {
    LONGEST_PERIOD_S = 1000000,
    LONGEST_WINDOW_S = 3600, /* These two are Kubernetes' limits. */
    LONGEST_PACE_S = 1800,
};

typedef struct {
    ScalerPolicy *policy;
    GPtrArray *unmodelled;
    bool in_file; /* A ScaledObject may hold keys that are newer than this reader. */
} ScalerReader;

/* A whole number between the bounds, kept as a double; or, where `max` is 0, a bool. */
typedef struct {
    const char *key;
    size_t offset;
    int64_t min;
    int64_t max;
} ScalerKey;

static const ScalerKey POLICY_KEYS[] = {
    {"minReplicaCount", offsetof(ScalerPolicy, min), 0, MAX_REPLICAS},
    {"maxReplicaCount", offsetof(ScalerPolicy, max), 1, MAX_REPLICAS},
    {"pollingInterval", offsetof(ScalerPolicy, polling_interval), 1, LONGEST_PERIOD_S},
    {"cooldownPeriod", offsetof(ScalerPolicy, cooldown), 0, LONGEST_PERIOD_S},
    {"initialCooldownPeriod", offsetof(ScalerPolicy, initial_cooldown), 0, LONGEST_PERIOD_S},
    {"syncPeriod", offsetof(ScalerPolicy, sync_period), 1, LONGEST_PERIOD_S},
    {"targetUtilization", offsetof(ScalerPolicy, target_percent), 1, 100},
    {0},
};

static const ScalerKey TRIGGER_KEYS[] = {
    {"lagThreshold", offsetof(LagTrigger, threshold), 1, 1000000000000},
    {"activationLagThreshold", offsetof(LagTrigger, activation), 0, 1000000000000},
    {"allowIdleConsumers", offsetof(LagTrigger, allow_idle), 0, 0},
    {"limitToPartitionsWithLag", offsetof(LagTrigger, limit_to_lagging), 0, 0},
    {"excludePersistentLag", offsetof(LagTrigger, exclude_persistent), 0, 0},
    {"ensureEvenDistributionOfPartitions", offsetof(LagTrigger, even_partitions), 0, 0},
    {0},
};

/* These keys say what to scale and how to reach it, which changes no decision. */
static const char IRRELEVANT_KEYS[] =
    "^(scaleTargetRef|name|type|metadata|authenticationRef|bootstrapServers|consumerGroup|version|"
    "fullMetadata|sasl\\w*|tls|unsafeSsl|aws\\w*|containerName|restoreToOriginalReplicaCount)("
    "FromEnv)?$";

static const char *const UNMODELLED[] = {"fallback",
                                         "scalingModifiers",
                                         "offsetResetPolicy",
                                         "scaleToZeroOnInvalidOffset",
                                         "partitionLimitation",
                                         "useCachedMetrics",
                                         NULL};

static const char *const STRUCTURED_KEYS[] = {
    "file", "topic", "triggers", "advanced", "behavior", "idleReplicaCount", "tolerance", NULL};

static const ScalerKey *find_key(const ScalerKey *keys, const char *name)
{
    while (keys->key && strcmp(keys->key, name) != 0) {
        keys++;
    }
    return keys->key ? keys : NULL;
}

static bool read_whole(const Node *node, int64_t min, int64_t max, double *number, GError **error)
{
    int64_t whole = 0;
    bool read = value_whole(node, node->text, min, max, &whole, error);
    *number = (double)whole;
    return read;
}

static bool read_field(const Node *node, const ScalerKey *key, void *owner, GError **error)
{
    if (key->max > 0) {
        return read_whole(node, key->min, key->max, G_STRUCT_MEMBER_P(owner, key->offset), error);
    }
    int chosen = 0;
    bool read = value_choice(node, node->text, "value", (const char *[]){"false", "true", NULL},
                             &chosen, error);
    G_STRUCT_MEMBER(bool, owner, key->offset) = chosen == 1;
    return read;
}

static void note_unmodelled(ScalerReader *reader, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(reader->unmodelled, name, g_str_equal, NULL)) {
        g_ptr_array_add(reader->unmodelled, g_strdup(name));
    }
}

/* Skips a key that is not modelled. In a config, one that KEDA lacks too is refused as a typo. */
static bool skip_key(ScalerReader *reader, const Node *entry, GError **error)
{
    bool is_empty = reader->in_file && entry->kind != NODE_TEXT && node_size(entry) == 0;
    if (is_empty || g_regex_match_simple(IRRELEVANT_KEYS, entry->key, 0, 0)) {
        return true;
    }
    if (reader->in_file || g_strv_contains(UNMODELLED, entry->key)) {
        note_unmodelled(reader, entry->key);
        return true;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const ScalerKey *const tables[] = {POLICY_KEYS, TRIGGER_KEYS};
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
    return read && read_whole(value, 1, INT32_MAX, &limit->value, error) &&
           read_whole(period, 1, LONGEST_PACE_S, &limit->period, error);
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
        (!window || read_whole(window, 0, LONGEST_WINDOW_S, &rules->window, error)) &&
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

static bool read_trigger_key(ScalerReader *reader, const Node *entry, LagTrigger *trigger,
                             GError **error)
{
    const ScalerKey *key = find_key(TRIGGER_KEYS, entry->key);
    if (strcmp(entry->key, "topic") == 0) {
        trigger->topic = *entry->text ? g_intern_string(entry->text) : NULL;
        return true;
    }
    return key ? read_field(entry, key, trigger, error) : skip_key(reader, entry, error);
}

static bool read_trigger(ScalerReader *reader, const Node *node, GError **error)
{
    ScalerPolicy *policy = reader->policy;
    const Node *type = node_get(node, "type");
    const Node *metadata = node_get(node, "metadata");
    if (!type || !metadata || metadata->kind != NODE_MAP) {
        return node_fail(node, error, "expected a trigger's type and metadata");
    }
    bool is_cpu = strcmp(type->text, "cpu") == 0;
    if (!is_cpu && strcmp(type->text, "kafka") != 0 && strcmp(type->text, "apache-kafka") != 0) {
        g_autofree char *name = g_strdup_printf("the %s trigger", type->text);
        note_unmodelled(reader, name);
        return true;
    }
    const Node *metric = node_get(node, "metricType") ? node_get(node, "metricType")
                         : is_cpu                     ? node_get(metadata, "type")
                                                      : NULL;
    const char *modelled = is_cpu ? "Utilization" : "AverageValue";
    if (metric && strcmp(metric->text, modelled) != 0) {
        return node_fail(metric, error, "only %s is modelled for this trigger", modelled);
    }
    if (g_str_equal(node_nearest(node, "useCachedMetrics")->text, "true")) {
        note_unmodelled(reader, "useCachedMetrics");
    }
    if (is_cpu) {
        return read_whole(node_nearest(metadata, "value"), 1, 100, &policy->target_percent, error);
    }
    if (policy->trigger_count == MAX_LAG_TRIGGERS) {
        return node_fail(node, error, "a scaler may have %d Kafka triggers", MAX_LAG_TRIGGERS);
    }
    LagTrigger *trigger = &policy->triggers[policy->trigger_count++];
    *trigger = DEFAULT_LAG_TRIGGER;
    bool read = true;
    for (guint i = 0; read && i < node_size(metadata); i++) {
        read = read_trigger_key(reader, node_item(metadata, i), trigger, error);
    }
    return read;
}

static bool read_triggers(ScalerReader *reader, const Node *list, GError **error)
{
    bool read = list->kind == NODE_LIST || node_fail(list, error, "expected a list of triggers");
    reader->policy->trigger_count = 0;
    reader->policy->target_percent = 0;
    for (guint i = 0; read && i < node_size(list); i++) {
        read = read_trigger(reader, node_item(list, i), error);
    }
    return read &&
           (reader->policy->trigger_count > 0 || reader->policy->target_percent > 0 ||
            node_fail(list, error, "only kafka and cpu triggers are modelled, and there is none"));
}

/* A trigger's key that stands by itself is for every Kafka trigger, and makes one if need be. */
static bool read_for_all_triggers(ScalerReader *reader, const Node *entry, GError **error)
{
    ScalerPolicy *policy = reader->policy;
    if (policy->trigger_count == 0) {
        policy->triggers[policy->trigger_count++] = DEFAULT_LAG_TRIGGER;
    }
    bool read = true;
    for (int t = 0; read && t < policy->trigger_count; t++) {
        read = read_trigger_key(reader, entry, &policy->triggers[t], error);
    }
    return read;
}

static bool read_spec(ScalerReader *reader, const Node *spec, GError **error);

static bool read_entry(ScalerReader *reader, const Node *entry, GError **error)
{
    ScalerPolicy *policy = reader->policy;
    const char *name = entry->key;
    if (find_key(POLICY_KEYS, name)) {
        return read_field(entry, find_key(POLICY_KEYS, name), policy, error);
    }
    if (find_key(TRIGGER_KEYS, name) || g_str_equal(name, "topic")) {
        return read_for_all_triggers(reader, entry, error);
    }
    if (g_str_equal(name, "advanced") || g_str_equal(name, "horizontalPodAutoscalerConfig")) {
        return read_spec(reader, entry, error);
    }
    if (g_str_equal(name, "behavior")) {
        return read_behavior(entry, policy, error);
    }
    if (g_str_equal(name, "idleReplicaCount")) {
        policy->idles_at_zero = true;
        return g_str_equal(entry->text, "0") ||
               node_fail(entry, error, "KEDA supports only 0 here");
    }
    return g_strv_contains(STRUCTURED_KEYS, name) || skip_key(reader, entry, error);
}

/* The triggers come first, so that the order of the keys does not matter. */
static bool read_spec(ScalerReader *reader, const Node *spec, GError **error)
{
    const Node *triggers = node_get(spec, "triggers");
    bool read = check_map(spec, error) && (!triggers || read_triggers(reader, triggers, error));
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
            note_unmodelled(reader, annotation->key);
        }
    }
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

static bool check_policy(const Node *node, const ScalerPolicy *policy, GError **error)
{
    if (policy->min > policy->max) {
        return node_fail(node, error, "minReplicaCount (%.0f) is above maxReplicaCount (%.0f)",
                         policy->min, policy->max);
    }
    if (policy->trigger_count == 0 && policy->min == 0) {
        return node_fail(node, error,
                         "KEDA cannot scale to zero on utilisation alone; set minReplicaCount");
    }
    for (int t = 0; t < policy->trigger_count; t++) {
        const LagTrigger *trigger = &policy->triggers[t];
        if (trigger->limit_to_lagging && (trigger->allow_idle || trigger->even_partitions)) {
            return node_fail(node, error, "KEDA refuses limitToPartitionsWithLag together with %s",
                             trigger->allow_idle ? "allowIdleConsumers"
                                                 : "ensureEvenDistributionOfPartitions");
        }
    }
    return true;
}

bool config_read_scaler(const Node *node, Settings *settings, GError **error)
{
    ScalerPolicy *policy = &settings->scaler;
    g_autoptr(GPtrArray) unmodelled = words_new();
    ScalerReader reader = {.policy = policy, .unmodelled = unmodelled};
    bool is_text = node->kind == NODE_TEXT;
    if (g_str_equal(node->text, "none")) {
        *policy = (ScalerPolicy){0};
        settings->unmodelled = NULL;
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
    if (policy->trigger_count == 0 && policy->target_percent == 0) {
        policy->triggers[policy->trigger_count++] = DEFAULT_LAG_TRIGGER;
    }
    g_autofree char *names = words_list(unmodelled, unmodelled->len);
    settings->unmodelled = unmodelled->len > 0 ? g_intern_string(names) : NULL;
    return check_policy(node, policy, error);
}
