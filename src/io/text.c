#include "io/text.h"

#include <string.h>

enum {
    PAGE_WIDTH = 100,
};

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character) && character != '\n') {
            g_string_append_printf(printable, "\\x%02x", character);
        } else {
            g_string_append_unichar(printable, character);
        }
    }
    return g_string_free(printable, FALSE);
}

char *text_on_one_line(const char *text)
{
    return g_strdelimit(text_printable(text), "\n", ' ');
}

void text_print(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(text);
    fputs(printable, out);
}

char *text_excerpt(const char *bytes, size_t length)
{
    const size_t limit = 80;
    g_autofree char *start = g_utf8_make_valid(bytes, (gssize)MIN(length, limit));
    g_autofree char *line = text_printable(g_strdelimit(g_strchomp(start), "\r\n", ' '));
    return g_strdup_printf("'%s%s'", line, length > limit ? "..." : "");
}

size_t text_bom_length(const char *text, size_t length)
{
    static const char BOM[] = "\xEF\xBB\xBF";
    return length >= strlen(BOM) && memcmp(text, BOM, strlen(BOM)) == 0 ? strlen(BOM) : 0;
}

const char *text_last_line(const char *text)
{
    const char *newline = strrchr(text, '\n');
    return newline ? newline + 1 : text;
}

int text_width(const char *text)
{
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character)) {
            width += g_unichar_iswide(character) ? 2 : 1;
        }
    }
    return width;
}

/* Levenshtein distance, ignoring ASCII case. */
static size_t edit_distance(const char *word, const char *choice)
{
    size_t length = strlen(choice);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (const char *letter = word; *letter; letter++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced =
                diagonal + (g_ascii_tolower(*letter) != g_ascii_tolower(choice[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

char *text_hint(const char *word, const char *const *choices)
{
    const char *nearest = NULL;
    size_t nearest_distance = MAX(2, strlen(word) / 3) + 1;
    for (const char *const *choice = choices; *choice; choice++) {
        size_t distance = edit_distance(word, *choice);
        if (distance < nearest_distance) {
            nearest = *choice;
            nearest_distance = distance;
        }
    }
    if (nearest) {
        return g_strdup_printf("did you mean \"%s\"?", nearest);
    }
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return g_strdup_printf("expected one of: %s", all);
}

char *text_group_thousands(const char *number)
{
    GString *text = g_string_new(number);
    int sign = *number == '-';
    for (int at = (int)strcspn(number, ".e") - 3; at > sign; at -= 3) {
        g_string_insert_c(text, at, ',');
    }
    return g_string_free(text, FALSE);
}

const char *text_plural(double count)
{
    return count == 1 ? "" : "s";
}

void text_print_wrapped(FILE *out, const char *label, const char *text)
{
    g_autofree char *printable = text_printable(text);
    int indent = text_width(label);
    int column = indent;
    fputs(label, out);
    char *rest = NULL;
    for (char *word = strtok_r(printable, " \n", &rest); word;
         word = strtok_r(NULL, " \n", &rest)) {
        if (column > indent && column + 1 + text_width(word) > PAGE_WIDTH) {
            fprintf(out, "\n%*s", indent, "");
            column = indent;
        }
        fprintf(out, "%s%s", column > indent ? " " : "", word);
        column += (column > indent) + text_width(word);
    }
    fputc('\n', out);
}

void text_append_yaml_quoted(GString *yaml, const char *name)
{
    g_string_append_c(yaml, '"');
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80 && g_ascii_isprint(*at)) {
            g_string_append_printf(yaml, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
        } else {
            /* The shortest escape, since YAML allows a key 1,024 characters. */
            g_string_append_printf(yaml,
                                   character < 0x100     ? "\\x%02X"
                                   : character < 0x10000 ? "\\u%04X"
                                                         : "\\U%08X",
                                   character);
        }
    }
    g_string_append_c(yaml, '"');
}
