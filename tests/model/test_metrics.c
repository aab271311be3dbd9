/* Validating and measuring assignments, against the definitions written out plainly. */
#include <assignbench/metrics.h>

#include "support/assigning.h"
#include "support/harness.h"
#include "support/random_group.h"

enum {
    SEEDS = 600,
};

static int create_workspace(void **state)
{
    *state = ab_workspace_new();
    return *state == NULL;
}

static int free_workspace(void **state)
{
    ab_workspace_free(*state);
    return 0;
}

/* Members a and b read orders and payments, c reads only orders, and nobody reads old. */
static AbGroup small_group(const int32_t *claimant)
{
    static const AbTopic TOPICS[] = {{"orders", 2, 0}, {"payments", 2, 2}, {"old", 1, 4}};
    static const int32_t READ[] = {0, 1};
    static const AbSet SUBSCRIPTIONS[] = {{READ, 2}, {READ, 1}};
    static const AbMember MEMBERS[] = {{"a", NULL, AB_NO_RACK, 0, 1, 0},
                                       {"b", NULL, AB_NO_RACK, 0, 1, 0},
                                       {"c", NULL, AB_NO_RACK, 1, 1, 0}};
    return (AbGroup){.topics = TOPICS,
                     .topic_count = 3,
                     .partition_count = 5,
                     .subscriptions = SUBSCRIPTIONS,
                     .subscription_count = 2,
                     .members = MEMBERS,
                     .member_count = 3,
                     .claimant = claimant};
}

static void a_wrong_assignment_is_named(void **state)
{
    const struct {
        int32_t owner[5];
        AbCompleteness completeness;
        const char *fault;
    } cases[] = {
        {{2, 2, 0, 1, -1}, AB_COMPLETE, NULL},
        {{0, -1, 0, 1, -1}, AB_COMPLETE, "orders-1 has no owner"},
        {{0, 1, 0, 2, -1}, AB_COMPLETE, "payments-1 went to c, which does not subscribe"},
        {{0, 1, 0, 1, 0}, AB_COMPLETE, "old-0 went to a, which does not subscribe"},
        {{3, 1, 0, 1, -1}, AB_COMPLETE, "orders-0 went to no known member"},
        {{0, 1, -2, 1, -1}, AB_COMPLETE, "payments-0 went to no known member"},
        {{0, -1, 0, 1, -1}, AB_MAY_WITHHOLD, NULL},
        {{0, 1, 0, -1, -1}, AB_MAY_WITHHOLD, "payments-1 has no owner"},
        {{0, 2, 0, 1, -1}, AB_MAY_WITHHOLD, "orders-1 went to c while b still owns it"},
    };
    AbGroup group = small_group((const int32_t[]){0, 1, 0, -1, -1});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        AbStatus status = ab_validate(&group, cases[i].owner, cases[i].completeness, *state);
        assert_int_equal(status, cases[i].fault ? AB_INVALID : AB_OK);
        if (cases[i].fault) {
            assert_string_equal(ab_failure(*state), cases[i].fault);
        }
    }
}

static void a_small_group_measures_as_by_hand(void **state)
{
    const int32_t owner[] = {0, 1, 0, 0, -1};
    AbGroup group = small_group(owner);
    AbMetrics metrics;
    assert_int_equal(ab_measure(&group, owner, *state, &metrics), AB_OK);
    assert_true(metrics.members == 3 && metrics.partitions == 4);
    assert_true(metrics.min == 0 && metrics.max == 3 && metrics.idle == 1);
    assert_near(metrics.imbalance, 2.25, 1e-12);
    assert_int_equal(metrics.topic_spread, 2);
    assert_true(metrics.copartitioned == AB_NOT_APPLICABLE); /* Their subscribers differ. */
    assert_true(metrics.cross_rack == AB_NOT_APPLICABLE);

    group.member_count = 2;
    assert_int_equal(ab_measure(&group, owner, *state, &metrics), AB_OK);
    assert_int_equal(metrics.copartitioned, 0);
    assert_int_equal(ab_measure(&group, (const int32_t[]){1, 0, 1, 0, -1}, *state, &metrics),
                     AB_OK);
    assert_int_equal(metrics.copartitioned, 1);
}

