#include "config/shapes/shapes.h"

#include <string.h>

#include "config/shapes/shape_traffic.h"
#include "config/shapes/split.h"
#include "config/shapes/subtopologies.h"
#include "config/traffic/traffic_file.h"
#include "config/yaml/values.h"

enum {
    MAX_RACKS = 1000,
    MAX_SHAPES = 10000,
    MAX_SHARES = 1000,
    MAX_TOPICS_IN_ALL_SHAPES = 2000000,
};

static bool check_room(const Node *node, const Shape *shape, int32_t count, GError **error)
{
    if (shape->per_consumer > 0) {
        return node_fail(node, error, "a form such as 100x*50 must stand alone");
    }
    return shape_topic_count(shape) + count <= AB_MAX_TOPICS ||
           node_fail(node, error, "a shape may have %d topics", AB_MAX_TOPICS);
}

/* Pass a `name` to add one topic, or NULL to have the topics called t0, t1 and so on. */
static bool add_topics(const Node *node, Shape *shape, const char *name, int32_t count,
                       const char *size, GError **error)
{
    int64_t least = 0;
    int64_t most = 0;
    if (!value_range(node, size, 1, AB_MAX_PARTITIONS, &least, &most, error) ||
        !check_room(node, shape, count, error)) {
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        shape_add_topic(shape, name, (int32_t)least, (int32_t)most);
    }
    return true;
}

/* Rewrites "3 X 5" and "3×5" as "3x5". */
static char *tidy_short_form(const char *text)
{
    g_autoptr(GRegex) times = g_regex_new("\\s*[xX×]\\s*(\\*?)\\s*", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_regex_replace(times, valid, -1, 0, "x\\1", 0, NULL);
}

/* Reads "10000/500" or "10000/500 tiered". */
static bool read_split(const Node *node, const char *text, Shape *shape, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*(\\w+)\\s*/\\s*(\\w+)\\s*(tiered|)\\s*$", text,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3) {
        return node_fail(node, error,
                         "expected partitions/topics, as in 1000/50 or 1000/50 tiered, not \"%s\"",
                         text);
    }
    int32_t partitions = 0;
    int32_t count = 0;
    if (!value_count(node, parts[1], AB_MAX_PARTITIONS, &partitions, error) ||
        !value_count(node, parts[2], AB_MAX_TOPICS, &count, error) ||
        !check_room(node, shape, count, error)) {
        return false;
    }
    bool is_tiered = parts[3] && *parts[3];
    g_autofree int32_t *sizes = split_partitions(partitions, count, is_tiered);
    for (int32_t t = 0; sizes && t < count; t++) {
        shape_add_topic(shape, NULL, sizes[t], sizes[t]);
    }
    return sizes || node_fail(node, error, "%d partitions are too few for %d topics%s", partitions,
                              count, is_tiered ? " in tiers, which take about two each" : "");
}

/* Reads topics written as 40, 4..64, 3x5, 20x4..64, 100x*50 or 1000/50. */
static bool read_short_form(const Node *node, const char *text, void *data, GError **error)
{
    Shape *shape = data;
    g_autofree char *form = strpbrk(text, "xX\xc3") ? tidy_short_form(text) : g_strdup(text);
    if (!g_ascii_isdigit(*form) && *form != '-') {
        return node_fail(node, error,
                         "expected topics such as 3x5, 20x4..64, 100x*50 or "
                         "{orders: 24}, not \"%s\"",
                         text);
    }
    if (strchr(form, '/')) {
        return read_split(node, form, shape, error);
    }
    char *times = strchr(form, 'x');
    if (!times) {
        return add_topics(node, shape, NULL, 1, form, error);
    }
    *times = '\0';
    int32_t count = 0;
    if (!value_count(node, form, AB_MAX_TOPICS, &count, error)) {
        return false;
    }
    if (times[1] != '*') {
        return add_topics(node, shape, NULL, count, times + 1, error);
    }
    if (shape_topic_count(shape) > 0) {
        return node_fail(node, error, "a form such as 100x*50 must stand alone");
    }
    return add_topics(node, shape, NULL, count, "1", error) &&
           value_count(node, times + 2, AB_MAX_PARTITIONS, &shape->per_consumer, error);
}

