#include "sim/clock/fleet.h"

#include "sim/clock/client/habits.h"
#include "sim/clock/client/heartbeats.h"
#include "sim/clock/client/holdings.h"
#include "sim/clock/client/lifecycle.h"
#include "sim/clock/client/work.h"
#include "sim/clock/coordinator/assignment.h"
#include "sim/clock/coordinator/coordinator.h"
#include "sim/clock/world/meter.h"

struct Worker {
    WorkerWatcher *closed;
    void *data;
    bool stopped;
    Timer pre_stop;
    Timer grace;
};

/* The habits of the consumers that were there before the event, and of those that it starts. */
struct Builds {
    Habits before;
    Habits after;
};

static void configure(World *world, Consumer *consumer, bool after)
{
    const Play *play = world->play;
    const Strategies *strategies = after ? &play->after : &play->before;
    bool kip848 = strategies_protocol(strategies) == AB_KIP848;
    consumer->application = (Applicant){
        .consumer = consumer,
        .seat = consumer->seat,
        .strategies = strategies,
        .liveness = kip848 ? &world->settings->kip848 : &world->settings->classic,
        .is_static = after ? play->static_after : play->static_before,
    };
    consumer->habits = after ? &world->builds->after : &world->builds->before;
    g_free(consumer->habit_state);
    consumer->habit_state = g_malloc0(consumer->habits->state_size);
}

static void open_coordinator(World *world)
{
    const Roster *roster = world->roster;
    g_autofree Applicant *present = g_new(Applicant, roster->members->len);
    for (guint m = 0; m < roster->members->len; m++) {
        Consumer *consumer = consumer_in(world, roster_seats(roster)[m]);
        configure(world, consumer, false);
        present[m] = consumer->application;
    }
    coordinator_open(world, &CONSUMER_LINK, present);
}

/* The group has been running undisturbed, so each consumer is somewhere in its usual batch. */
static void resume_consumers(World *world)
{
    heartbeats_resume(world);
    for (int32_t m = 0; m < world->coordinator->size; m++) {
        Member *member = members_at(world, m);
        Consumer *consumer = member->who.consumer;
        consumer->member = member;
        consumer->running = true;
        holdings_resume(world, consumer, member->assigned);
        work_resume(world, consumer);
    }
    world->meter.consumed = 0;
    world->meter.produced = work_counted_lag(world);
    for (int32_t m = 0; m < world->coordinator->size; m++) {
        const Consumer *consumer = members_at(world, m)->who.consumer;
        holdings_trace(world, TRACE_PRESENT, consumer, consumer->held, NULL);
    }
}

void fleet_open(World *world, const GArray *roles)
{
    int32_t threads = world->scenario->concurrency;
    world->builds = g_new(struct Builds, 1);
    world->builds->before = habits_of(world->settings, strategies_protocol(&world->play->before));
    world->builds->after = habits_of(world->settings, strategies_protocol(&world->play->after));
    world->workers = g_new0(Worker, roles->len);
    world->consumer_count = (int32_t)roles->len * threads;
    world->consumers = g_new(Consumer, world->consumer_count);
    for (int32_t c = 0; c < world->consumer_count; c++) {
        world->consumers[c] = (Consumer){.seat = {c / threads, c % threads},
                                         .role = list_at(roles, c / threads),
                                         .held = list_new(),
                                         .offered = list_new(),
                                         .history = list_new()};
    }
    open_coordinator(world);
    resume_consumers(world);
}

void fleet_close(World *world)
{
    coordinator_close(world);
    for (int32_t c = 0; c < world->consumer_count; c++) {
        g_array_unref(world->consumers[c].held);
        g_array_unref(world->consumers[c].offered);
        g_array_unref(world->consumers[c].history);
        g_free(world->consumers[c].habit_state);
    }
    g_free(world->consumers);
    g_free(world->workers);
    g_free(world->builds);
}

void fleet_note_step(World *world)
{
    assignment_note_calm(world);
    world->evictions_before = world->outcome.timing.evictions;
}

void fleet_note_load(World *world)
{
    const Workload *workload = world->roster->workload;
    for (int32_t c = 0; workload->full_load > 0 && c < world->consumer_count; c++) {
        const GArray *held = world->consumers[c].held;
        double work = 0;
        g_autofree WeighedColumn *columns =
            workload->peaks ? g_new(WeighedColumn, held->len) : NULL;
        for (guint i = 0; i < held->len; i++) {
            work += workload->work[list_at(held, i)];
            if (columns) {
                columns[i] = workload->columns[list_at(held, i)];
            }
        }
        work = MAX(work, world->outcome.peak_utilisation * workload->full_load);
        if (columns) {
            peaks_raise(workload->peaks, columns, (int32_t)held->len, &work);
        }
        world->outcome.peak_utilisation = work / workload->full_load;
    }
}

