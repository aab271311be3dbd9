/* What a seed draws, and what the draw may and may not depend on. */
#include "sim/events/script.h"
#include "support/simulating.h"

static Workload *draw(const Config *config, int64_t seed)
{
    Scenario scenario = scenario_of(config, seed);
    return workload_new(&scenario, scenario.consumers);
}

/* "t0:5 t1:5", in the shape's order. */
static char *list_topics(const Workload *workload)
{
    GString *text = g_string_new(NULL);
    for (int32_t id = 0; id < workload->group.topic_count; id++) {
        const AbTopic *topic = workload_topic(workload, id);
        g_string_append_printf(text, "%s%s:%d", id ? " " : "", topic->name, topic->partitions);
    }
    return g_string_free(text, FALSE);
}

/* A word per role, with a letter for each topic that it reads: "ab c". */
static char *list_readers(const Workload *workload, int32_t roles)
{
    GString *text = g_string_new(NULL);
    for (int32_t role = 0; role < roles; role++) {
        AbSet set = workload->group.subscriptions[workload->role_subscription[role]];
        g_string_append(text, role ? " " : "");
        for (int32_t id = 0; id < workload->group.topic_count; id++) {
            if (ab_set_contains(set, workload->topic_position[id])) {
                g_string_append_c(text, (char)('a' + id));
            }
        }
    }
    return g_string_free(text, FALSE);
}

static void assert_topics(const Workload *workload, const char *expected)
{
    g_autofree char *topics = list_topics(workload);
    assert_string_equal(topics, expected);
}

static void each_form_gives_its_topics(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"s: 3x5}", "t0:5 t1:5 t2:5"},
        {"s: 40}", "t0:40"},
        {"s: [24, 2x3]}", "t0:24 t1:3 t2:3"},
        {"s: {topics: {orders: 24, clicks: 96}}}", "orders:24 clicks:96"},
        {"s: 3x*5}", "t0:7 t1:7 t2:7"}, /* 20 partitions, rounded up. */
        {"s: 2x*5}, topic_size: 6", "t0:6 t1:6"},
        {"s: 2x4..64}, topic_size: 6", "t0:6 t1:6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Config) config = config_of("{consumers: 4, shapes: {%s}", cases[i][0]);
        g_autoptr(Workload) workload = draw(config, 1);
        assert_topics(workload, cases[i][1]);
    }
}

static void drawn_sizes_cover_their_range_evenly(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of("{consumers: 1, shapes: 4000x3..6}");
    g_autoptr(Workload) workload = draw(config, 1);
    int seen[7] = {0};
    for (int32_t t = 0; t < 4000; t++) {
        assert_in_range(workload->group.topics[t].partitions, 3, 6);
        seen[workload->group.topics[t].partitions]++;
    }
    for (int size = 3; size <= 6; size++) {
        assert_in_range(seen[size], 900, 1100);
    }
}

static void subscriptions_are_dealt_as_written(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"same", "abcd abcd abcd abcd abcd abcd abcd abcd"},
        {"buckets:2", "ab cd ab cd ab cd ab cd"},
        {"nested:2", "ab abcd ab abcd ab abcd ab abcd"},
        {"buckets:3", "ab c d ab c d ab c"},
        {"random:100%", "abcd abcd abcd abcd abcd abcd abcd abcd"},
        {"[{topics: t0}, {topics: [t3, t0], share: 3}]", "ad a ad ad ad a ad ad"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Config) config =
            config_of("{consumers: 8, shapes: {s: {topics: 4x2, subscriptions: %s}}}", cases[i][0]);
        g_autoptr(Workload) workload = draw(config, (int64_t)i);
        g_autofree char *readers = list_readers(workload, 8);
        assert_string_equal(readers, cases[i][1]);
    }
}