/* Sizes are whole, so 24,24,96 can only be a list; 1,000 is left to be refused. */
static bool read_short_forms(const Node *node, const char *text, void *shape, GError **error)
{
    if (!strchr(text, ',') || g_regex_match_simple(",\\d{3}(?![\\dxX×])", text, 0, 0)) {
        return read_short_form(node, text, shape, error);
    }
    g_auto(GStrv) forms = g_strsplit(text, ",", -1);
    for (char **form = forms; *form; form++) {
        if (!read_short_form(node, *form, shape, error)) {
            return false;
        }
    }
    return true;
}

static bool read_topics(const Node *node, Shape *shape, GError **error)
{
    if (node->kind == NODE_LIST && node_size(node) > 0 && node_item(node, 0)->kind == NODE_MAP) {
        return node_fail(node, error, "named topics are a map, as in {orders: 24, clicks: 96}");
    }
    if (node->kind != NODE_MAP) {
        return value_each(node, read_short_forms, shape, error);
    }
    for (guint i = 0; i < node_size(node); i++) {
        const Node *topic = node_item(node, i);
        bool is_new = g_ascii_strcasecmp(topic->text, "new") == 0;
        if (!add_topics(topic, shape, topic->key, 1, is_new ? "1" : topic->text, error)) {
            return false;
        }
        shape_topic(shape, (int32_t)i)->is_new = is_new;
    }
    return node_size(node) > 0 || node_fail(node, error, "expected at least one topic");
}

static bool read_share_topic(const Node *node, const char *text, void *data, GError **error)
{
    Shape *shape = data;
    int32_t position = 0;
    if (!config_find_topic(node, shape, text, &position, error)) {
        return false;
    }
    g_array_append_val(g_array_index(shape->shares, Share, shape->shares->len - 1).topics,
                       position);
    return true;
}

static bool add_share(const Node *node, Shape *shape, double weight, GError **error)
{
    const Node *topics = node_get(node, "topics");
    if (!topics) {
        return node_fail(node, error, "a subscription needs its topics");
    }
    if (shape->shares->len == MAX_SHARES) {
        return node_fail(node, error, "a shape may list %d subscriptions", MAX_SHARES);
    }
    Share share = {g_array_new(FALSE, FALSE, sizeof(int32_t)), weight};
    g_array_append_val(shape->shares, share);
    return value_each(topics, read_share_topic, shape, error);
}

static bool read_share(const Node *node, Shape *shape, GError **error)
{
    if (!node_check_keys(node, (const char *[]){"topics", "share", NULL}, error)) {
        return false;
    }
    const Node *share = node_get(node, "share");
    double weight = 1;
    shape->subscriptions = SUBSCRIBE_SHARES;
    return (!share || value_positive(share, share->text, 1e9, &weight, error)) &&
           add_share(node, shape, weight, error);
}

/* A listener's concurrency stays 0, if it is left out, until the config's own is known. */
static bool read_listener(const Node *node, Shape *shape, GError **error)
{
    if (!node_check_keys(node, (const char *[]){"topics", "concurrency", NULL}, error)) {
        return false;
    }
    const Node *concurrency = node_get(node, "concurrency");
    int32_t members = 0;
    return (!concurrency ||
            value_count(concurrency, concurrency->text, AB_MAX_MEMBERS, &members, error)) &&
           add_share(node, shape, members, error);
}

static bool read_listeners(const Node *node, Shape *shape, GError **error)
{
    if (node_get(node->parent, "subscriptions")) {
        return node_fail(node, error, "listeners say who reads what; leave out subscriptions");
    }
    if (node->kind != NODE_LIST || node_size(node) == 0) {
        return node_fail(node, error,
                         "expected a list, as in [{topics: [orders], concurrency: 3}]");
    }
    shape->subscriptions = SUBSCRIBE_LISTENERS;
    for (guint i = 0; i < node_size(node); i++) {
        if (!read_listener(node_item(node, i), shape, error)) {
            return false;
        }
    }
    return true;
}

