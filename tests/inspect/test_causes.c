/* The cause of each kind of incident, and its remedy. The files in incidents/ are invented. */
#include "inspect/diagnosing.h"

static void blames_a_slow_member_and_not_the_topic(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(NULL, CASE("slow-member") "--interval 60");
    assert_cause(
        group, "slow-member",
        "{'member': 'consumer-orders-1-47715c45-fb0a-41e3-ac00-7b1be1830294', 'peer_rate': 300.0}");
    assert_near(cause_figure(group, "consume_rate"), 100.65, 1e-6);
    assert_near(json_number_value(json_object_get(group, "lag_s")), 132189 / 300.0, 1e-6);
    assert_covers(group, "{'throughput': null, 'problem': true}");
}

static void names_the_change_that_unstacks_partitions(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) classic = inspect_group(NULL, CASE("stacked") "--interval 60");
    assert_cause(classic, "stacked-partitions",
                 "{'produce_rate': 900.0, 'stopgap_members': 7.0, 'stopgap_rate': 550.0, "
                 "'advised_members': 12.0, 'advised_assignor': 'roundrobin'}");
    g_autoptr(json_t) kip848 = inspect_group(NULL, CASE("kip848-lopsided") "--interval 60");
    assert_cause(kip848, "stacked-partitions",
                 "{'setting': 'group.remote.assignor=range', 'advised_rate': 315.0}");
}

static void judges_each_set_of_members_apart(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) listeners = inspect_group(NULL, CASE("two-listeners") "--interval 60");
    assert_cause(listeners, "short-of-consumers",
                 "{'members': 6.0, 'least_members': 8.0, 'advised_members': 12.0}");
    assert_covers(listeners, "{'causes': [{'facts': {'topics': ['orders']}}]}");
    assert_null(find_finding(listeners, "uneven"));
    g_autoptr(json_t) apart = inspect_group(NULL, CASE("one-topic-each") "--interval 60");
    assert_cause(apart, "short-of-consumers", "{'topics': ['entries'], 'advised_members': 4.0}");
    assert_covers(apart, "{'member_sets': [{'topics': ['audit'], 'members': 1}, {'topics': "
                         "['entries'], 'members': 2}]}");
}

static void does_not_guess_from_one_snapshot(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) behind = inspect_group(NULL, CASE("one-snapshot"));
    assert_cause(behind, "unknown", "{'missing': 'second-snapshot'}");
    assert_null(find_finding(behind, "starved-partitions"));
    g_autoptr(json_t) starved = inspect_group(NULL, CASE("starved-partitions"));
    assert_cause(starved, "unknown", "{}");
    assert_finding(starved, "starved-partitions", "{'members': 3.0}");
}

static void offers_only_what_the_group_can_use(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][4] = {
        {CASE("kafka-go"), "{'client': 'kafka-go', 'assignors': {'range': {'fits': 'yes'}}}",
         "sticky", "uniform"},
        {CASE("franz-go-kip848"), "{'client': 'franz-go', 'protocol': 'consumer'}", "sticky",
         "roundrobin"},
        {CASE("mid-migration"), "{'protocol': 'consumer'}", "sticky", "roundrobin"},
        {CASE("streams"), "{'client': 'Kafka Streams', 'cause': 'healthy'}", "sticky",
         "roundrobin"},
        {CASE("static-unowned"), "{'problem': true}", "restart one", "uniform"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(NULL, CASES[c][0]);
        assert_covers(group, CASES[c][1]);
        g_autoptr(Finished) run = run_tool(NULL, "inspect %s", CASES[c][0]);
        assert_lacks(run->out, CASES[c][2]);
        assert_lacks(run->out, CASES[c][3]);
    }
}

/* Four partitions, two on each of two members, 100 s apart. */
typedef struct {
    int lag[4];
    int produced[4];
    int consumed[4];
    const char *cause;
    const char *facts;
    const char *problems;
    const char *throughput;
} Scenario;

static json_t *inspect_scenario(const Scenario *scenario, const char *client)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int seconds = 0; seconds <= 100; seconds += 100) {
        g_string_append(text, OFFSETS_HEADER);
        for (int p = 0; p < 4; p++) {
            int committed = 100000 + seconds * scenario->consumed[p];
            int end = 100000 + scenario->lag[p] + seconds * scenario->produced[p];
            g_string_append_printf(text, "g t %d %d %d %d m%d" UUID " /192.0.2.%d %s\n", p,
                                   committed, end, end - committed, p / 2, p / 2, client);
        }
    }
    return inspect_group(text->str, "- --interval 100");
}

