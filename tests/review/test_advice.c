/* The advice for groups small enough to work out on paper. */
#include "support/advising.h"

#define assert_figure(advice, path, expected) assert_near(figure_at(advice, path), expected, 1e-6)
#define assert_ids(advice, path, expected) assert_string_equal(ids_at(advice, path), expected)

#define EVEN_24 "shapes: {a: {topics: {orders: 24}, traffic: 2400}}\nthroughput: 1000\n"
#define THREE_BY_FIVE "shapes: {a: {topics: 3x5, traffic: 1500}}\nthroughput: 300\n"
#define ONE_HOT "shapes: {a: {topics: {o: 4}, traffic: [%d, 10, 10, 10]}}\nconsumers: 1..6\n"

static void today_is_judged_and_each_scale_gets_the_smallest_change(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", EVEN_24 "consumers: 6\ntraffic_scale: [3, 1.5]\n"
                                                "current: {consumers: 6, assignor: range}");
    assert_true(json_is_true(json_at(advice, "today/holds")));
    assert_figure(advice, "today/load", 0.4);
    assert_figure(advice, "holds_up_to", 1.75);
    assert_ids(advice, "plans/1/steps", "");
    assert_contains(text_at(advice, "plans/0/summary"), "4 pods would do");
    assert_figure(advice, "headline", 2);
    assert_figure(advice, "plans/2/today/load", 1.2);
    assert_ids(advice, "plans/2/steps", "pods");
    assert_string_equal(text_at(advice, "plans/2/steps/pods/paste"), "replicas: 12");
    assert_advice_works("o/advice/a.yaml", "");
}

static void a_deployment_that_holds_is_the_advice(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", EVEN_24 "consumers: 1..9\ncurrent: {consumers: 9, assignor: sticky}");
    assert_true(json_is_false(json_at(advice, "alarming")));
    assert_figure(advice, "plans/0/advised/pods", 9);
    assert_string_equal(text_at(advice, "plans/0/advised/assignor"), "sticky");
    assert_advice_works("o/advice/a.yaml", "");
}

static void the_search_goes_below_and_above_the_sweep(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", EVEN_24 "consumers: 6..8\nassignors: range\ntraffic_scale: [0.5, 4]");
    assert_figure(advice, "plans/0/advised/pods", 2);
    assert_figure(advice, "plans/1/advised/pods", 24);
}

/* With 3 pods the two busy partitions are apart, with 4 together, and from 5 apart again. */
static void a_lone_count_that_holds_is_passed_over(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 6, traffic: [600, 10, 10, 10, 600, 10]}}\n"
                      "throughput: 1000\nconsumers: 1..6\nassignors: roundrobin");
    assert_figure(advice, "plans/0/advised/pods", 5);
}

static void a_count_must_hold_during_a_deploy(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 12, traffic: 1200}}\nthroughput: 430\nconsumers: 4\n"
                      "current: {consumers: 4, assignor: cooperative-sticky}\n"
                      "assignors: cooperative-sticky\nevents: \"rolling-restart:50%%\"");
    assert_figure(advice, "today/peak", 600.0 / 430);
    assert_figure(advice, "holds_up_to", 0.71);
    assert_figure(advice, "plans/0/advised/pods", 6);
}

static void a_new_classic_assignor_takes_two_deploys(G_GNUC_UNUSED void **state)
{
    const char *common = THREE_BY_FIVE "consumers: 5\nassignors: [uniform, cooperative-sticky]\n"
                                       "current: {consumers: 5, assignor: ";
    json_auto_t *advice = advise_on("", "%srange}", common);
    assert_string_equal(text_at(advice, "plans/0/advised/assignor"), "cooperative-sticky");
    assert_ids(advice, "plans/0/steps", "pods assignor-bridge assignor");
    assert_contains(text_at(advice, "reason"), "8 pods alone would leave it at 100%");
    assert_string_equal(
        text_at(advice, "plans/0/steps/assignor-bridge/paste"),
        "partition.assignment.strategy=org.apache.kafka.clients.consumer."
        "CooperativeStickyAssignor,org.apache.kafka.clients.consumer.RangeAssignor");
    assert_string_equal(text_at(advice, "findings/breaks-joins/facts/assignor"), "range");

    json_auto_t *listed = advise_on("", "%srange+cooperative-sticky}", common);
    assert_ids(listed, "plans/0/steps", "pods assignor");
    json_auto_t *kip848 = advise_on("", "%sserver-range}", common);
    assert_contains(text_at(kip848, "plans/0/steps/assignor/paste"),
                    "group.remote.assignor=uniform");
}

