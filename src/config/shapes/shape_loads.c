#include "config/shapes/shape_loads.h"

#include <assignbench/group.h>
#include <math.h>

#include "config/yaml/values.h"
#include "sim/workload/divisors.h"
#include "sim/workload/workload.h"

/* With two partitions to a member's share, a member can take over another's and stay in the target.
 */
static const double PARTITIONS_PER_MEMBER = 2;

static bool read_measurement(const Node *entry, GArray *measurements, GError **error)
{
    int32_t members = 0;
    double throughput = 0;
    if (!value_count(entry, entry->key, AB_MAX_MEMBERS, &members, error) ||
        !value_positive(entry, entry->text, MAX_RECORDS_PER_SECOND, &throughput, error)) {
        return false;
    }
    Measurement measurement = {members, throughput};
    g_array_sort(measurements, measurement_compare);
    if (g_array_binary_search(measurements, &measurement, measurement_compare, NULL)) {
        return node_fail(entry, error, "%d members are listed twice", members);
    }
    g_array_append_val(measurements, measurement);
    return true;
}

bool config_read_measurements(const Node *node, Shape *shape, GError **error)
{
    shape->measurements = g_array_new(FALSE, FALSE, sizeof(Measurement));
    for (guint i = 0; node->kind == NODE_MAP && i < node_size(node); i++) {
        if (!read_measurement(node_item(node, i), shape->measurements, error)) {
            return false;
        }
    }
    g_array_sort(shape->measurements, measurement_compare);
    const Measurement *points = (const Measurement *)(void *)shape->measurements->data;
    guint count = shape->measurements->len;
    if (count < LEAST_MEASUREMENTS && !(count == 2 && scaling_is_flat(points[0], points[1]))) {
        return node_fail(node, error,
                         "a curve takes the group's records/s at %d or more counts of members, as "
                         "in {3: 900, 6: 1500, 12: 1900}",
                         LEAST_MEASUREMENTS);
    }
    shape->scaling = scaling_fit(shape->measurements);
    shape->has_throughput = true;
    return true;
}

static double topic_rate(const Workload *workload, int32_t id)
{
    const AbTopic *topic = workload_topic(workload, id);
    double rate = 0;
    for (int32_t p = topic->first; workload->rates && p < topic->first + topic->partitions; p++) {
        rate += workload_highest_rate(workload, p);
    }
    return rate;
}

static Workload *sample_workload(const Shape *shape)
{
    return workload_new(
        &(Scenario){.shape = shape, .traffic_scale = 1, .consumers = 1, .concurrency = 1}, 1);
}

void shape_follow_measurements(Shape *shape, double throughput)
{
    g_autoptr(Workload) workload = sample_workload(shape);
    double records = 0;
    double seconds = 0;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        double *own = &shape_topic(shape, t)->throughput;
        *own = *own > 0 ? *own : throughput > 0 ? throughput : shape->scaling.alone;
        records += topic_rate(workload, t);
        seconds += topic_rate(workload, t) / *own;
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        double *own = &shape_topic(shape, t)->throughput;
        *own = shape->scaling.alone * (records > 0 ? *own * seconds / records : 1);
    }
}

static bool size_new_topic(const Node *node, Shape *shape, int32_t position, ShapeDefaults defaults,
                           GError **error)
{
    const TopicPlan *topic = shape_topic(shape, position);
    double throughput = topic->throughput > 0 ? topic->throughput : defaults.throughput;
    g_autoptr(Workload) workload = sample_workload(shape);
    double rate = topic_rate(workload, position);
    if (rate == 0 || throughput == 0 || (shape->traffic.rate > 0 && shape_topic_count(shape) > 1)) {
        return node_fail(node, error,
                         "to size the new topic %s, give a throughput and its own traffic, as in "
                         "traffic: {%s: 5000}",
                         topic->name, topic->name);
    }
    double needed = ceil(PARTITIONS_PER_MEMBER * rate * defaults.largest_scale / throughput /
                             defaults.target_utilisation -
                         1e-9);
    if (needed > AB_MAX_PARTITIONS / 2.0) {
        return node_fail(node, error,
                         "%s would need %.0f partitions; check the units of traffic and throughput",
                         topic->name, needed);
    }
    shape_resize_topic(shape, position, handy_topic_size(0, (int32_t)needed));
    return true;
}

bool shape_size_new_topics(const Node *node, Shape *shape, ShapeDefaults defaults, GError **error)
{
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        if (shape_topic(shape, t)->is_new && !size_new_topic(node, shape, t, defaults, error)) {
            return false;
        }
    }
    return true;
}
