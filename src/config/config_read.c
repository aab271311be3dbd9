/* Makes a Config from its YAML, the command line and the defaults. */
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "config/config.h"
#include "config/config_charts.h"
#include "config/config_parts.h"
#include "config/settings/settings_file.h"
#include "config/shapes/shapes.h"
#include "config/shapes/subtopologies.h"
#include "config/yaml/document.h"
#include "config/yaml/values.h"
#include "io/files.h"
#include "io/words.h"
#include "sim/events/event_name.h"

/* Where a key's value may come from, the strongest first. */
typedef struct {
    const Override *overrides;
    const Node *shape; /* The keys of a group's own shape, or NULL. */
    const Node *root;
} Sources;

static const Node *find_given(Sources sources, const char *key)
{
    const Node *own =
        sources.shape && g_strv_contains(GROUP_KEYS, key) ? node_get(sources.shape, key) : NULL;
    return own ? own : node_get(sources.root, key);
}

static const Override *find_override(Sources sources, const char *key)
{
    const Node *given = find_given(sources, key);
    bool sole = given && (given->kind == NODE_TEXT || node_size(given) == 1);
    for (const Override *override = sources.overrides; override && override->key; override++) {
        if (override->text && strcmp(override->key, key) == 0 && (override->flag || !sole)) {
            return override;
        }
    }
    return NULL;
}

/* Returns the command line's value, or else the file's, or else the default. If there is none,
 * the node's text is NULL. */
static Node find_value(Sources sources, const ConfigKey *key)
{
    const Override *override = find_override(sources, key->name);
    if (override) {
        return node_from_flag(override->flag ? override->flag : key->name, override->text);
    }
    const Node *given = find_given(sources, key->name);
    return given ? *given : node_from_flag(key->name, key->otherwise);
}

/* Today's values join the axes, except those that the command line has set. */
static bool read_current(Config *config, Sources sources, GError **error)
{
    const struct {
        const char *key;
        GArray **axis;
    } axes[] = {{"traffic_scale", &config->traffic_scales},
                {"consumers", &config->consumers},
                {"membership", &config->memberships},
                {"settings", &config->settings},
                {"assignors", &config->assignors}};
    GArray *kept[G_N_ELEMENTS(axes)] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        kept[i] = find_override(sources, axes[i].key) ? g_array_copy(*axes[i].axis) : NULL;
    }
    const Node *node = find_given(sources, "current");
    bool read = !node || config_read_current(node, config, error);
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        if (kept[i]) {
            g_array_unref(*axes[i].axis);
            *axes[i].axis = kept[i];
        }
    }
    return read;
}

/* Whether a key that was left out is to be filled in from `current`, which gives the counts of
 * consumers to try and the one membership. */
static bool is_left_to_current(Sources sources, const char *key)
{
    return (g_str_equal(key, "consumers") || g_str_equal(key, "membership")) &&
           find_given(sources, "current") && !find_given(sources, key) &&
           !find_override(sources, key);
}

static bool can_use(const Config *config, const char *label)
{
    const Descriptor *descriptor = descriptor_of(label);
    bool is_users_own = descriptor->program && !descriptor->strategies[0]->namesake;
    return config->is_streams ? is_users_own || descriptor->traits & TRAIT_ASSIGNS_TASKS
                              : config->joins != JOINS_TRUE || is_users_own ||
                                    descriptor->traits & TRAIT_COPARTITIONS;
}

/* A fleet may have many clients, and should not need the toolchain of each unless it asks. */
static void add_default_assignors(Config *config, bool avoids_toolchains)
{
    GArray *specs = config->assignors;
    if (config->is_streams) {
        assignor_specs_add(specs, descriptor_of(STREAMS_ASSIGNOR));
        return;
    }
    assignor_specs_add_all(config->client, specs);
    /* One is kept even if it is unusable, so that check_usable() can name it. */
    for (guint i = specs->len; i-- > 0 && specs->len > 1;) {
        const Descriptor *choice = descriptor_of(g_array_index(specs, AssignorSpec, i).label);
        if (!can_use(config, choice->label) ||
            (avoids_toolchains && !choice->built_in && !choice->stand_in)) {
            g_array_remove_index(specs, i);
        }
    }
}

