/* A plot's figures as a chart. */
#ifndef PLOT_PLOT_CHART_H
#define PLOT_PLOT_CHART_H

#include "plot/plot_data.h"

typedef struct {
    Chart *chart;
    /* What the figures are, and all of the data's notes. It is also the chart's subtitle, unless
     * the title is empty or the size leaves too little room. */
    char *caption;
    GPtrArray *x_names; /* The chart borrows them. */
} PlotChart;

/* Adds to the data's notes. FAULT_INPUT, with a remedy, if it would be too crowded to read. */
PlotChart *plot_chart_new(PlotData *data, GError **error);
void plot_chart_free(PlotChart *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlotChart, plot_chart_free)

#endif
