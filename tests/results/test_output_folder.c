/* No command loses a file: not one that a link in its output folder leads to, and not one that the
 * user has changed. Each test tries every command that has such a folder. */

#include "io/files.h"
#include "support/folders.h"

#define SWEEP                                                                                      \
    "shapes: {s: {topics: {t: 4}, traffic: 100}}\nthroughput: 60\nconsumers: 2..3\n"               \
    "assignors: range\nevents: start\nseeds: 2\n"
#define GRID "shapes: [1x2]\nconsumers: 2\nassignors: mine/range\nevents: start\n"
#define SERVE "\"'$AB' serve\""

/* Each writes the folder "o". The second of a pair runs where the first has been. */
static const char *const COMMANDS[][2] = {
    {"run sweep.yaml -o o", "run sweep.yaml -o o"},
    {"run sweep.yaml -o o", "report o"},
    {"merge shard-1 shard-2 -o o", "merge shard-1 shard-2 -o o"},
    {"compare a a -o o", "compare a a -o o"},
    {"trend a b -o o", "trend a b -o o"},
    {"hunt range --groups 2 -o o", "hunt range --groups 2 -o o"},
    {"inspect live.json -o o", "inspect live.json -o o"},
    {"compare a a -o o", "gate grid.yaml --old " SERVE " --new " SERVE " --no-time -o o"},
};

/* Without gnuplot on the path, charts/ has scripts and data, and a command is quick. */
static Finished *run_command(const char *command)
{
    Finished *finished = run_shell("PATH=/nowhere \"$AB\" %s", command);
    if (finished->status != 0) {
        fail_msg("%s: exit %d: %s", command, finished->status, finished->err);
    }
    return finished;
}

static void succeed(const char *command)
{
    finished_free(run_command(command));
}

#define shell(...) assert_exit(run_shell(__VA_ARGS__), 0, NULL)

static int enter_with_inputs(void **state)
{
    int status = enter_scratch(state);
    write_text("sweep.yaml", SWEEP);
    write_text("grid.yaml", GRID);
    shell("cp '%s/examples/checkout-live.json' live.json", SOURCE_DIR);
    succeed("run sweep.yaml -o a");
    shell("cp -r a b");
    succeed("run sweep.yaml --shard 1/2 -o shard-1");
    succeed("run sweep.yaml --shard 2/2 -o shard-2");
    return status;
}

#define folder_test(test) cmocka_unit_test_setup_teardown(test, enter_with_inputs, leave_scratch)

/* Runs the command in a copy of "first" that the script has put links into. They lead into
 * "theirs/o", which is another copy, so that it has the very files that the ledger names. */
static void assert_links_are_not_followed(const char *command, const char *script)
{
    shell("rm -rf o theirs && mkdir theirs && cp -r first o && cp -r first theirs/o &&"
          "echo precious > theirs/file && T=$PWD/theirs && cd o && %s",
          script);
    g_autofree char *before = folder_snapshot("theirs");
    succeed(command);
    assert_folder_is("theirs", before);
}

static void nothing_is_written_or_removed_through_a_link(G_GNUC_UNUSED void **state)
{
    static const char *const SCRIPTS[] = {
        "rm -r .assignbench && ln -s $T/o/.assignbench .",
        "cd .assignbench && for f in draft unfinished ready; do ln -s $T $f; done",
        "cd .assignbench && ln -sf $T/absent lock && ln -sf $T/file written &&"
        "ln -s $T/file written-next",
        "cd .assignbench && for f in draft unfinished; do mkdir $f && ln -s $T/o/* $f; done",
        "for f in *; do rm -r $f && ln -s $T/o/$f .; done",
        "for f in $(find * -type f); do ln -sf $T/o/$f $f; done",
        "for f in $(find . -type f); do ln -f $T/o/$f $f; done",
        "rm -rf charts failures advice && for f in charts failures advice; do ln -s $T $f &&"
        "echo $f/file >> .assignbench/written; done",
        "rm -rf charts report.html && ln -s $T/absent charts && ln -s $T/absent report.html",
        "printf '../theirs/file\\n%s/file\\ncharts/../../theirs/file\\n' $T >> "
        ".assignbench/written",
        /* Publications that were cut short. */
        "cp .assignbench/written .assignbench/written-next && ln -s $T .assignbench/ready",
        "cp .assignbench/written .assignbench/written-next && mkdir -p .assignbench/ready/sub &&"
        "ln -s $T .assignbench/ready/theirs && echo new > .assignbench/ready/sub/file &&"
        "ln -s $T sub",
    };
    for (size_t c = 0; c < G_N_ELEMENTS(COMMANDS); c++) {
        succeed(COMMANDS[c][0]);
        shell("rm -rf first && mv o first");
        for (size_t s = 0; s < G_N_ELEMENTS(SCRIPTS); s++) {
            assert_links_are_not_followed(COMMANDS[c][1], SCRIPTS[s]);
        }
        shell("rm -r o");
    }
}

static void resume_appends_to_no_linked_file(G_GNUC_UNUSED void **state)
{
    shell("mkdir -p first/.assignbench/unfinished && cd first/.assignbench/unfinished &&"
          "cp ../../../a/manifest.json . && head -c -30 ../../../a/runs.csv > rows");
    for (const char *const *ln = (const char *[]){"ln", "ln -s", NULL}; *ln; ln++) {
        for (const char *const *name = (const char *[]){"runs.csv", "runs.csv.partial", NULL};
             *name; name++) {
            g_autofree char *script = g_strdup_printf(
                "U=.assignbench/unfinished && %s $T/o/$U/rows $U/%s && ln -s $T $U/failures", *ln,
                *name);
            assert_links_are_not_followed("run sweep.yaml -o o --resume", script);
            assert_same_results("o", "a");
        }
    }
}

