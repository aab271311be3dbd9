/* All of a group's snapshots in order, and what only their sequence shows. */
#ifndef INSPECT_GROUP_TIMELINE_H
#define INSPECT_GROUP_TIMELINE_H

#include "inspect/group/real_group.h"

enum {
    CAUGHT_UP_S = 15,    /* A partition is caught up if all that came this long ago is committed. */
    SHORTEST_ERA_S = 20, /* Less gives no rates. */
};

/* A partition at one moment. Each offset may be NO_NUMBER. */
typedef struct PartitionMark {
    int64_t committed;
    int64_t end;
    int64_t start;  /* Retention has deleted the records before it. */
    int64_t stable; /* A read_committed consumer cannot go beyond it. */
    int64_t age_ms; /* Of its oldest unread record. */
    int32_t owner;  /* Index into the lives, or AB_NOBODY. */
} PartitionMark;

/* 0 if either offset is missing. */
static inline int64_t mark_lag(const PartitionMark *mark)
{
    return mark->committed != NO_NUMBER && mark->end != NO_NUMBER ? mark->end - mark->committed : 0;
}

/* One unbroken stay of a member in the group. Equal texts are equal pointers. */
typedef struct {
    const char *id;
    const char *host;
    const char *client;
    const char *instance; /* May be NULL. */
    int first;            /* These two are moments. */
    int last;
} Life;

static inline const PartitionMark *timeline_marks(const RealGroup *group, const RealPartition *row)
{
    return group->timeline->marks + (size_t)(row - group->rows) * (size_t)group->timeline->count;
}

static inline const Life *timeline_life(const GroupTimeline *timeline, guint index)
{
    return &g_array_index(timeline->lives, Life, index);
}

/* The time from the first snapshot to the last; 0 or NaN if there is none. */
double timeline_seconds(const GroupTimeline *timeline);

/* The most records that were seen deleted but not yet committed. */
int64_t records_lost(const RealGroup *group, const RealPartition *row);

/* By how many records a commit was moved, where that was not the work of consuming: negative for a
 * rewind, and otherwise 0 if there was no skip. */
int64_t records_reset(const RealGroup *group, const RealPartition *row);

/* The earliest moment from which its commit has not moved. */
int still_since(const RealGroup *group, const RealPartition *row);

/* Whether its commit stands at a last stable offset that lags the log and has not moved. */
bool waits_for_transaction(const RealGroup *group, const RealPartition *row);

/* How a partition's lag comes and goes. A spell is a time for which it is not caught up. */
typedef struct {
    bool was_clear;
    double longest_s; /* Of the spells that have ended; 0 if none has. */
    double current_s; /* 0 if it is caught up now. */
} LagSpells;

LagSpells lag_spells(const RealGroup *group, const RealPartition *row);

/* By how many seconds the wait of its oldest unread record has grown, and over how long; NaN unless
 * the broker gave that age twice. */
double age_growth(const RealGroup *group, const RealPartition *row, double *seconds);

/* Whether records have come, and waited a while, and it has committed nothing in all the snapshots.
 */
bool has_yet_to_commit(const RealGroup *group, const RealPartition *row);

/* Whether the snapshots that give rates are close enough to show each commit and each burst. */
bool is_finely_sampled(const GroupTimeline *timeline);

/* The usual longest time between two commits of a member that has records waiting; 0 unless most
 * members were seen to commit twice. */
double seen_commit_seconds(const RealGroup *group);

/* Sets each row's consume rate between the first and the last commit of its owner, where there are
 * enough snapshots to see those. Whole batches then fit the time exactly. */
void time_rates_by_commits(RealGroup *group);

/* How long the member had records waiting and committed none, when it was last seen. */
double standstill_at_end(const RealGroup *group, guint life);

/* A run of moments in which every partition keeps its owner. */
typedef struct {
    int first;
    int last;
} Era;

/* Those before `from` that are long enough to give rates, oldest first. */
GArray *earlier_eras(const RealGroup *group);

/* Records a second; NaN if an offset is missing. */
double era_consumed(const RealGroup *group, const RealPartition *row, Era era);

#endif
