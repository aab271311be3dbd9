/* Groups that two snapshots mislead about. The readings in awkward/ are from a test broker, and its
 * tables are invented. */
#include "inspect/diagnose/diagnose.h"
#include "inspect/diagnosing.h"
#include "inspect/group/history.h"
#include "inspect/sources/groups.h"

#define AWKWARD(name) "'" SOURCE_DIR "/tests/inspect/awkward/" name "' "

static void is_right_or_cautious_about_a_pair(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {AWKWARD("bursty.json"), "{'cause': 'unknown', 'problem': false}"},
        {AWKWARD("commit60.json"), "{'cause': 'unknown', 'problem': false}"},
        {AWKWARD("rare-commits.txt") "--interval 120", "{'cause': 'unknown', 'problem': false}"},
        {AWKWARD("retry-short.json"), "{'cause': 'unknown', 'problem': false}"},
        {AWKWARD("skip-to-latest.json"), "{'cause': 'offsets-reset', 'throughput': null}"},
        {AWKWARD("rewind.json"), "{'cause': 'offsets-reset'}"},
        {AWKWARD("poison-crash.json"),
         "{'causes': [{'id': 'poison-record', 'facts': {'partition': 4.0}}]}"},
        {AWKWARD("maxpoll-silent.json"), "{'cause': 'not-committing', 'problem': true}"},
        {AWKWARD("never-commits.txt") "--interval 60", "{'cause': 'not-committing'}"},
        {AWKWARD("evicted-loop.txt") "--interval 360", "{'cause': 'poll-timeout'}"},
        {AWKWARD("one-partition-stuck.txt") "--interval 60", "{'cause': 'stalled'}"},
        {AWKWARD("lag-of-one.txt") "--interval 60", "{'cause': 'healthy'}"},
        {AWKWARD("keda-uncommitted.txt") "--interval 60", "{'cause': 'healthy'}"},
        {AWKWARD("streams-stacked.txt") "--interval 120",
         "{'causes': [{'facts': {'stopgap_members': 8.0}}]}"},
        {AWKWARD("two-columns.txt"), "{'partitions_per_member': [3, 2]}"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(NULL, CASES[c][0]);
        assert_covers(group, CASES[c][1]);
    }
}

static void two_readings_show_a_shared_limit(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) alone = inspect_group(NULL, AWKWARD("shared-db-12.json"));
    assert_true(isnan(cause_figure(alone, "advised_partitions")));
    g_autoptr(json_t) both =
        inspect_group(NULL, AWKWARD("shared-db-12.json") AWKWARD("shared-db-3.json"));
    assert_cause(both, "shared-limit", "{'measured_throughput': {'3': 31.2, '12': 31.9}}");
    assert_exit(run_tool(NULL, "inspect " AWKWARD("shared-db-3.json")
                                   AWKWARD("shared-db-12.json") "--write-config c.yaml"),
                0, NULL);
    assert_exit(run_tool(NULL, "run c.yaml --no-charts -o out"), 0, NULL);
    g_autofree char *findings = read_text("out/findings.json");
    assert_contains(findings, "\"ceiling\"");
    assert_lacks(findings, "advised_partitions");
}

/* One partition, read by one member, at one moment. A figure that is 0 is left out where it may be.
 */
typedef struct {
    double committed;
    double end;
    double start;
    double stable;
    double age_s;
    int member;
} Moment;

typedef Moment Habit(double seconds);

static json_t *on_topic(double value)
{
    return json_pack("{s[I]}", "t", (json_int_t)value);
}

/* A reading with a snapshot every 3 s. */
static json_t *watch(Habit *workload, int seconds)
{
    json_t *snapshots = json_array();
    for (int at = 0; at <= seconds; at += 3) {
        Moment now = workload(at);
        json_t *members = now.member < 0
                              ? json_array()
                              : json_pack("[{so s{s[i]}}]", "id", json_sprintf("m%d", now.member),
                                          "assignment", "t", 0);
        json_array_append_new(
            snapshots, json_pack("{s{si ss so so so so so* so*}}", "g", "time_ms", 1000 * at,
                                 "state", now.member < 0 ? "Empty" : "Stable", "members", members,
                                 "committed", on_topic(now.committed), "log_ends",
                                 on_topic(now.end), "log_starts", on_topic(now.start),
                                 "stable_ends", now.stable > 0 ? on_topic(now.stable) : NULL,
                                 "ages_ms", now.age_s > 0 ? on_topic(1000 * now.age_s) : NULL));
    }
    return json_pack("{si so s{s{ss}}}", "assignbench_snapshots", 1, "snapshots", snapshots,
                     "topics", "t", "retention.ms", "3600000");
}

static Moment steady(double t)
{
    return (Moment){50 * floor(t / 5), .end = 10 * t};
}

static Moment bursts(double t)
{
    double since = fmod(t + 10, 70);
    double end = 700 * (1 + floor((t + 10) / 70));
    return (Moment){end - 700 + fmin(700, 20 * since), .end = end};
}

static Moment rare_commits(double t)
{
    return (Moment){600 * floor((t + 20) / 60), .end = 10 * (t + 20)};
}

static Moment delayed(double t)
{
    return (Moment){10 * t, 10 * t + 1200, .age_s = 120};
}

static Moment overloaded(double t)
{
    return (Moment){5 * t, 10 * t + 6000, .age_s = 600 + t / 2};
}

static Moment losing(double t)
{
    return (Moment){5 * t, 10 * t + 9000, .start = 10 * t};
}

static Moment behind_transaction(double t)
{
    return (Moment){500, 2000 + 10 * t, .stable = 500, .age_s = 150 + t};
}

