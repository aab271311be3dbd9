/* compare and trend, on results that are written to order. */
#include <glib/gstdio.h>
#include <jansson.h>

#include "io/files.h"
#include "results/columns.h"
#include "results/manifest.h"
#include "support/fakes.h"
#include "support/report_fixture.h"

#define CELL "assignor=range|consumers=%d|seed=%d|"

enum {
    SEEDS = 20,
};

/* Adds seeds of one cell, each with the same figures. */
static void add_runs(int consumers, int first_seed, int last_seed, const char *figures)
{
    for (int seed = first_seed; seed <= last_seed; seed++) {
        fixture_run(CELL "%s", consumers, seed, figures);
    }
}

static void keep_as(const char *folder)
{
    assert_int_equal(g_rename("results", folder), 0);
}

static void store_cell(const char *folder, int seeds, const char *figures)
{
    fixture_begin("Stored");
    add_runs(3, 1, seeds, figures);
    keep_as(folder);
}

static Finished *compare(const char *words, int status)
{
    Finished *finished = run_tool(NULL, "compare --no-charts %s", words);
    assert_int_equal(finished->status, status);
    return finished;
}

static void expect(const char *words, int status, const char *part)
{
    g_autoptr(Finished) finished = compare(words, status);
    g_autofree char *all = g_strconcat(finished->out, finished->err, NULL);
    assert_contains(all, part);
}

static int rows_with(const char *part)
{
    return count_lines_with("out/compare/comparison.csv", part);
}

static void each_metric_with_a_direction_can_fail(G_GNUC_UNUSED void **state)
{
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        const MetricColumn *column = &METRIC_COLUMNS[m];
        assert_int_equal(column->gated, column->better != BETTER_NEITHER);
        /* The calls are judged only if named, since they repeat `rebalances`. */
        if (!column->gated || column->is_cost || m == METRIC_ASSIGN_CALLS) {
            continue;
        }
        int after = 2 + column->better;
        g_autofree char *good = g_strdup_printf("%s=2", column->name);
        g_autofree char *bad = g_strdup_printf("%s=%d", column->name, after);
        g_autofree char *row =
            g_strdup_printf(",%s,worse,8,2,%d,%d,", column->name, after, column->better);
        store_cell("old", 8, good);
        store_cell("new", 8, bad);
        expect("old new", 1, "found 1 regression");
        assert_int_equal(rows_with(row), 1);
        expect("new old", 0, "1 better");
        assert_true(file_remove_tree("old", NULL) && file_remove_tree("new", NULL));
    }
}

static void the_metrics_can_be_narrowed(G_GNUC_UNUSED void **state)
{
    store_cell("old", SEEDS, "moved=2|copartitioned=1|paused_partition_s=65|assign_ns=9");
    store_cell("new", SEEDS, "moved=2|copartitioned=0|paused_partition_s=1199|assign_ns=9");
    expect("old new", 1, "Judged: copartitioned, moved, paused_partition_s, status\n");
    assert_int_equal(rows_with(",worse,"), 2);
    expect("old new --metrics moved", 0, "Judged: moved, status\n");
    expect("old new --metrics status", 0, "Judged: status\n");
    expect("old new --metrics 'Moved, paused-partition-s'", 1, "found 1 regression");
    expect("old new --metrics copartitioned --metrics paused_partition_s", 1, "found 2 regr");
    expect("old new --metrics moved,peak_lag", 3, "could not judge peak_lag");
    expect("old new --metrics movd", 2, "\"moved\"");
    expect("old new --metrics members", 2, "members");
    expect("old new --metrics ''", 2, "--metrics");
    expect("old new --metrics assign_ns", 2, "--gate-time");
    expect("old new --metrics assign_ns --gate-time", 0, "Judged: assign_ns, status\n");
}

static void lag_that_no_longer_drains_is_worse(G_GNUC_UNUSED void **state)
{
    store_cell("old", SEEDS, "peak_lag=5|drain_s=3");
    store_cell("new", SEEDS, "peak_lag=5");
    assert_exit(run_tool(NULL, "compare old new"), 1, "found 1 regression");
    assert_int_equal(rows_with(",drain_s,worse,20,3,,"), 1);
    expect("new old", 0, "1 better");
    expect("new new", 0, "No regression");
}

