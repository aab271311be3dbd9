#include "sim/clock/coordinator/members.h"

#include <math.h>

static Member **seat_of(const World *world, const Applicant *applicant)
{
    return &world->coordinator->by_seat[world_seat_number(world, applicant->seat)];
}

Member *members_predecessor(const World *world, const Applicant *applicant)
{
    Member *latest = *seat_of(world, applicant);
    return applicant->is_static && latest && latest->who.is_static ? latest : NULL;
}

static void count_member(World *world, const Member *member, int change)
{
    Coordinator *coordinator = world->coordinator;
    coordinator->size += change;
    coordinator->switched += member->who.strategies == &world->play->after ? change : 0;
    coordinator->rounds = 0;
}

static void attach(World *world, Member *member, const Applicant *applicant)
{
    member->who = *applicant;
    member->hash =
        key_with_text(0, g_array_index(world->roster->members, AbMember, member->index).id);
    member->silent = member->crashed = false;
    members_meet_deadline(member);
    *seat_of(world, applicant) = member;
    count_member(world, member, 1);
}

Member *members_add(World *world, const Applicant *applicant)
{
    Coordinator *coordinator = world->coordinator;
    Member *member = g_new(Member, 1);
    *member = (Member){.index = (int32_t)coordinator->members->len,
                       .number = (int32_t)coordinator->all_members->len,
                       .assigned = list_new()};
    g_ptr_array_add(coordinator->members, member);
    g_ptr_array_add(coordinator->all_members, member);
    attach(world, member, applicant);
    return member;
}

void members_replace(World *world, Member *member, const Applicant *applicant)
{
    count_member(world, member, -1);
    attach(world, member, applicant);
}

void members_remove(World *world, Member *member, const char *cause)
{
    Coordinator *coordinator = world->coordinator;
    member->removed = true;
    timer_cancel(&member->session);
    if (*seat_of(world, &member->who) == member) {
        *seat_of(world, &member->who) = NULL;
    }
    count_member(world, member, -1);
    coordinator->rules->removed(world, member, cause);
    if (coordinator->size == 0 && coordinator->on_empty) {
        coordinator->on_empty(world, coordinator->empty_subject);
    }
}

void members_alert(World *world)
{
    const Coordinator *coordinator = world->coordinator;
    for (guint m = 0; m < coordinator->members->len; m++) {
        if (!members_at(world, m)->silent) {
            coordinator->link->alert(world, members_at(world, m)->who.consumer);
        }
    }
}

static void expire(World *world, void *subject)
{
    const Coordinator *coordinator = world->coordinator;
    Member *member = subject;
    if (!member->silent) {
        coordinator->link->evict(world, member->who.consumer, member->overdue);
    }
    if (!member->removed && !coordinator->rules->holds(world, member)) {
        coordinator->link->trace(world, member->who.consumer, TRACE_EXPIRED, NULL);
        members_remove(world, member, "a session expired");
    }
}

void members_expire_at(World *world, Member *member, double time)
{
    agenda_set(&world->agenda, &member->session, time, expire, member);
}

void members_set_deadline(World *world, Member *member, double seconds, Eviction overdue)
{
    member->deadline = world->now + seconds;
    member->overdue = overdue;
    members_expire_at(world, member, member->deadline);
}

void members_meet_deadline(Member *member)
{
    member->deadline = INFINITY;
    timer_cancel(&member->session);
}

void members_fall_silent(World *world, Member *member, bool crashed, double last_heartbeat)
{
    member->silent = true;
    member->crashed = crashed;
    double end = last_heartbeat + member->who.liveness->session;
    members_expire_at(world, member, MIN(end, member->deadline));
}

void members_leave(World *world, Member *member, const char *cause)
{
    member->silent = true;
    members_remove(world, member, cause);
}

void members_purge(World *world)
{
    GPtrArray *members = world->coordinator->members;
    if (members->len == (guint)world->coordinator->size) {
        return;
    }
    g_autofree bool *removed = g_new(bool, members->len);
    int32_t staying = 0;
    for (guint m = 0; m < members->len; m++) {
        Member *member = members_at(world, m);
        removed[m] = member->removed;
        if (!member->removed) {
            member->index = staying;
            members->pdata[staying++] = member;
        }
    }
    g_ptr_array_set_size(members, staying);
    roster_remove(world->roster, removed);
}