static void the_way_to_keep_a_join_grows_equal_topics_alike(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: {x: 2, y: 2}, traffic: {x: 1300, y: 500}}}\n"
                      "throughput: 1000\nconsumers: 2\nassignors: roundrobin\n"
                      "current: {consumers: 2, assignor: range}");
    assert_contains(text_at(advice, "findings/breaks-joins/remedy"),
                    "x to 4 and y to 4 partitions");
}

static void a_trade_off_names_its_pods_and_moves(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", EVEN_24 "consumers: 4\nevents: crash\ntraffic_scale: 3\n"
                                                "assignors: [roundrobin, cooperative-sticky]\n"
                                                "current: {consumers: 4, assignor: roundrobin}");
    assert_string_equal(text_at(advice, "plans/1/advised/assignor"), "roundrobin");
    assert_string_equal(text_at(advice, "findings/trade-off/facts/assignor"), "cooperative-sticky");
    assert_figure(advice, "findings/trade-off/facts/pods", 13);
    assert_true(figure_at(advice, "findings/trade-off/facts/moves_ratio") < 0.2);
}

static void blockers_come_worst_first_and_each_topic_gets_its_size(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: {orders: 3, click.s: 2, idle: 5},\n"
                      "  traffic: {orders: [750, 100, 100], click.s: [3000, 3000]}}}\n"
                      "throughput: 1000\nconsumers: 1..12\nassignors: uniform");
    assert_string_equal(text_at(advice, "findings/0/facts/topic"), "click.s");
    assert_figure(advice, "findings/0/facts/load", 3);
    assert_figure(advice, "findings/0/facts/partitions_needed", 12);
    assert_string_equal(text_at(advice, "findings/1/facts/topic"), "orders");
    const char *commands = text_at(advice, "plans/0/steps/grow-topics/paste");
    assert_contains(commands, "--alter --topic 'click\\.s' --partitions 12");
    assert_lacks(commands, "idle");
    assert_contains(text_at(advice, "plans/0/steps/grow-topics/text"), "irreversible");
    assert_advice_works("o/advice/a.yaml", "");
}

static void the_default_list_stacks_as_range_does(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 4x3, traffic: 6000}}\nthroughput: 1000\n"
                      "consumers: 1..14\nassignors: range+cooperative-sticky\nseeds: 3");
    assert_string_equal(text_at(advice, "findings/0/id"), "stacked-partitions");
    assert_figure(advice, "plans/0/advised/pods", 12);
    assert_contains(text_at(advice, "config"), "t3: 12 ");
}

static void a_mild_skew_over_all_topics_grows_them_alike(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: [2, 3], traffic: {rate: 4000, skew: 0.1}}}\n"
                      "throughput: 1000\nconsumers: 2\nassignors: roundrobin");
    assert_contains(text_at(advice, "plans/0/summary"), "grow t0 to 4 and t1 to 6 partitions");
    assert_contains(text_at(advice, "assumptions/4"), "one hot key");
    assert_advice_works("o/advice/a.yaml", "");
}

static void the_advice_is_for_the_topics_as_they_are(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", EVEN_24 "consumers: 2\nassignors: range\ntopic_size: 2");
    assert_ids(advice, "plans/0/steps", "pods assignor");
    assert_figure(advice, "plans/0/advised/pods", 4);
}

static void a_hot_key_needs_a_throughput_that_allows_for_the_overhead(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "", ONE_HOT "throughput: 2143\nsettings: {batch_overhead_s: 0.05}\nassignors: range", 1500);
    assert_figure(advice, "findings/hot-partition/facts/throughput_needed", 2728);
    assert_string_equal(text_at(advice, "findings/trade-off/facts/kind"), "other-cure");
    assert_advice_works("o/advice/a.yaml", "");
}

static void where_no_throughput_will_do_the_batches_grow(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "", ONE_HOT "throughput: 20000\nsettings: {batch_overhead_s: 0.05}\nassignors: range",
        7500);
    assert_figure(advice, "findings/hot-partition/facts/batch_overhead", 0.75);
    assert_null(json_at(advice, "findings/hot-partition/facts/throughput_needed"));
    assert_string_equal(text_at(advice, "plans/0/steps/settings/paste"), "max.poll.records=2000");
    assert_advice_works("o/advice/a.yaml", "");
}

