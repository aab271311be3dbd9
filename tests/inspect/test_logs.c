/* Rebalance logs. The files in logs/ are invented, in each program's own words. */
#include "inspect/diagnosing.h"
#include "inspect/logs/log_line.h"
#include "support/texts.h"

#define LOG(name) "'" SOURCE_DIR "/tests/inspect/logs/" name ".log' "

static void names_the_cause_in_each_programs_log(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        {LOG("poll-timeout"), "poll-timeout", "{'times': 2.0, 'limit_s': 300.0, 'batch_s': 396.0}"},
        {LOG("session-expired"), "session-expired", "{'times': 3.0, 'batch_s': 45.0}"},
        {LOG("crash-loop"), "crash-loop", "{'times': 5.0, 'life_s': 140.0, 'rebalances': 10.0}"},
        {LOG("held-up"), "held-up",
         "{'batch_s': 169.0, 'waited_s': 58.0, 'lines': [{'line': 26}]}"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(NULL, CASES[c][0]);
        assert_cause(group, CASES[c][1], CASES[c][2]);
        assert_covers(group, "{'problem': true}");
    }
}

#define BROKER(time, text) "[2026-03-09 14:" time ",000] INFO [GroupCoordinator id=1] " text "\n"
#define STABLE(time, count) BROKER(time, "Stabilized group g generation 7 with " count " members.")
#define ADDS(time, id)                                                                             \
    BROKER(time, "Preparing to rebalance group g in state PreparingRebalance with old generation " \
                 "6 (reason: Adding new member " id " with group instance id null).")
#define FAILS(time, id)                                                                            \
    BROKER(time, "Member " id " in group g has failed, removing it from the group.")
#define JAVA(pod, time, text)                                                                      \
    pod "  | 14:" time ".000 INFO [Consumer clientId=c, groupId=g] " text "\n"
#define LEAVES(time, id)                                                                           \
    BROKER(time, "Preparing to rebalance group g in state PreparingRebalance with old generation " \
                 "6 (reason: Removing member " id " on LeaveGroup; client reason: not provided)")
#define SILENCE                                                                                    \
    "Group coordinator b:9092 is unavailable or invalid due to cause: session timed out without "  \
    "receiving a heartbeat response."
#define JOINED "Successfully joined group with generation Generation{generationId=4}"

