/* The charts that give each series a named row: level bars or boxes, and heat maps. */
#include <math.h>

#include "chart/frame.h"
#include "chart/solid.h"

enum {
    ROW_HEIGHT = 24,
    LEAST_ROW_HEIGHT = 13,
    NAME_ROOM = 220,
    MARKER_ROOM = 24,
    FIGURE_GAP = 8,
    KEY_WIDTH = 12,
};

static const Lettering FIGURE_LETTERING = {.align = "left", .size = 11, .colour = COLOUR_INK};

static Lettering name_lettering(const Chart *chart)
{
    return (Lettering){.align = "right", .size = chart->height > 0 ? 11 : 12, .colour = COLOUR_INK};
}

/* On a screen, each name has the marker that it has in the report's other charts. */
static double name_gap(const Chart *chart)
{
    return chart->height > 0 ? 6 : MARKER_ROOM;
}

static double name_width(const Chart *chart)
{
    double widest = 0;
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            g_autofree char *label = series_label(panel->series->pdata[s]);
            widest = fmax(widest, lettering_width(name_lettering(chart), label));
        }
    }
    return fmin(widest, fmin(NAME_ROOM, 0.45 * chart->width));
}

/* On paper, panels with the same rows name them only once, in the gutter. */
static bool shares_names(const Chart *chart)
{
    const GPtrArray *first = ((const Panel *)chart->panels->pdata[0])->series;
    bool shares = chart->height > 0;
    for (guint p = 1; p < chart->panels->len; p++) {
        const GPtrArray *rows = ((const Panel *)chart->panels->pdata[p])->series;
        shares &= rows->len == first->len;
        for (guint s = 0; shares && s < rows->len; s++) {
            shares = g_str_equal(((const Series *)rows->pdata[s])->name,
                                 ((const Series *)first->pdata[s])->name);
        }
    }
    return shares;
}

static double gutter(const Chart *chart)
{
    return shares_names(chart) ? name_width(chart) : 0;
}

static double left_inset(const Chart *chart)
{
    return (shares_names(chart) ? 0 : name_width(chart)) + name_gap(chart);
}

static double row_middle(Box frame, const Panel *panel, guint row)
{
    return frame.top + (row + 0.5) * frame.height / panel->series->len;
}

/* Starts a panel in which row i lies at y = i, from the top down. Returns its frame. */
static Box begin_rows(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    guint rows = MAX(1, panel->series->len);
    Box frame = slot.frame;
    frame.height *= (double)rows / plot_most_series(chart);
    gnuplot_begin_panel(script, frame);
    gnuplot_say(script, "set yrange [%g:-0.5]\nunset ytics\n", rows - 0.5);
    double room = name_width(chart) + 0.01;
    bool is_named = slot.first_in_row || !shares_names(chart);
    for (guint s = 0; is_named && s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        g_autofree char *label = series_label(series);
        double y = row_middle(frame, panel, s);
        gnuplot_text(script, frame.left - name_gap(chart) + 2, y, name_lettering(chart), room,
                     label);
        if (chart->height == 0) {
            gnuplot_marker(script, frame.left - 11, y, series->style);
        }
    }
    return frame;
}

/* What stands to the right of a bar. A box has only its flag there. */
static char *bar_figure(const Chart *chart, const Series *series)
{
    if (series->points->len == 0) {
        return g_strdup("");
    }
    const Point *point = series_point(series, 0);
    bool only_flag = chart->boxes || (point->flag && isnan(point->y));
    return g_strstrip(
        g_strjoin(" ", only_flag ? "" : axis_figure(&chart->y, point->y).text, point->flag, NULL));
}

static Insets bar_insets(const Chart *chart, G_GNUC_UNUSED double slot_width)
{
    /* Even with no figures, half of the last tick's label stands beyond the frame. */
    Scale scale = scale_of_y(chart, chart->panels->pdata[0], 200);
    double right = scale_label_width(&scale) / 2 + FIGURE_GAP;
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            g_autofree char *text = bar_figure(chart, panel->series->pdata[s]);
            right = fmax(right, lettering_width(FIGURE_LETTERING, text) + FIGURE_GAP);
        }
    }
    return (Insets){left_inset(chart), 0, right + (chart->height > 0 ? 0 : 20), TICK_ROOM};
}

