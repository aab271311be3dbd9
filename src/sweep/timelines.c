#include "sweep/timelines.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "io/files.h"
#include "results/timeline.h"
#include "sim/clock/world/trace.h"

enum {
    MAX_LANES = 64,
    LANES_FOR_BYSTANDERS = 16, /* These are kept for members that the event does not touch. */
};

/* One thread of one role: a member, and those that replace it. */
typedef struct {
    int64_t key; /* It comes first, so that a Lineage is its own key in the table. */
    int32_t latest_worker;
    int members;
    bool acts;
    bool followed;
} Lineage;

/* Which members a timeline follows, where a group has too many to draw. */
typedef struct {
    GHashTable *by_key;
    GPtrArray *by_arrival; /* Owns them. */
    GPtrArray *actors;     /* In the order in which they first act. */
} Lanes;

static Lanes *lanes_new(void)
{
    Lanes *lanes = g_new(Lanes, 1);
    *lanes = (Lanes){g_hash_table_new(g_int64_hash, g_int64_equal),
                     g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()};
    return lanes;
}

static void lanes_free(Lanes *lanes)
{
    g_hash_table_unref(lanes->by_key);
    g_ptr_array_unref(lanes->by_arrival);
    g_ptr_array_unref(lanes->actors);
    g_free(lanes);
}

static int64_t key_of(const TraceEntry *entry)
{
    return (int64_t)entry->role * AB_MAX_MEMBERS + entry->seat.thread;
}

static void scout(const TraceEntry *entry, void *data)
{
    Lanes *lanes = data;
    if (!entry->of_consumer) {
        return;
    }
    int64_t key = key_of(entry);
    Lineage *lineage = g_hash_table_lookup(lanes->by_key, &key);
    if (!lineage) {
        lineage = g_new(Lineage, 1);
        *lineage = (Lineage){.key = key, .latest_worker = -1};
        g_hash_table_add(lanes->by_key, lineage);
        g_ptr_array_add(lanes->by_arrival, lineage);
    }
    /* A replacement has a higher number than the worker that it replaces. */
    if (entry->seat.worker > lineage->latest_worker) {
        lineage->latest_worker = entry->seat.worker;
        lineage->members++;
    }
    if (!lineage->acts && trace_is_action(entry->kind, entry->state)) {
        lineage->acts = true;
        g_ptr_array_add(lanes->actors, lineage);
    }
}

/* Play the run once with this tracer, to learn which members take part in the event. */
static Tracer lanes_scout(Lanes *lanes)
{
    return (Tracer){scout, lanes};
}

static int count_members(const GPtrArray *list)
{
    int count = 0;
    for (guint i = 0; i < list->len; i++) {
        count += ((const Lineage *)list->pdata[i])->members;
    }
    return count;
}

/* Returns the lanes that it has used, which are at most `room`. */
static int follow_evenly(const GPtrArray *list, int room)
{
    int64_t total = count_members(list);
    int64_t seen = 0;
    int used = 0;
    for (guint i = 0; i < list->len; i++) {
        Lineage *lineage = list->pdata[i];
        lineage->followed = used * total <= seen * room && used + lineage->members <= room;
        used += lineage->followed ? lineage->members : 0;
        seen += lineage->members;
    }
    return used;
}

/* Takes an even sample of those who start, stop or stall, and fills up with the others. A member
 * and its replacements are taken together or not at all. */
static void lanes_choose(Lanes *lanes)
{
    g_autoptr(GPtrArray) bystanders = g_ptr_array_new();
    for (guint i = 0; i < lanes->by_arrival->len; i++) {
        if (!((const Lineage *)lanes->by_arrival->pdata[i])->acts) {
            g_ptr_array_add(bystanders, lanes->by_arrival->pdata[i]);
        }
    }
    int kept_back = MIN(count_members(bystanders), LANES_FOR_BYSTANDERS);
    follow_evenly(bystanders, MAX_LANES - follow_evenly(lanes->actors, MAX_LANES - kept_back));
}