static void tells_the_reasons_apart(G_GNUC_UNUSED void **state)
{
    /* clang-format off */
    static const char *const CASES[][3] = {
        {ADDS("00:00", "n1") STABLE("00:03", "4") FAILS("00:50", "o1") STABLE("00:53", "3")
         ADDS("01:00", "n2") STABLE("01:03", "4") FAILS("01:50", "o2") STABLE("01:53", "3"), "killed-in-deploy", "{'times': 2.0}"},
        {ADDS("00:00", "n1") STABLE("00:03", "4") ADDS("01:00", "n2") STABLE("01:03", "5"), "healthy", "{'time_lost_s': 6.0}"},
        {ADDS("00:00", "n1") STABLE("04:00", "4"), "held-up", "{'waited_s': 240.0}"},
        /* It waits for a member that is dead, not busy. */
        {ADDS("00:00", "n1") FAILS("00:40", "o1") STABLE("00:40", "3"), "rebalancing", "{'missing': 'pod-logs'}"},
        {BROKER("00:00", "[GroupId g] Member m fenced from the group because the member failed to transition from epoch 4 within 300000ms."), "held-up", "{}"},
        {BROKER("00:00", "[Group g] Member m has left group through explicit `LeaveGroup` request; client reason: consumer poll timeout has expired."), "poll-timeout", "{}"},
        {BROKER("00:00", "Static member with groupInstanceId=pod and unknown member id joins group g in Stable state. Replacing previously mapped member x")
         BROKER("00:01", "Request memberId=x for static member with groupInstanceId=pod is fenced by existing memberId=y"), "duplicate-instance", "{}"},
        {ADDS("00:00", "a") STABLE("00:03", "4") LEAVES("05:00", "a") ADDS("06:00", "b") LEAVES("11:00", "b") ADDS("12:00", "c") LEAVES("17:00", "c"), "rebalancing", "{'missing': 'pod-logs'}"},
        {"CommitFailedException: Commit cannot be completed since the group has already rebalanced\n", "poll-timeout", "{}"},
        {"\tmax.poll.interval.ms = 9000\n" JAVA("a", "00:00", JOINED) JAVA("a", "00:30", "consumer poll timeout has expired."), "poll-timeout", "{'limit_s': 9.0}"},
        /* A coordinator that moves, and harms nobody. */
        {STABLE("00:00", "3") BROKER("09:00", "[GroupId=g] Unloading group metadata for generation 7."), "healthy", "{}"},
        {JAVA("a", "00:00", JOINED) JAVA("b", "00:00", JOINED) JAVA("a", "05:00", SILENCE) JAVA("b", "05:02", SILENCE), "coordinator-trouble", "{'times': 1.0}"},
        {JAVA("a", "00:00", JOINED) JAVA("b", "00:00", JOINED) JAVA("a", "05:00", SILENCE) JAVA("b", "09:00", SILENCE), "session-expired", "{'times': 2.0}"},
        {JAVA("a", "00:00", "Request joining group due to: group is already rebalancing") JAVA("a", "00:04", JOINED), "rebalancing", "{'missing': 'broker-log'}"},
        {"%4|1773064800.120|MAXPOLL|rdkafka#consumer-1| [thrd:main]: Application maximum poll interval (60000ms) exceeded by 31ms\n", "poll-timeout", "{'limit_s': 60.0}"},
        {"2026-03-09T14:00:00Z [INFO] heartbeat errored; group: g, err: FENCED_INSTANCE_ID: The broker rejected this static consumer\n", "duplicate-instance", "{}"},
        {"2026-03-09 14:00:00 INFO started\n2026-03-09 14:00:01 INFO listening\n", "unknown", "{'rebalances': 0.0}"},
    };
    /* clang-format on */
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(CASES[c][0], "-");
        assert_cause(group, CASES[c][1], CASES[c][2]);
    }
}

static void a_kip_848_log_gives_a_kip_848_config(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run = run_tool(
        BROKER("00:00",
               "[GroupId g] Computed a new target assignment for epoch 5 with 'uniform' assignor"),
        "inspect - --write-config -");
    assert_contains(run->out, "assignors: uniform");
}

static void one_groups_lines_stay_its_own(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(
        STABLE("00:00", "3") BROKER("00:01", "Request memberId=x for static member with "
                                             "groupInstanceId=pod is fenced by existing memberId=y")
            BROKER("00:02", "Group other removed dynamic members who haven't joined: [m]"),
        "- --group g");
    assert_cause(group, "healthy", "{}");
}

static void reads_times_as_programs_write_them(G_GNUC_UNUSED void **state)
{
    static const char *const LINES[] = {
        "[2026-03-09 14:00:08,000] INFO",
        "2026-03-09T16:00:08+02:00 x",
        "2026-03-09T08:30:08.000-0530 x",
        "[sarama] 2026/03/09 14:00:08 x",
        "Mar 09, 2026 2:00:08 PM org.apache",
        "%4|1773064808.000|MAXPOLL|",
        "{\"ts\":1773064808000,",
        "[pod/a-1/b] 14:00:08.000 [main] 10.0.0.1:9092",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        assert_near(log_line_time(LINES[i], 1773060000), 1773064808, 1e-12);
    }
    assert_near(log_line_time("00:00:01", 86399), 86401, 1e-12);
}

