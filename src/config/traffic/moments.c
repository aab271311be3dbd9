#include "config/traffic/moments.h"

#include <math.h>
#include <string.h>

#define EARLIEST_UNIX_TIME 1e8 /* A smaller number counts seconds from the start. */
#define LATEST_UNIX_TIME 1e11  /* A larger one is in thousandths, or finer still. */
#define JULIAN_DAY_OF_1970 719163

/* A spreadsheet counts days from the end of 1899. These are its counts for 1970, 2000 and 2100. */
#define SERIAL_OF_1970 25569
#define EARLIEST_SERIAL 36526
#define LATEST_SERIAL 73051

#define MONTHS "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"

/* A date in figures or with the month's name, then a time of day, then a zone. A zone's name is
 * taken for local time, unless it is UTC. */
static const char FORM[] =
    "(?J)^(?:[a-z]{3},? )??"
    "(?:(?:(?<a>\\d{1,4})(?<mark>[-/.])(?<b>\\d\\d?)[-/.](?<c>\\d{1,4})|"
    "(?<month>" MONTHS ")[a-z]* (?<a>\\d\\d?),? (?<c>\\d{4})|"
    "(?<a>\\d\\d?)[- ](?<month>" MONTHS ")[a-z]*[- ](?<c>\\d{4}|\\d\\d))"
    ",?(?:T|\\s+(?:@ )?|$))?"
    "(?:(?<hour>\\d\\d?):(?<minute>[0-5]\\d)(?::(?<second>[0-5]\\d(?:\\.\\d+)?))?\\W*?(?<half>[AP]"
    "M)?"
    "\\s*(?:(?<utc>Z|UTC|GMT)|[a-z]{2,3}T)?(?:(?<sign>[-+])(?<zone_hour>\\d\\d):?(?<zone_minute>"
    "\\d\\d)?)?"
    "(?: \\([a-z ]+\\))?)?$";

static bool is_number(const char *text)
{
    char *end = NULL;
    return g_ascii_isdigit(*text) && isfinite(g_ascii_strtod(text, &end)) && !*end;
}

/* A small number with decimals is more likely days than seconds, so it is not read. */
static double read_number(const char *text)
{
    double seconds = g_ascii_strtod(text, NULL);
    while (seconds >= LATEST_UNIX_TIME) {
        seconds /= 1000;
    }
    return seconds >= EARLIEST_UNIX_TIME || seconds == trunc(seconds) ? seconds : NAN;
}

static double part(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

static char letter(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return (char)(text ? g_ascii_toupper(*text) : 0);
}

static int named_month(const GMatchInfo *match)
{
    g_autofree char *text = g_match_info_fetch_named(match, "month");
    g_autofree char *name = g_ascii_strdown(text, -1);
    const char *months = MONTHS;
    return 1 + (int)((strstr(months, name) - months) / strlen("jan|"));
}

/* Days since 1970; NaN if there is no such date. */
static double read_date(const GMatchInfo *match, bool month_first)
{
    int a = (int)part(match, "a");
    int b = letter(match, "month") ? named_month(match) : (int)part(match, "b");
    int c = (int)part(match, "c");
    bool year_first = a > 31;
    month_first &= letter(match, "mark") != '.' && !letter(match, "month");
    int year = year_first ? a : c < 100 ? 2000 + c : c;
    int month = !year_first && month_first ? a : b;
    int day = year_first ? c : month_first ? b : a;
    if (day > 31 || !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year)) {
        return NAN;
    }
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)day, month, (GDateYear)year);
    return (double)g_date_get_julian(&date) - JULIAN_DAY_OF_1970;
}

typedef struct {
    GRegex *form;
    bool month_first;
    double previous;
    double first_zone; /* Times are given in the zone of the first; NaN before it. */
    bool names_zone;
} MomentReader;

