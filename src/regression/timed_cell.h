/* One cell's requests, put to both of the gate's programs: warming them up, and measuring them. */
#ifndef REGRESSION_TIMED_CELL_H
#define REGRESSION_TIMED_CELL_H

#include "regression/costs.h"
#include "regression/gate_programs.h"
#include "sweep/failure_log.h"

typedef struct {
    const char *key[KEY_COUNT];
    GArray *probes;
    guint usual_probes; /* These come first. The rest are from seeds whose times stood out. */
    double calls;       /* Of the assignor in the event, as the mean over the old side's seeds. */
    double rough_ns;    /* Of one call, to choose the repeats by. */
    bool has_failed;    /* While it was timed, which a judgement of its status says. */
    CostCell *costs;
} TimedCell;

/* With no probes yet. The key is interned. */
TimedCell *timed_cell_new(const char *const key[KEY_COUNT]);
void timed_cell_free(TimedCell *cell);

/* The time that the whole gate may take. */
typedef struct {
    int64_t started_us; /* By g_get_monotonic_time(). */
    double seconds;     /* Infinite for no limit. */
    bool is_firm;       /* If not, it gives way to the runs for quality and to the first look. */
} Budget;

static inline double budget_left(Budget budget)
{
    return budget.seconds - (double)(g_get_monotonic_time() - budget.started_us) / G_USEC_PER_SEC;
}

static inline bool budget_has_run_out(Budget budget)
{
    return budget.is_firm && budget_left(budget) <= 0;
}

/* What every call needs. */
typedef struct {
    const GatePrograms *programs;
    int64_t timeout_ns;
    Budget budget;
    FailureLog *failures;
    Verdicts *verdicts; /* For the judgement of a call that fails. */
    AbWorkspace *workspaces[SIDE_COUNT];
} Caller;

/* Makes one call on each side, so that what a process loads only once is not timed. */
void timed_cell_prime(TimedCell *cell, const Caller *caller);

/* Gives both sides the same calls, at the same time, until they are steady or the limit has passed.
 * True if they sped up as a program does that is compiled while it runs. */
bool timed_cell_warm_up(TimedCell *cell, const Caller *caller, int64_t limit_ns);

/* Adds the round's pair to the cell's costs, from that many passes over its probes. */
void timed_cell_measure(TimedCell *cell, const Caller *caller, int round, int passes);

#endif
