/* The p99 against a simulation of each record, and the fit of the scaling curve. */
#include "support/harness.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "sim/workload/divisors.h"
#include "sim/workload/queueing.h"
#include "sim/workload/random.h"
#include "sim/workload/scaling.h"

enum {
    RECORDS = 1500000,
};

/* A poll takes all that has arrived, and its overhead comes before its records. */
static double simulated_p99(const RecordFlow flows[2], double cv, double overhead)
{
    Random storage;
    gsl_rng *stream = random_stream(&storage, 7);
    g_autofree double *delays = g_new(double, RECORDS);
    double rate = flows[0].rate + flows[1].rate;
    double arrival = 0;
    double polled = -1;
    double done = 0;
    for (int i = 0; i < RECORDS; i++) {
        arrival += gsl_ran_exponential(stream, 1 / rate);
        if (arrival > polled) {
            polled = fmax(arrival, done);
            done = polled + overhead;
        }
        double mean = flows[gsl_rng_uniform(stream) * rate >= flows[0].rate].seconds;
        done += cv > 0 ? gsl_ran_gamma(stream, 1 / (cv * cv), mean * cv * cv) : mean;
        delays[i] = done - arrival;
    }
    return gsl_stats_select(delays, 1, RECORDS, RECORDS - RECORDS / 100);
}

static void the_p99_is_within_a_tenth_of_a_simulation(G_GNUC_UNUSED void **state)
{
    const struct {
        double cv;
        double dear_share; /* Of the load. */
        double dear_cost;
    } cases[] = {{1, 0, 1}, {0, 0, 1}, {0.5, 0, 1}, {2, 0, 1}, {1, 0.5, 8}, {0.3, 0.2, 30}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        for (int percent = 50; percent <= 90; percent += 20) {
            double load = percent / 100.0;
            RecordFlow flows[] = {
                {load * (1 - cases[c].dear_share), 1},
                {load * cases[c].dear_share / cases[c].dear_cost, cases[c].dear_cost}};
            double predicted = queue_p99(flows, cases[c].dear_share > 0 ? 2 : 1, cases[c].cv, 0);
            assert_near(predicted / simulated_p99(flows, cases[c].cv, 0), 1, 0.1);
        }
    }
}

static void the_p99_allows_for_the_overhead_of_each_poll(G_GNUC_UNUSED void **state)
{
    for (int overhead = 1; overhead <= 100; overhead *= 10) {
        for (int percent = 50; percent <= 90; percent += 20) {
            RecordFlow flows[] = {{percent / 100.0, 1}, {0, 1}};
            assert_near(queue_p99(flows, 1, 1, overhead) / simulated_p99(flows, 1, overhead), 1,
                        0.1);
        }
    }
}

static void exponential_costs_give_the_textbook_figure(G_GNUC_UNUSED void **state)
{
    assert_near(queue_p99(&(RecordFlow){10, 0.01}, 1, 1, 0), log(100) / 90, 1e-6);
    assert_true(isinf(queue_p99(&(RecordFlow){100, 0.01}, 1, 1, 0)));
    assert_near(queue_load_for_p99(0.01, 1, 0, log(100) / 40), 0.6, 1e-3);
    assert_near(queue_load_for_p99(0.01, 1, 0, 0.04), 0, 0);
}

static GArray *measure(ScalingCurve curve, int count)
{
    GArray *measurements = g_array_new(FALSE, FALSE, sizeof(Measurement));
    for (int members = 2; count-- > 0; members *= 2) {
        g_array_append_vals(measurements,
                            &(Measurement){members, scaling_throughput(curve, members)}, 1);
    }
    return measurements;
}

static void the_fit_finds_the_ceiling_and_more_points_narrow_it(G_GNUC_UNUSED void **state)
{
    const ScalingCurve truth = {400, 0.05, 0.002};
    double width = INFINITY;
    for (int count = 3; count <= 5; count += 2) {
        g_autoptr(GArray) measurements = measure(truth, count);
        ScalingCurve fitted = scaling_fit(measurements);
        assert_near(scaling_useful_members(fitted), 22, 0);
        assert_near(scaling_ceiling(fitted), 2959, 1);
        double low = 0;
        double high = 0;
        scaling_ceiling_range(measurements, &low, &high);
        assert_true(low < 2959 && high > 2959 && (count == 3 || high - low < width / 3));
        width = high - low;
    }
    g_autoptr(GArray) linear = measure((ScalingCurve){100, 0, 0}, 3);
    assert_true(isinf(scaling_ceiling(scaling_fit(linear))));
    g_autoptr(GArray) flat = measure((ScalingCurve){32, 1, 0}, 3);
    assert_near(scaling_ceiling(scaling_fit(flat)), 32, 1e-6);
}

static void a_grown_size_has_many_divisors(G_GNUC_UNUSED void **state)
{
    for (int32_t today = 1; today < 70; today++) {
        for (int32_t needed = MAX(today + 1, 7); needed < 400; needed++) {
            int32_t size = handy_topic_size(today, needed);
            g_autoptr(GArray) divisors = divisors_of(size);
            assert_in_range(size, needed, 2 * needed + 1);
            assert_true(divisors->len >= 5);
        }
    }
    assert_int_equal(handy_topic_size(50, 75), 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_p99_is_within_a_tenth_of_a_simulation),
        cmocka_unit_test(the_p99_allows_for_the_overhead_of_each_poll),
        cmocka_unit_test(exponential_costs_give_the_textbook_figure),
        cmocka_unit_test(the_fit_finds_the_ceiling_and_more_points_narrow_it),
        cmocka_unit_test(a_grown_size_has_many_divisors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
