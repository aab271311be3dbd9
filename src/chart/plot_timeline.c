/* Timelines: lag, active partitions and a lane per member, stacked over one time axis. */
#include "chart/plot_timeline.h"

#include <math.h>

#include "chart/plot.h"

enum {
    LEFT_INSET = 78,
    RIGHT_INSET = 12,
    BOTTOM_INSET = 50,
    RUG_HEIGHT = 10,
    LAG_HEIGHT = 72,
    ACTIVE_HEIGHT = 52,
    STRIP_GAP = 14,
    LANES_HEIGHT = 140, /* Lanes get thinner to fit in this. */
    THICKEST_LANE = 13,
    THINNEST_LANE = 3,
    NAMED_LANE = 11,
    FLATTENING_FACTOR = 5,
};

static const Series *series_of(const Panel *panel, guint strip)
{
    return panel->series->pdata[strip];
}

/* NaN if there are no points. */
static double highest(const Panel *panel, guint strip)
{
    const Series *series = series_of(panel, strip);
    double most = NAN;
    for (guint i = 0; i < series->points->len; i++) {
        most = fmax(most, series_point(series, i)->y);
    }
    return most;
}

/* Panels share a scale, to be compared by eye, but not with one that would flatten them. */
static double shared_top(const Chart *chart, const Panel *panel, guint strip)
{
    double own = highest(panel, strip);
    double top = 1;
    for (guint p = 0; p < chart->panels->len; p++) {
        double other = highest(chart->panels->pdata[p], strip);
        top = other <= FLATTENING_FACTOR * own ? fmax(top, other) : top;
    }
    return top;
}

static guint lane_count(const Chart *chart)
{
    guint most = 1;
    for (guint p = 0; p < chart->panels->len; p++) {
        most = MAX(most, ((const Panel *)chart->panels->pdata[p])->marks->len);
    }
    return most;
}

static double lane_height(const Chart *chart)
{
    double fitting = floor((double)LANES_HEIGHT / lane_count(chart));
    return CLAMP(fitting, THINNEST_LANE, THICKEST_LANE);
}

static Scale time_scale(const Panel *panel, double pixels)
{
    const Series *active = series_of(panel, STRIP_ACTIVE);
    Scale scale = {.from = series_point(active, 0)->x,
                   .to = series_point(active, active->points->len - 1)->x,
                   .pixels = pixels};
    double step = scale_round_up(scale.to / 14);
    for (; scale.tick_count < MAX_TICKS && scale.tick_count * step <= scale.to;
         scale.tick_count++) {
        scale.ticks[scale.tick_count] = scale.tick_count * step;
    }
    return scale;
}

static void begin_strip(GnuplotScript *script, Box frame, const Scale *time, bool shows_times)
{
    gnuplot_begin_panel(script, frame);
    gnuplot_axis(script, "x", time);
    gnuplot_say(script, "%s", shows_times ? "" : "set xtics ('' 0)\n");
}

static CsvRows write_points(GnuplotScript *script, const Panel *panel, const Series *series)
{
    return gnuplot_rows(script, panel, series, 0, series->points->len);
}

/* A tick above the strips for each rebalance, and a pale line through them. */
static void write_rebalances(GnuplotScript *script, const Panel *panel, Box frame,
                             const Scale *time)
{
    const Series *series = series_of(panel, STRIP_REBALANCES);
    begin_strip(script, frame, time, false);
    gnuplot_say(script, "set yrange [0:%g]\nset ytics scale 0 ('' 0)\nunset border\n",
                frame.height);
    if (series->points->len > 0) {
        CsvRows rows = write_points(script, panel, series);
        gnuplot_layer(script, rows,
                      "using 3:(0):(0):(%g) with vectors nohead lc rgb '#E1E5EA' lw 1",
                      frame.height);
        gnuplot_layer(script, rows, "using 3:(%g):(0):(-7) with vectors nohead lc rgb '%s' lw 1.4",
                      frame.height, series->style.colour);
    }
    gnuplot_end_panel(script);
}