static void tells_the_causes_apart(G_GNUC_UNUSED void **state)
{
    /* clang-format off */
    static const Scenario SCENARIOS[] = {
        {{9, 9, 9, 9}, {50, 50, 50, 50}, {50, 50, 50, 50}, "healthy", "{'lag': 36.0}", "", "null"},
        {{20000, 0, 0, 0}, {9000, 50, 50, 50}, {8990, 50, 50, 50}, "healthy", "{}", "", "null"},
        /* Commits every 30 s. */
        {{1400, 1400, 900, 900}, {50, 50, 50, 50}, {50, 50, 51, 51}, "healthy", "{}", "", "null"},
        {{0, 0, 0, 0}, {50, 50, 50, 50}, {35, 35, 40, 40}, "unknown", "{'backlog_is_new': true}", "", "80.0"},
        {{900, 900, 900, 900}, {50, 50, 50, 50}, {35, 35, 40, 40}, "short-of-consumers", "{'advised_members': 4.0}", "lag-everywhere ", "80.0"},
        {{9000, 9000, 9000, 9000}, {50, 50, 50, 50}, {60, 60, 60, 60}, "draining", "{'clears_in_s': 800.0}", "", "120.0"},
        {{90000, 90000, 90000, 90000}, {50, 50, 50, 50}, {60, 60, 60, 60}, "draining", "{'clears_in_s': 8900.0}", "lag-everywhere ", "120.0"},
        {{9, 9, 9, 9}, {50, 50, 50, 50}, {0, 0, 0, 0}, "unknown", "{'missing': 'longer-interval'}", "", "null"},
        {{9000, 9000, 9000, 9000}, {50, 50, 50, 50}, {0, 0, 0, 0}, "stalled", "{'partitions': 4.0}", "lag-everywhere stalled ", "null"},
        {{9, 9, 9, 9}, {50, 50, 50, 50}, {0, 0, 50, 50}, "stalled", "{'member': 'm0" UUID "'}", "lag-on-one-member stalled ", "null"},
        {{40, 0, 0, 0}, {0, 1, 1, 1}, {0, 1, 1, 1}, "stalled", "{'partitions': 1.0}", "lag-on-one-partition stalled ", "null"},
        {{0, 0, 0, 0}, {50, 50, 50, 50}, {0, 50, 50, 50}, "stalled", "{'partitions': 1.0}", "lag-on-one-partition stalled ", "null"},
        {{0, 0, 0, 0}, {50, 50, 50, 50}, {0, 0, 0, 0}, "unknown", "{'missing': 'longer-interval'}", "", "null"},
        /* Five records alone may be an aborted transaction, but not with more behind them. */
        {{5, 0, 0, 0}, {0, 1, 1, 1}, {0, 1, 1, 1}, "healthy", "{'untouched_partitions': 1.0}", "", "null"},
        {{2, 2, 2, 2}, {0, 0, 0, 0}, {0, 0, 0, 0}, "healthy", "{'untouched_partitions': 0.0}", "", "null"},
        {{9000, 9000, 9000, 9000}, {5, 5, 5, 5}, {0, 60, 30, 30}, "draining", "{'untouched_partitions': 1.0}", "", "60.0"},
        /* Each member is still on one long fetch, and so is not stalled on the other partition. */
        {{9000, 9000, 9000, 9000}, {50, 50, 50, 50}, {80, 0, 0, 80}, "short-of-consumers", "{'backlog_is_new': false}", "lag-everywhere ", "80.0"},
        {{2000, 2000, 0, 0}, {60, 70, 10, 10}, {50, 50, 10, 10}, "stacked-partitions", "{'stopgap_assignor': 'roundrobin', 'stopgap_rate': 80.0, 'advised_assignor': 'range', 'advised_members': 4.0}", "lag-on-one-member ", "100.0"},
        {{9000, 0, 9000, 0}, {50, 50, 50, 50}, {50, 50, 50, 50}, "unknown", "{'missing': 'longer-interval'}", "lag-on-some-partitions starved-partitions ", "100.0"},
        {{9000, 0, 9000, 0}, {500, 5, 500, 5}, {95, 5, 95, 5}, "hot-partition", "{'produce_rate': 500.0}", "hot-partition ", "100.0"},
        {{9000, 9000, 9000, 9000}, {130, 130, 130, 130}, {50, 50, 50, 50}, "too-few-partitions", "{'advised_partitions': 12.0, 'advised_members': 12.0}", "lag-everywhere ", "100.0"},
        {{0, 0, 0, 0}, {50, 50, 50, 50}, {50, 50, 50, -10}, "offsets-reset", "{'rewound_records': 1000.0}", "lag-on-one-partition commit-went-backwards ", "null"},
    };
    /* clang-format on */
    for (size_t s = 0; s < G_N_ELEMENTS(SCENARIOS); s++) {
        const Scenario *scenario = &SCENARIOS[s];
        g_autoptr(json_t) group = inspect_scenario(scenario, "app");
        assert_cause(group, scenario->cause, scenario->facts);
        assert_problems(group, scenario->problems);
        g_autofree char *expected = g_strdup_printf("{'throughput': %s}", scenario->throughput);
        assert_covers(group, expected);
    }
}

