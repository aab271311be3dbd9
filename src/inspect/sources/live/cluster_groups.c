#include "inspect/sources/live/cluster_groups.h"

#include <dlfcn.h>
#include <string.h>

#include "inspect/sources/live/saved_snapshots.h"

enum {
    FIRST_WITH_KIP848 = 0x020A0000,
    GROUP_TYPE_CONSUMER = 1, /* rd_kafka_consumer_group_type_t, which older headers lack. */
};

/* A function of a later librdkafka, or NULL. It is found at run time so that a newer library can be
 * used without a new build. */
static void *newer_function(const char *name)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    void *function = dlsym(program, name);
    dlclose(program);
    return function;
}

static void add_listed(json_t *listed, const rd_kafka_event_t *answer)
{
    size_t count = 0;
    const rd_kafka_ConsumerGroupListing_t **groups =
        rd_kafka_ListConsumerGroups_result_valid(answer, &count);
    for (size_t i = 0; i < count; i++) {
        rd_kafka_consumer_group_state_t state = rd_kafka_ConsumerGroupListing_state(groups[i]);
        json_object_set_new(listed, rd_kafka_ConsumerGroupListing_group_id(groups[i]),
                            json_string(rd_kafka_consumer_group_state_name(state)));
    }
}

json_t *cluster_list_groups(Cluster *cluster, bool *is_whole, GError **error)
{
    g_autoptr(rd_kafka_AdminOptions_t) options = cluster_options(cluster, NULL);
    rd_kafka_ListConsumerGroups(cluster->client, options, cluster->answers);
    g_autoptr(rd_kafka_event_t) answer = cluster_await(cluster);
    json_auto_t *listed = json_object();
    rd_kafka_resp_err_t code = rd_kafka_event_error(answer);
    if (!code) {
        add_listed(listed, answer);
        size_t count = 0;
        const rd_kafka_error_t **failures =
            rd_kafka_ListConsumerGroups_result_errors(answer, &count);
        code = count ? rd_kafka_error_code(failures[0]) : code;
    }
    if (code && json_object_size(listed) == 0) {
        cluster_fail(cluster, "list the groups", code, error);
        return NULL;
    }
    *is_whole = !code;
    return json_incref(listed);
}

static json_t *assignment_to_json(const rd_kafka_MemberAssignment_t *assignment)
{
    const rd_kafka_topic_partition_list_t *partitions =
        assignment ? rd_kafka_MemberAssignment_partitions(assignment) : NULL;
    json_t *by_topic = json_object();
    for (int i = 0; partitions && i < partitions->cnt; i++) {
        const char *topic = partitions->elems[i].topic;
        if (!json_object_get(by_topic, topic)) {
            json_object_set_new(by_topic, topic, json_array());
        }
        json_array_append_new(json_object_get(by_topic, topic),
                              json_integer(partitions->elems[i].partition));
    }
    return by_topic;
}

static json_t *member_to_json(const rd_kafka_MemberDescription_t *member, bool has_target)
{
    const rd_kafka_MemberAssignment_t *(*target_of)(const rd_kafka_MemberDescription_t *) =
        has_target ? newer_function("rd_kafka_MemberDescription_target_assignment") : NULL;
    return json_pack("{ss ss* ss* ss* so so*}", "id",
                     rd_kafka_MemberDescription_consumer_id(member), "instance_id",
                     rd_kafka_MemberDescription_group_instance_id(member), "host",
                     rd_kafka_MemberDescription_host(member), "client_id",
                     rd_kafka_MemberDescription_client_id(member), "assignment",
                     assignment_to_json(rd_kafka_MemberDescription_assignment(member)), "target",
                     target_of ? assignment_to_json(target_of(member)) : NULL);
}

static void set_unread(json_t *group, rd_kafka_resp_err_t code)
{
    const char *reason = code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED
                             ? FINDING_KINDS[KIND_GROUP_NOT_PERMITTED].id
                         : code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED
                             ? FINDING_KINDS[KIND_TOPIC_NOT_PERMITTED].id
                             : rd_kafka_err2str(code);
    if (!json_object_get(group, "unread")) {
        json_object_set_new(group, "unread", json_string(reason));
    }
}

/* An old library describes a KIP-848 group as Dead, though the broker has just listed it. */
static void describe_dead(json_t *group, const char *listed_state)
{
    if (g_strcmp0(listed_state, "Empty") == 0) {
        json_object_set_new(group, "state", json_string(listed_state));
        json_object_set_new(group, "members", json_array());
    } else {
        bool too_old = listed_state && rd_kafka_version() < FIRST_WITH_KIP848;
        json_object_set_new(group, "unread",
                            json_string(too_old ? FINDING_KINDS[KIND_NEEDS_NEWER_LIBRDKAFKA].id
                                                : FINDING_KINDS[KIND_NO_SUCH_GROUP].id));
    }
}

