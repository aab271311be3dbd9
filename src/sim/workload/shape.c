#include "sim/workload/shape.h"

enum {
    TOPICS_NAMED_IN_DESCRIPTION = 5,
};

static void clear_traffic(Traffic *traffic)
{
    g_clear_pointer(&traffic->per_partition, g_array_unref);
}

static void clear_topic(void *data)
{
    TopicPlan *topic = data;
    g_free(topic->name);
    clear_traffic(&topic->traffic);
}

static void clear_share(void *data)
{
    g_array_unref(((Share *)data)->topics);
}

static void append_topic(Shape *shape, TopicPlan topic)
{
    g_array_append_val(shape->topics, topic);
    g_hash_table_insert(shape->positions, topic.name, GUINT_TO_POINTER(shape->topics->len));
}

Shape *shape_new(const char *name)
{
    Shape *shape = g_new0(Shape, 1);
    shape->name = g_strdup(name);
    shape->topics = g_array_new(FALSE, FALSE, sizeof(TopicPlan));
    g_array_set_clear_func(shape->topics, clear_topic);
    shape->positions = g_hash_table_new(g_str_hash, g_str_equal);
    shape->shares = g_array_new(FALSE, FALSE, sizeof(Share));
    g_array_set_clear_func(shape->shares, clear_share);
    shape->notes = g_ptr_array_new_with_free_func(g_free);
    return shape;
}

/* A copy shares the lists of rates and of subscribed topics, which are never changed in place. */
Shape *shape_copy(const Shape *shape)
{
    Shape *copy = shape_new(shape->name);
    Shape own = *copy;
    *copy = *shape;
    copy->name = own.name;
    copy->topics = own.topics;
    copy->positions = own.positions;
    copy->shares = own.shares;
    copy->notes = g_ptr_array_ref(shape->notes);
    g_ptr_array_unref(own.notes);
    copy->traffic_digest = g_strdup(shape->traffic_digest);
    copy->series = shape->series ? rate_series_ref(shape->series) : NULL;
    copy->curve = shape->curve ? rate_series_ref(shape->curve) : NULL;
    copy->peaks = shape->peaks ? peaks_ref(shape->peaks) : NULL;
    copy->measurements = shape->measurements ? g_array_ref(shape->measurements) : NULL;
    copy->traffic_moment = g_strdup(shape->traffic_moment);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        TopicPlan topic = *shape_topic(shape, t);
        topic.name = g_strdup(topic.name);
        if (topic.traffic.per_partition) {
            g_array_ref(topic.traffic.per_partition);
        }
        append_topic(copy, topic);
    }
    for (guint s = 0; s < shape->shares->len; s++) {
        Share share = g_array_index(shape->shares, Share, s);
        g_array_ref(share.topics);
        g_array_append_val(copy->shares, share);
    }
    return copy;
}

void shape_free(Shape *shape)
{
    g_free(shape->name);
    g_array_unref(shape->topics);
    g_hash_table_unref(shape->positions);
    g_array_unref(shape->shares);
    clear_traffic(&shape->traffic);
    g_free(shape->traffic_digest);
    g_clear_pointer(&shape->series, rate_series_unref);
    g_clear_pointer(&shape->curve, rate_series_unref);
    g_clear_pointer(&shape->peaks, peaks_unref);
    g_clear_pointer(&shape->measurements, g_array_unref);
    g_free(shape->traffic_moment);
    g_ptr_array_unref(shape->notes);
    g_free(shape);
}

void shape_add_topic(Shape *shape, const char *name, int32_t least, int32_t most)
{
    TopicPlan topic = {.name = name ? g_strdup(name) : g_strdup_printf("t%u", shape->topics->len),
                       .least = least,
                       .most = most};
    append_topic(shape, topic);
}

int32_t shape_find_topic(const Shape *shape, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(shape->positions, name)) - 1;
}

int32_t shape_worker_size(const Shape *shape, int32_t concurrency)
{
    if (shape->subscriptions != SUBSCRIBE_LISTENERS) {
        return concurrency;
    }
    int32_t members = 0;
    for (guint s = 0; s < shape->shares->len; s++) {
        members += (int32_t)g_array_index(shape->shares, Share, s).weight;
    }
    return members;
}