static void a_link_in_the_way_is_kept_and_named(G_GNUC_UNUSED void **state)
{
    shell("mkdir site && rm -r a/charts && ln -s ../site a/charts");
    assert_exit(run_command("report a"), 0, "a/charts.kept-1");
    assert_int_equal(file_kind("a/charts"), FILE_FOLDER);
    assert_true(file_is_same("a/charts.kept-1", "site"));
}

static void the_folder_itself_may_be_a_link(G_GNUC_UNUSED void **state)
{
    for (size_t c = 0; c < G_N_ELEMENTS(COMMANDS); c++) {
        shell("rm -rf o real && mkdir real && ln -s real o");
        succeed(COMMANDS[c][0]);
        g_autoptr(Finished) again = run_command(COMMANDS[c][1]);
        assert_lacks(again->err, "kept-");
        assert_true(file_is_same("o", "real") && file_exists("real/.assignbench/written"));
    }
}

/* How many files under "o" have the line that the tests' edits add. */
static int count_edited(void)
{
    g_autoptr(Finished) found = run_shell("grep -rlx '# edited' o | wc -l");
    return (int)g_ascii_strtoll(found->out, NULL, 10);
}

static int count_files(void)
{
    g_autoptr(GPtrArray) files = file_list_tree("o");
    return (int)files->len;
}

/* A report cannot be made of spoilt results, so what it reads is left as it is. */
static int edit_outputs(void)
{
    shell("for f in $(find o/* -type f | grep -vE '/(runs.csv|manifest.json|advice.json)$'); do "
          "printf '\\n# edited\\n' >> $f; done");
    return count_edited();
}

static void every_edit_is_kept_with_or_without_digests(G_GNUC_UNUSED void **state)
{
    static const char *const LEDGERS[] = {"true", "sed -i 's/^.*  //' o/.assignbench/written",
                                          "rm -r o/.assignbench"};
    for (size_t c = 0; c < G_N_ELEMENTS(COMMANDS); c++) {
        for (size_t l = 0; l < G_N_ELEMENTS(LEDGERS); l++) {
            succeed(COMMANDS[c][0]);
            int edited = edit_outputs();
            assert_true(edited > 0);
            shell("%s", LEDGERS[l]);
            assert_exit(run_command(COMMANDS[c][1]), 0, "kept-1");
            assert_int_equal(count_edited(), edited);

            int files = count_files();
            g_autoptr(Finished) again = run_command(COMMANDS[c][1]);
            assert_lacks(again->err, "kept-");
            assert_int_equal(count_files(), files);
            assert_int_equal(count_edited(), edited);
            shell("rm -r o");
        }
    }
}

static void an_edited_file_is_kept_when_it_goes_stale(G_GNUC_UNUSED void **state)
{
    shell("mv a o && echo '# edited' | tee -a o/charts/*.gp o/advice/s.yaml o/runs.csv");
    int edited = count_edited();
    write_text("plain.yaml", "shapes: [1x2]\nconsumers: 2\n");
    assert_exit(run_command("run plain.yaml --no-charts -o o"), 0, "o/advice/s.yaml.kept-1");
    assert_int_equal(count_edited(), edited);
    assert_false(file_exists("o/advice.json") || file_exists("o/advice/s.yaml"));
    shell("! ls o/charts | grep -v kept-1");
}

static void a_report_does_not_vouch_for_rows_that_were_edited(G_GNUC_UNUSED void **state)
{
    shell("sed -i '$d' a/runs.csv && cp a/runs.csv mine.csv");
    succeed("report a");
    succeed("run sweep.yaml -o a");
    shell("cmp mine.csv a/runs.csv.kept-1 && cd a && sha256sum --check .assignbench/written");
}

static void a_second_edit_does_not_replace_the_first(G_GNUC_UNUSED void **state)
{
    shell("mv a o");
    for (int edits = 1; edits <= 2; edits++) {
        shell("echo '# edited' >> o/advice/s.yaml");
        succeed("run o/advice/s.yaml -o o");
        shell("grep -x '# edited' o/advice/s.yaml.kept-%d", edits);
    }
}

static void the_config_that_is_run_is_never_removed(G_GNUC_UNUSED void **state)
{
    shell("cp a/advice/s.yaml mine.yaml");
    succeed("run a/advice/s.yaml --shard 2/2 -o a");
    shell("cmp mine.yaml a/advice/s.yaml.kept-1");
}

static void finishing_a_publication_keeps_an_edit(G_GNUC_UNUSED void **state)
{
    shell("mv a o && cd o/.assignbench && cp written written-next && cp -r ../../b ready &&"
          "echo '# edited' >> ../advice/s.yaml");
    succeed("run sweep.yaml -o o --resume");
    assert_int_equal(count_edited(), 1);
    shell("cmp b/advice/s.yaml o/advice/s.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(nothing_is_written_or_removed_through_a_link),
        folder_test(resume_appends_to_no_linked_file),
        folder_test(a_link_in_the_way_is_kept_and_named),
        folder_test(the_folder_itself_may_be_a_link),
        folder_test(every_edit_is_kept_with_or_without_digests),
        folder_test(an_edited_file_is_kept_when_it_goes_stale),
        folder_test(a_report_does_not_vouch_for_rows_that_were_edited),
        folder_test(a_second_edit_does_not_replace_the_first),
        folder_test(the_config_that_is_run_is_never_removed),
        folder_test(finishing_a_publication_keeps_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
