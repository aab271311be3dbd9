/* Traffic files as people save them. */
#include <unistd.h>

#include "config/config.h"
#include "config/traffic/traffic_file.h"
#include "io/files.h"
#include "support/harness.h"

#define HEADER "topic,partition,rate\n"

#define RESULT(series) "{\"status\":\"success\",\"data\":{\"result\":[" series "]}}"
#define SERIES(partition, points)                                                                  \
    "{\"metric\":{\"topic\":\"t\",\"partition\":\"" partition "\"}," points "}"

/* The rates that the text gives a shape of one topic with two partitions, or else the message.
 * `with_notes` adds the length of its series, its busiest moment and its notes. */
static char *describe(const char *text, bool with_notes)
{
    g_autoptr(Shape) shape = shape_new("a");
    shape_add_topic(shape, "t", 2, 2);
    g_autoptr(GError) error = NULL;
    if (!traffic_file_parse("t.csv", text, shape, &error)) {
        assert_int_equal(error->code, FAULT_INPUT);
        return g_strdup(error->message);
    }
    traffic_file_use_busiest(shape, 0);
    const double *rates = (double *)shape_topic(shape, 0)->traffic.per_partition->data;
    GString *said = g_string_new(NULL);
    g_string_printf(said, "%g %g", rates[0], rates[1]);
    if (with_notes && shape->series) {
        g_string_append_printf(said, " at %s of %g s", shape->traffic_moment,
                               shape->series->times[shape->series->moments - 1]);
    }
    for (guint i = 0; with_notes && i < shape->notes->len; i++) {
        g_string_append_printf(said, " | %s", (char *)shape->notes->pdata[i]);
    }
    return g_string_free(said, FALSE);
}

static char *read_rates(const char *text)
{
    return describe(text, false);
}

static void every_way_of_saving_gives_the_same_rates(G_GNUC_UNUSED void **state)
{
    const char *const texts[] = {
        HEADER "t,0,1200.5\nt,1,80\n",
        "RATE,Note,Partition,Topic\r\n80,,1,t\r\n1200.5,\"a, b\",0,t",
        "topic,partition,rate\rt,0,1200.5\rt,1,80\r",
        "Topic;Partition;Rate (records/s)\nt;0;1200,5\nt;1;80\n",
        "topic;partition;rate\nt;0;1.200,50\nt;1;80,000\n",
        "topic;partition;rate\nt;0;1\u202f200,5\nt;1;80\n",
        "sep=;\ntopic;partition;rate\nt;0;1'200.5\nt;1;80.000\n",
        "topic\tpartition_id\tmessages_per_sec\nt\t0.0\t1.2005E+03\nt\t1.0\t80\n",
        "topic,partition,msg/s\nt,0,1200.5\nt,1,80\n",
        "topic,partition,Events/sec\nt,0,1200.5\nt,1,80\n",
        "Time,topic,partition,Value #A\n10:00,t,0,1200.5\n10:00,t,1,80\n",
        "topic,partition,Value\nt,0,\"1,200.5\"\nt,1,80\n",
        "Peak \"rates\" by topic, May\n,,\n\n" HEADER ",,records/s\n t , 0 , 1200.5 ,\n\n , ,\n"
        "t,1,80\nTotal,,1280.5\n",
        HEADER "t,0,1200.5\n# second export\n" HEADER "t,1,80\n",
        "Time,topic,partition,rate,max\n10:00,t,0,1200.5,9\nnoon,t,1,80,9\n",
        "topic,partition,Value (max)\nt,0,1200.5\nt,1,80\n",
        "topic,partition,MessagesInPerSec\nt,0,1.2005 K\nt,1,80 msg/s\n",
        HEADER "t,0,1.2005K msg/s\nt,1,4.8 K records/min\n",
        HEADER "t,0,0.0012005 Mil\nt,1,80 Msg/s\n",
        HEADER ",,records/min\nt,0,72030\nt,1,4800\n",
        "topic,partition,records/hour\nt,0,4321800\nt,1,288000\n",
        "topic,partition,rate,unit\nt,0,72030,msg/min\nt,1,80,mps\n",
        "\"Field\",\"Min\",\"Mean\",\"Max\",\"Last *\"\nt-0,1,2,1200.5,3\nt-1,1,2,80,3\n",
        "Series;Time;Value\nt [0];2026-01-05T10:00:00Z;1200.5\nt partition "
        "1;2026-01-05T10:00:00Z;80\n",
        "Time,\"{partition=\"\"0\"\", "
        "topic=\"\"t\"\"}\",\"topic:t,partition:1\"\n1767607200000,1200.5,80\n",
        "t:0\tt/1\n1200.5\t80\n",
        "query,group,time,value\nper_second(q),\"partition:0,topic:t\",10:00,1200.5\n"
        "per_second(q),\"partition:1,topic:t\",10:00,80\n",
        "Facet,Peak TPS\n\"t, 0\",1200.5\n\"t, 1\",80\n",
        "Time,t-0 (msg/min),topic=t partition=1 records/h\n10:00,72030,288000\n",
        "Time,prod t-0,prod t 1\n10:00,1200.5,80\n",
        "Time,\"rate(x_total{topic=t,partition=0,job=lag}[5m])\",t-1\n10:00,1200.5,80\n",
        "TOPIC   PARTITION  RATE\nt       0          1.2005 K\nt       1          80\n",
        RESULT(
            SERIES("0", "\"value\":[1.5,\"1200.5\"]") "," SERIES("1", "\"value\":[1.5,\"8e+01\"]")),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *rates = read_rates(texts[i]);
        assert_string_equal(rates, "1200.5 80");
    }
}