static void fits_the_remedy_to_the_client(G_GNUC_UNUSED void **state)
{
    const Scenario stacked = {
        .lag = {9000, 9000}, .produced = {60, 70, 10, 10}, .consumed = {50, 50, 10, 10}};
    g_autoptr(json_t) librdkafka = inspect_scenario(&stacked, "rdkafka");
    assert_cause(librdkafka, "stacked-partitions",
                 "{'stopgap_setting': 'partition.assignment.strategy=roundrobin'}");
    g_autoptr(json_t) streams = inspect_scenario(&stacked, "app-StreamThread-1-consumer");
    assert_cause(streams, "stacked-partitions", "{'advised_members': 4.0}");
    assert_null(json_object_get(json_object_get(first_cause(streams), "facts"), "setting"));

    const Scenario trailing = {
        .lag = {250, 250, 2500, 2500}, .produced = {50, 50, 50, 50}, .consumed = {25, 25, 70, 70}};
    g_autoptr(json_t) connect = inspect_scenario(&trailing, "connector-consumer-sink-0");
    assert_cause(connect, "healthy", "{}");
}

static void does_not_dismiss_a_small_lag_that_grows(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) growing = inspect_scenario(
        &(Scenario){.produced = {50, 50, 50, 50}, .consumed = {46, 46, 46, 46}}, "app");
    assert_finding(growing, "lag-low", "{'grew': true}");
    g_autoptr(json_t) steady = inspect_scenario(
        &(Scenario){.produced = {50, 50, 50, 50}, .consumed = {50, 50, 50, 50}}, "app");
    assert_finding(steady, "lag-low", "{'grew': false}");
}

#define EMPTY "Consumer group 'g' has no active members.\n" OFFSETS_HEADER

static void judges_groups_without_members_or_commits(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        {EMPTY "g t 0 5 900 895 - - -\n", "-", "{'cause': 'no-members', 'problem': true}"},
        {EMPTY "g t 0 5 5 0 - - -\n", "-", "{'cause': 'no-members', 'problem': false}"},
        {EMPTY "g t 0 5 9 4 - - -\n" EMPTY "g t 0 900 903 3 - - -\n", "- --interval 60",
         "{'cause': 'healthy'}"},
        {OFFSETS_HEADER "g t 0 5 9 4 a /h a\n" EMPTY "g t 0 400 903 503 - - -\n", "- --interval 60",
         "{'cause': 'no-members', 'problem': true}"},
        {OFFSETS_HEADER "g t 0 5 9 4 a /h a\n" OFFSETS_HEADER "g t 0 400 903 503 - - -\n",
         "- --interval 60", "{'causes': [{'facts': {'missing': 'state'}}]}"},
        {OFFSETS_HEADER "g t 0 - 0 - a /h a\n", "-", "{'cause': 'healthy'}"},
        {OFFSETS_HEADER "g t 0 - 70 - a /h a\n", "-", "{'cause': 'unknown', 'problem': false}"},
        {OFFSETS_HEADER "g t 0 5 9000 8995 - - -\n", "-", "{'cause': 'unknown', 'problem': true}"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(CASES[c][0], CASES[c][1]);
        assert_covers(group, CASES[c][2]);
    }
}

#define FLEET                                                                                      \
    OFFSETS_HEADER "a-uneven t 0 5 5 0 a /h a\na-uneven t 1 5 5 0 a /h a\n"                        \
                   "a-uneven t 2 5 5 0 a /h a\na-uneven t 3 5 5 0 b /h b\n"                        \
                   "b-behind u 0 5 9005 9000 a /h a\n=<c> v 0 5 90005 90000 a /h a\n"

