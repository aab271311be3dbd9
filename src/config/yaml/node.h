/* A config's values as a tree, each with the place to name when it is wrong. */
#ifndef CONFIG_YAML_NODE_H
#define CONFIG_YAML_NODE_H

#include <stdint.h>

#include "io/fault.h"

typedef enum {
    NODE_TEXT,
    NODE_LIST,
    NODE_MAP,
} NodeKind;

typedef struct Node {
    NodeKind kind;
    const char *text; /* Without spaces at its ends; "" for a value left out. */
    GPtrArray *items; /* A list's Nodes, or a map's values, which have their keys. */
    const char *key;  /* NULL but in a map. For a command-line value, the flag. */
    const char *file; /* NULL for a command-line value. */
    int line;
    const struct Node *parent;
} Node;

/* A value from the command line. It borrows both texts. */
Node node_from_flag(const char *flag, const char *text);

/* Sets a FAULT_INPUT, "file:line: shapes.even.racks: ...", and returns false. */
#define node_fail(node, error, ...) (node_complain(node, error, __VA_ARGS__), false)
void node_complain(const Node *node, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts the node's place before an error that has just been set, and returns false. */
#define node_locate(node, error) (node_add_place(node, error), false)
void node_add_place(const Node *node, GError **error);

/* Complains of a word that is none of the choices, which end in NULL. */
bool node_fail_unknown(const Node *node, const char *noun, const char *word,
                       const char *const *choices, GError **error);

/* The items of a list or a map. */
guint node_size(const Node *node);
const Node *node_item(const Node *node, guint index);

/* A map's value, or NULL. */
const Node *node_get(const Node *map, const char *key);

/* A map's value, or else the map: the best place to name. */
const Node *node_nearest(const Node *map, const char *key);

/* False unless the node is a map with no keys but these, which end in NULL. */
bool node_check_keys(const Node *node, const char *const *keys, GError **error);

/* The file that the node's text names, from the folder of the node's own file. */
char *node_path(const Node *node);

/* Appends the value as YAML on one line, and a map's entry as "key: value". Every text is quoted,
 * since the tree does not keep what was, and KEDA wants its metadata as strings. */
void node_append_value(GString *yaml, const Node *node);
void node_append_entry(GString *yaml, const Node *entry);

/* A name is repeated in every row of the results, so it must be short. */
bool node_check_name(const Node *node, const char *name, GError **error);

#endif
