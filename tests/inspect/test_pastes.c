/* Output as people cut, quote, sort and filter it, and the text of the exporters. */
#include "inspect/inspecting.h"
#include "support/findings.h"
#include "support/texts.h"

#define PASTE(name) "'" SOURCE_DIR "/tests/inspect/pastes/" name ".txt' "
#define A "a" UUID " /192.0.2.1 a\n"
#define B "b" UUID " /192.0.2.2 b\n"
#define ROWS "g t 0 5 7 2 " A "g t 1 5 9 4 " A "g t 2 5 6 1 " B
#define READ_WHOLE "{'group': 'g', 'partitions_per_member': [2, 1], 'total_lag': 7}"

static void assert_each_covers(const char *const cases[][2], size_t count)
{
    for (size_t c = 0; c < count; c++) {
        g_autoptr(json_t) group = inspect_group(cases[c][0], "-");
        assert_covers(group, cases[c][1]);
    }
}

static void reads_the_sample_pastes(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {PASTE("one-dash"), "[{'group': 'ledger', 'unowned_partitions': 1, 'total_lag': 7}]"},
        {PASTE("ellipsis"), "[{'partitions_per_member': [2], 'total_lag': 90000}]"},
        {PASTE("markdown"), "[{'partitions_per_member': [2, 1], 'total_lag': 6}]"},
        {PASTE("compose-prefix"),
         "[{'group': 'ledger', 'partitions_per_member': [2], 'total_lag': 90000}]"},
        {PASTE("no-header"),
         "[{'group': 'ledger', 'partitions_per_member': [2], 'total_lag': 90000}]"},
        {PASTE("cut-after-lag"),
         "[{'topics': {'entries': 2}, 'total_lag': 6000, 'unowned_partitions': null}]"},
        {PASTE("owner-column"), "[{'partitions_per_member': [2, 1], 'total_lag': 14000}]"},
        {PASTE("lag-exporter"), "[{'partitions_per_member': [2, 1], 'total_lag': 8000}]"},
        {PASTE("kafka-exporter"), "[{'total_lag': 40, 'unowned_partitions': null}]"},
        {PASTE("two-commands"),
         "[{'group': 'ledger', 'total_lag': 4000}, {'group': 'mailer', 'members': 0}]"},
        {PASTE("kaf"),
         "[{'group': 'ledger', 'strategy': 'range', 'topics': {'audit': 1, 'entries': "
         "2}, 'partitions_per_member': [2, 1, 0], 'member_list': [{'lag': 27, 'host': "
         "'/192.0.2.1'}, {'lag': 5000}, {}]}]"},
        {PASTE("kafkactl"),
         "[{'group': 'ledger', 'topics': {'audit': 1, 'entries': 3}, "
         "'partitions_per_member': [3, 1], 'member_list': [{'lag': 5027}, {'lag': 4}]}]"},
        {PASTE("confluent"), "[{'group': 'ledger', 'partitions_per_member': [2], "
                             "'unowned_partitions': 1, 'total_lag': 5024}]"},
        {PASTE("rpk-uncommitted"), "[{'total_lag': 30}]"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) groups = inspect_groups(NULL, CASES[c][0]);
        assert_covers(groups, CASES[c][1]);
    }
    assert_refused(NULL, PASTE("count-disagrees"),
                   ":3: #PARTITIONS is 1 but the assignment lists 2");
    assert_refused(
        "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG g t 0 5 7 2 g t 1 5 7 2\n", "-",
        "lost its line breaks");
    assert_refused(NULL, PASTE("share-group"), "share group");
    assert_refused("{\"status\": {\"totallag\": 5}}\n", "-", "--bootstrap-server");
}

static bool has_finding(const char *arguments, const char *id)
{
    assert_known_finding(id);
    g_autoptr(json_t) group = inspect_group(NULL, arguments);
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach(json_object_get(group, "findings"), index, finding)
    {
        if (strcmp(json_string_value(json_object_get(finding, "id")), id) == 0) {
            return true;
        }
    }
    return false;
}