static void a_full_poll_must_fit_in_the_interval(G_GNUC_UNUSED void **state)
{
    const char *common = "shapes: {a: {topics: 6, traffic: 1}}\nthroughput: 0.5\nconsumers: 3\n"
                         "assignors: range\n";
    json_auto_t *unclocked = advise_on("", "%s", common);
    assert_figure(unclocked, "findings/poll-too-long/facts/full_poll_s", 1000);
    json_auto_t *clocked = advise_on("", "%ssettings: default", common);
    assert_string_equal(text_at(clocked, "plans/0/steps/settings/paste"), "max.poll.records=75");
    json_auto_t *fitting = advise_on("", "%ssettings: {max.poll.records: 100}", common);
    assert_ids(fitting, "findings", "");
}

static void a_fresh_group_is_also_tried_with_history(G_GNUC_UNUSED void **state)
{
    const char *common =
        "shapes: {a: {topics: {clicks: 120, refunds: 6}, traffic: {clicks: 15000, refunds: 30}}}\n"
        "throughput: 900\nconsumers: 24\nassignors: cooperative-sticky\n";
    json_auto_t *fresh = advise_on("", "%s", common);
    json_auto_t *aged = advise_on("", "%sevents: staggered-start", common);
    assert_figure(fresh, "plans/0/advised/pods", 24);
    assert_true(figure_at(aged, "plans/0/advised/pods") > 24);
    assert_figure(fresh, "findings/history-matters/facts/pods",
                  figure_at(aged, "plans/0/advised/pods"));
}

static void the_plug_in_is_headroom_and_advice_only_where_it_can_run(G_GNUC_UNUSED void **state)
{
    const char *common = "shapes: {a: {topics: 4, traffic: [600, 10, 10, 600]}}\n"
                         "throughput: 1000\nconsumers: 1\n";
    json_auto_t *unlisted = advise_on("", "%sassignors: roundrobin", common);
    assert_figure(unlisted, "plans/0/advised/pods", 4);
    assert_figure(unlisted, "findings/headroom/facts/pods", 2);
    assert_figure(unlisted, "findings/headroom/facts/rate_error", 0.2);

    json_auto_t *listed = advise_on("", "%sassignors: [roundrobin, weighted]", common);
    assert_ids(listed, "plans/0/steps", "pods plug-in assignor");
    json_auto_t *no_gain = advise_on("", "%sassignors: [weighted, range]", common);
    assert_string_equal(text_at(no_gain, "plans/0/advised/assignor"), "range");
    json_auto_t *kip848 =
        advise_on("", "%sassignors: weighted\ncurrent: {consumers: 1, assignor: uniform}", common);
    assert_string_equal(text_at(kip848, "plans/0/advised/assignor"), "uniform");
}

static void pods_are_told_from_threads(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 8, traffic: 800}}\nthroughput: 200\nconsumers: 2\n"
                      "concurrency: 8\nassignors: range\n"
                      "current: {consumers: 2, membership: static}");
    assert_figure(advice, "pod_members", 8);
    assert_figure(advice, "findings/idle-pods/facts/idle_pods", 1);
    assert_figure(advice, "findings/pod-load/facts/pod_load", 0.5);
    assert_figure(advice, "findings/pod-load/facts/idle_members", 8);
}

/* 3,000 records of 1,000 bytes a second are 7,884 GB in 730 hours. */
static void zones_cost_gigabytes_and_money(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "", "shapes: {a: {topics: 27, racks: {count: 3, replicas: 3}, traffic: 3000,\n"
            "             record_bytes: 1000}}\nthroughput: 1000\nconsumers: 9\nassignors: range\n"
            "current: {consumers: 9}\nprices: {pod_month: 30, cross_zone_gb: 0.02}");
    assert_figure(advice, "findings/cross-zone-reads/facts/remote_share_leader", 2.0 / 3);
    assert_figure(advice, "findings/cross-zone-reads/facts/remote_share_nearest", 0);
    assert_figure(advice, "findings/cost/facts/pods_cost", 270);
    assert_figure(advice, "findings/cost/facts/cross_zone_gb", 5256);
    assert_figure(advice, "findings/cost/facts/cross_zone_cost", 105.12);
}

