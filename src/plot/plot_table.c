#include "plot/plot_table.h"

#include <math.h>

#include "io/text.h"
#include "plot/plot_words.h"

enum {
    MAX_COLUMNS = 200,
};

typedef struct {
    const PlotData *data;
    Table *table;
    GArray *axes;    /* Of the columns at the left. */
    GArray *columns; /* The places of the others. */
    bool splits_band;
    int decimals;
} TableBuilder;

static bool has_own_unit(const PlotData *data)
{
    return METRIC_COLUMNS[data->spec->y].is_cost && !data->spec->relative_to;
}

static bool is_share(const PlotData *data)
{
    return METRIC_COLUMNS[data->spec->y].is_share && !data->spec->relative_to;
}

/* All figures have the same decimals, so that they line up: none if all are whole, and otherwise
 * enough for about three digits of the largest and two of the smallest. */
static int choose_decimals(const PlotData *data)
{
    double least = INFINITY;
    double most = 0;
    bool all_whole = true;
    for (guint i = 0; i < data->bins->all->len; i++) {
        const BandedValue *estimate = &((const Bin *)data->bins->all->pdata[i])->estimate;
        double factor = is_share(data) ? 100 : 1;
        double value = factor * estimate->value;
        least = value > 0 ? fmin(least, value) : least;
        most = fmax(most, value);
        all_whole &= !(fabs(remainder(value, 1)) > 1e-9 ||
                       fabs(remainder(factor * estimate->high, 1)) > 1e-9);
    }
    if (all_whole || most == 0) {
        return 0;
    }
    int decimals = (int)fmax(2 - floor(log10(most)), 1 - floor(log10(least)));
    return CLAMP(decimals, data->spec->relative_to ? 2 : 0, 4);
}

static char *figure_text(const TableBuilder *builder, double value)
{
    const PlotData *data = builder->data;
    if (has_own_unit(data) || isnan(value)) {
        return g_strdup(amount(value, METRIC_COLUMNS[data->spec->y].unit).text);
    }
    g_autofree char *digits =
        g_strdup_printf("%.*f", builder->decimals, is_share(data) ? 100 * value : value);
    g_autofree char *grouped = text_group_thousands(digits);
    return g_strconcat(grouped, is_share(data) ? "%" : "", NULL);
}

static void add_cell(const TableBuilder *builder, const Bin *bin)
{
    BandedValue estimate = bin ? bin->estimate : (BandedValue){NAN, NAN, NAN, false};
    const char *failure = bin ? bin_failure(bin) : NULL;
    g_autofree char *figure = figure_text(builder, estimate.value);
    g_autoptr(GString) text = g_string_new(failure && isnan(estimate.value) ? failure : figure);
    if (!isnan(estimate.low)) {
        g_autofree char *low = figure_text(builder, estimate.low);
        g_autofree char *high = figure_text(builder, estimate.high);
        g_string_append_printf(text, " (%s to %s)", low, high);
    }
    if (failure && !isnan(estimate.value)) {
        g_string_append_printf(text, " (some %s)", failure);
    }
    table_add_number(builder->table, failure ? CELL_FAILED : CELL_PLAIN, estimate.value, text->str);
    if (builder->splits_band) {
        table_add_number(builder->table, CELL_PLAIN, estimate.low, "");
        table_add_number(builder->table, CELL_PLAIN, estimate.high, "");
    }
}

static void add_headings(const TableBuilder *builder, TableFormat format)
{
    const PlotData *data = builder->data;
    table_add_headings(builder->table, (const char *[]){NULL});
    for (guint a = 0; a < builder->axes->len; a++) {
        table_add(builder->table, "%s", plot_axis_name(g_array_index(builder->axes, PlotAxis, a)));
    }
    for (guint c = 0; c < builder->columns->len; c++) {
        const char *name =
            data->by == AXIS_NONE
                ? METRIC_COLUMNS[data->spec->y].name
                : bins_value_at(data->bins, data->by, g_array_index(builder->columns, uint32_t, c));
        /* A bare number says nothing of its axis, so the first names it. */
        bool has_unit = c == 0 && format != TABLE_CSV && data->by != AXIS_NONE &&
                        plot_axis_is_numeric(data->by);
        table_add(builder->table, "%s%s%s", has_unit ? plot_axis_name(data->by) : "",
                  has_unit ? ": " : "", name);
        if (builder->splits_band) {
            table_add(builder->table, "%s low", name);
            table_add(builder->table, "%s high", name);
        }
    }
}

