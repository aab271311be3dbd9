#include "chart/scale.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "chart/lettering.h"
#include "io/text.h"

enum {
    TICK_GAP = 7, /* Between the labels of an x axis. */
    Y_TICK_PIXELS = 30,
    Y_PADDING = 9, /* Keeps markers off the frame. */
};

static double forward(const Scale *scale, double value)
{
    return scale->axis.log ? log10(value) : value;
}

static double backward(const Scale *scale, double position)
{
    return scale->axis.log ? pow(10, position) : position;
}

bool scale_can_show(const Scale *scale, double value)
{
    return isfinite(value) && (value > 0 || !scale->axis.log);
}

double scale_pixel(const Scale *scale, double value)
{
    double start = forward(scale, scale->from);
    return (forward(scale, value) - start) / (forward(scale, scale->to) - start) * scale->pixels;
}

double scale_value(const Scale *scale, double pixel)
{
    double start = forward(scale, scale->from);
    return backward(scale, start + (forward(scale, scale->to) - start) * pixel / scale->pixels);
}

static void include(Scale *scale, double value)
{
    if (scale_can_show(scale, value)) {
        scale->from = fmin(scale->from, value);
        scale->to = fmax(scale->to, value);
    }
}

static void include_panel(Scale *scale, ChartKind kind, const Panel *panel, bool is_x)
{
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        for (guint i = 0; i < series->points->len; i++) {
            const Point *point = series_point(series, i);
            if (kind == CHART_HEAT_MAP && point->flag && !is_x) {
                continue; /* It is red, whatever its value. */
            }
            include(scale, is_x ? point->x : point->y);
            include(scale, is_x ? NAN : point->low);
            include(scale, is_x ? NAN : point->high);
        }
        for (guint i = 0; !is_x && i < series->whiskers->len; i++) {
            include(scale, g_array_index(series->whiskers, Point, i).low);
            include(scale, g_array_index(series->whiskers, Point, i).high);
        }
    }
    for (guint m = 0; kind != CHART_HEAT_MAP && m < panel->marks->len; m++) {
        const Mark *mark = &g_array_index(panel->marks, Mark, m);
        include(scale, is_x ? mark->x : mark->y);
    }
}

static double height_of(const Chart *chart, const Panel *panel)
{
    Scale scale = {.axis = chart->y, .from = NAN, .to = NAN};
    include_panel(&scale, chart->kind, panel, false);
    return scale.to;
}

/* Scales that differ only a little get read as one. So the tallest panel lends its range to all
 * that are nearly as tall, the tallest of the rest does the same, and so on. */
static void include_like_heights(Scale *scale, const Chart *chart, const Panel *panel)
{
    const double alike = 0.4;
    g_autofree double *heights = g_new(double, chart->panels->len);
    for (guint p = 0; p < chart->panels->len; p++) {
        heights[p] = height_of(chart, chart->panels->pdata[p]);
    }
    double own = height_of(chart, panel);
    double tallest = INFINITY;
    while (own < alike * tallest) {
        double below = alike * tallest;
        tallest = own;
        for (guint p = 0; p < chart->panels->len; p++) {
            tallest = heights[p] < below ? fmax(tallest, heights[p]) : tallest;
        }
    }
    for (guint p = 0; p < chart->panels->len; p++) {
        if (heights[p] >= alike * tallest && heights[p] <= tallest) {
            include_panel(scale, chart->kind, chart->panels->pdata[p], false);
        }
    }
}

/* The data's range, widened if it is empty or a single value. */
static Scale fit(const Chart *chart, const Panel *panel, bool is_x, double pixels)
{
    Scale scale = {.axis = is_x ? chart->x : chart->y, .from = NAN, .to = NAN, .pixels = pixels};
    if (scale.axis.per_height) {
        include_like_heights(&scale, chart, panel);
    }
    for (guint p = 0; !scale.axis.per_height && p < chart->panels->len; p++) {
        if (!scale.axis.per_panel || chart->panels->pdata[p] == panel) {
            include_panel(&scale, chart->kind, chart->panels->pdata[p], is_x);
        }
    }
    include(&scale, is_x || scale.axis.log ? NAN : scale.axis.base);
    include(&scale, isnan(scale.from) ? 1 : NAN);
    if (scale.from == scale.to) {
        scale.to = backward(&scale, forward(&scale, scale.to) + 1);
    }
    return scale;
}

