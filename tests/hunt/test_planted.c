/* Each fake is a sound built-in with one fault planted in it, whose smallest example is known. */
#include "answer/finding.h"
#include "hunt/hunt.h"
#include "hunt/story.h"
#include "support/harness.h"

enum {
    GROUPS = 250,
};

static void assign_as(const char *name, AbCall *call)
{
    const AbAssignor *sound = ab_find_assignor(name);
    sound->assign(call, sound->context);
}

static void lose_partition_10(AbCall *call, G_GNUC_UNUSED void *context)
{
    assign_as("range", call);
    for (int32_t t = 0; t < call->group->topic_count; t++) {
        if (call->group->topics[t].partitions > 10) {
            call->owner[call->group->topics[t].first + 10] = AB_NOBODY;
        }
    }
}

static void fail_in_two_ways(AbCall *call, G_GNUC_UNUSED void *context)
{
    const AbGroup *group = call->group;
    int32_t statics = 0;
    for (int32_t m = 0; m < group->member_count; m++) {
        statics += group->members[m].instance != NULL;
        if (group->members[m].rack == AB_NO_RACK && group->replicas) {
            ab_fail(call->workspace, AB_ERROR, "no rack for %s", group->members[m].id);
        }
    }
    if (statics > 0 && statics < group->member_count) {
        ab_fail(call->workspace, AB_ERROR, "cannot sort %d members", group->member_count);
    }
    assign_as("range", call);
}

static void believe_stale_claims(AbCall *call, G_GNUC_UNUSED void *context)
{
    const AbGroup *group = call->group;
    assign_as("optimal", call);
    for (int32_t i = 0; i < group->losing_claim_count; i++) {
        AbClaim claim = group->losing_claims[i];
        if (ab_subscribes(group, claim.member, ab_topic_of(group, claim.partition))) {
            call->owner[claim.partition] = claim.member;
        }
    }
}

/* With three members or more, it takes away whatever anyone claims. */
static void never_settle(AbCall *call, G_GNUC_UNUSED void *context)
{
    const AbGroup *group = call->group;
    assign_as("optimal", call);
    for (int32_t p = 0; p < group->partition_count; p++) {
        int32_t claimant = group->claimant[p];
        if (claimant != AB_NOBODY && (group->member_count >= 3 || call->owner[p] != claimant)) {
            call->owner[p] = AB_NOBODY;
        }
    }
}

static void choose_at_random(AbCall *call, void *random)
{
    const AbGroup *group = call->group;
    assign_as("range", call);
    for (int32_t p = 0; p < group->partition_count; p++) {
        int32_t member = g_rand_int_range(random, 0, group->member_count);
        call->owner[p] =
            ab_subscribes(group, member, ab_topic_of(group, p)) ? member : call->owner[p];
    }
}

static void fail_if(AbCall *call, bool fails)
{
    if (fails) {
        ab_fail(call->workspace, AB_ERROR, "planted");
    }
    assign_as("range", call);
}

static void fail_on_an_old_claim(AbCall *call, G_GNUC_UNUSED void *context)
{
    const AbGroup *group = call->group;
    bool fails = false;
    for (int32_t i = 0; i < group->losing_claim_count; i++) {
        AbClaim claim = group->losing_claims[i];
        int32_t old = group->members[claim.member].generation;
        fails |= old >= 0 && group->members[group->claimant[claim.partition]].generation - old >= 4;
    }
    fail_if(call, fails);
}

static void fail_on_a_claim_of_no_generation(AbCall *call, G_GNUC_UNUSED void *context)
{
    bool fails = false;
    for (int32_t i = 0; i < call->group->losing_claim_count; i++) {
        fails |= call->group->members[call->group->losing_claims[i].member].generation < 0;
    }
    fail_if(call, fails);
}

static void fail_on_three_claimants(AbCall *call, G_GNUC_UNUSED void *context)
{
    const AbClaim *claims = call->group->losing_claims;
    bool fails = false;
    for (int32_t i = 1; i < call->group->losing_claim_count; i++) {
        fails |= claims[i].partition == claims[i - 1].partition;
    }
    fail_if(call, fails);
}

