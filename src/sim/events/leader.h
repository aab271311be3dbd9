/* Consulting an assignor, as a group's leader or coordinator does, without trusting it. */
#ifndef SIM_EVENTS_LEADER_H
#define SIM_EVENTS_LEADER_H

#include <assignbench/assignor.h>

#include "sim/events/outcome.h"

/* Hears of each call. The status is that of the run so far, and `reason` is NULL while it is ok.
 * `owner` is the answer, and means nothing after a timeout or an error. */
typedef void CallWatcher(const AbAssignor *assignor, const AbCall *call, RunStatus status,
                         const char *reason, void *data);

typedef struct {
    AbWorkspace *workspace;
    int64_t timeout_ns;  /* For each call; 0 for no limit. */
    bool careful_timing; /* Warm up, then repeat each call, and fill all of CallTotals. */
    /* For those who do not need these figures, since each can cost most of a run. */
    bool skips_p99;
    bool skips_moved_min;
    CallWatcher *watch; /* May be NULL. */
    void *watch_data;
} Leader;

/* One rebalance: fills `owner`, checks it by the rules of `protocol`, and adds to the outcome's
 * rebalances and costs. False, with the outcome's status set, unless the answer is sound. */
bool leader_assign(const Leader *leader, const AbAssignor *assignor, AbProtocol protocol,
                   const AbGroup *group, int32_t *owner, Outcome *outcome);

/* Gives up on a group that keeps rebalancing, whose latest state this is. */
void leader_give_up(const Leader *leader, const AbAssignor *assignor, const AbGroup *group,
                    Outcome *outcome);

#endif
