/* What a report opens with, on the page and in a terminal. */
#include "support/report_fixture.h"
#include "support/texts.h"

#define PEAK                                                                                       \
    "shapes: {a: {topics: 12, traffic: 2400}}\nthroughput: 1000\nconsumers: 2..12\nseeds: 2\n"     \
    "assignors: [range, uniform]\ntraffic_scale: [1, 3]\ntopic_size: [2, 12]\n"                    \
    "current: {consumers: 4, assignor: range}\n"

/* What a reader sees before unfolding anything, with the text of the chart. */
static char *first_screen(const char *chart)
{
    g_autofree char *page = read_text("out/report.html");
    g_autofree char *svg = read_text(chart);
    *strstr(page, "<details class=\"section\"") = '\0';
    assert_in_range(count_matches("<img ", page), 1, 3);
    g_autoptr(GRegex) picture = g_regex_new("<img [^>]*>(?![^\a]*<img )", 0, 0, NULL);
    return g_regex_replace_literal(picture, strstr(page, "<header>"), -1, 0, svg, 0, NULL);
}

static Finished *sweep(const char *config)
{
    write_text("c.yaml", config);
    Finished *run = run_tool(NULL, "run c.yaml -o out");
    assert_int_equal(run->status, 0);
    return run;
}

static void
every_kind_opens_with_a_verdict_a_chart_a_remedy_and_no_jargon(G_GNUC_UNUSED void **state)
{
    static const char *const KINDS[][3] = {
        {"shapes: {a: 3x5}\nconsumers: 6\nevents: crash\nseeds: 2\n", "use-assignor", "verdict"},
        {"shapes: {a: {topics: 6}}\nconsumers: 3\nevents: rolling-restart\nassignors: range\n"
         "membership: [dynamic, static]\nsettings: default\nseeds: 2\n",
         NULL, "verdict"},
        {"shapes: {a: {topics: 6, traffic: 1800}}\nthroughput: 1000\nconsumers: 2..6\nseeds: 2\n",
         "capacity", "advice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        g_autoptr(Finished) run = sweep(KINDS[i][0]);
        g_autofree char *chart = g_strdup_printf("out/charts/a-%s.svg", KINDS[i][2]);
        g_autofree char *screen = first_screen(chart);
        g_autoptr(Findings) findings = findings_read("out");
        assert_true(!KINDS[i][1] || finding_with_id(findings, KINDS[i][1]));
        assert_int_equal(
            count_matches("class=\"verdict |>What to do<|>What this assumes<|>client: java<",
                          screen),
            4);
        assert_int_equal(count_matches("\\bseeds?\\b|naive", screen), 0);
        assert_in_range(count_matches("\n", run->out), 5, 20);
    }
}

/* Each partition has 200 records/s. Today a pod has 3, and at ×3 it can only have 1. */
static void a_peak_plan_has_every_scale_the_lines_to_paste_and_today(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run = sweep(PEAK);
    g_autoptr(Findings) findings = findings_read("out");
    assert_facts(findings, "capacity", "traffic_scale=3|pods=12|assignor=range");
    assert_contains(run->out, "out/advice/a.yaml\n");
    g_autofree char *screen = first_screen("out/charts/a-advice.svg");
    assert_contains(screen, "<pre>replicas: 12</pre>");
    assert_int_equal(count_matches(">(?:60%|180%|60% with 4 pods|60% with 12 pods)<", screen), 4);
    assert_exit(run_shell("cd out/charts && ! grep -iL today *.svg | grep ."), 0, NULL);
}

static void the_heat_map_tells_a_near_miss_from_a_disaster(G_GNUC_UNUSED void **state)
{
    finished_free(sweep(PEAK));
    g_autofree char *cells = read_text("out/charts/a-topic-size.csv");
    g_autofree char *script = read_text("out/charts/a-topic-size.gp");
    assert_contains(cells, ",12,60,");
    assert_contains(cells, ",6,120,");
    assert_contains(cells, ",4,180,");
    assert_contains(cells, ",12,360,");
    assert_contains(script, "($4>100)+($4>150)+($4>300))"); /* The grade of colour. */
}

static void todays_assignor_is_kept_unless_another_is_better(G_GNUC_UNUSED void **state)
{
    const char *config = "shapes: {a: 3x5}\nconsumers: 7\nevents: crash\nseeds: 2\n"
                         "assignors: [cooperative-sticky, range, sticky]\n";
    for (int i = 0; i < 2; i++) {
        g_autofree char *text = g_strdup_printf("%scurrent: {consumers: 7, assignor: %s}\n", config,
                                                i ? "range" : "cooperative-sticky");
        write_text("c.yaml", text);
        assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts"), 0, NULL);
        g_autoptr(Findings) findings = findings_read("out");
        g_autofree char *page = read_text("out/report.html");
        assert_facts(findings, i ? "use-assignor" : "keep-assignor", "assignor=cooperative-sticky");
        /* From range it takes two deploys. */
        assert_int_equal(count_matches("<pre>partition.assignment.strategy", page), 2 * i);
    }
}

static void where_the_assignors_tie_the_first_finding_is_the_verdict(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "shapes: {a: {topics: 12, racks: {count: 3, replicas: 3}}}\nconsumers: 6\n"
                         "assignors: [range, roundrobin]\nseeds: 2\n");
    assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts"), 0, NULL);
    g_autoptr(Findings) findings = findings_read("out");
    assert_ptr_equal(finding_with_id(findings, "cross-zone-reads"),
                     json_object_get(findings, "verdict"));
}