static double read_moment(MomentReader *reader, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (is_number(text)) {
        reader->names_zone |= read_number(text) >= EARLIEST_UNIX_TIME;
        return read_number(text);
    }
    if (!*text || !g_regex_match(reader->form, text, 0, &match) || part(match, "hour") > 24) {
        return NAN;
    }
    char half = letter(match, "half");
    double hour =
        half ? fmod(part(match, "hour"), 12) + (half == 'P' ? 12 : 0) : part(match, "hour");
    double zone = (letter(match, "sign") == '-' ? -60 : 60) *
                  (60 * part(match, "zone_hour") + part(match, "zone_minute"));
    reader->names_zone |= letter(match, "utc") || letter(match, "sign");
    reader->first_zone = isnan(reader->first_zone) ? zone : reader->first_zone;
    double seconds = 3600 * hour + 60 * part(match, "minute") + part(match, "second") - zone +
                     reader->first_zone;
    if (letter(match, "c")) {
        return read_date(match, reader->month_first) * DAY_SECONDS + seconds;
    }
    /* Without a date, a time over half a day before the last one has passed midnight. */
    seconds += DAY_SECONDS * fmax(0, ceil((reader->previous - seconds) / DAY_SECONDS - 0.5));
    reader->previous = seconds;
    return seconds;
}

/* Returns the first text that cannot be read, or NULL. */
static const char *read_all(const GPtrArray *texts, bool month_first, double *seconds,
                            double *utc_offset)
{
    g_autoptr(GRegex) form = g_regex_new(FORM, G_REGEX_CASELESS, 0, NULL);
    MomentReader reader = {form, month_first, 0, NAN, false};
    for (guint i = 0; i < texts->len; i++) {
        seconds[i] = read_moment(&reader, texts->pdata[i]);
        if (isnan(seconds[i])) {
            return texts->pdata[i];
        }
    }
    *utc_offset = !reader.names_zone ? NAN : isnan(reader.first_zone) ? 0 : reader.first_zone;
    return NULL;
}

/* NaN unless the text could be a spreadsheet's count of days, with either decimal mark. */
static double serial_days(const char *text)
{
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    double days = is_number(plain) ? g_ascii_strtod(plain, NULL) : NAN;
    return days >= EARLIEST_SERIAL && days < LATEST_SERIAL ? days : NAN;
}

/* Whole numbers alone could as well be seconds, and are left to be read as those. */
static bool read_serials(const GPtrArray *texts, double *seconds)
{
    bool any_fraction = false;
    for (guint i = 0; i < texts->len; i++) {
        double days = serial_days(texts->pdata[i]);
        if (isnan(days)) {
            return false;
        }
        any_fraction |= days != trunc(days);
        seconds[i] = round((days - SERIAL_OF_1970) * DAY_SECONDS);
    }
    return any_fraction;
}

bool moments_read(const GPtrArray *texts, double *seconds, double *utc_offset, GError **error)
{
    *utc_offset = NAN;
    if (read_serials(texts, seconds)) {
        return true;
    }
    g_autofree double *other = g_new0(double, texts->len);
    const char *unread = read_all(texts, false, seconds, utc_offset);
    if (read_all(texts, true, other, utc_offset)) {
        return !unread || fail_input(error,
                                     "expected a time such as 2026-01-05 10:00:00 or a Unix time, "
                                     "not \"%s\"",
                                     unread);
    }
    for (guint i = 0; !unread && i < texts->len; i++) {
        if (fabs((seconds[i] - seconds[0]) - (other[i] - other[0])) > 1) {
            return fail_input(error,
                              "\"%s\" is ambiguous: the day or the month may come first. Write "
                              "dates as 2026-01-05",
                              (const char *)texts->pdata[i]);
        }
    }
    memcpy(seconds, other, texts->len * sizeof *other);
    return true;
}

bool moment_has_date(double seconds)
{
    return seconds >= EARLIEST_UNIX_TIME;
}

char *moment_label(const char *text, double seconds)
{
    bool is_serial = !isnan(serial_days(text));
    if (!is_number(text) && !is_serial) {
        return g_strdup(text);
    }
    if (!moment_has_date(seconds)) {
        return g_strdup_printf("second %s", text);
    }
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)seconds);
    return g_date_time_format(time, is_serial ? "%F %T" : "%F %T UTC");
}
