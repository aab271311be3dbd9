#include "sim/simulator.h"

#include <math.h>

#include "sim/clock/clock.h"
#include "sim/events/load.h"
#include "sim/events/settle.h"

/* The group as one way of forming leaves it. */
typedef struct {
    bool known;
    Roster *roster;
    Outcome outcome;
} Formed;

enum {
    WAYS_TO_FORM = EVENT_STAGGERED_START + 1,
};

struct Simulator {
    Leader leader;
    Scenario scenario;
    Strategies first;  /* What the members list when the group forms. */
    Strategies latest; /* And at this point of the run. */
    bool is_static;    /* At this point of the run. */
    Directory directory;
    Workload *workload;
    Script *script;
    Formed formed[WAYS_TO_FORM];
    Roster *roster;
    RestLoad rest; /* Of this run's group, as it formed. */
};

Simulator *simulator_new(const Leader *leader)
{
    Simulator *simulator = g_new0(Simulator, 1);
    simulator->leader = *leader;
    simulator->leader.workspace = ab_workspace_new();
    g_assert(simulator->leader.workspace);
    simulator->script = script_new();
    simulator->roster = roster_new();
    for (int way = 0; way < WAYS_TO_FORM; way++) {
        simulator->formed[way].roster = roster_new();
    }
    return simulator;
}

void simulator_free(Simulator *simulator)
{
    for (int way = 0; way < WAYS_TO_FORM; way++) {
        roster_free(simulator->formed[way].roster);
    }
    roster_free(simulator->roster);
    script_free(simulator->script);
    g_clear_pointer(&simulator->workload, workload_free);
    ab_workspace_free(simulator->leader.workspace);
    g_free(simulator);
}

void simulator_load(Simulator *simulator, const Scenario *scenario, const AbAssignor *assignor)
{
    simulator->scenario = *scenario;
    simulator->first = (Strategies){{assignor}, 1};
    simulator->directory = (Directory){0};
    g_clear_pointer(&simulator->workload, workload_free);
    for (int way = 0; way < WAYS_TO_FORM; way++) {
        simulator->formed[way].known = false;
    }
}

void simulator_load_list(Simulator *simulator, const Scenario *scenario, const char *list,
                         Directory directory)
{
    simulator_load(simulator, scenario, NULL);
    simulator->first = strategies_named(list, &directory);
    simulator->directory = directory;
}

/* More roles leave the first ones as they were, so a formed group still fits the new workload. */
static void draw_workload(Simulator *simulator, const Event *event)
{
    const Scenario *scenario = &simulator->scenario;
    int64_t roles = event_reach(event, scenario).roles;
    if (!simulator->workload || simulator->workload->role_count < roles) {
        g_clear_pointer(&simulator->workload, workload_free);
        simulator->workload = workload_new(scenario, (int32_t)roles);
        for (int way = 0; way < WAYS_TO_FORM; way++) {
            simulator->formed[way].roster->workload = simulator->workload;
        }
    }
}

static Outcome play(Simulator *simulator, Roster *roster, int32_t from, int32_t to)
{
    AbAssignor storage;
    return settle_steps(roster, simulator->script, from, to, &simulator->leader,
                        strategies_in_effect(&simulator->latest, &storage));
}

/* The steps are those of one phase, or of the two in `A during B`. */
static Outcome play_on_clock(Simulator *simulator, int32_t from, int32_t to,
                             const Observer *observer)
{
    const Phase *last = script_step(simulator->script, to - 1)->phase;
    const char *list = last->list;
    Play phase = {.script = simulator->script,
                  .from = from,
                  .to = to,
                  .before = simulator->latest,
                  .after = list ? strategies_named(list, &simulator->directory) : simulator->latest,
                  .static_before = simulator->is_static,
                  .static_after = simulator->is_static || last->to_static,
                  .leader = &simulator->leader,
                  .tracer = observer ? observer->tracer : (Tracer){0},
                  .day = observer ? observer->day : NULL};
    simulator->latest = phase.after;
    simulator->is_static = phase.static_after;
    return clock_play(simulator->roster, &phase);
}

