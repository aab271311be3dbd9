#include "plot/plot_chart.h"

#include <math.h>

#include "chart/plot.h"
#include "plot/assignor_style.h"
#include "plot/panels.h"
#include "plot/plot_words.h"
#include "results/growth.h"

enum {
    MAX_PANELS = 60,
    MAX_SERIES = 60,
    MAX_NAMED_RESULTS = 8, /* With more along a line, only some are named. */
    WIDE_RANGE = 40,       /* A linear axis flattens values this much smaller than the largest. */
};

typedef struct {
    PlotData *data;
    Chart *chart;
    PlotAxis x, by;
    GArray *x_places;
    GArray *series_places;
    Style *styles; /* For each of those. */
} Drawing;

void plot_chart_free(PlotChart *plot)
{
    g_clear_pointer(&plot->chart, chart_free);
    g_clear_pointer(&plot->x_names, g_ptr_array_unref);
    g_free(plot->caption);
    g_free(plot);
}

static const char *series_name(const Drawing *drawing, guint index)
{
    return bins_value_at(drawing->data->bins, drawing->by,
                         g_array_index(drawing->series_places, uint32_t, index));
}

static const char *x_name(const Drawing *drawing, guint index)
{
    return bins_value_at(drawing->data->bins, drawing->x,
                         g_array_index(drawing->x_places, uint32_t, index));
}

/* Bars or boxes at only one x lie level, each in a named row. So do those of a single series along
 * an axis of names, which then takes the place of the series. */
static ChartKind choose_kind(Drawing *drawing)
{
    const PlotData *data = drawing->data;
    PlotKind kind = data->spec->kind;
    bool x_varies = data->varying & AXIS_BIT(drawing->x);
    bool has_names = x_varies && !plot_axis_is_numeric(drawing->x);
    if (kind == PLOT_ECDF || (kind == PLOT_HEAT && drawing->x != AXIS_NONE)) {
        return kind == PLOT_ECDF ? CHART_STEPS : CHART_HEAT_MAP;
    }
    if (!x_varies || drawing->x == drawing->by) {
        return CHART_BARS;
    }
    if (kind == PLOT_LINE || (kind == 0 && (!has_names || drawing->x == AXIS_LABEL))) {
        return CHART_LINES;
    }
    if (has_names && !(data->varying & AXIS_BIT(drawing->by))) {
        drawing->by = drawing->x;
        return CHART_BARS;
    }
    return CHART_COLUMNS;
}

/* An assignor has the style that it has in every other chart of these results. */
static Style *choose_styles(const Drawing *drawing)
{
    GPtrArray *assignors = drawing->data->bins->rows->ordered[KEY_ASSIGNOR];
    g_autofree Style *known = styles_of_assignors(assignors);
    Style *styles = g_new(Style, drawing->series_places->len);
    for (guint s = 0; s < drawing->series_places->len; s++) {
        const char *name = series_name(drawing, s);
        guint level = 0;
        bool is_known = drawing->by == KEY_ASSIGNOR && g_ptr_array_find(assignors, name, &level);
        styles[s] = is_known ? known[level] : style_in_turn((int)s);
    }
    return styles;
}

