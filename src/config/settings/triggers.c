#include "config/settings/triggers.h"

#include <stddef.h>
#include <string.h>

#include "config/settings/promql.h"
#include "config/yaml/values.h"
#include "io/words.h"

#define MAX_THRESHOLD 1000000000000

enum {
    LONGEST_QUERY_SHOWN = 80,
};

const ScalerKey KAFKA_TRIGGER_KEYS[] = {
    {"lagThreshold", offsetof(Trigger, threshold), 1, MAX_THRESHOLD},
    {"activationLagThreshold", offsetof(Trigger, activation), 0, MAX_THRESHOLD},
    {"allowIdleConsumers", offsetof(Trigger, allow_idle), 0, 0},
    {"limitToPartitionsWithLag", offsetof(Trigger, limit_to_lagging), 0, 0},
    {"excludePersistentLag", offsetof(Trigger, exclude_persistent), 0, 0},
    {"ensureEvenDistributionOfPartitions", offsetof(Trigger, even_partitions), 0, 0},
    {0},
};

/* These keys say what to scale and how to reach it, which changes no decision. */
static const char IRRELEVANT_KEYS[] =
    "^(scaleTargetRef|name|type|metadata|authenticationRef|bootstrapServers|consumerGroup|version|"
    "fullMetadata|sasl\\w*|tls|unsafeSsl|aws\\w*|containerName|restoreToOriginalReplicaCount|"
    "serverAddress|metricName|namespace|customHeaders|authModes|timeout|ignoreNullValues|"
    "queryParameters|identityOwner|cortexOrgID)(FromEnv)?$";

/* These matter only while a metric cannot be read, or before the group's first commit. */
static const char *const HARMLESS_KEYS[] = {"fallback", "offsetResetPolicy",
                                            "scaleToZeroOnInvalidOffset", NULL};
static const char *const DECISIVE_KEYS[] = {"scalingModifiers", "partitionLimitation", NULL};

/* The keys that say what a trigger measures, and those that are written back from its fields. */
static const char *const MEANING_KEYS[] = {"query", "start", "end", "timezone", NULL};
static const char *const FIELD_KEYS[] = {
    "topic", "threshold", "activationThreshold", "desiredReplicas",  "value",
    "type",  "metadata",  "metricType",          "useCachedMetrics", NULL};

const ScalerKey *scaler_key_named(const ScalerKey *keys, const char *name)
{
    while (keys->key && !g_str_equal(keys->key, name)) {
        keys++;
    }
    return keys->key ? keys : NULL;
}

bool scaler_read_whole(const Node *node, int64_t min, int64_t max, double *number, GError **error)
{
    int64_t whole = 0;
    bool read = value_whole(node, node->text, min, max, &whole, error);
    *number = (double)whole;
    return read;
}

/* KEDA takes all of Go's spellings of a truth. */
bool scaler_read_key(const Node *node, const ScalerKey *key, void *owner, GError **error)
{
    if (key->max > 0) {
        return scaler_read_whole(node, key->min, key->max, G_STRUCT_MEMBER_P(owner, key->offset),
                                 error);
    }
    G_STRUCT_MEMBER(bool, owner, key->offset) =
        g_regex_match_simple("(?i)^(1|t|true)$", node->text, 0, 0);
    return g_regex_match_simple("(?i)^([01tf]|true|false)$", node->text, 0, 0) ||
           node_fail_unknown(node, "value", node->text, (const char *[]){"false", "true", NULL},
                             error);
}

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        g_ptr_array_add(names, g_strdup(name));
    }
}

void scaler_leave_out(ScalerReader *reader, const char *name, bool is_decisive)
{
    add_once(reader->unmodelled, name);
    if (is_decisive) {
        add_once(reader->decisive, name);
    }
}

bool scaler_skip_key(ScalerReader *reader, const Node *entry)
{
    bool is_empty = entry->kind == NODE_TEXT ? !*entry->text : node_size(entry) == 0;
    if ((reader->in_file && is_empty) || g_regex_match_simple(IRRELEVANT_KEYS, entry->key, 0, 0)) {
        return true;
    }
    bool is_decisive = g_strv_contains(DECISIVE_KEYS, entry->key);
    scaler_leave_out(reader, entry->key, is_decisive);
    return reader->in_file || is_decisive || g_strv_contains(HARMLESS_KEYS, entry->key);
}

