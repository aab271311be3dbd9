#include "support/harness.h"

#include "protocol/calling.h"
#include "protocol/request.h"
#include "support/assigning.h"
#include "support/random_group.h"

static const AbTopic TOPICS[] = {{"orders", 2, 0}, {"clicks", 1, 2}};
static const AbMember MEMBERS[] = {{.id = "a"}, {.id = "b"}};
static const AbGroup GROUP = {.topics = TOPICS,
                              .topic_count = 2,
                              .partition_count = 3,
                              .members = MEMBERS,
                              .member_count = 2};

typedef struct {
    AbStatus status;
    int32_t owner[3];
    int64_t last_nanos;
    char reason[512];
} Parsed;

/* From a copy without a terminator, so that a sanitizer sees any read past the end. */
static Parsed parse_bytes(const char *text, size_t length)
{
    g_autofree char *copy = g_malloc(MAX(length, 1));
    g_autoptr(GArray) nanos = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) bytes = g_array_new(false, false, sizeof(double));
    g_autoptr(GString) version = g_string_new(NULL);
    g_autoptr(GString) reason = g_string_new(NULL);
    Parsed parsed = {0};
    parsed.status = answer_parse(memcpy(copy, text, length), length, &GROUP, 2,
                                 &(Reply){parsed.owner, nanos, bytes, version, .reason = reason});
    parsed.last_nanos = nanos->len ? (int64_t)g_array_index(nanos, double, nanos->len - 1) : -1;
    g_strlcpy(parsed.reason, reason->str, sizeof parsed.reason);
    return parsed;
}

/* Takes ' for ". */
static Parsed parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return parse_bytes(json, strlen(json));
}

