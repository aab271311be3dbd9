/* Reading configs: every form of every key, files as people save them, and what is refused. */
#include "support/simulating.h"

static void add_counts(GString *text, const GArray *counts)
{
    for (guint i = 0; i < counts->len; i++) {
        g_string_append_printf(text, "%d ", g_array_index(counts, int32_t, i));
    }
    g_string_append(text, "| ");
}

/* "shapes | topic sizes | consumers | memberships | assignors | events | seeds". */
static char *outline(const Config *config)
{
    GString *text = g_string_new("| ");
    for (guint i = 0; i < config->shapes->len; i++) {
        const Shape *shape = config->shapes->pdata[i];
        g_autofree char *description = shape_describe(shape);
        g_string_append_printf(text, "%s: %s | ", shape->name, description);
    }
    add_counts(text, config->topic_sizes);
    add_counts(text, config->consumers);
    for (guint i = 0; i < config->memberships->len; i++) {
        g_string_append(text, g_array_index(config->memberships, bool, i) ? "static " : "dynamic ");
    }
    g_string_append(text, "| ");
    for (guint i = 0; i < config->assignors->len; i++) {
        g_string_append_printf(text, "%s ",
                               g_array_index(config->assignors, AssignorSpec, i).label);
    }
    for (guint i = 0; i < config->events->len; i++) {
        g_string_append_printf(text, "| %s ", grid_event(config, i)->name);
    }
    g_string_append_printf(text, "| %lld from %lld |", (long long)config->seed_count,
                           (long long)config->first_seed);
    return g_string_free(text, FALSE);
}

/* The lines, and after them the required keys that they lack. */
static char *completed(const char *lines)
{
    return g_strconcat(lines, "\n", strstr(lines, "shapes") ? "" : "shapes: 3x5\n",
                       strstr(lines, "consumers") ? "" : "consumers: 3\n", NULL);
}

static void only_shapes_and_consumers_are_required(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of("shapes: {even: 3x5}\nconsumers: 3");
    g_autofree char *read = outline(config);
    assert_string_equal(read, "| even: 3 topics of 5 partitions | | 3 | dynamic | range roundrobin "
                              "sticky cooperative-sticky uniform server-range optimal | start | "
                              "20 from 1 |");
    assert_near(config->target_utilisation, 0.7, 0);
    assert_int_equal(config->concurrency, 1);
}

static void each_way_of_writing_a_value_is_understood(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"consumers: 1..4", "| 1 2 3 4 |"},
        {"consumers: [1,2,4]", "| 1 2 4 |"},
        {"consumers: [1,2,\n  4,8]", "| 1 2 4 8 |"},
        {"consumers: [1..2,4, 8]", "| 1 2 4 8 |"},
        {"consumers: 1 .. 3", "| 1 2 3 |"},
        {"consumers: [8, 2, 4]", "| 8 2 4 |"},
        {"consumers: [100,200,300]", "| 100 200 300 |"},
        {"consumers: 2, 4, 8", "| 2 4 8 |"},
        {"consumers:\n  - 2\n  - '4'", "| 2 4 |"},
        {"consumers: 10..35+10", "| 10 20 30 |"},
        {"consumers: 100..10000*10", "| 100 1000 10000 |"},
        {"consumers: 1..8*1.5", "| 1 2 3 5 8 |"},
        {"consumers: [1..3, 2..4, 010]", "| 1 2 3 4 10 |"},
        {"topic_size: [12, 24]", "| 12 24 | 3 |"},
        {"seeds: 200", "| 200 from 1 |"},
        {"seeds: 201..400", "| 200 from 201 |"},
        {"membership: [Static, dynamic, STATIC]", "| static dynamic |"},
        {"assignors: [Sticky, org.apache.kafka.clients.consumer.RangeAssignor, StickyAssignor]",
         "| sticky range |"},
        {"assignors: kafka/sticky", "| kafka/sticky |"},
        {"events: [join:2, \"join: 2\", {join: 2}, Rolling_Restart]",
         "| join:2 | rolling-restart | 20"},
        {"events:\n  - crash: 25 %\n  - leave", "| crash:25% | leave |"},
        {"events: staggered-start  THEN crash", "| staggered-start then crash |"},
        {"shapes: 3 X 5", "| 3x5: 3 topics of 5 partitions |"},
        {"shapes: [3×5, 2x4]", "| 3x5: 3 topics of 5 partitions | 2x4: 2 topics of 4"},
        {"shapes: {a: 20 x 4..64}", "| a: 20 topics of 4 to 64 partitions |"},
        {"shapes: {a: 100 x * 50}", "| a: 100 topics, with 50 partitions per consumer in all |"},
        {"shapes: {a: '24,24,96'}", "| a: 3 topics of 24, 24 and 96 partitions |"},
        {"shapes:\n- a: 1x1\n- b: {topics: {no: 2}}",
         "| a: 1 topic of 1 partition | b: 1 topic of"},
        {"shapes: {a: 14/4}", "4 topics of 4, 4, 3 and 3 partitions"},
        {"shapes: {a: 50/5 tiered}", "5 topics of 21, 11, 6, 6 and 6 partitions"},
        {"shapes: {a: 10000/10 Tiered}", "10 topics of 667 to 2665 partitions"},
        {"shapes:\n  a:\n    topics: 4x2\n    subscriptions: {Buckets: 2}", "in 2 buckets |"},
        {"shapes: {a: {topics: 4x2, racks: {count: 2, replicas: 3}}}", "replicas in 2 of 2 racks"},
        {"consumers: &sizes [2, 4]\ntopic_size: *sizes", "| 2 4 | 2 4 |"},
        {"shapes:\n  a: &a {topics: 4x2, subscriptions: buckets:2}\n  b: {<<: *a, topics: 2x9}",
         "| b: 2 topics of 9 partitions; subscriptions in 2 buckets |"},
        {"---\nshapes: 3x5 # note\nconsumers: 7\n---", "| 7 |"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = completed(cases[i][0]);
        g_autoptr(Config) config = config_of("%s", text);
        g_autofree char *read = outline(config);
        assert_contains(read, cases[i][1]);
    }
}

