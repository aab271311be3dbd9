#include "sim/clock/clock.h"

#include <math.h>

#include "sim/clock/client/lifecycle.h"
#include "sim/clock/client/work.h"
#include "sim/clock/coordinator/assignment.h"
#include "sim/clock/deploy.h"
#include "sim/clock/fleet.h"
#include "sim/clock/replay.h"
#include "sim/clock/world/meter.h"
#include "sim/workload/workload.h"

/* The check of the invariants looks at every partition and consumer, so it is made only if this is
 * in the environment, as it is for every test. */
#define INVARIANTS_VARIABLE "ASSIGNBENCH_CHECK_CLOCK"

/* Sums of records drift by rounding, in proportion to their size. */
static double allowance(const World *world)
{
    return 1e-3 + 1e-7 * world->meter.produced;
}

static void check_partitions(const World *world)
{
    double slack = allowance(world);
    int32_t with_holder = 0;
    for (int32_t p = 0; p < world->partition_count; p++) {
        const Partition *partition = &world->partitions[p];
        g_assert_cmpfloat(partition->committed, <=, partition->position + slack);
        g_assert(partition->finished <= MIN(partition->position, partition->reached) + slack);
        g_assert(partition->position <= supply_produced(&partition->supply, world->now) + slack);
        with_holder += partition->holder != NULL;
    }
    for (int32_t c = 0; c < world->consumer_count; c++) {
        with_holder -= (int32_t)world->consumers[c].held->len;
    }
    g_assert(with_holder == 0);
}

static void check_consumers(const World *world)
{
    int32_t active = 0;
    for (int32_t c = 0; c < world->consumer_count; c++) {
        const Consumer *consumer = &world->consumers[c];
        const Member *member = consumer->member;
        g_assert(member || consumer->held->len == 0);
        g_assert(!member || (consumer->running && member->who.consumer == consumer));
        g_assert(!member || !(member->silent || member->removed));
        for (guint i = 0; i < consumer->held->len; i++) {
            const Partition *partition = &world->partitions[list_at(consumer->held, i)];
            g_assert(partition->holder == consumer);
            active += partition->wanted && !consumer->stalled && !consumer->suspended;
        }
    }
    g_assert(active == world->meter.active);
}

static void check_members(const World *world)
{
    const Coordinator *coordinator = world->coordinator;
    int32_t size = 0;
    g_assert(coordinator->members->len == world->roster->members->len);
    for (guint m = 0; m < coordinator->members->len; m++) {
        const Member *member = members_at(world, m);
        g_assert(member->index == (int32_t)m);
        g_assert(member->silent || member->who.consumer->member == member);
        /* Nothing else would ever remove a silent member. */
        g_assert(!member->silent || member->removed || timer_is_set(&member->session) ||
                 coordinator->rules->holds(world, member));
        size += !member->removed;
    }
    g_assert(size == coordinator->size);
}

/* Aborts the program, naming the invariant, unless all hold. */
static void check_invariants(const World *world)
{
    check_partitions(world);
    check_consumers(world);
    check_members(world);
    g_assert(fabs(meter_lag(&world->meter) - work_counted_lag(world)) <= allowance(world));
}

/* Growth is a phase of one step, so it can come before anything is numbered. */
static void grow_first(Roster *roster, const Step *step)
{
    int32_t partitions = (int32_t)step->phase->amount;
    if (step->kind == STEP_ADD_TOPIC) {
        roster_grow(roster, workload_with_topic(roster->workload, partitions));
    } else if (step->kind == STEP_ADD_PARTITIONS) {
        roster_grow(roster, workload_with_partitions(roster->workload, partitions));
    }
}

/* A flag per worker. */
static bool *find_survivors(const Roster *roster, const Play *play)
{
    bool *survives = g_new0(bool, play->script->roles->len);
    for (guint m = 0; m < roster->members->len; m++) {
        survives[roster_seats(roster)[m].worker] = true;
    }
    for (int32_t s = play->from; s < play->to; s++) {
        const Step *step = script_step(play->script, s);
        for (int32_t i = 0; i < step->count; i++) {
            survives[script_actors(play->script, step)[i]] =
                step->kind != STEP_LEAVE && step->kind != STEP_CRASH;
        }
    }
    return survives;
}

