#include "config/settings/settings_file.h"

#include <string.h>

#include "config/settings/spellings.h"
#include "config/yaml/document.h"
#include "io/files.h"
#include "io/properties.h"
#include "io/words.h"

enum {
    MAX_FILE_BYTES = 32 << 20,
    MAX_KEYS_NAMED = 300,
    MAX_NAME_BYTES = 200,
};

/* Where one setting was found. */
typedef struct {
    const Property *property;
    int rank;
    double written;
} SettingSource;

typedef struct {
    const char *path;
    const Client *client;
    bool may_repeat;     /* In plain properties, a key's last value is the one that counts. */
    GHashTable *sources; /* A SettingSource for each SettingType. */
    GPtrArray *unused;   /* These three are of names. */
    GPtrArray *choices;
    GPtrArray *variables;
    int nameless_lines;
    bool is_springs;
    double connect_commits; /* If the file is of a Connect sink, the seconds between its commits. */
    bool has_profiles;
} FileReading;

/* The "ConsumerConfig values:" that a Java consumer logs when it starts. */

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

/* Whether the text has such values, with or without their heading. */
static bool logged_config_is_in(const char *text)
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

/* An array of Properties for each consumer in the log. Those that are in no group are left out, if
 * any is in one. The client's release, if it was logged, is added as client_version. */
static GPtrArray *logged_config_parse(const char *text)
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

