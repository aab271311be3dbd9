#include "chart/solid.h"

typedef struct {
    GnuplotScript *script;
    SolidPlace place;
    char *middle; /* These two are expressions. */
    char *low;    /* A low end that a log axis cannot show is at the axis's start. */
} Solids;

/* A pair of coordinates, in the order that gnuplot wants them. */
static char *pair(const Solids *solids, const char *across, const char *along)
{
    bool upright = solids->place.columns != NULL;
    return g_strjoin(":", upright ? across : along, upright ? along : across, NULL);
}

static char *side(const Solids *solids, double share)
{
    return g_strdup_printf("(%s%+.4f)", solids->middle, share * solids->place.thickness);
}

static void write_rectangles(const Solids *solids, CsvRows rows, const char *from, const char *to)
{
    g_autofree char *middle = side(solids, 0);
    g_autofree char *first = side(solids, -0.5);
    g_autofree char *second = side(solids, 0.5);
    g_autofree char *across = g_strjoin(":", first, second, NULL);
    g_autofree char *along = g_strdup_printf("(%s):(%s)", from, to);
    g_autofree char *centre = pair(solids, middle, "4");
    g_autofree char *extent = pair(solids, across, along);
    g_autofree char *fill = gnuplot_fill_options(solids->script->chart, rows.series->style);
    gnuplot_layer(solids->script, rows, "using %s:%s with boxxyerror %s", centre, extent, fill);
}

/* A line across, at a value. `share` is of the thickness. */
static void write_crossbars(const Solids *solids, CsvRows rows, const char *value, double share,
                            const char *colour)
{
    g_autofree char *start = side(solids, -share / 2);
    g_autofree char *length = g_strdup_printf("(%.4f)", share * solids->place.thickness);
    g_autofree char *from = pair(solids, start, value);
    g_autofree char *step = pair(solids, length, "(0)");
    gnuplot_layer(solids->script, rows, "using %s:%s with vectors nohead lc rgb '%s' lw %d", from,
                  step, colour, share < 1 ? 1 : 2);
}

static void write_whiskers(const Solids *solids, CsvRows rows, const char *colour)
{
    g_autofree char *middle = side(solids, 0);
    g_autofree char *low = g_strdup_printf("(%s)", solids->low);
    g_autofree char *length = g_strdup_printf("($6-%s)", solids->low);
    g_autofree char *from = pair(solids, middle, low);
    g_autofree char *step = pair(solids, "(0)", length);
    gnuplot_layer(solids->script, rows, "using %s:%s with vectors nohead lc rgb '%s'", from, step,
                  colour);
    write_crossbars(solids, rows, low, 0.5, colour);
    write_crossbars(solids, rows, "6", 0.5, colour);
}

static void write_boxes(const Solids *solids, const Panel *panel, CsvRows boxes)
{
    const Series *series = boxes.series;
    CsvRows whiskers = {series, solids->script->row_count, 0};
    for (guint i = 0; i < series->points->len; i++) {
        if (scale_can_show(solids->place.scale, series_point(series, i)->y)) {
            whiskers.count += gnuplot_whisker_rows(solids->script, panel, series, i, 1).count;
        }
    }
    write_whiskers(solids, whiskers, series->style.colour);
    write_rectangles(solids, boxes, solids->low, "$6");
    write_crossbars(solids, boxes, "4", 1, series->style.colour);
}

static void write_bars(const Solids *solids, CsvRows rows, bool has_whiskers)
{
    const Scale *scale = solids->place.scale;
    g_autofree char *start =
        g_strdup_printf("%.10g", scale->axis.log ? scale->from : scale->axis.base);
    write_rectangles(solids, rows, start, "$4");
    if (has_whiskers) {
        write_whiskers(solids, rows, COLOUR_INK);
    }
}

static void draw(GnuplotScript *script, const Panel *panel, CsvRows rows, SolidPlace place,
                 const int *columns, bool has_whiskers)
{
    g_autofree char *column = place.columns ? gnuplot_sequence(columns, rows.count) : NULL;
    g_autofree char *middle = column ? g_strdup_printf("%s%+.4f", column, place.offset)
                                     : g_strdup_printf("%g", place.offset);
    g_autofree char *low = place.scale->axis.log
                               ? g_strdup_printf("atleast(%.10g, $5)", place.scale->from)
                               : g_strdup("$5");
    Solids solids = {script, place, middle, low};
    if (script->chart->boxes) {
        write_boxes(&solids, panel, rows);
    } else {
        write_bars(&solids, rows, has_whiskers);
    }
}

void solid_write(GnuplotScript *script, const Panel *panel, const Series *series, SolidPlace place)
{
    g_autofree int *columns = g_new(int, series->points->len);
    CsvRows rows = {series, script->row_count, 0};
    bool has_whiskers = false;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (scale_can_show(place.scale, point->y)) {
            columns[rows.count] = place.columns ? columns_index(place.columns, point->x) : 0;
            rows.count += gnuplot_rows(script, panel, series, i, 1).count;
            has_whiskers |= point->low < point->high;
        }
    }
    if (rows.count > 0) {
        draw(script, panel, rows, place, columns, has_whiskers);
    }
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (point->flag && !scale_can_show(place.scale, point->y)) {
            gnuplot_rows(script, panel, series, i, 1);
        }
    }
}
