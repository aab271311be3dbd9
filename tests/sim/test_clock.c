/* The clock's rules, each on a group small enough to work out by hand. Requests take no time
 * and heartbeats keep step; test_clock_mechanisms.c has what those add. */
#include "support/simulating.h"

#define assert_between(value, low, high)                                                           \
    assert_near(value, ((low) + (high)) / 2.0, ((high) - (low)) / 2.0)

enum {
    SEEDS = 40,
};

/* Three consumers hold four partitions each. */
#define QUIET "shapes: 1x12\nconsumers: 3\n"
#define BUSY "shapes: {s: {topics: 1x12, traffic: 120}}\nconsumers: 3\nthroughput: 100\n"

static Outcome run_seed(const char *group, const char *assignor, const char *event,
                        const char *settings, int64_t seed)
{
    g_autoptr(Config) config = config_of(
        "%sassignors: %s\nevents: '%s'\nsettings: {round_trip_s: 0, heartbeat_drift_s: 0, %s}\n",
        group, assignor, event, settings);
    return simulate(config, seed);
}

static Outcome run(const char *group, const char *assignor, const char *event, const char *settings)
{
    Outcome outcome = run_seed(group, assignor, event, settings, 1);
    assert_int_equal(outcome.status, RUN_OK);
    return outcome;
}

static void an_empty_group_waits_the_initial_delay(G_GNUC_UNUSED void **state)
{
    Outcome alone = run("shapes: 1x12\nconsumers: 1\n", "range", "start", "");
    assert_near(alone.timing.duration_s, 3, 1e-9);
    assert_near(alone.timing.paused_partition_s, 36, 1e-9);
    Outcome three = run(QUIET, "range", "start", "");
    assert_near(three.timing.duration_s, 6, 1e-9);
    assert_int_equal(three.rebalances, 1);
    assert_true(isnan(three.timing.peak_lag) && isnan(three.timing.drain_s) &&
                isnan(three.timing.reprocessed));
    assert_near(run("shapes: 1x12\nconsumers: 1\n", "uniform", "start", "").timing.duration_s, 0,
                1e-9);
}

static void a_crash_waits_out_the_session_and_a_leave_does_not(G_GNUC_UNUSED void **state)
{
    const char *settings = "session.timeout.ms: 10000, batch_overhead_s: 0";
    for (int seed = 0; seed < SEEDS; seed++) {
        Timing crash = run_seed(QUIET, "range", "crash", settings, seed).timing;
        assert_between(crash.duration_s, 9, 12.1);
        assert_near(crash.paused_partition_s, 4 * crash.duration_s, 0.1);
        assert_between(run_seed(QUIET, "range", "leave", settings, seed).timing.duration_s, 0, 3.1);
        assert_between(run_seed(QUIET "membership: static\n", "range", "leave", settings, seed)
                           .timing.duration_s,
                       9, 12.1);
        assert_between(run_seed(QUIET, "uniform", "crash", settings, seed).timing.duration_s, 40,
                       50.1);
    }
}

static void a_quick_replacement_holds_everyone_at_the_barrier(G_GNUC_UNUSED void **state)
{
    Outcome eager = run(QUIET, "range", "crash-restart", "restart_s: 5");
    assert_int_equal(eager.rebalances, 1);
    assert_between(eager.timing.paused_partition_s, 4 * 42 + 8 * 34, 4 * 45 + 8 * 40);
    Outcome cooperative = run(QUIET, "cooperative-sticky", "crash-restart", "restart_s: 5");
    assert_between(cooperative.timing.paused_partition_s, 4 * 42, 4 * 46);
    Outcome dropped =
        run(QUIET, "range", "crash-restart", "restart_s: 5, max.poll.interval.ms: 10000");
    assert_near(dropped.timing.duration_s, 15, 1e-9);
}

static void static_members_restart_freely_inside_the_session(G_GNUC_UNUSED void **state)
{
    for (const char *const *assignor =
             (const char *[]){"range", "cooperative-sticky", "uniform", NULL};
         *assignor; assignor++) {
        Outcome quick = run(QUIET "membership: static\n", *assignor, "rolling-restart", "");
        assert_int_equal(quick.rebalances, 0);
        assert_near(quick.timing.paused_partition_s, 12 * 20, 1e-6);
        assert_near(quick.timing.duration_s, 3 * 20 + 2 * 30, 0.5);
        Outcome slow =
            run(QUIET "membership: static\n", *assignor, "rolling-restart", "restart_s: 60");
        assert_true(slow.rebalances >= 6);
    }
}

