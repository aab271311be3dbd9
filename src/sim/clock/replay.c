#include "sim/clock/replay.h"

#include <math.h>

#include "sim/clock/fleet.h"
#include "sim/clock/pods.h"
#include "sim/clock/world/meter.h"
#include "sim/replay/autoscaler.h"
#include "sim/replay/waits.h"

#define GOLDEN_RATIO 1.618033988749895 /* Its multiples have evenly spread fractions. */

struct TrafficReplay {
    const World *world;
    ReplayTraffic *traffic;
    int32_t step;
    Waits *waits;
    Pods pods;
    Autoscaler *scaler; /* NULL for a fixed fleet. */
    double *rates;      /* Of the present step, for each partition. */
    double *produced;   /* What the scaler is shown, for each partition. */
    double *committed;
    Timer next_step;
    Timer poll;
    Timer sync;
    Timer incident;

    ReplayFigures figures;
    double accounted_until;
    double scaled_down_at; /* Unless there has been a scaling up since. */
    /* Since the last sync, in seconds of one member. */
    double busy;
    double available;
    int64_t rebalances_logged;
};

static void log_span(TrafficReplay *replay, DayLog *log)
{
    const World *world = replay->world;
    StepDemand demand = replay_demand(replay->traffic, replay->step);
    double per_member = demand.members > 0 ? demand.records / demand.members
                                           : 1 / replay->traffic->member_seconds[0];
    double length = log->seconds / DAY_SLICES;
    int last = day_slice_at(log, world->now);
    for (int i = day_slice_at(log, replay->accounted_until); i <= last; i++) {
        double share =
            (fmin(world->now, (i + 1) * length) - fmax(replay->accounted_until, i * length)) /
            length;
        DaySlice *slice = &log->slices[i];
        slice->traffic = share > 0 ? fmax(slice->traffic, demand.records) : slice->traffic;
        slice->pods += share * replay->pods.present;
        slice->capacity += share * replay->pods.running * world->scenario->concurrency * per_member;
    }
    log->slices[last].rebalances += (double)(world->outcome.rebalances - replay->rebalances_logged);
    replay->rebalances_logged = world->outcome.rebalances;
}

/* Adds up the time since the pods or the rates last changed. */
static void account(World *world, void *subject)
{
    TrafficReplay *replay = subject;
    double seconds = world->now - replay->accounted_until;
    if (seconds > 0 && world->play->day) {
        log_span(replay, world->play->day);
    }
    replay->figures.pod_hours += replay->pods.present * seconds / 3600;
    replay->available += replay->pods.running * seconds * world->scenario->concurrency;
    replay->accounted_until = world->now;
}

static void note_position(TrafficReplay *replay, int32_t partition, double begin, double end)
{
    replay->busy += replay->traffic->member_seconds[partition] *
                    waits_note(replay->waits, partition, begin, end,
                               replay->world->partitions[partition].position);
}

static void see_poll(void *replay, const GArray *partitions, double begin, double end)
{
    for (guint i = 0; i < partitions->len; i++) {
        note_position(replay, list_at(partitions, i), begin, end);
    }
}

/* Real offsets are whole. Each partition rounds at another point, so that their sum is unbiased.
 * The remnant of a record that the fluid leaves when traffic stops is no lag. */
static void show_offsets(TrafficReplay *replay, int32_t number)
{
    const Partition *partition = &replay->world->partitions[number];
    double produced = supply_produced(&partition->supply, replay->world->now);
    double phase = number * GOLDEN_RATIO;
    bool drained = partition->supply.rate == 0 && produced - partition->committed < ONE_RECORD;
    replay->produced[number] = floor(produced + phase);
    replay->committed[number] = floor((drained ? produced : partition->committed) + phase);
}

static ScalerView look(World *world, TrafficReplay *replay)
{
    account(world, replay);
    fleet_review(world);
    for (int32_t p = 0; p < world->partition_count; p++) {
        show_offsets(replay, p);
    }
    double utilisation = replay->available > 0 ? fmin(1, replay->busy / replay->available) : 0;
    return (ScalerView){world->now,       replay->pods.asked, replay->pods.running,
                        replay->produced, replay->committed,  utilisation};
}

static void scale(World *world, TrafficReplay *replay, int32_t count)
{
    if (count == replay->pods.asked) {
        return;
    }
    bool up = count > replay->pods.asked;
    replay->figures.scalings++;
    replay->figures.reversals += up && world->now - replay->scaled_down_at <= REVERSAL_WITHIN_S;
    replay->figures.most_pods = MAX(replay->figures.most_pods, count);
    replay->scaled_down_at = up ? -INFINITY : world->now;
    pods_scale(world, &replay->pods, count);
}

