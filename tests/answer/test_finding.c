#include "answer/finding.h"
#include "support/harness.h"

static void each_id_names_one_kind(G_GNUC_UNUSED void **state)
{
    for (FindingId kind = KIND_NONE + 1; kind < KIND_COUNT; kind++) {
        assert_int_equal(finding_kind_named(FINDING_KINDS[kind].id), kind);
    }
    assert_int_equal(finding_kind_named("hot"), KIND_NONE);
}

static void a_stored_finding_keeps_its_kind_and_subject(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) findings = findings_new();
    finding_set_subject(findings_add(findings, KIND_HOT_PARTITION, FINDING_PROBLEM, "x"),
                        SUBJECT_TOPIC, "orders");
    json_auto_t *stored = findings_to_json(findings);
    g_autoptr(GPtrArray) read = findings_from_json(stored);
    const Finding *finding = findings_find(read, KIND_HOT_PARTITION);
    assert_non_null(finding);
    assert_int_equal(finding->level, FINDING_PROBLEM);
    assert_ptr_equal(finding->subject[SUBJECT_TOPIC], g_intern_string("orders"));
    assert_null(finding->subject[SUBJECT_SHAPE]);
}

static void a_stored_finding_of_an_unknown_kind_is_kept_whole(G_GNUC_UNUSED void **state)
{
    json_auto_t *stored =
        json_pack("[{ss ss ss ss ss s{si}}]", "id", "retired", "level", "problem", "title", "t",
                  "evidence", "e", "remedy", "r", "facts", "pods", 3);
    g_autoptr(GPtrArray) read = findings_from_json(stored);
    json_auto_t *again = findings_to_json(read);
    assert_true(json_equal(stored, again));
}

static void a_full_stop_in_a_name_ends_no_sentence(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finding) verdict = finding_new(KIND_CAPACITY, FINDING_NOTE, "Grow %s.", "a. b");
    finding_extend_title(verdict, "Wait.");
    assert_string_equal(verdict->title, "Grow a. b. Wait.");
    assert_int_equal(g_strv_length(verdict->title_sentences), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_id_names_one_kind),
        cmocka_unit_test(a_stored_finding_keeps_its_kind_and_subject),
        cmocka_unit_test(a_stored_finding_of_an_unknown_kind_is_kept_whole),
        cmocka_unit_test(a_full_stop_in_a_name_ends_no_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
