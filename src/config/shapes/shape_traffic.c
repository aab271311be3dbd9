#include "config/shapes/shape_traffic.h"

#include <math.h>
#include <stddef.h>

#include "config/traffic/traffic_file.h"
#include "config/yaml/values.h"
#include "io/files.h"
#include "io/text.h"

enum {
    TOPICS_IN_HINT = 20,
    MAX_SKEW = 10,
    MINUTES_IN_DAY = 24 * 60,
    MAX_DAYS = 31,
    MAX_RETENTION_H = 1000000,
    USUAL_PEAK_MINUTE = 14 * 60,
};

bool config_find_topic(const Node *node, const Shape *shape, const char *name, int32_t *position,
                       GError **error)
{
    *position = shape_find_topic(shape, name);
    if (*position >= 0) {
        return true;
    }
    const char *names[TOPICS_IN_HINT + 2] = {NULL};
    for (int32_t t = 0; t < MIN(shape_topic_count(shape), TOPICS_IN_HINT + 1); t++) {
        names[t] = t < TOPICS_IN_HINT ? shape_topic(shape, t)->name : "and the shape's others";
    }
    return node_fail_unknown(node, "topic", name, names, error);
}

static bool read_minute(const Node *node, int32_t *minute, GError **error)
{
    return scalar_time_of_day(node->text, minute, error) || node_locate(node, error);
}

static bool add_burst(const Node *node, double *day, GError **error)
{
    const Node *at = node_get(node, "at");
    const Node *minutes = node_get(node, "minutes");
    const Node *times = node_get(node, "times");
    if (!at || !minutes || !times || node_size(node) != 3) {
        return node_fail(node, error,
                         "expected a burst such as {at: \"09:00\", minutes: 10, times: 2}");
    }
    int32_t start = 0;
    int32_t length = 0;
    double factor = 0;
    if (!read_minute(at, &start, error) ||
        !value_count(minutes, minutes->text, MINUTES_IN_DAY, &length, error) ||
        !value_number(times, times->text, 0, 1000, &factor, error)) {
        return false;
    }
    for (int32_t minute = start; minute < start + length; minute++) {
        day[minute % MINUTES_IN_DAY] =
            fmin(day[minute % MINUTES_IN_DAY] * factor, MAX_RECORDS_PER_SECOND);
    }
    return true;
}

/* Fills the day with a cosine that has its trough twelve hours from its peak. */
static bool read_rates(const Node *node, double *day, GError **error)
{
    const Node *peak = node_get(node, "peak");
    const Node *trough = node_get(node, "trough");
    const Node *peak_at = node_get(node, "peak_at");
    const Node *bursts = node_get(node, "bursts");
    if (!peak || !trough) {
        return node_fail(node, error, "expected both keys, as in {peak: 9000, trough: 1500}");
    }
    double high = 0;
    double low = 0;
    int32_t highest_at = USUAL_PEAK_MINUTE;
    bool read = value_positive(peak, peak->text, MAX_RECORDS_PER_SECOND, &high, error) &&
                value_number(trough, trough->text, 0, high, &low, error) &&
                (!peak_at || read_minute(peak_at, &highest_at, error));
    for (int32_t minute = 0; minute < MINUTES_IN_DAY; minute++) {
        day[minute] =
            low + (high - low) * (1 + cos(2 * G_PI * (minute - highest_at) / MINUTES_IN_DAY)) / 2;
    }
    if (bursts && bursts->kind != NODE_LIST) {
        return read && add_burst(bursts, day, error);
    }
    for (guint i = 0; read && bursts && i < node_size(bursts); i++) {
        read = add_burst(node_item(bursts, i), day, error);
    }
    return read;
}

/* Reads a daily curve, such as {peak: 9000, trough: 1500}. It sets the shape's curve, and its rate
 * to the highest that the curve reaches. */
