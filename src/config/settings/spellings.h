/* How frameworks spell a consumer's settings, and their values. */
#ifndef CONFIG_SETTINGS_SPELLINGS_H
#define CONFIG_SETTINGS_SPELLINGS_H

#include "config/yaml/node.h"
#include "sim/workload/settings.h"

/* The consumers in a pod. A file may give it, though it is no setting of the clock's. */
extern const SettingType THREADS_SETTING;

typedef struct {
    const SettingType *type; /* NULL if the name is none of a consumer's settings. */
    int rank;                /* Of two names for one setting, the framework obeys the higher. */
} SettingSpelling;

/* Letter case and punctuation do not matter, as they do not to Spring. */
SettingSpelling spelling_of_setting(const char *name, const Client *client);

/* Whether the name is one that Spring for Kafka reads. */
bool spelling_is_springs(const char *name);

/* Whether the name chooses the pods, the rollout, the assignor or the membership, which are not
 * settings here. */
bool spelling_is_a_choice(const char *name);

/* The value as a config would write it: 3000 for Spring's "3s" or "PT3S", and 500 for
 * "${MAX_POLL:500}". */
char *spelling_plain_value(const char *value, const SettingType *type);

/* Reads a value as a config writes it, into the number that settings_set() takes. */
bool spelling_read_value(const Node *node, const SettingType *type, double *number, GError **error);

#endif