static void ranks_a_fleet_and_details_only_its_troubles(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run = run_tool(FLEET, "inspect -");
    assert_int_equal(run->status, 0);
    assert_true(g_regex_match_simple(
        "^group +cause .*\n=<c> +unknown +yes .*\nb-behind .*\na-uneven +healthy +no ", run->out, 0,
        0));
    assert_contains(run->out, "Group b-behind");
    assert_lacks(run->out, "Group a-uneven");

    assert_exit(run_tool(FLEET, "inspect - --check"), 1, "2 groups");
    assert_exit(run_tool(FLEET, "inspect - --check --group a-uneven"), 0, NULL);
}

static void writes_a_page_a_csv_and_charts(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) run = run_tool(FLEET, "inspect - -o fleet --json --check");
    assert_int_equal(run->status, 1);
    g_autoptr(json_t) document = json_loads(run->out, 0, NULL);
    assert_non_null(document);
    g_autofree char *csv = read_text("fleet/groups.csv");
    assert_true(g_regex_match_simple(
        "^group,cause,problem,.*\\R'=<c>,unknown,1,,1,90000,.*\\Rb-behind,.*\\Ra-uneven,healthy,0,",
        csv, 0, 0));
    g_autofree char *page = read_text("fleet/report.html");
    assert_contains(page, "=&lt;c&gt;");
    assert_lacks(page, "<c>");
    assert_true(file_exists("fleet/charts/b-behind-members.gp"));
    assert_false(file_exists("fleet/charts/a-uneven-members.gp"));
}

static void a_speed_up_covers_all_that_the_member_holds(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_scenario(&(Scenario){.lag = {9000, 9000},
                                                           .produced = {300, 60, 40, 40},
                                                           .consumed = {80, 20, 40, 40}},
                                               "app");
    assert_cause(group, "hot-partition", "{'speed_up': 3.8}");
}

static void grows_every_topic_that_is_short_of_partitions(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(
        OFFSETS_HEADER "g a 0 0 9000 9000 m /m m\ng b 0 0 9000 9000 m /m m\n" OFFSETS_HEADER
                       "g a 0 5000 22000 17000 m /m m\ng b 0 5000 21000 16000 m /m m\n",
        "- --interval 100");
    assert_cause(group, "too-few-partitions",
                 "{'advised_members': 4.0, 'advised_rate': 65.0, 'speed_up': 2.7}");
}

static void tries_more_members_on_a_slow_drain(G_GNUC_UNUSED void **state)
{
    const Scenario slow = {.lag = {90000, 90000, 90000, 90000},
                           .produced = {50, 50, 50, 50},
                           .consumed = {60, 60, 60, 60}};
    g_autoptr(json_t) group = inspect_scenario(&slow, "connector-consumer-sink-0");
    assert_cause(group, "draining", "{'advised_members': 4.0}");
    assert_near(cause_figure(group, "advised_clears_in_s"), 89000 / 70.0, 0.01);
    assert_contains(json_string_value(json_object_get(first_cause(group), "remedy")),
                    "tasks.max=4");
}

static void gives_the_count_that_just_misses_the_target_first(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int seconds = 0; seconds <= 100; seconds += 100) {
        g_string_append(text, OFFSETS_HEADER);
        for (int p = 0; p < 4; p++) {
            g_string_append_printf(text, "g t %d %d %d %d m /m m\n", p, 25 * seconds,
                                   9000 + 36 * seconds, 9000 + 11 * seconds);
        }
    }
    g_autoptr(json_t) group = inspect_group(text->str, "- --interval 100");
    assert_cause(group, "short-of-consumers",
                 "{'stopgap_members': 2.0, 'stopgap_rate': 72.0, 'advised_members': 4.0}");
}

/* A row of group g, held by member `m`, with its committed offset and its log's end. */
#define HELD(topic, partition, m, committed, end)                                                  \
    topic " " #partition " " #committed " " #end " m" #m UUID " /192.0.2." #m " app\n"
#define SNAPSHOT "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET CONSUMER-ID HOST CLIENT-ID\n"

