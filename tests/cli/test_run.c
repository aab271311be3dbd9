/* `assignbench run`, as a user meets it. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "results/columns.h"
#include "results/manifest.h"
#include "support/findings.h"
#include "support/texts.h"

/* Returns runs.csv without its column assign_ns. */
static char *sweep(const char *config, const char *flags)
{
    write_text("c.yaml", config);
    assert_exit(run_tool(NULL, "run c.yaml --no-charts %s", flags), 0, NULL);
    g_autofree char *rows = read_text("out/c/runs.csv");
    g_autofree char *pattern =
        g_strdup_printf(",[^,\n]*((,[^,\n]*){%d}\n)", METRIC_COUNT - 1 - METRIC_ASSIGN_NS);
    g_autoptr(GRegex) timing = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(timing, rows, -1, 0, "\\1", 0, NULL);
}

static void assert_nothing_written(void)
{
    assert_false(file_exists("out"));
}

static void it_writes_the_results_and_says_where(G_GNUC_UNUSED void **state)
{
    const char *config = "title: Small\nshapes: {even: 3x5}\nconsumers: [6, 3]\nseeds: 1\n"
                         "assignors: [roundrobin, range]\n";
    write_text("small.yaml", config);
    g_autoptr(Finished) finished = run_tool(NULL, "run small.yaml");
    assert_int_equal(finished->status, 0);
    assert_string_equal(finished->err, "");
    assert_contains(finished->out, "Use roundrobin");
    assert_contains(finished->out, "out/small/report.html\n");

    g_autofree char *rows = read_text("out/small/runs.csv");
    g_auto(GStrv) lines = g_strsplit(rows, "\n", -1);
    assert_int_equal(g_strv_length(lines), 6);
    assert_contains(lines[0], "shape,topic_size,traffic_scale,consumers,membership,settings,"
                              "assignor,event,seed,status,members,partitions,min,max,idle,"
                              "imbalance,topic_spread,copartitioned,moved,moved_min,revoked,"
                              "rebalances,cross_rack,load_imbalance,utilisation,");
    assert_contains(lines[1],
                    "even,,,6,dynamic,,roundrobin,start,1,ok,6,15,2,3,0,1.2,1,0,0,0,0,1,,");
    assert_contains(lines[4], "even,,,3,dynamic,,range,start,1,ok,3,15,3,6,0,1.2,1,1,0,0,0,1,,");

    g_autoptr(Findings) findings = findings_read("out/small");
    assert_facts(findings, "idle-members", "assignor=range|consumers=6|value=1|rival=roundrobin");
    assert_true(file_exists("out/small/charts/even-imbalance.svg"));
    g_autoptr(Manifest) manifest = manifest_read("out/small", NULL);
    assert_string_equal(manifest->title, "Small");
    assert_string_equal(manifest->config, config);
}

static void the_findings_call_out_lopsided_topics_and_lost_joins(G_GNUC_UNUSED void **state)
{
    g_free(sweep("{shapes: {s: [24, 24, 96]}, consumers: [2, 5], events: staggered-start, "
                 "assignors: [range, roundrobin, sticky]}",
                 ""));
    g_autoptr(Findings) findings = findings_read("out/c");
    assert_facts(findings, "lopsided-topic", "at_fault=sticky|consumers=2|value=48");
    assert_facts(findings, "copartitioning-lost", "rival=range");
}

#define MIXED "{topics: 6x2..9, subscriptions: random:50%, racks: {count: 3, replicas: 2}}"

static void a_row_depends_on_its_key_alone(G_GNUC_UNUSED void **state)
{
    const char *config = "shapes: {wide: 4x*3, mixed: " MIXED "}\n"
                         "consumers: [7, 1, 3]\nmembership: [dynamic, static]\nseeds: 6\n"
                         "events: [start, join:3, crash-restart, staggered-start then leave]\n";
    g_autofree char *alone = sweep(config, "--jobs 1");
    g_autofree char *together = sweep(config, "-j7");
    assert_string_equal(alone, together);

    g_autofree char *part = sweep("{shapes: {mixed: " MIXED "}, consumers: 3, seeds: 4..5, "
                                  "assignors: uniform, events: crash-restart}",
                                  "--timing");
    assert_contains(part, "\nmixed,,,3,dynamic,,uniform,crash-restart,5,ok,");
    g_autofree char *untimed = replace(strchr(part, '\n'), "(,[0-9]+){3}$", ",,,");
    assert_contains(alone, untimed);
}

static void a_senseless_cell_is_skipped_and_reported(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "{shapes: {even: 3x5, wide: 5x*2}, consumers: 1..3, assignors: range, "
                         "events: [start, crash], seeds: 2}");
    g_autoptr(Finished) dry = run_tool(NULL, "run c.yaml --dry-run");
    assert_int_equal(dry->status, 0);
    assert_string_equal(dry->out, "14 runs: 7 cells of 2 seeds; 5 skipped\n");
    assert_nothing_written();

    g_autoptr(Finished) finished = run_tool(NULL, "run c.yaml --no-charts");
    assert_int_equal(finished->status, 0);
    assert_contains(finished->err, "skipped crash on even with 1 consumer: no consumer would be");
    assert_contains(finished->err, "start on wide with 1 to 2 consumers: there would be fewer");
    g_autofree char *rows = read_text("out/c/runs.csv");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(rows), "\n", -1);
    assert_int_equal(g_strv_length(lines), 1 + 14);
    g_autofree char *page = read_text("out/c/report.html");
    assert_contains(page, "crash on even with 1 consumer");
}

