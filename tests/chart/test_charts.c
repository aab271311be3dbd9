/* What the charts show. These need gnuplot. */
#include "support/report_fixture.h"
#include "support/texts.h"

static char *chart_file(const char *file)
{
    g_autofree char *path = g_strconcat("results/charts/", file, NULL);
    return read_text(path);
}

static void fits_each_assignors_growth_exponent(G_GNUC_UNUSED void **state)
{
    fixture_begin("Growth");
    for (int n = 10; n <= 1000; n *= 10) {
        fixture_run("consumers=%d|assignor=range|assign_ns=%d", n, 70 * n);
        fixture_run("consumers=%d|assignor=sticky|assign_ns=%d", n, 3 * n * n);
        /* Decades of 1, 4 and 4 lie on no line; least squares gives (4 - 1) / 2. */
        fixture_run("consumers=%d|assignor=uniform|assign_ns=%d", n, n == 10 ? 10 : 10000);
        fixture_run("consumers=%d|assignor=optimal|assign_ns=%d", n, n == 10 ? 501 : 500);
    }
    g_autofree char *page = fixture_report("");
    g_autofree char *svg = chart_file("even-runtime.svg");
    assert_contains(svg, ">slope 1.00 ± 0.00<");
    assert_contains(svg, ">slope 2.00 ± 0.00<");
    assert_contains(svg, ">slope 1.50 ± 11.00<");
    assert_contains(svg, ">slope 0.00 ± 0.00<");
    assert_contains(svg, ">1 ms<");
    assert_contains(page, "Built-in runtimes are this tool&apos;s C");
}

static void marks_timeouts_and_keeps_them_out_of_the_fit(G_GNUC_UNUSED void **state)
{
    fixture_begin("Timeouts");
    fixture_run("consumers=2|assignor=kafka/sticky|assign_ns=8");
    fixture_run("consumers=10|assignor=kafka/sticky|assign_ns=1000");
    fixture_run("consumers=100|assignor=kafka/sticky|assign_ns=1000000");
    fixture_run("consumers=1000|assignor=kafka/sticky|assign_ns=1000000");
    fixture_run("consumers=1000|assignor=kafka/sticky|seed=2|status=timeout");
    fixture_run("consumers=10000|assignor=kafka/sticky|status=timeout");
    g_free(fixture_report(""));
    g_autofree char *svg = chart_file("even-runtime.svg");
    assert_contains(svg, ">timeout<");
    assert_contains(svg, ">10,000<");
    assert_contains(svg, ">slope 3.00 ± 0.00<");
}

static void draws_a_sweep_in_which_every_run_failed(G_GNUC_UNUSED void **state)
{
    fixture_begin("Broken");
    fixture_run("consumers=1|assignor=mine/x|status=error");
    fixture_run("consumers=2|assignor=mine/x|status=invalid");
    g_autofree char *page = fixture_report("");
    assert_contains(page, "2 runs failed");
    g_autofree char *svg = chart_file("even-runtime.svg");
    assert_contains(svg, ">error<");
    assert_contains(svg, ">invalid<");
}

static void gives_each_algorithm_a_panel_when_programs_are_compared(G_GNUC_UNUSED void **state)
{
    static const char *const NAMES[] = {"range",        "sticky",      "uniform",     "kafka/range",
                                        "kafka/sticky", "franz/range", "franz/sticky"};
    fixture_begin("Clients");
    for (int n = 10; n <= 1000; n *= 10) {
        for (size_t a = 0; a < G_N_ELEMENTS(NAMES); a++) {
            fixture_run("consumers=%d|assignor=%s|assign_ns=%d", n, NAMES[a], a == 4 ? n * n : n);
        }
    }
    g_free(fixture_report(""));
    g_autofree char *data = chart_file("even-runtime.csv");
    g_autofree char *svg = chart_file("even-runtime.svg");
    assert_int_equal(count_matches("^sticky,", data), 9);
    assert_int_equal(count_matches(">slope 2.00 ± 0.00<", svg), 1);
    assert_int_equal(count_matches(">slope 1.00 ± 0.00<", svg), 6);
}

/* The script's mask for a series has an x for each point that gets a marker. */
static void coinciding_assignors_take_turns_with_their_markers(G_GNUC_UNUSED void **state)
{
    static const char *const NAMES[] = {"range", "roundrobin", "sticky", "uniform", "optimal"};
    static const int COUNTS[] = {16, 300};
    for (size_t c = 0; c < G_N_ELEMENTS(COUNTS); c++) {
        fixture_begin("Alike");
        for (int n = 1; n <= COUNTS[c]; n++) {
            for (size_t a = 0; a < G_N_ELEMENTS(NAMES); a++) {
                fixture_run("consumers=%d|assignor=%s|idle=%d", n, NAMES[a], 100 + n);
            }
        }
        g_free(fixture_report(""));
        g_autofree char *script = chart_file("even-idle.gp");
        g_auto(GStrv) layers = g_strsplit(script, "using 3:(marked('", -1);
        assert_int_equal(g_strv_length(layers), 1 + G_N_ELEMENTS(NAMES));
        int markers[G_N_ELEMENTS(NAMES)] = {0};
        for (int point = 0; point < COUNTS[c]; point++) {
            int here = 0;
            for (size_t a = 0; a < G_N_ELEMENTS(NAMES); a++) {
                here += layers[1 + a][point] == 'x';
                markers[a] += layers[1 + a][point] == 'x';
            }
            assert_true(here <= 1);
        }
        for (size_t a = 0; a < G_N_ELEMENTS(NAMES); a++) {
            assert_true(markers[a] >= 3);
        }
    }
}

