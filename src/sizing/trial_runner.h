/* Runs the seeds of a setup on some of the sweep's jobs, for the trials that judge them. */
#ifndef SIZING_TRIAL_RUNNER_H
#define SIZING_TRIAL_RUNNER_H

#include "results/seed_rule.h"
#include "sizing/goal.h"
#include "sweep/sweep.h"

enum {
    MANY_SEEDS = 200, /* No trial has more. */
};

/* How one topic differs from the config's. Zero in every field leaves it as it is. */
typedef struct {
    int32_t size;
    double throughput;
    bool rekeyed; /* Its traffic is spread evenly, as a better key would spread it. */
} TopicChange;

/* A deployment and its traffic. It owns nothing. */
typedef struct {
    const Shape *shape;
    const TopicChange *changes; /* By topic, how that shape differs from the config's; or NULL. */
    const Settings *settings;   /* NULL without the clock. */
    const AssignorSpec *spec;
    bool is_static;
    int32_t pods;
    double scale;        /* A multiple of the shape's traffic. */
    int32_t concurrency; /* It takes the place of the config's, unless it is 0. */
    int32_t topic_size;  /* It takes the place of every topic's size, unless it is 0. */
} Setup;

/* The scenario has the config's first seed. */
Scenario setup_scenario(const Config *config, const Setup *setup);

/* A search that picks the best of many setups is flattered by the seeds that it picked with, so it
 * confirms its choice on others. */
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
    int count;
} JobRange;

/* Only one thread may call a runner, which shares the seeds among its own jobs. */
typedef struct {
    const Config *config;
    Goal goal;
    JobRange jobs;
    GPtrArray *simulators; /* One for each job. */
    GArray *events;        /* The cheapest come first, since most setups fail at once. */
    /* Its one event is a start, and only the loads are wanted. Seeds that cannot differ in those
     * then share one run. */
    bool is_at_rest;
    /* Loads hardly depend on the clock, and cost far less without it. So it runs only in a replay,
     * and for trial_judge(). */
    bool is_clocked;
    bool
        shuns_clock; /* The group storms whatever its size, so trial_judge() goes by loads alone. */
    int64_t seed_count;
    double spent;                 /* The work done so far; see grid_run_cost(). */
    GHashTable *known;            /* Finished trials of loads, by the addresses in their Setups. */
    GHashTable *timed_out;        /* The AssignorSpecs that are not waited for again. */
    void (*on_trial)(void *data); /* For a line of progress; may be NULL. */
    void *on_trial_data;
} TrialRunner;

/* `largest` is the costliest setup of the sweep, which decides how many seeds can be afforded. */
TrialRunner *trial_runner_new(const Config *config, const GArray *events, const Setup *largest,
                              JobRange jobs);

/* It has no events of its own. Without a delay target there is nothing to prove, so it has no more
 * seeds than the config has.
 */
TrialRunner *trial_runner_for_replay(const Config *config, JobRange jobs);
void trial_runner_free(TrialRunner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialRunner, trial_runner_free)

/* Each block confirms the other, so advice that is run as a config meets the same two. */
int64_t trial_runner_first_seed(const TrialRunner *runner, SeedBlock block);

/* The cost of one seed of every event. */
double trial_runner_seed_cost(const TrialRunner *runner, const Setup *setup);

/* One run, for a caller that wants more of it than a trial keeps. The observer may be NULL. */
Outcome trial_runner_run_once(const TrialRunner *runner, const Setup *setup, const Event *event,
                              int64_t seed, const Observer *observer);

/* Runs them side by side. Once an assignor has timed out, its seeds fail without being run. */
void trial_runner_run_seeds(TrialRunner *runner, const Setup *setup, const Event *event,
                            int64_t first_seed, size_t count, Outcome *outcomes);

#endif
