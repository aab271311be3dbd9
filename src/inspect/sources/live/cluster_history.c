#include "inspect/sources/live/cluster_history.h"

#include <math.h>

#include "inspect/sources/live/cluster_offsets.h"

/* These bound the load on the cluster. Only one request is ever open at each broker. */
enum {
    MOST_STEPS = 2016, /* A week, by five minutes. */
    MOST_LOOKUPS = 200000,
    LOOKUPS_PER_SECOND = 20000,
    FEWEST_ODD_RECORDS = 50,
    SHORTEST_HISTORY_S = 600,
};

static const int STEPS_S[] = {60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400};

static int choose_step(double seconds, double partitions)
{
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(STEPS_S) &&
           seconds / STEPS_S[i] > fmin(MOST_STEPS, MOST_LOOKUPS / partitions)) {
        i++;
    }
    return STEPS_S[i];
}

static double sum_of(const json_t *list)
{
    double sum = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        sum += json_number_value(json_array_get(list, i));
    }
    return sum;
}

/* If its timestamps are true, a search for a moment at which we saw the log's end finds that end.
 * Takes the other topics out of `ends`, and returns their names. */
static json_t *drop_odd_topics(Cluster *cluster, json_t *ends, json_t *ends_then, int64_t time_ms)
{
    json_auto_t *found = cluster_offsets_at(cluster, ends, time_ms);
    json_t *odd = json_array();
    const char *name = NULL;
    json_t *list = NULL;
    json_object_foreach(found, name, list)
    {
        double then = sum_of(json_object_get(ends_then, name));
        double since = sum_of(json_object_get(ends, name)) - then;
        if (fabs(sum_of(list) - then) >
            FEWEST_ODD_RECORDS + (sum_of(list) > then ? 0.8 : 2) * since) {
            json_array_append_new(odd, json_string(name));
            json_object_del(ends, name);
        }
    }
    return odd;
}

/* A search for a time before the oldest record that is kept finds the log's start, which says
 * nothing of that time. */
static void add_moment(json_t *series, json_t *offsets, json_t *starts)
{
    const char *name = NULL;
    json_t *list = NULL;
    json_object_foreach(offsets, name, list)
    {
        for (size_t p = 0; p < json_array_size(list); p++) {
            json_t *offset = json_array_get(list, p);
            json_int_t start = json_integer_value(json_array_get(json_object_get(starts, name), p));
            if (!json_is_array(json_array_get(json_object_get(series, name), p))) {
                partition_map_set(series, name, (int32_t)p, json_array());
            }
            json_array_append(json_array_get(json_object_get(series, name), p),
                              start > 0 && json_integer_value(offset) <= start ? json_null()
                                                                               : offset);
        }
    }
}

/* Steps that span only what is kept are finer, and so show a short peak. */
static double shorten_to_kept(Cluster *cluster, json_t *ends, json_t *starts, int64_t time_ms,
                              double seconds)
{
    while (seconds > SHORTEST_HISTORY_S) {
        json_auto_t *offsets =
            cluster_offsets_at(cluster, ends, time_ms - llround(1000 * seconds / 2));
        if (!json_equal(offsets, starts)) {
            break;
        }
        seconds /= 2;
    }
    return seconds;
}

json_t *cluster_history(Cluster *cluster, json_t *ends_then, int64_t time_ms, double seconds,
                        Progress *progress)
{
    json_auto_t *ends = cluster_log_ends(cluster, ends_then);
    json_t *odd = drop_odd_topics(cluster, ends, ends_then, time_ms);
    json_auto_t *starts = cluster_log_starts(cluster, ends);
    double partitions = 0;
    const char *name = NULL;
    json_t *list = NULL;
    json_object_foreach(ends, name, list)
    {
        partitions += (double)json_array_size(list);
    }
    seconds = shorten_to_kept(cluster, ends, starts, time_ms, seconds);
    int64_t step_ms = 1000LL * choose_step(seconds, partitions);
    int64_t steps = (int64_t)ceil(1000 * seconds / (double)step_ms);
    int64_t start_ms = (time_ms / step_ms - steps) * step_ms;
    json_t *series = json_object();
    gint64 began = g_get_monotonic_time();
    progress->started_us = began;
    progress->noun = "moments of history";
    for (int64_t step = 0; step <= steps; step++) {
        gint64 due =
            began + llround((double)step * partitions / LOOKUPS_PER_SECOND * G_USEC_PER_SEC);
        g_usleep(MAX(0, due - g_get_monotonic_time()));
        json_auto_t *offsets = cluster_offsets_at(cluster, ends, start_ms + step * step_ms);
        add_moment(series, offsets, starts);
        progress_show(progress, (double)step / (double)steps, step, steps);
    }
    return json_pack("{sI sI sI so so}", "start_ms", (json_int_t)start_ms, "step_ms",
                     (json_int_t)step_ms, "steps", (json_int_t)steps, "odd_timestamps", odd,
                     "offsets", series);
}