static void fail_past_64_members(AbCall *call, G_GNUC_UNUSED void *context)
{
    fail_if(call, call->group->member_count > 64);
}

/* Whatever a member claims goes to the next one. */
static void pass_claims_on(AbCall *call, G_GNUC_UNUSED void *context)
{
    const AbGroup *group = call->group;
    for (int32_t p = 0; p < group->partition_count; p++) {
        call->owner[p] = (group->claimant[p] + 1) % group->member_count;
    }
}

static Hunt *hunt_requiring(const AbAssignor *assignor, const char *rival, unsigned twists,
                            unsigned required)
{
    HuntPlan plan = {.subject = {.assignor = assignor},
                     .rival = {.assignor = rival ? ab_find_assignor(rival) : NULL},
                     .twists = twists,
                     .required = required,
                     .seed = 1,
                     .max_groups = GROUPS,
                     .search_ns = INT64_C(600000000000),
                     .timeout_ns = INT64_C(60000000000)};
    return hunt_run(&plan, NULL);
}

static Hunt *hunt_against(const AbAssignor *assignor, const char *rival, unsigned twists)
{
    return hunt_requiring(assignor, rival, twists, 0);
}

static Hunt *hunt_fake(void (*assign)(AbCall *, void *), AbProtocol protocol)
{
    return hunt_against(&(AbAssignor){.name = "fake", .protocol = protocol, .assign = assign}, NULL,
                        ALL_TWISTS);
}

static double figure(const Hunt *hunt, const char *id, const char *key)
{
    /* A second fault of one kind has a numbered id, so the kind alone would not find it. */
    for (guint i = 0; i < hunt->findings->len; i++) {
        const Finding *finding = hunt->findings->pdata[i];
        if (g_str_equal(finding->id, id)) {
            return json_number_value(json_object_get(finding->facts, key));
        }
    }
    fail_msg("the hunt has no finding %s", id);
    return NAN;
}

static void assert_size(const Hunt *hunt, const char *id, int members, int partitions)
{
    assert_near(figure(hunt, id, "members"), members, 0);
    assert_near(figure(hunt, id, "topics"), 1, 0);
    assert_near(figure(hunt, id, "partitions"), partitions, 0);
}

static void it_reaches_partition_numbers_past_9(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) hunt = hunt_fake(lose_partition_10, AB_EAGER);
    assert_int_equal(hunt->faults, 1);
    assert_size(hunt, "invalid", 1, 11);
}

static void it_keeps_two_faults_of_a_kind_apart(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) hunt = hunt_fake(fail_in_two_ways, AB_EAGER);
    assert_int_equal(hunt->faults, 2);
    assert_near(figure(hunt, "crash", "members") + figure(hunt, "crash-2", "members"), 1 + 2, 0);
    assert_near(figure(hunt, "crash", "partitions") + figure(hunt, "crash-2", "partitions"), 2, 0);
}

static void it_finds_a_stale_claim_that_wins(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) hunt = hunt_fake(believe_stale_claims, AB_EAGER);
    assert_int_equal(hunt->faults, 1);
    assert_size(hunt, "stale-claim", 2, 1);
}

static void it_makes_every_kind_of_stale_claim(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) old = hunt_fake(fail_on_an_old_claim, AB_EAGER);
    assert_size(old, "crash", 2, 1);
    g_autoptr(Hunt) forgotten = hunt_fake(fail_on_a_claim_of_no_generation, AB_EAGER);
    assert_size(forgotten, "crash", 2, 1);
    g_autoptr(Hunt) three = hunt_fake(fail_on_three_claimants, AB_EAGER);
    assert_size(three, "crash", 3, 1);
}

static void it_tries_large_groups_unless_told_not_to(G_GNUC_UNUSED void **state)
{
    const AbAssignor fake = {.name = "fake", .assign = fail_past_64_members};
    g_autoptr(Hunt) large = hunt_against(&fake, NULL, TWIST_LARGE);
    assert_size(large, "crash", 65, 1);
    g_autoptr(Hunt) small = hunt_against(&fake, NULL, 0);
    assert_int_equal(small->faults, 0);
}

