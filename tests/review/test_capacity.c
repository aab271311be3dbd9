/* The capacity answer on groups small enough to work out on paper. */
#include <glib/gstdio.h>

#include "results/runs.h"
#include "support/harness.h"

#define EVEN_126 "shapes: {a: {topics: 126, traffic: 12600}}\n"

/* Sweeps the config into the folder "o". */
G_GNUC_PRINTF(1, 2) static void sweep(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *yaml = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    write_text("c.yaml", yaml);
    assert_exit(run_tool(NULL, "run c.yaml -o o --no-charts"), 0, NULL);
}

/* A field of capacity.csv, whose rows count from 1. Interned. */
static const char *field(guint row, const char *column)
{
    g_autofree char *text = read_text("o/capacity.csv");
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    assert_true(row + 1 < g_strv_length(rows));
    g_auto(GStrv) names = g_strsplit(rows[0], ",", -1);
    g_auto(GStrv) fields = g_strsplit(rows[row], ",", -1);
    assert_int_equal(g_strv_length(fields), g_strv_length(names));
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], column) == 0) {
            return g_intern_string(fields[i]);
        }
    }
    fail_msg("capacity.csv has no column %s", column);
    return NULL;
}

/* The pairs are written "consumers=18|naive=13". */
static void assert_row(guint row, const char *pairs)
{
    g_auto(GStrv) expected = g_strsplit(pairs, "|", -1);
    for (char **pair = expected; *pair; pair++) {
        g_autofree char *column = g_strndup(*pair, strcspn(*pair, "="));
        g_autofree char *actual = g_strconcat(column, "=", field(row, column), NULL);
        assert_string_equal(actual, *pair);
    }
}

static void equal_partitions_step_where_they_divide(G_GNUC_UNUSED void **state)
{
    sweep(EVEN_126 "throughput: 1000\nconsumers: 1..30\nassignors: range\n"
                   "traffic_scale: [1.1, 1]\nseeds: 2");
    assert_row(2, "traffic_scale=1|verdict=ok|consumers=18|utilisation=0.7|naive=13|"
                  "naive_at_target=18|load_drops_at=2 3 4 5 6 7 8 9 10 11 12 13 14 16 18 21 26|"
                  "idle_from=|failing_above=|limiting_event=|recommended=1");
    assert_row(1, "traffic_scale=1.1|total_rate=13860|consumers=21|utilisation=0.66|naive=14");
}

static void a_crash_asks_for_one_more(G_GNUC_UNUSED void **state)
{
    const char *const events[] = {"crash", "[start, crash]", "[crash, join]"};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        sweep(EVEN_126 "throughput: 900\nconsumers: [25, 1..24]\nassignors: sticky\n"
                       "events: %s\nseeds: 2",
              events[i]);
        assert_row(1, "consumers=22|consumers_at_rest=21|safe_from=22");
    }
}

static void an_event_that_relieves_the_group_does_not_excuse_rest(G_GNUC_UNUSED void **state)
{
    sweep(EVEN_126 "throughput: 1000\nconsumers: 10..20\nassignors: range\nseeds: 1\n"
                   "events: \"join:4\"");
    assert_row(1, "consumers=18");
}

static void one_consumer_cannot_survive_a_crash(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 4, traffic: 4}}\nthroughput: 100\nconsumers: 1..3\n"
          "assignors: range\nevents: [start, crash]");
    assert_row(1, "consumers=2|consumers_at_rest=1|limiting_event=crash|utilisation=0.04");
}

static void a_process_takes_all_of_its_members_with_it(G_GNUC_UNUSED void **state)
{
    sweep(EVEN_126 "throughput: 1000\nconsumers: 1..44\nconcurrency: 3\n"
                   "assignors: uniform\nevents: crash\nseeds: 1");
    assert_row(1, "consumers=7|consumers_at_rest=6|naive=5|idle_from=43");
}

static void members_idle_beyond_what_the_assignor_can_use(G_GNUC_UNUSED void **state)
{
    for (int crash = 0; crash < 2; crash++) {
        sweep("shapes: {a: {topics: 3x5, traffic: 15}}\nthroughput: 9\nconsumers: 2..18\n"
              "assignors: [range, roundrobin]\nseeds: 1\nevents: %s",
              crash ? "crash" : "start");
        assert_row(1, "idle_from=6|load_drops_at=3 5");
        assert_row(2, "idle_from=16|load_drops_at=3 4 5 8 15");
    }
}

