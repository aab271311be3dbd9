/* Runs one setup through events in the model, over many seeds, to see whether it meets a goal. */
#ifndef SIZING_TRIAL_H
#define SIZING_TRIAL_H

#include "results/seed_rule.h"
#include "sizing/goal.h"
#include "sweep/sweep.h"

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

/* How it fares over a replay of changing traffic. */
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

/* The figures do not depend on the number of jobs. */
Trial trial_run(TrialRunner *runner, const Setup *setup, SeedBlock block, Thoroughness how);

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
