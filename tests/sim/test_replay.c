/* Traffic over time, with and without a scaler, against arithmetic. */
#include "support/simulating.h"

#define EXACT "batch_overhead_s: 0, batch_jitter: 0, max.poll.records: 10"

static Outcome replay(const char *series, const char *rest, const char *settings, int64_t seed)
{
    write_text("day.csv", series);
    g_autoptr(Config) config =
        config_of("shapes: {a: {topics: {t: 4}, traffic: day.csv}}\nthroughput: 100\nevents: "
                  "replay\n%s\nsettings: {%s}",
                  rest, settings);
    Outcome outcome = simulate(config, seed);
    assert_int_equal(outcome.status, RUN_OK);
    return outcome;
}

/* The last record of the burst has 60,000 ahead of it, at 200 a second. A record waits over 100 s
 * from 300 s into the burst, until 500 s after it. */
static void a_burst_builds_the_lag_and_delay_that_arithmetic_gives(G_GNUC_UNUSED void **state)
{
    const char *const assignors[] = {"range", "cooperative-sticky", "uniform"};
    for (size_t i = 0; i < G_N_ELEMENTS(assignors); i++) {
        g_autofree char *rest =
            g_strconcat("consumers: 2\ndelay_target_s: 100\nassignors: ", assignors[i], NULL);
        Outcome outcome = replay("time,t\n0,100\n600,300\n1200,100\n3600,100\n", rest, EXACT, 1);
        assert_near(outcome.timing.peak_lag, 60000, 30);
        assert_near(outcome.replay.worst_delay_s, 300, 0.5);
        assert_near(outcome.replay.over_target_s, 800, 2);
        assert_near(outcome.replay.pod_hours, 2, 1e-9);
        assert_near(outcome.replay.scalings, 0, 0);
        assert_int_equal(outcome.rebalances, 0);
    }
}

static void records_that_are_left_at_the_end_have_waited_too(G_GNUC_UNUSED void **state)
{
    assert_near(
        replay("time,t\n0,0\n100,400\n700,0\n", "consumers: 2", EXACT, 1).replay.worst_delay_s, 300,
        0.5);
    assert_near(
        replay("time,t\n0,50\n100,0\n9000,0\n", "consumers: 2", EXACT, 1).replay.worst_delay_s, 0,
        0.5);
}

static void a_sleeping_group_wakes_after_a_poll_and_a_start(G_GNUC_UNUSED void **state)
{
    for (int64_t seed = 1; seed <= 5; seed++) {
        Outcome outcome = replay("time,t\n0,0\n3000,20\n3600,0\n7200,0\n", "consumers: 1",
                                 EXACT ", restart_s: 40, scaler: {lagThreshold: 100000}", seed);
        /* Up to 30 s for KEDA's poll, 40 for the pod and 3 for the first rebalance. */
        assert_near(outcome.replay.worst_delay_s, 43 + 15, 15.5);
        assert_near(outcome.replay.scalings, 3, 0);
        assert_near(3600 * outcome.replay.pod_hours, 600 + 300 + 15, 50);
        assert_int_equal(outcome.after.members, 0);
    }
}

static void a_target_on_utilisation_follows_the_traffic(G_GNUC_UNUSED void **state)
{
    Outcome outcome = replay(
        "time,t\n0,45\n3600,190\n7200,190\n", "consumers: 1",
        EXACT ", scaler: {targetUtilization: 50, minReplicaCount: 1, maxReplicaCount: 4}", 1);
    assert_near(outcome.replay.pod_hours, 1 + 4, 0.1);
    assert_int_equal(outcome.after.members, 4);
}

static Outcome incident(const char *event, const char *settings)
{
    write_text("day.csv", "time,t\n09:00,100\n10:00,150\n11:00,100\n12:00,100\n");
    g_autoptr(Config) config = config_of(
        "shapes: {a: {topics: {t: 4}, traffic: day.csv, racks: {count: 2, replicas: 2}}}\n"
        "throughput: 100\nconsumers: 4\ndelay_target_s: 60\nassignors: range\nevents: %s\n"
        "settings: {" EXACT ", restart_s: 90, %s}",
        event, settings);
    Outcome outcome = simulate(config, 1);
    assert_int_equal(outcome.status, RUN_OK);
    return outcome;
}

/* 300 s of 150 records a second then drain at 250 a second. */
static double pod_hours_under(const char *day, const char *trigger)
{
    g_autofree char *series =
        g_strdup_printf("time,t\n%sT00:00:00Z,10\n%sT12:00:00Z,10\n", day, day);
    write_text("day.csv", series);
    g_autoptr(Config) config =
        config_of("shapes: {a: {topics: {t: 4}, traffic: day.csv}}\nconsumers: 1\nthroughput: 100\n"
                  "assignors: range\nevents: replay\nsettings: {scaler: {minReplicaCount: 1, "
                  "triggers: [%s]}}",
                  trigger);
    return simulate(config, 1).replay.pod_hours;
}

/* The replay lasts 12 hours from midnight UTC, which is 09:00 in Tokyo. */
static void cron_and_prometheus_triggers_set_the_pods(G_GNUC_UNUSED void **state)
{
    const char *cron = "{type: cron, metadata: {timezone: Asia/Tokyo, start: 0 8 * * 1-5, "
                       "end: 0 11 * * 1-5, desiredReplicas: 6}}";
    assert_near(pod_hours_under("2026-01-05", cron), 2 * 6 + 10, 0.6);
    assert_near(pod_hours_under("2026-01-04", cron), 12, 0.01);
    assert_near(pod_hours_under("2026-01-04",
                                "{type: prometheus, metadata: {threshold: 1.5, query: "
                                "'sum(rate(kafka_topic_partition_current_offset[2m]))'}}"),
                7 * 12, 1);
}

