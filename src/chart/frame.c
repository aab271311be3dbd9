#include "chart/frame.h"

#include <math.h>

enum {
    LANE_ROW = 10,
    LANE_PADDING = 4,
    MAX_NAME_LINES = 3,
    UPRIGHT_NAME_ROOM = 110,
    NAME_GAP = 4,
};

static const Lettering FLAG_LETTERING = {"left", 11, COLOUR_ALERT, .bold = false};

static bool has_flag(const Series *series, const char *flag)
{
    for (guint i = 0; i < series->points->len; i++) {
        if (g_strcmp0(series_point(series, i)->flag, flag) == 0) {
            return true;
        }
    }
    return false;
}

static GPtrArray *flags_of(const Panel *panel)
{
    GPtrArray *flags = g_ptr_array_new();
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        for (guint i = 0; i < series->points->len; i++) {
            const char *flag = series_point(series, i)->flag;
            if (flag && !g_ptr_array_find_with_equal_func(flags, flag, g_str_equal, NULL)) {
                g_ptr_array_add(flags, (void *)flag);
            }
        }
    }
    return flags;
}

/* A line for the flag, and then a row for each series that has it, so that none hides another. */
static double lane_height(const Panel *panel, const char *flag)
{
    double height = lettering_line_height(FLAG_LETTERING) + LANE_PADDING;
    for (guint s = 0; s < panel->series->len; s++) {
        height += has_flag(panel->series->pdata[s], flag) ? LANE_ROW : 0;
    }
    return height;
}

static double lanes_height(const Panel *panel)
{
    g_autoptr(GPtrArray) flags = flags_of(panel);
    double height = 0;
    for (guint f = 0; f < flags->len; f++) {
        height += lane_height(panel, flags->pdata[f]);
    }
    return height;
}

static void write_lane(GnuplotScript *script, const Panel *panel, const char *flag, Box lane,
                       LanePlace *place, const void *plot)
{
    double line = lettering_line_height(FLAG_LETTERING);
    double y = lane.top + line + LANE_ROW / 2.0;
    gnuplot_shade(script, lane, "#FDECEA");
    gnuplot_text(script, lane.left + 3, lane.top + line / 2, FLAG_LETTERING, lane.width - 3, flag);
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        double last = -INFINITY;
        for (guint i = 0; i < series->points->len; i++) {
            const Point *point = series_point(series, i);
            double x = g_strcmp0(point->flag, flag) == 0 ? place(plot, s, point) : NAN;
            if (x >= last + 1) {
                gnuplot_marker(script, x, y, series->style);
                last = x;
            }
        }
        y += has_flag(series, flag) ? LANE_ROW : 0;
    }
}

void frame_write_lanes(GnuplotScript *script, const Panel *panel, Slot slot, LanePlace *place,
                       const void *plot)
{
    g_autoptr(GPtrArray) flags = flags_of(panel);
    double top = slot.frame.top - 2;
    for (guint f = 0; f < flags->len; f++) {
        double height = lane_height(panel, flags->pdata[f]);
        top -= height;
        write_lane(script, panel, flags->pdata[f],
                   (Box){slot.frame.left, top + 2, slot.frame.width, height - 2}, place, plot);
    }
}

static bool shares_ticks(const Chart *chart)
{
    return chart->height > 0 && !chart->y.per_panel && !chart->y.per_height;
}

/* The ticks depend on the frame's height, which is not known yet, so a few heights are tried. */
static double tick_width(const Chart *chart)
{
    bool one_scale = !chart->y.per_panel && !chart->y.per_height;
    double widest = 0;
    for (guint p = 0; p < (one_scale ? 1 : chart->panels->len); p++) {
        for (int pixels = 50; pixels <= MAX(chart->height, 200) * 2; pixels *= 2) {
            Scale scale = scale_of_y(chart, chart->panels->pdata[p], pixels);
            widest = fmax(widest, scale_label_width(&scale));
        }
    }
    return widest + (chart->height > 0 ? 3 : 10);
}

double frame_gutter(const Chart *chart)
{
    return shares_ticks(chart) ? tick_width(chart) : 0;
}

Insets frame_insets(const Chart *chart)
{
    Insets insets = {
        .left = 7 + (shares_ticks(chart) ? 0 : tick_width(chart)), .right = 4, .bottom = TICK_ROOM};
    for (guint p = 0; p < chart->panels->len; p++) {
        insets.top = fmax(insets.top, lanes_height(chart->panels->pdata[p]));
    }
    /* Without padding in the scale, the top tick's label reaches above the frame. */
    insets.top += chart->kind == CHART_COLUMNS ? 6 : 2;
    return insets;
}

