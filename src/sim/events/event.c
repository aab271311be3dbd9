#include "sim/events/event.h"

#include <math.h>

const EventType EVENT_TYPES[EVENT_KIND_COUNT] = {
    [EVENT_START] = {"start", TAKES_NOTHING, true, "All pods join an empty group together."},
    [EVENT_STAGGERED_START] = {"staggered-start", TAKES_NOTHING, true,
                               "They join it one at a time."},
    [EVENT_REBALANCE] = {"rebalance", TAKES_NOTHING, false,
                         "The group rebalances with nothing changed."},
    [EVENT_JOIN] = {"join", TAKES_WORKERS, false, "N new pods join together."},
    [EVENT_LEAVE] = {"leave", TAKES_WORKERS, false, "N pods close together, for good."},
    [EVENT_CRASH] = {"crash", TAKES_WORKERS, false,
                     "N pods die together, for good. Only the clock tells this from `leave`."},
    [EVENT_CRASH_RESTART] = {"crash-restart", TAKES_WORKERS, false,
                             "N pods die without leaving and come back, as after an OOM kill."},
    [EVENT_RESTART_ALL] = {"restart-all", TAKES_NOTHING, false,
                           "All pods restart together, inside the session timeout."},
    [EVENT_COLD_RESTART] = {"cold-restart", TAKES_NOTHING, false,
                            "All pods stay down until the group is empty, and then start."},
    [EVENT_ROLLING_RESTART] = {"rolling-restart", TAKES_WORKERS, false,
                               "All pods restart, N at a time."},
    [EVENT_SURGE_RESTART] = {"surge-restart", TAKES_WORKERS, false,
                             "N new pods join and N old ones leave, until all are replaced. Each "
                             "inherits a subscription and rack, but no instance id."},
    [EVENT_ADD_PARTITIONS] = {"add-partitions", TAKES_PARTITIONS, false,
                              "Every topic gains that many partitions."},
    [EVENT_ADD_TOPIC] =
        {"add-topic", TAKES_PARTITIONS, false,
         "A topic (`new-1`, then `new-2`) appears with no traffic, and everyone subscribes."},
    [EVENT_ROLLOUT] = {"rollout", TAKES_SURGE_AND_UNAVAILABLE, false,
                       "A Kubernetes Deployment rolls out with that `maxSurge` and "
                       "`maxUnavailable`, each a count or a share; `25%/25%` by default."},
    [EVENT_BROKER_RESTART] = {"broker-restart", TAKES_NOTHING, false,
                              "The coordinator's broker stops and comes back. With `racks`, a "
                              "classic group can rebalance both times."},
    [EVENT_ZONE_LOSS] = {"zone-loss", TAKES_NOTHING, false,
                         "Every pod and broker in the rack with the most pods dies, for good. Its "
                         "partitions are led from their next replica, and later pods start "
                         "elsewhere. It needs `racks` with two replicas or more."},
    [EVENT_STALL] = {"stall", TAKES_SECONDS, false, "One member's next batch takes that long."},
    [EVENT_SWITCH] = {"switch", TAKES_STRATEGIES, false,
                      "A deploy of the kind that the config lists, or else a rolling restart, "
                      "moves the group to that list of assignors, to KIP-848 "
                      "(`uniform` or `server-range`), or to `static` members."},
    [EVENT_REPLAY] = {"replay", TAKES_NOTHING, false,
                      "Traffic rises and falls over time, and an autoscaler may answer it."},
    [EVENT_CHURN] = {"churn", TAKES_STEPS, false,
                     "N times, one pod joins or leaves at random, and the group settles. Its size "
                     "stays within a tenth of the start, rounded up. `churn.csv` has each step."},
    [EVENT_OUTAGE] = {"outage", TAKES_SECONDS, false,
                      "Nothing is processed for that long, as when a database is down. Traffic "
                      "goes on, and the members stay in the group."},
    [EVENT_CRASH_LOOP] = {"crash-loop", TAKES_NOTHING, false,
                          "One pod dies five times, each `deploy_gap_s` after it has joined. "
                          "Kubernetes holds its restarts back by 0, 10, 20, 40 and 80 s."},
};

bool event_ends_in(const Event *event, EventKind kind)
{
    return event && event->phases[event->phase_count - 1].kind == kind;
}