static void
a_sweep_without_throughput_still_hears_of_idle_pods_and_zones(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "shapes: {a: {topics: 9, racks: {count: 3, replicas: 3}, traffic: 90}}\n"
                         "consumers: 3\nconcurrency: 9\nmembership: static\nassignors: range");
    assert_exit(run_tool(NULL, "run c.yaml -o o --no-charts"), 0, NULL);
    g_autofree char *page = read_text("o/report.html");
    assert_contains(page, "2 pods hold no partition");
    assert_contains(page, "67% of the traffic");
}

static void what_cannot_be_mended_gets_its_cause_and_no_config(G_GNUC_UNUSED void **state)
{
    json_auto_t *unread =
        advise_on("", "shapes: {a: {topics: 2x2, subscriptions: [{topics: [t0]}], traffic: 4}}\n"
                      "throughput: 100\nconsumers: 1..3\nassignors: range");
    assert_ids(unread, "findings", "unread-traffic");
    assert_false(file_exists("o/advice/a.yaml"));
    json_auto_t *yardstick = advise_on("", EVEN_24 "consumers: 4\nassignors: optimal");
    assert_ids(yardstick, "findings", "no-deployable-assignor");
}

static void the_advice_file_is_judged_as_it_stands(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", EVEN_24 "consumers: 12\nassignors: range\nsettings: default\n"
                              "current: {consumers: 12, membership: static}");
    assert_contains(text_at(advice, "verdict"), "4 pods would do");
    assert_advice_works("o/advice/a.yaml", "");
    json_auto_t *again = stored_advice("again");
    assert_figure(again, "plans/0/advised/pods", 12);
    json_auto_t *findings = json_load_file("again/findings.json", 0, NULL);
    assert_string_equal(text_at(findings, "verdict/id"), "capacity");
}

static void the_verdict_says_how_today_fails(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        {"current: {consumers: 3}", "keeps up", "80%"},
        {"current: {consumers: 3}\nevents: crash", "fails with 1 pod lost", "(80% at rest)"},
        {"current: {consumers: 4}\nevents: \"rolling-restart:50%\"", "fails during", "120%"},
        {"current: {consumers: 3}\nevents: rolling-restart", "fails during", "120%"},
        {"current: {consumers: 3}\ntraffic_scale: [1, 2]", "today's traffic, run 4 pods", "80%"},
        {"current: {consumers: 1}\nevents: crash", "falls behind", "240%"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        json_auto_t *advice =
            advise_on("", EVEN_24 "consumers: 4\nassignors: range\n%s", CASES[c][0]);
        assert_contains(text_at(advice, "verdict"), CASES[c][1]);
        assert_contains(text_at(advice, "reason"), CASES[c][2]);
    }
}

static void a_poll_is_mended_and_tried_without_the_clock_too(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", "shapes: {a: {topics: 6, traffic: 0.6}}\nthroughput: 0.5\n"
                                        "consumers: 3\nassignors: range\ncurrent: {consumers: 3}");
    assert_contains(text_at(advice, "verdict"), "max.poll.records=75");
    assert_string_equal(text_at(advice, "plans/0/steps/settings/paste"), "max.poll.records=75");
    assert_figure(advice, "findings/poll-too-long/facts/holds_on_clock", 1);
    assert_advice_works("o/advice/a.yaml", "");
    json_auto_t *again = stored_advice("again");
    assert_ids(again, "findings", "");
}

static void zones_are_reported_with_every_pod_running(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 27, racks: {count: 3, replicas: 3}, traffic: 3000}}\n"
                      "throughput: 1000\nconsumers: 9\nassignors: range\ncurrent: {consumers: "
                      "9}\nevents: zone-loss");
    assert_figure(advice, "findings/cross-zone-reads/facts/remote_share_leader", 2.0 / 3);
}

static void a_size_just_short_of_a_multiple_is_rounded_up(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: {o: 12}, traffic: 6000}}\nthroughput: 400\n"
                      "consumers: 6\nconcurrency: 4\nassignors: range");
    assert_figure(advice, "findings/too-few-partitions/facts/partitions_needed", 24);
    assert_figure(advice, "plans/0/advised/pods", 6);
    assert_advice_works("o/advice/a.yaml", "");
}

static void of_two_new_assignors_the_cooperative_one_is_advised(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", THREE_BY_FIVE "consumers: 5\nassignors: [sticky, cooperative-sticky]\n"
                                    "current: {consumers: 5, assignor: range}");
    assert_string_equal(text_at(advice, "plans/0/advised/assignor"), "cooperative-sticky");
}

