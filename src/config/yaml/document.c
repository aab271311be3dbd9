/* libyaml's own loader would accept repeated keys, and follow aliases round a loop. */
#include "config/yaml/document.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    Document *document;
    const char *file;
    const char *text;
    bool reads_all; /* See document_parse_all(). */
    yaml_parser_t parser;
    yaml_event_t event;  /* The one being looked at. */
    GHashTable *anchors; /* Name to finished Node. */
    size_t copied_bytes; /* Of the texts that aliases repeat. */
    GError **error;
    int fault_line;
    bool fault_is_fixed_text; /* The message quotes nothing from the file. */
} Builder;

static void node_free(void *data)
{
    Node *node = data;
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_free(node);
}

void document_free(Document *document)
{
    g_ptr_array_unref(document->nodes);
    g_string_chunk_free(document->texts);
    g_free(document);
}

/* Lines are numbered from 1. */
static bool line_matches(const Builder *builder, int line, const char *pattern)
{
    g_auto(GStrv) lines = g_strsplit(builder->text, "\n", line + 1);
    return line > 0 && (int)g_strv_length(lines) >= line &&
           g_regex_match_simple(pattern, lines[line - 1], G_REGEX_RAW, 0);
}

/* Notes the line of a node that is about to be complained of, and returns the node. */
static const Node *blame(Builder *builder, const Node *node)
{
    builder->fault_line = node->line;
    return node;
}

static bool fail_slip(Builder *builder, const Node *place, const char *advice)
{
    builder->fault_is_fixed_text = true;
    return node_fail(place, builder->error, "%s", advice);
}

/* libyaml's messages are about its grammar, so the commonest slips get words of their own. */
static bool fail_syntax(Builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    Node place = {.file = builder->file, .line = (int)parser->problem_mark.line + 1};
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++) {
        place.line += builder->text[i] == '\n';
    }
    if (line_matches(builder, place.line, "^ *\t")) {
        return fail_slip(builder, &place, "YAML is indented with spaces, not tabs");
    }
    if (line_matches(builder, place.line, "^```")) {
        return fail_slip(builder, &place, "remove the Markdown fence, ```");
    }
    Node earlier = place;
    earlier.line = parser->context ? (int)parser->context_mark.line + 1 : place.line - 1;
    if (line_matches(builder, earlier.line, "^ *[\\w.-]+:\\S")) {
        return fail_slip(builder, &earlier, "a colon needs an ordinary space after it");
    }
    if (line_matches(builder, place.line, "^ *\\w+: +\\w[^#{[]*: ")) {
        return node_fail(blame(builder, &place), builder->error,
                         "not valid YAML: put text that holds \": \" in quotes");
    }
    if (!parser->context) {
        return node_fail(blame(builder, &place), builder->error, "not valid YAML: %s",
                         parser->problem);
    }
    return node_fail(blame(builder, &place), builder->error, "not valid YAML: %s, %s from line %zu",
                     parser->problem, parser->context, parser->context_mark.line + 1);
}

static bool advance(Builder *builder)
{
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->parser, &builder->event) || fail_syntax(builder);
}

/* `place` has the new node's key, line and parent. */
static Node *new_node(Builder *builder, const Node *place, NodeKind kind)
{
    int depth = 0;
    for (const Node *at = place; at; at = at->parent) {
        depth++;
    }
    if (depth > DOCUMENT_MAX_DEPTH || builder->document->nodes->len >= DOCUMENT_MAX_VALUES) {
        node_complain(blame(builder, place), builder->error,
                      "a config may nest %d deep and hold %d values, with its aliases written out",
                      DOCUMENT_MAX_DEPTH, DOCUMENT_MAX_VALUES);
        return NULL;
    }
    Node *node = g_memdup2(place, sizeof *place);
    node->kind = kind;
    node->text = "";
    node->items = kind == NODE_TEXT ? NULL : g_ptr_array_new();
    g_ptr_array_add(builder->document->nodes, node);
    return node;
}

static Node *copy_node(Builder *builder, const Node *place, const Node *original)
{
    builder->copied_bytes += strlen(original->text) + (original->key ? strlen(original->key) : 0);
    if (builder->copied_bytes > DOCUMENT_MAX_BYTES) {
        node_complain(blame(builder, place), builder->error,
                      "a config's aliases may repeat %d MiB of text", DOCUMENT_MAX_BYTES >> 20);
        return NULL;
    }
    Node *copy = new_node(builder, place, original->kind);
    for (guint i = 0; copy && i < node_size(original); i++) {
        Node item_place = *node_item(original, i);
        item_place.parent = copy;
        Node *item = copy_node(builder, &item_place, node_item(original, i));
        if (!item) {
            return NULL;
        }
        g_ptr_array_add(copy->items, item);
    }
    if (copy) {
        copy->text = original->text;
    }
    return copy;
}

