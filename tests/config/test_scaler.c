/* A scaler by its keys or from a ScaledObject, a daily curve, and what a replay needs. */
#include "config/settings/scaler_write.h"
#include "support/simulating.h"

#define DAY "shapes: {a: {topics: {orders: 4, audit: 2}, traffic: {peak: 90, trough: 10}}}\n"
#define REPLAY "consumers: 2\nthroughput: 50\nevents: replay\n"

static const char MANIFESTS[] =
    "kind: Deployment\nmetadata: {labels: {app: a, app: a}}\n---\n"
    "apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\n"
    "metadata: {name: a, annotations: {autoscaling.keda.sh/paused: \"true\"}}\n"
    "spec:\n  scaleTargetRef: {name: a}\n  minReplicaCount: 2\n  maxReplicaCount: 9\n"
    "  cooldownPeriod: 60\n  fallback: {replicas: 3}\n"
    "  advanced:\n    horizontalPodAutoscalerConfig:\n      behavior:\n        scaleDown:\n"
    "          stabilizationWindowSeconds: 600\n          selectPolicy: Min\n"
    "          policies: [{type: Pods, value: 1, periodSeconds: 90}]\n"
    "  triggers:\n"
    "    - {type: cron, metadata: {start: 0 6 * * *, end: 0 9 * * *, timezone: Asia/Tokyo,\n"
    "        desiredReplicas: \"4\"}}\n"
    "    - {type: cpu, metricType: Utilization, metadata: {value: \"60\"}}\n"
    "    - type: kafka\n      authenticationRef: {name: b}\n      metadata:\n"
    "        bootstrapServersFromEnv: BROKERS\n        consumerGroup: g\n        topic: orders\n"
    "        lagThreshold: \"50\"\n        excludePersistentLag: \"true\"\n"
    "        offsetResetPolicy: latest\n";

static void a_scaled_object_is_read_and_written_back(G_GNUC_UNUSED void **state)
{
    write_text("keda.yaml", MANIFESTS);
    g_autoptr(Config) config = config_of(DAY REPLAY "settings: {scaler: keda.yaml}");
    const Settings *settings = scenario_of(config, 1).settings;
    g_autofree char *summary = scaler_describe(&settings->scaler);
    assert_contains(summary, "lagThreshold 50");
    assert_contains(settings->unmodelled, "fallback");
    assert_contains(settings->decisive, "autoscaling.keda.sh/paused");

    ScalerPolicy before = settings->scaler;
    before.max = 30;
    g_autofree char *yaml = scaler_to_yaml(&settings->scaler, &before);
    assert_contains(yaml, "minReplicaCount: 2\n  maxReplicaCount: 9  # was 30\n");
    write_text("again.yaml", yaml);
    g_autoptr(Config) again =
        config_of(DAY REPLAY "settings: {scaler: {file: again.yaml, syncPeriod: 5}}");
    const ScalerPolicy *policy = &scenario_of(again, 1).settings->scaler;
    assert_string_equal(policy->triggers[2].topic, "orders");
    assert_int_equal(policy->triggers[0].kind, TRIGGER_CRON);
    assert_true(policy->triggers[2].exclude_persistent);
    assert_int_equal(policy->down.choice, PACE_SLOWEST);
    assert_near(policy->down.limits[0].period, 90, 0);
    assert_near(policy->cooldown, 60, 0);
    assert_near(scaler_find_trigger(policy, TRIGGER_CPU)->threshold, 60, 0);
    assert_near(policy->sync_period, 5, 0);
}

static const char KUBECTL_LIST[] =
    "kind: List\nitems:\n"
    "- kind: ScaledObject\n  metadata: {name: first}\n  spec: {triggers: [{type: kafka, metadata: "
    "{consumerGroup: h, bootstrapServers: b}}]}\n"
    "- kind: ScaledObject\n"
    "  metadata: {name: second, annotations: {autoscaling.keda.sh/paused: \"false\"}}\n"
    "  spec:\n    minReplicaCount:\n    maxReplicaCount: 7\n    fallback: null\n"
    "    triggers: [{type: kafka, metadata: {consumerGroup: g, bootstrapServers: b}}]\n"
    "    advanced:\n      scalingModifiers: {}\n      horizontalPodAutoscalerConfig:\n"
    "        behavior: {scaleUp: {tolerance: 50m}, scaleDown: null}\n";

static void one_of_kubectls_list_is_chosen_by_name(G_GNUC_UNUSED void **state)
{
    write_text("all.yaml", KUBECTL_LIST);
    g_autoptr(Config) config =
        config_of(DAY REPLAY "settings: {scaler: {file: all.yaml, name: second}}");
    const Settings *settings = scenario_of(config, 1).settings;
    assert_near(settings->scaler.min, 0, 0);
    assert_near(settings->scaler.max, 7, 0);
    assert_near(settings->scaler.up.tolerance, 0.05, 1e-12);
    assert_null(settings->unmodelled);

    g_autoptr(Config) off = config_of(DAY REPLAY "settings: [scaler: default, scaler: none]");
    assert_false(scenario_of(off, 1).settings->scaler.enabled);
}

