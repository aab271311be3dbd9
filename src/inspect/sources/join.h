/* The work in hand while one group's tables are joined into a RealGroup. */
#ifndef INSPECT_SOURCES_JOIN_H
#define INSPECT_SOURCES_JOIN_H

#include "inspect/sources/evidence.h"

typedef struct {
    const Paste *paste;
    const Evidence *evidence;
    const GroupEvidence *own;
    RealGroup *group;
    const Listing *members; /* The table of members, unless the offsets contradict it. */
    bool offsets_show_owners;
    GHashTable *index_of; /* From a ListedMember, or failing that its key, to its index + 1. */
} Join;

/* `alone` says that topics which are described apart from any group are meant for this one. */
RealGroup *join_group(const Paste *paste, const Evidence *evidence, const GroupEvidence *own,
                      bool alone);

/* In this order. Each sets aside a table that contradicts those before it. */
void join_members(Join *join);
void join_state(Join *join);

/* `listed` has the ListedPartition of each of the group's rows. */
void join_timeline(RealGroup *group, const Snapshots *snapshots, const GPtrArray *listed);

#endif
