/* The moments of a series at which some member could be at its busiest. Which one is a member's
 * depends on the partitions that it holds, so all are kept but those that another outdoes in every
 * partition. */
#ifndef SIM_WORKLOAD_PEAKS_H
#define SIM_WORKLOAD_PEAKS_H

#include <stdint.h>

#include "sim/workload/rate_series.h"

enum {
    MOMENTS_IN_BLOCK = 32,
};

/* A column is a partition, numbered as in the series. */
typedef struct {
    int32_t count; /* The moments with the most records come first. */
    int32_t blocks;
    int32_t topics;
    int32_t *first;
    int32_t *moments;    /* Their numbers in the series. */
    double *rates;       /* `count` for each column. */
    double *block_rates; /* For each column, the highest rate in each block of moments. */
    double *highest;     /* For each column. */
} Peaks;

/* NULL if one moment outdoes all the others. */
Peaks *peaks_of(const RateSeries *series);

/* The same moments for topics of these sizes. A topic whose flag in `evened` is set has its traffic
 * spread evenly; `evened` may be NULL. */
Peaks *peaks_reshaped(const Peaks *peaks, const int32_t *sizes, const bool *evened);

Peaks *peaks_ref(Peaks *peaks);
void peaks_unref(Peaks *peaks);

/* A column, and what each of its records counts for. */
typedef struct {
    int32_t column;
    double weight;
} WeighedColumn;

/* Raises `*most` to the highest weighed sum at any moment. If it does, it returns that moment's
 * place among the peaks, and otherwise -1. */
int32_t peaks_raise(const Peaks *peaks, const WeighedColumn *columns, int32_t count, double *most);

static inline double peaks_rate(const Peaks *peaks, int32_t column, int32_t place)
{
    return peaks->rates[(size_t)column * peaks->count + place];
}

#endif
