/* How a group's throughput grows with its members, by the Universal Scalability Law:
 * X(N) = gN / (1 + a(N - 1) + bN(N - 1)). */
#ifndef SIM_WORKLOAD_SCALING_H
#define SIM_WORKLOAD_SCALING_H

#include <glib.h>
#include <stdbool.h>

enum {
    LEAST_MEASUREMENTS = 3,
};

/* The whole group's records a second, flat out. */
typedef struct {
    double members;
    double throughput;
} Measurement;

/* Orders Measurements with the fewest members first. */
int measurement_compare(const void *left, const void *right);

/* All zero for a group whose members do not slow each other. */
typedef struct {
    double alone;      /* g: what one member does by itself. */
    double contention; /* a: the share of the work that waits for a common resource. */
    double crosstalk;  /* b: the cost of each pair of members. */
} ScalingCurve;

/* Whether clearly more members brought next to nothing, so that two counts already show the
 * ceiling. */
bool scaling_is_flat(Measurement few, Measurement many);

/* Takes LEAST_MEASUREMENTS or more of different counts, or two that are flat. */
ScalingCurve scaling_fit(const GArray *measurements);

double scaling_throughput(ScalingCurve curve, double members);

/* What each of that many members does, as a share of what one does alone. */
double scaling_efficiency(ScalingCurve curve, double members);

/* The most that any number of members can do. It may be infinite. */
double scaling_ceiling(ScalingCurve curve);

/* The count beyond which more members bring next to nothing, or do harm. It may be infinite. */
double scaling_useful_members(ScalingCurve curve);

/* A 90% interval for the ceiling. Each measurement is taken to be off by 5%, or by as much as they
 * stray from the curve if that is more. */
void scaling_ceiling_range(const GArray *measurements, double *low, double *high);

#endif
