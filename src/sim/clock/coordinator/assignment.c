#include "sim/clock/coordinator/assignment.h"

#include <math.h>
#include <string.h>

#include "sim/clock/world/meter.h"
#include "sim/events/fewest_moves.h"
#include "sim/events/settle.h"

/* A phase has two lists in it at most, so the vote needs only how many members have each. */
bool assignment_accepts(const World *world, const Strategies *joiner)
{
    const Coordinator *coordinator = world->coordinator;
    bool meets_old = coordinator->switched < coordinator->size;
    return (!meets_old || strategies_first_shared(joiner, &world->play->before)) &&
           (coordinator->switched == 0 || strategies_first_shared(joiner, &world->play->after));
}

/* Only members that name an assignor vote, and `uniform` is what they get by naming none. */
static const AbAssignor *vote_on_broker(const World *world)
{
    const Coordinator *coordinator = world->coordinator;
    const AbAssignor *fallback = ab_find_assignor("uniform");
    const AbAssignor *old = world->play->before.items[0];
    const AbAssignor *new = world->play->after.items[0];
    bool old_votes = old->protocol == AB_KIP848 && old != fallback;
    int32_t for_old = old_votes ? coordinator->size - coordinator->switched : 0;
    int32_t for_new = new != fallback ? coordinator->switched : 0;
    return for_new > for_old ? new : for_old > 0 ? old : fallback;
}

/* Kafka leaves a tie to the order of a hash table; here the old list wins it. */
const AbAssignor *assignment_vote(const World *world)
{
    const Coordinator *coordinator = world->coordinator;
    if (coordinator->rules->assigns_itself) {
        return vote_on_broker(world);
    }
    bool new_wins = 2 * coordinator->switched > coordinator->size;
    const Strategies *most = new_wins ? &world->play->after : &world->play->before;
    const Strategies *rest = new_wins ? &world->play->before : &world->play->after;
    bool unanimous = coordinator->switched == 0 || coordinator->switched == coordinator->size;
    const AbAssignor *shared = unanimous ? NULL : strategies_first_shared(most, rest);
    return shared ? shared : most->items[0];
}

void assignment_note_calm(World *world)
{
    Coordinator *coordinator = world->coordinator;
    coordinator->yardstick.complete |=
        !coordinator->rebalancing && world->meter.active == world->meter.assigned;
}

/* If the next change came before the group had finished moving, only the moves made count. */
void assignment_finish(World *world)
{
    const Yardstick *yardstick = &world->coordinator->yardstick;
    if (yardstick->moves == AB_NOT_APPLICABLE) {
        world->outcome.moved_min = AB_NOT_APPLICABLE;
        return;
    }
    int64_t made = world->outcome.moved - yardstick->moved_before;
    world->outcome.moved_min +=
        yardstick->complete ? yardstick->moves : MIN(yardstick->moves, made);
}

/* The fewest moves are counted once for each change of members. A dead member may linger beside its
 * replacement, so only the latest of each seat counts. */
static bool count_fewest_moves(World *world)
{
    AbGroup group = roster_group(world->roster);
    g_autofree AbMember *members = g_new(AbMember, group.member_count);
    g_autofree Seat *seats = g_new(Seat, group.member_count);
    uint64_t digest = 1;
    int32_t count = 0;
    for (int32_t c = 0; c < world->consumer_count; c++) {
        const Member *member = world->coordinator->by_seat[c];
        if (member) {
            members[count] = group.members[member->index];
            seats[count++] = member->who.seat;
            digest = key_with_number(digest, c);
        }
    }
    if (count == 0 || world->coordinator->yardstick.moves == AB_NOT_APPLICABLE ||
        (digest == world->coordinator->yardstick.seats &&
         !world->coordinator->yardstick.complete)) {
        return true;
    }
    assignment_finish(world);
    world->coordinator->yardstick =
        (Yardstick){.moved_before = world->outcome.moved, .seats = digest};
    group.members = members;
    group.member_count = count;
    world->outcome.status =
        (RunStatus)fewest_moves_add(&world->roster->ledger, &group, seats, world->play->leader,
                                    &world->coordinator->yardstick.moves);
    return world->outcome.status == RUN_OK;
}