static int compare_places(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static guint index_in(GArray *places, const Bin *bin, PlotAxis axis)
{
    guint index = 0;
    return axis != AXIS_NONE &&
                   g_array_binary_search(places, &bin->at[axis], compare_places, &index)
               ? index
               : 0;
}

static double x_of(const Drawing *drawing, const Bin *bin)
{
    if (drawing->x == AXIS_NONE) {
        return NAN;
    }
    return drawing->chart->x.names
               ? index_in(drawing->x_places, bin, drawing->x) + 1
               : g_ascii_strtod(bin_value(drawing->data->bins, bin, drawing->x), NULL);
}

/* Today's deployment, if these are one sweep's results and its config says. */
static const Current *today_in(const PlotData *data)
{
    const GPtrArray *manifests = data->bins->rows->manifests;
    const Current *current = &((const Manifest *)manifests->pdata[0])->current;
    return manifests->len == 1 && current->consumers > 0 ? current : NULL;
}

static Series *add_series(const Drawing *drawing, Panel *panel, guint index)
{
    const PlotData *data = drawing->data;
    const char *name = series_name(drawing, index);
    Series *series = panel_add_series(panel, name, drawing->styles[index]);
    const Current *today = today_in(data);
    bool is_today = today && ((drawing->by == KEY_ASSIGNOR && name == today->assignor) ||
                              (drawing->by == KEY_SETTINGS && name == today->settings));
    series->tag = is_today ? " (today)" : *name ? plot_words_unit(data, drawing->by) : "";
    return series;
}

static void add_bin(const Drawing *drawing, Series *series, const Bin *bin)
{
    Point point = {x_of(drawing, bin), bin->estimate.value, bin->estimate.low, bin->estimate.high,
                   bin_failure(bin)};
    if (drawing->chart->kind == CHART_STEPS) {
        /* A curve with no runs has no x for a mark, so the legend tells of failures. */
        series->tag = point.flag ? " (some runs failed)" : series->tag;
        if (bin->distribution) {
            g_array_append_vals(series->points, bin->distribution->data, bin->distribution->len);
        }
        return;
    }
    series_add(series, point);
    if (drawing->chart->boxes) {
        Point whiskers = {point.x, point.y, bin->whisker_low, bin->whisker_high, NULL};
        g_array_append_val(series->whiskers, whiskers);
    }
}

/* The lowest of the series' values at each x. */
static void add_guide(const Drawing *drawing, Panel *panel, const GPtrArray *bins)
{
    const MetricColumn *column = &METRIC_COLUMNS[drawing->data->spec->guide];
    Series *guide = panel_add_series(panel, column->label, GUIDE_STYLE);
    g_autofree Point *points = g_new0(Point, drawing->x_places->len);
    g_autofree bool *is_set = g_new0(bool, drawing->x_places->len);
    for (guint i = 0; i < bins->len; i++) {
        const Bin *bin = bins->pdata[i];
        guint at = drawing->x == drawing->by ? 0 : index_in(drawing->x_places, bin, drawing->x);
        points[at] = (Point){drawing->x == drawing->by ? NAN : x_of(drawing, bin),
                             fmin(is_set[at] ? points[at].y : NAN, bin->guide), NAN, NAN, NULL};
        is_set[at] = true;
    }
    for (guint at = 0; at < drawing->x_places->len; at++) {
        if (is_set[at]) {
            series_add(guide, points[at]);
        }
    }
}

/* The slope of the least-squares line on log axes. A point with failed runs is left out: the seeds
 * that beat a timeout are not a fair sample. */
static void note_slope(Series *series)
{
    g_autofree double *x = g_new(double, series->points->len);
    g_autofree double *y = g_new(double, series->points->len);
    size_t count = 0;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (!point->flag) {
            x[count] = point->x;
            y[count++] = point->y;
        }
    }
    Growth growth = growth_fit(x, y, count);
    if (isfinite(growth.exponent)) {
        /* A flat line would otherwise read "-0.00". */
        series->note = g_strdup_printf("slope %.2f ± %.2f",
                                       fabs(growth.exponent) < 0.005 ? 0 : growth.exponent,
                                       growth.high - growth.exponent);
    }
}

/* Bars, boxes and cells keep a place for every series, so that panels line up. */
static void add_panel(const Drawing *drawing, const PlotPanel *source)
{
    const PlotSpec *spec = drawing->data->spec;
    ChartKind kind = drawing->chart->kind;
    Panel *panel = chart_add_panel(drawing->chart, source->title);
    for (guint s = 0, next = 0; s < drawing->series_places->len; s++) {
        Series *series =
            kind == CHART_LINES || kind == CHART_STEPS ? NULL : add_series(drawing, panel, s);
        for (; next < source->bins->len &&
               index_in(drawing->series_places, source->bins->pdata[next], drawing->by) == s;
             next++) {
            series = series ? series : add_series(drawing, panel, s);
            add_bin(drawing, series, source->bins->pdata[next]);
        }
        if (series && spec->slopes && kind == CHART_LINES && !drawing->chart->x.names) {
            note_slope(series);
        }
    }
    if (drawing->data->has_guide) {
        add_guide(drawing, panel, source->bins);
    }
    const Current *today = today_in(drawing->data);
    if (today && drawing->x == KEY_CONSUMERS && (kind == CHART_LINES || kind == CHART_HEAT_MAP)) {
        panel_add_mark(panel, today->consumers, NAN, "today");
    }
    if (spec->relative_to && kind == CHART_COLUMNS) {
        panel_add_mark(panel, NAN, 1, "");
    }
}

