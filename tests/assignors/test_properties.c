/* What each assignor promises, on seeded random groups. */
#include <assignbench/metrics.h>

#include "assignors/registry.h"
#include "support/assigning.h"
#include "support/harness.h"
#include "support/random_group.h"

enum {
    SEEDS = 600,
};

/* Seeds take turns at the kinds of group, and every fifth has members past one word of bits. */
static RandomGroup *group_for(uint32_t seed, bool may_mix, bool may_have_racks)
{
    GroupRecipe recipe = {.max_members = seed % 5 == 0 ? 200 : 12,
                          .max_topics = 8,
                          .max_partitions = seed % 5 == 0 ? 150 : 20,
                          .mixed = may_mix && seed & 1,
                          .racks = may_have_racks && seed & 2,
                          .stale = seed & 4};
    return random_group_new(seed, recipe);
}

static int32_t *assign_by(const char *name, const RandomGroup *random)
{
    return assign_validly(ab_find_assignor(name), &random->group);
}

static void assert_same_owners(const AbGroup *group, const int32_t *a, const int32_t *b)
{
    assert_memory_equal(a, b, group->partition_count * sizeof *a);
}

static AbMetrics measure(const AbGroup *group, const int32_t *owner)
{
    AbWorkspace *workspace = ab_workspace_new();
    AbMetrics metrics;
    assert_int_equal(ab_measure(group, owner, workspace, &metrics), AB_OK);
    ab_workspace_free(workspace);
    return metrics;
}

static void every_assignor_is_valid_and_ignores_earlier_calls(G_GNUC_UNUSED void **state)
{
    AbWorkspace *used = ab_workspace_new();
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, true, true);
        for (const AbAssignor *const *assignor = ab_consumer_assignors(); *assignor; assignor++) {
            g_autofree int32_t *fresh = assign_validly(*assignor, &random->group);
            g_autofree int32_t *again = g_new0(int32_t, random->group.partition_count + 1);
            AbCall call = {.group = &random->group, .owner = again, .workspace = used};
            assert_int_equal(ab_assign(*assignor, &call), AB_OK);
            assert_same_owners(&random->group, fresh, again);
        }
    }
    ab_workspace_free(used);
}

static void a_group_without_members_owns_nothing(G_GNUC_UNUSED void **state)
{
    AbGroup group = {.topics = (AbTopic[]){{"x", 2, 0}},
                     .topic_count = 1,
                     .partition_count = 2,
                     .claimant = (int32_t[]){AB_NOBODY, AB_NOBODY}};
    for (const AbAssignor *const *assignor = ab_consumer_assignors(); *assignor; assignor++) {
        g_autofree int32_t *owner = assign_validly(*assignor, &group);
        assert_same_owners(&group, owner, group.claimant);
    }
}

static void same_subscriptions_get_totals_within_one(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, false, true);
        const char *names[] = {"roundrobin", "sticky", "uniform", "optimal"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree int32_t *owner = assign_by(names[i], random);
            AbMetrics metrics = measure(&random->group, owner);
            assert_in_range(metrics.max - metrics.min, 0, 1);
        }
    }
}

static void ranges_split_each_topic_evenly_and_keep_joins_together(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, true, true);
        const char *names[] = {"range", "server-range"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree int32_t *owner = assign_by(names[i], random);
            AbMetrics metrics = measure(&random->group, owner);
            assert_in_range(metrics.topic_spread, 0, 1);
            assert_int_not_equal(metrics.copartitioned, 0);
        }
    }
}

static void some_assignors_ignore_history(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const char *name = (const char *[]){"range", "roundrobin", "server-range"}[seed % 3];
        g_autoptr(RandomGroup) random = group_for(seed, true, true);
        g_autofree int32_t *before = assign_by(name, random);
        g_autofree int32_t *history = assign_by("uniform", random);
        random_group_adopt(random, history);
        g_autofree int32_t *after = assign_by(name, random);
        assert_same_owners(&random->group, before, after);
    }
}

