#include "sim/replay/replay_traffic.h"

#include "sim/workload/traffic.h"

static bool has_sizes_of(const Workload *workload, const RateSeries *series)
{
    for (int32_t id = 0; id < series->topics; id++) {
        if (workload_topic(workload, id)->partitions != series->first[id + 1] - series->first[id]) {
            return false;
        }
    }
    return true;
}

static void resize_rows(ReplayTraffic *traffic, const Workload *workload)
{
    const RateSeries *series = traffic->source;
    traffic->width = traffic->partitions;
    traffic->rows = traffic->resized_rows = g_new0(double, (size_t)traffic->steps * traffic->width);
    for (int32_t step = 0; step < traffic->steps; step++) {
        for (int32_t id = 0; id < series->topics; id++) {
            const AbTopic *topic = workload_topic(workload, id);
            traffic_resize(rate_series_row(series, step) + series->first[id],
                           series->first[id + 1] - series->first[id],
                           traffic->resized_rows + (size_t)step * traffic->width + topic->first,
                           topic->partitions);
        }
    }
}

ReplayTraffic *replay_traffic_new(const Workload *workload)
{
    const Scenario *scenario = &workload->scenario;
    const RateSeries *source = shape_over_time(scenario->shape);
    bool is_curve = source == scenario->shape->curve;
    int32_t partitions = workload->group.partition_count;
    ReplayTraffic *traffic = g_new(ReplayTraffic, 1);
    *traffic = (ReplayTraffic){.source = source,
                               .steps = source->moments - 1,
                               .partitions = partitions,
                               .member_seconds = g_new(double, partitions),
                               .rows = source->rates,
                               .width = source->width,
                               .column = g_new(int32_t, partitions),
                               .weight = g_new(double, partitions)};
    if (!is_curve && !has_sizes_of(workload, source)) {
        resize_rows(traffic, workload);
    }
    for (int32_t id = 0; id < workload->group.topic_count; id++) {
        const AbTopic *topic = workload_topic(workload, id);
        double most = settings_sustained(scenario->settings, scenario_throughput(scenario, id));
        for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
            traffic->member_seconds[p] = most > 0 ? 1 / most : 0;
            traffic->weight[p] = is_curve ? workload->rates[p] : scenario->traffic_scale;
            traffic->column[p] = is_curve                ? 0
                                 : traffic->resized_rows ? p
                                                         : source->first[id] + p - topic->first;
        }
    }
    return traffic;
}

void replay_traffic_free(ReplayTraffic *traffic)
{
    g_free(traffic->member_seconds);
    g_free(traffic->resized_rows);
    g_free(traffic->column);
    g_free(traffic->weight);
    g_free(traffic);
}

StepDemand replay_demand(const ReplayTraffic *traffic, int32_t step)
{
    StepDemand demand = {0};
    for (int32_t p = 0; p < traffic->partitions; p++) {
        demand.records += replay_rate(traffic, step, p);
        demand.members += replay_rate(traffic, step, p) * traffic->member_seconds[p];
    }
    return demand;
}

int32_t replay_peak_step(const ReplayTraffic *traffic)
{
    int32_t peak = 0;
    double most = 0;
    for (int32_t step = 0; step < traffic->steps; step++) {
        double members = replay_demand(traffic, step).members;
        peak = members > most ? step : peak;
        most = MAX(most, members);
    }
    return peak;
}