static void a_column_that_a_result_lacks_is_absent(G_GNUC_UNUSED void **state)
{
    store_cell("full", SEEDS, "moved=2|unread=4");
    assert_exit(run_shell("cp -r full older; sed -i '1s/,unread,/,other,/' older/runs.csv"), 0,
                NULL);
    expect("full older", 0, "no such column: unread");
    expect("older full", 0, "no such column: unread");
    expect("older full --metrics unread", 3, "could not judge unread");
    assert_exit(run_tool(NULL, "report older --no-charts"), 0, NULL);
    g_autoptr(Finished) trend = run_tool(NULL, "trend older full --no-charts");
    assert_contains(trend->out, "0 lasting steps");
}

static void a_tiny_change_is_never_minus_zero(G_GNUC_UNUSED void **state)
{
    store_cell("old", SEEDS, "peak_lag=100000|moved=10000");
    store_cell("new", SEEDS, "peak_lag=99999|moved=9997");
    g_autoptr(Finished) finished = compare("old new", 0);
    assert_contains(finished->out, "moved -0.03%, peak_lag ~0%");
    assert_false(g_regex_match_simple("[-+]0[.0]*%", finished->out, 0, 0));
}

/* Of twenty seeds, the two that are given crash. The others move as many as their number. */
static void store_with_crashes(const char *folder, int first, int second)
{
    fixture_begin("Stored");
    for (int seed = 1; seed <= SEEDS; seed++) {
        fixture_run(CELL "status=%s|moved=%d", 3, seed,
                    seed == first || seed == second ? "error" : "ok", seed * seed);
    }
    keep_as(folder);
}

