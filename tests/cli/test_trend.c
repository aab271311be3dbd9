/* trend, on results that are written to order. */
#include <jansson.h>

#include "support/fakes.h"
#include "support/stored_results.h"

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

static void trend_says_what_it_cannot_see(G_GNUC_UNUSED void **state)
{
    store_cell("1", 3, "moved=1");
    store_cell("2", 3, "status=invalid");
    g_autoptr(Finished) trend = run_tool(NULL, "trend 1 2 --no-charts");
    assert_contains(trend->err, "a step takes 5 results");
    assert_contains(trend->err, "the latest result, 2, has failing runs in 1 cell");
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
        scratch_test(trend_marks_a_mended_failure_at_once_and_invents_nothing),
        scratch_test(trend_waits_for_figures_that_vary_by_chance),
        scratch_test(trend_says_what_it_cannot_see),
        scratch_test(trend_marks_steps_and_not_spikes),
        scratch_test(a_step_shows_through_the_spread_of_the_seeds),
        scratch_test(runtimes_are_exported_for_dashboards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
