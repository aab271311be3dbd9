#include "config/config_charts.h"

#include <string.h>

#include "config/yaml/document.h"
#include "config/yaml/values.h"

enum {
    MAX_CHARTS = 100,
};

/* A single value is a list of one. */
static GPtrArray *texts_of(const Node *node, GError **error)
{
    g_autoptr(GPtrArray) texts = words_new();
    for (guint i = 0; i < (node->kind == NODE_LIST ? node_size(node) : 1); i++) {
        char *text = value_text(node->kind == NODE_LIST ? node_item(node, i) : node, error);
        if (!text) {
            return NULL;
        }
        g_ptr_array_add(texts, text);
    }
    return texts->len > 0 || node_fail(node, error, "the list is empty") ? g_steal_pointer(&texts)
                                                                         : NULL;
}

/* `event: [join, crash]` or `event: join, crash`. An item of a list may hold a comma. */
static bool read_filter(PlotSpec *spec, const Node *entry, GError **error)
{
    g_autoptr(GPtrArray) values = texts_of(entry, error);
    for (PlotAxis axis = 0; values && entry->kind == NODE_LIST && axis < AXIS_COUNT; axis++) {
        if (g_str_equal(entry->key, plot_axis_name(axis))) {
            plot_spec_keep(spec, axis, values);
            return true;
        }
    }
    g_autofree char *text = values ? g_strconcat(entry->key, "=", values->pdata[0], NULL) : NULL;
    return text && plot_spec_set(spec, "where", text, entry->parent, error);
}

static bool read_switch(PlotSpec *spec, const Node *node, GError **error)
{
    int chosen = 0;
    return value_choice(node, node->text, "answer",
                        (const char *[]){"true", "false", "yes", "no", NULL}, &chosen, error) &&
           (chosen % 2 == 1 || plot_spec_set(spec, node->key, NULL, node, error));
}

static bool read_key(PlotSpec *spec, const PlotKey *key, const Node *node, GError **error)
{
    if (!key->argument) {
        return read_switch(spec, node, error);
    }
    if (node->kind == NODE_TEXT) {
        return plot_spec_set(spec, key->name, node->text, node, error);
    }
    bool is_filter = g_str_equal(key->name, "where");
    if (!is_filter && (node->kind == NODE_MAP || !g_str_has_suffix(key->argument, "..."))) {
        return node_fail(node, error, "expected a single value");
    }
    for (guint i = 0; i < node_size(node); i++) {
        const Node *item = node_item(node, i);
        if (!(node->kind == NODE_MAP ? read_filter(spec, item, error)
                                     : plot_spec_set(spec, key->name, item->text, item, error))) {
            return false;
        }
    }
    return true;
}

/* A config's other keys have underscores, so relative_to is as good as relative-to. */
static bool read_entry(PlotSpec *spec, const Node *entry, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const PlotKey *key = PLOT_KEYS; key->name; key++) {
        if (key->uses & FOR_CHARTS) {
            g_ptr_array_add(names, (char *)key->name);
        }
    }
    g_ptr_array_add(names, "relative_to");
    g_ptr_array_add(names, NULL);
    if (!node_check_keys(entry, (const char *const *)names->pdata, error)) {
        return false;
    }
    for (const PlotKey *key = PLOT_KEYS; key->name; key++) {
        g_autofree char *other = g_strdelimit(g_strdup(key->name), "-", '_');
        const Node *node =
            node_get(entry, key->name) ? node_get(entry, key->name) : node_get(entry, other);
        if (node && !read_key(spec, key, node, error)) {
            return false;
        }
    }
    return plot_spec_check(spec, entry, error);
}

static bool check_name(const Node *entry, GHashTable *taken, GError **error)
{
    if (!g_regex_match_simple("\\A[A-Za-z0-9][A-Za-z0-9_.-]{0,79}\\z", entry->key, 0, 0)) {
        return node_fail(entry, error,
                         "a chart's name is that of its files, so give up to 80 letters, digits, "
                         "hyphens, points and underscores, starting with a letter or a digit");
    }
    return g_hash_table_add(taken, g_ascii_strdown(entry->key, -1)) ||
           node_fail(entry, error, "another chart's name differs from this only in letter case");
}