static bool read_day(const Node *node, Shape *shape, GError **error)
{
    const char *keys[] = {"peak", "trough", "peak_at", "bursts", "days", "skew", NULL};
    const Node *length = node_get(node, "days");
    double day[MINUTES_IN_DAY];
    int32_t days = 1;
    if (!node_check_keys(node, keys, error) || !read_rates(node, day, error) ||
        (length && !value_count(length, length->text, MAX_DAYS, &days, error))) {
        return false;
    }
    for (int32_t minute = 0; minute < MINUTES_IN_DAY; minute++) {
        shape->traffic.rate = fmax(shape->traffic.rate, day[minute]);
    }
    RateSeries *curve = rate_series_new(days * MINUTES_IN_DAY + 1, (int32_t[]){0, 1}, 1);
    for (int32_t minute = 0; minute < curve->moments; minute++) {
        curve->times[minute] = 60.0 * minute;
        curve->rates[minute] = day[minute % MINUTES_IN_DAY] / fmax(shape->traffic.rate, DBL_MIN);
    }
    shape->curve = curve;
    g_autoptr(GString) yaml = g_string_new(NULL);
    node_append_value(yaml, node);
    shape->traffic_yaml = g_intern_string(yaml->str);
    return true;
}

static bool read_rate(const Node *node, double *rate, GError **error)
{
    return value_number(node, node->text, 0, MAX_RECORDS_PER_SECOND, rate, error);
}

static bool read_skew(const Node *map, Traffic *traffic, GError **error)
{
    const Node *skew = node_get(map, "skew");
    return !skew || value_number(skew, skew->text, 0, MAX_SKEW, &traffic->skew, error);
}

/* Reads a rate such as 1200, or a map such as {rate: 9000, skew: 1.1}. */
static bool read_total(const Node *node, Traffic *traffic, GError **error)
{
    if (node->kind != NODE_MAP) {
        return read_rate(node, &traffic->rate, error);
    }
    const Node *rate = node_get(node, "rate");
    return node_check_keys(node, (const char *[]){"rate", "skew", NULL}, error) &&
           (rate ? read_rate(rate, &traffic->rate, error)
                 : node_fail(node, error, "expected a rate, as in {rate: 9000, skew: 1.1}")) &&
           read_skew(node, traffic, error);
}

static bool read_per_partition(const Node *node, const Shape *shape, TopicPlan *topic,
                               GError **error)
{
    if (shape->per_consumer > 0 || topic->least != topic->most || topic->is_new) {
        return node_fail(node, error, "a rate per partition needs a topic of fixed size");
    }
    if (node_size(node) != (guint)topic->least) {
        return node_fail(node, error, "expected a rate for each of the %d partitions, not %u",
                         topic->least, node_size(node));
    }
    GArray *rates = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), node_size(node));
    topic->traffic.per_partition = rates;
    for (guint p = 0; p < rates->len; p++) {
        if (!read_rate(node_item(node, p), &g_array_index(rates, double, p), error)) {
            return false;
        }
    }
    return true;
}

static bool read_topic_traffic(const Node *node, Shape *shape, GError **error)
{
    int32_t position = 0;
    if (!config_find_topic(node, shape, node->key, &position, error)) {
        return false;
    }
    TopicPlan *topic = shape_topic(shape, position);
    return node->kind == NODE_LIST ? read_per_partition(node, shape, topic, error)
                                   : read_total(node, &topic->traffic, error);
}

/* "9k" and "1200/s" are mistyped rates, and get a rate's message. */
static bool names_file(const Node *node)
{
    return node->kind == NODE_TEXT && node->file &&
           g_regex_match_simple("^[^-+.\\d]|^\\.\\D|\\.[a-z]{2,}$", node->text, G_REGEX_CASELESS,
                                0);
}

static bool read_file(const Node *node, Shape *shape, GError **error)
{
    g_autofree char *path = node_path(node);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return node_fail(node, error,
                         "there is no file %s; expected records per second, or the path of a file "
                         "from the config's folder",
                         path);
    }
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    g_autoptr(GString) yaml = g_string_new(NULL);
    text_append_yaml_quoted(yaml, whole_path);
    shape->traffic_yaml = g_intern_string(yaml->str);
    g_autofree char *text = file_read_text(path, TRAFFIC_FILE_MAX_BYTES, error);
    return text && traffic_file_parse(path, text, shape, error);
}

