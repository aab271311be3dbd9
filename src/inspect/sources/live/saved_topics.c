#include "inspect/sources/live/saved_topics.h"
#include "inspect/group/history.h"

#include <math.h>

enum {
    MOST_STEPS = 100000,
    MOST_RATES = 1 << 24,
};

static RealTopic *facts_of(Paste *paste, const char *name)
{
    gpointer key = (gpointer)paste_keep(paste, name);
    if (!g_hash_table_contains(paste->topic_facts, key)) {
        g_hash_table_insert(paste->topic_facts, key, g_new0(RealTopic, 1));
    }
    return g_hash_table_lookup(paste->topic_facts, key);
}

static void read_settings(Paste *paste, json_t *topics)
{
    const char *name = NULL;
    json_t *settings = NULL;
    json_object_foreach(topics, name, settings)
    {
        const char *policy = json_string_value(json_object_get(settings, "cleanup.policy"));
        const char *retention = json_string_value(json_object_get(settings, "retention.ms"));
        RealTopic *topic = facts_of(paste, name);
        topic->is_compacted = policy && strstr(policy, "compact");
        topic->retention_s = policy && !strstr(policy, "delete") ? -1
                             : retention ? g_ascii_strtod(retention, NULL) / 1000
                                         : 0;
    }
}

static bool read_series(HistorySpan span, Field partitions, RealTopic *topic, GError **error)
{
    if (!field_list(partitions, MOST_RATES / span.steps, error)) {
        return false;
    }
    topic->history = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t p = 0; p < field_size(partitions); p++) {
        Field offsets = field_item(&partitions, p);
        if (field_size(offsets) != (size_t)span.steps + 1) {
            return field_fail(offsets, error, "expected %d offsets", span.steps + 1);
        }
        for (size_t step = 0; step < (size_t)span.steps; step++) {
            const json_t *from = json_array_get(offsets.value, step);
            const json_t *to = json_array_get(offsets.value, step + 1);
            double rate =
                json_is_integer(from) && json_integer_value(to) > 0
                    ? fmax(0, json_number_value(to) - json_number_value(from)) / span.step_s
                    : NAN;
            g_array_append_val(topic->history, rate);
        }
        topic->has_spread_spike |= history_spread_spikes(
            &g_array_index(topic->history, double, p *(size_t)span.steps), span.steps);
    }
    return true;
}

static void forget_history(G_GNUC_UNUSED gpointer name, gpointer topic, G_GNUC_UNUSED gpointer data)
{
    g_clear_pointer(&((RealTopic *)topic)->history, g_array_unref);
}

/* Of several readings, the last that has a history gives it. */
static bool read_history(Paste *paste, Field history, GError **error)
{
    int32_t step_ms = 0;
    if (!field_object(history, error) ||
        !field_integer(field_key(&history, "step_ms"), 1, INT32_MAX, &step_ms, error) ||
        !field_integer(field_key(&history, "steps"), 1, MOST_STEPS, &paste->history.steps, error)) {
        return false;
    }
    paste->history.start_s =
        CLAMP(json_number_value(field_key(&history, "start_ms").value) / 1000, 0, 1e10);
    paste->history.step_s = step_ms / 1000.0;
    g_hash_table_foreach(paste->topic_facts, forget_history, NULL);
    Field odd = field_key(&history, "odd_timestamps");
    const char *name = NULL;
    for (size_t i = 0; i < field_size(odd); i++) {
        if (!field_text(field_item(&odd, i), &name, error)) {
            return false;
        }
        facts_of(paste, name)->has_odd_timestamps = true;
    }
    Field offsets = field_key(&history, "offsets");
    json_t *unused = NULL;
    json_object_foreach((json_t *)offsets.value, name, unused)
    {
        if (!read_series(paste->history, field_key(&offsets, name), facts_of(paste, name), error)) {
            return false;
        }
    }
    return field_object(offsets, error);
}

bool saved_topics_read(Paste *paste, const Field *root, GError **error)
{
    read_settings(paste, (json_t *)field_key(root, "topics").value);
    return !field_given(field_key(root, "history")) ||
           read_history(paste, field_key(root, "history"), error);
}