static void assert_refused(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *text = completed(cases[i][0]);
        g_autoptr(GError) error = NULL;
        g_autoptr(Config) config = config_parse("c.yaml", text, NULL, &error);
        if (config) {
            fail_msg("accepted:\n%s", text);
        }
        assert_true(g_error_matches(error, FAULT_DOMAIN, FAULT_INPUT));
        assert_contains(error->message, cases[i][1]);
    }
}

static void a_near_miss_gets_its_place_and_a_suggestion(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"title: t\nseed: 3", "c.yaml:2: unknown key \"seed\"; did you mean \"seeds\"?"},
        {"target_utilisation: 80", "did you mean 80%?"},
        {"traffic: 3000", "c.yaml:1: traffic: this key belongs in a shape"},
        {"shapes: {a: {topics: [{name: t, partitions: 3}]}}", "named topics are a map"},
        {"Events: start", "c.yaml:1: unknown key \"Events\"; did you mean \"events\"?"},
        {"target_utilization: 0.5", "did you mean \"target_utilisation\"?"},
        {"assignors:\n- range\n- round-robin",
         "c.yaml:3: assignors: unknown assignor \"round-robin\"; did you mean \"roundrobin\"?"},
        {"assignors: fastest", "expected one of: range, roundrobin, sticky"},
        {"events: join then crsh",
         "c.yaml:1: events: unknown event \"crsh\"; did you mean \"crash\""},
        {"membership: statik", "c.yaml:1: membership: unknown membership \"statik\"; did you mean"},
        {"shapes:\n  a:\n    topic: 3x5",
         "c.yaml:3: shapes.a: unknown key \"topic\"; did you mean"},
        {"shapes:\n  a:\n    topics: 3x5\n    racks: {count: 3, replica: 2}",
         "c.yaml:4: shapes.a.racks: unknown key \"replica\"; did you mean \"replicas\"?"},
        {"shapes:\n  a:\n    topics: {orders: 2}\n    subscriptions:\n    - topics: [order]",
         "c.yaml:5: shapes.a.subscriptions.topics: unknown topic \"order\"; did you mean "
         "\"orders\""},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