static void poll_lag(World *world, void *subject)
{
    TrafficReplay *replay = subject;
    ScalerView view = look(world, replay);
    scale(world, replay, autoscaler_poll(replay->scaler, &view));
    world_after(world, &replay->poll, world->settings->scaler.polling_interval, poll_lag, replay);
}

static void sync_pods(World *world, void *subject)
{
    TrafficReplay *replay = subject;
    ScalerView view = look(world, replay);
    replay->busy = replay->available = 0;
    scale(world, replay, autoscaler_sync(replay->scaler, &view));
    world_after(world, &replay->sync, world->settings->scaler.sync_period, sync_pods, replay);
}

/* Records that are still waiting count for as long as they have waited so far. */
static void finish(World *world, TrafficReplay *replay)
{
    fleet_review(world);
    for (int32_t p = 0; p < world->partition_count; p++) {
        if (world->partitions[p].wanted) {
            note_position(replay, p, world->now, world->now);
        }
    }
    replay->figures.replayed = true;
    replay->figures.worst_delay_s = waits_longest(replay->waits);
    replay->figures.worst_delay_at = waits_longest_at(replay->waits);
    replay->figures.over_target_s =
        world->scenario->delay_target > 0 ? waits_seconds_over(replay->waits) : NAN;
    world->outcome.replay = replay->figures;
    world->outcome.timing.duration_s = world->now;
    world->stopped = true;
}

static const double *rates_of_step(TrafficReplay *replay)
{
    for (int32_t p = 0; p < replay->traffic->partitions; p++) {
        replay->rates[p] = replay_rate(replay->traffic, replay->step, p);
    }
    return replay->rates;
}

static void change_rates(World *world, void *subject)
{
    TrafficReplay *replay = subject;
    account(world, replay);
    if (replay->step + 1 == replay->traffic->steps) {
        finish(world, replay);
        return;
    }
    fleet_note_step(world);
    replay->step++;
    fleet_set_rates(world, rates_of_step(replay));
    agenda_set(&world->agenda, &replay->next_step, replay_time(replay->traffic, replay->step + 1),
               change_rates, replay);
}

TrafficReplay *replay_open(World *world)
{
    TrafficReplay *replay = g_new(TrafficReplay, 1);
    *replay = (TrafficReplay){.world = world,
                              .traffic = replay_traffic_new(world->roster->workload),
                              .rates = g_new(double, world->partition_count),
                              .produced = g_new(double, world->partition_count),
                              .committed = g_new(double, world->partition_count),
                              .figures.most_pods = world->scenario->consumers,
                              .scaled_down_at = -INFINITY};
    replay->waits = waits_new(replay->traffic, world->scenario->delay_target, world->play->day);
    pods_open(&replay->pods, world, account, replay);
    meter_set_rates(world, rates_of_step(replay));
    return replay;
}

double replay_incident_time(const ReplayTraffic *traffic, const Phase *incident)
{
    return incident->has_time ? rate_series_time_of_day(traffic->source, incident->minute)
                              : replay_time(traffic, replay_peak_step(traffic));
}

static void strike(World *world, void *replay)
{
    pods_meet_incident(world, &((TrafficReplay *)replay)->pods);
}

/* KEDA and the HPA each keep their own time. */
void replay_begin(World *world, TrafficReplay *replay)
{
    const ScalerPolicy *policy = &world->settings->scaler;
    world->busy_sources++;
    world->replaying = true;
    world->polls = (PollWatcher){see_poll, replay};
    world_after(world, &replay->next_step, replay_time(replay->traffic, 1), change_rates, replay);
    const Phase *incident = world->play->script->incident;
    if (incident) {
        world_after(world, &replay->incident, replay_incident_time(replay->traffic, incident),
                    strike, replay);
    }
    if (!policy->enabled) {
        return;
    }
    const Trigger *cron = scaler_find_trigger(policy, TRIGGER_CRON);
    replay->scaler =
        autoscaler_new(policy, &world->roster->workload->group, replay->pods.asked,
                       cron ? rate_series_unix_start(replay->traffic->source, cron->zone) : 0);
    world_after(world, &replay->sync, gsl_rng_uniform_pos(world->random) * policy->sync_period,
                sync_pods, replay);
    if (autoscaler_needs_polls(policy)) {
        world_after(world, &replay->poll,
                    gsl_rng_uniform_pos(world->random) * policy->polling_interval, poll_lag,
                    replay);
    }
}

void replay_free(TrafficReplay *replay)
{
    g_clear_pointer(&replay->scaler, autoscaler_free);
    pods_close(&replay->pods);
    waits_free(replay->waits);
    replay_traffic_free(replay->traffic);
    g_free(replay->rates);
    g_free(replay->produced);
    g_free(replay->committed);
    g_free(replay);
}