static void add_tick(Scale *scale, double value)
{
    double slack = fabs(value) * 1e-9;
    if (scale->tick_count < MAX_TICKS && value + slack >= scale->from &&
        value - slack <= scale->to) {
        scale->ticks[scale->tick_count++] = value;
    }
}

double scale_round_up(double least)
{
    double power = pow(10, floor(log10(least)));
    double digit = least / power - 1e-9;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static double linear_step(const Scale *scale, double tick_pixels)
{
    double step =
        scale_round_up((scale->to - scale->from) / CLAMP(scale->pixels / tick_pixels, 2, 16));
    return scale->axis.unit == UNIT_COUNT ? fmax(step, 1) : step;
}

static void add_linear_ticks(Scale *scale, double step)
{
    double first = floor(scale->from / step);
    for (int i = 0; i < MAX_TICKS; i++) {
        add_tick(scale, (first + i) * step);
    }
}

/* At powers of ten that are at least `room` apart, and at 2 and 5 times them if those are too. */
static void add_log_ticks(Scale *scale, double room)
{
    double decade_pixels = scale->pixels / log10(scale->to / scale->from);
    int stride = (int)ceil(room / decade_pixels);
    for (int power = (int)ceil(log10(scale->from) - 1e-9) - stride;
         power <= log10(scale->to) + 1e-9; power += stride) {
        add_tick(scale, pow(10, power));
        if (decade_pixels * log10(2) >= room) {
            add_tick(scale, 2 * pow(10, power));
            add_tick(scale, 5 * pow(10, power));
        }
    }
}

static void pad(Scale *scale, double before, double after)
{
    Scale inner = *scale;
    inner.pixels -= before + after;
    scale->from = scale_value(&inner, -before);
    scale->to = scale_value(&inner, inner.pixels + after);
}

static double label_width(const Scale *scale, double value)
{
    return lettering_width(TICK_LETTERING, axis_tick(&scale->axis, value).text);
}

double scale_label_width(const Scale *scale)
{
    double widest = 0;
    for (int i = 0; i < scale->tick_count; i++) {
        widest = fmax(widest, label_width(scale, scale->ticks[i]));
    }
    return widest;
}

static bool labels_are_apart(const Scale *scale, double left, double right)
{
    return scale_pixel(scale, right) - scale_pixel(scale, left) >=
           (label_width(scale, left) + label_width(scale, right)) / 2 + TICK_GAP;
}

static bool ticks_are_apart(const Scale *scale)
{
    for (int i = 1; i < scale->tick_count; i++) {
        if (!labels_are_apart(scale, scale->ticks[i - 1], scale->ticks[i])) {
            return false;
        }
    }
    return true;
}

/* Ticks at the very values that were measured: the last, and each other that has room. */
static void add_column_ticks(Scale *scale, const GArray *columns)
{
    const double *values = (const double *)(const void *)columns->data;
    scale->tick_count = 0;
    for (guint i = 0; i < columns->len; i++) {
        int count = scale->tick_count;
        if (scale_can_show(scale, values[i]) &&
            (i + 1 == columns->len ||
             (labels_are_apart(scale, values[i], values[columns->len - 1]) &&
              (count == 0 || labels_are_apart(scale, scale->ticks[count - 1], values[i]))))) {
            add_tick(scale, values[i]);
        }
    }
}

/* As many round values as have room. */
static void add_round_ticks(Scale *scale)
{
    double room = 24;
    do {
        scale->tick_count = 0;
        if (scale->axis.log) {
            add_log_ticks(scale, room);
        } else {
            double step =
                scale_round_up((scale->to - scale->from) * fmax(room / scale->pixels, 1.0 / 16));
            add_linear_ticks(scale, scale->axis.unit == UNIT_COUNT ? fmax(step, 1) : step);
        }
        room *= 1.2;
    } while (!ticks_are_apart(scale));
}

/* Such as 30, 1,200 and 128, but not 101. */
static bool are_round(const Scale *scale)
{
    for (int i = 0; i < scale->tick_count; i++) {
        double tick = scale->ticks[i];
        if (tick > 100 && fmod(tick, pow(10, floor(log10(tick)) - 1)) != 0 &&
            fmod(log2(tick), 1) != 0) {
            return false;
        }
    }
    return true;
}

/* The measured values if all are round and have room, or if too few round ones do. */
static void add_x_ticks(Scale *scale, const GArray *columns, bool are_measured)
{
    add_column_ticks(scale, columns);
    if (!are_measured || scale->tick_count < (int)columns->len || !are_round(scale)) {
        add_round_ticks(scale);
    }
    /* The padding may reach down to 0, where there is nothing to count. */
    if (are_measured && scale->tick_count > 0 && scale->ticks[0] <= 0 && columns->len > 0 &&
        g_array_index(columns, double, 0) > 0) {
        memmove(scale->ticks, scale->ticks + 1, (size_t)--scale->tick_count * sizeof *scale->ticks);
    }
    if (are_measured && scale->tick_count < 2) {
        add_column_ticks(scale, columns);
    }
}

/* At as many names as have room, counted back from the last. */
static void add_name_ticks(Scale *scale)
{
    const GPtrArray *names = scale->axis.names;
    int widest = 0;
    for (guint i = 0; i < names->len; i++) {
        widest = MAX(widest, MIN(text_width(names->pdata[i]), NAME_COLUMNS));
    }
    double room = fmax(14 + 7.5 * widest, scale->pixels / (MAX_TICKS - 1));
    guint stride = (guint)ceil(room * names->len / scale->pixels);
    for (guint place = (names->len - 1) % stride; place < names->len; place += stride) {
        add_tick(scale, place + 1);
    }
}

Scale scale_of_x(const Chart *chart, const Panel *panel, double pixels)
{
    Scale scale = fit(chart, panel, true, pixels);
    if (scale.axis.every_name) {
        scale.from = 0.5;
        scale.to = scale.axis.names->len + 0.5;
        return scale;
    }
    if (scale.axis.names) {
        add_name_ticks(&scale);
        pad(&scale, 30, 40);
        return scale;
    }
    /* The padding holds a marker, and most of the half of a label that stands beyond its tick. */
    g_autoptr(GArray) columns = chart_columns(chart);
    double most = scale_round_up(fmax(fabs(scale.to), 1e-9));
    pad(&scale, 8, CLAMP(label_width(&scale, most) / 2 - 4, 8, pixels / 3));
    add_x_ticks(&scale, columns, !scale.axis.per_panel && chart->kind != CHART_STEPS);
    return scale;
}

static void add_log_y_ticks(Scale *scale, double room)
{
    scale->from = 1 / scale_round_up(1 / scale->from);
    scale->to = scale_round_up(scale->to);
    add_log_ticks(scale, room);
    if (scale->tick_count < 2) {
        scale->tick_count = 0;
        add_tick(scale, scale->from);
        add_tick(scale, scale->to);
    }
}

static void drop_every_other_tick(Scale *scale)
{
    scale->tick_count = (scale->tick_count + 1) / 2;
    for (size_t i = 0; i < (size_t)scale->tick_count; i++) {
        scale->ticks[i] = scale->ticks[2 * i];
    }
}

Scale scale_of_y(const Chart *chart, const Panel *panel, double pixels)
{
    Scale scale = fit(chart, panel, false, pixels);
    if (scale.axis.log) {
        add_log_y_ticks(&scale, chart->kind == CHART_BARS ? 56 : 0.7 * Y_TICK_PIXELS);
    } else {
        double step = linear_step(&scale, chart->kind == CHART_BARS ? 60 : Y_TICK_PIXELS);
        scale.to = ceil(scale.to / step - 1e-6) * step;
        scale.to += scale.to <= scale.from ? step : 0;
        add_linear_ticks(&scale, step);
        if (scale.tick_count < 2 && scale.from != scale.ticks[0]) {
            scale.from = floor(scale.from / step) * step;
            add_tick(&scale, scale.from);
        } else if (scale.ticks[0] - scale.axis.base > step * 0.45) {
            add_tick(&scale, scale.axis.base);
        }
    }
    if (chart->kind == CHART_LINES || chart->kind == CHART_STEPS || chart->boxes) {
        double padding = fmin(Y_PADDING, pixels / 12);
        pad(&scale, padding, padding);
    }
    if (chart->kind == CHART_BARS) {
        gsl_sort(scale.ticks, 1, scale.tick_count);
        while (!ticks_are_apart(&scale)) {
            drop_every_other_tick(&scale);
        }
    }
    return scale;
}