static bool lanes_follow(const Lanes *lanes, const TraceEntry *entry)
{
    int64_t key = key_of(entry);
    const Lineage *lineage = g_hash_table_lookup(lanes->by_key, &key);
    return lineage && lineage->followed;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lanes, lanes_free)

enum {
    MAX_TIMELINES_PER_SHAPE = 120,
    CANDIDATE_SEEDS = 9,
    CANDIDATE_SEEDS_IF_LARGE = 3,
};

/* What a picture can show: parts of the peak lag, and of the event's duration. */
#define LAG_RESOLUTION 0.005
#define TIME_RESOLUTION 0.001

/* Keeps every row about the group or a followed member, and of the rest only those that the curves
 * need. Lag is thinned by a swinging door: a row is kept once no line from the last one kept would
 * pass near everything in between. */
typedef struct {
    GString *text;
    const GString *prefix;
    const Lanes *lanes;
    int32_t concurrency;
    Timing timing;
    Moment kept;
    Moment passed; /* The latest that was not kept, if `holds_passed`. */
    bool holds_passed;
    double least_slope;
    double most_slope;
} TimelineRecorder;

static void keep(TimelineRecorder *recorder, Moment moment)
{
    g_string_append_len(recorder->text, recorder->prefix->str, (gssize)recorder->prefix->len);
    timeline_add_moment(recorder->text, &moment);
    recorder->kept = moment;
    recorder->holds_passed = false;
    recorder->least_slope = -INFINITY;
    recorder->most_slope = INFINITY;
}

static double slope_to(const TimelineRecorder *recorder, double time, double lag)
{
    return (lag - recorder->kept.lag) / (time - recorder->kept.time);
}

static bool needs_passed(const TimelineRecorder *recorder, const TraceEntry *next)
{
    double slope = slope_to(recorder, next->time, next->lag);
    bool lasted = next->time - recorder->kept.time > TIME_RESOLUTION * recorder->timing.duration_s;
    return slope < recorder->least_slope || slope > recorder->most_slope ||
           (lasted && recorder->passed.active != recorder->kept.active);
}

static void record(const TraceEntry *entry, void *data)
{
    TimelineRecorder *recorder = data;
    if (recorder->holds_passed && needs_passed(recorder, entry)) {
        keep(recorder, recorder->passed);
    }
    Moment moment = {entry->time,   entry->kind, "", entry->state, entry->partition_count,
                     entry->active, entry->lag};
    SeatName name = seat_name(entry->seat, recorder->concurrency);
    if (entry->of_consumer ? lanes_follow(recorder->lanes, entry) : entry->kind != TRACE_SAMPLE) {
        moment.member = entry->of_consumer ? name.text : "";
        keep(recorder, moment);
        return;
    }
    moment.kind = TRACE_SAMPLE;
    recorder->passed = moment;
    recorder->holds_passed = true;
    double slack = LAG_RESOLUTION * recorder->timing.peak_lag;
    recorder->least_slope =
        fmax(recorder->least_slope, slope_to(recorder, entry->time, entry->lag - slack));
    recorder->most_slope =
        fmin(recorder->most_slope, slope_to(recorder, entry->time, entry->lag + slack));
}

typedef struct {
    const Config *config;
    Simulator *simulator;
    Externals *externals;
    Family family;
    const Event *event;
} Replay;

typedef struct {
    int64_t seed;
    Outcome outcome;
} Candidate;

static Outcome replay_seed(Replay *replay, int64_t seed, Tracer tracer)
{
    replay->family.scenario.seed = seed;
    assignor_spec_load(replay->family.spec, replay->externals, &replay->family.scenario,
                       replay->simulator);
    return simulator_run(replay->simulator, replay->event, &(Observer){.tracer = tracer});
}

