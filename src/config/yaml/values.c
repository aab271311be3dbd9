#include "config/yaml/values.h"
#include "protocol/out_of_scope.h"

#include <math.h>
#include <string.h>

/* A list has no text, so the reader of numbers saw an empty one and could not name the cause. */
static bool locate_number(const Node *node, const char *text, GError **error)
{
    if (node->kind != NODE_TEXT && !*text && error) {
        g_autoptr(GError) expected = g_steal_pointer(error);
        return node_fail(node, error, "%s, not a list", expected->message);
    }
    return node_locate(node, error);
}

bool value_whole(const Node *node, const char *text, int64_t min, int64_t max, int64_t *number,
                 GError **error)
{
    return scalar_whole(text, min, max, number, error) || locate_number(node, text, error);
}

bool value_count(const Node *node, const char *text, int32_t max, int32_t *count, GError **error)
{
    int64_t number = 0;
    bool read = value_whole(node, text, 1, max, &number, error);
    *count = (int32_t)number;
    return read;
}

bool value_number(const Node *node, const char *text, double min, double max, double *number,
                  GError **error)
{
    return scalar_number(text, min, max, number, error) || locate_number(node, text, error);
}

bool value_positive(const Node *node, const char *text, double max, double *number, GError **error)
{
    return scalar_positive(text, max, number, error) || locate_number(node, text, error);
}

bool value_percent(const Node *node, const char *text, double max, double *percent, GError **error)
{
    return scalar_percent(text, max, percent, error) || node_locate(node, error);
}

bool value_choice(const Node *node, const char *text, const char *noun, const char *const *choices,
                  int *chosen, GError **error)
{
    if (out_of_scope(text) && !g_strv_contains(choices, text)) {
        return node_fail_unknown(node, noun, text, choices, error);
    }
    return scalar_choice(text, noun, choices, chosen, error) || node_locate(node, error);
}

bool value_range(const Node *node, const char *text, int64_t min, int64_t max, int64_t *first,
                 int64_t *last, GError **error)
{
    const char *dots = strstr(text, "..");
    if (!dots && g_regex_match_simple("^\\s*\\d+\\s*(-|–|to)\\s*\\d+\\s*$", text, 0, 0)) {
        return node_fail(node, error, "write a range with two dots, as in 1..8, not \"%s\"", text);
    }
    g_autofree char *start = g_strndup(text, dots ? (size_t)(dots - text) : strlen(text));
    return value_whole(node, start, min, max, first, error) &&
           value_whole(node, dots ? dots + 2 : start, min, max, last, error) &&
           (*first <= *last ||
            node_fail(node, error, "the range %s runs backward; put the lower end first", text));
}

char *value_text(const Node *node, GError **error)
{
    if (node->kind == NODE_MAP && node_size(node) == 1 && *node_item(node, 0)->text) {
        return g_strconcat(node_item(node, 0)->key, ":", node_item(node, 0)->text, NULL);
    }
    if (!*node->text) {
        node_complain(node, error, "expected a %s here",
                      node->kind == NODE_TEXT ? "value" : "single value");
        return NULL;
    }
    return g_strdup(node->text);
}

/* A comma between digits does not split, so that 1,000 and 1,5 are refused and not misread. */
static bool read_pieces(const Node *node, ValueReader *read, void *data, GError **error)
{
    g_autofree char *text = value_text(node, error);
    const char *start = text;
    for (const char *at = text; at; at = *at ? at + 1 : NULL) {
        bool in_number = at > text && g_ascii_isdigit(at[-1]) && *at && g_ascii_isdigit(at[1]);
        if (!*at || (*at == ',' && !in_number)) {
            g_autofree char *piece = g_strstrip(g_strndup(start, at - start));
            if ((*piece || start == text) && !read(node, piece, data, error)) {
                return false;
            }
            start = at + 1;
        }
    }
    return text != NULL;
}

bool value_each(const Node *node, ValueReader *read, void *data, GError **error)
{
    if (node->kind != NODE_LIST) {
        return read_pieces(node, read, data, error);
    }
    for (guint i = 0; i < node_size(node); i++) {
        if (!read_pieces(node_item(node, i), read, data, error)) {
            return false;
        }
    }
    return node_size(node) > 0 || node_fail(node, error, "the list is empty");
}

enum {
    MAX_COUNTS_WRITTEN = 1000000,
};

typedef struct {
    int32_t max;
    GArray *counts;
    GHashTable *seen;
    int written;
} CountsReader;

static bool read_count_range(const Node *node, const char *text, void *data, GError **error)
{
    CountsReader *reader = data;
    const char *stride = strstr(text, "..") ? strpbrk(strstr(text, ".."), "+*") : NULL;
    g_autofree char *range = g_strndup(text, stride ? (size_t)(stride - text) : strlen(text));
    int64_t first = 0;
    int64_t last = 0;
    int32_t step = stride ? 0 : 1;
    double factor = 1;
    if (!value_range(node, range, 1, reader->max, &first, &last, error) ||
        (stride && *stride == '+' && !value_count(node, stride + 1, INT32_MAX, &step, error)) ||
        (stride && *stride == '*' && !value_number(node, stride + 1, 1.01, 1e6, &factor, error))) {
        return false;
    }
    double exact = (double)first;
    for (int64_t next = first; next <= last; next = llround(exact)) {
        int32_t count = (int32_t)next;
        if (++reader->written > MAX_COUNTS_WRITTEN) {
            return node_fail(node, error, "a list may have %d values", MAX_COUNTS_WRITTEN);
        }
        if (g_hash_table_add(reader->seen, GINT_TO_POINTER(count))) {
            g_array_append_val(reader->counts, count);
        }
        exact = exact * factor + step;
    }
    return true;
}

bool value_counts(const Node *node, int32_t max, GArray *counts, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return value_each(node, read_count_range, &(CountsReader){max, counts, seen, 0}, error);
}