static void describe(json_t *group, const rd_kafka_ConsumerGroupDescription_t *description,
                     const char *listed_state)
{
    const rd_kafka_error_t *failure = rd_kafka_ConsumerGroupDescription_error(description);
    rd_kafka_resp_err_t code = failure ? rd_kafka_error_code(failure) : RD_KAFKA_RESP_ERR_NO_ERROR;
    rd_kafka_consumer_group_state_t state = rd_kafka_ConsumerGroupDescription_state(description);
    if (code == RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND ||
        (!code && state == RD_KAFKA_CONSUMER_GROUP_STATE_DEAD)) {
        describe_dead(group, listed_state);
        return;
    }
    if (code) {
        set_unread(group, code);
        return;
    }
    int (*type_of)(const rd_kafka_ConsumerGroupDescription_t *) =
        newer_function("rd_kafka_ConsumerGroupDescription_type");
    bool kip848 = type_of && type_of(description) == GROUP_TYPE_CONSUMER;
    json_t *members = json_array();
    for (size_t m = 0; m < rd_kafka_ConsumerGroupDescription_member_count(description); m++) {
        json_array_append_new(
            members,
            member_to_json(rd_kafka_ConsumerGroupDescription_member(description, m), kip848));
    }
    /* librdkafka has no name for the two states in which a KIP-848 group rebalances. */
    bool unnamed = kip848 && state == RD_KAFKA_CONSUMER_GROUP_STATE_UNKNOWN;
    const rd_kafka_Node_t *node = rd_kafka_ConsumerGroupDescription_coordinator(description);
    json_object_update_new(
        group,
        json_pack("{ss ss ss* so* so}", "state",
                  unnamed ? "Reconciling" : rd_kafka_consumer_group_state_name(state), "protocol",
                  kip848 ? "consumer" : "classic", "assignor",
                  rd_kafka_ConsumerGroupDescription_partition_assignor(description), "coordinator",
                  node ? json_sprintf("%s:%d (%d)", rd_kafka_Node_host(node),
                                      rd_kafka_Node_port(node), rd_kafka_Node_id(node))
                       : NULL,
                  "members", members));
}

static void add_commits(json_t *group, const rd_kafka_group_result_t *result)
{
    const rd_kafka_error_t *failure = rd_kafka_group_result_error(result);
    if (failure && rd_kafka_error_code(failure)) {
        set_unread(group, rd_kafka_error_code(failure));
        return;
    }
    json_t *committed = json_object();
    const rd_kafka_topic_partition_list_t *partitions = rd_kafka_group_result_partitions(result);
    for (int i = 0; partitions && i < partitions->cnt; i++) {
        const rd_kafka_topic_partition_t *partition = &partitions->elems[i];
        if (partition->offset >= 0) {
            partition_map_set(committed, partition->topic, partition->partition,
                              json_integer(partition->offset));
        }
    }
    json_object_set_new(group, "committed", committed);
}

static void request_description(Cluster *cluster, const char *name,
                                const rd_kafka_AdminOptions_t *options)
{
    rd_kafka_DescribeConsumerGroups(cluster->client, &name, 1, options, cluster->answers);
}

static void request_commits(Cluster *cluster, const char *name,
                            const rd_kafka_AdminOptions_t *options)
{
    rd_kafka_ListConsumerGroupOffsets_t *request =
        rd_kafka_ListConsumerGroupOffsets_new(name, NULL);
    rd_kafka_ListConsumerGroupOffsets(cluster->client, &request, 1, options, cluster->answers);
    rd_kafka_ListConsumerGroupOffsets_destroy(request);
}

/* All the requests go out before any answer is awaited, so distance costs one round trip. */
static void ask_each(Cluster *cluster, json_t *listed, json_t *groups,
                     void (*request)(Cluster *, const char *, const rd_kafka_AdminOptions_t *))
{
    const char *name = NULL;
    json_t *group = NULL;
    json_object_foreach(groups, name, group)
    {
        g_autoptr(rd_kafka_AdminOptions_t) options = cluster_options(cluster, (void *)name);
        request(cluster, name, options);
    }
    for (size_t i = 0; i < json_object_size(groups); i++) {
        g_autoptr(rd_kafka_event_t) answer = cluster_await(cluster);
        name = rd_kafka_event_opaque(answer);
        group = json_object_get(groups, name);
        size_t count = 0;
        if (rd_kafka_event_error(answer)) {
            set_unread(group, rd_kafka_event_error(answer));
        } else if (request == request_description) {
            describe(group, rd_kafka_DescribeConsumerGroups_result_groups(answer, &count)[0],
                     json_string_value(json_object_get(listed, name)));
        } else {
            add_commits(group, rd_kafka_ListConsumerGroupOffsets_result_groups(answer, &count)[0]);
        }
    }
}