static Moment hung_and_quiet(double t)
{
    return (Moment){500, 500 + floor(t / 20), .stable = 500 + floor(t / 20),
                    .age_s = fmax(0, t - 60)};
}

static Moment by_cron(double t)
{
    int run = (int)floor((t + 50) / 80);
    return (Moment){800 * run, 10 * (t + 50), .member = fmod(t + 50, 80) < 10 ? run : -1};
}

static Moment crashing(double t)
{
    int life = (int)(t / 60);
    return (Moment){600 * life + 10 * fmin(15, fmod(t, 60)), 10 * t + 20, .member = life};
}

static bool is_plain(const char *reading)
{
    g_autoptr(Paste) paste = paste_new();
    assert_true(paste_read(paste, "saved", reading, strlen(reading), NULL));
    g_autoptr(GPtrArray) groups = paste_groups(paste, &(InspectOptions){.interval = NAN}, NULL);
    g_auto(GStrv) names = groups_to_watch(groups, NULL);
    return !*names;
}

static void watches_until_the_cause_is_plain(G_GNUC_UNUSED void **state)
{
    static const struct {
        Habit *workload;
        const char *cause;
        int most_seconds;
    } CASES[] = {
        {steady, "healthy", 45},
        {bursts, "healthy", 120},
        {rare_commits, "healthy", 120},
        {delayed, "healthy", 90},
        {overloaded, "too-few-partitions", 90},
        {losing, "data-loss", 30},
        {behind_transaction, "open-transaction", 30},
        {hung_and_quiet, "stalled", 240},
        {by_cron, "healthy", 120},
        {crashing, "crash-loop", 180},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autofree char *text = NULL;
        for (int seconds = 30; !text || !is_plain(text); seconds += 15) {
            assert_in_range(seconds, 0, CASES[c].most_seconds);
            g_autoptr(json_t) reading = watch(CASES[c].workload, seconds);
            g_free(text);
            text = json_dumps(reading, 0);
        }
        g_autoptr(json_t) group = inspect_group(text, "-");
        assert_cause(group, CASES[c].cause, "{}");
        assert_true(isnan(cause_figure(group, "advised_partitions")));
    }
}

static void gives_the_time_before_retention_bites(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) reading = watch(overloaded, 90);
    g_autofree char *text = json_dumps(reading, 0);
    g_autoptr(json_t) group = inspect_group(text, "-");
    assert_finding(group, "retention-near", "{'seconds_left': 5910.0}");
}

static void a_check_that_could_not_see_fails(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) reading = watch(steady, 45);
    json_t *snapshots = json_object_get(reading, "snapshots");
    static const struct {
        size_t snapshot;
        int status;
    } SPOILED[] = {{0, 0}, {15, FAULT_REGRESSION}};
    for (size_t i = 0; i < G_N_ELEMENTS(SPOILED); i++) {
        json_object_set_new(json_object_get(json_array_get(snapshots, SPOILED[i].snapshot), "g"),
                            "log_ends", json_pack("{s[n]}", "t"));
        g_autofree char *text = json_dumps(reading, 0);
        assert_exit(run_tool(text, "inspect - --check"), SPOILED[i].status, NULL);
    }
    g_autoptr(json_t) partial = watch(steady, 45);
    json_object_set_new(partial, "lacks_groups", json_true());
    g_autofree char *text = json_dumps(partial, 0);
    assert_exit(run_tool(text, "inspect - --check"), FAULT_UNFINISHED, NULL);
    assert_refused(text, "- --ignore 'g*'", "--ignore");
}

static void plans_for_the_peak_of_the_history(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) reading = watch(overloaded, 90);
    json_object_set_new(reading, "history",
                        json_pack("{sI si si s{s[[nniiii]]}}", "start_ms",
                                  (json_int_t)1773064800000, "step_ms", 300000, "steps", 5,
                                  "offsets", "t", 100, 3100, 15100, 18100));
    g_autofree char *text = json_dumps(reading, 0);
    g_autoptr(json_t) group = inspect_group(text, "-");
    assert_finding(group, "past-peak",
                   "{'peak_rate': 40.0, 'peak_at': '2026-03-09T14:15:00Z', 'history_s': 900.0}");
    assert_exit(run_tool(text, "inspect - --write-config plan.yaml"), 0, NULL);
    g_autofree char *series = read_text("plan-g.csv");
    assert_contains(series, "2026-03-09T14:15:00Z,40");
    g_autoptr(Finished) run =
        run_tool(NULL, "explain --config plan.yaml --consumers 1 --assignor range --event start");
    assert_true(g_regex_match_simple("utilisation +8\\b", run->out, 0, 0));
    g_autoptr(Finished) printed = run_tool(text, "inspect - --write-config -");
    assert_contains(printed->out, "t: [40]");
}

static void a_wrong_timestamp_makes_no_peak(G_GNUC_UNUSED void **state)
{
    double hidden[] = {2, 2, 2, 0, 0, 0, 8, 2};
    assert_true(history_spread_spikes(hidden, G_N_ELEMENTS(hidden)));
    assert_true(hidden[3] == 2 && hidden[6] == 2);
    double batches[] = {0, 0, 9, 0, 0, 0, 9, 0};
    assert_false(history_spread_spikes(batches, G_N_ELEMENTS(batches)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_right_or_cautious_about_a_pair),
        scratch_test(two_readings_show_a_shared_limit),
        cmocka_unit_test(watches_until_the_cause_is_plain),
        cmocka_unit_test(gives_the_time_before_retention_bites),
        cmocka_unit_test(a_check_that_could_not_see_fails),
        cmocka_unit_test(a_wrong_timestamp_makes_no_peak),
        scratch_test(plans_for_the_peak_of_the_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
