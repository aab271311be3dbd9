#include "support/fake_build.h"
#include "support/fakes.h"
#include "support/harness.h"

#define GRID "shapes: {\"it's drawn\": 3x4..40}\nconsumers: [2, 3]\nassignors: mine/range\n"
#define FEW_ROUNDS "--rounds 10 --max-rounds 10 --warm-up no"

/* This program, which is a fake build when it has an argument. */
static char *self;

static Finished *gate(const char *old, const char *new, const char *flags)
{
    if (!file_exists("grid.yaml")) {
        write_text("grid.yaml", GRID);
    }
    return run_tool(NULL, "gate grid.yaml --old '\"%s\" %s' --new '\"%s\" %s' --no-charts %s", self,
                    old, self, new, flags);
}

static int rows_with(const char *part)
{
    return count_lines_with("out/gate/comparison.csv", part);
}

static void a_slower_cell_fails_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) finished = gate("good", "slow", FEW_ROUNDS);
    assert_int_equal(finished->status, 1);
    assert_int_equal(rows_with(",worse,"), 2);
    assert_int_equal(rows_with(",3,dynamic,,mine/range,start,assign_total_ns,worse,"), 1);
    assert_contains(finished->out, "+20.0% to +20.0%");
    assert_contains(finished->out, "assign_ns +9.5%"); /* The root of 1.2 times 1. */
    assert_int_equal(rows_with(",3,dynamic,,mine/range,start,assign_ns,worse,10,100000,120000,"),
                     1);
    assert_int_equal(rows_with(",2,dynamic,,mine/range,start,assign_ns,ok,10,"), 1);
    g_autofree char *markdown = read_text("out/gate/comparison.md");
    assert_contains(markdown,
                    "| worse | `it's drawn, 3 consumers, mine/range, start` | assign_ns |");
}

static void the_threshold_is_a_margin(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) within = gate("good", "slightly-slow", FEW_ROUNDS);
    assert_int_equal(within->status, 0);
    assert_contains(within->out, "No regression");
    g_autoptr(Finished) beyond = gate("good", "slightly-slow", FEW_ROUNDS " --threshold 3%");
    assert_int_equal(beyond->status, 1);
}

static void a_cost_that_only_some_calls_pay_fails(G_GNUC_UNUSED void **state)
{
    static const char *const FLAWS[] = {"spiky", "slow-first", "slow-last"};
    for (size_t i = 0; i < G_N_ELEMENTS(FLAWS); i++) {
        assert_exit(gate("good", FLAWS[i], ""), 1, NULL);
        assert_int_equal(rows_with(",3,dynamic,,mine/range,start,assign_ns,ok,"), 1);
        assert_int_equal(rows_with(",3,dynamic,,mine/range,start,assign_total_ns,worse,"), 1);
        assert_int_equal(rows_with(",3,dynamic,,mine/range,start,assign_max_ns,worse,"), 1);
    }
}

static void a_cost_that_only_some_groups_pay_counts_by_their_share(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml",
               "{shapes: {s: 1x4..16}, consumers: 3, assignors: mine/range, seeds: 20}");
    assert_exit(run_tool(NULL,
                         "run grid.yaml --no-charts -o runs --external 'mine=\"%s\" slow-on-7'",
                         self),
                0, NULL);
    int slow_seeds = count_lines_with("runs/runs.csv", ",4000000,");
    assert_in_range(slow_seeds, 1, 3);
    assert_exit(gate("good", "slow-on-7", ""), 1, NULL);
    assert_int_equal(rows_with(",assign_ns,ok,"), 1);
    g_autofree char *total = g_strdup_printf(",100000,%d,", 100000 + slow_seeds * 3900000 / 20);
    assert_int_equal(rows_with(",assign_total_ns,worse,"), 1);
    assert_int_equal(rows_with(total), 1);
}

static void more_memory_fails_with_or_without_bytes(G_GNUC_UNUSED void **state)
{
    assert_exit(gate("good", "wasteful", ""), 1, NULL);
    assert_int_equal(rows_with(",3,dynamic,,mine/range,start,assign_bytes,worse,6,1000,2000,"), 1);
    assert_int_equal(rows_with(",2,dynamic,,mine/range,start,assign_bytes,same,"), 1);
    assert_exit(gate("good", "wasteful", "--no-time"), 1, NULL);
    assert_int_equal(rows_with("assign_bytes,worse,20,"), 1);

    g_autoptr(Finished) hog = gate("good", "hog", "");
    assert_int_equal(hog->status, 1);
    assert_int_equal(rows_with("*,peak_rss_bytes,worse,"), 1);
    assert_int_equal(rows_with("assign_bytes"), 0);
    assert_contains(hog->out, "in 2 cells, as new reports no bytes");
    assert_contains(hog->out, "The new side ran fake 1.2.3");
}

