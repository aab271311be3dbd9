#include "chart/gnuplot_script.h"

#include <math.h>

#include "io/csv_file.h"
#include "io/words.h"

char *gnuplot_quote(const char *text)
{
    g_autofree char *line = words_shorten(text, G_MAXINT);
    GString *quoted = g_string_new("\"");
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (*at == '`' || *at == '@' || g_str_has_prefix(at, "'#")) {
            /* These would run a command, expand a macro, and pass for a colour in preamble.c. */
            g_string_append_printf(quoted, "\\%o", character);
        } else if (*at == '"' || *at == '\\') {
            g_string_append_printf(quoted, "\\%c", *at);
        } else {
            g_string_append_unichar(quoted, g_unichar_isdefined(character) ? character : 0xFFFD);
        }
        /* gnuplot reads "\U+" as a code point, and copies "&#" and "]]>" into SVG unescaped. */
        if (g_str_has_prefix(at, "\\U") || g_str_has_prefix(at, "&#") ||
            g_str_has_prefix(at, "]>")) {
            g_string_append_unichar(quoted, 0x200B); /* A space of no width. */
        }
    }
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

void gnuplot_text(GnuplotScript *script, double x, double y, Lettering lettering, double room,
                  const char *text)
{
    if (!*text) {
        return;
    }
    g_autofree char *line = lettering_shorten(lettering, text, room);
    g_autofree char *quoted = gnuplot_quote(line);
    gnuplot_say(script, "set label %s at screen X(%.1f), Y(%.1f) %s font 'Arial%s,%g' tc rgb '%s'",
                quoted, x, y, lettering.align, lettering.bold ? " Bold" : "", lettering.size,
                lettering.colour);
    gnuplot_say(script, "%s front\n", lettering.upright ? " rotate by 90" : "");
}

void gnuplot_paragraph(GnuplotScript *script, double x, double y, Lettering lettering, double room,
                       int max_lines, const char *text)
{
    g_auto(GStrv) lines = lettering_wrap(lettering, text, room, max_lines);
    for (int i = 0; lines[i]; i++) {
        double offset = i * lettering_line_height(lettering);
        gnuplot_text(script, x + (lettering.upright ? offset : 0),
                     y + (lettering.upright ? 0 : offset), lettering, room, lines[i]);
    }
}

char *gnuplot_line_options(Style style)
{
    static const char *const DASHES[] = {"(9,5)", "(2,4)", "(12,4,2,4)", "(5,9)", "(12,4,2,4,2,4)"};
    const char *dash = style.variant ? DASHES[(style.variant - 1) % G_N_ELEMENTS(DASHES)] : "solid";
    return g_strdup_printf("lc rgb '%s' lw %g*pen dt %s", style.colour, style.guide ? 7.0 : 2.0,
                           dash);
}

char *gnuplot_marker_options(Style style)
{
    /* gnuplot's point types, with sizes that make them look equally heavy. */
    static const struct {
        int filled, hollow;
        double size;
    } TYPES[MARKER_COUNT] = {
        [MARKER_NONE] = {-1, -1, 1},        [MARKER_SQUARE] = {5, 4, 0.72},
        [MARKER_CIRCLE] = {7, 6, 0.82},     [MARKER_TRIANGLE] = {9, 8, 0.9},
        [MARKER_WEDGE] = {11, 10, 0.9},     [MARKER_DIAMOND] = {13, 12, 0.72},
        [MARKER_PENTAGON] = {15, 14, 0.78}, [MARKER_CROSS] = {2, 3, 0.8},
    };
    return g_strdup_printf("lc rgb '%s' lw 1.4 pt %d ps %.2f*dot", style.colour,
                           style.variant ? TYPES[style.marker].hollow : TYPES[style.marker].filled,
                           TYPES[style.marker].size);
}

char *gnuplot_fill_options(const Chart *chart, Style style)
{
    /* A median or a black whisker has to show against the fill. */
    double opacity = chart->boxes ? 0.4 : chart->grey ? 0.6 : 0.9;
    return style.pattern
               ? g_strdup_printf("fc rgb '%s' fs pattern %d border lc rgb '%s'", style.colour,
                                 style.pattern, style.colour)
               : g_strdup_printf("fc rgb '%s' fs solid %g border lc rgb '%s'", style.colour,
                                 style.variant ? opacity / 2 : opacity, style.colour);
}

void gnuplot_marker(GnuplotScript *script, double x, double y, Style style)
{
    if (style.marker != MARKER_NONE) {
        g_autofree char *options = gnuplot_marker_options(style);
        gnuplot_say(script, "set label '' at screen X(%.1f), Y(%.1f) point %s front\n", x, y,
                    options);
    }
}

void gnuplot_rule(GnuplotScript *script, double x, double y, double width, Style style)
{
    g_autofree char *options = gnuplot_line_options(style);
    gnuplot_say(script, "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f)", x, y,
                x + width, y);
    gnuplot_say(script, " nohead %s\n", options);
}

