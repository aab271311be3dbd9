#include "config/shapes/subtopologies.h"

#include "config/shapes/shape_traffic.h"
#include "config/yaml/values.h"
#include "io/words.h"

enum {
    UNPLACED = -1,
};

static bool is_repartition(const TopicPlan *topic)
{
    return g_str_has_suffix(topic->name, "-repartition");
}

static void mark_stateful(Shape *shape, int32_t subtopology)
{
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        shape_topic(shape, t)->is_stateful |= shape_topic(shape, t)->subtopology == subtopology;
    }
}

/* Streams repartitions a stream in order to aggregate or join it, and both keep state. */
static void assume_state(Shape *shape)
{
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        if (is_repartition(shape_topic(shape, t))) {
            mark_stateful(shape, shape_topic(shape, t)->subtopology);
        }
    }
}

void shape_assume_subtopologies(Shape *shape)
{
    if (shape->subtopology_count > 0) {
        return;
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        shape->subtopology_count |= !is_repartition(shape_topic(shape, t));
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        shape_topic(shape, t)->subtopology =
            is_repartition(shape_topic(shape, t)) ? shape->subtopology_count++ : 0;
    }
    assume_state(shape);
    if (shape_topic_count(shape) > 1) {
        words_add(shape->notes,
                  "%s has no subtopologies, so each -repartition topic is taken to start one, and "
                  "the other topics to be read together by one more.",
                  shape->name);
    }
}

static bool place_topic(const Node *node, const char *text, void *data, GError **error)
{
    Shape *shape = data;
    int32_t position = 0;
    if (!config_find_topic(node, shape, text, &position, error)) {
        return false;
    }
    TopicPlan *topic = shape_topic(shape, position);
    if (topic->subtopology != UNPLACED) {
        return node_fail(node, error,
                         "%s is listed twice, but only one sub-topology can read a topic", text);
    }
    topic->subtopology = shape->subtopology_count;
    return true;
}

bool config_read_subtopologies(const Node *node, Shape *shape, GError **error)
{
    if (node->kind != NODE_LIST) {
        return node_fail(node, error,
                         "expected the topics of each sub-topology, as in [[clicks, views], "
                         "[by-user-repartition]]");
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        shape_topic(shape, t)->subtopology = UNPLACED;
    }
    for (guint i = 0; i < node_size(node); i++, shape->subtopology_count++) {
        if (!value_each(node_item(node, i), place_topic, shape, error)) {
            return false;
        }
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        if (shape_topic(shape, t)->subtopology == UNPLACED) {
            return node_fail(node, error, "no sub-topology reads %s", shape_topic(shape, t)->name);
        }
    }
    assume_state(shape);
    return true;
}

static bool mark_topic(const Node *node, const char *text, void *data, GError **error)
{
    int32_t position = 0;
    bool found = config_find_topic(node, data, text, &position, error);
    if (found) {
        mark_stateful(data, shape_topic(data, position)->subtopology);
    }
    return found;
}

bool config_read_stateful(const Node *node, Shape *shape, GError **error)
{
    shape_assume_subtopologies(shape);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        shape_topic(shape, t)->is_stateful = false;
    }
    return (node->kind == NODE_LIST && node_size(node) == 0) ||
           value_each(node, mark_topic, shape, error);
}
