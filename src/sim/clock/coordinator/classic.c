#include "sim/clock/coordinator/classic.h"

#include "sim/clock/coordinator/assignment.h"
#include "sim/clock/world/meter.h"

typedef enum {
    AWAITS_NOTHING,
    AWAITS_BARRIER,
    AWAITS_LEADER,
} Awaiting;

typedef struct {
    GArray *awaiting; /* By member number. */
    int32_t joined;
    bool delaying; /* This is the first rebalance of an empty group. */
    bool joined_in_delay;
    double deadline;
    Timer timer;
    bool assigning; /* The group waits for its leader's assignment. */
} Barrier;

static Barrier *barrier_of(const World *world)
{
    return world->coordinator->state;
}

static Awaiting *awaiting(const World *world, const Member *member)
{
    return &g_array_index(barrier_of(world)->awaiting, Awaiting, member->number);
}

static void open_barrier(World *world)
{
    Barrier *barrier = world->coordinator->state = g_new0(Barrier, 1);
    barrier->awaiting = g_array_new(FALSE, TRUE, sizeof(Awaiting));
    g_array_set_size(barrier->awaiting, world->coordinator->all_members->len);
    world->coordinator->leader = world->coordinator->size > 0 ? members_at(world, 0) : NULL;
}

static void close_barrier(void *barrier)
{
    g_array_unref(((Barrier *)barrier)->awaiting);
    g_free(barrier);
}

static bool is_at_barrier(const World *world, const Member *member)
{
    return *awaiting(world, member) == AWAITS_BARRIER;
}

static bool can_lead(const World *world, const Member *member, bool must_have_joined)
{
    return member && !member->removed &&
           (!must_have_joined || (!member->silent && is_at_barrier(world, member)));
}

/* A leader stays while it can. Kafka takes the next from a hash table, so it is any member. */
static void elect_leader(World *world, bool must_have_joined)
{
    Coordinator *coordinator = world->coordinator;
    if (can_lead(world, coordinator->leader, must_have_joined)) {
        return;
    }
    coordinator->leader = NULL;
    for (guint m = 0; m < coordinator->members->len; m++) {
        const Member *member = members_at(world, m);
        if (can_lead(world, member, must_have_joined) &&
            (!coordinator->leader || member->hash < coordinator->leader->hash)) {
            coordinator->leader = member;
        }
    }
}

/* Those who have asked for their assignment get it, or must join again. */
static void answer_syncs(World *world, bool assigned)
{
    barrier_of(world)->assigning = false;
    for (guint m = 0; m < world->coordinator->members->len; m++) {
        const Member *member = members_at(world, m);
        if (!member->silent && *awaiting(world, member) == AWAITS_LEADER) {
            *awaiting(world, member) = AWAITS_NOTHING;
            world->coordinator->link->synced(world, member->who.consumer,
                                             assigned ? member->assigned : NULL);
        }
    }
}

static void sync_group(World *world, Member *member)
{
    const Coordinator *coordinator = world->coordinator;
    members_meet_deadline(member);
    if (coordinator->rebalancing || !barrier_of(world)->assigning) {
        coordinator->link->synced(world, member->who.consumer,
                                  coordinator->rebalancing ? NULL : member->assigned);
        return;
    }
    *awaiting(world, member) = AWAITS_LEADER;
    if (member == coordinator->leader) {
        answer_syncs(world, true);
    }
}

/* A static member that missed the barrier gets a fresh session, but must also fetch its assignment
 * within the rebalance timeout. */
static void answer_join(World *world, Member *member)
{
    double session = member->who.liveness->session;
    *awaiting(world, member) = AWAITS_NOTHING;
    if (member->silent) {
        members_expire_at(world, member,
                          world->now + MIN(session, world->settings->max_poll_interval));
        return;
    }
    world->coordinator->link->joined(world, member->who.consumer);
    members_set_deadline(
        world, member, session,
        (Eviction){true, members_assigning_seconds(world, member) > session
                             ? "its assignor outlasted session.timeout.ms"
                             : "its batch outlasted session.timeout.ms in a rebalance"});
}

static void lift_barrier(World *world)
{
    Coordinator *coordinator = world->coordinator;
    Barrier *barrier = barrier_of(world);
    coordinator->rebalancing = false;
    barrier->joined = 0;
    timer_cancel(&barrier->timer);
    if (coordinator->size > 0 && assignment_compute(world)) {
        elect_leader(world, true);
        barrier->assigning = coordinator->leader != NULL;
        for (int32_t m = 0; m < coordinator->size; m++) {
            answer_join(world, members_at(world, m));
        }
    }
}

static void check_barrier(World *world)
{
    Barrier *barrier = barrier_of(world);
    barrier->delaying &= world->coordinator->size > 0;
    if (!barrier->delaying && barrier->joined == world->coordinator->size) {
        lift_barrier(world);
    }
}