bool event_has(const Event *event, EventKind kind)
{
    for (int i = 0; event && i < event->phase_count; i++) {
        if (event->phases[i].kind == kind) {
            return true;
        }
    }
    return false;
}

bool event_is_replay(const Event *event)
{
    return event_ends_in(event, EVENT_REPLAY);
}

bool event_is_deploy(const Event *event)
{
    return event_ends_in(event, EVENT_ROLLING_RESTART) || event_ends_in(event, EVENT_ROLLOUT) ||
           event_ends_in(event, EVENT_SURGE_RESTART);
}

bool event_takes_pods_away(const Event *event)
{
    return event_ends_in(event, EVENT_LEAVE) || event_ends_in(event, EVENT_CRASH) ||
           event_ends_in(event, EVENT_ZONE_LOSS);
}

bool event_changes_assignor(const Event *event)
{
    for (int i = 0; event && i < event->phase_count; i++) {
        if (event->phases[i].list) {
            return true;
        }
    }
    return false;
}

double event_outage_s(const Event *event)
{
    return event_ends_in(event, EVENT_OUTAGE) ? event->phases[event->phase_count - 1].amount : 0;
}

int64_t event_step_rows(const Event *event)
{
    return event_ends_in(event, EVENT_CHURN)
               ? (int64_t)event->phases[event->phase_count - 1].amount + 1
               : 0;
}

int64_t churn_swing(int64_t running)
{
    return (running + 9) / 10;
}

int64_t phase_workers(const Phase *phase, int64_t running)
{
    /* Without the allowance, 1.1% of 1,000 would round up to 12. */
    double workers = phase->percent ? phase->amount * (double)running / 100 - 1e-9 : phase->amount;
    return (int64_t)CLAMP(ceil(workers), 1, INT32_MAX);
}

RolloutPace phase_rollout(const Phase *phase, int64_t running)
{
    double most = (double)MAX(1, running);
    double surge = phase->amount > 0 ? (double)phase_workers(phase, running) : 0;
    double unavailable = phase->unavailable_percent ? floor(phase->unavailable * most / 100 + 1e-9)
                                                    : phase->unavailable;
    return (RolloutPace){(int32_t)MIN(surge, most), (int32_t)CLAMP(unavailable, surge == 0, most)};
}

const Phase *phase_as_deploy(const Phase *phase, const Scenario *scenario)
{
    if (phase->kind != EVENT_SWITCH || !scenario->settings || !scenario->settings->deploy) {
        return phase;
    }
    const Phase *deploy = scenario->settings->deploy;
    return (phase->to_static || scenario->is_static) && deploy->kind != EVENT_ROLLING_RESTART
               ? phase
               : deploy;
}

const Phase *event_incident(const Event *event)
{
    const Phase *before = event_is_replay(event) ? &event->phases[event->phase_count - 2] : NULL;
    return before && before->during ? before : NULL;
}

bool incident_surges(const Phase *incident)
{
    return incident && (incident->kind == EVENT_ROLLOUT || incident->kind == EVENT_SURGE_RESTART);
}

int32_t replay_workers(const Scenario *scenario)
{
    return MAX(scenario->consumers,
               scenario->settings ? (int32_t)scenario->settings->scaler.max : 0);
}

static int64_t phase_steps(const Phase *phase, int64_t running)
{
    if (phase->kind == EVENT_CHURN) {
        return (int64_t)phase->amount;
    }
    if (phase->kind == EVENT_ROLLOUT) {
        RolloutPace pace = phase_rollout(phase, running);
        return 2 * MAX(1, running / (pace.surge + pace.unavailable));
    }
    if (phase->kind == EVENT_ROLLING_RESTART || phase->kind == EVENT_SURGE_RESTART ||
        phase->kind == EVENT_SWITCH) {
        return 2 * MAX(1, running / phase_workers(phase, running));
    }
    return phase->kind == EVENT_STAGGERED_START ? running
           : phase->kind == EVENT_CRASH_LOOP    ? 2 * CRASHES_IN_LOOP
                                                : 1;
}

/* The group's size as an event goes on. Which workers a `leave` takes depends on the seed, so the
 * size after a later zone-loss is only known to lie between two bounds. */
typedef struct {
    int64_t fewest;
    int64_t most;
    bool uneven_racks;
    bool rack_lost;
} Headcount;

