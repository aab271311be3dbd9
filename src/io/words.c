#include "io/words.h"

#include <math.h>
#include <string.h>

#include "io/text.h"

enum {
    SHORT_LIST_NAMES = 6,
};

static const char *scale_to_unit(double *value, Unit unit)
{
    static const char *const TIME_UNITS[] = {" ns", " µs", " ms", " s"};
    static const char *const BYTE_UNITS[G_N_ELEMENTS(TIME_UNITS)] = {" B", " kB", " MB", " GB"};
    if (unit != UNIT_NANOSECONDS && unit != UNIT_BYTES) {
        return "";
    }
    size_t index = 0;
    for (; fabs(*value) >= 999.5 && index + 1 < G_N_ELEMENTS(TIME_UNITS); index++) {
        *value /= 1000;
    }
    return unit == UNIT_BYTES ? BYTE_UNITS[index] : TIME_UNITS[index];
}

static Amount group_thousands(const char *digits, const char *suffix)
{
    g_autofree char *grouped = text_group_thousands(digits);
    Amount result;
    g_snprintf(result.text, sizeof result.text, "%s%s", grouped, suffix);
    return result;
}

Amount amount_exact(double value, Unit unit)
{
    const char *suffix = scale_to_unit(&value, unit);
    char digits[32];
    g_snprintf(digits, sizeof digits, "%.12g", value + 0.0);
    return group_thousands(digits, suffix);
}

Amount amount(double value, Unit unit)
{
    if (!isfinite(value)) {
        return (Amount){"–"};
    }
    const char *suffix = scale_to_unit(&value, unit);
    double size = fabs(value);
    int decimals = size >= 100 ? 0 : size >= 10 ? 1 : 2;
    if (size > 0 && size < 0.01) {
        decimals = MIN(9, (int)ceil(-log10(size)));
    }
    /* The tolerance is that of a float, in which cells keep their figures. */
    while (decimals > 0 && fabs(remainder(size, pow(10, 1 - decimals))) <= size * 1e-7) {
        decimals--;
    }
    char digits[32];
    g_snprintf(digits, sizeof digits, "%.*f", decimals, value);
    return group_thousands(digits, suffix);
}

Amount amount_of(double count, const char *noun)
{
    Amount text = amount(count, UNIT_COUNT);
    size_t used = strlen(text.text);
    g_snprintf(text.text + used, sizeof text.text - used, " %s%s", noun, text_plural(count));
    return text;
}

Amount amount_plain(double value)
{
    return amount(value, UNIT_NUMBER);
}

Amount amount_whole(int64_t value)
{
    char digits[32];
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, value);
    return group_thousands(digits, "");
}

Amount amount_percent(double share)
{
    Amount text = amount_plain(round(100 * share) + 0.0);
    g_strlcat(text.text, isfinite(share) ? "%" : "", sizeof text.text);
    return text;
}

double round_to_two_figures(double value)
{
    double unit = pow(10, floor(log10(fmax(value, 10))) - 1);
    return round(value / unit) * unit;
}

Amount amount_times(double multiple)
{
    Amount words;
    g_snprintf(words.text, sizeof words.text, "%.4g×", multiple);
    return words;
}

Amount amount_duration(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } UNITS[] = {{" s", 1}, {" min", 60}, {" h", 3600}, {" days", 86400}};
    size_t unit = 0;
    while (unit + 1 < G_N_ELEMENTS(UNITS) && seconds >= 2 * UNITS[unit + 1].seconds) {
        unit++;
    }
    double value = seconds / UNITS[unit].seconds;
    Amount text = amount_plain(value < 10 ? round(10 * value) / 10 : round(value));
    g_strlcat(text.text, isfinite(seconds) ? UNITS[unit].name : "", sizeof text.text);
    return text;
}

GPtrArray *words_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void words_append(GString *text, const GPtrArray *names)
{
    g_autofree char *list = words_list(names, SHORT_LIST_NAMES);
    g_string_append(text, list);
}

char *words_list(const GPtrArray *names, guint limit)
{
    guint shown = names->len <= limit ? names->len : limit - 1;
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        g_string_append(list, i == 0 ? "" : i + 1 == names->len ? " and " : ", ");
        g_string_append(list, names->pdata[i]);
    }
    if (shown < names->len) {
        g_string_append_printf(list, " and %u others", names->len - shown);
    }
    return g_string_free(list, FALSE);
}

char *words_shorten(const char *text, int columns)
{
    char *line = text_on_one_line(text);
    int width = text_width(line);
    if (width <= columns) {
        return line;
    }
    glong length = g_utf8_strlen(line, -1);
    glong kept = MAX(0, length * (columns - 1) / width);
    const char *head_end = g_utf8_offset_to_pointer(line, kept - kept / 2);
    const char *tail = g_utf8_offset_to_pointer(line, length - kept / 2);
    char *shortened = g_strdup_printf("%.*s…%s", (int)(head_end - line), line, tail);
    g_free(line);
    return shortened;
}
