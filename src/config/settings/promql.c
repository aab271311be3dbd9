#include "config/settings/promql.h"

#include <string.h>

/* Once the spaces and the parts that change no figure are gone, this is all of a query. */
static const char QUERY[] =
    "^(?<outer>sum\\(max\\(|sum\\(sum\\(|max\\(sum\\(|sum\\(|max\\()?"
    "(?:(?<function>rate|irate|increase)\\()?(?<metric>[\\w:]+)(?:\\{(?<labels>[^}]*)})?"
    "(?:\\[(?<window>\\d+)(?<unit>[smh])])?\\)*$";
static const char IDLE_PARTS[] = "\\bor\\s+(on\\s*\\(\\s*\\)\\s*)?vector\\s*\\(\\s*0\\s*\\)|"
                                 "\\b(by|without)\\s*\\([^)]*\\)|\\bscalar\\b|\\s";

/* The names that kafka_exporter, kafka-lag-exporter, KMinion, Burrow, the JMX exporter and the
 * hosted services give. A client's own records-lag counts from what it has fetched, so is not here.
 */
static const char LAG[] = "(consumer_?group|consumer|burrow).*_lag(_sum|_offsets|_total)?$";
static const char NOT_COMMITTED_LAG[] = "records_lag|max_lag|time_lag|_seconds";
static const char SUMMED_LAG[] = "_sum$|sum_lag|topic_lag$|_total$";
static const char PRODUCED[] =
    "topic_partition_current_offset|partition_latest_offset|log_?end_?offset|"
    "high_water_mark|messages_?in";
static const char CONSUMED[] = "consumer_?group.*offset(_sum)?$|records_consumed_total";

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

/* A named group, or "" if it took no part. It is interned. */
static const char *part(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return g_intern_string(text ? text : "");
}

/* Only a list of names, or a pattern for all, can be told from the text alone. */
static bool read_topics(const char *labels, Trigger *trigger)
{
    g_autoptr(GRegex) filter = g_regex_new(
        "(?:^|,)(?:exported_)?topic(?:_name)?(?<operator>=~|=|!=|!~)([\"'])(?<value>.*?)\\2", 0, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(filter, labels, 0, &match)) {
        return true;
    }
    const char *value = part(match, "value");
    if (*part(match, "operator") == '!' || matches("^\\.[*+]$", value)) {
        return *part(match, "operator") == '=' || !*value;
    }
    g_autofree char *names = g_strdelimit(g_strdup(value), "|", ',');
    trigger->topic = g_intern_string(names);
    return matches("^[\\w.-]+(\\|[\\w.-]+)*$", value);
}

static bool recognise_rate(const GMatchInfo *match, Trigger *trigger)
{
    const char *metric = part(match, "metric");
    const char *function = part(match, "function");
    char unit = *part(match, "unit");
    double window = g_ascii_strtod(part(match, "window"), NULL) * (unit == 'h'   ? 3600
                                                                   : unit == 'm' ? 60
                                                                                 : 1);
    trigger->kind = matches(CONSUMED, metric) ? TRIGGER_CONSUMED : TRIGGER_PRODUCED;
    trigger->window = g_str_equal(function, "irate") ? 0 : window;
    trigger->period = g_str_equal(function, "increase") ? window : 1;
    return g_str_has_prefix(part(match, "outer"), "sum") && window > 0 &&
           (matches(CONSUMED, metric) || matches(PRODUCED, metric));
}

bool promql_recognise(const char *query, Trigger *trigger)
{
    g_autoptr(GRegex) idle = g_regex_new(IDLE_PARTS, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) form = g_regex_new(QUERY, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(idle, query, -1, 0, "", 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!bare || !g_regex_match(form, bare + strspn(bare, "("), 0, &match) ||
        matches("(^|,)partition", part(match, "labels")) ||
        !read_topics(part(match, "labels"), trigger)) {
        return false;
    }
    if (*part(match, "function")) {
        return recognise_rate(match, trigger);
    }
    const char *metric = part(match, "metric");
    const char *outer = part(match, "outer");
    bool is_sum = strstr(outer, "sum") || matches(SUMMED_LAG, metric);
    trigger->kind = is_sum ? TRIGGER_LAG : TRIGGER_WORST_LAG;
    return (is_sum || *outer) && matches(LAG, metric) && !matches(NOT_COMMITTED_LAG, metric);
}
