/* Here the coordinator's `rebalancing` means that the group's epoch is ahead of the target. */
#include "sim/clock/coordinator/kip848.h"

#include <math.h>

#include "sim/clock/coordinator/assignment.h"
#include "sim/clock/world/meter.h"

typedef struct {
    GArray *granted; /* What a member has been told to hold. */
    GArray *surplus; /* What it has been told to revoke. */
    int64_t epoch;   /* Of the target that a classic member last joined. */
} Grant;

typedef struct {
    GArray *grants; /* By member number. */
    bool *reserved; /* Per partition: granted to some member, and not yet released. */
    int64_t epoch;
    double assigned_at;
} Targets;

static Targets *targets_of(const World *world)
{
    return world->coordinator->state;
}

static Grant *grant_of(const World *world, const Member *member)
{
    return &g_array_index(targets_of(world)->grants, Grant, member->number);
}

const GArray *kip848_granted(const World *world, const Member *member)
{
    return grant_of(world, member)->granted;
}

static void add_grants(World *world)
{
    GArray *grants = targets_of(world)->grants;
    while (grants->len < world->coordinator->all_members->len) {
        g_array_append_vals(grants, &(Grant){list_new(), list_new(), 0}, 1);
    }
}

static void release(World *world, GArray *partitions)
{
    for (guint i = 0; i < partitions->len; i++) {
        targets_of(world)->reserved[list_at(partitions, i)] = false;
    }
    g_array_set_size(partitions, 0);
}

static bool grant_free_partitions(World *world, const Member *member)
{
    bool *reserved = targets_of(world)->reserved;
    GArray *granted = grant_of(world, member)->granted;
    guint before = granted->len;
    for (guint i = 0; i < member->assigned->len; i++) {
        int32_t p = list_at(member->assigned, i);
        if (!reserved[p]) {
            reserved[p] = true;
            g_array_append_val(granted, p);
        }
    }
    return granted->len > before;
}

static bool find_surplus(World *world, Member *member)
{
    const Grant *grant = grant_of(world, member);
    for (guint i = grant->granted->len; i-- > 0;) {
        int32_t p = list_at(grant->granted, i);
        if (world->roster->holder[p] != member->index) {
            g_array_append_val(grant->surplus, p);
            g_array_remove_index_fast(grant->granted, i);
        }
    }
    if (grant->surplus->len > 0) {
        members_set_deadline(
            world, member, world->settings->max_poll_interval,
            (Eviction){false, "it took longer than max.poll.interval.ms to revoke"});
    }
    return grant->surplus->len > 0;
}

static void open_targets(World *world)
{
    Targets *targets = world->coordinator->state = g_new(Targets, 1);
    *targets = (Targets){.grants = g_array_new(FALSE, FALSE, sizeof(Grant)),
                         .reserved = g_new0(bool, world->partition_count),
                         .assigned_at = -INFINITY};
    add_grants(world);
    for (int32_t m = 0; m < world->coordinator->size; m++) {
        grant_free_partitions(world, members_at(world, m));
    }
    /* In an upgrade, a cooperative member may still hold what its last assignment took away. */
    for (int32_t p = 0; p < world->partition_count; p++) {
        for (int32_t m = 0; !targets->reserved[p] && m < world->coordinator->size; m++) {
            const Member *member = members_at(world, m);
            if (!member->silent && member->who.consumer == world->partitions[p].holder) {
                targets->reserved[p] = true;
                g_array_append_val(grant_of(world, member)->granted, p);
            }
        }
    }
}

static void close_targets(void *state)
{
    Targets *targets = state;
    for (guint m = 0; m < targets->grants->len; m++) {
        g_array_unref(g_array_index(targets->grants, Grant, m).granted);
        g_array_unref(g_array_index(targets->grants, Grant, m).surplus);
    }
    g_array_unref(targets->grants);
    g_free(targets->reserved);
    g_free(targets);
}

static void raise_epoch(World *world, const char *cause)
{
    if (!world->coordinator->rebalancing) {
        world->coordinator->rebalancing = true;
        targets_of(world)->epoch++;
        meter_trace_group(world, TRACE_REBALANCE, cause);
        members_alert(world);
    }
}

/* False if the run has failed. */
static bool update_target(World *world)
{
    Targets *targets = targets_of(world);
    if (!world->coordinator->rebalancing ||
        world->now < targets->assigned_at + world->settings->assignment_interval) {
        return true;
    }
    world->coordinator->rebalancing = false;
    bool sound = assignment_compute(world);
    targets->assigned_at = world->now + world->coordinator->assigning_seconds;
    return sound;
}

