/* What one trigger measures, as KEDA gives it to the HPA. */
#ifndef SIM_REPLAY_GAUGE_H
#define SIM_REPLAY_GAUGE_H

#include <assignbench/group.h>

#include "sim/workload/scaler_policy.h"

/* What the scaler can see of the group. */
typedef struct {
    double now;
    int32_t pods;            /* Asked for, whether or not they have started. */
    int32_t ready;           /* Of those, the ones that have. */
    const double *produced;  /* Each partition's end offset, a whole number. */
    const double *committed; /* And the group's committed offset. */
    double utilisation;      /* The mean over the ready pods, since the last sync. */
} ScalerView;

typedef struct {
    double metric; /* NaN if there is none yet. For cron, the pods that it asks for. */
    bool active;   /* It would wake a group that has no pods. */
} GaugeReading;

typedef struct Gauge Gauge;

/* It borrows the trigger. The group need only have its topics. `start` is the Unix time of time 0.
 */
Gauge *gauge_new(const Trigger *trigger, const AbGroup *group, double start);
void gauge_free(Gauge *gauge);

/* The times of readings must not go back. */
GaugeReading gauge_read(Gauge *gauge, const ScalerView *view);

#endif
