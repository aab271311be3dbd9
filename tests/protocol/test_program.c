#include "support/harness.h"

#include <math.h>

#include "protocol/program.h"
#include "protocol/warm_up.h"
#include "support/fakes.h"

#define MILLISECOND INT64_C(1000000)
#define AMPLE (60000 * MILLISECOND)

typedef struct {
    AbStatus status;
    CallCost cost;
    int32_t last_owner;
    char reason[512];
} Result;

/* Two members on one topic, all of which the first one claims. */
static Result repeat_with(const AbAssignor *assignor, int32_t partitions, int64_t timeout_ns,
                          int32_t repeat)
{
    const AbMember members[] = {{.id = "a", .rack = AB_NO_RACK}, {.id = "b", .rack = AB_NO_RACK}};
    g_autofree int32_t *claimant = g_new0(int32_t, partitions);
    g_autofree int32_t *owner = g_new0(int32_t, partitions);
    AbGroup group = {.topics = &(AbTopic){"orders", partitions, 0},
                     .topic_count = 1,
                     .partition_count = partitions,
                     .subscriptions = &(AbSet){(int32_t[]){0}, 1},
                     .subscription_count = 1,
                     .members = members,
                     .member_count = 2,
                     .claimant = claimant};
    AbCall call = {
        .group = &group, .owner = owner, .workspace = ab_workspace_new(), .timeout_ns = timeout_ns};
    Result result = {0};
    result.status = program_repeat(assignor, &call, repeat, &result.cost);
    result.last_owner = owner[partitions - 1];
    g_strlcpy(result.reason, ab_failure(call.workspace), sizeof result.reason);
    ab_workspace_free(call.workspace);
    return result;
}

static Result call_with(const AbAssignor *assignor, int32_t partitions, int64_t timeout_ns)
{
    return repeat_with(assignor, partitions, timeout_ns, 1);
}

static const AbAssignor *named(Program *program, const char *name)
{
    return program_assignor(program, name, name, AB_EAGER);
}

static Program *unwarmed(const char *command)
{
    Program *program = program_new(command, NULL);
    program_skip_warm_up(program);
    return program;
}

static void a_million_partitions_pass_both_ways(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = unwarmed("'" ASSIGNBENCH_BINARY "' serve");
    Result result = call_with(named(program, "range"), 1000000, 0);
    assert_int_equal(result.status, AB_OK);
    assert_int_equal(result.last_owner, 1);
}

/* Each request is far larger than a pipe. */
static void a_program_that_is_no_assignor_cannot_block_the_caller(G_GNUC_UNUSED void **state)
{
    const char *cases[][2] = {
        {"cat", "not an answer"},
        {"true", "exited with status 0 without answering"},
        {"head -c 10", "exited with status 0 without answering"},
        {"yes", "wrote "},
        {"sh -c 'exec >&-; sleep 600'", "closed its stdout without answering"},
        {"./absent", "./absent"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Program) program = unwarmed(cases[i][0]);
        Result result = call_with(named(program, "range"), 100000, AMPLE);
        assert_contains(result.reason, cases[i][1]);
        assert_int_equal(result.status, AB_ERROR);
    }
}

static void repeats_give_their_median_and_stop_gives_a_fresh_process(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = unwarmed(FAKE_COMMAND);
    const AbAssignor *good = named(program, "good");
    CallCost cost = repeat_with(good, 4, AMPLE, 4).cost;
    assert_true(cost.typical_ns == 2000 && cost.mean_ns == 2500 && cost.max_ns == 4000);
    assert_true(isnan(cost.bytes));
    assert_null(program_version(program));
    call_with(good, 4, AMPLE);
    assert_int_equal(count_lines_with("pids", ""), 1);
    program_stop(program);
    assert_fakes_are_gone();
    assert_int_equal(call_with(good, 4, AMPLE).status, AB_OK);
    assert_int_equal(count_lines_with("pids", ""), 2);
    assert_int_equal(count_lines_with("requests", ""), 3);
}

static void each_kind_of_request_is_warmed_up_once(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = program_new(FAKE_COMMAND, NULL);
    const AbAssignor *good = named(program, "good");
    assert_int_equal(call_with(good, 4, AMPLE).cost.typical_ns, 1000);
    assert_true(count_lines_with("requests", "repeat=5") > 0);
    int requests = count_lines_with("requests", "");
    call_with(good, 6, AMPLE);
    assert_int_equal(count_lines_with("requests", ""), requests + 1);
    call_with(good, 600, AMPLE);
    assert_true(count_lines_with("requests", "") > requests + 2);
}