static void steeper_growth_is_named(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", "shapes: {s: 1x*2}\nconsumers: [2, 4, 8]\nassignors: range\nseeds: 2");
    assert_exit(gate("linear", "quadratic", ""), 1, NULL);
    assert_int_equal(rows_with("s,,,*,dynamic,,range,start,growth_exponent,worse,6,1,2,1,"), 1);
    assert_int_equal(rows_with("linear has become quadratic"), 1);

    assert_exit(gate("linear-and-fixed", "linear", ""), 0, NULL);
    assert_int_equal(rows_with("growth_exponent,ok,"), 1);

    write_text("grid.yaml", "shapes: {s: 1x*2}\nconsumers: [2, 8]\nassignors: range\nseeds: 2");
    assert_exit(gate("linear", "quadratic", ""), 1, NULL);
    assert_int_equal(rows_with("growth_exponent"), 0);
}

static void a_budget_too_small_for_a_verdict_is_no_pass(G_GNUC_UNUSED void **state)
{
    assert_exit(gate("good", "good", "--budget 0.000001"), 3, "within --budget");
    assert_exit(gate("good", "good", "--budget 10000"), 0, NULL);
    /* The call would outlast this test, and with no cell judged there is nothing to chart. */
    write_text("grid.yaml", "{shapes: {s: 1x4}, consumers: 3, assignors: mine/range}");
    assert_exit(
        run_tool(
            NULL,
            "gate grid.yaml --old '\"%s\" good' --new '\"%s\" hang' --budget 0.5 --timeout 9999",
            self, self),
        3, "within --budget");
    assert_true(file_exists("out/gate/junit.xml"));
}

/* What is measured and recorded of a program in a sweep, with and without --timing. */
static void a_sweep_records_the_whole_cost(G_GNUC_UNUSED void **state)
{
    static const char RUN[] = "run grid.yaml -o %s --no-charts --external 'mine=\"%s\" %s' %s";
    write_text("grid.yaml", "shapes: {s: 1x*2}\nconsumers: [3, 6, 12]\nassignors: mine/range\n"
                            "events: rolling-restart\nseeds: 1");
    assert_exit(run_tool(NULL, RUN, "plain", self, "quadratic", ""), 0, NULL);
    assert_int_equal(count_lines_with("plain/runs.csv", ",6,1000,,,"), 1);
    assert_int_equal(count_lines_with("plain/manifest.json", "fake 1.2.3"), 1);
    assert_int_equal(count_lines_with("plain/report.html", "mine ran fake 1.2.3"), 1);

    write_text("grid.yaml",
               "shapes: {s: 1x*2}\nconsumers: [3, 6, 12]\nassignors: mine/range\nseeds: 1");
    assert_exit(run_tool(NULL, RUN, "timed", self, "spiky", "--timing"), 0, NULL);
    assert_int_equal(count_lines_with("timed/runs.csv", ",1,1000,325000,1000000,"), 1);
    assert_exit(run_tool(NULL, RUN, "grown", self, "quadratic", ""), 0, NULL);
    assert_int_equal(
        count_lines_with("grown/growth.csv", "shape,assignor,event,exponent,ci_low,ci_high,"), 1);
    assert_int_equal(count_lines_with("grown/growth.csv", "s,mine/range,start,2,2,2,*,"), 1);
}

static void rounds_interleave_fresh_processes_on_the_same_requests(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) finished = gate("good", "fast", FEW_ROUNDS);
    assert_int_equal(finished->status, 0);
    assert_int_equal(rows_with("assign_ns,better"), 1);
    g_autofree char *log = read_text("calls");
    g_auto(GStrv) words = g_strsplit_set(g_strchomp(log), " \n", -1);
    g_autoptr(GHashTable) processes = g_hash_table_new(g_str_hash, g_str_equal);
    int pairs = 0;
    int old_first = 0;
    for (char **pair = words; *pair; pair += 6, pairs++) {
        assert_string_not_equal(pair[0], pair[3]);
        assert_string_equal(pair[2], pair[5]);
        g_hash_table_add(processes, pair[1]);
        g_hash_table_add(processes, pair[4]);
        old_first += strcmp(pair[0], "good") == 0;
    }
    assert_int_equal(g_hash_table_size(processes), 2 * 10);
    assert_int_equal(pairs, 10 * 2 * 2);
    assert_in_range(old_first, 1, pairs - 1);
}

static void further_rounds_go_to_undecided_cells(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) lenient =
        gate("good", "erratic", "--rounds 6 --max-rounds 12 --warm-up no");
    assert_int_equal(lenient->status, 0);
    assert_contains(lenient->out, "No regression found, with ");
    assert_int_equal(rows_with("assign_ns,ok,6,"), 1);
    assert_int_equal(rows_with("assign_ns,undecided,12,"), 1);
    g_autoptr(Finished) strict = gate("good", "erratic", FEW_ROUNDS " --strict");
    assert_int_equal(strict->status, 3);
}