static void a_join_that_is_declared_settles_the_assignors_and_sizes(G_GNUC_UNUSED void **state)
{
    const char *common = "shapes: {a: {topics: {x: 2, y: 2}, traffic: {x: 1300, y: 500}}}\n"
                         "throughput: 1000\ncurrent: {consumers: 2, assignor: range}\njoins: ";
    json_auto_t *joined = advise_on("", "%strue", common);
    assert_string_equal(text_at(joined, "plans/0/summary"),
                        "Run 4 pods and grow x to 4 and y to 4 partitions");
    assert_advice_works("o/advice/a.yaml", "");
    json_auto_t *hot = advise_on("", ONE_HOT "throughput: 1000\njoins: true", 30000);
    assert_ids(hot, "plans/0/steps", "speed-up pods assignor");
    json_auto_t *apart = advise_on("", "%sfalse", common);
    assert_figure(apart, "plans/0/advised/pods", 4);
    assert_null(json_at(apart, "findings/breaks-joins"));
}

static void
kafka_streams_is_given_no_assignor_and_is_warned_of_its_state(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", "client: kafka-streams\nthroughput: 1000\nconsumers: 2\n"
                                        "shapes: {a: {topics: 2, traffic: 2000}}");
    assert_ids(advice, "plans/0/steps", "pods grow-topics");
    assert_contains(text_at(advice, "plans/0/steps/grow-topics/text"), "state stores");
    assert_advice_works("o/advice/a.yaml", "");
}

/* The hot partition shares its pod with two others after a crash: 2,605 records/s in all. */
static void code_that_must_be_faster_anyway_spares_the_other_changes(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "",
        "shapes: {a: {topics: 8, traffic: [100, 120, 90, 2400, 110, 95, 105, 100]}}\n"
        "throughput: 1000\nevents: crash\nconsumers: 4\ncurrent: {consumers: 4, assignor: range}");
    assert_ids(advice, "plans/0/steps", "speed-up");
    assert_near(figure_at(advice, "findings/hot-partition/facts/throughput_needed"), 2605 / 0.7,
                10);
}

static void fewer_threads_are_advised_only_where_they_hold(G_GNUC_UNUSED void **state)
{
    const char *common =
        "shapes: {a: {topics: 12, traffic: 2400}}\nthroughput: 400\nconcurrency: 6\n"
        "consumers: 4\nassignors: range\ncurrent: {consumers: 4, membership: static}\n";
    json_auto_t *at_rest = advise_on("", "%s", common);
    assert_figure(at_rest, "findings/idle-pods/facts/threads", 3);
    json_auto_t *crashing = advise_on("", "%sevents: crash", common);
    assert_null(json_at(crashing, "findings/idle-pods/facts/threads"));
    assert_contains(text_at(crashing, "findings/idle-pods/remedy"), "100%");
}

static void pods_beyond_the_partitions_are_explained(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 12, traffic: 7200, racks: {count: 3, replicas: 3}}}\n"
                      "throughput: 1000\nconsumers: 12\nassignors: range\nevents: zone-loss");
    assert_figure(advice, "plans/0/advised/pods", 18);
    assert_figure(advice, "findings/spare-pods/facts/idle_pods", 6);
    assert_contains(text_at(advice, "reason"), "no higher with a zone lost");
}

static void pods_to_spare_are_charted_and_priced(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", EVEN_24 "current: {consumers: 24, assignor: range}\n"
                                                "assignors: range\nprices: {pod_month: 10}");
    assert_figure(advice, "plans/0/fewest/pods", 4);
    assert_true(figure_at(advice, "today_curve/0/pods") < 4);
    assert_figure(advice, "findings/cost/facts/saving", 200);
}

static void capacity_csv_recommends_what_the_verdict_does(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", THREE_BY_FIVE "consumers: 3..5\ntraffic_scale: 0.6\n"
                                    "target_utilisation: 100%%\nassignors: [roundrobin, range]\n"
                                    "current: {consumers: 5, assignor: range}");
    assert_string_equal(text_at(advice, "plans/0/advised/assignor"), "range");
    g_autofree char *table = read_text("o/capacity.csv");
    assert_contains(table, "0.6,dynamic,,roundrobin,ok,0,3,");
    assert_contains(table, "0.6,dynamic,,range,ok,1,5,");
}

