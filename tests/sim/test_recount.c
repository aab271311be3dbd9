/* Seeded events, with their costs counted a second time from nothing but the assignor's calls. */
#include "sim/events/script.h"
#include "support/assigning.h"
#include "support/simulating.h"

enum {
    MAX_TOPIC_SIZE = 32,
    MAX_TINY = 8, /* Members, and partitions, in a group that is searched exhaustively. */
};

typedef struct {
    GHashTable *workers; /* By member id. */
    GHashTable *topics;  /* By name, a worker per partition number: its last owner. */
    bool exhaustive;
    bool mid_rebalance; /* The next call is a further cooperative round. */
    Outcome counted;
} Recount;

static int32_t worker_of(const Recount *recount, const AbGroup *group, int32_t member)
{
    void *worker = NULL;
    assert_true(
        g_hash_table_lookup_extended(recount->workers, group->members[member].id, NULL, &worker));
    return GPOINTER_TO_INT(worker);
}

static int32_t *last_owner(const Recount *recount, const AbGroup *group, int32_t partition)
{
    const AbTopic *topic = &group->topics[ab_topic_of(group, partition)];
    assert_true(topic->partitions <= MAX_TOPIC_SIZE);
    int32_t *owners = g_hash_table_lookup(recount->topics, topic->name);
    if (!owners) {
        owners = memset(g_new(int32_t, MAX_TOPIC_SIZE), AB_NOBODY, MAX_TOPIC_SIZE * sizeof *owners);
        g_hash_table_insert(recount->topics, g_strdup(topic->name), owners);
    }
    return &owners[partition - topic->first];
}

static bool is_move(const Recount *recount, const AbGroup *group, int32_t partition, int32_t member)
{
    int32_t last = *last_owner(recount, group, partition);
    return member != AB_NOBODY && last != AB_NOBODY && last != worker_of(recount, group, member);
}

static int64_t moves_to_optimal(const Recount *recount, AbGroup group)
{
    g_autofree int32_t *claimant = g_new(int32_t, group.partition_count);
    for (int32_t p = 0; p < group.partition_count; p++) {
        claimant[p] = group.member_count - 1;
        while (claimant[p] != AB_NOBODY &&
               worker_of(recount, &group, claimant[p]) != *last_owner(recount, &group, p)) {
            claimant[p]--;
        }
    }
    group.claimant = claimant;
    g_autofree int32_t *owner = assign_validly(ab_find_assignor("optimal"), &group);
    int64_t moves = 0;
    for (int32_t p = 0; p < group.partition_count; p++) {
        moves += is_move(recount, &group, p, owner[p]);
    }
    return moves;
}

typedef struct {
    int32_t members;
    int32_t partitions;
    int32_t cost[MAX_TINY][MAX_TINY]; /* By partition and member: 1 for a move, -1 if forbidden. */
    int32_t held[MAX_TINY];
} Search;

/* The least of MAX_TINY + 1 times the sum of the squared counts, plus the moves. */
static int32_t cheapest(Search *search, int32_t partition)
{
    if (partition == search->partitions) {
        return 0;
    }
    int32_t best = INT32_MAX;
    for (int32_t m = 0; m < search->members; m++) {
        if (search->cost[partition][m] >= 0) {
            int32_t cost = (MAX_TINY + 1) * (2 * search->held[m]++ + 1) +
                           search->cost[partition][m] + cheapest(search, partition + 1);
            search->held[m]--;
            best = MIN(best, cost);
        }
    }
    return best == INT32_MAX ? cheapest(search, partition + 1) : best;
}

static int64_t moves_by_search(const Recount *recount, const AbGroup *group)
{
    assert_true(group->member_count <= MAX_TINY && group->partition_count <= MAX_TINY);
    Search search = {.members = group->member_count, .partitions = group->partition_count};
    for (int32_t p = 0; p < search.partitions; p++) {
        for (int32_t m = 0; m < search.members; m++) {
            search.cost[p][m] =
                ab_subscribes(group, m, ab_topic_of(group, p)) ? is_move(recount, group, p, m) : -1;
        }
    }
    return cheapest(&search, 0) % (MAX_TINY + 1);
}

