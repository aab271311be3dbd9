#include "config/traffic/wording.h"

#include <string.h>

#define RECORDS "(?:rec|record|message|msg|event)s?(?:in)?"
#define STATISTIC "max|maximum|peak|p9\\d|mean|avg|average|median|last|lastnotnull|current"
#define PERIOD "s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?"

/* Patterns for a heading's letters and digits, in lower case, with "per" for a slash. */
static const char *const HEADINGS[HEADING_OTHER] = {
    [HEADING_TOPIC] = "^(kafka|redpanda|exported)?topic(name)?$",
    [HEADING_PARTITION] = "^(kafka|redpanda|exported)?partition(id|no|number)?$",
    /* A bare "messages" is a count, and a rate in bytes matches nothing. */
    [HEADING_RATE] = "^(?<before>" STATISTIC ")?(?:(?:value|trend)[a-z]?|rates?|[tmre]ps|"
                     "(?:rate)?" RECORDS "rate|"
                     "(?:value|rate|(?:value|rate)?" RECORDS "|(?<=.))"
                     "(?:per(?<period>" PERIOD ")|sec|second|(?<=s)s|(?<=in)s)|"
                     "(?<=.))(?<after>" STATISTIC ")?$",
    [HEADING_SERIES] =
        "^(series|field|metric|legend|labels?|facet|scope|tags)(name)?$|^(name|group)$",
    [HEADING_QUERY] = "^(query|expr|expression)$",
    [HEADING_TIME] =
        ("^(time|timestamp|date|datetime|ts)(utc|local|s|ms|seconds|per\\w+)?$|"
         "^fulllabel$"), /* CloudWatch names its series on a row with this above the times. */
    [HEADING_UNIT] = "^units?$",
};

/* Grafana's units of throughput, and the same in words. A lone "m" or "B" could be several things.
 */
static const char UNIT[] =
    "^(?:(?<multiplier>[kK]|M|Mil|G|Bil)(?![a-z]{2}/|ess|sg)\\s*)?(?i)(?:"
    "(?:" RECORDS "|evt|c|counts?|ops?|req|requests?|rd|wr|rows?|io)?\\s*(?:/|per\\b)\\s*"
    "(?<period>" PERIOD ")|(?:m|c|o|r|t|w|e|req|rec)p(?<short>[sm]))?$";

/* A unit at the end of a series' name: any in brackets, or one with a slash after a space. */
static const char NAME_AND_UNIT[] =
    "(?i)^(?<name>.+?)\\s*(?|[([](?<unit>[^][(){}]*(?:/|\\bper\\b)[^][(){}]*)[])]|"
    "\\s(?<unit>[a-z]+/(?:" PERIOD ")))$";

/* Bytes, lag, times and requests are never traffic. Nor is a sum over some unknown time. An offset
 * or a count is only once it is made a rate, though its name may say PerSec, as the broker's do. */
static const char NOT_A_RATE[] =
    "(?i)byte|(?<![a-z])(bits|[kmg]i?b|lag)(?![a-z])|offset_?lag|latency|(?<!per)_(seconds|ms)\\b|"
    "timems|"
    "(produce|fetch)_?request|increase|(?<![a-z])(delta|diff|as_count|sum_over_time|count_over_"
    "time)\\(|"
    "per_?sec_(sum|sample_?count)\\b|\\*\\s*[\\d.]*[02-9]|"
    "^(?!.*(rate|deriv|per_second\\()).*([_. ](total|count)\\b|incoming_?messages)|"
    "^(?!.*(rate|per_?(sec|min|hour)|deriv)).*(offset|size|[_.]total|[_.]count)";

/* Confluent Cloud's records are counted afresh each minute, so rate() makes nonsense of them. */
#define CONFLUENT_RECORDS "confluent.*(received|sent)_records"
static const char RATE_OF_A_GAUGE[] = "(?i)(rate|deriv)\\(.*" CONFLUENT_RECORDS;
static const char PER_MINUTE[] = "(?i)^(?!.*/\\s*60\\b).*(" CONFLUENT_RECORDS "|per[_ ]?min)";
static const char PER_HOUR[] = "(?i)^(?!.*/\\s*3600\\b).*per[_ ]?hour";

/* The labels whose values say what is measured, as the JMX exporter's `name` does. */
static const char DESCRIBING_LABEL[] =
    "(?i)^(__name__|name|metric(_?name)?|measure(ment)?|attribute|field|stat(istic)?|unit|type)$";