static void says_what_a_paste_lacks(G_GNUC_UNUSED void **state)
{
    assert_true(has_finding(PASTE("ellipsis"), "rows-left-out"));
    assert_false(has_finding(PASTE("no-header"), "rows-left-out"));
    assert_false(has_finding(PASTE("cut-after-lag"), "no-owners"));
    assert_true(has_finding(PASTE("rpk-uncommitted"), "never-committed"));
    assert_true(has_finding(PASTE("owner-column"), "never-committed"));
    assert_true(has_finding(PASTE("kafka-exporter"), "never-committed"));
}

static void reads_a_table_in_any_dress(G_GNUC_UNUSED void **state)
{
    static const char *const CHANGES[][2] = {
        {"^(?=.)", "kafka-1  | "},
        {"^(?=.)", "kafka_1 | 2026-03-05T09:14:07.512Z "},
        {"^(?=.)", "2026-03-05T09:14:07.512345678Z "},
        {"^(?=.)", "[2026-03-05 09:14:07,512] INFO "},
        {"^(?=.)", "Mar  5 09:14:07 bastion lag[412]: "},
        {"^(?=.)", "[pod/kafka-0/broker] "},
        {"^(?=.)", "> > "},
        {"^(?=.)", "# "},
        {"^(?=.)", "lag.txt:12:"},
        {" ", " | "},
        {" ", "|"},
        {" ", " \u2502 "},
        {" ", ","},
        {" ", ", "},
        {" ", ";"},
        {"(\\S+)( ?)", "\"\\1\","},
        {"(\\S+) ?", "| `\\1` "},
        {"(?s)\\A(.*)\\n\\z", "```\\1```"},
        {"(?s)\\A(.*?\\n)(.*)\\z", "\\2\\1"},
        {"(?s)\\A(.*?\\n)(.*?\\n)(.*)\\z", "\\2\\1\\1\\3"},
        {"\\A.*\\n", ""},
        {"\\A.*\\n(.*\\n)(.*\\n)", "k-1 | \\1k-1 | \\2k-1 | "},
        {"\\A.*\\n(.*\\n)(.*\\n)", "09:14:07 \\g<1>09:14:07 \\g<2>09:14:08 "},
        {" \\S+$", ""},
        {" \\S+ \\S+$", ""},
        {"^(\\S+ \\S+ \\S+) \\S+ \\S+", "\\1"},
        {"^(\\S+ \\S+ \\S+ \\S+ \\S+) \\S+", "\\1"},
        {"^(\\S+ \\S+ \\S+) \\S+ \\S+ (\\S+) (\\S+).*", "\\3 \\1 \\2"},
        {"^(\\S+ \\S+ \\S+ \\S+ \\S+ \\S+) \\S+ (\\S+).*", "\\1 \\2"},
        {"CURRENT-OFFSET LOG-END-OFFSET", "Current Offset Log_End_Offset"},
        {"\\z", "Thanks!\n"},
        {"\\z", "TOTAL 7\n"},
        {"\\A(.*\\n.*\\n)", "\\1- "},
        {"^(?=.)", "* "},
        {" 9 4 ", " 9 **4** "},
        {" 5 9 4 ", " 1,005 1,009 4 "},
        {" /192.*", ""},
        {" /192.*", " ..."},
        {"(?s)\\A(.*)\\n\\z", "<pre><code>\\1</code></pre>"},
        {"(?s)\\A(.*)\\n\\z", "{code:java}\\1{code}"},
        {"\\A(.*\\n)(.*)", "\\1**\\2**"},
        {"\\A(.*\\n.*)", "\\1   <-- stuck on 12 3"},
        {"^(.+)$", "    \"\\1\","},
        {"^(.+)$", "{\"log\":\"\\1\\\\n\",\"stream\":\"stdout\"}"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CHANGES); c++) {
        g_autofree char *text = replace(OFFSETS_HEADER ROWS, CHANGES[c][0], CHANGES[c][1]);
        /* A quoted cell is followed by a comma only if another comes. */
        g_autofree char *trimmed = replace(text, "\",$", "\"");
        g_autoptr(json_t) group = inspect_group(trimmed, "-");
        assert_covers(group, READ_WHOLE);
    }
}