static const char *with_line(const char *lines, const Node *entry)
{
    g_autoptr(GString) text = g_string_new(lines);
    node_append_entry(text, entry);
    return g_intern_string(g_string_append_c(text, '\n')->str);
}

static bool is_secret(const Node *entry)
{
    return g_regex_match_simple("(?i)(password|token|secret|key|headers|parameters)$", entry->key,
                                0, 0) ||
           g_regex_match_simple("://[^/]*@", entry->text, 0, 0);
}

/* Keeps what is needed to write the trigger back. Results are shared, so no secret is kept. */
static bool keep_lines(ScalerReader *reader, const Node *node, Trigger *trigger, GError **error)
{
    const Node *metadata = node_get(node, "metadata");
    for (guint i = 0; i < node_size(node); i++) {
        if (!g_strv_contains(FIELD_KEYS, node_item(node, i)->key)) {
            trigger->outer_lines = with_line(trigger->outer_lines, node_item(node, i));
        }
    }
    for (guint i = 0; i < node_size(metadata); i++) {
        const Node *entry = node_item(metadata, i);
        if (g_strv_contains(MEANING_KEYS, entry->key)) {
            trigger->meaning_lines = with_line(trigger->meaning_lines, entry);
        } else if (g_strv_contains(FIELD_KEYS, entry->key) ||
                   scaler_key_named(KAFKA_TRIGGER_KEYS, entry->key)) {
            continue;
        } else if (!scaler_skip_key(reader, entry)) {
            return node_fail(entry, error, "a %s trigger has no such key", trigger->type);
        } else if (is_secret(entry)) {
            reader->policy->holds_secret = true;
        } else {
            trigger->connection_lines = with_line(trigger->connection_lines, entry);
        }
    }
    return true;
}

static bool read_kafka_key(const Node *entry, Trigger *trigger, GError **error)
{
    const ScalerKey *key = scaler_key_named(KAFKA_TRIGGER_KEYS, entry->key);
    if (g_str_equal(entry->key, "topic")) {
        trigger->topic = *entry->text ? g_intern_string(entry->text) : NULL;
    }
    int chosen = 0;
    if (g_str_equal(entry->key, "offsetResetPolicy") && *entry->text) {
        return value_choice(entry, entry->text, "policy",
                            (const char *[]){"earliest", "latest", NULL}, &chosen, error);
    }
    return !key || !*entry->text || scaler_read_key(entry, key, trigger, error);
}

static bool read_kafka(const ScalerReader *reader, const Node *metadata, Trigger *trigger,
                       GError **error)
{
    trigger->threshold = DEFAULT_KAFKA_TRIGGER.threshold;
    for (guint i = 0; i < node_size(metadata); i++) {
        if (!read_kafka_key(node_item(metadata, i), trigger, error)) {
            return false;
        }
    }
    bool is_apache = g_str_equal(trigger->type, "apache-kafka");
    if (!is_apache && trigger->topic && strchr(trigger->topic, ',')) {
        return node_fail(node_get(metadata, "topic"), error,
                         "KEDA's kafka trigger takes one topic; apache-kafka takes a list");
    }
    bool needs_topic = trigger->limit_to_lagging || (trigger->even_partitions && !is_apache);
    return !needs_topic || !reader->needs_triggers || trigger->topic ||
           node_get(metadata, "topicFromEnv") ||
           node_fail(metadata, error, "KEDA refuses %s without a topic",
                     trigger->limit_to_lagging ? "limitToPartitionsWithLag"
                                               : "ensureEvenDistributionOfPartitions");
}

static bool check_given(const Node *metadata, const char *const *keys, GError **error)
{
    for (; *keys; keys++) {
        if (!node_get(metadata, *keys) || !*node_get(metadata, *keys)->text) {
            return node_fail(metadata, error, "KEDA refuses this trigger without %s", *keys);
        }
    }
    return true;
}

