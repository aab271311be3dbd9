/* What --write-config writes, `run` must accept unedited. */
#include "config/config.h"
#include "inspect/diagnosing.h"

/* Returns the config, having given it to `run`, which writes into out/. */
static char *write_and_run(const char *input, const char *arguments, const char *run_options)
{
    assert_exit(run_tool(input, "inspect %s --write-config c.yaml", arguments), 0, NULL);
    g_autoptr(Finished) run = run_tool(NULL, "run c.yaml -o out --no-charts %s", run_options);
    if (run->status != 0) {
        fail_msg("run refuses the config for %s:\n%s", arguments, run->err);
    }
    return read_text("c.yaml");
}

static void runs_for_every_sample_that_names_topics(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) expected = json_load_file(SAMPLES "expected.json", 0, NULL);
    const char *file = NULL;
    json_t *groups = NULL;
    int swept = 0;
    json_object_foreach(expected, file, groups)
    {
        for (size_t g = 0; g < json_array_size(groups); g++) {
            json_t *group = json_array_get(groups, g);
            const char *name = json_string_value(json_object_get(group, "group"));
            g_autofree char *arguments = g_strdup_printf("'" SAMPLES "%s' %s%s", file,
                                                         name ? "--group " : "", name ? name : "");
            if (json_is_null(json_object_get(group, "topics"))) {
                continue;
            }
            g_autofree char *config = write_and_run(NULL, arguments, "--dry-run");
            assert_contains(config, "\n# throughput: ");
            assert_lacks(config, "\nthroughput:");
            swept++;
        }
    }
    assert_int_equal(swept, 15);
}

static void carries_rates_into_the_sweep(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(NULL, RATES "--interval 60", "");
    assert_contains(config, "\nthroughput: 800\n");
    assert_contains(config, " page-views: [100, 110, 95, 105, 90, 1200, 100, 100]\n");
    assert_contains(config, "\nconsumers: 2..9\n");
    /* The utilisation of the busier of two consumers: 1490 over 800. */
    g_autofree char *runs = read_text("out/runs.csv");
    assert_contains(runs, ",1.8625,");
}

static void asks_for_throughput_where_nobody_falls_behind(G_GNUC_UNUSED void **state)
{
    g_autofree char *config =
        write_and_run(OFFSETS_HEADER
                      "g t 0 0 0 0 a /h a\ng t 1 0 0 0 a /h a\ng old 0 0 0 0 - - -\n" OFFSETS_HEADER
                      "g t 0 600 600 0 a /h a\ng t 1 1 1 0 a /h a\ng t 2 0 0 0 a /h a\n"
                      "g u 0 5 5 0 a /h a\ng old 0 0 900 900 - - -\n",
                      "- --interval 60", "");
    assert_contains(config, "\n# throughput: ");
    assert_contains(config, " t: [10, 0.0167, 5.01]\n");
    assert_contains(config, "Assumed: the mean of the others");
    assert_contains(config, " u: 0\n");
    assert_contains(config, "# \"old\": 1  (left out");
}

static void writes_the_subscriptions_that_the_layout_implies(G_GNUC_UNUSED void **state)
{
    g_autofree char *config =
        write_and_run("CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\n"
                      "a /h a 5 t(0,1,2,3), u(0)\nb /h b 5 t(4,5,6,7), u(1)\nc /h c 1 u(2)\n",
                      "-", "--dry-run");
    assert_contains(config, "- {share: 2, topics: [t, u]}\n      - {share: 1, topics: [u]}\n");
}