static void count_call(const AbAssignor *assignor, const AbCall *call, RunStatus status,
                       G_GNUC_UNUSED const char *reason, void *data)
{
    assert_int_equal(status, RUN_OK);
    Recount *recount = data;
    const AbGroup *group = call->group;
    if (!recount->mid_rebalance) {
        recount->counted.moved_min += recount->exhaustive ? moves_by_search(recount, group)
                                                          : moves_to_optimal(recount, *group);
    }
    recount->counted.rebalances++;
    recount->mid_rebalance = false;
    for (int32_t p = 0; p < group->partition_count; p++) {
        bool held = group->claimant[p] != AB_NOBODY;
        bool taken = held && call->owner[p] != group->claimant[p];
        recount->counted.revoked += assignor->protocol == AB_EAGER ? held : taken;
        recount->mid_rebalance |= taken && assignor->protocol == AB_COOPERATIVE;
        recount->counted.moved += is_move(recount, group, p, call->owner[p]);
        if (call->owner[p] != AB_NOBODY) {
            *last_owner(recount, group, p) = worker_of(recount, group, call->owner[p]);
        }
    }
}

static void forget_history(G_GNUC_UNUSED const Layout *layout, void *data)
{
    ((Recount *)data)->counted = (Outcome){0};
}

/* A settled group has no partition in transit, and it is the one that the calls described. */
static void check_settled(const Layout *layout, void *data)
{
    const AbGroup *group = &layout->group;
    for (int32_t p = 0; p < group->partition_count; p++) {
        int32_t member = group->claimant[p];
        if (member != AB_NOBODY) {
            assert_int_equal(layout->seats[member].worker, *last_owner(data, group, p));
        }
        for (int32_t m = 0; member == AB_NOBODY && m < group->member_count; m++) {
            assert_false(ab_subscribes(group, m, ab_topic_of(group, p)));
        }
    }
}

/* Every id that the event can give a member. */
static GHashTable *workers_by_id(const Scenario *scenario, const Event *event, AbProtocol protocol)
{
    g_autoptr(Script) script = script_new();
    script_write(script, scenario, event);
    g_autoptr(Workload) workload = workload_new(scenario, 1);
    g_autoptr(GStringChunk) names = g_string_chunk_new(1000);
    Registrar registrar = {workload, protocol, identity_key(scenario), names, scenario->is_static};
    GHashTable *workers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t life = 0; life < (int32_t)script->steps->len; life++) {
        const Step *step = script_step(script, life);
        for (int32_t i = 0; i < step->count * scenario->concurrency; i++) {
            Seat seat = {script_actors(script, step)[i % step->count], i / step->count};
            char *id = g_strdup(identity_new_member(&registrar, seat, 0, life).id);
            assert_true(g_hash_table_insert(workers, id, GINT_TO_POINTER(seat.worker)));
        }
    }
    return workers;
}

static Outcome run_and_recount(const Scenario *scenario, const AbAssignor *assignor,
                               const Event *event, bool exhaustive)
{
    g_autoptr(GHashTable) workers = workers_by_id(scenario, event, assignor->protocol);
    g_autoptr(GHashTable) topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Recount recount = {.workers = workers, .topics = topics, .exhaustive = exhaustive};
    g_autoptr(Simulator) simulator =
        simulator_new(&(Leader){.watch = count_call, .watch_data = &recount});
    simulator_load(simulator, scenario, assignor);
    Outcome outcome = simulator_run(
        simulator, event,
        &(Observer){.before = forget_history, .after = check_settled, .data = &recount});
    const Outcome *counted = &recount.counted;
    if (outcome.moved != counted->moved || outcome.moved_min != counted->moved_min ||
        outcome.revoked != counted->revoked || outcome.rebalances != counted->rebalances) {
        fail_msg("%s, %d consumers, %s, %s, seed %d: moved %d (%d), moved_min %d (%d), "
                 "revoked %d (%d), rebalances %d (%d)",
                 scenario->shape->name, scenario->consumers, assignor->name, event->name,
                 (int)scenario->seed, (int)outcome.moved, (int)counted->moved,
                 (int)outcome.moved_min, (int)counted->moved_min, (int)outcome.revoked,
                 (int)counted->revoked, (int)outcome.rebalances, (int)counted->rebalances);
    }
    return outcome;
}

