/* The files that `plot` writes, a config's `charts`, and the commands that a report shows. */
#include "support/folders.h"
#include "support/report_fixture.h"
#include "support/texts.h"

#define SWEEP                                                                                      \
    "shapes: {a: 3x5}\nconsumers: 2..4\nassignors: [range, sticky]\nevents: [join, "               \
    "crash]\nseeds: 3\n"
#define HOSTILE "#a,\"b\" `touch ran` @c $d_e & <f> 50% '#FF0000' \\"

static void sweep(const char *config, const char *flags)
{
    write_text("c.yaml", config);
    assert_exit(run_tool(NULL, "run c.yaml -o out %s", flags), 0, NULL);
}

static void only_files_that_plot_left_are_replaced(G_GNUC_UNUSED void **state)
{
    static const char *const FILES[] = {"f/a.csv", "f/a.gp", "f/a.svg"};
    sweep(SWEEP, "--no-charts");
    assert_exit(run_tool(NULL, "plot out --y moved -o f/a.svg"), 0, NULL);
    assert_exit(run_tool(NULL, "plot out --y moved -o f/a.pdf"), 0, NULL);
    assert_exit(run_tool(NULL, "plot out --y imbalance -o f/a.svg"), 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        assert_exit(run_shell("sed -i '2s/^/ /' %s", FILES[i]), 0, NULL);
        g_autofree char *edited = folder_snapshot("f");
        assert_exit(run_tool(NULL, "plot out --y moved -o f/a.svg"), 2, FILES[i]);
        assert_folder_is("f", edited);
        assert_exit(run_tool(NULL, "plot out --y moved -o f/a.svg --force"), 0, NULL);
    }
}

static void not_even_force_replaces_a_file_that_is_no_charts(G_GNUC_UNUSED void **state)
{
    sweep(SWEEP, "--no-charts");
    write_text("out/mine.csv", "day,sales\n");
    assert_exit(run_shell("ln -s mine.csv out/link.svg"), 0, NULL);
    g_autofree char *before = folder_snapshot("out");
    static const char *const NAMES[] = {"runs", "summary", "churn", "timeline", "mine", "link"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        assert_exit(run_tool(NULL, "plot out --y moved --force -o out/%s.svg", NAMES[i]), 2,
                    "another name");
    }
    assert_folder_is("out", before);
}

static void a_failure_to_draw_changes_nothing(G_GNUC_UNUSED void **state)
{
    sweep(SWEEP, "--no-charts");
    assert_exit(run_tool(NULL, "plot out --y moved -o f/a.png"), 0, NULL);
    g_autofree char *before = folder_snapshot("f");
    /* The limit holds the script and the CSV, but not the picture. */
    assert_exit(run_shell("ulimit -f 40; \"$AB\" plot out --y imbalance -o f/a.png"), 3, "gnuplot");
    write_text("gnuplot", "#!/bin/sh\necho broken; exit 1\n");
    assert_exit(
        run_shell("chmod +x gnuplot; PATH=$PWD:$PATH \"$AB\" plot out --y imbalance -o f/a.png"), 3,
        "broken");
    assert_folder_is("f", before);
    assert_exit(run_shell("test \"$(ls -A f | wc -l)\" = 3"), 0, NULL);
}

static void the_script_draws_from_the_csv_beside_it(G_GNUC_UNUSED void **state)
{
    sweep(SWEEP, "--no-charts");
    assert_exit(run_tool(NULL, "plot out --y moved -o f/a.svg"), 0, NULL);
    assert_exit(run_shell("mv f/a.svg first.svg && gnuplot f/a.gp && cmp f/a.svg first.svg"), 0,
                NULL);
    assert_exit(run_shell("sed -i -E 's/^(join,range,3),[^,]*/\\1,1/' f/a.csv && gnuplot f/a.gp && "
                          "! cmp -s f/a.svg first.svg"),
                0, NULL);
}

static void a_size_is_physical_and_grey_has_no_colour(G_GNUC_UNUSED void **state)
{
    sweep(SWEEP, "--no-charts");
    assert_exit(run_shell("for e in svg png; do \"$AB\" plot out --y moved --size 85x60mm --grey "
                          "-o a.$e || exit; done"),
                0, NULL);
    g_autofree char *svg = read_text("a.svg");
    assert_contains(svg, "width=\"85mm\" height=\"60mm\"");
    /* 7 points are 9.33 pixels. The smaller size is that of gnuplot's empty groups. */
    assert_true(count_matches("font-size=\"9\\.[4-9]", svg) > 10);
    assert_int_equal(count_matches("font-size=\"([0-8]\\.|9\\.[0-3])[^>]*>\\s*<text>[^<]", svg), 0);
    g_autofree char *script = read_text("a.gp");
    assert_int_equal(count_matches("'#(?!(..)\\1\\1)[0-9A-F]{6}'", script), 0);
    g_autofree char *png = read_text("a.png");
    assert_memory_equal(png + 16, "\0\0\x03\xec\0\0\x02\xc5", 8); /* 1,004 by 709 pixels. */
    assert_memory_equal(png + 37, "pHYs", 4);
}

