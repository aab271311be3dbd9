#include "inspect/sources/live/session.h"

#include <string.h>

#include "inspect/sources/groups.h"
#include "inspect/sources/live/cluster_groups.h"
#include "inspect/sources/live/cluster_offsets.h"

enum {
    /* Few enough that their commits and log ends are of one moment, even from a slow broker. */
    GROUPS_PER_BATCH = 50,
    /* A record that waits this long has its age looked up. */
    OLD_RECORD_S = 12,
};

static json_t *list_groups(const Session *session, GError **error)
{
    bool is_whole = false;
    json_t *listed = NULL;
    for (int attempt = 1; !is_whole && attempt <= (session->watched ? 1 : LIST_ATTEMPTS);
         attempt++) {
        json_decref(listed);
        g_clear_error(error);
        listed = cluster_list_groups(session->cluster, &is_whole, error);
    }
    if (listed && !is_whole && !session->watched && !session->options->groups) {
        json_object_set_new(session->document, "lacks_groups", json_true());
        g_string_append(session->cluster->warnings,
                        "A broker did not list its groups, so some are missing.\n");
    }
    return listed;
}

/* The state of each group to read, by name. One that is wanted but not listed is asked for all the
 * same, to learn why. */
static json_t *choose_groups(Session *session, GError **error)
{
    const LiveOptions *options = session->options;
    json_auto_t *listed = list_groups(session, error);
    if (!listed) {
        return NULL;
    }
    if (!session->watched) {
        session->watched = options->groups ? json_object() : json_copy(listed);
        for (char **name = options->groups; name && *name; name++) {
            json_object_set(session->watched, *name, json_null());
        }
    }
    json_t *chosen = json_object();
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(session->watched, name, unused)
    {
        if (!group_is_ignored(options->ignored, name)) {
            json_object_set(chosen, name,
                            json_object_get(listed, name) ? json_object_get(listed, name)
                                                          : json_null());
        }
    }
    return chosen;
}

/* An object whose keys are the topics that the group holds or has committed on. */
static json_t *topics_of(json_t *group)
{
    json_t *topics = json_object();
    json_object_update(topics, json_object_get(group, "committed"));
    size_t index = 0;
    json_t *member = NULL;
    json_array_foreach(json_object_get(group, "members"), index, member)
    {
        json_object_update(topics, json_object_get(member, "assignment"));
        json_object_update(topics, json_object_get(member, "target"));
    }
    return topics;
}

/* Gives the group its part of a partition map. */
static void add_map(json_t *group, const char *key, json_t *map)
{
    json_auto_t *topics = topics_of(group);
    json_t *own = json_object();
    const char *topic = NULL;
    json_t *unused = NULL;
    json_object_foreach(topics, topic, unused)
    {
        json_object_set(own, topic, json_object_get(map, topic));
    }
    json_object_set_new(group, key, own);
}

/* A broker hides the topics that the user may not describe, except in members' assignments. */
static void note_hidden_topics(json_t *group)
{
    json_auto_t *topics = topics_of(group);
    const char *topic = NULL;
    json_t *unused = NULL;
    json_object_foreach(topics, topic, unused)
    {
        if (!json_object_get(json_object_get(group, "log_ends"), topic) &&
            !json_object_get(group, "unread") &&
            !json_object_get(json_object_get(group, "committed"), topic)) {
            json_object_set_new(group, "unread",
                                json_string(FINDING_KINDS[KIND_TOPIC_NOT_PERMITTED].id));
        }
    }
}

/* Log starts are read before the commits where the topics are known, and log ends after them. The
 * delay then makes no record seem lost, and no lag negative. */
static json_t *read_batch(Session *session, json_t *listed, json_t *starts)
{
    json_t *groups = cluster_read_groups(session->cluster, listed);
    gint64 now = g_get_monotonic_time() + session->clock_offset;
    json_auto_t *wanted = json_object();
    const char *name = NULL;
    json_t *group = NULL;
    json_object_foreach(groups, name, group)
    {
        json_object_update_new(wanted, topics_of(group));
    }
    json_auto_t *ends = cluster_log_ends(session->cluster, wanted);
    json_auto_t *own_starts =
        starts ? json_incref(starts) : cluster_log_starts(session->cluster, wanted);
    json_object_foreach(groups, name, group)
    {
        add_map(group, "log_ends", ends);
        add_map(group, "log_starts", own_starts);
        note_hidden_topics(group);
        json_object_set_new(group, "time_ms", json_integer(now / G_TIME_SPAN_MILLISECOND));
    }
    json_object_update_missing(session->topics, ends);
    return groups;
}

