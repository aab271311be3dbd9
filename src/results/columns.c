#include "results/columns.h"

#include <math.h>

const char *const KEY_NAMES[KEY_COUNT] = {
    [KEY_SHAPE] = "shape",
    [KEY_TOPIC_SIZE] = "topic_size",
    [KEY_TRAFFIC_SCALE] = "traffic_scale",
    [KEY_CONSUMERS] = "consumers",
    [KEY_MEMBERSHIP] = "membership",
    [KEY_SETTINGS] = "settings",
    [KEY_ASSIGNOR] = "assignor",
    [KEY_EVENT] = "event",
};

const char *const STATUS_NAMES[RUN_STATUS_COUNT] = {
    [RUN_OK] = "ok",
    [RUN_TIMEOUT] = "timeout",
    [RUN_INVALID] = "invalid",
    [RUN_ERROR] = "error",
    [RUN_UNSETTLED] = "unsettled",
    [RUN_INCONSISTENT_PROTOCOL] = "inconsistent-protocol",
    [RUN_SKIPPED] = "skipped",
};

/* Defines the function for a column that is a field of the outcome. */
#define FIELD(name, field)                                                                         \
    static double name(const Outcome *outcome)                                                     \
    {                                                                                              \
        return outcome->field == AB_NOT_APPLICABLE ? NAN : (double)outcome->field;                 \
    }

FIELD(members, after.members)
FIELD(partitions, after.partitions)
FIELD(topics, topics)
FIELD(min, after.min)
FIELD(max, after.max)
FIELD(idle, after.idle)
FIELD(imbalance, after.imbalance)
FIELD(topic_spread, after.topic_spread)
FIELD(copartitioned, after.copartitioned)
FIELD(moved, moved)
FIELD(moved_min, moved_min)
FIELD(revoked, revoked)
FIELD(rebalances, rebalances)
FIELD(assign_calls, rebalances)
FIELD(cross_rack, after.cross_rack)
FIELD(load_imbalance, load_imbalance)
FIELD(utilisation, utilisation)
FIELD(rest_utilisation, rest.utilisation)
FIELD(p99_delay_s, rest.p99_s)
FIELD(unread, unread)
FIELD(peak_utilisation, peak_utilisation)
FIELD(remote_share_leader, remote_share_leader)
FIELD(remote_share_nearest, remote_share_nearest)
FIELD(idle_workers, idle_workers)
FIELD(worker_imbalance, worker_imbalance)
FIELD(worker_utilisation, worker_utilisation)

/* The same for a figure of the clock's. Lag that never drains has no drain_s. */
#define CLOCKED(name)                                                                              \
    static double name(const Outcome *outcome)                                                     \
    {                                                                                              \
        double value = (double)outcome->timing.name;                                               \
        return outcome->timing.clocked && isfinite(value) ? round(value * 1000) / 1000 : NAN;      \
    }

static double stateful_spread(const Outcome *outcome)
{
    return outcome->stateful_spread;
}

static double stateful_moved(const Outcome *outcome)
{
    return isnan(outcome->stateful_spread) || outcome->timing.clocked
               ? NAN
               : (double)outcome->stateful_moved;
}

CLOCKED(duration_s)
CLOCKED(paused_partition_s)
CLOCKED(peak_lag)
CLOCKED(drain_s)
CLOCKED(evictions)
CLOCKED(session_evictions)
CLOCKED(reprocessed)
CLOCKED(lost_records)

#define REPLAYED(name)                                                                             \
    static double name(const Outcome *outcome)                                                     \
    {                                                                                              \
        return outcome->replay.replayed ? round(outcome->replay.name * 1000) / 1000 : NAN;         \
    }

REPLAYED(pod_hours)
REPLAYED(over_target_s)
REPLAYED(scalings)

static double worst_delay_s(const Outcome *outcome)
{
    double value =
        outcome->replay.replayed ? outcome->replay.worst_delay_s : outcome->timing.worst_delay_s;
    return outcome->timing.clocked && isfinite(value) ? round(value * 1000) / 1000 : NAN;
}

static double assign_ns(const Outcome *outcome)
{
    return outcome->rebalances > 0 ? round((double)outcome->assign_ns / (double)outcome->rebalances)
                                   : NAN;
}

static double assign_bytes(const Outcome *outcome)
{
    return outcome->rebalances > 0 ? round(outcome->calls.bytes / (double)outcome->rebalances)
                                   : NAN;
}

#define CAREFULLY_TIMED(name, field)                                                               \
    static double name(const Outcome *outcome)                                                     \
    {                                                                                              \
        return outcome->calls.field > 0 ? round(outcome->calls.field) : NAN;                       \
    }

CAREFULLY_TIMED(assign_total_ns, total_ns)
CAREFULLY_TIMED(assign_max_ns, max_ns)
CAREFULLY_TIMED(peak_rss_bytes, peak_rss_bytes)

static double skipped(const Outcome *outcome)
{
    return outcome->status == RUN_SKIPPED ? 1 : NAN;
}

const MetricColumn METRIC_COLUMNS[METRIC_COUNT] = {
#define METRIC(id, column, ...) [id] = {.name = #column, .value = (column), __VA_ARGS__},
#include "results/metric_rows.h"
#undef METRIC
};
