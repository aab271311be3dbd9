#include "sim/events/roster.h"

#include <string.h>

#include "model/vectorised.h"

Roster *roster_new(void)
{
    Roster *roster = g_new0(Roster, 1);
    roster->members = g_array_new(FALSE, FALSE, sizeof(AbMember));
    roster->seats = g_array_new(FALSE, FALSE, sizeof(Seat));
    roster->names = g_string_chunk_new(1000);
    return roster;
}

void roster_free(Roster *roster)
{
    g_clear_pointer(&roster->degraded, workload_free);
    g_clear_pointer(&roster->grown, workload_free);
    g_array_unref(roster->members);
    g_array_unref(roster->seats);
    g_string_chunk_free(roster->names);
    g_free(roster->holder);
    ledger_clear(&roster->ledger);
    member_order_clear(&roster->order);
    g_free(roster);
}

static void empty(Roster *roster, const Workload *workload)
{
    g_clear_pointer(&roster->grown, workload_free);
    g_clear_pointer(&roster->degraded, workload_free);
    roster->workload = workload;
    g_array_set_size(roster->members, 0);
    g_array_set_size(roster->seats, 0);
    g_string_chunk_clear(roster->names);
    member_order_forget(&roster->order);
    roster->holder = g_renew(int32_t, roster->holder, workload->group.partition_count);
}

void roster_reset(Roster *roster, const Workload *workload)
{
    empty(roster, workload);
    memset(roster->holder, AB_NOBODY, workload->group.partition_count * sizeof(int32_t));
    roster->generation = 0;
    ledger_reset(&roster->ledger, workload->group.partition_count);
}

void roster_copy(Roster *to, const Roster *from)
{
    empty(to, from->workload);
    g_array_append_vals(to->members, from->members->data, from->members->len);
    g_array_append_vals(to->seats, from->seats->data, from->seats->len);
    memcpy(to->holder, from->holder, from->workload->group.partition_count * sizeof(int32_t));
    to->generation = from->generation;
    ledger_copy(&to->ledger, &from->ledger);
}

void roster_add(Roster *roster, AbMember member, Seat seat)
{
    g_array_append_val(roster->members, member);
    g_array_append_val(roster->seats, seat);
    ledger_expect_workers(&roster->ledger, seat.worker + 1);
}

void roster_rename(Roster *roster, int32_t member, const char *id)
{
    g_array_index(roster->members, AbMember, member).id = id;
    member_order_forget(&roster->order);
}

/* Unlike a look-up for each partition, this is a loop that the compiler can vectorise. */
AB_VECTORISED static void renumber_without(int32_t *holder, int32_t partitions, int32_t gone)
{
    for (int32_t p = 0; p < partitions; p++) {
        holder[p] = holder[p] == gone ? AB_NOBODY : holder[p] - (holder[p] > gone);
    }
}

void roster_remove(Roster *roster, const bool *leaving)
{
    AbMember *members = (AbMember *)roster->members->data;
    Seat *seats = (Seat *)roster->seats->data;
    g_autofree int32_t *numbers = g_new(int32_t, roster->members->len + 1);
    int32_t *renumbered = numbers + 1;
    renumbered[AB_NOBODY] = AB_NOBODY;
    int32_t count = (int32_t)roster->members->len;
    int32_t staying = 0;
    int32_t gone = AB_NOBODY;
    for (int32_t m = 0; m < count; m++) {
        if (leaving[m]) {
            renumbered[m] = AB_NOBODY;
            gone = m;
        } else {
            members[staying] = members[m];
            seats[staying] = seats[m];
            renumbered[m] = staying++;
        }
    }
    g_array_set_size(roster->members, staying);
    g_array_set_size(roster->seats, staying);
    member_order_renumber(&roster->order, renumbered);
    int32_t *holder = roster->holder;
    int32_t partitions = roster->workload->group.partition_count;
    if (staying == count - 1) {
        renumber_without(holder, partitions, gone);
        return;
    }
    for (int32_t p = 0; p < partitions; p++) {
        holder[p] = renumbered[holder[p]];
    }
}

void roster_grow(Roster *roster, Workload *grown)
{
    g_autofree int32_t *old = roster->holder;
    roster->holder =
        workload_carry_over(roster->workload, grown, old, &(int32_t){AB_NOBODY}, sizeof *old);
    ledger_carry_over(&roster->ledger, roster->workload, grown);
    g_clear_pointer(&roster->grown, workload_free);
    roster->workload = roster->grown = grown;
}

void roster_set_broker_down(Roster *roster, bool down)
{
    const Workload *workload = roster->workload;
    if (down && workload->group.rack_count > 1 && workload->scenario.shape->replicas > 1 &&
        workload->lost_rack == AB_NO_RACK) {
        roster->whole = workload;
        roster->workload = roster->degraded = workload_without_rack(workload, 0);
    } else if (!down && roster->degraded) {
        roster->workload = roster->whole;
        g_clear_pointer(&roster->degraded, workload_free);
    }
}

AbGroup roster_group(const Roster *roster)
{
    AbGroup group = roster->workload->group;
    group.members = (const AbMember *)roster->members->data;
    group.member_count = (int32_t)roster->members->len;
    group.claimant = roster->holder;
    return group;
}

AbGroup roster_request(Roster *roster, const AbAssignor *assignor, AbWorkspace *workspace)
{
    AbGroup group = roster_group(roster);
    /* The workload may have been drawn for a larger event, whose spare subscriptions would add to
     * what the assignor allocates. */
    if (roster->workload->scenario.shape->subscriptions == SUBSCRIBE_RANDOM) {
        group.subscription_count = 1;
        for (int32_t m = 0; m < group.member_count; m++) {
            group.subscription_count =
                MAX(group.subscription_count, group.members[m].subscription + 1);
        }
    }
    member_order_attach(&roster->order, assignor, workspace, &group);
    return group;
}
