#include <gio/gio.h>

#include "support/harness.h"

#define REQUEST(extra)                                                                             \
    "{" extra "\"assignor\": \"range\", \"topics\": [{\"name\": \"x\", \"partitions\": 3}], "      \
    "\"subscriptions\": [[0]], \"members\": [{\"id\": \"b\"}, {\"id\": \"a\"}]}"

/* Patterns for a line of output. */
#define ANSWER_WITH(times)                                                                         \
    "{\"assignment\":\\[\\[2],\\[0,1]],\"nanos\":\\[" times "],\"bytes\":\\[" times                \
    "],\"version\":\"assignbench [^\"]+\"}\n"
#define ANSWER ANSWER_WITH("\\d+")
#define ERROR(start) "{\"error\":\"" start ".*\"}\n"

static void assert_serves(const char *options, const char *input, const char *pattern)
{
    g_autoptr(Finished) run = run_tool(input, "serve %s", options);
    g_autofree char *whole = g_strconcat("\\A", pattern, "\\z", NULL);
    assert_int_equal(run->status, 0);
    assert_string_equal(run->err, "");
    if (!g_regex_match_simple(whole, run->out, 0, 0)) {
        fail_msg("unexpected output:\n%s", run->out);
    }
}

static void times_each_repeat(G_GNUC_UNUSED void **state)
{
    assert_serves("", REQUEST("\"repeat\": 3, ") "\n", ANSWER_WITH("\\d+,\\d+,\\d+"));
}

static void takes_lines_as_editors_save_them(G_GNUC_UNUSED void **state)
{
    assert_serves("", "", "");
    assert_serves("", "\uFEFF" REQUEST("") "\r\n\r\n \t\n" REQUEST(""), ANSWER ANSWER);
}

static void keeps_serving_after_a_bad_line(G_GNUC_UNUSED void **state)
{
    assert_serves("", "{\n\xFF\n{}\n" REQUEST("") "\n",
                  ERROR("not JSON") ERROR("not JSON") ERROR("assignor: missing") ANSWER);
}

static void keeps_serving_after_an_overlong_line(G_GNUC_UNUSED void **state)
{
    g_autofree char *input =
        g_strdup_printf("%*s\n%*s\n", (1 << 20) + 1, REQUEST(""), 1 << 20, REQUEST(""));
    assert_serves("--max-line 1", input, ERROR("the line is longer than 1 MiB") ANSWER);
}

static void answers_before_the_input_ends(G_GNUC_UNUSED void **state)
{
    g_autoptr(GSubprocess) tool =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                         ASSIGNBENCH_BINARY, "serve", NULL);
    GOutputStream *requests = g_subprocess_get_stdin_pipe(tool);
    g_autoptr(GDataInputStream) answers =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(tool));
    assert_true(g_output_stream_printf(requests, NULL, NULL, NULL, "%s\n", REQUEST("")));
    g_autofree char *answer = g_data_input_stream_read_line(answers, NULL, NULL, NULL);
    assert_contains(answer, "[[2],[0,1]]");
    assert_true(g_output_stream_close(requests, NULL, NULL));
    assert_true(g_subprocess_wait_check(tool, NULL, NULL));
}

static void refuses_bad_usage(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) operand = run_tool(NULL, "serve requests.jsonl");
    assert_int_equal(operand->status, 2);
    assert_contains(operand->err, "unexpected argument \"requests.jsonl\"");
    g_autoptr(Finished) limit = run_tool(NULL, "serve --max-line 0");
    assert_int_equal(limit->status, 2);
    assert_contains(limit->err, "--max-line must be from 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_each_repeat),
        cmocka_unit_test(takes_lines_as_editors_save_them),
        cmocka_unit_test(keeps_serving_after_a_bad_line),
        cmocka_unit_test(keeps_serving_after_an_overlong_line),
        cmocka_unit_test(answers_before_the_input_ends),
        cmocka_unit_test(refuses_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
