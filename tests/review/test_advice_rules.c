/* The rules that all capacity advice keeps, over random groups. RANDOM_GROUPS in the environment
 * asks for more. */
#include "support/harness.h"

#include <math.h>

#include "sizing/search.h"
#include "support/advising.h"
#include "support/simulating.h"
#include "support/texts.h"

static const SweepOptions ONE_JOB = {.jobs = 1};

static int group_count(void)
{
    return g_getenv("RANDOM_GROUPS") ? (int)g_ascii_strtoll(g_getenv("RANDOM_GROUPS"), NULL, 10)
                                     : 24;
}

/* Up to three topics, some with a hot key, which fill from one to about ten consumers. */
static char *random_group(int seed)
{
    static const char *const EVENTS[] = {"start", "crash", "zone-loss",
                                         "staggered-start then crash", "rolling-restart"};
    static const char *const ASSIGNORS[] = {"range", "roundrobin", "cooperative-sticky",
                                            "range, roundrobin"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(GString) topics = g_string_new(NULL);
    g_autoptr(GString) traffic = g_string_new(NULL);
    for (int t = g_rand_int_range(dice, 0, 3); t >= 0; t--) {
        int size = g_rand_int_range(dice, 2, 11);
        g_string_append_printf(topics, "t%d: %d, ", t, size);
        g_string_append_printf(traffic, "t%d: [", t);
        for (int p = 0; p < size; p++) {
            g_string_append_printf(traffic, "%d, ",
                                   g_rand_int_range(dice, 150, 300) *
                                       (g_rand_int_range(dice, 0, 15) ? 1 : 2));
        }
        g_string_append(traffic, "], ");
    }
    const char *event = EVENTS[g_rand_int_range(dice, 0, G_N_ELEMENTS(EVENTS))];
    const char *assignors = ASSIGNORS[g_rand_int_range(dice, 0, G_N_ELEMENTS(ASSIGNORS))];
    int pods = g_rand_int_range(dice, 3, 9);
    return g_strdup_printf(
        "shapes: {s: {topics: {%s}, traffic: {%s}, racks: {count: 3, replicas: 3}}}\n"
        "throughput: 1000\nevents: %s\nassignors: [%s]\nconsumers: %d\njoins: false\n"
        "current: {consumers: %d, assignor: %.*s}\n",
        topics->str, traffic->str, event, assignors, pods, pods, (int)strcspn(assignors, ","),
        assignors);
}

static void no_topic_grows_if_the_same_pods_hold_without(G_GNUC_UNUSED void **state)
{
    int grown = 0;
    for (int seed = 0; seed < group_count(); seed++) {
        g_autofree char *group = random_group(seed);
        g_autoptr(Config) config = config_of("%s", group);
        g_autoptr(Search) search =
            search_new(config, config->shapes->pdata[0], (JobRange){&ONE_JOB, 0, 1});
        Option plan = search_best(search, 2.5, (SearchLimits){0});
        int32_t topics = shape_topic_count(search->base.shape);
        for (int32_t t = 0; plan.setup.changes && t < topics; t++) {
            g_autofree TopicChange *rest = g_memdup2(plan.setup.changes, topics * sizeof *rest);
            rest[t].size = 0;
            Setup without = search_change_topics(search, plan.setup, rest);
            grown += plan.setup.changes[t].size > 0;
            assert_int_equal(trial_judge(search->runner, &without).result.holds,
                             plan.setup.changes[t].size == 0);
        }
    }
    assert_true(grown > group_count() / 4);
}

static const char *growth_of(json_t *plan)
{
    return json_at(plan, "steps/grow-topics") ? text_at(plan, "steps/grow-topics/paste") : "";
}

static void assert_step_towards(json_t *plan, json_t *next, const char *today)
{
    assert_true(figure_at(plan, "advised/pods") <= figure_at(next, "advised/pods"));
    const char *assignor = text_at(plan, "advised/assignor");
    assert_true(g_str_equal(assignor, today) ||
                g_str_equal(assignor, text_at(next, "advised/assignor")));
    g_auto(GStrv) commands = g_strsplit(growth_of(plan), "\n", -1);
    for (char **command = commands; *command; command++) {
        assert_contains(growth_of(next), *command);
    }
}

static void the_plans_are_a_ladder_that_holds_and_that_the_chart_shows(G_GNUC_UNUSED void **state)
{
    for (int seed = 0; seed < group_count(); seed++) {
        g_autofree char *group = random_group(seed);
        json_auto_t *advice = advise_on("", "%straffic_scale: [1, 1.5, 2, 3]", group);
        json_t *plans = json_at(advice, "plans");
        json_t *stairs = json_at(advice, "lines/pods-advised/xy");
        for (size_t i = 0; i < json_array_size(plans); i++) {
            json_t *plan = json_array_get(plans, i);
            assert_true(json_is_true(json_at(plan, "advised/holds")));
            assert_true(figure_at(plan, "advised/pods") >= figure_at(advice, "today/pods"));
            if (i + 1 < json_array_size(plans)) {
                assert_step_towards(plan, json_array_get(plans, i + 1),
                                    text_at(advice, "today/assignor"));
            }
            double drawn = 0;
            for (size_t at = 0; at < json_array_size(stairs); at += 2) {
                bool is_past = json_number_value(json_array_get(stairs, at)) <
                                   figure_at(plan, "traffic_scale") ||
                               at == 0;
                drawn = is_past ? json_number_value(json_array_get(stairs, at + 1)) : drawn;
            }
            assert_near(drawn, figure_at(plan, "advised/pods"), 0);
        }
        assert_advice_works("o/advice/s.yaml", "");
    }
}

static void the_clock_invents_no_load(G_GNUC_UNUSED void **state)
{
    static const char *const SETTINGS[] = {"default",
                                           "{max.poll.records: 1, enable.auto.commit: false}"};
    for (int seed = 0; seed < group_count(); seed++) {
        g_autofree char *group = random_group(seed);
        g_autoptr(Config) plain = config_of("%s", group);
        g_autoptr(Config) clocked = config_of("%ssettings: %s", group, SETTINGS[seed % 2]);
        assert_near(simulate(clocked, 1).rest.utilisation, simulate(plain, 1).rest.utilisation,
                    1e-9);
    }
}

/* With as many pods as partitions, each holds one, so the highest figure in the file is the load.
 */
static void every_moment_of_a_series_is_judged(G_GNUC_UNUSED void **state)
{
    for (int seed = 0; seed < group_count(); seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GString) series = g_string_new("Time,a-0,a-1,b-0,b-1\n");
        double alone = 0;
        double paired = 0;
        for (int minute = 0; minute < 200; minute++) {
            int rates[4];
            g_string_append_printf(series, "%d", 60 * minute);
            for (int p = 0; p < 4; p++) {
                rates[p] = g_rand_int_range(dice, 0, 600 + seed);
                g_string_append_printf(series, ",%d", rates[p]);
                alone = fmax(alone, rates[p] / (p < 2 ? 1000.0 : 500.0));
            }
            paired = fmax(paired, fmax(rates[0] / 1000.0 + rates[2] / 500.0,
                                       rates[1] / 1000.0 + rates[3] / 500.0));
            g_string_append_c(series, '\n');
        }
        write_text("day.csv", series->str);
        const char *shape = "shapes: {s: {topics: {a: 2, b: 2}, traffic: day.csv, throughput: {a: "
                            "1000, b: 500}}}\n";
        g_autoptr(Config) spread = config_of("%sconsumers: 4\nassignors: roundrobin", shape);
        g_autoptr(Config) stacked = config_of("%sconsumers: 2\nassignors: range", shape);
        assert_near(simulate(spread, seed).utilisation, alone, 1e-9);
        assert_near(simulate(stacked, seed).rest.utilisation, paired, 1e-9);
    }
}

static void a_verdict_is_green_only_if_every_goal_holds(G_GNUC_UNUSED void **state)
{
    int green = 0;
    for (int seed = 0; seed < group_count(); seed++) {
        g_autofree char *group = random_group(seed);
        json_auto_t *advice = advise_on(
            "", "%starget_utilisation: 1\ndelay_target_s: %d\np99_target_s: 0.03\nseeds: 4", group,
            seed % 2 ? 20 : 120);
        if (!json_is_true(json_at(advice, "alarming"))) {
            green++;
            assert_true(figure_at(advice, "today/load") <= 1);
            assert_true(figure_at(advice, "today/p99_delay_s") <= 0.03);
            assert_true(!json_at(advice, "today/worst_delay_s") ||
                        figure_at(advice, "today/worst_delay_s") <= (seed % 2 ? 20 : 120));
        }
    }
    assert_in_range(green, 1, group_count() - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(no_topic_grows_if_the_same_pods_hold_without),
        scratch_test(the_plans_are_a_ladder_that_holds_and_that_the_chart_shows),
        scratch_test(the_clock_invents_no_load),
        scratch_test(every_moment_of_a_series_is_judged),
        scratch_test(a_verdict_is_green_only_if_every_goal_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