static Axis metric_axis(const Drawing *drawing)
{
    const PlotData *data = drawing->data;
    const MetricColumn *column = &METRIC_COLUMNS[data->spec->y];
    if (data->spec->relative_to) {
        return (Axis){plot_words_y(data), .suffix = "×",
                      .base = drawing->chart->kind == CHART_LINES};
    }
    /* One event may cost a hundred times as much as another. */
    bool has_own_scales =
        column->of_event && data->panel_axes & (AXIS_BIT(KEY_EVENT) | AXIS_BIT(KEY_SHAPE)) &&
        drawing->chart->kind != CHART_HEAT_MAP && drawing->chart->kind != CHART_STEPS;
    return (Axis){plot_words_y(data), column->unit, .is_share = column->is_share,
                  .base = column->base, .per_height = has_own_scales};
}

static GPtrArray *set_axes(const Drawing *drawing)
{
    Chart *chart = drawing->chart;
    if (chart->kind == CHART_STEPS) {
        chart->x = metric_axis(drawing);
        chart->y = (Axis){.label = "runs at or below it", .is_share = true};
        return NULL;
    }
    chart->y = metric_axis(drawing);
    chart->x = (Axis){plot_words_axis(drawing->data, drawing->x),
                      .unit = drawing->x == KEY_TRAFFIC_SCALE ? UNIT_NUMBER : UNIT_COUNT};
    bool is_numeric = plot_axis_is_numeric(drawing->x) && *x_name(drawing, 0);
    if (drawing->x == AXIS_NONE || is_numeric) {
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < drawing->x_places->len; i++) {
        const char *name = x_name(drawing, i);
        g_ptr_array_add(names, (void *)(*name ? name : "not swept"));
    }
    chart->x.names = names;
    chart->x.every_name = drawing->x != AXIS_LABEL || names->len <= MAX_NAMED_RESULTS;
    return names;
}

typedef struct {
    double least, most; /* With the bands. */
    guint not_positive;
} Extent;

static Extent extent_of(const Chart *chart, bool of_x)
{
    Extent extent = {INFINITY, 0, 0};
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            const Series *series = panel->series->pdata[s];
            for (guint i = chart->kind == CHART_STEPS; i < series->points->len; i++) {
                const Point *point = series_point(series, i);
                double value = of_x ? point->x : point->y;
                extent.least = fmin(extent.least, fmin(value, of_x ? NAN : point->low));
                extent.most = fmax(extent.most, fmax(value, of_x ? NAN : point->high));
                extent.not_positive += value <= 0;
            }
        }
    }
    return extent;
}

/* Whether the x are spaced more like 10, 100, 1000 than like 10, 20, 30. */
static bool is_geometric(const Chart *chart)
{
    g_autoptr(GArray) columns = chart_columns(chart);
    const double *x = (const double *)(const void *)columns->data;
    guint last = columns->len - 1;
    return columns->len > 2 && x[0] > 0 && x[last / 2] < (x[0] + x[last]) / 4;
}