/* Round-robin gives partitions 0 and 6 to one member whenever the count divides 6. */
static void larger_counts_that_fail_are_flagged(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 8, traffic: [600, 10, 10, 10, 10, 10, 600, 10]}}\n"
          "throughput: 1000\nconsumers: 1..9\nassignors: roundrobin\nseeds: 2");
    assert_row(1, "consumers=4|failing_above=6|safe_from=7|naive=2");
}

static void joins_are_recorded_and_the_yardstick_is_not_recommended(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 3x5, traffic: 1500}}\nthroughput: 500\n"
          "target_utilisation: 100%%\nconsumers: 1..6\nseeds: 2\n"
          "assignors: [optimal, range, roundrobin]");
    assert_row(1, "consumers=3|recommended=0");
    assert_row(2, "consumers=5|recommended=0|copartitioned=1");
    assert_row(3, "consumers=3|recommended=1|copartitioned=0");
}

static void a_count_must_also_hold_in_the_middle_of_an_event(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 12, traffic: 1200}}\nthroughput: 430\nconsumers: 2..8\nseeds: 2\n"
          "assignors: cooperative-sticky\nevents: \"rolling-restart:50%%\"");
    assert_row(1, "consumers=6|consumers_at_rest=4");
}

/* The topic to blame has the fewer records. Both together are 2.4 members' work. */
static void each_topic_is_weighed_by_its_own_throughput(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: {clicks: 4, orders: 2}, traffic: {clicks: 4000, orders: 160},\n"
          "             throughput: {clicks: 5000, orders: 100}}}\n"
          "consumers: 1..6\nassignors: roundrobin\nseeds: 1");
    assert_row(1, "verdict=too-few-partitions|topic=orders|partitions_needed=3|naive=3|"
                  "naive_at_target=4|total_rate=4160");
}

static void a_hot_partition_is_named(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: {wide: 2, \"<i>\": 4}, traffic: {wide: 1700, "
          "\"<i>\": [10, 10, 900, 10]}}, b: {topics: 8, traffic: {rate: 2000, skew: 2}}}\n"
          "throughput: 1000\nconsumers: 1..3\nassignors: sticky\nseeds: 2");
    assert_row(1, "verdict=hot-partition|consumers=|recommended=0|topic=<i>|hot_partition=2|"
                  "hottest_rate=900|partitions_needed=");
    assert_row(2, "verdict=hot-partition|topic=t0|hot_partition=");
    g_autofree char *page = read_text("o/report.html");
    assert_contains(page, "artition 2 of &lt;i&gt;");
    assert_lacks(page, "of <i>");
}

static void too_few_partitions_get_a_size_and_its_cost_in_keys(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: {orders: 6}, traffic: 8400}}\nthroughput: 1000\n"
          "consumers: 1..8\nassignors: range\ntraffic_scale: [0.9, 1.01]\nseeds: 1");
    assert_row(1, "verdict=too-few-partitions|partitions=6|partitions_needed=11|"
                  "keys_moved=0.909091");
    assert_row(2, "partitions_needed=13|keys_moved=0.923077");
}

static void the_advised_size_does_work(G_GNUC_UNUSED void **state)
{
    const char *const shapes[] = {
        "topics: 6, traffic: 8400",
        "topics: 4, traffic: [800, 1000, 900, 850]",
        "topics: 4, traffic: {rate: 4000, skew: 0.3}",
        "topics: 3x4, traffic: 6000",
    };
    const char *common = "throughput: 1000\nconsumers: 1..30\nassignors: range\nseeds: 3";
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        sweep("shapes: {a: {%s}}\n%s", shapes[i], common);
        assert_row(1, "verdict=too-few-partitions");
        sweep("shapes: {a: {%s}}\n%s\ntopic_size: %s", shapes[i], common,
              field(1, "partitions_needed"));
        assert_row(1, "verdict=ok");
    }
}

static void range_stacks_what_other_assignors_part(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 2x3, traffic: {t0: [400, 1, 1], t1: [400, 1, 1]}},\n"
          "         b: {topics: 2x3, traffic: 2400}}\n"
          "throughput: 1000\nconsumers: 1..6\nassignors: [range, roundrobin]\nseeds: 1");
    assert_row(1, "verdict=stacked-partitions");
    assert_row(2, "consumers=2|failing_above=3");
    assert_row(3, "verdict=too-few-partitions|partitions_needed=4|keys_moved=0.75");
    assert_row(4, "consumers=6");
}

