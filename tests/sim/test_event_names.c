/* Reading the events that stored results name. tests/config has what a user may get wrong. */
#include "regression/gate_programs.h"
#include "sim/events/event_name.h"
#include "support/harness.h"

static void a_stored_name_reads_back_as_itself(G_GNUC_UNUSED void **state)
{
    const char *names[] = {"start",
                           "join",
                           "join:1",
                           "start then leave:25%",
                           "rollout:1/0",
                           "staggered-start then replay",
                           "stall:60 during switch:static",
                           "switch:sarama/range then switch:cooperative-sticky+range"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_string_equal(event_named(names[i])->name, names[i]);
        assert_ptr_equal(event_named(names[i]), event_named(names[i]));
    }
}

static void an_event_answers_by_its_phases(G_GNUC_UNUSED void **state)
{
    const Event *event = event_named("switch:static then crash");
    assert_true(event_has(event, EVENT_SWITCH) && event_ends_in(event, EVENT_CRASH));
    assert_false(event_ends_in(event, EVENT_SWITCH) || event_changes_assignor(event));
    assert_true(event_changes_assignor(event_named("crash during switch:sticky")));
    assert_false(event_is_replay(event_named("switch:mine/replay")));
}

static void an_unknown_name_is_no_kind_of_event(G_GNUC_UNUSED void **state)
{
    const Event *event = event_named("meteor:3");
    assert_null(event);
    assert_false(event_has(event, EVENT_START) || event_is_replay(event) ||
                 event_changes_assignor(event));
}

static void a_gate_gives_each_side_its_own_assignors_in_every_switch(G_GNUC_UNUSED void **state)
{
    assert_string_equal(side_rename(OLD, KEY_EVENT, "stall:60 during switch:sticky"),
                        "stall:60 during switch:old/sticky");
    assert_string_equal(side_rename(NEW, KEY_EVENT, "switch:static then switch:sticky"),
                        "switch:static then switch:new/sticky");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_name_reads_back_as_itself),
        cmocka_unit_test(an_event_answers_by_its_phases),
        cmocka_unit_test(an_unknown_name_is_no_kind_of_event),
        cmocka_unit_test(a_gate_gives_each_side_its_own_assignors_in_every_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