void fleet_review(World *world)
{
    for (int32_t c = 0; c < world->consumer_count; c++) {
        work_review(world, &world->consumers[c]);
    }
}

void fleet_set_rates(World *world, const double *rates)
{
    meter_set_rates(world, rates);
    fleet_review(world);
}

/* A client keeps asking for a topic that it names, but matches a pattern only when its metadata is
 * due. A KIP-848 coordinator sees for itself all that the members name. */
double fleet_time_to_notice(World *world, bool new_topic)
{
    bool by_pattern = new_topic && world->settings->by_pattern;
    double retry = new_topic && !by_pattern ? world->builds->before.missing_topic_wait : 0;
    if (world->coordinator->rules->assigns_itself && !by_pattern) {
        return 0;
    }
    double age = world->settings->metadata_max_age;
    if (!client_notices_partitions(world->settings->client, age)) {
        return INFINITY;
    }
    return gsl_rng_uniform(world->random) * (retry > 0 ? MIN(retry, age) : age);
}

bool fleet_watches_racks(const World *world)
{
    return world->roster->workload->group.rack_count > 0 && world->builds->before.watches_racks &&
           !world->coordinator->rules->assigns_itself;
}

void fleet_start(World *world, int32_t worker, int64_t life)
{
    for (int32_t thread = 0; thread < world->scenario->concurrency; thread++) {
        Consumer *consumer = consumer_in(world, (Seat){worker, thread});
        if (!consumer->running) {
            world->workers[worker].stopped = false;
            consumer->life = life;
            configure(world, consumer, true);
            lifecycle_start(world, consumer);
        }
    }
}

static void note_closed(World *world, void *subject)
{
    Worker *record = subject;
    int32_t worker = (int32_t)(record - world->workers);
    for (int32_t thread = 0; thread < world->scenario->concurrency; thread++) {
        if (consumer_in(world, (Seat){worker, thread})->running) {
            return;
        }
    }
    timer_cancel(&record->pre_stop);
    timer_cancel(&record->grace);
    WorkerWatcher *closed = record->closed;
    record->closed = NULL;
    if (closed) {
        closed(world, worker, record->data);
    }
}

static void terminate(World *world, void *subject)
{
    int32_t worker = (int32_t)((Worker *)subject - world->workers);
    for (int32_t thread = 0; thread < world->scenario->concurrency; thread++) {
        lifecycle_stop(world, consumer_in(world, (Seat){worker, thread}), note_closed, subject);
    }
}

static void kill_worker(World *world, void *subject)
{
    world->outcome.timing.kills++;
    fleet_crash(world, (int32_t)((Worker *)subject - world->workers));
}

void fleet_stop(World *world, int32_t worker, WorkerWatcher *closed, void *data)
{
    Worker *record = &world->workers[worker];
    record->closed = closed;
    record->data = data;
    record->stopped = true;
    world_after(world, &record->grace, world->settings->grace, kill_worker, record);
    if (world->settings->pre_stop > 0) {
        world_after(world, &record->pre_stop, world->settings->pre_stop, terminate, record);
    } else {
        terminate(world, record);
    }
}

bool fleet_is_stopped(const World *world, int32_t worker)
{
    return world->workers[worker].stopped;
}

void fleet_crash(World *world, int32_t worker)
{
    for (int32_t thread = 0; thread < world->scenario->concurrency; thread++) {
        lifecycle_crash(world, consumer_in(world, (Seat){worker, thread}));
    }
    note_closed(world, &world->workers[worker]);
}

void fleet_stall(World *world, int32_t worker, double seconds)
{
    Consumer *victim = consumer_in(world, (Seat){worker, 0});
    victim->must_stall = seconds;
    work_summon(world, victim);
}

static void end_outage(World *world, G_GNUC_UNUSED void *subject)
{
    for (int32_t c = 0; c < world->consumer_count; c++) {
        Consumer *consumer = &world->consumers[c];
        if (consumer->held->len > 0) {
            consumer->work.behind = true;
            work_summon(world, consumer);
        }
    }
    world->outcome.timing.duration_s = MAX(world->outcome.timing.duration_s, world->now);
}

void fleet_begin_outage(World *world, double seconds)
{
    world_after(world, &world->outage, seconds, end_outage, NULL);
    for (int32_t c = 0; c < world->consumer_count; c++) {
        work_interrupt(world, &world->consumers[c]);
    }
}
