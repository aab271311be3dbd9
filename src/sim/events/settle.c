#include "sim/events/settle.h"

#include <math.h>
#include <string.h>

#include "sim/events/fewest_moves.h"
#include "sim/events/load.h"

typedef struct {
    Roster *roster;
    const Script *script;
    const Leader *leader;
    const AbAssignor *assignor;
    Registrar registrar;
    int32_t step;
    int32_t *target; /* The assignor's latest answer. */
    Outcome outcome;
} Driver;

static int32_t partition_count(const Driver *driver)
{
    return driver->roster->workload->group.partition_count;
}

static AbMember new_member(const Driver *driver, Seat seat)
{
    return identity_new_member(&driver->registrar, seat, script_role(driver->script, seat.worker),
                               driver->step);
}

static void admit_actors(Driver *driver)
{
    const Step *step = script_step(driver->script, driver->step);
    const int32_t *workers = script_actors(driver->script, step);
    for (int32_t i = 0; i < step->count; i++) {
        for (int32_t t = 0; t < driver->roster->workload->scenario.concurrency; t++) {
            Seat seat = {workers[i], t};
            roster_add(driver->roster, new_member(driver, seat), seat);
        }
    }
}

/* A flag per member, with room for the step's workers to be admitted again. */
static bool *find_actors(const Driver *driver)
{
    const Step *step = script_step(driver->script, driver->step);
    g_autofree bool *acts = g_new0(bool, driver->script->roles->len);
    for (int32_t i = 0; i < step->count; i++) {
        acts[script_actors(driver->script, step)[i]] = true;
    }
    guint members = driver->roster->members->len;
    bool *found = g_new0(bool, 2 * members);
    for (guint m = 0; m < members; m++) {
        found[m] = acts[roster_seats(driver->roster)[m].worker];
    }
    return found;
}

static void remove_actors(Driver *driver)
{
    g_autofree bool *leaving = find_actors(driver);
    roster_remove(driver->roster, leaving);
}

/* A static member comes back under a new id, to the assignment that was stored for it. */
static void reclaim(Driver *driver)
{
    g_autofree bool *returning = find_actors(driver);
    for (guint m = 0; m < driver->roster->members->len; m++) {
        if (returning[m]) {
            roster_rename(driver->roster, (int32_t)m,
                          new_member(driver, roster_seats(driver->roster)[m]).id);
        }
    }
}

static bool count_fewest_moves(Driver *driver)
{
    AbGroup group = roster_group(driver->roster);
    driver->outcome.status =
        (RunStatus)fewest_moves_add(&driver->roster->ledger, &group, roster_seats(driver->roster),
                                    driver->leader, &driver->outcome.moved_min);
    return driver->outcome.status == RUN_OK;
}

static bool compute_target(Driver *driver)
{
    Roster *roster = driver->roster;
    AbGroup group = roster_request(roster, driver->assignor, driver->leader->workspace);
    driver->target = g_renew(int32_t, driver->target, group.partition_count);
    bool sound = leader_assign(driver->leader, driver->assignor, driver->assignor->protocol, &group,
                               driver->target, &driver->outcome);
    int32_t generation = ++roster->generation;
    for (int32_t m = 0; m < group.member_count; m++) {
        g_array_index(roster->members, AbMember, m).generation = generation;
    }
    return sound;
}

/* Counts what it costs to go from `holder` to `owner`. Returns the partitions taken from members.
 */
static int32_t hand_over(Driver *driver, const int32_t *holder, const int32_t *owner)
{
    Roster *roster = driver->roster;
    driver->outcome.stateful_moved += ledger_moves_among(
        &roster->ledger, roster->workload->stateful_task, roster_seats(roster), owner);
    HandOver cost = ledger_hand_over(&roster->ledger, roster_seats(roster),
                                     (int32_t)roster->members->len, holder, owner);
    driver->outcome.moved += cost.moved;
    driver->outcome.revoked += driver->assignor->protocol == AB_EAGER ? cost.held : cost.taken;
    return cost.taken;
}

static void adopt_target(Driver *driver)
{
    int32_t *previous = driver->roster->holder;
    driver->roster->holder = driver->target;
    driver->target = previous;
}

/* A group that is still forming is not yet expected to carry its traffic. */
static void note_load(Driver *driver)
{
    if (driver->step >= MAX(driver->script->measured_from, driver->script->formed_at)) {
        driver->outcome.peak_utilisation =
            fmax(driver->outcome.peak_utilisation, load_utilisation(driver->roster));
    }
}

/* A cooperative member that gives something up rejoins, which starts another round. */
static bool rebalance(Driver *driver)
{
    if (driver->roster->members->len == 0) {
        return true;
    }
    if (!count_fewest_moves(driver)) {
        return false;
    }
    for (int round = 0; round < MAX_COOPERATIVE_ROUNDS; round++) {
        if (!compute_target(driver)) {
            return false;
        }
        int32_t taken = hand_over(driver, driver->roster->holder, driver->target);
        adopt_target(driver);
        if (taken == 0 || driver->assignor->protocol != AB_COOPERATIVE) {
            note_load(driver);
            return true;
        }
    }
    AbGroup group = roster_group(driver->roster);
    leader_give_up(driver->leader, driver->assignor, &group, &driver->outcome);
    return false;
}

