/* The known values are from SciPy 1.17 and statsmodels 0.15, unless they are worked out in place.
 */
#include "regression/stats/holm.h"
#include "regression/stats/sequential_test.h"
#include "regression/stats/steps.h"
#include "regression/verdicts.h"
#include "support/harness.h"

/* Darwin's differences in height between crossed and self-fertilised maize. */
static const double MAIZE[] = {6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75};

static void signed_ranks_are_exact(G_GNUC_UNUSED void **state)
{
    PValues evidence = signed_rank_test(MAIZE, G_N_ELEMENTS(MAIZE), 0);
    assert_near(evidence.above, 0.0206298828125, 1e-15);
    assert_near(evidence.below, 0.982330322265625, 1e-15);
    assert_near(evidence.least, 1.0 / 32768, 0);
    assert_near(signed_rank_test(MAIZE, G_N_ELEMENTS(MAIZE), 10.5).above, 0.060272216796875, 1e-15);
}

static void ties_share_ranks_and_zeros_drop_out(G_GNUC_UNUSED void **state)
{
    const double tied[] = {1, 1, 1, -1, 2, 2, -2, 3, 0, 0, 4, 4};
    PValues evidence = signed_rank_test(tied, G_N_ELEMENTS(tied), 0);
    assert_near(evidence.above, 0.0302734375, 1e-15);
    assert_near(evidence.below, 0.9814453125, 1e-15);
    assert_near(evidence.least, 1.0 / 1024, 0);
    assert_near(signed_rank_test(tied + 8, 2, 0).above, 1, 0);
}

static void large_samples_match(G_GNUC_UNUSED void **state)
{
    double values[1000];
    for (int i = 1; i <= 400; i++) {
        values[i - 1] = i % 9 > 3 ? i : -i;
    }
    assert_near(signed_rank_test(values, 400, 0).above, 0.03509272351468906, 1e-12);
    for (int i = 0; i < 1000; i++) {
        values[i] = i < 560 ? 1 : -1; /* All of one size, which makes it the sign test. */
    }
    assert_near(signed_rank_test(values, 1000, 0).above, 8.252493527522643e-05, 1e-15);
}

static void assert_estimate(Estimate actual, Estimate expected)
{
    assert_near(actual.value, expected.value, 1e-6);
    assert_near(actual.low, expected.low, 1e-6);
    assert_near(actual.high, expected.high, 1e-6);
}

static void intervals_match(G_GNUC_UNUSED void **state)
{
    assert_estimate(estimate_mean(MAIZE, 15), (Estimate){20.933333, 0.031193, 41.835473});
    /* For 15 pairs the tables' critical value is 25, so the ends are the 26th Walsh averages. */
    assert_estimate(estimate_shift(MAIZE, 15), (Estimate){25, 4, 41.5});
    assert_true(isnan(estimate_shift(MAIZE, 5).high));
    double counting[200];
    for (int i = 0; i < 200; i++) {
        counting[i] = 200 - i;
    }
    assert_estimate(estimate_shift(counting, 200), (Estimate){100.5, 86, 115});
}

static void holm_matches(G_GNUC_UNUSED void **state)
{
    double p[] = {0.01, 0.04, 0.03, 0.005, 0.6};
    const double adjusted[] = {0.04, 0.09, 0.09, 0.025, 0.6};
    holm_adjust(p, (double[5]){0}, 5);
    for (int i = 0; i < 5; i++) {
        assert_near(p[i], adjusted[i], 1e-15);
    }
    assert_int_equal(pairs_needed(1), 7);    /* 2^-7 < 1% < 2^-6 */
    assert_int_equal(pairs_needed(300), 15); /* 2^-15 < 1% / 300 < 2^-14 */
}

static void tests_that_could_not_be_significant_cost_nothing(G_GNUC_UNUSED void **state)
{
    double p[] = {0.004, 0.5, 0.5, 0.25};
    holm_adjust(p, (double[]){0.001, 0.5, 0.5, 0.002}, 4);
    assert_near(p[0], 2 * 0.004, 1e-15);
}

