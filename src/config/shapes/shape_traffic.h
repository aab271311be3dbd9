/* A shape's `traffic`, `throughput`, `record_bytes` and `rate_error`. */
#ifndef CONFIG_SHAPES_SHAPE_TRAFFIC_H
#define CONFIG_SHAPES_SHAPE_TRAFFIC_H

#include "config/yaml/node.h"
#include "sim/workload/shape.h"

/* Finds a topic's position in the shape. If there is no such topic, the error points at `node`. */
bool config_find_topic(const Node *node, const Shape *shape, const char *name, int32_t *position,
                       GError **error);

/* Read the topics first, then the traffic, and then the other three. */
bool config_read_traffic(const Node *node, Shape *shape, GError **error);
bool config_read_throughput(const Node *node, Shape *shape, GError **error);
bool config_read_record_bytes(const Node *node, Shape *shape, GError **error);
bool config_read_retention(const Node *node, Shape *shape, GError **error);
bool config_read_rate_error(const Node *node, Shape *shape, GError **error);

/* Refuses a shape in which a topic has traffic but no throughput of its own. */
bool config_check_throughputs(const Node *node, const Shape *shape, GError **error);

#endif
