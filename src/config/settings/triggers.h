/* Reads the triggers of a scaler, and holds what scaler.c shares with that. */
#ifndef CONFIG_SETTINGS_TRIGGERS_H
#define CONFIG_SETTINGS_TRIGGERS_H

#include "config/yaml/node.h"
#include "sim/workload/scaler_policy.h"

typedef struct {
    ScalerPolicy *policy;
    GPtrArray *unmodelled; /* The names of what a replay leaves out. */
    GPtrArray *decisive;   /* Those of them that could change the number of pods. */
    bool in_file;          /* A ScaledObject may hold keys that are newer than this reader. */
    bool needs_triggers;   /* It is a whole ScaledObject, not just some lines of one. */
    double idle_count;     /* idleReplicaCount, or -1. */
} ScalerReader;

/* A whole number between the bounds, kept as a double; or, where `max` is 0, a bool. */
typedef struct {
    const char *key;
    size_t offset;
    int64_t min;
    int64_t max;
} ScalerKey;

/* The keys of a Kafka trigger, which end in a NULL one. */
extern const ScalerKey KAFKA_TRIGGER_KEYS[];

/* NULL if the table lacks it. */
const ScalerKey *scaler_key_named(const ScalerKey *keys, const char *name);
bool scaler_read_key(const Node *node, const ScalerKey *key, void *owner, GError **error);
bool scaler_read_whole(const Node *node, int64_t min, int64_t max, double *number, GError **error);

void scaler_leave_out(ScalerReader *reader, const char *name, bool is_decisive);

/* Deals with a key that a replay has no use for. False if it stands in a config, and KEDA does not
 * have it either, so that it must be a slip. */
bool scaler_skip_key(ScalerReader *reader, const Node *entry);

/* The list takes the place of any triggers that the policy has. */
bool triggers_read(ScalerReader *reader, const Node *list, GError **error);

/* Reads `topic` or one of KAFKA_TRIGGER_KEYS for every Kafka trigger, and makes one if need be. */
bool triggers_read_kafka_key(ScalerReader *reader, const Node *entry, GError **error);

/* Reads the percentage of the cpu trigger, and makes one if need be. */
bool triggers_read_utilisation(ScalerReader *reader, const Node *percent, GError **error);

#endif