static void known_failures_pass_and_others_do_not(G_GNUC_UNUSED void **state)
{
    store_with_crashes("none", 0, 0);
    store_with_crashes("one", 7, 0);
    store_with_crashes("two", 7, 9);
    expect("one one", 3, "--known-failures");
    assert_exit(run_shell("cp out/compare/shared-failures.csv known.csv"), 0, NULL);
    expect("one one --known-failures known.csv", 0, "1 known");
    expect("two two --known-failures known.csv", 3, "seed 9: error, then error");
    expect("one two --known-failures known.csv", 1, "seed 9: ok, then error");
    expect("none one --known-failures known.csv", 1, "seed 7: ok, then error");
    expect("one none --known-failures known.csv", 0, "1 better");
    expect("none none --known-failures known.csv", 0, "the first on line 2");

    static const struct {
        const char *text;
        int status;
        const char *said;
    } FILES[] = {
        {"\xef\xbb\xbf# \"Old\r\nAssignor, seed ,note\r\n\r\nrange, * ,it's old\r\n", 0, "1 known"},
        {"consumers,status\n3.0,ERROR", 0, "1 known"},
        {"status\ntimeout\n", 3, "broken"},
        {"seed,note\n,only a note\n", 3, "broken"},
        {"", 3, "broken"},
        {"assignor,sead\nrange,7\n", 2, "k.csv:1: unknown column"},
        {"seed\n7-9\n", 2, "k.csv:2: seed"},
        {"status\nok\n", 2, "k.csv:2: unknown failing status"},
        {"assignor;status;\nrange;error;\n", 0, "1 known"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        write_text("k.csv", FILES[i].text);
        expect("two two --known-failures k.csv", FILES[i].status, FILES[i].said);
    }
}

static void trend_marks_a_mended_failure_at_once_and_invents_nothing(G_GNUC_UNUSED void **state)
{
    store_with_crashes("0", 0, 0);
    store_with_crashes("1", 1, 2);
    store_with_crashes("2", 19, 20);
    store_with_crashes("3", 0, 0);
    assert_exit(run_tool(NULL, "trend 1 2 3 --no-charts"), 0, "4 seeds of 1 cell");
    assert_int_equal(count_lines_with("out/trend/steps.csv", ",range,"), 1);
    assert_int_equal(count_lines_with("out/trend/steps.csv", ",status,2,0"), 1);
    assert_int_equal(count_lines_with("out/trend/history.csv", ",moved,131.5"), 3);

    g_autoptr(Finished) undone = run_tool(NULL, "trend 0 1 3 --no-charts");
    assert_contains(undone->out, "No step for the worse remains");
    assert_contains(undone->out, "undid 1 step");

    assert_exit(run_tool(NULL, "compare 1 3"), 3, "2 runs failed on the old side only");
    write_text("known.csv", "status\nerror\n");
    assert_exit(run_tool(NULL, "compare 1 3 --known-failures known.csv"), 0, NULL);
}

static void trend_waits_for_figures_that_vary_by_chance(G_GNUC_UNUSED void **state)
{
    static const int MOVED[] = {100, 108, 97, 105, 99, 200, 207, 196};
    for (int day = 1; day <= 8; day++) {
        g_autofree char *folder = g_strdup_printf("%d", day);
        g_autofree char *figures = g_strdup_printf("moved=%d", MOVED[day - 1]);
        store_cell(folder, 3, figures);
    }
    assert_exit(run_tool(NULL, "trend 1 2 3 4 5 6 7 8 --no-charts"), 0, NULL);
    assert_int_equal(count_lines_with("out/trend/steps.csv", ",range,"), 1);
    assert_int_equal(count_lines_with("out/trend/steps.csv", ",moved,100,200"), 1);
}

static void the_worst_comes_first_with_its_seed(G_GNUC_UNUSED void **state)
{
    fixture_begin("Stored");
    add_runs(3, 1, SEEDS, "moved=10");
    add_runs(4, 1, SEEDS, "moved=10");
    keep_as("old");
    fixture_begin("Stored");
    add_runs(3, 1, SEEDS, "moved=11");
    add_runs(4, 13, 13, "moved=90");
    add_runs(4, 1, 12, "moved=20");
    add_runs(4, 14, SEEDS, "moved=20");
    keep_as("new");
    g_autoptr(Finished) finished = compare("old new", 1);
    assert_true(strstr(finished->out, "4 consumers") < strstr(finished->out, "3 consumers"));
    assert_contains(finished->out, "moved +60.8%"); /* The root of 1.1 times 2.35. */
    assert_contains(finished->out, "explain --config out/compare/new-config.yaml --shape even "
                                   "--consumers 4 --membership dynamic --assignor range --event "
                                   "start --seed 13\n");
    g_autofree char *config = read_text("out/compare/new-config.yaml");
    assert_string_equal(config, "title: Stored");
}

static void a_little_harm_to_many_cells_adds_up(G_GNUC_UNUSED void **state)
{
    for (int worse = 0; worse < 2; worse++) {
        fixture_begin("Stored");
        for (int cell = 1; cell <= SEEDS; cell++) {
            for (int seed = 1; seed <= SEEDS; seed++) {
                fixture_run(CELL "moved=%d", cell, seed, 5 + (worse && seed == cell));
            }
        }
        keep_as(worse ? "new" : "old");
    }
    expect("old new", 1, "worse      all cells of range");
}

/* One cell's figure becomes `after` on its first `losses` seeds. In thirty cells of another
 * assignor, ties go either way, and they all count in the correction. */
static void store_among_ties(const char *folder, int seeds, int losses, int after)
{
    fixture_begin("Stored");
    for (int seed = 1; seed <= seeds; seed++) {
        fixture_run(CELL "moved=%d", 3, seed, seed <= losses ? after : 10);
    }
    for (int cell = 1; cell <= 30; cell++) {
        for (int seed = 1; seed <= seeds; seed++) {
            fixture_run("assignor=sticky|consumers=%d|seed=%d|moved=%d", cell, seed,
                        10 + (seed + cell + (losses > 0)) % 2);
        }
    }
    keep_as(folder);
}

static void a_plain_loss_that_is_not_proved_does_not_pass(G_GNUC_UNUSED void **state)
{
    store_among_ties("old10", 10, 0, 0);
    store_among_ties("often", 10, 9, 11);
    store_among_ties("seldom", 10, 3, 11);
    expect("old10 often", 3, "use seeds: 14 or more");
    expect("old10 seldom", 0, "with 1 undecided");
    expect("old10 seldom --strict", 3, "1 finding is undecided");

    store_among_ties("old14", 14, 0, 0);
    store_among_ties("proved", 14, 13, 11);
    expect("old14 proved", 1, "found 1 regression");

    store_among_ties("old20", 20, 0, 0);
    store_among_ties("large", 20, 10, 60);
    store_among_ties("small", 20, 10, 11);
    expect("old20 large", 3, "use seeds: 24 or more");
    expect("old20 small", 0, "with 1 undecided");
}

static void what_is_missing_never_passes(G_GNUC_UNUSED void **state)
{
    store_cell("old", SEEDS, "moved=1");
    store_cell("short", 10, "moved=1");
    store_cell("blank", SEEDS, "");
    store_cell("failed", SEEDS, "status=timeout");
    store_cell("few", 3, "moved=0");
    fixture_begin("Stored");
    add_runs(3, 1, SEEDS, "moved=1");
    add_runs(4, 1, SEEDS, "moved=1");
    keep_as("wider");
    expect("old short", 3, "new lacks 10 of 20 seeds");
    expect("old blank", 3, "empty in new");
    expect("wider old", 3, "not in new");
    expect("old wider", 3, "not in old");
    expect("old failed", 1, "seed 1: ok, then timeout");
    expect("failed failed", 3, "runs failed in 1 cell");
    expect("few old", 3, "so few seeds");
    expect("old old", 0, "No regression");
    expect("old nowhere", 2, "nowhere");
    assert_false(file_exists("out/compare/comparison.md"));
    expect("old old -o short", 2, "short");
}

static void a_redefined_shape_is_not_compared(G_GNUC_UNUSED void **state)
{
    store_cell("old", SEEDS, "moved=9");
    fixture_begin("Smaller"); /* This also describes the shape. */
    add_runs(3, 1, SEEDS, "moved=1");
    keep_as("new");
    expect("old new", 3, "its shape was redefined");
    g_autoptr(Finished) trend = run_tool(NULL, "trend old new --no-charts");
    assert_contains(trend->err, "at new, shape even was (Stored), and is now (Smaller)");
}

static void trend_says_what_it_cannot_see(G_GNUC_UNUSED void **state)
{
    store_cell("1", 3, "moved=1");
    store_cell("2", 3, "status=invalid");
    g_autoptr(Finished) trend = run_tool(NULL, "trend 1 2 --no-charts");
    assert_contains(trend->err, "a step takes 5 results");
    assert_contains(trend->err, "the latest result, 2, has failing runs in 1 cell");
}

static void old_new_and_change_agree_for_time(G_GNUC_UNUSED void **state)
{
    for (int is_new = 0; is_new < 2; is_new++) {
        fixture_begin("Stored");
        for (int seed = 1; seed <= 9; seed++) {
            int nanos = seed == 5 && is_new ? 4500 : (is_new ? 1100 : 1000) * seed;
            fixture_run(CELL "assign_ns=%d", 3, seed, nanos);
        }
        keep_as(is_new ? "new" : "old");
    }
    expect("old new --strict", 0, "5 µs  5.5 µs  +10.0%");
}

static void a_fault_on_both_sides_is_no_pass(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *failure;
        int good_seeds, status;
    } CASES[] = {
        {"status=invalid", SEEDS - 1, 3},
        {"status=timeout", 1, 3},
        {"status=unsettled", 0, 3},
        {"status=unsettled", SEEDS - 1, 0},
        {"status=unsettled|settings=tight", 0, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *folder = g_strdup_printf("%zu", i);
        g_autofree char *both = g_strjoin(" ", folder, folder, NULL);
        fixture_begin("Stored");
        add_runs(3, 1, CASES[i].good_seeds, "moved=1");
        add_runs(3, CASES[i].good_seeds + 1, SEEDS, CASES[i].failure);
        keep_as(folder);
        expect(both, CASES[i].status, CASES[i].status ? "broken" : "failed in the same way");
    }
    store_cell("mended", SEEDS, "moved=1");
    expect("0 mended", 0, "invalid, then ok");
}

static void describe(const char *folder, const char *label, int day, const char *timing)
{
    g_autoptr(Manifest) manifest = manifest_read(folder, NULL);
    g_free(manifest->label);
    g_free(manifest->started);
    g_free(manifest->timing);
    manifest->label = g_strdup(label);
    manifest->started = g_strdup_printf("2025-03-%02dT09:30:00Z", day);
    manifest->timing = g_strdup(timing);
    assert_true(manifest_write(manifest, folder, NULL));
}

static void stored_times_are_advice_unless_gated(G_GNUC_UNUSED void **state)
{
    store_cell("old", SEEDS, "moved=1|assign_ns=1000");
    store_cell("new", SEEDS, "moved=1|assign_ns=2000");
    g_autoptr(Finished) advice = compare("old new", 0);
    assert_contains(advice->out, "slower?");
    assert_contains(advice->out, "No regression in quality");
    assert_string_equal(advice->err, "");
    expect("old new --gate-time", 1, "+100% to +100%");
    describe("new", "", 1, "alone");
    expect("old new", 0, "different machines or timing modes");
    g_autoptr(Finished) quality = compare("old new --no-time", 0);
    assert_lacks(quality->out, "assign_ns");
    assert_string_equal(quality->err, "");
}

static void stored_bytes_fail_and_the_other_costs_advise(G_GNUC_UNUSED void **state)
{
#define COSTS "assign_ns=90|assign_total_ns=%d|assign_max_ns=%d|peak_rss_bytes=%d|assign_bytes=%d"
    for (int day = 1; day <= 6; day++) {
        g_autofree char *folder = g_strdup_printf("%d", day);
        g_autofree char *figures = day < 4 ? g_strdup_printf(COSTS, 100, 100, 8000, 500)
                                           : g_strdup_printf(COSTS, 325, 900, 180000, 1000);
        store_cell(folder, 8, figures);
        describe(folder, folder, day, "alone");
    }
    expect("1 6", 1, "found 1 regression");
    assert_int_equal(rows_with("assign_bytes,worse,8,500,1000,"), 1);
    assert_int_equal(rows_with("_ns,slower?"), 2);
    assert_int_equal(rows_with("peak_rss_bytes,larger?"), 1);
    expect("1 6 --gate-time", 1, "found 4 regressions");
    assert_exit(run_tool(NULL, "trend 1 2 3 4 5 6 --no-charts"), 0, NULL);
    assert_int_equal(count_lines_with("out/trend/steps.csv", "4,2025-03-04"), 4);

    store_cell("silent", 8, "assign_ns=90");
    expect("1 silent", 0, "as new reports no bytes");
}

/* Time spikes on day 3 and steps on day 6; moves step on day 4. Later days have earlier names. */
static void store_history(void)
{
    static const int NANOS[] = {1000, 1010, 3000, 990, 1000, 1500, 1490, 1510};
    for (int day = 1; day <= 8; day++) {
        g_autofree char *folder = g_strdup_printf("%d", 9 - day);
        g_autofree char *label = g_strdup_printf("`%%s\"<c%d>", day);
        g_autofree char *figures =
            g_strdup_printf("moved=%d|assign_ns=%d", day < 4 ? 6 : 4, NANOS[day - 1]);
        store_cell(folder, 3, figures);
        describe(folder, label, day, "sweep");
    }
}

static void trend_marks_steps_and_not_spikes(G_GNUC_UNUSED void **state)
{
    store_history();
    g_autoptr(Finished) finished = run_tool(NULL, "trend 1 2 3 4 5 6 7 8 -o history");
    assert_string_equal(finished->err, "");
    assert_int_equal(finished->status, 0);
    g_autofree char *steps = read_text("history/steps.csv");
    assert_string_equal(
        strchr(steps, '\n'),
        "\n\"`%s\"\"<c6>\",2025-03-06T09:30:00Z,even,,,3,dynamic,,range,start,assign_ns,1000,1500\n"
        "\"`%s\"\"<c4>\",2025-03-04T09:30:00Z,even,,,3,dynamic,,range,start,moved,6,4\n");
    assert_int_equal(count_lines_with("history/charts/moved-history.svg", "`%s\"&lt;c8>"), 1);
    g_autofree char *page = read_text("history/trend.html");
    assert_contains(page, "2 lasting steps in 1 cell over 8 results");
    assert_lacks(page, "<c6>");

    assert_exit(run_tool(NULL, "trend 1 ./1"), 2, NULL);
}

static void a_step_shows_through_the_spread_of_the_seeds(G_GNUC_UNUSED void **state)
{
    static const int ADDED[] = {0, 0, 0, 1, 1, 1, 40, 40, 40};
    for (int day = 1; day <= 9; day++) {
        g_autofree char *folder = g_strdup_printf("%d", day);
        fixture_begin("Stored");
        for (int seed = 1; seed <= 3; seed++) {
            fixture_run(CELL "moved=%d", 3, seed, 100 * seed + ADDED[day - 1]);
        }
        keep_as(folder);
    }
    g_autoptr(Finished) finished = run_tool(NULL, "trend 1 2 3 4 5 6 7 8 9 --no-charts");
    assert_contains(finished->out, "1 lasting step in");
    assert_int_equal(count_lines_with("out/trend/steps.csv", "moved,200,240"), 1);
}

static void runtimes_are_exported_for_dashboards(G_GNUC_UNUSED void **state)
{
    store_history();
    assert_exit(run_tool(NULL, "trend 1 2 --no-charts"), 0, NULL);
    json_auto_t *root = json_load_file("out/trend/benchmark.json", 0, NULL);
    const char *date = NULL;
    const char *name = NULL;
    const char *unit = NULL;
    int iterations = 0;
    double real_time = 0;
    double cpu_time = 0;
    assert_int_equal(json_unpack(root, "{s{ss} s[{ss ss si sf sf}!]}", "context", "date", &date,
                                 "benchmarks", "name", &name, "time_unit", &unit, "iterations",
                                 &iterations, "real_time", &real_time, "cpu_time", &cpu_time),
                     0);
    assert_string_equal(date, "2025-03-08T09:30:00+00:00");
    assert_string_equal(name,
                        "shape:even/consumers:3/membership:dynamic/assignor:range/event:start");
    assert_string_equal(unit, "ns");
    assert_true(iterations == 3 && real_time == 1510 && cpu_time == 1510);
    assert_int_equal(count_lines_with("out/trend/benchmarks/0001.json", "1490"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_metric_with_a_direction_can_fail),
        scratch_test(the_metrics_can_be_narrowed),
        scratch_test(lag_that_no_longer_drains_is_worse),
        scratch_test(a_column_that_a_result_lacks_is_absent),
        scratch_test(a_tiny_change_is_never_minus_zero),
        scratch_test(known_failures_pass_and_others_do_not),
        scratch_test(trend_marks_a_mended_failure_at_once_and_invents_nothing),
        scratch_test(trend_waits_for_figures_that_vary_by_chance),
        scratch_test(the_worst_comes_first_with_its_seed),
        scratch_test(a_little_harm_to_many_cells_adds_up),
        scratch_test(a_plain_loss_that_is_not_proved_does_not_pass),
        scratch_test(what_is_missing_never_passes),
        scratch_test(a_redefined_shape_is_not_compared),
        scratch_test(trend_says_what_it_cannot_see),
        scratch_test(old_new_and_change_agree_for_time),
        scratch_test(a_fault_on_both_sides_is_no_pass),
        scratch_test(stored_bytes_fail_and_the_other_costs_advise),
        scratch_test(stored_times_are_advice_unless_gated),
        scratch_test(trend_marks_steps_and_not_spikes),
        scratch_test(a_step_shows_through_the_spread_of_the_seeds),
        scratch_test(runtimes_are_exported_for_dashboards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
