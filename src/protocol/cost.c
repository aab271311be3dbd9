#include "protocol/cost.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

CallCost cost_of_repeats(const GArray *nanos, const GArray *bytes)
{
    g_autofree double *times = g_memdup2(nanos->data, nanos->len * sizeof(double));
    CallCost cost = {.mean_ns = gsl_stats_mean(times, 1, nanos->len),
                     .max_ns = gsl_stats_max(times, 1, nanos->len),
                     .bytes = bytes->len > 0 ? gsl_stats_mean((double *)bytes->data, 1, bytes->len)
                                             : NAN};
    cost.typical_ns = gsl_stats_select(times, 1, nanos->len, (nanos->len - 1) / 2);
    return cost;
}