static GPtrArray *read_charts(const Node *root, GError **error)
{
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func((GDestroyNotify)plot_spec_free);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Node *charts = node_get(root, "charts");
    if (charts && (charts->kind != NODE_MAP || node_size(charts) > MAX_CHARTS)) {
        node_complain(charts, error,
                      "expected up to %d charts by name, as in {moves: {y: moved, facet: event}}",
                      MAX_CHARTS);
        return NULL;
    }
    for (guint i = 0; charts && i < node_size(charts); i++) {
        const Node *entry = node_item(charts, i);
        g_ptr_array_add(specs, plot_spec_new(entry->key, FOR_CHARTS));
        if (!check_name(entry, taken, error) || !read_entry(specs->pdata[i], entry, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&specs);
}

GPtrArray *config_stored_charts(const Manifest *manifest, GError **error)
{
    /* The stored text may be a command's own account of its sweep, and then it has no charts. */
    g_autoptr(Document) document = document_parse(manifest->config_path, manifest->config, NULL);
    return document ? read_charts(document->root, error) : g_ptr_array_new();
}

static void add_counts(GPtrArray *values, const GArray *counts)
{
    for (guint i = 0; i < counts->len; i++) {
        words_add(values, "%d", g_array_index(counts, int32_t, i));
    }
}

/* The values of a key column, as the results will have them. */
static GPtrArray *swept_values(const Config *config, Key key)
{
    GPtrArray *values = words_new();
    for (guint i = 0; key == KEY_SHAPE && i < config->shapes->len; i++) {
        words_add(values, "%s", ((const Shape *)config->shapes->pdata[i])->name);
    }
    if (key == KEY_TOPIC_SIZE || key == KEY_CONSUMERS) {
        add_counts(values, key == KEY_CONSUMERS ? config->consumers : config->topic_sizes);
    }
    for (guint i = 0; key == KEY_TRAFFIC_SCALE && i < config->traffic_scales->len; i++) {
        words_add(values, "%.15g", g_array_index(config->traffic_scales, double, i));
    }
    for (guint i = 0; key == KEY_MEMBERSHIP && i < config->memberships->len; i++) {
        words_add(values, "%s", g_array_index(config->memberships, bool, i) ? "static" : "dynamic");
    }
    for (guint i = 0; key == KEY_SETTINGS && i < config->settings->len; i++) {
        words_add(values, "%s", g_array_index(config->settings, Settings, i).name);
    }
    for (guint i = 0; key == KEY_ASSIGNOR && i < config->assignors->len; i++) {
        words_add(values, "%s", g_array_index(config->assignors, AssignorSpec, i).label);
    }
    for (guint i = 0; key == KEY_EVENT && i < config->events->len; i++) {
        words_add(values, "%s", g_array_index(config->events, Event, i).name);
    }
    return values;
}

static bool check_values(const Config *config, const PlotSpec *spec, PlotAxis key,
                         const Node *entry, GError **error)
{
    g_autoptr(GPtrArray) values = swept_values(config, (Key)key);
    if (values->len == 0 && plot_spec_shown_axes(spec) & AXIS_BIT(key)) {
        return node_fail(entry, error, "the sweep has no %s", KEY_NAMES[key]);
    }
    for (guint i = 0; spec->where[key] && i < spec->where[key]->len; i++) {
        if (!plot_value_check(key, spec->where[key]->pdata[i], values, node_nearest(entry, "where"),
                              error)) {
            return false;
        }
    }
    PlotAxis series = plot_spec_series_axis(spec);
    bool has_baseline = spec->relative_to && key == (series == AXIS_NONE ? spec->x : series);
    return !has_baseline || plot_value_check(key, spec->relative_to, values, entry, error);
}

/* What the config lacks for the metric to have any value, or NULL. */
static const char *find_need(const Config *config, Metric metric)
{
    bool traffic = false;
    bool throughput = false;
    bool racks = false;
    for (guint i = 0; i < config->shapes->len; i++) {
        const Shape *shape = config->shapes->pdata[i];
        traffic |= shape->has_traffic;
        throughput |= shape->has_traffic && config_has_throughput(config, shape);
        racks |= shape->rack_count > 0;
    }
    switch (metric) {
    case METRIC_CROSS_RACK:
    case METRIC_REMOTE_SHARE_LEADER:
    case METRIC_REMOTE_SHARE_NEAREST:
        return racks ? NULL : "a shape with racks";
    case METRIC_LOAD_IMBALANCE:
    case METRIC_UNREAD:
        return traffic ? NULL : "a shape with traffic";
    case METRIC_UTILISATION:
    case METRIC_REST_UTILISATION:
    case METRIC_PEAK_UTILISATION:
    case METRIC_WORKER_UTILISATION:
        return throughput ? NULL : "traffic and throughput";
    case METRIC_DURATION_S:
    case METRIC_PAUSED_PARTITION_S:
    case METRIC_PEAK_LAG:
    case METRIC_DRAIN_S:
    case METRIC_EVICTIONS:
    case METRIC_REPROCESSED:
        return config->settings->len > 0 ? NULL : "settings, which turn the clock on";
    case METRIC_POD_HOURS:
    case METRIC_WORST_DELAY_S:
    case METRIC_OVER_TARGET_S:
    case METRIC_SCALINGS:
        return config_replay(config) ? NULL : "the event replay";
    default:
        return NULL;
    }
}

static bool has_churn(const Config *config)
{
    for (guint i = 0; i < config->events->len; i++) {
        if (event_step_rows(&g_array_index(config->events, Event, i)) > 0) {
            return true;
        }
    }
    return false;
}

static bool check_chart(const Config *config, const PlotSpec *spec, const Node *entry,
                        GError **error)
{
    for (PlotAxis key = 0; key < KEY_COUNT; key++) {
        if (!check_values(config, spec, key, entry, error)) {
            return false;
        }
    }
    const char *need = find_need(config, spec->y);
    if (need) {
        return node_fail(entry, error, "%s needs %s", METRIC_COLUMNS[spec->y].name, need);
    }
    return !plot_spec_reads_steps(spec) || has_churn(config) ||
           node_fail(entry, error, "only an event that ends in churn:N has steps");
}

bool config_check_charts(const Config *config, const Node *root, bool is_overridden, GError **error)
{
    g_autoptr(GPtrArray) specs = read_charts(root, error);
    for (guint i = 0; specs && !is_overridden && i < specs->len; i++) {
        if (!check_chart(config, specs->pdata[i], node_item(node_get(root, "charts"), i), error)) {
            return false;
        }
    }
    return specs != NULL;
}
