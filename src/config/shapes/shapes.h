/* A config's `shapes`. */
#ifndef CONFIG_SHAPES_SHAPES_H
#define CONFIG_SHAPES_SHAPES_H

#include "config/shapes/shape_loads.h"
#include "config/yaml/node.h"
#include "sim/workload/shape.h"

/* Appends Shapes from a map of them by name, or from a list of short forms, which name themselves.
 */
bool config_read_shapes(const Node *node, GPtrArray *shapes, GError **error);

/* The value that stands under the shape's name, or NULL for a short form that names itself. */
const Node *config_find_shape(const Node *shapes, const char *name);

/* The config's keys that a shape may also have, for itself alone. They are read with the config's.
 */
extern const char *const GROUP_KEYS[];

bool config_finish_shapes(const Node *root, GPtrArray *shapes, ShapeDefaults defaults,
                          GError **error);

/* Refuses a shape's key, such as topics or traffic, that stands at the top of the config. */
bool config_check_shape_keys_absent(const Node *root, GError **error);

#endif
