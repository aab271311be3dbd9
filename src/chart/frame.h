/* What the plotters with an upright y axis share: its ticks, the lanes above the frame that mark
 * failed runs, and the names or values of columns below it. */
#ifndef CHART_FRAME_H
#define CHART_FRAME_H

#include "chart/plot.h"

enum {
    TICK_ROOM = 21, /* Below a frame, for a line of ticks' labels. */
};

/* Room for the y axis's ticks and the lanes. Panels on paper that share a scale have its ticks'
 * labels only at the left of each row, in the gutter. */
double frame_gutter(const Chart *chart);
Insets frame_insets(const Chart *chart);

/* Begins the panel, and writes its y axis. */
Scale frame_begin(GnuplotScript *script, const Panel *panel, Slot slot);

/* Where a point's marker stands in a lane, in pixels from the picture's left. */
typedef double LanePlace(const void *plot, guint series, const Point *point);

/* For each flag in the panel, a lane with the marker of each flagged point. */
void frame_write_lanes(GnuplotScript *script, const Panel *panel, Slot slot, LanePlace *place,
                       const void *plot);

/* For a frame of that width which is shared out evenly among the chart's distinct x, or among the
 * names of its x axis: their number, the one of a point, and their labels with the room they need.
 */
typedef struct {
    const Axis *axis;
    GArray *values;
} Columns;

Columns columns_of(const Chart *chart);
void columns_clear(Columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

int columns_index(const Columns *columns, double x);
double columns_label_height(const Columns *columns, double frame_width);
void columns_write_labels(GnuplotScript *script, const Columns *columns, Box frame);

#endif
