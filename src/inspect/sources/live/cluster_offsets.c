#include "inspect/sources/live/cluster_offsets.h"

#include <math.h>

#include "inspect/group/real_group.h"

enum {
    /* librdkafka matches the answers to the request in quadratic time. */
    PARTITIONS_PER_REQUEST = 2000,
    ATTEMPTS = 4,
    FIRST_BACKOFF_MS = 100,
    /* These bound what the search for ages asks of the brokers. */
    MOST_AGES = 2000,
    MOST_AGES_IN_PARTITION = 8,
    HALVINGS = 14,
};

static const double YOUNGEST_MS = 1e3;
static const double OLDEST_MS = 90 * 86400e3;

typedef struct {
    const char *topic;
    int32_t partition;
    int64_t ask; /* A time, or one of librdkafka's names for a log's start and end. */
    int64_t
        offset; /* NO_NUMBER until it is answered; RD_KAFKA_OFFSET_END if no record is that late. */
    bool is_refused;
} OffsetQuery;

static int32_t leader_of(const Cluster *cluster, const OffsetQuery *query)
{
    const rd_kafka_metadata_topic_t *topic = g_hash_table_lookup(cluster->topics, query->topic);
    int count = topic ? topic->partition_cnt : 0;
    /* A broker may list partitions in any order, but mostly does so by number. */
    for (int i = 0; i < count; i++) {
        const rd_kafka_metadata_partition_t *listed =
            &topic->partitions[(query->partition + i) % count];
        if (listed->id == query->partition) {
            return listed->leader;
        }
    }
    return NOT_SHOWN;
}

/* Returns librdkafka's verdict on the request as a whole. */
static rd_kafka_resp_err_t send_queries(rd_kafka_t *client, OffsetQuery **queries, guint count)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)count);
    for (guint i = 0; i < count; i++) {
        rd_kafka_topic_partition_list_add(list, queries[i]->topic, queries[i]->partition)->offset =
            queries[i]->ask;
    }
    rd_kafka_resp_err_t code = rd_kafka_offsets_for_times(client, list, REQUEST_TIMEOUT_MS);
    for (guint i = 0; !code && i < count; i++) {
        const rd_kafka_topic_partition_t *answer = &list->elems[i];
        queries[i]->is_refused = answer->err == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
        queries[i]->offset =
            answer->err || (answer->offset < 0 && queries[i]->ask < 0) ? NO_NUMBER : answer->offset;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return code;
}

static rd_kafka_resp_err_t send_in_batches(rd_kafka_t *client, const GPtrArray *queries)
{
    rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR_NO_ERROR;
    for (guint first = 0; !code && first < queries->len; first += PARTITIONS_PER_REQUEST) {
        code = send_queries(client, (OffsetQuery **)queries->pdata + first,
                            MIN(PARTITIONS_PER_REQUEST, queries->len - first));
    }
    return code;
}

/* Those that are unanswered and that this broker leads, or with NOT_SHOWN that any broker does. */
static GPtrArray *open_queries(const Cluster *cluster, GArray *queries, int32_t broker)
{
    GPtrArray *open = g_ptr_array_new();
    for (guint i = 0; i < queries->len; i++) {
        OffsetQuery *query = &g_array_index(queries, OffsetQuery, i);
        int32_t leader = query->offset == NO_NUMBER && !query->is_refused
                             ? leader_of(cluster, query)
                             : NOT_SHOWN;
        if (leader >= 0 && (broker == NOT_SHOWN || leader == broker) &&
            !g_hash_table_contains(cluster->silent_brokers, GINT_TO_POINTER(leader))) {
            g_ptr_array_add(open, query);
        }
    }
    return open;
}

/* A request fails as a whole. After a failure the leaders are therefore read again, and each is
 * asked apart, so that one that is down costs only its own partitions. No partition may be asked
 * for twice. */
static void ask_leaders(Cluster *cluster, rd_kafka_t *client, GArray *queries)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        g_autoptr(GPtrArray) open = open_queries(cluster, queries, NOT_SHOWN);
        if (open->len == 0) {
            return;
        }
        if (attempt == 0) {
            send_in_batches(client, open);
            continue;
        }
        g_usleep((gulong)G_TIME_SPAN_MILLISECOND * FIRST_BACKOFF_MS << attempt);
        cluster_refresh(cluster, NULL);
        for (int b = 0; b < cluster->metadata->broker_cnt; b++) {
            int32_t id = cluster->metadata->brokers[b].id;
            g_autoptr(GPtrArray) own = open_queries(cluster, queries, id);
            rd_kafka_resp_err_t code = send_in_batches(client, own);
            if (code == RD_KAFKA_RESP_ERR__TIMED_OUT || (code && attempt == ATTEMPTS - 1)) {
                g_hash_table_add(cluster->silent_brokers, GINT_TO_POINTER(id));
            }
        }
    }
}