static void a_series_is_sized_for_its_busiest_moment(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"Time,t-0,t-1\n10:00,7,1\n10:01,6,6\n10:02,1,7\n", "6 6 at 10:01 of 120 s"},
        {"Time,t-0,t-1\n23:59,1,1\n00:01,6,6\n", "6 6 at 00:01 of 120 s"},
        {"Time,t-0,t-1\n1767607260000,6,6\n1767607200000,7,1\n",
         "6 6 at 2026-01-05 10:01:00 UTC of 60 s"},
        {"Time,t-0,t-1\n1/12/26 11:00 PM,1,1\n1/13/26 12:30 AM,6,6\n",
         "6 6 at 1/13/26 12:30 AM of 5400 s"},
        {"Date;Time;t-0;t-1\n05.01.2026;23:00;6;6\n06.01.2026;01:00;1;1\n",
         "6 6 at 05.01.2026 23:00 of 7200 s"},
        {"Time,t-0,t-1\n2026-10-25T02:30+02:00,1,1\n2026-10-25T02:30+01:00,6,6\n",
         "6 6 at 2026-10-25T02:30+01:00 of 3600 s"},
        {"@timestamp per 5 minutes;t-0;t-1\nJan 31, 2026 @ 23:55:00.000;1;1\n"
         "Feb 1, 2026 @ 00:00:00.000;6;6\n",
         "6 6 at Feb 1, 2026 @ 00:00:00.000 of 300 s"},
        {",t-0,t-1\nMon Jan 05 2026 10:00:00 GMT+0100 (CET),1,1\n5 January 2026 10:00 GMT,6,6\n",
         "6 6 at 5 January 2026 10:00 GMT of 3600 s"},
        {"|Time|t-0|t-1|\n|---|--:|--:|\n|10:00 CET|6|6|\n|10:01 CET|1|1|\n",
         "6 6 at 10:00 CET of 60 s"},
        {"time," HEADER "0,t,0,5\n600,t,0,6\n0,t,1,6\n",
         "6 6 at second 600 of 600 s | t.csv: filled 1 gap with the partition's rate before it, or "
         "0 at the start."},
        {"[" SERIES("0", "\"values\":[[0,\"1\"],[60,\"6\"]]") "," SERIES(
             "1", "\"values\":[[0,\"7\"],[60,\"6\"]]") "]",
         "6 6 at second 60 of 60 s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = describe(cases[i][0], true);
        assert_string_equal(said, cases[i][1]);
    }
}

static void the_busiest_moment_is_that_of_the_most_work(G_GNUC_UNUSED void **state)
{
    write_text("day.csv", "Time,pay,click\n10:00,90,100\n11:00,10,900\n");
    write_text("c.yaml", "consumers: 1\nthroughput: 5000\nshapes: {a: {topics: {pay: 1, click: 1},"
                         " traffic: day.csv, throughput: {pay: 100}}}");
    g_autoptr(Config) config = config_read("c.yaml", NULL, NULL);
    const Shape *shape = config->shapes->pdata[0];
    assert_string_equal(shape->traffic_moment, "10:00");
    assert_int_equal(shape->peaks->count, 2);
}

