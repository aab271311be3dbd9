#include "config/settings/flat_file.h"

#include <string.h>

#include "config/yaml/document.h"

enum {
    MOST_NESTED_FILES = 2,
    MOST_NESTED_VARIABLES = 4,
    LONGEST_VALUE = 4096,
};

typedef struct {
    const char *path;
    GArray *properties;
    int first_line; /* Of a file inside another. */
    int depth;
} Flattening;

static bool add_file(Flattening flattening, const char *name, const char *text, GError **error);

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool flat_file_is_yaml(const char *name)
{
    return matches("\\.(ya?ml|json)$", name);
}

static void add(Flattening flattening, const Node *node, const char *name, const char *value)
{
    properties_add(flattening.properties, flattening.first_line + node->line, name, value);
}

/* Those of JAVA_TOOL_OPTIONS and its like. */
static void add_system_properties(Flattening flattening, const Node *value)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("(?:^|\\s)-D([\\w.-]+)=(\\S+)", value->text, G_REGEX_RAW, 0);
    for (guint i = 0, count = g_strv_length(parts); i + 2 < count; i += 3) {
        add(flattening, value, parts[i + 1], parts[i + 2]);
    }
}

/* An entry of a container's `env`, which may take its value from a ConfigMap. */
static bool add_variable(Flattening flattening, const Node *node)
{
    const Node *name = node_get(node, "name");
    const Node *value = node_get(node, "value");
    const Node *source = node_get(node, "valueFrom");
    if (name && value) {
        add(flattening, value, name->text, value->text);
        add_system_properties(flattening, value);
    } else if (name && source && node_size(source) > 0) {
        const char *key = node_nearest(node_item(source, 0), "key")->text;
        g_autofree char *reference = g_strdup_printf("${data.%s}", key);
        add(flattening, source, name->text, reference);
    }
    return name && (value || source);
}

static const char SIDECARS[] = "proxy|envoy|sidecar|agent|exporter|fluent|collector|dapr";

/* A pod is Ready when all of its containers are, and stops when the last has. A sidecar's probe
 * does not wait for the consumer. */
static void add_containers(Flattening flattening, const Node *list)
{
    bool has_probe = false;
    for (guint i = 0; i < node_size(list); i++) {
        const Node *container = node_item(list, i);
        const Node *hook = node_nearest(node_nearest(container, "lifecycle"), "preStop");
        const Node *command = node_nearest(node_nearest(hook, "exec"), "command");
        g_autoptr(GString) words = g_string_new(NULL);
        for (guint w = 0; command->kind == NODE_LIST && w < node_size(command); w++) {
            g_string_append_printf(words, " %s", node_item(command, w)->text);
        }
        g_string_append_printf(words, " sleep %s",
                               node_nearest(node_nearest(hook, "sleep"), "seconds")->text);
        g_auto(GStrv) around =
            g_regex_split_simple("\\bsleep (\\d+)s?\\b", words->str, G_REGEX_RAW, 0);
        if (around[0] && around[1]) {
            add(flattening, hook, "pre_stop_s", around[1]);
        }
        bool is_sidecar =
            matches(SIDECARS, node_nearest(container, "name")->text) && node_size(list) > 1;
        has_probe |= !is_sidecar &&
                     (node_get(container, "readinessProbe") || node_get(container, "startupProbe"));
    }
    add(flattening, list, "readiness_probe", has_probe ? "true" : "false");
}

