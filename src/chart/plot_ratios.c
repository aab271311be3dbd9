/* A forest plot: each row's ratio and interval on a log axis around 1. A mark's y is an upright
 * line. An end that the axis cannot hold, such as 0 or infinity, is drawn at its edge. */
#include <math.h>

#include "chart/plot.h"

enum {
    ROW_HEIGHT = 21,
    TOP_INSET = 20,
    BOTTOM_INSET = 54,
    TEXT_SIZE = 11,
    NAME_ROOM = 480,
    NOTE_ROOM = 165,
    TICK_PIXELS = 46,
};

static const double LEAST_REACH = 1.1;
static const double MOST_REACH = 1000;

static double slot_height(const Chart *chart, G_GNUC_UNUSED int columns)
{
    const Panel *panel = chart->panels->pdata[0];
    return TOP_INSET + panel->series->len * ROW_HEIGHT + BOTTOM_INSET;
}

static Insets insets(const Chart *chart, G_GNUC_UNUSED double width)
{
    const Panel *panel = chart->panels->pdata[0];
    double widest = 0;
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        widest = fmax(widest, lettering_width((Lettering){.size = TEXT_SIZE}, series->name));
    }
    return (Insets){.left = fmin(widest, NAME_ROOM) + 14};
}

static void widen(Scale *scale, double ratio)
{
    if (scale_can_show(scale, ratio)) {
        scale->from = fmin(scale->from, fmax(ratio, 1 / MOST_REACH));
        scale->to = fmax(scale->to, fmin(ratio, MOST_REACH));
    }
}

/* The roundest ratios first, each where it has room. */
static void add_ticks(Scale *scale)
{
    static const double CANDIDATES[] = {1,   10, 0.1, 100, 0.01, 1000, 0.001, 2,   0.5,  5,
                                        0.2, 3,  1.5, 0.7, 1.2,  0.8,  1.1,   0.9, 1.05, 0.95};
    for (size_t c = 0; c < G_N_ELEMENTS(CANDIDATES); c++) {
        double pixel = scale_pixel(scale, CANDIDATES[c]);
        bool fits = pixel >= 0 && pixel <= scale->pixels;
        for (int t = 0; t < scale->tick_count; t++) {
            fits &= fabs(scale_pixel(scale, scale->ticks[t]) - pixel) >= TICK_PIXELS;
        }
        if (fits) {
            scale->ticks[scale->tick_count++] = CANDIDATES[c];
        }
    }
}

static Scale fit_ratios(const Chart *chart, const Panel *panel, double pixels)
{
    Scale scale = {.axis = chart->y, .from = 1 / LEAST_REACH, .to = LEAST_REACH, .pixels = pixels};
    for (guint s = 0; s < panel->series->len; s++) {
        const Point *point = series_point(panel->series->pdata[s], 0);
        widen(&scale, point->y);
        widen(&scale, point->low);
        widen(&scale, point->high);
    }
    for (guint m = 0; m < panel->marks->len; m++) {
        widen(&scale, g_array_index(panel->marks, Mark, m).y);
    }
    double padding = pow(scale.to / scale.from, 0.06);
    scale.from /= padding;
    scale.to *= padding;
    add_ticks(&scale);
    return scale;
}

static double within(const Scale *scale, double ratio)
{
    return CLAMP(ratio, scale_value(scale, 1), scale_value(scale, scale->pixels - 1));
}

/* The CSV's column, or the axis's edge where that cannot hold the ratio. */
static char *end_of_interval(const Scale *scale, double ratio, int column)
{
    return within(scale, ratio) == ratio ? g_strdup_printf("$%d", column)
                                         : g_strdup_printf("%.7g", within(scale, ratio));
}

static void write_row(GnuplotScript *script, const Panel *panel, guint row, const Scale *scale,
                      Box frame)
{
    const Series *series = panel->series->pdata[row];
    const Point *point = series_point(series, 0);
    double y = frame.top + (row + 0.5) * ROW_HEIGHT;
    gnuplot_text(script, frame.left - 12, y,
                 (Lettering){"right", TEXT_SIZE, COLOUR_INK, .bold = false}, NAME_ROOM,
                 series->name);
    gnuplot_text(script, frame.left + frame.width + 12, y,
                 (Lettering){"left", TEXT_SIZE, series->style.colour, .bold = false}, NOTE_ROOM,
                 series->note);
    if (isnan(point->y)) {
        return;
    }
    double shown = within(scale, point->y);
    bool has_interval = isfinite(point->y) && point->low < point->high;
    CsvRows rows = gnuplot_rows(script, panel, series, 0, 1);
    g_autofree char *line = gnuplot_line_options(series->style);
    g_autofree char *marker = gnuplot_marker_options(series->style);
    if (shown != point->y) {
        double tail = scale_value(scale, point->y > 1 ? scale->pixels - 22 : 22);
        gnuplot_layer(script, rows, "using (%.7g):(%u):(%.7g):(0) with vectors filled head %s",
                      tail, row, shown - tail, line);
        return;
    }
    if (has_interval) {
        g_autofree char *low = end_of_interval(scale, point->low, 5);
        g_autofree char *high = end_of_interval(scale, point->high, 6);
        gnuplot_layer(script, rows, "using (%s):(%u):(%s-%s):(0) with vectors nohead %s", low, row,
                      high, low, line);
    }
    gnuplot_layer(script, rows, "using 4:(%u) with points %s", row, marker);
}

static void write_upright(GnuplotScript *script, double ratio, const char *dash)
{
    gnuplot_say(script, "set arrow from %.10g, graph 0 to %.10g, graph 1 nohead back", ratio,
                ratio);
    gnuplot_say(script, " lc rgb '" COLOUR_MUTED "' lw 1 dt %s\n", dash);
}

static void plot_ratios(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    double inset = slot.frame.left - slot.box.left;
    Box frame = {slot.box.left + inset, slot.box.top + TOP_INSET,
                 slot.box.width - inset - NOTE_ROOM, panel->series->len * ROW_HEIGHT};
    Scale scale = fit_ratios(chart, panel, frame.width);
    gnuplot_begin_panel(script, frame);
    gnuplot_say(script, "set yrange [%g:-0.5]\nunset ytics\n", panel->series->len - 0.5);
    gnuplot_axis(script, "x", &scale);
    gnuplot_say(script, "set grid xtics back ls 1\n");
    plot_x_label(script, &chart->y, frame);
    write_upright(script, 1, "solid");
    for (guint m = 0; m < panel->marks->len; m++) {
        const Mark *mark = &g_array_index(panel->marks, Mark, m);
        write_upright(script, mark->y, "(5,5)");
        gnuplot_text(script, frame.left + scale_pixel(&scale, mark->y), frame.top - 9,
                     (Lettering){"center", TEXT_SIZE, COLOUR_MUTED, .bold = false}, NOTE_ROOM,
                     mark->label);
    }
    for (guint row = 0; row < panel->series->len; row++) {
        if (row % 2 == 0) {
            gnuplot_shade(
                script,
                (Box){slot.box.left, frame.top + row * ROW_HEIGHT, slot.box.width, ROW_HEIGHT},
                "#F6F7F9");
        }
        write_row(script, panel, row, &scale, frame);
    }
    gnuplot_end_panel(script);
}

static int one_column(G_GNUC_UNUSED const Chart *chart)
{
    return 1;
}

const Plotter RATIO_PLOTTER = {one_column, slot_height, insets, .plot = plot_ratios};
