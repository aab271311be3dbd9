/* `--external` through the real binary. The fakes are in support/fake_assignor.py. */
#include "support/harness.h"

#include <gio/gio.h>
#include <signal.h>

#include "results/columns.h"
#include "results/manifest.h"
#include "support/fakes.h"
#include "support/texts.h"

#define RUN "run sweep.yaml -o out --no-charts "
#define FAKE "--external 'fake=" FAKE_COMMAND "' "

static void write_config(const char *assignors, const char *rest)
{
    g_autofree char *text = g_strdup_printf("assignors: [%s]\n%s\n", assignors, rest);
    write_text("sweep.yaml", text);
}

/* The status column of an assignor's rows, as in "ok ok error". */
static char *statuses_of(const char *assignor)
{
    g_autofree char *runs = read_text("out/runs.csv");
    g_auto(GStrv) rows = g_strsplit(g_strchomp(runs), "\n", 0);
    GString *statuses = g_string_new(NULL);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) fields = g_strsplit(*row, ",", 0);
        if (strcmp(fields[6], assignor) == 0) {
            g_string_append_printf(statuses, "%s%s", statuses->len ? " " : "", fields[9]);
        }
    }
    return g_string_free(statuses, false);
}

static void assert_statuses(const char *assignor, const char *expected)
{
    g_autofree char *statuses = statuses_of(assignor);
    assert_string_equal(statuses, expected);
}

/* runs.csv for these assignors, without the program's name, the time or the bytes. A program
 * numbers subscriptions and racks in its own way, so it allocates differently. */
static char *figures_of(const char *assignors)
{
    write_config(assignors, "consumers: [2, 5]\nseeds: 3\nmembership: [dynamic, static]\n"
                            "events: [start, join, crash-restart, rolling-restart]\n"
                            "shapes: {s: {topics: 4x2..9, subscriptions: 'random:60%',\n"
                            "             racks: {count: 3, replicas: 2}}}");
    g_autoptr(Finished) run =
        run_tool(NULL, RUN "--external 'self=\"" ASSIGNBENCH_BINARY "\" serve'");
    assert_int_equal(run->status, 0);
    assert_string_equal(run->err, "");
    g_autofree char *runs = read_text("out/runs.csv");
    g_autofree char *pattern = g_strdup_printf("self/|,[0-9.]*(?=((,[^,\n]*){%d}|(,[^,\n]*){%d})$)",
                                               METRIC_COUNT - 1 - METRIC_ASSIGN_NS,
                                               METRIC_COUNT - 1 - METRIC_ASSIGN_BYTES);
    return replace(runs, pattern, "");
}

static void an_external_assignor_gets_the_same_groups(G_GNUC_UNUSED void **state)
{
    g_autofree char *inside = figures_of("range, cooperative-sticky, uniform");
    g_autofree char *outside = figures_of("self/range, self/cooperative-sticky, self/uniform");
    assert_contains(inside, ",uniform,join,3,ok,");
    assert_string_equal(inside, outside);
}

static void each_job_starts_the_command_once(G_GNUC_UNUSED void **state)
{
    write_config("fake/parent, fake/good", "consumers: 1..2\nseeds: 2\nshapes: [2x3]");
    assert_exit(run_tool(NULL, RUN FAKE "--jobs 1 --external unused=./absent"), 0, NULL);
    assert_statuses("fake/good", "ok ok ok ok");
    assert_int_equal(count_lines_with("pids", ""), 1 + count_lines_with("requests", "parent"));
    assert_fakes_are_gone();

    g_autoptr(Manifest) manifest = manifest_read("out", NULL);
    const Note *external = manifest->externals->pdata[0];
    assert_string_equal(external->name, "fake");
    assert_string_equal(external->text, FAKE_COMMAND);
    assert_int_equal(count_lines_with("out/report.html", "fake_assignor.py"), 1);
    assert_int_equal(count_lines_with("out/runs.csv", ",1000"), 8);
}