static bool is_classic(const Applicant *applicant)
{
    return strategies_protocol(applicant->strategies) != AB_KIP848;
}

/* It is called to rejoin when it is behind, or when all that it lacks has been released. */
static HeartbeatAnswer classic_heartbeat(const World *world, const Member *member)
{
    const Grant *grant = grant_of(world, member);
    guint within_reach = grant->granted->len;
    for (guint i = 0; i < member->assigned->len; i++) {
        within_reach += !targets_of(world)->reserved[list_at(member->assigned, i)];
    }
    bool lacks = grant->granted->len < member->assigned->len;
    return (HeartbeatAnswer){.changed = grant->epoch < targets_of(world)->epoch ||
                                        grant->surplus->len > 0 ||
                                        (lacks && within_reach == member->assigned->len),
                             .unfinished = lacks};
}

static HeartbeatAnswer heartbeat(World *world, Member *member)
{
    if (is_classic(&member->who)) {
        return classic_heartbeat(world, member);
    }
    HeartbeatAnswer answer = {0};
    if (!update_target(world) || world->now < targets_of(world)->assigned_at) {
        return (HeartbeatAnswer){.unfinished = true};
    }
    const Grant *grant = grant_of(world, member);
    bool stale = world->coordinator->rebalancing;
    if (grant->surplus->len == 0) {
        answer.changed = find_surplus(world, member) || grant_free_partitions(world, member);
        answer.left_idle = !stale && member->assigned->len == 0;
    }
    answer.unfinished =
        stale || (grant->surplus->len == 0 && grant->granted->len < member->assigned->len);
    return answer;
}

void kip848_acknowledge(World *world, Member *member)
{
    release(world, grant_of(world, member)->surplus);
    members_meet_deadline(member);
}

static void release_if_revoked(World *world, Member *member)
{
    const GArray *surplus = grant_of(world, member)->surplus;
    for (guint i = 0; i < surplus->len; i++) {
        if (world->partitions[list_at(surplus, i)].holder == member->who.consumer) {
            return;
        }
    }
    kip848_acknowledge(world, member);
}

/* There is no barrier: a classic member's join is its heartbeat, and is answered at once. */
static void join_group(World *world, Member *member, G_GNUC_UNUSED const char *cause)
{
    if (!update_target(world)) {
        return;
    }
    Grant *grant = grant_of(world, member);
    grant->epoch = targets_of(world)->epoch - world->coordinator->rebalancing;
    find_surplus(world, member);
    release_if_revoked(world, member);
    if (grant->surplus->len == 0) {
        grant_free_partitions(world, member);
    }
    world->coordinator->link->joined(world, member->who.consumer);
}

static void sync_group(World *world, Member *member)
{
    if (grant_of(world, member)->surplus->len == 0) {
        members_meet_deadline(member);
    }
    world->coordinator->link->synced(world, member->who.consumer, kip848_granted(world, member));
}

static const char *refusal(World *world, const Applicant *applicant)
{
    const Member *earlier = members_predecessor(world, applicant);
    return earlier && earlier->crashed && !is_classic(&earlier->who) ? "UNRELEASED_INSTANCE_ID"
                                                                     : NULL;
}

static const char *welcome(World *world, Member *member, bool returning)
{
    if (!returning) {
        add_grants(world);
        raise_epoch(world, "a member joined");
    } else {
        if (assignment_vote(world) != world->coordinator->assignor) {
            raise_epoch(world, "the vote changed");
        }
        find_surplus(world, member);
    }
    return "a member joined";
}

static void removed(World *world, Member *member, const char *cause)
{
    release(world, grant_of(world, member)->granted);
    release(world, grant_of(world, member)->surplus);
    raise_epoch(world, cause);
}

static bool holds_nobody(G_GNUC_UNUSED const World *world, G_GNUC_UNUSED const Member *member)
{
    return false;
}

const RebalanceRules KIP848_RULES = {
    .open = open_targets,
    .close = close_targets,
    .refusal = refusal,
    .welcome = welcome,
    .join = join_group,
    .sync = sync_group,
    .heartbeat = heartbeat,
    .removed = removed,
    .holds = holds_nobody,
    .request_rebalance = raise_epoch,
    .assigns_itself = true,
};
