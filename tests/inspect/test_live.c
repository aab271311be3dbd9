/* What reading a cluster needs no Kafka for. bench/kafka/check-inspect tries a real broker. */
#include <arpa/inet.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>
#include <unistd.h>

#include "inspect/inspecting.h"
#include "inspect/sources/groups.h"
#include "inspect/sources/live/client_properties.h"
#include "inspect/sources/live/cluster_groups.h"
#include "inspect/sources/live/cluster_offsets.h"
#include "support/texts.h"

#define SNAPSHOT(time, commits, ends)                                                              \
    "{'g': {'time_ms': " time ", 'state': 'Stable', 'protocol': 'consumer', 'members': ["          \
    "{'id': 'a', 'rack': 'b', 'subscription': ['u', 't'], 'assignment': {'t': [1, 0]}},"           \
    "{'id': 'idle'}], 'committed': {'t': " commits "}, 'log_ends': {'t': " ends "}},"              \
    "'old': {'time_ms': " time ", 'unread': 'needs-newer-librdkafka',"                             \
    "'committed': {'t': " commits "}, 'log_ends': {'t': " ends "}}}"

static const char SAVED[] =
    "{'assignbench_snapshots': 1, 'offsets_partitions': 7, 'leaders': {'t': [1, 2, -1]},"
    "'racks': {'2': 'a'}, 'snapshots': [" SNAPSHOT("1000", "[0]", "[10, 5, null]") "," SNAPSHOT(
        "21000", "[200]", "[410, 5, null]") "]}";

