/* What the snapshots show: how fast records arrive and leave, and where they wait. */
#ifndef INSPECT_GROUP_RATES_H
#define INSPECT_GROUP_RATES_H

#include "inspect/group/member_set.h"

/* Fills in the rates, and marks backlogs, stalls and members that run flat out. */
void measure_rates(RealGroup *group, double commit_seconds);

/* Takes the mark of a backlog off each MemberSet whose lag is harmless. */
void forgive_harmless_lag(RealGroup *group, const GArray *sets);

/* Whether a steady wait of this length, on a topic of this name, could be meant. */
bool lag_may_be_on_purpose(const RealGroup *group, const RealPartition *row);

/* The share by which a consume rate may be off, because commits trail the work. */
double rate_doubt(const RealGroup *group);

/* The most that any member was seen to get through, or NaN. */
double best_consumer_rate(const RealGroup *group);

/* About how long the oldest unread record has waited, or NaN. For a group, the longest wait. */
double partition_lag_seconds(const RealGroup *group, const RealPartition *row);
double group_lag_seconds(const RealGroup *group);

/* Whether its backlog began after the first snapshot. */
bool backlog_is_new(const RealGroup *group, const RealPartition *row);

/* How long ago it was last seen to commit, at least. */
double still_seconds(const RealGroup *group, const RealPartition *row);

/* In records a second, or NaN. */
double lag_growth(const RealGroup *group, const RealPartition *row);

/* Whether the input gives the group's offsets, even if it has committed none. */
bool shows_offsets(const RealGroup *group);

bool log_end_went_back(const RealPartition *row);
bool commit_went_back(const RealPartition *row);

/* Whether log ends fell and none rose, as when the later snapshot is given first. */
bool snapshots_look_reversed(const RealGroup *group);

/* Whether it consumed less than arrived, by more than a rounding. */
bool is_outpaced(const RealMember *member);

/* Whether it runs flat out and is outpaced all the same. */
bool is_falling_behind(const RealMember *member);

#endif
