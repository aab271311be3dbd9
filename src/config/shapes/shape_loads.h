/* What follows for a shape from its traffic and its throughput together. */
#ifndef CONFIG_SHAPES_SHAPE_LOADS_H
#define CONFIG_SHAPES_SHAPE_LOADS_H

#include "config/yaml/node.h"
#include "sim/workload/shape.h"

/* What the shapes take from the config's other keys. */
typedef struct {
    int32_t concurrency;
    double throughput;
    double largest_scale;
    double target_utilisation;
    bool is_replayed;
} ShapeDefaults;

/* Reads `measured_throughput`, and fits the shape's curve to it. */
bool config_read_measurements(const Node *node, Shape *shape, GError **error);

/* Scales the topics' throughputs so that a lone member does what the curve says, on the shape's mix
 * of records. `throughput` is the config's, or 0. */
void shape_follow_measurements(Shape *shape, double throughput);

/* Gives each new topic the size from which the advice starts. */
bool shape_size_new_topics(const Node *node, Shape *shape, ShapeDefaults defaults, GError **error);

#endif
