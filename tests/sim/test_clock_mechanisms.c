/* What requests, fetching, clients and orchestrators add to the clock's basic rules. */
#include "support/simulating.h"

enum {
    SEEDS = 40,
};

#define QUIET "shapes: 1x12\nconsumers: 3\n"
/* Each of the three has 40 records a second, and the records themselves take no time. */
#define BUSY "shapes: {s: {topics: 1x12, traffic: 120}}\nconsumers: 3\nthroughput: 1e9\n"
#define RACKED "shapes: {s: {topics: 1x12, racks: {count: 3, replicas: 3}}}\nconsumers: 3\n"
#define TEN_SECOND_BATCHES "batch_overhead_s: 10, batch_jitter: 0, max.poll.records: 9999"

typedef struct {
    int failures;
    double pause;
    double duration;
    double lag;
    double rebalances;
    double revoked;
    double reprocessed;
    double evictions;
} Means;

/* The assignors are the built-ins, whichever client's steps the members take. */
static Means run_as(const char *client, const char *group, const char *assignor, const char *event,
                    const char *settings)
{
    g_autoptr(Config) config = config_of("%sassignors: %s\nevents: '%s'\nsettings: {%s}\n", group,
                                         assignor, event, settings);
    g_array_index(config->settings, Settings, 0).client = client_named(client);
    Means means = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        Outcome outcome = simulate(config, seed);
        means.failures += outcome.status != RUN_OK;
        means.pause += outcome.timing.paused_partition_s / SEEDS;
        means.duration += outcome.timing.duration_s / SEEDS;
        means.lag += outcome.timing.peak_lag / SEEDS;
        means.rebalances += (double)outcome.rebalances / SEEDS;
        means.revoked += (double)outcome.revoked / SEEDS;
        means.reprocessed += outcome.timing.reprocessed / SEEDS;
        means.evictions += (double)outcome.timing.evictions / SEEDS;
    }
    return means;
}

static Means run(const char *group, const char *assignor, const char *event, const char *settings)
{
    return run_as("java", group, assignor, event, settings);
}

/* A record waits for its fetch, for its poll and for the end of its batch. */
static void
lag_at_rest_is_three_batches_with_prefetching_and_two_without(G_GNUC_UNUSED void **state)
{
    const char *alone = "shapes: {s: {topics: 1x4, traffic: 40}}\nconsumers: 1\nthroughput: 1e9\n";
    assert_near(run(alone, "uniform", "rebalance", TEN_SECOND_BATCHES).lag, 3 * 400, 2);
    assert_near(run_as("librdkafka", alone, "uniform", "rebalance", TEN_SECOND_BATCHES).lag,
                2 * 400, 2);
}

/* The first to hear of the rebalance waits for the last, who is nearly a whole interval behind. */
static void heartbeats_that_have_drifted_stop_a_large_eager_group(G_GNUC_UNUSED void **state)
{
    const char *large = "shapes: 1x144\nconsumers: 72\n";
    assert_near(run(large, "range", "join", "").pause / 144, 1.5, 0.6);
    assert_true(run(large, "range", "join", "stable_s: 0").pause / 144 < 0.2);
}

static void requests_callbacks_and_the_assignor_add_their_time(G_GNUC_UNUSED void **state)
{
    const char *alone = "shapes: 1x12\nconsumers: 1\n";
    assert_near(run(alone, "range", "rebalance", "round_trip_s: 0.1").pause, 12 * 0.3, 1e-6);
    assert_near(run(alone, "range", "rebalance", "round_trip_s: 0, callback_s: 2").pause, 12 * 4,
                1e-6);
    assert_near(run(alone, "range", "rebalance", "round_trip_s: 0, assignor_s: 7").pause, 12 * 7,
                1e-6);
    assert_int_equal(run(QUIET, "range", "join", "assignor_s: 46").failures, SEEDS);
}

static void manual_commits_repeat_nothing_that_was_finished(G_GNUC_UNUSED void **state)
{
    assert_true(run(BUSY, "range", "crash", "").reprocessed > 50);
    assert_near(run(BUSY, "range", "crash", "enable.auto.commit: false").reprocessed, 0, 0);
    assert_near(run(BUSY, "cooperative-sticky", "join", "enable.auto.commit: false").reprocessed, 0,
                0);
}

