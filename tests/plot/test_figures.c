/* What `plot` and `table` make of known rows. The expected intervals were computed with NumPy. */
#include "support/report_fixture.h"
#include "support/texts.h"

#define HEADER "facet,series,x,y,low,high\n"

static const int RANGE_MOVES[] = {10, 12, 14, 16, 23};
static const int STICKY_MOVES[] = {5, 6, 8, 8, 13};

/* The rows for 4 consumers are those for 2, with the assignors swapped. */
static void write_moves(void)
{
    fixture_begin("Moves");
    for (int cell = 0; cell < 4; cell++) {
        for (int seed = 0; seed < 5; seed++) {
            fixture_run("consumers=%d|assignor=%s|event=join|seed=%d|moved=%d", cell < 2 ? 2 : 4,
                        cell % 2 ? "sticky" : "range", seed + 1,
                        (cell == 0 || cell == 3 ? RANGE_MOVES : STICKY_MOVES)[seed]);
        }
    }
}

/* `said` is a part of the caption. `rows` is a part of the CSV, or with HEADER all of it. */
static void assert_plot(const char *options, const char *said, const char *rows)
{
    g_autoptr(Finished) plot = run_tool(NULL, "plot results %s -o chart.svg", options);
    assert_string_equal(plot->err, "");
    assert_contains(g_strdelimit(plot->out, "\n", ' '), said);
    g_autofree char *csv = read_text("chart.csv");
    if (g_str_has_prefix(rows, HEADER)) {
        assert_string_equal(csv, rows);
    } else {
        assert_contains(csv, rows);
    }
}

static void each_statistic_and_band_has_its_value(G_GNUC_UNUSED void **state)
{
    write_moves();
    assert_plot("--y moved", "5 seeds", ",range,2,15,8.79168,21.20832\n");
    assert_plot("--y moved --band range", "",
                HEADER
                ",range,2,15,10,23\n,range,4,8,5,13\n,sticky,2,8,5,13\n,sticky,4,15,10,23\n");
    assert_plot("--y moved --stat p50", "", ",range,2,14,10.4,21.6\n");
    assert_plot("--y moved --stat p95", "", ",range,2,21.6,,\n");
    assert_plot("--y moved --stat max --kind heat", "", ",range,2,23,,\n,range,4,13,,\n");
    assert_plot("--y moved --kind bar --band none", "", ",sticky,2,8,,\n,sticky,4,15,,\n");
    assert_plot("--y moved --kind box --where consumers=2", "",
                ",range,2,14,12,16\n,range (whiskers),2,14,10,23\n");
    assert_plot(
        "--y moved --kind ecdf --where consumers=2 --where assignor=sticky", "",
        HEADER
        ",sticky,5,0,,\n,sticky,5,0.2,,\n,sticky,6,0.4,,\n,sticky,8,0.8,,\n,sticky,13,1,,\n");
    assert_plot("--y moved --stat p50 --band ci", "less sure", ",range,2,14,10,23\n");
}

static void a_ratio_has_fiellers_interval(G_GNUC_UNUSED void **state)
{
    write_moves();
    assert_plot("--y moved --relative-to sticky", "paired", ",range,2,1.875,1.744726,2.165371\n");
    assert_plot("--y moved --relative-to sticky", "", ",sticky,2,1,1,1\n,sticky,4,1,1,1\n");
}

/* Ten independent runs would give a narrower interval than these five seeds do. */
static void pooled_runs_of_a_seed_count_as_one_trial(G_GNUC_UNUSED void **state)
{
    write_moves();
    assert_plot("--y moved --over consumers", "group sizes", ",range,,11.5,6.494692,16.505308\n");
}

static void what_cannot_be_drawn_is_said(G_GNUC_UNUSED void **state)
{
    fixture_begin("Gaps");
    for (int n = 1; n <= 3; n++) {
        fixture_run("consumers=%d|assignor=range|event=start|moved=0|members=%d", n, n);
        fixture_run("consumers=%d|assignor=range|event=join|moved=%d|members=%d", n, 2 * n, n + 1);
        fixture_run("consumers=%d|assignor=sticky|event=join|%s|moved=%d", n,
                    n == 3   ? "status=timeout"
                    : n == 2 ? "members=3"
                             : "members=2",
                    n - 1);
    }
    assert_plot("--y moved --band none", "Always 0, and so no panel, for start",
                "join,sticky,3,,,\n");
    assert_plot("--y moved --band none --facet event", "1 run failed", "start,range,3,0,,\n");
    assert_plot("--y moved --where event=join", "No interval for 5 points", ",range,1,2,,\n");
    assert_plot("--y moved --where event=join --band none --log y", "1 point at 0",
                ",range,3,6,,\n,sticky,2,1,,\n");
    assert_plot("--y moved --where event=join --band none --relative-to sticky",
                "No ratio at 3 points", HEADER ",range,2,4,,\n,sticky,2,1,,\n,sticky,3,,,\n");
    /* The run that timed out has no size of its own. */
    assert_plot("--y moved --where event=join --band none --x members", "",
                ",sticky,3,1,,\n,sticky,4,,,\n");
}

