/* What partitions' leaders say about their logs. All of it needs only Describe on the topics. */
#ifndef INSPECT_SOURCES_LIVE_CLUSTER_OFFSETS_H
#define INSPECT_SOURCES_LIVE_CLUSTER_OFFSETS_H

#include "inspect/sources/live/cluster.h"

/* Each of these gives a partition map (see partition_map_set) of the topics that `wanted` has as
 * keys, with null where the leader gave no answer. */
json_t *cluster_log_ends(Cluster *cluster, json_t *wanted);
json_t *cluster_log_starts(Cluster *cluster, json_t *wanted);
json_t *cluster_stable_ends(Cluster *cluster, json_t *wanted);

/* The first offset whose record is stamped at that time or later, or the log's end in `ends` if
 * there is none. It covers the topics of `ends`. */
json_t *cluster_offsets_at(Cluster *cluster, json_t *ends, int64_t time_ms);

/* A record of which to find the age, and the group of a snapshot that waits for it. */
typedef struct {
    json_t *group;
    const char *topic;
    int32_t partition;
    int64_t offset;
} WaitingRecord;

/* Sets each one's item of its group's "ages_ms", as of the group's "time_ms". Where there are
 * thousands, only the first are asked for. */
void cluster_add_ages(Cluster *cluster, const GArray *records);

#endif
