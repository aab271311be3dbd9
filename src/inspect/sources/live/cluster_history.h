/* Past traffic, from offsets by timestamp. */
#ifndef INSPECT_SOURCES_LIVE_CLUSTER_HISTORY_H
#define INSPECT_SOURCES_LIVE_CLUSTER_HISTORY_H

#include "inspect/sources/live/cluster.h"
#include "sweep/progress.h"

/* The "history" of a saved reading, over the `seconds` before `time_ms`. At that time the logs had
 * the partition map `ends_then`. */
json_t *cluster_history(Cluster *cluster, json_t *ends_then, int64_t time_ms, double seconds,
                        Progress *progress);

#endif
