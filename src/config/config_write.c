#include "config/config_write.h"

#include <string.h>

#include "config/settings/scaler_write.h"
#include "config/shapes/shapes.h"
#include "io/text.h"
#include "protocol/client_choice.h"

#define put(text, ...) g_string_append_printf(text, __VA_ARGS__)

enum {
    RATE_COLUMNS = 72, /* A list of rates goes on to another line once it is this wide. */
};

typedef struct {
    const Config *config;
    const ConfigComments *comments;
    const Shape *shape; /* The one being written, or NULL. */
    ConfigPlace place;
    GString *yaml;
} YamlWriter;

static int indent_of(ConfigPlace place)
{
    return place.shape ? 2 * (1 + (place.key != NULL) + (place.topic != NULL)) : 0;
}

static void write_comment_above(const YamlWriter *writer, ConfigPlace place)
{
    const char *comment = config_comments_find(writer->comments, place, true);
    g_auto(GStrv) lines = g_strsplit(comment ? comment : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        put(writer->yaml, "%*s# %s\n", indent_of(place), "", *line);
    }
}

/* A text is quoted unless every reader of YAML would take it as it stands. */
static void put_text(GString *yaml, const char *text)
{
    bool plain = g_ascii_isalnum(*text) && g_ascii_strcasecmp(text, "null") != 0 &&
                 strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+/") == strlen(text);
    if (plain) {
        g_string_append(yaml, text);
    } else {
        text_append_yaml_quoted(yaml, text);
    }
}

/* Writes "name: value" between its comments, or only the comment above if the value is empty. A
 * value that starts with a newline is a block of indented lines. */
static void write_entry(const YamlWriter *writer, ConfigPlace place, const GString *value)
{
    write_comment_above(writer, place);
    if (value->len == 0) {
        return;
    }
    put(writer->yaml, "%*s", indent_of(place), "");
    put_text(writer->yaml, place.topic ? place.topic : place.key ? place.key : place.shape);
    size_t first_line = strcspn(value->str, "\n");
    const char *beside = config_comments_find(writer->comments, place, false);
    put(writer->yaml, ":%s%.*s%s%s%s", first_line ? " " : "", (int)first_line, value->str,
        beside ? "  # " : "", beside ? beside : "", value->str + first_line);
    if (value->str[value->len - 1] != '\n') {
        put(writer->yaml, "\n");
    }
}

/* A key and the function that puts its value into the writer's `yaml`, or nothing to leave the key
 * out. A table of these ends with a NULL name. */
typedef struct {
    const char *name;
    void (*put_value)(const YamlWriter *writer);
    bool starts_paragraph;
} KeyWriter;

static void write_keys(const YamlWriter *writer, const KeyWriter *keys)
{
    for (const KeyWriter *key = keys; key->name; key++) {
        g_autoptr(GString) value = g_string_new(NULL);
        YamlWriter inner = *writer;
        inner.place.key = key->name;
        inner.yaml = value;
        if (writer->config->groups->len == 0 || !g_strv_contains(GROUP_KEYS, key->name)) {
            key->put_value(&inner);
        }
        put(writer->yaml, "%s", key->starts_paragraph && writer->yaml->len > 0 ? "\n" : "");
        write_entry(writer, inner.place, value);
    }
}

/* Puts a block with an entry for each topic that `put_value` gives a value. */
static void put_by_topic(const YamlWriter *writer, void (*put_value)(GString *, const TopicPlan *))
{
    for (int32_t t = 0; t < shape_topic_count(writer->shape); t++) {
        g_autoptr(GString) value = g_string_new(NULL);
        const TopicPlan *topic = shape_topic(writer->shape, t);
        put_value(value, topic);
        if (value->len > 0) {
            put(writer->yaml, "%s", writer->yaml->len == 0 ? "\n" : "");
            write_entry(writer, (ConfigPlace){writer->place.shape, writer->place.key, topic->name},
                        value);
        }
    }
}

static void put_if_positive(GString *yaml, double figure)
{
    if (figure > 0) {
        put(yaml, "%.12g", figure);
    }
}