/* Traffic that is spread evenly over the whole shape would follow a topic that grows. */
static void give_topics_their_traffic(Shape *shape)
{
    double partitions = 0;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        partitions += shape_topic(shape, t)->least + shape_topic(shape, t)->most;
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        TopicPlan *topic = shape_topic(shape, t);
        topic->traffic.rate += shape->traffic.rate * (topic->least + topic->most) / partitions;
    }
    shape->traffic.rate = 0;
}

void shape_resize_topic(Shape *shape, int32_t position, int32_t partitions)
{
    if (shape->traffic.skew == 0) {
        give_topics_their_traffic(shape);
    }
    TopicPlan *topic = shape_topic(shape, position);
    topic->least = topic->most = partitions;
    g_autoptr(GArray) listed = g_steal_pointer(&topic->traffic.per_partition);
    if (listed) {
        GArray *rates = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(double)), partitions);
        traffic_resize((const double *)listed->data, (int32_t)listed->len, (double *)rates->data,
                       partitions);
        topic->traffic.per_partition = rates;
    }
}

static void describe_size(GString *text, int32_t least, int32_t most)
{
    g_string_append_printf(text, least == most ? "%d" : "%d to %d", least, most);
}

static void describe_topics(GString *text, const Shape *shape)
{
    int32_t count = shape_topic_count(shape);
    TopicPlan widest = *shape_topic(shape, 0);
    bool alike = true;
    for (int32_t t = 1; t < count; t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        alike &= topic->least == widest.least && topic->most == widest.most;
        widest.least = MIN(widest.least, topic->least);
        widest.most = MAX(widest.most, topic->most);
    }
    g_string_append_printf(text, "%d topic%s", count, count == 1 ? "" : "s");
    if (shape->per_consumer > 0) {
        g_string_append_printf(text, ", with %d partition%s per consumer in all",
                               shape->per_consumer, shape->per_consumer == 1 ? "" : "s");
        return;
    }
    g_string_append(text, " of ");
    if (alike || count > TOPICS_NAMED_IN_DESCRIPTION) {
        describe_size(text, widest.least, widest.most);
    } else {
        for (int32_t t = 0; t < count; t++) {
            describe_size(text, shape_topic(shape, t)->least, shape_topic(shape, t)->most);
            g_string_append(text, t + 2 < count ? ", " : t + 2 == count ? " and " : "");
        }
    }
    g_string_append(text, widest.most == 1 ? " partition" : " partitions");
}

char *shape_describe(const Shape *shape)
{
    GString *text = g_string_new(NULL);
    describe_topics(text, shape);
    if (shape->subscriptions == SUBSCRIBE_BUCKETS) {
        g_string_append_printf(text, "; subscriptions in %d buckets", shape->buckets);
    } else if (shape->subscriptions == SUBSCRIBE_NESTED) {
        g_string_append_printf(text, "; subscriptions in %d nested sets", shape->buckets);
    } else if (shape->subscriptions == SUBSCRIBE_RANDOM) {
        g_string_append_printf(text, "; each consumer reads a random %g%% of them", shape->percent);
    } else if (shape->subscriptions == SUBSCRIBE_SHARES) {
        g_string_append_printf(text, "; %u kind%s of subscription", shape->shares->len,
                               shape->shares->len == 1 ? "" : "s");
    } else if (shape->subscriptions == SUBSCRIBE_LISTENERS) {
        g_string_append_printf(text, "; %u listener%s in each consumer", shape->shares->len,
                               shape->shares->len == 1 ? "" : "s");
    }
    if (shape->rack_count > 0) {
        g_string_append_printf(text, "; replicas in %d of %d racks", shape->replicas,
                               shape->rack_count);
    }
    return g_string_free(text, FALSE);
}

int64_t shape_subscription_count(const Shape *shape, int64_t role_count)
{
    switch (shape->subscriptions) {
    case SUBSCRIBE_BUCKETS:
    case SUBSCRIBE_NESTED:
        return shape->buckets;
    case SUBSCRIBE_RANDOM:
        return role_count;
    case SUBSCRIBE_SHARES:
    case SUBSCRIBE_LISTENERS:
        return shape->shares->len;
    default:
        return 1;
    }
}