static void random_subscriptions_have_their_density_and_are_never_empty(G_GNUC_UNUSED void **state)
{
    const double cases[][2] = {{30, 6}, {0.001, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Config) config =
            config_of("{consumers: 1000, shapes: {s: {topics: 20x1, subscriptions: random:%g%%}}}",
                      cases[i][0]);
        g_autoptr(Workload) workload = draw(config, 1);
        double total = 0;
        for (int32_t role = 0; role < 1000; role++) {
            int32_t count = workload->group.subscriptions[workload->role_subscription[role]].count;
            assert_true(count > 0);
            total += count;
        }
        assert_near(total / 1000, cases[i][1], 0.2);
    }
}

static void replicas_are_striped_over_the_racks(G_GNUC_UNUSED void **state)
{
    for (int replicas = 1; replicas <= 4; replicas++) {
        g_autoptr(Config) config = config_of(
            "{consumers: 1, shapes: {s: {topics: 1x12, racks: {count: 3, replicas: %d}}}}",
            replicas);
        g_autoptr(Workload) workload = draw(config, replicas);
        const AbGroup *group = &workload->group;
        for (int32_t rack = 0; rack < 3; rack++) {
            int hosted = 0;
            for (int32_t p = 0; p < 12; p++) {
                hosted += ab_set_contains(group->rack_sets[group->replicas[p]], rack);
            }
            assert_int_equal(hosted, 4 * MIN(replicas, 3));
        }
        assert_int_equal(simulate(config, 1).after.cross_rack, 12 - 4 * MIN(replicas, 3));
    }
}

#define DRAWN "{topics: 12x4..64, subscriptions: random:50%%, racks: {count: 3, replicas: 2}}"

/* All that was drawn about the topics and the first three workers. */
static char *fingerprint(const Config *config, int64_t seed)
{
    g_autoptr(Workload) workload = draw(config, seed);
    g_autofree char *topics = list_topics(workload);
    g_autofree char *readers = list_readers(workload, 3);
    g_autofree char *replicas =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)workload->group.replicas,
                                    workload->group.partition_count * sizeof(int32_t));
    return g_strjoin("\n", topics, readers, replicas, NULL);
}

static void a_workload_depends_on_the_seed_and_the_shapes_name_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of("{consumers: 3, shapes: {s: " DRAWN "}}");
    g_autoptr(Config) crowded = config_of("{consumers: 50, shapes: {s: " DRAWN ", more: 3x5}, "
                                          "membership: static, concurrency: 2, assignors: sticky}");
    g_autoptr(Config) renamed = config_of("{consumers: 3, shapes: {other: " DRAWN "}}");
    g_autofree char *drawn = fingerprint(config, 7);
    g_autofree char *in_a_crowd = fingerprint(crowded, 7);
    g_autofree char *by_another_name = fingerprint(renamed, 7);
    g_autofree char *next_seed = fingerprint(config, 8);
    g_autofree char *same_low_bits = fingerprint(config, 7 + (INT64_C(1) << 32));
    assert_string_equal(drawn, in_a_crowd);
    assert_string_not_equal(drawn, by_another_name);
    assert_string_not_equal(drawn, next_seed);
    assert_string_not_equal(drawn, same_low_bits);
}

static void growth_keeps_what_was_there(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config =
        config_of("{consumers: 2, shapes: {s: {topics: {a: 2, new-1: 3}, subscriptions: buckets:2, "
                  "racks: {count: 3, replicas: 1}}}}");
    for (int seed = 1; seed <= 10; seed++) {
        g_autoptr(Workload) before = draw(config, seed);
        g_autoptr(Workload) wider = workload_with_topic(before, 4);
        g_autoptr(Workload) after = workload_with_partitions(wider, 1);
        assert_topics(after, "a:3 new-1:4 _new-1:5");
        g_autofree char *readers = list_readers(after, 2);
        assert_string_equal(readers, "ac bc");

        g_autofree int32_t *carried = workload_carry_over(before, after, before->group.replicas,
                                                          &(int32_t){-1}, sizeof *carried);
        int kept = 0;
        for (int32_t p = 0; p < after->group.partition_count; p++) {
            assert_true(carried[p] == -1 || carried[p] == after->group.replicas[p]);
            kept += carried[p] != -1;
        }
        assert_int_equal(kept, 5);
    }
}

