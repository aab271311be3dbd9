/* The advice's config always works, and the stored advice outlasts whatever made it. */
#include <glib/gstdio.h>

#include "support/advising.h"
#include "support/fakes.h"
#include "support/texts.h"

enum {
    RANDOM_GROUPS = 24,
};

#define SKEWED                                                                                     \
    "shapes: {a: {topics: 2x8, traffic: {rate: 4000, skew: 0.3}}}\nthroughput: 1000\n"             \
    "consumers: 6..17\nassignors: [range, sticky]\nevents: crash\nseeds: 7\n"

#define pick(random, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))])

static void add_random_rates(GString *yaml, GRand *random, int partitions)
{
    int total = g_rand_int_range(random, 50, 2500);
    int form = g_rand_int_range(random, 0, 3);
    if (form == 0) {
        g_string_append_printf(yaml, "%d", total);
    } else if (form == 1) {
        g_string_append_printf(yaml, "{rate: %d, skew: %s}", total,
                               pick(random, "0.2", "0.6", "1.2"));
    }
    for (int p = 0; form == 2 && p < partitions; p++) {
        double spike = g_rand_int_range(random, 0, 8) == 0 ? 5 : 1;
        g_string_append_printf(yaml, "%s%.1f%s", p == 0 ? "[" : ", ",
                               g_rand_double_range(random, 0.7, 1.3) * spike * total / partitions,
                               p + 1 == partitions ? "]" : "");
    }
}

static char *random_config(GRand *random, bool clocked)
{
    GString *yaml =
        g_string_new("shapes:\n  a:\n    racks: {count: 3, replicas: 2}\n    topics: {");
    g_autoptr(GString) traffic = g_string_new(NULL);
    for (int t = g_rand_int_range(random, 0, 3); t >= 0; t--) {
        int partitions = g_rand_int_range(random, 1, 9);
        g_string_append_printf(yaml, "t%d: %d, ", t, partitions);
        g_string_append_printf(traffic, "      t%d: ", t);
        add_random_rates(traffic, random, partitions);
        g_string_append_c(traffic, '\n');
    }
    g_string_append_printf(yaml, "}\n    traffic:\n%s%s", traffic->str,
                           pick(random, "", "", "    throughput: {t0: 700}\n"));
    g_string_append_printf(yaml, "throughput: 1000\nconsumers: 2..4\nassignors: [%s]\n",
                           pick(random, "range", "roundrobin, range", "uniform", "server-range",
                                "cooperative-sticky"));
    g_string_append_printf(yaml, "events: [%s]\n",
                           pick(random, "start", "crash", "staggered-start then crash", "zone-loss",
                                "'rolling-restart:50%'"));
    g_string_append(yaml, pick(random, "", "traffic_scale: [1, 1.7]\n", "concurrency: 2\n",
                               "membership: static\n"));
    g_string_append(yaml, pick(random, "", "current: {consumers: 3, assignor: range}\n"));
    g_string_append(yaml, clocked ? "settings: default\n" : "");
    return g_string_free(yaml, FALSE);
}

/* ADVICE_GROUPS in the environment asks for more. */
static void running_the_advice_always_gives_a_count_that_works(G_GNUC_UNUSED void **state)
{
    const char *wanted = g_getenv("ADVICE_GROUPS");
    int groups = wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : RANDOM_GROUPS;
    for (int seed = 0; seed < groups; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *config = random_config(random, seed % 4 == 3);
        json_auto_t *advice = advise_on("", "%s", config);
        if (!file_exists("o/advice/a.yaml")) {
            fail_msg("no advice for this config:\n%s\n%s", config, text_at(advice, "reason"));
        }
        assert_advice_works("o/advice/a.yaml", "");
    }
}

static void the_config_runs_on_seeds_that_did_not_choose_it(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on("", SKEWED);
    assert_contains(text_at(advice, "config"), "seeds: 1000001..1000020");
    assert_advice_works("o/advice/a.yaml", "");
    json_auto_t *again = stored_advice("again");
    assert_contains(text_at(again, "config"), "seeds: 20 ");
    assert_true(json_equal(json_at(again, "plans/0/advised"), json_at(advice, "plans/0/advised")));
}

static void awkward_names_stay_names(G_GNUC_UNUSED void **state)
{
    json_auto_t *advice = advise_on(
        "", "shapes:\n  ../é: {topics: {\"a: b\": 2, rate: 2, \"$(x)\": 1},\n"
            "          traffic: {\"a: b\": 100, rate: [1, 2], \"$(x)\": 2000},\n"
            "          listeners: [{topics: [\"a: b\", rate, \"$(x)\"], concurrency: 2}]}\n"
            "  A: {topics: 2x2..4, traffic: 9}\n  a: {topics: 2x*3, traffic: 9000}\n"
            "throughput: 1000\nconsumers: 2\nassignors: range");
    assert_contains(text_at(advice, "plans/0/steps/grow-topics/paste"), "--topic '\\$\\(x\\)' ");
    assert_advice_works("o/advice/_..___.yaml", "");
    assert_advice_works("o/advice/A.yaml", "");
    assert_advice_works("o/advice/a-2.yaml", "");
}

static void assert_same_file(const char *path, const char *other)
{
    g_autofree char *text = read_text(path);
    g_autofree char *other_text = read_text(other);
    assert_string_equal(text, other_text);
}

