/* inspect and run must give one remedy. Each incident is diagnosed, and the config that inspect
 * writes for it is run at rest. */
#include "inspect/diagnosing.h"
#include "inspect/planting.h"

enum {
    USUAL_INCIDENTS = 6,
};

static const FindingId OVERLOADS[] = {KIND_SHORT_OF_CONSUMERS, KIND_TOO_FEW_PARTITIONS,
                                      KIND_HOT_PARTITION, KIND_STACKED_PARTITIONS};

/* "12 range", or "0 " where there is no such deployment. */
static char *deployment_words(json_t *object, const char *pods_key, const char *assignor_key)
{
    const char *assignor = json_string_value(json_object_get(object, assignor_key));
    return g_strdup_printf("%g %s", json_number_value(json_object_get(object, pods_key)),
                           assignor ? assignor : "");
}

/* With several shapes, each is named after its first topic. */
static json_t *advice_at_rest(json_t *cause)
{
    assert_exit(run_shell("sed 's/^events: .*/events: start/' c.yaml >rest.yaml"), 0, NULL);
    assert_exit(run_tool(NULL, "run rest.yaml -o out --no-charts -j1"), 0, NULL);
    g_autoptr(json_t) advices = json_load_file("out/advice.json", 0, NULL);
    json_t *topic = json_array_get(json_object_get(json_object_get(cause, "facts"), "topics"), 0);
    size_t index = json_array_size(advices) - 1;
    while (index > 0 &&
           !json_equal(json_object_get(json_array_get(advices, index), "shape"), topic)) {
        index--;
    }
    return json_incref(json_array_get(advices, index));
}

typedef struct {
    int incidents;
    int same_plans;
    int with_stopgap; /* From either command. */
    int same_stopgaps;
} Tally;

static bool agree(const char *incident, const char *part, const char *inspected, const char *ran)
{
    bool same = g_str_equal(inspected, ran);
    if (!same) {
        print_message("%s: the %s is \"%s\" in inspect and \"%s\" in run\n", incident, part,
                      inspected, ran);
    }
    return same;
}

/* Whether the plan's changes to the code and the topics are worded in inspect's remedy too. */
static bool changes_topics_alike(json_t *cause, json_t *plan)
{
    json_t *facts = json_object_get(cause, "facts");
    const char *remedy = json_string_value(json_object_get(cause, "remedy"));
    bool grows = false;
    bool speeds_up = false;
    bool alike = true;
    size_t i = 0;
    json_t *step = NULL;
    json_array_foreach(json_object_get(plan, "steps"), i, step)
    {
        const char *id = json_string_value(json_object_get(step, "id"));
        grows |= g_str_equal(id, "grow-topics");
        speeds_up |= g_str_equal(id, "speed-up");
        if (g_strv_contains((const char *[]){"grow-topics", "speed-up", "rekey", NULL}, id)) {
            alike &= strstr(remedy, json_string_value(json_object_get(step, "text"))) != NULL;
        }
    }
    return alike && (grows || !json_object_get(facts, "advised_partitions")) &&
           (speeds_up || !json_object_get(facts, "advised_throughput"));
}

static void compare_remedies(const char *name, json_t *cause, json_t *advice, Tally *tally)
{
    json_t *facts = json_object_get(cause, "facts");
    json_t *plan = json_array_get(json_object_get(advice, "plans"), 0);
    g_autofree char *advised = deployment_words(facts, "advised_pods", "advised_assignor");
    g_autofree char *planned =
        deployment_words(json_object_get(plan, "advised"), "pods", "assignor");
    tally->incidents++;
    tally->same_plans += agree(name, "plan", advised, planned) &&
                         agree(name, "change to topics", "same",
                               changes_topics_alike(cause, plan) ? "same" : "another");

    json_t *found = json_object_get(find_finding(advice, "stopgap"), "facts");
    g_autofree char *first = deployment_words(facts, "stopgap_pods", "stopgap_assignor");
    g_autofree char *ran_first = deployment_words(found, "pods", "assignor");
    if (found || json_object_get(facts, "stopgap_pods")) {
        tally->with_stopgap++;
        tally->same_stopgaps += agree(name, "stopgap", first, ran_first);
    }
}

static void inspect_and_run_agree_at_rest(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    int count = incidents_of_each_cause(USUAL_INCIDENTS) * (int)G_N_ELEMENTS(OVERLOADS);
    Tally tally = {0};
    for (int n = 0; n < count; n++) {
        g_autofree char *name = g_strdup_printf("g%06d", n);
        g_autoptr(GString) text = g_string_new(NULL);
        add_incident(rand, OVERLOADS[n % G_N_ELEMENTS(OVERLOADS)], 60, name, text);
        assert_exit(run_tool(text->str, "inspect - --interval 60 --write-config c.yaml"), 0, NULL);
        g_autoptr(json_t) group = inspect_group(text->str, "- --interval 60");
        g_autoptr(json_t) advice = advice_at_rest(first_cause(group));
        compare_remedies(name, first_cause(group), advice, &tally);
        assert_exit(run_shell("rm -r c.yaml out"), 0, NULL);
    }
    print_message("The same plan for %d of %d, and the same stopgap for %d of %d\n",
                  tally.same_plans, tally.incidents, tally.same_stopgaps, tally.with_stopgap);
    assert_true(tally.same_plans >= 0.95 * tally.incidents);
    /* A stopgap is near the limit, where inspect knows more: how fast an ordinary member is. */
    assert_true(tally.with_stopgap > 0 && tally.same_stopgaps >= 0.7 * tally.with_stopgap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(inspect_and_run_agree_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
