/* What planners ask besides load: delays, outages, the limit of scaling, new topics and fleets. */
#include "support/harness.h"

#include <math.h>

#include "support/advising.h"
#include "support/fakes.h"
#include "support/simulating.h"
#include "support/texts.h"

#define ORDERS                                                                                     \
    "shapes: {s: {topics: {orders: 24}, traffic: 1200%s}}\nthroughput: 200\nassignors: range\n"

static void a_p99_target_takes_more_pods_than_the_load_does(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", ORDERS "current: {consumers: 12}\np99_target_s: 0.035", "");
    assert_near(figure_at(advice, "today/p99_delay_s"), log(100) / 100, 1e-6);
    assert_true(json_is_false(json_at(advice, "today/holds")));
    assert_near(figure_at(advice, "plans/0/advised/pods"), 24, 0);
    json_auto_t *beyond = advise_on("", ORDERS "current: {consumers: 12}\np99_target_s: 0.01", "");
    assert_string_equal(text_at(beyond, "findings/0/id"), "p99-missed");
    assert_true(json_is_false(json_at(beyond, "plans/0/advised/holds")));
}

static void a_delay_target_is_judged_through_each_event(G_GNUC_UNUSED void **state)
{
    json_auto_t *missed =
        advise_on("", ORDERS "current: {consumers: 13}\nevents: crash\ndelay_target_s: 2", "");
    assert_in_range(figure_at(missed, "findings/delay-missed/facts/worst_delay_s"), 43, 52);
    assert_true(json_is_true(json_at(missed, "alarming")));
    json_auto_t *met =
        advise_on("", ORDERS "current: {consumers: 13}\nevents: crash\ndelay_target_s: 60", "");
    assert_true(json_is_false(json_at(met, "alarming")));
}

static void an_outage_is_cleared_with_the_spare_capacity(G_GNUC_UNUSED void **state)
{
    json_auto_t *safe =
        advise_on("", ORDERS "current: {consumers: 12}\nevents: 'outage:7200'", ", retention_h: 6");
    assert_near(figure_at(safe, "findings/outage/facts/catch_up_s"), 7200, 1e-6);
    assert_near(figure_at(safe, "findings/outage/facts/pods_to_halve"), 24, 0);
    assert_near(figure_at(safe, "findings/outage/facts/longest_safe_outage_s"), 6 * 3600, 0);
    assert_true(json_is_false(json_at(safe, "alarming")));

    const char *lossy = ", retention_h: 0.5";
    json_auto_t *lost =
        advise_on("", ORDERS "current: {consumers: 12}\nevents: 'outage:7200'", lossy);
    assert_near(figure_at(lost, "findings/outage/facts/lost_records"), 1200 * 5400, 1);
    assert_true(json_is_true(json_at(lost, "alarming")));
    g_autoptr(Config) config = config_of(ORDERS "consumers: 12\nevents: 'outage:7200'", lossy);
    Timing timing = simulate(config, 1).timing;
    assert_near(timing.lost_records, 1200 * 5400, 2000);
    assert_near(timing.drain_s, figure_at(lost, "findings/outage/facts/catch_up_s"), 20);
}

static void past_the_ceiling_neither_pods_nor_partitions_are_advised(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", ORDERS "current: {consumers: 4}\ntraffic_scale: [1, 2]",
                                    ", measured_throughput: {3: 900, 6: 1500, 12: 1900}");
    assert_near(figure_at(advice, "today/load"), 1200.0 / 1131, 0.02);
    assert_near(figure_at(advice, "plans/0/advised/pods"), 12, 0);
    assert_true(json_is_null(json_at(advice, "plans/1/advised")));
    assert_string_equal(text_at(advice, "findings/0/id"), "scaling-ceiling");
    assert_near(figure_at(advice, "findings/0/facts/ceiling"), 1910, 15);
    assert_advice_works("o/advice/s.yaml", "");
    assert_exit(
        run_tool("{consumers: 2, shapes: {s: {topics: 4, measured_throughput: {3: 9, 6: 15}}}}",
                 "run -"),
        2, "3 or more");
}

static void a_crowded_group_is_told_to_shrink(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "", "%s",
        "current: {consumers: 40, assignor: range}\nshapes: {s: {topics: 48, traffic: 1250, "
        "measured_throughput: {2: 600, 4: 1080, 8: 1700, 16: 1950, 24: 1800}}}");
    assert_in_range(figure_at(advice, "plans/0/advised/pods"), 8, 16);
    assert_advice_works("o/advice/s.yaml", "");
}