/* A topic that is left with no subscriber would pause and lag for ever, so it is not counted. */
static void open_partitions(World *world)
{
    const Roster *roster = world->roster;
    const Play *play = world->play;
    const Workload *workload = roster->workload;
    const AbGroup *group = &workload->group;
    g_autofree bool *survives = find_survivors(roster, play);
    g_autofree bool *in_use = g_new0(bool, group->subscription_count);
    for (int32_t worker = 0; worker < (int32_t)play->script->roles->len; worker++) {
        for (int32_t thread = 0; thread < world->scenario->concurrency; thread++) {
            in_use[workload_member_subscription(workload, script_role(play->script, worker),
                                                thread)] |= survives[worker];
        }
    }
    g_autofree bool *wanted = g_new0(bool, group->topic_count);
    for (int32_t s = 0; s < group->subscription_count; s++) {
        for (int32_t i = 0; in_use[s] && i < group->subscriptions[s].count; i++) {
            wanted[group->subscriptions[s].ids[i]] = true;
        }
    }
    world->partition_count = group->partition_count;
    world->partitions = g_new0(Partition, group->partition_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        const AbTopic *topic = &group->topics[t];
        const Shape *shape = world->scenario->shape;
        double hours = workload->topic_id[t] < shape_topic_count(shape)
                           ? shape_topic(shape, workload->topic_id[t])->retention_h
                           : 0;
        world->has_retention |= hours > 0;
        for (int32_t p = topic->first; wanted[t] && p < topic->first + topic->partitions; p++) {
            world->partitions[p].wanted = true;
            world->partitions[p].retention = hours > 0 ? 3600 * hours : INFINITY;
            world->partitions[p].throughput =
                scenario_throughput(world->scenario, workload->topic_id[t]);
            world->meter.wanted++;
        }
    }
    if (workload->rates) {
        meter_set_rates(world, workload->rates);
    }
}

static void run_agenda(World *world)
{
    bool checked = g_getenv(INVARIANTS_VARIABLE) != NULL;
    double at = 0;
    const Timer *timer = NULL;
    while (world->outcome.status == RUN_OK && !world->stopped &&
           (timer = agenda_next(&world->agenda, &at))) {
        meter_advance(world, at);
        timer->ring(world, timer->subject);
        if (checked) {
            check_invariants(world);
        }
    }
}

static void conclude(World *world)
{
    if (world->outcome.status == RUN_OK && !world->stopped &&
        world->meter.active < world->meter.wanted) {
        assignment_give_up(world);
    }
    if (world->outcome.status == RUN_OK && !world->stopped) {
        meter_advance(world, world->meter.caught_up_at);
    }
    if (world->refused &&
        (world->outcome.status == RUN_OK || world->outcome.status == RUN_UNSETTLED)) {
        world->outcome.status = RUN_INCONSISTENT_PROTOCOL;
    }
    members_purge(world);
    world->coordinator->yardstick.complete = true;
    assignment_finish(world);
    meter_finish(world, work_counted_lag(world), work_drains(world));
}

Outcome clock_play(Roster *roster, const Play *play)
{
    grow_first(roster, script_step(play->script, play->from));
    const Scenario *scenario = &roster->workload->scenario;
    Random storage;
    uint64_t key = key_with_text(scenario_worker_key(scenario), "clock");
    Batching batching = {.poll = lifecycle_poll, .evict = lifecycle_evict};
    work_calibrate(&batching, scenario->settings);
    World world = {
        .play = play,
        .roster = roster,
        .scenario = scenario,
        .settings = scenario->settings,
        .random = random_stream(&storage, key_with_number(key, play->from)),
        .batching = &batching,
        .scratch = list_new(),
    };
    open_partitions(&world);
    bool replays = script_step(play->script, play->from)->kind == STEP_REPLAY;
    g_autoptr(TrafficReplay) replay = replays ? replay_open(&world) : NULL;
    fleet_open(&world, play->script->roles);
    int32_t second = script_phase_end(play->script, play->from, play->to);
    Deploy *deploy = replays ? NULL : deploy_begin(&world, play->script, play->from, second);
    Deploy *beside =
        second < play->to ? deploy_begin(&world, play->script, second, play->to) : NULL;
    if (replay) {
        replay_begin(&world, replay);
    }
    run_agenda(&world);
    conclude(&world);

    g_clear_pointer(&deploy, deploy_free);
    g_clear_pointer(&beside, deploy_free);
    fleet_close(&world);
    agenda_clear(&world.agenda);
    g_array_unref(world.scratch);
    g_free(world.partitions);
    return world.outcome;
}
