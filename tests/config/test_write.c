/* A config that is written and read again must describe the same sweep. */
#include "config/config_write.h"
#include "support/harness.h"

/* Every key and every form of value that the writer knows, with names that need quoting. */
static const char *const CONFIGS[] = {
    "{shapes: 3x5, consumers: 3}",
    "title: \"a: #b \\\"c\\\" \\u00e9\\nd\"\n"
    "joins: false\nconsumers: [2, 3, 7]\nconcurrency: 2\nmembership: [dynamic, static]\n"
    "assignors: [range, cooperative-sticky+range, uniform]\nseeds: 5..6\n"
    "events: [start, 'leave:25%', 'join:2 then crash', 'stall:20 during rolling-restart']\n"
    "settings: {before: {}, 'after: x': {session.timeout.ms: 10000, max.poll.records: 50}}\n"
    "current: {consumers: 3, assignor: range, membership: static, settings: 'after: x'}\n"
    "throughput: 900.5\ntarget_utilisation: 65%\ntraffic_scale: [1, 2.5]\n"
    "prices: {pod_hour: 0.25, cross_zone_gb: 0.02, currency: $}\n"
    "shapes:\n"
    "  'null': {topics: {rate: 3, '*b': 2..6, c: 4}, racks: {count: 3, replicas: 2},\n"
    "    traffic: {rate: [1, 2.5, 300], '*b': {rate: 70, skew: 1.1}}, rate_error: 20%,\n"
    "    throughput: {rate: 800}, record_bytes: 1000,\n"
    "    subscriptions: [{topics: [rate, '*b'], share: 3}, {topics: [c, rate]}]}\n"
    "  listened: {current: {consumers: 2, assignor: uniform, settings: before},\n"
    "    topics: {a: 4, b: 2}, traffic: {rate: 500, skew: 0.5},\n"
    "    listeners: [{topics: [a]}, {topics: [b], concurrency: 1}]}\n",
    "consumers: 2..8+3\ntopic_size: [4, 5]\nseeds: 2\nassignors: sticky\n"
    "shapes: {a: {topics: 4x3, subscriptions: 'buckets:2'},\n"
    "         tiers: {topics: 50/5 tiered, subscriptions: 'nested:2'},\n"
    "  b: {topics: 4x3, subscriptions: 'random:50%'}, c: 2x*3}\n",
    "p99_target_s: 0.5\ncost_cv: 0.5\nevents: 'outage:60'\nseeds: 2\nshapes:\n"
    "  a: {client: sarama, current: {consumers: 2, assignor: range}, assignors: range, consumers: "
    "3,\n"
    "    topics: {fresh: new}, traffic: 900, throughput: 400, retention_h: 0.01}\n"
    "  b: {consumers: 4, concurrency: 2, assignors: sticky, topics: 1x8, traffic: 500,\n"
    "    measured_throughput: {3: 900, 6: 1500, 12: 1900}}\n",
    "{client: kafka-streams, shapes: 2x6, consumers: 2, seeds: 1}",
};

static char *rewrite(const char *text, const ConfigComments *comments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse("c.yaml", text, NULL, &error);
    if (!config) {
        fail_msg("%s\n%s", error->message, text);
    }
    return config_write(config, comments);
}

static char *run_without_times(const char *config, const char *folder)
{
    write_text("c.yaml", config);
    assert_exit(run_tool(NULL, "run c.yaml -o %s --no-charts -j1", folder), 0, NULL);
    g_autoptr(Finished) cut = run_shell(
        "awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) timed[i] = $i ~ /_ns$/ } "
        "{ for (i = 1; i <= NF; i++) if (!timed[i]) printf \"%%s,\", $i; print \"\" }' %s/runs.csv",
        folder);
    assert_contains(cut->out, ",ok,");
    return g_steal_pointer(&cut->out);
}

static void gives_the_same_rows_and_the_same_text_again(G_GNUC_UNUSED void **state)
{
    for (size_t c = 0; c < G_N_ELEMENTS(CONFIGS); c++) {
        g_autofree char *written = rewrite(CONFIGS[c], NULL);
        g_autofree char *again = rewrite(written, NULL);
        assert_string_equal(again, written);
        g_autofree char *first = g_strdup_printf("first%zu", c);
        g_autofree char *second = g_strdup_printf("second%zu", c);
        g_autofree char *expected = run_without_times(CONFIGS[c], first);
        g_autofree char *rows = run_without_times(written, second);
        assert_string_equal(rows, expected);
    }
}

static void keeps_the_keys_that_no_row_shows(G_GNUC_UNUSED void **state)
{
    g_autofree char *written = rewrite(CONFIGS[1], NULL);
    g_autoptr(Config) config = config_parse("c.yaml", written, NULL, NULL);
    assert_string_equal(config->title, "a: #b \"c\" \u00e9\nd");
    assert_int_equal(config->joins, JOINS_FALSE);
    assert_near(config->target_utilisation, 0.65, 1e-12);
    assert_near(config->prices.pod_month, 0.25 * HOURS_IN_MONTH, 1e-9);
    assert_near(config->prices.cross_zone_gb, 0.02, 1e-12);
    assert_string_equal(config->prices.currency, "$");
    const Current *current = &config_group(config, 0)->current;
    assert_int_equal(current->consumers, 3);
    assert_true(current->is_static);
    assert_string_equal(current->settings, "after: x");
    const Shape *shape = config->shapes->pdata[0];
    assert_string_equal(config_group(config, 1)->current.assignor, "uniform");
    assert_near(shape->rate_error, 0.2, 1e-12);
    assert_near(shape_topic(shape, 2)->record_bytes, 1000, 0);
}

static void names_a_clients_own_assignors_as_its_user_would(G_GNUC_UNUSED void **state)
{
    g_autofree char *written = rewrite(
        "{client: sarama, shapes: 3x5, consumers: 3, assignors: [range, kafka/sticky]}", NULL);
    assert_contains(written, "\nassignors: [range, kafka/sticky]\n");
}

static void comments_stand_at_their_keys_and_change_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(ConfigComments) comments = config_comments_new();
    config_comment_above(comments, (ConfigPlace){.key = "throughput"}, "Give it:\nthroughput: N");
    config_comment_beside(comments, (ConfigPlace){"3x5", "topics", "t1"}, "grown");
    config_comment_beside(comments, (ConfigPlace){"3x5", "topics", NULL}, "three");
    g_autofree char *written = rewrite(CONFIGS[0], comments);
    assert_contains(written, "\n# Give it:\n# throughput: N\n");
    assert_contains(written, "    topics:  # three\n      t0: 5\n      t1: 5  # grown\n");
    g_autofree char *bare = rewrite(CONFIGS[0], NULL);
    g_autofree char *again = rewrite(written, NULL);
    assert_string_equal(again, bare);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(gives_the_same_rows_and_the_same_text_again),
        cmocka_unit_test(keeps_the_keys_that_no_row_shows),
        cmocka_unit_test(names_a_clients_own_assignors_as_its_user_would),
        cmocka_unit_test(comments_stand_at_their_keys_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
