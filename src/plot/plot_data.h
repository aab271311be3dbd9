/* A spec applied to stored rows: every figure, and the part that each axis plays. A chart
 * (plot_chart.h) and a table (plot_table.h) only arrange this. */
#ifndef PLOT_PLOT_DATA_H
#define PLOT_PLOT_DATA_H

#include "plot/bins.h"

typedef struct {
    const PlotSpec *spec;
    /* In the order of the panels, then of the series, then of x. A bin's estimate is NaN where it
     * has no figure. */
    Bins *bins;
    PlotAxis x, by;     /* Either may be AXIS_NONE. */
    AxisSet varying;    /* The axes on which bins differ. */
    AxisSet panel_axes; /* Those of them that neither x nor the series account for. */
    PlotStat stat;
    PlotBand band;
    bool has_guide;
    uint32_t seeds;   /* The number behind every figure, or 0 if it is not the same for all. */
    GPtrArray *notes; /* A sentence for each thing that is left out, or is not what it seems. */
} PlotData;

/* The axes in the order in which they arrange panels and are named. */
extern const PlotAxis AXIS_ORDER[AXIS_COUNT];

/* It borrows both. FAULT_INPUT, with the choices, if the rows have nothing for the spec. */
PlotData *plot_data_new(const StoredRows *rows, const PlotSpec *spec, GError **error);
void plot_data_free(PlotData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlotData, plot_data_free)

bool bins_agree(const Bin *a, const Bin *b, AxisSet axes);

#endif
