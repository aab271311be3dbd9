/* Plants each cause in random groups, and checks that inspect names it. */
#include "inspect/planting.h"

enum {
    USUAL_INCIDENTS = 30,
};

static const FindingId CAUSES[] = {KIND_HEALTHY,
                                   KIND_DRAINING,
                                   KIND_SHORT_OF_CONSUMERS,
                                   KIND_TOO_FEW_PARTITIONS,
                                   KIND_HOT_PARTITION,
                                   KIND_STACKED_PARTITIONS,
                                   KIND_SLOW_MEMBER,
                                   KIND_STALLED,
                                   KIND_NO_MEMBERS,
                                   KIND_REBALANCING,
                                   KIND_UNKNOWN};
#define CAUSE_COUNT ((int)G_N_ELEMENTS(CAUSES))

static void check_figures(json_t *group, FindingId planted, double members_needed)
{
    if (planted == KIND_HEALTHY) {
        assert_true(json_is_false(json_object_get(group, "problem")));
    }
    json_t *throughput = json_object_get(group, "throughput");
    json_t *members = json_object_get(group, "member_list");
    for (size_t m = 0; !json_is_null(throughput) && m < json_array_size(members); m++) {
        assert_true(json_number_value(throughput) >=
                    json_number_value(json_object_get(json_array_get(members, m), "consume_rate")));
    }
    json_t *facts = json_object_get(json_array_get(json_object_get(group, "causes"), 0), "facts");
    json_t *advised = json_object_get(facts, "advised_members");
    if (advised && planted != KIND_HOT_PARTITION) {
        assert_true(json_number_value(advised) > members_needed);
    }
}

static void names_the_planted_causes(G_GNUC_UNUSED void **state)
{
    static const int INTERVALS[] = {30, 60, 120};
    int each = incidents_of_each_cause(USUAL_INCIDENTS);
    int per_interval = each * CAUSE_COUNT;
    for (size_t i = 0; i < G_N_ELEMENTS(INTERVALS); i++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(INTERVALS[i]);
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree double *needed = g_new(double, per_interval);
        for (int n = 0; n < per_interval; n++) {
            g_autofree char *name = g_strdup_printf("g%06d", n);
            needed[n] = add_incident(rand, CAUSES[n % CAUSE_COUNT], INTERVALS[i], name, text);
        }
        write_text("incidents.txt", text->str);
        g_autofree char *arguments = g_strdup_printf("incidents.txt --interval %d", INTERVALS[i]);
        g_autoptr(json_t) groups = inspect_groups(NULL, arguments);
        assert_int_equal(json_array_size(groups), per_interval);
        int right = 0;
        for (int n = 0; n < per_interval; n++) {
            json_t *group = json_array_get(groups, n);
            const char *named = json_string_value(json_object_get(group, "cause"));
            bool is_right = strcmp(named, FINDING_KINDS[CAUSES[n % CAUSE_COUNT]].id) == 0;
            if (!is_right) {
                print_message("g%06d: %s was named %s\n", n,
                              FINDING_KINDS[CAUSES[n % CAUSE_COUNT]].id, named);
            }
            right += is_right;
            check_figures(group, CAUSES[n % CAUSE_COUNT], needed[n]);
        }
        print_message("%d s apart: %d of %d named right\n", INTERVALS[i], right, per_interval);
        assert_true(right >= 0.98 * per_interval);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(names_the_planted_causes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
