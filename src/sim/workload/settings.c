#include "sim/workload/settings.h"
#include "io/words.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

#define AT(field) offsetof(Settings, field)
#define MILLISECONDS(key, field, otherwise, min, meaning)                                          \
    {                                                                                              \
        key, AT(field), SETTING_MILLISECONDS, otherwise, min, INT32_MAX, NULL, meaning             \
    }

enum {
    DAY_S = 86400,
};

static const char *const TRUTHS[] = {"false", "true", NULL};
static const char *const SUBSCRIPTIONS[] = {"name", "pattern", NULL};
static const char *const CLOSES[] = {"default", "leave", "remain", NULL};

const SettingType SETTING_TYPES[] = {
    MILLISECONDS("session.timeout.ms", classic.session, 45000, 1,
                 "Classic protocol: how long a silent member stays in the group"),
    MILLISECONDS("heartbeat.interval.ms", classic.heartbeat, 3000, 1,
                 "Classic protocol: the time between heartbeats"),
    MILLISECONDS("max.poll.interval.ms", max_poll_interval, 300000, 1,
                 "The longest that a batch may take"),
    {"max.poll.records", AT(max_poll_records), SETTING_COUNT, 500, 1, INT32_MAX, NULL,
     "The most records in a batch"},
    MILLISECONDS("auto.commit.interval.ms", auto_commit_interval, 5000, 0,
                 "The time between automatic commits"),
    MILLISECONDS("metadata.max.age.ms", metadata_max_age, 300000, 0,
                 "How long a classic group, or any subscription by pattern, may take to notice new "
                 "partitions"),

    MILLISECONDS("group.initial.rebalance.delay.ms", initial_rebalance_delay, 3000, 0,
                 "How long an empty classic group waits for more members"),
    MILLISECONDS("group.min.session.timeout.ms", classic.min_session, 6000, 0,
                 "The lower limit of `session.timeout.ms`"),
    MILLISECONDS("group.max.session.timeout.ms", classic.max_session, 1800000, 0,
                 "Its upper limit"),
    MILLISECONDS("group.consumer.session.timeout.ms", kip848.session, 45000, 1,
                 "KIP-848: how long a silent member stays in the group"),
    MILLISECONDS("group.consumer.min.session.timeout.ms", kip848.min_session, 45000, 1,
                 "Its lower limit"),
    MILLISECONDS("group.consumer.max.session.timeout.ms", kip848.max_session, 60000, 1,
                 "Its upper limit"),
    MILLISECONDS("group.consumer.heartbeat.interval.ms", kip848.heartbeat, 5000, 1,
                 "KIP-848: the time between heartbeats"),
    MILLISECONDS("group.consumer.min.heartbeat.interval.ms", min_kip848_heartbeat, 5000, 1,
                 "Its lower limit"),
    MILLISECONDS("group.consumer.max.heartbeat.interval.ms", max_kip848_heartbeat, 15000, 1,
                 "Its upper limit"),
    {"group.consumer.assignment.interval.ms", AT(assignment_interval), SETTING_MILLISECONDS, 1000,
     0, 15000, NULL,
     "KIP-848: the least time between assignments, up to 15000; 0 for a broker before 4.3"},

    {"restart_s", AT(restart), SETTING_NUMBER, 20, 0, DAY_S, NULL,
     "The time from a pod's exit to its next join"},
    {"deploy_gap_s", AT(deploy_gap), SETTING_NUMBER, 30, 0, DAY_S, NULL,
     "The time from that join until the pod is Ready, and the next is told to stop"},
    {"batch_overhead_s", AT(batch_overhead), SETTING_NUMBER, 0, 0, DAY_S, NULL,
     "What a batch takes besides its records ÷ `throughput`; leave it out if `throughput` was "
     "measured over whole polls"},
    {"batch_jitter", AT(batch_jitter), SETTING_NUMBER, 0.2, 0, 2, NULL,
     "The standard deviation of a batch's time (log-normal) over its mean"},
    {"round_trip_s", AT(round_trip), SETTING_NUMBER, 0.005, 0, 1, NULL,
     "The time that the coordinator takes to answer"},
    {"callback_s", AT(callback), SETTING_NUMBER, 0, 0, DAY_S, NULL,
     "The work in each rebalance callback that has partitions to handle"},
    {"assignor_s", AT(assignor), SETTING_NUMBER, 0, 0, DAY_S, NULL,
     "The least that an assignment takes. A slower external assignor counts by its measured time, "
     "in tenths of a second."},
    {"heartbeat_drift_s", AT(heartbeat_drift), SETTING_NUMBER, 0.02, 0, 10, NULL,
     "How much one heartbeat interval varies"},
    {"stable_s", AT(stable), SETTING_NUMBER, 3600, 0, 365 * DAY_S, NULL,
     "The time since the last rebalance, over which the members' heartbeats have drifted apart"},
    {"grace_s", AT(grace), SETTING_NUMBER, 30, 0, DAY_S, NULL,
     "The time from telling a pod to stop until it is killed, as `terminationGracePeriodSeconds`"},
    {"pre_stop_s", AT(pre_stop), SETTING_NUMBER, 0, 0, DAY_S, NULL,
     "The part of that for which a `preStop` hook sleeps, while the pod goes on consuming"},
    {"min_ready_s", AT(min_ready), SETTING_NUMBER, 0, 0, DAY_S, NULL,
     "How long a new pod must have been Ready for a deploy to go on, as `minReadySeconds`"},
    {"broker_restart_s", AT(broker_restart), SETTING_NUMBER, 60, 0, DAY_S, NULL,
     "How long a restarting broker is away"},
    {"coordinator_move_s", AT(coordinator_move), SETTING_NUMBER, 0.25, 0, DAY_S, NULL,
     "How long the group then has no coordinator"},
    {"client_version", AT(client_version), SETTING_VERSION, 4.3, 0, 100, NULL,
     "The Java client's release; 4.2 and 4.4 changed its behaviour"},
    {"enable.auto.commit", AT(auto_commit), SETTING_WORD, true, 0, 0, TRUTHS,
     "`false` commits after every batch, as Spring does by default"},
    {"rebalance_callback", AT(has_callback), SETTING_WORD, true, 0, 0, TRUTHS,
     "Whether the application has a rebalance listener or callback"},
    {"readiness_probe", AT(has_probe), SETTING_WORD, true, 0, 0, TRUTHS,
     "`false` makes a pod Ready a second after it starts, long before it joins"},
    {"subscribe_by", AT(by_pattern), SETTING_WORD, 0, 0, 0, SUBSCRIPTIONS,
     "Whether the client lists its topics or matches a pattern"},
    {"on_close", AT(on_close), SETTING_WORD, CLOSE_DEFAULT, 0, 0, CLOSES,
     "Whether a closing member leaves the group, as Java's `CloseOptions` can ask"},
    {0},
};

