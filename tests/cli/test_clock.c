/* The clock as a user meets it: results, timelines, the report and explain. */
#include <stdio.h>

#include "results/timeline.h"
#include "support/findings.h"
#include "support/harness.h"

#define SMALL                                                                                      \
    "shapes: {s: {topics: 1x12, traffic: 120}}\nthroughput: 100\nseeds: 5\n"                       \
    "assignors: [range, uniform]\nsettings: {'a <b>': {}, quick: {restart_s: 2}}\n"

static void run_config(const char *config, const char *flags)
{
    write_text("c.yaml", config);
    g_autoptr(Finished) run = run_tool(NULL, "run c.yaml -o out %s", flags);
    if (run->status != 0) {
        fail_msg("%s", run->err);
    }
}

static double explained(const char *out, const char *column)
{
    g_autofree char *line = g_strconcat("\n", column, " ", NULL);
    assert_contains(out, line);
    return g_ascii_strtod(strstr(out, line) + strlen(line), NULL);
}

/* With 100 consumers, most members have no rows of their own, and samples carry the curves. */
static void a_timeline_adds_up_to_its_runs_figures(G_GNUC_UNUSED void **state)
{
    for (int consumers = 4; consumers <= 100; consumers += 96) {
        g_autofree char *config = g_strdup_printf(
            "shapes: {s: {topics: 1x200, traffic: 200}}\nthroughput: 100\nseeds: 3\nevents: crash\n"
            "assignors: range\nsettings: {batch_overhead_s: 2}\nconsumers: [%d, 101]\n",
            consumers);
        run_config(config, "--no-charts");
        g_autoptr(GPtrArray) timelines = timelines_read("out", NULL);
        assert_int_equal(timelines->len, 1);
        const Timeline *timeline = timelines->pdata[0];
        double paused = 0;
        double peak = 0;
        for (guint i = 1; i < timeline->moments->len; i++) {
            const Moment *moment = timeline_moment(timeline, i);
            paused += (200 - moment[-1].active) * (moment->time - moment[-1].time);
            peak = fmax(peak, moment->lag);
        }
        g_autoptr(Finished) explain =
            run_tool(NULL, "explain --config c.yaml --event crash --consumers %d --seed %lld",
                     consumers, (long long)timeline->seed);
        assert_near(paused / explained(explain->out, "paused_partition_s"), 1, 0.01);
        assert_near(peak / explained(explain->out, "peak_lag"), 1, 0.01);
    }
}

static void the_report_draws_the_clock_from_results_alone(G_GNUC_UNUSED void **state)
{
    run_config(SMALL "consumers: [2, 3]\nevents: crash\n", "--no-charts");
    assert_int_equal(remove("c.yaml"), 0);
    assert_exit(run_tool(NULL, "report out"), 0, NULL);
    g_autofree char *html = read_text("out/report.html");
    assert_contains(html, "What each event costs");
    assert_contains(html, "Lag never drains");
    assert_contains(html, "Timeline: crash · settings a &lt;b&gt;");
    assert_lacks(html, "a <b>");
    g_autofree char *lanes = read_text("out/charts/s-timeline-crash-quick.csv");
    assert_contains(lanes, "uniform: 1 rebalance (seed ");
    assert_contains(lanes, ",down,");
    g_autofree char *pause = read_text("out/charts/s-pause-crash.gp");
    assert_contains(pause, "partition-seconds");
}

static void a_damaged_timeline_is_refused(G_GNUC_UNUSED void **state)
{
    run_config(SMALL "consumers: 3\nevents: crash\n", "--no-charts");
    g_autofree char *text = read_text("out/timeline.csv");
    const char *const damage[][3] = {
        {",time_s,", ",when,", "timeline.csv:1: expected \"time_s\""},
        {",crash,", ",Crash,", "timeline.csv:3: the key changes here"},
        {",consuming,", ",asleep,", "timeline.csv:2: state"},
        {",0,present,", ",9,present,", "timeline.csv:3: time_s runs backward"}};
    for (size_t i = 0; i < G_N_ELEMENTS(damage); i++) {
        g_autoptr(GString) damaged = g_string_new(text);
        g_string_replace(damaged, damage[i][0], damage[i][1], 1);
        write_text("out/timeline.csv", damaged->str);
        g_autoptr(Finished) report = run_tool(NULL, "report out --no-charts");
        assert_int_equal(report->status, 2);
        assert_contains(report->err, damage[i][2]);
    }
}

