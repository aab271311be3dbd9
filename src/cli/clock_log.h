/* A run on the clock, printed as a log. */
#ifndef CLI_CLOCK_LOG_H
#define CLI_CLOCK_LOG_H

#include <glib.h>

#include "sim/clock/world/trace.h"

/* Set the first two, and leave the rest zero. */
typedef struct {
    int32_t concurrency;
    bool full; /* A line for every consumer's every move, and no limit. */

    int64_t lines;
    int assignments;
    TraceEntry first; /* Of a run of like entries that will share a line. */
    TraceEntry last;
    int32_t entries;
    int64_t partitions;
    GHashTable *seats; /* Of the entries that will share the next line. */
} ClockLog;

Tracer clock_log_tracer(ClockLog *log);

#endif
