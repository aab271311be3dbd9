/* One group to simulate: everything about a run but its assignor and its event. */
#ifndef SIM_WORKLOAD_SCENARIO_H
#define SIM_WORKLOAD_SCENARIO_H

#include "sim/workload/settings.h"
#include "sim/workload/shape.h"

typedef struct {
    const Shape *shape;
    int32_t topic_size; /* In place of the shape's sizes; or 0. */
    double traffic_scale;
    int32_t consumers;   /* Workers when the group forms. */
    int32_t concurrency; /* Members per worker. */
    bool is_static;
    double throughput;        /* For topics without their own; or 0. */
    double delay_target;      /* The longest that a record may wait, in seconds; or 0. */
    double cost_cv;           /* The standard deviation of a record's cost over its mean. */
    const Settings *settings; /* NULL without the clock. */
    bool skips_clock; /* Only loads are wanted, so the settings count for their overhead alone. */
    int64_t seed;
} Scenario;

static inline bool scenario_is_clocked(const Scenario *scenario)
{
    return scenario->settings && !scenario->skips_clock;
}

/* What each of that many members can do, as a share of what one could do alone. Members that have
 * no partition slow nobody. */
double scenario_efficiency(const Scenario *scenario, int64_t members);

/* The key of what is drawn about topics: the same for every consumer count. */
uint64_t scenario_workload_key(const Scenario *scenario);

/* The key of what is drawn about workers: ids, victims and orders. */
uint64_t scenario_worker_key(const Scenario *scenario);

/* The records per second of a topic, by its id, that would fill one member of the group as it
 * forms; 0 if unknown. */
double scenario_throughput(const Scenario *scenario, int32_t topic_id);

/* The size that the scenario gives every topic, or 0 if each has its own. */
int64_t scenario_common_size(const Scenario *scenario);

/* The most partitions that any seed can start with. */
int64_t scenario_most_partitions(const Scenario *scenario);

#endif