static void shards_merge_into_the_same_timeline(G_GNUC_UNUSED void **state)
{
    run_config(SMALL "consumers: 3\nevents: rolling-restart\n", "--no-charts");
    for (int shard = 1; shard <= 2; shard++) {
        assert_exit(run_tool(NULL, "run c.yaml -o part%d --shard %d/2", shard, shard), 0, NULL);
    }
    assert_exit(run_tool(NULL, "merge part1 part2 -o merged --no-charts"), 0, NULL);
    g_autofree char *whole = read_text("out/timeline.csv");
    g_autofree char *merged = read_text("merged/timeline.csv");
    assert_string_equal(whole, merged);
}

static void explain_prints_a_log(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) stall =
        run_tool(NULL, "explain --topics 1x12 --consumers 3 --assignor range "
                       "--event stall:60 --settings max.poll.interval.ms=30000");
    assert_contains(stall->out, "Settings: max.poll.interval.ms=30000\n");
    assert_contains(stall->out, "evicted, losing 4 partitions: its batch overran");
    assert_contains(stall->out, "assignment 2: range\n");
    assert_lacks(stall->out, "lag");

    write_text("c.yaml", SMALL "consumers: 2\n");
    g_autoptr(Finished) crash =
        run_tool(NULL, "explain --config c.yaml --assignor range --event crash --settings quick");
    assert_contains(crash->out, "Settings: restart_s=2\n");
    assert_true(g_regex_match_simple("^drain_s +never$", crash->out, G_REGEX_MULTILINE, 0));
    g_autoptr(Finished) typo =
        run_tool(NULL, "explain --config c.yaml --assignor range --settings quik");
    assert_int_equal(typo->status, 2);
    assert_contains(typo->err, "did you mean \"quick\"");
}

static void explain_takes_a_configs_only_event_and_membership(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "shapes: 1x6\nconsumers: 3\nassignors: range\nsettings: default\n"
                         "membership: static\nevents: [rolling-restart]\n");
    g_autoptr(Finished) bare = run_tool(NULL, "explain --config c.yaml");
    assert_contains(bare->out, "3 static consumers, range, rolling-restart,");
    g_autoptr(Finished) told =
        run_tool(NULL, "explain --config c.yaml --membership dynamic --event crash");
    assert_contains(told->out, "3 dynamic consumers, range, crash,");
}

static void the_log_counts_consumers_and_not_their_attempts(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run =
        run_tool(NULL, "explain --topics 1x6 --consumers 3 --assignor range "
                       "--event switch:cooperative-sticky --settings batch_overhead_s=0.05");
    assert_contains(run->out, "2 consumers refused 5 times");
    assert_contains(run->out, "2 consumers assigned no partitions");
}

/* A full batch of 100 takes 1 s, or 2 s with the overhead. The traffic of 12 partitions is then
 * within 70% of what 2 members clear, or 4. */
static void the_recommendation_allows_for_overhead_and_pause(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "shapes: {s: {topics: 1x12, traffic: 120}}\nthroughput: 100\nseeds: 3\n"
                         "consumers: 1..5\nevents: rebalance\nassignors: [range, uniform]\n"
                         "settings:\n  slow: {max.poll.records: 100, batch_overhead_s: 1}\n"
                         "  quick: {batch_overhead_s: 0}\n");
    g_autoptr(Finished) run = run_tool(NULL, "run c.yaml -o out --no-charts");
    g_autofree char *table = read_text("out/capacity.csv");
    assert_int_equal(run->status, 0);
    assert_true(g_regex_match_simple(",slow,uniform,ok,1,4,", table, 0, 0));
    assert_true(g_regex_match_simple(",quick,uniform,ok,.,2,", table, 0, 0));
}