/* False if the shape has a topic of that name, since the entry then means the topic. */
static bool has_key(const Node *node, const Shape *shape, const char *key)
{
    return node_get(node, key) && shape_find_topic(shape, key) < 0;
}

bool config_read_traffic(const Node *node, Shape *shape, GError **error)
{
    shape->has_traffic = true;
    if (names_file(node)) {
        return read_file(node, shape, error);
    }
    if (has_key(node, shape, "peak") || has_key(node, shape, "trough")) {
        return read_day(node, shape, error) && read_skew(node, &shape->traffic, error);
    }
    if (node->kind == NODE_LIST && shape_topic_count(shape) == 1) {
        return read_per_partition(node, shape, shape_topic(shape, 0), error);
    }
    if (node->kind != NODE_MAP || has_key(node, shape, "rate")) {
        return read_total(node, &shape->traffic, error);
    }
    for (guint i = 0; i < node_size(node); i++) {
        if (!read_topic_traffic(node_item(node, i), shape, error)) {
            return false;
        }
    }
    return true;
}

/* Reads one figure for all topics, or a map of them by topic. `field` is its offset in a TopicPlan.
 */
static bool read_by_topic(const Node *node, Shape *shape, size_t field, double max, GError **error)
{
    if (node->kind != NODE_MAP) {
        double figure = 0;
        bool read = value_positive(node, node->text, max, &figure, error);
        for (int32_t t = 0; t < shape_topic_count(shape); t++) {
            G_STRUCT_MEMBER(double, shape_topic(shape, t), field) = figure;
        }
        return read;
    }
    for (guint i = 0; i < node_size(node); i++) {
        const Node *entry = node_item(node, i);
        int32_t t = 0;
        if (!config_find_topic(entry, shape, entry->key, &t, error) ||
            !value_positive(entry, entry->text, max,
                            G_STRUCT_MEMBER_P(shape_topic(shape, t), field), error)) {
            return false;
        }
    }
    return node_size(node) > 0 ||
           node_fail(node, error, "expected a number, or one for each topic");
}

static bool check_given(const Node *node, const Shape *shape, size_t field, GError **error)
{
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        bool has_traffic = shape->series || shape->traffic.rate > 0 || topic->traffic.rate > 0 ||
                           topic->traffic.per_partition;
        if (has_traffic && G_STRUCT_MEMBER(const double, topic, field) == 0) {
            return node_fail(node, error, "%s has traffic, so it needs a figure here too",
                             topic->name);
        }
    }
    return true;
}

bool config_read_throughput(const Node *node, Shape *shape, GError **error)
{
    shape->has_throughput = true;
    return read_by_topic(node, shape, offsetof(TopicPlan, throughput), MAX_RECORDS_PER_SECOND,
                         error);
}

bool config_check_throughputs(const Node *node, const Shape *shape, GError **error)
{
    return check_given(node, shape, offsetof(TopicPlan, throughput), error);
}

bool config_read_record_bytes(const Node *node, Shape *shape, GError **error)
{
    return read_by_topic(node, shape, offsetof(TopicPlan, record_bytes), INT32_MAX, error) &&
           check_given(node, shape, offsetof(TopicPlan, record_bytes), error);
}

bool config_read_retention(const Node *node, Shape *shape, GError **error)
{
    return read_by_topic(node, shape, offsetof(TopicPlan, retention_h), MAX_RETENTION_H, error);
}

bool config_read_rate_error(const Node *node, Shape *shape, GError **error)
{
    g_autofree char *text = value_text(node, error);
    if (!text) {
        return false;
    }
    if (!g_str_has_suffix(text, "%")) {
        return value_number(node, text, 0, 1, &shape->rate_error, error);
    }
    text[strlen(text) - 1] = '\0';
    double percent = 0;
    bool read = value_number(node, text, 0, 100, &percent, error);
    shape->rate_error = percent / 100;
    return read;
}
