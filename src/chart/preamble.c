#include "chart/preamble.h"

#include <math.h>
#include <string.h>

#include "chart/legend.h"

/* A string with exactly the name's bytes, none of which gnuplot acts on. */
static char *quote_file_name(const char *name)
{
    GString *quoted = g_string_new("\"");
    for (const char *at = name; *at; at++) {
        bool plain = g_ascii_isalnum(*at) || strchr(" ._-", *at);
        g_string_append_printf(quoted, plain ? "%c" : "\\%03o\" . \"", (unsigned char)*at);
    }
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

/* A file name that starts with < or | is a command to gnuplot, so each gets ./ in front. */
static void write_files(GString *text, const char *name, const char *format)
{
    g_autofree char *line = words_shorten(name, G_MAXINT);
    g_autofree char *shown = g_strdelimit(g_strconcat(line, ".gp", NULL), "`@\\", '?');
    g_autofree char *quoted = quote_file_name(name);
    g_string_append_printf(
        text,
        CHART_SCRIPT_START
        "%s\n"
        "# For another of svg, png and pdf: gnuplot -e \"format='pdf'\" %s\n"
        "# It reads the CSV beside it, whose columns 3 to 6 are x, y, low and high.\n"
        "# \"every ::A::B\" picks the rows from A to B, where the header is row 0.\n"
        "reset\nset encoding utf8\nif (!exists('format')) { format = '%s' }\nname = %s\n"
        "folder = strlen(ARG0) - strlen(name) - 3\n"
        "if (ARG0[folder:] eq '/' . name . '.gp') { cd ARG0[:folder] }\n"
        "data = './' . name . '.csv'\n"
        "set datafile separator comma; set datafile commentschars ''\n\n",
        shown, shown, format, quoted);
}

static void write_terminals(GString *text, const Chart *chart, double height)
{
    bool on_paper = chart->height > 0;
    g_string_append_printf(text, "W = %d.0; H = %.1f # The layout's size, in pixels.\n",
                           chart->width, height);
    if (on_paper) {
        g_string_append_printf(text, "width = %.10g / 25.4; height = %.10g / 25.4 # In inches.\n",
                               chart->paper.width, chart->paper.height);
    } else {
        g_string_append(text, "width = W / 96; height = H / 96 # In inches.\n");
    }
    g_string_append_printf(
        text,
        "dpi = %d; pen = %g # A PNG's resolution, and the weight of the series' lines.\n"
        "zoom = width * 96 / W\n"
        "if (format eq 'png') {\n"
        "    k = zoom * dpi / 96\n"
        "    set terminal pngcairo size int(width*dpi + 0.5), int(height*dpi + 0.5) "
        "font 'Arial,11' fontscale 0.75*k linewidth k noenhanced background 'white'; dot = 1.3*k\n"
        "} else { if (format eq 'pdf') {\n"
        "    set terminal pdfcairo size int(width*72 + 0.5)/72.0 + 1e-6, "
        "int(height*72 + 0.5)/72.0 + 1e-6 font 'Arial,11' fontscale 0.5625*zoom "
        "linewidth 1.5*zoom noenhanced background 'white'; dot = zoom\n"
        "} else {\n"
        "    # A marker's outline is as thick as its size is large against this font.\n"
        "    set terminal svg size int(width*96 + 0.5), int(height*96 + 0.5) font 'Arial,6' "
        "fontscale zoom linewidth zoom noenhanced background 'white'\n"
        "    dot = 1.83*zoom; set xtics offset 0, -0.1\n"
        "} }\n"
        "dot = %g * dot # The size of the markers.\n"
        "set output './' . name . '.' . format\n\n",
        on_paper ? PRINT_DPI : 192, on_paper ? 0.8 : 1, on_paper ? 0.9 : 1);
}

static const char COMMON[] =
    "X(x) = x / W; Y(y) = 1 - y / H # Pixels from the top left.\n"
    "nth(list) = real(word(list, int(column(0)) + 1)) # A number for each row.\n"
    "marked(mask) = mask[int(column(0)) + 1:int(column(0)) + 1] eq 'x' # A letter for each row.\n"
    "atleast(floor, y) = y > floor ? y : floor\n"
    "unset key\nset border 1 back lc rgb '#9AA5B1'\n"
    "set tics nomirror out scale 0.4 font 'Arial,11' tc rgb '" COLOUR_MUTED "'\n"
    "set style line 1 lc rgb '#E7EAEE' lw 1 dt solid\n"
    "set pointintervalbox 0 # Or gnuplot 6 cuts a hole where a whisker meets a bar.\n"
    "set multiplot\n\n";

/* Defines a variable for each colour of a series, and puts it in that colour's place. */
static void name_colours(GString *text, const Chart *chart, GString *body)
{
    g_autoptr(GPtrArray) entries = legend_entries(chart);
    for (guint i = 0; i < entries->len; i++) {
        const Series *series = entries->pdata[i];
        g_autofree char *literal = g_strdup_printf("rgb '%s'", series->style.colour);
        g_autofree char *variable = g_strdup_printf("rgb colour%u", i + 1);
        if (g_string_replace(body, literal, variable, 0) > 0) {
            g_autofree char *quoted = gnuplot_quote(series->name);
            g_string_append_printf(text, "colour%u = '%s' # %s\n", i + 1, series->style.colour,
                                   quoted);
        }
    }
}

static gboolean append_shade(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *data)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);
    guint rgb = (guint)g_ascii_strtoull(digits, NULL, 16);
    long shade = lround(0.299 * (rgb >> 16) + 0.587 * (rgb >> 8 & 0xFF) + 0.114 * (rgb & 0xFF));
    g_string_append_printf(text, "'#%06lX'", shade * 0x010101);
    return FALSE;
}

static char *in_grey(const char *commands)
{
    g_autoptr(GRegex) colour = g_regex_new("'#([0-9A-Fa-f]{6})'", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(colour, commands, -1, 0, 0, append_shade, NULL, NULL);
}

void preamble_write(GString *commands, const Chart *chart, const char *name, const char *format,
                    double height, const char *body)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) named = g_string_new(body);
    write_files(text, name, format);
    write_terminals(text, chart, height);
    name_colours(text, chart, named);
    g_string_append_printf(text, "\n%s%s\nunset multiplot\nunset output\n", COMMON, named->str);
    g_autofree char *grey = chart->grey ? in_grey(text->str) : NULL;
    g_string_append(commands, grey ? grey : text->str);
}
