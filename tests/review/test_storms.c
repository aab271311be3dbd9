/* Advice on deploys, judged by following it. */
#include "support/findings.h"
#include "support/simulating.h"

#define ORDERS "shapes: {a: {topics: {orders: 40}, traffic: 400}}\nthroughput: 35\nseeds: 2\n"

static Findings *sweep(const char *config)
{
    write_text("c.yaml", config);
    assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts"), 0, NULL);
    return findings_read("out");
}

static const char *paste_of(const Findings *findings, const char *id)
{
    const json_t *steps =
        json_object_get(json_array_get(json_object_get(findings, "shapes"), 0), "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        if (g_str_equal(json_string_value(json_object_get(json_array_get(steps, i), "id")), id)) {
            return json_string_value(json_object_get(json_array_get(steps, i), "paste"));
        }
    }
    return "";
}

static void assert_advice_is_calm(void)
{
    g_autofree char *text = read_text("out/advice/a.yaml");
    g_autoptr(Config) advised = config_of("%s", text);
    int upset = 0;
    for (int64_t seed = 901; seed <= 910; seed++) {
        Outcome outcome = simulate(advised, seed);
        upset += outcome.status != RUN_OK || outcome.timing.evictions > 0 ||
                 outcome.timing.paused_partition_s > 1.25 * 30 * outcome.after.partitions;
    }
    assert_true(upset <= 1);
}

static void a_long_pause_leads_and_its_fix_works(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep(ORDERS "current: {consumers: 20, assignor: range}\nconsumers: 20\nassignors: "
                     "range\nevents: rolling-restart\n"
                     "settings: {session.timeout.ms: 10000, deploy_gap_s: 10, callback_s: 4}\n");
    assert_facts(findings, "end-storm", "membership=static|evictions=0");
    assert_string_equal(paste_of(findings, "settings"), "session.timeout.ms=45000");
    assert_lacks(paste_of(findings, "membership"), "${");
    assert_advice_is_calm();
}

static void evictions_get_the_timeout_that_caused_them_and_no_pods(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep("shapes: {a: {topics: {orders: 40}, traffic: 320}}\nthroughput: 30\nseeds: "
              "1\nconsumers: 20\n"
              "current: {consumers: 20}\nassignors: cooperative-sticky\nevents: rolling-restart\n"
              "settings: {session.timeout.ms: 10000, batch_overhead_s: 2}\n");
    assert_facts(findings, "end-storm", "timeout=session.timeout.ms|evictions=0");
    assert_string_equal(paste_of(findings, "pods"), "");
    assert_advice_is_calm();

    g_autoptr(Findings) stalled =
        sweep("shapes: {a: 48}\nconsumers: 24\nassignors: cooperative-sticky\nevents: "
              "stall:400\nsettings: default\nseeds: 2\n");
    assert_facts(stalled, "end-storm", "timeout=max.poll.interval.ms");
    assert_string_equal(paste_of(stalled, "settings"), "max.poll.interval.ms=600000");
}

static void static_members_turn_a_rollout_into_a_stateful_set(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep("shapes: {a: 20}\nconsumers: 5\nassignors: roundrobin\nmembership: [dynamic, "
              "static]\nevents: rollout:1/0\nseeds: 2\n"
              "settings: {restart_s: 10, deploy_gap_s: 5, callback_s: 5}\n");
    assert_facts(findings, "end-storm", "membership=static");
    g_autofree char *advised = read_text("out/advice/a.yaml");
    assert_contains(advised, "events: rolling-restart");
    assert_advice_is_calm();
}