struct Wording {
    GRegex *headings[HEADING_OTHER];
    GRegex *unit;
    GRegex *label;
    GRegex *name_and_unit;
    GRegex *not_a_rate;
    GRegex *filters;
    GRegex *numbered[4];
};

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

Wording *wording_new(void)
{
    Wording *wording = g_new(Wording, 1);
    for (HeadingKind kind = 0; kind < HEADING_OTHER; kind++) {
        wording->headings[kind] = compile(HEADINGS[kind]);
    }
    wording->unit = compile(UNIT);
    wording->label = compile("\\b(\\w++)\\s*[=:]\\s*\"?([^\\s\",;{}]+)");
    wording->name_and_unit = compile(NAME_AND_UNIT);
    wording->not_a_rate = compile(NOT_A_RATE);
    wording->filters = compile("\\{[^}]*}|\\b\\w++\\s*=\\s*\\S+");
    /* The plainest form comes first, since a topic's own name may end in a "-p" or a dash. */
    wording->numbered[0] = compile("^(?<topic>.+)[-_:/. ](?<partition>\\d+)$");
    wording->numbered[1] =
        compile("(?i)^(?<topic>.+?)[-_:/.\\s#,|[(]{1,4}(?:p|partition)?[-=:#\\s]{0,3}"
                "(?<partition>\\d+)[])]?$");
    wording->numbered[2] = compile("^(?<partition>\\d+)[-_:/\\s|]{1,4}(?<topic>.+)$");
    wording->numbered[3] = compile("\\s(?<topic>[-.\\w]+?)[-_:/\\s]{1,3}(?<partition>\\d+)$");
    return wording;
}

void wording_free(Wording *wording)
{
    for (HeadingKind kind = 0; kind < HEADING_OTHER; kind++) {
        g_regex_unref(wording->headings[kind]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(wording->numbered); i++) {
        g_regex_unref(wording->numbered[i]);
    }
    g_regex_unref(wording->unit);
    g_regex_unref(wording->label);
    g_regex_unref(wording->name_and_unit);
    g_regex_unref(wording->not_a_rate);
    g_regex_unref(wording->filters);
    g_free(wording);
}

/* The first letter of a named group, in lower case; 0 if the group took no part. */
static char initial(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return (char)(text ? g_ascii_tolower(*text) : 0);
}

static double period_seconds(char letter)
{
    return letter == 's'   ? 1
           : letter == 'm' ? 60
           : letter == 'h' ? 3600
           : letter == 'd' ? 86400
                           : 0;
}

static Heading rate_heading(const GMatchInfo *match)
{
    g_autofree char *before = g_match_info_fetch_named(match, "before");
    g_autofree char *after = g_match_info_fetch_named(match, "after");
    const char *statistic = before && *before ? before : after ? after : "";
    Heading heading = {HEADING_RATE, period_seconds(initial(match, "period")), 0, false};
    bool is_peak = g_str_has_prefix(statistic, "max") || g_str_equal(statistic, "peak");
    heading.below_peak = *statistic && !is_peak;
    heading.preference = !*statistic         ? (heading.period > 1 ? 4 : 5)
                         : is_peak           ? 3
                         : *statistic == 'p' ? 2
                                             : !strchr("lc", *statistic);
    return heading;
}

Heading wording_heading(const Wording *wording, const char *text)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (g_ascii_isalnum(*at)) {
            g_string_append_c(letters, g_ascii_tolower(*at));
        } else if (*at == '/') {
            g_string_append(letters, "per"); /* Or msg/s would be a count, msgs. */
        }
    }
    for (HeadingKind kind = 0; letters->len > 0 && kind < HEADING_OTHER; kind++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(wording->headings[kind], letters->str, 0, &match)) {
            return kind == HEADING_RATE ? rate_heading(match) : (Heading){.kind = kind};
        }
    }
    return (Heading){.kind = HEADING_OTHER};
}

bool wording_unit(const Wording *wording, const char *text, RateUnit *unit, GError **error)
{
    *unit = (RateUnit){.multiplier = 1};
    g_autoptr(GMatchInfo) match = NULL;
    if (!*text) {
        return true;
    }
    if (!g_regex_match(wording->unit, text, 0, &match)) {
        return fail_input(error,
                          "\"%s\" is not a number of records in a time; expected a unit such as "
                          "msg/s or records/min, with or without K or M",
                          text);
    }
    char multiplier = initial(match, "multiplier");
    unit->multiplier = !multiplier ? 1 : multiplier == 'k' ? 1e3 : multiplier == 'm' ? 1e6 : 1e9;
    unit->period =
        period_seconds(initial(match, "period")) + period_seconds(initial(match, "short"));
    return true;
}

