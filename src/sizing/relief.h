/* Changes to topics and settings that are worth trying when more pods do not help. They are only
 * proposals: a rehearsal decides. */
#ifndef SIZING_RELIEF_H
#define SIZING_RELIEF_H

#include "sizing/rehearsal.h"

/* What one topic asks of the members. A load is in members: 1 fills one. */
typedef struct {
    double load;
    double hottest_load; /* Of its busiest partition, at the worst of a few seeds. */
    double hottest_rate;
    double median_rate;
    int32_t hottest_partition; /* Or PLACED_BY_SEED. */
} TopicStrain;

/* One for each of the shape's topics. */
TopicStrain *relief_measure(const Config *config, const Setup *setup);

/* What to do about a partition that stays too busy when its topic grows. */
typedef enum {
    CURE_NONE,
    CURE_SPEED_UP,
    CURE_REKEY,
    CURE_COUNT,
} Cure;

/* Adds to `changes` the least that brings every partition of the setup's shape down to that load.
 * Topics only ever grow. False if some partition would still be over the target by itself. */
bool relief_propose(const Config *config, const Setup *setup, double level, Cure cure,
                    TopicChange *changes);

/* `changes` may be NULL. */
Cure relief_cure_in(const Shape *shape, const TopicChange *changes);

/* Topics that are of one size all get the largest size that any of them is to have. Returns whether
 * that changed anything. */
bool relief_keep_sizes_equal(const Shape *shape, TopicChange *changes);

Shape *relief_apply(const Shape *shape, const TopicChange *changes);

static inline bool topic_is_changed(const TopicChange *change)
{
    return change->size > 0 || change->throughput > 0 || change->rekeyed;
}

/* The records a second of one topic that would fill a member, before any overhead. */
double relief_throughput(const Config *config, const Shape *shape, int32_t topic);

/* The topic with traffic whose records take longest. */
int32_t relief_slowest_topic(const Config *config, const Shape *shape);

/* How long a member takes over max.poll.records of that topic's records. */
double relief_full_poll_s(const Config *config, const Shape *shape, const Settings *settings);

/* Whether that leaves room within max.poll.interval.ms for a batch that is slower than most. */
bool relief_poll_fits(const Config *config, const Shape *shape, const Settings *settings);

/* The settings under which a full poll takes no more than half of the limit. */
Settings relief_fit_poll(const Config *config, const Shape *shape, const Settings *settings);

/* The smallest multiple of the topic's size that is at least `size`. */
int32_t relief_next_multiple(const Shape *shape, int32_t topic, int32_t size);

#endif
