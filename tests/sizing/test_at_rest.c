/* The search at rest, and the stopgap that is built on it. */
#include "sizing/search.h"
#include "support/harness.h"

static const SweepOptions ONE_JOB = {.jobs = 1, .timeout_ns = 10000000000};
static const JobRange JOBS = {&ONE_JOB, 0, 1};

static Config *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    Config *config = config_parse("c.yaml", text, NULL, &error);
    if (!config) {
        fail_msg("%s", error->message);
    }
    return config;
}

static Config *random_config(GRand *rand)
{
    g_autoptr(GString) topics = g_string_new(NULL);
    g_autoptr(GString) traffic = g_string_new(NULL);
    for (int t = g_rand_int_range(rand, 1, 4); t > 0; t--) {
        int size = g_rand_int_range(rand, 1, 12);
        g_string_append_printf(topics, "t%d: %d, ", t, size);
        g_string_append_printf(traffic, "t%d: [", t);
        for (int p = 0; p < size; p++) {
            g_string_append_printf(traffic, "%d, ", g_rand_int_range(rand, 0, 100));
        }
        g_string_append(traffic, "], ");
    }
    int racks = g_rand_int_range(rand, 1, 4);
    g_autofree char *text = g_strdup_printf(
        "{consumers: 9, throughput: 100, concurrency: %d, membership: %s, shapes: {a: {topics: "
        "{%s}, traffic: {%s}, racks: {count: %d, replicas: %d}}}}",
        g_rand_int_range(rand, 1, 3), g_rand_boolean(rand) ? "static" : "dynamic", topics->str,
        traffic->str, racks, g_rand_int_range(rand, 2, 4));
    return parse(text);
}

static void one_run_stands_for_the_seeds_only_where_they_agree(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int n = 0; n < 60; n++) {
        g_autoptr(Config) config = random_config(rand);
        g_autoptr(Search) every_seed = search_new(config, config->shapes->pdata[0], JOBS);
        g_autoptr(Search) at_rest =
            search_at_rest(config, config->shapes->pdata[0], JOBS, config->target_utilisation);
        for (guint c = 0; c < at_rest->candidates->len; c++) {
            Setup setup = g_array_index(at_rest->candidates, Setup, c);
            setup.pods = g_rand_int_range(rand, 1, 10);
            assert_near(
                trial_run(at_rest->runner, &setup, SEEDS_CONFIRMING, IN_FULL).result.load,
                trial_run(every_seed->runner, &setup, SEEDS_CONFIRMING, IN_FULL).result.load, 1e-9);
        }
    }
}

static void a_stopgap_is_given_only_if_it_is_less_than_the_plan(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *rates;
        int32_t pods; /* 0 for no stopgap. */
        const char *assignor;
    } CASES[] = {
        {"[60, 70, 10, 10, 0, 0, 0, 0]", 2, "roundrobin"},
        {"[30, 30, 30, 30, 30, 30, 30, 30]", 3, "range"},
        {"[35, 35, 35, 35, 35, 35, 35, 35]", 0, NULL}, /* Four pods both keep up and hold. */
        {"[80, 80, 10, 10, 10, 10, 10, 10]", 4, "roundrobin"}, /* The plan speeds the code up. */
        {"[120, 5, 5, 5, 5, 5, 5, 5]", 0, NULL},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autofree char *text =
            g_strdup_printf("{current: {consumers: 2, assignor: range}, throughput: 100, shapes: "
                            "{a: {topics: 8, traffic: %s}}}",
                            CASES[c].rates);
        g_autoptr(Config) config = parse(text);
        g_autoptr(Search) search = search_new(config, config->shapes->pdata[0], JOBS);
        Option plan = search_best(search, 1, (SearchLimits){0});
        Option stopgap = search_stopgap(search, &plan);
        assert_int_equal(stopgap.setup.pods, CASES[c].pods);
        if (CASES[c].assignor) {
            assert_string_equal(stopgap.setup.spec->label, CASES[c].assignor);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_stands_for_the_seeds_only_where_they_agree),
        cmocka_unit_test(a_stopgap_is_given_only_if_it_is_less_than_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