static bool join(Driver *driver)
{
    admit_actors(driver);
    return rebalance(driver);
}

static bool leave(Driver *driver)
{
    remove_actors(driver);
    return rebalance(driver);
}

static bool replace_at_once(Driver *driver)
{
    remove_actors(driver);
    return join(driver);
}

/* KIP-848 has no barrier, so a crashed member's replacement joins beside its ghost. The first
 * target counts both, but what the ghost holds or is given waits until its session has expired. */
static bool replace_beside_ghosts(Driver *driver)
{
    g_autofree bool *ghost = find_actors(driver);
    if (!count_fewest_moves(driver)) {
        return false;
    }
    admit_actors(driver);
    if (!compute_target(driver)) {
        return false;
    }
    int32_t count = partition_count(driver);
    int32_t *holder = driver->roster->holder;
    g_autofree int32_t *interim = g_new0(int32_t, count);
    for (int32_t p = 0; p < count; p++) {
        bool held_by_ghost = holder[p] != AB_NOBODY && ghost[holder[p]];
        bool meant_for_ghost = driver->target[p] != AB_NOBODY && ghost[driver->target[p]];
        holder[p] = held_by_ghost ? AB_NOBODY : holder[p];
        interim[p] = held_by_ghost || meant_for_ghost ? AB_NOBODY : driver->target[p];
    }
    hand_over(driver, holder, interim);
    adopt_target(driver);

    roster_remove(driver->roster, ghost);
    for (int32_t p = 0; p < count; p++) {
        interim[p] = interim[p] == AB_NOBODY ? AB_NOBODY : driver->roster->holder[p];
    }
    if (!compute_target(driver)) {
        return false;
    }
    hand_over(driver, interim, driver->target);
    adopt_target(driver);
    return true;
}

/* The worker is back inside its session timeout. In the classic protocol a dynamic one's join holds
 * the barrier until its old member expires, so the two share a rebalance. KIP-848 refuses a static
 * one until then. */
static bool crash_and_restart(Driver *driver, bool is_static)
{
    if (driver->assignor->protocol == AB_KIP848) {
        return is_static ? leave(driver) && join(driver) : replace_beside_ghosts(driver);
    }
    if (is_static) {
        reclaim(driver);
        return true;
    }
    return replace_at_once(driver);
}

static bool grow(Driver *driver, const Step *step)
{
    const Workload *workload = driver->roster->workload;
    int32_t partitions = (int32_t)step->phase->amount;
    roster_grow(driver->roster, step->kind == STEP_ADD_TOPIC
                                    ? workload_with_topic(workload, partitions)
                                    : workload_with_partitions(workload, partitions));
    driver->registrar.workload = driver->roster->workload;
    return rebalance(driver);
}

/* A classic leader with client.rack rebalances when the racks of a partition's replicas change. */
static bool move_broker(Driver *driver, bool down)
{
    roster_set_broker_down(driver->roster, down);
    bool unmoved =
        driver->roster->workload->group.rack_count == 0 || driver->assignor->protocol == AB_KIP848;
    return unmoved || rebalance(driver);
}

static bool play_step(Driver *driver)
{
    const Step *step = script_step(driver->script, driver->step);
    bool is_static = driver->roster->workload->scenario.is_static;
    if (is_static && (step->kind == STEP_RESTART || step->kind == STEP_RESTART_ALL)) {
        reclaim(driver);
        return true;
    }
    switch (step->kind) {
    case STEP_JOIN:
        return join(driver);
    case STEP_LEAVE:
    case STEP_CRASH:
        return leave(driver);
    case STEP_RESTART:
        return leave(driver) && join(driver);
    case STEP_CRASH_RESTART:
        return crash_and_restart(driver, is_static);
    case STEP_RESTART_ALL:
    case STEP_COLD_RESTART:
        return replace_at_once(driver);
    case STEP_REBALANCE:
        return rebalance(driver);
    case STEP_ADD_PARTITIONS:
    case STEP_ADD_TOPIC:
        return grow(driver, step);
    case STEP_BROKER_DOWN:
    case STEP_BROKER_UP:
        return move_broker(driver, step->kind == STEP_BROKER_DOWN);
    case STEP_STALL:
    case STEP_OUTAGE:
    case STEP_REPLAY:
        break;
    }
    g_assert_not_reached();
}

Outcome settle_steps(Roster *roster, const Script *script, int32_t from, int32_t to,
                     const Leader *leader, const AbAssignor *assignor)
{
    Driver driver = {.roster = roster,
                     .script = script,
                     .leader = leader,
                     .assignor = assignor,
                     .registrar = {roster->workload, assignor->protocol,
                                   identity_key(&roster->workload->scenario), roster->names,
                                   roster->workload->scenario.is_static},
                     .step = from};
    while (driver.step < to && play_step(&driver)) {
        driver.step++;
    }
    g_free(driver.target);
    return driver.outcome;
}
