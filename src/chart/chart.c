#include "chart/chart.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

const Style GUIDE_STYLE = {.colour = "#C4C9D1", .guide = true};

Marker marker_in_turn(int number)
{
    static const Marker IN_TURN[] = {MARKER_SQUARE, MARKER_TRIANGLE, MARKER_CIRCLE, MARKER_DIAMOND,
                                     MARKER_WEDGE,  MARKER_PENTAGON, MARKER_CROSS};
    return IN_TURN[number % G_N_ELEMENTS(IN_TURN)];
}

/* From Paul Tol's schemes. Eight colours against seven markers repeat only after 56 series. */
Style style_in_turn(int number)
{
    static const char *const COLOURS[] = {"#332288", "#BBAA44", "#CC6677", "#44AA99",
                                          "#AA4499", "#117733", "#6699CC", "#777777"};
    return (Style){.colour = COLOURS[number % G_N_ELEMENTS(COLOURS)],
                   .marker = marker_in_turn(number)};
}

static Amount with_suffix(Amount figure, const Axis *axis)
{
    g_strlcat(figure.text,
              axis->is_share ? "%"
              : axis->suffix ? axis->suffix
                             : "",
              sizeof figure.text);
    return figure;
}

Amount axis_figure(const Axis *axis, double value)
{
    Amount figure = amount(axis->is_share ? 100 * value : value, axis->unit);
    return isfinite(value) ? with_suffix(figure, axis) : figure;
}

Amount axis_tick(const Axis *axis, double value)
{
    return with_suffix(amount_exact(axis->is_share ? 100 * value : value, axis->unit), axis);
}

static void series_free(void *data)
{
    Series *series = data;
    g_free(series->name);
    g_free(series->note);
    g_array_unref(series->points);
    g_array_unref(series->whiskers);
    g_free(series);
}

static void mark_clear(void *mark)
{
    g_free(((Mark *)mark)->label);
}

static void panel_free(void *data)
{
    Panel *panel = data;
    g_free(panel->title);
    g_ptr_array_unref(panel->series);
    g_array_unref(panel->marks);
    g_free(panel);
}

Chart *chart_new(ChartKind kind, const char *title, const char *subtitle)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.kind = kind,
                     .title = g_strdup(title),
                     .subtitle = g_strdup(subtitle),
                     .width = CHART_WIDTH,
                     .x.label = "",
                     .y.label = "",
                     .panels = g_ptr_array_new_with_free_func(panel_free),
                     .grades = g_ptr_array_new_with_free_func(series_free)};
    return chart;
}

void chart_free(Chart *chart)
{
    g_free(chart->title);
    g_free(chart->subtitle);
    g_ptr_array_unref(chart->panels);
    g_ptr_array_unref(chart->grades);
    g_free(chart);
}

void chart_set_size(Chart *chart, PaperSize paper)
{
    /* The smallest text is 11 pixels. On a page of a paper that is set at 7.2 points, and on
     * anything wider, such as a slide, at the 8.25 points of a screen. */
    const double page_width_mm = 200;
    double pixels_per_mm = 72 / 25.4 * 11 / (paper.width <= page_width_mm ? 7.2 : 8.25);
    chart->paper = paper;
    chart->width = (int)round(paper.width * pixels_per_mm);
    chart->height = (int)round(paper.height * pixels_per_mm);
}

/* Any two of the first eight differ in marker, in fill, and in shade or dash. */
static Style grey_in_turn(int number)
{
    static const Style GREYS[] = {
        {"#000000", MARKER_SQUARE, .variant = 0, .pattern = 0},
        {"#000000", MARKER_TRIANGLE, .variant = 1, .pattern = 4},
        {"#8C8C8C", MARKER_CIRCLE, .variant = 0, .pattern = 0},
        {"#000000", MARKER_DIAMOND, .variant = 2, .pattern = 1},
        {"#5A5A5A", MARKER_WEDGE, .variant = 0, .pattern = 5},
        {"#000000", MARKER_CIRCLE, .variant = 3, .pattern = 8},
        {"#5A5A5A", MARKER_CROSS, .variant = 4, .pattern = 2},
        {"#8C8C8C", MARKER_SQUARE, .variant = 1, .pattern = 7},
    };
    int count = G_N_ELEMENTS(GREYS);
    Style style = GREYS[number % count];
    if (number >= count) {
        style.marker = marker_in_turn(number);
        style.variant += number / count;
    }
    return style;
}

/* The grey that is as light as the colour. Interned. */
static const char *shade_of(const char *colour)
{
    guint64 rgb = g_ascii_strtoull(colour + 1, NULL, 16);
    int level = (int)(0.3 * (double)(rgb >> 16) + 0.59 * (double)(rgb >> 8 & 255) +
                      0.11 * (double)(rgb & 255));
    g_autofree char *shade = g_strdup_printf("#%02X%02X%02X", level, level, level);
    return g_intern_string(shade);
}

void chart_make_grey(Chart *chart)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    chart->grey = true;
    for (guint g = 0; g < chart->grades->len; g++) {
        Series *grade = chart->grades->pdata[g];
        grade->style.colour = shade_of(grade->style.colour);
    }
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            Series *series = panel->series->pdata[s];
            guint number = names->len;
            if (series->style.guide || series->style.marker == MARKER_NONE ||
                series->style.only_markers) {
                series->style.colour = shade_of(series->style.colour);
                continue;
            }
            if (!g_ptr_array_find_with_equal_func(names, series->name, g_str_equal, &number)) {
                g_ptr_array_add(names, series->name);
            }
            series->style = grey_in_turn((int)number);
        }
    }
}

char *series_label(const Series *series)
{
    return g_strconcat(series->name, series->tag, NULL);
}

Panel *chart_add_panel(Chart *chart, const char *title)
{
    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){g_strdup(title), g_ptr_array_new_with_free_func(series_free),
                     g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_array_set_clear_func(panel->marks, mark_clear);
    g_ptr_array_add(chart->panels, panel);
    return panel;
}

Series *panel_add_series(Panel *panel, const char *name, Style style)
{
    Series *series = g_new(Series, 1);
    *series = (Series){g_strdup(name), style, .points = g_array_new(FALSE, FALSE, sizeof(Point)),
                       .whiskers = g_array_new(FALSE, FALSE, sizeof(Point))};
    g_ptr_array_add(panel->series, series);
    return series;
}

void chart_extend_subtitle(Chart *chart, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *start = chart->subtitle;
    chart->subtitle = g_strconcat(start, *start ? " " : "", sentence, NULL);
}

void chart_add_grade(Chart *chart, double up_to, const char *colour, const char *label)
{
    Series *grade =
        panel_add_series(&(Panel){.series = chart->grades}, label, (Style){colour, .guide = true});
    series_add(grade, (Point){.y = up_to});
}

Mark *panel_add_mark(Panel *panel, double x, double y, const char *label)
{
    Mark mark = {x, y, g_strdup(label), .label_below = false};
    g_array_append_val(panel->marks, mark);
    return &g_array_index(panel->marks, Mark, panel->marks->len - 1);
}

void series_add(Series *series, Point point)
{
    g_array_append_val(series->points, point);
}

GArray *chart_columns(const Chart *chart)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_double_hash, g_double_equal);
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            const Series *series = panel->series->pdata[s];
            for (guint i = 0; i < series->points->len; i++) {
                const double *x = &series_point(series, i)->x;
                if (g_hash_table_add(seen, (void *)x)) {
                    g_array_append_vals(columns, x, 1);
                }
            }
        }
    }
    gsl_sort((double *)columns->data, 1, columns->len);
    return columns;
}