static void a_curve_passes_through_its_peak_trough_and_bursts(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("consumers: 1\nshapes: {a: {topics: 4, traffic: {peak: 900, trough: 100, "
                  "peak_at: \"18:00\", "
                  "days: 2, bursts: [{at: \"12:00\", minutes: 1, times: 4}]}}}");
    const Shape *shape = config->shapes->pdata[0];
    const int minutes_and_rates[][2] = {{18 * 60, 900}, {6 * 60, 100}, {0, 500}, {36 * 60, 2000}};
    for (size_t i = 0; i < G_N_ELEMENTS(minutes_and_rates); i++) {
        assert_near(shape->traffic.rate * shape->curve->rates[minutes_and_rates[i][0]],
                    minutes_and_rates[i][1], 1e-6);
    }
    assert_near(shape->curve->times[shape->curve->moments - 1], 2 * 86400, 0);
}

static void a_query_is_modelled_only_if_its_meaning_is_plain(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *query;
        bool is_modelled;
        TriggerKind kind;
    } cases[] = {
        {"sum(kafka_consumergroup_lag{consumergroup=\"g\"})", true, TRIGGER_LAG},
        {"max(kafka_consumergroup_lag) or vector(0)", true, TRIGGER_WORST_LAG},
        {"sum(rate(kafka_topic_partition_current_offset[2m]))", true, TRIGGER_PRODUCED},
        {"sum(rate(kafka_consumergroup_current_offset[2m]))", true, TRIGGER_CONSUMED},
        {"sum(rate(http_requests_total[1m]))", false, TRIGGER_KAFKA},
        {"sum(kafka_consumergroup_lag) / 2", false, TRIGGER_KAFKA},
        {"max(kafka_consumer_records_lag_max)", false, TRIGGER_KAFKA},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Config) config = config_of(
            DAY REPLAY "settings: {scaler: {triggers: [{type: prometheus, metadata: {query: '%s', "
                       "threshold: 9}}, {type: apache-kafka, metadata: {topic: 'orders,audit'}}]}}",
            cases[i].query);
        const Settings *settings = scenario_of(config, 1).settings;
        assert_int_equal(settings->decisive == NULL, cases[i].is_modelled);
        assert_int_equal(settings->scaler.triggers[0].kind, cases[i].kind);
    }
}

static void mistakes_are_named(G_GNUC_UNUSED void **state)
{
    write_text("all.yaml", KUBECTL_LIST);
    write_text("pod.yaml", "kind: Pod\nspec: {}\n");
    write_text("hpa.yaml", "kind: HorizontalPodAutoscaler\nspec: {maxReplicas: 3}\n");
    write_text("chart.yaml", "kind: ScaledObject\nspec:\n  maxReplicaCount: {{ .Values.max }}\n");
    const char *const cases[][2] = {
        {DAY "settings: {scaler: all.yaml}", "\"first\" and \"second\"; choose one"},
        {DAY "settings: {scaler: {file: all.yaml, name: third}}", "0 ScaledObjects of that name"},
        {DAY "settings: {scaler: pod.yaml}", "pod.yaml has no ScaledObject"},
        {DAY "settings: {scaler: hpa.yaml}", "for an HPA on CPU"},
        {DAY "settings: {scaler: chart.yaml}", "is a Helm template"},
        {DAY "settings: {scaler: {lagTreshold: 5}}", "did you mean \"lagThreshold\"?"},
        {DAY "settings: {scaler: {lagThreshold: 0}}", "lagThreshold: expected a whole number"},
        {DAY "settings: {scaler: {minReplicaCount: 200}}", "is above maxReplicaCount (100)"},
        {DAY "settings: {scaler: {targetUtilization: 70}}", "cannot scale to zero"},
        {DAY "settings: {scaler: {topic: order}}", "did you mean \"orders\"?"},
        {DAY "settings: {scaler: absent.yaml}", "there is no file absent.yaml"},
        {DAY "settings: {scaler: {triggers: [{type: cron, metadata: {a: b}}]}}", "without start"},
        {DAY "settings: {scaler: {allowIdleConsumers: true, limitToPartitionsWithLag: true}}",
         "KEDA refuses"},
        {DAY "settings: {scaler: {idleReplicaCount: 0}}", "idleReplicaCount"},
        {DAY "settings: {scaler: {triggers: [{type: kafka, metadata: {topic: \"orders,audit\"}}]}}",
         "apache-kafka takes a list"},
        {DAY, "replay needs the clock"},
        {"shapes: {a: {topics: 4, traffic: 9}}\nsettings: default", "needs traffic over time"},
        {"shapes: {a: {topics: 4, traffic: {peak: 9, trough: 10}}}",
         "trough: expected a number from 0 to 9"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strconcat(REPLAY, cases[i][0], NULL);
        g_autoptr(GError) error = NULL;
        if (config_parse("c.yaml", yaml, NULL, &error)) {
            fail_msg("accepted: %s", yaml);
        }
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_scaled_object_is_read_and_written_back),
        scratch_test(one_of_kubectls_list_is_chosen_by_name),
        scratch_test(a_curve_passes_through_its_peak_trough_and_bursts),
        scratch_test(a_query_is_modelled_only_if_its_meaning_is_plain),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
