/* The clock's verdicts, their deploys, and the lanes of its timelines. */
#include "support/report_fixture.h"

#define GROUP "shapes: 1x12\nconsumers: 6\nseeds: 2\nsettings: {callback_s: 2}\n"
#define BRIDGE "switch:cooperative-sticky+range"

static Findings *sweep(const char *config)
{
    write_text("c.yaml", config);
    assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts"), 0, NULL);
    return findings_read("out");
}

/* That part of each step, joined by "|". */
static char *steps_of(const Findings *findings, const char *part)
{
    const json_t *shape = json_array_get(json_object_get(findings, "shapes"), 0);
    const json_t *steps = json_object_get(shape, "steps");
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        g_string_append_printf(text, "%s%s", i > 0 ? "|" : "",
                               json_string_value(json_object_get(json_array_get(steps, i), part)));
    }
    return g_string_free(text, FALSE);
}

static void assert_steps(const Findings *findings, const char *part, const char *expected)
{
    g_autofree char *steps = steps_of(findings, part);
    assert_string_equal(steps, expected);
}

static void the_way_round_a_refusal_works_when_it_is_swept(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) refused =
        sweep(GROUP "assignors: range\nevents: switch:cooperative-sticky\n");
    assert_contains(finding_text(refused, "migration-refused", "remedy"),
                    BRIDGE " then switch:cooperative-sticky");
    assert_steps(refused, "id", "assignor-bridge|assignor");

    g_autoptr(Findings) tried =
        sweep(GROUP "assignors: range\nevents: [switch:cooperative-sticky, " BRIDGE ", " BRIDGE
                    " then switch:cooperative-sticky]\n");
    assert_facts(tried, "migrate", "assignor=cooperative-sticky|deploys=2");
    g_autofree char *advised = steps_of(refused, "paste");
    assert_steps(tried, "paste", advised);
}

static void a_migration_keeps_the_joins_that_the_config_has(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep("shapes: 2x12\nconsumers: 6\nseeds: 2\nsettings: {callback_s: 2}\njoins: "
              "true\nassignors: range\nevents: [rollout, switch:uniform]\n");
    assert_steps(findings, "id", "");
}

/* Ten partitions, so a pause of 100 is 10 s for each. */
static void timed(const char *assignor, const char *event, int pause)
{
    fixture_run("consumers=4|settings=s|partitions=10|assignor=%s|event=%s|paused_partition_s=%d",
                assignor, event, pause);
}

static void librdkafka_is_never_told_to_list_both(G_GNUC_UNUSED void **state)
{
    fixture_begin("Refused");
    fixture_run("consumers=4|settings=s|assignor=librdkafka/range|status=inconsistent-protocol|"
                "event=switch:librdkafka/cooperative-sticky");
    g_autoptr(Findings) findings = fixture_findings();
    assert_steps(findings, "paste", "partition.assignment.strategy=cooperative-sticky");
    assert_contains(finding_text(findings, "migration-refused", "remedy"), "cold-restart");
    assert_contains(finding_text(findings, "members-refused", "remedy"), "stop every pod");
}

static void what_a_migration_gains_counts_before_what_it_costs(G_GNUC_UNUSED void **state)
{
    fixture_begin("Gain");
    timed("range", "rolling-restart", 1000);
    timed("range", "switch:static", 50);
    timed("range", "switch:static then rolling-restart", 900);
    timed("range", "switch:uniform", 800);
    timed("range", "switch:uniform then rolling-restart", 200);
    g_autoptr(Findings) findings = fixture_findings();
    assert_facts(findings, "migrate",
                 "assignor=uniform|migration_pause_s=80|pause_s=20|pause_before_s=100");
    g_autofree char *text = steps_of(findings, "text");
    assert_contains(text, "switches the whole group");
}

