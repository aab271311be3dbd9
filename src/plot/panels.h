/* Which of a plot's bins share a panel, and which panels are worth drawing. */
#ifndef PLOT_PANELS_H
#define PLOT_PANELS_H

#include "plot/plot_data.h"

typedef struct {
    GPtrArray *bins;  /* In the order of the series, then of x. */
    GPtrArray *alike; /* A bin of each panel that would be the same as this one, and of this one. */
    char *title;
} PlotPanel;

/* The PlotPanels, in order. One that has no figure is left out. Unless the spec asks for them by
 * `facet`, panels that would be the same are drawn once, and those that are always 0 are left out
 * if any other is not. The data's notes say all that the titles do not. */
GPtrArray *panels_find(PlotData *data);

/* Whether nothing in the bins is above 0, and no run failed. */
bool panels_show_only_zeros(const GPtrArray *bins);

#endif
