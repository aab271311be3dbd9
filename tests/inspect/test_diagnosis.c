#include "inspect/diagnosing.h"

static void knows_range_by_its_signature(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(NULL, SAMPLE("offsets-3x-range-663"));
    assert_problems(group, "");
    assert_finding(group, "range-signature",
                   "{'most': 6.0, 'fewest': 3.0, 'alternative': 'roundrobin'}");
    assert_covers(group, "{'assignors': {'range': {'fits': 'yes'}, 'server-range': {'fits': 'no'},"
                         "'sticky': {'fits': 'no', 'partitions_per_member': [5, 5, 5]}}}");
    assert_null(find_finding(group, "other-client"));
    assert_finding(group, "possible-assignors", "{'assignors': ['range']}");

    g_autoptr(json_t) otherwise =
        inspect_group("GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\n"
                      "checkout-svc b:9092 (1) custom Stable 3\n",
                      SAMPLE("offsets-3x-range-663") "-");
    assert_finding(otherwise, "uneven", "{'gap': 3.0}");
    assert_null(find_finding(otherwise, "range-signature"));
}

static void joins_offsets_and_members(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) alone = inspect_group(NULL, SAMPLE("offsets-3x-idle-pair"));
    assert_finding(alone, "idle-members-hidden", "{'members': 4.0}");
    g_autoptr(json_t) both =
        inspect_group(NULL, SAMPLE("offsets-3x-idle-pair") SAMPLE("members-3x-idle-pair"));
    g_autoptr(json_t) reversed =
        inspect_group(NULL, SAMPLE("members-3x-idle-pair") SAMPLE("offsets-3x-idle-pair"));
    assert_covers(both, "{'members': 8, 'idle_members': 4, 'total_lag': 3041}");
    assert_finding(both, "idle-members", "{'idle_members': 4.0, 'alternative': 'roundrobin'}");
    assert_finding(both, "range-signature", "{'fewest': 0.0}");
    assert_null(find_finding(both, "idle-members-hidden"));
    assert_true(json_equal(both, reversed));

    g_autoptr(json_t) stale = inspect_group(
        "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\nnotifier a" UUID " /192.0.2.1 a 9\n",
        SAMPLE("offsets-3x-idle-pair") "-");
    assert_finding(stale, "tables-disagree", "{}");
    assert_covers(stale, "{'members': 4, 'idle_members': null}");
}

static void joins_states_and_topics(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(
        NULL, SAMPLE("state-3x-and-4x") SAMPLE("topics-describe-3x-and-4x") "--group checkout-svc");
    assert_covers(group, "{'members': 3, 'topics': {'orders': 5, 'payments': 5, 'refunds': 5},"
                         "'assignors': {'range': {'partitions_per_member': [6, 6, 3]}}}");
    g_autoptr(json_t) unrelated =
        inspect_group(NULL, SAMPLE("members-3x-idle-pair") SAMPLE("topics-describe-3x-and-4x"));
    assert_covers(unrelated, "{'topics': null}");
    g_autoptr(json_t) grown =
        inspect_group("Topic: orders PartitionCount: 8\n", SAMPLE("offsets-3x-range-663") "-");
    assert_finding(grown, "unowned-partitions", "{'partitions': 3.0, 'without_a_row': 3.0}");
    g_autoptr(json_t) named =
        inspect_group(NULL, SAMPLE("offsets-1x-nogroup-runtogether") "--group payments");
    assert_covers(named, "{'group': 'payments', 'coordinator_partition': 13}");
    assert_finding(named, "idle-members", "{'idle_members': 1.0}");
}

static void tells_groups_apart(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) groups =
        inspect_groups(NULL, SAMPLE("offsets-3x-all-groups") SAMPLE("members-verbose-4x"));
    assert_problems(json_array_get(groups, 0), "rebalancing lopsided-topic ");
    assert_problems(json_array_get(groups, 1), "no-members ");
    assert_problems(json_array_get(groups, 2), "unowned-topics ");
    assert_problems(json_array_get(groups, 3), "rebalancing ");
    assert_finding(json_array_get(groups, 2), "shared-coordinator",
                   "{'partition': 9.0, 'groups': 2.0}");
    assert_null(find_finding(json_array_get(groups, 1), "shared-coordinator"));
    g_autoptr(json_t) rpk =
        inspect_group(NULL, SAMPLE("rpk-group-describe") "--group media-resizer");
    assert_covers(rpk, "{'coordinator_partition': 7}");
}

static void finds_the_lagging_member(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(NULL, SAMPLE("offsets-3x-lag-one-member-crlf-noise"));
    assert_problems(group, "lag-on-one-member ");
    assert_cause(group, "unknown", "{'missing': 'second-snapshot'}");
    json_t *facts = json_object_get(find_finding(group, "lag-on-one-member"), "facts");
    assert_contains(json_string_value(json_object_get(facts, "member")), "indexer@indexer-2");
    assert_finding(group, "other-client", "{'client': 'kafka-go'}");
    assert_finding(group, "possible-assignors", "{'assignors': ['range']}");
}

