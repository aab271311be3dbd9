#include "inspect/sources/live/live.h"

#include <math.h>

#include "inspect/sources/groups.h"
#include "inspect/sources/live/cluster_history.h"
#include "inspect/sources/live/saved_snapshots.h"
#include "io/text.h"
#include "io/words.h"

enum {
    SHORTEST_STEP_S = 3,
    MOST_SNAPSHOTS = 100,
    /* Reading takes at most one part in this many of the time. */
    REST_RATIO = 4,
    LISTINGS_IN_SNAPSHOT = 3,
    VERDICT_EVERY_S = 15,
};

static double seconds_spent(const Session *session)
{
    return (double)(g_get_monotonic_time() - session->started) / G_USEC_PER_SEC;
}

static void flush_warnings(const LiveOptions *options, GString *warnings)
{
    if (warnings->len) {
        progress_make_room();
        options->tell(warnings->str);
    }
    g_string_truncate(warnings, 0);
}

/* A group that was asked for by name must be readable, though an old library's offsets will do.
 * Of all groups, some must be. */
static bool check_groups(const Session *session, json_t *groups, GError **error)
{
    if (json_object_size(groups) == 0) {
        return json_object_size(session->watched) > 0
                   ? fail_input(error, "--ignore leaves no group to inspect")
                   : fail_input(error,
                                "%s lists no consumer group. Either it has none, or this user "
                                "lacks the permission to Describe them",
                                session->cluster->address);
    }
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

/* Indented, but with each list of numbers on one line. Unless it is raw, a search checks the whole
 * text's UTF-8 at every match. */
static char *print_document(const json_t *document)
{
    g_autofree char *indented = json_dumps(document, JSON_INDENT(2));
    g_autoptr(GRegex) item = g_regex_new("\\n *(-?\\d+|null)(?:\\n *(]))?", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace(item, indented, -1, 0, "\\1\\2", 0, NULL);
    return g_strconcat(text, "\n", NULL);
}

/* An error that may pass, such as a coordinator's move, is given a few chances to. */
static bool take_first(Session *session, GError **error)
{
    for (int attempt = 1;; attempt++) {
        g_autoptr(GError) cause = NULL;
        json_array_clear(session->snapshots);
        session->started = g_get_monotonic_time();
        if (cluster_refresh(session->cluster, &cause) && session_take_snapshot(session, &cause) &&
            check_groups(session, session_last_snapshot(session), &cause)) {
            return true;
        }
        if (cause->code != FAULT_UNFINISHED || attempt == LIST_ATTEMPTS ||
            seconds_spent(session) > SHORTEST_STEP_S) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        g_usleep(G_USEC_PER_SEC);
    }
}

/* Diagnoses the groups that are being watched, and goes on with those that are not yet plain. */
static bool drop_plain_groups(Session *session, GError **error)
{
    json_auto_t *part = json_copy(session->document);
    json_t *snapshots = json_array();
    json_object_set_new(part, "snapshots", snapshots);
    for (size_t i = 0; i < json_array_size(session->snapshots); i++) {
        json_t *groups = json_copy(session_last_snapshot(session));
        const char *name = NULL;
        json_t *unused = NULL;
        json_object_foreach(session_last_snapshot(session), name, unused)
        {
            json_object_set(groups, name,
                            json_object_get(json_array_get(session->snapshots, i), name));
        }
        json_array_append_new(snapshots, groups);
    }
    g_autoptr(Paste) paste = paste_new();
    g_autoptr(GPtrArray) groups =
        saved_snapshots_add(paste, session->cluster->address, part, error)
            ? paste_groups(paste, &(InspectOptions){.interval = NAN}, error)
            : NULL;
    g_auto(GStrv) names = groups ? session->options->to_watch(groups, error) : NULL;
    json_object_clear(session->watched);
    for (char **name = names; name && *name; name++) {
        json_object_set(session->watched, *name, json_null());
    }
    return names;
}

static void wait_until(Session *session, double due_s)
{
    const LiveOptions *options = session->options;
    double groups = (double)json_object_size(session_last_snapshot(session));
    g_autofree char *doing =
        due_s <= options->least_wait
            ? g_strdup_printf("Watching %s", amount_of(groups, "group").text)
            : g_strdup_printf(
                  "Not yet sure of %s; watching for at most %s more",
                  amount_of((double)json_object_size(session->watched), "group").text,
                  amount_duration(round(options->max_wait - seconds_spent(session))).text);
    while (seconds_spent(session) < due_s) {
        progress_tell(&session->progress, doing, options->least_wait - seconds_spent(session));
        g_usleep((gulong)ceil(CLAMP(due_s - seconds_spent(session), 0, 1) * G_USEC_PER_SEC));
    }
}

/* Many groups are read less often, so that their snapshots stay within what a Paste holds. */
static double step_after(const Session *session, double took_s)
{
    double room = (double)PASTE_MAX_LISTINGS / 2 / LISTINGS_IN_SNAPSHOT /
                  (double)json_object_size(session->watched);
    return fmax(fmax(SHORTEST_STEP_S, REST_RATIO * took_s),
                session->options->max_wait / CLAMP(room, 1, MOST_SNAPSHOTS));
}

/* A snapshot that fails is passed over, unless it is the last: what was read before would be stale.
 */
static bool keep_watching(Session *session, double took_s, GError **error)
{
    const LiveOptions *options = session->options;
    double verdict_s = options->least_wait;
    for (double due_s = 0; due_s < options->max_wait && json_object_size(session->watched) > 0;) {
        due_s = fmin(fmax(due_s + step_after(session, took_s), seconds_spent(session)),
                     options->max_wait);
        wait_until(session, due_s);
        bool is_last = due_s >= options->max_wait;
        bool has_verdict = is_last || due_s >= verdict_s;
        bool is_taken =
            (!has_verdict || cluster_refresh(session->cluster, is_last ? error : NULL)) &&
            session_take_snapshot(session, is_last ? error : NULL);
        took_s = seconds_spent(session) - due_s;
        if (is_last && !is_taken) {
            return false;
        }
        if (has_verdict && is_taken) {
            session_look_closer(session);
            verdict_s = due_s + VERDICT_EVERY_S;
        }
        if (has_verdict && is_taken && !is_last && !drop_plain_groups(session, error)) {
            return false;
        }
    }
    return true;
}

static bool watch(Session *session, GError **error)
{
    const LiveOptions *options = session->options;
    if (!take_first(session, error)) {
        return false;
    }
    double took_s = seconds_spent(session);
    int64_t first_ms = (g_get_monotonic_time() + session->clock_offset) / G_TIME_SPAN_MILLISECOND;
    session_look_closer(session);
    session_describe_topics(session);
    flush_warnings(options, session->cluster->warnings);
    if (!keep_watching(session, took_s, error)) {
        return false;
    }
    if (options->history > 0) {
        json_object_set_new(session->document, "history",
                            cluster_history(session->cluster, session->topics, first_ms,
                                            options->history, &session->progress));
    }
    json_auto_t *latest = json_object();
    for (size_t i = 0; i < json_array_size(session->snapshots); i++) {
        json_object_update(latest, json_array_get(session->snapshots, i));
    }
    warn_of_unread(session->cluster->warnings, latest);
    if (g_hash_table_size(session->cluster->silent_brokers) > 0) {
        g_string_append(
            session->cluster->warnings,
            "A broker did not give its log ends, so the lag of its partitions is not known.\n");
    }
    return true;
}

char *live_take_snapshots(const LiveOptions *options, GError **error)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(Cluster) cluster =
        cluster_connect(options->bootstrap_server, options->command_config, warnings, error);
    json_auto_t *document = json_pack("{si ss s[]}", SAVED_SNAPSHOTS_KEY, SAVED_SNAPSHOTS_VERSION,
                                      "librdkafka", rd_kafka_version_str(), "snapshots");
    json_auto_t *topics = json_object();
    Session session = {options,
                       cluster,
                       document,
                       json_object_get(document, "snapshots"),
                       topics,
                       .clock_offset = g_get_real_time() - g_get_monotonic_time(),
                       .progress = progress_start()};
    session.progress.in_logs = options->max_wait > options->least_wait;
    bool taken = cluster && watch(&session, error);
    progress_erase(&session.progress);
    json_decref(session.watched);
    flush_warnings(options, warnings);
    return taken ? print_document(document) : NULL;
}
