#include "sim/clock/coordinator/coordinator.h"

#include "sim/clock/coordinator/assignment.h"
#include "sim/clock/coordinator/classic.h"
#include "sim/clock/coordinator/kip848.h"

static void member_free(void *member)
{
    g_array_unref(((Member *)member)->assigned);
    g_free(member);
}

void coordinator_open(World *world, const MemberLink *link, const Applicant *present)
{
    bool kip848 = strategies_protocol(&world->play->before) == AB_KIP848;
    Coordinator *coordinator = world->coordinator = g_new(Coordinator, 1);
    *coordinator = (Coordinator){
        .rules = kip848 ? &KIP848_RULES : &CLASSIC_RULES,
        .link = link,
        .members = g_ptr_array_new(),
        .all_members = g_ptr_array_new_with_free_func(member_free),
        .by_seat = g_new0(Member *, world->consumer_count),
        .assignor = world->play->before.items[0],
    };
    for (guint m = 0; m < world->roster->members->len; m++) {
        members_add(world, &present[m]);
    }
    assignment_distribute(world);
    coordinator->rules->open(world);
}

void coordinator_close(World *world)
{
    Coordinator *coordinator = world->coordinator;
    coordinator->rules->close(coordinator->state);
    g_clear_pointer(&coordinator->classic_state, CLASSIC_RULES.close);
    g_ptr_array_unref(coordinator->members);
    g_ptr_array_unref(coordinator->all_members);
    g_free(coordinator->by_seat);
    g_free(coordinator);
}

void coordinator_meet(World *world, const Applicant *applicant)
{
    Coordinator *coordinator = world->coordinator;
    if (coordinator->rules == &CLASSIC_RULES &&
        strategies_protocol(applicant->strategies) == AB_KIP848 &&
        (coordinator->size == 0 ||
         !descriptor_blocks_kip848(descriptor_of(coordinator->assignor->name)))) {
        classic_dismiss(world);
        coordinator->classic_state = coordinator->state;
        coordinator->rules = &KIP848_RULES;
        coordinator->rules->open(world);
    }
}

void coordinator_move(World *world)
{
    Coordinator *coordinator = world->coordinator;
    coordinator->away_until = world->now + world->settings->coordinator_move;
    for (guint m = 0; m < coordinator->members->len; m++) {
        Member *member = members_at(world, m);
        if (member->silent && !member->removed) {
            members_expire_at(world, member,
                              coordinator->away_until + member->who.liveness->session);
        }
    }
}

Member *coordinator_enrol(World *world, const Applicant *applicant, int32_t role, int64_t life)
{
    Roster *roster = world->roster;
    const MemberLink *link = world->coordinator->link;
    Registrar registrar = {roster->workload, strategies_protocol(applicant->strategies),
                           identity_key(world->scenario), roster->names, applicant->is_static};
    AbMember identity = identity_new_member(&registrar, applicant->seat, role, life);
    Member *member = members_predecessor(world, applicant);
    if (member) {
        roster_rename(roster, member->index, identity.id);
        members_replace(world, member, applicant);
        link->trace(world, applicant->consumer, TRACE_RECLAIM, NULL);
        return member;
    }
    assignment_note_calm(world);
    roster_add(roster, identity, applicant->seat);
    link->trace(world, applicant->consumer, TRACE_JOIN, NULL);
    return members_add(world, applicant);
}
