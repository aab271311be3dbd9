/* Pause and lag, summed as time passes, and the trace that shows them. */
#ifndef SIM_CLOCK_WORLD_METER_H
#define SIM_CLOCK_WORLD_METER_H

#include "sim/clock/world/world.h"

/* Sets the records per second into each wanted partition, from now on. */
void meter_set_rates(World *world, const double *rates);

void meter_advance(World *world, double time);
double meter_lag(const Meter *meter);

/* `counted_lag` comes from the partitions' offsets, and so checks the running sums. */
void meter_finish(World *world, double counted_lag, bool drains);

/* Adds the time and the group's figures to the entry. There must be a tracer. */
void meter_trace(const World *world, TraceEntry entry);
void meter_trace_group(const World *world, TraceKind kind, const char *detail);

#endif