static Node *follow_alias(Builder *builder, const Node *place)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    const Node *original = g_hash_table_lookup(builder->anchors, name);
    if (!original) {
        node_complain(blame(builder, place), builder->error,
                      "the alias *%s must follow the whole of the value marked &%s", name, name);
        return NULL;
    }
    return copy_node(builder, place, original);
}

static const char *keep_text(Builder *builder, const yaml_char_t *text)
{
    return text ? g_strstrip(g_string_chunk_insert(builder->document->texts, (const char *)text))
                : NULL;
}

static Node *build_node(Builder *builder, const Node *place);

static Node place_here(const Builder *builder, const Node *parent)
{
    return (Node){
        .file = builder->file, .line = (int)builder->event.start_mark.line + 1, .parent = parent};
}

static bool fail_comma(Builder *builder, const Node *digits)
{
    return node_fail(blame(builder, digits), builder->error,
                     "the comma before \"%s\" may be a thousands separator or a decimal comma; "
                     "write numbers as 1000 or 1.5, and lists as [1, 2]",
                     digits->text);
}

static bool all_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

/* Whether "before,after" reads as one number with decimals, as 1,5 and 1.200,5 and stall:2,5 do. */
static bool could_be_decimal(const char *before, const char *after)
{
    if (all_digits(before) && all_digits(after)) {
        return true; /* Spares a long list of rates two patterns for each item. */
    }
    return g_ascii_isdigit(*after) && !strchr(after, '.') &&
           g_regex_match_simple("(^|[:*=])[-+]?\\d+([. ]\\d{3})*$", before, 0, 0) &&
           g_regex_match_simple("^\\d+(e[-+]?\\d+| ?%)?$", after, G_REGEX_CASELESS, 0);
}

/* What the commas of a list in brackets have shown so far. */
typedef struct {
    bool any_loose;        /* Some comma is followed by a space or a line break. */
    bool any_spaced;       /* Some comma is followed by a space. */
    const Node *thousands; /* Three digits directly after a comma. */
    const Node *decimals;  /* Digits directly after a comma that follows a whole number. */
} Commas;

/* In [500, 1,000] and [1, 1,5] YAML sees three items. Digits directly after a comma give that away
 * if they start with a zero, or if the list's other commas have a space after them. */
static const Node *misread_item(const Commas *commas)
{
    if (commas->thousands && (commas->any_loose || *commas->thousands->text == '0')) {
        return commas->thousands;
    }
    const Node *decimals = commas->decimals;
    return decimals && (commas->any_spaced || (decimals->text[0] == '0' && decimals->text[1]))
               ? decimals
               : NULL;
}

static bool build_list(Builder *builder, Node *list)
{
    const yaml_event_t *event = &builder->event;
    yaml_mark_t previous_end = {0};
    const Node *previous = NULL;
    Commas commas = {0};
    while (advance(builder) && event->type != YAML_SEQUENCE_END_EVENT) {
        bool tight = previous && event->start_mark.index == previous_end.index + 1;
        bool unquoted =
            event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        commas.any_loose |= previous && !tight;
        commas.any_spaced |= previous && !tight && event->start_mark.line == previous_end.line;
        Node place = place_here(builder, list);
        Node *item = build_node(builder, &place);
        if (!item) {
            return false;
        }
        g_ptr_array_add(list->items, item);
        if (tight && unquoted && strspn(item->text, "0123456789") == 3) {
            commas.thousands = item;
        } else if (tight && unquoted && could_be_decimal(previous->text, item->text)) {
            commas.decimals = item;
        }
        if (misread_item(&commas)) {
            return fail_comma(builder, misread_item(&commas));
        }
        previous_end = event->end_mark;
        previous = item;
    }
    return event->type == YAML_SEQUENCE_END_EVENT;
}

/* `<<: *defaults` brings in the entries that the map lacks. */
static bool merge(Builder *builder, Node *map, GHashTable *entries, const Node *source)
{
    for (guint i = 0; i < node_size(source); i++) {
        Node *item = source->items->pdata[i];
        if (source->kind == NODE_LIST && !merge(builder, map, entries, item)) {
            return false;
        }
        if (source->kind == NODE_MAP && !g_hash_table_contains(entries, item->key)) {
            item->parent = map;
            g_hash_table_insert(entries, (char *)item->key, item);
            g_ptr_array_add(map->items, item);
        }
    }
    return source->kind != NODE_TEXT || node_fail(blame(builder, source), builder->error,
                                                  "expected an alias of \"key: value\" entries");
}

static bool follows_number(const Node *map, const Node *key)
{
    return strspn(key->text, "0123456789") == 3 ||
           (node_size(map) > 0 &&
            could_be_decimal(node_item(map, node_size(map) - 1)->text, key->text));
}

static bool is_null(const Node *node)
{
    return node->kind == NODE_TEXT &&
           g_strv_contains((const char *[]){"", "~", "null", NULL}, node->text);
}

