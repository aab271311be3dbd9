/* Watching a cluster until the cause of each group is plain. */
#ifndef INSPECT_SOURCES_LIVE_LIVE_H
#define INSPECT_SOURCES_LIVE_LIVE_H

#include "inspect/sources/live/session.h"

/* The text of a file of saved snapshots, or NULL. */
char *live_take_snapshots(const LiveOptions *options, GError **error);

#endif
