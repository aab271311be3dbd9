/* Batches are played one by one only while their timing can matter. Otherwise the consumer cruises
 * at their mean rate, and when the group next needs it, it is found part of the way through one. */
#include "sim/clock/client/work.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "sim/clock/client/offsets.h"
#include "sim/clock/client/pace.h"

#define RARE_SIGMAS 4.5   /* Three batches in a million. */
#define BRIEF_BATCH_S 0.2 /* The sawtooth of shorter batches is lost in the lag of a pause. */

#define INSTANT_BATCH_S 0.02 /* And nobody is held up by one this short. */

enum {
    /* Lag is watched for this many batches after the group's last change. */
    BATCHES_WATCHED = 16,
    /* After this many, consumers that began together are no longer in step. */
    BATCHES_IN_STEP = 6,
    /* A group plays about this many singly after each step. In a small group single batches decide
     * the peak of lag, and in a large one they average out. */
    GROUP_BATCHES = 300,
    MAX_BATCHES_PLAYED = 1000,
};

void work_calibrate(Batching *batching, const Settings *settings)
{
    double sigma = sqrt(log1p(pow(settings->batch_jitter, 2)));
    batching->jitter_sigma = sigma;
    batching->worst_jitter = exp(sigma * (RARE_SIGMAS - sigma / 2));
}

bool work_drains(const World *world)
{
    for (int32_t c = 0; c < world->consumer_count; c++) {
        const Consumer *consumer = &world->consumers[c];
        if (consumer->running && !pace_keeps_up(world, pace_load(world, consumer))) {
            return false;
        }
    }
    return true;
}

/* Log-normal. A batch met at a random moment is likelier to be a long one. */
static double vary(const World *world, double mean, bool met_at_random)
{
    double sigma = world->batching->jitter_sigma;
    double shift = sigma * sigma / (met_at_random ? 2 : -2);
    return mean * exp(shift + gsl_ran_gaussian_ziggurat(world->random, sigma));
}

/* How many batches are waiting at a poll of a consumer that keeps up. */
static int batches_waiting(const Consumer *consumer)
{
    return consumer->habits->prefetches ? 2 : 1;
}

/* Records that the meter has counted as consumed in this cruise, and that no offset shows yet. */
static double unrecorded(const World *world, const Work *work)
{
    return work->outflow * (world->now - work->since) - work->in_hand;
}

static void set_work(World *world, Work *work, WorkKind kind)
{
    world->meter.consumed -= unrecorded(world, work);
    world->meter.outflow -= work->outflow;
    work->outflow = work->in_hand = 0;
    work->kind = kind;
    work->since = world->now;
}

/* On average half of a batch is done and not yet credited. Repeats do not lessen the lag. */
static void set_cruise(World *world, Work *work, double rate, double batch_seconds, bool repeats)
{
    set_work(world, work, WORK_CRUISE);
    work->rate = rate;
    work->outflow = repeats ? 0 : rate;
    work->in_hand = work->outflow * batch_seconds / 2;
    world->meter.outflow += work->outflow;
    world->meter.consumed -= work->in_hand;
}

static double commit_interval(const World *world)
{
    return world->settings->auto_commit ? world->settings->auto_commit_interval : 0;
}

static void tell_of_polls(const World *world, const Consumer *consumer, double begin, double end)
{
    if (world->polls.see) {
        world->polls.see(world->polls.data, consumer->held, begin, end);
    }
}

/* Brings the offsets up to the time of a poll, given that of the latest commit. */
static void record_cruise(World *world, Consumer *consumer, double polled, double commit)
{
    Work *work = &consumer->work;
    double began = work->since;
    double from = began;
    set_work(world, work, WORK_NONE);
    if (commit > from && !work->rejoining) {
        offsets_poll_at(world, consumer, polled, work->rate * (commit - from));
        offsets_finish(world, consumer);
        offsets_commit(world, consumer);
        work->committed_at = from = commit;
    }
    offsets_poll_at(world, consumer, polled, work->rate * (polled - from));
    offsets_finish(world, consumer);
    tell_of_polls(world, consumer, began, polled);
}

/* The latest poll was `age` ago. Commits fall on every so many polls. */
static void end_cruise(World *world, Consumer *consumer, double batch, double age)
{
    double polls = ceil(commit_interval(world) / batch);
    double polled = world->now - age;
    record_cruise(world, consumer, polled,
                  polled - batch * floor(gsl_rng_uniform(world->random) * polls));
}

