/* A shape's series or daily curve, laid over the partitions of one workload. */
#ifndef SIM_REPLAY_REPLAY_TRAFFIC_H
#define SIM_REPLAY_REPLAY_TRAFFIC_H

#include "sim/workload/workload.h"

typedef struct {
    const RateSeries *source; /* Its times are these rows'. */
    int32_t steps;            /* Rows that last a while: all but the last moment. */
    int32_t partitions;
    double
        *member_seconds; /* What one record of each partition takes of a member, in full batches. */

    /* A partition's rate is its weight times a figure of the step's row. The rows are the source's
     * own, unless a topic has another size than it had there. */
    const double *rows;
    double *resized_rows;
    int32_t width;
    int32_t *column;
    double *weight;
} ReplayTraffic;

/* The shape must have a series or a curve, and the scenario a throughput. */
ReplayTraffic *replay_traffic_new(const Workload *workload);
void replay_traffic_free(ReplayTraffic *traffic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReplayTraffic, replay_traffic_free)

static inline double replay_rate(const ReplayTraffic *traffic, int32_t step, int32_t partition)
{
    return traffic->rows[(size_t)step * traffic->width + traffic->column[partition]] *
           traffic->weight[partition];
}

/* When a step begins. Step `steps` is the end of the replay. */
static inline double replay_time(const ReplayTraffic *traffic, int32_t step)
{
    return traffic->source->times[step];
}

typedef struct {
    double records; /* Per second. */
    double members; /* That they would fill. */
} StepDemand;

StepDemand replay_demand(const ReplayTraffic *traffic, int32_t step);

/* The first of the steps that ask the most of the group. */
int32_t replay_peak_step(const ReplayTraffic *traffic);

#endif
