/* Judges a setup by time and not by load: its waits in a replay, or its pause in one event. */
#ifndef SIZING_CLOCKED_TRIAL_H
#define SIZING_CLOCKED_TRIAL_H

#include "sizing/trial_runner.h"

/* How a setup fares over a replay of changing traffic. */
typedef struct {
    bool holds;         /* It meets the goal, by the rule of seeds. */
    RunStatus failure;  /* Unless it is RUN_OK, some runs failed. */
    int seeds;          /* The number that were run. */
    double delay;       /* The longest wait, by the rule of seeds; infinite if runs failed. */
    int misses;         /* Of those, the number that were over the target. */
    double usual_delay; /* The longest wait in the median seed. */
    double usual_seconds_over; /* The median too. */
    double worst_at;   /* When the worst seed's longest wait ended, in seconds from the start. */
    int32_t most_pods; /* In any seed. */

    /* These are means over the seeds whose run did not fail. */
    double pod_hours;
    double seconds_over;
    double scalings;
    double reversals;
    double rebalances;
} ReplayResult;

/* How it fares in one event on the clock. */
typedef struct {
    int seeds;
    int failed;
    int upset;            /* The seeds that failed, or had an eviction. */
    int64_t typical_seed; /* The median by pause. */
    double evictions;     /* These three are means over all the seeds; see Timing. */
    double expiries;
    double kills;
    double pause_s; /* The average partition's. These two are means over the seeds that did not
                       fail. */
    double duration_s;
    double load;    /* The most that any of those seeds is left with; 0 without traffic. */
    double delay_s; /* The longest wait in any of them; 0 without a target. */
} PauseResult;

/* A replay costs enough that the caller says how many of a block's seeds to run. */
typedef struct {
    SeedBlock block;
    int count;    /* Up to SEEDS_TO_JUDGE. */
    int patience; /* The rest are not run once more than this many have missed. */
} ReplaySeeds;

static inline ReplaySeeds seeds_in_full(SeedBlock block, int seeds)
{
    return (ReplaySeeds){block, seeds, seeds};
}

static inline ReplaySeeds seeds_until_it_fails(SeedBlock block, int seeds)
{
    return (ReplaySeeds){block, seeds, (int)seeds_that_may_miss(seeds)};
}

/* A replay is judged by delay and not by load. */
ReplayResult trial_replay(TrialRunner *runner, const Setup *setup, const Event *event,
                          ReplaySeeds seeds);

/* The runner must be clocked. There may be up to SEEDS_TO_JUDGE seeds. */
PauseResult trial_pause(TrialRunner *runner, const Setup *setup, const Event *event,
                        SeedBlock block, int seeds);

#endif