static int compare_rows(const void *left, const void *right, void *axes)
{
    const Bin *a = *(const Bin *const *)left;
    const Bin *b = *(const Bin *const *)right;
    for (guint i = 0; i < ((const GArray *)axes)->len; i++) {
        PlotAxis axis = g_array_index((const GArray *)axes, PlotAxis, i);
        if (a->at[axis] != b->at[axis]) {
            return a->at[axis] > b->at[axis] ? 1 : -1;
        }
    }
    return 0;
}

/* The sort is stable, so the bins of each row stay in the order of the columns. */
static void add_rows(const TableBuilder *builder)
{
    const PlotData *data = builder->data;
    g_autoptr(GPtrArray) bins = g_ptr_array_new();
    g_ptr_array_extend(bins, data->bins->all, NULL, NULL);
    g_ptr_array_sort_with_data(bins, compare_rows, builder->axes);
    for (guint next = 0; next < bins->len;) {
        const Bin *first = bins->pdata[next];
        table_start_row(builder->table);
        for (guint a = 0; a < builder->axes->len; a++) {
            table_add(builder->table, "%s",
                      bin_value(data->bins, first, g_array_index(builder->axes, PlotAxis, a)));
        }
        for (guint c = 0; c < builder->columns->len; c++) {
            const Bin *bin = next < bins->len ? bins->pdata[next] : NULL;
            bool is_here = bin && compare_rows(&first, &bin, builder->axes) == 0 &&
                           (data->by == AXIS_NONE ||
                            bin->at[data->by] == g_array_index(builder->columns, uint32_t, c));
            add_cell(builder, is_here ? bin : NULL);
            next += is_here;
        }
    }
}

Table *plot_table_new(const PlotData *data, TableFormat format, GError **error)
{
    g_autoptr(GArray) columns = bins_places(data->bins->all, data->by);
    if (columns->len > MAX_COLUMNS) {
        (void)fail_input(error,
                         "that is %u columns; give %s as --rows, or choose some with --where",
                         columns->len, plot_axis_name(data->by));
        return NULL;
    }
    g_autoptr(GArray) axes = g_array_new(FALSE, FALSE, sizeof(PlotAxis));
    for (const PlotAxis *axis = AXIS_ORDER; axis < AXIS_ORDER + AXIS_COUNT; axis++) {
        if (data->panel_axes & AXIS_BIT(*axis)) {
            g_array_append_vals(axes, axis, 1);
        }
    }
    int text_columns = (int)axes->len + (data->x != AXIS_NONE && !plot_axis_is_numeric(data->x));
    if (data->x != AXIS_NONE) {
        g_array_append_vals(axes, &data->x, 1);
    }
    TableBuilder builder = {data,
                            table_new(text_columns),
                            axes,
                            columns,
                            format == TABLE_CSV && data->band != BAND_NONE,
                            choose_decimals(data)};
    add_headings(&builder, format);
    add_rows(&builder);
    return builder.table;
}

char *plot_table_caption(const PlotData *data)
{
    g_autofree char *title = plot_words_title(data);
    g_autofree char *scope = plot_words_scope(data, AXIS_BIT(data->x) | AXIS_BIT(data->by));
    g_autofree char *method = plot_words_method(data, "in brackets");
    GString *caption = g_string_new(NULL);
    g_string_printf(caption, "%s. Figures: %s.", title, plot_words_y(data));
    plot_words_append(caption, scope);
    plot_words_append(caption, method);
    for (guint i = 0; i < data->notes->len; i++) {
        plot_words_append(caption, data->notes->pdata[i]);
    }
    return g_string_free(caption, FALSE);
}
