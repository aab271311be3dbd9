#include <jansson.h>
#include <math.h>

#include "config/traffic/formats.h"
#include "sim/workload/traffic.h"

static bool find_target(json_t *labels, Samples *samples, SampleTarget *target, bool *has_topic,
                        GError **error)
{
    const char *values[HEADING_OTHER + 1] = {NULL};
    const char *label = NULL;
    json_t *value = NULL;
    json_object_foreach(labels, label, value)
    {
        /* Prometheus renames an exporter's label where the scrape has one of the same name. */
        const char **kept = &values[wording_heading(samples->wording, label).kind];
        *kept = !*kept || g_str_has_prefix(label, "exported_") ? json_string_value(value) : *kept;
    }
    *target = (SampleTarget){0};
    *has_topic = values[HEADING_TOPIC] && *values[HEADING_TOPIC];
    return !*has_topic ||
           samples_target(samples, values[HEADING_TOPIC], values[HEADING_PARTITION], target, error);
}

/* [1767607200, "1200.5"]. NaN marks a gap. */
static bool read_point(const json_t *point, SampleTarget target, double period, Samples *samples,
                       GError **error)
{
    const char *figure = json_string_value(json_array_get(point, 1));
    if (!json_is_number(json_array_get(point, 0)) || !figure) {
        return fail_input(error, "expected points such as [1767607200, \"1200.5\"]");
    }
    char *end = NULL;
    RateSample sample = {.target = target, .rate = g_ascii_strtod(figure, &end)};
    if (!*figure || *end || sample.rate < 0 || sample.rate > MAX_RECORDS_PER_SECOND) {
        return fail_input(error, "expected a rate from 0 to %.15g, not \"%s\"",
                          MAX_RECORDS_PER_SECOND, figure);
    }
    if (!isnan(sample.rate)) {
        char time[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(time, sizeof time, "%.15g", json_number_value(json_array_get(point, 0)));
        sample.rate /= MAX(1, period);
        samples->any_converted |= period > 1;
        sample.moment = samples_moment(samples, time);
        g_array_append_val(samples->list, sample);
    }
    return true;
}

/* `metric{name="BytesInPerSec", topic="orders"}`. rate() drops the metric's name, but no label. */
static char *name_series(json_t *labels)
{
    GString *text = g_string_new(json_string_value(json_object_get(labels, "__name__")));
    const char *separator = "";
    const char *label = NULL;
    json_t *value = NULL;
    g_string_append_c(text, '{');
    json_object_foreach(labels, label, value)
    {
        if (!g_str_equal(label, "__name__") && json_is_string(value)) {
            g_string_append_printf(text, "%s%s=\"%s\"", separator, label, json_string_value(value));
            separator = ", ";
        }
    }
    return g_string_free(g_string_append_c(text, '}'), FALSE);
}

static bool read_series(const json_t *series, Samples *samples, bool *has_topic, GError **error)
{
    json_t *labels = json_object_get(series, "metric");
    g_autofree char *name = name_series(labels);
    double period = 0;
    SampleTarget target;
    if (!wording_metric(samples->wording, name, NULL, &period, error) ||
        !find_target(labels, samples, &target, has_topic, error)) {
        return false;
    }
    const json_t *points = json_object_get(series, "values");
    if (target.count > 0 && !points) {
        return read_point(json_object_get(series, "value"), target, period, samples, error);
    }
    for (size_t i = 0; target.count > 0 && i < json_array_size(points); i++) {
        if (!read_point(json_array_get(points, i), target, period, samples, error)) {
            return false;
        }
    }
    return true;
}

static const json_t *inside(const json_t *value, const char *key)
{
    return json_object_get(value, key) ? json_object_get(value, key) : value;
}

/* The whole answer, or the part of it that jq or promtool leaves. */
static bool read_answer(const json_t *answer, Samples *samples, GError **error)
{
    const char *failure = json_string_value(json_object_get(answer, "error"));
    const char *warning = json_string_value(json_array_get(json_object_get(answer, "warnings"), 0));
    const json_t *result = inside(inside(answer, "data"), "result");
    if (failure) {
        return fail_input(error, "the query failed: %s", failure);
    }
    if (!json_object_get(json_array_get(result, 0), "metric")) {
        return fail_input(
            error, "found no series in this JSON; expected Prometheus' answer to " TRAFFIC_QUERY);
    }
    if (warning) {
        samples_note(samples, "Prometheus warned: %s", warning);
    }
    size_t totals = 0;
    for (size_t i = 0; i < json_array_size(result); i++) {
        bool has_topic = false;
        if (!read_series(json_array_get(result, i), samples, &has_topic, error)) {
            return false;
        }
        totals += !has_topic;
    }
    if (totals == json_array_size(result)) {
        return fail_input(error, "a series has no topic label; export " TRAFFIC_QUERY);
    }
    if (totals > 0) {
        samples_note(samples, "passed over %zu series with no topic label, as a total.", totals);
    }
    return true;
}

bool prometheus_read(const char *text, Samples *samples, GError **error)
{
    json_error_t cause;
    json_t *answer = json_loads(text, 0, &cause);
    if (!answer) {
        return fail_input(error, "%s:%d: not valid JSON: %s", samples->path, cause.line,
                          cause.text);
    }
    bool read = read_answer(answer, samples, error);
    if (!read) {
        g_prefix_error(error, "%s: ", samples->path);
    }
    json_decref(answer);
    return read;
}