/* Each fault strikes in the group of 3, and the group of 2 that follows needs a sound process. */
static void a_failure_is_reported_and_the_sweep_goes_on(G_GNUC_UNUSED void **state)
{
    const char *cases[][3] = {
        {"twice", "invalid ok", "and again to"},
        {"omit", "invalid ok", "has no owner"},
        {"hang", "timeout ok", "no answer in 1 s"},
        {"crash", "error ok", "exited with status 1 without answering; its last words: out of"},
        {"killed", "error ok", "was killed by signal 9"},
        {"garbage", "error ok", "expected a JSON object"},
        {"endless", "error ok", "wrote 16 MiB without ending the line"},
        {"stutter", "error ok", "wrote more than one line"},
        {"refuse", "error ok", "refused: not today"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("fake/%s:3", cases[i][0]);
        g_autofree char *assignors = g_strdup_printf("'%s', range", name);
        write_config(assignors, "consumers: [3, 2]\nseeds: 1\nshapes: [2x3]");
        write_text("pids", "");
        g_autoptr(Finished) run = run_tool(NULL, RUN FAKE "--jobs 1 --timeout 1");
        assert_int_equal(run->status, 0);
        assert_statuses(name, cases[i][1]);
        assert_statuses("range", "ok ok");
        assert_contains(run->err, cases[i][2]);
        assert_contains(run->err, "1 of 4 runs failed");
        assert_int_equal(count_lines_with("out/report.html", cases[i][2]), 1);
        assert_int_equal(count_lines_with("out/failures/1.jsonl", cases[i][0]), 1);
        assert_true(count_lines_with("pids", "") >= 2);
        assert_fakes_are_gone();
    }
}

static void a_non_subscriber_is_no_owner(G_GNUC_UNUSED void **state)
{
    write_config("fake/good",
                 "consumers: 2\nseeds: 1\nshapes: {s: {topics: 2x4, subscriptions: 'buckets:2'}}");
    g_autoptr(Finished) run = run_tool(NULL, RUN FAKE);
    assert_statuses("fake/good", "invalid");
    assert_contains(run->err, "which does not subscribe");
}

static void only_a_cooperative_assignor_may_withhold(G_GNUC_UNUSED void **state)
{
    write_config("fake/withhold, fake/withhold@cooperative, fake/withhold@kip-848",
                 "consumers: 1\nseeds: 1\nevents: join\nshapes: [2x3]");
    assert_exit(run_tool(NULL, RUN FAKE), 0, NULL);
    assert_statuses("fake/withhold", "invalid");
    assert_statuses("fake/withhold@kip-848", "invalid");
    assert_statuses("fake/withhold@cooperative", "unsettled");
    assert_int_equal(count_lines_with("out/manifest.json", "the group keeps rebalancing"), 1);
}

static void timeouts_on_the_first_seeds_skip_larger_groups(G_GNUC_UNUSED void **state)
{
    write_config("'fake/hang:3'", "consumers: 2..4\nseeds: 2\nshapes: [2x3]");
    assert_exit(run_tool(NULL, RUN FAKE "--jobs 1 --timeout 1"), 0, NULL);
    assert_statuses("fake/hang:3", "ok ok timeout timeout timeout timeout");
    assert_int_equal(count_lines_with("requests", "members=3"), 2);
    assert_int_equal(count_lines_with("requests", "members=4"), 0);
    assert_fakes_are_gone();
}

static void a_timeout_names_a_beginners_slip(G_GNUC_UNUSED void **state)
{
    write_config("unflushed/range, unended/range", "consumers: 2\nseeds: 1\nshapes: [2x3]");
    g_autoptr(Finished) run =
        run_tool(NULL, RUN "--timeout 0.1 --jobs 2 --external 'unflushed=sh -c \"read a; read b\"' "
                           "--external 'unended=sh -c \"read a; printf {}; read b\"'");
    assert_contains(run->err, "flush each answer?");
    assert_contains(run->err, "but no newline");
}

static void a_few_requests_are_saved_and_can_be_replayed(G_GNUC_UNUSED void **state)
{
    write_config("fake/sticky", "consumers: 2\nseeds: 10\nshapes: [2x3]");
    g_autoptr(Finished) run = run_tool(NULL, RUN "--external fake=cat");
    assert_contains(run->err, "10 error");
    assert_contains(run->err, "request: out/failures/3.jsonl");
    assert_false(file_exists("out/failures/4.jsonl"));
    g_autofree char *request = read_text("out/failures/3.jsonl");
    g_autoptr(Finished) replay = run_tool(request, "serve");
    assert_contains(replay->out, "{\"assignment\":[[");

    assert_exit(run_tool(NULL, RUN FAKE), 0, NULL);
    assert_false(file_exists("out/failures"));
}

static void a_flood_on_stderr_is_cut_short(G_GNUC_UNUSED void **state)
{
    write_config("fake/chatter", "consumers: 2\nseeds: 1\nshapes: [2x3]");
    g_autoptr(Finished) run = run_tool(NULL, RUN FAKE "--jobs 1");
    assert_statuses("fake/chatter", "ok");
    assert_contains(run->err, "debug\n");
    assert_contains(run->err, "stderr is left out");
    assert_true(strlen(run->err) < 300000);
}

static void bad_definitions_are_refused_before_anything_is_written(G_GNUC_UNUSED void **state)
{
    const char *cases[][3] = {
        {"kafka/range", "", "kafka/range needs --external kafka=COMMAND"},
        {"kafka/range", "--dry-run --external kafak=cat", "defined so far: kafak"},
        {"a/range", "--external a=./absent", "--external a: "},
        {"a/range", "--external a=./sweep.yaml", "Permission denied"},
        {"a/range", "--external a=", "expected NAME=COMMAND"},
        {"a/range", "--external 'java -Dx=1'", "expected NAME=COMMAND"},
        {"a/range", "--external \"a=cat 'x\"", "cannot split the command"},
        {"a/range", "--external a=cat --external a=cat", "defines a twice"},
        {"a/", "--external a=cat", "sweep.yaml:1: assignors"},
        {"a/x@cooperativ", "--external a=cat", "did you mean \"cooperative\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_config(cases[i][0], "consumers: 2\nshapes: [2x3]");
        g_autoptr(Finished) run = run_tool(NULL, RUN "%s", cases[i][1]);
        assert_contains(run->err, cases[i][2]);
        assert_int_equal(run->status, 2);
        assert_false(file_exists("out"));
    }
}

static void explain_gives_the_reason(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) twice =
        run_tool(NULL, "explain --topics 2x3 --consumers 2 --assignor fake/twice " FAKE);
    assert_contains(twice->out, "and again to");
    assert_contains(twice->out, "invalid");
    g_autoptr(Finished) undefined =
        run_tool(NULL, "explain --topics 2x3 --consumers 2 --assignor fake/twice");
    assert_int_equal(undefined->status, 2);
    assert_string_equal(undefined->out, "");
}

/* A shell's background jobs inherit an ignored SIGINT. */
static void restore_interrupt(G_GNUC_UNUSED void *unused)
{
    signal(SIGINT, SIG_DFL);
}

/* The fakes ignore every signal that they can, and each has a child of its own. */
static void no_process_outlives_an_interrupted_run(G_GNUC_UNUSED void **state)
{
    const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    write_config("fake/hang", "consumers: 2\nshapes: [2x3, 3x3]");
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        write_text("hanging", "");
        g_autofree char *folder = g_strdup_printf("out%zu", i);
        g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(0);
        g_subprocess_launcher_set_child_setup(launcher, restore_interrupt, NULL, NULL);
        g_autoptr(GSubprocess) run = g_subprocess_launcher_spawn(
            launcher, NULL, ASSIGNBENCH_BINARY, "run", "sweep.yaml", "-o", folder, "--jobs=2",
            "--timeout=500", "--external=fake=" FAKE_COMMAND, NULL);
        for (int waited_ms = 0; count_lines_with("hanging", "") < 2; waited_ms += 10) {
            assert_true(waited_ms < 60000);
            g_usleep(10000);
        }
        g_subprocess_send_signal(run, signals[i]);
        assert_true(g_subprocess_wait(run, NULL, NULL));
        assert_false(g_subprocess_get_successful(run));
        assert_fakes_are_gone();
    }
}