static void choose_logs(const Drawing *drawing)
{
    const PlotSpec *spec = drawing->data->spec;
    Chart *chart = drawing->chart;
    bool has_numeric_x =
        (chart->kind == CHART_LINES && !chart->x.names) || chart->kind == CHART_STEPS;
    bool is_time = chart->x.unit == UNIT_NANOSECONDS || chart->y.unit == UNIT_NANOSECONDS;
    PlotLog log = spec->slopes && has_numeric_x ? LOG_XY : spec->log;
    Extent x = extent_of(chart, true);
    Extent y = extent_of(chart, false);
    if (log) {
        chart->x.log = has_numeric_x && (log == LOG_X || log == LOG_XY);
        chart->y.log = log == LOG_Y || log == LOG_XY;
    } else if (chart->kind == CHART_STEPS) {
        chart->x.log = x.least > 0 && (is_time || x.most > WIDE_RANGE * x.least);
    } else if (chart->kind == CHART_LINES || chart->boxes) {
        chart->x.log = has_numeric_x && x.least > 0 && (is_time || is_geometric(chart));
        bool is_wide = y.least > 0 && y.most > WIDE_RANGE * y.least;
        chart->y.log =
            is_time ? y.not_positive == 0 : is_wide && (chart->x.log || !chart->y.per_height);
    }
    chart->y.per_height &= !chart->y.log;
    guint lost = MAX(chart->x.log ? x.not_positive : 0, chart->y.log ? y.not_positive : 0);
    if (lost > 0) {
        words_add(drawing->data->notes, "Left out: %s at 0, which a log axis cannot show.",
                  amount_of(lost, "point").text);
    }
}

static char *varying_names(const PlotData *data)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const PlotAxis *axis = AXIS_ORDER; axis < AXIS_ORDER + AXIS_COUNT; axis++) {
        if (data->panel_axes & AXIS_BIT(*axis)) {
            g_ptr_array_add(names, (void *)plot_axis_name(*axis));
        }
    }
    g_autofree char *list = words_list(names, AXIS_COUNT);
    return g_strconcat(*list ? ", by " : "", list, NULL);
}

static bool fail_crowded(const Drawing *drawing, guint panels, GError **error)
{
    const PlotSpec *spec = drawing->data->spec;
    g_autofree char *axes = varying_names(drawing->data);
    g_autofree char *places = drawing->chart->kind == CHART_COLUMNS || drawing->chart->x.every_name
                                  ? g_strdup_printf(" at %u values of %s", drawing->x_places->len,
                                                    plot_axis_name(drawing->x))
                                  : g_strdup("");
    return fail_input(error,
                      "too crowded to read: %s%s%s of %u series%s. Choose some values with --where "
                      "AXIS=A,B, or pool an axis with --over AXIS%s",
                      amount_of(panels, "panel").text, axes, *axes ? "," : "",
                      drawing->series_places->len, places,
                      spec->size.width > 0 ? ", or give a larger --size" : "");
}

/* The subtitle is the fullest of three that leaves the panels enough room. */
static void write_caption(PlotChart *plot, const Drawing *drawing)
{
    const PlotData *data = drawing->data;
    Chart *chart = plot->chart;
    AxisSet shown = AXIS_BIT(drawing->by) | (chart->kind == CHART_BARS ? 0 : AXIS_BIT(drawing->x));
    g_autofree char *scope = plot_words_scope(data, shown);
    g_autoptr(GArray) columns = chart_columns(chart);
    bool has_bands =
        chart->kind == CHART_LINES && (!chart->grey || columns->len > POINTS_IN_A_NARROW_PANEL);
    g_autofree char *method = plot_words_method(data, has_bands ? "bands" : "whiskers");
    g_autoptr(GString) brief = g_string_new(method);
    for (guint i = 0; i < data->notes->len; i++) {
        plot_words_append(brief, data->notes->pdata[i]);
    }
    plot->caption = g_strconcat(scope, *scope ? " " : "", brief->str, NULL);
    const char *const choices[] = {plot->caption, brief->str, ""};
    double wanted = chart->height > 0 ? fmin(2, 0.85 * plot_room(chart)) : 0;
    for (size_t i = 0; *chart->title && i < G_N_ELEMENTS(choices); i++) {
        g_free(chart->subtitle);
        chart->subtitle = g_strdup(choices[i]);
        if (chart->height == 0 || plot_room(chart) >= fmax(1, wanted)) {
            break;
        }
    }
}