static void put_size(GString *yaml, const TopicPlan *topic)
{
    put(yaml, topic->most > topic->least ? "%d..%d" : "%d", topic->least, topic->most);
}

static void put_topics(const YamlWriter *writer)
{
    const Shape *shape = writer->shape;
    if (shape->per_consumer > 0) {
        put(writer->yaml, "%dx*%d", shape_topic_count(shape), shape->per_consumer);
    } else {
        put_by_topic(writer, put_size);
    }
}

static void put_shares(const YamlWriter *writer, const char *weight_key)
{
    const Shape *shape = writer->shape;
    for (guint s = 0; s < shape->shares->len; s++) {
        const Share *share = &g_array_index(shape->shares, Share, s);
        put(writer->yaml, "\n      - {%s: %.12g, topics: [", weight_key, share->weight);
        for (guint t = 0; t < share->topics->len; t++) {
            put(writer->yaml, "%s", t > 0 ? ", " : "");
            put_text(writer->yaml,
                     shape_topic(shape, g_array_index(share->topics, int32_t, t))->name);
        }
        put(writer->yaml, "]}");
    }
}

static void put_subscriptions(const YamlWriter *writer)
{
    const Shape *shape = writer->shape;
    if (shape->subscriptions == SUBSCRIBE_SAME) {
        put(writer->yaml, "same");
    } else if (shape->subscriptions == SUBSCRIBE_BUCKETS) {
        put(writer->yaml, "buckets:%d", shape->buckets);
    } else if (shape->subscriptions == SUBSCRIBE_NESTED) {
        put(writer->yaml, "nested:%d", shape->buckets);
    } else if (shape->subscriptions == SUBSCRIBE_RANDOM) {
        put(writer->yaml, "random:%.12g%%", shape->percent);
    } else if (shape->subscriptions == SUBSCRIBE_SHARES) {
        put_shares(writer, "share");
    }
}

static void put_listeners(const YamlWriter *writer)
{
    if (writer->shape->subscriptions == SUBSCRIBE_LISTENERS) {
        put_shares(writer, "concurrency");
    }
}

static void put_rates(GString *yaml, const Traffic *traffic)
{
    const GArray *listed = traffic->per_partition;
    if (!listed) {
        put(yaml, traffic->skew > 0 ? "{rate: %.12g, skew: %.12g}" : "%.12g", traffic->rate,
            traffic->skew);
        return;
    }
    size_t line_start = yaml->len;
    for (guint p = 0; p < listed->len; p++) {
        bool wraps = yaml->len - line_start > RATE_COLUMNS;
        put(yaml, "%s", p == 0 ? "[" : wraps ? ",\n        " : ", ");
        line_start = wraps ? yaml->len : line_start;
        put(yaml, "%.12g", g_array_index(listed, double, p));
    }
    put(yaml, "]");
}

static void put_topic_rates(GString *yaml, const TopicPlan *topic)
{
    put_rates(yaml, &topic->traffic);
}

static void put_traffic(const YamlWriter *writer)
{
    if (config_replay(writer->config) || writer->shape->keeps_traffic_yaml) {
        put(writer->yaml, "%s", writer->shape->traffic_yaml);
    } else if (writer->shape->traffic.rate > 0) {
        put_rates(writer->yaml, &writer->shape->traffic);
    } else if (writer->shape->has_traffic) {
        put_by_topic(writer, put_topic_rates);
    }
}

static void put_topic_throughput(GString *yaml, const TopicPlan *topic)
{
    put_if_positive(yaml, topic->throughput);
}

static void put_throughputs(const YamlWriter *writer)
{
    put_by_topic(writer, put_topic_throughput);
}

static void put_topic_record_bytes(GString *yaml, const TopicPlan *topic)
{
    put_if_positive(yaml, topic->record_bytes);
}

static void put_record_bytes(const YamlWriter *writer)
{
    put_by_topic(writer, put_topic_record_bytes);
}

static void put_topic_retention(GString *yaml, const TopicPlan *topic)
{
    put_if_positive(yaml, topic->retention_h);
}

static void put_retention(const YamlWriter *writer)
{
    put_by_topic(writer, put_topic_retention);
}