json_t *session_last_snapshot(const Session *session)
{
    return json_array_get(session->snapshots, json_array_size(session->snapshots) - 1);
}

/* NULL before the first snapshot. */
static json_t *read_log_starts(const Session *session)
{
    json_auto_t *wanted = json_object();
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(session->watched, name, unused)
    {
        json_object_update_new(wanted,
                               topics_of(json_object_get(session_last_snapshot(session), name)));
    }
    return session_last_snapshot(session) ? cluster_log_starts(session->cluster, wanted) : NULL;
}

bool session_take_snapshot(Session *session, GError **error)
{
    g_hash_table_remove_all(session->cluster->silent_brokers);
    json_auto_t *listed = choose_groups(session, error);
    if (!listed) {
        return false;
    }
    json_auto_t *starts = read_log_starts(session);
    json_t *groups = json_object();
    json_auto_t *batch = json_object();
    const char *name = NULL;
    json_t *state = NULL;
    json_object_foreach(listed, name, state)
    {
        json_object_set(batch, name, state);
        if (json_object_size(batch) == GROUPS_PER_BATCH ||
            json_object_size(groups) + json_object_size(batch) == json_object_size(listed)) {
            json_object_update_new(groups, read_batch(session, batch, starts));
            json_object_clear(batch);
        }
    }
    json_array_append_new(session->snapshots, groups);
    return true;
}

/* The group as it was a little earlier, or else in the first snapshot. */
static json_t *earlier_reading(const Session *session, const char *name, json_t *group)
{
    json_int_t then = json_integer_value(json_object_get(group, "time_ms")) - 1000LL * OLD_RECORD_S;
    for (size_t i = json_array_size(session->snapshots);
         i-- > 0 && json_integer_value(json_object_get(group, "time_ms")) > then;) {
        json_t *earlier = json_object_get(json_array_get(session->snapshots, i), name);
        group = earlier ? earlier : group;
    }
    return group;
}

/* The first offset or two may be transactions' markers, so the record after them stands for the
 * wait. */
static void list_old_records(const Session *session, const char *name, json_t *group,
                             GArray *records)
{
    json_t *ends = json_object_get(earlier_reading(session, name, group), "log_ends");
    const char *topic = NULL;
    json_t *commits = NULL;
    json_object_foreach(json_object_get(group, "committed"), topic, commits)
    {
        for (size_t p = 0; p < json_array_size(commits); p++) {
            int64_t offset = json_integer_value(json_array_get(commits, p)) + MARKER_RECORDS;
            if (json_is_integer(json_array_get(commits, p)) &&
                offset < json_integer_value(json_array_get(json_object_get(ends, topic), p))) {
                g_array_append_vals(records, &(WaitingRecord){group, topic, (int32_t)p, offset}, 1);
            }
        }
    }
}

void session_look_closer(const Session *session)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WaitingRecord));
    const char *name = NULL;
    json_t *group = NULL;
    json_object_foreach(session_last_snapshot(session), name, group)
    {
        list_old_records(session, name, group, records);
    }
    json_auto_t *waiting = json_object();
    for (guint i = 0; i < records->len; i++) {
        json_object_set(waiting, g_array_index(records, WaitingRecord, i).topic, json_null());
    }
    json_auto_t *stable = cluster_stable_ends(session->cluster, waiting);
    json_object_foreach(session_last_snapshot(session), name, group)
    {
        add_map(group, "stable_ends", stable);
    }
    cluster_add_ages(session->cluster, records);
    cluster_add_subscriptions(session->cluster, session_last_snapshot(session));
}

void session_describe_topics(const Session *session)
{
    const rd_kafka_metadata_t *metadata = session->cluster->metadata;
    json_t *leaders = json_object();
    for (int t = 0; t < metadata->topic_cnt; t++) {
        const rd_kafka_metadata_topic_t *topic = &metadata->topics[t];
        if (strcmp(topic->topic, "__consumer_offsets") == 0 && topic->partition_cnt > 0) {
            json_object_set_new(session->document, "offsets_partitions",
                                json_integer(topic->partition_cnt));
        }
        for (int p = 0; json_object_get(session->topics, topic->topic) && p < topic->partition_cnt;
             p++) {
            partition_map_set(leaders, topic->topic, topic->partitions[p].id,
                              json_integer(topic->partitions[p].leader));
        }
    }
    json_object_set_new(session->document, "leaders", leaders);
    json_object_set_new(session->document, "racks", cluster_racks(session->cluster));
    json_object_set_new(session->document, "topics",
                        cluster_topic_configs(session->cluster, session->topics));
}