static void starts_from_the_pods_and_listeners_of_today(G_GNUC_UNUSED void **state)
{
    g_autofree char *config =
        write_and_run(NULL, CASE("two-listeners") "--interval 60", "--dry-run");
    assert_contains(config, "\nclient: java\n");
    assert_contains(config, "\ncurrent: {consumers: 3, assignor: range, membership: dynamic}\n");
    assert_contains(config, "listeners:\n      - {concurrency: 2, topics: [orders]}\n"
                            "      - {concurrency: 2, topics: [refunds]}\n");
    assert_contains(config, "staggered-start, rolling-restart]");

    g_autofree char *threads = write_and_run(
        OFFSETS_HEADER "g t 0 0 0 0 a /h1 consumer-g-1\ng t 1 0 0 0 b /h1 consumer-g-2\n"
                       "g t 2 0 0 0 c /h2 consumer-g-1\ng t 3 0 0 0 d /h2 consumer-g-2\n",
        "-", "--dry-run");
    assert_contains(threads, "{consumers: 2, ");
    assert_contains(threads, "\nconcurrency: 2\n");
    g_autofree char *processes = write_and_run(
        OFFSETS_HEADER "g t 0 0 0 0 a /h1 consumer-g-1\ng t 1 0 0 0 b /h1 consumer-g-1\n"
                       "g t 2 0 0 0 c /h2 consumer-g-1\ng t 3 0 0 0 d /h2 consumer-g-1\n",
        "-", "--dry-run");
    assert_contains(processes, "{consumers: 4, ");
}

static void sizes_separate_deployments_apart(G_GNUC_UNUSED void **state)
{
    g_autofree char *config =
        write_and_run(NULL, CASE("one-topic-each") "--interval 60", "--dry-run");
    g_autoptr(Config) read = config_parse("c.yaml", config, NULL, NULL);
    for (guint g = 0; g < 2; g++) {
        assert_string_equal(config_group(read, g)->client->name, "librdkafka");
        assert_int_equal(config_group(read, g)->current.consumers, g + 1);
    }
    assert_contains(config, "\nthroughput: 160\n");
}

static void writes_one_config_for_many_groups(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(NULL, SAMPLE("rpk-group-describe"), "--no-charts");
    g_autoptr(Config) read = config_parse("c.yaml", config, NULL, NULL);
    assert_int_equal(read->groups->len, 2);
    assert_string_equal(((Shape *)read->shapes->pdata[0])->name, "media-resizer");
    assert_true(config_group(read, 0)->current.consumers > 0);
}

static void keeps_a_group_on_kip848(G_GNUC_UNUSED void **state)
{
    g_autofree char *config =
        write_and_run(NULL, CASE("kip848-lopsided") "--interval 60", "--dry-run");
    assert_contains(config, "{consumers: 4, assignor: uniform, ");
    assert_contains(config, "\nassignors: [uniform, server-range]\n");
}

static void takes_no_throughput_from_a_slow_member(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(NULL, CASE("slow-member") "--interval 60", "--dry-run");
    assert_lacks(config, "\nthroughput:");
    assert_contains(config, "at least 304.");
}

static void gives_each_topic_the_throughput_seen_on_it(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(
        OFFSETS_HEADER
        "g pay 0 0 9000 9000 a /a a\ng pay 1 0 9000 9000 b /b b\n"
        "g click 0 0 90000 90000 c /c c\ng click 1 0 90000 90000 d /d d\n" OFFSETS_HEADER
        "g pay 0 1001 11000 9999 a /a a\ng pay 1 1000 11000 10000 b /b b\n"
        "g click 0 50000 190000 140000 c /c c\ng click 1 50000 190000 140000 d /d d\n",
        "- --interval 100", "--dry-run");
    assert_contains(config, "    throughput:\n      click: 500\n      pay: 10.1\n");
    assert_lacks(config, "\nthroughput:");
}

static void keeps_large_sweeps_short_and_internal_topics_out(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(
        "COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\nb:1 (0) range Stable 300\n"
        "Topic: t PartitionCount: 5000\nTopic: __consumer_offsets PartitionCount: 50\n",
        "-", "--dry-run");
    assert_contains(config, "\nconsumers: 10..600+10\n");
    assert_contains(config, "# \"__consumer_offsets\": 50  (left out");
}

