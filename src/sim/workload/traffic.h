/* Records per second into each partition. */
#ifndef SIM_WORKLOAD_TRAFFIC_H
#define SIM_WORKLOAD_TRAFFIC_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_RECORDS_PER_SECOND 1e12

/* Records per second, for one topic or for a whole shape. */
typedef struct {
    double rate;
    double skew;           /* A Zipf exponent; 0 spreads the rate evenly. */
    GArray *per_partition; /* Doubles, in place of the other two; or NULL. */
} Traffic;

/* Whether a partition stands out from its topic by more than many keys would make it. */
static inline bool traffic_is_hot(double rate, double topic_median)
{
    return rate > 1.5 * topic_median;
}

/* Spreads the rates of a topic's partitions over another number of them. */
void traffic_resize(const double *old, int32_t old_count, double *rates, int32_t count);

/* Fills in the rates of `count` partitions. The key decides which of them a skew makes hot. */
void traffic_spread(const Traffic *traffic, uint64_t key, double *rates, int32_t count);

#endif
