#include "sim/clock/client/lifecycle.h"

#include <string.h>

#include "sim/clock/client/heartbeats.h"
#include "sim/clock/client/holdings.h"
#include "sim/clock/client/offsets.h"
#include "sim/clock/client/work.h"
#include "sim/clock/coordinator/assignment.h"
#include "sim/clock/coordinator/coordinator.h"

#define SHORTEST_RETRY_S 1.0

enum {
    /* With no step of the event between them, this many are a storm that will not end. */
    MAX_EVICTIONS_PER_CONSUMER = 20,
};

void lifecycle_start(World *world, Consumer *consumer)
{
    consumer->running = true;
    consumer->stalled = consumer->idle = false;
    consumer->on_closed = NULL;
    consumer->generation = AB_NO_GENERATION;
    g_array_set_size(consumer->history, 0);
    holdings_trace(world, TRACE_START, consumer, NULL, NULL);
    work_summon(world, consumer);
}

static void start_again(World *world, void *consumer)
{
    lifecycle_start(world, consumer);
}

/* A refusal is fatal to a consumer, so its supervisor starts another. */
static void exit_refused(World *world, Consumer *consumer, const char *error)
{
    consumer->running = false;
    holdings_trace(world, TRACE_REFUSED, consumer, NULL, error);
    world_after(world, &consumer->retry, MAX(world->settings->restart, SHORTEST_RETRY_S),
                start_again, consumer);
}

Admission lifecycle_enter(World *world, Consumer *consumer)
{
    const Applicant *applicant = &consumer->application;
    coordinator_meet(world, applicant);
    const RebalanceRules *rules = world->coordinator->rules;
    const char *error = rules->refusal(world, applicant);
    if (error) {
        exit_refused(world, consumer, error);
        return (Admission){.refused = true};
    }
    /* After an eviction it needs an id that no step of the event gives. */
    bool was_evicted = consumer->generation != AB_NO_GENERATION;
    int64_t life = was_evicted ? -(int64_t)world->agenda.serial : consumer->life;
    bool returning = members_predecessor(world, applicant) != NULL;
    consumer->member = coordinator_enrol(world, applicant, consumer->role, life);
    consumer->beat_origin = world->now;
    return (Admission){.returning = returning,
                       .cause = rules->welcome(world, consumer->member, returning)};
}

void lifecycle_await_reply(World *world, Consumer *consumer, double delay, Alarm *next)
{
    double sent = MAX(world->now + delay, world->coordinator->away_until);
    agenda_set(&world->agenda, &consumer->reply, sent + world->settings->round_trip, next,
               consumer);
}

/* `cause` is NULL for a crash. A member that does not leave stays until its session ends. */
static void part_from_member(World *world, Consumer *consumer, const char *cause, bool leaves)
{
    Member *member = g_steal_pointer(&consumer->member);
    memset(consumer->habit_state, 0, consumer->habits->state_size);
    consumer->work.rejoining = false;
    timer_cancel(&consumer->heartbeat);
    timer_cancel(&consumer->reply);
    if (member && leaves) {
        members_leave(world, member, cause);
    } else if (member) {
        members_fall_silent(world, member, !cause, heartbeats_last(world, consumer));
    }
}

void lifecycle_stop(World *world, Consumer *consumer, Alarm *closed, void *subject)
{
    timer_cancel(&consumer->retry);
    consumer->on_closed = closed;
    consumer->closed_subject = subject;
    work_summon(world, consumer);
}

static void close_down(World *world, Consumer *consumer)
{
    offsets_commit(world, consumer);
    consumer->running = false;
    holdings_let_go(world, consumer, TRACE_CLOSE, NULL);
    OnClose choice = (OnClose)world->settings->on_close;
    bool leaves =
        choice == CLOSE_DEFAULT ? !consumer->application.is_static : choice == CLOSE_LEAVE;
    part_from_member(world, consumer, "a member left",
                     leaves && !consumer->habits->closes_without_leaving);
    Alarm *closed = consumer->on_closed;
    consumer->on_closed = NULL;
    closed(world, consumer->closed_subject);
}

void lifecycle_crash(World *world, Consumer *consumer)
{
    if (!consumer->running) {
        return;
    }
    work_abandon(world, consumer, false);
    consumer->must_stall = 0;
    consumer->running = false;
    holdings_let_go(world, consumer, TRACE_CRASH, NULL);
    part_from_member(world, consumer, NULL, false);
}

void lifecycle_evict(World *world, Consumer *consumer, Eviction eviction)
{
    int64_t evictions = ++world->outcome.timing.evictions - world->evictions_before;
    world->outcome.timing.session_evictions += eviction.by_session;
    world->outcome.revoked += consumer->held->len;
    assignment_note_calm(world);
    work_abandon(world, consumer, true);
    work_summon(world, consumer);
    holdings_let_go(world, consumer, TRACE_EVICTED, eviction.detail);
    part_from_member(world, consumer, "a member was evicted", !consumer->application.is_static);
    if (evictions >= (int64_t)MAX_EVICTIONS_PER_CONSUMER * world->consumer_count) {
        assignment_give_up(world);
    }
}

void lifecycle_poll(World *world, Consumer *consumer)
{
    if (consumer->stalled) {
        holdings_set_stalled(world, consumer, false);
    }
    if (consumer->on_closed && (consumer->must_stall == 0 || !consumer->running)) {
        close_down(world, consumer);
        return;
    }
    if (consumer->running) {
        consumer->habits->poll(world, consumer);
    }
    /* With nothing to process, a consumer that has been summoned polls again at once. */
    if (consumer->running && consumer->work.kind == WORK_NONE &&
        (!timer_is_set(&consumer->work.end) || work_is_waiting(world, consumer))) {
        if (consumer->must_stall > 0) {
            holdings_set_stalled(world, consumer, true);
        }
        work_begin(world, consumer);
    }
}

static void rouse(World *world, Consumer *consumer)
{
    consumer->habits->rouse(world, consumer);
}

static void joined(World *world, Consumer *consumer)
{
    lifecycle_await_reply(world, consumer, 0, consumer->habits->joined);
}

static void synced(World *world, Consumer *consumer, const GArray *assignment)
{
    if (assignment) {
        list_copy(consumer->offered, assignment);
    }
    lifecycle_await_reply(world, consumer, 0,
                          assignment ? consumer->habits->synced : consumer->habits->voided);
}

static void trace(World *world, Consumer *consumer, TraceKind kind, const char *detail)
{
    holdings_trace(world, kind, consumer, NULL, detail);
}

const MemberLink CONSUMER_LINK = {heartbeats_await, rouse, joined,         synced,
                                  lifecycle_evict,  trace, holdings_claims};
