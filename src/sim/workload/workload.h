/* A shape as one seed draws it: topics, subscriptions, racks and traffic. It never changes; growth
 * makes a new one. */
#ifndef SIM_WORKLOAD_WORKLOAD_H
#define SIM_WORKLOAD_WORKLOAD_H

#include "sim/workload/scenario.h"

typedef struct {
    Scenario scenario;
    /* All but members and claims. The topics stand in a shuffled order, as a broker's do. */
    AbGroup group;
    /* Each topic has an id that survives growth: its position in the shape, or after them all. */
    int32_t *topic_id;       /* By position in the group. */
    int32_t *topic_position; /* By id. */
    double *rates;           /* Records per second into each partition; NULL without traffic. */
    /* What each partition asks of its owner, and how much of that fills a member (0 if unknown).
     * Where all records cost the same, `work` is `rates`. */
    double *work;
    double full_load;
    /* The rates are those of the group's busiest moment. If there are other peaks, each partition
     * has a column there, whose weight turns its rates into work. */
    Peaks *peaks;
    WeighedColumn *columns;
    /* Per partition, whether it stands for a stateful task. Each such task has one. NULL if none
     * has. */
    const bool *stateful_task;

    int32_t lost_rack; /* Its brokers are gone; or AB_NO_RACK. */

    int32_t role_count;
    int32_t *role_subscription;
    GPtrArray *storage;
} Workload;

/* With a subscription for each of that many roles; a role's does not depend on their number. */
Workload *workload_new(const Scenario *scenario, int32_t role_count);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

static inline const AbTopic *workload_topic(const Workload *workload, int32_t id)
{
    return &workload->group.topics[workload->topic_position[id]];
}

Workload *workload_with_partitions(const Workload *workload, int32_t added_to_each_topic);
Workload *workload_with_topic(const Workload *workload, int32_t partitions);
Workload *workload_without_rack(const Workload *workload, int32_t rack);

/* A partition's rate and work at the moment when it is busiest itself. */
double workload_highest_rate(const Workload *workload, int32_t partition);
double workload_highest_work(const Workload *workload, int32_t partition);

/* The subscription of one member of a worker that has this role. */
int32_t workload_member_subscription(const Workload *workload, int32_t role, int32_t thread);

/* The rack of the broker that leads a partition. The workload must have racks. */
int32_t workload_leader_rack(const Workload *workload, int32_t partition);

/* 0 unless the shape gives record_bytes and traffic. */
double workload_bytes_per_second(const Workload *workload);

/* A copy of a value per partition, renumbered for a grown workload. New partitions get `filler`. */
void *workload_carry_over(const Workload *from, const Workload *to, const void *values,
                          const void *filler, size_t value_size);

/* Zeroed memory that lasts as long as the workload. */
void *workload_alloc(Workload *workload, size_t count, size_t size);

#endif
