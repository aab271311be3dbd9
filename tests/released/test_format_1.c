/* The configs, results and saved readings of a release must open, whole, in every later one. */
#include "io/csv_file.h"
#include "support/advising.h"
#include "support/findings.h"

#define SECOND "7c0f704/"

static const char *const WHOLE_RESULTS[] = {
    "plain", "capacity", "clock", (SECOND "advised"), (SECOND "deploy"), (SECOND "scaled")};

static int enter_copy(void **state)
{
    int status = enter_scratch(state);
    assert_exit(run_shell("cp -r '%s/tests/released/.' .", SOURCE_DIR), 0, NULL);
    return status;
}

#define released_test(test) cmocka_unit_test_setup_teardown(test, enter_copy, leave_scratch)

static bool keep_record(const CsvRecord *record, void *rows, G_GNUC_UNUSED GError **error)
{
    g_ptr_array_add(rows, g_strdupv(record->fields));
    return true;
}

static GPtrArray *read_rows(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    assert_true(csv_read_file(path, ',', keep_record, rows, NULL));
    assert_true(rows->len > 1);
    return rows;
}

/* Every stored column is still in its place with its figures. Later columns may follow. */
static void assert_keeps_columns(const GPtrArray *stored, const GPtrArray *now, const char *except)
{
    char **header = stored->pdata[0];
    assert_int_equal(now->len, stored->len);
    for (guint r = 0; r < stored->len; r++) {
        char **was = stored->pdata[r];
        char **is = now->pdata[r];
        assert_true(g_strv_length(is) >= g_strv_length(was));
        for (int c = 0; was[c]; c++) {
            if (r == 0 || g_strcmp0(header[c], except) != 0) {
                assert_string_equal(is[c], was[c]);
            }
        }
    }
}

static void assert_file_kept(const char *result, const char *folder, const char *file,
                             const char *except)
{
    g_autofree char *original = g_build_filename(SOURCE_DIR, "tests/released", result, NULL);
    g_autoptr(GPtrArray) stored = read_rows(original, file);
    g_autoptr(GPtrArray) now = read_rows(folder, file);
    assert_keeps_columns(stored, now, except);
}

static void report_gives_the_stored_summary(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WHOLE_RESULTS); i++) {
        const char *result = WHOLE_RESULTS[i];
        assert_exit(run_shell("rm %s/summary.csv", result), 0, NULL);
        assert_exit(run_tool(NULL, "report %s", result), 0, NULL);
        assert_file_kept(result, result, "runs.csv", NULL);
        assert_file_kept(result, result, "summary.csv", NULL);
        assert_exit(run_shell("grep -q '<svg\\|image/svg' %s/report.html", result), 0, NULL);
    }
    assert_file_kept("clock", "clock", "timeline.csv", NULL);
    assert_file_kept("capacity", "capacity", "capacity.csv", NULL);
}

static void configs_without_a_clock_give_the_stored_figures(G_GNUC_UNUSED void **state)
{
    for (const char *const *name = (const char *[]){"plain", "capacity", (SECOND "advised"), NULL};
         *name; name++) {
        assert_exit(run_tool(NULL, "run %s.yaml -o now --no-charts", *name), 0, NULL);
        assert_file_kept(*name, "now", "runs.csv", "assign_ns");
        assert_exit(run_tool(NULL, "compare %s now --no-time --no-charts", *name), 0, NULL);
        assert_exit(run_tool(NULL, "compare now %s --no-time --no-charts", *name), 0, NULL);
    }
}