static bool build_map(Builder *builder, Node *map)
{
    g_autoptr(GHashTable) entries = g_hash_table_new(g_str_hash, g_str_equal);
    while (advance(builder) && builder->event.type != YAML_MAPPING_END_EVENT) {
        Node place = place_here(builder, map);
        const Node *key = build_node(builder, &place);
        if (!key || !advance(builder)) {
            return false;
        }
        if (!*key->text) {
            return node_fail(blame(builder, key), builder->error,
                             "expected a name before the colon");
        }
        if (!node_check_name(blame(builder, key), key->text, builder->error)) {
            return false;
        }
        place.key = key->text;
        const Node *earlier = g_hash_table_lookup(entries, place.key);
        if (earlier) {
            return node_fail(blame(builder, &place), builder->error,
                             "this key is already on line %d", earlier->line);
        }
        Node *value = build_node(builder, &place);
        if (!value) {
            return false;
        }
        /* In {orders: 1,000} and {skew: 1,5} YAML sees a second key, with no value. */
        if (value->kind == NODE_TEXT && !*value->text && follows_number(map, key)) {
            return fail_comma(builder, key);
        }
        g_hash_table_insert(entries, (char *)place.key, value);
        if (strcmp(place.key, "<<") != 0 && !(builder->reads_all && is_null(value))) {
            g_ptr_array_add(map->items, value);
        }
    }
    const Node *merged = g_hash_table_lookup(entries, "<<");
    return builder->event.type == YAML_MAPPING_END_EVENT &&
           (!merged || merge(builder, map, entries, merged));
}

static Node *build_node(Builder *builder, const Node *place)
{
    const yaml_event_t *event = &builder->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return follow_alias(builder, place);
    }
    NodeKind kind = event->type == YAML_SCALAR_EVENT           ? NODE_TEXT
                    : event->type == YAML_SEQUENCE_START_EVENT ? NODE_LIST
                                                               : NODE_MAP;
    const char *anchor = keep_text(builder, kind == NODE_TEXT   ? event->data.scalar.anchor
                                            : kind == NODE_LIST ? event->data.sequence_start.anchor
                                                                : event->data.mapping_start.anchor);
    Node *node = new_node(builder, place, kind);
    if (!node) {
        return NULL;
    }
    if (kind == NODE_TEXT) {
        node->text = keep_text(builder, event->data.scalar.value);
    } else if (!(kind == NODE_LIST ? build_list : build_map)(builder, node)) {
        return NULL;
    }
    if (anchor) {
        g_hash_table_insert(builder->anchors, (char *)anchor, node);
    }
    return node;
}

/* An empty document, such as a closing `---` makes, is passed over. */
static bool build_root(Builder *builder)
{
    Node *all = new_node(builder, &(Node){.file = builder->file, .line = 1}, NODE_LIST);
    while (advance(builder) && builder->event.type != YAML_STREAM_END_EVENT) {
        if (builder->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        bool has_value = advance(builder);
        Node place = place_here(builder, NULL);
        Node *root = has_value ? build_node(builder, &place) : NULL;
        if (!root) {
            return false;
        }
        if (root->kind != NODE_TEXT || *root->text) {
            g_ptr_array_add(all->items, root);
        }
        if (node_size(all) > 1 && !builder->reads_all) {
            return node_fail(blame(builder, root), builder->error,
                             "a second YAML document starts here");
        }
    }
    builder->document->root = builder->reads_all || node_size(all) == 0 ? all : node_item(all, 0);
    return builder->event.type == YAML_STREAM_END_EVENT &&
           (node_size(all) > 0 || builder->reads_all ||
            fail_input(builder->error, "%s is empty", builder->file));
}

static Document *parse(const char *file, const char *text, bool reads_all, bool is_secret,
                       GError **error)
{
    g_autoptr(Document) document = g_new0(Document, 1);
    document->nodes = g_ptr_array_new_with_free_func(node_free);
    document->texts = g_string_chunk_new(4096);
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {.document = document,
                       .file = file,
                       .text = text,
                       .reads_all = reads_all,
                       .anchors = anchors,
                       .error = error};
    yaml_parser_initialize(&builder.parser);
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)text, strlen(text));
    bool built = build_root(&builder);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    if (!built && is_secret && !builder.fault_is_fixed_text) {
        g_clear_error(error);
        (void)fail_input(error, "%s:%d: expected valid YAML, with each key once", file,
                         MAX(1, builder.fault_line));
    }
    return built ? g_steal_pointer(&document) : NULL;
}

Document *document_parse(const char *file, const char *text, GError **error)
{
    return parse(file, text, false, false, error);
}

Document *document_parse_all(const char *file, const char *text, GError **error)
{
    return parse(file, text, true, false, error);
}

Document *document_parse_secret(const char *file, const char *text, GError **error)
{
    return parse(file, text, true, true, error);
}
