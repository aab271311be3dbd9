#include "io/properties.h"

#include <jansson.h>
#include <string.h>

static void property_clear(void *property)
{
    g_free(((Property *)property)->name);
    g_free(((Property *)property)->value);
}

GArray *properties_new(void)
{
    GArray *properties = g_array_new(FALSE, FALSE, sizeof(Property));
    g_array_set_clear_func(properties, property_clear);
    return properties;
}

void properties_add(GArray *properties, int line, const char *name, const char *value)
{
    Property property = {line, g_strdup(name), g_strdup(value)};
    g_array_append_val(properties, property);
}

/* The line at `*at` and those that a backslash joins to it. */
static char *take_line(char ***at)
{
    GString *line = g_string_new(NULL);
    for (bool continued = true; continued && **at; ++*at) {
        g_string_append(line, g_strstrip(**at));
        size_t slashes = 0;
        while (slashes < line->len && line->str[line->len - 1 - slashes] == '\\') {
            slashes++;
        }
        continued = slashes % 2 && !strchr("#!", line->str[0]);
        g_string_truncate(line, line->len - continued);
    }
    return g_string_free(line, FALSE);
}

static gboolean append_unescaped(const GMatchInfo *match, GString *result, G_GNUC_UNUSED void *data)
{
    g_autofree char *escape = g_match_info_fetch(match, 0);
    if (escape[1] != 'u' && !strchr("tnrf", escape[1])) {
        g_string_append(result, escape + 1);
        return FALSE;
    }
    /* JSON has the rest of Java's escapes, with its pairs of surrogates. */
    g_autofree char *quoted = g_strdup_printf("\"%s\"", escape);
    json_auto_t *text = json_loads(quoted, JSON_DECODE_ANY, NULL);
    g_string_append(result, text ? json_string_value(text) : escape);
    return FALSE;
}

static char *fetch_unescaped(const GMatchInfo *match, int group, const GRegex *escape)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return g_regex_replace_eval(escape, text, -1, 0, 0, append_unescaped, NULL, NULL);
}

GArray *properties_parse(const char *text)
{
    GArray *properties = properties_new();
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text, G_REGEX_RAW, 0);
    g_autoptr(GRegex) entry =
        g_regex_new("^((?:[^\\s=:\\\\]++|\\\\.)++)(?:\\s*[=:]\\s*|\\s+)(.*)$", 0, 0, NULL);
    g_autoptr(GRegex) escape = g_regex_new("(\\\\u[[:xdigit:]]{4})+|\\\\.", 0, 0, NULL);
    for (char **at = lines; *at;) {
        int number = (int)(at - lines) + 1;
        g_autofree char *line = take_line(&at);
        g_autoptr(GMatchInfo) match = NULL;
        if (strchr("#!", *line)) {
            continue;
        }
        if (g_regex_match(entry, line, 0, &match)) {
            g_autofree char *name = fetch_unescaped(match, 1, escape);
            g_autofree char *value = fetch_unescaped(match, 2, escape);
            properties_add(properties, number, name, value);
        } else {
            properties_add(properties, number, "", line);
        }
    }
    return properties;
}

/* Every real name has a dot, or is one of a few words. */
bool property_name_is_plain(const char *name)
{
    return g_regex_match_simple("^([a-z][a-z0-9_-]*([.[][\\w\\]-]+)+|acks|retries|debug)$", name, 0,
                                0);
}
