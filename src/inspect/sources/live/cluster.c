#include "inspect/sources/live/cluster.h"

#include <assignbench/group.h>
#include <string.h>

#include "inspect/sources/live/client_properties.h"
#include "io/words.h"

enum {
    CONNECT_TIMEOUT_MS = 7000,
    CONNECT_STEP_MS = 100,
    TOPICS_PER_REQUEST = 200,
    FIRST_WITH_STRICT_SCRAM = 0x02060100,
};

/* These override the user's file. Like Kafka's own tool, lag counts records of open transactions.
 */
static const char *const FIXED_PROPERTIES[][2] = {
    {"allow.auto.create.topics", "false"},
    {"isolation.level", "read_uncommitted"},
    {"enable.sparse.connections", "false"},
    {"socket.nagle.disable", "true"},
};

static void note_complaint(G_GNUC_UNUSED rd_kafka_t *client, int code, const char *reason,
                           void *opaque)
{
    Cluster *cluster = opaque;
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
        cluster->all_down = true;
    } else if (cluster->complaint_code != RD_KAFKA_RESP_ERR__AUTHENTICATION) {
        g_free(cluster->complaint);
        cluster->complaint = g_strdup(reason);
        cluster->complaint_code = code;
    }
}

static bool uses(const Cluster *cluster, const char *property, const char *start)
{
    char value[64] = "";
    size_t size = sizeof value;
    rd_kafka_conf_get(rd_kafka_conf(cluster->client), property, value, &size);
    return g_str_has_prefix(value, start);
}

static bool fail_to_connect(const Cluster *cluster, GError **error)
{
    const char *cause = cluster->complaint ? cluster->complaint : "no broker answered in time";
    if (cluster->complaint_code == RD_KAFKA_RESP_ERR__AUTHENTICATION) {
        bool old_scram = rd_kafka_version() < FIRST_WITH_STRICT_SCRAM &&
                         uses(cluster, "sasl.mechanisms", "SCRAM");
        return fail_input(error, "cannot log in to %s: %s%s", cluster->address, cause,
                          old_scram ? "\nIf the password is right: Kafka 4 refuses SCRAM from "
                                      "librdkafka before 2.6.1, and this one is older."
                                    : "");
    }
    bool is_absent =
        strstr(cause, "refused") || cluster->complaint_code == RD_KAFKA_RESP_ERR__RESOLVE;
    return fail_unfinished(error, "cannot reach %s: %s\n%s", cluster->address, cause,
                           is_absent ? "Check the address, and that the broker is running."
                                     : "Check the address, and that --command-config has the "
                                       "security.protocol and certificates for that listener.");
}

static bool wait_for_a_broker(Cluster *cluster, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + CONNECT_TIMEOUT_MS * G_TIME_SPAN_MILLISECOND;
    int grace = 0;
    /* A name may have several addresses, which librdkafka tries in turn, so one failure is not the
     * last word. */
    while (g_get_monotonic_time() < deadline && grace < CONNECT_TIMEOUT_MS / 4 &&
           cluster->complaint_code != RD_KAFKA_RESP_ERR__AUTHENTICATION) {
        char *id = rd_kafka_clusterid(cluster->client, 0);
        if (id) {
            rd_kafka_mem_free(cluster->client, id);
            return true;
        }
        rd_kafka_poll(cluster->client, CONNECT_STEP_MS);
        grace += cluster->all_down ? CONNECT_STEP_MS : 0;
    }
    return fail_to_connect(cluster, error);
}