/* The clock's figures may come nearer to a broker's, but its cells stay. */
static void compare_and_trend_join_stored_results_with_new_ones(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WHOLE_RESULTS); i++) {
        const char *result = WHOLE_RESULTS[i];
        assert_exit(run_tool(NULL, "run %s.yaml -o now --no-charts", result), 0, NULL);
        assert_exit(run_shell("rm -rf copy && cp -r %s copy", result), 0, NULL);
        assert_exit(run_tool(NULL, "compare %s copy --no-charts", result), 0, NULL);
        assert_exit(run_tool(NULL, "trend %s now --no-charts -o trend", result), 0, NULL);
        g_autofree char *history = read_text("trend/history.csv");
        g_autofree char *label = g_path_get_basename(result);
        assert_contains(history, label);
        assert_contains(history, "now");

        g_autoptr(Finished) compared = run_tool(NULL, "compare %s now --no-charts -o both", result);
        assert_int_not_equal(compared->status, 2);
        g_autofree char *comparison = read_text("both/comparison.csv");
        assert_contains(comparison, ",imbalance,");
        assert_lacks(comparison, ",missing");
    }
}

static void stored_shards_merge_into_the_rows_of_a_single_run(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool(NULL, "merge shard-2 shard-1 -o merged --no-charts"), 0, NULL);
    assert_exit(run_tool(NULL, "run sharded.yaml -o single --no-charts"), 0, NULL);
    g_autoptr(GPtrArray) shard = read_rows("shard-1", "runs.csv");
    g_autoptr(GPtrArray) merged = read_rows("merged", "runs.csv");
    g_autoptr(GPtrArray) single = read_rows("single", "runs.csv");
    guint stored_columns = g_strv_length(shard->pdata[0]);
    for (guint r = 0; r < merged->len; r++) {
        for (char **field = (char **)merged->pdata[r] + stored_columns; *field; field++) {
            g_clear_pointer(field, g_free);
        }
    }
    assert_keeps_columns(merged, single, "assign_ns");
    assert_true(file_exists("merged/report.html"));
}

static void figures_of_two_clocks_are_never_mixed_in_silence(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool(NULL, "run clock.yaml -o clock --resume"), 2, "clock has other rules");
    assert_exit(run_tool(NULL, "run clock.yaml -o now --no-charts"), 0, NULL);
    g_autoptr(Finished) compared = run_tool(NULL, "compare clock now --no-charts");
    assert_contains(compared->err, "the clock's rules changed");
}

static void assert_same_as_stored(const char *stored, const char *path)
{
    assert_exit(run_shell("cmp '%s/tests/released/%s' %s", SOURCE_DIR, stored, path), 0, NULL);
}

static void assert_has_the_stored_advice(const char *folder)
{
    g_autoptr(Findings) findings = findings_read(folder);
    assert_facts(findings, "capacity", "traffic_scale=2|pods=18|assignor=cooperative-sticky");
    assert_facts(findings, "too-few-partitions", "topic=orders|partitions_needed=9");
    assert_facts(findings, "trade-off", "kind=fewer-keys-move|pods=23");
    assert_file_kept(SECOND "advised", folder, "capacity.csv", NULL);
    assert_file_kept(SECOND "advised", folder, "runs.csv", "assign_ns");
    g_autofree char *config = g_build_filename(folder, "advice/checkout.yaml", NULL);
    assert_same_as_stored(SECOND "advised/advice/checkout.yaml", config);
}

static void report_and_merge_give_the_stored_advice(G_GNUC_UNUSED void **state)
{
    assert_exit(run_shell("cd " SECOND "advised && rm -r advice findings.json capacity.csv"), 0,
                NULL);
    assert_exit(run_tool(NULL, "report " SECOND "advised --no-charts"), 0, NULL);
    assert_has_the_stored_advice(SECOND "advised");
    assert_exit(run_tool(NULL, "merge " SECOND "shard-2 " SECOND "shard-1 -o merged --no-charts"),
                0, NULL);
    assert_has_the_stored_advice("merged");
}

static void report_gives_the_stored_policy_and_timelines(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) scaled = run_tool(NULL, "report " SECOND "scaled");
    assert_int_equal(scaled->status, 0);
    assert_contains(scaled->out, "minReplicaCount: 1");
    g_autoptr(Findings) findings = findings_read(SECOND "scaled");
    assert_facts(findings, "better-policy", "today_pod_hours=74.99|pod_hours=53.6|delay_s=48.16");
    assert_facts(findings, "flapping", "reversals=69.65");

    assert_exit(run_tool(NULL, "report " SECOND "deploy"), 0, NULL);
    assert_exit(run_shell("ls " SECOND "deploy/charts/*timeline*.svg"), 0, NULL);
    assert_file_kept(SECOND "deploy", SECOND "deploy", "timeline.csv", NULL);
}

