#include "inspect/sources/live/cluster.h"

#include <assignbench/group.h>
#include <string.h>

#include "inspect/sources/live/client_properties.h"

enum {
    CONNECT_TIMEOUT_MS = 7000,
    CONNECT_STEP_MS = 100,
    /* librdkafka matches the answers to the request in quadratic time. */
    PARTITIONS_PER_REQUEST = 2000,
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
    *cluster = (Cluster){
        .address = address, .warnings = warnings, .silent_brokers = g_hash_table_new(NULL, NULL)};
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

/* librdkafka before 2.3 leaves racks out of the metadata, so they come from the brokers' configs.
 */
json_t *cluster_racks(Cluster *cluster, const rd_kafka_metadata_t *metadata)
{
    g_autoptr(rd_kafka_AdminOptions_t) options = cluster_options(cluster, NULL);
    for (int b = 0; b < metadata->broker_cnt; b++) {
        g_autofree char *id = g_strdup_printf("%d", metadata->brokers[b].id);
        rd_kafka_ConfigResource_t *broker =
            rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_BROKER, id);
        rd_kafka_DescribeConfigs(cluster->client, &broker, 1, options, cluster->answers);
        rd_kafka_ConfigResource_destroy(broker);
    }
    json_t *racks = json_object();
    for (int b = 0; b < metadata->broker_cnt; b++) {
        g_autoptr(rd_kafka_event_t) answer = cluster_await(cluster);
        size_t count = 0;
        const rd_kafka_ConfigResource_t **brokers =
            rd_kafka_event_error(answer)
                ? NULL
                : rd_kafka_DescribeConfigs_result_resources(answer, &count);
        const rd_kafka_ConfigEntry_t **entries =
            count ? rd_kafka_ConfigResource_configs(brokers[0], &count) : NULL;
        for (size_t e = 0; e < count; e++) {
            const char *value = rd_kafka_ConfigEntry_value(entries[e]);
            if (value && strcmp(rd_kafka_ConfigEntry_name(entries[e]), "broker.rack") == 0) {
                json_object_set_new(racks, rd_kafka_ConfigResource_name(brokers[0]),
                                    json_string(value));
            }
        }
    }
    return racks;
}

/* Asks for the ends of the partitions in `batch`, which one broker leads, and empties it. */
static bool fetch_ends(Cluster *cluster, rd_kafka_topic_partition_list_t *batch, json_t *ends)
{
    bool answered =
        !batch->cnt || !rd_kafka_offsets_for_times(cluster->client, batch, REQUEST_TIMEOUT_MS);
    for (int i = batch->cnt - 1; i >= 0; i--) {
        const rd_kafka_topic_partition_t *partition = &batch->elems[i];
        if (answered && !partition->err && partition->offset >= 0) {
            partition_map_set(ends, partition->topic, partition->partition,
                              json_integer(partition->offset));
        }
        rd_kafka_topic_partition_list_del_by_idx(batch, i);
    }
    return answered;
}

/* One request fails as a whole, so each broker is asked apart, and one that is down costs only its
 * own partitions. */
static bool fetch_ends_of_broker(Cluster *cluster, const rd_kafka_metadata_t *metadata,
                                 int32_t broker, json_t *ends)
{
    rd_kafka_topic_partition_list_t *batch = rd_kafka_topic_partition_list_new(0);
    bool answered = true;
    for (int t = 0; answered && t < metadata->topic_cnt; t++) {
        const rd_kafka_metadata_topic_t *topic = &metadata->topics[t];
        for (int p = 0; json_object_get(ends, topic->topic) && p < topic->partition_cnt; p++) {
            if (topic->partitions[p].leader == broker) {
                rd_kafka_topic_partition_list_add(batch, topic->topic, topic->partitions[p].id)
                    ->offset = RD_KAFKA_OFFSET_END;
            }
        }
        answered = batch->cnt < PARTITIONS_PER_REQUEST || fetch_ends(cluster, batch, ends);
    }
    answered = answered && fetch_ends(cluster, batch, ends);
    rd_kafka_topic_partition_list_destroy(batch);
    return answered;
}

json_t *cluster_log_ends(Cluster *cluster, const rd_kafka_metadata_t *metadata, json_t *wanted)
{
    json_t *ends = json_object();
    for (int t = 0; t < metadata->topic_cnt; t++) {
        const rd_kafka_metadata_topic_t *topic = &metadata->topics[t];
        if (json_object_get(wanted, topic->topic)) {
            partition_map_set(ends, topic->topic, topic->partition_cnt - 1, json_null());
        }
    }
    for (int b = 0; b < metadata->broker_cnt; b++) {
        int32_t id = metadata->brokers[b].id;
        /* To wait for it again for every batch of groups would take minutes. */
        if (!g_hash_table_contains(cluster->silent_brokers, GINT_TO_POINTER(id)) &&
            !fetch_ends_of_broker(cluster, metadata, id, ends)) {
            g_hash_table_add(cluster->silent_brokers, GINT_TO_POINTER(id));
            g_string_append_printf(
                cluster->warnings,
                "Broker %d did not give its log ends, so the lag of its partitions is not known.\n",
                id);
        }
    }
    return ends;
}
