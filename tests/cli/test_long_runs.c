/* A run that is stopped, resumed, out of space or in another's way. */
#include <gio/gio.h>
#include <signal.h>

#include "support/fakes.h"
#include "support/folders.h"

#define RUN "run sweep.yaml -j 1 --no-charts --external 'own=sh own.sh' "
#define PARTIAL "out/.assignbench/unfinished/runs.csv.partial"

/* The built-in assignors. While "hold" exists, a group of four gets no answer. */
static const char OWN[] = "while IFS= read -r request; do\n"
                          "  members=$(echo \"$request\" | grep -o '\"id\"' | wc -l)\n"
                          "  echo \"$members\" >> asked\n"
                          "  if [ -e hold ] && [ \"$members\" = 4 ]; then sleep 600; fi\n"
                          "  printf '%s\\n' \"$request\"\n"
                          "done | \"" ASSIGNBENCH_BINARY "\" serve\n";

static void write_sweep(void)
{
    write_text("own.sh", OWN);
    write_text("sweep.yaml", "consumers: 1..5\nseeds: 2\nassignors: [own/range, own/none, sticky]\n"
                             "shapes: {s: {topics: 3x2..9, traffic: 900}}\nthroughput: 400\n");
}

static char *write_earlier_results(void)
{
    write_text("earlier.yaml", "consumers: 1..2\nseeds: 1\nassignors: range\nshapes: {old: 3x5}\n");
    assert_exit(run_tool(NULL, "run earlier.yaml -o out"), 0, NULL);
    return folder_snapshot("out");
}

/* Returns once the rows of the first three consumer counts are written, and the fourth hangs. */
static GSubprocess *start_held_run(void)
{
    write_text("hold", "");
    signal(SIGINT, SIG_DFL); /* A shell ignores it for a background job, and that is inherited. */
    GSubprocess *run = g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, "sh", "-c",
                                        "exec \"$0\" " RUN "-o out", ASSIGNBENCH_BINARY, NULL);
    for (int waited_ms = 0; count_lines_with(PARTIAL, "s,") < 1 + 18; waited_ms += 10) {
        assert_true(waited_ms < 60000);
        g_usleep(10000);
    }
    return run;
}

/* Returns its stderr. */
static char *stop(GSubprocess *run, int signal_number)
{
    char *said = NULL;
    g_subprocess_send_signal(run, signal_number);
    assert_true(g_subprocess_communicate_utf8(run, NULL, NULL, NULL, &said, NULL));
    assert_int_equal(g_subprocess_get_term_sig(run), signal_number);
    g_object_unref(run);
    assert_exit(run_shell("rm hold asked"), 0, NULL);
    return said;
}

static void a_stopped_run_harms_nothing_and_resumes_to_the_same_results(G_GNUC_UNUSED void **state)
{
    write_sweep();
    assert_exit(run_tool(NULL, RUN "-o unbroken"), 0, "10 of 30 runs failed");
    const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autofree char *before = write_earlier_results();
        g_autofree char *said = stop(start_held_run(), signals[i]);
        assert_int_equal(strstr(said, "--resume") != NULL, signals[i] != SIGKILL);
        assert_folder_is("out", before);
        assert_exit(run_tool(NULL, "report out --no-charts"), 0, NULL);

        g_autoptr(Finished) resumed = run_tool(NULL, RUN "-o out --resume");
        assert_contains(resumed->err, "resuming after 18 of 30 runs");
        assert_contains(resumed->err, "10 of 30 runs failed");
        assert_int_equal(count_lines_with("asked", "3"), 0);
        assert_same_results("out", "unbroken");
        assert_int_equal(count_lines_with("out/manifest.json", "failures/"), 3);
    }
}