static void write_curve(GnuplotScript *script, const Chart *chart, const Panel *panel, guint strip,
                        Box frame, const Scale *time)
{
    const Series *series = series_of(panel, strip);
    double top = shared_top(chart, panel, strip);
    double step = strip == STRIP_LAG ? scale_round_up(fmax(1, top / 3)) : top;
    Scale scale = {.to = ceil(top / step) * step, .pixels = frame.height};
    for (; scale.tick_count * step <= scale.to; scale.tick_count++) {
        scale.ticks[scale.tick_count] = scale.tick_count * step;
    }
    scale.to *= 1.03; /* Or a line along the top would be cut in half. */
    begin_strip(script, frame, time, false);
    gnuplot_axis(script, "y", &scale);
    gnuplot_say(script, "set border 1\n");
    gnuplot_text(script, CHART_MARGIN + 2, frame.top + frame.height / 2,
                 (Lettering){"center", 12, COLOUR_MUTED, .upright = true}, frame.height + STRIP_GAP,
                 strip == STRIP_LAG ? "lag" : "active");
    if (series->points->len > 0) {
        gnuplot_layer(script, write_points(script, panel, series),
                      "using 3:4 with %s lc rgb '%s' lw 1.6",
                      strip == STRIP_LAG ? "lines" : "steps", series->style.colour);
    }
    gnuplot_end_panel(script);
}

static void name_lanes(GnuplotScript *script, const Panel *panel, Box frame, double lane)
{
    if (lane < NAMED_LANE) {
        gnuplot_text(script, CHART_MARGIN + 2, frame.top + frame.height / 2,
                     (Lettering){"center", 12, COLOUR_MUTED, .upright = true}, frame.height,
                     "members");
        return;
    }
    for (guint m = 0; m < panel->marks->len; m++) {
        gnuplot_text(script, frame.left - 6, frame.top + (m + 0.5) * lane,
                     (Lettering){"right", 11, COLOUR_MUTED, .bold = false}, LEFT_INSET,
                     g_array_index(panel->marks, Mark, m).label);
    }
}

static void write_lanes(GnuplotScript *script, const Panel *panel, Box frame, const Scale *time,
                        double lane)
{
    begin_strip(script, frame, time, true);
    gnuplot_say(script, "set yrange [%g:-0.5]\nset ytics ('' 0)\n", frame.height / lane - 0.5);
    name_lanes(script, panel, frame, lane);
    for (guint s = STRIP_STATES; s < panel->series->len; s++) {
        const Series *series = series_of(panel, s);
        if (series->points->len == 0) {
            continue;
        }
        CsvRows rows = write_points(script, panel, series);
        gnuplot_layer(
            script, rows,
            "using 5:4:5:6:($4-0.42):($4+0.42) with boxxyerror fc rgb '%s' fs solid noborder",
            series->style.colour);
    }
    gnuplot_end_panel(script);
}

static double curves_height(const Chart *chart)
{
    bool has_lag = series_of(chart->panels->pdata[0], STRIP_LAG)->points->len > 0;
    return RUG_HEIGHT + (has_lag ? LAG_HEIGHT + STRIP_GAP : 0) + ACTIVE_HEIGHT;
}

static double slot_height(const Chart *chart, G_GNUC_UNUSED int columns)
{
    return curves_height(chart) + STRIP_GAP + lane_count(chart) * lane_height(chart) + BOTTOM_INSET;
}

static void plot_timeline(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    Box curves = {slot.box.left + LEFT_INSET, slot.box.top,
                  slot.box.width - LEFT_INSET - RIGHT_INSET, curves_height(chart)};
    Scale time = time_scale(panel, curves.width);
    write_rebalances(script, panel, curves, &time);
    if (curves.height > RUG_HEIGHT + ACTIVE_HEIGHT) {
        Box lag = {curves.left, curves.top + RUG_HEIGHT, curves.width, LAG_HEIGHT};
        write_curve(script, chart, panel, STRIP_LAG, lag, &time);
    }
    double bottom = curves.top + curves.height;
    Box active = {curves.left, bottom - ACTIVE_HEIGHT, curves.width, ACTIVE_HEIGHT};
    write_curve(script, chart, panel, STRIP_ACTIVE, active, &time);
    Box lanes = {curves.left, bottom + STRIP_GAP, curves.width,
                 lane_count(chart) * lane_height(chart)};
    plot_x_label(script, &chart->x, lanes);
    write_lanes(script, panel, lanes, &time, lane_height(chart));
}

static int max_columns(G_GNUC_UNUSED const Chart *chart)
{
    return 1;
}

static Insets insets(G_GNUC_UNUSED const Chart *chart, G_GNUC_UNUSED double width)
{
    return (Insets){.left = LEFT_INSET};
}

const Plotter TIMELINE_PLOTTER = {max_columns, slot_height, insets, plot_timeline,
                                  .legend = LEGEND_LINES};
