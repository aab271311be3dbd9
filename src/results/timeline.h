/* timeline.csv: what happened in one typical run of each of some cells, a row per moment. */
#ifndef RESULTS_TIMELINE_H
#define RESULTS_TIMELINE_H

#include "io/fault.h"
#include "results/columns.h"
#include "sim/clock/world/trace.h"

#define TIMELINE_NAME "timeline.csv"

/* Of two consumer counts, the one to show in detail: the largest that is easy to draw, or else the
 * smallest. `chosen` is 0 before the first. */
int64_t timeline_better_size(int64_t chosen, int64_t other);

typedef struct {
    double time;
    TraceKind kind;
    const char *member; /* "" in a row about the group. */
    LaneState state;    /* The member's, from now on. */
    int32_t partitions; /* That it gains or loses. */
    int32_t active;
    double lag; /* NaN without traffic. */
} Moment;

typedef struct {
    const char *key[KEY_COUNT]; /* Interned. */
    int64_t seed;
    RunStatus status;
    GArray *moments; /* Their members are interned. */
} Timeline;

static inline const Moment *timeline_moment(const Timeline *timeline, guint index)
{
    return &g_array_index(timeline->moments, Moment, index);
}

static inline const Moment *timeline_last_moment(const Timeline *timeline)
{
    return timeline_moment(timeline, timeline->moments->len - 1);
}

extern const char *const LANE_STATE_NAMES[LANE_STATE_COUNT];

void timeline_add_header(GString *text);

/* Ends the part that all of a run's rows share, which has its key. */
void timeline_add_run(GString *text, int64_t seed, RunStatus status);
void timeline_add_moment(GString *text, const Moment *moment);

/* The folder's Timelines; none if it has no such file. */
GPtrArray *timelines_read(const char *folder, GError **error);

#endif