/* A quarter of the day at 3,000 records/s and the rest at 1,000 is half of the peak. */
static void a_month_of_reads_follows_the_average_of_a_days_export(G_GNUC_UNUSED void **state)
{
    write_text("day.csv", "time,topic,rate\n0,t0,3000\n21600,t0,1000\n86400,t0,1000\n");
    json_auto_t *advice = advise_on(
        "", "shapes: {a: {topics: 27, racks: {count: 3, replicas: 3}, traffic: day.csv,\n"
            "             record_bytes: 1000}}\nthroughput: 1000\nconsumers: 9\nassignors: range\n"
            "current: {consumers: 9}");
    assert_figure(advice, "findings/cost/facts/cross_zone_gb", 5256 / 2.0);
}

static void growth_that_parts_equal_topics_is_warned_of(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: {x: 2, y: 2}, traffic: {x: 1600, y: 100}}}\n"
                      "throughput: 1000\nassignors: range\ncurrent: {consumers: 2}");
    assert_string_equal(text_at(advice, "plans/0/summary"),
                        "Run 4 pods and grow x to 4 partitions");
    assert_contains(text_at(advice, "findings/breaks-joins/remedy"), "x to 4 and y to 4");
}

static void a_skew_over_all_topics_is_one_blocker_with_one_cure(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "shapes: {a: {topics: 3x4, traffic: {rate: 5000, skew: 1}}}\n"
                      "throughput: 1000\nassignors: roundrobin\ncurrent: {consumers: 12}");
    assert_ids(advice, "plans/0/steps", "speed-up");
    assert_string_equal(text_at(advice, "findings/0/id"), "hot-partition");
    assert_string_not_equal(text_at(advice, "findings/1/id"), "hot-partition");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(today_is_judged_and_each_scale_gets_the_smallest_change),
        scratch_test(a_deployment_that_holds_is_the_advice),
        scratch_test(the_search_goes_below_and_above_the_sweep),
        scratch_test(a_lone_count_that_holds_is_passed_over),
        scratch_test(a_count_must_hold_during_a_deploy),
        scratch_test(a_new_classic_assignor_takes_two_deploys),
        scratch_test(the_way_to_keep_a_join_grows_equal_topics_alike),
        scratch_test(a_trade_off_names_its_pods_and_moves),
        scratch_test(blockers_come_worst_first_and_each_topic_gets_its_size),
        scratch_test(the_default_list_stacks_as_range_does),
        scratch_test(a_mild_skew_over_all_topics_grows_them_alike),
        scratch_test(the_advice_is_for_the_topics_as_they_are),
        scratch_test(a_hot_key_needs_a_throughput_that_allows_for_the_overhead),
        scratch_test(where_no_throughput_will_do_the_batches_grow),
        scratch_test(a_full_poll_must_fit_in_the_interval),
        scratch_test(a_fresh_group_is_also_tried_with_history),
        scratch_test(the_plug_in_is_headroom_and_advice_only_where_it_can_run),
        scratch_test(pods_are_told_from_threads),
        scratch_test(zones_cost_gigabytes_and_money),
        scratch_test(a_sweep_without_throughput_still_hears_of_idle_pods_and_zones),
        scratch_test(what_cannot_be_mended_gets_its_cause_and_no_config),
        scratch_test(the_advice_file_is_judged_as_it_stands),
        scratch_test(the_verdict_says_how_today_fails),
        scratch_test(a_poll_is_mended_and_tried_without_the_clock_too),
        scratch_test(zones_are_reported_with_every_pod_running),
        scratch_test(a_size_just_short_of_a_multiple_is_rounded_up),
        scratch_test(of_two_new_assignors_the_cooperative_one_is_advised),
        scratch_test(a_join_that_is_declared_settles_the_assignors_and_sizes),
        scratch_test(kafka_streams_is_given_no_assignor_and_is_warned_of_its_state),
        scratch_test(code_that_must_be_faster_anyway_spares_the_other_changes),
        scratch_test(fewer_threads_are_advised_only_where_they_hold),
        scratch_test(pods_beyond_the_partitions_are_explained),
        scratch_test(pods_to_spare_are_charted_and_priced),
        scratch_test(capacity_csv_recommends_what_the_verdict_does),
        scratch_test(a_month_of_reads_follows_the_average_of_a_days_export),
        scratch_test(growth_that_parts_equal_topics_is_warned_of),
        scratch_test(a_skew_over_all_topics_is_one_blocker_with_one_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
