#include "config/traffic/traffic_file.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "config/traffic/formats.h"
#include "io/words.h"
#include "sim/workload/scenario.h"

#define SPIKE 3 /* Times the moments on either side. */

bool traffic_file_parse(const char *path, const char *text, Shape *shape, GError **error)
{
    g_autoptr(Samples) samples = samples_new(path, shape, error);
    bool is_json = g_regex_match_simple("^\\s*(\\{\\s*[\"}]|\\[\\s*[]{])", text, G_REGEX_RAW, 0);
    shape->traffic_digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return samples && (is_json ? prometheus_read : traffic_table_read)(text, samples, error) &&
           samples_finish(samples, error);
}

/* The records a second that fill one member, or 1 where the config does not say. */
static double topic_capacity(const Scenario *scenario, int32_t topic)
{
    double throughput = scenario_throughput(scenario, topic);
    return throughput > 0 ? throughput : 1;
}

static double work_at(const Scenario *scenario, int32_t moment)
{
    double work = 0;
    for (int32_t t = 0; t < shape_topic_count(scenario->shape); t++) {
        work += rate_series_topic(scenario->shape->series, moment, t) / topic_capacity(scenario, t);
    }
    return work;
}

static int32_t busiest_moment(const Scenario *scenario)
{
    int32_t busiest = 0;
    double most = 0;
    for (int32_t moment = 0; moment < scenario->shape->series->moments; moment++) {
        double work = work_at(scenario, moment);
        busiest = work > most ? moment : busiest;
        most = fmax(work, most);
    }
    return busiest;
}

/* A restarted exporter or broker makes rate() leap for one sample. */
static void note_spike(const Scenario *scenario, Shape *shape, int32_t busiest)
{
    if (busiest == 0 || busiest + 1 == shape->series->moments ||
        shape->series->times[busiest + 1] - shape->series->times[busiest - 1] > 3600) {
        return;
    }
    double beside = fmax(work_at(scenario, busiest - 1), work_at(scenario, busiest + 1));
    double times = work_at(scenario, busiest) / beside;
    if (times >= SPIKE && isfinite(times)) {
        words_add(shape->notes,
                  "The traffic at %s is %s times that just before and after. If that is a glitch "
                  "of the monitoring, leave it out of the export.",
                  shape->traffic_moment, amount_plain(round(times)).text);
    }
}

void traffic_file_use_busiest(Shape *shape, double throughput)
{
    const RateSeries *series = shape->series;
    Scenario scenario = {.shape = shape, .throughput = throughput};
    int32_t busiest = busiest_moment(&scenario);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        shape_topic(shape, t)->traffic.per_partition =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)),
                                rate_series_row(series, busiest) + series->first[t],
                                series->first[t + 1] - series->first[t]);
    }
    if (series->moments == 1) {
        g_clear_pointer(&shape->series, rate_series_unref);
        return;
    }
    shape->traffic_moment = g_strdup(series->labels[busiest]);
    note_spike(&scenario, shape, busiest);
}
