#include "sim/clock/deploy.h"

#include "sim/clock/coordinator/coordinator.h"
#include "sim/clock/fleet.h"
#include "sim/clock/world/meter.h"
#include <math.h>

#define FIRST_BACK_OFF_S 10.0 /* Kubernetes doubles it for each further crash. */

typedef struct {
    Deploy *deploy;
    int32_t worker;
    int32_t life;
    Timer timer;
} Restart;

struct Deploy {
    const Script *script;
    int32_t first;
    int32_t step;
    int32_t end;
    int32_t awaited; /* Workers that have yet to finish the step. */
    Timer timer;
    Timer metadata;
    int64_t rebalances_before; /* The count when the metadata last changed. */
    Restart *restarts;         /* Per worker. */
};

static Alarm take_step;

static const Step *current_step(const Deploy *deploy)
{
    return script_step(deploy->script, deploy->step);
}

static void each_actor(World *world, Deploy *deploy, WorkerWatcher *act)
{
    const Step *step = current_step(deploy);
    for (int32_t i = 0; i < step->count; i++) {
        act(world, script_actors(deploy->script, step)[i], deploy);
    }
}

static void finish_step(World *world, Deploy *deploy, double pause)
{
    if (++deploy->step == deploy->end) {
        world->busy_sources--;
    } else {
        world_after(world, &deploy->timer, pause, take_step, deploy);
    }
}

/* Only a deploy waits for a pod to be Ready. */
static double gap_after_join(const World *world, const Deploy *deploy)
{
    EventKind manner = current_step(deploy)->manner;
    bool is_deploy = manner == EVENT_ROLLOUT || manner == EVENT_ROLLING_RESTART ||
                     manner == EVENT_SURGE_RESTART || manner == EVENT_SWITCH;
    return is_deploy ? settings_deploy_gap(world->settings) : world->settings->deploy_gap;
}

/* The time from a pod's launch until it joins, or until the deploy goes on if that is sooner. */
static double time_to_start(const World *world, const Deploy *deploy)
{
    return world->settings->restart + MIN(0, gap_after_join(world, deploy));
}

static void join_late(World *world, void *subject)
{
    const Restart *restart = subject;
    fleet_note_step(world);
    fleet_start(world, restart->worker, restart->life);
    world->busy_sources--;
}

/* A life is numbered by the step that began it, as the settling driver numbers it. */
static void start(World *world, int32_t worker, void *data)
{
    Deploy *deploy = data;
    double gap = gap_after_join(world, deploy);
    if (gap >= 0) {
        fleet_start(world, worker, deploy->step);
        return;
    }
    Restart *restart = &deploy->restarts[worker];
    *restart = (Restart){.worker = worker, .life = deploy->step};
    world->busy_sources++;
    world_after(world, &restart->timer, -gap, join_late, restart);
}

static void start_actors(World *world, Deploy *deploy)
{
    each_actor(world, deploy, start);
    finish_step(world, deploy, MAX(0, gap_after_join(world, deploy)));
}

static void come_back(World *world, void *subject)
{
    Deploy *deploy = ((const Restart *)subject)->deploy;
    int32_t worker = ((const Restart *)subject)->worker;
    if (deploy->awaited == current_step(deploy)->count) {
        fleet_note_load(world);
    }
    /* A deploy beside this one may have dealt with a crashed worker in the meantime. */
    if (current_step(deploy)->kind != STEP_CRASH_RESTART || !fleet_is_stopped(world, worker)) {
        start(world, worker, deploy);
    }
    if (--deploy->awaited == 0) {
        finish_step(world, deploy, MAX(0, gap_after_join(world, deploy)));
    }
}

static void restart_later(World *world, int32_t worker, Deploy *deploy)
{
    Restart *restart = &deploy->restarts[worker];
    *restart = (Restart){.deploy = deploy, .worker = worker};
    int crashes =
        current_step(deploy)->manner == EVENT_CRASH_LOOP ? deploy->step - deploy->first : 0;
    double back_off = crashes > 0 ? ldexp(FIRST_BACK_OFF_S, crashes - 1) : 0;
    world_after(world, &restart->timer, back_off + time_to_start(world, deploy), come_back,
                restart);
}

static void crash(World *world, int32_t worker, G_GNUC_UNUSED void *deploy)
{
    fleet_crash(world, worker);
}

static void crash_and_restart(World *world, int32_t worker, void *deploy)
{
    fleet_crash(world, worker);
    restart_later(world, worker, deploy);
}

static void start_when_empty(World *world, void *deploy)
{
    Coordinator *coordinator = world->coordinator;
    coordinator->on_empty = coordinator->size > 0 ? start_when_empty : NULL;
    coordinator->empty_subject = deploy;
    if (coordinator->size == 0) {
        start_actors(world, deploy);
    }
}

