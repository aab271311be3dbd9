/* Looks for the smallest change to a deployment that holds, by trying one after another. */
#ifndef SIZING_SEARCH_H
#define SIZING_SEARCH_H

#include "sizing/poll_size.h"
#include "sizing/topic_changes.h"

/* A stopgap keeps the busiest member within this load. Above it, a member that keeps up on paper
 * may not do so in fact. */
#define STOPGAP_LOAD 0.95

/* Lets a caller that knows more than the config reject a setup that holds in the model. */
typedef struct {
    bool (*rejects)(const Setup *setup, void *data); /* NULL rejects none. */
    void *data;
} SetupVeto;

/* The search for one shape. Every Setup that it gives lasts as long as it does. */
typedef struct {
    const Config *config;
    const Client *client; /* The group's. */
    TrialRunner *runner;
    /* Today's deployment; without `current`, the first value of each axis, with no pods. */
    Setup base;
    GArray *candidates; /* A Setup for each assignor, membership and settings that can be run. */
    /* Without the clock: the client's default settings, and the same as changed for a full poll to
     * fit in max.poll.interval.ms. The second is NULL if they need no change. */
    Settings default_settings;
    const Settings *mended_defaults;
    int32_t most_swept;
    double allowance; /* What one stage of a search may spend; see grid_run_cost(). */
    double deadline;  /* The same, as a total for the runner. */
    bool cut_short;   /* An allowance ran out. */
    SetupVeto veto;
    /* It changes only the pods and the assignor, and a count need not hold with one more pod. */
    bool is_for_stopgap;
    GPtrArray *shapes;
    GPtrArray *storage;
} Search;

/* A setup that held on both blocks of seeds, as did the same with one more pod. */
typedef struct {
    Setup setup; /* No pods if none was found. */
    Trial trial;
    double effort; /* Its pods, weighted by how much else has to change. */
} Option;

Search *search_new(const Config *config, const Shape *shape, JobRange jobs);

/* The same with no event but the group's start, and with this goal for the busiest member. Only the
 * loads of its trials are to be relied on. */
Search *search_at_rest(const Config *config, const Shape *shape, JobRange jobs, double load);

/* Another search for the same shape, under these events in place of the config's. */
Search *search_with_events(const Search *search, const GArray *events);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* Limits on what a search may change. Leave a field zero for no limit.  */
typedef struct {
    const AssignorSpec *only_assignor;
    HotPartitionFix barred_fix;
    int32_t most_pods;
    const Setup
        *towards;        /* The plan for more traffic. Each change must be one that it makes too. */
    bool is_alternative; /* It is not the advice, and may be spared the clock. */
    bool keeps_joins;    /* Topics of one size grow together, and keys stay as they are. */
} SearchLimits;

/* The least troublesome change that holds at that multiple of today's traffic. It never has fewer
 * pods than today's setup, which itself need not hold with one more. If only the delay target is
 * out of reach, this is the change that meets the rest of the goal, and its trial does not hold. */
Option search_best(Search *search, double scale, SearchLimits limits);

/* For a deployment that falls behind today: the least change of pods or assignor that keeps up at
 * rest. It has no pods unless it is a smaller change than `plan`, which is search_best()'s for
 * today's traffic. */
Option search_stopgap(const Search *search, const Option *plan);

/* Varies only the pods, from the setup's own number up to `limit`. */
Option search_fewest_pods(Search *search, Setup setup, double limit);

/* The same, but it keeps to what is left of the allowance, and tries even the counts that are
 * plainly too few. */
Option search_count_up(Search *search, Setup setup, double limit);
/* A search works in stages, each of which may spend one allowance of simulated work. */
void search_renew_allowance(Search *search);
bool search_is_spent(Search *search);

/* Whether a trial of it takes only a small part of an allowance. */
bool search_can_afford(const Search *search, const Setup *setup);

/* The pods that would do if the traffic could be split evenly. */
int32_t search_pods_if_even(const Search *search, Setup setup);

/* The load that a member may have on the topic whose records take longest, which a p99 target can
 * put below the goal's. It is 0 if even an idle member would miss that target. */
double search_allowed_load(const Search *search);

/* The pods beyond which the group's measured throughput gains nothing; it may be infinite. */
double search_useful_pods(const Search *search);

/* Whether the measured throughput of the whole group rules out any number of pods. */
bool search_is_past_ceiling(const Search *search, double scale);

/* The largest multiple of today's traffic at which the setup would hold without the clock, judging
 * by a trial of it. */
double search_most_scale(Search *search, Setup setup, const LoadResult *tried);

/* The load of the busiest partition. No count or assignor takes the busiest member below it. */
double search_least_load(const Search *search, Setup setup);

/* Whether it differs from today's deployment in its assignor, membership or set of settings. */
bool search_needs_redeploy(const Search *search, const Setup *setup);

bool search_is_vetoed(const Search *search, const Setup *setup);

/* A copy that lasts as long as the search. */
void *search_keep(Search *search, const void *value, size_t size);

/* The setup with these changes to the config's topics, which are copied. */
Setup search_change_topics(Search *search, Setup setup, const TopicChange *changes);

/* Whether it grows topics of one size unequally, and the config does not say if they are joined. */
bool search_may_break_join(const Search *search, const Setup *setup);

/* The setup with no more threads than it takes for the group to have one for each partition. */
Setup search_trim_threads(Search *search, Setup setup);

/* Whether its assignor leaves partitions with their owners where it can. */
static inline bool setup_is_sticky(const Setup *setup)
{
    return assignor_has(setup->spec->label, TRAIT_KEEPS_CLAIMS);
}

/* Whether it is one of this project's assignors, which a team must add to its client as a jar. */
bool is_plug_in(const char *label);

/* Whether the assignors are of one protocol: classic, or KIP-848. */
bool same_group_protocol(const char *label, const char *other);

/* Ranks assignors that do equally well, the lowest first: the one in use, then those on its
 * protocol, and among them those that do not stop every member in a rebalance. */
int switch_reluctance(const char *in_use, const char *label);

#endif
