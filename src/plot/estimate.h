/* A statistic of some runs, its band, and the ratio of two such statistics. */
#ifndef PLOT_ESTIMATE_H
#define PLOT_ESTIMATE_H

#include "config/plot_spec.h"

/* Packed, so that ten million take 120 MB. */
typedef struct __attribute__((packed, aligned(4))) {
    double value;
    uint32_t seed;
} Observation;

/* At least one. Each function here may reorder them. */
typedef struct {
    Observation *items;
    size_t count;
    bool is_pooled; /* A seed may have several. They are then not independent of each other. */
} Observations;

/* Low and high are NaN where there is no band. */
typedef struct {
    double value, low, high;
    bool
        is_cut_short; /* There are too few seeds for the interval, which stops at an extreme run. */
} BandedValue;

/* A confidence interval is at 95%, and takes each seed for one independent trial. */
BandedValue estimate_of(Observations runs, PlotStat stat, PlotBand band);

/* The median, with the quartiles as its band. */
BandedValue estimate_box(Observations runs);

/* The ratio of two estimates of one statistic, whose bands are confidence intervals or absent. The
 * runs of one seed in both are a pair. The baseline's value is above 0; if its interval reaches 0,
 * the ratio has none. */
BandedValue estimate_ratio(Observations runs, BandedValue own, Observations baseline_runs,
                           BandedValue baseline, PlotStat stat);

/* Points of the share of runs at or below each value, after one at 0 for the first rise. With more
 * than `limit` distinct values, the points are those at which the share passes each 1 / limit. */
GArray *estimate_distribution(Observations runs, guint limit, bool *is_thinned);

#endif
