/* The worked examples above the assignors, and answers recorded from Kafka. */
#include <jansson.h>

#include "protocol/request.h"
#include "support/assigning.h"
#include "support/harness.h"

static Request *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    Request *request = request_parse(text, strlen(text), &error);
    if (!request) {
        fail_msg("%s", error->message);
    }
    return request;
}

/* `expected` has the id of each partition's owner, or "-". The JSON has ' for ". */
static void assert_assigns(const char *assignor, const char *fields, const char *expected)
{
    g_autofree char *text = g_strdup_printf("{'assignor': '%s', %s}", assignor, fields);
    g_autoptr(Request) request = parse(g_strdelimit(text, "'", '"'));
    g_autofree int32_t *owner = assign_unchecked(request->assignor, &request->group);
    g_autoptr(GString) owners = g_string_new(NULL);
    for (int32_t p = 0; p < request->group.partition_count; p++) {
        g_string_append(owners, owner[p] == AB_NOBODY ? "-" : request->group.members[owner[p]].id);
    }
    assert_string_equal(owners->str, expected);
}

#define TWO_TOPICS(size)                                                                           \
    "'topics': [{'name': 'x', 'partitions': " #size "}, {'name': 'y', 'partitions': " #size "}], "

static void ranges_and_rounds(G_GNUC_UNUSED void **state)
{
    const char *group = TWO_TOPICS(
        5) "'subscriptions': [[0, 1]], 'members': [{'id': 'C'}, {'id': 'A'}, {'id': 'B'}]";
    assert_assigns("range", group, "AABBCAABBC");
    assert_assigns("server-range", group, "AABBCAABBC");
    assert_assigns("roundrobin", group, "ABCABCABCA");
}

static void static_members_come_first_by_instance_id(G_GNUC_UNUSED void **state)
{
    assert_assigns(
        "range",
        TWO_TOPICS(3) "'subscriptions': [[0]], 'members': [{'id': 'A'}, "
                      "{'id': 'B', 'instance': 'pod-2'}, {'id': 'C', 'instance': 'pod-10'}]",
        "CBA---");
}

static void only_the_client_range_follows_racks(G_GNUC_UNUSED void **state)
{
    const char *group =
        "'topics': [{'name': 'x', 'partitions': 4, 'racks': [['b'], ['a'], ['a'], ['b']]}], "
        "'subscriptions': [[0]], 'members': [{'id': 'A', 'rack': 'a'}, {'id': 'B', 'rack': 'b'}]";
    assert_assigns("range", group, "BAAB");
    assert_assigns("server-range", group, "AABB");
}

static void a_joiner_gets_the_highest_numbers(G_GNUC_UNUSED void **state)
{
    const char *join =
        TWO_TOPICS(3) "'subscriptions': [[0, 1]], 'members': [{'id': 'A', 'owned': [0, 2, 4]}, "
                      "{'id': 'B', 'owned': [1, 3, 5]}, {'id': 'C'}]";
    assert_assigns("sticky", join, "ABCBAC");
    assert_assigns("cooperative-sticky", join, "AB-BA-");
    assert_assigns(
        "cooperative-sticky",
        TWO_TOPICS(3) "'subscriptions': [[0, 1]], 'members': [{'id': 'A', 'owned': [0, 4]}, "
                      "{'id': 'B', 'owned': [1, 3]}, {'id': 'C'}]",
        "ABCBAC");
}

static void uniform_gives_a_new_group_whole_topics(G_GNUC_UNUSED void **state)
{
    assert_assigns("uniform",
                   "'topics': [{'name': 'x', 'partitions': 3}, {'name': 'y', 'partitions': 3}, "
                   "{'name': 'z', 'partitions': 3}], 'subscriptions': [[0, 1, 2]], "
                   "'members': [{'id': 'C'}, {'id': 'B'}, {'id': 'A'}]",
                   "AAABBBCCC");
}

static void optimal_moves_along_a_chain(G_GNUC_UNUSED void **state)
{
    assert_assigns(
        "optimal",
        TWO_TOPICS(
            3) "'subscriptions': [[0], [0, 1], [1]], 'members': [{'id': 'A', 'owned': [0, 1, 2]}, "
               "{'id': 'B', 'subscription': 1, 'owned': [3, 4, 5]}, {'id': 'C', 'subscription': "
               "2}]",
        "BAACCB");
}

static void sticky_passes_over_a_stale_claimant_that_left_the_topic(G_GNUC_UNUSED void **state)
{
    assert_assigns(
        "sticky",
        TWO_TOPICS(2) "'subscriptions': [[0], []], 'members': [{'id': 'A', 'generation': 2, "
                      "'owned': [0, 1]}, "
                      "{'id': 'B', 'subscription': 1, 'generation': 1, 'owned': [0]}, {'id': 'C'}]",
        "CA--");
}

