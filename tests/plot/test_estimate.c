/* How often the intervals hold the truth, on skewed runs that are paired by seed. */
#include <gsl/gsl_randist.h>

#include "plot/estimate.h"
#include "support/harness.h"

enum {
    TRIALS = 2000,
    SEEDS = 30,
    MAX_CELLS = 4,
};

/* Every value is log-normal, and most of its spread comes from its seed. The first series is three
 * times the second in distribution. Returns the share of trials in which the interval was right. */
static double coverage(PlotStat stat, int cells, bool of_ratio)
{
    const double seed_sd = 0.4;
    const double own_sd = 0.15;
    double level = stat == STAT_MEAN ? exp((seed_sd * seed_sd + own_sd * own_sd) / 2) : 1;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Observation items[2][SEEDS * MAX_CELLS];
        for (uint32_t seed = 0; seed < SEEDS; seed++) {
            double shared = gsl_ran_lognormal(random, 0, seed_sd);
            for (int i = 0; i < 2 * cells; i++) {
                double value = (i % 2 ? 1 : 3) * shared * gsl_ran_lognormal(random, 0, own_sd);
                items[i % 2][i / 2 * SEEDS + seed] = (Observation){value, seed};
            }
        }
        Observations first = {items[0], (size_t)SEEDS * cells, cells > 1};
        Observations second = {items[1], (size_t)SEEDS * cells, cells > 1};
        BandedValue estimate = estimate_of(first, stat, BAND_CI);
        if (of_ratio) {
            estimate =
                estimate_ratio(first, estimate, second, estimate_of(second, stat, BAND_CI), stat);
        }
        double truth = of_ratio ? 3 : 3 * level;
        covered += estimate.low <= truth && truth <= estimate.high;
    }
    gsl_rng_free(random);
    return (double)covered / TRIALS;
}

static void the_intervals_of_means_hold_95_times_in_100(G_GNUC_UNUSED void **state)
{
    for (int cells = 1; cells <= MAX_CELLS; cells += MAX_CELLS - 1) {
        assert_near(coverage(STAT_MEAN, cells, false), 0.95, 0.02);
        assert_near(coverage(STAT_MEAN, cells, true), 0.95, 0.02);
    }
}

/* These lean to the safe side. */
static void the_intervals_of_medians_hold_at_least_as_often(G_GNUC_UNUSED void **state)
{
    for (int cells = 1; cells <= MAX_CELLS; cells += MAX_CELLS - 1) {
        assert_near(coverage(STAT_P50, cells, false), 0.955, 0.025);
        assert_near(coverage(STAT_P50, cells, true), 0.965, 0.033);
    }
}

static void a_long_distribution_is_thinned_to_points_that_lie_on_it(G_GNUC_UNUSED void **state)
{
    Observation items[1000];
    for (uint32_t i = 0; i < G_N_ELEMENTS(items); i++) {
        items[i] = (Observation){1000 - i, i};
    }
    bool is_thinned = false;
    g_autoptr(GArray) points =
        estimate_distribution((Observations){items, 1000, false}, 10, &is_thinned);
    assert_true(is_thinned);
    assert_int_equal(points->len, 12);
    for (guint i = 1; i < points->len; i++) {
        assert_near(g_array_index(points, Point, i).y, g_array_index(points, Point, i).x / 1000,
                    1e-12);
    }
    assert_near(g_array_index(points, Point, 11).y, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_intervals_of_means_hold_95_times_in_100),
        cmocka_unit_test(the_intervals_of_medians_hold_at_least_as_often),
        cmocka_unit_test(a_long_distribution_is_thinned_to_points_that_lie_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
