/* Scorecards: labelled bars in panels side by side, with each row named once, at the left. A mark's
 * y is an upright line, and a series' note follows its figure. */
#include <math.h>

#include "chart/plot.h"

enum {
    ROW_HEIGHT = 28,
    TEXT_SIZE = 12,
    GAP = 16,
    MARK_ROOM = 18,
};

static const Point *point_of(const Panel *panel, guint row)
{
    return series_point(panel->series->pdata[row], 0);
}

static double text_room(const Series *series, const char *text)
{
    return lettering_width((Lettering){.size = TEXT_SIZE, .bold = series->stressed}, text);
}

static double gutter(const Chart *chart)
{
    const Panel *panel = chart->panels->pdata[0];
    double widest = 0;
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        widest = fmax(widest, text_room(series, series->name));
    }
    return fmin(widest, chart->width * 0.48) + GAP / 2.0;
}

static double slot_height(const Chart *chart, G_GNUC_UNUSED int columns)
{
    const Panel *panel = chart->panels->pdata[0];
    return panel->series->len * ROW_HEIGHT + GAP + (panel->marks->len > 0 ? MARK_ROOM : 0);
}

static char *bar_label(const Axis *axis, const Series *series)
{
    const Point *point = series_point(series, 0);
    GString *label = g_string_new(NULL);
    if (isfinite(point->y) || !point->flag) {
        g_string_printf(label, "%s ", axis_figure(axis, point->y).text);
    }
    g_string_append(label, point->flag ? point->flag : series->note ? series->note : "");
    return g_strchomp(g_string_free(label, FALSE));
}

/* The pixels for each unit of value at which every bar, with its label, fits in its panel. */
static double fit_bars(const Chart *chart, const Panel *own, double width)
{
    double pixels = INFINITY;
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; (panel == own || !chart->y.per_panel) && s < panel->series->len; s++) {
            g_autofree char *label = bar_label(&chart->y, panel->series->pdata[s]);
            double room = fmax(width / 4, width - GAP - text_room(panel->series->pdata[s], label));
            double value = point_of(panel, s)->y;
            pixels = isfinite(value) && value > 0 ? fmin(pixels, room / value) : pixels;
        }
    }
    for (guint m = 0; m < own->marks->len; m++) {
        pixels = fmin(pixels, (width - GAP) / g_array_index(own->marks, Mark, m).y);
    }
    return isfinite(pixels) ? pixels : 1;
}

static void write_name(GnuplotScript *script, const Chart *chart, const Series *series, double y)
{
    if (series->stressed) {
        Box row = {CHART_MARGIN - 6, y - ROW_HEIGHT / 2.0, chart->width - 2 * CHART_MARGIN + 12,
                   ROW_HEIGHT};
        gnuplot_shade(script, row, "#EAF1F8");
    }
    gnuplot_text(script, CHART_MARGIN, y,
                 (Lettering){"left", TEXT_SIZE, COLOUR_INK, .bold = series->stressed},
                 gutter(chart) - GAP / 2.0 + 1, series->name);
}

/* A label that a mark would run through moves past it. */
static double label_offset(const Panel *panel, double pixels, double value, double width)
{
    double offset = (isfinite(value) ? value * pixels : 0) + 5;
    for (guint m = 0; m < panel->marks->len; m++) {
        double mark = g_array_index(panel->marks, Mark, m).y * pixels;
        offset = mark > offset - 4 && mark < offset + width ? mark + 5 : offset;
    }
    return offset;
}

static void plot_scorecard(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    guint rows = panel->series->len;
    Box frame = {slot.box.left, slot.box.top, slot.box.width, rows * ROW_HEIGHT};
    double pixels = fit_bars(chart, panel, frame.width);
    gnuplot_begin_panel(script, frame);
    gnuplot_say(script, "unset border; unset tics\nset xrange [0:%.10g]\nset yrange [%g:-0.5]\n",
                frame.width / pixels, rows - 0.5);
    for (guint row = 0; row < rows; row++) {
        const Series *series = panel->series->pdata[row];
        const Point *point = point_of(panel, row);
        double y = frame.top + (row + 0.5) * ROW_HEIGHT;
        if (slot.first_in_row) {
            write_name(script, chart, series, y);
        }
        if (isfinite(point->y)) {
            gnuplot_layer(script, gnuplot_rows(script, panel, series, 0, 1),
                          "using 4:(%u):(0):4:(%g):(%g) with boxxyerror fc rgb '%s' "
                          "fs solid %g noborder",
                          row, row - 0.28, row + 0.28, series->style.colour,
                          series->style.variant ? 0.55 : 1);
        }
        g_autofree char *label = bar_label(&chart->y, series);
        double offset = label_offset(panel, pixels, point->y, text_room(series, label));
        Lettering lettering = {"left", TEXT_SIZE, point->flag ? COLOUR_ALERT : COLOUR_INK,
                               .bold = series->stressed || point->flag};
        gnuplot_text(script, frame.left + offset, y, lettering, chart->width, label);
    }
    for (guint m = 0; m < panel->marks->len; m++) {
        const Mark *mark = &g_array_index(panel->marks, Mark, m);
        gnuplot_say(script,
                    "set arrow from %.10g, graph 0 to %.10g, graph 1 nohead front "
                    "lc rgb '" COLOUR_INK "' lw 1.2 dt (5,4)\n",
                    mark->y, mark->y);
        gnuplot_text(script, frame.left + mark->y * pixels, frame.top + frame.height + 10,
                     (Lettering){"center", 11, COLOUR_MUTED, .bold = false}, frame.width,
                     mark->label);
    }
    gnuplot_end_panel(script);
}

static int max_columns(const Chart *chart)
{
    return (int)chart->panels->len;
}

static Insets insets(G_GNUC_UNUSED const Chart *chart, G_GNUC_UNUSED double width)
{
    return (Insets){0};
}

const Plotter SCORECARD_PLOTTER = {max_columns, slot_height, insets, plot_scorecard,
                                   .gutter = gutter};
