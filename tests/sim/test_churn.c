/* The event churn:N, on both drivers. tests/cli/test_churn.c has its file. */
#include "config/assignor_spec.h"
#include "sim/events/event_name.h"
#include "sim/events/script.h"
#include "support/simulating.h"

enum {
    STEPS = 40,
};

typedef struct {
    Outcome total;
    Outcome steps[STEPS + 1];
    int seen;
} Churned;

static void keep_step(int32_t step, const Outcome *outcome, void *data)
{
    Churned *churned = data;
    assert_int_equal(step, churned->seen++);
    assert_int_equal(outcome->status, RUN_OK);
    churned->steps[step] = *outcome;
}

static Churned churn(const Config *config, int64_t family_number, int64_t seed)
{
    Family family = grid_family(config, family_number);
    family.scenario.seed = seed;
    g_autoptr(Simulator) simulator = simulator_new(&(Leader){0});
    assignor_spec_load(family.spec, NULL, &family.scenario, simulator);
    Churned churned = {0};
    churned.total = simulator_run(simulator, grid_event(config, 0),
                                  &(Observer){.step = keep_step, .data = &churned});
    assert_int_equal(churned.total.status, RUN_OK);
    assert_int_equal(churned.seen, STEPS + 1);

    /* Watching changes nothing. */
    Outcome unwatched = simulator_run(simulator, grid_event(config, 0), NULL);
    assert_int_equal(unwatched.moved, churned.total.moved);
    assert_true(unwatched.timing.duration_s == churned.total.timing.duration_s);
    return churned;
}

static void assert_steps_add_up(const Churned *churned)
{
    Outcome sum = {0};
    for (const Outcome *step = churned->steps; step <= &churned->steps[STEPS]; step++) {
        sum.moved += step->moved;
        sum.moved_min += step->moved_min;
        sum.revoked += step->revoked;
        sum.rebalances += step->rebalances;
        sum.timing.paused_partition_s += step->timing.paused_partition_s;
        sum.timing.peak_lag = fmax(sum.timing.peak_lag, step->timing.peak_lag);
        assert_true(step == churned->steps || step->rebalances > 0);
        assert_true(step == churned->steps || step->utilisation <= churned->total.peak_utilisation);
    }
    const Outcome *total = &churned->total;
    assert_int_equal(churned->steps[0].moved, 0);
    assert_true(total->moved > 0 && total->moved == sum.moved && total->moved_min == sum.moved_min);
    assert_true(total->revoked == sum.revoked && total->rebalances == sum.rebalances);
    assert_near(total->timing.paused_partition_s, sum.timing.paused_partition_s, 1e-6);
    assert_near(total->timing.peak_lag, sum.timing.peak_lag, 0);
    assert_int_equal(total->after.topic_spread, churned->steps[STEPS].after.topic_spread);
}

static void every_assignor_meets_the_same_steps_and_they_add_up(G_GNUC_UNUSED void **state)
{
    static const char *const EXTRAS[] = {
        "events: churn:40",
        "events: churn:40\nsettings: {restart_s: 5}",
        "events: staggered-start then zone-loss then churn:40\nconcurrency: 2",
        "events: churn:5 then rolling-restart then churn:40\nsettings: {}\nconcurrency: 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EXTRAS); i++) {
        g_autoptr(Config) config = config_of(
            "shapes: {s: {topics: {a: 30, b: 18}, traffic: 300, racks: {count: 3, replicas: 2}}}\n"
            "throughput: 100\nconsumers: 12\nmembership: [dynamic, static]\n"
            "assignors: [range, sticky, cooperative-sticky, uniform, server-range]\n%s",
            EXTRAS[i]);
        Churned first = churn(config, 0, 7);
        for (int64_t family = 0; family < (int64_t)config_family_count(config); family++) {
            Churned other = churn(config, family, 7);
            assert_steps_add_up(&other);
            assert_true(other.total.timing.clocked == (config->settings->len > 0));
            for (int step = 0; step <= STEPS; step++) {
                assert_int_equal(other.steps[step].after.members, first.steps[step].after.members);
                assert_int_equal(other.steps[step].after.partitions, 48);
            }
        }
    }
}

/* One pod's partitions, and no others, have to move between one pod and two. */
static void a_sticky_pair_moves_half_at_each_step(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("shapes: [1x12]\nconsumers: 1\nassignors: sticky\nevents: churn:40");
    Churned churned = churn(config, 0, 1);
    for (int step = 1; step <= STEPS; step++) {
        assert_int_equal(churned.steps[step].after.members, 1 + step % 2);
        assert_int_equal(churned.steps[step].moved, 6);
        assert_int_equal(churned.steps[step].moved_min, 6);
    }
}

/* Follows a script's joins and leaves, and returns a digest of them. */
static guint follow_script(const Scenario *scenario, int32_t fewest, int32_t most)
{
    g_autoptr(Script) script = script_new();
    script_write(script, scenario, event_named("churn:20000"));
    assert_int_equal(script->steps->len, 1 + 20000);
    assert_int_equal(script->roles->len,
                     most); /* So a late step costs no more than an early one. */
    assert_int_equal(event_reach(event_named("churn:20000"), scenario).roles, most);
    g_autofree bool *running = g_new0(bool, most);
    memset(running, true, scenario->consumers);
    int32_t size = scenario->consumers;
    int32_t least_seen = size;
    guint digest = 0;
    for (int32_t s = 1; s <= 20000; s++) {
        const Step *step = script_step(script, s);
        int32_t worker = *script_actors(script, step);
        assert_true(step->count == 1 && running[worker] == (step->kind == STEP_LEAVE));
        running[worker] = step->kind == STEP_JOIN;
        size += running[worker] ? 1 : -1;
        least_seen = MIN(least_seen, size);
        digest = 31 * digest + worker;
    }
    assert_int_equal(least_seen, fewest);
    return digest;
}

static void the_size_stays_within_a_tenth_and_the_seed_decides(G_GNUC_UNUSED void **state)
{
    static const int32_t SIZES[][3] = {{1, 1, 2}, {2, 1, 3}, {10, 9, 11}, {31, 27, 35}};
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        g_autoptr(Config) config = config_of("shapes: [1x12]\nconsumers: %d", SIZES[i][0]);
        Scenario one = scenario_of(config, 1);
        Scenario two = scenario_of(config, 2);
        assert_int_not_equal(follow_script(&one, SIZES[i][1], SIZES[i][2]),
                             follow_script(&two, SIZES[i][1], SIZES[i][2]));
    }
}

static void churn_is_history_for_a_later_event(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        "shapes: [3x12]\nconsumers: 4\nassignors: sticky\nevents: churn:40 then rebalance");
    Outcome outcome = simulate(config, 1);
    assert_true(outcome.status == RUN_OK && outcome.rebalances == 1 && outcome.moved == 0);
    assert_int_equal(event_step_rows(grid_event(config, 0)), 0);

    Scenario scenario = scenario_of(config, 1);
    assert_null(event_reach(event_named("churn:9 then leave:2"), &scenario).obstacle);
    assert_non_null(event_reach(event_named("churn:9 then leave:3"), &scenario).obstacle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_assignor_meets_the_same_steps_and_they_add_up),
        cmocka_unit_test(a_sticky_pair_moves_half_at_each_step),
        cmocka_unit_test(the_size_stays_within_a_tenth_and_the_seed_decides),
        cmocka_unit_test(churn_is_history_for_a_later_event),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