static void answers_may_be_written_in_any_style(G_GNUC_UNUSED void **state)
{
    const char *answers[] = {
        "{'assignment':[[2],[0]],'nanos':[5,1500]}",
        "\xEF\xBB\xBF { 'nanos' : [ 1.5e3 ] , 'assignment' : [ [ 2 ] ,\t[ 0 ] ] } \r",
        ("{'n':1,'note':{'assignment':'}'},'error':null,'bytes':null,'version':2,"
         "'assignment':[[2],[0]],'nanos':[1500.7]}"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        Parsed parsed = parse(answers[i]);
        assert_int_equal(parsed.status, AB_OK);
        assert_memory_equal(parsed.owner, ((int32_t[]){1, AB_NOBODY, 0}), sizeof parsed.owner);
        assert_int_equal(parsed.last_nanos, 1500);
    }
}

static void a_faulty_answer_gets_its_status_and_reason(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *text;
        AbStatus status;
        const char *reason;
    } cases[] = {
        {"{'assignment':[[2],[2]],'nanos':[1]}", AB_INVALID, "clicks-0 went to a and again to b"},
        {"{'assignment':[[1,1],[]],'nanos':[1]}", AB_INVALID, "orders-1 went to a and again to a"},
        {"{'assignment':[[3],[]],'nanos':[1]}", AB_INVALID, "a got partition 3,"},
        {"{'assignment':[[],[-1]],'nanos':[1]}", AB_INVALID, "b got partition -1,"},
        {"{'assignment':[[4294967296],[]],'nanos':[1]}", AB_INVALID, "partition 4294967296,"},
        {"{'assignment':[[0]],'nanos':[1]}", AB_INVALID, "1 list for 2 members"},
        {"{'assignment':[[0],[1],[2]],'nanos':[1]}", AB_INVALID, "3 lists for 2 members"},
        {"{'assignment':[[2],[2]],'nanos':[1]", AB_ERROR, "found the end of the line"},
        {"{'assignment':[[0.5],[]],'nanos':[1]}", AB_ERROR, "found '.5]"},
        {"{'assignment':[[0,],[]],'nanos':[1]}", AB_ERROR, "expected a partition's number"},
        {"{'assignment':[[0],null],'nanos':[1]}", AB_ERROR, "expected a list of partitions"},
        {"{'assignment':{'a':[0]},'nanos':[1]}", AB_ERROR, "a list per member"},
        {"{'assignment':[[],[]],'assignment':[[],[]]}", AB_ERROR, "each field once"},
        {"{'assignment':[[],[]],'nanos':[1]} 7", AB_ERROR, "expected the end of the line"},
        {"{'assignment':[[],[]]}", AB_ERROR, "\"nanos\" must list"},
        {"{'assignment':[[],[]],'nanos':[1],'bytes':7}", AB_ERROR, "\"bytes\" must list"},
        {"{'assignment':[[],[]],'nanos':[1],'bytes':[1,-1]}", AB_ERROR, "\"bytes\" must list"},
        {"{'assignment':[[],[]],'nanos':[-1]}", AB_ERROR, "\"nanos\" must list"},
        {"{'assignment':[[],[]],'nanos':[1e30]}", AB_ERROR, "\"nanos\" must list"},
        {"{'assignment':[[],[]],'nanos':[1,2,3]}", AB_ERROR, "\"nanos\" must list"},
        {"{'assignment':null,'error':'no\\u001b[2J\\nway'}", AB_ERROR, "refused: no\\x1b[2J way"},
        {"{}", AB_ERROR, "\"assignment\" must be"},
        {"INFO starting", AB_ERROR, "expected a JSON object, found 'INFO starting'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Parsed parsed = parse(cases[i].text);
        assert_contains(parsed.reason, cases[i].reason);
        assert_int_equal(parsed.status, cases[i].status);
    }
}

static void a_damaged_answer_never_gives_an_unknown_owner(G_GNUC_UNUSED void **state)
{
    const char whole[] = "{\"assignment\":[[2,1],[0]],\"nanos\":[5,15]}";
    for (size_t at = 0; at < strlen(whole); at++) {
        assert_int_equal(parse_bytes(whole, at).status, AB_ERROR);
        for (int byte = 0; byte < 256; byte++) {
            g_autofree char *damaged = g_strdup(whole);
            damaged[at] = (char)byte;
            Parsed parsed = parse_bytes(damaged, strlen(whole));
            assert_true(parsed.status == AB_OK || parsed.reason[0]);
            for (int p = 0; p < GROUP.partition_count; p++) {
                assert_in_range(parsed.owner[p] + 1, 0, GROUP.member_count);
            }
        }
    }
}

static void a_written_request_is_the_same_group(G_GNUC_UNUSED void **state)
{
    const AbAssignor *sticky = ab_find_assignor("sticky");
    g_autoptr(GString) line = g_string_new(NULL);
    for (uint32_t seed = 1; seed <= 300; seed++) {
        GroupRecipe recipe = {8, 5, 12, .mixed = seed & 1, .racks = seed & 2, .stale = seed & 4};
        g_autoptr(RandomGroup) random = random_group_new(seed, recipe);
        random->members[0].id = "\"caf\xC3\xA9\"\\\n:";
        const AbGroup *group = &random->group;
        request_write(line, sticky->name, group);
        request_set_repeat(line, 1000);
        request_set_repeat(line, (int32_t)seed);
        assert_ptr_equal(strchr(line->str, '\n'), line->str + line->len - 1);

        g_autoptr(Request) request = request_parse(line->str, line->len, NULL);
        assert_non_null(request);
        assert_int_equal(request->repeat, seed);
        assert_string_equal(request->group.members[0].id, group->members[0].id);
        assert_int_equal(request->group.losing_claim_count, group->losing_claim_count);
        size_t size = group->partition_count * sizeof(int32_t);
        assert_memory_equal(request->group.claimant, group->claimant, size);
        g_autofree int32_t *direct = assign_unchecked(sticky, group);
        g_autofree int32_t *through_json = assign_unchecked(sticky, &request->group);
        assert_memory_equal(direct, through_json, size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_may_be_written_in_any_style),
        cmocka_unit_test(a_faulty_answer_gets_its_status_and_reason),
        cmocka_unit_test(a_damaged_answer_never_gives_an_unknown_owner),
        cmocka_unit_test(a_written_request_is_the_same_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