static void the_report_shows_the_pause_with_each_remedy(G_GNUC_UNUSED void **state)
{
    run_config(SMALL "consumers: 3\nevents: rolling-restart\nmembership: [dynamic, static]\n", "");
    g_autofree char *bars = read_text("out/charts/s-remedies-rolling-restart.csv");
    assert_contains(bars, "range · dynamic,a <b>,");
    assert_contains(bars, "uniform · dynamic,quick,");
    /* Twelve partitions each pause for one restart, of 20 s or of 2 s, and two round trips. */
    assert_contains(bars, "range · static,a <b>,3,240.12,");
    assert_contains(bars, "range · static,quick,3,24.12,");
    g_autofree char *html = read_text("out/report.html");
    assert_contains(html, ">restart_s=2<");
    assert_contains(html, ">restart_s=20<");
}

static void external_assignors_run_on_the_clock(G_GNUC_UNUSED void **state)
{
    const char *const programs[] = {"", "own/"};
    double figures[2][3];
    for (int i = 0; i < 2; i++) {
        g_autoptr(Finished) run =
            run_tool(NULL,
                     "explain --topics 2x7 --consumers 4 --settings default --assignor "
                     "%srange+%scooperative-sticky "
                     "--event switch:%scooperative-sticky --external \"own='%s' serve\"",
                     programs[i], programs[i], programs[i], ASSIGNBENCH_BINARY);
        figures[i][0] = explained(run->out, "paused_partition_s");
        figures[i][1] = explained(run->out, "moved");
        figures[i][2] = explained(run->out, "revoked");
    }
    assert_memory_equal(figures[0], figures[1], sizeof figures[0]);
    g_autoptr(Finished) undefined =
        run_tool(NULL, "explain --topics 2x7 --consumers 4 --settings default "
                       "--assignor range --event switch:own/sticky+range");
    assert_int_equal(undefined->status, 2);
    assert_contains(undefined->err, "needs --external own=COMMAND");
}

static void the_study_shows_each_remedy(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *flags;
        double fewest_rebalances, most_rebalances, least_pause, most_pause;
    } steps[] = {
        {"--assignor range --settings before", 40, 40, 40 * 120, 40 * 200},
        {"--assignor cooperative-sticky --settings tuned", 20, 60, 800, 2500},
        {"--assignor range --settings tuned --static", 0, 0, 800, 800},
        {"--assignor uniform --settings tuned", 40, 40, 200, 2000},
        {"--assignor range --settings slow-start --static", 40, 40, 40 * 150, 40 * 300},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Finished) run = run_tool(
            NULL,
            "explain --config '%s/configs/deploy.yaml' --consumers 20 --event rolling-restart %s",
            SOURCE_DIR, steps[i].flags);
        assert_in_range(explained(run->out, "rebalances"), steps[i].fewest_rebalances,
                        steps[i].most_rebalances);
        assert_in_range(round(explained(run->out, "paused_partition_s")), steps[i].least_pause,
                        steps[i].most_pause);
    }
}

static void only_the_one_deploy_move_from_range_fails(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run = run_tool(NULL, "run '%s/configs/migration.yaml' -o out", SOURCE_DIR);
    assert_contains(run->err, "20 of 120 runs failed: 20 inconsistent-protocol");
    g_autofree char *rows = read_text("out/runs.csv");
    assert_contains(rows, ",range,switch:cooperative-sticky,20,inconsistent-protocol,");
    g_autoptr(Findings) findings = findings_read("out");
    assert_facts(findings, "members-refused", "at_fault=range|event=switch:cooperative-sticky");
    assert_facts(findings, "migrate", "assignor=cooperative-sticky|deploys=2");
    g_autofree char *bars = read_text("out/charts/orders-remedies-switch-cooperative-sticky.gp");
    assert_contains(bars, "inconsistent-protocol");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_timeline_adds_up_to_its_runs_figures),
        scratch_test(the_report_draws_the_clock_from_results_alone),
        scratch_test(a_damaged_timeline_is_refused),
        scratch_test(shards_merge_into_the_same_timeline),
        scratch_test(explain_prints_a_log),
        scratch_test(explain_takes_a_configs_only_event_and_membership),
        scratch_test(the_log_counts_consumers_and_not_their_attempts),
        scratch_test(the_recommendation_allows_for_overhead_and_pause),
        scratch_test(the_report_shows_the_pause_with_each_remedy),
        scratch_test(external_assignors_run_on_the_clock),
        scratch_test(the_study_shows_each_remedy),
        scratch_test(only_the_one_deploy_move_from_range_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