static void no_guess_is_silent(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {HEADER "t,0,1.200\nt,1,5\n", "1.2 5 | t.csv:2: the '.' in \"1.200\" was taken"},
        {HEADER "__consumer_offsets,70,x\nt,0,5\nt,1,5\n",
         "5 5 | t.csv: passed over __consumer_offsets,"},
        {"Time,t-0,t-1\n0,1,1\n60,2,2\n120,3,3\n180,4,4\n", "t.csv: no figure ever falls"},
        {"topic,rate\nt,10\n", "5 5 | t.csv: a rate for a whole topic"},
        {"Name,Mean\nt-0,5\nt-1,5\n", "5 5 | t.csv: the column \"Mean\" is not the peak"},
        {"Time,t-0,t-1\n10:00,1,1\n10:01,1,99\n10:02,1,1\n", "10:01 is 50 times that just before"},
        {HEADER "t,0,60/min\nt,1,5\n", "1 5 | t.csv: its rates are not per second"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = describe(cases[i][0], true);
        assert_contains(said, cases[i][1]);
    }
}

static void the_column_decides_what_a_mark_means(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {HEADER "t,0,1.200\nt,1,5\n", "1.2 5"},
        {HEADER "t,0,\"1,200\"\nt,1,0.5\n", "1200 0.5"},
        {HEADER "t,0,\"1,200\"\nt,1,\"0,5\"\n", "1.2 0.5"},
        {"topic;partition;rate\nt;0;1,200\nt;1;5\n", "1.2 5"},
        {"topic;partition;rate\nt;0;1.200\nt;1;0,5\n", "1200 0.5"},
        {"topic;partition;rate\nt;0;1.200\nt;1;1.000.000\n", "1200 1e+06"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rates = read_rates(cases[i][0]);
        assert_string_equal(rates, cases[i][1]);
    }
}

#define NAMED(labels, value)                                                                       \
    RESULT("{\"metric\":{" labels ",\"topic\":\"t\"},\"value\":[1,\"" value "\"]}")

static void a_metrics_name_and_labels_decide_its_unit(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {NAMED("\"__name__\":\"confluent_kafka_server_received_records\"", "48000"), "400 400"},
        {NAMED("\"__name__\":\"app_records_per_minute\"", "600"), "5 5"},
        {NAMED("\"__name__\":\"oneminuterate\",\"name\":\"MessagesInPerSec\"", "8"), "4 4"},
        {NAMED("\"__name__\":\"oneminuterate\",\"name\":\"BytesInPerSec\"", "8"), "not a rate"},
        {NAMED("\"__name__\":\"confluent_kafka_server_received_bytes\"", "8"), "not a rate"},
        {RESULT("{\"metric\":{},\"value\":[1,\"900\"]},"
                "{\"metric\":{\"topic\":\"t\"},\"value\":[1,\"850\"]}"),
         "425 425"},
        {"Id,m1\nStatusCode,Complete\nMessages,\nFull label,AWS/Kafka MessagesInPerSec Topic:t\n"
         "Label,t\n2026/01/05 10:00:00,800\n2026/01/05 10:01:00,900\n",
         "450 450"},
        {"Time,t-0,t-1\n46035.5,1,2\n46036.25,30,40\n46037.5,5,6\n", "30 40"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = read_rates(cases[i][0]);
        assert_contains(said, cases[i][1]);
    }
}

