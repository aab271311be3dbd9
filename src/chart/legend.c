#include "chart/legend.h"

#include <math.h>

enum {
    MAX_TEXT_ROOM = 410,
    TEXT_GAP = 5,
};

typedef struct {
    const GPtrArray *entries;
    Lettering lettering;
    double sample; /* The width of the line or swatch. */
    double gap;    /* Between columns. */
    double row_height;
    double text_room;
} Legend;

GPtrArray *legend_entries(const Chart *chart)
{
    if (chart->grades->len > 0) {
        return g_ptr_array_ref(chart->grades);
    }
    GPtrArray *entries = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            Series *series = panel->series->pdata[s];
            if (*series->name && g_hash_table_add(names, series->name)) {
                g_ptr_array_add(entries, series);
            }
        }
    }
    return entries;
}

/* Of the column of `rows` entries that starts with the one at `first`. */
static double column_width(const Legend *legend, guint first, guint rows)
{
    double widest = 0;
    for (guint i = first; i < MIN(first + rows, legend->entries->len); i++) {
        g_autofree char *label = series_label(legend->entries->pdata[i]);
        widest = fmax(widest, lettering_width(legend->lettering, label));
    }
    return legend->sample + TEXT_GAP + fmin(widest, legend->text_room) + legend->gap;
}

static guint fewest_rows(const Legend *legend, double room)
{
    for (guint rows = 1; rows < legend->entries->len; rows++) {
        double total = -legend->gap;
        for (guint first = 0; first < legend->entries->len; first += rows) {
            total += column_width(legend, first, rows);
        }
        if (total <= room) {
            return rows;
        }
    }
    return legend->entries->len;
}

static void write_entry(GnuplotScript *script, const Legend *legend, LegendKind kind,
                        const Series *series, double x, double y)
{
    if (kind == LEGEND_FILLS) {
        g_autofree char *fill = gnuplot_fill_options(script->chart, series->style);
        gnuplot_say(script,
                    "set object rect from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) "
                    "noclip %s\n",
                    x, y + 5, x + legend->sample, y - 5, fill);
    } else {
        if (!series->style.only_markers) {
            gnuplot_rule(script, x, y, legend->sample, series->style);
        }
        gnuplot_marker(script, x + legend->sample / 2, y, series->style);
    }
    g_autofree char *label = series_label(series);
    gnuplot_text(script, x + legend->sample + TEXT_GAP, y, legend->lettering, legend->text_room,
                 label);
}

double legend_write(GnuplotScript *script, const Chart *chart, LegendKind kind, Box area)
{
    g_autoptr(GPtrArray) entries = legend_entries(chart);
    if (entries->len == 0 || (kind == LEGEND_NONE && chart->grades->len == 0)) {
        return 0;
    }
    bool tight = chart->height > 0;
    Legend legend = {entries,
                     {.align = "left", .size = tight ? 11 : 12, .colour = COLOUR_INK},
                     .sample = kind == LEGEND_FILLS ? 16
                               : tight              ? 26
                                                    : 34,
                     .gap = tight ? 8 : 14,
                     .row_height = tight ? 14 : 20};
    legend.text_room = fmin(MAX_TEXT_ROOM, area.width - legend.sample - TEXT_GAP);
    guint rows = fewest_rows(&legend, area.width);
    for (guint first = 0; script && first < entries->len; first += rows) {
        for (guint i = first; i < MIN(first + rows, entries->len); i++) {
            write_entry(script, &legend, kind, entries->pdata[i], area.left,
                        area.top + (i - first + 0.5) * legend.row_height);
        }
        area.left += column_width(&legend, first, rows);
    }
    return rows * legend.row_height + (tight ? 3 : 6);
}
