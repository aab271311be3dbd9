/* One run, told in a terminal: the group before and after, and what passed between its members. */
#ifndef CLI_EXPLANATION_H
#define CLI_EXPLANATION_H

#include <glib.h>

#include "io/table.h"
#include "sim/clock/world/trace.h"
#include "sim/simulator.h"

typedef struct {
    bool full; /* No limit on rows and columns; with member ids. */
    GPtrArray
        *previous;     /* By topic id, a GArray of each partition's worker. NULL before a start. */
    int64_t step_rows; /* See event_step_rows(). */
    Table *steps;      /* NULL until the first step of churn. */
    int64_t moved_so_far;
} Explanation;

/* Returns an observer that prints the group before and after the event. */
Observer explanation_observer(Explanation *explanation);

void explanation_print_figures(const Outcome *outcome);

void explanation_clear(Explanation *explanation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, explanation_clear)

/* A run on the clock, printed as a log. Set the first two fields, and leave the rest zero. */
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
