/* What is read from a cluster at each look, into the document of a saved reading. */
#ifndef INSPECT_SOURCES_LIVE_SESSION_H
#define INSPECT_SOURCES_LIVE_SESSION_H

#include "inspect/sources/live/cluster.h"
#include "sweep/progress.h"

enum {
    LIST_ATTEMPTS = 3,
};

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

typedef struct {
    const LiveOptions *options;
    Cluster *cluster;
    json_t *document;
    json_t *snapshots;
    json_t *topics;  /* The first log ends that were read of each topic that any group reads. */
    json_t *watched; /* Its keys are the groups that are still being read; NULL at first. */
    gint64
        clock_offset; /* From the monotonic clock to the time of day, which may be set meanwhile. */
    gint64 started;   /* On the monotonic clock. */
    Progress progress;
} Session;

/* Appends a snapshot of the groups that are being watched. */
bool session_take_snapshot(Session *session, GError **error);

/* NULL before the first. */
json_t *session_last_snapshot(const Session *session);

/* Adds to the last snapshot what is too costly to read for each. */
void session_look_closer(const Session *session);

/* Adds the leaders, racks and settings of the topics that the groups read. */
void session_describe_topics(const Session *session);

#endif
