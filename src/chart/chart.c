#include "chart/chart.h"

#include <gsl/gsl_sort_double.h>

const Style GUIDE_STYLE = {.colour = "#C4C9D1", .guide = true};

static void series_free(void *data)
{
    Series *series = data;
    g_free(series->name);
    g_free(series->note);
    g_array_unref(series->points);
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
    *series = (Series){g_strdup(name), style, .points = g_array_new(FALSE, FALSE, sizeof(Point))};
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
