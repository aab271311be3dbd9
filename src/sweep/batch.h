/* A sweep cut into batches: runs whose rows stand together, few enough to hold in memory. */
#ifndef SWEEP_BATCH_H
#define SWEEP_BATCH_H

#include "config/grid.h"

enum {
    BATCH_MAX_RUNS = 1 << 15, /* Each step of churn counts as a run, since it is held as one. */
};

/* All of a family if it fits, so that each seed's group is formed once; else part of one cell. */
typedef struct {
    Family family;
    guint first_event;
    guint event_count;
    guint cell_count; /* The events that meet no obstacle. */
    int64_t first_seed;
    int64_t seed_count;
    double seed_cost;  /* Of one seed's runs; see grid_run_cost(). */
    Outcome *outcomes; /* By event, then seed. Unset for an event that meets an obstacle. */
    Outcome **steps;   /* In the same order, each run's rows of churn.csv; NULL if none has any. */
    int64_t seed_outcomes; /* How many outcomes, of runs and of steps, one seed fills. */
    int64_t deciding_seed; /* The first of those that decide on skipping; see timeouts.h. */

    /* For whoever shares the seeds out. */
    int64_t seeds_taken;
    int64_t seeds_done;
} Batch;

/* Where the next batch starts. All zero is the start of the sweep. */
typedef struct {
    int64_t family;
    guint event;
    int64_t seeds_passed;
} BatchCursor;

/* In the order of the results; NULL after the last. */
Batch *batch_next(const Config *config, BatchCursor *cursor);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

static inline int64_t batch_size(const Batch *batch)
{
    return batch->event_count * batch->seed_count;
}

static inline int64_t batch_outcomes_held(const Batch *batch)
{
    return batch->seed_outcomes * batch->seed_count;
}

static inline int64_t batch_rows(const Batch *batch)
{
    return batch->cell_count * batch->seed_count;
}

/* `event` counts from the batch's first. */
static inline Outcome *batch_outcome(const Batch *batch, guint event, int64_t seed)
{
    return &batch->outcomes[event * batch->seed_count + seed - batch->first_seed];
}

static inline Outcome **batch_steps(const Batch *batch, guint event, int64_t seed)
{
    return &batch->steps[batch_outcome(batch, event, seed) - batch->outcomes];
}

#endif
