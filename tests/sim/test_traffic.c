/* From a config's traffic to each partition's rate, and to the load columns. */
#include <gsl/gsl_sort_double.h>

#include "sim/workload/workload.h"
#include "support/simulating.h"

/* The first topic's rates. With `sorted`, for traffic that the seed places, in ascending order. */
static void assert_rates(const Workload *workload, bool sorted, const double *expected, int count)
{
    const AbTopic *topic = workload_topic(workload, 0);
    assert_int_equal(topic->partitions, count);
    g_autofree double *rates = g_memdup2(workload->rates + topic->first, count * sizeof *rates);
    gsl_sort(rates, 1, sorted ? count : 0);
    for (int p = 0; p < count; p++) {
        assert_near(rates[p], expected[p], 1e-9);
    }
}

static Workload *draw(const Config *config, int64_t seed)
{
    Scenario scenario = scenario_of(config, seed);
    return workload_new(&scenario, 1);
}

static void each_form_gives_its_rates(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *shape;
        const char *more;
        int count;
        double rates[6];
    } cases[] = {
        {"[2, 4], traffic: 600", "", 2, {100, 100}},
        {"[2, 4], traffic: {t0: 600}", "", 2, {300, 300}},
        {"[2, 4], traffic: {t1: 600}", "", 2, {0, 0}},
        {"{rate: 2}, traffic: {rate: 8}", "", 2, {4, 4}},
        {"3, traffic: [5, 0, 1.5]", "traffic_scale: 2", 3, {10, 0, 3}},
        {"3, traffic: {rate: 1100, skew: 1}", "", 3, {200, 300, 600}},
        {"3, traffic: 600", "topic_size: 6", 6, {100, 100, 100, 100, 100, 100}},
        /* Doubling splits each partition in two, but for the hot key's 900. */
        {"3, traffic: [80, 1000, 100]", "topic_size: 6", 6, {40, 950, 50, 40, 50, 50}},
        {"3, traffic: [80, 1000, 100]", "topic_size: 4", 4, {70, 970, 70, 70}},
        {"4, traffic: [10, 11, 12, 13]", "topic_size: 2", 2, {22, 24}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Config) config =
            config_of("consumers: 1\nshapes: {a: {topics: %s}}\n%s", cases[i].shape, cases[i].more);
        g_autoptr(Workload) workload = draw(config, 1);
        assert_rates(workload, strstr(cases[i].shape, "skew"), cases[i].rates, cases[i].count);
    }
}

static void the_seed_places_the_hot_partition(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("consumers: 1\nshapes: {a: {topics: 4, traffic: {rate: 100, skew: 3}}}");
    int hottest[4] = {0};
    for (int seed = 1; seed <= 400; seed++) {
        g_autoptr(Workload) workload = draw(config, seed);
        for (int p = 0; p < 4; p++) {
            hottest[p] += workload->rates[p] > 50;
        }
    }
    for (int p = 0; p < 4; p++) {
        assert_in_range(hottest[p], 70, 130);
    }
}

static void the_load_columns_follow_the_busiest_member(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *more;
        double imbalance, utilisation, at_rest;
    } cases[] = {
        {"consumers: 2", 1.4, 0.7, 0.7},
        {"consumers: 5", 2, 0.4, 0.4},
        {"consumers: 2\nevents: crash", 1, 1, 0.7},
        {"consumers: 2\nconcurrency: 2\nevents: crash", 1.4, 0.7, 0.4},
        {"consumers: 2\nevents: \"add-topic:4\"", 1.4, 0.7, 0.7},
        /* 170 on each of five, and a hot key's 150 on the fourth. */
        {"consumers: 2\nevents: \"add-partitions:1\"", 1.02, 0.51, 0.7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Config) config =
            config_of("shapes: {a: {topics: 4, traffic: [100, 200, 300, 400]}}\n"
                      "throughput: 1000\nassignors: range\n%s",
                      cases[i].more);
        Outcome outcome = simulate(config, 1);
        assert_near(outcome.load_imbalance, cases[i].imbalance, 1e-9);
        assert_near(outcome.utilisation, cases[i].utilisation, 1e-9);
        assert_near(outcome.rest.utilisation, cases[i].at_rest, 1e-9);
        assert_near(outcome.unread, 0, 0);
    }
}

static void a_load_that_cannot_be_known_is_left_empty(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) no_traffic = config_of("shapes: 4\nconsumers: 2\nthroughput: 5");
    Outcome outcome = simulate(no_traffic, 1);
    assert_true(isnan(outcome.load_imbalance) && isnan(outcome.utilisation) &&
                isnan(outcome.rest.utilisation) && isnan(outcome.unread));

    g_autoptr(Config) no_reader =
        config_of("shapes: {a: {topics: 2x1, subscriptions: \"buckets:2\", traffic: 8}}\n"
                  "consumers: 1\nthroughput: 8");
    outcome = simulate(no_reader, 1);
    assert_near(outcome.unread, 4, 0);
    assert_true(isnan(outcome.rest.utilisation));
}

static void bad_traffic_is_refused_with_its_place(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"2, traffic: -1}}", "c.yaml:2: shapes.a.traffic: expected a number from 0"},
        {"2, traffic: 9k}}", "not \"9k\""},
        {"2, traffic: \"1,200\"}}", "is ambiguous"},
        {"2, traffic: [1]}}", "a rate for each of the 2 partitions, not 1"},
        {"2..3, traffic: [1, 2]}}", "needs a topic of fixed size"},
        {"{orders: 2}, traffic: {order: 5}}}", "did you mean \"orders\"?"},
        {"2, traffic: {t0: {skew: 1}}}}", "expected a rate"},
        {"2, traffic: 2024-peak.csv}}", "there is no file 2024-peak.csv"},
        {"2}}\ntraffic_scale: 2", "no shape has any traffic to scale"},
        {"2}}\nthroughput: 0", "c.yaml:3: throughput: expected a number above 0"},
        {"2}}\ntarget_utilisation: 70", "up to 1,"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml =
            g_strconcat("consumers: 1\nshapes: {a: {topics: ", cases[i][0], NULL);
        g_autoptr(GError) error = NULL;
        assert_null(config_parse("c.yaml", yaml, NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_gives_its_rates),
        cmocka_unit_test(the_seed_places_the_hot_partition),
        cmocka_unit_test(the_load_columns_follow_the_busiest_member),
        cmocka_unit_test(a_load_that_cannot_be_known_is_left_empty),
        cmocka_unit_test(bad_traffic_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