static void kip848_refuses_a_crashed_static_members_replacement(G_GNUC_UNUSED void **state)
{
    Outcome outcome = run(QUIET "membership: static\n", "uniform", "crash-restart", "");
    assert_int_equal(outcome.rebalances, 2);
    assert_between(outcome.timing.duration_s, 60, 71); /* It tries at 20, 40 and 60 s. */
}

static void a_leave_and_a_join_close_together_share_a_rebalance(G_GNUC_UNUSED void **state)
{
    assert_int_equal(run(QUIET, "range", "rolling-restart", "").rebalances, 6);
    assert_int_equal(run(QUIET, "range", "rolling-restart", "restart_s: 0").rebalances, 3);
}

static void only_the_classic_leader_waits_for_metadata(G_GNUC_UNUSED void **state)
{
    double mean = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        mean += run_seed(QUIET, "range", "add-partitions:3", "", seed).timing.duration_s / SEEDS;
        assert_between(run_seed(QUIET, "uniform", "add-partitions:3", "", seed).timing.duration_s,
                       0, 5.5);
    }
    assert_near(mean, 150, 45);
}

static void a_stall_evicts_only_past_the_poll_interval(G_GNUC_UNUSED void **state)
{
    const char *settings = "max.poll.interval.ms: 30000";
    Outcome brief = run(BUSY, "range", "stall:29", settings);
    assert_int_equal(brief.rebalances + brief.timing.evictions, 0);
    assert_near(brief.timing.paused_partition_s, 4 * 29, 1e-6);
    assert_near(brief.timing.reprocessed, 0, 0);
    Outcome longer = run(BUSY, "range", "stall:60", settings);
    assert_int_equal(longer.timing.evictions, 1);
    assert_int_equal(longer.rebalances, 2);
    assert_between(longer.timing.reprocessed, 1, 40 * 5.3);
    /* A static member goes a session later, and is back before that. */
    Outcome kept = run(BUSY "membership: static\n", "range", "stall:60", settings);
    assert_int_equal(kept.rebalances, 0);
    assert_true(kept.timing.reprocessed > 0);
}

/* 40 records a second build up for 15 s, then through a prefetched batch of 0.08 s and one of 500,
 * which takes 5.05 s; at rest the group has 25. That leaves 100, and then 205. Batches of 10 take
 * 0.15 s each. */
static void lag_builds_and_drains_at_the_spare_capacity(G_GNUC_UNUSED void **state)
{
    Timing timing = run(BUSY "membership: static\n", "range", "stall:15",
                        "batch_jitter: 0, batch_overhead_s: 0.05")
                        .timing;
    assert_near(timing.peak_lag, 40 * (15 + 0.08 + 5.05) + 25, 12);
    assert_near(timing.drain_s, 0.08 + 5.05 + 1.08 + 2.08, 0.1);
    timing = run(BUSY, "range", "stall:200", "max.poll.records: 10, batch_overhead_s: 0.05").timing;
    assert_near(timing.drain_s, 8000 / (10 / 0.15 - 40), 2);
}

static void a_crash_repeats_what_was_not_committed(G_GNUC_UNUSED void **state)
{
    double mean = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        mean += run_seed(BUSY, "range", "crash", "", seed).timing.reprocessed / SEEDS;
        assert_near(run_seed(BUSY, "range", "rolling-restart", "", seed).timing.reprocessed, 0, 0);
    }
    assert_near(mean, 40 * 5 / 2.0, 25);
}

static void overloaded_survivors_never_drain(G_GNUC_UNUSED void **state)
{
    assert_true(isfinite(run(BUSY, "range", "crash", "").timing.drain_s));
    Outcome outcome = run(BUSY, "range", "crash:2", "");
    assert_true(isinf(outcome.timing.drain_s));
    assert_true(isnan(METRIC_COLUMNS[METRIC_DRAIN_S].value(&outcome)));
}

/* Each of the three has 4,000 records a second. Without overhead, a batch takes 0.2 ms. */
static void lag_drains_just_while_utilisation_is_below_one(G_GNUC_UNUSED void **state)
{
    const char *group =
        "shapes: {s: {topics: 1x12, traffic: 12000}}\nconsumers: 3\nthroughput: 5000\n";
    Outcome brisk = run(group, "range", "stall:10", "max.poll.records: 1, batch_overhead_s: 0");
    assert_near(brisk.utilisation, 0.8, 1e-9);
    assert_near(brisk.timing.drain_s, 40000.0 / (5000 - 4000), 0.1);
    Outcome slowed = run(group, "range", "stall:10", "batch_overhead_s: 0.05");
    assert_near(slowed.utilisation, 1.2, 1e-9);
    assert_true(isinf(slowed.timing.drain_s));
}