static bool check_usable(const Config *config, const Node *root, GError **error)
{
    const Node *cause = node_nearest(root, config->is_streams ? "client" : "joins");
    for (guint i = 0; i < config->assignors->len; i++) {
        const char *label = g_array_index(config->assignors, AssignorSpec, i).label;
        if (!can_use(config, label)) {
            return node_fail(
                cause, error, "%s cannot be used: %s", label,
                config->is_streams
                    ? "Kafka Streams has its own assignor, " STREAMS_ASSIGNOR ", so name none"
                    : "it puts the same partition of two topics on different consumers");
        }
    }
    return !config->is_streams || config->settings->len == 0 ||
           node_fail(cause, error,
                     "the clock has no model of how Kafka Streams rebalances; remove settings");
}

static const Node *keys_of_shape(Sources sources, const Shape *shape)
{
    return find_override(sources, "shapes")
               ? NULL
               : config_find_shape(node_get(sources.root, "shapes"), shape->name);
}

static bool has_groups(const Config *config, Sources sources)
{
    for (guint s = 0; !sources.shape && s < config->shapes->len; s++) {
        const Node *keys = keys_of_shape(sources, config->shapes->pdata[s]);
        for (const char *const *key = GROUP_KEYS; keys && *key; key++) {
            if (node_get(keys, *key)) {
                return true;
            }
        }
    }
    return false;
}

/* A file of settings may say how many consumers a pod runs, which is one figure for the whole
 * group. */
static void take_threads(Config *config, Sources sources)
{
    bool is_given = find_given(sources, "concurrency") || find_override(sources, "concurrency");
    for (guint i = 0; i < config->settings->len; i++) {
        int32_t threads = g_array_index(config->settings, Settings, i).threads;
        if (threads > 0 && is_given && threads != config->concurrency) {
            words_add(config->notes,
                      "the concurrency is %d, so a file's %d threads in a pod are not used",
                      config->concurrency, threads);
        } else if (threads > 0) {
            config->concurrency = threads;
            is_given = true;
        }
    }
}

/* A stored config may name range for a Streams application, meaning the application's own assignor.
 */
static bool prepare_for_tasks(Config *config, const Node *root, GError **error)
{
    g_autoptr(GArray) listed = g_array_copy(config->assignors);
    bool has_tasks = false;
    g_array_set_size(config->assignors, 0);
    for (guint i = 0; i < listed->len; i++) {
        const char *label = g_array_index(listed, AssignorSpec, i).label;
        const Descriptor *meant = descriptor_of(
            config->is_streams && g_str_equal(label, "range") ? STREAMS_ASSIGNOR : label);
        config->current.assignor =
            config->current.assignor == label ? meant->label : config->current.assignor;
        has_tasks |= (meant->traits & TRAIT_ASSIGNS_TASKS) != 0;
        assignor_specs_add(config->assignors, meant);
    }
    for (guint s = 0; (has_tasks || config->is_streams) && s < config->shapes->len; s++) {
        Shape *shape = config->shapes->pdata[s];
        if (shape->subscriptions != SUBSCRIBE_SAME) {
            return node_fail(node_nearest(root, "shapes"), error,
                             "every thread of a Kafka Streams application reads all of its topics; "
                             "in %s, give subtopologies in place of subscriptions or listeners",
                             shape->name);
        }
        shape_assume_subtopologies(shape);
    }
    return true;
}

/* A group has its shape already. The whole config may leave the counts to its groups. */
static bool read_axes(Config *config, Sources sources, GError **error)
{
    for (const ConfigKey *key = CONFIG_KEYS; key->name; key++) {
        Node value = find_value(sources, key);
        if (is_left_to_current(sources, key->name) ||
            (g_str_equal(key->name, "shapes") && config->shapes->len > 0)) {
            continue;
        }
        if (!value.text && key->required && !has_groups(config, sources)) {
            return node_fail(sources.shape ? sources.shape : sources.root, error,
                             "%s is missing; add a line such as \"%s: %s\"", key->name, key->name,
                             key->required);
        }
        if (value.text && !key->read(&value, config, error)) {
            return false;
        }
    }
    if (config->assignors->len == 0) {
        add_default_assignors(config, sources.shape != NULL);
    }
    if (!read_current(config, sources, error)) {
        return false;
    }
    take_threads(config, sources);
    return prepare_for_tasks(config, sources.root, error) &&
           check_usable(config, sources.root, error);
}

/* Only the clock can tell how long records wait in an event, or how a group recovers from an
 * outage. */