static void bad_input_is_exit_2_and_writes_nothing(G_GNUC_UNUSED void **state)
{
    write_text("good.yaml", "shapes: 3x5\nconsumers: 3\n");
    write_text("typo.yaml", "shapes: 3x5\nconsumers: 3\nevnts: crash\n");
    write_text("lone.yaml", "shapes: 3x5\nconsumers: 1\nevents: crash\n");
    const char *const cases[][2] = {
        {"typo.yaml",
         "assignbench: typo.yaml:3: unknown key \"evnts\"; did you mean \"events\"?\n"},
        {"lone.yaml", "every cell is skipped"},
        {"absent.yaml", "cannot read absent.yaml"},
        {"", "run needs CONFIG"},
        {"good.yaml --job 2", "did you mean \"--jobs\"?"},
        {"good.yaml --jobs 0", "--jobs: expected a whole number from 1"},
        {"good.yaml --timeout nan", "--timeout: expected a number above 0"},
        {"good.yaml --timing -j 3", "cannot have --jobs 3"},
        {"good.yaml --timing -j=4", "cannot have --jobs 4"},
        {"good.yaml --jobs -j2", "\"-j2\""},
        {"good.yaml --timing --jobs 2", "cannot have --jobs 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Finished) finished = run_tool(NULL, "run %s", cases[i][0]);
        assert_int_equal(finished->status, 2);
        assert_string_equal(finished->out, "");
        assert_contains(finished->err, cases[i][1]);
        assert_nothing_written();
    }
}

static void a_timeout_stops_a_built_in_and_is_a_result(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "{shapes: {s: {topics: 50x40, subscriptions: random:50%}}, "
                         "consumers: [100, 200], seeds: 2}");
    g_autoptr(Finished) finished = run_tool(NULL, "run c.yaml --no-charts --timeout 1e-9");
    assert_int_equal(finished->status, 0);
    assert_contains(finished->err, "28 of 28 runs failed: 14 timeout, 14 skipped");
    g_autofree char *rows = read_text("out/c/runs.csv");
    assert_contains(rows, "\ns,,,200,dynamic,,sticky,start,2,timeout,,,");
}

static void without_gnuplot_the_numbers_are_still_written(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "{shapes: 3x5, consumers: 2..3, seeds: 1}");
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "absent", TRUE);
    g_autoptr(Finished) finished = run_tool(NULL, "run c.yaml -o 'my results'");
    g_setenv("PATH", path, TRUE);
    assert_int_equal(finished->status, 0);
    assert_contains(finished->err, "gnuplot is not installed");
    assert_contains(finished->err, "assignbench report 'my results'");
    g_autofree char *summary = read_text("my results/summary.csv");
    assert_contains(summary, "3x5,,,3,dynamic,,range,start,imbalance,1,1.2,");
}

static void a_terminal_shows_progress_and_the_time_left(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "{shapes: 3x5, consumers: 3, assignors: range}");
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    const char *const command[] = {"sh",
                                   "-c",
                                   "\"$0\" run c.yaml --no-charts >/dev/null 2>\"$1\"",
                                   ASSIGNBENCH_BINARY,
                                   ptsname(screen),
                                   NULL};
    int status = -1;
    assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                             NULL, &status, NULL));
    assert_int_equal(status, 0);
    char shown[4096] = "";
    assert_true(read(screen, shown, sizeof shown - 1) > 0);
    close(screen);
    assert_true(g_regex_match_simple("^\r *\\d+%  \\d+ of 20 runs, .* left +\r", shown, 0, 0));
}

/* A config that lists `kafka/sticky` is given a stand-in for `kafka`. */
static char *externals_for(const char *path)
{
    g_autofree char *text = read_text(path);
    g_autoptr(GRegex) names = g_regex_new("([\\w.-]+)/[a-z]", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *flags = g_string_new(NULL);
    for (g_regex_match(names, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *flag = g_strdup_printf(" --external %s=true", name);
        g_string_append(flags, strstr(flags->str, flag) ? "" : flag);
    }
    return g_string_free(flags, FALSE);
}

static void every_shipped_config_is_sound(G_GNUC_UNUSED void **state)
{
    g_autoptr(GDir) folder = g_dir_open(SOURCE_DIR "/configs", 0, NULL);
    int checked = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (g_str_has_suffix(name, ".yaml")) {
            g_autofree char *path = g_build_filename(SOURCE_DIR, "configs", name, NULL);
            g_autofree char *quoted = g_shell_quote(path);
            g_autofree char *externals = externals_for(path);
            g_autoptr(Finished) finished = run_tool(NULL, "run %s --dry-run%s", quoted, externals);
            if (finished->status != 0) {
                fail_msg("%s: %s", name, finished->err);
            }
            checked++;
        }
    }
    assert_true(checked >= 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_writes_the_results_and_says_where),
        scratch_test(the_findings_call_out_lopsided_topics_and_lost_joins),
        scratch_test(a_row_depends_on_its_key_alone),
        scratch_test(a_senseless_cell_is_skipped_and_reported),
        scratch_test(bad_input_is_exit_2_and_writes_nothing),
        scratch_test(a_timeout_stops_a_built_in_and_is_a_result),
        scratch_test(without_gnuplot_the_numbers_are_still_written),
        scratch_test(a_terminal_shows_progress_and_the_time_left),
        scratch_test(every_shipped_config_is_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
