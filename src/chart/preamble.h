/* The start of a chart's script: what a person who edits it is most likely to change. */
#ifndef CHART_PREAMBLE_H
#define CHART_PREAMBLE_H

#include "chart/chart.h"

#define CHART_SCRIPT_START "# Redraw with: gnuplot "

enum {
    PRINT_DPI = 300, /* Of the PNG of a chart that has a size on paper. */
};

/* Appends the preamble and then the body. In the body each series' colour becomes a variable, and
 * for a grey chart every colour becomes its shade. `height` is the picture's, in pixels. */
void preamble_write(GString *commands, const Chart *chart, const char *name, const char *format,
                    double height, const char *body);

#endif