/* In a surge the next worker is launched when the old one has gone, and takes restart_s to start.
 */
static void note_closed(World *world, int32_t worker, void *data)
{
    Deploy *deploy = data;
    StepKind kind = current_step(deploy)->kind;
    if (kind != STEP_LEAVE && kind != STEP_COLD_RESTART) {
        restart_later(world, worker, deploy);
    } else if (--deploy->awaited == 0 && kind == STEP_LEAVE) {
        finish_step(world, deploy, time_to_start(world, deploy));
    } else if (deploy->awaited == 0) {
        world_after(world, &deploy->timer, world->settings->restart, start_when_empty, deploy);
    }
}

static void stop(World *world, int32_t worker, void *deploy)
{
    fleet_stop(world, worker, note_closed, deploy);
}

/* A Deployment goes on without waiting for a pod to close. */
static void retire(World *world, int32_t worker, G_GNUC_UNUSED void *deploy)
{
    fleet_stop(world, worker, NULL, NULL);
}

/* Any rebalance since the change has already taken it into account. */
static void notice_change(World *world, void *subject)
{
    const Deploy *deploy = subject;
    if (world->outcome.rebalances == deploy->rebalances_before ||
        world->coordinator->rules->assigns_itself) {
        world->coordinator->rules->request_rebalance(world, "the topics' metadata changed");
    }
}

static void notice_after(World *world, Deploy *deploy, double wait)
{
    deploy->rebalances_before = world->outcome.rebalances;
    if (isfinite(wait)) {
        world_after(world, &deploy->metadata, wait, notice_change, deploy);
    }
}

/* The members miss a broker at once, since they fetch from it. They learn of its return only from
 * their next metadata. */
static void move_broker(World *world, Deploy *deploy, bool down)
{
    meter_trace_group(world, down ? TRACE_BROKER_DOWN : TRACE_BROKER_UP, NULL);
    roster_set_broker_down(world->roster, down);
    if (down) {
        coordinator_move(world);
    }
    if (fleet_watches_racks(world)) {
        notice_after(world, deploy, down ? 0 : fleet_time_to_notice(world, false));
    }
    finish_step(world, deploy, world->settings->broker_restart);
}

static void take_step(World *world, void *subject)
{
    Deploy *deploy = subject;
    const Step *step = current_step(deploy);
    fleet_note_step(world);
    if (deploy->step > MAX(deploy->script->measured_from, deploy->script->formed_at)) {
        fleet_note_load(world); /* What the step before this one left. */
    }
    deploy->awaited = step->count;
    switch (step->kind) {
    case STEP_JOIN:
        start_actors(world, deploy);
        return;
    case STEP_BROKER_DOWN:
    case STEP_BROKER_UP:
        move_broker(world, deploy, step->kind == STEP_BROKER_DOWN);
        return;
    case STEP_LEAVE:
        if (step->manner == EVENT_ROLLOUT) {
            each_actor(world, deploy, retire);
            finish_step(world, deploy, time_to_start(world, deploy));
        } else {
            each_actor(world, deploy, stop);
        }
        return;
    case STEP_RESTART:
    case STEP_RESTART_ALL:
    case STEP_COLD_RESTART:
        each_actor(world, deploy, stop);
        return;
    case STEP_CRASH_RESTART:
        each_actor(world, deploy, crash_and_restart);
        return;
    case STEP_CRASH:
        each_actor(world, deploy, crash);
        break;
    case STEP_STALL:
        fleet_stall(world, *script_actors(deploy->script, step), step->phase->amount);
        break;
    case STEP_OUTAGE:
        fleet_begin_outage(world, step->phase->amount);
        break;
    case STEP_REBALANCE:
        world->coordinator->rules->request_rebalance(world, "the epoch was raised");
        break;
    case STEP_ADD_PARTITIONS:
    case STEP_ADD_TOPIC:
        meter_trace_group(world, TRACE_GROWTH, NULL);
        notice_after(world, deploy, fleet_time_to_notice(world, step->kind == STEP_ADD_TOPIC));
        break;
    case STEP_REPLAY:
        g_assert_not_reached();
    }
    finish_step(world, deploy, 0);
}

Deploy *deploy_begin(World *world, const Script *script, int32_t from, int32_t to)
{
    Deploy *deploy = g_new(Deploy, 1);
    *deploy = (Deploy){.script = script,
                       .first = from,
                       .step = from,
                       .end = to,
                       .restarts = g_new0(Restart, script->roles->len)};
    world->busy_sources++;
    take_step(world, deploy);
    return deploy;
}

void deploy_free(Deploy *deploy)
{
    g_free(deploy->restarts);
    g_free(deploy);
}