/* Each level lasts four times as long as the one before, and all of them outlast a single window.
 */
static void a_warm_up_lasts_until_times_are_steady(G_GNUC_UNUSED void **state)
{
    WarmUp warm_up = warm_up_start(4e9, AMPLE, 1);
    for (int32_t calls = 0; (calls = warm_up_next(&warm_up)) > 0;) {
        double level = MIN(floor(log2((double)warm_up.calls + 1) / 2), 5);
        warm_up_record(&warm_up, calls, 32e6 / exp2(level));
    }
    assert_near(warm_up.best_ns, 1e6, 0);
    assert_in_range(warm_up.calls, 4000, 8000);
}

static void the_resident_size_counts_a_scripts_children(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = unwarmed("sh -c '\"$@\"; exit' sh " FAKE_COMMAND);
    call_with(named(program, "good"), 4, AMPLE);
    assert_in_range(program_take_peak_rss(program), 4 << 20, 60 << 20);
    call_with(named(program, "hog"), 4, AMPLE);
    assert_in_range(program_take_peak_rss(program), 100 << 20, 160 << 20);
}

static void a_slow_program_gets_a_short_warm_up(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = program_new(FAKE_COMMAND, NULL);
    assert_int_equal(call_with(named(program, "slow"), 4, AMPLE).status, AB_OK);
    assert_in_range(count_lines_with("requests", ""), 3, 9);
}

static void the_grace_of_a_warm_up_does_not_hide_a_timeout(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = program_new(FAKE_COMMAND, NULL);
    Result result = call_with(named(program, "slow"), 4, 100 * MILLISECOND);
    assert_int_equal(result.status, AB_TIMEOUT);
    assert_string_equal(result.reason, "no answer in 0.1 s");
}

static void a_fault_in_the_warm_up_fails_the_call(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = program_new(FAKE_COMMAND, NULL);
    assert_string_equal(call_with(named(program, "tire"), 4, AMPLE).reason, "refused: not today");
    assert_contains(program_request(program)->str, "\"repeat\":5}\n");
}

static void start_up_is_not_timed_if_announced(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program =
        unwarmed("sh -c 'echo building >&2; exec \"$@\" 5.5' sh " FAKE_COMMAND);
    assert_int_equal(call_with(named(program, "good"), 4, 10 * MILLISECOND).status, AB_OK);
}

static void a_program_that_never_reads_times_out(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) program = program_new(FAKE_COMMAND " 600", NULL);
    Result result = call_with(named(program, "good"), 4, 10 * MILLISECOND);
    assert_int_equal(result.status, AB_TIMEOUT);
    assert_contains(result.reason, "had not begun to read its input");
    assert_fakes_are_gone();
}

static void hopeless_programs_are_not_restarted_for_ever(G_GNUC_UNUSED void **state)
{
    g_autoptr(Program) broken = program_new("sh -c 'echo x >>starts; exit 2'", NULL);
    g_autoptr(Program) stubborn = program_new(FAKE_COMMAND, NULL);
    const AbAssignor *refuse = named(stubborn, "refuse");
    for (int i = 0; i < 10; i++) {
        assert_contains(call_with(named(broken, "range"), 4, AMPLE).reason, "status 2");
        assert_contains(call_with(refuse, 4, AMPLE).reason, "not today");
    }
    assert_int_equal(count_lines_with("starts", ""), 3);
    assert_int_equal(count_lines_with("pids", ""), 4);
    assert_int_equal(count_lines_with("requests", ""), 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_million_partitions_pass_both_ways),
        scratch_test(a_program_that_is_no_assignor_cannot_block_the_caller),
        scratch_test(repeats_give_their_median_and_stop_gives_a_fresh_process),
        scratch_test(each_kind_of_request_is_warmed_up_once),
        scratch_test(a_warm_up_lasts_until_times_are_steady),
        scratch_test(the_resident_size_counts_a_scripts_children),
        scratch_test(a_slow_program_gets_a_short_warm_up),
        scratch_test(the_grace_of_a_warm_up_does_not_hide_a_timeout),
        scratch_test(a_fault_in_the_warm_up_fails_the_call),
        scratch_test(start_up_is_not_timed_if_announced),
        scratch_test(a_program_that_never_reads_times_out),
        scratch_test(hopeless_programs_are_not_restarted_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