static void stored_advice_and_written_configs_run(G_GNUC_UNUSED void **state)
{
    assert_advice_works(SECOND "advised/advice/checkout.yaml", "");
    assert_advice_works(SECOND "deploy/advice/orders.yaml", "");
    assert_exit(run_tool(NULL, "run " SECOND "inspected.yaml -o now --no-charts"), 0, NULL);
    json_auto_t *manifest = json_load_file("now/manifest.json", 0, NULL);
    assert_near(figure_at(manifest, "runs"), 6 * 6 * 4 * 20, 0);
    assert_near(figure_at(manifest, "current/consumers"), 3, 0);
    assert_near(figure_at(manifest, "demand/loads/0/total"), 2 * 74.9 + 4 * 5.02, 1e-6);
}

/* That release's ledger has no digests, so it cannot tell this edit from its own output. */
static void an_edit_in_a_stored_folder_outlasts_a_new_run(G_GNUC_UNUSED void **state)
{
    assert_exit(run_shell("cd " SECOND " && echo '# mine' >> advised/advice/checkout.yaml &&"
                          "\"$AB\" run advised.yaml -o advised --no-charts &&"
                          "\"$AB\" run advised.yaml -o advised --no-charts &&"
                          "grep '# mine' advised/kept-1/advice/checkout.yaml &&"
                          "test ! -e advised/kept-2"),
                0, "advised/kept-1");
}

static json_t *diagnose(const char *file, const char *group)
{
    g_autoptr(Finished) finished =
        run_tool(NULL, "inspect " SECOND "%s --group %s --json", file, group);
    assert_int_equal(finished->status, 0);
    return json_loads(finished->out, 0, NULL);
}

/* The causes are those that were planted on the broker. */
static void saved_readings_give_their_groups(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *group;
        const char *cause;
        int members;
        int lag;
    } GROUPS[] = {
        {"analytics", "hot-partition", 3, 22725},
        {"archiver", "draining", 2, 148659},
        {"billing", "stalled", 2, 6484},
        {"checkout", "short-of-consumers", 2, 26027},
        {"exporter", "no-members", 0, 8002},
        {"mailer", "healthy", 3, 533},
        {"pricing", "rebalancing", 3, 10878},
        {"scoring", "too-few-partitions", 3, 36489},
        {"search", "stacked-partitions", 3, 11797},
        {"shipping", "slow-member", 3, 5476},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        json_auto_t *found = diagnose("fleet.json", GROUPS[i].group);
        assert_string_equal(text_at(found, "groups/0/cause"), GROUPS[i].cause);
        assert_near(figure_at(found, "groups/0/members"), GROUPS[i].members, 0);
        assert_near(figure_at(found, "groups/0/total_lag"), GROUPS[i].lag, 0);
    }
    json_auto_t *unread = diagnose("fleet.json", "kip848");
    assert_near(figure_at(unread, "groups/0/total_lag"), 25692, 0);
    json_auto_t *once = diagnose("one-look.json", "checkout");
    assert_near(figure_at(once, "groups/0/members"), 2, 0);
    assert_near(figure_at(once, "groups/0/topics/orders"), 8, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        released_test(report_gives_the_stored_summary),
        released_test(configs_without_a_clock_give_the_stored_figures),
        released_test(compare_and_trend_join_stored_results_with_new_ones),
        released_test(stored_shards_merge_into_the_rows_of_a_single_run),
        released_test(figures_of_two_clocks_are_never_mixed_in_silence),
        released_test(report_and_merge_give_the_stored_advice),
        released_test(report_gives_the_stored_policy_and_timelines),
        released_test(stored_advice_and_written_configs_run),
        released_test(an_edit_in_a_stored_folder_outlasts_a_new_run),
        released_test(saved_readings_give_their_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