static char *member_id(const Config *config, AbProtocol protocol, int64_t life)
{
    g_autoptr(Workload) workload = draw(config, 1);
    g_autoptr(GStringChunk) names = g_string_chunk_new(100);
    Registrar registrar = {workload, protocol, identity_key(&workload->scenario), names,
                           workload->scenario.is_static};
    return g_strdup(identity_new_member(&registrar, (Seat){2, 0}, 2, life).id);
}

static void ids_are_the_same_bits_under_every_protocol(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) dynamic = config_of("{consumers: 3, shapes: 3x5}");
    g_autoptr(Config) fixed = config_of("{consumers: 3, shapes: 3x5, membership: static}");
    g_autofree char *classic = member_id(dynamic, AB_EAGER, 0);
    g_autofree char *instance = member_id(fixed, AB_COOPERATIVE, 0);
    g_autofree char *restarted = member_id(dynamic, AB_EAGER, 1);
    /* Stored results can be replayed only while the draws stay as they are. */
    assert_string_equal(classic, "consumer-376894c3-9948-43e5-ae93-9890ce4e83bb");
    assert_true(g_uuid_string_is_valid(classic + strlen("consumer-")));
    assert_true(g_str_has_prefix(instance, "worker-2-"));
    assert_string_equal(instance + strlen("worker-2"), classic + strlen("consumer"));
    assert_string_not_equal(classic, restarted);

    g_autofree char *kip848 = member_id(dynamic, AB_KIP848, 0);
    assert_string_equal(kip848, "N2iUw5lIQ-Wuk5iQzk6Duw");
}

static void victims_come_from_the_seed(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of("{consumers: 4, shapes: 3x5, events: [crash, leave]}");
    g_autoptr(Script) script = script_new();
    int chosen[4] = {0};
    for (int seed = 1; seed <= 1000; seed++) {
        Scenario scenario = scenario_of(config, seed);
        script_write(script, &scenario, grid_event(config, 0));
        int32_t victim = *script_actors(script, script_step(script, 1));
        scenario.is_static = true;
        script_write(script, &scenario, grid_event(config, 1));
        assert_int_equal(*script_actors(script, script_step(script, 1)), victim);
        chosen[victim]++;
    }
    for (int worker = 0; worker < 4; worker++) {
        assert_in_range(chosen[worker], 200, 300);
    }
}

static void a_surge_replaces_every_worker_in_its_role(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of("{consumers: 5, shapes: 3x5, events: surge-restart:2}");
    Scenario scenario = scenario_of(config, 1);
    g_autoptr(Script) script = script_new();
    script_write(script, &scenario, grid_event(config, 0));
    assert_int_equal(script->steps->len, 7);
    unsigned gone = 0;
    for (int32_t s = 1; s < 7; s += 2) {
        const Step *join = script_step(script, s);
        const Step *leave = script_step(script, s + 1);
        assert_true(join->kind == STEP_JOIN && leave->kind == STEP_LEAVE);
        for (int32_t i = 0; i < leave->count; i++) {
            int32_t old = script_actors(script, leave)[i];
            assert_int_equal(script_role(script, script_actors(script, join)[i]), old);
            gone |= 1U << old;
        }
    }
    assert_int_equal(gone, 0x1f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_gives_its_topics),
        cmocka_unit_test(drawn_sizes_cover_their_range_evenly),
        cmocka_unit_test(subscriptions_are_dealt_as_written),
        cmocka_unit_test(random_subscriptions_have_their_density_and_are_never_empty),
        cmocka_unit_test(replicas_are_striped_over_the_racks),
        cmocka_unit_test(a_workload_depends_on_the_seed_and_the_shapes_name_alone),
        cmocka_unit_test(growth_keeps_what_was_there),
        cmocka_unit_test(ids_are_the_same_bits_under_every_protocol),
        cmocka_unit_test(victims_come_from_the_seed),
        cmocka_unit_test(a_surge_replaces_every_worker_in_its_role),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