static void put_measurements(const YamlWriter *writer)
{
    const GArray *all = writer->shape->measurements;
    for (guint i = 0; all && i < all->len; i++) {
        Measurement point = g_array_index(all, Measurement, i);
        put(writer->yaml, "%s%.0f: %.12g%s", i == 0 ? "{" : ", ", point.members, point.throughput,
            i + 1 == all->len ? "}" : "");
    }
}

static void put_rate_error(const YamlWriter *writer)
{
    put_if_positive(writer->yaml, writer->shape->rate_error);
}

/* With a negative sub-topology, it lists the stateful topics. */
static void put_topic_list(const YamlWriter *writer, int32_t subtopology)
{
    const char *separator = "";
    put(writer->yaml, "[");
    for (int32_t t = 0; t < shape_topic_count(writer->shape); t++) {
        const TopicPlan *topic = shape_topic(writer->shape, t);
        if (subtopology < 0 ? topic->is_stateful : topic->subtopology == subtopology) {
            put(writer->yaml, "%s", separator);
            put_text(writer->yaml, topic->name);
            separator = ", ";
        }
    }
    put(writer->yaml, "]");
}

static void put_subtopologies(const YamlWriter *writer)
{
    for (int32_t s = 0; s < writer->shape->subtopology_count; s++) {
        put(writer->yaml, "\n      - ");
        put_topic_list(writer, s);
    }
}

static void put_stateful(const YamlWriter *writer)
{
    if (writer->shape->subtopology_count > 0) {
        put_topic_list(writer, -1);
    }
}

static void put_racks(const YamlWriter *writer)
{
    if (writer->shape->rack_count > 0) {
        put(writer->yaml, "{count: %d, replicas: %d}", writer->shape->rack_count,
            writer->shape->replicas);
    }
}

/* The client's own assignors go by their short names: "range" for "sarama/range". */
static void put_assignor(const YamlWriter *writer, const char *label)
{
    const Descriptor *descriptor = descriptor_of(label);
    bool is_its_own =
        client_parse_choice(writer->config->client, descriptor->algorithm, NULL) == descriptor;
    put_text(writer->yaml, is_its_own ? descriptor->algorithm : label);
}

static const char *membership_name(bool is_static)
{
    return is_static ? "static" : "dynamic";
}

static void put_current(const YamlWriter *writer)
{
    const Current *current = &writer->config->current;
    if (current->consumers == 0) {
        return;
    }
    put(writer->yaml, "{consumers: %d, assignor: ", current->consumers);
    put_assignor(writer, current->assignor);
    put(writer->yaml, ", membership: %s", membership_name(current->is_static));
    if (writer->config->settings->len > 1) {
        put_text(g_string_append(writer->yaml, ", settings: "), current->settings);
    }
    put(writer->yaml, "}");
}

static const KeyWriter SHAPE_WRITERS[] = {
    {"topics", put_topics, false},
    {"subscriptions", put_subscriptions, false},
    {"listeners", put_listeners, false},
    {"subtopologies", put_subtopologies, false},
    {"stateful", put_stateful, false},
    {"traffic", put_traffic, false},
    {"throughput", put_throughputs, false},
    {"record_bytes", put_record_bytes, false},
    {"rate_error", put_rate_error, false},
    {"measured_throughput", put_measurements, false},
    {"retention_h", put_retention, false},
    {"racks", put_racks, false},
    {0},
};

static void put_title(const YamlWriter *writer)
{
    if (*writer->config->title) {
        text_append_yaml_quoted(writer->yaml, writer->config->title);
    }
}

static void put_client(const YamlWriter *writer)
{
    const Config *config = writer->config;
    put(writer->yaml, "%s",
        config->is_streams   ? "kafka-streams"
        : config->is_connect ? "kafka-connect"
                             : config->client->name);
}

static void put_joins(const YamlWriter *writer)
{
    if (writer->config->joins != JOINS_UNSAID) {
        put(writer->yaml, "%s", writer->config->joins == JOINS_TRUE ? "true" : "false");
    }
}