static void plot_bars(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    Box frame = begin_rows(script, chart, panel, slot);
    Scale scale = scale_of_y(chart, panel, frame.width);
    gnuplot_axis(script, "x", &scale);
    gnuplot_say(script, "set grid xtics back ls 1\n");
    for (guint row = 0; row < panel->series->len; row++) {
        const Series *series = panel->series->pdata[row];
        if (series->points->len == 0) {
            continue;
        }
        solid_write(script, panel, series, (SolidPlace){&scale, NULL, row, 0.64});
        g_autofree char *text = bar_figure(chart, series);
        Lettering lettering = FIGURE_LETTERING;
        lettering.colour = series_point(series, 0)->flag ? COLOUR_ALERT : COLOUR_INK;
        gnuplot_text(script, frame.left + frame.width + FIGURE_GAP / 2.0,
                     row_middle(frame, panel, row), lettering, CHART_WIDTH, text);
    }
    gnuplot_end_panel(script);
}

typedef struct {
    Box frame;
    const Columns *columns;
    double cell_width;
    double widest_figure; /* In a font of size 1. All cells have their figures, or none. */
    Scale colours;
    const GPtrArray *grades;
} HeatMap;

/* What decides a cell's colour: its value, or else the index of its grade. */
static double shade_of(const HeatMap *map, double value)
{
    guint grade = 0;
    while (grade + 1 < map->grades->len && value > series_point(map->grades->pdata[grade], 0)->y) {
        grade++;
    }
    return map->grades->len > 0 ? grade : value;
}

/* The same, as an expression of the CSV's y. */
static char *shade_expression(const HeatMap *map)
{
    GString *text = g_string_new(map->grades->len > 0 ? "(0" : "($4");
    for (guint grade = 0; grade + 1 < map->grades->len; grade++) {
        g_string_append_printf(text, "+($4>%.10g)", series_point(map->grades->pdata[grade], 0)->y);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static bool is_dark(const HeatMap *map, double value)
{
    if (map->grades->len == 0) {
        return scale_pixel(&map->colours, value) > map->colours.pixels * 0.55;
    }
    const Series *grade = map->grades->pdata[(guint)shade_of(map, value)];
    guint64 green = g_ascii_strtoull(grade->style.colour + 1, NULL, 16) >> 8 & 0xFF;
    return green < 0x80; /* Green makes most of a colour's brightness. */
}

static void write_cell_text(GnuplotScript *script, const HeatMap *map, const Point *point,
                            int column, double y)
{
    double x = map->frame.left + (column + 0.5) * map->cell_width;
    bool may_shrink = script->chart->height == 0 && map->cell_width < 32;
    Lettering lettering = {"center", may_shrink ? 9 : 11, COLOUR_INK, .bold = point->flag};
    Amount figure = axis_figure(&map->colours.axis, point->y);
    const char *text = point->flag ? point->flag : figure.text;
    bool fits = point->flag ? lettering_width(lettering, text) < map->cell_width - 1
                            : map->widest_figure * lettering.size < map->cell_width - 1;
    if (point->flag) {
        lettering.colour = COLOUR_ALERT;
    } else if (is_dark(map, point->y)) {
        lettering.colour = "#FFFFFF";
    }
    if (fits || (point->flag && map->cell_width >= 6)) {
        gnuplot_text(script, x, y, lettering, CHART_WIDTH, fits ? text : "×");
    }
}

/* Either the row's flagged cells, which are red, or its others. */
static void write_cells(GnuplotScript *script, const HeatMap *map, const Panel *panel, guint row,
                        bool flagged)
{
    const Series *series = panel->series->pdata[row];
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(int));
    CsvRows rows = {series, script->row_count, 0};
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        int column = columns_index(map->columns, point->x);
        if (flagged != (point->flag != NULL)) {
            continue;
        }
        write_cell_text(script, map, point, column, row_middle(map->frame, panel, row));
        if (flagged || scale_can_show(&map->colours, point->y)) {
            rows.count += gnuplot_rows(script, panel, series, i, 1).count;
            g_array_append_val(places, column);
        }
    }
    if (rows.count > 0) {
        g_autofree char *x = gnuplot_sequence((const int *)(void *)places->data, rows.count);
        g_autofree char *shade = shade_expression(map);
        gnuplot_layer(
            script, rows, "using %s:(%u):(%.3f):(0.47)%s%s with boxxyerror fc %s fs solid noborder",
            x, row, map->cell_width > 8 ? 0.5 - 0.7 / map->cell_width : 0.5, flagged ? "" : ":",
            flagged ? "" : shade, flagged ? "rgb '#FAD4D0'" : "palette");
    }
}

static void write_gradient(GnuplotScript *script, const HeatMap *map)
{
    Box frame = map->frame;
    gnuplot_axis(script, "cb", &map->colours);
    gnuplot_say(script, "set palette defined (0 '#F2F6FB', 1 '#B3CDE8', 2 '#6C9BD2', "
                        "3 '#35609F', 4 '#16295C')\nset cbtics scale 0\n");
    gnuplot_say(script, "set colorbox user origin X(%.1f), Y(%.1f) size %d/W, %.1f/H noborder\n",
                frame.left + frame.width + FIGURE_GAP, frame.top + frame.height - 1, KEY_WIDTH,
                frame.height - 2);
}

