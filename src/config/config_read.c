/* Reading a config's YAML: the table of its top-level keys, with a reader for each. */
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "config/config.h"
#include "config/config_charts.h"
#include "config/config_parts.h"
#include "config/settings/settings_file.h"
#include "config/shapes/shape_traffic.h"
#include "config/shapes/shapes.h"
#include "config/shapes/subtopologies.h"
#include "config/yaml/document.h"
#include "config/yaml/values.h"
#include "io/files.h"
#include "io/words.h"
#include "sim/events/event_name.h"

#define MAX_SEED 999999999999999

enum {
    MAX_TRAFFIC_SCALES = 1000,
    MAX_EVENTS = 1000,
    MAX_COST_CV = 10,
};

static bool read_title(const Node *node, Config *config, GError **error)
{
    config->title = g_strdup(node->text);
    return node->kind == NODE_TEXT || node_fail(node, error, "expected text; put it in quotes");
}

static bool read_client(const Node *node, Config *config, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Client *client = CLIENTS; client->name; client++) {
        g_ptr_array_add(names, (char *)client->name);
    }
    int streams = (int)names->len;
    g_ptr_array_add(names, "kafka-streams");
    g_ptr_array_add(names, "kafka-connect");
    g_ptr_array_add(names, NULL);
    int chosen = 0;
    bool read =
        node->kind == NODE_TEXT
            ? value_choice(node, node->text, "client", (const char **)names->pdata, &chosen, error)
            : node_fail(node, error,
                        "expected one client; to compare several, list their assignors, as in "
                        "\"assignors: [range, sarama/range]\"");
    if (!read && g_regex_match_simple("confluent|-rdkafka|spring|quarkus", node->text,
                                      G_REGEX_CASELESS, 0)) {
        g_clear_error(error);
        return node_fail(node, error,
                         "name the library underneath: librdkafka for confluent-kafka and the "
                         "rdkafka packages, or java for Spring and Quarkus");
    }
    config->is_streams = chosen == streams;
    config->is_connect = chosen == streams + 1;
    config->client = chosen >= streams ? JAVA_CLIENT : &CLIENTS[chosen];
    return read;
}

static bool read_joins(const Node *node, Config *config, GError **error)
{
    int chosen = 0;
    bool read = value_choice(node, node->text, "answer",
                             (const char *[]){"true", "false", "yes", "no", NULL}, &chosen, error);
    config->joins = chosen % 2 == 0 ? JOINS_TRUE : JOINS_FALSE;
    return read;
}

static bool read_shapes(const Node *node, Config *config, GError **error)
{
    return config_read_shapes(node, config->shapes, error);
}

static bool read_topic_sizes(const Node *node, Config *config, GError **error)
{
    return value_counts(node, AB_MAX_PARTITIONS, config->topic_sizes, error);
}

static bool read_traffic_scale(const Node *node, const char *text, void *data, GError **error)
{
    GArray *scales = data;
    double scale = 0;
    /* The verdict writes a scale as 3×, so a config may too. */
    g_auto(GStrv) parts = g_regex_split_simple("(?<=\\d) ?[xX×]$", text, 0, 0);
    if (!value_number(node, *parts ? *parts : text, 0.001, 1e6, &scale, error)) {
        return false;
    }
    /* Rounded as the results will write it, so that a row names its scale exactly. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    scale = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", scale), NULL);
    for (guint i = 0; i < scales->len; i++) {
        if (g_array_index(scales, double, i) == scale) {
            return true;
        }
    }
    return g_array_append_val(scales, scale)->len <= MAX_TRAFFIC_SCALES ||
           node_fail(node, error, "the list may have %d values", MAX_TRAFFIC_SCALES);
}

static bool read_traffic_scales(const Node *node, Config *config, GError **error)
{
    bool any_traffic = !config->text; /* A group leaves this check to the whole config. */
    for (guint i = 0; i < config->shapes->len; i++) {
        any_traffic |= ((const Shape *)config->shapes->pdata[i])->has_traffic;
    }
    return value_each(node, read_traffic_scale, config->traffic_scales, error) &&
           (any_traffic || node_fail(node, error, "no shape has any traffic to scale"));
}

static bool read_consumers(const Node *node, Config *config, GError **error)
{
    return value_counts(node, AB_MAX_MEMBERS, config->consumers, error);
}

static bool read_membership(const Node *node, const char *text, void *data, GError **error)
{
    GArray *memberships = data;
    int chosen = 0;
    if (!value_choice(node, text, "membership", (const char *[]){"dynamic", "static", NULL},
                      &chosen, error)) {
        return false;
    }
    bool is_static = chosen == 1;
    if (memberships->len == 0 || !memchr(memberships->data, is_static, memberships->len)) {
        g_array_append_val(memberships, is_static);
    }
    return true;
}

static bool read_memberships(const Node *node, Config *config, GError **error)
{
    GArray *memberships = config->memberships;
    return value_each(node, read_membership, memberships, error) &&
           (config->client->select_static || !memchr(memberships->data, true, memberships->len) ||
            node_fail(node, error, "%s has no static membership", config->client->name));
}

static bool read_assignors(const Node *node, Config *config, GError **error)
{
    return assignor_specs_read(node, config->client, config->assignors, error);
}

/* An event that is listed twice is run once. */
static bool read_event(const Node *node, const char *text, void *data, GError **error)
{
    const Config *config = data;
    GArray *events = config->events;
    Event event;
    if (!event_parse(config->client, text, &event, error)) {
        return node_locate(node, error);
    }
    for (guint i = 0; i < events->len; i++) {
        if (g_array_index(events, Event, i).name == event.name) {
            return true;
        }
    }
    g_array_append_val(events, event);
    return events->len <= MAX_EVENTS ||
           node_fail(node, error, "a config may have %d events", MAX_EVENTS);
}