/* One partition moves, and half of the time it saves a batch of ten seconds. */
static void manual_commits_often_revoke_a_poll_sooner_under_kip848(G_GNUC_UNUSED void **state)
{
    const char *group = "shapes: {s: {topics: 1x2, traffic: 40}}\nconsumers: 1\nthroughput: 1e9\n";
    double automatic = run(group, "uniform", "join", TEN_SECOND_BATCHES).pause;
    double manual =
        run(group, "uniform", "join", TEN_SECOND_BATCHES ", enable.auto.commit: false").pause;
    assert_near(automatic - manual, 5, 2);
}

/* Nothing moves, yet a second's records pile up behind the pause of one batch. */
static void librdkafka_fetches_nothing_for_a_second_after_a_pause(G_GNUC_UNUSED void **state)
{
    const char *alone =
        "shapes: {s: {topics: 1x4, traffic: 1000}}\nconsumers: 1\nthroughput: 1e9\n";
    const char *event = "rebalance";
    Means paused =
        run_as("librdkafka", alone, "cooperative-sticky", event, "batch_overhead_s: 0.05");
    Means unpaused = run_as("librdkafka", alone, "cooperative-sticky", event,
                            "batch_overhead_s: 0.05, rebalance_callback: false");
    assert_near(paused.lag - unpaused.lag, 1000, 150);
}

static void a_new_topic_waits_for_metadata_only_under_a_pattern(G_GNUC_UNUSED void **state)
{
    for (const char *const *assignor = (const char *[]){"range", "uniform", NULL}; *assignor;
         assignor++) {
        assert_near(run(QUIET, *assignor, "add-topic:6", "").duration, 2.5, 2);
        assert_near(run(QUIET, *assignor, "add-topic:6", "subscribe_by: pattern").duration, 150,
                    45);
    }
}

static void note_first_assignment(const TraceEntry *entry, void *time)
{
    if (entry->kind == TRACE_ASSIGNMENT && isnan(*(double *)time)) {
        *(double *)time = entry->time;
    }
}

/* The first static member to restart is the only one that names an assignor. */
static void one_member_naming_range_switches_a_default_group(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("shapes: 2x5\nconsumers: 5\nassignors: uniform\nmembership: static\n"
                  "events: 'switch:server-range'\nsettings: {deploy_gap_s: 1000}\n");
    Family family = grid_family(config, 0);
    g_autoptr(Simulator) simulator = simulator_new(&(Leader){0});
    assignor_spec_load(family.spec, NULL, &family.scenario, simulator);
    double time = NAN;
    simulator_run(simulator, grid_event(config, 0),
                  &(Observer){.tracer = {note_first_assignment, &time}});
    assert_near(time, 20, 1);
}

static void old_clients_and_absent_callbacks_spend_fewer_polls(G_GNUC_UNUSED void **state)
{
    assert_int_equal(run(QUIET, "uniform", "leave",
                         "batch_overhead_s: 160, batch_jitter: 0, client_version: 4.2")
                         .failures,
                     SEEDS);
    assert_int_equal(run(QUIET, "uniform", "leave",
                         "batch_overhead_s: 160, batch_jitter: 0, client_version: 4.1.1")
                         .failures,
                     0);
    double with = run(BUSY, "uniform", "leave", TEN_SECOND_BATCHES).pause;
    double without =
        run(BUSY, "uniform", "leave", TEN_SECOND_BATCHES ", rebalance_callback: false").pause;
    assert_near((with - without) / 4, 10, 1);
}

static void close_options_overrule_the_membership(G_GNUC_UNUSED void **state)
{
    assert_true(run(QUIET "membership: static\n", "range", "leave", "on_close: leave").duration <
                4);
    assert_true(run(QUIET, "range", "leave", "on_close: remain").duration > 42);
}

/* The four orphans wait for a heartbeat. With a callback, all twelve then wait half a batch. */
static void librdkafka_waits_for_a_poll_only_to_serve_a_callback(G_GNUC_UNUSED void **state)
{
    Means bare = run_as("librdkafka", BUSY, "uniform", "leave",
                        TEN_SECOND_BATCHES ", rebalance_callback: false");
    Means served = run_as("librdkafka", BUSY, "uniform", "leave", TEN_SECOND_BATCHES);
    assert_near(bare.pause, 4 * 2.5, 3);
    assert_near(served.pause - bare.pause, 12 * 5, 15);
}

static void cooperative_librdkafka_leaves_only_through_a_callback(G_GNUC_UNUSED void **state)
{
    assert_true(run_as("librdkafka", QUIET, "cooperative-sticky", "leave", "").duration < 4);
    assert_true(
        run_as("librdkafka", QUIET, "cooperative-sticky", "leave", "rebalance_callback: false")
            .duration > 42);
}

