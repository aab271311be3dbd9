/* What happens on the clock, moment by moment. */
#ifndef SIM_CLOCK_WORLD_TRACE_H
#define SIM_CLOCK_WORLD_TRACE_H

#include "sim/workload/identity.h"

typedef enum {
    /* Of one consumer. */
    TRACE_PRESENT, /* It was there before the event. */
    TRACE_START,
    TRACE_JOIN,
    TRACE_RECLAIM,
    TRACE_REFUSED,
    TRACE_ASSIGNED,
    TRACE_REVOKED,
    TRACE_STALL,
    TRACE_RESUME,
    TRACE_SUSPEND, /* Until a rebalance callback has run. */
    TRACE_CONTINUE,
    TRACE_EVICTED,
    TRACE_CLOSE,
    TRACE_CRASH,
    TRACE_EXPIRED,
    /* Of the group. */
    TRACE_GROWTH,
    TRACE_BROKER_DOWN,
    TRACE_BROKER_UP,
    TRACE_REBALANCE,  /* One is called for. */
    TRACE_ASSIGNMENT, /* The assignor has run. */
    TRACE_SAMPLE,     /* Time has passed. Between entries, lag is a straight line. */
    TRACE_END,
    TRACE_KIND_COUNT,
} TraceKind;

typedef enum {
    LANE_CONSUMING,
    LANE_PAUSED, /* Running, but stalled or waiting for partitions. */
    LANE_IDLE,   /* It was assigned none. */
    LANE_DOWN,
    LANE_STATE_COUNT,
} LaneState;

/* Whether a member's entry shows that the event has started, stopped or stalled it. */
static inline bool trace_is_action(TraceKind kind, LaneState state)
{
    return state == LANE_DOWN || kind == TRACE_START || kind == TRACE_STALL;
}

typedef struct {
    TraceKind kind;
    double time;        /* Seconds from the first step. */
    const char *detail; /* A cause, an error or an assignor; or NULL. */

    bool of_consumer;
    Seat seat;
    int32_t role;              /* A worker has the role of the one that it replaces. */
    LaneState state;           /* From now on. */
    const int32_t *partitions; /* Those that it gains or loses. */
    int32_t partition_count;

    int32_t active; /* Partitions of the group that are being consumed. */
    /* Records; NaN without traffic. The lag before the event counts as produced. */
    double produced;
    double consumed; /* Each record once. */
    double lag;
} TraceEntry;

typedef struct {
    void (*see)(const TraceEntry *entry, void *data); /* May be NULL. */
    void *data;
} Tracer;

#endif
