/* Which of a sweep's consumer counts carry its traffic, or why none does (docs/capacity.md). */
#ifndef REVIEW_CAPACITY_CAPACITY_H
#define REVIEW_CAPACITY_CAPACITY_H

#include "results/columns.h"
#include "results/demand.h"
#include "sizing/goal.h"

/* One consumer count, over every event. A utilisation is the one that 95% of seeds stay within.
 * It is infinite where they failed, left traffic unread, or could not have every event. */
typedef struct {
    int32_t consumers;
    int32_t events; /* That ran. */
    double at_rest;
    double worst;            /* At rest or after any event. */
    const char *worst_event; /* NULL if none is worse than rest. */
    double peak;             /* In the middle of any event; 0 in results that lack the column. */
    const char *failure;     /* A status, if failed runs are what makes `worst` infinite. */
    bool unread;             /* Likewise for traffic with no reader. */
    double copartitioned;    /* The least of any run; NaN where it does not apply. */
    double pause;            /* On the clock: partition-seconds, summed over the runs. */
} SweptCount;

typedef enum {
    CAPACITY_OK,
    CAPACITY_HOT_PARTITION,
    CAPACITY_TOO_FEW_PARTITIONS,
    CAPACITY_STACKED, /* Hot partitions that are bearable apart share a member. */
    CAPACITY_RUNS_FAILED,
    CAPACITY_UNREAD,
    CAPACITY_SWEEP_TOO_SHORT,
    CAPACITY_VERDICT_COUNT,
} CapacityVerdict;

extern const char *const CAPACITY_VERDICT_NAMES[CAPACITY_VERDICT_COUNT];

/* The answer for one assignor in one situation: a value of every key but consumers and event. */
typedef struct {
    const char *key[KEY_COUNT]; /* Interned; NULL for consumers and event. */
    const Load *load;
    double scale;
    double throughput; /* What a member clears under these settings. */
    GArray *counts;    /* By ascending count. */
    int32_t idle_from; /* The fewest consumers among which a member had no partition, or 0. */

    CapacityVerdict verdict;
    const SweptCount *needed;    /* The first that works, or NULL. */
    const SweptCount *enough;    /* The first that works at rest, or NULL. */
    const SweptCount *safe_from; /* The first from which every larger one works, or NULL. */
    GArray *failing;             /* The counts, as int32_ts, above `needed` that do not work. */
    GArray *drops;               /* Those at which the busiest member's load at rest falls. */
    const TopicLoad *topic;      /* The one that is hot, or has too few partitions; or NULL. */
    bool stacks;                 /* The trouble is that each member reads every topic. */
} Sizing;

/* The sizings that differ only in their assignor. */
typedef struct {
    GPtrArray *sizings;
    const Sizing *best; /* The one to deploy, or the most hopeful if none works. */
} Situation;

typedef struct {
    const Demand *demand;
    GPtrArray *situations; /* In the order of runs.csv, so each shape's stand together. */
} Capacity;

/* Reads the folder's runs.csv. The result borrows the demand. */
Capacity *capacity_read(const char *folder, const Demand *demand, GError **error);
void capacity_free(Capacity *capacity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capacity, capacity_free)

/* Fills in the verdicts and the best of a situation that has its counts. */
void capacity_judge(const Demand *demand, Situation *situation);

bool capacity_within_target(const Demand *demand, double utilisation);

/* Within the target once settled, and never overloaded on the way. */
bool swept_count_holds(const Demand *demand, const SweptCount *swept);

/* The consumers that would do if the traffic split evenly, and each member ran at `utilisation`. */
double capacity_naive(const Sizing *sizing, double utilisation);

/* An estimate, for capacity.csv, of the size that one of a sizing's topics needs: its own if that
 * will do, and infinite if none. The advice tries its sizes instead. */
double capacity_partitions_needed(const Demand *demand, const Sizing *sizing,
                                  const TopicLoad *topic);

/* Whether its assignor is `optimal`, which nobody can deploy. */
bool sizing_is_yardstick(const Sizing *sizing);

static inline const SweptCount *sizing_count_at(const Sizing *sizing, guint index)
{
    return &g_array_index(sizing->counts, SweptCount, index);
}

static inline const SweptCount *sizing_last_count(const Sizing *sizing)
{
    return sizing_count_at(sizing, sizing->counts->len - 1);
}

#endif