static const struct {
    size_t lower;
    size_t upper;
    bool may_equal;
} ORDERS[] = {
    {AT(classic.heartbeat), AT(classic.session), false},
    {AT(classic.min_session), AT(classic.session), true},
    {AT(classic.session), AT(classic.max_session), true},
    {AT(kip848.heartbeat), AT(kip848.session), false},
    {AT(kip848.min_session), AT(kip848.session), true},
    {AT(kip848.session), AT(kip848.max_session), true},
    {AT(min_kip848_heartbeat), AT(kip848.heartbeat), true},
    {AT(kip848.heartbeat), AT(max_kip848_heartbeat), true},
};

void settings_set(Settings *settings, const SettingType *type, double written)
{
    if (type->kind == SETTING_WORD) {
        G_STRUCT_MEMBER(int, settings, type->offset) = (int)written;
        return;
    }
    G_STRUCT_MEMBER(double, settings, type->offset) =
        type->kind == SETTING_MILLISECONDS ? written / 1000 : written;
}

double settings_written(const Settings *settings, const SettingType *type)
{
    if (type->kind == SETTING_WORD) {
        return G_STRUCT_MEMBER(const int, settings, type->offset);
    }
    double value = G_STRUCT_MEMBER(const double, settings, type->offset);
    return type->kind == SETTING_MILLISECONDS ? round(value * 1000) : value;
}

char *settings_text(const Settings *settings, const SettingType *type)
{
    double value = settings_written(settings, type);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(type->words ? type->words[(int)value]
                                : g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

Settings settings_default(const char *name)
{
    Settings settings = {.name = g_intern_string(name), .client = JAVA_CLIENT};
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        settings_set(&settings, type, type->otherwise);
    }
    return settings;
}

Settings settings_of_client(const Client *client, const char *name)
{
    Settings settings = settings_default(name);
    settings.client = client;
    for (const ClientDefault *own = client->defaults; own->key; own++) {
        settings_set(&settings, setting_named(own->key), own->value);
    }
    return settings;
}

const SettingType *setting_named(const char *key)
{
    const SettingType *type = SETTING_TYPES;
    while (type->key && !g_str_equal(type->key, key)) {
        type++;
    }
    return type->key ? type : NULL;
}

bool settings_fit_client(Settings *settings)
{
    bool is_too_short = settings->client->session_within_poll_interval &&
                        settings->max_poll_interval < settings->classic.session;
    if (is_too_short) {
        settings->max_poll_interval = settings->classic.session;
    }
    return is_too_short;
}

GPtrArray *settings_changes(const Settings *before, const Settings *after)
{
    GPtrArray *changes = words_new();
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        if (settings_written(after, type) != settings_written(before, type)) {
            g_autofree char *value = settings_text(after, type);
            words_add(changes, "%s=%s", type->key, value);
        }
    }
    return changes;
}

double settings_sustained(const Settings *settings, double throughput)
{
    double slowdown =
        settings ? settings_batch_overhead(settings) * throughput / settings->max_poll_records : 0;
    return throughput / (1 + slowdown);
}

static bool any_changes(const Settings *sets, size_t count, const SettingType *type)
{
    for (size_t i = 0; i < count; i++) {
        if (settings_written(&sets[i], type) != type->otherwise) {
            return true;
        }
    }
    return false;
}

char *settings_describe(const Settings *settings, const Settings *sets, size_t count)
{
    GString *text = g_string_new(NULL);
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        if (any_changes(sets, count, type)) {
            g_autofree char *value = settings_text(settings, type);
            g_string_append_printf(text, "%s%s=%s", text->len > 0 ? ", " : "", type->key, value);
        }
    }
    if (settings->scaler.enabled) {
        g_autofree char *scaler = scaler_describe(&settings->scaler);
        g_string_append_printf(text, "%sscaler: %s", text->len > 0 ? ", " : "", scaler);
    }
    return g_string_free(text->len > 0 ? text : g_string_append(text, "the defaults"), FALSE);
}

static const SettingType *type_at(size_t offset)
{
    const SettingType *type = SETTING_TYPES;
    while (type->offset != offset) {
        type++;
    }
    return type;
}

bool settings_clash(const Settings *settings, SettingClash *clash)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ORDERS); i++) {
        *clash =
            (SettingClash){type_at(ORDERS[i].lower), type_at(ORDERS[i].upper), ORDERS[i].may_equal};
        double lower = settings_written(settings, clash->lower);
        double upper = settings_written(settings, clash->upper);
        if (lower > upper || (lower == upper && !clash->may_equal)) {
            return true;
        }
    }
    return false;
}