/* Most labels are left out, since a topic may well be called "lag-alerts". */
static char *words_of_metric(const Wording *wording, const char *text, const char *topic)
{
    g_autofree char *bare = g_regex_replace_literal(wording->filters, text, -1, 0, "", 0, NULL);
    g_autofree char *name = g_regex_escape_string(topic && !strchr(text, '{') ? topic : "", -1);
    g_autofree char *pattern = g_strconcat("^(.*)(?<![[:alnum:]])", name, "(?![[:alnum:]])", NULL);
    g_auto(GStrv) around = g_regex_split_simple(pattern, bare, G_REGEX_RAW, 0);
    g_autofree char *without_topic = g_strjoinv("", around);
    GString *words = g_string_new(*name ? without_topic : bare);
    /* rate() leaves a series no name, and then a label such as name="LogEndOffset" is of a rate. */
    g_string_prepend(words, words->len == 0 ? "rate" : "");
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(wording->label, text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *label = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        if (g_regex_match_simple(DESCRIBING_LABEL, label, 0, 0) && g_strcmp0(value, topic) != 0) {
            g_string_append_printf(words, " %s", value);
        }
    }
    return g_string_free(words, FALSE);
}

bool wording_metric(const Wording *wording, const char *text, const char *topic, double *period,
                    GError **error)
{
    g_autofree char *words = words_of_metric(wording, text, topic);
    *period = g_regex_match_simple(PER_MINUTE, words, 0, 0) ? 60
              : g_regex_match_simple(PER_HOUR, words, 0, 0) ? 3600
                                                            : 0;
    if (g_regex_match_simple(RATE_OF_A_GAUGE, words, 0, 0)) {
        return fail_input(error,
                          "%s takes the rate of what is a count for each minute already; export "
                          "the metric itself",
                          text);
    }
    return !g_regex_match(wording->not_a_rate, words, 0, NULL) ||
           fail_input(error,
                      "%s is not a rate of records per second; export " TRAFFIC_QUERY
                      ", or the same in your tool",
                      text);
}

static void read_labels(const Wording *wording, const char *name, char **topic, char **partition)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(wording->label, name, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *label = g_match_info_fetch(match, 1);
        HeadingKind kind = wording_heading(wording, label).kind;
        char **value = kind == HEADING_TOPIC ? topic : kind == HEADING_PARTITION ? partition : NULL;
        if (value && !*value) {
            *value = g_match_info_fetch(match, 2);
        }
    }
}

static void split_name(const Wording *wording, const Shape *shape, const char *name, char **topic,
                       char **partition)
{
    if (shape_find_topic(shape, name) >= 0) {
        *topic = g_strdup(name);
        return;
    }
    read_labels(wording, name, topic, partition);
    if (*topic) {
        return;
    }
    /* The first reading that names one of the shape's topics wins; failing that, the first. */
    for (size_t i = 0; i < G_N_ELEMENTS(wording->numbered); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(wording->numbered[i], name, 0, &match)) {
            continue;
        }
        g_autofree char *found = g_match_info_fetch_named(match, "topic");
        if (!*topic ||
            (shape_find_topic(shape, *topic) < 0 && shape_find_topic(shape, found) >= 0)) {
            g_free(*topic);
            g_free(*partition);
            *topic = g_steal_pointer(&found);
            *partition = g_match_info_fetch_named(match, "partition");
        }
    }
    *topic = *topic ? *topic : g_strdup(name);
}

SeriesName wording_series(const Wording *wording, const Shape *shape, const char *name)
{
    g_autoptr(GMatchInfo) match = NULL;
    bool has_unit = g_regex_match(wording->name_and_unit, name, 0, &match);
    g_autofree char *bare = has_unit ? g_match_info_fetch_named(match, "name") : g_strdup(name);
    SeriesName parts = {.unit = has_unit ? g_match_info_fetch_named(match, "unit") : g_strdup("")};
    split_name(wording, shape, bare, &parts.topic, &parts.partition);
    return parts;
}

void series_name_clear(SeriesName *name)
{
    g_free(name->topic);
    g_free(name->partition);
    g_free(name->unit);
}