static void only_a_program_that_speeds_up_is_warmed(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", "shapes: {even: 3x5}\nconsumers: 3\nassignors: range\nseeds: 7");
    g_autoptr(Finished) jit = gate("good", "jit", "--max-rounds 7");
    assert_int_equal(jit->status, 0);
    assert_contains(jit->out, "with warm-up");
    g_autoptr(Finished) plain = gate("good", "good", "--max-rounds 7");
    assert_contains(plain->out, "without warm-up");
}

/* The imbalance that a printed command shows. */
static double replay(const char *command)
{
    g_autoptr(Finished) finished = run_tool(NULL, "%s", strstr(command, " explain "));
    assert_int_equal(finished->status, 0);
    const char *figure = strstr(finished->out, "imbalance");
    assert_non_null(figure);
    return g_ascii_strtod(figure + strlen("imbalance"), NULL);
}

static void assert_replays(const char *out, double old_imbalance, double new_imbalance)
{
    assert_contains(out, "To see the worst seed:\n");
    g_auto(GStrv) lines = g_strsplit(strstr(out, "To see"), "\n", -1);
    assert_near(replay(lines[1]), old_imbalance, 0);
    assert_near(replay(lines[2]), new_imbalance, 0);
}

static void the_printed_commands_replay_the_worst_seed(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", GRID "topic_size: 4\nmembership: static\nevents: join then crash");
    g_autoptr(Finished) finished = gate("good", "lopsided", "--no-time");
    assert_int_equal(finished->status, 1);
    assert_int_equal(rows_with(",3,static,,mine/range,join then crash,imbalance,worse,20,1,1.5,"),
                     1);
    assert_replays(finished->out, 1, 1.5);
}

static void lists_and_switches_run_in_the_programs(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", "shapes: {even: 3x4}\nconsumers: 3\nassignors: range+roundrobin\n"
                            "events: switch:roundrobin+range\nsettings: {quick: {restart_s: 1}}");
    g_autoptr(Finished) finished = gate("good", "lopsided", FEW_ROUNDS);
    assert_int_equal(finished->status, 1);
    assert_int_equal(rows_with("switch:roundrobin+range,assign_ns,ok,10,"), 1);
    assert_contains(finished->out, "--settings quick --assignor new/range+new/roundrobin --event "
                                   "switch:new/roundrobin+new/range --seed");
    assert_replays(finished->out, 1, 1.5);
}

static void breaking_ties_differently_passes(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", GRID "events: [join, crash]\nseeds: 40");
    g_autoptr(Finished) finished = gate("good", "other-ties", "--no-time");
    assert_int_equal(finished->status, 0);
    assert_true(rows_with(",moved,ok,") > 0);
}

static void a_broken_program_never_passes(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *old, *new;
        int status;
        const char *words;
    } CASES[] = {
        {"good", "crash", 1, "seed 1: ok, then error"},
        {"crash", "good", 3, "seed 1: error, then ok"},
        {"crash", "crash", 3, "seed 1: error, then error"},
        {"good", "tire", 1, "new: error while timed"},
        {"tire", "good", 3, "old: error while timed"},
        {"good", "silent", 3, "new reports no time"},
    };
    write_text("grid.yaml", "shapes: {even: 3x5}\nconsumers: 3\nassignors: range\nseeds: 2");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Finished) finished = gate(CASES[i].old, CASES[i].new, "--max-rounds 7");
        assert_contains(finished->out, CASES[i].words);
        assert_int_equal(finished->status, CASES[i].status);
    }
}

static void only_known_failures_let_timing_go_on(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", GRID "seeds: 2");
    assert_exit(gate("crash", "crash", FEW_ROUNDS), 3, "nothing was timed");
    assert_false(file_exists("calls"));
    assert_exit(gate("crash", "crash", FEW_ROUNDS " --known-failures out/gate/shared-failures.csv"),
                0, NULL);
    assert_int_equal(rows_with(",3,dynamic,,mine/range,start,status,known,2,2,2,"), 1);
    assert_int_equal(rows_with(",2,dynamic,,mine/range,start,assign_ns,ok,"), 1);
}