json_t *cluster_read_groups(Cluster *cluster, json_t *listed)
{
    json_t *groups = json_object();
    const char *name = NULL;
    json_t *state = NULL;
    json_object_foreach(listed, name, state)
    {
        json_object_set_new(groups, name, json_object());
    }
    ask_each(cluster, listed, groups, request_description);
    ask_each(cluster, listed, groups, request_commits);
    return groups;
}

/* Bytes in Kafka's wire format. Reading past their end clears `whole`. */
typedef struct {
    const guint8 *at;
    size_t left;
    bool whole;
} Wire;

static const guint8 *take_bytes(Wire *wire, int64_t count)
{
    size_t size = (size_t)MAX(count, 0);
    wire->whole &= size <= wire->left;
    if (!wire->whole) {
        return NULL;
    }
    wire->at += size;
    wire->left -= size;
    return wire->at - size;
}

static int64_t take_integer(Wire *wire, int size)
{
    const guint8 *bytes = take_bytes(wire, size);
    int64_t value = bytes && bytes[0] >= 0x80 ? -1 : 0;
    for (int i = 0; bytes && i < size; i++) {
        value = value * 256 + bytes[i];
    }
    return value;
}

/* NULL for a null or empty string. */
static json_t *take_string(Wire *wire)
{
    int64_t length = take_integer(wire, 2);
    const guint8 *bytes = take_bytes(wire, length);
    return bytes && length > 0 && !memchr(bytes, 0, length)
               ? json_stringn((const char *)bytes, length)
               : NULL;
}

void member_add_subscription(json_t *member, const void *bytes, size_t size)
{
    enum {
        FIRST_VERSION_WITH_RACK = 3,
    };
    Wire wire = {bytes, size, bytes != NULL};
    int64_t version = take_integer(&wire, 2);
    json_auto_t *topics = json_array();
    for (int64_t count = take_integer(&wire, 4); wire.whole && count > 0; count--) {
        json_array_append_new(topics, take_string(&wire));
    }
    if (wire.whole) {
        json_object_set(member, "subscription", topics);
    }
    if (version < FIRST_VERSION_WITH_RACK) {
        return;
    }
    /* The assignor's data, the partitions owned and the generation come before the rack. */
    take_bytes(&wire, take_integer(&wire, 4));
    for (int64_t count = take_integer(&wire, 4); wire.whole && count > 0; count--) {
        json_decref(take_string(&wire));
        take_bytes(&wire, 4 * take_integer(&wire, 4));
    }
    take_integer(&wire, 4);
    json_object_set_new(member, "rack", take_string(&wire));
}

static void add_group_subscriptions(json_t *members, const struct rd_kafka_group_info *info)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (int m = 0; m < info->member_cnt; m++) {
        g_hash_table_insert(by_id, info->members[m].member_id, &info->members[m]);
    }
    size_t index = 0;
    json_t *member = NULL;
    json_array_foreach(members, index, member)
    {
        const struct rd_kafka_group_member_info *joined =
            g_hash_table_lookup(by_id, json_string_value(json_object_get(member, "id")));
        if (joined) {
            member_add_subscription(member, joined->member_metadata, joined->member_metadata_size);
        }
    }
}

/* Only librdkafka's older call for describing groups gives the bytes that members joined with. */
void cluster_add_subscriptions(Cluster *cluster, json_t *groups)
{
    const char *only =
        json_object_size(groups) == 1 ? json_object_iter_key(json_object_iter(groups)) : NULL;
    const struct rd_kafka_group_list *list = NULL;
    rd_kafka_list_groups(cluster->client, only, &list, REQUEST_TIMEOUT_MS);
    for (int g = 0; list && g < list->group_cnt; g++) {
        json_t *group = json_object_get(groups, list->groups[g].group);
        add_group_subscriptions(json_object_get(group, "members"), &list->groups[g]);
    }
    g_clear_pointer(&list, rd_kafka_group_list_destroy);
}
