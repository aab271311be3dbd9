#include "inspect/group/history.h"

#include <math.h>

static double stored_rate(const RealGroup *group, const RealTopic *topic, int32_t partition,
                          int32_t step)
{
    size_t index = (size_t)partition * (size_t)group->history.steps + (size_t)step;
    return topic->history && index < topic->history->len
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

/* A partition of which nothing at all is kept has had no records since, and cuts nothing short. */
static int32_t first_known_step(const RealGroup *group, const RealTopic *topic)
{
    int32_t first = 0;
    for (int32_t p = 0; topic->history && p < topic->size; p++) {
        int32_t step = 0;
        while (step < group->history.steps && isnan(stored_rate(group, topic, p, step))) {
            step++;
        }
        first = step < group->history.steps ? MAX(first, step) : first;
    }
    return first;
}

/* NaN unless some of it is from the history. */
static double total_rate(const RealGroup *group, int32_t step)
{
    double total = 0;
    double stored = 0;
    for (const RealTopic *topic = group->topics; topic < group->topics + group->topic_count;
         topic++) {
        for (int32_t p = 0; topic->consumed && p < topic->size; p++) {
            total += history_rate(group, topic, p, step);
            stored += fmax(0, stored_rate(group, topic, p, step));
        }
    }
    return stored > 0 ? total : NAN;
}

HistoryRange history_range(const RealGroup *group)
{
    HistoryRange range = {0};
    for (const RealTopic *topic = group->topics; topic < group->topics + group->topic_count;
         topic++) {
        int32_t first = topic->consumed ? first_known_step(group, topic) : 0;
        range = first > range.first ? (HistoryRange){first, .cut_by = topic} : range;
    }
    while (range.first < group->history.steps && isnan(total_rate(group, range.first))) {
        range.first++;
    }
    for (int32_t step = range.first; step < group->history.steps; step++) {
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
