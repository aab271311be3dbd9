#include "sim/clock/pods.h"

#include "sim/clock/fleet.h"

typedef enum {
    POD_ABSENT,
    POD_STARTING,
    POD_RUNNING,
    POD_STOPPING,
} PodState;

struct PodSlot {
    Pods *pods;
    PodState state;
    bool is_current; /* It stands for its replica. */
    bool lingers;    /* It has been replaced, but works until its twin is running. */
    Timer timer;     /* For the end of its start. */
};

void pods_open(Pods *pods, const World *world, Alarm *before_change, void *subject)
{
    int32_t count = world->scenario->consumers;
    int32_t slots = (int32_t)world->play->script->roles->len;
    *pods = (Pods){.slots = g_new(PodSlot, slots),
                   .replica_count = replay_workers(world->scenario),
                   .has_twins = incident_surges(world->play->script->incident),
                   .asked = count,
                   .present = count,
                   .running = count,
                   .lives = world->play->to,
                   .before_change = before_change,
                   .subject = subject};
    for (int32_t worker = 0; worker < slots; worker++) {
        pods->slots[worker] = (PodSlot){.pods = pods,
                                        .state = worker < count ? POD_RUNNING : POD_ABSENT,
                                        .is_current = worker < pods->replica_count};
    }
}

void pods_close(Pods *pods)
{
    g_free(pods->slots);
}

static void set_state(World *world, PodSlot *slot, PodState state)
{
    Pods *pods = slot->pods;
    pods->before_change(world, pods->subject);
    pods->present += (state != POD_ABSENT) - (slot->state != POD_ABSENT);
    pods->running += (state == POD_RUNNING) - (slot->state == POD_RUNNING);
    slot->state = state;
    timer_cancel(&slot->timer);
}

static int32_t worker_of(const PodSlot *slot)
{
    return (int32_t)(slot - slot->pods->slots);
}

static PodSlot *current_slot(const Pods *pods, int32_t replica)
{
    return &pods->slots[pods->slots[replica].is_current ? replica : replica + pods->replica_count];
}

static void reconcile(World *world, PodSlot *slot);
static Alarm begin_wave;

/* The next wave comes deploy_gap_s after all of this one's pods have started. */
static void follow_wave(World *world, Pods *pods)
{
    DeployWave *wave = &pods->wave;
    if (!wave->under_way || timer_is_set(&wave->timer)) {
        return;
    }
    for (int32_t replica = wave->from; replica < MIN(wave->to, pods->asked); replica++) {
        if (current_slot(pods, replica)->state != POD_RUNNING) {
            return;
        }
    }
    world_after(world, &wave->timer, MAX(0, settings_deploy_gap(world->settings)), begin_wave,
                pods);
}

static void start(World *world, void *subject)
{
    PodSlot *slot = subject;
    set_state(world, slot, POD_RUNNING);
    fleet_note_step(world);
    fleet_start(world, worker_of(slot), slot->pods->lives++);
    follow_wave(world, slot->pods);
}

static void note_closed(World *world, int32_t worker, void *data)
{
    PodSlot *slot = &((Pods *)data)->slots[worker];
    if (slot->state == POD_STOPPING) {
        set_state(world, slot, POD_ABSENT);
        reconcile(world, slot);
    }
}

static void kill_pod(World *world, PodSlot *slot)
{
    set_state(world, slot, POD_ABSENT);
    fleet_crash(world, worker_of(slot));
    reconcile(world, slot);
}

static void stop(World *world, PodSlot *slot)
{
    set_state(world, slot, POD_STOPPING);
    fleet_stop(world, worker_of(slot), note_closed, slot->pods);
}

static void reconcile(World *world, PodSlot *slot)
{
    const Pods *pods = slot->pods;
    slot->lingers &= slot->state == POD_RUNNING;
    bool wanted =
        worker_of(slot) % pods->replica_count < pods->asked && (slot->is_current || slot->lingers);
    if (wanted && slot->state == POD_ABSENT) {
        set_state(world, slot, POD_STARTING);
        world_after(world, &slot->timer, world->settings->restart, start, slot);
    } else if (!wanted && slot->state == POD_STARTING) {
        set_state(world, slot, POD_ABSENT);
    } else if (!wanted && slot->state == POD_RUNNING) {
        stop(world, slot);
    }
}

static void reconcile_replica(World *world, Pods *pods, int32_t replica)
{
    reconcile(world, &pods->slots[replica]);
    if (pods->has_twins) {
        reconcile(world, &pods->slots[replica + pods->replica_count]);
    }
}

void pods_scale(World *world, Pods *pods, int32_t count)
{
    g_assert(count <= pods->replica_count);
    int32_t before = pods->asked;
    pods->asked = count;
    fleet_note_step(world);
    for (int32_t replica = MIN(before, count); replica < MAX(before, count); replica++) {
        reconcile_replica(world, pods, replica);
    }
    pods->wave.end = MIN(pods->wave.end, count); /* A pod that starts from now on is a new one. */
    follow_wave(world, pods);
}

static void begin_wave(World *world, void *subject)
{
    Pods *pods = subject;
    DeployWave *wave = &pods->wave;
    fleet_note_step(world);
    for (int32_t replica = wave->from; replica < wave->to; replica++) {
        pods->slots[replica].lingers = false;
        reconcile(world, &pods->slots[replica]);
    }
    wave->from = wave->to;
    wave->to = MIN(wave->end, wave->from + wave->size);
    wave->under_way = wave->from < wave->to;
    for (int32_t replica = wave->from; replica < wave->to; replica++) {
        PodSlot *old = &pods->slots[replica];
        if (pods->has_twins) {
            old->is_current = false;
            old->lingers = replica - wave->from >= wave->unavailable;
            old[pods->replica_count].is_current = true;
            reconcile_replica(world, pods, replica);
        } else if (old->state == POD_RUNNING) {
            stop(world, old);
        }
    }
}

static void begin_deploy(World *world, Pods *pods, const Phase *deploy)
{
    DeployWave *wave = &pods->wave;
    wave->end = pods->asked;
    wave->size = deploy->kind == EVENT_RESTART_ALL ? pods->asked
                                                   : (int32_t)phase_workers(deploy, pods->asked);
    if (deploy->kind == EVENT_ROLLOUT) {
        RolloutPace pace = phase_rollout(deploy, pods->asked);
        wave->size = pace.surge + pace.unavailable;
        wave->unavailable = pace.unavailable;
    }
    begin_wave(world, pods);
}

/* Kills every `stride`th replica below `end`. */
static void kill_replicas(World *world, Pods *pods, int64_t end, int32_t stride)
{
    for (int32_t replica = 0; replica < MIN(end, pods->asked); replica += stride) {
        kill_pod(world, &pods->slots[replica]);
    }
}

/* Replicas are dealt over the racks in turn, so the first rack has the most. */
void pods_meet_incident(World *world, Pods *pods)
{
    const Phase *incident = world->play->script->incident;
    fleet_note_step(world);
    switch (incident->kind) {
    case EVENT_OUTAGE:
        fleet_begin_outage(world, incident->amount);
        break;
    case EVENT_STALL:
        if (pods->slots[0].state == POD_RUNNING) {
            fleet_stall(world, 0, incident->amount);
        }
        break;
    case EVENT_ZONE_LOSS:
        kill_replicas(world, pods, pods->asked, world->scenario->shape->rack_count);
        break;
    case EVENT_CRASH:
    case EVENT_CRASH_RESTART:
        kill_replicas(world, pods, phase_workers(incident, pods->asked), 1);
        break;
    default:
        begin_deploy(world, pods, incident);
    }
}
