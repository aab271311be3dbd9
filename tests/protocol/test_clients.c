#include "config/config.h"
#include "protocol/client_choice.h"
#include "results/cell_table.h"
#include "support/fakes.h"
#include "support/harness.h"

static Config *parse(const char *lines, GError **error)
{
    g_autofree char *text = g_strconcat("shapes: [2x6]\nconsumers: 2\n", lines, NULL);
    return config_parse("test.yaml", text, NULL, error);
}

static void assert_assignors(const char *lines, const char *expected)
{
    g_autoptr(Config) config = parse(lines, NULL);
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint i = 0; i < config->assignors->len; i++) {
        g_string_append_printf(labels, "%s%s", i ? " " : "",
                               g_array_index(config->assignors, AssignorSpec, i).label);
    }
    assert_string_equal(labels->str, expected);
}

static void assert_refused(const char *lines, const char *part)
{
    g_autoptr(GError) error = NULL;
    assert_null(parse(lines, &error));
    assert_contains(error->message, part);
}

static void assert_selection(const char *client, const char *label, const char *expected)
{
    g_autofree char *lines = client_selection(client_named(client), descriptor_of(label));
    assert_string_equal(lines ? lines : "none", expected);
}

static void a_client_brings_its_own_assignors(void **state)
{
    (void)state;
    assert_assignors("client: KafkaJS", "kafkajs/roundrobin optimal");
    assert_assignors("client: librdkafka",
                     "librdkafka/range librdkafka/roundrobin librdkafka/cooperative-sticky uniform "
                     "server-range optimal");
    assert_assignors("client: kafka-go\nassignors: [Rack-Affinity + RangeAssignor, me/own]",
                     "kafka-go/rack-affinity+kafka-go/range me/own");
    assert_assignors("client: java\nassignors: [range]", "range");
}

static void what_a_client_lacks_is_refused(void **state)
{
    (void)state;
    assert_refused("client: kafka-go\nassignors: sticky", "range, roundrobin and rack-affinity");
    assert_refused("client: sarama\nassignors: uniform", "sarama has range");
    assert_refused("client: kafkajs\nmembership: static", "no static membership");
    assert_refused("client: kafkajs\nsettings: default\nevents: switch:range", "has roundrobin");
    assert_refused("client: librdkafka\nassignors: range+cooperative-sticky", "both eager and");
    assert_refused("client: rdkafka", "librdkafka");
    assert_refused("client: [java, sarama]", "one client");
}

static void a_client_brings_its_defaults_which_a_config_can_change(void **state)
{
    (void)state;
    g_autoptr(Config) config =
        parse("client: sarama\nsettings: {auto.commit.interval.ms: 7000}", NULL);
    const Settings *settings = &g_array_index(config->settings, Settings, 0);
    assert_near(settings->classic.session, 10, 0);
    assert_near(settings->auto_commit_interval, 7, 0);
}

static void every_row_of_the_table_can_be_used(void **state)
{
    (void)state;
    for (const Client *client = CLIENTS; client->name; client++) {
        g_autofree char *lines = g_strdup_printf("client: %s\nsettings: default", client->name);
        g_autoptr(Config) config = parse(lines, NULL);
        assert_ptr_equal(config->client, client);
        g_autoptr(GPtrArray) choices = client_choices(client);
        g_ptr_array_add(choices, (void *)client_default_choice(client));
        for (guint i = 0; i < choices->len; i++) {
            g_autofree char *selection = client_selection(client, choices->pdata[i]);
            assert_non_null(selection);
        }
    }
}

static void a_choice_is_spelt_as_its_client_wants(void **state)
{
    (void)state;
    assert_selection(
        "java", "sticky",
        "partition.assignment.strategy=org.apache.kafka.clients.consumer.StickyAssignor");
    assert_selection("librdkafka", "librdkafka/range+librdkafka/roundrobin",
                     "partition.assignment.strategy=range,roundrobin");
    assert_selection("librdkafka", "server-range",
                     "group.protocol=consumer\ngroup.remote.assignor=range");
    assert_selection("franz-go", "franz-go/sticky", "kgo.Balancers(kgo.StickyBalancer()),");
    assert_selection("sarama", "uniform", "none");
    assert_selection("java", "optimal", "none");
    assert_selection("java", "sarama/range", "none");
}

static void a_default_id_tells_the_client(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"consumer-billing-12", "java"},
        {"consumer-1-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "java"},
        {"rdkafka-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "librdkafka"},
        {"app@host (github.com/segmentio/kafka-go)", "kafka-go"},
        {"kafka-python-3.0.13", "kafka-python"},
        {"kgo", "franz-go"},
        {"kgoals", NULL},
        {"billing", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_ptr_equal(client_of_id(CASES[i][0]), client_named(CASES[i][1]));
    }
}

static void a_stand_in_needs_no_adapter_and_sees_what_its_client_sees(void **state)
{
    (void)state;
    write_text("c.yaml",
               "consumers: 3\nshapes: {a: {topics: 1x6, racks: {count: 3, replicas: "
               "1}}}\nassignors: [range, server-range, librdkafka/range, sarama/range]\n");
    assert_exit(run_shell("PATH=/nowhere \"$AB\" run c.yaml -o r --no-charts"), 0, NULL);
    g_autoptr(CellTable) table = cell_table_summarise("r", ".", NULL);
    double distant[4];
    for (int i = 0; i < 4; i++) {
        distant[i] = cell_figure(table->cells->pdata[i], METRIC_CROSS_RACK).centre;
    }
    assert_true(distant[0] < distant[1]);
    assert_near(distant[2], distant[0], 0);
    assert_true(distant[3] > distant[0]);
}

static void every_stand_in_is_checked_against_its_client(void **state)
{
    (void)state;
    g_autofree char *script = read_text(SOURCE_DIR "/bench/check-stand-ins");
    for (const Client *client = CLIENTS; client->name; client++) {
        g_autoptr(GPtrArray) choices = client_choices(client);
        for (guint i = 0; i < choices->len; i++) {
            const Descriptor *choice = choices->pdata[i];
            if (choice->stand_in) {
                assert_contains(script, choice->label);
            }
        }
    }
}

static void a_command_of_the_users_replaces_a_stand_in(void **state)
{
    (void)state;
    write_text("c.yaml",
               "client: librdkafka\nconsumers: 2\nshapes: 1x2\nassignors: range\nseeds: 1\n");
    assert_exit(run_tool(NULL, "run c.yaml --no-charts --external librdkafka='%s'", FAKE_COMMAND),
                0, NULL);
    assert_true(count_lines_with("requests", "range members=2") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_brings_its_own_assignors),
        cmocka_unit_test(what_a_client_lacks_is_refused),
        cmocka_unit_test(a_client_brings_its_defaults_which_a_config_can_change),
        cmocka_unit_test(every_row_of_the_table_can_be_used),
        cmocka_unit_test(a_choice_is_spelt_as_its_client_wants),
        cmocka_unit_test(a_default_id_tells_the_client),
        scratch_test(a_stand_in_needs_no_adapter_and_sees_what_its_client_sees),
        cmocka_unit_test(every_stand_in_is_checked_against_its_client),
        scratch_test(a_command_of_the_users_replaces_a_stand_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
