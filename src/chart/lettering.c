#include "chart/lettering.h"

#include <string.h>

#include "io/text.h"
#include "io/words.h"

enum {
    MAX_LINE_COLUMNS = 480,
};

const Lettering TICK_LETTERING = {.align = "center", .size = 11, .colour = COLOUR_MUTED};

/* In units of the font's size. */
static double character_width(gunichar character)
{
    static const struct {
        const char *characters;
        double width;
    } CLASSES[] = {{"ijlIJ'", 0.29},  {" ,.:;/|f", 0.34},   {"rt!()-[]", 0.4}, {"cszL", 0.55},
                   {"kvxyaeo", 0.61}, {"wM+=<>#&~^", 0.85}, {"mW%@", 0.99}};
    if (character >= 0x80) {
        return g_unichar_iswide(character) || character == 0x2026 ? 1 : 0.75;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++) {
        if (strchr(CLASSES[i].characters, (int)character)) {
            return CLASSES[i].width;
        }
    }
    return g_ascii_isupper(character) ? 0.74 : 0.64;
}

double lettering_width(Lettering lettering, const char *text)
{
    g_autofree char *line = text_printable(text);
    double width = 0;
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        width += character_width(g_utf8_get_char(at));
    }
    return width * lettering.size * (lettering.bold ? 1.14 : 1);
}

double lettering_line_height(Lettering lettering)
{
    return 1.25 * lettering.size;
}

char *lettering_shorten(Lettering lettering, const char *text, double room)
{
    char *line = words_shorten(text, MAX_LINE_COLUMNS);
    for (int columns = text_width(line); columns > 1 && lettering_width(lettering, line) > room;) {
        g_free(line);
        line = words_shorten(text, --columns);
    }
    return line;
}

/* The end of the word, with the space or mark after which a line may break. */
static const char *end_of_word(const char *word)
{
    const char *end = word + strcspn(word, " -/+_");
    return *end ? end + 1 : end;
}

static char *line_between(const char *start, const char *end)
{
    return g_strchomp(g_strndup(start, end - start));
}

GStrv lettering_wrap(Lettering lettering, const char *text, double room, int max_lines)
{
    g_autofree char *whole = words_shorten(text, MAX_LINE_COLUMNS * max_lines);
    GPtrArray *lines = g_ptr_array_new();
    for (const char *start = whole, *end = NULL; *start; start = end) {
        end = (int)lines->len + 1 < max_lines ? end_of_word(start) : start + strlen(start);
        for (; *end; end = end_of_word(end)) {
            g_autofree char *longer = line_between(start, end_of_word(end));
            if (lettering_width(lettering, longer) > room) {
                break;
            }
        }
        g_ptr_array_add(lines, line_between(start, end));
    }
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

double lettering_height(Lettering lettering, const char *text, double room, int max_lines)
{
    g_auto(GStrv) lines = lettering_wrap(lettering, text, room, max_lines);
    return g_strv_length(lines) * lettering_line_height(lettering);
}

bool lettering_fits(Lettering lettering, const char *text, double room, int max_lines)
{
    g_auto(GStrv) lines = lettering_wrap(lettering, text, room, max_lines);
    for (char **line = lines; *line; line++) {
        if (lettering_width(lettering, *line) > room) {
            return false;
        }
    }
    return true;
}
