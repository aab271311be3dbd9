/* Runs one setup through events in the model, over many seeds, to see whether it meets a goal. */
#ifndef SIZING_TRIAL_H
#define SIZING_TRIAL_H

#include "sizing/trial_runner.h"

/* How one deployment fares under one amount of traffic. The loads are the busiest member's. */
typedef struct {
    int32_t pods;         /* 0 if there is no such deployment. */
    const char *assignor; /* Interned, as in runs.csv. */
    bool holds;           /* It meets the goal. */
    double at_rest;
    double load; /* At rest or after any event. */
    double peak; /* In the middle of any event. */
    /* Each is 0 unless the config has a target for it. Only the clock gives the second. */
    double p99_s;
    double delay_s;
} LoadResult;

/* One setup over a block of seeds. */
typedef struct {
    LoadResult result;
    RunStatus failure; /* Unless it is RUN_OK, failed runs are why a figure is infinite. */
    bool unread;       /* Traffic that has no reader is why the load is infinite. */

    const Event *load_event; /* NULL if no event leaves more load than there is at rest. */
    const Event *peak_event;
    const Event *delay_event;
    bool misses_load;
    bool misses_p99;
    bool misses_delay;
    const Event *hardest;    /* The likeliest to worry a reader; NULL if the group only starts. */
    const Event *impossible; /* An event that cannot happen to so few pods, or NULL. */
    double copartitioned;    /* The least of any run; NaN where it does not apply or matter. */

    /* These are means over the seeds, summed over the events that follow the group's start. */
    double moved;
    double revoked;

    /* These are means over the seeds, after the event that leaves the most pods running. */
    double members;
    double idle_members;
    double idle_pods;
    double pod_load; /* The busiest pod's, over all of its members. */
    double remote_share_leader;
    double remote_share_nearest;
} Trial;

/* The figures do not depend on the number of jobs. */
Trial trial_run(TrialRunner *runner, const Setup *setup, SeedBlock block, Thoroughness how);

/* A setup holds if it meets the goal in 19 of 20 choosing seeds, and then in as many fresh ones.
 * The loads are the worse of the two blocks'. */
Trial trial_run_and_confirm(TrialRunner *runner, const Setup *setup, Thoroughness how);

/* The same in full, and then on the clock if the setup has settings. That finds a group that does
 * not settle, and a wait over the target. A search passes only its finalists to this. */
Trial trial_judge(TrialRunner *runner, const Setup *setup);

/* Whether a mere alternative to the advice is worth the clock: it costs little, or only the clock
 * can tell if it meets the goal. */
bool trial_clock_is_worthwhile(const TrialRunner *runner, const Setup *setup);

#endif
