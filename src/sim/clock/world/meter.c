#include "sim/clock/world/meter.h"

#include <math.h>

double meter_lag(const Meter *meter)
{
    return MAX(0, meter->produced - meter->consumed);
}

static void trace_with_lag(const World *world, TraceEntry entry, double lag)
{
    const Meter *meter = &world->meter;
    entry.time = world->now;
    entry.active = meter->active;
    entry.produced = entry.consumed = entry.lag = NAN;
    if (world_has_traffic(world)) {
        entry.produced = meter->produced;
        entry.consumed = meter->consumed;
        entry.lag = lag;
    }
    world->play->tracer.see(&entry, world->play->tracer.data);
}

void meter_trace(const World *world, TraceEntry entry)
{
    trace_with_lag(world, entry, meter_lag(&world->meter));
}

void meter_trace_group(const World *world, TraceKind kind, const char *detail)
{
    if (world->play->tracer.see) {
        meter_trace(world, (TraceEntry){.kind = kind, .detail = detail});
    }
}

void meter_set_rates(World *world, const double *rates)
{
    world->meter.inflow = 0;
    for (int32_t p = 0; p < world->partition_count; p++) {
        Partition *partition = &world->partitions[p];
        supply_change(&partition->supply, world->now, partition->wanted ? rates[p] : 0);
        world->meter.inflow += partition->supply.rate;
    }
}

void meter_advance(World *world, double time)
{
    Meter *meter = &world->meter;
    double elapsed = time - world->now;
    if (elapsed <= 0) {
        return;
    }
    meter->produced += meter->inflow * elapsed;
    meter->consumed += meter->outflow * elapsed;
    meter->peak_lag = fmax(meter->peak_lag, meter_lag(meter));
    world->outcome.timing.paused_partition_s += (meter->wanted - meter->active) * elapsed;
    world->now = time;
    meter_trace_group(world, TRACE_SAMPLE, NULL);
}

void meter_finish(World *world, double counted_lag, bool drains)
{
    const Meter *meter = &world->meter;
    Timing *timing = &world->outcome.timing;
    timing->clocked = true;
    timing->peak_lag = timing->drain_s = timing->reprocessed = NAN;
    timing->worst_delay_s = timing->lost_records = NAN;
    if (world_has_traffic(world)) {
        timing->peak_lag = round(fmax(meter->peak_lag, meter_lag(meter)));
        timing->drain_s = drains ? MAX(0, meter->caught_up_at - timing->duration_s) : INFINITY;
        timing->reprocessed = round(meter->reprocessed);
        timing->lost_records = world->has_retention && !world->replaying ? round(meter->lost) : NAN;
    }
    if (world_has_traffic(world) && world->scenario->delay_target > 0) {
        timing->worst_delay_s = drains ? meter->worst_delay : INFINITY;
    }
    if (world->play->tracer.see) {
        trace_with_lag(world, (TraceEntry){.kind = TRACE_END}, counted_lag);
    }
}
