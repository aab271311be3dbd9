/* Settings from a consumer's own properties or log. */
#include "io/properties.h"
#include "support/simulating.h"

#define GROUP "shapes: 3x5\nconsumers: 3\nassignors: range\n"
#define SECRET "s3cr3t"

static Config *config_with(const char *name, const char *text, GError **error)
{
    write_text(name, text);
    g_autofree char *yaml = g_strconcat(GROUP "settings: ", name, NULL);
    return config_parse("test.yaml", yaml, NULL, error);
}

static char *changes_in(const Config *config, guint set)
{
    const Settings *settings = &g_array_index(config->settings, Settings, set);
    return settings_describe(settings, settings, 1);
}

static void every_form_gives_the_same_settings(G_GNUC_UNUSED void **state)
{
    const char *const forms[][2] = {
        {"a.properties", "# Ours\r\nsession.timeout.ms = 10000\r\nmax.poll.records:50\r\n"
                         "enable.auto.commit false\r\n"},
        {"a.properties", "max.poll.records=9\nmax.poll.records=\\\n  50\nsession.timeout.ms=10000\n"
                         "enable.auto.commit=FALSE\n"},
        {"a.properties", "spring.kafka.consumer.max-poll-records=${BATCH:50}\n"
                         "spring.kafka.consumer.properties[session.timeout.ms]=10000\n"
                         "spring.kafka.properties.session.timeout.ms=20000\n"
                         "spring.kafka.consumer.heartbeat-interval=3s\n"
                         "spring.kafka.producer.properties.metadata.max.age.ms=7\n"},
        {"a.properties", "consumer.override.max.poll.records=50\nconsumer.max.poll.records=9\n"
                         "consumer.session.timeout.ms=10000\nconsumer.enable.auto.commit=false\n"},
        {"a.env", "SPRING_KAFKA_CONSUMER_MAXPOLLRECORDS=50\nKAFKA_SESSION_TIMEOUT_MS=\"10000\"\n"},
        {"a.yml", "spring:\n kafka:\n  consumer:\n   maxPollRecords: 50\n   properties:\n"
                  "    \"[session.timeout.ms]\": 10000\n"},
        {"a.yml", "spring.kafka.consumer.max-poll-records: 50\n---\nspring:\n"
                  " config: {activate: {on-profile: prod}}\n"
                  " kafka: {properties: {session.timeout.ms: 10000}}\n"},
        {"a.env",
         "# caf\xe9\nexport KAFKA_MAX_POLL_RECORDS=50\nKAFKA_SESSION_TIMEOUT_MS=\"10000\" # short\n"
         "export ENABLE_AUTO_COMMIT=false\nZOOKEEPER_SESSION_TIMEOUT_MS=6000\n"},
        {"a.yml", "name: @project.name@\nshop:\n batch: 50\n web: {session-timeout-ms: 99}\n "
                  "kafka:\n  consumer:\n"
                  "   {max-poll-records: '${shop.batch:7}', session-timeout-ms: PT10S, "
                  "enable-auto-commit: false}\n"},
        {"a.properties", "%prod.kafka.max.poll.records=50\nkafka.session.timeout\\u002ems="
                         "10000\nkafka.enable.auto.commit=false\n"},
        {"a.yaml", "kind: ConfigMap\ndata:\n  BATCH: '50'\n  application.yml: |\n    "
                   "spring.kafka.properties.session.timeout.ms: 10000\n"
                   "---\nkind: Deployment\nspec: {template: {spec: {containers: [{name: app, "
                   "readinessProbe: {a: b}, env: [\n"
                   "  {name: SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS, valueFrom: {configMapKeyRef: "
                   "{name: c, key: BATCH}}}]}]}}}\n"},
        {"a.yaml", "kind: Pod\nspec: {containers: [{name: app, readinessProbe: {a: b}, env: "
                   "[{name: JAVA_TOOL_OPTIONS, value: "
                   "-Xmx1g -Dspring.kafka.consumer.max-poll-records=50 "
                   "-Dkafka.session.timeout.ms=10000}]}]}\n"},
        {"a.yml", "services:\n app:\n  environment:\n  - KAFKA_MAX_POLL_RECORDS=50\n  - "
                  "SPRING_KAFKA_PROPERTIES_SESSION_TIMEOUT_MS=10000\n"},
        {"2030.log",
         "INFO ProducerConfig values: \n\tmetadata.max.age.ms = 7\n"
         "INFO ConsumerConfig values: \n\tclient.id = \n\tenable.auto.commit = false\n"
         "\tmax.poll.records = 50\n\tsession.timeout.ms = 10000\n"
         " (org.apache.kafka.clients.consumer.ConsumerConfig)\n"
         "INFO AdminClientConfig values: \n\tmetadata.max.age.ms = 8\n"
         "INFO ConsumerConfig values: \n\tgroup.id = null\n\tmax.poll.records = 1000\n"},
        {"a.log", "app-1 | \x1B[32mINFO\x1B[0m ConsumerConfig values:\n"
                  "app-1 | \tenable.auto.commit = false\ndb-1  | ready\n"
                  "app-1 | \tmax.poll.records = 50\x1B[m\napp-1 | \tsession.timeout.ms = 10000\n"},
        {"a.log", "09:00:01 enable.auto.commit = false\n09:00:01 max.poll.records = 50\n"
                  "09:00:01 session.timeout.ms = 10000\n"},
        {"a.json", "{\"msg\":\"ConsumerConfig values: \\n\\tclient.rack = \\n\\tmax.poll.records = "
                   "50\\n\\tenable.auto.commit = false\\n\\tsession.timeout.ms = 10000\"}\n"},
        {"syslog", "app: ConsumerConfig values: #012#011enable.auto.commit = false#012#011"
                   "max.poll.records = 50#012#011session.timeout.ms = 10000\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Config) config = config_with(forms[i][0], forms[i][1], &error);
        assert_string_equal(error ? error->message : "", "");
        g_autofree char *changes = changes_in(config, 0);
        assert_string_equal(
            changes, "session.timeout.ms=10000, max.poll.records=50, enable.auto.commit=false");
    }
}

static void a_manifest_or_a_framework_gives_more_than_kafkas_keys(G_GNUC_UNUSED void **state)
{
    const char *const forms[][3] = {
        {"a.yaml",
         "spec:\n minReadySeconds: 5\n template:\n  spec:\n   terminationGracePeriodSeconds: 50\n  "
         " containers:\n"
         "   - {name: app, lifecycle: {preStop: {exec: {command: [sh, -c, sleep 15]}}}}\n",
         "grace_s=50, pre_stop_s=15, min_ready_s=5, readiness_probe=false"},
        {"a.json",
         "{\"config\": {\"connector.class\": \"a.B\", \"consumer.override.max.poll.records\": "
         "\"2000\"}}",
         "max.poll.records=2000, auto.commit.interval.ms=60000"},
        {"a.properties", "spring.kafka.consumer.max-poll-interval=PT1M30S",
         "max.poll.interval.ms=90000, enable.auto.commit=false"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Config) config = config_with(forms[i][0], forms[i][1], NULL);
        assert_non_null(config);
        g_autofree char *changes = changes_in(config, 0);
        assert_string_equal(changes, forms[i][2]);
    }
    g_autoptr(Config) threaded = config_with("a.yml", "spring.kafka.listener.concurrency: 4", NULL);
    assert_int_equal(threaded->concurrency, 4);
}

static void a_file_is_a_base_for_other_sets(G_GNUC_UNUSED void **state)
{
    write_text("app.log",
               "ConsumerConfig values:\n\tmax.poll.records = 50\nKafka version: 3.9.1\n");
    g_autoptr(Config) config =
        config_of(GROUP "current: {consumers: 3, settings: app.log}\n"
                        "settings: {tuned: [app.log, restart_s=9, {restart_s: 5}]}\n");
    g_autofree char *tuned = changes_in(config, 0);
    g_autofree char *today = changes_in(config, 1);
    assert_string_equal(tuned, "max.poll.records=50, restart_s=5, client_version=3.9");
    assert_string_equal(today, "max.poll.records=50, client_version=3.9");
}

static void a_doubt_is_an_error_that_quotes_no_value(G_GNUC_UNUSED void **state)
{
    const char *const cases[][3] = {
        {"a.properties", "\nmax.poll.records=5 sasl.password=" SECRET, ":2: max.poll.records"},
        {"a.properties", "max.poll.interval.ms=300,000", "thousands"},
        {"a.properties", "max.poll.records=${BATCH}", "variable"},
        {"a.properties", "- max.poll.records=5", ":1: expected a line"},
        {"a.properties", SECRET "\n", "has no consumer's settings"},
        {"a.properties",
         "mp.messaging.incoming.a.max.poll.records=5\nmp.messaging.incoming.b.max.poll.records=6",
         "6 here, but 5 on line 1"},
        {"a.log",
         "ConsumerConfig values:\n max.poll.records = 5\nConsumerConfig values:\n"
         " max.poll.records = 6\n",
         "6 here, but 5 on line 2"},
        {"a.yml", "max.poll.records: 5\n---\nmax.poll.records: 6\n", "6 here, but 5 on line 1"},
        {"a.properties", "group.id=orders\n", "has no consumer's settings"},
        {"a.properties", "%dev.kafka.max.poll.records=5\n%prod.kafka.max.poll.records=6",
         "6 here, but 5"},
        {"a.yml", "a: 1\npassword: *" SECRET, ":2: expected valid YAML"},
        {"a.yml", SECRET " indented with: 1\n\n" SECRET " indented with: 2",
         "a.yml:3: expected valid YAML"},
        {"a.yml", "a:\n\tpassword: " SECRET, "a.yml:2: YAML is indented with spaces"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(config_with(cases[i][0], cases[i][1], &error));
        assert_contains(error->message, cases[i][2]);
        assert_lacks(error->message, SECRET);
    }
}

static void unused_keys_are_named_and_no_secret_is_kept(G_GNUC_UNUSED void **state)
{
    write_text("c.properties", "max.poll.records=50\nssl.key.password=" SECRET "\n"
                               "sasl.jaas.config=Module required \\\n password=\"" SECRET "\";\n"
                               "MIIB" SECRET "==\n" SECRET "\ngroup.instance.id=" SECRET "\n");
    write_text("c.yaml", GROUP "settings: c.properties\nseeds: 1\n");
    g_autoptr(Finished) run =
        run_shell("\"$AB\" run c.yaml -o out --no-charts 2>&1 && "
                  "\"$AB\" explain --config c.yaml --settings c.properties 2>&1 && "
                  "! \"$AB\" run c.properties 2>&1 && "
                  "! grep -r " SECRET " out");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "not used: ssl.key.password and sasl.jaas.config");
    assert_contains(run->out, "group.instance.id");
    assert_contains(run->out, "settings: c.properties");
    assert_lacks(run->out, SECRET);
}

static void properties_have_javas_escapes(G_GNUC_UNUSED void **state)
{
    g_autoptr(GArray) properties =
        properties_parse("a\\:b = x\\=\\u00e9\\ud83d\\ude00\\\\n\\t\\q\n");
    assert_string_equal(g_array_index(properties, Property, 0).name, "a:b");
    assert_string_equal(g_array_index(properties, Property, 0).value, "x=é😀\\n\tq");
}

static void shards_of_different_files_do_not_merge(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml", GROUP "settings: c.properties\nseeds: 2\n");
    assert_exit(
        run_shell("for n in 1 2; do echo max.poll.records=$n >c.properties; "
                  "\"$AB\" run c.yaml --shard $n/2 -o s$n; done; \"$AB\" merge s1 s2 -o all"),
        2, "other values in the settings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_form_gives_the_same_settings),
        scratch_test(a_manifest_or_a_framework_gives_more_than_kafkas_keys),
        scratch_test(a_file_is_a_base_for_other_sets),
        scratch_test(a_doubt_is_an_error_that_quotes_no_value),
        scratch_test(unused_keys_are_named_and_no_secret_is_kept),
        scratch_test(properties_have_javas_escapes),
        scratch_test(shards_of_different_files_do_not_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
