/* Which findings a sweep gets, and which it must not. */
#include "results/manifest.h"
#include "support/report_fixture.h"

static size_t count_findings(const Findings *findings)
{
    return json_array_size(json_object_get(findings, "findings"));
}

static void idle_members_are_quoted_near_the_typical_size(G_GNUC_UNUSED void **state)
{
    fixture_begin("Idle");
    for (int consumers = 2; consumers <= 512; consumers *= 2) {
        fixture_run("consumers=%d|members=%d|assignor=range|idle=%d", consumers, consumers,
                    MAX(0, consumers - 5));
        fixture_run("consumers=%d|members=%d|assignor=roundrobin|idle=0", consumers, consumers);
    }
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "idle-members",
                 "at_fault=range|consumers=32|value=27|rival=roundrobin|rival_value=0");
}

static void nobody_is_blamed_for_what_no_deployable_assignor_avoids(G_GNUC_UNUSED void **state)
{
    fixture_begin("Too many");
    fixture_run("consumers=16|members=16|assignor=range|idle=2|imbalance=2");
    fixture_run("consumers=16|members=16|assignor=sticky|idle=2|imbalance=2");
    fixture_run("consumers=16|members=16|assignor=optimal|idle=1|imbalance=1.07");
    g_autoptr(Findings) findings = fixture_findings();
    assert_int_equal(count_findings(findings), 0);
    assert_non_null(finding_with_id(findings, "assignors-tie"));
}

static void even_totals_can_hide_a_lopsided_topic(G_GNUC_UNUSED void **state)
{
    const char *even = "consumers=2|event=staggered-start|members=2|min=72|max=72|imbalance=1";
    fixture_begin("Checkout");
    fixture_run("%s|assignor=range|topic_spread=0", even);
    fixture_run("%s|assignor=sticky|topic_spread=48", even);
    fixture_run("%s|assignor=cooperative-sticky|topic_spread=48", even);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "lopsided-topic",
                 "at_fault=sticky,cooperative-sticky|value=48|rival=range|event=staggered-start");
    assert_facts(findings, "use-assignor", "assignor=range");
}

static void
a_lopsided_topic_needs_no_rival_nor_equal_totals_in_every_seed(G_GNUC_UNUSED void **state)
{
    const char *key = "consumers=2|members=2|assignor=uniform|imbalance=1";
    fixture_begin("Drawn");
    fixture_run("%s|seed=1|min=100|max=102|topic_spread=10", key);
    fixture_run("%s|seed=2|min=300|max=303|topic_spread=30", key);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "lopsided-topic", "value=20|rival=");
    assert_contains(finding_text(findings, "lopsided-topic", "evidence"), "about 20 ");
}

static void a_rival_that_is_at_fault_elsewhere_is_no_remedy(G_GNUC_UNUSED void **state)
{
    fixture_begin("Both");
    fixture_run("consumers=6|members=6|assignor=range|idle=3");
    fixture_run("consumers=6|members=6|assignor=roundrobin|idle=1");
    fixture_run("consumers=9|members=9|assignor=range|idle=0");
    fixture_run("consumers=9|members=9|assignor=roundrobin|idle=2");
    g_autoptr(Findings) findings = fixture_findings();
    assert_int_equal(count_findings(findings), 1);
    assert_contains(finding_text(findings, "idle-members", "evidence"), "With 6 consumers");
    assert_contains(finding_text(findings, "idle-members", "evidence"), "With 9 consumers");
    assert_lacks(finding_text(findings, "idle-members", "remedy"), "range");
    assert_lacks(finding_text(findings, "idle-members", "remedy"), "roundrobin");
}

static void uneven_totals_hide_nothing(G_GNUC_UNUSED void **state)
{
    fixture_begin("Uneven");
    fixture_run("consumers=3|members=3|assignor=range|min=3|max=9|imbalance=1.8|topic_spread=4");
    fixture_run("consumers=3|members=3|assignor=sticky|min=5|max=5|imbalance=1|topic_spread=1");
    g_autoptr(Findings) findings = fixture_findings();
    assert_null(finding_with_id(findings, "lopsided-topic"));
    assert_facts(findings, "overloaded-member", "at_fault=range|value=1.8|rival_value=1");
}

