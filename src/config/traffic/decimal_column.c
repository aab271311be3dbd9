#include "config/traffic/decimal_column.h"

#include <math.h>
#include <string.h>

enum {
    POINT,
    COMMA,
    MARK_COUNT,
};

static const char MARKS[MARK_COUNT] = {'.', ','};

typedef struct {
    double readings[MARK_COUNT]; /* With each as the decimal mark; NaN if it cannot be. */
} Entry;

/* The first number of some kind. */
typedef struct {
    char *text;
    int64_t line;
} Witness;

struct DecimalColumn {
    double max;
    GArray *entries;
    GRegex *forms[MARK_COUNT];
    Witness proof[MARK_COUNT]; /* It can be read only with this decimal mark. */
    Witness doubt[MARK_COUNT]; /* It holds this mark, in a place where either meaning fits. */
    bool any_whole;            /* Some number has no mark at all. */
    int mark;                  /* Once it is settled. */
};

DecimalColumn *decimal_column_new(double max)
{
    DecimalColumn *column = g_new0(DecimalColumn, 1);
    column->max = max;
    column->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        g_autofree char *form = g_strdup_printf(
            "^\\+?(?=[%1$c]?[0-9])([0-9]*|[1-9][0-9]{0,2}(([%2$c][0-9]{2,3})*[%2$c][0-9]{3}|"
            "([ '’\u202f\u2009][0-9]{3})+))([%1$c][0-9]*)?([eE][-+]?[0-9]+)?$",
            MARKS[mark], MARKS[!mark]);
        column->forms[mark] = g_regex_new(form, G_REGEX_DOLLAR_ENDONLY | G_REGEX_OPTIMIZE, 0, NULL);
    }
    return column;
}

void decimal_column_free(DecimalColumn *column)
{
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        g_regex_unref(column->forms[mark]);
        g_free(column->proof[mark].text);
        g_free(column->doubt[mark].text);
    }
    g_array_unref(column->entries);
    g_free(column);
}

static double read_with(const DecimalColumn *column, const char *text, int mark)
{
    if (*text && !text[strspn(text, "0123456789")]) {
        return g_ascii_strtod(text, NULL);
    }
    if (!g_regex_match(column->forms[mark], text, 0, NULL)) {
        return NAN;
    }
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (*at == MARKS[mark] || g_ascii_isalnum(*at) || *at == '-') {
            g_string_append_c(plain, *at == MARKS[mark] ? '.' : *at);
        }
    }
    return g_ascii_strtod(plain->str, NULL);
}

static void keep_first(Witness *witness, const char *text, int64_t line)
{
    if (!witness->text) {
        *witness = (Witness){g_strdup(text), line};
    }
}

bool decimal_column_add(DecimalColumn *column, const char *text, int64_t line, GError **error)
{
    Entry entry = {{read_with(column, text, POINT), read_with(column, text, COMMA)}};
    column->any_whole |= !strpbrk(text, ".,");
    if (!(fmax(entry.readings[POINT], entry.readings[COMMA]) <= column->max)) {
        return fail_input(error, "expected a number from 0 to %.15g, not \"%s\"", column->max,
                          text);
    }
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        const Witness *against = &column->proof[!mark];
        if (isnan(entry.readings[!mark]) && against->text) {
            return fail_input(error,
                              "\"%s\" and \"%s\" on line %lld have different decimal marks; "
                              "use one throughout",
                              text, against->text, (long long)against->line);
        }
        if (isnan(entry.readings[!mark])) {
            keep_first(&column->proof[mark], text, line);
        } else if (entry.readings[mark] < entry.readings[!mark]) {
            keep_first(&column->doubt[mark], text, line);
        }
    }
    g_array_append_val(column->entries, entry);
    return true;
}

bool decimal_column_settle(DecimalColumn *column, const char *path, char delimiter,
                           GPtrArray *notes, GError **error)
{
    int usual = delimiter == ';' ? COMMA : POINT;
    column->mark = column->proof[!usual].text ? !usual : usual;
    int doubted = column->doubt[!usual].text ? !usual : usual;
    const Witness *doubt = &column->doubt[doubted];
    if (column->proof[column->mark].text || !doubt->text) {
        return true;
    }
    /* Tabs and bars say nothing of the locale, and 1.200 beside 80 looks like thousands. */
    if (doubted != usual || (column->any_whole && !strchr(",;", delimiter))) {
        return fail_input(error,
                          "%s:%lld: \"%s\" is ambiguous: its '%c' may be a decimal mark or "
                          "a thousands separator. Write no separators, and decimals as 1%c5",
                          path, (long long)doubt->line, doubt->text, MARKS[doubted], MARKS[usual]);
    }
    g_ptr_array_add(notes,
                    g_strdup_printf("%s:%lld: the '%c' in \"%s\" was taken for a decimal mark. If "
                                    "it separates thousands, export the numbers unformatted.",
                                    path, (long long)doubt->line, MARKS[usual], doubt->text));
    return true;
}

double decimal_column_number(const DecimalColumn *column, guint index)
{
    return g_array_index(column->entries, Entry, index).readings[column->mark];
}
