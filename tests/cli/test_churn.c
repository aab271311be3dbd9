/* churn.csv is the same to the byte however the sweep is run. */
#include "results/runs.h"
#include "support/fakes.h"
#include "support/folders.h"

#define SWEEP                                                                                      \
    "shapes: {'a, \"b\"': 3x8}\nconsumers: [1, 5]\nassignors: [range, uniform]\nseeds: 5\n"        \
    "events: [churn:30, join, leave then churn:7]\n"
#define RUN "run sweep.yaml --no-charts "
#define FAKE "--external 'fake=" FAKE_COMMAND "' "
#define STAGE "o/.assignbench/unfinished/"

#define shell(...) assert_exit(run_shell(__VA_ARGS__), 0, NULL)

typedef struct {
    int rows[RUN_STATUS_COUNT];
    double moved;
    int64_t last_step;
} Tally;

static bool tally_row(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    Tally *tally = data;
    tally->rows[run->status]++;
    tally->last_step = MAX(tally->last_step, run->step);
    if (run->status == RUN_OK && strstr(run->key[KEY_EVENT], "churn")) {
        tally->moved += run->metrics[METRIC_MOVED];
    }
    return true;
}

static Tally tally_steps(const char *folder)
{
    Tally tally = {0};
    assert_true(churn_read(folder, tally_row, &tally, NULL));
    return tally;
}

static void run_whole(const char *config, const char *flags)
{
    write_text("sweep.yaml", config);
    assert_exit(run_tool(NULL, RUN "-j 1 -o whole %s", flags), 0, NULL);
}

static void assert_shards_merge_to_the_whole(int count, const char *flags)
{
    for (int i = 1; i <= count; i++) {
        assert_exit(run_tool(NULL, RUN "--shard %d/%d -o shard-%d %s", i, count, i, flags), 0,
                    NULL);
    }
    assert_exit(run_shell("\"$AB\" merge shard-* --no-charts -o merged"), 0, NULL);
    shell("cmp whole/churn.csv merged/churn.csv");
}

static void the_steps_add_up_to_the_runs(G_GNUC_UNUSED void **state)
{
    run_whole(SWEEP, "");
    Tally steps = tally_steps("whole");
    Tally runs = {0};
    assert_true(runs_read("whole", tally_row, &runs, NULL));
    assert_int_equal(steps.rows[RUN_OK], 20 * 31 + 10 * 8);
    assert_int_equal(steps.last_step, 30);
    assert_true(steps.moved > 0 && steps.moved == runs.moved);
    g_autoptr(Finished) planned = run_tool(NULL, RUN "--dry-run");
    assert_contains(planned->out, "700 rows in churn.csv");

    write_text("sweep.yaml", "shapes: [1x4]\nconsumers: 2\nevents: churn:3 then join\n");
    assert_exit(run_tool(NULL, RUN "-o whole"), 0, NULL);
    assert_false(file_exists("whole/churn.csv"));
    assert_int_equal(tally_steps("whole").rows[RUN_OK], 0);
}

static void jobs_and_shards_change_nothing(G_GNUC_UNUSED void **state)
{
    run_whole(SWEEP, "");
    assert_exit(run_tool(NULL, RUN "-j 4 -o o"), 0, NULL);
    shell("cmp whole/churn.csv o/churn.csv");
    assert_shards_merge_to_the_whole(7, "");
    assert_same_results("whole", "merged");
    shell("sed -i '$d' shard-2/churn.csv");
    assert_exit(run_shell("\"$AB\" merge shard-* -o merged"), 2, "shard-2/churn.csv");
}

static void a_cell_too_long_for_one_batch_is_split(G_GNUC_UNUSED void **state)
{
    run_whole("shapes: [1x4]\nconsumers: 3\nassignors: sticky\nseeds: 5\n"
              "events: [churn:12000, start]\n",
              "");
    assert_int_equal(tally_steps("whole").rows[RUN_OK], 5 * 12001);
    assert_shards_merge_to_the_whole(2, "");
}

