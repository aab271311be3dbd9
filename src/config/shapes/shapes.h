/* A config's `shapes`. */
#ifndef CONFIG_SHAPES_SHAPES_H
#define CONFIG_SHAPES_SHAPES_H

#include "config/yaml/node.h"
#include "sim/workload/shape.h"

/* Appends Shapes from a map of them by name, or from a list of short forms, which name themselves.
 */
bool config_read_shapes(const Node *node, GPtrArray *shapes, GError **error);

/* The value that stands under the shape's name, or NULL for a short form that names itself. */
const Node *config_find_shape(const Node *shapes, const char *name);

/* Completes and checks what the shapes take from the config's other keys. */
bool config_finish_shapes(const Node *root, GPtrArray *shapes, int32_t concurrency,
                          double throughput, GError **error);

/* Refuses a shape's key, such as topics or traffic, that stands at the top of the config. */
bool config_check_shape_keys_absent(const Node *root, GError **error);

#endif
