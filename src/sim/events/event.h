/* What can happen to a group. event_name.h reads an event's name, and script.h turns it into steps.
 */
#ifndef SIM_EVENTS_EVENT_H
#define SIM_EVENTS_EVENT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "sim/workload/scenario.h"

typedef enum {
    EVENT_START,
    EVENT_STAGGERED_START,
    EVENT_REBALANCE,
    EVENT_JOIN,
    EVENT_LEAVE,
    EVENT_CRASH,
    EVENT_CRASH_RESTART,
    EVENT_RESTART_ALL,
    EVENT_COLD_RESTART,
    EVENT_ROLLING_RESTART,
    EVENT_SURGE_RESTART,
    EVENT_ADD_PARTITIONS,
    EVENT_ADD_TOPIC,
    EVENT_ZONE_LOSS,
    EVENT_STALL,
    EVENT_SWITCH,
    EVENT_ROLLOUT,
    EVENT_BROKER_RESTART,
    EVENT_REPLAY,
    EVENT_CHURN,
    EVENT_OUTAGE,
    EVENT_CRASH_LOOP,
    EVENT_KIND_COUNT,
} EventKind;

/* What may follow an event's name and a colon. */
typedef enum {
    TAKES_NOTHING,
    TAKES_WORKERS, /* A count or a percentage; 1 if left out. */
    TAKES_PARTITIONS,
    TAKES_SECONDS,
    TAKES_STEPS,
    TAKES_STRATEGIES,
    TAKES_SURGE_AND_UNAVAILABLE,
} EventArgument;

typedef struct {
    const char *name;
    EventArgument argument;
    bool forms_group;
    const char *meaning; /* One line of Markdown, for docs/reference.md. */
} EventType;

extern const EventType EVENT_TYPES[EVENT_KIND_COUNT];

typedef struct Phase {
    EventKind kind;
    double amount;
    bool percent;
    const char *list;   /* The strategies to switch to, or NULL. Interned. */
    bool to_static;     /* It switches to instance ids instead. */
    double unavailable; /* Of a rollout, whose surge is the amount. */
    bool unavailable_percent;
    bool during;   /* It strikes as the next phase begins. */
    bool has_time; /* It strikes a replay at `minute` of the day, and not at its peak. */
    int32_t minute;
    bool has_argument; /* The name has a colon: "join:1" and "join" are different rows. */
    bool implied;      /* A `start` that the name leaves out. */
} Phase;

enum {
    MAX_PHASES = 16,
    MAX_CHURN_STEPS = 100000,
    CRASHES_IN_LOOP = 5,
};

/* `A then B`. The first phase, and no other, forms the group; only the last is measured. */
typedef struct {
    const char *name; /* Interned. */
    Phase phases[MAX_PHASES + 1];
    int phase_count;
} Event;

static inline bool event_needs_clock(EventKind kind)
{
    return kind == EVENT_STALL || kind == EVENT_OUTAGE || kind == EVENT_SWITCH ||
           kind == EVENT_REPLAY;
}

/* These five are false for NULL, which is what event_named() gives for an unknown name. */
bool event_ends_in(const Event *event, EventKind kind);
bool event_has(const Event *event, EventKind kind);
bool event_is_replay(const Event *event);
bool event_is_deploy(const Event *event); /* It ends by replacing the pods, a few at a time. */
bool event_takes_pods_away(const Event *event);  /* Its last step leaves the group smaller. */
bool event_changes_assignor(const Event *event); /* A switch to static members does not. */

/* The length of the outage that it ends in, or 0. */
double event_outage_s(const Event *event);

/* The rows of churn.csv for one run: N + 1 if the event ends in churn:N, and otherwise 0. */
int64_t event_step_rows(const Event *event);

/* How far churn takes a group's size above or below this start: a tenth, rounded up. */
int64_t churn_swing(int64_t running);

/* The phase that happens during a replay, or NULL. */
const Phase *event_incident(const Event *event);

/* Whether that starts pods beside those that they replace. `incident` may be NULL. */
bool incident_surges(const Phase *incident);

/* The most workers that a replay's scaler can ask for. */
int32_t replay_workers(const Scenario *scenario);

/* The workers that a phase names, when that many are running. */
int64_t phase_workers(const Phase *phase, int64_t running);

typedef struct {
    int32_t surge;
    int32_t unavailable;
} RolloutPace;

/* Kubernetes rounds the surge up and the other down, and never lets both be 0. */
RolloutPace phase_rollout(const Phase *phase, int64_t running);

/* The deploy that carries out a switch: the config's own kind, or else one pod at a time. Static
 * members need a StatefulSet, which cannot surge. Any other phase is its own answer. */
const Phase *phase_as_deploy(const Phase *phase, const Scenario *scenario);

/* How far an event takes a group. */
typedef struct {
    int64_t most_workers; /* Running at one time. */
    int64_t roles;        /* See script.h. */
    int64_t steps;        /* Roughly, as a measure of cost. */
    int64_t added_topics;
    int64_t added_partitions;
    /* Why the event cannot happen to this group, or NULL. */
    const char *obstacle;
} Reach;

Reach event_reach(const Event *event, const Scenario *scenario);

#endif