static void random_storms_are_never_made_worse(G_GNUC_UNUSED void **state)
{
    const char *const assignors[] = {"range", "cooperative-sticky", "uniform"};
    const char *const events[] = {"rolling-restart", "rollout", "rollout:1/0", "crash-loop"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    int ended = 0;
    for (int i = 0; i < 12; i++) {
        int pods = g_rand_int_range(random, 8, 20);
        g_autofree char *config =
            g_strdup_printf("shapes: {a: {topics: {t: %d}, traffic: %d}}\nthroughput: 40\nseeds: "
                            "1\nconsumers: %d\ncurrent: {consumers: %d}\n"
                            "assignors: %s\nevents: %s\nsettings: {session.timeout.ms: %d, "
                            "callback_s: %d, restart_s: %d}\n",
                            3 * pods, pods * g_rand_int_range(random, 8, 18), pods, pods,
                            assignors[i % 3], events[i % 4], g_rand_boolean(random) ? 10000 : 45000,
                            g_rand_int_range(random, 2, 9), g_rand_int_range(random, 5, 40));
        g_autoptr(Findings) findings = sweep(config);
        if (finding_with_id(findings, "end-storm")) {
            assert_advice_is_calm();
            ended++;
        }
    }
    assert_true(ended >= 4);
}

static void each_client_gets_lines_that_it_accepts(G_GNUC_UNUSED void **state)
{
    const char *const cases[][3] = {
        {"librdkafka", "session.timeout.ms: 360000",
         "session.timeout.ms=360000\nmax.poll.interval.ms=360000"},
        {"librdkafka", "metadata.max.age.ms: 5000", "topic.metadata.refresh.interval.ms=5000"},
        {"aiokafka", "max.poll.records: 5", "max_poll_records=5,"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *config =
            g_strdup_printf("client: %s\nshapes: 1x6\nconsumers: 2\nassignors: range\nevents: "
                            "restart-all\nseeds: 1\n"
                            "settings: {slow: {restart_s: 200}, new: {restart_s: 1, %s}}\n",
                            cases[i][0], cases[i][1]);
        g_autoptr(Findings) findings = sweep(config);
        assert_string_equal(paste_of(findings, "settings"), cases[i][2]);
    }
}

static Outcome play(const char *client, const char *assignor, const char *events,
                    const char *settings)
{
    g_autoptr(Config) config = config_of(
        "client: %s\nshapes: 1x12\nconsumers: 4\nassignors: %s\nevents: [%s]\nsettings: {%s}",
        client, assignor, events, settings);
    return simulate(config, 1);
}

static void pods_start_and_stop_as_in_kubernetes(G_GNUC_UNUSED void **state)
{
    Timing usual = play("java", "uniform", "rollout:1/0", "restart_s: 20").timing;
    Timing unprobed = play("java", "uniform", "rollout:1/0", "readiness_probe: false").timing;
    Timing patient =
        play("java", "uniform", "rollout:1/0", "readiness_probe: false, min_ready_s: 49").timing;
    assert_true(unprobed.paused_partition_s > 12 * 15 && unprobed.duration_s < 40);
    assert_near(patient.duration_s, usual.duration_s, 6);
    assert_near(play("java", "range", "leave", "pre_stop_s: 10").timing.duration_s, 10 + 1.5, 1.6);

    const char *slow = "batch_overhead_s: 400, max.poll.interval.ms: 9000000, grace_s: ";
    g_autofree char *hasty = g_strconcat(slow, "1", NULL);
    g_autofree char *ample = g_strconcat(slow, "9000", NULL);
    assert_true(play("java", "range", "rolling-restart", hasty).timing.kills > 0);
    assert_int_equal(play("java", "range", "rolling-restart", ample).timing.kills, 0);

    /* Five lives of 30 s and starts of 20 s, and back-offs of 150 s in all. */
    assert_near(
        play("java", "uniform", "crash-loop", "session.timeout.ms: 10000").timing.duration_s,
        4 * 30 + 5 * 20 + 150, 12);
    assert_true(
        play("java", "range", "switch:uniform, rollout:100%/0", "restart_s: 20").timing.duration_s <
        play("java", "range", "switch:uniform", "restart_s: 20").timing.duration_s / 2);
}

static void librdkafka_goes_to_kip848_only_from_an_eager_assignor(G_GNUC_UNUSED void **state)
{
    assert_true(descriptor_blocks_kip848(descriptor_of("librdkafka/cooperative-sticky")));
    assert_false(descriptor_blocks_kip848(descriptor_of("librdkafka/range")));
    write_text("c.yaml",
               "client: librdkafka\nshapes: 1x6\nconsumers: 2\nassignors: "
               "cooperative-sticky\nevents: switch:uniform\nsettings: default\nseeds: 1\n");
    assert_exit(
        run_shell("\"$AB\" run c.yaml -o out --no-charts --external \"librdkafka='$AB' serve\""), 0,
        NULL);
    g_autoptr(Findings) findings = findings_read("out");
    assert_facts(findings, "migration-refused", "assignor=uniform");
}

static void kafkajs_is_evicted_by_a_long_handler(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "client: kafkajs\nshapes: {a: 6}\nconsumers: 3\nassignors: "
                         "roundrobin\nevents: stall:45\nsettings: default\nseeds: 2\n");
    assert_exit(
        run_shell("\"$AB\" run c.yaml -o out --no-charts --external \"kafkajs='$AB' serve\""), 0,
        NULL);
    g_autoptr(Findings) findings = findings_read("out");
    assert_facts(findings, "end-storm",
                 "timeout=session.timeout.ms|evictions_before=1|evictions=0");
    assert_string_equal(paste_of(findings, "settings"), "sessionTimeout: 60000,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_long_pause_leads_and_its_fix_works),
        scratch_test(evictions_get_the_timeout_that_caused_them_and_no_pods),
        scratch_test(static_members_turn_a_rollout_into_a_stateful_set),
        scratch_test(random_storms_are_never_made_worse),
        scratch_test(each_client_gets_lines_that_it_accepts),
        scratch_test(pods_start_and_stop_as_in_kubernetes),
        scratch_test(librdkafka_goes_to_kip848_only_from_an_eager_assignor),
        scratch_test(kafkajs_is_evicted_by_a_long_handler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
