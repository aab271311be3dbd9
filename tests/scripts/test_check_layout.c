/* scripts/check-layout, on small trees that each break one rule. */
#include "support/harness.h"

static void write_sound_tree(void)
{
    assert_exit(run_shell("rm -rf t; mkdir -p t/io t/sim/events t/sim/clock"), 0, NULL);
    write_text("t/io/a.h", "typedef struct {\n} Thing;\n");
    write_text("t/io/b.c", "#include \"io/a.h\"\n#include \"io/b.h\"\n");
    write_text("t/sim/clock/c.h", "#include \"sim/events/d.h\"\n");
}

static Finished *check_layout(void)
{
    return run_shell("'%s/scripts/check-layout' t >&2", SOURCE_DIR);
}

static void each_broken_rule_is_named(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        {"t/io/e.c", "\n#include \"sim/clock/c.h\"\n", "io/e.c:2"},
        {"t/sim/events/e.c", "#include \"sim/clock/c.h\"\n", "sim/events/e.c:1"},
        {"t/sim/clock/e.c", "#include \"sim/simulator.h\"\n", "sim/clock/e.c:1"},
        {"t/io/e.c", "#include \"a.h\"\n", "io/e.c:1"},
        {"t/io/a.c", "#include \"io/b.h\"\n", "circle"},
        {"t/sim/e.c", "struct Thing {\n};\n", "Thing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        write_sound_tree();
        assert_exit(check_layout(), 0, NULL);
        write_text(CASES[i][0], CASES[i][1]);
        assert_exit(check_layout(), 1, CASES[i][2]);
    }
}

static void a_folder_must_be_in_the_list(G_GNUC_UNUSED void **state)
{
    write_sound_tree();
    assert_exit(run_shell("mkdir t/io/new && touch t/io/new/e.c"), 0, NULL);
    assert_exit(check_layout(), 1, "io/new");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_broken_rule_is_named),
        scratch_test(a_folder_must_be_in_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