static void finds_the_hot_partition(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group = inspect_group(NULL, RATES "--interval 60");
    assert_problems(group, "hot-partition ");
    assert_cause(group, "hot-partition",
                 "{'partition': 5.0, 'produce_rate': 1200.0, 'throughput': 800.0}");
    assert_covers(group, "{'throughput': 800.0, 'partition_list': [{'produce_rate': 100.0},"
                         "{'produce_rate': 110.0}, {'produce_rate': 95.0}, {'produce_rate': 105.0},"
                         "{'produce_rate': 90.0}, {'produce_rate': 1200.0, 'consume_rate': 710.0},"
                         "{'produce_rate': 100.0}, {'produce_rate': 100.0}]}");
    g_autoptr(json_t) untimed = inspect_group(NULL, RATES);
    assert_problems(untimed, "lag-on-one-partition ");
    assert_cause(untimed, "unknown", "{'missing': 'interval'}");
    assert_finding(untimed, "interval-needed", "{'snapshots': 2.0}");

    g_autoptr(json_t) reversed = inspect_group(
        NULL, SAMPLE("offsets-3x-rates-t60") SAMPLE("offsets-3x-rates-t0") "--interval 60");
    assert_cause(reversed, "unknown", "{'missing': 'order'}");
    assert_problems(reversed, "snapshots-reversed lag-on-one-partition log-end-went-backwards ");
    assert_refused(NULL,
                   SAMPLE("offsets-3x-rates-t60")
                       SAMPLE("offsets-3x-rates-t0") "--interval 60 --write-config -",
                   "name the older snapshot first");
    assert_covers(reversed, "{'produce_rate': null, 'throughput': null}");
}

static void takes_rates_from_end_offsets(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) group =
        inspect_group("t:0:0\nt:1:0\nt:0:10\nt:1:5\nt:0:60\nt:1:20\n", "- --interval 5");
    assert_covers(group, "{'produce_rate': 8.0, 'throughput': null}");
    assert_finding(group, "throughput-unknown", "{'at_least': null}");
}

static void judges_layouts(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        {"2 t(0,2)", "2 t(1,3)", "{'range': {'fits': 'no'}, 'roundrobin': {'fits': 'yes'}}"},
        {"2 t(2,3)", "2 t(0,1)",
         "{'range': {'fits': 'in-another-order'}, 'sticky': {'fits': 'yes'}}"},
        {"3 t(0,1,2)", "0 -", "{'range': {'fits': 'no'}, 'sticky': {'fits': 'no'}}"},
        {"4 t(0,1,2,3)", "1 u(0)", "{'range': {'fits': 'yes', 'partitions_per_member': [4, 1]}}"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autofree char *text =
            g_strdup_printf("CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\n"
                            "a" UUID " /h a %s\nb" UUID " /h b %s\n",
                            CASES[c][0], CASES[c][1]);
        g_autoptr(json_t) group = inspect_group(text, "-");
        assert_covers(json_object_get(group, "assignors"), CASES[c][2]);
        assert_null(find_finding(group, "range-signature"));
    }
}

static void prints_a_table_and_no_escapes(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) table = run_tool(NULL, "inspect " SAMPLE("offsets-3x-range-663"));
    assert_true(g_regex_match_simple("orders +payments +refunds +total +lag\n.*\n.*\n"
                                     "\\S+-d244a691 +192.0.2.21 +1 +1 +1 +3 +95\n",
                                     table->out, 0, 0));
    static const char *const ARGUMENTS[] = {"-", "- --json", "- --write-config -", "- --group x"};
    for (size_t a = 0; a < G_N_ELEMENTS(ARGUMENTS); a++) {
        g_autoptr(Finished) run =
            run_tool(OFFSETS_HEADER "g\033]0;x\a t\033c\xc2\x9b 0 0 5000 5000 m\033c /h\033c c\n",
                     "inspect %s", ARGUMENTS[a]);
        g_autofree char *all = g_strconcat(run->out, run->err, NULL);
        assert_contains(all, "]0;x");
        assert_null(strpbrk(all, "\033\a\x9b"));
    }
}

static void refuses_bad_usage(G_GNUC_UNUSED void **state)
{
    assert_refused(NULL, "", "inspect needs FILE");
    assert_refused(NULL, "missing.txt", "cannot read missing.txt");
    assert_refused(NULL, RATES "--interval 0", "--interval must be");
    assert_refused(NULL, RATES "--interval 1w", "--interval must be");
    assert_refused(NULL, RATES "--interval nan", "--interval must be");
    assert_refused(NULL, SAMPLE("offsets-3x-rates-t0") "--interval 60", "needs two snapshots");
    assert_refused(NULL, RATES "--group other", "the input has view-counter");
    assert_refused(NULL, SAMPLE("members-3x-idle-pair") "--write-config c.yaml",
                   "needs the group's topics");
    assert_false(file_exists("c.yaml"));
    write_text("in.txt", "t:0:1\n");
    assert_refused(NULL, "in.txt --write-config ./in.txt", "would overwrite the input");
    assert_refused(NULL, "in.txt --write-config .", "not a plain file");
    assert_refused(NULL, "in.txt ./in.txt --interval 60", "./in.txt is given twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knows_range_by_its_signature),
        cmocka_unit_test(joins_offsets_and_members),
        cmocka_unit_test(joins_states_and_topics),
        cmocka_unit_test(tells_groups_apart),
        cmocka_unit_test(finds_the_lagging_member),
        cmocka_unit_test(finds_the_hot_partition),
        cmocka_unit_test(takes_rates_from_end_offsets),
        cmocka_unit_test(judges_layouts),
        cmocka_unit_test(prints_a_table_and_no_escapes),
        scratch_test(refuses_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
