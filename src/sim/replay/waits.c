#include "sim/replay/waits.h"

#include <math.h>

typedef struct {
    double from;
    double to;
} Spell;

typedef struct {
    /* The step in which the oldest waiting record arrived, and the offsets written in that step. */
    int32_t step;
    double first;
    double end;
    double rate;
    double position; /* Of that record. This and the next two are as last noted. */
    double time;
    double wait;
    Spell over; /* The latest spell above the target; empty if there has been none. */
} Queue;

struct Waits {
    const ReplayTraffic *traffic;
    double target;
    DayLog *log;
    Queue *queues;
    GArray *spells;
    double longest;
    double longest_at;
};

/* The records of the step after the last never arrive. */
static void enter_next_step(const ReplayTraffic *traffic, Queue *queue, int32_t partition)
{
    int32_t step = ++queue->step;
    bool is_past_end = step == traffic->steps;
    queue->rate = is_past_end ? INFINITY : replay_rate(traffic, step, partition);
    queue->first = queue->end;
    queue->end += is_past_end
                      ? INFINITY
                      : queue->rate * (replay_time(traffic, step + 1) - replay_time(traffic, step));
}

/* When an offset of the queue's step was written. */
static double arrival_of(const ReplayTraffic *traffic, const Queue *queue, double offset)
{
    return replay_time(traffic, queue->step) + (offset - queue->first) / queue->rate;
}

Waits *waits_new(const ReplayTraffic *traffic, double target, DayLog *log)
{
    Waits *waits = g_new(Waits, 1);
    *waits = (Waits){.traffic = traffic,
                     .target = target > 0 ? target : INFINITY,
                     .log = log,
                     .queues = g_new0(Queue, traffic->partitions),
                     .spells = g_array_new(FALSE, FALSE, sizeof(Spell))};
    for (int32_t p = 0; p < traffic->partitions; p++) {
        Queue *queue = &waits->queues[p];
        *queue = (Queue){.step = -1, .position = ONE_RECORD};
        while (queue->position >= queue->end) {
            enter_next_step(traffic, queue, p);
        }
        queue->wait = -arrival_of(traffic, queue, queue->position);
    }
    return waits;
}

void waits_free(Waits *waits)
{
    g_free(waits->queues);
    g_array_unref(waits->spells);
    g_free(waits);
}

static void close_spell(Waits *waits, Queue *queue)
{
    if (queue->over.to > queue->over.from) {
        g_array_append_val(waits->spells, queue->over);
    }
    queue->over = (Spell){0, 0};
}

static void add_spell(Waits *waits, Queue *queue, double time, double wait)
{
    Spell spell = {queue->time, time};
    if (queue->wait <= waits->target || wait <= waits->target) {
        double crossing = queue->time + (time - queue->time) * (waits->target - queue->wait) /
                                            (wait - queue->wait);
        *(wait > waits->target ? &spell.from : &spell.to) = crossing;
    }
    if (spell.from > queue->over.to) {
        close_spell(waits, queue);
        queue->over.from = spell.from;
    }
    queue->over.to = spell.to;
}

static void log_wait(DayLog *log, const Queue *queue, double time, double wait)
{
    int last = day_slice_at(log, time);
    for (int slice = day_slice_at(log, queue->time); slice < last; slice++) {
        double share =
            ((slice + 1) * log->seconds / DAY_SLICES - queue->time) / (time - queue->time);
        log->slices[slice].delay =
            fmax(log->slices[slice].delay, queue->wait + share * (wait - queue->wait));
    }
    log->slices[last].delay = fmax(log->slices[last].delay, wait);
}

/* Between two of these the wait changes in a straight line. It is negative while nothing waits. */
static void mark(Waits *waits, Queue *queue, double time, double arrival)
{
    time = MAX(time, queue->time);
    double wait = time - arrival;
    if (wait > waits->target || queue->wait > waits->target) {
        add_spell(waits, queue, time, wait);
    }
    if (waits->log) {
        log_wait(waits->log, queue, time, wait);
    }
    if (wait > waits->longest) {
        waits->longest = wait;
        waits->longest_at = time;
    }
    queue->time = time;
    queue->wait = wait;
}

double waits_note(Waits *waits, int32_t partition, double begin, double end, double position)
{
    const ReplayTraffic *traffic = waits->traffic;
    Queue *queue = &waits->queues[partition];
    double from = queue->position;
    double to = MAX(from, position + ONE_RECORD);
    /* Nearly every poll is of records whose wait is nothing to take note of. */
    double latest = MAX(end, queue->time);
    if (to < queue->end && !waits->log &&
        queue->wait + (latest - queue->time) <= MIN(waits->longest, waits->target)) {
        queue->time = latest;
        queue->wait = latest - arrival_of(traffic, queue, to);
        queue->position = to;
        return to - from;
    }
    if (begin > queue->time) {
        mark(waits, queue, begin, queue->time - queue->wait);
    }
    /* The wait turns where the position passes from one step's records to the next's. */
    while (to >= queue->end) {
        enter_next_step(traffic, queue, partition);
        mark(waits, queue, begin + (end - begin) * (queue->first - from) / (to - from),
             replay_time(traffic, queue->step));
    }
    mark(waits, queue, end, arrival_of(traffic, queue, to));
    queue->position = to;
    return to - from;
}

double waits_longest(const Waits *waits)
{
    return waits->longest;
}

double waits_longest_at(const Waits *waits)
{
    return waits->longest_at;
}

static int by_start(const void *left, const void *right)
{
    double a = ((const Spell *)left)->from;
    double b = ((const Spell *)right)->from;
    return (a > b) - (a < b);
}

double waits_seconds_over(Waits *waits)
{
    for (int32_t p = 0; p < waits->traffic->partitions; p++) {
        close_spell(waits, &waits->queues[p]);
    }
    g_array_sort(waits->spells, by_start);
    double seconds = 0;
    double covered = 0;
    for (guint i = 0; i < waits->spells->len; i++) {
        Spell spell = g_array_index(waits->spells, Spell, i);
        seconds += fmax(0, spell.to - fmax(spell.from, covered));
        covered = fmax(covered, spell.to);
    }
    return seconds;
}