static void sticky_overlooks_a_first_member_without_topics(G_GNUC_UNUSED void **state)
{
    assert_assigns("sticky",
                   TWO_TOPICS(2) "'subscriptions': [[], [0, 1]], 'members': [{'id': 'A'}, "
                                 "{'id': 'B', 'subscription': 1}]",
                   "ABAB");
    assert_assigns("sticky",
                   TWO_TOPICS(2) "'subscriptions': [[0, 1], []], 'members': [{'id': 'A'}, "
                                 "{'id': 'B', 'subscription': 1}]",
                   "AAAA");
}

static void assignors_answer_to_kafkas_names(G_GNUC_UNUSED void **state)
{
    for (const AbAssignor *const *assignor = ab_assignors(); *assignor; assignor++) {
        assert_ptr_equal(ab_find_assignor((*assignor)->name), *assignor);
        if ((*assignor)->kafka_class) {
            assert_ptr_equal(ab_find_assignor((*assignor)->kafka_class), *assignor);
        }
    }
    assert_string_equal(ab_find_assignor("RangeAssignor")->name, "range");
    assert_string_equal(ab_find_assignor("cooperativestickyassignor")->name, "cooperative-sticky");
    assert_string_equal(ab_find_assignor("UNIFORM")->name, "uniform");
    assert_null(ab_find_assignor("Assignor"));
    assert_null(ab_find_assignor(""));
}

static GStrv read_lines(const char *path)
{
    g_autofree char *text = read_text(path);
    return g_strsplit(g_strchomp(text), "\n", -1);
}

static int32_t *read_owners(const char *answer, int32_t partitions)
{
    int32_t *owner = g_new(int32_t, partitions);
    for (int32_t p = 0; p < partitions; p++) {
        owner[p] = AB_NOBODY;
    }
    json_auto_t *json = json_loads(answer, 0, NULL);
    const json_t *assignment = json_object_get(json, "assignment");
    for (size_t m = 0; m < json_array_size(assignment); m++) {
        const json_t *held = json_array_get(assignment, m);
        for (size_t i = 0; i < json_array_size(held); i++) {
            json_int_t p = json_integer_value(json_array_get(held, i));
            assert_in_range(p, 0, partitions - 1);
            owner[p] = (int32_t)m;
        }
    }
    return owner;
}

/* bench/README.md says how to record the answers again. */
static void assert_replays(const char *request_path, const char *answer_path)
{
    g_auto(GStrv) requests = read_lines(request_path);
    g_auto(GStrv) answers = read_lines(answer_path);
    assert_true(g_strv_length(requests) > 0);
    assert_int_equal(g_strv_length(requests), g_strv_length(answers));
    for (int i = 0; requests[i]; i++) {
        g_autoptr(Request) request = parse(requests[i]);
        g_autofree int32_t *owner = assign_unchecked(request->assignor, &request->group);
        g_autofree int32_t *kafkas = read_owners(answers[i], request->group.partition_count);
        if (memcmp(owner, kafkas, request->group.partition_count * sizeof *owner) != 0) {
            fail_msg("line %d: Kafka gave %s, not %s", i + 1, answers[i],
                     answer_assignment(&request->group, owner, (Measurements){0}));
        }
    }
}

#define RECORDED(name) SOURCE_DIR "/tests/assignors/" name ".jsonl"

static void awkward_requests_get_kafkas_answers(G_GNUC_UNUSED void **state)
{
    assert_replays(RECORDED("requests"), RECORDED("kafka-4.1.1"));
}

static void swept_requests_get_kafkas_answers(G_GNUC_UNUSED void **state)
{
    assert_replays(RECORDED("swept-requests"), RECORDED("swept-kafka-4.1.1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_and_rounds),
        cmocka_unit_test(static_members_come_first_by_instance_id),
        cmocka_unit_test(only_the_client_range_follows_racks),
        cmocka_unit_test(a_joiner_gets_the_highest_numbers),
        cmocka_unit_test(uniform_gives_a_new_group_whole_topics),
        cmocka_unit_test(optimal_moves_along_a_chain),
        cmocka_unit_test(sticky_passes_over_a_stale_claimant_that_left_the_topic),
        cmocka_unit_test(sticky_overlooks_a_first_member_without_topics),
        cmocka_unit_test(assignors_answer_to_kafkas_names),
        cmocka_unit_test(awkward_requests_get_kafkas_answers),
        cmocka_unit_test(swept_requests_get_kafkas_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