static void counts_have_whole_ticks_and_a_band_over_seeds(G_GNUC_UNUSED void **state)
{
    fixture_begin("Counts");
    fixture_run("consumers=1|assignor=range|event=join|moved=0|moved_min=0");
    fixture_run("consumers=2|assignor=range|event=join|moved=0|moved_min=1");
    fixture_run("consumers=2|assignor=range|event=join|seed=2|moved=1|moved_min=1");
    g_free(fixture_report(""));
    g_autofree char *svg = chart_file("even-moved.svg");
    g_autofree char *data = chart_file("even-moved.csv");
    assert_int_equal(count_matches("<text>[0-9]+<", svg), 4);
    assert_int_equal(count_matches("<text>[0-9]+\\.", svg), 0);
    assert_contains(svg, ">moved (partitions)<");
    assert_contains(data, ",range,2,0.5,0,1\n");
    assert_contains(data, ",fewest moves possible,2,1,,\n");
}

static void one_consumer_count_gives_bars(G_GNUC_UNUSED void **state)
{
    fixture_begin("One");
    fixture_run("consumers=3|assignor=range|imbalance=1.23|assign_ns=500");
    fixture_run("consumers=3|assignor=sticky|imbalance=1|assign_ns=0");
    g_free(fixture_report(""));
    g_autofree char *svg = chart_file("even-imbalance.svg");
    g_autofree char *runtime = chart_file("even-runtime.svg");
    assert_contains(svg, "3 consumers.");
    assert_contains(svg, ">1.23<");
    assert_lacks(runtime, "slope");
    assert_false(file_exists("results/charts/even-heat-map.svg"));
}

static void a_metric_that_is_always_zero_gets_a_sentence(G_GNUC_UNUSED void **state)
{
    fixture_begin("Zeros");
    for (int n = 1; n <= 3; n++) {
        fixture_run("consumers=%d|assignor=range|imbalance=1|idle=0|moved=0|assign_ns=0", n);
    }
    g_autofree char *page = fixture_report("");
    assert_contains(page, "Idle members: always 0, and so not drawn.");
    assert_contains(page, "Assignor runtime: always 0, and so not drawn.");
    assert_int_equal(count_matches("<img ", page), 4);
}

static void identical_scenarios_share_a_panel(G_GNUC_UNUSED void **state)
{
    static const char *const EVENTS[] = {"start", "rebalance", "crash"};
    fixture_begin("Scenarios");
    for (int i = 0; i < 12; i++) {
        bool is_static = i / 3 % 2;
        fixture_run("consumers=%d|membership=%s|assignor=range|event=%s|idle=%d", 2 + i / 6,
                    is_static ? "static" : "dynamic", EVENTS[i % 3],
                    i % 3 == 2 ? 2 + is_static : 1);
    }
    g_free(fixture_report(""));
    g_autofree char *data = chart_file("even-idle.csv");
    assert_int_equal(count_matches(",range,2,", data), 3);
    assert_contains(data, "\nstart and rebalance,range,");
    assert_contains(data, "\ncrash · static,range,");
}

static void panels_of_like_height_share_a_scale(G_GNUC_UNUSED void **state)
{
    fixture_begin("Moves");
    for (int n = 1; n <= 2; n++) {
        fixture_run("consumers=%d|assignor=range|event=join|moved=%d", n, 20 * n);
        fixture_run("consumers=%d|assignor=range|event=crash|moved=%d", n, 30 * n);
        fixture_run("consumers=%d|assignor=range|event=rolling-restart|moved=%d", n, 4000 * n);
    }
    g_free(fixture_report(""));
    g_autofree char *svg = chart_file("even-moved.svg");
    assert_int_equal(count_matches(">60<", svg), 2);
    assert_int_equal(count_matches(">8,000<", svg), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(fits_each_assignors_growth_exponent),
        scratch_test(marks_timeouts_and_keeps_them_out_of_the_fit),
        scratch_test(draws_a_sweep_in_which_every_run_failed),
        scratch_test(gives_each_algorithm_a_panel_when_programs_are_compared),
        scratch_test(coinciding_assignors_take_turns_with_their_markers),
        scratch_test(counts_have_whole_ticks_and_a_band_over_seeds),
        scratch_test(one_consumer_count_gives_bars),
        scratch_test(a_metric_that_is_always_zero_gets_a_sentence),
        scratch_test(identical_scenarios_share_a_panel),
        scratch_test(panels_of_like_height_share_a_scale),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
