/* Changes to topics that are worth trying when more pods do not help. They are only
 * proposals: a trial decides. */
#ifndef SIZING_TOPIC_CHANGES_H
#define SIZING_TOPIC_CHANGES_H

#include "sizing/trial.h"

/* What one topic asks of the members. A load is in members: 1 fills one. */
typedef struct {
    double load;
    double hottest_load; /* Of its busiest partition, at the worst of a few seeds. */
    double hottest_rate;
    double median_rate;
    int32_t hottest_partition; /* Or PLACED_BY_SEED. */
} TopicStrain;

/* Returns one for each of the shape's topics. */
TopicStrain *topic_strains_measure(const Config *config, const Setup *setup);

/* What to do about a partition that stays too busy when its topic grows. */
typedef enum {
    FIX_NONE,
    FIX_SPEED_UP,
    FIX_REKEY,
    FIX_COUNT,
} HotPartitionFix;

/* Adds to `changes` the least that brings every partition of the setup's shape down to that load.
 * Topics only ever grow. False if some partition would still be over `limit` by itself. */
bool topic_changes_propose(const Config *config, const Setup *setup, double level, double limit,
                           HotPartitionFix fix, TopicChange *changes);

/* The fix that the changes make use of. They may be NULL. */
HotPartitionFix topic_changes_fix(const Shape *shape, const TopicChange *changes);

/* Topics could be joined by key if this is equal: they have one size and, in Streams, one task. */
static inline size_t topic_join_class(const TopicPlan *topic)
{
    return (size_t)topic->subtopology * (AB_MAX_PARTITIONS + 1) + (size_t)topic->most;
}

/* Topics that are of one size all get the largest size that any of them is to have. Returns whether
 * that changed anything. */
bool topic_changes_keep_sizes_equal(const Shape *shape, TopicChange *changes);

Shape *topic_changes_apply(const Shape *shape, const TopicChange *changes);

static inline bool topic_is_changed(const TopicChange *change)
{
    return change->size > 0 || change->throughput > 0 || change->rekeyed;
}

/* The records a second of one topic that would fill a member, before any overhead. */
double topic_throughput(const Config *config, const Shape *shape, int32_t topic);

/* The smallest multiple of the topic's size that is at least `size`. */
int32_t topic_next_multiple(const Shape *shape, int32_t topic, int32_t size);

/* The share of a keyed topic's keys that growth sends to another partition. */
double topic_keys_moved(int32_t old_size, int32_t new_size);

#endif