Scale frame_begin(GnuplotScript *script, const Panel *panel, Slot slot)
{
    Scale y = scale_of_y(script->chart, panel, slot.frame.height);
    gnuplot_begin_panel(script, slot.frame);
    gnuplot_axis(script, "y", &y);
    if (shares_ticks(script->chart) && !slot.first_in_row) {
        gnuplot_say(script, "set ytics (");
        for (int i = 0; i < y.tick_count; i++) {
            gnuplot_say(script, "%s'' %.10g", i ? ", " : "", y.ticks[i]);
        }
        gnuplot_say(script, ")\n");
    }
    gnuplot_say(script, "set ytics scale 0\nset grid ytics back ls 1\n");
    return y;
}

Columns columns_of(const Chart *chart)
{
    if (!chart->x.names) {
        return (Columns){&chart->x, chart_columns(chart)};
    }
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < chart->x.names->len; i++) {
        g_array_append_vals(values, &(double){i + 1}, 1);
    }
    return (Columns){&chart->x, values};
}

void columns_clear(Columns *columns)
{
    g_array_unref(columns->values);
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

int columns_index(const Columns *columns, double x)
{
    guint index = 0;
    return g_array_binary_search(columns->values, &x, compare_values, &index) ? (int)index : -1;
}

static double column_width(const Columns *columns, double frame_width)
{
    return frame_width / MAX(1, columns->values->len);
}

/* Names are wrapped, or stand upright if any word is too long for that. */
static bool names_stand_upright(const Columns *columns, double frame_width)
{
    for (guint i = 0; i < columns->values->len; i++) {
        if (!lettering_fits(TICK_LETTERING, columns->axis->names->pdata[i],
                            column_width(columns, frame_width) - NAME_GAP, MAX_NAME_LINES)) {
            return true;
        }
    }
    return false;
}

double columns_label_height(const Columns *columns, double frame_width)
{
    double line = lettering_line_height(TICK_LETTERING);
    double most = line;
    bool upright = columns->axis->names && names_stand_upright(columns, frame_width);
    for (guint i = 0; columns->axis->names && i < columns->values->len; i++) {
        const char *name = columns->axis->names->pdata[i];
        most = fmax(most, upright ? fmin(lettering_width(TICK_LETTERING, name), UPRIGHT_NAME_ROOM)
                                  : lettering_height(TICK_LETTERING, name,
                                                     column_width(columns, frame_width) - NAME_GAP,
                                                     MAX_NAME_LINES));
    }
    return TICK_ROOM - line + most;
}

static void write_names(GnuplotScript *script, const Columns *columns, Box frame)
{
    double width = column_width(columns, frame.width);
    double bottom = frame.top + frame.height;
    bool upright = names_stand_upright(columns, frame.width);
    for (guint i = 0; i < columns->values->len; i++) {
        const char *name = columns->axis->names->pdata[i];
        double x = frame.left + (i + 0.5) * width;
        if (upright) {
            gnuplot_text(script, x, bottom + 4,
                         (Lettering){"right", 11, COLOUR_MUTED, .upright = true}, UPRIGHT_NAME_ROOM,
                         name);
        } else {
            gnuplot_paragraph(script, x, bottom + 11, TICK_LETTERING, width - NAME_GAP,
                              MAX_NAME_LINES, name);
        }
    }
}

/* Labels every column, or every 2nd, 5th, 10th and so on, starting from a round value if any. */
static void write_values(GnuplotScript *script, const Columns *columns, Box frame)
{
    const double *values = (const double *)(const void *)columns->values->data;
    guint count = columns->values->len;
    double width = column_width(columns, frame.width);
    double room = 1;
    for (guint c = 0; c < count; c++) {
        room =
            fmax(room, lettering_width(TICK_LETTERING, axis_tick(columns->axis, values[c]).text));
    }
    guint stride = (guint)scale_round_up(fmax(1, (room + NAME_GAP) / width));
    guint first = 0;
    while (first < MIN(stride, count) && fmod(values[first], stride) != 0) {
        first++;
    }
    for (guint c = first < MIN(stride, count) ? first : 0; c < count; c += stride) {
        Amount label = axis_tick(columns->axis, values[c]);
        double x = frame.left + (c + 0.5) * width;
        if (x + lettering_width(TICK_LETTERING, label.text) / 2 <= frame.left + frame.width + 6) {
            gnuplot_text(script, x, frame.top + frame.height + 11, TICK_LETTERING, room,
                         label.text);
        }
    }
}

void columns_write_labels(GnuplotScript *script, const Columns *columns, Box frame)
{
    gnuplot_say(script, "unset xtics\n");
    (columns->axis->names ? write_names : write_values)(script, columns, frame);
}
