/* A real group as a Config: its topics and traffic, how it runs today, and what else to try. */
#ifndef INSPECT_DIAGNOSE_GROUP_CONFIG_H
#define INSPECT_DIAGNOSE_GROUP_CONFIG_H

#include "config/config.h"
#include "inspect/diagnose/diagnosis.h"
#include "inspect/group/history.h"

/* The counts to try reach far enough for this multiple of today's traffic. */
#define LARGEST_TRAFFIC_SCALE 2.0

typedef struct {
    Config *config;
    /* The MemberSet of each of the config's shapes. Sets that run in pods of their own are sized
     * apart. */
    GArray *sets;
    bool has_listeners; /* Every pod runs members of every subscription. */

    bool has_history; /* Its traffic is from the past, and not from the snapshots. */
    HistoryRange history;
    const Descriptor *today;
    /* Today's own assignor runs only in an adapter. So that the config runs anywhere, `today` is
     * then the Java client's of that name, and no other is listed. */
    bool needs_toolchain;
    GPtrArray *left_out; /* Descriptors that the group could deploy, but that take a toolchain. */

    /* For each of the group's topics, the records/s that fill a member; NULL if no member shows
     * its limit. Those that the Pace has not measured are guesses. */
    double *throughput;
} GroupConfig;

/* The group must have topics. Figures are rounded as a written config shows them. */
GroupConfig *group_config_new(const Diagnosis *diagnosis);

/* The same with only the shape that has the set, which must be one of the diagnosis's own, and only
 * the assignors that the group could switch to at once. It is for a search, and not to be written.
 */
GroupConfig *group_config_for_remedy(const Diagnosis *diagnosis, const MemberSet *set);
/* A config with the default goal and seeds, and nothing else. */
Config *group_config_start(const char *title);

/* Adds the shapes to a config of many groups, under names that are not yet in the set `names`. */
void group_config_join_fleet(const Diagnosis *diagnosis, GroupConfig *made, Config *fleet,
                             GHashTable *names);

void group_config_free(GroupConfig *made);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GroupConfig, group_config_free)

/* To three significant digits, or to a whole number from 100 up. */
double round_rate(double rate);

/* The same, but upwards, so that it is never below a rate that a member was seen to reach. */
double round_throughput(double rate);

/* How many of the topic's partitions show a produce rate. The others are given their mean. */
int32_t partitions_with_rates(const RealGroup *group, const RealTopic *topic);

#endif