static void sweeps_every_count_of_a_middling_group(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(
        "COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\nb:1 (0) range Stable 100\n"
        "Topic: t PartitionCount: 500\n",
        "-", "--dry-run");
    assert_contains(config, "\nconsumers: 2..200\n");
    assert_contains(config, "\nseeds: 20\n");
}

static void names_stay_text(G_GNUC_UNUSED void **state)
{
    g_autofree char *config =
        write_and_run(OFFSETS_HEADER "*g: \"[x] #\\ null 0 0 0 0 a /h a\n"
                                     "*g: \"[x] #\\ &a:\"{\\\u00E9 0 0 0 0 a /h a\n",
                      "-", "");
    assert_contains(config, "title: \"Capacity of *g: \\\"[x] #\\\\\"\n");
    assert_contains(config, "\"null\": 1\n");
    assert_contains(config, "\"&a:\\\"{\\\\\\xE9\": 1\n");
}

static void keeps_each_edited_config_that_it_replaces(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(NULL, RATES "--interval 60", "--dry-run");
    g_free(write_and_run(NULL, RATES "--interval 60", "--dry-run"));
    assert_false(g_file_test("c.yaml.bak", G_FILE_TEST_EXISTS));

    g_autofree char *longer = g_strconcat(config, "# mine\n", NULL);
    const char *const edits[][2] = {{longer, "c.yaml.bak"}, {"caf\xE9\n", "c.yaml.bak2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        write_text("c.yaml", edits[i][0]);
        g_autoptr(Finished) run =
            run_tool(NULL, "inspect " RATES "--interval 60 --write-config c.yaml");
        assert_contains(run->err, edits[i][1]);
        g_autofree char *fresh = read_text("c.yaml");
        assert_string_equal(fresh, config);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *kept = read_text(edits[i][1]);
        assert_string_equal(kept, edits[i][0]);
    }
}

static void runs_without_the_toolchain_of_another_client(G_GNUC_UNUSED void **state)
{
    g_autofree char *config = write_and_run(NULL, CASE("kafka-go"), "");
    assert_contains(config, "write kafka-go below to run the real one.\nclient: java\n");
    assert_contains(config, "\nassignors: range\n");
}

static void takes_racks_from_the_leaders(G_GNUC_UNUSED void **state)
{
    json_auto_t *saved = json_load_file(SOURCE_DIR "/examples/checkout-live.json", 0, NULL);
    json_object_set_new(saved, "leaders",
                        json_loads("{\"orders\": [1, 2, 1, 2, 1, 2, 1, 2]}", 0, NULL));
    json_object_set_new(saved, "racks", json_pack("{ssss}", "1", "a", "2", "b"));
    assert_int_equal(json_dump_file(saved, "saved.json", 0), 0);
    g_autofree char *config = write_and_run(NULL, "saved.json", "--dry-run");
    assert_contains(config, "racks: {count: 2, replicas: 2}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(runs_for_every_sample_that_names_topics),
        scratch_test(carries_rates_into_the_sweep),
        scratch_test(asks_for_throughput_where_nobody_falls_behind),
        scratch_test(writes_the_subscriptions_that_the_layout_implies),
        scratch_test(starts_from_the_pods_and_listeners_of_today),
        scratch_test(sizes_separate_deployments_apart),
        scratch_test(writes_one_config_for_many_groups),
        scratch_test(keeps_a_group_on_kip848),
        scratch_test(takes_no_throughput_from_a_slow_member),
        scratch_test(gives_each_topic_the_throughput_seen_on_it),
        scratch_test(keeps_large_sweeps_short_and_internal_topics_out),
        scratch_test(sweeps_every_count_of_a_middling_group),
        scratch_test(names_stay_text),
        scratch_test(keeps_each_edited_config_that_it_replaces),
        scratch_test(runs_without_the_toolchain_of_another_client),
        scratch_test(takes_racks_from_the_leaders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
