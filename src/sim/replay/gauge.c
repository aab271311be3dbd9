#include "sim/replay/gauge.h"

#include <math.h>

typedef struct {
    int32_t number;
    double last_committed; /* At the previous reading; NaN before the first. */
} WatchedPartition;

/* The sum of the watched offsets at one time. */
typedef struct {
    double at;
    double records;
} OffsetSum;

struct Gauge {
    const Trigger *trigger;
    WatchedPartition *partitions;
    int32_t count;
    GArray *sums; /* For a rate: those of its window, oldest first. */
    double start;
    double changes_at; /* For cron: the Unix time of the next start or end. */
    bool is_on;
};

Gauge *gauge_new(const Trigger *trigger, const AbGroup *group, double start)
{
    Gauge *gauge = g_new(Gauge, 1);
    *gauge = (Gauge){.trigger = trigger,
                     .partitions = g_new(WatchedPartition, group->partition_count),
                     .sums = g_array_new(FALSE, FALSE, sizeof(OffsetSum)),
                     .start = start,
                     .changes_at = -INFINITY};
    g_auto(GStrv) names = trigger->topic ? trigger_topics(trigger) : NULL;
    for (const AbTopic *topic = group->topics; topic < group->topics + group->topic_count;
         topic++) {
        bool is_watched = !names || g_strv_contains((const char *const *)names, topic->name);
        for (int32_t i = 0; is_watched && i < topic->partitions; i++) {
            gauge->partitions[gauge->count++] = (WatchedPartition){topic->first + i, NAN};
        }
    }
    return gauge;
}

void gauge_free(Gauge *gauge)
{
    g_free(gauge->partitions);
    g_array_unref(gauge->sums);
    g_free(gauge);
}

/* The smallest divisor of `partitions` that is at least `pods`, or else `partitions`. */
static double even_count(int32_t partitions, double pods)
{
    int32_t count = (int32_t)CLAMP(pods, 1, partitions);
    while (partitions % count != 0) {
        count++;
    }
    return count;
}

static GaugeReading read_lag(Gauge *gauge, const ScalerView *view)
{
    const Trigger *trigger = gauge->trigger;
    double whole_lag = 0;
    double worst = 0;
    double lag = 0;
    double lagging = 0;
    for (WatchedPartition *p = gauge->partitions; p < gauge->partitions + gauge->count; p++) {
        double committed = view->committed[p->number];
        double own = MAX(0, view->produced[p->number] - committed);
        whole_lag += own;
        worst = MAX(worst, own);
        if (!trigger->exclude_persistent || committed != p->last_committed) {
            lag += own;
            lagging += own > 0;
        }
        p->last_committed = committed;
    }
    if (trigger->kind != TRIGGER_KAFKA) {
        lag = trigger->kind == TRIGGER_WORST_LAG ? worst : whole_lag;
        return (GaugeReading){lag, lag > trigger->activation};
    }
    if (trigger->even_partitions) {
        lag = trigger->threshold * even_count(gauge->count, ceil(lag / trigger->threshold));
    }
    /* KEDA's division drops the remainder, so lag just over the cap asks for one pod more. */
    double cap = trigger->limit_to_lagging ? lagging : gauge->count;
    if ((!trigger->allow_idle || trigger->limit_to_lagging) &&
        floor(lag / trigger->threshold) > cap) {
        lag = cap * trigger->threshold;
    }
    return (GaugeReading){lag, whole_lag > trigger->activation};
}

static GaugeReading read_rate(Gauge *gauge, const ScalerView *view)
{
    const Trigger *trigger = gauge->trigger;
    const double *offsets = trigger->kind == TRIGGER_PRODUCED ? view->produced : view->committed;
    OffsetSum latest = {view->now, 0};
    for (int32_t i = 0; i < gauge->count; i++) {
        latest.records += offsets[gauge->partitions[i].number];
    }
    GArray *sums = g_array_append_val(gauge->sums, latest);
    while (sums->len > 2 && g_array_index(sums, OffsetSum, 1).at <= view->now - trigger->window) {
        g_array_remove_index(sums, 0);
    }
    OffsetSum oldest = g_array_index(sums, OffsetSum, 0);
    if (oldest.at == latest.at) {
        return (GaugeReading){NAN, true};
    }
    double rate = trigger->period * (latest.records - oldest.records) / (latest.at - oldest.at);
    return (GaugeReading){rate, rate > trigger->activation};
}

/* KEDA takes a schedule to be on unless it will start before it next ends. */
static GaugeReading read_schedule(Gauge *gauge, const ScalerView *view)
{
    const Trigger *trigger = gauge->trigger;
    double now = gauge->start + view->now;
    if (now >= gauge->changes_at) {
        double start = cron_next(&trigger->start, trigger->zone, now);
        double end = cron_next(&trigger->end, trigger->zone, now);
        gauge->changes_at = fmin(start, end);
        gauge->is_on = isfinite(start) && end <= start;
    }
    return (GaugeReading){gauge->is_on ? trigger->threshold : 0, gauge->is_on};
}

GaugeReading gauge_read(Gauge *gauge, const ScalerView *view)
{
    switch (gauge->trigger->kind) {
    case TRIGGER_CPU:
        return (GaugeReading){floor(100 * view->utilisation), false};
    case TRIGGER_CRON:
        return read_schedule(gauge, view);
    case TRIGGER_PRODUCED:
    case TRIGGER_CONSUMED:
        return read_rate(gauge, view);
    default:
        return read_lag(gauge, view);
    }
}
