/* What the coordinators say about their groups, as the JSON of a saved snapshot. */
#ifndef INSPECT_SOURCES_LIVE_CLUSTER_GROUPS_H
#define INSPECT_SOURCES_LIVE_CLUSTER_GROUPS_H

#include "inspect/sources/live/cluster.h"

/* The state of each consumer group that the user may describe, by name. It is not whole if a
 * broker gave no answer. */
json_t *cluster_list_groups(Cluster *cluster, bool *is_whole, GError **error);

/* Each of `listed`, with its members and committed offsets, by name. One that cannot be read whole
 * has the reason under "unread". */
json_t *cluster_read_groups(Cluster *cluster, json_t *listed);

/* Adds the subscription and rack that each member of a classic group sent when it joined. */
void cluster_add_subscriptions(Cluster *cluster, json_t *groups);

/* Adds them from the bytes of one member's ConsumerProtocolSubscription, as far as they parse. */
void member_add_subscription(json_t *member, const void *bytes, size_t size);

#endif
