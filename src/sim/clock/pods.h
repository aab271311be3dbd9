/* The workers as a Deployment keeps them, when something else says how many there should be. The
 * newest go first, so the replicas that are wanted are always 0 to `asked` - 1. A replica is the
 * worker of its number, or that worker's twin once a rollout has replaced it. */
#ifndef SIM_CLOCK_PODS_H
#define SIM_CLOCK_PODS_H

#include "sim/clock/world/world.h"

typedef struct PodSlot PodSlot;

/* A deploy replaces the replicas from `from` to `to` - 1, and then the next as many. */
typedef struct {
    bool under_way;
    int32_t from;
    int32_t to;
    int32_t end;
    int32_t size;
    int32_t unavailable; /* So many of a wave stop at once, and the rest when they are replaced. */
    Timer timer;
} DeployWave;

typedef struct {
    PodSlot *slots; /* By worker. */
    int32_t replica_count;
    bool has_twins;
    int32_t asked;
    int32_t present; /* Starting, running or stopping: each of these is paid for. */
    int32_t running;
    int64_t lives;
    DeployWave wave;
    Alarm *before_change; /* Rung just before `present` or `running` changes. */
    void *subject;
} Pods;

/* The world's first `consumers` workers are running. The Pods must not move. */
void pods_open(Pods *pods, const World *world, Alarm *before_change, void *subject);
void pods_close(Pods *pods);

/* A new pod takes restart_s to start. One that must go has grace_s to finish its batch. */
void pods_scale(World *world, Pods *pods, int32_t count);

/* The script's incident happens to the pods of this moment. Those that die are replaced. */
void pods_meet_incident(World *world, Pods *pods);

#endif