static void resume_refuses_another_sweep_and_keeps_the_progress(G_GNUC_UNUSED void **state)
{
    write_sweep();
    g_free(stop(start_held_run(), SIGKILL));
    assert_exit(run_tool(NULL, "report out"), 2, "--resume");
    assert_exit(run_tool(NULL, RUN "-o out --resume --timeout 5"), 2, "another --timeout (60)");
    assert_exit(run_tool(NULL, RUN "-o out --resume --shard 1/2"), 2, "no --shard");
    assert_exit(run_tool(NULL, RUN "-o out --resume --timing"), 2, "no --timing");
    assert_exit(run_tool(NULL, "run sweep.yaml -o out --resume --external own=cat"), 2,
                "own=sh own.sh");
    assert_exit(run_shell("sed -i 's/seeds: 2/seeds: 3/' sweep.yaml"), 0, NULL);
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 2, "another config (line 2 differs)");
    assert_exit(run_shell("sed -i 's/seeds: 3/seeds: 2/; s/$/\\r/' sweep.yaml"), 0, NULL);
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 0, "resuming after 18");

    g_autofree char *finished = folder_snapshot("out");
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 0, "finished already");
    assert_exit(run_tool(NULL, RUN "-o out --resume --label new"), 2, "another --label");
    assert_folder_is("out", finished);
    assert_exit(run_tool(NULL, RUN "-o new --resume"), 0, NULL);
    assert_same_results("new", "out");
}

/* The first release ended its rows with assign_ns, the 34th column. */
static void resume_keeps_the_columns_of_an_older_release(G_GNUC_UNUSED void **state)
{
    write_sweep();
    g_free(stop(start_held_run(), SIGKILL));
    assert_exit(run_shell("cut -d, -f1-34 " PARTIAL " >older; sed 1s/idle/idol/ older >" PARTIAL),
                0, NULL);
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 2, "other columns");
    assert_exit(run_shell("cp older " PARTIAL), 0, NULL);
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 0, "resuming after 18 of 30 runs");
    assert_exit(run_shell("test \"$(awk -F, 'NF == 34' out/runs.csv | wc -l)\" = 31"), 0, NULL);
}

static void without_resume_a_run_starts_again(G_GNUC_UNUSED void **state)
{
    write_sweep();
    g_free(stop(start_held_run(), SIGKILL));
    g_free(write_earlier_results());
    assert_int_equal(count_lines_with("out/runs.csv", ","), 3);
    assert_false(file_exists("out/failures") || file_exists("out/.assignbench/unfinished"));
}

static void a_folder_has_one_writer_at_a_time(G_GNUC_UNUSED void **state)
{
    write_sweep();
    g_autofree char *before = write_earlier_results();
    GSubprocess *first = start_held_run();
    assert_exit(run_tool(NULL, "run earlier.yaml -o ./out/"), 2, "in use by another assignbench");
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 2, "in use");
    assert_exit(run_tool(NULL, "report out"), 2, "in use");
    g_free(stop(first, SIGKILL));
    assert_folder_is("out", before);
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 0, "resuming after 18");
}

/* A limit on file size stands in for a full disk. It cuts the rows at any byte, even inside a
 * quoted name, and later stops the summary or the report. */
static void a_failed_write_is_exit_3_and_can_be_resumed(G_GNUC_UNUSED void **state)
{
    write_text("sweep.yaml", "consumers: 1..4\nseeds: 5\nevents: [start, crash]\n"
                             "assignors: [range, sticky]\nshapes: {'a, \"b\"': 3x2..9}\n");
    assert_exit(run_tool(NULL, "run sweep.yaml --no-charts -o unbroken"), 0, NULL);
    g_autofree char *before = write_earlier_results();
    for (int blocks = 0; blocks <= 17; blocks++) {
        assert_exit(run_shell("ulimit -f %d; \"$AB\" run sweep.yaml --no-charts -o out %s", blocks,
                              blocks > 3 ? "--resume" : ""),
                    3, "File too large");
        assert_folder_is("out", before);
    }
    assert_exit(run_tool(NULL, "run sweep.yaml --no-charts -o out --resume"), 0, "70 of 70");
    assert_same_results("out", "unbroken");
    assert_exit(run_shell("\"$AB\" report out --no-charts >/dev/full"), 3, "No space left");
}

static void a_resumed_sweep_has_its_timeline(G_GNUC_UNUSED void **state)
{
    write_text("sweep.yaml", "consumers: 2..3\nevents: crash\nassignors: [range, uniform]\n"
                             "shapes: [3x5]\nsettings: {a: {restart_s: 5}}\n");
    assert_exit(run_tool(NULL, "run sweep.yaml --no-charts -o unbroken"), 0, NULL);
    assert_exit(run_shell("ulimit -f 6; \"$AB\" run sweep.yaml --no-charts -o out"), 3, NULL);
    assert_exit(run_tool(NULL, "run sweep.yaml --no-charts -o out --resume"), 0, "resuming after");
    assert_true(file_exists("out/timeline.csv"));
    assert_same_results("out", "unbroken");
}

