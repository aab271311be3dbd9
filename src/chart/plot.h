/* Laying a chart out as a gnuplot script. */
#ifndef CHART_PLOT_H
#define CHART_PLOT_H

#include "chart/legend.h"

#define CHART_CSV_HEADER "facet,series,x,y,low,high\n"

/* The script draws NAME.FORMAT from NAME.csv, both beside it. gnuplot's variable `format` may ask
 * for another of svg, png and pdf. The chart needs at least one panel. */
void plot_chart(const Chart *chart, const char *name, const char *format, GString *commands,
                GString *csv);

/* The room that the chart's size leaves each panel, over the least in which it can be read. */
double plot_room(const Chart *chart);

/* The part of the picture that one panel may use, labels included, below its title. */
typedef struct {
    Box box;
    Box frame; /* The box less the plotter's insets. */
    bool first_in_row;
} Slot;

typedef struct {
    double left, top, right, bottom;
} Insets;

/* Which axes' labels the layout writes round the panels. */
typedef enum {
    LABELS_NONE,
    LABELS_X_AND_Y,
    LABELS_X_AND_KEY, /* The label of y stands on the right, by a key to the colours. */
    LABELS_Y_BELOW,
} AxisLabels;

/* One kind of chart. */
typedef struct {
    int (*max_columns)(const Chart *chart);
    double (*slot_height)(const Chart *chart, int columns);  /* Where the chart has no height. */
    Insets (*insets)(const Chart *chart, double slot_width); /* A title begins at the left one. */
    void (*plot)(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot);
    LegendKind legend;
    AxisLabels labels;
    double (*gutter)(const Chart *chart); /* Room to the left of all the panels; NULL for none. */
    double footer;                        /* Room below the last of them. */
    /* The smallest frame that can be read. NULL if the plotter needs all of slot_height(). */
    Box (*least_frame)(const Chart *chart);
} Plotter;

extern const Plotter LINE_PLOTTER;
extern const Plotter COLUMN_PLOTTER;
extern const Plotter TIMELINE_PLOTTER;
extern const Plotter STRIP_PLOTTER;
extern const Plotter BAR_PLOTTER;
extern const Plotter SCORECARD_PLOTTER;
extern const Plotter HEAT_MAP_PLOTTER;
extern const Plotter RATIO_PLOTTER;

/* An axis's label, centred under the frame and its ticks. */
void plot_x_label(GnuplotScript *script, const Axis *axis, Box frame);

/* The most series in any one panel, and at least 1. */
guint plot_most_series(const Chart *chart);

#endif
