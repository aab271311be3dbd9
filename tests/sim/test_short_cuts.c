/* What a sweep keeps between rebalances must save time and change nothing. */
#include <assignbench/metrics.h>

#include "sim/events/fewest_moves.h"
#include "support/assigning.h"
#include "support/simulating.h"

static AbGroup without_short_cuts(const AbGroup *group)
{
    AbGroup plain = *group;
    plain.hash_order = plain.rank_order = NULL;
    plain.topic_bits = NULL;
    return plain;
}

typedef struct {
    AbWorkspace *workspace;
    GRand *random;
    int refused;
} Witness;

/* Gives one partition to a random member, to nobody, or to a member that does not exist. */
static void judge_a_spoilt_answer(Witness *witness, const AbGroup *group, int32_t *owner)
{
    owner[g_rand_int_range(witness->random, 0, group->partition_count)] =
        g_rand_int_range(witness->random, AB_NOBODY - 1, group->member_count + 1);
    AbGroup plain = without_short_cuts(group);
    AbSet twice[] = {group->subscriptions[0], group->subscriptions[0]};
    if (plain.subscription_count == 1) {
        plain.subscriptions = twice;
        plain.subscription_count = 2;
    }
    for (AbCompleteness due = AB_COMPLETE; due <= AB_MAY_WITHHOLD; due++) {
        AbStatus status = ab_validate(group, owner, due, witness->workspace);
        assert_int_equal(status, ab_validate(&plain, owner, due, witness->workspace));
        witness->refused += status != AB_OK;
    }
}

static void check_call(const AbAssignor *assignor, const AbCall *call, RunStatus status,
                       G_GNUC_UNUSED const char *reason, void *data)
{
    assert_int_equal(status, RUN_OK);
    const AbGroup *group = call->group;
    assert_int_equal(group->hash_order != NULL, g_str_equal(assignor->name, "uniform"));
    assert_int_equal(group->rank_order != NULL, g_str_equal(assignor->name, "server-range"));
    AbGroup plain = without_short_cuts(group);
    g_autofree int32_t *owner = assign_unchecked(assignor, &plain);
    assert_memory_equal(owner, call->owner, group->partition_count * sizeof *owner);
    judge_a_spoilt_answer(data, group, owner);
}

static void check_every_call(const Config *config)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Witness witness = {ab_workspace_new(), random, 0};
    g_autoptr(Simulator) simulator =
        simulator_new(&(Leader){.watch = check_call, .watch_data = &witness});
    for (int64_t number = 0; number < (int64_t)config_family_count(config); number++) {
        Family family = grid_family(config, number);
        family.scenario.seed = number;
        simulator_load(simulator, &family.scenario, family.spec->assignor);
        for (guint e = 0; e < config->events->len; e++) {
            assert_int_equal(simulator_run(simulator, grid_event(config, e), NULL).status, RUN_OK);
        }
    }
    assert_true(witness.refused > 0);
    ab_workspace_free(witness.workspace);
}

/* Java's hash map doubles its table above 12 members, and again above 24. */
static void answers_and_verdicts_are_those_of_a_plain_group(G_GNUC_UNUSED void **state)
{
    const char *const drivers[] = {"", "settings: default\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        g_autoptr(Config) config =
            config_of("shapes:\n"
                      "  same: 3x20\n"
                      "  random: {topics: 64x1..2, subscriptions: random:50%%}\n"
                      "consumers: [4, 13, 26]\n"
                      "membership: [dynamic, static]\n"
                      "assignors: [uniform, server-range, range, cooperative-sticky]\n"
                      "events: [staggered-start, join:12, crash:3, rolling-restart then leave,\n"
                      "  crash-restart:2, restart-all then join]\n%s",
                      drivers[i]);
        check_every_call(config);
    }
}

/* Workers 0 and 1 own x and y, of three partitions each. Worker 1 reads both, and 2 is new. */
static bool is_direct(uint64_t newcomer_reads)
{
    const AbTopic topics[] = {{"x", 3, 0}, {"y", 3, 3}};
    const AbMember members[] = {{.subscription = 0}, {.subscription = 1}, {.subscription = 2}};
    const Seat seats[] = {{0, 0}, {1, 0}, {2, 0}};
    AbGroup group = {.topics = topics,
                     .topic_count = 2,
                     .partition_count = 6,
                     .members = members,
                     .member_count = 3,
                     .topic_bits = (const uint64_t[]){1, 3, newcomer_reads}};
    Ledger ledger = {0};
    ledger_reset(&ledger, group.partition_count);
    ledger_expect_workers(&ledger, 3);
    for (int32_t p = 0; p < group.partition_count; p++) {
        ledger_record(&ledger, p, p / 3);
    }
    bool direct = direct_moves_suffice(&ledger, &group, seats);
    ledger_clear(&ledger);
    return direct;
}

static void a_chain_of_moves_is_not_direct(G_GNUC_UNUSED void **state)
{
    assert_true(is_direct(3));
    assert_false(is_direct(2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_and_verdicts_are_those_of_a_plain_group),
        cmocka_unit_test(a_chain_of_moves_is_not_direct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