static void write_grades(GnuplotScript *script, const GPtrArray *grades)
{
    gnuplot_say(script, "unset colorbox\nset cbrange [0:%u]\nset palette defined (",
                grades->len - 1);
    for (guint i = 0; i < grades->len; i++) {
        gnuplot_say(script, "%s%u '%s'", i ? ", " : "", i,
                    ((const Series *)grades->pdata[i])->style.colour);
    }
    gnuplot_say(script, ")\n");
}

static void write_outline(GnuplotScript *script, const HeatMap *map, const Panel *panel,
                          const Mark *mark)
{
    int column = columns_index(map->columns, mark->x);
    double top = isnan(mark->y) ? -0.5 : mark->y - 0.5;
    if (column >= 0) {
        gnuplot_say(script,
                    "set object rect from %g, %g to %g, %g front noclip lw 2 "
                    "fs empty border lc rgb '" COLOUR_INK "'\n",
                    column - 0.5, top, column + 0.5,
                    top + (isnan(mark->y) ? panel->series->len : 1));
    }
}

static double widest_figure(const Chart *chart, const Panel *panel)
{
    double widest = 0;
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        for (guint i = 0; i < series->points->len; i++) {
            Amount figure = axis_figure(&chart->y, series_point(series, i)->y);
            widest = fmax(widest, lettering_width((Lettering){.size = 1}, figure.text));
        }
    }
    return widest;
}

static void plot_heat_map(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    Box frame = begin_rows(script, chart, panel, slot);
    g_auto(Columns) columns = columns_of(chart);
    guint count = MAX(1, columns.values->len);
    HeatMap map = {frame,
                   &columns,
                   frame.width / count,
                   widest_figure(chart, panel),
                   scale_of_y(chart, panel, frame.height),
                   chart->grades};
    gnuplot_say(script, "set xrange [-0.5:%g]\nunset border\n", count - 0.5);
    columns_write_labels(script, &columns, frame);
    if (chart->grades->len > 0) {
        write_grades(script, chart->grades);
    } else {
        write_gradient(script, &map);
    }
    for (guint m = 0; m < panel->marks->len; m++) {
        write_outline(script, &map, panel, &g_array_index(panel->marks, Mark, m));
    }
    for (guint row = 0; row < panel->series->len; row++) {
        write_cells(script, &map, panel, row, false);
        write_cells(script, &map, panel, row, true);
    }
    gnuplot_end_panel(script);
}

static Insets heat_map_insets(const Chart *chart, double slot_width)
{
    g_auto(Columns) columns = columns_of(chart);
    Insets room = {.left = left_inset(chart)};
    if (chart->grades->len == 0) {
        Scale key =
            scale_of_y(chart, chart->panels->pdata[0], plot_most_series(chart) * ROW_HEIGHT);
        room.top = 5;
        room.right = FIGURE_GAP + KEY_WIDTH + 14 + scale_label_width(&key);
    }
    room.bottom = columns_label_height(&columns, slot_width - room.left - room.right);
    return room;
}

static int max_columns(const Chart *chart)
{
    return chart->kind == CHART_BARS ? 2 : 1;
}

static double slot_height(const Chart *chart, G_GNUC_UNUSED int columns)
{
    Insets room = chart->kind == CHART_BARS
                      ? (Insets){.bottom = TICK_ROOM}
                      : heat_map_insets(chart, chart->width - 3.0 * CHART_MARGIN);
    return room.top +
           fmax(plot_most_series(chart), chart->kind == CHART_BARS ? 1 : 2) * ROW_HEIGHT +
           room.bottom;
}

static Box least_frame(const Chart *chart)
{
    Box least = {.width = 56, .height = plot_most_series(chart) * LEAST_ROW_HEIGHT};
    if (chart->kind == CHART_HEAT_MAP) {
        least.width = fmax(least.width, chart->x.names ? 14.0 * chart->x.names->len : 0);
        least.height = fmax(least.height, 32);
    }
    return least;
}

const Plotter BAR_PLOTTER = {max_columns, slot_height,    bar_insets, plot_bars,
                             LEGEND_NONE, LABELS_Y_BELOW, gutter,     .least_frame = least_frame};
const Plotter HEAT_MAP_PLOTTER = {
    max_columns, slot_height,      heat_map_insets, plot_heat_map,
    LEGEND_NONE, LABELS_X_AND_KEY, gutter,          .least_frame = least_frame};
