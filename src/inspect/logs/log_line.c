#include "inspect/logs/log_line.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "sim/workload/rate_series.h"

#define MONTHS "JanFebMarAprMayJunJulAugSepOctNovDec"
#define MONTH "(?<name>Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"

enum {
    LEAP_YEAR = 2000, /* For a date that has none. */
};

static const char TIME[] =
    "(?:%\\d\\||\"(?:ts|time|timestamp)\": ?)(?<epoch>\\d{10}(?:\\d{3})?(?:\\.\\d+)?)|"
    "(?<![\\d:.])(?:(?:(?<year>\\d{4})[-/](?<month>\\d\\d)[-/](?<day>\\d\\d)|" MONTH
    " +(?<day>\\d\\d?)(?:, (?<year>\\d{4}))?)[T ]+)?"
    "(?<hour>\\d\\d?):(?<minute>\\d\\d):(?<second>\\d\\d(?:[.,]\\d+)?)(?: "
    "?(?<half>[AP])M\\b|(?<zone>[-+]\\d\\d):?(?<zone_minutes>\\d\\d))?";

/* As kubectl logs --prefix, Docker Compose, stern and shippers that write JSON give it. */
static const char POD[] = "^\\[pod/(?<it>[^/\\]]+)|^(?<it>[\\w.-]+) +\\| |^(?:[a-z][\\w-]* "
                          ")?(?<it>[a-z][a-z\\d-]*-(?:[a-z\\d]{5}|\\d+)) [a-z][\\w-]* |"
                          "\"(?:pod|pod_name|podName|pod\\.name)\": ?\"(?<it>[^\"]+)";

static const char CLIENT[] = "clientId=(?<it>[^\\s,\\]]+)|\\|(?<it>[^|\\s]*#consumer-\\d+)\\|";

static const char GROUP[] =
    "groupId=(?<it>[^\\],]+)[\\],]|\\[Group(?:Id)?[ =](?<it>[^\\]]+)\\]|\"group(?:Id)?\": "
    "?\"(?<it>[^\"]+)|[;,] group: (?<it>[^\\s,]+)";

/* NULL unless it matches. */
static GMatchInfo *search(GRegex **compiled, const char *pattern, const char *line)
{
    if (!*compiled) {
        *compiled =
            g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_DUPNAMES, 0, NULL);
    }
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(*compiled, line, 0, &match) ? g_steal_pointer(&match) : NULL;
}

char *match_named(const GMatchInfo *match, const char *name)
{
    int start = -1;
    bool took_part = match && g_match_info_fetch_named_pos(match, name, &start, NULL) && start >= 0;
    return took_part ? g_match_info_fetch_named(match, name) : NULL;
}

static double number_named(const GMatchInfo *match, const char *name, double otherwise)
{
    g_autofree char *text = match_named(match, name);
    return text ? g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL) : otherwise;
}

static double seconds_in_day(const GMatchInfo *match)
{
    g_autofree char *half = match_named(match, "half");
    double hour = number_named(match, "hour", 0);
    double zone = number_named(match, "zone", 0);
    hour = half ? fmod(hour, 12) + 12 * (*half == 'P') : hour;
    return 3600 * (hour - zone) +
           60 * (number_named(match, "minute", 0) -
                 copysign(number_named(match, "zone_minutes", 0), zone)) +
           number_named(match, "second", 0);
}

double log_line_time(const char *line, double previous)
{
    static GRegex *compiled;
    g_autoptr(GMatchInfo) match = search(&compiled, TIME, line);
    double epoch = number_named(match, "epoch", NAN);
    if (!match || !isnan(epoch)) {
        return epoch > 1e11 ? epoch / 1000 : epoch;
    }
    g_autofree char *name = match_named(match, "name");
    int month =
        name ? (int)(strstr(MONTHS, name) - MONTHS) / 3 + 1 : (int)number_named(match, "month", 0);
    g_autoptr(GDateTime) day =
        g_date_time_new_utc((int)number_named(match, "year", LEAP_YEAR), month,
                            (int)number_named(match, "day", 0), 0, 0, 0);
    double seconds = seconds_in_day(match);
    return seconds + (day               ? (double)g_date_time_to_unix(day)
                      : isnan(previous) ? 0
                                        : DAY_SECONDS * round((previous - seconds) / DAY_SECONDS));
}

static char *find_it(GRegex **compiled, const char *pattern, const char *line)
{
    g_autoptr(GMatchInfo) match = search(compiled, pattern, line);
    return match_named(match, "it");
}

char *log_line_pod(const char *line)
{
    static GRegex *compiled;
    return find_it(&compiled, POD, line);
}

char *log_line_client(const char *line)
{
    static GRegex *compiled;
    return find_it(&compiled, CLIENT, line);
}

char *log_line_group(const char *line)
{
    static GRegex *compiled;
    return find_it(&compiled, GROUP, line);
}