static void reads_the_columns_that_are_there(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"PARTITION LAG\n0 5\n1 6\n", "{'topics': {'unnamed-topic': 2}, 'total_lag': 11}"},
        {"Group Topic Pid Offset logSize Lag Owner\ng t 0 5 7 2 g_box-1-0\ng t 1 5 9 4 none\n",
         "{'partitions_per_member': [1], 'unowned_partitions': 1, 'total_lag': 6}"},
        {"| TOPIC | PARTITION | LAG | CONSUMER-ID | HOST |\n|:--|--:|--:|---|---|\n"
         "| t | 0 | 5 | my app | /h |\n| t | 1 | 6 | | |\n",
         "{'member_list': [{'id': 'my app'}], 'unowned_partitions': 1}"},
        {"t 0 5 0 7 2 a" UUID " a 192.0.2.1\n",
         "{'member_list': [{'host': '192.0.2.1'}], 'total_lag': 2}"},
        {"g t 0 3 5 7 2 " A, "{'group': 'g', 'topics': {'t': 1}, 'total_lag': 2}"},
        {OFFSETS_HEADER "g t 0 5 7 2\ng t 1 5 9 4 ...\n",
         "{'total_lag': 6, 'unowned_partitions': null}"},
        {"out.txt:3:g t 0 5 7 2 " A "out.txt:4:g t 1 5 7 2 " A, "{'group': 'g', 'total_lag': 4}"},
        {OFFSETS_HEADER ROWS "g t ...\n\ng is the group that lags.\n", READ_WHOLE},
        {OFFSETS_HEADER "g t 0 5 7 2 " A "g t 47 5 7 2 " B, "{'unowned_partitions': 0}"},
        {OFFSETS_HEADER "g t 0 5 7 2 " A "g t 2 5 7 2 " B, "{'unowned_partitions': 1}"},
        {"Partition\tFirst Offset\tLast Offset\tConsumer Offset\tLag\n0\t3\t2,500\t1,000\t1,500\n",
         "{'total_lag': 1500}"},
        {"kafka_consumergroup_lag{consumergroup=\"g\", partition=\"0\", topic=\"t\"} => 5 "
         "@[17.5]\n",
         "{'total_lag': 5}"},
        {"g t 3 5 7 2 " A, "{'unowned_partitions': 0}"},
        {OFFSETS_HEADER "g t 0 5 7 2 " A "[...]\ng t 9 5 7 2 " B,
         "{'topics': {'t': 10}, 'unowned_partitions': 0, 'idle_members': null}"},
        {"g a" UUID " /192.0.2.1 a 2\nGROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\n"
         "g b" UUID " /192.0.2.2 b 0\n",
         "{'partitions_per_member': [2, 0]}"},
        {"GROUP TOPIC PARTITION LAG\ng t 0 5\ng t 1 6\n"
         "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\ng a /h a 2 t(0,1)\n",
         "{'member_list': [{'lag': 11}], 'unowned_partitions': 0}"},
    };
    assert_each_covers(CASES, G_N_ELEMENTS(CASES));
    assert_refused("TOPIC PARTITION LAG CONSUMER-ID\nt 0 1 a" UUID "\nt 1 1 a-0ee6\n", "-", ":3: ");
    assert_refused(OFFSETS_HEADER "g t 7 5 7 2\n" ROWS, "-", ":2: this row stops at LAG");
    assert_refused("t 0 5 7 2\nt 1 5 376 37\n", "-", ":2: cannot read");
    assert_refused("TOPIC | PARTITION | LAG\nt | 0 | 1\nt | 1\n", "-", ":3: cannot read");
    assert_refused("k | " OFFSETS_HEADER "k | g t 0 5 7 2 " A "k | g t 1\n", "-",
                   ":3: cannot read");
}

#define LAG_EXPORTER(name, partition, owner, value)                                                \
    "kafka_consumergroup_group_" name "{group=\"g\",topic=\"t\",partition=\"" partition            \
    "\",member_host=\"" owner "\",consumer_id=\"" owner "\",client_id=\"" owner "\",} " value "\n"