static void a_sweep_that_misses_the_answer_says_so(G_GNUC_UNUSED void **state)
{
    const char *common = EVEN_126 "throughput: 1000\nassignors: range\nseeds: 1\nconsumers: ";
    sweep("%s1..17", common);
    assert_row(1, "verdict=sweep-too-short|consumers=");
    sweep("%s10..40+10", common);
    assert_row(1, "consumers=20");
}

static void a_topic_left_without_a_reader_is_no_relief(G_GNUC_UNUSED void **state)
{
    const char *common = "shapes: {a: {topics: 2x2, subscriptions: \"buckets:2\", traffic: 4},\n"
                         "         quiet: 3x5}\n"
                         "throughput: 100\nassignors: range\nevents: [start, crash]\nconsumers: ";
    sweep("%s1..4", common);
    assert_row(1, "consumers=4|consumers_at_rest=2");
    sweep("%s1..3", common);
    assert_row(1, "verdict=unread-traffic");
    g_autofree char *table = read_text("o/capacity.csv");
    assert_lacks(table, "quiet");
}

static void one_seed_in_twenty_may_fail(G_GNUC_UNUSED void **state)
{
    sweep(EVEN_126 "throughput: 1000\nconsumers: 18\nassignors: range\nseeds: 20");
    for (int failed = 1; failed <= 2; failed++) {
        g_autofree char *text = read_text("o/runs.csv");
        g_autoptr(GString) runs = g_string_new(text);
        g_string_replace(runs, ",ok,", ",timeout,", 1);
        write_text("o/runs.csv", runs->str);
        assert_exit(run_tool(NULL, "report o --no-charts"), 0, NULL);
        assert_row(1, failed == 1 ? "verdict=ok" : "verdict=runs-failed");
    }
}

enum {
    MOST_CONSUMERS = 30,
    SEEDS = 40,
};

static bool count_miss(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    int(*misses)[2] = data;
    misses[g_ascii_strtoll(run->key[KEY_CONSUMERS], NULL, 10)][*run->key[KEY_EVENT] == 'c'] +=
        run->metrics[METRIC_UTILISATION] > 0.7;
    return true;
}

static void under_skew_the_answer_is_what_counting_the_runs_gives(G_GNUC_UNUSED void **state)
{
    for (int throughput = 900; throughput <= 1500; throughput += 200) {
        sweep("shapes: {a: {topics: 40, traffic: {rate: 5000, skew: 0.5}}}\nthroughput: %d\n"
              "consumers: 2..%d\nassignors: sticky\nevents: [start, crash]\nseeds: %d",
              throughput, MOST_CONSUMERS, SEEDS);
        int misses[MOST_CONSUMERS + 1][2] = {0};
        assert_true(runs_read("o", count_miss, misses, NULL));
        int fewest = 2;
        while (fewest < MOST_CONSUMERS && MAX(misses[fewest][0], misses[fewest][1]) > SEEDS / 20) {
            fewest++;
        }
        assert_int_equal(g_ascii_strtoll(field(1, "consumers"), NULL, 10), fewest);
    }
}

static void the_stored_results_are_enough_to_redraw_everything(G_GNUC_UNUSED void **state)
{
    write_text("t.csv", "topic,partition,rate\nt0,0,300\nt0,1,300\nt0,2,300\nt0,3,300\n");
    sweep("shapes: {a: {topics: 4, traffic: t.csv}}\nthroughput: 1000\nconsumers: 1..5\n"
          "topic_size: [2, 4]\ntraffic_scale: [1, 2]\nassignors: range\nseeds: 1");
    g_autofree char *before = read_text("o/capacity.csv");
    assert_int_equal(g_unlink("t.csv") | g_unlink("c.yaml") | g_unlink("o/capacity.csv"), 0);
    assert_exit(run_tool(NULL, "report o"), 0, NULL);
    g_autofree char *after = read_text("o/capacity.csv");
    assert_string_equal(after, before);
    g_autofree char *page = read_text("o/report.html");
    assert_contains(page, "data-id=\"capacity\"");

    g_autofree char *load = read_text("o/charts/a-utilisation.svg");
    assert_contains(load, "target 70%");
    assert_contains(load, ">range: 4 pods<");
    g_autofree char *growth = read_text("o/charts/a-growth.csv");
    assert_contains(growth, ",with the advice,1,2,");
    assert_contains(growth, ",with the advice,2,4,");
}