static Layout layout_of(const Roster *roster)
{
    return (Layout){roster->workload, roster_group(roster), roster_seats(roster)};
}

static Outcome measure(Simulator *simulator, const Roster *roster, Outcome outcome,
                       const Observer *observer)
{
    if (outcome.status != RUN_OK) {
        return outcome;
    }
    Layout layout = layout_of(roster);
    outcome.status = (RunStatus)ab_measure(&layout.group, roster->holder,
                                           simulator->leader.workspace, &outcome.after);
    outcome.topics = layout.group.topic_count;
    load_measure(roster, &outcome);
    if (outcome.replay.replayed) {
        /* They would set the busiest moment's traffic against the last moment's pods. */
        outcome.utilisation = outcome.peak_utilisation = NAN;
        outcome.rest = (RestLoad){NAN, NAN};
        outcome.worker_utilisation = outcome.unread = outcome.timing.drain_s = NAN;
    }
    if (observer && observer->after) {
        observer->after(&layout, observer->data);
    }
    return outcome;
}

/* Counts are summed. Of figures that describe a moment, the worst step's stands. */
static void add_step_costs(Outcome *total, const Outcome *step)
{
    bool unknown = total->moved_min == AB_NOT_APPLICABLE || step->moved_min == AB_NOT_APPLICABLE;
    total->status = step->status;
    total->moved += step->moved;
    total->stateful_moved += step->stateful_moved;
    total->moved_min = unknown ? AB_NOT_APPLICABLE : total->moved_min + step->moved_min;
    total->revoked += step->revoked;
    total->rebalances += step->rebalances;
    total->assign_ns += step->assign_ns;
    call_totals_add(&total->calls, step->calls);
    total->peak_utilisation = fmax(total->peak_utilisation, step->peak_utilisation);
    if (!total->timing.clocked) {
        total->timing = step->timing;
        return;
    }
    total->timing.duration_s += step->timing.duration_s;
    total->timing.paused_partition_s += step->timing.paused_partition_s;
    total->timing.evictions += step->timing.evictions;
    total->timing.reprocessed += step->timing.reprocessed;
    total->timing.lost_records += step->timing.lost_records;
    total->timing.worst_delay_s = fmax(total->timing.worst_delay_s, step->timing.worst_delay_s);
    total->timing.peak_lag = fmax(total->timing.peak_lag, step->timing.peak_lag);
    total->timing.drain_s = fmax(total->timing.drain_s, step->timing.drain_s);
}

static void show_step(Simulator *simulator, int32_t step, Outcome outcome, const Observer *observer)
{
    if (observer && observer->step && outcome.status == RUN_OK) {
        outcome.rest = simulator->rest;
        outcome = measure(simulator, simulator->roster, outcome, NULL);
        observer->step(step, &outcome, observer->data);
    }
}

/* Each step finds the group at rest, on the clock too. */
static Outcome play_churn(Simulator *simulator, int32_t from, int32_t to, bool on_clock,
                          const Observer *observer)
{
    bool skips_moved_min = simulator->leader.skips_moved_min;
    Outcome total = {0};
    show_step(simulator, 0, total, observer);
    for (int32_t at = from; at < to && total.status == RUN_OK; at++) {
        Outcome step = on_clock ? play_on_clock(simulator, at, at + 1, NULL)
                                : play(simulator, simulator->roster, at, at + 1);
        if (on_clock && step.status == RUN_OK) {
            step.peak_utilisation =
                fmax(step.peak_utilisation, load_utilisation(simulator->roster));
        }
        show_step(simulator, at - from + 1, step, observer);
        add_step_costs(&total, &step);
        /* A search that has timed out once would do so at every step. */
        simulator->leader.skips_moved_min |= total.moved_min == AB_NOT_APPLICABLE;
    }
    simulator->leader.skips_moved_min = skips_moved_min;
    return total;
}