static int32_t plain_topic_spread(const AbGroup *group, const int32_t *owner)
{
    int32_t spread = 0;
    for (int32_t t = 0; t < group->topic_count; t++) {
        int32_t most = 0;
        int32_t fewest = INT32_MAX;
        for (int32_t m = 0; m < group->member_count; m++) {
            int32_t held = 0;
            for (int32_t i = 0; i < group->topics[t].partitions; i++) {
                held += owner[group->topics[t].first + i] == m;
            }
            most = MAX(most, held);
            fewest = ab_subscribes(group, m, t) ? MIN(fewest, held) : fewest;
        }
        spread = MAX(spread, most - fewest);
    }
    return spread;
}

static bool could_be_joined(const AbGroup *group, int32_t a, int32_t b)
{
    bool read = false;
    for (int32_t m = 0; m < group->member_count; m++) {
        if (ab_subscribes(group, m, a) != ab_subscribes(group, m, b)) {
            return false;
        }
        read |= ab_subscribes(group, m, a);
    }
    return read && group->topics[a].partitions == group->topics[b].partitions;
}

static int32_t plain_copartitioned(const AbGroup *group, const int32_t *owner)
{
    int32_t verdict = AB_NOT_APPLICABLE;
    for (int32_t a = 0; a < group->topic_count; a++) {
        for (int32_t b = 0; b < a; b++) {
            for (int32_t i = 0; could_be_joined(group, a, b) && i < group->topics[a].partitions;
                 i++) {
                verdict = verdict != 0 &&
                          owner[group->topics[a].first + i] == owner[group->topics[b].first + i];
            }
        }
    }
    return verdict;
}

static int32_t plain_cross_rack(const AbGroup *group, const int32_t *owner)
{
    int32_t count = 0;
    for (int32_t p = 0; group->replicas && p < group->partition_count; p++) {
        if (owner[p] != AB_NOBODY && group->members[owner[p]].rack != AB_NO_RACK) {
            count += !ab_set_contains(group->rack_sets[group->replicas[p]],
                                      group->members[owner[p]].rack);
        }
    }
    return count;
}

static RandomGroup *draw_group(uint32_t seed)
{
    return random_group_new(seed, (GroupRecipe){.max_members = 6,
                                                .max_topics = 5,
                                                .max_partitions = 7,
                                                .mixed = seed % 2,
                                                .racks = seed % 3 == 0});
}

static void random_groups_measure_as_defined(void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = draw_group(seed);
        const AbGroup *group = &random->group;
        g_autofree int32_t *owner = assign_validly(ab_assignors()[seed % 5], group);
        g_autofree int32_t *counts = count_per_member(group, owner);
        AbMetrics plain = {.min = INT32_MAX};
        for (int32_t m = 0; m < group->member_count; m++) {
            plain.partitions += counts[m];
            plain.idle += counts[m] == 0;
            plain.min = MIN(plain.min, counts[m]);
            plain.max = MAX(plain.max, counts[m]);
        }
        AbMetrics metrics;
        assert_int_equal(ab_measure(group, owner, *state, &metrics), AB_OK);
        assert_true(metrics.partitions == plain.partitions && metrics.idle == plain.idle);
        assert_true(metrics.min == plain.min && metrics.max == plain.max);
        assert_int_equal(isnan(metrics.imbalance) != 0, plain.partitions == 0);
        assert_int_equal(metrics.topic_spread, plain_topic_spread(group, owner));
        assert_int_equal(metrics.copartitioned, plain_copartitioned(group, owner));
        assert_int_equal(MAX(0, metrics.cross_rack), plain_cross_rack(group, owner));
    }
}

static void every_change_of_one_owner_is_judged_rightly(void **state)
{
    for (uint32_t seed = 0; seed < SEEDS / 4; seed++) {
        g_autoptr(RandomGroup) random = draw_group(seed);
        const AbGroup *group = &random->group;
        g_autofree int32_t *owner = assign_validly(ab_find_assignor("range"), group);
        for (int32_t p = 0; p < group->partition_count; p++) {
            int32_t original = owner[p];
            for (int32_t m = AB_NOBODY; m <= group->member_count; m++) {
                bool sound = m == original || (m != AB_NOBODY && m < group->member_count &&
                                               ab_subscribes(group, m, ab_topic_of(group, p)));
                owner[p] = m;
                assert_int_equal(ab_validate(group, owner, AB_COMPLETE, *state),
                                 sound ? AB_OK : AB_INVALID);
            }
            owner[p] = original;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_assignment_is_named),
        cmocka_unit_test(a_small_group_measures_as_by_hand),
        cmocka_unit_test(random_groups_measure_as_defined),
        cmocka_unit_test(every_change_of_one_owner_is_judged_rightly),
    };
    return cmocka_run_group_tests(tests, create_workspace, free_workspace);
}
