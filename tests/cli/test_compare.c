/* compare, on results that are written to order. */
#include "io/files.h"
#include "results/columns.h"
#include "support/fakes.h"
#include "support/stored_results.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_metric_with_a_direction_can_fail),
        scratch_test(the_metrics_can_be_narrowed),
        scratch_test(lag_that_no_longer_drains_is_worse),
        scratch_test(a_column_that_a_result_lacks_is_absent),
        scratch_test(a_tiny_change_is_never_minus_zero),
        scratch_test(known_failures_pass_and_others_do_not),
        scratch_test(the_worst_comes_first_with_its_seed),
        scratch_test(a_little_harm_to_many_cells_adds_up),
        scratch_test(a_plain_loss_that_is_not_proved_does_not_pass),
        scratch_test(what_is_missing_never_passes),
        scratch_test(a_redefined_shape_is_not_compared),
        scratch_test(old_new_and_change_agree_for_time),
        scratch_test(a_fault_on_both_sides_is_no_pass),
        scratch_test(stored_bytes_fail_and_the_other_costs_advise),
        scratch_test(stored_times_are_advice_unless_gated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