static void a_required_property_is_a_fault_only_where_it_is_lacking(G_GNUC_UNUSED void **state)
{
    unsigned all = SYMPTOM_BIT(SYMPTOM_UNBALANCED) | SYMPTOM_BIT(SYMPTOM_UNSTABLE) |
                   SYMPTOM_BIT(SYMPTOM_NOT_INHERITED);
    g_autoptr(Hunt) range = hunt_requiring(ab_find_assignor("range"), NULL, 0, all);
    assert_int_equal(range->faults, 2);
    assert_near(figure(range, "unbalanced", "partitions"), 2, 0);
    assert_size(range, "not-inherited", 2, 1);
    const AbAssignor restless = {.name = "fake", .assign = pass_claims_on};
    g_autoptr(Hunt) moving = hunt_requiring(&restless, NULL, 0, SYMPTOM_BIT(SYMPTOM_UNSTABLE));
    assert_size(moving, "unstable", 2, 1);
    /* Mixed subscriptions often leave no way to be within one. */
    g_autoptr(Hunt) optimal = hunt_requiring(ab_find_assignor("optimal"), NULL, TWIST_MIXED,
                                             all & ~SYMPTOM_BIT(SYMPTOM_NOT_INHERITED));
    assert_int_equal(optimal->faults, 0);
}

static void it_finds_a_group_that_never_settles(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) hunt = hunt_fake(never_settle, AB_COOPERATIVE);
    assert_int_equal(hunt->faults, 1);
    assert_size(hunt, "unsettled", 3, 2);
}

static void chance_is_noted_and_is_no_fault(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const AbAssignor fake = {.name = "fake", .assign = choose_at_random, .context = random};
    g_autoptr(Hunt) hunt = hunt_against(&fake, NULL, ALL_TWISTS);
    assert_true(hunt->unrepeatable);
    assert_int_equal(hunt->faults, 0);
}

static void it_finds_the_smallest_difference(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) plain =
        hunt_against(ab_find_assignor("range"), "server-range", TWIST_STATIC | TWIST_MIXED);
    assert_int_equal(plain->faults, 0);
    g_autoptr(Hunt) racks = hunt_against(ab_find_assignor("range"), "server-range", TWIST_RACKS);
    assert_size(racks, "difference", 2, 2);
}

static void a_sound_assignor_has_gaps_but_no_fault(G_GNUC_UNUSED void **state)
{
    g_autoptr(Hunt) stale =
        hunt_against(ab_find_assignor("sticky"), NULL, ALL_TWISTS & ~TWIST_EMPTY);
    assert_int_equal(stale->faults, 0);
    assert_false(stale->unrepeatable);
    /* With equal subscriptions, each topic can add one to range's gap. */
    g_autoptr(Hunt) range = hunt_against(ab_find_assignor("range"), NULL, 0);
    assert_in_range(figure(range, "balance-gap", "gap"), 3, figure(range, "balance-gap", "topics"));
    assert_null(findings_find(range->findings, finding_kind_named("spread-gap")));
    g_autoptr(Hunt) optimal = hunt_against(ab_find_assignor("optimal"), NULL, ALL_TWISTS);
    assert_null(findings_find(optimal->findings, finding_kind_named("balance-gap")));
    assert_null(findings_find(optimal->findings, finding_kind_named("moves-gap")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reaches_partition_numbers_past_9),
        cmocka_unit_test(it_keeps_two_faults_of_a_kind_apart),
        cmocka_unit_test(it_finds_a_stale_claim_that_wins),
        cmocka_unit_test(it_makes_every_kind_of_stale_claim),
        cmocka_unit_test(it_tries_large_groups_unless_told_not_to),
        cmocka_unit_test(a_required_property_is_a_fault_only_where_it_is_lacking),
        cmocka_unit_test(it_finds_a_group_that_never_settles),
        cmocka_unit_test(chance_is_noted_and_is_no_fault),
        cmocka_unit_test(it_finds_the_smallest_difference),
        cmocka_unit_test(a_sound_assignor_has_gaps_but_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
