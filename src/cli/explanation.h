/* One run, told in a terminal: the group before and after, and what passed between its members. */
#ifndef CLI_EXPLANATION_H
#define CLI_EXPLANATION_H

#include "io/table.h"
#include "sim/simulator.h"

typedef struct {
    bool full; /* No limit on rows and columns; with member ids. */
    GPtrArray
        *previous;     /* By topic id, a GArray of each partition's worker. NULL before a start. */
    int64_t step_rows; /* See event_step_rows(). */
    Table *steps;      /* NULL until the first step of churn. */
    int64_t moved_so_far;
} Explanation;

/* Prints what it sees. */
Observer explanation_observer(Explanation *explanation);

void explanation_print_figures(const Outcome *outcome);

void explanation_clear(Explanation *explanation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, explanation_clear)

#endif
