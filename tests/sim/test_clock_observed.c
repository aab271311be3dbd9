/* The clock against the trials recorded on a real broker (bench/RESULTS.md). */
#include "support/harness.h"

static void assert_comparison(const char *arguments, int status)
{
    g_autoptr(Finished) compared =
        run_shell("export ASSIGNBENCH=\"$AB\"; cd '%s/bench/kafka' && ./compare-trials %s",
                  SOURCE_DIR, arguments);
    if (compared->status != status) {
        fail_msg("exit %d:\n%s%s", compared->status, compared->out, compared->err);
    }
}

/* Of over 200 statuses and orders, a few are close calls. */
static void the_recorded_trials_are_predicted(G_GNUC_UNUSED void **state)
{
    assert_comparison("--built-ins --seeds 20 --misses 6", 0);
}

static void a_limit_that_is_missed_fails(G_GNUC_UNUSED void **state)
{
    assert_comparison("--seeds 3 --median 0.1 scenarios/switches.yaml", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recorded_trials_are_predicted),
        cmocka_unit_test(a_limit_that_is_missed_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