static void merged_shards_get_the_advice_of_a_single_run(G_GNUC_UNUSED void **state)
{
    json_decref(advise_on("", SKEWED));
    assert_exit(run_tool(NULL, "run c.yaml --shard 1/2 -o a"), 0, NULL);
    assert_exit(run_tool(NULL, "run c.yaml --shard 2/2 -o b"), 0, NULL);
    assert_int_equal(g_unlink("c.yaml"), 0);
    assert_exit(run_tool(NULL, "merge b a -o m --no-charts"), 0, NULL);
    assert_same_file("m/advice.json", "o/advice.json");
    assert_same_file("m/advice/a.yaml", "o/advice/a.yaml");
}

static void the_advice_is_the_same_for_any_number_of_jobs(G_GNUC_UNUSED void **state)
{
    json_decref(advise_on("--jobs 1", SKEWED "\nsettings: default"));
    assert_exit(run_tool(NULL, "run c.yaml --jobs 5 -o many --no-charts"), 0, NULL);
    assert_same_file("many/advice.json", "o/advice.json");
}

static void report_needs_neither_the_config_nor_its_traffic(G_GNUC_UNUSED void **state)
{
    write_text("t.csv", "topic,partition,rate\nt0,0,900\nt0,1,800\n");
    json_decref(advise_on("", "shapes: {a: {topics: 2, traffic: t.csv}}\nthroughput: 1000\n"
                              "consumers: 1..5\nassignors: range"));
    assert_exit(run_shell("rm t.csv c.yaml && mv o/advice/a.yaml o/report.html ."), 0, NULL);
    assert_exit(run_tool(NULL, "report o --no-charts"), 0, NULL);
    assert_same_file("o/advice/a.yaml", "a.yaml");
    assert_same_file("o/report.html", "report.html");
    assert_advice_works("a.yaml", "");

    write_text("o/advice.json", "[{\"shape\": \"a\"}]");
    assert_exit(run_tool(NULL, "report o --no-charts"), 2, "advice.json is damaged");
}

static void results_without_advice_get_the_swept_count(G_GNUC_UNUSED void **state)
{
    json_decref(advise_on("", "shapes: {a: {topics: 24, traffic: 2400}}\nthroughput: 1000\n"
                              "consumers: [2, 9]\nassignors: range\nseeds: 1"));
    assert_int_equal(g_unlink("o/advice.json"), 0);
    g_autoptr(Finished) finished = run_tool(NULL, "report o --no-charts");
    assert_int_equal(finished->status, 0);
    assert_contains(finished->out, "run 9 pods");
}

static void only_what_the_client_can_run_is_advised(G_GNUC_UNUSED void **state)
{
    const char *flags = "--external 'mine=" ASSIGNBENCH_BINARY " serve' "
                        "--external 'sarama=" ASSIGNBENCH_BINARY " serve'";
    const char *common = "shapes: {a: {topics: 3x5, traffic: 1500}}\nthroughput: 500\n"
                         "consumers: 2\nseeds: 2\nassignors: ";
    json_auto_t *java = advise_on(flags, "%s[range, sarama/roundrobin]", common);
    assert_string_equal(text_at(java, "plans/0/advised/assignor"), "range");
    json_auto_t *sarama = advise_on(flags, "%sroundrobin\nclient: sarama", common);
    assert_contains(text_at(sarama, "plans/0/steps/assignor/paste"),
                    "NewBalanceStrategyRoundRobin");
    assert_advice_works("o/advice/a.yaml", flags);
    json_auto_t *own = advise_on(flags, "%smine/roundrobin", common);
    assert_near(figure_at(own, "plans/0/advised/pods"), 5, 0);
}

static void an_assignor_that_hangs_is_waited_for_once(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", "shapes: {a: {topics: 4, traffic: 2400}}\nthroughput: 1000\nconsumers: 2\n"
                         "assignors: [fake/hang, range]\nseeds: 1");
    g_autoptr(Finished) finished = run_tool(
        NULL, "run c.yaml -o o --no-charts --timeout 0.2 --external 'fake=" FAKE_COMMAND "'");
    assert_contains(finished->err, "timeout");
    json_auto_t *advice = stored_advice("o");
    assert_string_equal(text_at(advice, "plans/0/advised/assignor"), "range");
    assert_in_range(count_lines_with("hanging", ""), 0, 3);
}

static void the_peak_season_gets_the_documented_answer(G_GNUC_UNUSED void **state)
{
    g_autofree char *page = read_text(SOURCE_DIR "/docs/capacity.md");
    g_autofree char *session = first_block(page, "console");
    g_autoptr(Finished) finished =
        run_tool(NULL, "run '%s/configs/peak-season.yaml' -o o --no-charts", SOURCE_DIR);
    assert_contains(finished->out, strchr(session, '\n') + 1);
    assert_advice_works("o/advice/shop.yaml", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(running_the_advice_always_gives_a_count_that_works),
        scratch_test(the_config_runs_on_seeds_that_did_not_choose_it),
        scratch_test(awkward_names_stay_names),
        scratch_test(merged_shards_get_the_advice_of_a_single_run),
        scratch_test(the_advice_is_the_same_for_any_number_of_jobs),
        scratch_test(report_needs_neither_the_config_nor_its_traffic),
        scratch_test(results_without_advice_get_the_swept_count),
        scratch_test(only_what_the_client_can_run_is_advised),
        scratch_test(an_assignor_that_hangs_is_waited_for_once),
        scratch_test(the_peak_season_gets_the_documented_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
