/* Which topics each part of a Kafka Streams application reads, and which parts have state. */
#ifndef CONFIG_SHAPES_SUBTOPOLOGIES_H
#define CONFIG_SHAPES_SUBTOPOLOGIES_H

#include "config/yaml/node.h"
#include "sim/workload/shape.h"

bool config_read_subtopologies(const Node *node, Shape *shape, GError **error);
bool config_read_stateful(const Node *node, Shape *shape, GError **error);

/* Unless the shape has sub-topologies, each -repartition topic starts one, and the other topics
 * share the first. The shape's notes say so. */
void shape_assume_subtopologies(Shape *shape);

#endif
