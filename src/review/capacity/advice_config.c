#include "review/capacity/advice_config.h"

#include <string.h>

#include "answer/finding.h"
#include "io/text.h"

enum {
    RATES_PER_LINE = 8,
};

/* The keys that the advice decides. All others are copied as they were written. */
static const char *const DECIDED_KEYS[] = {"shapes",     "topic_size", "traffic_scale", "consumers",
                                           "membership", "settings",   "assignors",     "seeds",
                                           "current",    NULL};
static const char *const DECIDED_SHAPE_KEYS[] = {"topics", "traffic", "throughput", NULL};

static void write_text(GString *yaml, const char *text)
{
    bool plain = g_ascii_isalnum(*text) &&
                 strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+/") == strlen(text);
    if (plain) {
        g_string_append(yaml, text);
    } else {
        text_append_yaml_quoted(yaml, text);
    }
}

/* Its depth is within DOCUMENT_MAX_DEPTH. */
static void write_node(GString *yaml, const Node *node)
{
    if (node->kind == NODE_TEXT) {
        write_text(yaml, node->text);
        return;
    }
    g_string_append_c(yaml, node->kind == NODE_MAP ? '{' : '[');
    for (guint i = 0; i < node_size(node); i++) {
        say(yaml, "%s", i > 0 ? ", " : "");
        if (node->kind == NODE_MAP) {
            write_text(yaml, node_item(node, i)->key);
            say(yaml, ": ");
        }
        write_node(yaml, node_item(node, i));
    }
    g_string_append_c(yaml, node->kind == NODE_MAP ? '}' : ']');
}

static void write_key(GString *yaml, const char *indent, const char *key)
{
    say(yaml, "%s", indent);
    write_text(yaml, key);
    say(yaml, ":");
}

static void copy_keys(GString *yaml, const char *indent, const Node *map,
                      const char *const *decided)
{
    for (guint i = 0; i < node_size(map); i++) {
        const Node *entry = node_item(map, i);
        if (!g_strv_contains(decided, entry->key)) {
            write_key(yaml, indent, entry->key);
            say(yaml, " ");
            write_node(yaml, entry);
            say(yaml, "\n");
        }
    }
}

static void write_topics(GString *yaml, const Shape *shape, const Shape *before)
{
    if (shape->per_consumer > 0) {
        say(yaml, "    topics: %dx*%d\n", shape_topic_count(shape), shape->per_consumer);
        return;
    }
    say(yaml, "    topics:\n");
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        write_key(yaml, "      ", topic->name);
        say(yaml, " %d", topic->least);
        if (topic->most > topic->least) {
            say(yaml, "..%d", topic->most);
        }
        if (topic->least != shape_topic(before, t)->least) {
            say(yaml, "  # grown from %d", shape_topic(before, t)->least);
        }
        say(yaml, "\n");
    }
}

static void write_rates(GString *yaml, const Traffic *traffic)
{
    const GArray *listed = traffic->per_partition;
    for (guint p = 0; listed && p < listed->len; p++) {
        const char *separator = p % RATES_PER_LINE ? ", " : ",\n        ";
        say(yaml, "%s%.12g", p == 0 ? " [" : separator, g_array_index(listed, double, p));
    }
    if (listed) {
        say(yaml, "]\n");
    } else if (traffic->skew > 0) {
        say(yaml, " {rate: %.12g, skew: %.12g}\n", traffic->rate, traffic->skew);
    } else {
        say(yaml, " %.12g\n", traffic->rate);
    }
}

static void write_traffic(GString *yaml, const Shape *shape)
{
    say(yaml, "    traffic:");
    if (shape->traffic.rate > 0) {
        write_rates(yaml, &shape->traffic);
        return;
    }
    say(yaml, "\n");
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        write_key(yaml, "      ", shape_topic(shape, t)->name);
        write_rates(yaml, &shape_topic(shape, t)->traffic);
    }
}

static void write_throughputs(GString *yaml, const Shape *shape)
{
    say(yaml, "%s", shape->has_throughput ? "    throughput:\n" : "");
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        if (shape_topic(shape, t)->throughput > 0) {
            write_key(yaml, "      ", shape_topic(shape, t)->name);
            say(yaml, " %.12g\n", shape_topic(shape, t)->throughput);
        }
    }
}

/* A shape with traffic is always a map, under its name in `shapes` or in a list of such maps. */
static const Node *find_shape(const Node *shapes, const char *name)
{
    const Node *found = node_get(shapes, name);
    for (guint i = 0; !found && shapes->kind == NODE_LIST && i < node_size(shapes); i++) {
        found = find_shape(node_item(shapes, i), name);
    }
    return found;
}

static void write_settings(GString *yaml, const Settings *settings)
{
    Settings defaults = settings_of_client(settings->client, settings->name);
    const char *separator = "";
    say(yaml, "settings: {");
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        if (settings_written(settings, type) != settings_written(&defaults, type)) {
            g_autofree char *value = settings_text(settings, type);
            say(yaml, "%s%s: %s", separator, type->key, value);
            separator = ", ";
        }
    }
    say(yaml, "}\n");
}

char *advice_config_write(const Search *search, const Node *root, const Setup *setup)
{
    GString *yaml = g_string_new("# The advice, applied. To check it: assignbench run FILE\n");
    int64_t first_seed = rehearser_first_seed(search->rehearser, SEEDS_CONFIRMING);
    say(yaml, "consumers: %d  # pods\nassignors: ", setup->pods);
    write_text(yaml, setup->spec->label);
    say(yaml, "\nmembership: %s\n", setup->is_static ? "static" : "dynamic");
    /* At another scale, `current` would add today's traffic to the sweep. */
    if (setup->scale == 1) {
        say(yaml, "current: {consumers: %d%s}  # as if it were deployed\n", setup->pods,
            setup->is_static ? ", membership: static" : "");
    }
    if (setup->settings) {
        write_settings(yaml, setup->settings);
    }
    say(yaml, "traffic_scale: %.15g\n", setup->scale);
    say(yaml, "seeds: %lld..%lld  # not those that chose the advice\n", (long long)first_seed,
        (long long)(first_seed + search->rehearser->seed_count - 1));
    copy_keys(yaml, "", root, DECIDED_KEYS);

    const Shape *shape = setup->shape;
    write_key(yaml, "shapes:\n  ", shape->name);
    say(yaml, "\n");
    write_topics(yaml, shape, search->base.shape);
    write_throughputs(yaml, shape);
    copy_keys(yaml, "    ", find_shape(node_get(root, "shapes"), shape->name), DECIDED_SHAPE_KEYS);
    write_traffic(yaml, shape);
    return g_string_free(yaml, FALSE);
}
