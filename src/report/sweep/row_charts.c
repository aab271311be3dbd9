#include "report/sweep/row_charts.h"

#include "io/text.h"
#include "plot/plot_chart.h"
#include "plot/plot_words.h"

/* A chart that the rows do not allow becomes a note, so that it does not cost the whole report. */
static bool give_up(PlannedChart *chart, GError *cause, GError **error)
{
    if (cause->code != FAULT_INPUT) {
        g_propagate_error(error, g_error_copy(cause));
        return false;
    }
    const PlotSpec *spec = chart->spec;
    g_string_printf(chart->caption, "The chart “%s” is not drawn: %s.",
                    chart->shape ? plot_words_metric(spec->y) : spec->name, cause->message);
    if (chart->place == PLACE_CONFIG) {
        text_print(stderr, "assignbench: charts.%s is not drawn: %s\n", spec->name, cause->message);
    }
    return true;
}

static bool draw(const Report *report, const StoredRows *rows, PlannedChart *chart,
                 const char *final_folder, GError **error)
{
    PlotSpec *spec = chart->spec;
    g_autoptr(GError) cause = NULL;
    g_autoptr(PlotData) data = plot_data_new(rows, spec, &cause);
    g_autoptr(PlotChart) plot = data ? plot_chart_new(data, &cause) : NULL;
    if (!plot) {
        return give_up(chart, cause, error);
    }
    chart->svg_path =
        chart->shape ? chart_folder_add(report->charts, plot->chart, chart->shape->name, spec->name)
                     : chart_folder_add_as(report->charts, plot->chart, spec->name);
    chart->title = g_strdup(*plot->chart->title ? plot->chart->title : spec->name);
    if (!g_str_equal(plot->caption, plot->chart->subtitle)) {
        plot_words_append(chart->caption, plot->caption);
    }
    g_autofree char *file = g_path_get_basename(chart->svg_path);
    chart->command = plot_spec_command(spec, final_folder, file);
    return true;
}

GPtrArray *row_charts_draw(const Report *report, const char *folder, const char *final_folder,
                           GError **error)
{
    g_autoptr(GPtrArray) plan = chart_plan_new(report, error);
    if (!plan) {
        return NULL;
    }
    g_autoptr(GPtrArray) specs = g_ptr_array_new();
    for (guint i = 0; i < plan->len; i++) {
        PlannedChart *chart = plan->pdata[i];
        if (chart->spec) {
            g_ptr_array_add(specs, chart->spec);
        }
    }
    g_autoptr(StoredRows) rows = stored_rows_read(
        (const char *[]){folder, NULL}, (const char *[]){final_folder, NULL}, specs, error);
    for (guint i = 0; rows && i < plan->len; i++) {
        PlannedChart *chart = plan->pdata[i];
        if (chart->spec && !draw(report, rows, chart, final_folder, error)) {
            return NULL;
        }
    }
    return rows ? g_steal_pointer(&plan) : NULL;
}

void row_charts_write(const Report *report, ChartPlace place, const ShapeReview *shape)
{
    for (guint i = 0; report->row_charts && i < report->row_charts->len; i++) {
        const PlannedChart *chart = report->row_charts->pdata[i];
        if (chart->place != place || (shape && chart->shape != shape)) {
            continue;
        }
        if (chart->svg_path) {
            page_plot_figure(report->page, chart->svg_path, chart->title, chart->caption->str,
                             chart->command, place <= PLACE_OVERVIEW);
        } else if (place != PLACE_OVERVIEW) {
            page_note(report->page, "%s", chart->caption->str);
        }
    }
}

void row_charts_write_first_screen(const Report *report)
{
    const GPtrArray *charts = report->row_charts;
    if (charts && charts->len > 0 &&
        ((const PlannedChart *)charts->pdata[0])->place <= PLACE_OVERVIEW) {
        page_markup(report->page, "<div class=\"figures\">\n");
        row_charts_write(report, PLACE_CONFIG, NULL);
        row_charts_write(report, PLACE_OVERVIEW, NULL);
        page_markup(report->page, "</div>\n");
    }
}