static void a_hang_skips_runs_only_if_it_comes_with_the_size(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", "shapes: {s: 1x4..9}\nconsumers: [3, 4]\nassignors: range\nseeds: 8");
    assert_exit(run_tool(NULL, "run grid.yaml -o plain --no-charts"), 0, NULL);
    int hanging = count_lines_with("plain/runs.csv", ",ok,3,5,");
    assert_in_range(hanging, 1, 2);
    g_autofree char *row = g_strdup_printf(",3,dynamic,,range,start,status,worse,8,0,%d,", hanging);
    assert_exit(gate("good", "hang-on-5", "--no-time --timeout 0.4"), 1, NULL);
    assert_int_equal(rows_with(row), 1);
    assert_int_equal(rows_with(",4,dynamic,,range,start,imbalance,same,8,"), 1);

    assert_exit(gate("good", "hang", "--no-time --timeout 0.4"), 1, "new skipped 13 runs");
    assert_int_equal(rows_with(",3,dynamic,,range,start,status,worse,8,0,3,"), 1);
    assert_int_equal(rows_with(",4,dynamic,,range,start,status,missing,8,0,0,"), 1);
}

static void an_assignor_that_is_not_repeatable_is_named(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) finished = gate("good", "random", "--no-time");
    assert_contains(finished->err, "new/range is not repeatable");
    assert_lacks(finished->err, "old/range");
    assert_exit(
        run_tool(NULL, "run grid.yaml -o a -j 1 --no-charts --external 'mine=\"%s\" random'", self),
        0, "mine/range is not repeatable");
    assert_exit(run_tool(NULL, "compare a a --no-charts"), 0, "mine/range is not repeatable");
}

static void bad_settings_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"--max-rounds 5", "could ever reach significance; use --rounds 6 or more"},
        {"--rounds 1", "with at most 4 rounds"},
        {"--budget 0", "--budget"},
        {"--no-time --metrics peak_rss_bytes", "peak_rss_bytes, which --no-time leaves out"},
        {"--no-time", "seeds: with 6, no cell could ever reach significance"},
        {"--rounds 20 --max-rounds 10", "less than --rounds"},
        {"--threshold 0.05", "write 5% or 0.05%"},
        {"--threshold -5%", "--threshold"},
        {"--warm-up maybe", "auto, yes, no"},
    };
    write_text("grid.yaml", GRID "seeds: 6");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Finished) finished = gate("good", "good", CASES[i][0]);
        assert_contains(finished->err, CASES[i][1]);
        assert_int_equal(finished->status, 2);
    }
    g_autoptr(Finished) absent = run_tool(NULL, "gate grid.yaml --old cat --new ./absent");
    assert_contains(absent->err, "--new: ");
    assert_int_equal(absent->status, 2);
}

static void the_tool_passes_against_itself(G_GNUC_UNUSED void **state)
{
    write_text("grid.yaml", "shapes: {even: 3x5}\nconsumers: 3\nseeds: 7\nmembership: static\n"
                            "assignors: [cooperative-sticky, uniform]\n"
                            "events: [restart-all, surge-restart]");
    /* No machine's noise reaches this threshold. */
    assert_exit(
        run_tool(NULL,
                 "gate grid.yaml --old '\"%s\" serve' --new '\"%s\" serve' --threshold 9000%% %s",
                 ASSIGNBENCH_BINARY, ASSIGNBENCH_BINARY, FEW_ROUNDS),
        0, NULL);
    assert_int_equal(rows_with("surge-restart,assign_ns,"), 2);
    assert_int_equal(rows_with("restart-all,assign_ns,"), 0); /* Static members reclaim. */
    assert_int_equal(rows_with(",moved,same,7,"), 4);
    assert_true(count_lines_with("out/gate/charts/comparison-ratios.svg", "No regression") > 0);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        fake_build_serve(argv[1]);
    }
    self = g_canonicalize_filename(argv[0], NULL);
    const struct CMUnitTest tests[] = {
        scratch_test(a_slower_cell_fails_alone),
        scratch_test(the_threshold_is_a_margin),
        scratch_test(a_cost_that_only_some_calls_pay_fails),
        scratch_test(a_cost_that_only_some_groups_pay_counts_by_their_share),
        scratch_test(more_memory_fails_with_or_without_bytes),
        scratch_test(steeper_growth_is_named),
        scratch_test(a_budget_too_small_for_a_verdict_is_no_pass),
        scratch_test(a_sweep_records_the_whole_cost),
        scratch_test(rounds_interleave_fresh_processes_on_the_same_requests),
        scratch_test(further_rounds_go_to_undecided_cells),
        scratch_test(only_a_program_that_speeds_up_is_warmed),
        scratch_test(the_printed_commands_replay_the_worst_seed),
        scratch_test(lists_and_switches_run_in_the_programs),
        scratch_test(breaking_ties_differently_passes),
        scratch_test(a_broken_program_never_passes),
        scratch_test(only_known_failures_let_timing_go_on),
        scratch_test(a_hang_skips_runs_only_if_it_comes_with_the_size),
        scratch_test(an_assignor_that_is_not_repeatable_is_named),
        scratch_test(bad_settings_are_refused),
        scratch_test(the_tool_passes_against_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
