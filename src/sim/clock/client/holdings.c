#include "sim/clock/client/holdings.h"

#include "sim/clock/client/offsets.h"
#include "sim/clock/world/meter.h"

static LaneState lane_state(const Consumer *consumer)
{
    if (!consumer->running) {
        return LANE_DOWN;
    }
    if (consumer->stalled || consumer->suspended) {
        return LANE_PAUSED;
    }
    if (consumer->held->len > 0) {
        return LANE_CONSUMING;
    }
    return consumer->idle ? LANE_IDLE : LANE_PAUSED;
}

void holdings_trace(World *world, TraceKind kind, const Consumer *consumer,
                    const GArray *partitions, const char *detail)
{
    if (world->play->tracer.see) {
        meter_trace(world,
                    (TraceEntry){.kind = kind,
                                 .detail = detail,
                                 .of_consumer = true,
                                 .seat = consumer->seat,
                                 .role = consumer->role,
                                 .state = lane_state(consumer),
                                 .partitions = partitions ? (int32_t *)partitions->data : NULL,
                                 .partition_count = partitions ? (int32_t)partitions->len : 0});
    }
}

static void recount(World *world, Consumer *consumer)
{
    int32_t active = 0;
    for (guint i = 0; !consumer->stalled && !consumer->suspended && i < consumer->held->len; i++) {
        active += world->partitions[list_at(consumer->held, i)].wanted;
    }
    world->meter.active += active - consumer->active;
    consumer->active = active;
}

void holdings_resume(World *world, Consumer *consumer, const GArray *partitions)
{
    consumer->idle = partitions->len == 0;
    consumer->given_by = world->coordinator->assignor;
    consumer->generation = world->roster->generation;
    list_copy(consumer->held, partitions);
    for (guint i = 0; i < partitions->len; i++) {
        world->partitions[list_at(partitions, i)].holder = consumer;
    }
    recount(world, consumer);
}

void holdings_let_go(World *world, Consumer *consumer, TraceKind kind, const char *detail)
{
    GArray *released = consumer->held;
    if (released->len > 0) {
        consumer->held = g_array_set_size(consumer->history, 0);
        consumer->history = released;
    }
    for (guint i = 0; i < released->len; i++) {
        offsets_release(world, &world->partitions[list_at(released, i)], kind != TRACE_CRASH);
    }
    consumer->work.parked = consumer->suspended = false;
    recount(world, consumer);
    holdings_trace(world, kind, consumer, released, detail);
}

void holdings_revoke_all(World *world, Consumer *consumer)
{
    world->outcome.revoked += consumer->held->len;
    if (consumer->held->len > 0) {
        holdings_let_go(world, consumer, TRACE_REVOKED, NULL);
    }
}

bool holdings_exceed(const World *world, const Consumer *consumer, const GArray *partitions)
{
    guint kept = 0;
    for (guint i = 0; i < partitions->len; i++) {
        kept += world->partitions[list_at(partitions, i)].holder == consumer;
    }
    return kept < consumer->held->len;
}

int32_t holdings_revoke_others(World *world, Consumer *consumer, const GArray *partitions)
{
    world->mark++;
    for (guint i = 0; i < partitions->len; i++) {
        world->partitions[list_at(partitions, i)].mark = world->mark;
    }
    GArray *revoked = g_array_set_size(world->scratch, 0);
    for (guint i = consumer->held->len; i-- > 0;) {
        int32_t p = list_at(consumer->held, i);
        if (world->partitions[p].mark != world->mark) {
            offsets_release(world, &world->partitions[p], true);
            g_array_append_val(revoked, p);
            g_array_remove_index_fast(consumer->held, i);
        }
    }
    if (revoked->len > 0) {
        world->outcome.revoked += revoked->len;
        recount(world, consumer);
        holdings_trace(world, TRACE_REVOKED, consumer, revoked, NULL);
    }
    return (int32_t)revoked->len;
}

static void note_gain(World *world, Consumer *consumer)
{
    world->outcome.timing.duration_s = world->now;
    consumer->work.behind = true;
    recount(world, consumer);
}

int32_t holdings_adopt(World *world, Consumer *consumer, const GArray *partitions)
{
    bool was_idle = consumer->idle;
    consumer->idle = partitions->len == 0;
    consumer->given_by = world->coordinator->assignor;
    consumer->generation = world->roster->generation;
    g_array_set_size(consumer->history, 0);
    int32_t revoked = holdings_revoke_others(world, consumer, partitions);

    guint kept = consumer->held->len;
    GArray *gained = g_array_set_size(world->scratch, 0);
    for (guint i = 0; i < partitions->len && kept < partitions->len; i++) {
        int32_t p = list_at(partitions, i);
        if (world->partitions[p].holder != consumer) {
            world->partitions[p].holder = consumer;
            world->partitions[p].fetches_to_miss = consumer->habits->fetches_missed;
            world->outcome.moved += ledger_record(&world->roster->ledger, p, consumer->seat.worker);
            g_array_append_val(gained, p);
        }
    }
    if (gained->len > 0) {
        g_array_append_vals(consumer->held, gained->data, gained->len);
        note_gain(world, consumer);
    }
    if (gained->len > 0 || (consumer->idle && !was_idle && revoked == 0)) {
        holdings_trace(world, TRACE_ASSIGNED, consumer, gained, NULL);
    }
    return revoked;
}

void holdings_set_stalled(World *world, Consumer *consumer, bool stalled)
{
    consumer->stalled = stalled;
    if (!stalled && consumer->held->len > 0 && !consumer->suspended) {
        note_gain(world, consumer);
    }
    recount(world, consumer);
    holdings_trace(world, stalled ? TRACE_STALL : TRACE_RESUME, consumer, NULL, NULL);
}

void holdings_set_suspended(World *world, Consumer *consumer, bool suspended)
{
    if (consumer->suspended == suspended) {
        return;
    }
    consumer->suspended = suspended;
    recount(world, consumer);
    if (consumer->held->len > 0) {
        holdings_trace(world, suspended ? TRACE_SUSPEND : TRACE_CONTINUE, consumer, NULL, NULL);
    }
    if (!suspended && !consumer->stalled && consumer->held->len > 0) {
        world->outcome.timing.duration_s = world->now;
    }
}

/* A cooperative assignor reads what a consumer still owns. An eager one remembers what it gave,
 * even through an eviction, and so can make a stale claim. */
const GArray *holdings_claims(const Consumer *consumer, const AbAssignor *assignor,
                              int32_t *generation)
{
    bool cooperative = assignor->protocol == AB_COOPERATIVE;
    if (!cooperative && consumer->given_by != assignor) {
        return NULL;
    }
    *generation = consumer->generation;
    return cooperative ? consumer->held : consumer->history;
}
