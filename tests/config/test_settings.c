/* A config's `settings`, and the strategy lists and events that come with the clock. */
#include "support/simulating.h"

#define GROUP "shapes: 3x5\nconsumers: 3\n"

static const Settings *variant(const Config *config, guint index)
{
    assert_true(index < config->settings->len);
    return &g_array_index(config->settings, Settings, index);
}

static void settings_are_named_and_default_as_in_kafka(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of(GROUP "assignors: range\nsettings:\n  usual:\n"
                        "  short: {session.timeout.ms: 10000, restart_s: 2.5}\n");
    assert_int_equal(config_family_count(config), 2);
    assert_string_equal(variant(config, 0)->name, "usual");
    assert_near(variant(config, 0)->classic.session, 45, 0);
    assert_near(variant(config, 0)->max_poll_records, 500, 0);
    g_autofree char *changes = settings_describe(variant(config, 1), variant(config, 1), 1);
    assert_string_equal(changes, "session.timeout.ms=10000, restart_s=2.5");
}

static void one_set_may_be_written_in_several_ways(G_GNUC_UNUSED void **state)
{
    const char *const forms[] = {
        "{max.poll.records: 50, restart_s: 5}", "max.poll.records=50, restart_s = 5",
        "[max.poll.records=50, restart_s=5]", "\n  - max.poll.records: 50\n  - restart_s: 5",
        "{default: {max.poll.records: '50', restart_s: 5.0}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Config) config = config_of(GROUP "settings: %s\n", forms[i]);
        g_autofree char *changes = settings_describe(variant(config, 0), variant(config, 0), 1);
        assert_string_equal(changes, "max.poll.records=50, restart_s=5");
        assert_string_equal(variant(config, 0)->name, "default");
    }
}

static void lists_are_labelled_by_short_names(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of(GROUP "assignors: RangeAssignor + CooperativeStickyAssignor\n"
                        "events: 'Switch: StickyAssignor+range'\nsettings: default\n");
    assert_string_equal(grid_family(config, 0).spec->label, "range+cooperative-sticky");
    assert_string_equal(grid_event(config, 0)->name, "switch:sticky+range");
}

static void mistakes_are_named(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"settings: {a: {sesion.timeout.ms: 1}}", "did you mean \"session.timeout.ms\""},
        {"settings: {sesion.timeout.ms: 10000}", "did you mean \"session.timeout.ms\""},
        {"settings:\n a:\n  restart_s: 1\n  heartbeat.interval.ms: 45000",
         ":6: settings.a: Kafka requires heartbeat.interval.ms (45000) to be below "
         "session.timeout.ms"},
        {"settings: {session.timeout.ms: 5000}", "group.min.session.timeout.ms (6000)"},
        {"settings: {session.timeout.ms: 1800001}", "group.max.session.timeout.ms"},
        {"settings: {group.consumer.session.timeout.ms: 10000}",
         "group.consumer.min.session.timeout.ms"},
        {"settings: {group.consumer.heartbeat.interval.ms: 16000}", "group.consumer.max.heartbeat"},
        {"settings: {max.poll.records: 0}", "max.poll.records: expected a whole number from 1"},
        {"settings: {max.poll.interval.ms: 5m}", "expected a whole number"},
        {"settings: {restart_s: -1}", "restart_s: expected a number from 0"},
        {"settings: {a: {}, restart_s: 5}", "expected a name and its settings"},
        {"settings: fast", "expected a setting such as"},
        {"events: 'stall:60'", "stall needs the clock"},
        {"events: stall\nsettings: default", "stall needs a number of seconds"},
        {"events: 'switch:range'\nassignors: uniform\nsettings: default", "back to the classic"},
        {"settings: {group.consumer.assignment.interval.ms: 15001}", "from 0 to 15000"},
        {"settings: {on_close: stay}", "remain"},
        {"settings: {client_version: newest}", "a release such as"},
        {"events: 'rollout:0/0%'", "above 0"},
        {"events: 'rollout:2'", "maxSurge/maxUnavailable"},
        {"events: crash during rolling-restart", "needs the clock"},
        {"events: rolling-restart during crash\nsettings: default", "one brief event"},
        {"events: 'crash during add-topic:2'\nsettings: default", "put it before"},
        {"assignors: range+uniform", "cannot be in a list"},
        {"assignors: range+range", "lists range twice"},
        {"assignors: range+stiky", "did you mean \"sticky\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(GROUP, cases[i][0], NULL);
        g_autoptr(GError) error = NULL;
        assert_null(config_parse("test.yaml", text, NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(GError) error = NULL;
    assert_null(config_parse(
        "test.yaml", "shapes: {a: {topics: 1x4, traffic: 9}}\nconsumers: 1\nsettings: default",
        NULL, &error));
    assert_contains(error->message, "throughput");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_named_and_default_as_in_kafka),
        cmocka_unit_test(one_set_may_be_written_in_several_ways),
        cmocka_unit_test(lists_are_labelled_by_short_names),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