/* What a poll of the cruise would return now. */
static double cruising_batch(const World *world, const Consumer *consumer, ConsumerLoad load)
{
    double waiting = load.waiting - consumer->work.rate * (world->now - consumer->work.since);
    return CLAMP(waiting / batches_waiting(consumer), 0, world->settings->max_poll_records);
}

static void end_cruise_at_poll(World *world, Consumer *consumer)
{
    ConsumerLoad load = pace_load(world, consumer);
    double batch = pace_batch_seconds(world, load, cruising_batch(world, consumer, load));
    end_cruise(world, consumer, batch, 0);
    offsets_poll_at(world, consumer, world->now - batch, 0);
}

static void reach_poll(World *world, void *subject)
{
    Consumer *consumer = subject;
    Work *work = &consumer->work;
    work->called_back = work->kind == WORK_CALLBACK;
    if (!work->called_back) {
        work->unheard = consumer->habits->skips_polls && work->kind == WORK_BATCH &&
                        !work->unheard && work_is_waiting(world, consumer);
        work->heard_at = work->unheard ? work->heard_at : world->now;
    }
    if (work->kind == WORK_CRUISE) {
        end_cruise_at_poll(world, consumer);
    }
    set_work(world, work, WORK_NONE);
    offsets_finish(world, consumer);
    if (!work->rejoining && world->now - work->committed_at >= commit_interval(world)) {
        offsets_commit(world, consumer);
    }
    world->batching->poll(world, consumer);
}

static void occupy(World *world, Consumer *consumer, WorkKind kind, double seconds)
{
    set_work(world, &consumer->work, kind);
    world_after(world, &consumer->work.end, seconds, reach_poll, consumer);
}

/* Where records are few, a consumer spends most of its time waiting for the next. */
void work_interrupt(World *world, Consumer *consumer)
{
    Work *work = &consumer->work;
    if (work->kind != WORK_CRUISE) {
        return;
    }
    ConsumerLoad load = pace_load(world, consumer);
    double records = cruising_batch(world, consumer, load);
    double mean = pace_batch_seconds(world, load, records);
    bool sparse = world_has_traffic(world) && records < 1;
    bool busy = !sparse || gsl_rng_uniform(world->random) < load.inflow * mean;
    double length = busy && mean > SHORTEST_BATCH_S ? vary(world, mean, true) : 0;
    double age = fmin(length * gsl_rng_uniform(world->random), world->now - work->since);
    work->heard_at = world->now - age;
    work->unheard = consumer->habits->skips_polls && gsl_rng_uniform_int(world->random, 2);
    end_cruise(world, consumer, mean, age);
    offsets_poll_at(world, consumer, world->now - age, records);
    tell_of_polls(world, consumer, world->now - age, world->now - age);
    occupy(world, consumer, WORK_BATCH, length - age);
}

void work_summon(World *world, Consumer *consumer)
{
    consumer->work.streak = 0;
    work_interrupt(world, consumer);
    if (!timer_is_set(&consumer->work.end)) {
        world_after(world, &consumer->work.end, 0, reach_poll, consumer);
    }
}

static void wake_fetcher(World *world, void *consumer)
{
    work_summon(world, consumer);
}

void work_delay_fetching(World *world, Consumer *consumer, double seconds)
{
    world_after(world, &consumer->work.fetcher, seconds, wake_fetcher, consumer);
}

/* Full batches last until the repeats are done, and then until the backlog fits in one. From there
 * it eases to its steady level. */
static void cruise(World *world, Consumer *consumer, ConsumerLoad load)
{
    int depth = batches_waiting(consumer);
    double most = pace_capacity(world, load);
    double backlog = load.waiting - depth * world->settings->max_poll_records;
    double steady = depth * pace_steady_batch(world, load);
    double batch = pace_batch_seconds(world, load, load.waiting / depth);
    double rate = MIN(load.inflow, most);
    double seconds = 0;
    bool keeps_up = pace_keeps_up(world, load);
    if (load.repeats >= 1) {
        rate = most;
        seconds = load.repeats / most;
    } else if (keeps_up && backlog >= 1) {
        rate = most;
        seconds = backlog / (most - load.inflow);
    } else if (keeps_up && fabs(load.waiting - steady) > 1 + steady / 100) {
        seconds = pace_batch_seconds(world, load, MAX(load.waiting, steady) / depth) /
                  (1 - pace_utilisation(load));
        rate += (load.waiting - steady) / seconds;
    }
    set_cruise(world, &consumer->work, MAX(0, rate), batch, load.repeats >= 1);
    if (seconds > 0) {
        world_after(world, &consumer->work.end, seconds, reach_poll, consumer);
    }
}

