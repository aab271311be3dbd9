#include "sim/events/script.h"

#include "sim/workload/random.h"

Script *script_new(void)
{
    Script *script = g_new0(Script, 1);
    script->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    script->actors = g_array_new(FALSE, FALSE, sizeof(int32_t));
    script->roles = g_array_new(FALSE, FALSE, sizeof(int32_t));
    return script;
}

void script_free(Script *script)
{
    g_array_unref(script->steps);
    g_array_unref(script->actors);
    g_array_unref(script->roles);
    g_free(script);
}

typedef struct {
    Script *script;
    const Phase *phase;
    const Phase *manner; /* See phase_as_deploy(). */
    GArray *running; /* Workers. Shuffled before each phase, so its victims are the first few. */
    int32_t role_count;
    int32_t rack_count;
    int32_t replay_workers;
    gsl_rng *random;
} Writer;

static int32_t *running_from(const Writer *writer, int32_t position)
{
    return &g_array_index(writer->running, int32_t, position);
}

static void swap_workers(const Writer *writer, int32_t position, int32_t other)
{
    int32_t worker = *running_from(writer, position);
    *running_from(writer, position) = *running_from(writer, other);
    *running_from(writer, other) = worker;
}

/* A step for `count` of the running workers, from `position` on. */
static void add_step(Writer *writer, StepKind kind, int32_t position, int32_t count)
{
    Script *script = writer->script;
    Step step = {kind, (int32_t)script->actors->len, count, writer->phase, writer->manner->kind};
    g_array_append_val(script->steps, step);
    g_array_append_vals(script->actors, running_from(writer, position), count);
}

static int32_t create_worker(Writer *writer, int32_t role)
{
    return (int32_t)g_array_append_val(writer->script->roles, role)->len - 1;
}

static void add_workers(Writer *writer, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t lost = writer->script->lost_rack;
        if (lost != AB_NO_RACK && writer->role_count % writer->rack_count == lost) {
            writer->role_count++;
        }
        int32_t worker = create_worker(writer, writer->role_count++);
        g_array_append_val(writer->running, worker);
    }
}

static void add_rolling_steps(Writer *writer, StepKind kind, int32_t batch)
{
    int32_t running = (int32_t)writer->running->len;
    for (int32_t done = 0; done < running; done += batch) {
        add_step(writer, kind, done, MIN(batch, running - done));
    }
}

/* The new workers stand at the end of the list while they join, then take the old ones' places. */
static void add_surge_steps(Writer *writer, int32_t batch)
{
    int32_t running = (int32_t)writer->running->len;
    for (int32_t done = 0; done < running; done += batch) {
        int32_t count = MIN(batch, running - done);
        for (int32_t i = 0; i < count; i++) {
            int32_t role = script_role(writer->script, *running_from(writer, done + i));
            int32_t worker = create_worker(writer, role);
            g_array_append_val(writer->running, worker);
        }
        add_step(writer, STEP_JOIN, running, count);
        add_step(writer, STEP_LEAVE, done, count);
        for (int32_t i = 0; i < count; i++) {
            g_array_remove_index_fast(writer->running, done + i);
        }
    }
}

/* A Deployment first stops as many pods as may be unavailable. From then on, each wave of new pods
 * that becomes ready lets it stop as many old ones. */
static void add_rollout_steps(Writer *writer)
{
    int32_t running = (int32_t)writer->running->len;
    RolloutPace pace = phase_rollout(writer->manner, running);
    for (int32_t i = 0; i < running; i++) {
        int32_t worker =
            create_worker(writer, script_role(writer->script, *running_from(writer, i)));
        g_array_append_val(writer->running, worker);
    }
    int32_t wave = pace.surge + pace.unavailable;
    for (int32_t stopped = 0, started = 0; stopped < running || started < running;) {
        int32_t stopping = MIN(started == 0 ? pace.unavailable : wave, running - stopped);
        int32_t starting = MIN(wave, running - started);
        if (stopping > 0) {
            add_step(writer, STEP_LEAVE, stopped, stopping);
        }
        if (starting > 0) {
            add_step(writer, STEP_JOIN, running + started, starting);
        }
        stopped += stopping;
        started += starting;
    }
    g_array_remove_range(writer->running, 0, running);
}

static int32_t rack_at(const Writer *writer, int32_t position)
{
    return script_role(writer->script, *running_from(writer, position)) % writer->rack_count;
}

/* The rack with the most workers goes, since that is the loss to plan for. The shuffled order
 * breaks a tie. */
static void add_zone_loss_step(Writer *writer)
{
    int32_t running = (int32_t)writer->running->len;
    g_autofree int32_t *workers = g_new0(int32_t, writer->rack_count);
    int32_t fullest = 0;
    for (int32_t i = 0; i < running; i++) {
        int32_t rack = rack_at(writer, i);
        fullest = ++workers[rack] > workers[fullest] ? rack : fullest;
    }
    for (int32_t i = 0, victims = 0; i < running; i++) {
        if (rack_at(writer, i) == fullest) {
            swap_workers(writer, i, victims++);
        }
    }
    writer->script->lost_rack = fullest;
    add_step(writer, STEP_CRASH, 0, workers[fullest]);
    g_array_remove_range(writer->running, 0, workers[fullest]);
}

/* The further the size is from its start, the likelier is a step back towards it. A worker that has
 * left may join again, so that a step costs the same however many came before it. Those that are
 * stopped stand behind those that run. */
