#include "config/settings/settings_file.h"

#include <string.h>

#include "config/settings/flat_file.h"
#include "config/settings/logged_config.h"
#include "config/settings/spellings.h"
#include "config/yaml/document.h"
#include "io/files.h"
#include "io/properties.h"
#include "io/words.h"

enum {
    MAX_FILE_BYTES = 32 << 20,
    MAX_KEYS_COUNTED = 300,
    MAX_KEYS_NAMED = 5,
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
    bool is_springs;
    double connect_commits; /* If the file is of a Connect sink, the seconds between its commits. */
    bool has_profiles;
} FileReading;

bool settings_file_is(const char *path, const char *text)
{
    return !g_regex_match_simple("(?i)\\.ya?ml$", path, G_REGEX_RAW, 0) &&
           (g_regex_match_simple("(?i)\\.properties$", path, G_REGEX_RAW, 0) ||
            strstr(text, "ConsumerConfig values"));
}

/* An array of Properties for each consumer that the file describes. */
static GPtrArray *parse(FileReading *reading, const char *text, GError **error)
{
    if (logged_config_is_in(text)) {
        return logged_config_parse(text);
    }
    GArray *properties = flat_file_parse(reading->path, text, error);
    if (!properties) {
        return NULL;
    }
    reading->has_profiles = g_regex_match_simple(
        "(?m)\\bon-profile\\b|^\\h*\"?%\\w|.\\R#?---\\s+(?!apiVersion|kind|#)\\S", text,
        G_REGEX_RAW, 0);
    reading->may_repeat = !reading->has_profiles && !flat_file_is_yaml(reading->path);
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
    if (names->len < MAX_KEYS_COUNTED &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        g_ptr_array_add(names, g_strdup(name));
    }
}

static void note_unused(FileReading *reading, const Property *property)
{
    if (!is_printable(property->name)) {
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
                      strpbrk(property->value, "$@") ? "; write the variable's value here" : "");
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
               (g_str_has_suffix(property->name, "connector.class") ||
                g_str_has_prefix(property->value, "connector-consumer-"))) {
        reading->connect_commits = CONNECT_COMMIT_INTERVAL_S;
    }
}

static bool read_property(FileReading *reading, const GArray *all, const Property *property,
                          GError **error)
{
    look_for_connect(reading, property);
    reading->is_springs |= spelling_is_springs(property->name);
    SettingSpelling spelling = spelling_of_setting(property->name, reading->client);
    if (!spelling.type) {
        /* A setting after a list's dash would be lost among the unused lines. */
        g_autofree char *word = g_strndup(property->value, strcspn(property->value, "=: \t"));
        const SettingType *hidden = property_name_is_plain(property->name)
                                        ? NULL
                                        : spelling_of_setting(word, reading->client).type;
        note_unused(reading, property);
        return !hidden || fail_input(error, "%s:%d: expected a line of the form %s=VALUE",
                                     reading->path, property->line, hidden->key);
    }
    g_autofree char *filled = flat_file_fill(all, property->value);
    g_autofree char *text = spelling_plain_value(filled, spelling.type);
    Node value = node_from_flag(spelling.type->key, text);
    SettingSource source = {.property = property, .rank = spelling.rank};
    if (!spelling_read_value(&value, spelling.type, &source.written, NULL)) {
        return fail_value(reading, property, spelling.type, error);
    }
    if (strstr(filled, "${")) {
        add_name(reading->variables, spelling.type->key);
    }
    return record_source(reading, spelling.type, source, error);
}

static void note_names(GPtrArray *notes, const char *path, const char *lead, const GPtrArray *names,
                       guint most)
{
    if (names->len > 0) {
        g_autofree char *list = words_list(names, most);
        words_add(notes, "%s: %s: %s", path, lead, list);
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
    const SettingSource *threads = g_hash_table_lookup(reading->sources, &THREADS_SETTING);
    if (threads) {
        settings->threads = (int32_t)threads->written;
        words_add(used, "%s in each pod", amount_of(threads->written, "consumer thread").text);
    }
    const char *path = reading->path;
    note_names(notes, path, "used", used, used->len);
    if (reading->has_profiles) {
        words_add(notes, "%s: read as if all its profiles were active", path);
    }
    note_names(notes, path, "took the default of a variable for", reading->variables,
               MAX_KEYS_NAMED);
    note_names(notes, path,
               "not used, since the config gives the pods, events, assignor and membership",
               reading->choices, MAX_KEYS_NAMED);
    note_names(notes, path, "not used", reading->unused, MAX_KEYS_NAMED);
}

static bool read_consumers(FileReading *reading, const GPtrArray *consumers, GError **error)
{
    for (guint c = 0; c < consumers->len; c++) {
        const GArray *properties = consumers->pdata[c];
        for (guint i = 0; i < properties->len; i++) {
            if (!read_property(reading, properties, &g_array_index(properties, Property, i),
                               error)) {
                return false;
            }
        }
    }
    return g_hash_table_size(reading->sources) > 0 || reading->is_springs ||
           reading->connect_commits > 0 ||
           fail_input(error,
                      "%s has no consumer's settings that the clock uses; expected lines such as "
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
    g_autofree char *text = file_read_any_text(path, MAX_FILE_BYTES, error);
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