static void note_absent_series(const Drawing *drawing)
{
    const GPtrArray *all = drawing->data->bins->all;
    g_autofree bool *has_figure = g_new0(bool, drawing->series_places->len);
    for (guint i = 0; i < all->len; i++) {
        const Bin *bin = all->pdata[i];
        has_figure[index_in(drawing->series_places, bin, drawing->by)] |=
            !isnan(bin->estimate.value);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint s = 0; s < drawing->series_places->len; s++) {
        if (!has_figure[s] && drawing->by != AXIS_NONE) {
            g_ptr_array_add(names, (void *)series_name(drawing, s));
        }
    }
    if (names->len > 0) {
        g_autofree char *list = words_list(names, 6);
        words_add(drawing->data->notes, "No figures for %s.", list);
    }
}

/* A name along x under which nothing would stand is left out, and so are its bins. */
static void drop_empty_names(PlotData *data)
{
    GPtrArray *all = data->bins->all;
    if (data->x == AXIS_NONE || data->x == data->by || plot_axis_is_numeric(data->x)) {
        return;
    }
    g_autofree bool *is_used = g_new0(bool, data->bins->values[data->x]->len);
    for (guint i = 0; i < all->len; i++) {
        const Bin *bin = all->pdata[i];
        is_used[bin->at[data->x]] |= !isnan(bin->estimate.value) || bin_failure(bin);
    }
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        if (!is_used[((const Bin *)all->pdata[i])->at[data->x]]) {
            g_ptr_array_add(unused, all->pdata[i]);
        }
    }
    if (unused->len > 0 && unused->len < all->len) {
        g_autofree char *list = bins_list_values(data->bins, unused, data->x, 6);
        words_add(data->notes, "No figures for %s.", list);
        for (guint i = all->len; i-- > 0;) {
            if (!is_used[((const Bin *)all->pdata[i])->at[data->x]]) {
                g_ptr_array_remove_index(all, i);
            }
        }
    }
}

static bool draw(PlotChart *plot, Drawing *drawing, const GPtrArray *panels, GError **error)
{
    const PlotSpec *spec = drawing->data->spec;
    Chart *chart = plot->chart;
    chart->boxes = spec->kind == PLOT_BOX;
    chart->dark_bands = drawing->data->band == BAND_CI;
    plot->x_names = set_axes(drawing);
    if (panels->len > MAX_PANELS || drawing->series_places->len > MAX_SERIES) {
        return fail_crowded(drawing, panels->len, error);
    }
    for (guint p = 0; p < panels->len; p++) {
        add_panel(drawing, panels->pdata[p]);
    }
    choose_logs(drawing);
    note_absent_series(drawing);
    if (spec->size.width > 0) {
        chart_set_size(chart, spec->size);
    }
    if (spec->grey) {
        chart_make_grey(chart);
    }
    write_caption(plot, drawing);
    return plot_room(chart) >= 1 || fail_crowded(drawing, panels->len, error);
}

PlotChart *plot_chart_new(PlotData *data, GError **error)
{
    const PlotSpec *spec = data->spec;
    drop_empty_names(data);
    g_autoptr(GPtrArray) panels = panels_find(data);
    if (panels->len == 0) {
        (void)fail_input(error,
                         spec->relative_to
                             ? "no ratio of %s can be had, as the baseline is 0 or has no figure"
                             : "none of these runs has a value of %s",
                         METRIC_COLUMNS[spec->y].name);
        return NULL;
    }
    g_autoptr(PlotChart) plot = g_new0(PlotChart, 1);
    Drawing drawing = {.data = data, .x = data->x, .by = data->by};
    g_autofree char *title = spec->title ? g_strdup(spec->title) : plot_words_title(data);
    plot->chart = drawing.chart = chart_new(choose_kind(&drawing), title, "");
    drawing.x_places = bins_places(data->bins->all, drawing.x);
    drawing.series_places = bins_places(data->bins->all, drawing.by);
    drawing.styles = choose_styles(&drawing);
    bool is_drawn = draw(plot, &drawing, panels, error);
    g_array_unref(drawing.x_places);
    g_array_unref(drawing.series_places);
    g_free(drawing.styles);
    return is_drawn ? g_steal_pointer(&plot) : NULL;
}
