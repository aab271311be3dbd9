/* A consumer's batches. */
#ifndef SIM_CLOCK_CLIENT_WORK_H
#define SIM_CLOCK_CLIENT_WORK_H

#include "sim/clock/client/consumer.h"

struct Batching {
    void (*poll)(World *world, Consumer *consumer); /* Called between every two batches. */
    void (*evict)(World *world, Consumer *consumer, Eviction eviction);
    double jitter_sigma; /* Of the logarithm of a batch's time. */
    double worst_jitter; /* A factor that a batch all but never exceeds. */
};

/* Fills in the jitter. */
void work_calibrate(Batching *batching, const Settings *settings);

/* Puts a consumer in the middle of the work that it has long been doing. */
void work_resume(World *world, Consumer *consumer);
/* Whether a poll now returns a batch that takes time. */
bool work_is_waiting(const World *world, const Consumer *consumer);
void work_begin(World *world, Consumer *consumer);
/* Has the consumer poll as soon as its present batch is done. Within a poll, that is the batch
 * which the poll returns. */
void work_summon(World *world, Consumer *consumer);
/* It begins no batch for that long, unless the `fetcher` timer is cancelled. */
void work_delay_fetching(World *world, Consumer *consumer, double seconds);
/* Brings a cruising consumer's offsets up to date, and finds it in the middle of a batch. */
void work_interrupt(World *world, Consumer *consumer);
/* Brings its offsets up to date and fits its pace to the present rates, without interrupting it. */
void work_review(World *world, Consumer *consumer);
/* Spends this poll on so many rebalance callbacks, if they take time. True if it does; the poll
 * then comes again when they are done, and this returns false. */
bool work_run_callbacks(World *world, Consumer *consumer, int count);
/* It is about to lose its partitions. One that lives `finishes` its batch in vain. */
void work_abandon(World *world, Consumer *consumer, bool finishes);

/* Whether every consumer can clear more than it receives. */
bool work_drains(const World *world);
/* The group's lag by the partitions' offsets, which takes a look at each. */
double work_counted_lag(const World *world);

#endif
