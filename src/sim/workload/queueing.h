/* How long records take to get through one member, when they arrive at random and it serves them in
 * order. A record's cost follows a gamma distribution, so a `cost_cv` of 1 is exponential. */
#ifndef SIM_WORKLOAD_QUEUEING_H
#define SIM_WORKLOAD_QUEUEING_H

#include <stdint.h>

/* Records that have the same mean cost. */
typedef struct {
    double rate;    /* Per second. */
    double seconds; /* The mean cost of one. */
} RecordFlow;

/* The 99th percentile of the time from arrival until processed; infinite if the member cannot keep
 * up, and 0 without records. `batch_overhead` is what each poll takes besides its records. */
double queue_p99(const RecordFlow *flows, int32_t count, double cost_cv, double batch_overhead);

/* The highest utilisation at which records of that cost have a p99 within the target; or 0. */
double queue_load_for_p99(double seconds, double cost_cv, double batch_overhead, double target);

#endif
