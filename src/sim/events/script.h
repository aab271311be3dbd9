/* An event as steps that workers take. Every driver plays the same script.
 *
 * Workers are numbered from 0 in the order of their creation. Each has a role, which gives it its
 * subscription and its rack: a worker that adds to the group gets a new role, and one that a surge
 * starts takes over the role of the worker that it replaces. */
#ifndef SIM_EVENTS_SCRIPT_H
#define SIM_EVENTS_SCRIPT_H

#include "sim/events/event.h"
#include "sim/workload/scenario.h"

typedef enum {
    STEP_JOIN,
    STEP_LEAVE,
    STEP_CRASH,
    STEP_RESTART, /* They close and come back. */
    STEP_CRASH_RESTART,
    STEP_RESTART_ALL,
    STEP_COLD_RESTART,
    STEP_REBALANCE,
    STEP_ADD_PARTITIONS,
    STEP_ADD_TOPIC,
    STEP_BROKER_DOWN,
    STEP_BROKER_UP,
    STEP_STALL,  /* Only on the clock. */
    STEP_OUTAGE, /* The same. */
    STEP_REPLAY, /* The same. Its workers are all those that a scaler may ask for. */
} StepKind;

typedef struct {
    StepKind kind;
    int32_t first; /* Its workers, in the script's `actors`. */
    int32_t count;
    const Phase *phase;
    EventKind manner; /* The kind of phase_as_deploy(). */
} Step;

typedef struct {
    GArray *steps;
    GArray *actors;        /* int32_t workers. */
    GArray *roles;         /* An int32_t per worker. */
    const Phase *incident; /* It happens during the replay, to the pods of that time; or NULL. */
    int32_t formed_at;     /* The steps before this one form the group. */
    int32_t measured_from; /* The steps before this one are history. */
    int32_t lost_rack;     /* The one that a zone-loss takes, or AB_NO_RACK. */
} Script;

Script *script_new(void);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Replaces the script's contents. The event must have no obstacle; see event_reach(). */
void script_write(Script *script, const Scenario *scenario, const Event *event);

static inline const Step *script_step(const Script *script, int32_t number)
{
    return &g_array_index(script->steps, Step, number);
}

/* The step after the last of this step's phase, or `limit` if that comes first. */
int32_t script_phase_end(const Script *script, int32_t step, int32_t limit);

static inline const int32_t *script_actors(const Script *script, const Step *step)
{
    return &g_array_index(script->actors, int32_t, step->first);
}

static inline int32_t script_role(const Script *script, int32_t worker)
{
    return g_array_index(script->roles, int32_t, worker);
}

#endif