static void a_timeout_before_the_break_still_condemns_larger_groups(G_GNUC_UNUSED void **state)
{
    write_text("sweep.yaml", "consumers: 1..40\nseeds: 2\nassignors: fake/hang:2\nshapes: [2x3]\n");
    const char *run = "\"$AB\" run sweep.yaml -j 1 --no-charts --timeout 0.3 -o out --resume "
                      "--external 'fake=" FAKE_COMMAND "'";
    assert_exit(run_shell("ulimit -f 6; %s", run), 3, "File too large");
    assert_exit(run_shell("rm requests; %s", run), 0,
                "78 of 80 runs failed: 2 timeout, 76 skipped");
    assert_int_equal(count_lines_with("requests", "hang"), 0);
}

static void only_our_own_files_are_replaced(G_GNUC_UNUSED void **state)
{
    g_free(write_earlier_results());
    write_text("out/notes.txt", "mine");
    write_text("out/charts/mine.svg", "mine");
    write_text("out/charts/new-idle.svg", "mine");
    assert_exit(run_shell("sed -i 's/old: 3x5/new: 3x1/' earlier.yaml"), 0, NULL);
    assert_exit(run_tool(NULL, "run earlier.yaml -o out"), 0, "new-idle.svg.kept-1");
    g_autofree char *files = folder_snapshot("out");
    assert_lacks(files, "old-");
    assert_exit(run_tool(NULL, "run earlier.yaml -o out --no-charts"), 0, NULL);
    g_autoptr(Finished) left = run_shell("cat out/notes.txt out/charts/*");
    assert_string_equal(left->out, "mineminemine");

    assert_exit(run_shell("mkdir copy site; cp -r out/* copy; echo {} > site/manifest.json"), 0,
                NULL);
    g_autoptr(Finished) adopted = run_tool(NULL, "run earlier.yaml -o copy --no-charts");
    assert_contains(adopted->err, "copy/kept-1\n");
    assert_exit(run_tool(NULL, "run earlier.yaml -o site"), 2,
                "manifest.json would be overwritten");
    assert_exit(run_tool(NULL, "report absent"), 2, "cannot read absent/manifest.json");
    assert_false(file_exists("site/.assignbench") || file_exists("absent"));
    assert_exit(run_tool(NULL, "run earlier.yaml -o out/notes.txt"), 3, "Not a directory");
}

/* What a kill leaves when it falls between two of the final renames. */
static void a_swap_that_was_cut_short_is_completed(G_GNUC_UNUSED void **state)
{
    write_sweep();
    g_free(write_earlier_results());
    assert_exit(run_tool(NULL, RUN "-o new"), 0, NULL);
    g_autofree char *whole = folder_snapshot("new");
    assert_exit(
        run_shell("cd out && cp ../new/.assignbench/written .assignbench/written-next &&"
                  "mkdir advice failures .assignbench/ready && cp -r ../new/* .assignbench/ready &&"
                  "rm manifest.json && mv .assignbench/ready/runs.csv ."),
        0, NULL);
    assert_exit(run_tool(NULL, RUN "-o out --resume"), 0, "finished already");
    assert_folder_is("out", whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_stopped_run_harms_nothing_and_resumes_to_the_same_results),
        scratch_test(resume_refuses_another_sweep_and_keeps_the_progress),
        scratch_test(resume_keeps_the_columns_of_an_older_release),
        scratch_test(without_resume_a_run_starts_again),
        scratch_test(a_folder_has_one_writer_at_a_time),
        scratch_test(a_failed_write_is_exit_3_and_can_be_resumed),
        scratch_test(a_resumed_sweep_has_its_timeline),
        scratch_test(a_timeout_before_the_break_still_condemns_larger_groups),
        scratch_test(only_our_own_files_are_replaced),
        scratch_test(a_swap_that_was_cut_short_is_completed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