void gnuplot_shade(GnuplotScript *script, Box box, const char *colour)
{
    gnuplot_say(script, "set object rect from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f)",
                box.left, box.top + box.height, box.left + box.width, box.top);
    gnuplot_say(script, " back noclip fc rgb '%s' fs solid noborder\n", colour);
}

void gnuplot_begin_panel(GnuplotScript *script, Box box)
{
    gnuplot_say(script, "\nset lmargin at screen X(%.1f); set rmargin at screen X(%.1f)\n",
                box.left, box.left + box.width);
    gnuplot_say(script, "set tmargin at screen Y(%.1f); set bmargin at screen Y(%.1f)\n", box.top,
                box.top + box.height);
}

/* gnuplot takes a tick's label for a format. */
static char *quote_tick(const char *label)
{
    g_autoptr(GString) format = g_string_new(label);
    g_string_replace(format, "%", "%%", 0);
    return gnuplot_quote(format->str);
}

static char *tick_label(const Scale *scale, double tick)
{
    if (!scale->axis.names) {
        return quote_tick(axis_tick(&scale->axis, tick).text);
    }
    g_autofree char *name = words_shorten(scale->axis.names->pdata[(int)tick - 1], NAME_COLUMNS);
    return quote_tick(name);
}

void gnuplot_axis(GnuplotScript *script, const char *axis, const Scale *scale)
{
    gnuplot_say(script, "set %srange [%.10g:%.10g]\n", axis, scale->from, scale->to);
    if (scale->axis.log) {
        gnuplot_say(script, "set logscale %s\n", axis);
    }
    gnuplot_say(script, "set %stics (", axis);
    for (int i = 0; i < scale->tick_count; i++) {
        g_autofree char *label = tick_label(scale, scale->ticks[i]);
        gnuplot_say(script, "%s%s %.10g", i ? ", " : "", label, scale->ticks[i]);
    }
    gnuplot_say(script, ")\n");
}

/* gnuplot reads a row a line, so no field may hold a line break. */
static void add_name(GString *csv, const char *name)
{
    g_autofree char *line = words_shorten(name, G_MAXINT);
    csv_add_text(csv, line);
}

static void add_row(GnuplotScript *script, const Panel *panel, const char *name, const Point *point)
{
    const Chart *chart = script->chart;
    bool has_x = chart->kind != CHART_SCORECARD && chart->kind != CHART_RATIOS;
    add_name(script->csv, panel->title);
    add_name(script->csv, name);
    if (chart->x.names && point->x >= 1) {
        add_name(script->csv, chart->x.names->pdata[(int)point->x - 1]);
    } else {
        csv_add_number(script->csv, has_x ? point->x : NAN);
    }
    csv_add_number(script->csv, point->y);
    csv_add_number(script->csv, point->low);
    csv_add_number(script->csv, point->high);
    csv_end_row(script->csv);
    script->row_count++;
}

CsvRows gnuplot_rows(GnuplotScript *script, const Panel *panel, const Series *series, guint first,
                     guint count)
{
    CsvRows rows = {series, script->row_count, (int)count};
    for (guint i = first; i < first + count; i++) {
        add_row(script, panel, series->name, series_point(series, i));
    }
    return rows;
}

CsvRows gnuplot_whisker_rows(GnuplotScript *script, const Panel *panel, const Series *series,
                             guint first, guint count)
{
    CsvRows rows = {series, script->row_count, (int)count};
    g_autofree char *name = g_strconcat(series->name, " (whiskers)", NULL);
    for (guint i = first; i < first + count; i++) {
        add_row(script, panel, name, &g_array_index(series->whiskers, Point, i));
    }
    return rows;
}

char *gnuplot_sequence(const int *numbers, int count)
{
    int run = 1;
    while (run < count && numbers[run] == numbers[0] + run) {
        run++;
    }
    if (run == count) {
        return g_strdup_printf("($0+%d)", numbers[0]);
    }
    GString *text = g_string_new("(nth('");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%d", i ? " " : "", numbers[i]);
    }
    return g_string_free(g_string_append(text, "'))"), FALSE);
}

void gnuplot_layer(GnuplotScript *script, CsvRows rows, const char *format, ...)
{
    g_string_append_printf(script->layers, "%sdata every ::%d::%d ",
                           script->layers->len ? ", \\\n     " : "", rows.first,
                           rows.first + rows.count - 1);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(script->layers, format, arguments);
    va_end(arguments);

    /* gnuplot copies a title into an SVG, where it is a tooltip, without escaping all of it. */
    g_autofree char *name = g_strcanon(g_strndup(rows.series->name, 60),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " .,:/+-_()", '_');
    g_string_append_printf(script->layers, " title '%s'", name);
}

void gnuplot_end_panel(GnuplotScript *script)
{
    gnuplot_say(script, "plot %s\nunset label; unset arrow; unset object\n",
                script->layers->len ? script->layers->str : "NaN notitle");
    g_string_truncate(script->layers, 0);
}
