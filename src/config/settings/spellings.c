#include "config/settings/spellings.h"

#include <glib.h>
#include <string.h>

#include "config/yaml/values.h"
#include "protocol/client_choice.h"

/* How the text before a consumer's key may end, without its punctuation, from the lowest rank up.
 * The first row is for an application's own prefix, and the rest are those of Spring Boot, Spring
 * Cloud Stream, Connect, Streams, Quarkus and Micronaut. */
static const char *const PREFIXES[] = {
    "(kafka|consumer|listener)",
    "^(|kafka|springkafkaproperties|springcloudstreamkafkabinderconfiguration)$",
    "^((spring)?kafkaconsumer|consumer|kafkaconsumersdefault)$",
    "^(springkafkaconsumerproperties|consumeroverride|mainconsumer)$",
    "^(springcloudstreamkafkabinderconsumerproperties|mpmessagingincoming.+)$",
    "^springcloudstreamkafkabindings.+consumerconfiguration$",
};

/* A key after one of these is another client's, or the broker's own. */
static const char OTHERS[] = "producer|admin|outgoing|restoreconsumer|globalconsumer|zookeeper|"
                             "group(consumer|share|streams)?(min|max)?$";

/* Nothing but a Kafka consumer has these keys, so any prefix will do. */
static const char UNMISTAKABLE[] = "^(maxpoll|enableautocommit|autocommit)";

/* What only says where in a file a key is: a Quarkus profile, or the parts of a manifest. */
static const char PLACE[] =
    "^(%[\\w,-]+\\.|(items|spec|data|stringData|config|env|environment|services\\.[^.]+)\\.)+";

const SettingType THREADS_SETTING = {
    .key = "concurrency", .kind = SETTING_COUNT, .min = 1, .max = AB_MAX_MEMBERS};

/* Other programs' names for the clock's own settings. */
static const char *const ALIASES[][2] = {
    {"^minreadyseconds$", "min_ready_s"},
    {"terminationgraceperiodseconds$", "grace_s"},
    {"(kafka.*|consumer)concurrency$|numstreamthreads$", NULL},
};

static const struct {
    const char *name;
    double milliseconds;
} UNITS[] = {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 36e5}, {"d", 864e5}};

static char *substitute(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static char *squash(const char *name)
{
    g_autofree char *bare = substitute(PLACE, name, "");
    GString *letters = g_string_new(NULL);
    for (const char *at = bare; *at; at++) {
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
    if (g_regex_match_simple(OTHERS, prefix, 0, 0)) {
        return 0;
    }
    for (size_t i = G_N_ELEMENTS(PREFIXES); i-- > 0;) {
        if (g_regex_match_simple(PREFIXES[i], prefix, 0, 0)) {
            return (int)i + 1;
        }
    }
    return g_regex_match_simple(UNMISTAKABLE, key, 0, 0);
}

static char *key_in(const Client *client, const SettingType *type)
{
    char *own = client_takes_properties(client) ? client_option_lines(client, type->key, "") : NULL;
    return own ? own : g_strdup(type->key);
}

SettingSpelling spelling_of_setting(const char *name, const Client *client)
{
    g_autofree char *squashed = squash(name);
    bool is_duration = g_str_has_suffix(squashed, "interval");
    for (size_t i = 0; i < G_N_ELEMENTS(ALIASES); i++) {
        if (g_regex_match_simple(ALIASES[i][0], squashed, 0, 0)) {
            return (SettingSpelling){
                ALIASES[i][1] ? setting_named(ALIASES[i][1]) : &THREADS_SETTING, 1};
        }
    }
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        g_autofree char *own = key_in(client, type);
        g_autofree char *key = squash(own);
        int rank = rank_as(squashed, key);
        if (rank == 0 && g_str_has_suffix(key, "ms") && strstr(squashed, "kafkaconsumer") &&
            is_duration) {
            key[strlen(key) - strlen("ms")] = '\0'; /* Spring Boot's heartbeat-interval. */
            rank = rank_as(squashed, key);
        }
        if (rank > 0 && (strchr(type->key, '.') || g_ascii_strcasecmp(name, type->key) == 0)) {
            return (SettingSpelling){type, rank};
        }
    }
    return (SettingSpelling){0};
}

bool spelling_is_springs(const char *name)
{
    return g_regex_match_simple("(^|\\.)spring[._](kafka|cloud[._]stream)", name, G_REGEX_CASELESS,
                                0);
}

bool spelling_is_a_choice(const char *name)
{
    g_autofree char *squashed = squash(name);
    return rank_as(squashed, "partitionassignmentstrategy") ||
           rank_as(squashed, "groupinstanceid") || rank_as(squashed, "groupprotocol") ||
           rank_as(squashed, "groupremoteassignor") ||
           g_regex_match_simple("^(replicas|tasksmax|strategyrollingupdatemax.*)$", squashed, 0, 0);
}

char *spelling_plain_value(const char *value, const SettingType *type)
{
    g_autofree char *bare = substitute("\\h+#.*|[\"'\\x{A0}]|[,;]$", value, "");
    g_autofree char *fallback = substitute("^\\$\\{[\\w.-]+:-?(.*)\\}$", g_strstrip(bare), "\\1");
    if (type->kind != SETTING_MILLISECONDS ||
        !g_regex_match_simple("(?i)^(P?T?\\d+(\\.\\d+)?(ms|[smhd]))+$", fallback, 0, 0)) {
        return g_steal_pointer(&fallback);
    }
    double total = 0;
    for (char *at = fallback; *at;) {
        double count = g_ascii_strtod(at + strspn(at, "PTpt"), &at);
        size_t unit = 0;
        while (unit + 1 < G_N_ELEMENTS(UNITS) &&
               g_ascii_strncasecmp(at, UNITS[unit].name, strlen(UNITS[unit].name)) != 0) {
            unit++;
        }
        total += count * UNITS[unit].milliseconds;
        at += strlen(UNITS[unit].name);
    }
    return g_strdup_printf("%.0f", total);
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
