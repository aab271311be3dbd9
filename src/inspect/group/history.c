#include "inspect/group/history.h"

#include <math.h>

enum {
    STEADY_STEPS = 3,
    LIKE_TRAFFIC = 3,
};

static double stored_rate(const RealGroup *group, const RealTopic *topic, int32_t partition,
                          int32_t step)
{
    size_t index = (size_t)partition * (size_t)group->history.steps + (size_t)step;
    return topic->history && step < group->history.steps && index < topic->history->len
               ? g_array_index(topic->history, double, index)
               : NAN;
}

double history_rate(const RealGroup *group, const RealTopic *topic, int32_t partition, int32_t step)
{
    double rate = stored_rate(group, topic, partition, step);
    const RealPartition *row =
        partition < topic->row_count ? &group->rows[topic->first_row + partition] : NULL;
    return !isnan(rate) ? rate : row && row->number == partition ? fmax(0, row->produced) : 0;
}

int32_t history_first_step(const RealGroup *group, const RealTopic *topic)
{
    for (int32_t step = 0; topic->history && step < group->history.steps; step++) {
        for (int32_t p = 0; p < topic->size; p++) {
            if (stored_rate(group, topic, p, step) > 0) {
                return step;
            }
        }
    }
    return group->history.steps;
}

bool history_spread_spikes(double *rates, int32_t steps)
{
    bool any = false;
    for (int32_t step = STEADY_STEPS, silent = 0; step + 1 < steps;
         silent = rates[step++] == 0 ? silent + 1 : 0) {
        int32_t began = step - silent;
        double usual = INFINITY;
        for (int32_t before = began - STEADY_STEPS; silent > 1 && before < began; before++) {
            usual = fmin(usual, fmax(0, rates[before]));
        }
        double spread = rates[step] / (silent + 1);
        if (usual > 0 && spread > usual / LIKE_TRAFFIC &&
            spread < LIKE_TRAFFIC * fmax(rates[began - 1], rates[step + 1]) &&
            rates[step + 1] < rates[step] / 2) {
            for (int32_t i = began; i <= step; i++) {
                rates[i] = spread;
            }
            any = true;
        }
    }
    return any;
}

static double total_rate(const RealGroup *group, int32_t step)
{
    double total = 0;
    for (int32_t t = 0; t < group->topic_count; t++) {
        const RealTopic *topic = &group->topics[t];
        for (int32_t p = 0; topic->consumed && p < topic->size; p++) {
            total += history_rate(group, topic, p, step);
        }
    }
    return total;
}

HistoryRange history_range(const RealGroup *group)
{
    HistoryRange range = {group->history.steps,
                          .end = group->history.steps + (group->produced > 0)};
    for (int32_t t = 0; t < group->topic_count; t++) {
        const RealTopic *topic = &group->topics[t];
        range.first =
            topic->consumed ? MIN(range.first, history_first_step(group, topic)) : range.first;
    }
    for (int32_t step = range.first; step < range.end; step++) {
        double rate = total_rate(group, step);
        range.peak = rate > range.peak_rate ? step : range.peak;
        range.peak_rate = fmax(range.peak_rate, rate);
    }
    return range;
}

char *history_time(const RealGroup *group, int32_t step)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(
        llround(group->history.start_s + step * group->history.step_s));
    return g_date_time_format_iso8601(time);
}
