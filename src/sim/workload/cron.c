#include "sim/workload/cron.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define SECONDS_SEARCHED (5 * 366 * 86400.0) /* As far as KEDA's library looks. */

static const struct {
    const char *noun;
    int lowest;
    int highest;
    const char *names; /* Of three letters each, from the lowest value up. */
} FIELDS[CRON_FIELD_COUNT] = {
    {"minute", 0, 59, ""},
    {"hour", 0, 23, ""},
    {"day", 1, 31, ""},
    {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {"weekday", 0, 6, "sunmontuewedthufrisat"},
};

/* -1 for a text that is no value of the field. */
static int value_of(const char *text, CronField field)
{
    const char *names = FIELDS[field].names;
    for (size_t i = 0; strlen(text) == 3 && names[3 * i]; i++) {
        if (g_ascii_strncasecmp(text, names + 3 * i, 3) == 0) {
            return FIELDS[field].lowest + (int)i;
        }
    }
    guint64 value = 0;
    return g_ascii_string_to_unsigned(text, 10, FIELDS[field].lowest, FIELDS[field].highest, &value,
                                      NULL)
               ? (int)value
               : -1;
}

/* Reads "*", "5" or "1-5", each of which may have a step after a slash. */
static bool read_range(const char *text, CronField field, uint64_t *allowed, bool *is_any)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    guint64 step = 1;
    if (!halves[0] || !*halves[0] ||
        (halves[1] && !g_ascii_string_to_unsigned(halves[1], 10, 1, G_MAXINT16, &step, NULL))) {
        return false;
    }
    g_auto(GStrv) ends = g_strsplit(halves[0], "-", 2);
    bool is_star = g_str_equal(halves[0], "*") || g_str_equal(halves[0], "?");
    int first = is_star ? FIELDS[field].lowest : value_of(ends[0], field);
    int last = ends[1]                ? value_of(ends[1], field)
               : is_star || halves[1] ? FIELDS[field].highest
                                      : first;
    for (int value = first; first >= 0 && value <= last; value += (int)step) {
        *allowed |= UINT64_C(1) << value;
    }
    *is_any |= is_star && step == 1;
    return first >= 0 && first <= last;
}

bool cron_parse(const char *text, CronSchedule *schedule, GError **error)
{
    g_auto(GStrv) fields = g_regex_split_simple("\\s+", text, G_REGEX_RAW, 0);
    if (g_strv_length(fields) != CRON_FIELD_COUNT) {
        return fail_input(error, "expected a schedule of five fields, such as \"0 8 * * 1-5\"");
    }
    *schedule = (CronSchedule){0};
    bool is_any[CRON_FIELD_COUNT] = {false};
    for (CronField field = 0; field < CRON_FIELD_COUNT; field++) {
        g_auto(GStrv) ranges = g_strsplit(fields[field], ",", -1);
        for (char **range = ranges; *range; range++) {
            if (!read_range(*range, field, &schedule->allowed[field], &is_any[field])) {
                return fail_input(error, "expected a %s from %d to %d, or a range, not \"%s\"",
                                  FIELDS[field].noun, FIELDS[field].lowest, FIELDS[field].highest,
                                  *range);
            }
        }
    }
    schedule->either_day = !is_any[CRON_DAY] && !is_any[CRON_WEEKDAY];
    return true;
}

static bool allows(const CronSchedule *schedule, CronField field, int value)
{
    return schedule->allowed[field] >> value & 1;
}

double cron_next(const CronSchedule *schedule, GTimeZone *zone, double after)
{
    gint64 time = 60 * ((gint64)floor(after / 60) + 1);
    while ((double)time < after + SECONDS_SEARCHED) {
        int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time);
        time_t local = time + g_time_zone_get_offset(zone, interval);
        struct tm clock;
        gmtime_r(&local, &clock);
        bool day = allows(schedule, CRON_DAY, clock.tm_mday);
        bool weekday = allows(schedule, CRON_WEEKDAY, clock.tm_wday);
        bool in_hour = (schedule->either_day ? day || weekday : day && weekday) &&
                       allows(schedule, CRON_MONTH, clock.tm_mon + 1) &&
                       allows(schedule, CRON_HOUR, clock.tm_hour);
        if (in_hour && allows(schedule, CRON_MINUTE, clock.tm_min)) {
            return (double)time;
        }
        time += in_hour ? 60 : 60 * (gint64)(60 - clock.tm_min);
    }
    return INFINITY;
}

/* GLib would also take an offset or the path of a file, which KEDA does not. */
GTimeZone *cron_zone_named(const char *name)
{
    static GData *known;
    GTimeZone *zone = g_datalist_get_data(&known, name);
    if (!zone && g_regex_match_simple("^[A-Za-z][\\w/+-]*$", name, G_REGEX_RAW, 0)) {
        zone = g_time_zone_new_identifier(name);
        g_datalist_set_data(&known, name, zone);
    }
    return zone;
}
