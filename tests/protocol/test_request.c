#include "protocol/request.h"
#include "support/harness.h"

/* The JSON in this file has ' for ". */
static Request *parse(const char *text, GError **error)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return request_parse(json, strlen(json), error);
}

static void assert_refused(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(parse(text, &error));
    assert_int_equal(error->code, FAULT_INPUT);
    assert_contains(error->message, message);
}

static void assert_topics_refused(const char *topics, const char *message)
{
    g_autofree char *text = g_strdup_printf(
        "{'assignor': 'range', 'topics': [%s], 'subscriptions': [], 'members': []}", topics);
    assert_refused(text, message);
}

#define ONE_TOPIC "'topics': [{'name': 'x', 'partitions': 2}], "

static void assert_members_refused(const char *members, const char *message)
{
    g_autofree char *text = g_strdup_printf(
        "{'assignor': 'sticky', " ONE_TOPIC "'subscriptions': [[0]], 'members': [%s]}", members);
    assert_refused(text, message);
}

static void reads_every_field(G_GNUC_UNUSED void **state)
{
    g_autoptr(Request) request = parse("{'assignor': 'StickyAssignor', 'repeat': 3, 'note': {}, "
                                       "'topics': [{'name': 'x', 'partitions': 1}, "
                                       "{'name': 'é', 'partitions': 2, 'racks': [['b', 'a', 'b'], "
                                       "['a', 'b']]}], 'subscriptions': [[], [1, 0, 1]], "
                                       "'members': [{'id': 'A', 'instance': 'pod', 'rack': 'a', "
                                       "'subscription': 1, 'generation': 4, 'owned': [2, 1, 2]}, "
                                       "{'id': 'B', 'generation': 5, 'owned': [2]}]}",
                                       NULL);
    const AbGroup *group = &request->group;
    assert_string_equal(request->assignor->name, "sticky");
    assert_int_equal(request->repeat, 3);
    assert_string_equal(group->topics[1].name, "é");
    assert_int_equal(group->topics[1].first, 1);
    assert_int_equal(group->subscriptions[1].count, 2);
    assert_true(ab_subscribes(group, 0, 0) && ab_subscribes(group, 0, 1) &&
                !ab_subscribes(group, 1, 0));
    assert_string_equal(group->members[0].instance, "pod");
    assert_string_equal(group->rack_names[group->members[0].rack], "a");
    assert_int_equal(group->rack_count, 2);
    assert_int_equal(group->rack_sets[group->replicas[0]].count, 0);
    assert_int_equal(group->rack_sets[group->replicas[1]].count, 2);
    assert_int_equal(group->replicas[1], group->replicas[2]);
    assert_memory_equal(group->claimant, ((int32_t[]){AB_NOBODY, 0, 1}), 3 * sizeof(int32_t));
    assert_int_equal(group->losing_claim_count, 1);
    assert_memory_equal(group->losing_claims, (&(AbClaim){2, 0}), sizeof(AbClaim));
}

static void missing_and_null_fields_take_their_defaults(G_GNUC_UNUSED void **state)
{
    g_autoptr(Request) request =
        parse("{'assignor': 'range', " ONE_TOPIC "'subscriptions': [[0]], 'members': [{'id': 'A'}, "
              "{'id': 'B', 'instance': null, 'rack': null, 'subscription': null, 'generation': "
              "null, 'owned': null}]}",
              NULL);
    assert_int_equal(request->repeat, 1);
    assert_null(request->group.replicas);
    for (int32_t m = 0; m < 2; m++) {
        const AbMember *member = &request->group.members[m];
        assert_null(member->instance);
        assert_int_equal(member->rack, AB_NO_RACK);
        assert_int_equal(member->subscription, 0);
        assert_int_equal(member->generation, AB_NO_GENERATION);
    }
}

static void refuses_bad_requests(G_GNUC_UNUSED void **state)
{
    assert_refused("{'assignor': ", "not JSON at byte 13");
    assert_refused("{'assignor': 'range', 'assignor': 'sticky'}", "duplicate object key");
    assert_refused("[]", "the request: expected an object, not a list");
    assert_refused("{}", "assignor: missing; expected a string");
    assert_refused("{'assignor': 'stiky'}", "did you mean \"sticky\"?");
    assert_refused("{'assignor': 'range', 'repeat': 0}", "repeat: expected a whole number from 1");
    assert_refused("{'assignor': 'range', 'repeat': 1e12}", "to 1000000, not 1000000000000");
    assert_refused("{'assignor': 'range', 'topics': {}}", "topics: expected a list, not an object");
    assert_refused("{'assignor': 'range', " ONE_TOPIC "'subscriptions': [[0], [1]]}",
                   "subscriptions[1][0]: expected a whole number from 0 to 0, not 1");
    assert_refused("{'assignor': 'range', 'topics': [], 'subscriptions': [[0]]}",
                   "subscriptions[0][0]: 0 refers to nothing");
    assert_refused("{'assignor': 'range', " ONE_TOPIC
                   "'subscriptions': [], 'members': [{'id': 'A'}]}",
                   "members[0].subscription: ");
}