/* Dropping the last absentee lifts the barrier. With nobody at it, it stays. */
static void time_out(World *world, void *subject)
{
    Barrier *barrier = subject;
    const Coordinator *coordinator = world->coordinator;
    for (guint m = 0; coordinator->rebalancing && m < coordinator->members->len; m++) {
        Member *member = members_at(world, m);
        if (member->removed || is_at_barrier(world, member)) {
            continue;
        }
        if (!member->silent) {
            coordinator->link->evict(
                world, member->who.consumer,
                (Eviction){false, "it did not rejoin within max.poll.interval.ms"});
        } else if (!member->who.is_static) {
            coordinator->link->trace(world, member->who.consumer, TRACE_EXPIRED, "at the barrier");
            members_remove(world, member, NULL);
        }
    }
    if (coordinator->rebalancing && barrier->joined > 0) {
        lift_barrier(world);
    } else if (coordinator->rebalancing) {
        world_after(world, &barrier->timer, world->settings->max_poll_interval, time_out, barrier);
    }
}

static void end_delay(World *world, void *subject)
{
    Barrier *barrier = subject;
    double more = MIN(world->settings->initial_rebalance_delay, barrier->deadline - world->now);
    if (barrier->joined_in_delay && more > 0) {
        barrier->joined_in_delay = false;
        world_after(world, &barrier->timer, more, end_delay, barrier);
    } else {
        barrier->delaying = false;
        lift_barrier(world);
    }
}

static void begin_rebalance(World *world, const char *cause)
{
    Coordinator *coordinator = world->coordinator;
    Barrier *barrier = barrier_of(world);
    const Settings *settings = world->settings;
    if (coordinator->rebalancing || coordinator->size == 0) {
        return;
    }
    coordinator->rebalancing = true;
    meter_trace_group(world, TRACE_REBALANCE, cause);
    answer_syncs(world, false);
    barrier->deadline = world->now + settings->max_poll_interval;
    if (barrier->delaying) {
        world_after(world, &barrier->timer, settings->initial_rebalance_delay, end_delay, barrier);
    } else {
        world_after(world, &barrier->timer, settings->max_poll_interval, time_out, barrier);
    }
    members_alert(world);
}

static void join_group(World *world, Member *member, const char *cause)
{
    begin_rebalance(world, cause);
    barrier_of(world)->joined += !is_at_barrier(world, member);
    *awaiting(world, member) = AWAITS_BARRIER;
    check_barrier(world);
}

static const char *refusal(World *world, const Applicant *applicant)
{
    bool accepted = assignment_accepts(world, applicant->strategies);
    world->refused |= !accepted;
    return accepted ? NULL : "INCONSISTENT_GROUP_PROTOCOL";
}

static const char *welcome(World *world, Member *member, bool returning)
{
    const Coordinator *coordinator = world->coordinator;
    Barrier *barrier = barrier_of(world);
    if (!returning) {
        g_array_set_size(barrier->awaiting, coordinator->all_members->len);
        elect_leader(world, false);
        barrier->joined_in_delay = barrier->delaying;
        barrier->delaying |= coordinator->size == 1;
        return "a member joined";
    }
    if (!is_at_barrier(world, member)) {
        *awaiting(world, member) = AWAITS_NOTHING;
    }
    if (coordinator->rebalancing || barrier->assigning) {
        return "a member came back before the leader had assigned";
    }
    return assignment_vote(world) != coordinator->assignor ? "the vote changed" : NULL;
}

static void removed(World *world, Member *member, const char *cause)
{
    elect_leader(world, false);
    barrier_of(world)->joined -= is_at_barrier(world, member);
    begin_rebalance(world, cause);
    check_barrier(world);
}

static void rouse_leader(World *world, const char *cause)
{
    const Member *leader = world->coordinator->leader;
    if (!leader || leader->silent || barrier_of(world)->assigning) {
        begin_rebalance(world, cause);
    } else if (!world->coordinator->rebalancing) {
        world->coordinator->link->rouse(world, leader->who.consumer);
    }
}

static HeartbeatAnswer heartbeat(World *world, G_GNUC_UNUSED Member *member)
{
    return (HeartbeatAnswer){.changed = world->coordinator->rebalancing};
}

void classic_dismiss(World *world)
{
    Coordinator *coordinator = world->coordinator;
    timer_cancel(&barrier_of(world)->timer);
    coordinator->rebalancing = false;
    coordinator->leader = NULL;
    members_purge(world);
    for (int32_t m = 0; m < coordinator->size; m++) {
        Member *member = members_at(world, m);
        if (member->silent && is_at_barrier(world, member)) {
            members_expire_at(world, member, world->now + member->who.liveness->session);
        } else if (!member->silent && *awaiting(world, member) != AWAITS_NOTHING) {
            coordinator->link->synced(world, member->who.consumer, NULL);
        }
    }
}

const RebalanceRules CLASSIC_RULES = {
    .open = open_barrier,
    .close = close_barrier,
    .refusal = refusal,
    .welcome = welcome,
    .join = join_group,
    .sync = sync_group,
    .heartbeat = heartbeat,
    .removed = removed,
    .holds = is_at_barrier,
    .request_rebalance = rouse_leader,
};
