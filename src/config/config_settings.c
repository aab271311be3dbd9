/* A config's `settings`: named sets of consumer settings, each written out or read from files. */
#include <string.h>

#include "config/config_parts.h"
#include "config/settings/scaler.h"
#include "config/settings/settings_file.h"
#include "config/settings/spellings.h"
#include "config/yaml/values.h"
#include "io/words.h"

enum {
    MAX_VARIANTS = 1000,
};

static const char SCALER[] = "scaler";

static bool fail_unknown(const Node *node, const char *key, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        g_ptr_array_add(keys, (char *)type->key);
    }
    g_ptr_array_add(keys, (char *)SCALER);
    g_ptr_array_add(keys, NULL);
    return node_fail_unknown(node, "setting", key, (const char *const *)keys->pdata, error);
}

static bool read_setting(const Node *node, Settings *settings, GError **error)
{
    if (g_str_equal(node->key, SCALER)) {
        return config_read_scaler(node, settings, error);
    }
    const SettingType *type = setting_named(node->key);
    if (!type) {
        Node place = *node;
        place.key = NULL;
        return fail_unknown(&place, node->key, error);
    }
    double number = 0;
    bool read = spelling_read_value(node, type, &number, error);
    settings_set(settings, type, number);
    return read;
}

typedef struct {
    Settings *settings;
    GPtrArray *notes;
} SettingsReading;

/* `session.timeout.ms=10000`, or the path of a file of such settings. */
static bool read_property(const Node *node, const char *text, void *data, GError **error)
{
    const SettingsReading *reading = data;
    if (strchr(text, '\n')) {
        return node_fail(node, error,
                         "save these lines in a file and give its path, since the results keep a "
                         "copy of the config, and with it any secret");
    }
    Node piece = *node;
    piece.text = text;
    g_autofree char *path = node_path(&piece);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        return settings_file_read(path, reading->settings, reading->notes, error);
    }
    g_auto(GStrv) parts = g_strsplit_set(text, "=:", 2);
    if (g_strv_length(parts) < 2) {
        return node_fail(node, error,
                         "expected a setting such as session.timeout.ms=10000, or a file of them; "
                         "there is no file \"%s\"",
                         path);
    }
    Node entry = *node;
    entry.kind = NODE_TEXT;
    entry.key = g_strstrip(parts[0]);
    entry.text = g_strstrip(parts[1]);
    entry.parent = node;
    return read_setting(&entry, reading->settings, error);
}

static bool check_order(const Node *node, const Settings *settings, GError **error)
{
    SettingClash clash;
    if (!settings_clash(settings, &clash)) {
        return true;
    }
    const Node *culprit = node_get(node, clash.lower->key);
    culprit = culprit ? culprit : node_get(node, clash.upper->key);
    Node place = *node;
    place.line = culprit ? culprit->line : node->line;
    return node_fail(&place, error, "Kafka requires %s (%.0f) to be %s %s (%.0f); change either",
                     clash.lower->key, settings_written(settings, clash.lower),
                     clash.may_equal ? "at most" : "below", clash.upper->key,
                     settings_written(settings, clash.upper));
}

/* A map of settings; or files and `key=value`; or a list of either, in which the later ones win. */
static bool read_layers(const Node *node, SettingsReading *reading, GError **error)
{
    if (node->kind == NODE_TEXT || (node->kind == NODE_LIST && node_size(node) == 0)) {
        return value_each(node, read_property, reading, error);
    }
    bool read = true;
    for (guint i = 0; read && i < node_size(node); i++) {
        read = node->kind == NODE_MAP ? read_setting(node_item(node, i), reading->settings, error)
                                      : read_layers(node_item(node, i), reading, error);
    }
    return read;
}

bool config_read_named_settings(const Node *node, const char *name, Config *config, GError **error)
{
    if (strchr(name, '=')) {
        return node_fail(node, error,
                         "a name cannot hold =, which explain --settings takes for a setting");
    }
    Settings settings = settings_of_client(config->client, name);
    if (config->is_connect) {
        settings.auto_commit_interval = CONNECT_COMMIT_INTERVAL_S;
    }
    bool all_default =
        node->kind == NODE_TEXT && (!*node->text || !strcmp(node->text, UNNAMED_SETTINGS));
    if (!all_default && !read_layers(node, &(SettingsReading){&settings, config->notes}, error)) {
        return false;
    }
    if (settings_fit_client(&settings)) {
        words_add(
            config->notes,
            "%s refuses a session longer than max.poll.interval.ms, so that was raised to match",
            config->client->name);
    }
    g_array_append_val(config->settings, settings);
    return check_order(node, &settings, error);
}

/* A misspelt setting is told from a variant's name by having a plain value. */
static bool is_setting(const Node *entry)
{
    bool is_number =
        g_ascii_isdigit(*entry->text) && !g_regex_match_simple("\\.[a-z]+$", entry->text, 0, 0);
    return setting_named(entry->key) || g_str_equal(entry->key, SCALER) || is_number;
}

bool config_read_settings(const Node *node, Config *config, GError **error)
{
    if (node->kind != NODE_MAP || node_size(node) == 0 || is_setting(node_item(node, 0))) {
        return config_read_named_settings(node, UNNAMED_SETTINGS, config, error);
    }
    if (node_size(node) > MAX_VARIANTS) {
        return node_fail(node, error, "a config may have %d sets of settings", MAX_VARIANTS);
    }
    for (guint i = 0; i < node_size(node); i++) {
        const Node *entry = node_item(node, i);
        if (is_setting(entry) || !*entry->key) {
            return node_fail(entry, error,
                             "expected a name and its settings, as in "
                             "\"before: {session.timeout.ms: 10000}\"");
        }
        if (!config_read_named_settings(entry, entry->key, config, error)) {
            return false;
        }
    }
    return true;
}
