#include "config/settings/spellings.h"

#include <glib.h>
#include <string.h>

#include "config/yaml/values.h"

/* What may stand before a consumer's key, without its punctuation, from the lowest rank up. They
 * are those of Spring Boot, Spring Cloud Stream, Connect, Streams, Quarkus and Micronaut. */
static const char *const PREFIXES[] = {
    "^(|kafka|springkafkaproperties|springcloudstreamkafkabinderconfiguration)$",
    "^((spring)?kafkaconsumer|consumer|kafkaconsumersdefault)$",
    "^(springkafkaconsumerproperties|consumeroverride|mainconsumer)$",
    "^(springcloudstreamkafkabinderconsumerproperties|mpmessagingincoming.+)$",
    "^springcloudstreamkafkabindings.+consumerconfiguration$",
};

static const struct {
    const char *name;
    double milliseconds;
} UNITS[] = {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 36e5}, {"d", 864e5}};

static char *squash(const char *name)
{
    GString *letters = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (g_ascii_isalnum(*at)) {
            g_string_append_c(letters, g_ascii_tolower(*at));
        }
    }
    return g_string_free(letters, FALSE);
}

/* 0 unless the name is the key after one of the prefixes. */
static int rank_as(const char *squashed, const char *key)
{
    if (!g_str_has_suffix(squashed, key)) {
        return 0;
    }
    g_autofree char *prefix = g_strndup(squashed, strlen(squashed) - strlen(key));
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        if (g_regex_match_simple(PREFIXES[i], prefix, 0, 0)) {
            return (int)i + 1;
        }
    }
    return 0;
}

/* librdkafka's own metadata.max.age.ms only says when its cache expires. */
static const char *key_in(const Client *client, const SettingType *type)
{
    bool is_refresh =
        client->stepping == STEPS_AS_LIBRDKAFKA && g_str_equal(type->key, "metadata.max.age.ms");
    return is_refresh ? "topic.metadata.refresh.interval.ms" : type->key;
}

SettingSpelling spelling_of_setting(const char *name, const Client *client)
{
    g_autofree char *squashed = squash(name);
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        g_autofree char *key = squash(key_in(client, type));
        int rank = rank_as(squashed, key);
        if (rank == 0 && g_str_has_suffix(key, "intervalms") &&
            g_str_has_prefix(squashed, "springkafkaconsumer")) {
            key[strlen(key) - strlen("ms")] = '\0'; /* Spring Boot's heartbeat-interval. */
            rank = rank_as(squashed, key);
        }
        if (rank > 0) {
            return (SettingSpelling){type, rank};
        }
    }
    return (SettingSpelling){0};
}

bool spelling_is_springs(const char *name)
{
    return g_regex_match_simple("^spring[._](kafka|cloud[._]stream)", name, G_REGEX_CASELESS, 0);
}

bool spelling_is_a_choice(const char *name)
{
    g_autofree char *squashed = squash(name);
    return rank_as(squashed, "partitionassignmentstrategy") ||
           rank_as(squashed, "groupinstanceid") || rank_as(squashed, "groupprotocol") ||
           rank_as(squashed, "groupremoteassignor");
}

static char *substitute(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *spelling_plain_value(const char *value, const SettingType *type)
{
    g_autofree char *bare = substitute("\\h+#.*|[\"'\\x{A0}]|[,;]$", value, "");
    g_autofree char *fallback = substitute("^\\$\\{[\\w.-]+:-?(.*)\\}$", g_strstrip(bare), "\\1");
    char *plain = substitute("^PT(\\d)", fallback, "\\1");
    char *unit = NULL;
    guint64 count = g_ascii_strtoull(plain, &unit, 10);
    bool may_have_unit = type->kind == SETTING_MILLISECONDS && g_ascii_isdigit(*plain);
    for (size_t i = 0; may_have_unit && i < G_N_ELEMENTS(UNITS); i++) {
        if (g_ascii_strcasecmp(unit, UNITS[i].name) == 0) {
            g_free(plain);
            return g_strdup_printf("%.0f", (double)count * UNITS[i].milliseconds);
        }
    }
    return plain;
}

bool spelling_read_value(const Node *node, const SettingType *type, double *number, GError **error)
{
    if (type->kind == SETTING_NUMBER) {
        return value_number(node, node->text, type->min, type->max, number, error);
    }
    if (type->kind == SETTING_VERSION) {
        *number = g_ascii_strtod(node->text, NULL);
        return g_regex_match_simple("^[0-9]{1,2}(\\.[0-9]+){0,2}$", node->text, 0, 0) ||
               node_fail(node, error, "expected a release such as 4.1.1, not \"%s\"", node->text);
    }
    int word = 0;
    int64_t whole = 0;
    bool read =
        type->kind == SETTING_WORD
            ? value_choice(node, node->text, "value", type->words, &word, error)
            : value_whole(node, node->text, (int64_t)type->min, (int64_t)type->max, &whole, error);
    *number = type->kind == SETTING_WORD ? word : (double)whole;
    return read;
}