static void findings_that_pull_both_ways_become_one_verdict(G_GNUC_UNUSED void **state)
{
    const char *crash = "consumers=3|event=crash|members=2|partitions=15|moved_min=5|rebalances=1";
    fixture_begin("Joins");
    for (int seed = 1; seed <= 4; seed++) {
        fixture_run("%s|assignor=sticky|seed=%d|moved=5|copartitioned=%d", crash, seed, seed == 4);
    }
    fixture_run("%s|assignor=range|seed=1|moved=6|copartitioned=1", crash);
    fixture_run("%s|assignor=range|seed=2|moved=9|copartitioned=1", crash);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "use-assignor", "assignor=sticky|moved=5");
    assert_facts(findings, "needless-moves", "at_fault=range|value=7.5|is_trade_off=");
    assert_facts(findings, "copartitioning-lost", "value=0.25|rival=range|is_trade_off=true");
    assert_contains(finding_text(findings, "use-assignor", "remedy"),
                    finding_text(findings, "copartitioning-lost", "remedy"));
}

static void start_does_not_dilute_the_mean_of_moves(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml",
               "shapes: {a: {topics: 3x5}}\nconsumers: 3\nassignors: [roundrobin, sticky]\n"
               "events: [start, crash]\nseeds: 2\n");
    assert_exit(run_tool(NULL, "run c.yaml -o o --no-charts"), 0, NULL);
    g_autoptr(Findings) findings = findings_read("o");
    assert_facts(findings, "use-assignor", "assignor=sticky|moved=5");
}

static void static_members_are_compared_with_dynamic_ones(G_GNUC_UNUSED void **state)
{
    const char *roll = "consumers=20|assignor=sticky|event=rolling-restart|partitions=40";
    fixture_begin("Deploy");
    fixture_run("%s|moved=80|moved_min=80|rebalances=40", roll);
    fixture_run("%s|membership=static|moved=0|moved_min=0|rebalances=0", roll);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "static-saves-rebalances", "value=40|rival=static|rival_value=0");
}

static void slow_calls_and_reads_across_racks_are_found(G_GNUC_UNUSED void **state)
{
    fixture_begin("Slow");
    fixture_run("consumers=9|assignor=range|partitions=90|cross_rack=0|assign_ns=900");
    fixture_run("consumers=9|assignor=go/mine|partitions=90|cross_rack=30|assign_ns=2500000000");
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "cross-rack", "at_fault=go/mine|value=30|rival_value=0");
    assert_facts(findings, "slow-assignment", "at_fault=go/mine|value=2.5e+09");
}

static void a_failure_flatters_nobody_and_costs_others_nothing(G_GNUC_UNUSED void **state)
{
    fixture_begin("Failing");
    fixture_run("consumers=10|assignor=range|moved=10");
    fixture_run("consumers=10|assignor=kafka/sticky|moved=20");
    fixture_run("consumers=100|assignor=range|moved=1000|members=100|idle=0");
    fixture_run("consumers=100|assignor=kafka/sticky|moved=2|members=100|idle=50");
    fixture_run("consumers=100|assignor=kafka/sticky|seed=2|status=timeout");
    g_autofree char *page = fixture_report("--no-charts");
    g_autoptr(Findings) findings = findings_read("results");
    assert_facts(findings, "failed-runs", "runs=1|assignor=kafka/sticky|status=timeout");
    assert_null(finding_with_id(findings, "use-assignor"));
    assert_null(finding_with_id(findings, "idle-members"));
    assert_contains(page, ">505</td>");
    assert_contains(page, "<td class=\"number\">11</td><td class=\"failed\">1</td>");
}

static void figures_within_a_percent_tie(G_GNUC_UNUSED void **state)
{
    fixture_begin("Ties");
    fixture_run("consumers=3|assignor=range|imbalance=1.2");
    fixture_run("consumers=3|assignor=sticky|imbalance=1.0712");
    fixture_run("consumers=3|assignor=uniform|imbalance=1.0714");
    fixture_run("consumers=3|assignor=optimal|imbalance=1");
    g_autofree char *page = fixture_report("--no-charts");
    assert_contains(page, ">sticky</td><td class=\"best\">1.07<");
    assert_contains(page, ">uniform</td><td class=\"best\">1.07<");
    assert_contains(page, ">optimal</td><td class=\"number\">1<");
}

static void events_keep_the_configs_order_when_one_is_skipped_at_first(G_GNUC_UNUSED void **state)
{
    fixture_begin("Order");
    fixture_run("consumers=1|assignor=range|event=join|moved=1");
    fixture_run("consumers=2|assignor=range|event=crash|moved=7");
    fixture_run("consumers=2|assignor=range|event=join|moved=3");
    g_autofree char *page = fixture_report("--no-charts");
    assert_true(
        g_regex_match_simple(">crash</td><td[^>]*>7<.*\n.*>join</td><td[^>]*>2<", page, 0, 0));
}

