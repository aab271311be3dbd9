/* What one run of an event came to. */
#ifndef SIM_EVENTS_OUTCOME_H
#define SIM_EVENTS_OUTCOME_H

#include <assignbench/metrics.h>
#include <math.h>

typedef enum {
    RUN_OK = AB_OK,
    RUN_TIMEOUT = AB_TIMEOUT,
    RUN_INVALID = AB_INVALID,
    RUN_ERROR = AB_ERROR,
    RUN_UNSETTLED,
    RUN_INCONSISTENT_PROTOCOL,
    RUN_SKIPPED, /* Not run, because it would have timed out; see sweep/timeouts.h. */
    RUN_STATUS_COUNT,
} RunStatus;

/* The assignor itself failed. Other failures, such as a group that never settles, are results. */
static inline bool status_is_malfunction(RunStatus status)
{
    return status == RUN_TIMEOUT || status == RUN_INVALID || status == RUN_ERROR ||
           status == RUN_SKIPPED;
}

/* What an event cost on the clock. The figures about records are NaN without traffic. */
typedef struct {
    bool clocked; /* If not, there are no figures. */
    double duration_s;
    double paused_partition_s;
    double peak_lag;
    double drain_s; /* Infinite if the lag never drains. */
    int64_t evictions;
    int64_t session_evictions; /* Those that the session caused, and not max.poll.interval.ms. */
    int64_t kills;             /* Pods that had not closed when their grace ran out. */
    double reprocessed;
    double worst_delay_s; /* NaN without a delay target, and infinite if the lag never drains. */
    double lost_records;  /* NaN unless the shape gives a retention. */
} Timing;

enum {
    REVERSAL_WITHIN_S = 900,
};

/* What a replay cost. */
typedef struct {
    bool replayed; /* If not, there are no figures. */
    double pod_hours;
    double worst_delay_s;
    double worst_delay_at; /* In seconds from the start. */
    double over_target_s;  /* NaN without a target. */
    double scalings;
    double reversals; /* Scalings up that came within REVERSAL_WITHIN_S of one down. */
    int32_t most_pods;
} ReplayFigures;

/* What an event's calls cost, beyond their typical time. All zero before the first. */
typedef struct {
    double bytes;    /* Summed. NaN if any call has no count. */
    double total_ns; /* This and the rest stay 0 without careful timing. */
    double max_ns;
    double peak_rss_bytes;
} CallTotals;

static inline void call_totals_add(CallTotals *totals, CallTotals more)
{
    *totals = (CallTotals){totals->bytes + more.bytes, totals->total_ns + more.total_ns,
                           fmax(totals->max_ns, more.max_ns),
                           fmax(totals->peak_rss_bytes, more.peak_rss_bytes)};
}

/* The busiest member once the group has formed. Both are NaN if some traffic has no reader. */
typedef struct {
    double utilisation;
    double p99_s; /* NaN too if that member cannot keep up. */
} RestLoad;

/* The figures mean something only when the status is RUN_OK. */
typedef struct {
    RunStatus status;
    AbMetrics after;
    int32_t topics;
    double load_imbalance; /* NaN without traffic. */
    double utilisation;    /* NaN without traffic and throughput. */
    RestLoad rest;
    double unread;           /* Records per second with no owner; NaN without traffic. */
    double peak_utilisation; /* The highest `utilisation` after any step of the event. */
    /* Shares of the traffic that is read across racks; NaN without racks. */
    double remote_share_leader;
    double remote_share_nearest;
    /* As `idle`, `imbalance` and `utilisation`, for whole workers; NaN if each is one member. */
    double idle_workers;
    double worker_imbalance;
    double worker_utilisation;
    /* The most stateful tasks on a member less the fewest; NaN without any. */
    double stateful_spread;
    int64_t stateful_moved;

    int64_t moved;
    int64_t moved_min; /* AB_NOT_APPLICABLE if the search for it timed out. */
    int64_t revoked;
    int64_t rebalances; /* Each is one call of the assignor. */
    int64_t assign_ns;  /* Summed over those calls. */
    CallTotals calls;
    Timing timing;
    ReplayFigures replay;
} Outcome;

#endif