static void the_most_urgent_group_comes_first(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml",
               "shapes: {calm: {topics: 8, traffic: 400}, late: {topics: 8, traffic: 2400}, "
               "soon: {topics: 8, traffic: 1200}}\nthroughput: 1000\nconsumers: 2..4\n"
               "assignors: range\ntraffic_scale: [1, 2]\nseeds: 1\n"
               "current: {consumers: 2, assignor: range}\n");
    g_autoptr(Finished) run = run_tool(NULL, "run c.yaml -o out --no-charts");
    g_autoptr(Findings) findings = findings_read("out");
    assert_facts(findings, "capacity", "troubled=2|failing_today=1");
    assert_true(g_regex_match_simple("\nlate .*\nsoon .*\ncalm ", run->out, 0, 0));
}

static void the_terminal_names_each_blocker_once(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml",
               "shapes: {a: {topics: {big: 2, small: 2}, traffic: {big: 6000, small: 1600}}}\n"
               "throughput: 1000\nconsumers: 4\nassignors: roundrobin\nseeds: 1\n");
    g_autoptr(Finished) run = run_tool(NULL, "run c.yaml -o out --no-charts");
    assert_int_equal(count_matches("big\\s+takes\\s+300%", run->out), 1);
    assert_int_equal(count_matches("small\\s+takes\\s+80%", run->out), 1);
}

static void a_capacity_report_has_no_runtime_and_no_optimal(G_GNUC_UNUSED void **state)
{
    const char *const demands[] = {"", ", traffic: 1800"};
    for (int is_capacity = 0; is_capacity < 2; is_capacity++) {
        g_autofree char *config = g_strdup_printf(
            "shapes: {a: {topics: 6%s}}\n%sconsumers: 2..6\nassignors: [range, optimal]\n"
            "events: [join, crash]\nseeds: 2\n",
            demands[is_capacity], is_capacity ? "throughput: 1000\n" : "");
        write_text("c.yaml", config);
        assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts"), 0, NULL);
        g_autofree char *page = read_text("out/report.html");
        assert_int_equal(count_matches(">time</th>", page) > 0, !is_capacity);
        assert_int_equal(count_matches(">optimal</t[dh]>", page) > 0, !is_capacity);
    }
}

static void a_chart_says_what_it_leaves_out(G_GNUC_UNUSED void **state)
{
    finished_free(sweep("shapes: {a: {topics: 24, traffic: 6000}}\nthroughput: 1000\n"
                        "consumers: 1..12\nassignors: range\nseeds: 1\n"
                        "traffic_scale: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1]\n"
                        "current: {consumers: 8, assignor: range}\n"));
    g_autofree char *scales = read_text("out/charts/a-advice.gp");
    assert_contains(scales, "6 of the 11");
    /* The scale ends at 122.5%, and the busiest of five pods is at 125%. */
    g_autofree char *counts = read_text("out/charts/a-utilisation.gp");
    assert_contains(counts, "than 6 pods");
}

/* The stand-in for gnuplot draws every chart at 60 KB, which is a typical size. */
static void fifty_shapes_get_an_overview_and_a_page_that_can_be_mailed(G_GNUC_UNUSED void **state)
{
    fixture_begin("Many");
    for (int shape = 0; shape < 50; shape++) {
        fixture_run("shape=s%d|consumers=2|assignor=range|idle=1|imbalance=2|topic_spread=1",
                    shape);
    }
    write_text(
        "gnuplot",
        "#!/bin/sh\nfor f; do case $f in *.gp) printf '%60000s</svg>' > ${f%gp}svg; esac; done\n");
    assert_exit(run_shell("chmod +x gnuplot && PATH=$PWD:$PATH \"$AB\" report results"), 0, NULL);
    g_autofree char *page = read_text("results/report.html");
    assert_in_range(strlen(page), 4000000, 5000000);
    assert_int_equal(count_matches("<i>s\\d+-verdict.svg</i>", page), 50);
    assert_int_equal(count_matches("<img |href=\"charts/", page), 200);
    assert_int_equal(count_matches("<details[^>]* open|<script|url\\(|\"https?:", page), 0);
    *strstr(page, "<details class=\"section\"") = '\0';
    assert_int_equal(count_matches(">s\\d+</td>", page), 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_kind_opens_with_a_verdict_a_chart_a_remedy_and_no_jargon),
        scratch_test(a_peak_plan_has_every_scale_the_lines_to_paste_and_today),
        scratch_test(the_heat_map_tells_a_near_miss_from_a_disaster),
        scratch_test(todays_assignor_is_kept_unless_another_is_better),
        scratch_test(where_the_assignors_tie_the_first_finding_is_the_verdict),
        scratch_test(the_most_urgent_group_comes_first),
        scratch_test(the_terminal_names_each_blocker_once),
        scratch_test(a_capacity_report_has_no_runtime_and_no_optimal),
        scratch_test(a_chart_says_what_it_leaves_out),
        scratch_test(fifty_shapes_get_an_overview_and_a_page_that_can_be_mailed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