static bool has_extension(const char *path, const char *pattern)
{
    const char *dot = strrchr(path, '.');
    return dot && g_regex_match_simple(pattern, dot, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool settings_file_is(const char *path, const char *text)
{
    return !has_extension(path, "^.ya?ml$") &&
           (has_extension(path, "^.properties$") || strstr(text, "ConsumerConfig values"));
}

static void flatten(const Node *node, const char *name, GArray *properties)
{
    if (node->kind != NODE_MAP) {
        properties_add(properties, node->line, name, node->text);
    }
    for (guint i = 0; node->kind == NODE_MAP && i < node_size(node); i++) {
        const Node *entry = node_item(node, i);
        bool needs_dot = *name && *entry->key != '[';
        g_autofree char *longer = g_strconcat(name, needs_dot ? "." : "", entry->key, NULL);
        flatten(entry, longer, properties);
    }
}

static GArray *parse_yaml(const char *path, const char *text, GError **error)
{
    g_autoptr(Document) document = document_parse_secret(path, text, error);
    if (!document) {
        return NULL;
    }
    GArray *properties = properties_new();
    for (guint i = 0; i < node_size(document->root); i++) {
        flatten(node_item(document->root, i), "", properties);
    }
    return properties;
}

/* An array of Properties for each consumer that the file describes. */
static GPtrArray *parse(FileReading *reading, const char *text, GError **error)
{
    if (logged_config_is_in(text)) {
        return logged_config_parse(text);
    }
    bool is_yaml = has_extension(reading->path, "^.(ya?ml|json)$");
    GArray *properties = is_yaml ? parse_yaml(reading->path, text, error) : properties_parse(text);
    if (!properties) {
        return NULL;
    }
    reading->has_profiles =
        g_regex_match_simple("\\bon-profile\\b|.\\R#?---\\s+\\S", text, G_REGEX_RAW, 0);
    reading->may_repeat = !reading->has_profiles;
    GPtrArray *consumers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(consumers, properties);
    return consumers;
}

static bool is_printable(const char *name)
{
    return strlen(name) <= MAX_NAME_BYTES &&
           (property_name_is_plain(name) ||
            g_regex_match_simple("^([A-Z]+(_[A-Z]+)+|client_version)$", name, 0, 0));
}

static void add_name(GPtrArray *names, const char *name)
{
    if (names->len < MAX_KEYS_NAMED &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        g_ptr_array_add(names, g_strdup(name));
    }
}

static void note_unused(FileReading *reading, const Property *property)
{
    if (!is_printable(property->name)) {
        reading->nameless_lines++;
        return;
    }
    bool is_set = *property->value && !g_str_equal(property->value, "null");
    add_name(is_set && spelling_is_a_choice(property->name) ? reading->choices : reading->unused,
             property->name);
}

static bool fail_value(const FileReading *reading, const Property *property,
                       const SettingType *type, GError **error)
{
    g_autofree char *expected = type->words ? g_strjoinv(" or ", (char **)type->words)
                                : type->kind == SETTING_VERSION
                                    ? g_strdup("a release such as 4.1.1")
                                    : g_strdup_printf("a number from %.0f to %.0f, with no "
                                                      "thousands separators",
                                                      type->min, type->max);
    return fail_input(error, "%s:%d: %s: expected %s%s", reading->path, property->line, type->key,
                      expected,
                      strstr(property->value, "${") ? "; write the variable's value here" : "");
}

/* Fails where two values have an equal claim to one setting. */
static bool record_source(FileReading *reading, const SettingType *type, SettingSource source,
                          GError **error)
{
    const SettingSource *earlier = g_hash_table_lookup(reading->sources, type);
    if (earlier && earlier->rank == source.rank && earlier->written != source.written &&
        !(reading->may_repeat && g_str_equal(earlier->property->name, source.property->name))) {
        return fail_input(error,
                          "%s:%d: %s is %.15g here, but %.15g on line %d; keep only the lines of "
                          "one consumer or profile",
                          reading->path, source.property->line, type->key, source.written,
                          earlier->written, earlier->property->line);
    }
    bool is_outranked = earlier && earlier->rank > source.rank;
    if (earlier && earlier->rank != source.rank) {
        note_unused(reading, is_outranked ? source.property : earlier->property);
    }
    if (!is_outranked) {
        g_hash_table_insert(reading->sources, (void *)type, g_memdup2(&source, sizeof source));
    }
    return true;
}

/* Connect turns the client's own commits off, which does not mean that it commits every batch. */
static void look_for_connect(FileReading *reading, const Property *property)
{
    double flush_ms = g_str_equal(property->name, "offset.flush.interval.ms")
                          ? g_ascii_strtod(property->value, NULL)
                          : 0;
    if (flush_ms >= 1 && flush_ms <= INT32_MAX) {
        reading->connect_commits = flush_ms / 1000;
    } else if (reading->connect_commits == 0 &&
               (g_str_equal(property->name, "connector.class") ||
                g_str_has_prefix(property->value, "connector-consumer-"))) {
        reading->connect_commits = CONNECT_COMMIT_INTERVAL_S;
    }
}

static bool read_property(FileReading *reading, const Property *property, GError **error)
{
    look_for_connect(reading, property);
    reading->is_springs |= spelling_is_springs(property->name);
    SettingSpelling spelling = spelling_of_setting(property->name, reading->client);
    if (!spelling.type) {
        /* A setting after a list's dash or an "export" would be lost among the unused lines. */
        g_autofree char *word = g_strndup(property->value, strcspn(property->value, "=: \t"));
        const SettingType *hidden = property_name_is_plain(property->name)
                                        ? NULL
                                        : spelling_of_setting(word, reading->client).type;
        note_unused(reading, property);
        return !hidden || fail_input(error, "%s:%d: expected a line of the form %s=VALUE",
                                     reading->path, property->line, hidden->key);
    }
    g_autofree char *text = spelling_plain_value(property->value, spelling.type);
    Node value = node_from_flag(spelling.type->key, text);
    SettingSource source = {.property = property, .rank = spelling.rank};
    if (!spelling_read_value(&value, spelling.type, &source.written, NULL)) {
        return fail_value(reading, property, spelling.type, error);
    }
    if (strstr(property->value, "${")) {
        add_name(reading->variables, spelling.type->key);
    }
    return record_source(reading, spelling.type, source, error);
}

static void note_names(GPtrArray *notes, const char *path, const char *lead, const GPtrArray *names)
{
    if (names->len > 0) {
        g_autofree char *list = words_list(names, names->len);
        words_add(notes, "%s: %s: %s%s", path, lead, list,
                  names->len >= MAX_KEYS_NAMED ? ", and perhaps more" : "");
    }
}

static void apply(const FileReading *reading, Settings *settings, GPtrArray *notes)
{
    g_autoptr(GPtrArray) used = words_new();
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        const SettingSource *source = g_hash_table_lookup(reading->sources, type);
        if (source) {
            settings_set(settings, type, source->written);
            g_autofree char *value = settings_text(settings, type);
            words_add(used, "%s=%s", type->key, value);
        } else if (reading->is_springs && g_str_equal(type->key, "enable.auto.commit")) {
            settings_set(settings, type, false);
            words_add(used, "%s=false (Spring's default)", type->key);
        }
    }
    if (reading->connect_commits > 0) {
        settings->auto_commit = true;
        settings->auto_commit_interval = reading->connect_commits;
        words_add(used, "a commit every %g s (Connect's own, whatever the client's are)",
                  reading->connect_commits);
    }
    if (used->len == 0) {
        words_add(used, "nothing, so every setting keeps its default");
    }
    const char *path = reading->path;
    note_names(notes, path, "used", used);
    if (reading->has_profiles) {
        words_add(notes, "%s: read as if all its profiles were active", path);
    }
    note_names(notes, path, "took the default of a variable for", reading->variables);
    note_names(notes, path, "not used, since the config gives the assignor and the membership",
               reading->choices);
    note_names(notes, path, "not used", reading->unused);
    if (reading->nameless_lines > 0) {
        words_add(notes, "%s: not used: %s with no Kafka key", path,
                  amount_of(reading->nameless_lines, "line").text);
    }
}

static bool read_consumers(FileReading *reading, const GPtrArray *consumers, GError **error)
{
    for (guint c = 0; c < consumers->len; c++) {
        const GArray *properties = consumers->pdata[c];
        for (guint i = 0; i < properties->len; i++) {
            if (!read_property(reading, &g_array_index(properties, Property, i), error)) {
                return false;
            }
        }
    }
    return g_hash_table_size(reading->sources) + reading->unused->len + reading->choices->len > 0 ||
           fail_input(error,
                      "%s has no consumer's settings; expected lines such as "
                      "max.poll.records=500, or a log with \"ConsumerConfig values:\"",
                      reading->path);
}

bool settings_file_read(const char *path, Settings *settings, GPtrArray *notes, GError **error)
{
    g_autoptr(GHashTable) sources = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) unused = words_new();
    g_autoptr(GPtrArray) choices = words_new();
    g_autoptr(GPtrArray) variables = words_new();
    FileReading reading = {.path = path,
                           .client = settings->client,
                           .sources = sources,
                           .unused = unused,
                           .choices = choices,
                           .variables = variables};
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, error);
    g_autoptr(GPtrArray) consumers = text ? parse(&reading, text, error) : NULL;
    if (!consumers || !read_consumers(&reading, consumers, error)) {
        return false;
    }
    apply(&reading, settings, notes);
    return true;
}

void settings_file_refuse_as_config(const char *path, GError **error)
{
    Settings settings = settings_default("");
    g_autoptr(GPtrArray) notes = words_new();
    settings_file_read(path, &settings, notes, NULL);
    g_ptr_array_add(notes, NULL);
    g_autofree char *found = g_strjoinv("\n", (char **)notes->pdata);
    (void)fail_input(error,
                     "%s has a consumer's settings, but a sweep needs its topics too. Write a "
                     "config such as:\n  shapes: {orders: 1x12}\n  consumers: 6\n"
                     "  events: rolling-restart\n  settings: %s%s%s",
                     path, path, *found ? "\n" : "", found);
}
