/* Taking snapshots of a cluster's groups. */
#ifndef INSPECT_SOURCES_LIVE_LIVE_H
#define INSPECT_SOURCES_LIVE_LIVE_H

#include "io/fault.h"

typedef struct {
    const char *bootstrap_server;
    const char *command_config; /* May be NULL. */
    char **groups;              /* Ending in NULL; or NULL for all. */
    char **ignored;             /* Globs of groups' names, likewise. */
    double least_wait;          /* These three are in seconds. */
    double max_wait;            /* 0 takes only one snapshot. */
    double history;             /* How far back to rebuild the traffic; 0 for not at all. */
    /* Gives the names of those RealGroups that are worth watching for longer. */
    GStrv (*to_watch)(const GPtrArray *groups, GError **error);
    /* Gets lines for the user, about what was not used or could not be read. */
    void (*tell)(const char *lines);
} LiveOptions;

/* The text of a file of saved snapshots, or NULL. */
char *live_take_snapshots(const LiveOptions *options, GError **error);

#endif
