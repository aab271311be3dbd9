/* Writing a gnuplot script and its data. Positions are pixels from the picture's top left. */
#ifndef CHART_GNUPLOT_SCRIPT_H
#define CHART_GNUPLOT_SCRIPT_H

#include "chart/lettering.h"
#include "chart/scale.h"

enum {
    CHART_MARGIN = 16,
};

typedef struct {
    const Chart *chart;
    GString *commands;
    GString *csv;
    GString *layers; /* What the current panel will plot. */
    int row_count;   /* Of the CSV, with its header. */
} GnuplotScript;

typedef struct {
    double left, top, width, height;
} Box;

#define gnuplot_say(script, ...) g_string_append_printf((script)->commands, __VA_ARGS__)

/* A string in which gnuplot finds nothing but text. */
char *gnuplot_quote(const char *text);

/* Text, shortened to `room` pixels. This and the next four are drawn with the current panel. */
void gnuplot_text(GnuplotScript *script, double x, double y, Lettering lettering, double room,
                  const char *text);
/* The same, wrapped onto at most `max_lines` lines, of which the first is at x and y. */
void gnuplot_paragraph(GnuplotScript *script, double x, double y, Lettering lettering, double room,
                       int max_lines, const char *text);
void gnuplot_marker(GnuplotScript *script, double x, double y, Style style);
void gnuplot_rule(GnuplotScript *script, double x, double y, double width, Style style);
void gnuplot_shade(GnuplotScript *script, Box box, const char *colour);

/* A style as the options of a line, of points, and of a filled box. */
char *gnuplot_line_options(Style style);
char *gnuplot_marker_options(Style style);
char *gnuplot_fill_options(const Chart *chart, Style style);

void gnuplot_begin_panel(GnuplotScript *script, Box box);

/* Sets the range and ticks of axis "x", "y" or "cb". */
void gnuplot_axis(GnuplotScript *script, const char *axis, const Scale *scale);

/* Neighbouring rows of the CSV, whose columns 3 to 6 are x, y, low and high. */
typedef struct {
    const Series *series;
    int first, count;
} CsvRows;

/* Appends `count` of the series' points, or of its whiskers, from the one at `first`. */
CsvRows gnuplot_rows(GnuplotScript *script, const Panel *panel, const Series *series, guint first,
                     guint count);
CsvRows gnuplot_whisker_rows(GnuplotScript *script, const Panel *panel, const Series *series,
                             guint first, guint count);

/* An expression that has each of these whole numbers in turn, one for each row of a layer. */
char *gnuplot_sequence(const int *numbers, int count);

/* Adds to what the current panel will plot. The format starts with "using". */
void gnuplot_layer(GnuplotScript *script, CsvRows rows, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void gnuplot_end_panel(GnuplotScript *script);

#endif