static void add_churn_steps(Writer *writer)
{
    int32_t size = (int32_t)writer->running->len;
    int32_t swing = (int32_t)churn_swing(size);
    int32_t fewest = MAX(1, size - swing);
    int32_t most = size + swing;
    add_workers(writer, swing);
    for (int32_t step = 0; step < (int32_t)writer->phase->amount; step++) {
        if (random_below(writer->random, most - fewest) < most - size) {
            swap_workers(writer, size, size + random_below(writer->random, most - size));
            add_step(writer, STEP_JOIN, size++, 1);
        } else {
            swap_workers(writer, size - 1, random_below(writer->random, size));
            add_step(writer, STEP_LEAVE, --size, 1);
        }
    }
    g_array_set_size(writer->running, size);
}

/* For a surge, each worker has a twin to replace it. The twins are numbered after all the rest. */
static void add_replay_step(Writer *writer)
{
    add_workers(writer, writer->replay_workers - (int32_t)writer->running->len);
    add_step(writer, STEP_REPLAY, 0, writer->replay_workers);
    for (int32_t i = 0; incident_surges(writer->script->incident) && i < writer->replay_workers;
         i++) {
        create_worker(writer, script_role(writer->script, i));
    }
}

/* The events that are one step, which names no member. */
static const StepKind STEP_OF_NOBODY[EVENT_KIND_COUNT] = {[EVENT_REBALANCE] = STEP_REBALANCE,
                                                          [EVENT_ADD_PARTITIONS] =
                                                              STEP_ADD_PARTITIONS,
                                                          [EVENT_ADD_TOPIC] = STEP_ADD_TOPIC,
                                                          [EVENT_OUTAGE] = STEP_OUTAGE};

static void write_phase(Writer *writer)
{
    EventKind kind = writer->manner->kind;
    int32_t running = (int32_t)writer->running->len;
    int32_t count = (int32_t)phase_workers(writer->manner, running);
    switch (kind) {
    case EVENT_START:
        add_step(writer, STEP_JOIN, 0, running);
        break;
    case EVENT_STAGGERED_START:
        add_rolling_steps(writer, STEP_JOIN, 1);
        break;
    case EVENT_JOIN:
        add_workers(writer, count);
        add_step(writer, STEP_JOIN, running, count);
        break;
    case EVENT_LEAVE:
    case EVENT_CRASH:
        add_step(writer, kind == EVENT_LEAVE ? STEP_LEAVE : STEP_CRASH, 0, count);
        g_array_remove_range(writer->running, 0, count);
        break;
    case EVENT_ZONE_LOSS:
        add_zone_loss_step(writer);
        break;
    case EVENT_CRASH_RESTART:
        add_step(writer, STEP_CRASH_RESTART, 0, count);
        break;
    case EVENT_CRASH_LOOP:
        for (int crash = 0; crash < CRASHES_IN_LOOP; crash++) {
            add_step(writer, STEP_CRASH_RESTART, 0, 1);
        }
        break;
    case EVENT_RESTART_ALL:
        add_step(writer, STEP_RESTART_ALL, 0, running);
        break;
    case EVENT_COLD_RESTART:
        add_step(writer, STEP_COLD_RESTART, 0, running);
        break;
    case EVENT_ROLLING_RESTART:
    case EVENT_SWITCH:
        add_rolling_steps(writer, STEP_RESTART, count);
        break;
    case EVENT_ROLLOUT:
        add_rollout_steps(writer);
        break;
    case EVENT_BROKER_RESTART:
        add_step(writer, STEP_BROKER_DOWN, 0, 0);
        add_step(writer, STEP_BROKER_UP, 0, 0);
        break;
    case EVENT_SURGE_RESTART:
        add_surge_steps(writer, count);
        break;
    case EVENT_REBALANCE:
    case EVENT_ADD_PARTITIONS:
    case EVENT_ADD_TOPIC:
    case EVENT_OUTAGE:
        add_step(writer, STEP_OF_NOBODY[kind], 0, 0);
        break;
    case EVENT_STALL:
        add_step(writer, STEP_STALL, 0, 1);
        break;
    case EVENT_REPLAY:
        add_replay_step(writer);
        break;
    case EVENT_CHURN:
        add_churn_steps(writer);
        break;
    case EVENT_KIND_COUNT:
        g_assert_not_reached();
    }
}

int32_t script_phase_end(const Script *script, int32_t step, int32_t limit)
{
    const Phase *phase = script_step(script, step)->phase;
    while (step < limit && script_step(script, step)->phase == phase) {
        step++;
    }
    return step;
}

void script_write(Script *script, const Scenario *scenario, const Event *event)
{
    g_array_set_size(script->steps, 0);
    g_array_set_size(script->actors, 0);
    g_array_set_size(script->roles, 0);
    g_autoptr(GArray) running =
        g_array_sized_new(FALSE, FALSE, sizeof(int32_t), scenario->consumers);
    script->lost_rack = AB_NO_RACK;
    script->incident = event_incident(event);
    Writer writer = {.script = script,
                     .running = running,
                     .rack_count = scenario->shape->rack_count,
                     .replay_workers = replay_workers(scenario)};
    add_workers(&writer, scenario->consumers);

    Random storage;
    writer.random = random_stream(&storage, key_with_text(scenario_worker_key(scenario), "order"));
    for (int i = 0; i < event->phase_count; i++) {
        writer.phase = &event->phases[i];
        writer.manner = phase_as_deploy(writer.phase, scenario);
        if (writer.phase == script->incident) {
            script->measured_from = (int32_t)script->steps->len;
            continue;
        }
        random_shuffle(writer.random, running_from(&writer, 0), (int32_t)running->len);
        if (i == 0 || !event->phases[i - 1].during) {
            script->measured_from = (int32_t)script->steps->len;
        }
        write_phase(&writer);
        if (i == 0) {
            script->formed_at = (int32_t)script->steps->len;
        }
    }
}