static void names_stay_text(G_GNUC_UNUSED void **state)
{
    fixture_begin("Names");
    for (int n = 1; n <= 2; n++) {
        fixture_run("consumers=%d|settings=%s|assignor=range|moved=%d", n, HOSTILE, 3 * n);
        fixture_run("consumers=%d|settings==1+1|assignor=range|moved=%d", n, n);
    }
    g_autofree char *file = g_shell_quote("<" HOSTILE ".svg");
    assert_exit(run_tool(NULL, "plot results --y moved --by settings --band none -o %s", file), 0,
                NULL);
    g_autofree char *svg = read_text("<" HOSTILE ".svg");
    g_autofree char *csv = read_text("<" HOSTILE ".csv");
    assert_contains(svg, "`touch ran` @c $d_e &amp; &lt;f>");
    /* The first series' square stands at its two points, and in the legend. */
    assert_int_equal(count_matches("<use xlink:href='#gpPt4'", svg), 3);
    assert_contains(csv, ",'=1+1,2,2,,\n");
    assert_false(file_exists("ran"));
    g_autoptr(Finished) latex =
        run_tool(NULL, "table results --y moved --rows settings --format latex");
    g_autoptr(Finished) markdown =
        run_tool(NULL, "table results --y moved --rows settings --format md");
    assert_contains(latex->out, "\\$d\\_e \\&");
    assert_lacks(markdown->out, " <f>");
}

static void each_command_in_a_report_redraws_its_chart(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {'x, \\y''s': 3x5, b: 2x4}\nconsumers: 2..4\nassignors: [range, sticky]\n"
          "events: [start, join, 'churn:3']\nseeds: 3\n"
          "charts: {My.moves: {y: moved, facet: event, relative_to: range, where: {shape: ['x, "
          "\\y''s']}, grey: true}}",
          "");
    assert_exit(run_shell("rm -r out/charts c.yaml && \"$AB\" report out"), 0, NULL);
    g_autofree char *page = read_text("out/report.html");
    assert_true(strstr(page, "-o My.moves.svg") < strstr(page, "class=\"answer\""));
    assert_true(strstr(page, "-sizes-moved.svg") < strstr(page, "class=\"answer\""));
    assert_exit(run_shell("sed -n 's/.*class=\"redraw\">\\([^<]*\\).*/\\1/p' out/report.html | "
                          "sed \"s/&apos;/'/g; s/&#39;/'/g\" >commands && sh -e commands && "
                          "for f in *.csv; do cmp \"$f\" \"out/charts/$f\" || exit; done"),
                0, NULL);
    assert_true(file_exists("My.moves.svg") && file_exists("b-drift.svg") &&
                file_exists("x-y-s-runtime.svg"));
}

static void a_bad_entry_is_refused_before_the_sweep(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"a: {y: moves}", "c.yaml:6: charts.a.y: unknown metric"},
        {"a: {y: moved, colour: red}", "unknown key"},
        {"a: {x: members}", "y is missing"},
        {"a: {y: moved, where: {event: leave}}", "join and crash"},
        {"a: {y: moved, where: {size: [1]}}", "unknown axis"},
        {"a: {y: moved, relative-to: uniform}", "range and sticky"},
        {"a: {y: moved, x: step}", "churn:N"},
        {"a: {y: moved, x: topic_size}", "no topic_size"},
        {"a: {y: peak_lag}", "settings"},
        {"a: {y: [moved, idle]}", "single value"},
        {"../a: {y: moved}", "name"},
        {"a: {y: moved}, A: {y: idle}", "letter case"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *config = g_strdup_printf(SWEEP "charts: {%s}", CASES[i][0]);
        write_text("c.yaml", config);
        assert_exit(run_tool(NULL, "run c.yaml -o out"), 2, CASES[i][1]);
    }
    assert_false(file_exists("out"));
}

static void an_entry_that_the_rows_do_not_allow_costs_only_itself(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", SWEEP "charts: {a: {y: moved, size: 30x30mm}, b: {y: moved}}");
    assert_exit(run_tool(NULL, "run c.yaml -o out"), 0, "charts.a is not drawn");
    assert_true(file_exists("out/charts/b.svg"));
}

static void the_advices_config_has_no_charts_of_the_sweep(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 6, traffic: 1800}}\nthroughput: 1000\nconsumers: 1..5\nseeds: 1\n"
          "assignors: [range, optimal]\ncharts: {load: {y: utilisation, where: {consumers: 1}}}",
          "");
    assert_exit(run_tool(NULL, "run out/advice/a.yaml -o again --no-charts"), 0, NULL);
    g_autofree char *csv = read_text("out/charts/a-imbalance.csv");
    assert_lacks(csv, "optimal");
    assert_true(file_exists("out/charts/load.svg") && !file_exists("out/charts/a-runtime.svg"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(only_files_that_plot_left_are_replaced),
        scratch_test(not_even_force_replaces_a_file_that_is_no_charts),
        scratch_test(a_failure_to_draw_changes_nothing),
        scratch_test(the_script_draws_from_the_csv_beside_it),
        scratch_test(a_size_is_physical_and_grey_has_no_colour),
        scratch_test(names_stay_text),
        scratch_test(each_command_in_a_report_redraws_its_chart),
        scratch_test(a_bad_entry_is_refused_before_the_sweep),
        scratch_test(an_entry_that_the_rows_do_not_allow_costs_only_itself),
        scratch_test(the_advices_config_has_no_charts_of_the_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
