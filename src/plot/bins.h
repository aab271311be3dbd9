/* The rows that a spec keeps, gathered into bins: one for each point of a chart or cell of a table.
 */
#ifndef PLOT_BINS_H
#define PLOT_BINS_H

#include "plot/estimate.h"
#include "plot/stored_rows.h"

enum {
    MAX_BINS = 100000,
};

typedef struct {
    /* On an axis of cells, an index into Bins.values; on any other, the number itself. It is 0 on
     * an axis that does not part the bins. */
    uint32_t at[AXIS_COUNT];
    uint32_t first, count;               /* Its observations. */
    uint32_t failures[RUN_STATUS_COUNT]; /* Those under RUN_OK have a value of "never". */

    /* These are for plot_data.c to fill. */
    BandedValue estimate;
    double whisker_low, whisker_high;
    double guide;
    GArray *distribution;
} Bin;

typedef struct {
    const StoredRows *rows;
    const PlotSpec *spec;
    AxisSet parting; /* The axes that tell bins apart. */
    AxisSet pooled;  /* Those over which a bin holds the runs of several values. */
    GPtrArray *values[CELL_AXIS_COUNT]; /* Those that the filters keep, in the order to show. */
    GPtrArray *all;
    GHashTable *by_place; /* Not valid once a bin has been removed from `all`. */
    int64_t unplaced;     /* Runs that lack a column which the spec uses as an axis. */
    bool is_resized;      /* Some event changed the number of members. */
    Observation *observations;
} Bins;

/* Finds the bins, and counts their failures. `over` may add to the spec's own. */
Bins *bins_find(const StoredRows *rows, const PlotSpec *spec, AxisSet over, GError **error);
void bins_free(Bins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bins, bins_free)

/* Gives each bin its observations of the spec's metric or of its guide, in place of any before. */
bool bins_load(Bins *bins, Metric metric, GError **error);
Observations bin_observations(const Bins *bins, const Bin *bin);

/* The bin's value on an axis as the results have it. Interned. */
const char *bin_value(const Bins *bins, const Bin *bin, PlotAxis axis);

/* The same for a bare place on the axis; "" for AXIS_NONE. */
const char *bins_value_at(const Bins *bins, PlotAxis axis, uint32_t place);

/* Up to `limit` of the values that some of the bins have on the axis: "range and sticky". */
char *bins_list_values(const Bins *bins, const GPtrArray *some, PlotAxis axis, guint limit);

/* The commonest way in which its runs gave no figure, or NULL if all gave one. */
const char *bin_failure(const Bin *bin);

/* The distinct places of the bins on an axis, as ascending uint32_ts. */
GArray *bins_places(const GPtrArray *bins, PlotAxis axis);

/* How many distinct places the bins have, if only these axes count. */
guint bins_count_places(const GPtrArray *bins, AxisSet axes);

#endif
