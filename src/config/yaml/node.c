#include "config/yaml/node.h"

#include <string.h>

#include "io/text.h"
#include "protocol/out_of_scope.h"

enum {
    MAX_NAME_BYTES = 1000,
};

Node node_from_flag(const char *flag, const char *text)
{
    return (Node){.kind = NODE_TEXT, .text = text, .key = flag};
}

void node_add_place(const Node *node, GError **error)
{
    const char *file = node->file;
    int line = node->line;
    const char *separator = ": ";
    for (const Node *at = node; at; at = at->parent) {
        if (at->key) {
            g_prefix_error(error, "%s%s", at->key, separator);
            separator = ".";
        }
    }
    if (file) {
        g_prefix_error(error, "%s:%d: ", file, line);
    }
}

void node_complain(const Node *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FAULT_DOMAIN, FAULT_INPUT, format, arguments));
    va_end(arguments);
    node_add_place(node, error);
}

bool node_fail_unknown(const Node *node, const char *noun, const char *word,
                       const char *const *choices, GError **error)
{
    if (out_of_scope(word)) {
        return node_fail(node, error, "%s", out_of_scope(word));
    }
    g_autofree char *hint = text_hint(word, choices);
    return node_fail(node, error, "unknown %s \"%s\"; %s", noun, word, hint);
}

guint node_size(const Node *node)
{
    return node->items ? node->items->len : 0;
}

const Node *node_item(const Node *node, guint index)
{
    return node->items->pdata[index];
}

const Node *node_get(const Node *map, const char *key)
{
    for (guint i = 0; map->kind == NODE_MAP && i < node_size(map); i++) {
        if (strcmp(node_item(map, i)->key, key) == 0) {
            return node_item(map, i);
        }
    }
    return NULL;
}

const Node *node_nearest(const Node *map, const char *key)
{
    const Node *node = node_get(map, key);
    return node ? node : map;
}

bool node_check_keys(const Node *node, const char *const *keys, GError **error)
{
    if (node->kind != NODE_MAP) {
        g_autofree char *all = g_strjoinv(", ", (char **)keys);
        return node_fail(node, error, "expected \"key: value\" entries, with keys from: %s", all);
    }
    for (guint i = 0; i < node_size(node); i++) {
        const Node *entry = node_item(node, i);
        if (!g_strv_contains(keys, entry->key)) {
            Node place = *node;
            place.line = entry->line;
            return node_fail_unknown(&place, "key", entry->key, keys, error);
        }
    }
    return true;
}

bool node_check_name(const Node *node, const char *name, GError **error)
{
    return strlen(name) <= MAX_NAME_BYTES ||
           node_fail(node, error, "a name may have %d bytes, and this has %zu; give a shorter one",
                     MAX_NAME_BYTES, strlen(name));
}

char *node_path(const Node *node)
{
    g_autofree char *folder = g_path_get_dirname(node->file ? node->file : ".");
    return g_path_is_absolute(node->text) || g_str_equal(folder, ".")
               ? g_strdup(node->text)
               : g_build_filename(folder, node->text, NULL);
}

void node_append_value(GString *yaml, const Node *node)
{
    if (node->kind == NODE_TEXT) {
        text_append_yaml_quoted(yaml, node->text);
        return;
    }
    bool is_map = node->kind == NODE_MAP;
    g_string_append(yaml, is_map ? "{" : "[");
    for (guint i = 0; i < node_size(node); i++) {
        g_string_append(yaml, i > 0 ? ", " : "");
        (is_map ? node_append_entry : node_append_value)(yaml, node_item(node, i));
    }
    g_string_append(yaml, is_map ? "}" : "]");
}

void node_append_entry(GString *yaml, const Node *entry)
{
    if (g_regex_match_simple("^\\w+$", entry->key, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0)) {
        g_string_append(yaml, entry->key);
    } else {
        text_append_yaml_quoted(yaml, entry->key);
    }
    node_append_value(g_string_append(yaml, ": "), entry);
}
