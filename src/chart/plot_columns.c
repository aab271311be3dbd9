/* Upright bars or boxes: a group for each x, with a place in it for each series. A mark's y is a
 * level line. */
#include <math.h>

#include "chart/frame.h"
#include "chart/solid.h"

static const double GROUP_SHARE = 0.82; /* Of a column's width. The rest parts the groups. */

typedef struct {
    Columns columns;
    Box frame;
    guint places;
} Groups;

/* From the middle of the column, in columns. */
static double offset_of(const Groups *groups, guint series)
{
    return GROUP_SHARE * ((series + 0.5) / groups->places - 0.5);
}

static double lane_place(const void *plot, guint series, const Point *point)
{
    const Groups *groups = plot;
    double place = columns_index(&groups->columns, point->x) + 0.5 + offset_of(groups, series);
    return groups->frame.left + place * groups->frame.width / groups->columns.values->len;
}

static void plot_columns(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    g_auto(Columns) columns = columns_of(chart);
    Groups groups = {columns, slot.frame, plot_most_series(chart)};
    Scale y = frame_begin(script, panel, slot);
    gnuplot_say(script, "set xrange [-0.5:%g]\n", MAX(1, columns.values->len) - 0.5);
    columns_write_labels(script, &columns, slot.frame);
    frame_write_lanes(script, panel, slot, lane_place, &groups);
    for (guint m = 0; m < panel->marks->len; m++) {
        double level = g_array_index(panel->marks, Mark, m).y;
        gnuplot_say(script,
                    "set arrow from graph 0, first %.10g to graph 1, first %.10g nohead back lc "
                    "rgb '" COLOUR_MUTED "' dt (6,5)\n",
                    level, level);
    }
    for (guint s = 0; s < panel->series->len; s++) {
        solid_write(
            script, panel, panel->series->pdata[s],
            (SolidPlace){&y, &columns, offset_of(&groups, s), 0.8 * GROUP_SHARE / groups.places});
    }
    gnuplot_end_panel(script);
}

static Box least_frame(const Chart *chart)
{
    g_auto(Columns) columns = columns_of(chart);
    double group = plot_most_series(chart) * (chart->boxes || chart->grey ? 6 : 3);
    return (Box){.width = fmax(50, columns.values->len * fmax(group, chart->x.names ? 14 : 0)),
                 .height = 40};
}

static int max_columns(const Chart *chart)
{
    return CLAMP((int)(chart->width / (2 * least_frame(chart).width + 60)), 1, 3);
}

static Insets insets(const Chart *chart, double slot_width)
{
    g_auto(Columns) columns = columns_of(chart);
    Insets room = frame_insets(chart);
    room.bottom = columns_label_height(&columns, slot_width - room.left - room.right);
    return room;
}

static double slot_height(const Chart *chart, int columns)
{
    Insets room = insets(chart, (chart->width - 3.0 * CHART_MARGIN) / columns);
    return room.top + (columns == 1 ? 280 : 200) + room.bottom;
}

const Plotter COLUMN_PLOTTER = {
    max_columns,  slot_height,    insets,       plot_columns,
    LEGEND_FILLS, LABELS_X_AND_Y, frame_gutter, .least_frame = least_frame};
