/* The table of a config's top-level keys, with a reader for each. */
#include <string.h>

#include "config/config_parts.h"
#include "config/shapes/shape_traffic.h"
#include "config/shapes/shapes.h"
#include "config/yaml/values.h"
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

/* The keys are read in this order, so a reader may use the keys above its own. A key that
 * changes the rows or the advice also needs a row in config_write.c. */
const ConfigKey CONFIG_KEYS[] = {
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
    {0},
};
