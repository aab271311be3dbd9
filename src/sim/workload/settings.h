/* What the clock needs to know of the consumers, the broker and the deploy (docs/deploys.md). */
#ifndef SIM_WORKLOAD_SETTINGS_H
#define SIM_WORKLOAD_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

#include "sim/workload/scaler_policy.h"

#include "protocol/clients.h"

/* Every time is in seconds. */
typedef struct {
    double session;
    double min_session;
    double max_session;
    double heartbeat;
} Liveness;

typedef struct {
    const char *name; /* Interned. */
    const Client *client;
    Liveness classic;
    Liveness kip848;
    double min_kip848_heartbeat;
    double max_kip848_heartbeat;
    double max_poll_interval;
    double max_poll_records;
    double auto_commit_interval;
    double metadata_max_age;
    double initial_rebalance_delay;
    double assignment_interval;
    double restart;
    double deploy_gap;
    double batch_overhead;
    double batch_jitter;
    double round_trip;
    double callback;
    double assignor;
    double heartbeat_drift;
    double stable;
    double grace;
    double pre_stop;
    double min_ready;
    double broker_restart;
    double coordinator_move;
    double client_version;
    /* These hold the position of a word. */
    int auto_commit;
    int has_callback;
    int has_probe;
    int by_pattern;
    int on_close;
    const struct Phase
        *deploy;     /* The config's first rolling deploy, which a `switch` follows; or NULL. */
    int32_t threads; /* The consumers in a pod, if a file of settings says; or else 0. */

    ScalerPolicy scaler;
    /* The parts of the scaler that a replay leaves out, and those of them that could change its
     * number of pods. Each is interned, or NULL. */
    const char *unmodelled;
    const char *decisive;
} Settings;

/* What a consumer's CloseOptions ask for. */
typedef enum {
    CLOSE_DEFAULT,
    CLOSE_LEAVE,
    CLOSE_REMAIN,
} OnClose;

typedef enum {
    SETTING_MILLISECONDS, /* Whole ones. */
    SETTING_COUNT,
    SETTING_NUMBER,
    SETTING_VERSION, /* 4.1.1 is kept as the number 4.1. */
    SETTING_WORD,
} SettingKind;

/* The figures are as a config writes them. */
typedef struct {
    const char *key;
    size_t offset;
    SettingKind kind;
    double otherwise;
    double min;
    double max;
    const char *const *words; /* Ending in NULL. */
    const char *meaning;      /* One line of Markdown, for docs/reference.md. */
} SettingType;

/* Ends with a NULL key. */
extern const SettingType SETTING_TYPES[];

/* NULL if there is no such key. */
const SettingType *setting_named(const char *key);

Settings settings_default(const char *name);
Settings settings_of_client(const Client *client, const char *name);
void settings_set(Settings *settings, const SettingType *type, double written);
double settings_written(const Settings *settings, const SettingType *type);

/* The value as a config writes it. */
char *settings_text(const Settings *settings, const SettingType *type);

/* Raises max.poll.interval.ms if the client would not start otherwise, and returns whether it did.
 */
bool settings_fit_client(Settings *settings);

/* Each setting that differs, as "key=value". */
GPtrArray *settings_changes(const Settings *before, const Settings *after);

/* The time from a new pod's join until a deploy goes on. Without a readiness probe that is before
 * the join, so it may be negative. */
static inline double settings_deploy_gap(const Settings *settings)
{
    return settings->min_ready +
           (settings->has_probe ? settings->deploy_gap : MIN(0, 1 - settings->restart));
}

/* What a batch takes besides its records. A manual commit waits for its answer. Where no overhead
 * is given, the throughput was measured over whole polls, and so includes that wait. */
static inline double settings_batch_overhead(const Settings *settings)
{
    bool waits_for_commit = settings->batch_overhead > 0 && !settings->auto_commit;
    return settings->batch_overhead + (waits_for_commit ? settings->round_trip : 0);
}

/* What a rebalance callback takes when it has partitions to handle. */
static inline double settings_callback(const Settings *settings)
{
    return settings->has_callback ? settings->callback : 0;
}

/* The records a second that a member of this throughput clears in full batches, each of which also
 * takes batch_overhead_s. Just the throughput for NULL. */
double settings_sustained(const Settings *settings, double throughput);

/* "session.timeout.ms=10000, restart_s=5": its values of the keys that any of `sets` changes from
 * their defaults. */
char *settings_describe(const Settings *settings, const Settings *sets, size_t count);

/* Two settings that Kafka wants in order. */
typedef struct {
    const SettingType *lower;
    const SettingType *upper;
    bool may_equal;
} SettingClash;

/* Finds a pair that Kafka would refuse, if there is one. */
bool settings_clash(const Settings *settings, SettingClash *clash);

#endif