static bool read_events(const Node *node, Config *config, GError **error)
{
    return value_each(node, read_event, config, error);
}

static bool read_seeds(const Node *node, Config *config, GError **error)
{
    if (node->kind != NODE_TEXT) {
        return node_fail(node, error, "expected a count such as 200, or a range such as 201..400");
    }
    int64_t first = 1;
    int64_t last = 0;
    bool read = strstr(node->text, "..")
                    ? value_range(node, node->text, 0, MAX_SEED, &first, &last, error)
                    : value_whole(node, node->text, 1, MAX_RUNS, &last, error);
    config->first_seed = first;
    config->seed_count = last - first + 1;
    return read;
}

static bool read_throughput(const Node *node, Config *config, GError **error)
{
    if (node->kind == NODE_MAP) {
        return node_fail(node, error,
                         "a throughput for each topic belongs in a shape, beside its topics");
    }
    return value_positive(node, node->text, MAX_RECORDS_PER_SECOND, &config->throughput, error);
}

static bool read_target_utilisation(const Node *node, Config *config, GError **error)
{
    if (!g_str_has_suffix(node->text, "%")) {
        if (g_regex_match_simple("^([1-9]\\d|100)$", node->text, 0, 0)) {
            return node_fail(node, error,
                             "expected a share up to 1, or a percentage; did you mean %s%%?",
                             node->text);
        }
        return value_positive(node, node->text, 1, &config->target_utilisation, error);
    }
    bool read = value_percent(node, node->text, 100, &config->target_utilisation, error);
    config->target_utilisation /= 100;
    return read;
}

static bool read_delay_target(const Node *node, Config *config, GError **error)
{
    return value_positive(node, node->text, 1e9, &config->delay_target, error);
}

static bool read_p99_target(const Node *node, Config *config, GError **error)
{
    return value_positive(node, node->text, 1e9, &config->p99_target, error);
}

static bool read_cost_cv(const Node *node, Config *config, GError **error)
{
    return value_number(node, node->text, 0, MAX_COST_CV, &config->cost_cv, error);
}

static bool read_concurrency(const Node *node, Config *config, GError **error)
{
    return value_count(node, node->text, AB_MAX_MEMBERS, &config->concurrency, error);
}

static bool read_price(const Node *map, const char *key, double *price, GError **error)
{
    const Node *node = node_get(map, key);
    return !node || value_number(node, node->text, 0, 1e12, price, error);
}

static bool read_prices(const Node *node, Config *config, GError **error)
{
    const char *keys[] = {"pod_month", "pod_hour", "cross_zone_gb", "currency", NULL};
    Prices *prices = &config->prices;
    double pod_hour = 0;
    if (!node_check_keys(node, keys, error) ||
        !read_price(node, "pod_month", &prices->pod_month, error) ||
        !read_price(node, "pod_hour", &pod_hour, error) ||
        !read_price(node, "cross_zone_gb", &prices->cross_zone_gb, error)) {
        return false;
    }
    if (pod_hour > 0 && prices->pod_month > 0) {
        return node_fail(node, error, "give pod_month or pod_hour, not both");
    }
    prices->pod_month += pod_hour * HOURS_IN_MONTH;
    const Node *currency = node_get(node, "currency");
    prices->currency = g_intern_string(currency ? currency->text : "");
    return node_check_name(node, prices->currency, error);
}

typedef struct {
    const char *name;
    bool (*read)(const Node *node, Config *config, GError **error);
    const char *otherwise; /* The default, as a config would write it. */
    const char *required;  /* An example, for a key that has no default. */
} ConfigKey;

/* The keys are read in this order, so a reader may use the keys above its own. A key that
 * changes the rows or the advice also needs a row in config_write.c. */
static const ConfigKey KEYS[] = {
    {"title", read_title, "", NULL},
    {"client", read_client, "java", NULL},
    {"joins", read_joins, NULL, NULL},
    {"shapes", read_shapes, NULL, "{even: 3x5}"},
    {"topic_size", read_topic_sizes, NULL, NULL},
    {"traffic_scale", read_traffic_scales, NULL, NULL},
    {"consumers", read_consumers, NULL, "1..8"},
    {"membership", read_memberships, "dynamic", NULL},
    {"settings", config_read_settings, NULL, NULL},
    {"assignors", read_assignors, NULL, NULL},
    {"events", read_events, "start", NULL},
    {"seeds", read_seeds, G_STRINGIFY(DEFAULT_SEED_COUNT), NULL},
    {"throughput", read_throughput, NULL, NULL},
    {"target_utilisation", read_target_utilisation, G_STRINGIFY(DEFAULT_TARGET_UTILISATION), NULL},
    {"delay_target_s", read_delay_target, NULL, NULL},
    {"p99_target_s", read_p99_target, NULL, NULL},
    {"cost_cv", read_cost_cv, NULL, NULL},
    {"concurrency", read_concurrency, "1", NULL},
    {"prices", read_prices, NULL, NULL},
};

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
    for (const ConfigKey *key = KEYS; key < KEYS + G_N_ELEMENTS(KEYS); key++) {
        Node value = find_value(sources, key);
        if (is_left_to_current(sources, key->name) ||
            (key->read == read_shapes && config->shapes->len > 0)) {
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
    const char *names[G_N_ELEMENTS(KEYS) + 3] = {[G_N_ELEMENTS(KEYS)] = "current", "charts"};
    for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++) {
        names[k] = KEYS[k].name;
    }
    Sources sources = {overrides, NULL, root};
    return config_check_shape_keys_absent(root, error) && node_check_keys(root, names, error) &&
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