/* A list of one is written as that value. */
static void put_list(const YamlWriter *writer, const GArray *list,
                     void (*put_item)(const YamlWriter *writer, const void *item))
{
    for (guint i = 0; i < list->len; i++) {
        put(writer->yaml, "%s", list->len == 1 ? "" : i == 0 ? "[" : ", ");
        put_item(writer, list->data + (size_t)i * g_array_get_element_size((GArray *)list));
    }
    put(writer->yaml, "%s", list->len > 1 ? "]" : "");
}

static void put_count(const YamlWriter *writer, const void *count)
{
    put(writer->yaml, "%d", *(const int32_t *)count);
}

/* Counts that rise in even steps are written as a range. */
static void put_counts(const YamlWriter *writer, const GArray *list)
{
    const int32_t *counts = (const int32_t *)(const void *)list->data;
    int32_t step = list->len > 1 ? counts[1] - counts[0] : 0;
    for (guint i = 2; i < list->len; i++) {
        step = counts[i] - counts[i - 1] == step ? step : 0;
    }
    if (step > 0) {
        put(writer->yaml, step > 1 ? "%d..%d+%d" : "%d..%d", counts[0], counts[list->len - 1],
            step);
    } else {
        put_list(writer, list, put_count);
    }
}

static void put_concurrency(const YamlWriter *writer)
{
    const Config *config = writer->config;
    bool matters = config->concurrency > 1;
    for (guint s = 0; s < config->shapes->len; s++) {
        matters |= ((const Shape *)config->shapes->pdata[s])->subscriptions != SUBSCRIBE_LISTENERS;
    }
    put_if_positive(writer->yaml, matters ? config->concurrency : 0);
}

static void put_consumers(const YamlWriter *writer)
{
    put_counts(writer, writer->config->consumers);
}

static void put_topic_sizes(const YamlWriter *writer)
{
    put_counts(writer, writer->config->topic_sizes);
}

static void put_membership(const YamlWriter *writer, const void *is_static)
{
    put(writer->yaml, "%s", membership_name(*(const bool *)is_static));
}

static void put_memberships(const YamlWriter *writer)
{
    put_list(writer, writer->config->memberships, put_membership);
}

/* Each goes after `first` or `next`. */
static void put_changed_settings(GString *yaml, const Settings *settings, const char *first,
                                 const char *next)
{
    Settings defaults = settings_of_client(settings->client, settings->name);
    const char *separator = first;
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        if (settings_written(settings, type) != settings_written(&defaults, type)) {
            g_autofree char *value = settings_text(settings, type);
            put(yaml, "%s%s: %s", separator, type->key, value);
            separator = next;
        }
    }
}

/* A scaler takes many lines, so the settings beside it get one each. */
static void put_settings_with_scaler(GString *yaml, const Settings *settings, int indent)
{
    g_autofree char *new_line = g_strdup_printf("\n%*s", indent, "");
    put_changed_settings(yaml, settings, new_line, new_line);
    put(yaml, "%sscaler:\n", new_line);
    scaler_append_as_setting(yaml, &settings->scaler, indent + 2);
    g_string_truncate(yaml, yaml->len - 1);
}

static void put_settings(const YamlWriter *writer)
{
    const GArray *sets = writer->config->settings;
    for (guint s = 0; s < sets->len; s++) {
        const Settings *settings = &g_array_index(sets, Settings, s);
        bool is_named = sets->len > 1 || !g_str_equal(settings->name, UNNAMED_SETTINGS);
        if (is_named) {
            put_text(g_string_append(writer->yaml, "\n  "), settings->name);
            put(writer->yaml, ":");
        }
        if (settings->scaler.enabled && config_replay(writer->config)) {
            put_settings_with_scaler(writer->yaml, settings, is_named ? 4 : 2);
        } else {
            put_changed_settings(g_string_append(writer->yaml, is_named ? " {" : "{"), settings, "",
                                 ", ");
            put(writer->yaml, "}");
        }
    }
}

static void put_spec(const YamlWriter *writer, const void *spec)
{
    put_assignor(writer, ((const AssignorSpec *)spec)->label);
}

static void put_assignors(const YamlWriter *writer)
{
    put_list(writer, writer->config->assignors, put_spec);
}

static void put_event(const YamlWriter *writer, const void *event)
{
    put_text(writer->yaml, ((const Event *)event)->name);
}