static char *with_double_quotes(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

static void saved_snapshots_describe_the_groups(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = with_double_quotes(SAVED);
    g_autoptr(Paste) paste = paste_new();
    assert_true(paste_read(paste, "saved", text, strlen(text), NULL));
    g_autoptr(GPtrArray) groups = paste_groups(paste, &(InspectOptions){.interval = 999}, NULL);
    const RealGroup *group = groups->pdata[0];
    assert_true(group->seconds == 20 && group->from_broker && group->protocol == STATED_KIP848);
    assert_int_equal(group->offsets_partitions, 7);
    assert_int_equal(group->coordinator_partition, 'g' % 7);
    assert_int_equal(group->idle_members, 1);
    assert_int_equal(group->unowned, 1);
    assert_int_equal(group->total_lag, 210);
    assert_true(group->rows[1].never_committed && group->members[0].kept_partitions);
    assert_string_equal(group->rows[1].leader_rack, "a");
    assert_string_equal(group->members[0].rack, "b");
    assert_string_equal(group->members[0].subscription->pdata[0], "t");

    const RealGroup *old = groups->pdata[1];
    assert_int_equal(old->member_count, NOT_SHOWN);
    assert_false(old->has_owners);
    assert_int_equal(old->total_lag, 210);
    assert_contains(g_array_index(old->notes, InputNote, 0).evidence, "librdkafka 2.10");
}

static void damaged_snapshots_name_the_field(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        {"_snapshots': 1", "_snapshots': 2", "does not know"},
        {"\\[200]", "[-5]", "snapshots[1].g.committed.t[0]: expected an offset"},
        {"\\[1, 0]", "7", "members[0].assignment.t: expected a list"},
        {"'time_ms': 1000,", "", "snapshots[0].g.time_ms"},
        {"'time_ms': 1000,", "'time_ms': 1798279291,", "time_ms: expected milliseconds since 1970"},
        {"'time_ms': 1000,", "'time_ms': 1798279291104000,", "looks like a finer unit"},
        {"]}$", "", "stdin:1: cannot read these saved snapshots"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autofree char *damaged = replace(SAVED, CASES[c][0], CASES[c][1]);
        g_autofree char *text = with_double_quotes(damaged);
        assert_refused(text, "-", CASES[c][2]);
    }
}

static void reads_a_subscription_as_far_as_it_goes(G_GNUC_UNUSED void **state)
{
    static const char BYTES[] = "\0\3"
                                "\0\0\0\2\0\1t\0\2uv"
                                "\xff\xff\xff\xff"
                                "\0\0\0\1\0\1t\0\0\0\1\0\0\0\5"
                                "\0\0\0\x09"
                                "\0\2z1";
    for (size_t size = 0; size < sizeof BYTES; size++) {
        g_autoptr(json_t) member = json_object();
        g_autofree char *bytes = g_memdup2(BYTES, size);
        member_add_subscription(member, bytes, size);
        size_t keys = (size >= 13) + (size == sizeof BYTES - 1);
        assert_int_equal(json_object_size(member), keys);
        assert_covers(member, (const char *[]){"{}", "{'subscription': ['t', 'uv']}",
                                               "{'rack': 'z1'}"}[keys]);
    }
}

static void takes_the_java_properties(G_GNUC_UNUSED void **state)
{
    static const char *const EXPECTED[][2] = {
        {"security.protocol", "sasl_ssl"}, {"sasl.mechanisms", "SCRAM-SHA-256"},
        {"sasl.username", "me"},           {"sasl.password", "a \"b\" username=c;"},
        {"ssl.ca.location", "ca.pem"},     {"ssl.endpoint.identification.algorithm", "none"},
    };
    assert_true(g_file_set_contents("ca.pem", "-----BEGIN CERTIFICATE-----\n", -1, NULL));
    assert_true(g_file_set_contents(
        "client",
        "\uFEFF# Ours \\\r\nsecurity.protocol = SASL_SSL \r\nsasl.mechanism: SCRAM-SHA-256\r\n"
        "sasl.jaas.config=a.ScramLoginModule required \\\r\n  username='me' \\\r\n"
        "  password=\"a \\\\\"b\\\\\" username=c;\";\r\nssl.truststore.location=ca.pem\r\n"
        "ssl.endpoint.identification.algorithm=\r\ngroup.id=mine\r\nssl.truststore.password="
        "hush\r\n",
        -1, NULL));
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    g_autoptr(GString) warnings = g_string_new(NULL);
    assert_true(client_properties_load("client", conf, warnings, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(EXPECTED); i++) {
        char value[64] = "";
        rd_kafka_conf_get(conf, EXPECTED[i][0], value, &(size_t){sizeof value});
        assert_string_equal(value, EXPECTED[i][1]);
    }
    assert_contains(warnings->str, "group.id");
    assert_contains(warnings->str, "ssl.truststore.password");
    assert_null(strstr(warnings->str, "hush"));
    rd_kafka_conf_destroy(conf);
}

static void errors_name_the_property_but_not_its_value(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"\nhush\n", "client:2: expected a property"},
        {"security.protocol=hush", "client:1: security.protocol: "},
        {"sasl.jaas.config=a.IAMLoginModule required secret=\"hush\";", "PlainLoginModule"},
        {"sasl.jaas.config=a.PlainLoginModule required password=\"hush\";", "username="},
        {"ssl.truststore.location=client\n#hush", "keytool"},
        {"ssl.keystore.key=hush", "PEM"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        assert_true(g_file_set_contents("client", CASES[c][0], -1, NULL));
        rd_kafka_conf_t *conf = rd_kafka_conf_new();
        g_autoptr(GError) error = NULL;
        assert_false(client_properties_load("client", conf, NULL, &error));
        assert_contains(error->message, CASES[c][1]);
        assert_null(strstr(error->message, "hush"));
        rd_kafka_conf_destroy(conf);
    }
}

static void an_absent_broker_gives_its_cause(G_GNUC_UNUSED void **state)
{
    /* A port that is ours, and on which nobody listens. */
    int port = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(bind(port, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(port, (struct sockaddr *)&address, &(socklen_t){sizeof address}),
                     0);
    g_autofree char *live =
        g_strdup_printf("--bootstrap-server 127.0.0.1:%d", ntohs(address.sin_port));
    g_autoptr(Finished) run = run_tool(NULL, "inspect %s --save saved.json", live);
    assert_int_equal(run->status, FAULT_UNFINISHED);
    assert_contains(run->err, "Connection refused");
    assert_false(g_file_test("saved.json", G_FILE_TEST_EXISTS));

    g_autofree char *both = g_strconcat(live, " paste.txt", NULL);
    assert_refused(NULL, both, "not both");
    assert_refused(NULL, "paste.txt --save saved.json", "--save needs --bootstrap-server");
    close(port);
}

static void a_passing_error_is_retried(G_GNUC_UNUSED void **state)
{
    enum {
        LIST_OFFSETS = 2
    };
    char cause[256];
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(conf, NULL);
    rd_kafka_t *host = rd_kafka_new(RD_KAFKA_PRODUCER, conf, cause, sizeof cause);
    rd_kafka_mock_cluster_t *mock = rd_kafka_mock_cluster_new(host, 2);
    rd_kafka_mock_topic_create(mock, "t", 2, 1);
    g_autoptr(GString) warnings = g_string_new(NULL);
    Cluster *cluster =
        cluster_connect(rd_kafka_mock_cluster_bootstraps(mock), NULL, warnings, NULL);
    assert_true(cluster && cluster_refresh(cluster, NULL));
    rd_kafka_mock_push_request_errors(
        mock, LIST_OFFSETS, 3, RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION,
        RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION);
    g_autoptr(json_t) wanted = json_pack("{sn}", "t");
    g_autoptr(json_t) ends = cluster_log_ends(cluster, wanted);
    assert_covers(ends, "{'t': [0, 0]}");
    cluster_free(cluster);
    rd_kafka_mock_cluster_destroy(mock);
    rd_kafka_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_snapshots_describe_the_groups),
        cmocka_unit_test(damaged_snapshots_name_the_field),
        cmocka_unit_test(reads_a_subscription_as_far_as_it_goes),
        scratch_test(takes_the_java_properties),
        scratch_test(errors_name_the_property_but_not_its_value),
        scratch_test(an_absent_broker_gives_its_cause),
        cmocka_unit_test(a_passing_error_is_retried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