static void refuses_bad_topics(G_GNUC_UNUSED void **state)
{
    assert_topics_refused("'x'", "topics[0]: expected an object, not a string");
    assert_topics_refused("{'name': 'x', 'partitions': '2'}",
                          "topics[0].partitions: expected a whole number, not a string");
    assert_topics_refused("{'name': 'x', 'partitions': -1}", "from 0 to 10000000, not -1");
    assert_topics_refused("{'name': 'x', 'partitions': 1.5}", "not 1.5");
    assert_topics_refused("{'name': 'x', 'partitions': 4294967298}", "not 4294967298");
    assert_topics_refused("{'name': 'x', 'partitions': 1}, {'name': 'x'}",
                          "topics[1].name: \"x\" is given twice");
    assert_topics_refused("{'name': 'x', 'partitions': 1}, {'name': 'y', 'partitions': 10000000}",
                          "topics[1].partitions: a group can have at most");
    assert_topics_refused("{'name': 'x', 'partitions': 2, 'racks': [['a']]}",
                          "topics[0].racks: expected a list per partition: 2, not 1");
    assert_topics_refused("{'name': 'x', 'partitions': 1, 'racks': [[1]]}",
                          "topics[0].racks[0][0]: expected a string");
}

static void refuses_bad_members(G_GNUC_UNUSED void **state)
{
    assert_members_refused("{}", "members[0].id: missing");
    assert_members_refused("{'id': 'A'}, {'id': 'A'}", "members[1].id: \"A\" is given twice");
    assert_members_refused("{'id': 'A', 'instance': 'p'}, {'id': 'B', 'instance': 'p'}",
                           "members[1].instance: \"p\" is given twice");
    assert_members_refused("{'id': 'A', 'rack': 1}", "members[0].rack: expected a string");
    assert_members_refused("{'id': 'A', 'subscription': 1}", "members[0].subscription: ");
    assert_members_refused("{'id': 'A', 'generation': -2}", "members[0].generation: ");
    assert_members_refused("{'id': 'A', 'owned': [0, 2]}", "members[0].owned[1]: ");
    assert_members_refused("{'id': 'A', 'generation': 1, 'owned': [1]}, {'id': 'B', 'generation': "
                           "2, 'owned': [1]}, {'id': 'C', 'generation': 1, 'owned': [1]}",
                           "members[2].owned: members[0] also owns partition 1 in generation 1");
    assert_refused("{'assignor': 'uniform', " ONE_TOPIC
                   "'subscriptions': [[0]], 'members': [{'id': 'A', 'generation': 2, 'owned': "
                   "[1]}, {'id': 'B', 'owned': [1]}]}",
                   "members[1].owned: members[0] also owns partition 1, but uniform");
}

static void refuses_what_is_too_large(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) many = g_string_new("0");
    for (int i = 0; i < MAX(AB_MAX_MEMBERS, AB_MAX_TOPICS); i++) {
        g_string_append(many, ",0");
    }
    assert_topics_refused(many->str, "topics: expected at most 100000 entries");
    assert_members_refused(many->str, "members: expected at most 100000 entries");

    g_string_assign(many, "{'id': 'A', 'rack': 'a'}");
    for (int i = 0; i < REQUEST_MAX_RACKS; i++) {
        g_string_append_printf(many, ", {'id': '%d', 'rack': '%d'}", i, i);
    }
    assert_members_refused(many->str, "members[10000].rack: a request can name at most");
}

static void writes_answers(G_GNUC_UNUSED void **state)
{
    AbGroup group = {.member_count = 3, .partition_count = 4};
    g_autofree char *answer =
        answer_assignment(&group, (int32_t[]){2, AB_NOBODY, 0, 2},
                          (Measurements){2, .nanos = (int64_t[]){7, 5000000000}});
    assert_string_equal(answer, "{\"assignment\":[[2],[],[0,3]],\"nanos\":[7,5000000000]}");
    g_autofree char *error = answer_error("\"a\"\n\xFF");
    assert_string_equal(error, "{\"error\":\"\\\"a\\\"\\n\uFFFD\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_field),
        cmocka_unit_test(missing_and_null_fields_take_their_defaults),
        cmocka_unit_test(refuses_bad_requests),
        cmocka_unit_test(refuses_bad_topics),
        cmocka_unit_test(refuses_bad_members),
        cmocka_unit_test(refuses_what_is_too_large),
        cmocka_unit_test(writes_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