static void what_is_wrong_or_ambiguous_is_named(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"", "t.csv: found no header"},
        {"t,0,5\nt,1,5\n", "t.csv: found no header"},
        {"title\ntopic,partition,rate (MB/s)\n", "t.csv:2: the header has no column \"rate\""},
        {"topic,partition,Value (min)\n", "no column \"rate\""},
        {"topic,partition,msgs\n", "no column \"rate\""},
        {"topic,partition,events\n", "no column \"rate\""},
        {"topic,partition,messages\n", "no column \"rate\""},
        {"topic,partition,rate,value\n", "both \"rate\" and \"value\""},
        {HEADER "t,0,5\nt,1,\"1,200\"\n", "t.csv:3: \"1,200\" is ambiguous"},
        {"topic;partition;rate\nt;0;1.200\nt;1;5\n", "t.csv:2: \"1.200\" is ambiguous"},
        {"topic;partition;rate\nt;0;1.5\nt;1;2,5\n",
         "t.csv:3: rate: \"2,5\" and \"1.5\" on line 2"},
        {HEADER "t,0,12,5\n", "t.csv:2: this row has 4 fields"},
        {HEADER "t,0,5\nt,0,6\nt,1,5\n", "t.csv:3: partition 0 of t has a rate on line 2 too"},
        {HEADER "t,0,5\n", "no row gives partition 1 of t"},
        {HEADER "t,2,5\n", "t.csv:2: partition: expected 0 to 1"},
        {HEADER "t,0.5,5\n", "not \"0.5\""},
        {HEADER "T,0,5\n", "The shape lacks the file's T"},
        {HEADER "t,0,5\n,1,5\n", "t.csv:3: this row has no topic"},
        {HEADER ",,MB/s\n", "t.csv:2:"},
        {HEADER "t,0\n", "t.csv:2: rate: expected a number"},
        {HEADER "t,0,-5\n", "not \"-5\""},
        {HEADER "t,0,1.2 kB/s\n", "\"kB/s\" is not a number of records"},
        {HEADER "t,0,500 m\n", "\"m\" is not a number of records"},
        {HEADER "t,0,5%\n", "\"%\" is not a number of records"},
        {"topic,partition,msg/s\nt,0,5 msg/min\n", "disagree"},
        {"topic\tpartition\trate\nt\t0\t1.200\nt\t1\t80\n", "t.csv:2: \"1.200\" is ambiguous"},
        {"Time,t-0,t-1\n01/05/2026 10:00,1,1\n01/06/2026 10:00,1,1\n", "the day or the month"},
        {"Time,t-0,t-1,t 1\n10:00,1,1,1\n", "partition 1 of t has two series"},
        {"Time,t-0 (MB/s),t-1 (MB/s)\n", "\"MB/s\" is not a number of records"},
        {"Time,kafka_consumergroup_lag{topic=t}\n", "is not a rate"},
        {"Time,rate(bytes_in_total{topic=t}[5m])\n", "is not a rate"},
        {"Time,increase(messages_total{topic=t}[5m])\n", "is not a rate"},
        {"__name__,topic,Value\nkafka_log_log_logendoffset,t,5\n", "is not a rate"},
        {"query,group,value\nmax:kafka.broker_offset{*} by {topic},topic:t,5\n", "is not a rate"},
        {"instance,topic,Value\nb1,t,5\nb2,t,5\n", "as sum by (topic) does"},
        {"{\"status\":\"error\",\"error\":\"parse error\"}", "the query failed: parse error"},
        {RESULT(""), "found no series"},
        {RESULT(SERIES("0", "\"value\":[1,\"+Inf\"]")), "not \"+Inf\""},
        {RESULT("{\"metric\":{\"__name__\":\"kafka_topic_partition_current_offset\"}}"),
         "is not a rate"},
        {"{\"status\":\"succ", "t.csv:1: not valid JSON"},
        {HEADER "t,0,1e999\n", "not \"1e999\""},
        {HEADER "t,0,\"5\n", "a quote is never closed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = read_rates(cases[i][0]);
        assert_contains(message, cases[i][1]);
    }
}

static void the_file_is_found_beside_the_config_and_has_a_limit(G_GNUC_UNUSED void **state)
{
    assert_true(file_make_folder("plans", NULL));
    write_text("plans/c.yaml", "shapes: {a: {topics: {t: 1}, traffic: peak.csv}}\nconsumers: 1");
    write_text("plans/peak.csv", "\xef\xbb\xbf" HEADER "t,0,7\n");
    g_autoptr(Config) config = config_read("plans/c.yaml", NULL, NULL);
    assert_non_null(config);
    const Shape *shape = config->shapes->pdata[0];
    assert_near(g_array_index(shape_topic(shape, 0)->traffic.per_partition, double, 0), 7, 0);

    assert_int_equal(truncate("plans/peak.csv", TRAFFIC_FILE_MAX_BYTES + 1), 0);
    g_autoptr(GError) error = NULL;
    assert_null(config_read("plans/c.yaml", NULL, &error));
    assert_contains(error->message, "plans/peak.csv is over the limit of 32 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_of_saving_gives_the_same_rates),
        scratch_test(a_series_is_sized_for_its_busiest_moment),
        scratch_test(the_busiest_moment_is_that_of_the_most_work),
        scratch_test(no_guess_is_silent),
        scratch_test(the_column_decides_what_a_mark_means),
        scratch_test(a_metrics_name_and_labels_decide_its_unit),
        scratch_test(what_is_wrong_or_ambiguous_is_named),
        scratch_test(the_file_is_found_beside_the_config_and_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
