/* The scaler's decisions, against cases worked by hand from KEDA's and Kubernetes' documentation.
 */
#include "sim/replay/autoscaler.h"
#include "support/simulating.h"

enum {
    PARTITIONS = 10,
};

/* A scaler over one topic of ten partitions. */
typedef struct {
    Config *config;
    Autoscaler *scaler;
    double produced[PARTITIONS];
    double committed[PARTITIONS];
    ScalerView view;
} Rig;

static void rig_clear(Rig *rig)
{
    autoscaler_free(rig->scaler);
    config_free(rig->config);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

static void rig_start(Rig *rig, const char *keys, int32_t pods)
{
    static const AbTopic TOPIC = {"t0", PARTITIONS, 0};
    AbGroup group = {.topics = &TOPIC, .topic_count = 1, .partition_count = PARTITIONS};
    rig->config = config_of("shapes: 1x10\nconsumers: 1\nsettings: {scaler: {%s}}", keys);
    rig->scaler = autoscaler_new(&scenario_of(rig->config, 1).settings->scaler, &group, pods, 0);
    rig->view = (ScalerView){1000, pods, pods, rig->produced, rig->committed, 0};
}

/* Fifteen seconds on, every offset has moved, and the first `lagging` partitions share the lag. */
static void pass_time(Rig *rig, double lag, int lagging)
{
    rig->view.now += 15;
    for (int p = 0; p < PARTITIONS; p++) {
        rig->committed[p]++;
        rig->produced[p] = rig->committed[p] + (p < lagging ? lag / lagging : 0);
    }
}

static int32_t sync_at(Rig *rig, double lag)
{
    pass_time(rig, lag, 1);
    return rig->view.pods = rig->view.ready = autoscaler_sync(rig->scaler, &rig->view);
}

static void one_sync_follows_the_lag(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *keys;
        int32_t pods;
        int lagging;
        double lag;
        int32_t expected;
    } cases[] = {
        {"lagThreshold: 10", 4, 1, 61, 7},
        {"lagThreshold: 10", 4, 1, 43, 4}, /* Within the tolerance. */
        {"lagThreshold: 10", 4, 1, 45, 5},
        {"tolerance: 0.05", 4, 1, 43, 5},
        {"lagThreshold: 10", 4, 1, 15, 2},
        {"lagThreshold: 10", 4, 1, 0, 1}, /* Only KEDA goes to zero. */
        {"lagThreshold: 10", 8, 1, 9000, 10},
        {"lagThreshold: 10", 8, 1, 105, 11},
        {"allowIdleConsumers: true", 8, 1, 150, 15},
        {"limitToPartitionsWithLag: true", 8, 3, 9000, 3},
        {"ensureEvenDistributionOfPartitions: true", 4, 1, 21, 5},
        {"ensureEvenDistributionOfPartitions: true", 5, 1, 51, 10},
        {"maxReplicaCount: 6", 4, 1, 80, 6},
        {"minReplicaCount: 3", 1, 1, 900, 3},
        {"lagThreshold: 10", 1, 1, 900, 4}, /* Without behavior: double, or 4. */
        {"behavior: {}", 1, 1, 900, 5},     /* With it: double, or 4 more. */
        {"behavior: {scaleUp: {selectPolicy: Min}}", 1, 1, 900, 2},
        {"behavior: {scaleDown: {selectPolicy: Disabled}}", 8, 1, 0, 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Rig) rig = {0};
        rig_start(&rig, cases[i].keys, cases[i].pods);
        pass_time(&rig, cases[i].lag, cases[i].lagging);
        assert_int_equal(autoscaler_sync(rig.scaler, &rig.view), cases[i].expected);
    }
}

static void the_windows_hold_a_change_back(G_GNUC_UNUSED void **state)
{
    g_auto(Rig) rig = {0};
    rig_start(&rig, "behavior: {scaleUp: {stabilizationWindowSeconds: 30}}", 2);
    assert_int_equal(sync_at(&rig, 20), 2);
    assert_int_equal(sync_at(&rig, 60), 2);
    assert_int_equal(sync_at(&rig, 50), 5);
    for (int sync = 1; sync < 300 / 15; sync++) {
        assert_int_equal(sync_at(&rig, 10), 5);
    }
    assert_int_equal(sync_at(&rig, 10), 1);
}

/* The example of Kubernetes' page on the HPA: from 80 pods, 8 go, then 8, until 4 is the more. */
static void policies_pace_a_scale_down(G_GNUC_UNUSED void **state)
{
    g_auto(Rig) rig = {0};
    rig_start(&rig,
              "behavior: {scaleDown: {policies: [{type: Pods, value: 4, periodSeconds: 60}, "
              "{type: Percent, value: 10, periodSeconds: 60}]}}",
              80);
    const int32_t each_minute[] = {72, 64, 57, 51, 45, 40, 36, 32, 28, 24};
    for (size_t sync = 0; sync < 4 * G_N_ELEMENTS(each_minute); sync++) {
        assert_int_equal(sync_at(&rig, 100), each_minute[sync / 4]);
    }
}

static void lag_that_stands_still_can_be_left_out(G_GNUC_UNUSED void **state)
{
    g_auto(Rig) rig = {0};
    rig_start(&rig,
              "excludePersistentLag: true, behavior: {scaleDown: {stabilizationWindowSeconds: 0}}",
              4);
    assert_int_equal(sync_at(&rig, 80), 8);
    rig.view.now += 15;
    assert_int_equal(autoscaler_sync(rig.scaler, &rig.view), 1);
    rig.view.now += 1000;
    assert_int_equal(autoscaler_poll(rig.scaler, &rig.view), 8); /* It still counts as activity. */
}

static void keda_goes_to_zero_after_the_cooldown_and_back(G_GNUC_UNUSED void **state)
{
    g_auto(Rig) rig = {0};
    rig_start(
        &rig,
        "activationLagThreshold: 5, cooldownPeriod: 20, minReplicaCount: 2, idleReplicaCount: 0",
        3);
    const int32_t lags_and_pods[][2] = {{6, 3}, {5, 3}, {5, 0}, {5, 0}, {6, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(lags_and_pods); i++) {
        pass_time(&rig, lags_and_pods[i][0], 1);
        rig.view.pods = autoscaler_poll(rig.scaler, &rig.view);
        assert_int_equal(rig.view.pods, lags_and_pods[i][1]);
    }
}

static void utilisation_counts_starting_pods_as_idle(G_GNUC_UNUSED void **state)
{
    const struct {
        double utilisation;
        int32_t ready;
        int32_t expected;
    } cases[] = {{1, 4, 8}, {0.25, 4, 2}, {0.53, 4, 4}, {0.9, 2, 4}, {1, 3, 6}, {0, 0, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Rig) rig = {0};
        rig_start(&rig, "targetUtilization: 50, minReplicaCount: 1", 4);
        rig.view.ready = cases[i].ready;
        rig.view.utilisation = cases[i].utilisation;
        assert_int_equal(autoscaler_sync(rig.scaler, &rig.view), cases[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sync_follows_the_lag),
        cmocka_unit_test(the_windows_hold_a_change_back),
        cmocka_unit_test(policies_pace_a_scale_down),
        cmocka_unit_test(lag_that_stands_still_can_be_left_out),
        cmocka_unit_test(keda_goes_to_zero_after_the_cooldown_and_back),
        cmocka_unit_test(utilisation_counts_starting_pods_as_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
