#include "io/scalars.h"

#include <math.h>
#include <string.h>

#include "io/text.h"

static bool fail_number(const char *text, const char *expected, GError **error)
{
    if (g_regex_match_simple("\\d,\\d", text, 0, 0)) {
        return fail_input(error,
                          "\"%s\" is ambiguous: its comma may be a thousands separator, a decimal "
                          "comma or a list's. Write 1000, 1.5 or [1, 2]",
                          text);
    }
    return *text ? fail_input(error, "expected %s, not \"%s\"", expected, text)
                 : fail_input(error, "expected %s", expected);
}

bool scalar_whole(const char *text, int64_t min, int64_t max, int64_t *number, GError **error)
{
    g_autofree char *digits = g_strstrip(g_strdup(text));
    if (g_ascii_string_to_signed(digits, 10, min, max, number, NULL)) {
        return true;
    }
    g_autofree char *expected =
        g_strdup_printf("a whole number from %lld to %lld", (long long)min, (long long)max);
    return fail_number(digits, expected, error);
}

/* NaN unless the text is a decimal number. */
static double parse_number(const char *text)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return end > text && !end[strspn(end, " ")] && !strpbrk(text, "xX") ? number : NAN;
}

bool scalar_number(const char *text, double min, double max, double *number, GError **error)
{
    *number = parse_number(text);
    if (*number >= min && *number <= max) {
        return true;
    }
    g_autofree char *expected = g_strdup_printf("a number from %.15g to %.15g", min, max);
    return fail_number(text, expected, error);
}

bool scalar_positive(const char *text, double max, double *number, GError **error)
{
    *number = parse_number(text);
    if (*number >= 1e-9 && *number <= max) {
        return true;
    }
    g_autofree char *expected = g_strdup_printf("a number above 0 and up to %.15g", max);
    return fail_number(text, expected, error);
}

bool scalar_percent(const char *text, double max, double *percent, GError **error)
{
    g_autofree char *number = g_strndup(text, strlen(text) - 1);
    return scalar_positive(number, max, percent, error);
}

bool scalar_choice(const char *text, const char *noun, const char *const *choices, int *chosen,
                   GError **error)
{
    g_autofree char *word = g_strdelimit(g_strdup(text), "_", '-');
    for (*chosen = 0; choices[*chosen]; (*chosen)++) {
        if (g_ascii_strcasecmp(word, choices[*chosen]) == 0) {
            return true;
        }
    }
    g_autofree char *hint = text_hint(text, choices);
    return fail_input(error, "unknown %s \"%s\"; %s", noun, text, hint);
}

char *scalar_split_argument(const char *text, const char **argument)
{
    const char *colon = strchr(text, ':');
    *argument = colon ? colon + 1 + strspn(colon + 1, " ") : NULL;
    return g_strstrip(g_strndup(text, strcspn(text, ":")));
}

bool scalar_time_of_day(const char *text, int32_t *minute, GError **error)
{
    if (!g_regex_match_simple("^([01]?\\d|2[0-3]):[0-5]\\d$", text, G_REGEX_RAW, 0)) {
        return fail_input(error, "expected a time of day such as \"14:30\"");
    }
    char *colon = NULL;
    int64_t hour = g_ascii_strtoll(text, &colon, 10);
    *minute = (int32_t)(60 * hour + g_ascii_strtoll(colon + 1, NULL, 10));
    return true;
}