static void lose_zone(const Shape *shape, Headcount *running, Reach *reach)
{
    if (shape->rack_count < 2 || shape->replicas < 2 || running->rack_lost) {
        reach->obstacle = running->rack_lost ? "only one zone can be lost"
                                             : "the shape needs racks, with two replicas or more";
        return;
    }
    int64_t spread_over = running->uneven_racks ? reach->roles : running->fewest;
    running->fewest -= (spread_over + shape->rack_count - 1) / shape->rack_count;
    running->most -= (running->most + shape->rack_count - 1) / shape->rack_count;
    running->rack_lost = true;
}

static void follow_phase(const Phase *phase, const Shape *shape, Headcount *running, Reach *reach)
{
    int64_t amount = phase_workers(phase, running->most);
    int64_t amount_if_fewest = phase_workers(phase, running->fewest);
    switch (phase->kind) {
    case EVENT_JOIN:
        running->most += amount;
        running->fewest += amount_if_fewest;
        reach->roles += running->rack_lost ? 2 * amount : amount; /* Some are passed over. */
        break;
    case EVENT_LEAVE:
    case EVENT_CRASH:
        running->most -= amount;
        running->fewest -= amount_if_fewest;
        running->uneven_racks = true;
        break;
    case EVENT_CHURN:
        reach->roles += (running->rack_lost ? 2 : 1) * churn_swing(running->most);
        running->most += churn_swing(running->most);
        running->fewest = MAX(1, running->fewest - churn_swing(running->fewest));
        running->uneven_racks = true;
        break;
    case EVENT_ZONE_LOSS:
        lose_zone(shape, running, reach);
        break;
    case EVENT_CRASH_RESTART:
    case EVENT_CRASH_LOOP:
    case EVENT_SURGE_RESTART:
        if (phase->kind == EVENT_CRASH_RESTART && amount_if_fewest > running->fewest) {
            reach->obstacle = "the group has too few consumers";
        }
        /* An old member can be in the group beside its replacement. */
        reach->most_workers = MAX(reach->most_workers, running->most + MIN(amount, running->most));
        break;
    case EVENT_ROLLOUT: /* Pods that are slow to close can outlast the whole of it. */
        reach->most_workers = MAX(reach->most_workers, 2 * running->most);
        break;
    case EVENT_ADD_PARTITIONS:
        reach->added_partitions += amount * (shape_topic_count(shape) + reach->added_topics);
        break;
    case EVENT_ADD_TOPIC:
        reach->added_topics++;
        reach->added_partitions += amount;
        break;
    default:
        break;
    }
}

/* A Deployment replaces the pods that an incident takes, so their number is no obstacle. */
static Reach replay_reach(const Event *event, const Scenario *scenario)
{
    const Phase *incident = event_incident(event);
    const RateSeries *series = shape_over_time(scenario->shape);
    int64_t workers = replay_workers(scenario);
    Reach reach = {.most_workers = incident_surges(incident) ? 2 * workers : workers,
                   .roles = workers,
                   .steps = phase_steps(&event->phases[0], scenario->consumers) + 1};
    if (incident && incident->kind == EVENT_ZONE_LOSS) {
        lose_zone(scenario->shape, &(Headcount){0}, &reach);
    }
    if (incident && incident->has_time && series &&
        rate_series_time_of_day(series, incident->minute) >= rate_series_length(series)) {
        reach.obstacle = "the traffic does not reach that time of day";
    }
    return reach;
}

Reach event_reach(const Event *event, const Scenario *scenario)
{
    if (event_is_replay(event)) {
        return replay_reach(event, scenario);
    }
    Reach reach = {.most_workers = scenario->consumers, .roles = scenario->consumers};
    Headcount running = {.fewest = scenario->consumers, .most = scenario->consumers};
    for (int i = 0; i < event->phase_count && !reach.obstacle; i++) {
        const Phase *phase = phase_as_deploy(&event->phases[i], scenario);
        reach.steps += phase_steps(phase, running.most);
        follow_phase(phase, scenario->shape, &running, &reach);
        reach.most_workers = MAX(reach.most_workers, running.most);
        if (running.fewest < 1) {
            reach.obstacle = "no consumer would be left";
        }
    }
    return reach;
}
