/* A plot's figures as a table. */
#ifndef PLOT_PLOT_TABLE_H
#define PLOT_PLOT_TABLE_H

#include "io/table.h"
#include "plot/plot_data.h"

/* Any axis that would make a chart's panels gets a column of its own at the left. For CSV, a band's
 * ends have columns too. FAULT_INPUT if there would be too many. */
Table *plot_table_new(const PlotData *data, TableFormat format, GError **error);

/* What the figures are, and the data's notes. */
char *plot_table_caption(const PlotData *data);

#endif
