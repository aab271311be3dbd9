/* From a config with a replay to a policy that works when it is followed. */
#include "answer/finding.h"
#include "review/autoscaling/autoscaling.h"
#include "support/simulating.h"

#define GROUP                                                                                      \
    "shapes: {a: {topics: {t: 6}, traffic: day.csv}}\nconsumers: 2\nthroughput: 100\nassignors: "  \
    "range\nevents: replay\nseeds: 1\n"

static const char RISE_AND_FALL[] =
    "time,t\n0,60\n1200,150\n1800,280\n2400,450\n3000,150\n3600,60\n5400,60\n";

/* The first answer. */
static json_t *run(const char *series, const char *lines, const char *flags)
{
    g_autofree char *config = g_strconcat(GROUP, lines, NULL);
    write_text("day.csv", series);
    write_text("c.yaml", config);
    assert_exit(run_tool(NULL, "run c.yaml -o out %s", flags), 0, NULL);
    json_auto_t *answers = json_load_file("out/autoscaling.json", 0, NULL);
    assert_int_equal(json_array_size(answers), 1);
    return json_incref(json_array_get(answers, 0));
}

static GPtrArray *findings_of(const json_t *answer, const char *verdict)
{
    GPtrArray *findings = findings_from_json(json_object_get(answer, "findings"));
    assert_string_equal(((Finding *)findings->pdata[0])->id, verdict);
    return findings;
}

static double fact(const GPtrArray *findings, const char *id, const char *key)
{
    assert_non_null(findings_find(findings, finding_kind_named(id)));
    return json_number_value(
        json_object_get(findings_find(findings, finding_kind_named(id))->facts, key));
}

static void the_advised_lines_cure_a_flapping_scaler(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run(RISE_AND_FALL,
            "delay_target_s: 45\nsettings: {scaler: {lagThreshold: 3000, fallback: {}, "
            "behavior: {scaleDown: {stabilizationWindowSeconds: 0}}}}",
            "-j2");
    g_autoptr(GPtrArray) findings = findings_of(answer, "better-policy");
    assert_true(fact(findings, "flapping", "reversals") >= 3);
    assert_non_null(findings_find(findings, finding_kind_named("scaler-not-modelled")));
    assert_true(file_exists("out/charts/a-day.svg") && file_exists("out/charts/a-policies.svg"));
    assert_exit(run_tool(NULL, "report out --no-charts"), 0, NULL);
    g_autofree char *conclusions = read_text("out/findings.json");
    assert_contains(conclusions, "\"better-policy\"");

    write_text("advised.yaml", json_string_value(json_object_get(answer, "paste")));
    g_autoptr(Config) advised = config_of(GROUP "settings: {scaler: advised.yaml}");
    int misses = 0;
    for (int64_t seed = 501; seed <= 520; seed++) {
        ReplayFigures figures = simulate(advised, seed).replay;
        misses += figures.worst_delay_s > 45;
        assert_near(figures.pod_hours / fact(findings, "better-policy", "pod_hours"), 1, 0.15);
    }
    assert_true(misses <= 1);
}