static int compare_claims(const void *a, const void *b)
{
    return ((const AbClaim *)a)->partition - ((const AbClaim *)b)->partition;
}

/* Each partition's holder in the roster becomes the member with the newest claim to it. */
static void gather_claims(World *world, GArray *losing)
{
    const Coordinator *coordinator = world->coordinator;
    AbMember *members = (AbMember *)world->roster->members->data;
    int32_t *claimant = world->roster->holder;
    memset(claimant, AB_NOBODY, world->partition_count * sizeof *claimant);
    for (int32_t m = 0; m < world->coordinator->size; m++) {
        const Member *member = members_at(world, m);
        members[m].generation = AB_NO_GENERATION;
        const GArray *claims =
            member->silent ? NULL
                           : coordinator->link->claims(member->who.consumer, coordinator->assignor,
                                                       &members[m].generation);
        for (guint i = 0; claims && i < claims->len; i++) {
            int32_t p = list_at(claims, i);
            int32_t rival = claimant[p];
            bool wins = rival == AB_NOBODY || members[m].generation > members[rival].generation;
            claimant[p] = wins ? m : rival;
            if (rival != AB_NOBODY) {
                g_array_append_vals(losing, &(AbClaim){p, wins ? rival : m}, 1);
            }
        }
    }
    g_array_sort(losing, compare_claims);
}

void assignment_distribute(World *world)
{
    for (int32_t m = 0; m < world->coordinator->size; m++) {
        g_array_set_size(members_at(world, m)->assigned, 0);
        g_array_index(world->roster->members, AbMember, m).generation = world->roster->generation;
    }
    world->meter.assigned = 0;
    for (int32_t p = 0; p < world->partition_count; p++) {
        if (world->roster->holder[p] != AB_NOBODY) {
            world->meter.assigned += world->partitions[p].wanted;
            g_array_append_val(members_at(world, world->roster->holder[p])->assigned, p);
        }
    }
}

void assignment_give_up(World *world)
{
    members_purge(world);
    AbGroup group = roster_group(world->roster);
    leader_give_up(world->play->leader, world->coordinator->assignor, &group, &world->outcome);
}

/* An external program's own time counts in whole tenths of a second, so that the rows of a quick
 * one are the same in every run. A built-in's time says nothing of a real client's. */
static double assigning_seconds(const World *world, const AbAssignor *assignor, int64_t nanos)
{
    double measured = floor((double)nanos / 1e8) / 10;
    bool counts = measured > 0 && ab_find_assignor(assignor->name) != assignor;
    return MAX(world->settings->assignor, counts ? measured : 0);
}

/* A KIP-848 assignor starts from the last target, which the roster holds already. */
bool assignment_compute(World *world)
{
    Roster *roster = world->roster;
    if (world->coordinator->rounds++ == MAX_COOPERATIVE_ROUNDS) {
        assignment_give_up(world);
    }
    members_purge(world);
    if (world->outcome.status != RUN_OK || !count_fewest_moves(world)) {
        return false;
    }
    const AbAssignor *assignor = world->coordinator->assignor = assignment_vote(world);
    g_autoptr(GArray) losing = g_array_new(FALSE, FALSE, sizeof(AbClaim));
    if (assignor->protocol != AB_KIP848) {
        gather_claims(world, losing);
    }
    AbGroup group = roster_request(roster, assignor, world->play->leader->workspace);
    group.losing_claims = (const AbClaim *)losing->data;
    group.losing_claim_count = (int32_t)losing->len;
    g_autofree int32_t *owner = g_new(int32_t, group.partition_count);
    int64_t nanos_before = world->outcome.assign_ns;
    if (!leader_assign(world->play->leader, assignor, assignor->protocol, &group, owner,
                       &world->outcome)) {
        return false;
    }
    world->coordinator->assigning_seconds =
        assigning_seconds(world, assignor, world->outcome.assign_ns - nanos_before);
    memcpy(roster->holder, owner, group.partition_count * sizeof *owner);
    roster->generation++;
    assignment_distribute(world);
    meter_trace_group(world, TRACE_ASSIGNMENT, assignor->name);
    return true;
}
