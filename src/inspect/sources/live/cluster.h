/* A connection to a cluster, through which things are only read, and why a request failed. */
#ifndef INSPECT_SOURCES_LIVE_CLUSTER_H
#define INSPECT_SOURCES_LIVE_CLUSTER_H

#include <jansson.h>
#include <librdkafka/rdkafka.h>

#include "io/fault.h"

enum {
    REQUEST_TIMEOUT_MS = 10000,
};

typedef struct {
    rd_kafka_t *client;
    rd_kafka_t *stable_client; /* See cluster_stable_client(). */
    rd_kafka_queue_t *answers;
    const rd_kafka_metadata_t *metadata; /* As of the last cluster_refresh(). */
    GHashTable *topics;                  /* From each name to its part of that. */
    const char *address;
    char *complaint; /* The last that librdkafka made about a connection, or NULL. */
    rd_kafka_resp_err_t complaint_code;
    bool all_down;
    GHashTable *silent_brokers; /* The ids of those that gave no offsets, and are not asked again
                                   until it is emptied. */
    GString *warnings; /* Lines for the user, about what was not used or could not be read. */
} Cluster;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_event_t, rd_kafka_event_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy)

/* Waits until a broker has answered. `properties` is a file, or NULL. */
Cluster *cluster_connect(const char *address, const char *properties, GString *warnings,
                         GError **error);
void cluster_free(Cluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cluster, cluster_free)

/* Options with the timeout, after which a request is answered with an error. */
rd_kafka_AdminOptions_t *cluster_options(Cluster *cluster, void *opaque);

/* The next answer to a request on `answers`. */
rd_kafka_event_t *cluster_await(Cluster *cluster);

/* Sets the error to "cannot TASK", with the cause as far as it is known, and returns false. */
bool cluster_fail(Cluster *cluster, const char *task, rd_kafka_resp_err_t code, GError **error);

/* In an object with a list for each topic, sets a partition's item. Gaps are filled with null. */
void partition_map_set(json_t *map, const char *topic, int32_t partition, json_t *value);

/* The rack of each broker that tells it, by the broker's id. */
json_t *cluster_racks(Cluster *cluster);

/* The retention.ms and cleanup.policy, as text, of the topics that `wanted` has as keys. */
json_t *cluster_topic_configs(Cluster *cluster, json_t *wanted);

/* Reads the topics and their leaders afresh. */
bool cluster_refresh(Cluster *cluster, GError **error);

/* A second client, to which a log ends at its last stable offset; NULL if there can be none. */
rd_kafka_t *cluster_stable_client(Cluster *cluster);

#endif