static void a_fixed_count_wins_only_if_it_is_as_safe(G_GNUC_UNUSED void **state)
{
    const char *steady = "time,t\n0,210\n1800,210\n";
    json_auto_t *answer = run(steady, "delay_target_s: 30\nsettings: default", "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "fixed-count-wins");
    assert_string_equal(json_string_value(json_object_get(answer, "paste")),
                        "spec:\n  replicas: 3\n");
    assert_near(fact(findings, "fixed-count-wins", "pod_hours"), 1.5, 1e-6);

    /* Today's scaler would get through a burst, and three fixed pods would not. */
    json_auto_t *scaled =
        run(steady, "delay_target_s: 30\nsettings: {scaler: default}", "--no-charts");
    g_autoptr(GPtrArray) others = findings_of(scaled, "better-policy");
    /* Six partitions on four or five pods still leave two on one. */
    assert_string_equal(
        json_string_value(json_object_get(
            findings_find(others, finding_kind_named("useless-counts"))->facts, "counts")),
        "4 to 5");
}

static double misses_on(const char *config_path, const char *series)
{
    write_text("other.csv", series);
    g_autofree char *text = read_text(config_path);
    g_autoptr(GRegex) traffic = g_regex_new("traffic: \"?\\S+\\.csv\"?", 0, 0, NULL);
    g_autofree char *edited =
        g_regex_replace_literal(traffic, text, -1, 0, "traffic: other.csv", 0, NULL);
    assert_string_not_equal(edited, text);
    g_autoptr(Config) config = config_of("%s", edited);
    int misses = 0;
    for (int64_t seed = 701; seed <= 720; seed++) {
        misses += simulate(config, seed).replay.worst_delay_s > 60;
    }
    return misses;
}

static void the_advice_keeps_todays_maximum_and_margin(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run("time,t\n0,40\n3600,90\n7200,150\n10800,90\n14400,40\n18000,40\n",
            "delay_target_s: 60\nsettings: {scaler: {lagThreshold: 20, minReplicaCount: 2, "
            "maxReplicaCount: 16}}",
            "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "better-policy");
    assert_true(fact(findings, "better-policy", "pod_hours") <
                0.9 * fact(findings, "better-policy", "today_pod_hours"));
    assert_true(fact(findings, "always-at-maximum", "mean_pods") > 5);
    assert_contains(json_string_value(json_object_get(answer, "paste")), "maxReplicaCount: 16\n");
    const json_t *stresses = json_object_get(answer, "stresses");
    assert_true(json_array_size(stresses) >= 4);
    for (size_t s = 0; s < json_array_size(stresses); s++) {
        int today = 0;
        int advised = 0;
        assert_int_equal(json_unpack(json_array_get(stresses, s), "{s{sb} s{sb}}", "today",
                                     "meets_target", &today, "advised", "meets_target", &advised),
                         0);
        assert_true(advised >= today);
    }
    assert_true(misses_on("out/advice/a.yaml",
                          "time,t\n0,50\n3000,130\n5000,310\n6000,60\n9000,60\n") <= 1);
}

static void a_trigger_that_is_not_modelled_withholds_the_verdict(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run(RISE_AND_FALL,
            "delay_target_s: 600\nsettings: {scaler: {minReplicaCount: 1, triggers: [{type: kafka, "
            "metadata: {topic: t}}, {type: rabbitmq, metadata: {value: 5}}]}}",
            "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "no-cost-verdict");
    assert_int_equal(findings->len, 1);
    assert_string_equal(json_string_value(json_object_get(answer, "paste")), "");
}

static void a_wait_of_hours_is_a_problem_even_with_no_target(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer = run("time,t\n0,500\n20000,500\n", "settings: default", "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "no-delay-target");
    assert_int_equal(((Finding *)findings->pdata[0])->level, FINDING_PROBLEM);
}

static void one_spike_does_not_multiply_the_bill(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run("time,t\n0,20\n20000,590\n20120,20\n40000,20\n",
            "delay_target_s: 15\nsettings: {scaler: {lagThreshold: 500, minReplicaCount: 1}}",
            "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "dear-target");
    assert_true(findings->len > 0);
    assert_string_equal(json_string_value(json_object_get(answer, "paste")), "");
}

static void a_hot_partition_defeats_every_policy(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run("time,t-0,t-1,t-2,t-3,t-4,t-5\n0,150,1,1,1,1,1\n600,1,1,1,1,1,1\n1200,1,1,1,1,1,1\n",
            "delay_target_s: 30\nsettings: {batch_overhead_s: 0, scaler: default}", "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "no-policy");
    assert_near(fact(findings, "hot-partition", "utilisation"), 1.5, 1e-6);
    assert_near(fact(findings, "hot-partition", "backlog_s"), 300, 1e-3);
    assert_near(fact(findings, "no-policy", "least_delay_s"), 300, 20);
}

/* Such a pod shows the lag of one short batch, so only a low threshold follows its load. */
static void a_group_that_commits_every_batch_gets_a_low_threshold(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer = run(
        RISE_AND_FALL, "delay_target_s: 45\nsettings: {enable.auto.commit: false}", "--no-charts");
    g_autofree char *tried = json_dumps(json_object_get(answer, "tried"), 0);
    assert_true(g_regex_match_simple("lagThreshold [12]\\d,", tried, 0, 0));
}

static void static_members_are_blamed_for_their_sessions(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run("time,t\n0,30\n1200,30\n",
            "membership: static\nsettings: {scaler: {lagThreshold: 100000, minReplicaCount: 1}}",
            "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "no-delay-target");
    /* The session of 45 s, and up to a heartbeat of 3 s either way. */
    assert_near(fact(findings, "no-delay-target", "today_delay_s"), 45, 4);
    assert_true(fact(findings, "static-scale-down", "dynamic_delay_s") < 4);
}

static void the_setups_of_a_config_are_compared(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer =
        run(RISE_AND_FALL, "settings: {fixed: default, capped: {scaler: {minReplicaCount: 6}}}",
            "--no-charts");
    assert_int_equal(json_array_size(json_object_get(answer, "contenders")), 1);
    g_autofree char *page = read_text("out/report.html");
    assert_true(g_regex_match_simple("settings fixed(<[^>]*>)+2(<[^>]*>)+3(\\.00)?<", page, 0, 0));
    assert_true(g_regex_match_simple("settings capped(<[^>]*>)+2(<[^>]*>)+(8\\.9|9)", page, 0, 0));
}

static void without_a_target_the_configs_own_number_of_seeds_will_do(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer = run(RISE_AND_FALL, "settings: default", "--no-charts");
    const json_t *today = json_array_get(json_object_get(answer, "contenders"), 0);
    assert_int_equal(json_integer_value(json_object_get(today, "seeds")), 1);
}

static void a_damaged_answer_is_refused(G_GNUC_UNUSED void **state)
{
    json_auto_t *answer = run(RISE_AND_FALL, "settings: default", "--no-charts");
    g_autoptr(GPtrArray) findings = findings_of(answer, "no-delay-target");
    assert_near(fact(findings, "no-delay-target", "today_pod_hours"), 3, 1e-6);
    write_text("out/autoscaling.json", "[{}]");
    assert_exit(run_tool(NULL, "report out"), 2, "autoscaling.json is damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_advised_lines_cure_a_flapping_scaler),
        scratch_test(a_fixed_count_wins_only_if_it_is_as_safe),
        scratch_test(the_advice_keeps_todays_maximum_and_margin),
        scratch_test(a_trigger_that_is_not_modelled_withholds_the_verdict),
        scratch_test(a_wait_of_hours_is_a_problem_even_with_no_target),
        scratch_test(one_spike_does_not_multiply_the_bill),
        scratch_test(a_hot_partition_defeats_every_policy),
        scratch_test(a_group_that_commits_every_batch_gets_a_low_threshold),
        scratch_test(static_members_are_blamed_for_their_sessions),
        scratch_test(the_setups_of_a_config_are_compared),
        scratch_test(without_a_target_the_configs_own_number_of_seeds_will_do),
        scratch_test(a_damaged_answer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