/* Where no record is as late as a time that is asked for, the answer is that of `wanted`. */
static json_t *map_offsets(Cluster *cluster, rd_kafka_t *client, json_t *wanted, int64_t ask)
{
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(OffsetQuery));
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(wanted, name, unused)
    {
        const rd_kafka_metadata_topic_t *topic = g_hash_table_lookup(cluster->topics, name);
        for (int32_t p = 0; client && topic && p < topic->partition_cnt; p++) {
            g_array_append_vals(queries, &(OffsetQuery){name, p, ask, NO_NUMBER, false}, 1);
        }
    }
    ask_leaders(cluster, client, queries);
    json_t *map = json_object();
    for (guint i = 0; i < queries->len; i++) {
        OffsetQuery query = g_array_index(queries, OffsetQuery, i);
        json_t *end = query.offset == RD_KAFKA_OFFSET_END
                          ? json_array_get(json_object_get(wanted, query.topic), query.partition)
                          : NULL;
        partition_map_set(map, query.topic, query.partition,
                          query.offset >= 0 ? json_integer(query.offset)
                          : end             ? json_incref(end)
                                            : json_null());
    }
    return map;
}

json_t *cluster_log_ends(Cluster *cluster, json_t *wanted)
{
    return map_offsets(cluster, cluster->client, wanted, RD_KAFKA_OFFSET_END);
}

json_t *cluster_log_starts(Cluster *cluster, json_t *wanted)
{
    return map_offsets(cluster, cluster->client, wanted, RD_KAFKA_OFFSET_BEGINNING);
}

json_t *cluster_stable_ends(Cluster *cluster, json_t *wanted)
{
    return json_object_size(wanted) > 0
               ? map_offsets(cluster, cluster_stable_client(cluster), wanted, RD_KAFKA_OFFSET_END)
               : json_object();
}

json_t *cluster_offsets_at(Cluster *cluster, json_t *ends, int64_t time_ms)
{
    return map_offsets(cluster, cluster->client, ends, time_ms);
}

/* The record's age lies between these two. */
typedef struct {
    const WaitingRecord *record;
    double least_ms;
    double most_ms;
} AgeSearch;

static double middle_age(const AgeSearch *search)
{
    return sqrt(search->least_ms * search->most_ms);
}

/* To fetch a record would take the permission to Read. A search by timestamp finds its age without.
 */
static void search_ages(Cluster *cluster, GArray *searches)
{
    g_autoptr(GArray) queries =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(OffsetQuery)), searches->len);
    for (int halving = 0; halving < HALVINGS; halving++) {
        for (guint i = 0; i < searches->len; i++) {
            const AgeSearch *search = &g_array_index(searches, AgeSearch, i);
            int64_t now = json_integer_value(json_object_get(search->record->group, "time_ms"));
            g_array_index(queries, OffsetQuery, i) =
                (OffsetQuery){search->record->topic, search->record->partition,
                              now - llround(middle_age(search)), NO_NUMBER, false};
        }
        ask_leaders(cluster, cluster->client, queries);
        for (guint i = searches->len; i-- > 0;) {
            AgeSearch *search = &g_array_index(searches, AgeSearch, i);
            int64_t offset = g_array_index(queries, OffsetQuery, i).offset;
            bool is_older = offset == RD_KAFKA_OFFSET_END || offset > search->record->offset;
            *(is_older ? &search->least_ms : &search->most_ms) = middle_age(search);
            if (offset == NO_NUMBER) {
                g_array_remove_index(searches, i);
                g_array_remove_index(queries, i);
            }
        }
    }
}

static void record_age(const AgeSearch *search)
{
    json_t *group = search->record->group;
    if (!json_object_get(group, "ages_ms")) {
        json_object_set_new(group, "ages_ms", json_object());
    }
    /* An age at either limit comes from a clock that is wrong. */
    if (search->least_ms > YOUNGEST_MS && search->most_ms < OLDEST_MS) {
        partition_map_set(json_object_get(group, "ages_ms"), search->record->topic,
                          search->record->partition, json_integer(llround(middle_age(search))));
    }
}

void cluster_add_ages(Cluster *cluster, const GArray *records)
{
    g_autofree bool *is_done = g_new0(bool, records->len + 1);
    for (int wave = 0, asked = 0; wave < MOST_AGES_IN_PARTITION; wave++) {
        g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GArray) searches = g_array_new(FALSE, FALSE, sizeof(AgeSearch));
        for (guint i = 0; i < records->len && asked < MOST_AGES; i++) {
            const WaitingRecord *record = &g_array_index(records, WaitingRecord, i);
            if (!is_done[i] && g_hash_table_add(taken, g_strdup_printf("%s %d", record->topic,
                                                                       record->partition))) {
                g_array_append_vals(searches, &(AgeSearch){record, YOUNGEST_MS, OLDEST_MS}, 1);
                is_done[i] = true;
                asked++;
            }
        }
        search_ages(cluster, searches);
        for (guint i = 0; i < searches->len; i++) {
            record_age(&g_array_index(searches, AgeSearch, i));
        }
    }
}