static bool read_schedule(const Node *node, CronSchedule *schedule, GError **error)
{
    return cron_parse(node->text, schedule, error) || node_locate(node, error);
}

static bool read_cron(const Node *metadata, Trigger *trigger, GError **error)
{
    if (!check_given(metadata,
                     (const char *[]){"start", "end", "timezone", "desiredReplicas", NULL},
                     error)) {
        return false;
    }
    const Node *start = node_get(metadata, "start");
    const Node *end = node_get(metadata, "end");
    const Node *zone = node_get(metadata, "timezone");
    trigger->zone = cron_zone_named(zone->text);
    return (trigger->zone ||
            node_fail(zone, error,
                      "expected a time zone such as Europe/Berlin, from the package tzdata")) &&
           (!g_str_equal(start->text, end->text) ||
            node_fail(end, error, "KEDA refuses an end that is the same as the start")) &&
           read_schedule(start, &trigger->start, error) &&
           read_schedule(end, &trigger->end, error) &&
           scaler_read_whole(node_get(metadata, "desiredReplicas"), 1, INT32_MAX,
                             &trigger->threshold, error);
}

static bool read_prometheus(const Node *metadata, Trigger *trigger, GError **error)
{
    const Node *threshold = node_get(metadata, "threshold");
    const Node *activation = node_get(metadata, "activationThreshold");
    return check_given(metadata, (const char *[]){"threshold", NULL}, error) &&
           value_positive(threshold, threshold->text, MAX_THRESHOLD, &trigger->threshold, error) &&
           (!activation || value_number(activation, activation->text, 0, MAX_THRESHOLD,
                                        &trigger->activation, error));
}

/* A replay has nothing to say of CPU beyond the pod's request, which it takes for a full load. */
static bool read_percent(ScalerReader *reader, const Node *node, Trigger *trigger, GError **error)
{
    bool read = scaler_read_whole(node, 1, INT32_MAX, &trigger->threshold, error);
    if (trigger->threshold > 100) {
        scaler_leave_out(reader, "use of CPU beyond the pod's request", true);
    }
    return read;
}

static const char *metric_type(const Node *node, bool is_resource)
{
    const Node *old = is_resource ? node_get(node_get(node, "metadata"), "type") : NULL;
    const Node *given = node_get(node, "metricType") ? node_get(node, "metricType") : old;
    return given && *given->text ? given->text : is_resource ? "Utilization" : "AverageValue";
}

/* Sets the trigger's kind. Returns NULL, or else a name for a trigger that is not modelled. */
static char *classify(const Node *node, Trigger *trigger)
{
    const char *query = node_nearest(node_get(node, "metadata"), "query")->text;
    if (g_str_equal(trigger->type, "prometheus")) {
        g_autofree char *shown = words_shorten(query, LONGEST_QUERY_SHOWN);
        return promql_recognise(query, trigger)
                   ? NULL
                   : g_strdup_printf("the prometheus trigger on %s", shown);
    }
    if (g_str_equal(trigger->type, "cpu")) {
        trigger->kind = TRIGGER_CPU;
        return g_str_equal(metric_type(node, true), "Utilization")
                   ? NULL
                   : g_strdup("the cpu trigger on cores");
    }
    trigger->kind = g_str_equal(trigger->type, "cron") ? TRIGGER_CRON : TRIGGER_KAFKA;
    return g_strv_contains((const char *[]){"cron", "kafka", "apache-kafka", NULL}, trigger->type)
               ? NULL
               : g_strdup_printf("the %s trigger", trigger->type);
}

static bool read_metric_use(const Node *node, Trigger *trigger, GError **error)
{
    bool is_resource = g_str_equal(trigger->type, "cpu") || g_str_equal(trigger->type, "memory");
    const char *metric = metric_type(node, is_resource);
    const char *other = is_resource ? "Utilization" : "Value";
    trigger->is_total = g_str_equal(metric, "Value");
    trigger->is_cached =
        g_ascii_strcasecmp(node_nearest(node, "useCachedMetrics")->text, "true") == 0;
    if (!g_str_equal(metric, "AverageValue") && !g_str_equal(metric, other)) {
        return node_fail(node_nearest(node, "metricType"), error,
                         "KEDA takes AverageValue or %s for this trigger", other);
    }
    return !trigger->is_cached || !(is_resource || g_str_equal(trigger->type, "cron")) ||
           node_fail(node, error, "KEDA refuses useCachedMetrics for a %s trigger", trigger->type);
}