static void judges_quiet_topics_by_the_wait(G_GNUC_UNUSED void **state)
{
    /* clang-format off */
    static const char *const CASES[][3] = {
        {SNAPSHOT HELD("t", 0, 1, 100, 105) SNAPSHOT HELD("t", 0, 1, 100, 108), "stalled", "{'lag': 8.0}"},
        {SNAPSHOT HELD("t", 0, 1, 100, 101) SNAPSHOT HELD("t", 0, 1, 100, 102), "healthy", "{}"},
        {SNAPSHOT HELD("t", 0, 1, 100, 140) HELD("t", 1, 1, 100, 140)
         SNAPSHOT HELD("t", 0, 1, 112, 160) HELD("t", 1, 1, 112, 160), "short-of-consumers", "{'stopgap_members': 2.0}"},
        {SNAPSHOT HELD("t", 0, 1, 0, 30) HELD("t", 1, 1, 0, 30) HELD("t", 2, 2, 0, 0)
         SNAPSHOT HELD("t", 0, 1, 30, 90) HELD("t", 1, 1, 30, 90) HELD("t", 2, 2, 120, 120), "slow-member", "{'peer_rate': 2.0}"},
        {SNAPSHOT HELD("t", 0, 1, 100, 140) SNAPSHOT HELD("t", 0, 1, 102, 144), "unknown", "{'missing': 'longer-interval'}"},
    };
    /* clang-format on */
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(CASES[c][0], "- --interval 60");
        assert_cause(group, CASES[c][1], CASES[c][2]);
    }
}

static void does_not_call_a_group_healthy_whose_lag_is_hidden(G_GNUC_UNUSED void **state)
{
    /* clang-format off */
    static const char *const CASES[][2] = {
        {SNAPSHOT HELD("t", 0, 1, 0, 0) HELD("t", 1, 1, 5, 5)
         SNAPSHOT HELD("t", 0, 1, 600, 600) HELD("t", 1, 1, 5, -), "{'missing': 'log-ends'}"},
        /* The backlog that can be seen is draining. */
        {SNAPSHOT HELD("t", 0, 1, 0, 9000) HELD("t", 1, 1, 5, -)
         SNAPSHOT HELD("t", 0, 1, 6000, 9600) HELD("t", 1, 1, 5, -), "{'missing': 'log-ends'}"},
        {SNAPSHOT HELD("t", 0, 1, 0, 0) HELD("t", 1, 1, -, 500)
         SNAPSHOT HELD("t", 0, 1, 600, 600) HELD("t", 1, 1, -, 1100), "{'missing': 'commits'}"},
    };
    /* clang-format on */
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(CASES[c][0], "- --interval 60");
        assert_cause(group, "unknown", CASES[c][1]);
        assert_covers(group, "{'problem': true}");
    }
}

static void names_an_overload_beside_a_stall(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_scenario(&(Scenario){.lag = {9000, 9000, 9000, 9000},
                                                           .produced = {60, 60, 60, 60},
                                                           .consumed = {0, 0, 50, 50}},
                                               "app");
    assert_covers(group, "{'causes': [{'id': 'stalled'}, {'id': 'short-of-consumers'}]}");
}

static void finds_the_exact_count_for_a_large_group(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int seconds = 0; seconds <= 100; seconds += 100) {
        g_string_append(text, OFFSETS_HEADER);
        for (int p = 0; p < 600; p++) {
            g_string_append_printf(text, "g t %d %d %d %d m%03d /h%d m\n", p, 80 * seconds,
                                   9000 + 100 * seconds, 9000 + 20 * seconds, p / 6, p / 6);
        }
    }
    g_autoptr(json_t) group = inspect_group(text->str, "- --interval 100");
    assert_cause(group, "short-of-consumers", "{'advised_members': 200.0, 'least_members': 150.0}");
}

static void sees_a_stall_that_began_after_the_first_snapshot(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group =
        inspect_group(SNAPSHOT HELD("t", 0, 1, 0, 50) SNAPSHOT HELD("t", 0, 1, 6000, 6050)
                          SNAPSHOT HELD("t", 0, 1, 6000, 12050),
                      "- --interval 3m");
    assert_cause(group, "stalled", "{'lag': 6050.0}");
    assert_contains(json_string_value(json_object_get(first_cause(group), "evidence")), "in 3 min");
}

static void sees_a_small_topic_fall_behind_beside_a_large_one(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group =
        inspect_group(SNAPSHOT HELD("big", 0, 1, 0, 0) HELD("small", 0, 1, 0, 5000)
                          SNAPSHOT HELD("big", 0, 1, 60000, 60000) HELD("small", 0, 1, 300, 5600),
                      "- --interval 60");
    assert_cause(group, "short-of-consumers", "{}");
    assert_contains(json_string_value(json_object_get(first_cause(group), "evidence")),
                    "lag only on small");
    assert_true(isnan(cause_figure(group, "clears_in_s")));
}

