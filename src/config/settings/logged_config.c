#include "config/settings/logged_config.h"

#include <string.h>

#define HEADING "ConsumerConfig values"
#define KEY "[a-z][a-z0-9]*(?:\\.[a-z0-9]+)+"

enum {
    /* Other threads and containers may log in the middle of a consumer's values. */
    MAX_FOREIGN_LINES = 20,
};

/* What log shippers make of a newline, a tab or a colour: JSON's escapes, and syslog's. */
static const char ESCAPES[] =
    "(?:\\x1B|\\\\u001[bB]|#033)\\[[0-9;]*m|\\\\+[nrt]|#01[125]|\\x{A0}|\\x{200B}";
static const char PAIR[] = "(?<![\\w.-])(" KEY ")\\h+=(?:\\h+(?!" KEY "\\h+=)([^\\s\"]*)|(?!\\S))";

/* A key that follows a log's prefix would not be seen by a reader of properties. */
static const char PREFIXED_PAIR[] = "^\\h*[^#!\\s][^=\\n]*\\h(?:session|max\\.poll)\\.[a-z.]+ = ";

bool logged_config_is_in(const char *text)
{
    return g_regex_match_simple("Config values:|" HEADING, text, 0, 0) ||
           g_regex_match_simple(PREFIXED_PAIR, text, G_REGEX_MULTILINE, 0);
}

static const Property *find(const GArray *properties, const char *name)
{
    for (guint i = 0; i < properties->len; i++) {
        if (g_str_equal(g_array_index(properties, Property, i).name, name)) {
            return &g_array_index(properties, Property, i);
        }
    }
    return NULL;
}

/* Returns whether the line has any. A shipper may have put all of them on one line. */
static bool add_pairs(GArray *consumer, const GRegex *pair, const char *line, int number)
{
    g_autoptr(GMatchInfo) match = NULL;
    bool any = g_regex_match(pair, line, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        properties_add(consumer, number, name, value ? value : "");
    }
    return any;
}

/* Confluent's builds, such as 7.5.0-ccs, are numbered otherwise, and are passed over. */
static void add_release(GArray *consumer, const char *line, int number)
{
    const char *at = strstr(line, "Kafka version");
    if (!at || find(consumer, "client_version")) {
        return;
    }
    g_autoptr(GRegex) release =
        g_regex_new("^Kafka version ?: (\\d+\\.\\d+)[\\d.]*+(?!-c)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(release, at, 0, &match)) {
        g_autofree char *value = g_match_info_fetch(match, 1);
        properties_add(consumer, number, "client_version", value);
    }
}

static bool is_in_no_group(const GArray *consumer)
{
    const Property *group = find(consumer, "group.id");
    return group && (!*group->value || g_str_equal(group->value, "null"));
}

static void drop_strays(GPtrArray *consumers)
{
    for (guint i = consumers->len; i-- > 0;) {
        if (((const GArray *)consumers->pdata[i])->len == 0) {
            g_ptr_array_remove_index(consumers, i);
        }
    }
    for (guint i = consumers->len; i-- > 0 && consumers->len > 1;) {
        if (is_in_no_group(consumers->pdata[i])) {
            g_ptr_array_remove_index(consumers, i);
        }
    }
}

GPtrArray *logged_config_parse(const char *text)
{
    GPtrArray *consumers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GRegex) escapes = g_regex_new(ESCAPES, 0, 0, NULL);
    g_autoptr(GRegex) pair = g_regex_new(PAIR, 0, 0, NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text, G_REGEX_RAW, 0);
    bool has_headings = strstr(text, "Config values") != NULL;
    GArray *latest = NULL;
    int patience = 0; /* The lines without a pair that may still pass before the values are over. */
    for (int i = 0; lines[i]; i++) {
        g_autofree char *line = g_regex_replace_literal(escapes, lines[i], -1, 0, " ", 0, NULL);
        if (strstr(line, HEADING) || (!has_headings && !latest)) {
            latest = properties_new();
            g_ptr_array_add(consumers, latest);
            patience = has_headings ? MAX_FOREIGN_LINES : G_MAXINT;
        } else if (strstr(line, "Config values")) {
            patience = 0; /* A producer's or an admin client's follow. */
        }
        if (patience > 0) {
            patience -= !add_pairs(latest, pair, line, i + 1) && *g_strstrip(line);
        }
        if (latest && latest->len > 0) {
            add_release(latest, line, i + 1);
        }
    }
    drop_strays(consumers);
    return consumers;
}