static void a_number_is_never_guessed_at(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"consumers: 1,000", "c.yaml:1: consumers: \"1,000\" is ambiguous"},
        {"consumers: [500, 1,500]", "may be a thousands separator"},
        {"consumers: [1,000]", "may be a thousands separator"},
        {"shapes: 3x1,000", "\"1,000\" is ambiguous"},
        {"shapes: {a: {topics: {orders: 1,000}}}", "may be a thousands separator"},
        {"shapes: {a: {topics: 3x5, traffic: {rate: 9,500}}}", "may be a thousands separator"},
        {"traffic_scale: [1, 1,5, 2]", "the comma before \"5\" may be"},
        {"traffic_scale: [1,5, 2]", "or a decimal comma"},
        {"traffic_scale: [1,05]", "or a decimal comma"},
        {"consumers: [8, 10..99*1,5]", "or a decimal comma"},
        {"events: [start, crash:2,5%]", "or a decimal comma"},
        {"shapes: {a: {topics: 1x3, traffic: [40, 1.200,5]}}", "or a decimal comma"},
        {"shapes: {a: {topics: 3x5, traffic: {rate: 90, skew: 1,1}}}", "or a decimal comma"},
        {"settings: {restart_s: 2,5, batch_jitter: 0,5}", "or a decimal comma"},
        {"throughput: 1,5", "throughput: \"1,5\" is ambiguous"},
        {"consumers: 1.000", "expected a whole number from 1 to 100000, not \"1.000\""},
        {"consumers: 0", "expected a whole number from 1 to 100000, not \"0\""},
        {"consumers: -3", "not \"-3\""},
        {"consumers: 0x10", "not \"0x10\""},
        {"consumers: 4294967299", "not \"4294967299\""},
        {"seeds: 99999999999999999999", "seeds: expected a whole number"},
        {"consumers: 1..8+99999999999", "not \"99999999999\""},
        {"consumers: 1..8+0", "not \"0\""},
        {"consumers: 1..8*1", "expected a number from 1.01"},
        {"consumers: 1..8*nan", "not \"nan\""},
        {"throughput: .nan", "throughput: expected a number above 0"},
        {"throughput: NaN", "not \"NaN\""},
        {"throughput: 1e999", "not \"1e999\""},
        {"events: crash:nan%", "not \"nan\""},
        {"events: crash:101%", "up to 100, not \"101\""},
        {"consumers: 8..1", "c.yaml:1: consumers: the range 8..1 runs backward"},
        {"seeds: 9..2", "runs backward"},
        {"shapes: 3x9..2", "runs backward"},
        {"consumers: 1-8", "write a range with two dots"},
        {"consumers: 1...8", "not \".8\""},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