/* Batches that might overrun the poll interval are played until the event is over and they have
 * stopped changing. Others are played for a while after each change, since their ends make lag a
 * sawtooth. */
static bool timing_matters(const World *world, const Consumer *consumer, ConsumerLoad load)
{
    const Work *work = &consumer->work;
    const Settings *settings = world->settings;
    if (world_has_traffic(world) && load.waiting < 1 &&
        load.inflow * pace_batch_seconds(world, load, 1) < 0.01) {
        return false;
    }
    double longest =
        pace_batch_seconds(world, load, MAX(load.waiting, pace_steady_batch(world, load)));
    int batches_per_timer = consumer->habits->skips_polls ? 2 : 1;
    bool may_fall_silent = consumer->habits->handover == HANDOVER_AFTER_RECORD &&
                           pace_batch_seconds(world, load, 1) > settings->classic.session;
    if (may_fall_silent || batches_per_timer * longest * world->batching->worst_jitter >=
                               settings->max_poll_interval) {
        bool changing =
            pace_keeps_up(world, load) ? work->behind : load.waiting < settings->max_poll_records;
        return work->streak <
               (changing || world->busy_sources > 0 ? MAX_BATCHES_PLAYED : BATCHES_WATCHED);
    }
    if (longest < INSTANT_BATCH_S) {
        return false;
    }
    bool watched = world->busy_sources > 0 || world->meter.active < world->meter.wanted ||
                   world->now < world->outcome.timing.duration_s + BATCHES_WATCHED * longest;
    /* In a replay even brief batches are played one by one, since their commits steer the scaler.
     */
    bool brief = longest < BRIEF_BATCH_S && !world->replaying;
    int most = watched && !brief
                   ? MAX(BATCHES_IN_STEP, GROUP_BATCHES / MAX(1, world->coordinator->size))
                   : BATCHES_IN_STEP;
    return load.waiting >= 1 && work->streak < most;
}

static void overrun(World *world, void *subject)
{
    Consumer *consumer = subject;
    bool two = consumer->work.unheard && !consumer->stalled;
    world->batching->evict(
        world, consumer,
        (Eviction){false, two ? "two batches together overran max.poll.interval.ms"
                              : "its batch overran max.poll.interval.ms"});
}

static void fall_silent(World *world, void *consumer)
{
    world->batching->evict(world, consumer,
                           (Eviction){true, "its handler outlasted session.timeout.ms"});
}

/* For a client that sends heartbeats only between records. */
static double longest_silence(const World *world, const Consumer *consumer, double seconds)
{
    return consumer->stalled
               ? seconds
               : MIN(seconds, pace_batch_seconds(world, pace_load(world, consumer), 1));
}

static void occupy_against_timer(World *world, Consumer *consumer, WorkKind kind, double seconds)
{
    occupy(world, consumer, kind, seconds);
    double left = world->settings->max_poll_interval - (world->now - consumer->work.heard_at);
    /* On average the last heartbeat is half an interval old. */
    double patience = world->settings->classic.session - world->settings->classic.heartbeat / 2;
    if (seconds >= left && world->settings->client->has_max_poll_interval) {
        world_after(world, &consumer->work.overrun, MAX(0, left), overrun, consumer);
    } else if (consumer->habits->handover == HANDOVER_AFTER_RECORD &&
               longest_silence(world, consumer, seconds) > patience) {
        world_after(world, &consumer->work.overrun, patience, fall_silent, consumer);
    }
}

bool work_run_callbacks(World *world, Consumer *consumer, int count)
{
    double seconds = count * settings_callback(world->settings);
    if (seconds == 0 || consumer->work.called_back) {
        consumer->work.called_back = false;
        return false;
    }
    occupy_against_timer(world, consumer, WORK_CALLBACK, seconds);
    return true;
}

bool work_is_waiting(const World *world, const Consumer *consumer)
{
    ConsumerLoad load = pace_load(world, consumer);
    bool has_records = world_has_traffic(world) ? load.waiting >= 1 : consumer->held->len > 0;
    return has_records && !timer_is_set(&consumer->work.fetcher) && !timer_is_set(&world->outage) &&
           pace_batch_seconds(world, load, load.waiting) > SHORTEST_BATCH_S;
}

