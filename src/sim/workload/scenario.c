#include "sim/workload/scenario.h"

#include "sim/workload/random.h"

uint64_t scenario_workload_key(const Scenario *scenario)
{
    return key_with_text((uint64_t)scenario->seed, scenario->shape->name);
}

uint64_t scenario_worker_key(const Scenario *scenario)
{
    return key_with_number(scenario_workload_key(scenario), scenario->consumers);
}

double scenario_efficiency(const Scenario *scenario, int64_t members)
{
    const Shape *shape = scenario->shape;
    return shape->measurements
               ? scaling_efficiency(shape->scaling,
                                    (double)MIN(members, scenario_most_partitions(scenario)))
               : 1;
}

double scenario_throughput(const Scenario *scenario, int32_t topic_id)
{
    const Shape *shape = scenario->shape;
    double own = topic_id < shape_topic_count(shape) ? shape_topic(shape, topic_id)->throughput : 0;
    return (own > 0 ? own : scenario->throughput) *
           scenario_efficiency(scenario, (int64_t)scenario->consumers * scenario->concurrency);
}

int64_t scenario_common_size(const Scenario *scenario)
{
    int64_t total = (int64_t)scenario->shape->per_consumer * scenario->consumers;
    int32_t topics = shape_topic_count(scenario->shape);
    return scenario->topic_size > 0 ? scenario->topic_size : (total + topics - 1) / topics;
}

int64_t scenario_most_partitions(const Scenario *scenario)
{
    int64_t total = scenario_common_size(scenario) * shape_topic_count(scenario->shape);
    bool own_sizes = total == 0;
    for (int32_t t = 0; own_sizes && t < shape_topic_count(scenario->shape); t++) {
        total += shape_topic(scenario->shape, t)->most;
    }
    return total;
}
