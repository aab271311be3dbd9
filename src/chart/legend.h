/* A chart's legend. It stands above the panels, where it covers nothing. */
#ifndef CHART_LEGEND_H
#define CHART_LEGEND_H

#include "chart/gnuplot_script.h"

typedef enum {
    LEGEND_NONE,
    LEGEND_LINES,
    LEGEND_FILLS,
} LegendKind;

/* The grades, or else the first series of each name. */
GPtrArray *legend_entries(const Chart *chart);

/* Writes it from the top of the area. With a NULL script, nothing is written. Returns the height.
 */
double legend_write(GnuplotScript *script, const Chart *chart, LegendKind kind, Box area);

#endif