static int by_pause(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    double gap = a->outcome.timing.paused_partition_s - b->outcome.timing.paused_partition_s;
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->seed > b->seed) - (a->seed < b->seed);
}

/* The median by pause of the first few seeds. False if the assignor failed, as there is then
 * nothing to learn from the clock. */
static bool find_typical(Replay *replay, Candidate *typical)
{
    Candidate candidates[CANDIDATE_SEEDS];
    bool large = replay->family.scenario.consumers > MAX_LANES;
    int64_t count =
        MIN(replay->config->seed_count, large ? CANDIDATE_SEEDS_IF_LARGE : CANDIDATE_SEEDS);
    for (int64_t i = 0; i < count; i++) {
        int64_t seed = replay->config->first_seed + i;
        candidates[i] = (Candidate){seed, replay_seed(replay, seed, (Tracer){0})};
        if (status_is_malfunction(candidates[i].outcome.status)) {
            return false;
        }
    }
    qsort(candidates, count, sizeof *candidates, by_pause);
    *typical = candidates[count / 2];
    return true;
}

static void add_cell(Replay *replay, GString *text)
{
    Candidate typical;
    /* Churn has no one timeline: each step starts from rest, and churn.csv has their figures. */
    if (!replay->family.scenario.settings || event_is_replay(replay->event) ||
        event_ends_in(replay->event, EVENT_CHURN) ||
        grid_obstacle(&replay->family.scenario, replay->event) || !find_typical(replay, &typical)) {
        return;
    }
    g_autoptr(GString) prefix = g_string_new(NULL);
    grid_add_key(prefix, &replay->family, replay->event, replay->config);
    timeline_add_run(prefix, typical.seed, typical.outcome.status);
    g_autoptr(Lanes) lanes = lanes_new();
    replay_seed(replay, typical.seed, lanes_scout(lanes));
    lanes_choose(lanes);
    TimelineRecorder recorder = {.text = text,
                                 .lanes = lanes,
                                 .prefix = prefix,
                                 .concurrency = replay->family.scenario.concurrency,
                                 .timing = typical.outcome.timing};
    replay_seed(replay, typical.seed, (Tracer){record, &recorder});
}

static int64_t size_to_show(const Config *config)
{
    int64_t size = config->current.consumers;
    for (guint i = 0; config->current.consumers == 0 && i < config->consumers->len; i++) {
        size = timeline_better_size(size, g_array_index(config->consumers, int32_t, i));
    }
    return size;
}

bool timelines_write(const Config *config, const SweepOptions *options, const char *folder,
                     GError **error)
{
    if (config->settings->len == 0) {
        return true;
    }
    g_autoptr(Simulator) simulator = simulator_new(&(Leader){.timeout_ns = options->timeout_ns});
    Replay replay = {
        .config = config, .simulator = simulator, .externals = sweep_externals(options, 0)};
    g_autoptr(GString) text = g_string_new(NULL);
    timeline_add_header(text);
    g_autofree char *path = g_build_filename(folder, TIMELINE_NAME, NULL);
    g_autoptr(PendingFile) file = pending_file_open(path, error);
    bool written = file != NULL;
    int cells = 0;
    int64_t size = 0;
    for (int64_t number = 0; written && number < (int64_t)config_family_count(config); number++) {
        const Shape *earlier = replay.family.scenario.shape;
        replay.family = grid_family(config, number);
        if (replay.family.scenario.shape != earlier) {
            cells = 0;
            size = size_to_show(replay.family.group);
        }
        for (guint e = 0; replay.family.scenario.consumers == size && e < config->events->len &&
                          cells < MAX_TIMELINES_PER_SHAPE;
             e++, cells++) {
            replay.event = grid_event(config, e);
            add_cell(&replay, text);
        }
        written = pending_file_write(file, text, error);
        g_string_truncate(text, 0);
    }
    return written && pending_file_commit(file, error);
}