static void looks_double_and_share_the_level(G_GNUC_UNUSED void **state)
{
    SequentialTest looks = {30, 100};
    assert_int_equal(sequential_test_next(looks, 30), 60);
    assert_int_equal(sequential_test_next(looks, 60), 100);
    assert_near(sequential_test_share(looks), 0.25, 0);
    PValues first =
        sequential_test_combine((PValues){NAN, NAN, NAN}, (PValues){0.01, 0.9, 0}, 0.25);
    PValues second = sequential_test_combine(first, (PValues){0.2, 0.15, 0}, 0.5);
    assert_near(first.below, 1, 0);
    assert_near(second.above, 0.04, 1e-15);
    assert_near(second.below, 0.3, 1e-15);
}

/* Cells that differ by chance alone, and are looked at three times. */
static void repeated_looks_keep_the_level(G_GNUC_UNUSED void **state)
{
    enum {
        TRIALS = 4000,
        ROUNDS = 32
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    SequentialTest looks = {ROUNDS / 4, ROUNDS};
    int alarms = 0;
    int uncorrected = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double noise[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            noise[i] = tan(g_rand_double_range(random, -1.2, 1.2));
        }
        PValues evidence = {NAN, NAN, NAN};
        double least = 1;
        for (int rounds = looks.first; rounds > 0; rounds = sequential_test_next(looks, rounds)) {
            PValues latest = shift_test(noise, rounds, 0);
            evidence = sequential_test_combine(
                evidence, latest, rounds < looks.last ? sequential_test_share(looks) : 0.5);
            least = fmin(least, latest.above);
        }
        alarms += evidence.above <= FALSE_ALARM_LEVEL;
        uncorrected += least <= FALSE_ALARM_LEVEL;
    }
    assert_in_range(alarms, 1, TRIALS / 100);
    assert_true(uncorrected > TRIALS / 100);
}

/* The residuals' squares add up to 0.06, and Student's t with one degree of freedom is 12.7. */
static void growth_takes_three_sizes(G_GNUC_UNUSED void **state)
{
    const double sizes[] = {1, M_E, M_E * M_E};
    const double times[] = {1, exp(2.3), exp(4)};
    Growth growth = growth_fit(sizes, times, 3);
    assert_near(growth.exponent, 2, 1e-9);
    assert_near(growth.high - 2, 12.7062 * sqrt(0.06 / 2), 1e-4);
    assert_true(isnan(growth_fit(sizes, times, 2).exponent));
}

static void a_step_lasts_and_a_spike_does_not(G_GNUC_UNUSED void **state)
{
    const double history[] = {5, 5, 9, 5, 5, 9, 9, 5, 5, 5, 8, NAN, 8, 8, 8, 2, 2, 2, 9};
    g_autoptr(GArray) shifts = find_level_shifts(history, G_N_ELEMENTS(history), 1, 3);
    assert_int_equal(shifts->len, 2);
    const LevelShift *found = &g_array_index(shifts, LevelShift, 0);
    assert_true(found[0].at == 10 && found[0].before == 5 && found[0].after == 8);
    assert_true(found[1].at == 15 && found[1].before == 8 && found[1].after == 2);

    g_autoptr(GArray) none = find_level_shifts((double[]){9, 5, 5, 5, 5}, 5, 1, 3);
    assert_int_equal(none->len, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_ranks_are_exact),
        cmocka_unit_test(ties_share_ranks_and_zeros_drop_out),
        cmocka_unit_test(large_samples_match),
        cmocka_unit_test(intervals_match),
        cmocka_unit_test(holm_matches),
        cmocka_unit_test(tests_that_could_not_be_significant_cost_nothing),
        cmocka_unit_test(looks_double_and_share_the_level),
        cmocka_unit_test(repeated_looks_keep_the_level),
        cmocka_unit_test(growth_takes_three_sizes),
        cmocka_unit_test(a_step_lasts_and_a_spike_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