/* The first target of such a step is never reached, so the calls do not tell what happened. */
static bool has_ghosts(const Scenario *scenario, const AbAssignor *assignor, const Event *event)
{
    return assignor->protocol == AB_KIP848 && !scenario->is_static &&
           strstr(event->name, "crash-restart");
}

/* One simulator also runs everything in turn, as a sweep's does: what it keeps must not matter. */
static void recount_sweep(const Config *config, bool exhaustive)
{
    g_autoptr(Simulator) shared = simulator_new(&(Leader){0});
    int64_t moved = 0;
    for (int64_t number = 0; number < (int64_t)config_family_count(config); number++) {
        Family family = grid_family(config, number);
        const AbAssignor *assignor = family.spec->assignor;
        family.scenario.seed = number;
        simulator_load(shared, &family.scenario, assignor);
        for (guint e = 0; e < config->events->len; e++) {
            const Event *event = grid_event(config, e);
            if (grid_obstacle(&family.scenario, event)) {
                continue;
            }
            Outcome reused = simulator_run(shared, event, NULL);
            assert_int_equal(reused.status, RUN_OK);
            if (!has_ghosts(&family.scenario, assignor, event)) {
                Outcome fresh = run_and_recount(&family.scenario, assignor, event, exhaustive);
                assert_true(reused.moved == fresh.moved && reused.moved_min == fresh.moved_min &&
                            reused.revoked == fresh.revoked &&
                            reused.after.max == fresh.after.max &&
                            reused.after.topic_spread == fresh.after.topic_spread);
                /* Only a restart makes optimal forget a last owner that is still there. */
                assert_true(strcmp(assignor->name, "optimal") != 0 ||
                            strstr(event->name, "restart") || exhaustive ||
                            fresh.moved == fresh.moved_min);
                moved += fresh.moved;
            }
        }
    }
    assert_true(moved > 0);
}

static void every_event_adds_up(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        "shapes:\n"
        "  same: 4x1..12\n"
        "  buckets: {topics: 5x1..9, subscriptions: buckets:3}\n"
        "  random: {topics: 5x1..9, subscriptions: random:40%%}\n"
        "  racks: {topics: 3x6, racks: {count: 3, replicas: 1}}\n"
        "consumers: [1, 2, 3, 5, 9]\n"
        "membership: [dynamic, static]\n"
        "events: [start, staggered-start, rebalance, join, join:3, leave, crash:40%%,\n"
        "  crash-restart:2, restart-all, cold-restart, rolling-restart, rolling-restart:2,\n"
        "  surge-restart, surge-restart:2, add-partitions:3, add-topic:5,\n"
        "  staggered-start then crash, crash then join:2, add-topic:2 then rolling-restart,\n"
        "  surge-restart then add-partitions:1 then leave, rolling-restart then join]\n");
    recount_sweep(config, false);
}

/* Groups in which the short cut of direct moves often applies, and often just fails to. */
static void moved_min_is_optimal_in_larger_mixed_groups(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("shapes:\n"
                  "  sparse: {topics: 8x2..9, subscriptions: random:30%%}\n"
                  "  dense: {topics: 6x12, subscriptions: random:70%%}\n"
                  "consumers: [7, 12, 18, 25]\n"
                  "events: [staggered-start, join:3, crash:3, rolling-restart, add-topic:9]\n");
    recount_sweep(config, false);
}

static void no_assignment_as_balanced_moves_fewer_than_moved_min(G_GNUC_UNUSED void **state)
{
    for (int concurrency = 1; concurrency <= 2; concurrency++) {
        g_autoptr(Config) config =
            config_of("shapes:\n"
                      "  same: 2x1..3\n"
                      "  random: {topics: 3x1..2, subscriptions: random:60%%}\n"
                      "consumers: 1..%d\n"
                      "concurrency: %d\n"
                      "events: [staggered-start, join, crash, restart-all, rolling-restart]\n",
                      4 / concurrency, concurrency);
        recount_sweep(config, true);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_adds_up),
        cmocka_unit_test(moved_min_is_optimal_in_larger_mixed_groups),
        cmocka_unit_test(no_assignment_as_balanced_moves_fewer_than_moved_min),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
