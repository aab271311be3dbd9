#include "chart/gnuplot_script.h"

#include <string.h>

#include "io/text.h"
#include "io/words.h"

/* A string in which gnuplot finds nothing but text. */
static char *quote(const char *text)
{
    g_autofree char *line = words_shorten(text, G_MAXINT);
    GString *quoted = g_string_new("\"");
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (*at == '`' || *at == '@') {
            /* These would run a command and expand a macro. */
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

/* Roughly Arial's, in units of the font's size. */
static double character_width(gunichar character)
{
    if (character >= 0x80) {
        return g_unichar_iswide(character) ? 1 : 0.62;
    }
    if (strchr(" fijlrtI!'(),-./:;[]|", (int)character)) {
        return 0.3;
    }
    if (strchr("mwMW%@", (int)character)) {
        return 0.88;
    }
    return g_ascii_isupper(character) ? 0.7 : 0.56;
}

double gnuplot_text_width(const char *text, double size)
{
    g_autofree char *line = text_printable(text);
    double width = 0;
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        width += character_width(g_utf8_get_char(at));
    }
    return width * size;
}

static char *shorten_to_fit(const char *text, double size, double room)
{
    char *line = words_shorten(text, CHART_WIDTH / 2);
    for (int columns = text_width(line); columns > 1 && gnuplot_text_width(line, size) > room;) {
        g_free(line);
        line = words_shorten(text, --columns);
    }
    return line;
}

void gnuplot_text(GnuplotScript *script, double x, double y, Lettering lettering, double room,
                  const char *text)
{
    if (!*text) {
        return;
    }
    g_autofree char *line =
        shorten_to_fit(text, lettering.size * (lettering.bold ? 1.07 : 1), room);
    g_autofree char *quoted = quote(line);
    gnuplot_say(script, "set label %s at screen X(%.1f), Y(%.1f) %s font 'Arial%s,%g' tc rgb '%s'",
                quoted, x, y, lettering.align, lettering.bold ? " Bold" : "", lettering.size,
                lettering.colour);
    gnuplot_say(script, "%s front\n", lettering.upright ? " rotate by 90" : "");
}

char *gnuplot_line_options(Style style)
{
    static const char *const DASHES[] = {"(9,5)", "(2,4)", "(12,4,2,4)", "(5,9)", "(12,4,2,4,2,4)"};
    const char *dash = style.variant ? DASHES[(style.variant - 1) % G_N_ELEMENTS(DASHES)] : "solid";
    return g_strdup_printf("lc rgb '%s' lw %g dt %s", style.colour, style.guide ? 7.0 : 2.0, dash);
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
    /* Dashes cannot be told apart where lines coincide, so programs also differ in size. */
    static const double GROWTH[] = {1, 1.3, 0.7};
    double growth = style.variant ? GROWTH[(style.variant - 1) % G_N_ELEMENTS(GROWTH)] : 1;
    return g_strdup_printf("lc rgb '%s' lw 1.4 pt %d ps %.2f*dot", style.colour,
                           style.variant ? TYPES[style.marker].hollow : TYPES[style.marker].filled,
                           TYPES[style.marker].size * growth);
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
    return quote(format->str);
}

static char *tick_label(const Scale *scale, double tick)
{
    if (!scale->axis.names) {
        g_autofree char *figure =
            g_strconcat(amount_exact(tick, scale->axis.unit).text, scale->axis.suffix, NULL);
        return quote_tick(figure);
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

int gnuplot_block(GnuplotScript *script, const Panel *panel, const char *name, const char *columns)
{
    g_autofree char *panel_line = words_shorten(panel->title, 200);
    g_autofree char *name_line = words_shorten(name, 200);
    g_string_append_printf(script->data, "%s# %s%s%s\n# %s\n", script->block_count ? "\n\n" : "",
                           panel_line, *panel_line ? ": " : "", name_line, columns);
    return script->block_count++;
}

void gnuplot_layer(GnuplotScript *script, int block, const char *format, ...)
{
    g_string_append_printf(script->layers, "%sdata index %d ",
                           script->layers->len ? ", \\\n     " : "", block);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(script->layers, format, arguments);
    va_end(arguments);
}

void gnuplot_end_panel(GnuplotScript *script)
{
    gnuplot_say(script, "plot %s\nunset label; unset arrow; unset object\n",
                script->layers->len ? script->layers->str : "NaN notitle");
    g_string_truncate(script->layers, 0);
}
