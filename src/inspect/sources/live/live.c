#include "inspect/sources/live/live.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "inspect/sources/live/cluster_groups.h"
#include "inspect/sources/live/saved_snapshots.h"
#include "io/text.h"

enum {
    /* Few enough that their commits and log ends are of one moment, even from a slow broker. */
    GROUPS_PER_BATCH = 50,
};

typedef const rd_kafka_metadata_t ClusterMetadata;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClusterMetadata, rd_kafka_metadata_destroy)

typedef struct {
    const LiveOptions *options;
    Cluster *cluster;
    json_t *document;
    json_t *topics; /* Its keys are those that any group reads. */
    gint64
        clock_offset; /* From the monotonic clock to the time of day, which may be set meanwhile. */
    gint64 started;   /* When the last snapshot was begun, on the monotonic clock. */
} Session;

static void flush_warnings(const LiveOptions *options, GString *warnings)
{
    if (warnings->len) {
        options->tell(warnings->str);
    }
    g_string_truncate(warnings, 0);
}

/* A group that is named but not listed is asked for all the same, to learn why. */
static json_t *choose_groups(const Session *session, GError **error)
{
    json_auto_t *listed = cluster_list_groups(session->cluster, error);
    if (!listed) {
        return NULL;
    }
    if (!session->options->groups && json_object_size(listed) == 0) {
        (void)fail_input(error,
                         "%s lists no consumer group. Either it has none, or this user lacks "
                         "the permission to Describe them",
                         session->cluster->address);
        return NULL;
    }
    json_t *chosen = session->options->groups ? json_object() : json_incref(listed);
    for (char **name = session->options->groups; name && *name; name++) {
        json_t *state = json_object_get(listed, *name);
        json_object_set(chosen, *name, state ? state : json_null());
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

/* A broker hides the topics that the user may not describe, except in members' assignments. */
static void add_log_ends(json_t *group, json_t *all_ends)
{
    json_auto_t *topics = topics_of(group);
    json_t *ends = json_object();
    const char *topic = NULL;
    json_t *unused = NULL;
    json_object_foreach(topics, topic, unused)
    {
        if (json_object_get(all_ends, topic)) {
            json_object_set(ends, topic, json_object_get(all_ends, topic));
        } else if (!json_object_get(group, "unread") &&
                   !json_object_get(json_object_get(group, "committed"), topic)) {
            json_object_set_new(group, "unread",
                                json_string(FINDING_KINDS[KIND_TOPIC_NOT_PERMITTED].id));
        }
    }
    json_object_set_new(group, "log_ends", ends);
}

/* Log ends are read after the commits, so that no lag is negative merely by the delay. */
static json_t *read_batch(Session *session, ClusterMetadata *metadata, json_t *listed)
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
    json_auto_t *ends = cluster_log_ends(session->cluster, metadata, wanted);
    json_object_foreach(groups, name, group)
    {
        add_log_ends(group, ends);
        json_object_set_new(group, "time_ms", json_integer(now / G_TIME_SPAN_MILLISECOND));
    }
    json_object_update(session->topics, wanted);
    return groups;
}

static void describe_topics(const Session *session, ClusterMetadata *metadata)
{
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
}

/* Returns the snapshot's groups, which the document owns. */
static json_t *take_snapshot(Session *session, bool is_last, GError **error)
{
    Cluster *cluster = session->cluster;
    session->started = g_get_monotonic_time();
    g_autoptr(ClusterMetadata) metadata = NULL;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(cluster->client, true, NULL, &metadata, REQUEST_TIMEOUT_MS);
    if (code) {
        cluster_fail(cluster, "list the topics", code, error);
        return NULL;
    }
    json_auto_t *listed = choose_groups(session, error);
    if (!listed) {
        return NULL;
    }
    json_t *groups = json_object();
    json_auto_t *batch = json_object();
    const char *name = NULL;
    json_t *state = NULL;
    json_object_foreach(listed, name, state)
    {
        json_object_set(batch, name, state);
        if (json_object_size(batch) == GROUPS_PER_BATCH ||
            json_object_size(groups) + json_object_size(batch) == json_object_size(listed)) {
            json_object_update_new(groups, read_batch(session, metadata, batch));
            json_object_clear(batch);
        }
    }
    if (is_last) {
        cluster_add_subscriptions(cluster, groups);
        describe_topics(session, metadata);
        json_object_set_new(session->document, "racks", cluster_racks(cluster, metadata));
    }
    json_array_append_new(json_object_get(session->document, "snapshots"), groups);
    return groups;
}

/* A group that was asked for by name must be readable, though an old library's offsets will do.
 * Of all groups, some must be. */
static bool check_groups(const Session *session, json_t *groups, GError **error)
{
    size_t failed = 0;
    const char *name = NULL;
    json_t *group = NULL;
    json_object_foreach(groups, name, group)
    {
        const char *reason = json_string_value(json_object_get(group, "unread"));
        bool has_offsets = json_object_size(json_object_get(group, "committed")) > 0;
        if (!reason || (has_offsets && finding_kind_named(reason) != KIND_TOPIC_NOT_PERMITTED)) {
            continue;
        }
        if (session->options->groups || ++failed == json_object_size(groups)) {
            InputNote note = unread_note(reason);
            /* A reason without a note of its own is librdkafka's, such as a timeout. */
            Fault fault = note.kind != KIND_GROUP_UNREAD ? FAULT_INPUT : FAULT_UNFINISHED;
            g_set_error(error, FAULT_DOMAIN, fault, "cannot read group \"%s\". %s\n%s", name,
                        note.evidence, note.remedy);
            return false;
        }
    }
    return true;
}

static void warn_of_unread(GString *warnings, json_t *groups)
{
    json_auto_t *counts = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(groups, key, value)
    {
        const char *reason = json_string_value(json_object_get(value, "unread"));
        if (reason) {
            json_int_t count = json_integer_value(json_object_get(counts, reason));
            json_object_set_new(counts, reason, json_integer(count + 1));
        }
    }
    json_object_foreach(counts, key, value)
    {
        int count = (int)json_integer_value(value);
        g_string_append_printf(warnings, "%d group%s not read whole: %s\n", count,
                               count == 1 ? " was" : "s were", unread_note(key).evidence);
    }
}

/* Indented, but with each list of numbers on one line. */
static char *print_document(const json_t *document)
{
    g_autofree char *indented = json_dumps(document, JSON_INDENT(2));
    g_autoptr(GRegex) item = g_regex_new("\\n *(-?\\d+|null)(?:\\n *(]))?", 0, 0, NULL);
    g_autofree char *text = g_regex_replace(item, indented, -1, 0, "\\1\\2", 0, NULL);
    return g_strconcat(text, "\n", NULL);
}

static bool take_both(Session *session, GError **error)
{
    const LiveOptions *options = session->options;
    GString *warnings = session->cluster->warnings;
    json_t *groups = take_snapshot(session, options->interval == 0, error);
    if (!groups || !check_groups(session, groups, error)) {
        return false;
    }
    if (options->interval > 0) {
        size_t count = json_object_size(groups);
        if (isatty(STDERR_FILENO)) {
            g_string_append_printf(warnings,
                                   "Read %zu group%s; reading again in %g s, for rates.\n", count,
                                   text_plural((double)count), options->interval);
        }
        flush_warnings(options, warnings);
        gint64 due = session->started + llround(options->interval * G_USEC_PER_SEC);
        g_usleep(MAX(0, due - g_get_monotonic_time()));
        groups = take_snapshot(session, true, error);
    }
    if (groups) {
        warn_of_unread(warnings, groups);
    }
    return groups;
}

char *live_take_snapshots(const LiveOptions *options, GError **error)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(Cluster) cluster =
        cluster_connect(options->bootstrap_server, options->command_config, warnings, error);
    json_auto_t *document = json_pack("{si ss s[]}", SAVED_SNAPSHOTS_KEY, SAVED_SNAPSHOTS_VERSION,
                                      "librdkafka", rd_kafka_version_str(), "snapshots");
    json_auto_t *topics = json_object();
    Session session = {
        options, cluster, document, topics, g_get_real_time() - g_get_monotonic_time(), 0};
    bool taken = cluster && take_both(&session, error);
    flush_warnings(options, warnings);
    return taken ? print_document(document) : NULL;
}