static void the_topics_of_one_task_grow_alike(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice =
        advise_on("", "%s",
                  "client: kafka-streams\nthroughput: 900\ncurrent: {consumers: 6}\nshapes: {s: "
                  "{topics: {a: 8, b: 8, c: 8}, "
                  "subtopologies: [[a, b], [c]], traffic: {a: 4800, b: 3600, c: 800}}}");
    assert_true(figure_at(advice, "plans/0/advised/pods") > 6);
    g_autofree char *config = read_text("o/advice/s.yaml");
    assert_true(g_regex_match_simple("a: (1\\d) .*\\s+b: \\1 .*\\s+c: 8", config, 0, 0));
}

static void a_new_topic_is_created_at_the_size_for_the_most_traffic(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "", "shapes: {s: {topics: {events: new}, traffic: 5000}}\nthroughput: 800\nconsumers: 9\n"
            "assignors: range\nevents: crash\ntraffic_scale: [1, 2]");
    for (int plan = 0; plan < 2; plan++) {
        json_t *steps = json_at(json_array_get(json_at(advice, "plans"), plan), "steps");
        assert_contains(text_at(steps, "create-topic/paste"),
                        "--create --topic events --partitions 36");
        assert_null(json_at(steps, "grow-topics"));
    }
    assert_advice_works("o/advice/s.yaml", "");
    assert_exit(run_tool("{consumers: 2, shapes: {s: {topics: {a: new}}}}", "run -"), 2,
                "throughput");
}

static void each_group_of_a_fleet_gets_the_answer_that_it_gets_alone(G_GNUC_UNUSED void **state)
{
#define CHECKOUT                                                                                   \
    "checkout: {topics: {orders: 24}, traffic: 3000, throughput: 500, current: {consumers: 8, "    \
    "assignor: range}}"
#define SEARCH                                                                                     \
    "search: {topics: {clicks: 96}, traffic: 40000, throughput: 3000, client: sarama, assignors: " \
    "range, current: {consumers: 30}}"
    const char *rest = "events: crash\nprices: {pod_month: 10}";
    json_auto_t *alone = advise_on("", "shapes: {" CHECKOUT "}\n%s", rest);
    json_auto_t *first = advise_on("", "shapes: {" CHECKOUT ", " SEARCH "}\n%s", rest);
    assert_true(json_equal(alone, first));
    g_autofree char *fleet = read_text("o/fleet.csv");
    assert_string_equal(fleet,
                        "shape,client,holds,pods_today,pods_advised,cost_today,cost_advised\n"
                        "checkout,java,0,8,13,80,130\nsearch,sarama,1,30,30,300,300\n");
    assert_int_equal(count_lines_with("o/runs.csv", "search,,,8,"), 0);
    assert_exit(run_tool(NULL, "explain --config c.yaml --shape search --consumers 30"), 0, NULL);
}

static void a_key_that_can_have_no_effect_is_named(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool("{consumers: 2, shapes: 4, p99_target_s: 1}", "run - --dry-run"), 2,
                "p99_target_s");
    assert_exit(run_tool("{consumers: 2, shapes: 4, delay_target_s: 1}", "run - --dry-run"), 0,
                "delay_target_s has no effect");
    assert_exit(run_tool("{consumers: 2, shapes: 4, prices: {pod_month: 1}}", "run - --dry-run"), 0,
                "prices has no effect");
}

static void the_charts_are_those_that_the_config_asks_about(G_GNUC_UNUSED void **state)
{
    json_decref(advise_on(
        "",
        ORDERS
        "current: {consumers: 12}\nevents: 'outage:600'\np99_target_s: 0.1\ntraffic_scale: [1, 2]",
        ""));
    assert_exit(run_tool(NULL, "report o --size 85x60mm --grey"), 0, NULL);
    const char *const names[] = {"growth", "partitions", "p99", "catch-up", "advice"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strdup_printf("o/charts/s-%s.gp", names[i]);
        g_autofree char *script = read_text(path);
        assert_int_equal(count_matches("'#(?!(..)\\1\\1')[0-9A-F]{6}'", script), 0);
    }
    assert_false(file_exists("o/charts/s-scaling.svg"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_p99_target_takes_more_pods_than_the_load_does),
        scratch_test(a_delay_target_is_judged_through_each_event),
        scratch_test(an_outage_is_cleared_with_the_spare_capacity),
        scratch_test(past_the_ceiling_neither_pods_nor_partitions_are_advised),
        scratch_test(a_crowded_group_is_told_to_shrink),
        scratch_test(the_topics_of_one_task_grow_alike),
        scratch_test(a_new_topic_is_created_at_the_size_for_the_most_traffic),
        scratch_test(each_group_of_a_fleet_gets_the_answer_that_it_gets_alone),
        scratch_test(a_key_that_can_have_no_effect_is_named),
        scratch_test(the_charts_are_those_that_the_config_asks_about),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
