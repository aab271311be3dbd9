/* The parts of config_read.c that have files of their own. Nothing outside this folder needs them.
 */
#ifndef CONFIG_CONFIG_PARTS_H
#define CONFIG_CONFIG_PARTS_H

#include "config/config.h"

enum {
    MAX_RUNS = 1000000000,
};

typedef struct {
    const char *name;
    bool (*read)(const Node *node, Config *config, GError **error);
    const char *otherwise; /* The default, as a config would write it. */
    const char *required;  /* An example, for a key that has no default. */
} ConfigKey;

/* The top-level keys, ending in one with no name. */
extern const ConfigKey CONFIG_KEYS[];

/* Appends to the config's settings from a map of them by name. One set, written as a map, as
 * `key=value,...` or as the path of a file, needs no name, and is called "default". */
bool config_read_settings(const Node *node, Config *config, GError **error);

/* Appends one set under that name. */
bool config_read_named_settings(const Node *node, const char *name, Config *config, GError **error);

/* Reads `current`, which is today's deployment. Read the axes first: any of today's values that an
 * axis lacks is added to it. */
bool config_read_current(const Node *node, Config *config, GError **error);

/* Checks the keys against each other, once all have been read. `root` gives the line to name. */
bool config_check(Config *config, const Node *root, GError **error);

/* Refuses a goal that nothing in the config could be held against, and notes other keys that have
 * no effect. */
bool config_check_goals(Config *config, const Node *root, GError **error);

#endif