static void sticky_leaves_no_single_move_that_would_help(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, true, true);
        const AbGroup *group = &random->group;
        g_autofree int32_t *owner = assign_by("sticky", random);
        g_autofree int32_t *count = count_per_member(group, owner);
        for (int32_t p = 0; p < group->partition_count; p++) {
            int32_t topic = ab_topic_of(group, p);
            for (int32_t m = 0; m < group->member_count; m++) {
                assert_true(!ab_subscribes(group, m, topic) || count[owner[p]] <= count[m] + 1);
            }
        }
    }
}

static void a_settled_group_stays_as_it_is(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const char *name = (const char *[]){"sticky", "uniform", "optimal"}[seed % 3];
        g_autoptr(RandomGroup) random = group_for(seed, true, false);
        g_autofree int32_t *first = assign_by(name, random);
        random_group_adopt(random, first);
        g_autofree int32_t *second = assign_by(name, random);
        assert_same_owners(&random->group, first, second);
    }
}

static void same_subscriptions_move_no_more_than_they_must(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, false, false);
        g_autofree int32_t *best = assign_by("optimal", random);
        const char *names[] = {"sticky", "uniform"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree int32_t *owner = assign_by(names[i], random);
            assert_int_equal(score_assignment(&random->group, owner).kept,
                             score_assignment(&random->group, best).kept);
        }
    }
}

static void nothing_beats_optimal(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, true, true);
        g_autofree int32_t *best = assign_by("optimal", random);
        for (const AbAssignor *const *assignor = ab_consumer_assignors(); *assignor; assignor++) {
            if ((*assignor)->protocol != AB_COOPERATIVE) {
                g_autofree int32_t *owner = assign_validly(*assignor, &random->group);
                assert_false(score_beats(score_assignment(&random->group, owner),
                                         score_assignment(&random->group, best)));
            }
        }
    }
}

static void cooperative_sticky_withholds_exactly_what_sticky_moves(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) random = group_for(seed, true, true);
        random->group.losing_claim_count = 0;
        g_autofree int32_t *eager = assign_by("sticky", random);
        g_autofree int32_t *owner = assign_by("cooperative-sticky", random);
        for (int32_t p = 0; p < random->group.partition_count; p++) {
            bool moves = random->claimant[p] != AB_NOBODY && random->claimant[p] != eager[p];
            assert_int_equal(owner[p], moves ? AB_NOBODY : eager[p]);
        }
    }
}

/* The rounds until one withholds nothing. */
static int rounds_to_settle(RandomGroup *random, int limit)
{
    for (int round = 1; round <= limit; round++) {
        g_autofree int32_t *eager = assign_by("sticky", random);
        g_autofree int32_t *owner = assign_by("cooperative-sticky", random);
        if (memcmp(owner, eager, random->group.partition_count * sizeof *owner) == 0) {
            return round;
        }
        random_group_adopt(random, owner);
    }
    return limit + 1;
}

static void cooperative_sticky_converges(G_GNUC_UNUSED void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(RandomGroup) same = group_for(seed, false, false);
        assert_in_range(rounds_to_settle(same, 2), 1, 2);
        /* A mixed round may place what was withheld elsewhere, and so set off further moves. */
        g_autoptr(RandomGroup) mixed = group_for(seed, true, false);
        assert_in_range(rounds_to_settle(mixed, 10), 1, 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_assignor_is_valid_and_ignores_earlier_calls),
        cmocka_unit_test(a_group_without_members_owns_nothing),
        cmocka_unit_test(same_subscriptions_get_totals_within_one),
        cmocka_unit_test(ranges_split_each_topic_evenly_and_keep_joins_together),
        cmocka_unit_test(some_assignors_ignore_history),
        cmocka_unit_test(sticky_leaves_no_single_move_that_would_help),
        cmocka_unit_test(a_settled_group_stays_as_it_is),
        cmocka_unit_test(same_subscriptions_move_no_more_than_they_must),
        cmocka_unit_test(nothing_beats_optimal),
        cmocka_unit_test(cooperative_sticky_withholds_exactly_what_sticky_moves),
        cmocka_unit_test(cooperative_sticky_converges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