static bool asks_for_clock(const Config *config)
{
    bool has_traffic = false;
    bool can_time_batches = !config->is_streams;
    for (guint s = 0; s < config->shapes->len; s++) {
        const Shape *shape = config->shapes->pdata[s];
        has_traffic |= shape->has_traffic;
        can_time_batches &= !shape->has_traffic || config_has_throughput(config, shape);
    }
    bool asks =
        can_time_batches && has_traffic && (config->delay_target > 0 || config_outage(config));
    for (guint g = 0; g < config->groups->len; g++) {
        asks |= ((const Config *)config->groups->pdata[g])->settings->len > 0;
    }
    return asks;
}

static void turn_on_clock(Config *config)
{
    if (config->settings->len == 0 && !config->is_streams) {
        Node defaults = node_from_flag("settings", UNNAMED_SETTINGS);
        config_read_named_settings(&defaults, UNNAMED_SETTINGS, config, NULL);
        config->current.settings = g_intern_static_string(UNNAMED_SETTINGS);
    }
}

static bool read_groups(Config *config, Sources sources, GError **error)
{
    static const Node NO_KEYS = {.kind = NODE_TEXT, .text = ""};
    for (guint s = 0; s < config->shapes->len; s++) {
        const Node *keys = keys_of_shape(sources, config->shapes->pdata[s]);
        if (!read_axes(config_add_group(config),
                       (Sources){sources.overrides, keys ? keys : &NO_KEYS, sources.root}, error)) {
            return false;
        }
    }
    return true;
}

static ShapeDefaults shape_defaults(const Config *config)
{
    const GArray *scales = config->traffic_scales;
    return (ShapeDefaults){
        .concurrency = config->concurrency,
        .throughput = config->throughput,
        .largest_scale =
            scales->len > 0 ? gsl_stats_max((double *)scales->data, 1, scales->len) : 1,
        .target_utilisation = config->target_utilisation,
        .is_replayed = config_replay(config) != NULL};
}

static void note_usual_deploy(Config *config)
{
    for (guint e = config->events->len; e-- > 0;) {
        const Event *event = &g_array_index(config->events, Event, e);
        for (guint s = 0;
             event_is_deploy(event) && !event_has(event, EVENT_SWITCH) && s < config->settings->len;
             s++) {
            g_array_index(config->settings, Settings, s).deploy =
                &event_named(event->name)->phases[event->phase_count - 1];
        }
    }
}

static bool finish(Config *config, const Node *root, GError **error)
{
    bool needs_clock = asks_for_clock(config);
    for (guint g = 0; g < MAX(1, config->groups->len); g++) {
        Config *group = (Config *)config_group(config, g);
        if (needs_clock) {
            turn_on_clock(group);
        }
        note_usual_deploy(group);
        if (!config_finish_shapes(root, group->shapes, shape_defaults(group), error) ||
            !config_check(group, root, error)) {
            return false;
        }
    }
    if (config->groups->len == 0) {
        return true;
    }
    if (needs_clock) {
        turn_on_clock(config);
    }
    note_usual_deploy(config);
    config_join_groups(config);
    return config_check(config, root, error);
}

static bool read_keys(Config *config, const Node *root, const Override *overrides, GError **error)
{
    g_autoptr(GStrvBuilder) known = g_strv_builder_new();
    for (const ConfigKey *key = CONFIG_KEYS; key->name; key++) {
        g_strv_builder_add(known, key->name);
    }
    g_strv_builder_add_many(known, "current", "charts", NULL);
    g_auto(GStrv) names = g_strv_builder_end(known);
    Sources sources = {overrides, NULL, root};
    return config_check_shape_keys_absent(root, error) &&
           node_check_keys(root, (const char *const *)names, error) &&
           read_axes(config, sources, error) &&
           (!has_groups(config, sources) || read_groups(config, sources, error)) &&
           finish(config, root, error) && config_check_goals(config, root, error) &&
           config_check_charts(config, root, overrides != NULL, error);
}

Config *config_parse(const char *path, const char *text, const Override *overrides, GError **error)
{
    g_autoptr(Config) config = config_new(path, text);
    g_autoptr(Document) document = document_parse(path, text, error);
    return document && read_keys(config, document->root, overrides, error)
               ? g_steal_pointer(&config)
               : NULL;
}

Config *config_read(const char *path, const Override *overrides, GError **error)
{
    g_autofree char *text = path ? file_read_text(path, DOCUMENT_MAX_BYTES, error) : g_strdup("{}");
    if (path && text && settings_file_is(path, text)) {
        settings_file_refuse_as_config(path, error);
        return NULL;
    }
    return text ? config_parse(path, text, overrides, error) : NULL;
}