static void offers_headroom_with_a_tight_placement(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) tight = inspect_scenario(&(Scenario){.lag = {9000, 9000},
                                                           .produced = {60, 70, 20, 20},
                                                           .consumed = {50, 50, 20, 20}},
                                               "app");
    assert_cause(tight, "stacked-partitions",
                 "{'stopgap_members': 2.0, 'stopgap_rate': 90.0, 'advised_members': 4.0}");
    g_autoptr(json_t) by_load = inspect_scenario(
        &(Scenario){.lag = {9000, 9000}, .produced = {70, 40, 40, 5}, .consumed = {60, 40, 40, 5}},
        "app");
    assert_cause(by_load, "stacked-partitions", "{'advised_members': 4.0}");
    assert_near(cause_figure(by_load, "weighted_load"), 0.8, 1e-6);
}

/* Two members hold two partitions each, and the group reports its assignor. */
static json_t *inspect_with_strategy(const char *strategy, const int owners[4], const int rates[4])
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int seconds = 0; seconds <= 100; seconds += 100) {
        g_string_append(text, OFFSETS_HEADER);
        for (int p = 0; p < 4; p++) {
            int committed = seconds * MIN(rates[p], 50);
            int end = seconds * rates[p] + (rates[p] > 50 ? 9000 : 0);
            g_string_append_printf(text, "g t %d %d %d %d m%d" UUID " /192.0.2.%d app\n", p,
                                   committed, end, end - committed, owners[p], owners[p]);
        }
    }
    g_string_append_printf(text,
                           "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\n"
                           "g b:1 (0) %s Stable 2\n",
                           strategy);
    return inspect_group(text->str, "- --interval 100");
}

/* A fresh start would part the two busy partitions, so the model alone finds nothing wrong. */
static void does_not_leave_a_sticky_group_as_it_is(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group =
        inspect_with_strategy("cooperative-sticky", (int[]){0, 0, 1, 1}, (int[]){60, 60, 5, 5});
    assert_cause(group, "stacked-partitions",
                 "{'advised_assignor': 'roundrobin', 'advised_members': 2.0}");
}

static void gives_the_reversible_way_before_any_growth(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_scenario(&(Scenario){.lag = {9000, 9000, 9000, 9000},
                                                           .produced = {80, 80, 80, 80},
                                                           .consumed = {50, 50, 50, 50}},
                                               "app");
    assert_cause(group, "short-of-consumers",
                 "{'stopgap_members': 4.0, 'advised_members': 6.0, 'advised_partitions': 6.0}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blames_a_slow_member_and_not_the_topic),
        cmocka_unit_test(names_the_change_that_unstacks_partitions),
        cmocka_unit_test(judges_each_set_of_members_apart),
        cmocka_unit_test(does_not_guess_from_one_snapshot),
        cmocka_unit_test(offers_only_what_the_group_can_use),
        cmocka_unit_test(tells_the_causes_apart),
        cmocka_unit_test(fits_the_remedy_to_the_client),
        cmocka_unit_test(does_not_dismiss_a_small_lag_that_grows),
        cmocka_unit_test(judges_groups_without_members_or_commits),
        cmocka_unit_test(ranks_a_fleet_and_details_only_its_troubles),
        cmocka_unit_test(judges_quiet_topics_by_the_wait),
        cmocka_unit_test(does_not_call_a_group_healthy_whose_lag_is_hidden),
        cmocka_unit_test(names_an_overload_beside_a_stall),
        cmocka_unit_test(finds_the_exact_count_for_a_large_group),
        cmocka_unit_test(sees_a_stall_that_began_after_the_first_snapshot),
        cmocka_unit_test(sees_a_small_topic_fall_behind_beside_a_large_one),
        cmocka_unit_test(does_not_leave_a_sticky_group_as_it_is),
        cmocka_unit_test(gives_the_reversible_way_before_any_growth),
        cmocka_unit_test(offers_headroom_with_a_tight_placement),
        scratch_test(writes_a_page_a_csv_and_charts),
        scratch_test(a_speed_up_covers_all_that_the_member_holds),
        scratch_test(grows_every_topic_that_is_short_of_partitions),
        scratch_test(tries_more_members_on_a_slow_drain),
        scratch_test(gives_the_count_that_just_misses_the_target_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