/* A full batch takes a tenth longer for its overhead. */
static void each_setting_of_the_clock_gets_the_answer(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 6, traffic: 1800}}\nthroughput: 1000\nconsumers: 2..5\n"
          "assignors: range\nevents: crash\nseeds: 1\nmembership: [dynamic, static]\n"
          "settings: {quick: {session.timeout.ms: 10000}, slow: {}}");
    for (guint row = 1; row <= 4; row++) {
        assert_row(row, "consumers=4|consumers_at_rest=3|utilisation=0.6");
    }
    assert_row(4, "membership=static|settings=slow");
}

static void merged_shards_give_the_same_answer(G_GNUC_UNUSED void **state)
{
    sweep("shapes: {a: {topics: 2x8, traffic: {rate: 4000, skew: 0.3}}}\nthroughput: 1000\n"
          "consumers: 6..17\nassignors: [range, sticky]\nevents: crash\nseeds: 7");
    const char *const commands[] = {"run c.yaml --shard 1/2 -o a", "run c.yaml --shard 2/2 -o b",
                                    "merge a b -o m"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        assert_exit(run_tool(NULL, "%s --no-charts", commands[i]), 0, NULL);
    }
    g_autofree char *whole = read_text("o/capacity.csv");
    g_autofree char *merged = read_text("m/capacity.csv");
    assert_string_equal(merged, whole);
    assert_false(file_exists("a/capacity.csv"));
}

static void without_throughput_there_is_no_answer(G_GNUC_UNUSED void **state)
{
    sweep(EVEN_126 "throughput: 1000\nconsumers: 18\nseeds: 1");
    sweep(EVEN_126 "consumers: 18\nseeds: 1");
    assert_false(file_exists("o/capacity.csv") || file_exists("o/advice.json"));
}

static void half_of_the_inputs_gets_a_hint(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {{"{a: {topics: 3, traffic: 9}}", "add throughput"},
                                    {"3\nthroughput: 9", "add traffic"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strconcat("consumers: 2\nshapes: ", cases[i][0], NULL);
        g_autoptr(Finished) run = run_tool(yaml, "run - --dry-run");
        assert_int_equal(run->status, 0);
        assert_contains(run->err, cases[i][1]);
    }
}

static void a_short_sweep_is_not_shown_as_no_count(G_GNUC_UNUSED void **state)
{
    sweep(EVEN_126 "throughput: 1000\nconsumers: 17..19\nassignors: range\n"
                   "traffic_scale: [1, 2]\nseeds: 1");
    g_autofree char *page = read_text("o/report.html");
    assert_contains(page, ">over 19</td>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(equal_partitions_step_where_they_divide),
        scratch_test(a_crash_asks_for_one_more),
        scratch_test(an_event_that_relieves_the_group_does_not_excuse_rest),
        scratch_test(one_consumer_cannot_survive_a_crash),
        scratch_test(a_process_takes_all_of_its_members_with_it),
        scratch_test(members_idle_beyond_what_the_assignor_can_use),
        scratch_test(larger_counts_that_fail_are_flagged),
        scratch_test(joins_are_recorded_and_the_yardstick_is_not_recommended),
        scratch_test(a_count_must_also_hold_in_the_middle_of_an_event),
        scratch_test(each_topic_is_weighed_by_its_own_throughput),
        scratch_test(a_hot_partition_is_named),
        scratch_test(half_of_the_inputs_gets_a_hint),
        scratch_test(a_short_sweep_is_not_shown_as_no_count),
        scratch_test(too_few_partitions_get_a_size_and_its_cost_in_keys),
        scratch_test(the_advised_size_does_work),
        scratch_test(range_stacks_what_other_assignors_part),
        scratch_test(a_sweep_that_misses_the_answer_says_so),
        scratch_test(a_topic_left_without_a_reader_is_no_relief),
        scratch_test(one_seed_in_twenty_may_fail),
        scratch_test(under_skew_the_answer_is_what_counting_the_runs_gives),
        scratch_test(the_stored_results_are_enough_to_redraw_everything),
        scratch_test(each_setting_of_the_clock_gets_the_answer),
        scratch_test(merged_shards_give_the_same_answer),
        scratch_test(without_throughput_there_is_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
