#include "protocol/request.h"
#include "support/fakes.h"
#include "support/harness.h"

/* The fakes deal partitions whatever the members subscribe to. */
#define FAKE "--external fake='" FAKE_COMMAND "' "
#define ALIKE "--without mixed,empty "

static void assert_saved(const char *path, int members, int partitions)
{
    g_autofree char *line = read_text(path);
    g_autoptr(Request) request = request_parse_group(line, strlen(line), NULL);
    assert_int_equal(request->group.member_count, members);
    assert_int_equal(request->group.partition_count, partitions);
}

static void a_crash_is_shrunk_to_a_request_that_replays(G_GNUC_UNUSED void **state)
{
    write_text(
        "big.jsonl",
        "\xEF\xBB\xBF{\"assignor\":\"x\",\"topics\":[{\"name\":\"orders\",\"partitions\":30}],"
        "\"subscriptions\":[[0]],\"members\":[{\"id\":\"w\",\"owned\":[4]},{\"id\":\"x\"},{\"id\":"
        "\"y\"},{\"id\":\"z\"}]}\r\n\r\n");
    g_autoptr(Finished) hunt =
        run_tool(NULL, "hunt fake/killed:3 " FAKE "--from big.jsonl --seconds 0.1 -o h");
    assert_int_equal(hunt->status, 1);
    assert_contains(hunt->out, "  member  t0 (1)\n  a       []\n  b       []\n  c       []\n");
    assert_saved("h/crash.jsonl", 3, 1);
    assert_exit(run_shell(FAKE_COMMAND " <h/crash.jsonl"), 128 + 9, NULL);

    assert_exit(run_tool(NULL, "hunt sticky --from h/crash.jsonl -o h"), 0, NULL);
    assert_saved("h/crash.jsonl", 3, 1);
}

static void a_hang_is_found_and_its_processes_are_ended(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool(NULL, "hunt fake/hang:2 " FAKE ALIKE "--seconds 0.1 --timeout 0.3 -o h"),
                1, NULL);
    assert_saved("h/hang.jsonl", 2, 1);
    assert_fakes_are_gone();
}

static void an_error_is_a_fault_unless_every_request_gets_one(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool(NULL, "hunt fake/refuse:4 " FAKE ALIKE "--groups 20 -o h"), 1, NULL);
    assert_saved("h/error.jsonl", 4, 1);
    assert_exit(run_tool(NULL, "hunt fake/refuse " FAKE), 3, "not today");
    assert_exit(run_tool(NULL, "hunt gone/range --external gone=false"), 3, "exited with status 1");
}

static void a_gap_is_only_reported_and_a_seed_repeats(G_GNUC_UNUSED void **state)
{
    assert_exit(run_shell("for run in 7:a 7:b 8:c; do \"$AB\" hunt range --groups 40 --seed "
                          "${run%%:*} -o ${run#*:} || exit; done"),
                0, NULL);
    assert_exit(run_shell("cmp a/moves-gap.jsonl b/moves-gap.jsonl"), 0, NULL);
    assert_exit(run_shell("cmp a/moves-gap.jsonl c/moves-gap.jsonl"), 1, NULL);
}

static void a_difference_exits_1_and_goes_with_the_next_hunt(G_GNUC_UNUSED void **state)
{
    assert_exit(
        run_tool(NULL, "hunt range --against roundrobin --without racks,mixed --groups 200"), 1,
        NULL);
    assert_saved("out/hunt/difference.jsonl", 2, 3);
    assert_exit(
        run_tool(NULL,
                 "hunt me/range --against range --groups 20 --external 'me=" ASSIGNBENCH_BINARY
                 " serve'"),
        0, NULL);
    assert_false(file_exists("out/hunt/difference.jsonl"));
}

static void bad_input_is_refused(G_GNUC_UNUSED void **state)
{
    write_text("bad.jsonl", "\n{\"topics\":[],\"subscriptions\":[[3]],\"members\":[]}\n");
    assert_exit(run_tool(NULL, "hunt range --from bad.jsonl"), 2, "bad.jsonl:2: subscriptions[0]");
    assert_exit(run_tool(NULL, "hunt range+sticky"), 2, "is a list");
    assert_exit(run_tool(NULL, "hunt kafkajs/sticky"), 2, "kafkajs has roundrobin");
    assert_exit(run_tool(NULL, "hunt range --require balance"), 2, "balanced");
    assert_exit(run_tool(NULL, "hunt range --without rack"), 2, "racks");
    assert_exit(run_shell("echo '{consumers: 1, shapes: 1x1}' | \"$AB\" run - -o r --no-charts"), 0,
                NULL);
    assert_exit(run_tool(NULL, "hunt range -o r"), 2, "another command's results");
    assert_true(file_exists("r/runs.csv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_crash_is_shrunk_to_a_request_that_replays),
        scratch_test(a_hang_is_found_and_its_processes_are_ended),
        scratch_test(an_error_is_a_fault_unless_every_request_gets_one),
        scratch_test(a_gap_is_only_reported_and_a_seed_repeats),
        scratch_test(a_difference_exits_1_and_goes_with_the_next_hunt),
        scratch_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
