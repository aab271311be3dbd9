/* From two saved snapshots to a recommendation, with the commands that docs/capacity.md gives. */
#include <unistd.h>

#include "support/findings.h"
#include "support/texts.h"

/* To keep the suite quick. Neither answer depends on the seed. */
static void keep_few_seeds(const char *path)
{
    g_autofree char *text = read_text(path);
    g_autoptr(GString) config = g_string_new(text);
    assert_int_equal(g_string_replace(config, "seeds: 20", "seeds: 3", 0), 1);
    write_text(path, config->str);
}

static void the_documented_commands_print_the_documented_answer(G_GNUC_UNUSED void **state)
{
    assert_int_equal(symlink(SOURCE_DIR "/examples", "examples"), 0);
    g_autofree char *page = read_text(SOURCE_DIR "/docs/capacity.md");
    g_autofree char *script = first_block(page, "sh");
    g_autofree char *answer = first_block(page, "text");
    g_auto(GStrv) commands = g_strsplit(g_strchomp(script), "\n", -1);
    assert_int_equal(g_strv_length(commands), 2);

    assert_exit(run_tool(NULL, "%s", strchr(commands[0], ' ')), 0, NULL);
    keep_few_seeds("checkout.yaml");
    g_autoptr(Finished) swept = run_tool(NULL, "%s --no-charts", strchr(commands[1], ' '));
    assert_int_equal(swept->status, 0);
    assert_contains(answer, "6 pods");
    assert_contains(swept->out, answer);
}

static void the_hot_sample_is_told_that_more_consumers_will_not_help(G_GNUC_UNUSED void **state)
{
    assert_int_equal(symlink(SOURCE_DIR "/tests/inspect/samples", "samples"), 0);
    assert_exit(run_tool(NULL,
                         "inspect samples/offsets-3x-rates-t0.txt samples/offsets-3x-rates-t60.txt "
                         "--interval 60 --write-config hot.yaml"),
                0, NULL);
    keep_few_seeds("hot.yaml");
    g_autoptr(Finished) swept = run_tool(NULL, "run hot.yaml --no-charts");
    assert_contains(swept->out, "Partition 5 of page-views");
    g_autoptr(Findings) findings = findings_read("out/hot");
    assert_facts(findings, "hot-partition", "topic=page-views");
}

static void the_ready_config_is_sound(G_GNUC_UNUSED void **state)
{
    assert_int_equal(symlink(SOURCE_DIR "/configs", "configs"), 0);
    g_autoptr(Finished) checked = run_tool(NULL, "run configs/capacity.yaml --dry-run");
    assert_string_equal(checked->err, "");
    assert_int_equal(checked->status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_documented_commands_print_the_documented_answer),
        scratch_test(the_hot_sample_is_told_that_more_consumers_will_not_help),
        scratch_test(the_ready_config_is_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
