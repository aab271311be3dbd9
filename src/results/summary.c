#include "results/summary.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "io/csv_file.h"
#include "io/files.h"
#include "results/runs.h"
#include "results/sample.h"

/* GSL finds this by iteration, and nearly every sample in a sweep has the same size. */
double t_for_95_percent(size_t count)
{
    static _Thread_local size_t known_count;
    static _Thread_local double known_t;
    if (count != known_count) {
        known_count = count;
        known_t = gsl_cdf_tdist_Pinv(0.975, (double)count - 1);
    }
    return known_t;
}

Statistics statistics_of(double *values, size_t count)
{
    Statistics statistics = {(int64_t)count, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (count == 0) {
        return statistics;
    }
    gsl_sort(values, 1, count);
    statistics.mean = gsl_stats_mean(values, 1, count);
    statistics.min = values[0];
    statistics.p05 = gsl_stats_quantile_from_sorted_data(values, 1, count, 0.05);
    statistics.p50 = gsl_stats_quantile_from_sorted_data(values, 1, count, 0.50);
    statistics.p95 = gsl_stats_quantile_from_sorted_data(values, 1, count, 0.95);
    statistics.max = values[count - 1];
    if (count > 1) {
        statistics.sd = gsl_stats_sd_m(values, 1, count, statistics.mean);
        double margin = t_for_95_percent(count) * statistics.sd / sqrt((double)count);
        statistics.ci_low = statistics.mean - margin;
        statistics.ci_high = statistics.mean + margin;
    }
    return statistics;
}

typedef struct {
    const char *path;
    PendingFile *file; /* Opened at the first run, so that bad input leaves the folder alone. */
    GString *text;
    CellSummary cell;
    Sample samples[METRIC_COUNT];
    CellVisitor *visit;
    void *data;
} Summariser;

static void add_row(GString *text, const CellSummary *cell, Metric metric)
{
    const Statistics *s = &cell->metrics[metric];
    const double figures[] = {(double)s->n, s->mean, s->sd,  s->ci_low, s->ci_high,
                              s->min,       s->p05,  s->p50, s->p95,    s->max};
    runs_add_key(text, cell->key);
    csv_add_text(text, METRIC_COLUMNS[metric].name);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        csv_add_number(text, figures[i]);
    }
    csv_end_row(text);
}

static bool finish_cell(Summariser *summariser, GError **error)
{
    CellSummary *cell = &summariser->cell;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        g_autoptr(GArray) values = sample_take(&summariser->samples[m], error);
        if (!values) {
            return false;
        }
        cell->metrics[m] = statistics_of((double *)values->data, values->len);
        if (values->len > 0) {
            add_row(summariser->text, cell, m);
        }
    }
    summariser->visit(cell, summariser->data);
    bool written = pending_file_write(summariser->file, summariser->text, error);
    g_string_truncate(summariser->text, 0);
    return written;
}

static bool start_file(Summariser *summariser, GError **error)
{
    runs_add_key(summariser->text, KEY_NAMES);
    g_string_append(summariser->text, "metric,n,mean,sd,ci_low,ci_high,min,p05,p50,p95,max\n");
    summariser->file = pending_file_open(summariser->path, error);
    return summariser->file != NULL;
}

static bool take_run(const Run *run, void *data, GError **error)
{
    Summariser *summariser = data;
    CellSummary *cell = &summariser->cell;
    if (run->starts_cell) {
        if (!(summariser->file ? finish_cell : start_file)(summariser, error)) {
            return false;
        }
        memcpy(cell->key, run->key, sizeof cell->key);
        memset(cell->runs, 0, sizeof cell->runs);
    }
    cell->runs[run->status]++;
    for (Metric m = 0; m < METRIC_COUNT && run->status == RUN_OK; m++) {
        if (!isnan(run->metrics[m]) &&
            !sample_add(&summariser->samples[m], run->metrics[m], error)) {
            return false;
        }
    }
    return true;
}

bool summary_write(const char *folder, const char *output, CellVisitor *visit, void *data,
                   GError **error)
{
    g_autofree char *path = g_build_filename(output, "summary.csv", NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Summariser summariser = {.path = path, .text = text, .visit = visit, .data = data};
    bool written = runs_read(folder, take_run, &summariser, error) &&
                   finish_cell(&summariser, error) && pending_file_commit(summariser.file, error);
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        sample_clear(&summariser.samples[m]);
    }
    g_clear_pointer(&summariser.file, pending_file_free);
    return written;
}