/* Ten partitions, so a pause of 100 is 10 s for each. */
static void clocked_run(const char *assignor, const char *membership, const char *event, int pause)
{
    fixture_run("consumers=4|settings=s|partitions=10|assignor=%s|membership=%s|event=%s|"
                "paused_partition_s=%d",
                assignor, membership, event, pause);
}

static void
the_least_change_wins_among_pauses_that_the_model_cannot_part(G_GNUC_UNUSED void **state)
{
    fixture_begin("Deploy");
    clocked_run("range", "dynamic", "rolling-restart", 1000);
    clocked_run("uniform", "dynamic", "rolling-restart", 300);
    clocked_run("range", "static", "rolling-restart", 102);
    clocked_run("uniform", "static", "rolling-restart", 100);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "change-setup", "assignor=range|membership=static|pause_before_s=100");
}

static void a_gain_of_milliseconds_names_no_winner(G_GNUC_UNUSED void **state)
{
    fixture_begin("Join");
    clocked_run("uniform", "dynamic", "join", 2);
    clocked_run("range", "dynamic", "join", 1);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "keep-setup", "assignor=uniform");
    assert_int_equal(count_findings(findings), 0);
}

static void
membership_that_helps_one_event_and_hurts_another_is_one_finding(G_GNUC_UNUSED void **state)
{
    fixture_begin("Both");
    clocked_run("range", "dynamic", "rolling-restart", 1000);
    clocked_run("range", "dynamic", "leave", 30);
    clocked_run("range", "static", "rolling-restart", 100);
    clocked_run("range", "static", "leave", 450);
    g_autoptr(Findings) findings = fixture_findings();
    assert_int_equal(count_findings(findings), 1);
    assert_facts(findings, "membership-pause", "at_fault=dynamic,static");
    assert_facts(findings, "change-setup", "membership=static|pause_s=55");
}

static Findings *findings_of_timed_groups(int largest)
{
    fixture_begin("Timed");
    g_autoptr(Manifest) manifest = manifest_read("results", NULL);
    g_free(manifest->timing);
    manifest->timing = g_strdup("alone");
    assert_true(manifest_write(manifest, "results", NULL));
    for (int n = 10; n <= largest; n *= 10) {
        fixture_run("consumers=%d|assignor=range|assign_ns=%d", n, 7 * n);
        fixture_run("consumers=%d|assignor=kafka/sticky|assign_ns=%d", n, n * n / 100);
    }
    return fixture_findings();
}

static void a_runtime_study_is_judged_at_its_largest_group(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings = findings_of_timed_groups(1000);
    assert_facts(findings, "runtime", "slowest=kafka/sticky|fastest=range|fastest_ns=7000");
}

static void the_runtime_of_a_small_group_is_not_the_verdict(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings = findings_of_timed_groups(10);
    assert_null(finding_with_id(findings, "runtime"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(idle_members_are_quoted_near_the_typical_size),
        scratch_test(nobody_is_blamed_for_what_no_deployable_assignor_avoids),
        scratch_test(even_totals_can_hide_a_lopsided_topic),
        scratch_test(a_lopsided_topic_needs_no_rival_nor_equal_totals_in_every_seed),
        scratch_test(a_rival_that_is_at_fault_elsewhere_is_no_remedy),
        scratch_test(uneven_totals_hide_nothing),
        scratch_test(findings_that_pull_both_ways_become_one_verdict),
        scratch_test(start_does_not_dilute_the_mean_of_moves),
        scratch_test(static_members_are_compared_with_dynamic_ones),
        scratch_test(slow_calls_and_reads_across_racks_are_found),
        scratch_test(a_failure_flatters_nobody_and_costs_others_nothing),
        scratch_test(figures_within_a_percent_tie),
        scratch_test(events_keep_the_configs_order_when_one_is_skipped_at_first),
        scratch_test(the_least_change_wins_among_pauses_that_the_model_cannot_part),
        scratch_test(a_gain_of_milliseconds_names_no_winner),
        scratch_test(membership_that_helps_one_event_and_hurts_another_is_one_finding),
        scratch_test(a_runtime_study_is_judged_at_its_largest_group),
        scratch_test(the_runtime_of_a_small_group_is_not_the_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