void work_begin(World *world, Consumer *consumer)
{
    Work *work = &consumer->work;
    if (consumer->stalled) {
        offsets_poll(world, consumer);
        occupy_against_timer(world, consumer, WORK_BATCH, consumer->must_stall);
        consumer->must_stall = 0;
        return;
    }
    if (consumer->held->len == 0 || consumer->suspended || timer_is_set(&work->fetcher) ||
        timer_is_set(&world->outage)) {
        return;
    }
    if (!world->replaying && (world->has_retention || world->scenario->delay_target > 0)) {
        offsets_meet_oldest(world, consumer);
    }
    ConsumerLoad load = pace_load(world, consumer);
    double seconds = pace_batch_seconds(world, load, load.waiting);
    bool empties = load.waiting < batches_waiting(consumer) * world->settings->max_poll_records + 1;
    if (timer_is_set(&work->end) || timing_matters(world, consumer, load)) {
        double records = offsets_poll(world, consumer);
        tell_of_polls(world, consumer, world->now, world->now);
        /* A prefetched batch can be small while much is still waiting behind it. */
        empties &= records < world->settings->max_poll_records && load.waiting <= 2 * records + 1;
        seconds = vary(world, pace_batch_seconds(world, load, records), false);
        work->streak++;
        occupy_against_timer(world, consumer, WORK_BATCH, seconds);
    } else {
        cruise(world, consumer, load);
    }
    if (work->behind && empties) {
        work->behind = false;
        double done = world->now + (load.waiting >= 1 ? seconds : 0);
        world->meter.caught_up_at = MAX(world->meter.caught_up_at, done);
    }
}

/* Commits keep their rhythm here, since a scaler sees whether those of the group are in step. Each
 * waits for the first poll after its interval. */
void work_review(World *world, Consumer *consumer)
{
    Work *work = &consumer->work;
    work->streak = MIN(work->streak, GROUP_BATCHES);
    if (work->kind != WORK_CRUISE) {
        return;
    }
    ConsumerLoad load = pace_load(world, consumer);
    double batch = pace_batch_seconds(world, load, cruising_batch(world, consumer, load));
    double period = MAX(batch, commit_interval(world) + batch * gsl_rng_uniform(world->random));
    double commits = floor((world->now - work->committed_at) / period);
    double commit = MAX(work->committed_at + commits * period, nextafter(work->since, INFINITY));
    record_cruise(world, consumer, world->now, commits > 0 ? commit : -INFINITY);
    offsets_poll_at(world, consumer, world->now - batch, 0);
    timer_cancel(&work->end);
    work->heard_at = world->now;
    work_begin(world, consumer);
}

void work_resume(World *world, Consumer *consumer)
{
    if (consumer->held->len == 0) {
        return;
    }
    Work *work = &consumer->work;
    ConsumerLoad load = pace_load(world, consumer);
    double batch = pace_steady_batch(world, load);
    double past = world->settings->auto_commit_interval +
                  pace_batch_seconds(world, load, batch) * (1 + world->batching->worst_jitter);
    work->kind = WORK_CRUISE;
    work->rate = MIN(load.inflow, pace_capacity(world, load));
    work->since = work->committed_at = -past;
    double behind = batches_waiting(consumer) * batch + work->rate * past;
    for (guint i = 0; load.inflow > 0 && i < consumer->held->len; i++) {
        Partition *partition = &world->partitions[list_at(consumer->held, i)];
        partition->position = -behind * partition->supply.rate / load.inflow;
        partition->committed = partition->finished = partition->reached = partition->position;
    }
    work_interrupt(world, consumer);
}

void work_abandon(World *world, Consumer *consumer, bool finishes)
{
    work_interrupt(world, consumer);
    timer_cancel(&consumer->work.overrun);
    timer_cancel(&consumer->work.fetcher);
    if (!finishes) {
        timer_cancel(&consumer->work.end);
        set_work(world, &consumer->work, WORK_NONE);
    }
}

double work_counted_lag(const World *world)
{
    double lag = 0;
    for (int32_t p = 0; p < world->partition_count; p++) {
        const Partition *partition = &world->partitions[p];
        lag += supply_produced(&partition->supply, world->now) - partition->reached;
    }
    for (int32_t c = 0; c < world->consumer_count; c++) {
        lag -= unrecorded(world, &world->consumers[c].work);
    }
    return MAX(0, lag);
}