Cluster *cluster_connect(const char *address, const char *properties, GString *warnings,
                         GError **error)
{
    g_autoptr(rd_kafka_conf_t) conf = rd_kafka_conf_new();
    char cause[512] = "";
    rd_kafka_conf_set(conf, "client.id", "assignbench", cause, sizeof cause);
    if (properties && !client_properties_load(properties, conf, warnings, error)) {
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED_PROPERTIES); i++) {
        rd_kafka_conf_set(conf, FIXED_PROPERTIES[i][0], FIXED_PROPERTIES[i][1], cause,
                          sizeof cause);
    }
    rd_kafka_conf_set(conf, "bootstrap.servers", address, cause, sizeof cause);
    g_autoptr(Cluster) cluster = g_new(Cluster, 1);
    *cluster = (Cluster){.address = address,
                         .warnings = warnings,
                         .silent_brokers = g_hash_table_new(NULL, NULL),
                         .topics = g_hash_table_new(g_str_hash, g_str_equal)};
    rd_kafka_conf_set_opaque(conf, cluster);
    rd_kafka_conf_set_error_cb(conf, note_complaint);
    rd_kafka_conf_set_log_cb(conf, NULL);
    /* A consumer without a group.id can neither join a group nor commit. */
    cluster->client = rd_kafka_new(RD_KAFKA_CONSUMER, conf, cause, sizeof cause);
    if (!cluster->client) {
        (void)fail_input(error, "--command-config: %s", cause);
        return NULL;
    }
    conf = NULL;
    cluster->answers = rd_kafka_queue_new(cluster->client);
    return wait_for_a_broker(cluster, error) ? g_steal_pointer(&cluster) : NULL;
}

void cluster_free(Cluster *cluster)
{
    g_clear_pointer(&cluster->answers, rd_kafka_queue_destroy);
    g_clear_pointer(&cluster->client, rd_kafka_destroy);
    g_clear_pointer(&cluster->stable_client, rd_kafka_destroy);
    g_clear_pointer(&cluster->metadata, rd_kafka_metadata_destroy);
    g_hash_table_unref(cluster->topics);
    g_hash_table_unref(cluster->silent_brokers);
    g_free(cluster->complaint);
    g_free(cluster);
}

rd_kafka_AdminOptions_t *cluster_options(Cluster *cluster, void *opaque)
{
    char cause[256];
    rd_kafka_AdminOptions_t *options =
        rd_kafka_AdminOptions_new(cluster->client, RD_KAFKA_ADMIN_OP_ANY);
    rd_kafka_AdminOptions_set_request_timeout(options, REQUEST_TIMEOUT_MS, cause, sizeof cause);
    rd_kafka_AdminOptions_set_opaque(options, opaque);
    return options;
}

rd_kafka_event_t *cluster_await(Cluster *cluster)
{
    rd_kafka_event_t *answer = NULL;
    while (!answer) {
        answer = rd_kafka_queue_poll(cluster->answers, REQUEST_TIMEOUT_MS);
    }
    return answer;
}

bool cluster_fail(Cluster *cluster, const char *task, rd_kafka_resp_err_t code, GError **error)
{
    rd_kafka_poll(cluster->client, 0);
    bool is_local = code < RD_KAFKA_RESP_ERR__END && code != RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE;
    if (is_local && cluster->complaint) {
        return fail_unfinished(
            error,
            "cannot %s: %s\nEvery broker must be reachable at the address in its "
            "advertised.listeners.",
            task, cluster->complaint);
    }
    return fail_unfinished(error, "cannot %s: %s", task, rd_kafka_err2str(code));
}

void partition_map_set(json_t *map, const char *topic, int32_t partition, json_t *value)
{
    if (partition >= 0 && partition < AB_MAX_PARTITIONS && !json_object_get(map, topic)) {
        json_object_set_new(map, topic, json_array());
    }
    json_t *items = json_object_get(map, topic);
    while (items && partition < AB_MAX_PARTITIONS && (int32_t)json_array_size(items) <= partition) {
        json_array_append_new(items, json_null());
    }
    json_array_set_new(items, partition, value);
}

static void add_configs(json_t *all, const rd_kafka_ConfigResource_t *resource,
                        const char *const *keys)
{
    size_t count = 0;
    const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs(resource, &count);
    json_auto_t *values = json_object();
    for (size_t e = 0; e < count; e++) {
        const char *key = rd_kafka_ConfigEntry_name(entries[e]);
        if (g_strv_contains(keys, key)) {
            json_object_set_new(values, key, json_string(rd_kafka_ConfigEntry_value(entries[e])));
        }
    }
    if (json_object_size(values) > 0) {
        json_object_set(all, rd_kafka_ConfigResource_name(resource), values);
    }
}