/* The brokers of a lost zone go before its workers are missed. */
static Outcome play_phase(Simulator *simulator, int32_t from, int32_t to, bool on_clock,
                          const Observer *observer)
{
    Roster *roster = simulator->roster;
    EventKind kind = script_step(simulator->script, from)->phase->kind;
    if (kind == EVENT_CHURN) {
        return play_churn(simulator, from, to, on_clock, observer);
    }
    if (kind == EVENT_ZONE_LOSS) {
        roster_grow(roster, workload_without_rack(roster->workload, simulator->script->lost_rack));
    }
    return on_clock ? play_on_clock(simulator, from, to, observer)
                    : play(simulator, roster, from, to);
}

/* History goes by the clock only where it must, so both drivers measure from the same state. */
static Outcome play_history(Simulator *simulator)
{
    const Script *script = simulator->script;
    Outcome outcome = {0};
    for (int32_t from = script->formed_at, to;
         from < script->measured_from && outcome.status == RUN_OK; from = to) {
        const Phase *phase = script_step(script, from)->phase;
        to = script_phase_end(script, from, script->measured_from);
        to = phase->during ? script_phase_end(script, to, script->measured_from) : to;
        bool on_clock = event_needs_clock(phase->kind) || phase->during ||
                        simulator->is_static != simulator->scenario.is_static;
        outcome = play_phase(simulator, from, to, on_clock, NULL);
    }
    return outcome;
}

static const Formed *form_group(Simulator *simulator, EventKind way)
{
    Formed *formed = &simulator->formed[way];
    if (!formed->known) {
        roster_reset(formed->roster, simulator->workload);
        formed->outcome = play(simulator, formed->roster, 0, simulator->script->formed_at);
        formed->outcome.rest = formed->outcome.status == RUN_OK
                                   ? load_at_rest(formed->roster, !simulator->leader.skips_p99)
                                   : (RestLoad){NAN, NAN};
        formed->known = true;
    }
    return formed;
}

static Outcome play_measured(Simulator *simulator, const Observer *observer)
{
    int32_t from = simulator->script->measured_from;
    int32_t to = (int32_t)simulator->script->steps->len;
    return play_phase(simulator, from, to, scenario_is_clocked(&simulator->scenario), observer);
}

static Outcome form_on_clock(Simulator *simulator, const Observer *observer)
{
    Roster *roster = simulator->roster;
    roster_reset(roster, simulator->workload);
    Outcome outcome = play_measured(simulator, observer);
    if (outcome.status == RUN_OK) {
        outcome.rest = load_at_rest(roster, !simulator->leader.skips_p99);
    }
    return measure(simulator, roster, outcome, observer);
}

Outcome simulator_run(Simulator *simulator, const Event *event, const Observer *observer)
{
    Script *script = simulator->script;
    draw_workload(simulator, event);
    script_write(script, &simulator->scenario, event);
    simulator->latest = simulator->first;
    simulator->is_static = simulator->scenario.is_static;
    if (event->phase_count == 1 && scenario_is_clocked(&simulator->scenario)) {
        return form_on_clock(simulator, observer);
    }
    const Formed *formed = form_group(simulator, event->phases[0].kind);
    if (event->phase_count == 1 || formed->outcome.status != RUN_OK) {
        return measure(simulator, formed->roster, formed->outcome, observer);
    }
    Roster *roster = simulator->roster;
    roster_copy(roster, formed->roster);
    simulator->rest = formed->outcome.rest;
    Outcome history = play_history(simulator);
    if (history.status != RUN_OK) {
        return history;
    }
    if (observer && observer->before) {
        Layout layout = layout_of(roster);
        observer->before(&layout, observer->data);
    }
    Outcome outcome = play_measured(simulator, observer);
    outcome.rest = simulator->rest;
    return measure(simulator, roster, outcome, observer);
}
