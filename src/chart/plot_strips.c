/* Strips: a panel for each quantity, each on a scale of its own, stacked over one axis of hours.
 * A level mark is a dashed line, and a guide is a shaded area. */
#include <math.h>

#include "chart/plot.h"

enum {
    LEFT_INSET = 58,
    RIGHT_INSET = 14,
    STRIP_HEIGHT = 96,
    STRIP_GAP = 6,
    HOUR_LABEL_ROOM = 64,
};

static double slot_height(G_GNUC_UNUSED const Chart *chart, G_GNUC_UNUSED int columns)
{
    return STRIP_HEIGHT + STRIP_GAP;
}

static Scale hour_scale(const Chart *chart, double pixels)
{
    static const double MINUTES[] = {1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720, 1440};
    g_autoptr(GArray) hours = chart_columns(chart);
    Scale scale = {.from = 0, .to = 1, .pixels = pixels};
    if (hours->len > 1) {
        scale.from = g_array_index(hours, double, 0);
        scale.to = g_array_index(hours, double, hours->len - 1);
    }
    double least = (scale.to - scale.from) * HOUR_LABEL_ROOM / pixels;
    double step = 24 * ceil(least / 24);
    for (size_t i = G_N_ELEMENTS(MINUTES); i-- > 0 && MINUTES[i] / 60 >= least;) {
        step = MINUTES[i] / 60;
    }
    for (double tick = ceil(scale.from / step - 1e-6);
         tick * step <= scale.to + 1e-6 && scale.tick_count < MAX_TICKS; tick++) {
        scale.ticks[scale.tick_count++] = tick * step;
    }
    return scale;
}

static void write_hours(GnuplotScript *script, const Scale *hours, Box frame, bool labelled)
{
    gnuplot_say(script, "set xrange [%.9g:%.9g]\nset xtics (", hours->from, hours->to);
    for (int i = 0; i < hours->tick_count; i++) {
        gnuplot_say(script, "%s'' %.9g", i > 0 ? ", " : "", hours->ticks[i]);
    }
    gnuplot_say(script, "%s)\n", hours->tick_count > 0 ? "" : "'' 0");
    for (int i = 0; labelled && i < hours->tick_count; i++) {
        long minutes = lround(60 * hours->ticks[i]);
        g_autofree char *label =
            hours->to - hours->from > 48 && minutes % 1440 == 0
                ? g_strdup_printf("day %ld", minutes / 1440 + 1)
                : g_strdup_printf("%02ld:%02ld", minutes / 60 % 24, minutes % 60);
        gnuplot_text(
            script, frame.left + scale_pixel(hours, hours->ticks[i]), frame.top + frame.height + 14,
            (Lettering){"center", 11, COLOUR_MUTED, .bold = false}, HOUR_LABEL_ROOM, label);
    }
}

static Scale height_scale(const Panel *panel)
{
    double top = 1;
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        for (guint i = 0; i < series->points->len; i++) {
            top = fmax(top, series_point(series, i)->y);
        }
    }
    for (guint m = 0; m < panel->marks->len; m++) {
        top = fmax(top, g_array_index(panel->marks, Mark, m).y);
    }
    double step = scale_round_up(fmax(1, top / 3));
    Scale scale = {.to = 1.05 * top, .pixels = STRIP_HEIGHT};
    for (; scale.tick_count * step <= scale.to; scale.tick_count++) {
        scale.ticks[scale.tick_count] = scale.tick_count * step;
    }
    return scale;
}

static void write_series(GnuplotScript *script, const Panel *panel, const Series *series)
{
    if (series->points->len == 0) {
        return;
    }
    gnuplot_layer(
        script, gnuplot_rows(script, panel, series, 0, series->points->len),
        series->style.guide
            ? "using 3:4 with filledcurves y1=0 fc rgb '%s' fs transparent solid 0.35 noborder"
            : "using 3:4 with lines lc rgb '%s' lw 1.4",
        series->style.colour);
}

static void plot_strip(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    Box frame = {slot.box.left + LEFT_INSET, slot.box.top,
                 slot.box.width - LEFT_INSET - RIGHT_INSET, STRIP_HEIGHT};
    Scale hours = hour_scale(chart, frame.width);
    Scale height = height_scale(panel);
    gnuplot_begin_panel(script, frame);
    write_hours(script, &hours, frame, panel == chart->panels->pdata[chart->panels->len - 1]);
    gnuplot_axis(script, "y", &height);
    gnuplot_say(script, "set ytics scale 0\nset grid xtics ytics back ls 1\n");
    for (guint m = 0; m < panel->marks->len; m++) {
        const Mark *mark = &g_array_index(panel->marks, Mark, m);
        gnuplot_say(script,
                    "set arrow from graph 0, first %.9g to graph 1, first %.9g nohead front lc rgb "
                    "'" COLOUR_INK "' lw 1.2 dt (8,6)\n",
                    mark->y, mark->y);
        gnuplot_text(script, frame.left + frame.width, frame.top - 11,
                     (Lettering){"right", 11, COLOUR_MUTED, .bold = false}, frame.width / 3,
                     mark->label);
    }
    for (guint s = 0; s < panel->series->len; s++) {
        write_series(script, panel, panel->series->pdata[s]);
    }
    gnuplot_end_panel(script);
}

static int max_columns(G_GNUC_UNUSED const Chart *chart)
{
    return 1;
}

static Insets insets(G_GNUC_UNUSED const Chart *chart, G_GNUC_UNUSED double width)
{
    return (Insets){.left = LEFT_INSET};
}

const Plotter STRIP_PLOTTER = {max_columns, slot_height, insets, plot_strip, .legend = LEGEND_LINES,
                               .footer = 24};