/* Adds those keys of each of the named resources that the user may describe. */
static void describe_configs(Cluster *cluster, rd_kafka_ResourceType_t type, const GPtrArray *names,
                             const char *const *keys, json_t *all)
{
    g_autoptr(rd_kafka_AdminOptions_t) options = cluster_options(cluster, NULL);
    /* A request may name many topics, but only one broker. */
    guint batch = type == RD_KAFKA_RESOURCE_BROKER ? 1 : TOPICS_PER_REQUEST;
    for (guint first = 0; first < names->len; first += batch) {
        rd_kafka_ConfigResource_t *resources[TOPICS_PER_REQUEST];
        size_t count = MIN(batch, names->len - first);
        for (size_t i = 0; i < count; i++) {
            resources[i] = rd_kafka_ConfigResource_new(type, names->pdata[first + i]);
        }
        rd_kafka_DescribeConfigs(cluster->client, resources, count, options, cluster->answers);
        rd_kafka_ConfigResource_destroy_array(resources, count);
    }
    for (guint first = 0; first < names->len; first += batch) {
        g_autoptr(rd_kafka_event_t) answer = cluster_await(cluster);
        size_t count = 0;
        const rd_kafka_ConfigResource_t **resources =
            rd_kafka_event_error(answer)
                ? NULL
                : rd_kafka_DescribeConfigs_result_resources(answer, &count);
        for (size_t i = 0; i < count; i++) {
            add_configs(all, resources[i], keys);
        }
    }
}

/* librdkafka before 2.3 leaves racks out of the metadata, so they come from the brokers' configs.
 */
json_t *cluster_racks(Cluster *cluster)
{
    g_autoptr(GPtrArray) ids = words_new();
    for (int b = 0; b < cluster->metadata->broker_cnt; b++) {
        words_add(ids, "%d", cluster->metadata->brokers[b].id);
    }
    json_t *racks = json_object();
    describe_configs(cluster, RD_KAFKA_RESOURCE_BROKER, ids, (const char *[]){"broker.rack", NULL},
                     racks);
    const char *id = NULL;
    json_t *values = NULL;
    json_object_foreach(racks, id, values)
    {
        json_object_set(racks, id, json_object_get(values, "broker.rack"));
    }
    return racks;
}

json_t *cluster_topic_configs(Cluster *cluster, json_t *wanted)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(wanted, name, unused)
    {
        g_ptr_array_add(names, (gpointer)name);
    }
    json_t *configs = json_object();
    describe_configs(cluster, RD_KAFKA_RESOURCE_TOPIC, names,
                     (const char *[]){"retention.ms", "cleanup.policy", NULL}, configs);
    return configs;
}

rd_kafka_t *cluster_stable_client(Cluster *cluster)
{
    if (!cluster->stable_client) {
        char cause[512];
        rd_kafka_conf_t *conf = rd_kafka_conf_dup(rd_kafka_conf(cluster->client));
        rd_kafka_conf_set(conf, "isolation.level", "read_committed", cause, sizeof cause);
        cluster->stable_client = rd_kafka_new(RD_KAFKA_CONSUMER, conf, cause, sizeof cause);
    }
    return cluster->stable_client;
}

bool cluster_refresh(Cluster *cluster, GError **error)
{
    const rd_kafka_metadata_t *fresh = NULL;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(cluster->client, true, NULL, &fresh, REQUEST_TIMEOUT_MS);
    if (code) {
        return cluster_fail(cluster, "list the topics", code, error);
    }
    g_hash_table_remove_all(cluster->topics);
    g_clear_pointer(&cluster->metadata, rd_kafka_metadata_destroy);
    cluster->metadata = fresh;
    for (int t = 0; t < fresh->topic_cnt; t++) {
        g_hash_table_insert(cluster->topics, fresh->topics[t].topic, &fresh->topics[t]);
    }
    return true;
}
