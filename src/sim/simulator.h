/* Runs events on one scenario after another. It serves one thread. */
#ifndef SIM_SIMULATOR_H
#define SIM_SIMULATOR_H

#include "sim/clock/world/trace.h"
#include "sim/events/event.h"
#include "sim/events/leader.h"
#include "sim/events/strategies.h"
#include "sim/replay/day_log.h"
#include "sim/workload/identity.h"

typedef struct Simulator Simulator;

/* `leader` is copied, and given a workspace of the simulator's own. */
Simulator *simulator_new(const Leader *leader);
void simulator_free(Simulator *simulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulator, simulator_free)

/* Sets what the next runs are about. They share the forming of the group. */
void simulator_load(Simulator *simulator, const Scenario *scenario, const AbAssignor *assignor);

/* The same for members that list strategies. The directory also serves `switch` events. */
void simulator_load_list(Simulator *simulator, const Scenario *scenario, const char *list,
                         Directory directory);

/* A group at one moment. Its claims are the assignment. */
typedef struct {
    const Workload *workload;
    AbGroup group;
    const Seat *seats;
} Layout;

/* Sees the group before the measured part of an event, unless that part forms it, and after,
 * unless the run fails. On the clock it can follow that part too. Each may be NULL. */
typedef struct {
    void (*before)(const Layout *layout, void *data);
    void (*after)(const Layout *layout, void *data);
    /* If the event ends in churn: the group before it as step 0, and then each step that succeeds,
     * with that step's costs. The tracer is not called, since each step has a clock of its own. */
    void (*step)(int32_t step, const Outcome *outcome, void *data);
    void *data;
    Tracer tracer;
    DayLog *day; /* For a replay to fill in: all zero, but for its length. */
} Observer;

/* The event must have no obstacle; see event_reach(). `observer` may be NULL. */
Outcome simulator_run(Simulator *simulator, const Event *event, const Observer *observer);

#endif