#define KMINION(end, lag)                                                                          \
    "# HELP kminion_kafka_consumer_group_info It will report 1 1 1\n"                              \
    "kminion_kafka_consumer_group_info{group_id=\"g\",protocol=\"range\",state=\"Stable\"} 1\n"    \
    "kminion_kafka_consumer_group_members{group_id=\"g\"} 2\n"                                     \
    "kminion_kafka_consumer_group_topic_lag{group_id=\"g\",topic_name=\"t\"} 77\n"                 \
    "kminion_kafka_consumer_group_topic_partition_lag{group_id=\"g\",partition_id=\"0\","          \
    "topic_name=\"t\"} " lag "\n"                                                                  \
    "kminion_kafka_topic_partition_high_water_mark{partition_id=\"0\",topic_name=\"t\"} " end "\n"

static void reads_the_exporters(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {LAG_EXPORTER("lag", "0", "m", "1.2E7") LAG_EXPORTER("lag", "1", "unknown", "NaN"),
         "{'partitions_per_member': [1], 'unowned_partitions': 1, 'total_lag': 12000000}"},
        {"go_goroutines 12\nkafka_consumergroup_members{consumergroup=\"a \\\"b\\\"\"} 0\n"
         "kafka_consumergroup_lag{consumergroup=\"a \\\"b\\\"\", partition=\"0\", topic=\"t\"} 9\n"
         "kafka_topic_partitions{topic=\"t\"} 3\npromhttp_requests_total{code=\"200\"} 4\n",
         "{'group': 'a \\'b\\'', 'members': 0, 'topics': {'t': 3}, 'total_lag': 9}"},
    };
    assert_each_covers(CASES, G_N_ELEMENTS(CASES));
    g_autoptr(json_t) group =
        inspect_group(KMINION("1e+06", "100") KMINION("1.006e+06", "700"), "- --interval 60");
    assert_covers(group, "{'strategy': 'range', 'members': 2, 'partition_list': [{'lag': 700, "
                         "'produce_rate': 100.0, 'consume_rate': 90.0}]}");
    assert_refused(KMINION("1", "1") "kafka_consumergroup_lag{consumergroup=\"g\",par", "-",
                   ":7: ");
    assert_refused("kafka_consumergroup_lag{consumergroup=\"g\"} 5\n", "-", "not a sum");
    assert_refused(
        "kafka_partition_latest_offset{cluster_name=\"a\",topic=\"t\",partition=\"0\"} 1\n"
        "kafka_partition_latest_offset{cluster_name=\"b\",topic=\"t\",partition=\"0\"} 1\n",
        "-", "keep one of them");
}

static void a_snapshot_pasted_twice_counts_once(G_GNUC_UNUSED void **state)
{
#define EARLY "g t 0 0 0 0 " A "g t 1 0 0 0 " A
#define LATE "g t 0 600 600 0 " A "g t 1 60 60 0 " A
    static const char *const PASTES[] = {
        OFFSETS_HEADER EARLY OFFSETS_HEADER EARLY OFFSETS_HEADER LATE,
        OFFSETS_HEADER EARLY OFFSETS_HEADER LATE OFFSETS_HEADER LATE,
        OFFSETS_HEADER EARLY OFFSETS_HEADER LATE OFFSETS_HEADER EARLY OFFSETS_HEADER LATE,
        OFFSETS_HEADER EARLY LATE,
        EARLY LATE LATE,
    };
    for (size_t p = 0; p < G_N_ELEMENTS(PASTES); p++) {
        g_autoptr(json_t) group = inspect_group(PASTES[p], "- --interval 60");
        assert_covers(group, "{'produce_rate': 11.0}");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_sample_pastes),
        cmocka_unit_test(says_what_a_paste_lacks),
        cmocka_unit_test(reads_a_table_in_any_dress),
        cmocka_unit_test(reads_the_columns_that_are_there),
        cmocka_unit_test(reads_the_exporters),
        cmocka_unit_test(a_snapshot_pasted_twice_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
