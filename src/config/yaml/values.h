/* The plain values that a config is made of: numbers, ranges, words and lists of them. */
#ifndef CONFIG_YAML_VALUES_H
#define CONFIG_YAML_VALUES_H

#include "config/yaml/node.h"
#include "io/scalars.h"

/* `text` is the node's own, or a part of it. Each returns false with a message about the node. */
bool value_whole(const Node *node, const char *text, int64_t min, int64_t max, int64_t *number,
                 GError **error);
bool value_count(const Node *node, const char *text, int32_t max, int32_t *count, GError **error);
bool value_number(const Node *node, const char *text, double min, double max, double *number,
                  GError **error);
bool value_positive(const Node *node, const char *text, double max, double *number, GError **error);
/* The same, for text that ends in a percent sign. */
bool value_percent(const Node *node, const char *text, double max, double *percent, GError **error);

/* "4..64", or "8" for a range of one. Both ends are from `min` to `max`. */
bool value_range(const Node *node, const char *text, int64_t min, int64_t max, int64_t *first,
                 int64_t *last, GError **error);

/* Finds a word among choices that end in NULL, in any letter case, with _ or - alike. */
bool value_choice(const Node *node, const char *text, const char *noun, const char *const *choices,
                  int *chosen, GError **error);

/* The text of a node; `join: 2`, which YAML takes for a map, gives "join:2". */
char *value_text(const Node *node, GError **error);

typedef bool ValueReader(const Node *node, const char *text, void *data, GError **error);

/* Reads each item of a list that is not empty. A single value is a list too, and so is `a, b`. */
bool value_each(const Node *node, ValueReader *read, void *data, GError **error);

/* Appends int32_ts from a list of `8`, `1..32`, `10..100+10` and `100..10000*10`, each once. */
bool value_counts(const Node *node, int32_t max, GArray *counts, GError **error);

#endif