static void an_outage_stops_the_work_and_not_the_traffic(G_GNUC_UNUSED void **state)
{
    Outcome at_peak = incident("outage:300 during replay", "scaler: none");
    assert_near(at_peak.timing.peak_lag, 300 * 150, 50);
    assert_near(at_peak.replay.worst_delay_s, 300, 1);
    assert_near(at_peak.replay.worst_delay_at, 3600 + 300, 1);
    assert_int_equal(at_peak.rebalances, 0);

    Outcome later = incident("outage:300 at 11:30 during replay", "scaler: none");
    assert_near(later.timing.peak_lag, 300 * 100, 50);
    assert_near(later.replay.worst_delay_at, 2.5 * 3600 + 300, 1);

    Outcome alone = incident("outage:300", "scaler: none");
    assert_near(alone.timing.peak_lag, 300 * 150, 50);
    assert_near(alone.timing.duration_s, 300, 1e-6);
    assert_near(alone.timing.drain_s, 300 * 150 / 250.0, 2);
}

static void a_deployment_replaces_what_an_incident_takes(G_GNUC_UNUSED void **state)
{
    /* The lost pods' partitions wait for their sessions to end. */
    Outcome zone = incident("zone-loss at 10:30 during replay", "scaler: none");
    assert_near(zone.replay.worst_delay_s, 45 + 2.5, 6);
    assert_int_equal(zone.after.members, 4);

    /* Each old pod stays until its replacement has run for deploy_gap_s. */
    Outcome surge = incident("rollout:1/0 during replay", "deploy_gap_s: 10");
    assert_near(3600 * (surge.replay.pod_hours - 12), 4 * (90 + 10), 5);
    assert_int_equal(surge.rebalances, 8);
    assert_int_equal(surge.after.members, 4);

    Outcome rolling = incident("rolling-restart:2 during replay", "scaler: none");
    assert_near(rolling.replay.pod_hours, 12, 1e-9);
    assert_in_range(rolling.rebalances, 4, 8);

    const char *const others[] = {"rollout", "surge-restart", "restart-all", "crash:50%",
                                  "stall:400"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *event = g_strconcat(others[i], " at 10:58 during replay", NULL);
        Outcome scaled = incident(event, "scaler: {lagThreshold: 200, minReplicaCount: 1}");
        assert_true(scaled.replay.worst_delay_s < 450);
    }
}

static void check_balance(const TraceEntry *entry, void *ends)
{
    assert_near(entry->produced, entry->consumed + entry->lag, 0.01 + 1e-7 * entry->produced);
    *(int *)ends += entry->kind == TRACE_END;
}

/* The lag at the end is counted from the offsets, so it checks the running sums. */
static void no_record_is_lost_however_the_group_is_scaled(G_GNUC_UNUSED void **state)
{
    write_text("day.csv",
               "time,a,b\n0,40,5\n200,500,90\n500,0,0\n900,250,0\n1200,30,200\n1500,0,0\n");
    g_autoptr(Config) config = config_of(
        "shapes: {s: {topics: {a: 9, b: 3}, traffic: day.csv, throughput: {a: 100, b: 60}}}\n"
        "consumers: 2\nconcurrency: 2\nevents: replay\nmembership: [dynamic, static]\n"
        "assignors: [range, cooperative-sticky, uniform]\nsettings:\n"
        "  eager: {restart_s: 3, scaler: {lagThreshold: 400, cooldownPeriod: 30, maxReplicaCount: "
        "7,"
        " behavior: {scaleDown: {stabilizationWindowSeconds: 0}}}}\n"
        "  evicting: {max.poll.interval.ms: 12000, scaler: {lagThreshold: 2000, maxReplicaCount: "
        "7}}");
    g_autoptr(Simulator) simulator = simulator_new(&(Leader){0});
    int64_t evictions = 0;
    for (int64_t number = 0; number < 3 * (int64_t)config_family_count(config); number++) {
        Family family = grid_family(config, number / 3);
        family.scenario.seed += number % 3;
        int ends = 0;
        assignor_spec_load(family.spec, NULL, &family.scenario, simulator);
        Outcome outcome = simulator_run(simulator, grid_event(config, 0),
                                        &(Observer){.tracer = {check_balance, &ends}});
        assert_int_equal(outcome.status, RUN_OK);
        assert_int_equal(ends, 1);
        assert_true(outcome.replay.scalings > 2 && outcome.replay.pod_hours <= 7 * 1500.0 / 3600);
        evictions += outcome.timing.evictions;
    }
    assert_true(evictions > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_burst_builds_the_lag_and_delay_that_arithmetic_gives),
        scratch_test(records_that_are_left_at_the_end_have_waited_too),
        scratch_test(a_sleeping_group_wakes_after_a_poll_and_a_start),
        scratch_test(a_target_on_utilisation_follows_the_traffic),
        scratch_test(cron_and_prometheus_triggers_set_the_pods),
        scratch_test(an_outage_stops_the_work_and_not_the_traffic),
        scratch_test(a_deployment_replaces_what_an_incident_takes),
        scratch_test(no_record_is_lost_however_the_group_is_scaled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