/* Lines cross the reader's chunks at every offset, among others that are longer than a chunk. */
static void a_large_log_gives_the_same_as_its_few_lines(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    enum {
        EVICTIONS_IN_LOG = 6000
    };
    for (int i = 0; i < EVICTIONS_IN_LOG; i++) {
        g_string_append_printf(text, "2026-03-09 14:00:00 INFO \xff%*s\r\n",
                               i % 2000 == 7 ? 300000 : i % 331, "");
        g_string_append_printf(
            text,
            BROKER("00:00", "[Group g] Member m%d has left group through explicit `LeaveGroup` "
                            "request; client reason: consumer poll timeout has expired."),
            i);
    }
    write_text("large.txt", text->str);
    g_autoptr(json_t) group = inspect_group(NULL, "large.txt");
    assert_cause(group, "poll-timeout",
                 "{'times': 6000.0, 'lines': [{'line': 2}, {'line': 4}, {'line': 6}]}");
}

static void a_copied_log_gives_the_same_as_the_original(G_GNUC_UNUSED void **state)
{
    static const char *const CHANGES[][2] = {{"\n", "\r"}, {"\n", "\r\n"}, {" ", "\u00a0"}};
    g_autofree char *original = NULL;
    assert_true(
        g_file_get_contents(SOURCE_DIR "/tests/inspect/logs/held-up.log", &original, NULL, NULL));
    for (size_t c = 0; c < G_N_ELEMENTS(CHANGES); c++) {
        g_autoptr(GString) text = g_string_new(original);
        g_string_replace(text, CHANGES[c][0], CHANGES[c][1], 0);
        write_text("copied.log", text->str);
        g_autoptr(json_t) group = inspect_group(NULL, "copied.log");
        assert_cause(group, "held-up", "{'batch_s': 169.0, 'lines': [{'line': 26}]}");
    }
}

static void an_empty_log_passes_no_check(G_GNUC_UNUSED void **state)
{
    write_text("empty.log", "");
    assert_refused(NULL, "empty.log --check", "empty.log");
}

static void a_diagnosis_is_not_taken_for_a_log(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) diagnosis = run_tool(NULL, "inspect --json " LOG("poll-timeout"));
    write_text("diagnosis.json", diagnosis->out);
    assert_refused(NULL, "diagnosis.json", "diagnosis.json");
}

static void quoted_lines_stay_text(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run =
        run_tool(JAVA("a", "00:00", JOINED)
                     JAVA("a", "06:00", "consumer poll timeout has expired <script>\x1b]0;x\a"),
                 "inspect - -o page");
    assert_int_equal(run->status, 0);
    assert_lacks(run->out, "\x1b");
    g_autofree char *page = read_text("page/report.html");
    assert_contains(page, "&lt;script&gt;");
    assert_true(file_exists("page/charts/g-rebalances.csv"));
}

static void the_written_config_plays_the_incident(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool(NULL, "inspect " LOG("poll-timeout") "--write-config incident.yaml"), 0,
                NULL);
    g_autofree char *config = read_text("incident.yaml");
    assert_contains(config, "stall:396");
    assert_contains(config, "uploads: 6");
    assert_exit(run_tool(NULL, "run incident.yaml --no-charts -o out"), 0, NULL);
    g_autofree char *advice = read_text("out/advice/group.yaml");
    assert_contains(advice, "max.poll.interval.ms");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_cause_in_each_programs_log),
        cmocka_unit_test(tells_the_reasons_apart),
        cmocka_unit_test(a_kip_848_log_gives_a_kip_848_config),
        cmocka_unit_test(one_groups_lines_stay_its_own),
        cmocka_unit_test(reads_times_as_programs_write_them),
        scratch_test(a_large_log_gives_the_same_as_its_few_lines),
        scratch_test(a_copied_log_gives_the_same_as_the_original),
        scratch_test(an_empty_log_passes_no_check),
        scratch_test(a_diagnosis_is_not_taken_for_a_log),
        scratch_test(quoted_lines_stay_text),
        scratch_test(the_written_config_plays_the_incident),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