static bool flatten(Flattening flattening, const Node *node, const char *name, GError **error)
{
    if (node->kind == NODE_TEXT) {
        if (flattening.depth < MOST_NESTED_FILES &&
            matches("\\.(properties|ya?ml|json|env|conf)$", name) && strpbrk(node->text, "=:")) {
            flattening.first_line += node->line;
            flattening.depth++;
            return add_file(flattening, name, node->text, error);
        }
        add(flattening, node, name, node->text);
        return true;
    }
    if (node->kind == NODE_LIST && g_str_has_suffix(name, "spec.containers")) {
        add_containers(flattening, node);
    }
    bool read = true;
    for (guint i = 0; read && i < node_size(node); i++) {
        const Node *entry = node_item(node, i);
        const char *key = node->kind == NODE_MAP ? entry->key : "";
        g_autofree char *longer =
            g_strconcat(name, *name && *key && *key != '[' ? "." : "", key, NULL);
        if (node->kind == NODE_LIST && entry->kind == NODE_TEXT &&
            matches("^\\w[\\w.-]*=", entry->text)) {
            flattening.first_line += entry->line - 1;
            read = add_file(flattening, "", entry->text, error);
            flattening.first_line -= entry->line - 1;
        } else if (node->kind == NODE_MAP || !add_variable(flattening, entry)) {
            read = flatten(flattening, entry, longer, error);
        }
    }
    return read;
}

/* Maven fills in @name@ before the application reads the file, which until then is not YAML. */
static bool add_yaml(Flattening flattening, const char *text, GError **error)
{
    g_autoptr(GRegex) placeholder = g_regex_new("(?m)([:-]\\h+)(@[\\w.-]+@)[^\\r\\n]*", 0, 0, NULL);
    g_autofree char *quoted = g_regex_replace(placeholder, text, -1, 0, "\\1'\\2'", 0, NULL);
    g_autoptr(Document) document =
        document_parse_secret(flattening.path, quoted ? quoted : text, error);
    bool read = document != NULL;
    for (guint i = 0; read && i < node_size(document->root); i++) {
        read = flatten(flattening, node_item(document->root, i), "", error);
    }
    return read;
}

static bool add_file(Flattening flattening, const char *name, const char *text, GError **error)
{
    if (flat_file_is_yaml(name)) {
        return add_yaml(flattening, text, error);
    }
    g_autoptr(GRegex) command = g_regex_new("(?m)^\\h*(export|set|ENV)\\h+(?=\\w)", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(command, text, -1, 0, "", 0, NULL);
    g_autoptr(GArray) properties = properties_parse(bare ? bare : text);
    for (guint i = 0; i < properties->len; i++) {
        const Property *property = &g_array_index(properties, Property, i);
        properties_add(flattening.properties, flattening.first_line + property->line,
                       property->name, property->value);
    }
    return true;
}

GArray *flat_file_parse(const char *path, const char *text, GError **error)
{
    g_autoptr(GArray) properties = properties_new();
    return add_file((Flattening){path, properties, 0, 0}, path, text, error)
               ? g_steal_pointer(&properties)
               : NULL;
}

/* A ConfigMap's `data` also defines the variables of the pods that take it whole. */
static gboolean fill_variable(const GMatchInfo *match, GString *result, void *data)
{
    const GArray *properties = data;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = whole;
    for (guint i = 0; i < properties->len; i++) {
        const Property *property = &g_array_index(properties, Property, i);
        const char *own = property->name;
        if (g_str_equal(own, name) ||
            (g_str_has_prefix(own, "data.") && g_str_equal(own + strlen("data."), name))) {
            value = strstr(property->value, whole) ? value : property->value;
        }
    }
    g_string_append(result, value);
    return result->len > LONGEST_VALUE;
}

char *flat_file_fill(const GArray *properties, const char *value)
{
    g_autoptr(GRegex) variable = g_regex_new("\\$[{(]([\\w.-]+)(?::[^{}]*)?[})]", 0, 0, NULL);
    char *filled = g_strdup(value);
    for (int round = 0; round < MOST_NESTED_VARIABLES && strchr(filled, '$'); round++) {
        g_autofree char *before = filled;
        filled = g_regex_replace_eval(variable, before, -1, 0, 0, fill_variable, (void *)properties,
                                      NULL);
        filled = filled ? filled : g_strdup(before);
    }
    return filled;
}