static bool read_subscription_rule(const Node *node, const char *text, Shape *shape, GError **error)
{
    const char *argument = NULL;
    g_autofree char *rule = scalar_split_argument(text, &argument);
    int kind = 0;
    if (!value_choice(node, rule, "rule",
                      (const char *[]){"same", "buckets", "random", "nested", NULL}, &kind,
                      error)) {
        return false;
    }
    shape->subscriptions = kind;
    if ((kind == SUBSCRIBE_BUCKETS || kind == SUBSCRIBE_NESTED) && argument) {
        return value_count(node, argument, AB_MAX_TOPICS, &shape->buckets, error) &&
               (shape->buckets <= shape_topic_count(shape) ||
                node_fail(node, error, "%d buckets need as many topics, and the shape has %d",
                          shape->buckets, shape_topic_count(shape)));
    }
    if (kind == SUBSCRIBE_RANDOM && argument && g_str_has_suffix(argument, "%")) {
        return value_percent(node, argument, 100, &shape->percent, error);
    }
    return (kind == SUBSCRIBE_SAME && !argument) ||
           node_fail(node, error, "expected same, buckets:5, nested:5 or random:50%%, not \"%s\"",
                     text);
}

static bool read_subscriptions(const Node *node, Shape *shape, GError **error)
{
    if (node_get(node, "topics")) {
        return read_share(node, shape, error);
    }
    if (node->kind != NODE_LIST) {
        g_autofree char *text = value_text(node, error);
        return text && read_subscription_rule(node, text, shape, error);
    }
    for (guint i = 0; i < node_size(node); i++) {
        if (!read_share(node_item(node, i), shape, error)) {
            return false;
        }
    }
    return node_size(node) > 0 || node_fail(node, error, "the list is empty");
}

static bool read_racks(const Node *node, Shape *shape, GError **error)
{
    if (!node_check_keys(node, (const char *[]){"count", "replicas", NULL}, error)) {
        return false;
    }
    const Node *count = node_get(node, "count");
    const Node *replicas = node_get(node, "replicas");
    if (!count || !replicas) {
        return node_fail(node, error, "expected both keys, as in {count: 3, replicas: 2}");
    }
    if (!value_count(count, count->text, MAX_RACKS, &shape->rack_count, error) ||
        !value_count(replicas, replicas->text, MAX_RACKS, &shape->replicas, error)) {
        return false;
    }
    /* With more replicas than racks, some share a rack. */
    shape->replicas = MIN(shape->replicas, shape->rack_count);
    return true;
}

/* In the order in which they are read. Each also has a row in config_write.c. */
static const struct {
    const char *name;
    bool (*read)(const Node *node, Shape *shape, GError **error);
} SHAPE_KEYS[] = {
    {"topics", read_topics},
    {"subscriptions", read_subscriptions},
    {"listeners", read_listeners},
    {"subtopologies", config_read_subtopologies},
    {"stateful", config_read_stateful},
    {"racks", read_racks},
    {"traffic", config_read_traffic},
    {"throughput", config_read_throughput},
    {"record_bytes", config_read_record_bytes},
    {"rate_error", config_read_rate_error},
    {"retention_h", config_read_retention},
    {"measured_throughput", config_read_measurements},
};

const char *const GROUP_KEYS[] = {"current",     "client",     "consumers", "assignors",
                                  "concurrency", "membership", NULL};

/* Whether the user wrote {orders: 24} where {topics: {orders: 24}} is meant. */
static bool lists_topics_bare(const Node *node, const char *const *keys)
{
    const Node *first = node_size(node) > 0 ? node_item(node, 0) : NULL;
    return first && !node_get(node, "topics") && !g_strv_contains(keys, first->key) &&
           g_regex_match_simple("^[\\d.]+$", first->text, 0, 0);
}

static bool read_shape(const Node *node, Shape *shape, GError **error)
{
    if (node->kind != NODE_MAP) {
        return read_topics(node, shape, error);
    }
    const char *names[G_N_ELEMENTS(SHAPE_KEYS) + G_N_ELEMENTS(GROUP_KEYS)];
    memcpy(names + G_N_ELEMENTS(SHAPE_KEYS), GROUP_KEYS, sizeof GROUP_KEYS);
    for (size_t k = 0; k < G_N_ELEMENTS(SHAPE_KEYS); k++) {
        names[k] = SHAPE_KEYS[k].name;
    }
    if (lists_topics_bare(node, names)) {
        return node_fail(node, error, "named topics go under a key, as in topics: {%s: %s}",
                         node_item(node, 0)->key, node_item(node, 0)->text);
    }
    if (!node_check_keys(node, names, error)) {
        return false;
    }
    if (!node_get(node, "topics")) {
        return node_fail(node, error, "a shape needs its topics, as in topics: 3x5");
    }
    for (size_t k = 0; k < G_N_ELEMENTS(SHAPE_KEYS); k++) {
        const Node *value = node_get(node, names[k]);
        if (value && !SHAPE_KEYS[k].read(value, shape, error)) {
            return false;
        }
    }
    return true;
}