static void no_migration_wins_within_the_error(G_GNUC_UNUSED void **state)
{
    fixture_begin("Tie");
    timed("range", "switch:static", 100);
    timed("range", "switch:uniform", 80);
    g_autoptr(Findings) tie = fixture_findings();
    assert_facts(tie, "migrations-tie", "membership=static");

    fixture_begin("No gain");
    timed("range", "crash", 100);
    timed("range", "switch:uniform", 80);
    timed("range", "switch:uniform then crash", 80);
    g_autoptr(Findings) idle = fixture_findings();
    assert_facts(idle, "migration-gains-nothing", "pause_s=8|pause_before_s=10");
}

static void a_migration_that_parts_joined_topics_says_so(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep("shapes: 2x12\nconsumers: 6\nseeds: 2\nsettings: {callback_s: 2}\n"
              "assignors: range\nevents: switch:uniform\n");
    assert_contains(finding_text(findings, "migrate", "remedy"), "joins topics by partition");
    assert_null(finding_with_id(findings, "copartitioning-lost")); /* It would blame range. */
}

static void a_shorter_pause_comes_with_lines_to_paste(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep("shapes: 1x12\nconsumers: 3\nseeds: 2\nassignors: range\nevents: crash\n"
              "settings: {now: default, short: {session.timeout.ms: 6000, "
              "group.consumer.heartbeat.interval.ms: 6000, enable.auto.commit: false}}\n");
    assert_facts(findings, "change-setup", "settings=short");
    assert_steps(findings, "paste", "session.timeout.ms=6000\nenable.auto.commit=false");
    assert_null(finding_with_id(findings, "client-not-checked"));
}

static void a_client_that_no_broker_has_seen_is_named(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings = sweep(GROUP "client: sarama\nassignors: range\nevents: join\n");
    assert_facts(findings, "client-not-checked", "client=sarama");
}

static void a_broker_restart_is_blamed_only_where_it_rebalances(G_GNUC_UNUSED void **state)
{
    g_autoptr(Findings) findings =
        sweep("shapes: {s: {topics: 1x12, racks: {count: 3, replicas: 3}}}\nconsumers: 3\n"
              "seeds: 2\nassignors: [range, uniform]\nevents: broker-restart\n");
    assert_facts(findings, "broker-restart-rebalances", "at_fault=range|value=2");
}

/* The members of the timeline that have a row of that kind. */
static int members_that(const char *what)
{
    g_autoptr(Finished) count =
        run_shell("grep -o ',%s,[^,][^,]*,' out/timeline.csv | sort -u | wc -l", what);
    return (int)g_ascii_strtoll(count->out, NULL, 10);
}

static void a_large_surge_shows_replacements_and_no_outage(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "shapes: 1x80\nconsumers: [4, 80]\nseeds: 1\nsettings: default\n"
                         "current: {consumers: 80, assignor: uniform}\nassignors: uniform\n"
                         "events: surge-restart:25%\n");
    assert_exit(run_tool(NULL, "run c.yaml -o out"), 0, NULL);
    assert_int_equal(members_that("close"), 32);
    assert_int_equal(members_that("start"), 32);
    g_autoptr(Finished) script = run_shell("cat out/charts/*timeline*.gp");
    assert_contains(script->out, "uniform (today)");
    g_autoptr(Finished) data = run_shell("cat out/charts/*timeline*.csv");
    assert_contains(data->out, "paused");
    assert_lacks(data->out, "down");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_migration_keeps_the_joins_that_the_config_has),
        scratch_test(the_way_round_a_refusal_works_when_it_is_swept),
        scratch_test(librdkafka_is_never_told_to_list_both),
        scratch_test(what_a_migration_gains_counts_before_what_it_costs),
        scratch_test(no_migration_wins_within_the_error),
        scratch_test(a_migration_that_parts_joined_topics_says_so),
        scratch_test(a_shorter_pause_comes_with_lines_to_paste),
        scratch_test(a_client_that_no_broker_has_seen_is_named),
        scratch_test(a_broker_restart_is_blamed_only_where_it_rebalances),
        scratch_test(a_large_surge_shows_replacements_and_no_outage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
