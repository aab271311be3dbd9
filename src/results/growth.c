#include "results/growth.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <math.h>
#include <string.h>

#include "io/csv_file.h"
#include "io/files.h"
#include "results/cell_key.h"

enum {
    LEAST_SIZES = 3,
};

Growth growth_fit(const double *sizes, const double *times, size_t count)
{
    g_autofree double *x = g_new(double, count);
    g_autofree double *y = g_new(double, count);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] > 0 && times[i] > 0) {
            x[used] = log(sizes[i]);
            y[used++] = log(times[i]);
        }
    }
    if (used < LEAST_SIZES) {
        return (Growth){NAN, NAN, NAN};
    }
    double slope = 0;
    double variance = 0;
    double unused[4];
    gsl_fit_linear(x, 1, y, 1, used, &unused[0], &slope, &unused[1], &unused[2], &variance,
                   &unused[3]);
    double reach = gsl_cdf_tdist_Pinv(0.975, (double)used - 2) * sqrt(variance);
    return (Growth){slope, slope - reach, slope + reach};
}

static void curve_free(void *data)
{
    GrowthCurve *curve = data;
    g_array_unref(curve->sizes);
    g_ptr_array_unref(curve->data);
    g_free(curve);
}

static void add_curves_along(GPtrArray *curves, const GArray *cells, Key axis)
{
    g_autoptr(GHashTable) set = cell_set_new(NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    GrowthCurve wanted = {.axis = axis};
    const char *all = g_intern_static_string(ALL_CELLS);
    for (guint c = 0; c < cells->len; c++) {
        const GrowthCell *cell = &g_array_index(cells, GrowthCell, c);
        double size = g_ascii_strtod(cell->key[axis], NULL);
        if (size <= 0) {
            continue;
        }
        memcpy(wanted.key, cell->key, sizeof wanted.key);
        wanted.key[axis] = all;
        GrowthCurve *curve = g_hash_table_lookup(set, &wanted);
        if (!curve) {
            curve = g_memdup2(&wanted, sizeof wanted);
            curve->sizes = g_array_new(FALSE, FALSE, sizeof(double));
            curve->data = g_ptr_array_new();
            g_hash_table_add(set, curve);
            g_ptr_array_add(found, curve);
        }
        g_array_append_val(curve->sizes, size);
        g_ptr_array_add(curve->data, (void *)cell->data);
    }
    for (guint i = 0; i < found->len; i++) {
        GrowthCurve *curve = found->pdata[i];
        if (curve->sizes->len >= LEAST_SIZES) {
            g_ptr_array_add(curves, curve);
        } else {
            curve_free(curve);
        }
    }
}

GPtrArray *growth_curves(const GArray *cells)
{
    GPtrArray *curves = g_ptr_array_new_with_free_func(curve_free);
    add_curves_along(curves, cells, KEY_CONSUMERS);
    add_curves_along(curves, cells, KEY_TOPIC_SIZE);
    return curves;
}

/* A cell with failed runs is left out, since its time is that of the seeds that were quick. */
static GArray *timed_cells(const CellTable *table)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(GrowthCell));
    for (guint c = 0; c < table->cells->len; c++) {
        const Cell *cell = table->cells->pdata[c];
        if (cell_failure(cell) || !(cell_mean(cell, METRIC_ASSIGN_NS) > 0)) {
            continue;
        }
        g_autofree char *consumers = g_strdup_printf("%u", cell->at[KEY_CONSUMERS]);
        GrowthCell timed = {.data = cell};
        for (Key k = 0; k < KEY_COUNT; k++) {
            timed.key[k] =
                k == KEY_CONSUMERS ? g_intern_string(consumers) : cell_key(table, cell, k);
        }
        g_array_append_val(cells, timed);
    }
    return cells;
}

/* The keys that most sweeps vary come first, and the others after the figures. */
static const Key FIRST_KEYS[] = {KEY_SHAPE, KEY_ASSIGNOR, KEY_EVENT};
static const Key LAST_KEYS[] = {KEY_CONSUMERS, KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_MEMBERSHIP,
                                KEY_SETTINGS};

static void add_keys(GString *csv, const char *const key[KEY_COUNT], const Key *which, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_add_text(csv, key[which[i]]);
    }
}

static void add_curve(GString *csv, const GrowthCurve *curve)
{
    g_autofree double *times = g_new0(double, curve->sizes->len);
    for (guint i = 0; i < curve->data->len; i++) {
        times[i] = cell_mean(curve->data->pdata[i], METRIC_ASSIGN_NS);
    }
    Growth growth = growth_fit((const double *)curve->sizes->data, times, curve->sizes->len);
    add_keys(csv, curve->key, FIRST_KEYS, G_N_ELEMENTS(FIRST_KEYS));
    csv_add_number(csv, round(growth.exponent * 1000) / 1000);
    csv_add_number(csv, round(growth.low * 1000) / 1000);
    csv_add_number(csv, round(growth.high * 1000) / 1000);
    add_keys(csv, curve->key, LAST_KEYS, G_N_ELEMENTS(LAST_KEYS));
    csv_end_row(csv);
}

bool growth_write(const CellTable *table, const char *folder, GError **error)
{
    g_autoptr(GArray) cells = timed_cells(table);
    g_autoptr(GPtrArray) curves = growth_curves(cells);
    g_autoptr(GString) csv = g_string_new(NULL);
    add_keys(csv, KEY_NAMES, FIRST_KEYS, G_N_ELEMENTS(FIRST_KEYS));
    g_string_append(csv, "exponent,ci_low,ci_high,");
    add_keys(csv, KEY_NAMES, LAST_KEYS, G_N_ELEMENTS(LAST_KEYS));
    csv_end_row(csv);
    for (guint i = 0; i < curves->len; i++) {
        add_curve(csv, curves->pdata[i]);
    }
    g_autofree char *path = g_build_filename(folder, GROWTH_NAME, NULL);
    return curves->len == 0 || file_write(path, csv->str, error);
}
