/* Runs one deployment through a config's events in the model, to see whether it holds. */
#ifndef SIZING_REHEARSAL_H
#define SIZING_REHEARSAL_H

#include "review/capacity/capacity.h"
#include "sweep/sweep.h"

/* How one topic differs from the config's. All zero leaves it as it is. */
typedef struct {
    int32_t size;
    double throughput;
    bool rekeyed; /* Its traffic is spread evenly, as a better key would spread it. */
} TopicChange;

/* A deployment and its traffic. It owns nothing. */
typedef struct {
    const Shape *shape;
    const TopicChange *changes; /* What made that shape of the config's, by topic; or NULL. */
    const Settings *settings;   /* NULL without the clock. */
    const AssignorSpec *spec;
    bool is_static;
    int32_t pods;
    double scale;
    int32_t concurrency; /* In place of the config's, unless it is 0. */
} Setup;

/* How one deployment fares under one amount of traffic. */
typedef struct {
    int32_t pods;         /* 0 if there is no such deployment. */
    const char *assignor; /* Interned, as in runs.csv. */
    bool holds;
    double at_rest;
    double load; /* At rest or after any event. It must be within the target. */
    double peak; /* In the middle of any event. It must be within 100%. */
} Standing;

typedef struct {
    Standing standing;
    const Event *load_event; /* NULL if none leaves more load than there is at rest. */
    const Event *peak_event;
    const Event *hardest;    /* The likeliest to worry a reader; NULL if the group only starts. */
    const Event *impossible; /* One that cannot happen to so few pods, or NULL. */
    RunStatus failure;       /* Unless RUN_OK, failed runs are why the load is infinite. */
    bool unread;             /* Likewise for traffic that has no reader. */
    double copartitioned;    /* The least of any run; NaN where it does not apply or matter. */

    /* Means over the seeds, summed over the events that follow the group's start. */
    double moved;
    double paused_partition_s;

    /* Means over the seeds, after the event that leaves the most pods running. */
    double members;
    double idle_members;
    double idle_pods;
    double pod_load; /* The busiest pod's, over all of its members. */
    double remote_share_leader;
    double remote_share_nearest;
} Rehearsal;

typedef enum {
    SEEDS_CHOOSING, /* The config's own. */
    SEEDS_CONFIRMING,
} SeedBlock;

typedef enum {
    UNTIL_IT_FAILS, /* The figures of a setup that fails are then only part of the story. */
    IN_FULL,
} Thoroughness;

/* Some of the sweep's jobs, with their external programs. */
typedef struct {
    const SweepOptions *options;
    int first_job;
    int jobs;
} Crew;

/* It serves one thread, and remembers what it has run by the addresses in each Setup. */
typedef struct {
    const Config *config;
    Crew crew;
    GPtrArray *simulators; /* One for each job of the crew. */
    GArray *events;        /* The cheapest first, since most setups fail at once. */
    int64_t seed_count;
    double spent; /* See grid_run_cost(). */
    GHashTable *known;
    GHashTable *timed_out; /* The AssignorSpecs that are not waited for again. */
} Rehearser;

/* `largest` is the costliest setup of the sweep, which decides how many seeds can be afforded. */
Rehearser *rehearser_new(const Config *config, const GArray *events, const Setup *largest,
                         Crew crew);
void rehearser_free(Rehearser *rehearser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rehearser, rehearser_free)

/* Each block confirms the other, so advice that is run as a config meets the same two. */
int64_t rehearser_first_seed(const Rehearser *rehearser, SeedBlock block);

/* The cost of one seed of every event. */
double rehearser_seed_cost(const Rehearser *rehearser, const Setup *setup);

Rehearsal rehearse(Rehearser *rehearser, const Setup *setup, SeedBlock block, Thoroughness how);

/* Goes on to the confirming seeds if the choosing ones hold, and gives the worse of the two. */
Rehearsal rehearse_and_confirm(Rehearser *rehearser, const Setup *setup, Thoroughness how);

/* With the config's first seed. */
Scenario setup_scenario(const Config *config, const Setup *setup);

#endif