static void only_an_axis_that_matters_makes_panels(G_GNUC_UNUSED void **state)
{
    fixture_begin("10 topics of 1 partition");
    for (int i = 0; i < 4; i++) {
        int size = i < 2 ? 10 : 100;
        fixture_run("topic_size=%d|traffic_scale=%d|consumers=3|assignor=range|partitions=%d|"
                    "assign_ns=%d|idle=%d|unread=%d",
                    size, 1 + i % 2, 10 * size, size + i % 2, size, 1 + i);
    }
    assert_plot("--y assign_ns --x partitions --band none", "10 topics · start · 3 consumers.",
                HEADER ",range,100,10.5,,\n,range,1000,100.5,,\n");
    assert_plot("--y idle --band none", "do not change with traffic_scale",
                HEADER ",range,10,10,,\n,range,100,100,,\n");
    assert_plot("--y unread --band none", "",
                "traffic ×1,range,100,3,,\ntraffic ×2,range,10,2,,\n");
}

static void several_results_are_told_apart_by_label(G_GNUC_UNUSED void **state)
{
    write_moves();
    assert_exit(run_shell("cp -r results other && sed -i 's/,23,/,28,/' other/runs.csv"), 0, NULL);
    assert_plot("other --y moved --by label --where assignor=range --band none", "",
                HEADER ",results,2,15,,\n,results,4,8,,\n,other,2,16,,\n,other,4,8,,\n");
    assert_plot("other --y moved --x label --where consumers=2 --band none", "",
                ",range,results,15,,\n,range,other,16,,\n");
    assert_exit(run_tool(NULL, "plot results ./results --y moved -o chart.svg"), 2, "twice");
}

static void the_steps_of_a_churn_add_up_to_its_run(G_GNUC_UNUSED void **state)
{
    write_text(
        "c.yaml",
        "shapes: {a: 3x7}\nconsumers: 4\nassignors: [range, sticky]\nevents: 'churn:9'\nseeds: 3");
    assert_exit(run_tool(NULL, "run c.yaml -o results"), 0, NULL);
    g_autoptr(Finished) whole = run_tool(NULL, "table results --y moved --format csv");
    g_autoptr(Finished) summed =
        run_tool(NULL, "table results --y moved --cumulative --where step=9 --format csv");
    assert_true(g_str_has_prefix(whole->out, "consumers,range,sticky\n4,"));
    assert_string_equal(summed->out, whole->out);
    g_autofree char *drift = read_text("results/charts/a-drift.csv");
    g_autofree char *moves = read_text("results/charts/a-cumulative-moves.csv");
    assert_int_equal(count_matches("^,sticky,", drift), 10);
    assert_contains(moves, ",sticky,0,0,0,0\n");
}

static void a_table_has_the_same_figures(G_GNUC_UNUSED void **state)
{
    write_moves();
    g_autoptr(Finished) csv =
        run_tool(NULL, "table results --y moved --band range --where assignor=range --format csv");
    assert_string_equal(csv->out, "consumers,range,range low,range high\n2,15,10,23\n4,8,5,13\n");
    g_autoptr(Finished) latex = run_tool(
        NULL, "table results --y moved --rows assignor --relative-to sticky --format latex");
    assert_contains(latex->out, "range & 1.88 & 0.53 \\\\\nsticky & 1.00 & 1.00 \\\\\n");
}

static void a_mistake_gets_the_choices(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"--y moves", "imbalance, topic_spread"},
        {"--y peak_lag", "they have: moved"},
        {"--y moved --x topics", "they have: moved"},
        {"--y moved --x size", "shape, topic_size"},
        {"--y moved --x step", "churn:N"},
        {"--y moved --facet settings", "no settings"},
        {"--y moved --where assignor=range,stiky", "range and sticky"},
        {"--y moved --where consumers=5..9", "2 and 4"},
        {"--y moved --relative-to uniform", "range and sticky"},
        {"--y moved --kind pie", "line, bar, box"},
        {"--y moved --over consumers --x consumers", "also shown"},
        {"--y moved --size 85x60", "85x60mm"},
        {"--y moved --facet consumers,assignor --size 30x30mm", "too crowded"},
        {"", "y is missing"},
    };
    write_moves();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_exit(run_tool(NULL, "plot results %s -o chart.svg", CASES[i][0]), 2, CASES[i][1]);
    }
    assert_false(file_exists("chart.csv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_statistic_and_band_has_its_value),
        scratch_test(a_ratio_has_fiellers_interval),
        scratch_test(pooled_runs_of_a_seed_count_as_one_trial),
        scratch_test(what_cannot_be_drawn_is_said),
        scratch_test(only_an_axis_that_matters_makes_panels),
        scratch_test(several_results_are_told_apart_by_label),
        scratch_test(the_steps_of_a_churn_add_up_to_its_run),
        scratch_test(a_table_has_the_same_figures),
        scratch_test(a_mistake_gets_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
