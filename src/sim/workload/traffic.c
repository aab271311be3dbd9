#include "sim/workload/traffic.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "sim/workload/divisors.h"
#include "sim/workload/random.h"

static void spread_by_zipf(const Traffic *traffic, uint64_t key, double *rates, int32_t count)
{
    double total = 0;
    for (int32_t rank = 0; rank < count; rank++) {
        rates[rank] = traffic->skew > 0 ? pow(rank + 1, -traffic->skew) : 1;
        total += rates[rank];
    }
    for (int32_t rank = 0; rank < count; rank++) {
        rates[rank] *= traffic->rate / total;
    }
    if (traffic->skew > 0) {
        Random storage;
        gsl_ran_shuffle(random_stream(&storage, key), rates, count, sizeof *rates);
    }
}

/* What a hot partition had above the median is taken for
 * one key, which no partition count splits. The rest is many keys, which go where hashing sends
 * them: evenly to the partitions whose numbers match theirs modulo the sizes' common divisor. */
void traffic_resize(const double *old, int32_t old_count, double *rates, int32_t count)
{
    g_assert(old_count > 0 && count > 0);
    if (old_count == count) {
        memcpy(rates, old, count * sizeof *rates);
        return;
    }
    g_autofree double *scratch = g_memdup2(old, old_count * sizeof *old);
    double median = gsl_stats_median(scratch, 1, old_count);
    int32_t classes = (int32_t)common_divisor(old_count, count);
    g_autofree double *class_rates = g_new0(double, classes);
    memset(rates, 0, count * sizeof *rates);
    for (int32_t i = 0; i < old_count; i++) {
        double hot_key = traffic_is_hot(old[i], median) ? old[i] - median : 0;
        rates[i % count] += hot_key;
        class_rates[i % classes] += old[i] - hot_key;
    }
    for (int32_t p = 0; p < count; p++) {
        rates[p] += class_rates[p % classes] * classes / count;
    }
}

void traffic_spread(const Traffic *traffic, uint64_t key, double *rates, int32_t count)
{
    const GArray *listed = traffic->per_partition;
    if (listed) {
        traffic_resize((const double *)listed->data, (int32_t)listed->len, rates, count);
    } else {
        spread_by_zipf(traffic, key, rates, count);
    }
}