static Trigger *add_trigger(ScalerPolicy *policy, Trigger trigger, const Node *place,
                            GError **error)
{
    if (policy->trigger_count == MAX_TRIGGERS) {
        node_complain(place, error, "a scaler may have %d triggers", MAX_TRIGGERS);
        return NULL;
    }
    policy->triggers[policy->trigger_count] = trigger;
    return &policy->triggers[policy->trigger_count++];
}

static bool read_trigger(ScalerReader *reader, const Node *node, GError **error)
{
    const Node *type = node_get(node, "type");
    const Node *metadata = node_get(node, "metadata");
    if (!type || !metadata || metadata->kind != NODE_MAP) {
        return node_fail(node, error, "expected a trigger's type and metadata");
    }
    Trigger trigger = {.type = g_intern_string(type->text)};
    if (!read_metric_use(node, &trigger, error)) {
        return false;
    }
    g_autofree char *left_out = classify(node, &trigger);
    if (left_out) {
        scaler_leave_out(reader, left_out, true);
        return true;
    }
    bool read = trigger.kind == TRIGGER_KAFKA  ? read_kafka(reader, metadata, &trigger, error)
                : trigger.kind == TRIGGER_CRON ? read_cron(metadata, &trigger, error)
                : trigger.kind == TRIGGER_CPU
                    ? read_percent(reader, node_nearest(metadata, "value"), &trigger, error)
                    : read_prometheus(metadata, &trigger, error);
    return read && keep_lines(reader, node, &trigger, error) &&
           add_trigger(reader->policy, trigger, node, error);
}

bool triggers_read(ScalerReader *reader, const Node *list, GError **error)
{
    if (list->kind != NODE_LIST || node_size(list) == 0) {
        return node_fail(list, error, "expected a list of triggers");
    }
    reader->policy->trigger_count = 0;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < node_size(list); i++) {
        const Node *name = node_get(node_item(list, i), "name");
        if (name && *name->text && !g_hash_table_add(names, (char *)name->text)) {
            return node_fail(name, error, "KEDA refuses two triggers of one name");
        }
        if (!read_trigger(reader, node_item(list, i), error)) {
            return false;
        }
    }
    g_autofree char *left_out = words_list(reader->decisive, reader->decisive->len);
    return reader->policy->trigger_count > 0 ||
           node_fail(list, error,
                     "a replay cannot model %s, and there is no other. It models kafka, cron and "
                     "cpu triggers, and prometheus ones on lag or on a rate of records",
                     left_out);
}

bool triggers_read_kafka_key(ScalerReader *reader, const Node *entry, GError **error)
{
    ScalerPolicy *policy = reader->policy;
    bool read = scaler_find_trigger(policy, TRIGGER_KAFKA) ||
                add_trigger(policy, DEFAULT_KAFKA_TRIGGER, entry, error);
    for (Trigger *trigger = policy->triggers;
         read && trigger < policy->triggers + policy->trigger_count; trigger++) {
        if (trigger->kind == TRIGGER_KAFKA) {
            read = read_kafka_key(entry, trigger, error);
            trigger->type =
                trigger->topic && strchr(trigger->topic, ',') ? "apache-kafka" : trigger->type;
        }
    }
    return read;
}

bool triggers_read_utilisation(ScalerReader *reader, const Node *percent, GError **error)
{
    ScalerPolicy *policy = reader->policy;
    const Trigger *known = scaler_find_trigger(policy, TRIGGER_CPU);
    Trigger *trigger =
        known ? &policy->triggers[known - policy->triggers]
              : add_trigger(policy, (Trigger){.kind = TRIGGER_CPU, .type = "cpu"}, percent, error);
    return trigger && read_percent(reader, percent, trigger, error);
}