static void the_documented_example_works(G_GNUC_UNUSED void **state)
{
    g_autofree char *page = read_text(SOURCE_DIR "/docs/external.md");
    g_autofree char *script = first_block(page, "python");
    g_autofree char *config = first_block(page, "yaml");
    g_autofree char *shell = first_block(page, "sh");
    write_text("fewest.py", script);
    write_text("mine.yaml", config);
    g_auto(GStrv) commands = g_strsplit(g_strchomp(shell), "\n", 0);
    for (char **command = commands; *command; command++) {
        g_autoptr(Finished) run = run_tool(NULL, "%s", *command + strlen("assignbench"));
        assert_int_equal(run->status, 0);
        assert_contains(run->out, "py/fewest");
        assert_lacks(run->out, "failed");
    }
    assert_int_equal(count_lines_with("out/mine/runs.csv", ",ok,"), 2 * 6 * 20);
    assert_int_equal(count_lines_with("out/mine/runs.csv", ",py/fewest,start,1,ok,3,15,5,5,0,"), 1);

    write_config("py/fewest", "consumers: 1..3\nseeds: 2\nevents: [start, join]\n"
                              "shapes: {s: {topics: 5x3, subscriptions: 'random:40%'}}");
    assert_exit(run_tool(NULL, RUN "--external py='python3 fewest.py'"), 0, NULL);
    assert_int_equal(count_lines_with("out/runs.csv", ",ok,"), 3 * 2 * 2);
}