/* A usual batch takes 0.1 s, but the full one after a pause takes 5 s. */
static void a_pause_can_feed_a_storm_that_smaller_batches_end(G_GNUC_UNUSED void **state)
{
    assert_int_equal(run(BUSY, "range", "join", "max.poll.interval.ms: 3500").timing.evictions, 0);
    Outcome storm =
        run_seed(BUSY, "range", "crash", "max.poll.interval.ms: 3500, batch_jitter: 0.05", 1);
    assert_int_equal(storm.status, RUN_UNSETTLED);
    Outcome calm = run(BUSY, "range", "crash", "max.poll.interval.ms: 3500, max.poll.records: 100");
    assert_int_equal(calm.timing.evictions, 0);
}

static void the_default_list_runs_range_eagerly(G_GNUC_UNUSED void **state)
{
    Outcome listed = run(QUIET, "range+cooperative-sticky", "join", "");
    Outcome range = run(QUIET, "range", "join", "");
    assert_int_equal(listed.revoked, 12);
    assert_int_equal(listed.moved, range.moved);
    assert_int_equal(run(QUIET, "cooperative-sticky+range", "join", "").revoked, 12);
}

static void cooperative_sticky_is_two_deploys_from_range(G_GNUC_UNUSED void **state)
{
    assert_int_equal(run_seed(QUIET, "range", "switch:cooperative-sticky", "", 1).status,
                     RUN_INCONSISTENT_PROTOCOL);
    const char *two_deploys =
        "switch:cooperative-sticky+range then switch:cooperative-sticky then join";
    assert_int_equal(run(QUIET, "range", two_deploys, "").revoked, 3);
    assert_int_equal(
        run(QUIET, "range+cooperative-sticky", "switch:cooperative-sticky then join", "").revoked,
        3);
}

/* The second of three tips the vote, and no other restart needs a rebalance. */
static void a_static_restart_rebalances_when_the_vote_changes(G_GNUC_UNUSED void **state)
{
    const char *group = QUIET "membership: static\n";
    assert_int_equal(run(group, "range+roundrobin", "switch:roundrobin+range", "").rebalances, 1);
    assert_int_equal(run(group, "range", "switch:range+roundrobin", "").rebalances, 0);
    assert_int_equal(run(group, "uniform", "switch:server-range", "").rebalances, 1);
}

static void count_entry(G_GNUC_UNUSED const TraceEntry *entry, void *count)
{
    ++*(int *)count;
}

/* The trace has an entry for each moment at which anything was done. */
static void waiting_costs_nothing(G_GNUC_UNUSED void **state)
{
    int moments[2] = {0};
    for (int i = 0; i < 2; i++) {
        g_autoptr(Config) config = config_of(BUSY "assignors: range\nevents: rolling-restart\n"
                                                  "settings: {deploy_gap_s: %d}\n",
                                             i ? 86400 : 60);
        Family family = grid_family(config, 0);
        g_autoptr(Simulator) simulator = simulator_new(&(Leader){0});
        assignor_spec_load(family.spec, NULL, &family.scenario, simulator);
        simulator_run(simulator, grid_event(config, 0),
                      &(Observer){.tracer = {count_entry, &moments[i]}});
    }
    assert_in_range(moments[1], 30, 2 * moments[0]);
    assert_true(moments[0] < 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_group_waits_the_initial_delay),
        cmocka_unit_test(a_crash_waits_out_the_session_and_a_leave_does_not),
        cmocka_unit_test(a_quick_replacement_holds_everyone_at_the_barrier),
        cmocka_unit_test(static_members_restart_freely_inside_the_session),
        cmocka_unit_test(kip848_refuses_a_crashed_static_members_replacement),
        cmocka_unit_test(a_leave_and_a_join_close_together_share_a_rebalance),
        cmocka_unit_test(only_the_classic_leader_waits_for_metadata),
        cmocka_unit_test(a_stall_evicts_only_past_the_poll_interval),
        cmocka_unit_test(lag_builds_and_drains_at_the_spare_capacity),
        cmocka_unit_test(a_crash_repeats_what_was_not_committed),
        cmocka_unit_test(overloaded_survivors_never_drain),
        cmocka_unit_test(lag_drains_just_while_utilisation_is_below_one),
        cmocka_unit_test(a_pause_can_feed_a_storm_that_smaller_batches_end),
        cmocka_unit_test(the_default_list_runs_range_eagerly),
        cmocka_unit_test(cooperative_sticky_is_two_deploys_from_range),
        cmocka_unit_test(a_static_restart_rebalances_when_the_vote_changes),
        cmocka_unit_test(waiting_costs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
