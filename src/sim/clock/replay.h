/* A source of steps: traffic that changes over time, and a scaler that answers it
 * (docs/autoscaling.md). It stops the run when the traffic ends. */
#ifndef SIM_CLOCK_REPLAY_H
#define SIM_CLOCK_REPLAY_H

#include "sim/clock/world/world.h"
#include "sim/replay/replay_traffic.h"

typedef struct TrafficReplay TrafficReplay;

/* Sets the first rates, which the group has long been carrying when the fleet opens. */
TrafficReplay *replay_open(World *world);
void replay_begin(World *world, TrafficReplay *replay);
void replay_free(TrafficReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrafficReplay, replay_free)

/* In seconds from the start: the first time that it is the incident's time of day, or the peak. */
double replay_incident_time(const ReplayTraffic *traffic, const Phase *incident);

#endif