static void a_class_says_what_its_protocol_is(G_GNUC_UNUSED void **state)
{
    write_config("fake/com.Cooperative, fake/Broker, fake/shy, fake/shy@cooperative",
                 "shapes: [1x2]\nconsumers: 1\nseeds: 2\nevents: start");
    assert_exit(run_tool(NULL, RUN FAKE "--jobs 2"), 0, NULL);
    assert_statuses("fake/com.Cooperative", "ok ok");
    assert_statuses("fake/Broker", "ok ok");
    assert_statuses("fake/shy", "error error");
    assert_statuses("fake/shy@cooperative", "ok ok");
    g_autofree char *manifest = read_text("out/manifest.json");
    assert_int_equal(count_matches("Cooperative\",[^}]*\"protocol\": \"cooperative", manifest), 1);
    assert_int_equal(count_matches("Broker\",[^}]*\"protocol\": \"kip-848", manifest), 1);
    write_config("fake/Broker+fake/a", "shapes: [1x2]\nconsumers: 1");
    assert_exit(run_tool(NULL, RUN FAKE), 2, "KIP-848");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_class_says_what_its_protocol_is),
        scratch_test(an_external_assignor_gets_the_same_groups),
        scratch_test(each_job_starts_the_command_once),
        scratch_test(a_failure_is_reported_and_the_sweep_goes_on),
        scratch_test(a_non_subscriber_is_no_owner),
        scratch_test(only_a_cooperative_assignor_may_withhold),
        scratch_test(timeouts_on_the_first_seeds_skip_larger_groups),
        scratch_test(a_timeout_names_a_beginners_slip),
        scratch_test(a_few_requests_are_saved_and_can_be_replayed),
        scratch_test(a_flood_on_stderr_is_cut_short),
        scratch_test(bad_definitions_are_refused_before_anything_is_written),
        scratch_test(explain_gives_the_reason),
        scratch_test(no_process_outlives_an_interrupted_run),
        scratch_test(the_documented_example_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