static void the_go_clients_have_no_poll_timeout(G_GNUC_UNUSED void **state)
{
    assert_near(run(BUSY, "range", "stall:400", "").evictions, 1, 1e-9);
    assert_near(run_as("sarama", BUSY, "range", "stall:400", "").evictions, 0, 0);
    assert_near(run_as("sarama", BUSY, "range", "stall:400 during join", "").evictions, 1, 0.1);
    assert_near(run_as("franz-go", BUSY, "range", "stall:400 during join", "").evictions, 0, 0);
}

/* Of eight pods, two stop at once and four start, at 20 s; then four stop at 50 s and four start at
 * 70 s; the last two stop at 100 s. */
static void a_rollout_goes_in_waves_and_kills_a_slow_closer(G_GNUC_UNUSED void **state)
{
    Means rolled = run("shapes: 1x24\nconsumers: 8\n", "range", "rollout:25%/25%", "");
    assert_near(rolled.rebalances, 5, 0.2);
    assert_near(rolled.duration, 102, 2);
    assert_near(run(BUSY, "range", "rollout:1/0", TEN_SECOND_BATCHES).reprocessed, 0, 0);
    assert_true(run(BUSY, "range", "rollout:1/0", TEN_SECOND_BATCHES ", grace_s: 1").duration >
                150);
}

static void a_group_moves_to_kip848_or_to_instance_ids_in_one_deploy(G_GNUC_UNUSED void **state)
{
    Means upgraded = run(QUIET, "range", "switch:uniform then join", "");
    assert_int_equal(upgraded.failures, 0);
    assert_near(upgraded.revoked, 3, 1e-9);
    assert_near(run(QUIET, "range", "switch:static", "").rebalances, 6, 1e-9);
    assert_near(run(QUIET, "range", "switch:static then rolling-restart", "").rebalances, 0, 0);
}

static void an_eager_barrier_waits_for_a_member_that_stalls_in_a_deploy(G_GNUC_UNUSED void **state)
{
    const char *event = "stall:1200 during surge-restart";
    const char *settings = "max.poll.interval.ms: 7200000, grace_s: 7200";
    assert_near(run(BUSY, "range", event, settings).pause, 12 * 1200, 1000);
    assert_true(run(BUSY, "uniform", event, settings).pause < 6 * 1200);
}

static void
a_brokers_restart_rebalances_a_rack_aware_classic_group_twice(G_GNUC_UNUSED void **state)
{
    assert_near(run(RACKED, "range", "broker-restart", "").rebalances, 2, 1e-9);
    assert_near(run(RACKED, "range", "broker-restart", "client_version: 4.4").rebalances, 0, 0);
    assert_near(run(RACKED, "uniform", "broker-restart", "").rebalances, 0, 0);
    assert_near(run(QUIET, "range", "broker-restart", "").rebalances, 0, 0);
    g_autoptr(Config) unclocked = config_of(RACKED "assignors: range\nevents: broker-restart\n");
    assert_int_equal(simulate(unclocked, 1).rebalances, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lag_at_rest_is_three_batches_with_prefetching_and_two_without),
        cmocka_unit_test(heartbeats_that_have_drifted_stop_a_large_eager_group),
        cmocka_unit_test(requests_callbacks_and_the_assignor_add_their_time),
        cmocka_unit_test(manual_commits_repeat_nothing_that_was_finished),
        cmocka_unit_test(manual_commits_often_revoke_a_poll_sooner_under_kip848),
        cmocka_unit_test(librdkafka_fetches_nothing_for_a_second_after_a_pause),
        cmocka_unit_test(a_new_topic_waits_for_metadata_only_under_a_pattern),
        cmocka_unit_test(one_member_naming_range_switches_a_default_group),
        cmocka_unit_test(old_clients_and_absent_callbacks_spend_fewer_polls),
        cmocka_unit_test(close_options_overrule_the_membership),
        cmocka_unit_test(librdkafka_waits_for_a_poll_only_to_serve_a_callback),
        cmocka_unit_test(cooperative_librdkafka_leaves_only_through_a_callback),
        cmocka_unit_test(the_go_clients_have_no_poll_timeout),
        cmocka_unit_test(a_rollout_goes_in_waves_and_kills_a_slow_closer),
        cmocka_unit_test(a_group_moves_to_kip848_or_to_instance_ids_in_one_deploy),
        cmocka_unit_test(an_eager_barrier_waits_for_a_member_that_stalls_in_a_deploy),
        cmocka_unit_test(a_brokers_restart_rebalances_a_rack_aware_classic_group_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