static void nonsense_is_refused_with_its_cause(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"# consumers", "c.yaml:2: consumers is missing; add a line such as"},
        {"consumers:", "c.yaml:1: consumers: expected a value here"},
        {"consumers: []", "the list is empty"},
        {"consumers: [[1, 2]]", "expected a single value here"},
        {"seeds: [1, 2]", "expected a count such as 200, or a range"},
        {"shapes:", "c.yaml:1: shapes: expected a value here"},
        {"shapes: big", "c.yaml:1: shapes: expected topics such as 3x5"},
        {"shapes: {}", "expected a shape"},
        {"shapes: [3x5, 3 x 5]", "the shape 3x5 is listed twice"},
        {"shapes: {a: 3x}", "shapes.a: expected a whole number"},
        {"shapes: {a: [2x*5, 3]}", "must stand alone"},
        {"shapes: {a: {racks: {count: 1, replicas: 1}}}", "a shape needs its topics"},
        {"shapes: {a: {orders: 24, clicks: 96}}", "as in topics: {orders: 24}"},
        {"shapes: {a: {topics: 2x2, racks: {count: 3}}}", "expected both keys"},
        {"shapes: {a: 10/10 tiered}", "too few for 10 topics in tiers"},
        {"shapes: {a: 3/4}", "too few for 4 topics"},
        {"shapes: {a: 30/4 skewed}", "partitions/topics"},
        {"shapes: {a: [2x*4, 30/4]}", "must stand alone"},
        {"shapes: {a: {topics: 2x2, subscriptions: nested:3}}", "3 buckets need as many topics"},
        {"shapes: {a: {topics: 2x2, subscriptions: buckets:3}}", "3 buckets need as many topics"},
        {"shapes: {a: {topics: 2x2, subscriptions: random:50}}", "or random:50%, not"},
        {"events: crash then start", "start forms the group, so it must come first"},
        {"events: add-topic", "add-topic needs a number of partitions"},
        {"events: rebalance:2", "rebalance takes nothing after a colon"},
        {"traffic_scale: 2", "no shape has any traffic to scale"},
        {"shapes: 100000x10000000", "partitions; the limit is 10000000"},
        {"consumers: 100000\nevents: join", "reaches 100001 members; the limit is 100000"},
        {"consumers: 60000\nconcurrency: 2", "reaches 120000 members"},
        {"events: join:10000000% then join:10000000% then join:10000000%", "the limit is 100000"},
        {"seeds: 0..999999999999999", "runs; the limit is"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

static void broken_yaml_is_refused_with_its_line(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"seeds: 2\ntitle: t\nseeds: 3", "c.yaml:3: seeds: this key is already on line 1"},
        {"shapes:\n  a: 3x5\n  a: 2x2", "c.yaml:3: shapes.a: this key is already on line 2"},
        {"shapes:\n\ta: 3x5", "c.yaml:2: YAML is indented with spaces, not tabs"},
        {"title: t\nconsumers: [1, 2", "flow sequence from line 2"},
        {"title:\u00a0t", "c.yaml:1: a colon needs an ordinary space"},
        {"```yaml", "c.yaml:1: remove the Markdown fence"},
        {"title: Checkout: growth", "c.yaml:1: not valid YAML"},
        {"title: Checkout: growth", "put text that holds \": \" in quotes"},
        {"title: t\nconsumers:8\nseeds: 2", "c.yaml:2: a colon needs an ordinary space"},
        {"consumers:8\nseeds: 2", "c.yaml:1: a colon needs an ordinary space"},
        {"title: t\nconsumers: *sizes", "c.yaml:2: consumers: the alias *sizes must follow"},
        {"consumers: &loop [*loop]", "the alias *loop must follow the whole"},
        {"consumers: [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]", "may nest 16 deep"},
        {"title: t\n---", "c.yaml:3: a second YAML document starts here"},
        {"# shapes, consumers", "c.yaml is empty"},
        {"just words # shapes, consumers", "c.yaml:1: expected \"key: value\" entries"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

static void aliases_cannot_fill_the_memory(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new("a0: &a0 [1, 1]\n");
    for (int level = 1; level < 14; level++) {
        g_string_append_printf(text, "a%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", level, level,
                               level - 1, level - 1, level - 1, level - 1);
    }
    assert_refused((const char *const[][2]){{text->str, "with its aliases written out"}}, 1);
}

static void a_file_reads_the_same_however_it_was_saved(G_GNUC_UNUSED void **state)
{
    const char *const ways[][3] = {
        {"", "\n", "UTF-8"},          {"", "\r\n", "UTF-8"},       {"", "\r", "UTF-8"},
        {"", "  \n\n", "UTF-8"},      {"\ufeff", "\r\n", "UTF-8"}, {"\ufeff", "\r\n", "UTF-16LE"},
        {"\ufeff", "\n", "UTF-16BE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *text =
            g_strjoin(ways[i][1], "shapes:", "  größe: 3x5", "consumers: 1..2", NULL);
        g_autofree char *marked = g_strconcat(ways[i][0], text, NULL);
        gsize size = 0;
        g_autofree char *bytes = g_convert(marked, -1, ways[i][2], "UTF-8", NULL, &size, NULL);
        assert_true(g_file_set_contents("c.yaml", bytes, (gssize)size, NULL));
        g_autoptr(Config) config = config_read("c.yaml", NULL, NULL);
        assert_non_null(config);
        g_autofree char *read = outline(config);
        assert_contains(read, "| größe: 3 topics of 5 partitions | | 1 2 |");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_shapes_and_consumers_are_required),
        cmocka_unit_test(each_way_of_writing_a_value_is_understood),
        cmocka_unit_test(a_near_miss_gets_its_place_and_a_suggestion),
        cmocka_unit_test(a_number_is_never_guessed_at),
        cmocka_unit_test(nonsense_is_refused_with_its_cause),
        cmocka_unit_test(broken_yaml_is_refused_with_its_line),
        cmocka_unit_test(aliases_cannot_fill_the_memory),
        scratch_test(a_file_reads_the_same_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