/* A kill can leave either file ahead of the other, and in the middle of a row. */
static void resume_mends_whichever_file_is_shorter(G_GNUC_UNUSED void **state)
{
    static const int BYTES[][2] = {{2000, 99999}, {99999, 9000}, {0, 9000}, {2000, 0}, {9999, 50}};
    run_whole(SWEEP, "");
    for (size_t i = 0; i < G_N_ELEMENTS(BYTES); i++) {
        shell("rm -rf o && mkdir -p " STAGE " && cp whole/manifest.json " STAGE " &&"
              "head -c %d whole/runs.csv > " STAGE "runs.csv.partial &&"
              "head -c %d whole/churn.csv > " STAGE "churn.csv.partial",
              BYTES[i][0], BYTES[i][1]);
        assert_exit(run_tool(NULL, RUN "-o o --resume"), 0, NULL);
        shell("cmp whole/churn.csv o/churn.csv");
        assert_same_results("whole", "o");
    }
    assert_exit(run_shell("rm -r o; ulimit -f 40; \"$AB\" " RUN "-o o"), 3, "churn.csv");
    assert_exit(run_tool(NULL, RUN "-o o --resume"), 0, NULL);
    shell("cmp whole/churn.csv o/churn.csv");
}

static void an_external_assignor_gives_the_rows_of_the_built_in_one(G_GNUC_UNUSED void **state)
{
    run_whole(SWEEP, "");
    shell("sed -i 's|range, uniform|mine/range, mine/uniform|' sweep.yaml &&"
          "\"$AB\" " RUN "-o o --external \"mine='$AB' serve\" &&"
          "without_bytes() { sed -E 's|mine/||; s|(,[^,]*){4}$||' \"$1\"; } &&"
          "without_bytes o/churn.csv > outside && without_bytes whole/churn.csv | cmp - outside");
}

/* The fake hangs with two members or more, so step 0 of a group of one succeeds. */
static void failed_and_skipped_runs_keep_their_rows(G_GNUC_UNUSED void **state)
{
    const char *flags = FAKE "--timeout 0.5";
    run_whole("shapes: [1x4]\nconsumers: 1\nassignors: fake/hang:2\nseeds: 4\nevents: churn:5\n",
              flags);
    Tally steps = tally_steps("whole");
    assert_int_equal(steps.rows[RUN_OK], 3);
    assert_int_equal(steps.rows[RUN_TIMEOUT], 3 * 5);
    assert_int_equal(steps.rows[RUN_SKIPPED], 6);
    assert_shards_merge_to_the_whole(2, flags);
}

static void a_file_that_lacks_a_step_is_refused(G_GNUC_UNUSED void **state)
{
    run_whole(SWEEP, "");
    shell("sed -i 5d whole/churn.csv");
    g_autoptr(GError) error = NULL;
    assert_false(churn_read("whole", tally_row, &(Tally){0}, &error));
    assert_contains(error->message, "step: expected 3");
}

static void explain_shows_the_steps(G_GNUC_UNUSED void **state)
{
    const char *explain = "explain --topics 1x12 --consumers 1 --assignor sticky --event churn:99";
    g_autoptr(Finished) brief = run_tool(NULL, "%s", explain);
    g_autoptr(Finished) full = run_tool(NULL, "%s --full --settings restart_s=5", explain);
    assert_true(g_regex_match_simple("\n +99 +2 +1.00 +0 +6 +594\n", brief->out, 0, 0));
    assert_false(g_regex_match_simple("\n +98 ", brief->out, 0, 0));
    assert_true(g_regex_match_simple("\n +98 +1 +1.00 +0 +6 +588\n", full->out, 0, 0));
}

static void bad_churn_is_refused(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"events: churn", "churn:200"},
        {"events: churn:0", "100000"},
        {"events: churn:10%", "10%"},
        {"events: churn:100001", "100000"},
        {"events: crash during churn:5", "\"then\""},
        {"events: churn:5 during join", "one brief event"},
        {"events: churn:100000\nseeds: 100000", "churn.csv would have"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *config = g_strconcat("shapes: [1x4]\nconsumers: 2\n", CASES[i][0], NULL);
        assert_exit(run_tool(config, "run - --dry-run"), 2, CASES[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_steps_add_up_to_the_runs),
        scratch_test(jobs_and_shards_change_nothing),
        scratch_test(a_cell_too_long_for_one_batch_is_split),
        scratch_test(resume_mends_whichever_file_is_shorter),
        scratch_test(an_external_assignor_gives_the_rows_of_the_built_in_one),
        scratch_test(failed_and_skipped_runs_keep_their_rows),
        scratch_test(a_file_that_lacks_a_step_is_refused),
        scratch_test(explain_shows_the_steps),
        scratch_test(bad_churn_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
