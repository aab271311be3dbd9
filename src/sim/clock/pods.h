/* The workers as a Deployment keeps them, when something else says how many there should be. The
 * newest go first, so those that are wanted are always workers 0 to `asked` - 1. */
#ifndef SIM_CLOCK_PODS_H
#define SIM_CLOCK_PODS_H

#include "sim/clock/world/world.h"

typedef struct PodSlot PodSlot;

typedef struct {
    PodSlot *slots;
    int32_t slot_count;
    int32_t asked;
    int32_t present; /* Starting, running or stopping: each of these is paid for. */
    int32_t running;
    int64_t lives;
    Alarm *before_change; /* Rung just before `present` or `running` changes. */
    void *subject;
} Pods;

/* The world's first `consumers` workers are running. The Pods must not move. */
void pods_open(Pods *pods, const World *world, Alarm *before_change, void *subject);
void pods_close(Pods *pods);

/* A new pod takes restart_s to start. One that must go has grace_s to finish its batch. */
void pods_scale(World *world, Pods *pods, int32_t count);

#endif