static void put_events(const YamlWriter *writer)
{
    put_list(writer, writer->config->events, put_event);
}

static void put_seeds(const YamlWriter *writer)
{
    const Config *config = writer->config;
    if (config->first_seed != 1) {
        put(writer->yaml, "%" G_GINT64_FORMAT "..", config->first_seed);
    }
    put(writer->yaml, "%" G_GINT64_FORMAT, config->first_seed + config->seed_count - 1);
}

static void put_throughput(const YamlWriter *writer)
{
    put_if_positive(writer->yaml, writer->config->throughput);
}

static void put_target(const YamlWriter *writer)
{
    put_if_positive(writer->yaml,
                    config_replay(writer->config) ? 0 : writer->config->target_utilisation);
}

static void put_delay_target(const YamlWriter *writer)
{
    put_if_positive(writer->yaml, writer->config->delay_target);
}

static void put_p99_target(const YamlWriter *writer)
{
    put_if_positive(writer->yaml, writer->config->p99_target);
}

static void put_cost_cv(const YamlWriter *writer)
{
    if (writer->config->cost_cv != 1) {
        put(writer->yaml, "%.12g", writer->config->cost_cv);
    }
}

static void put_scale(const YamlWriter *writer, const void *scale)
{
    put(writer->yaml, "%.15g", *(const double *)scale);
}

static void put_traffic_scales(const YamlWriter *writer)
{
    put_list(writer, writer->config->traffic_scales, put_scale);
}

static void put_prices(const YamlWriter *writer)
{
    const Prices *prices = &writer->config->prices;
    if (prices->pod_month > 0 || prices->cross_zone_gb > 0) {
        put(writer->yaml, "{pod_month: %.15g, cross_zone_gb: %.15g", prices->pod_month,
            prices->cross_zone_gb);
        if (*prices->currency) {
            put_text(g_string_append(writer->yaml, ", currency: "), prices->currency);
        }
        put(writer->yaml, "}");
    }
}

static const KeyWriter GROUP_WRITERS[] = {
    {"client", put_client, false},
    {"current", put_current, false},
    {"concurrency", put_concurrency, false},
    {"consumers", put_consumers, false},
    {"membership", put_memberships, false},
    {"assignors", put_assignors, false},
    {0},
};

static void put_shapes(const YamlWriter *writer)
{
    const Config *config = writer->config;
    put(writer->yaml, "\n");
    for (guint s = 0; s < config->shapes->len; s++) {
        g_autoptr(GString) block = g_string_new("\n");
        const Shape *shape = config->shapes->pdata[s];
        YamlWriter inner = {
            config_group(config, s), writer->comments, shape, {.shape = shape->name}, block};
        if (config->groups->len > 0) {
            write_keys(&inner, GROUP_WRITERS);
        }
        write_keys(&inner, SHAPE_WRITERS);
        write_entry(writer, inner.place, block);
    }
}

/* In the order in which they are written: today's group, what to try, the goal, and the topics. */
static const KeyWriter CONFIG_WRITERS[] = {
    {"title", put_title, false},
    {"client", put_client, true},
    {"joins", put_joins, false},
    {"current", put_current, false},
    {"concurrency", put_concurrency, false},
    {"consumers", put_consumers, true},
    {"topic_size", put_topic_sizes, false},
    {"membership", put_memberships, false},
    {"settings", put_settings, false},
    {"assignors", put_assignors, false},
    {"events", put_events, false},
    {"seeds", put_seeds, false},
    {"throughput", put_throughput, true},
    {"target_utilisation", put_target, false},
    {"delay_target_s", put_delay_target, false},
    {"p99_target_s", put_p99_target, false},
    {"cost_cv", put_cost_cv, false},
    {"traffic_scale", put_traffic_scales, false},
    {"prices", put_prices, false},
    {"shapes", put_shapes, true},
    {0},
};

char *config_write(const Config *config, const ConfigComments *comments)
{
    YamlWriter writer = {.config = config, .comments = comments, .yaml = g_string_new(NULL)};
    write_comment_above(&writer, writer.place);
    write_keys(&writer, CONFIG_WRITERS);
    return g_string_free(writer.yaml, FALSE);
}
