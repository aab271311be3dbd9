/* Today's deployment, prices, and the shape's keys that size a real group. */
#include "support/simulating.h"

static void todays_values_join_the_axes(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        "shapes: {a: {topics: 9, traffic: 90}}\nconsumers: [2, 8]\nassignors: sticky\n"
        "traffic_scale: [2x, 3×]\nthroughput: 50\nprices: {pod_hour: 0.1, currency: EUR}\n"
        "current: {consumers: 5, assignor: Range, membership: static, settings: {restart_s: 5}}");
    assert_memory_equal(config->consumers->data, ((int32_t[]){2, 5, 8}), 3 * sizeof(int32_t));
    assert_memory_equal(config->traffic_scales->data, ((double[]){1, 2, 3}), 3 * sizeof(double));
    assert_string_equal(config->current.assignor, "range");
    assert_string_equal(config->current.settings, "current");
    assert_true(config->current.is_static);
    assert_near(config_family_count(config), 3 * 3 * 2, 0);
    assert_near(g_array_index(config->settings, Settings, 0).restart, 5, 0);
    assert_near(config->prices.pod_month, 73, 1e-9);
}

static void a_flag_keeps_todays_value_off_its_axis(G_GNUC_UNUSED void **state)
{
    const Override flags[] = {{"consumers", "--consumers", "7"}, {0}};
    g_autoptr(Config) config = config_parse(
        "c.yaml", "shapes: 3x5\nconsumers: 2\ncurrent: {consumers: 5, assignor: range}", flags,
        NULL);
    assert_int_equal(config->consumers->len, 1);
    assert_int_equal(g_array_index(config->consumers, int32_t, 0), 7);
}

static void today_gives_the_counts_and_membership_that_are_left_out(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("shapes: 3x5\ncurrent: {consumers: 18, assignor: range, membership: static}");
    assert_int_equal(config->consumers->len, 10);
    assert_memory_equal(config->consumers->data, ((int32_t[]){9, 12, 15, 18}), 4 * sizeof(int32_t));
    assert_int_equal(config->memberships->len, 1);
    assert_true(g_array_index(config->memberships, bool, 0));
}

static void mistakes_are_named(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"3x5\ncurrent: {assignor: range}", "expected today's count"},
        {"3x5\ncurrent: {consumers: 3}", "expected today's assignor"},
        {"3x5\ncurrent: {consumers: 3, assignor: [range, sticky]}", "expected one assignor"},
        {"3x5\ncurrent: {consumers: 3, assignor: range}\nsettings: {a: {}, b: {}}", "say which"},
        {"3x5\ncurrent: {consumers: 3, assignor: range, settings: c}\nsettings: {a: {}}",
         "unknown set"},
        {"3x5\njoins: true\nassignors: [range, sticky]", "sticky cannot be used"},
        {"3x5\njoins: true\nclient: kafkajs", "roundrobin cannot be used"},
        {"3x5\nclient: kafka-streams\ncurrent: {consumers: 3, assignor: uniform}",
         "its own assignor"},
        {"3x5\nclient: kafka-streams\nsettings: default", "remove settings"},
        {"3x5\nevents: deploy", "rolling-restart"},
        {"3x5\nprices: {pod_hour: 1, pod_month: 2}", "not both"},
        {"3x5\nthroughput: {t0: 5}", "belongs in a shape"},
        {"{a: {topics: 2x5, traffic: 9, throughput: {t0: 5}}}", "throughput: t1 has traffic"},
        {"{a: {topics: 2x5, traffic: 9, record_bytes: {t1: 5}}}", "record_bytes: t0 has traffic"},
        {"{a: {topics: 2x5, listeners: [{topics: [t2]}]}}", "unknown topic"},
        {"{a: {topics: 2x5, listeners: [{topics: t0}], subscriptions: same}}", "leave out"},
        {"{a: {topics: 2x5, listeners: [{topics: t0, concurrency: 90000}]}}", "270000 members"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strconcat("consumers: 3\nshapes: ", cases[i][0], NULL);
        g_autoptr(GError) error = NULL;
        assert_null(config_parse("c.yaml", yaml, NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(todays_values_join_the_axes),
        cmocka_unit_test(a_flag_keeps_todays_value_off_its_axis),
        cmocka_unit_test(today_gives_the_counts_and_membership_that_are_left_out),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
