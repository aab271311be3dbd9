/* Kafka Streams applications, whose unit of work is a task. */
#include "support/findings.h"
#include "support/simulating.h"

#define STREAMS "client: kafka-streams\n"
#define THREE                                                                                      \
    "shapes: {a: {topics: {x: 12, y: 12, z: 12}, subtopologies: [x, y, z], stateful: [y]}}\n"

static void a_repartition_topic_has_tasks_of_its_own(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", STREAMS
               "shapes: {a: {topics: {clicks: 6, a-by-user-repartition: 6}, traffic: 1800}}\n"
               "current: {consumers: 6, assignor: range}\nthroughput: 250\nevents: start\n");
    assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts"), 0, NULL);
    g_autofree char *text = read_text("out/advice/a.yaml");
    g_autoptr(Config) advised = config_of("%s", text);
    Outcome outcome = simulate(advised, 1);
    assert_int_equal(outcome.after.members, 12);
    assert_int_equal(outcome.after.partitions, 12);
    assert_near(outcome.utilisation, 0.6, 1e-9);
}

static void joined_topics_share_their_tasks(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(STREAMS "shapes: 2x6\nconsumers: 12\nevents: start");
    assert_int_equal(simulate(config, 1).after.idle, 6);
}

static void stateful_tasks_drift_as_pods_join(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) together = config_of(STREAMS THREE "consumers: 6\nevents: start");
    g_autoptr(Config) in_turn = config_of(STREAMS THREE "consumers: 6\nevents: staggered-start");
    g_autoptr(Config) leaving = config_of(STREAMS THREE "consumers: 6\nevents: leave");
    double widest = 0;
    for (int64_t seed = 1; seed <= 10; seed++) {
        assert_near(simulate(together, seed).stateful_spread, 0, 0);
        assert_int_equal(simulate(leaving, seed).stateful_moved, 2);
        widest = fmax(widest, simulate(in_turn, seed).stateful_spread);
    }
    assert_true(widest >= 2);
}

static void what_is_out_of_scope_or_wrong_is_refused(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {STREAMS "shapes: 1x6\nnum.standby.replicas: 1", "standby tasks"},
        {"client: share-group\nshapes: 1x6", "share groups"},
        {STREAMS "shapes: {a: {topics: 2x6, subtopologies: [[t0], [t0, t1]]}}", "listed twice"},
        {STREAMS "shapes: {a: {topics: 2x6, subtopologies: [[t0]]}}", "reads t1"},
        {STREAMS "shapes: 1x6\nassignors: sticky", "its own assignor"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strconcat("consumers: 2\n", cases[i][0], NULL);
        g_autoptr(GError) error = NULL;
        assert_null(config_parse("c.yaml", yaml, NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_repartition_topic_has_tasks_of_its_own),
        scratch_test(joined_topics_share_their_tasks),
        scratch_test(stateful_tasks_drift_as_pods_join),
        scratch_test(what_is_out_of_scope_or_wrong_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