static int64_t rates_from_file(const Shape *shape)
{
    return shape->series ? (int64_t)shape->series->moments * shape->series->width : 0;
}

static bool add_shape(const Node *node, const char *name, GPtrArray *shapes, GError **error)
{
    int64_t topics = 0;
    int64_t rates = 0;
    for (guint i = 0; i < shapes->len; i++) {
        const Shape *earlier = shapes->pdata[i];
        topics += shape_topic_count(earlier);
        rates += rates_from_file(earlier);
        if (strcmp(earlier->name, name) == 0) {
            return node_fail(node, error, "the shape %s is listed twice", name);
        }
    }
    if (shapes->len == MAX_SHAPES || topics > MAX_TOPICS_IN_ALL_SHAPES) {
        return node_fail(node, error, "a config may have %d shapes, with %d topics in all",
                         MAX_SHAPES, MAX_TOPICS_IN_ALL_SHAPES);
    }
    if (rates > AB_MAX_PARTITIONS) {
        return node_fail(node, error, "a config's traffic files may give %d rates in all",
                         AB_MAX_PARTITIONS);
    }
    Shape *shape = shape_new(name);
    g_ptr_array_add(shapes, shape);
    return node_check_name(node, name, error) && read_shape(node, shape, error);
}

bool config_check_shape_keys_absent(const Node *root, GError **error)
{
    for (size_t k = 0; root->kind == NODE_MAP && k < G_N_ELEMENTS(SHAPE_KEYS); k++) {
        const Node *stray = node_get(root, SHAPE_KEYS[k].name);
        if (stray && SHAPE_KEYS[k].read != config_read_throughput) {
            return node_fail(stray, error,
                             "this key belongs in a shape, as in shapes: {shop: {%s: ...}}",
                             SHAPE_KEYS[k].name);
        }
    }
    return true;
}

bool config_read_shapes(const Node *node, GPtrArray *shapes, GError **error)
{
    if (node->kind == NODE_TEXT) {
        g_autofree char *name = tidy_short_form(node->text);
        return add_shape(node, name, shapes, error);
    }
    for (guint i = 0; i < node_size(node); i++) {
        const Node *item = node_item(node, i);
        bool added = node->kind == NODE_MAP ? add_shape(item, item->key, shapes, error)
                                            : config_read_shapes(item, shapes, error);
        if (!added) {
            return false;
        }
    }
    return node_size(node) > 0 || node_fail(node, error, "expected a shape, as in even: 3x5");
}

const Node *config_find_shape(const Node *shapes, const char *name)
{
    const Node *found = node_get(shapes, name);
    for (guint i = 0; !found && shapes->kind == NODE_LIST && i < node_size(shapes); i++) {
        found = config_find_shape(node_item(shapes, i), name);
    }
    return found;
}

bool config_finish_shapes(const Node *root, GPtrArray *shapes, ShapeDefaults defaults,
                          GError **error)
{
    for (guint i = 0; i < shapes->len; i++) {
        Shape *shape = shapes->pdata[i];
        for (guint s = 0; s < shape->shares->len; s++) {
            Share *share = &g_array_index(shape->shares, Share, s);
            share->weight = share->weight > 0 ? share->weight : defaults.concurrency;
        }
        if (shape->series) {
            traffic_file_use_busiest(shape, defaults.throughput);
        }
        shape->peaks = shape->series && !defaults.is_replayed ? peaks_of(shape->series) : NULL;
        const Node *node = node_nearest(node_nearest(root, "shapes"), shape->name);
        if (shape->measurements) {
            shape_follow_measurements(shape, defaults.throughput);
        }
        if ((shape->has_throughput && defaults.throughput == 0 &&
             !config_check_throughputs(node_nearest(node, "throughput"), shape, error)) ||
            !shape_size_new_topics(node, shape, defaults, error)) {
            return false;
        }
    }
    return true;
}
