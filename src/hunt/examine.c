#include "hunt/examine.h"

#include <assignbench/metrics.h>
#include <string.h>

#include "assignors/registry.h"
#include "sim/events/settle.h"

enum {
    /* An assignor that chooses at random can favour a stale claim by chance, but not this often. */
    STALE_CLAIM_REPEATS = 10,
    REQUESTS_PER_REPEAT = 16,
    EFFORT_OF_A_PROCESS = 100,
    REPEATS_IN_A_CIRCLE = 2,
    MOST_MEMBERS_REPLACED = 8,
};

/* It sorts after the others, so that an assignor that goes by the order of ids shows it. */
#define REPLACEMENT_ID "z-new"

/* The examination of one specimen. */
typedef struct {
    Examiner *examiner;
    const Specimen *specimen;
    GPtrArray *symptoms;
    unsigned sought; /* SYMPTOM_BITs. */
} Visit;

static bool seeks(const Visit *visit, SymptomKind kind)
{
    return (visit->sought & SYMPTOM_BIT(kind)) != 0;
}

static int32_t *owners_new(const Specimen *specimen)
{
    return g_new0(int32_t, specimen->group->partition_count + 1);
}

static AbStatus call_assignor(const Examiner *examiner, const AbAssignor *assignor,
                              const AbGroup *group, int64_t timeout_ns, int32_t *owner)
{
    AbCall call = {.group = group, .workspace = examiner->workspace, .timeout_ns = timeout_ns};
    call.owner = owner;
    AbStatus status = ab_assign(assignor, &call);
    AbCompleteness completeness =
        assignor->protocol == AB_COOPERATIVE ? AB_MAY_WITHHOLD : AB_COMPLETE;
    return status == AB_OK ? ab_validate(group, owner, completeness, examiner->workspace) : status;
}

/* A new process is slow to give its first answer, so that goes to a request that does not count. */
static void prime(Examiner *examiner, const Subject *subject)
{
    const int32_t nobody = AB_NOBODY;
    const int32_t first_topic = 0;
    const AbGroup simplest = {
        .topics = &(AbTopic){.name = "t0", .partitions = 1},
        .topic_count = 1,
        .partition_count = 1,
        .subscriptions = &(AbSet){&first_topic, 1},
        .subscription_count = 1,
        .members = &(AbMember){.id = "a", .rack = AB_NO_RACK, .generation = AB_NO_GENERATION},
        .member_count = 1,
        .claimant = &nobody,
    };
    int32_t owner = 0;
    examiner->effort += EFFORT_OF_A_PROCESS;
    call_assignor(examiner, subject->assignor, &simplest, examiner->timeout_ns, &owner);
}

bool examiner_restart(Examiner *examiner, const Subject *subject, GError **error)
{
    if (!subject->program) {
        return true;
    }
    program_stop(subject->program);
    prime(examiner, subject);
    if (!program_came_up(subject->program)) {
        return fail_unfinished(error, "cannot ask %s anything: it %s", subject->assignor->name,
                               ab_failure(examiner->workspace));
    }
    program_expect_faults(subject->program);
    return true;
}

static SymptomKind kind_of_failure(const Subject *subject, AbStatus status)
{
    if (status == AB_ERROR) {
        return subject->program && program_refused(subject->program) ? SYMPTOM_ERROR
                                                                     : SYMPTOM_CRASH;
    }
    return status == AB_TIMEOUT ? SYMPTOM_HANG : SYMPTOM_INVALID;
}

/* Returns NULL if the answer is valid. */
static Symptom *ask(Examiner *examiner, const Subject *subject, const Specimen *specimen,
                    int32_t *owner)
{
    bool is_rival = subject == &examiner->rival;
    AbStatus status = call_assignor(examiner, subject->assignor, specimen->group,
                                    is_rival ? examiner->timeout_ns : examiner->patience_ns, owner);
    const char *reason = ab_failure(examiner->workspace);
    Symptom *failure = status == AB_OK ? NULL
                                       : symptom_new(kind_of_failure(subject, status), specimen,
                                                     reason, NULL, NULL);
    examiner->effort++;
    if (!is_rival) {
        examiner->requests++;
        examiner->answered += !failure || failure->kind != SYMPTOM_ERROR;
    }
    if (failure && subject->program && !program_is_running(subject->program)) {
        prime(examiner, subject);
    }
    return failure;
}

/* The first partition whose newest claim the answer does not honour, or -1. */
static int32_t first_claim_lost(const AbGroup *group, const int32_t *owner)
{
    for (int32_t p = 0; p < group->partition_count; p++) {
        if (group->claimant[p] != AB_NOBODY && owner[p] != group->claimant[p]) {
            return p;
        }
    }
    return -1;
}

/* Adds an answer to the earlier ones, and returns how many of those were the same. */
static int count_repeats(GArray *answers, const int32_t *owner, int32_t partitions)
{
    int repeats = 0;
    for (guint first = 0; first < answers->len; first += partitions) {
        repeats +=
            memcmp(&g_array_index(answers, int32_t, first), owner, partitions * sizeof *owner) == 0;
    }
    g_array_append_vals(answers, owner, partitions);
    return repeats;
}

/* A cooperative member that gives something up rejoins, which starts another round. `owner` holds
 * the first round's answer, and is left with the last. Returns NULL if the group settles. */
static Symptom *play_later_rounds(Examiner *examiner, const Subject *subject,
                                  const Specimen *specimen, int32_t *owner)
{
    if (subject->assignor->protocol != AB_COOPERATIVE) {
        return NULL;
    }
    g_autoptr(Specimen) round = specimen_ref(specimen);
    g_autoptr(GArray) answers = g_array_new(FALSE, FALSE, sizeof *owner);
    bool trusts_circles = !examiner->is_thorough && !examiner->unrepeatable;
    for (int played = 1; first_claim_lost(round->group, owner) >= 0; played++) {
        int repeats = count_repeats(answers, owner, round->group->partition_count);
        if (played == MAX_COOPERATIVE_ROUNDS ||
            (trusts_circles && repeats >= REPEATS_IN_A_CIRCLE)) {
            g_autofree char *reason =
                g_strdup_printf("still takes partitions away after %d rounds", played);
            return symptom_new(SYMPTOM_UNSETTLED, specimen, reason, NULL, NULL);
        }
        Specimen *next = specimen_after(round, owner);
        specimen_unref(round);
        round = next;
        Symptom *failure = ask(examiner, subject, round, owner);
        if (failure) {
            return failure;
        }
    }
    return NULL;
}

static Symptom *settle(Examiner *examiner, const Subject *subject, const Specimen *specimen,
                       int32_t *owner)
{
    Symptom *failure = ask(examiner, subject, specimen, owner);
    return failure ? failure : play_later_rounds(examiner, subject, specimen, owner);
}

/* "t0-3". */
static char *partition_name(const AbGroup *group, int32_t p)
{
    const AbTopic *topic = &group->topics[ab_topic_of(group, p)];
    return g_strdup_printf("%s-%d", topic->name, p - topic->first);
}

static const char *owner_name(const AbGroup *group, int32_t member)
{
    return member == AB_NOBODY ? "nobody" : group->members[member].id;
}

/* A stale claim that got its partition though the newest claimant still reads the topic, or NULL.
 */
static const AbClaim *find_stale_winner(const AbGroup *group, const int32_t *owner)
{
    for (int32_t i = 0; i < group->losing_claim_count; i++) {
        const AbClaim *claim = &group->losing_claims[i];
        if (owner[claim->partition] == claim->member &&
            ab_subscribes(group, group->claimant[claim->partition],
                          ab_topic_of(group, claim->partition))) {
            return claim;
        }
    }
    return NULL;
}

static Specimen *without_stale_claims(const Specimen *specimen)
{
    AbGroup group = *specimen->group;
    group.losing_claim_count = 0;
    g_autoptr(GArray) facts = facts_of_group(&group);
    return specimen_new(facts);
}

/* Balance may rightly move a partition, and its last owner is a good place for it. So a stale claim
 * is at fault only if, without the stale claims, the assignor would have moved nothing at all. */
static void check_stale_claims(const Visit *visit, const int32_t *settled)
{
    const AbGroup *group = visit->specimen->group;
    const AbClaim *claim = find_stale_winner(group, settled);
    if (!claim) {
        return;
    }
    Examiner *examiner = visit->examiner;
    g_autoptr(Specimen) control = without_stale_claims(visit->specimen);
    g_autofree int32_t *owner = owners_new(control);
    for (int i = 0; i < STALE_CLAIM_REPEATS; i++) {
        g_autoptr(Symptom) control_failure = settle(examiner, &examiner->subject, control, owner);
        if (control_failure || first_claim_lost(control->group, owner) >= 0) {
            return;
        }
        g_autoptr(Symptom) failure = settle(examiner, &examiner->subject, visit->specimen, owner);
        if (failure || !find_stale_winner(group, owner)) {
            return;
        }
    }
    const AbMember *stale = &group->members[claim->member];
    const AbMember *newest = &group->members[group->claimant[claim->partition]];
    g_autofree char *partition = partition_name(group, claim->partition);
    g_autofree char *reason =
        g_strdup_printf("%s went to %s, which had it in generation %d, though %s has it from "
                        "generation %d and would otherwise keep it",
                        partition, stale->id, stale->generation, newest->id, newest->generation);
    g_ptr_array_add(visit->symptoms,
                    symptom_new(SYMPTOM_STALE_CLAIM, visit->specimen, reason, settled, NULL));
}

/* A cooperative assignor withholds what an eager one hands over, so those two are compared once
 * they have settled. Any others are compared by their first answers. */
static void check_rival(const Visit *visit, const int32_t *first, const int32_t *settled)
{
    Examiner *examiner = visit->examiner;
    const Subject *rival = &examiner->rival;
    const AbGroup *group = visit->specimen->group;
    bool alike = (rival->assignor->protocol == AB_COOPERATIVE) ==
                 (examiner->subject.assignor->protocol == AB_COOPERATIVE);
    const int32_t *owner = alike ? first : settled;
    g_autofree int32_t *other = owners_new(visit->specimen);
    g_autoptr(Symptom) failure = alike ? ask(examiner, rival, visit->specimen, other)
                                       : settle(examiner, rival, visit->specimen, other);
    g_autofree char *reason =
        failure ? g_strdup_printf("only %s fails: %s", rival->assignor->name, failure->reason)
                : NULL;
    for (int32_t p = 0; !reason && p < group->partition_count; p++) {
        if (owner[p] != other[p]) {
            g_autofree char *partition = partition_name(group, p);
            reason = g_strdup_printf("%s went to %s, but %s gives it to %s", partition,
                                     owner_name(group, owner[p]), rival->assignor->name,
                                     owner_name(group, other[p]));
        }
    }
    if (reason) {
        Symptom *symptom =
            symptom_new(SYMPTOM_DIFFERENCE, visit->specimen, reason, owner, failure ? NULL : other);
        symptom->signature = failure ? g_intern_static_string("the rival fails") : NULL;
        symptom_name_other(symptom, "%s gives", rival->assignor->name);
        g_ptr_array_add(visit->symptoms, symptom);
    }
}

static int32_t count_moves(const AbGroup *group, const int32_t *owner)
{
    int32_t moves = 0;
    for (int32_t p = 0; p < group->partition_count; p++) {
        moves += group->claimant[p] != AB_NOBODY && owner[p] != AB_NOBODY &&
                 owner[p] != group->claimant[p];
    }
    return moves;
}

/* 0 if every topic divides evenly among its subscribers, and else 1. */
static int32_t best_spread(const AbGroup *group)
{
    for (int32_t t = 0; t < group->topic_count; t++) {
        int32_t subscribers = 0;
        for (int32_t m = 0; m < group->member_count; m++) {
            subscribers += ab_subscribes(group, m, t);
        }
        if (subscribers > 0 && group->topics[t].partitions % subscribers != 0) {
            return 1;
        }
    }
    return 0;
}

static void check_gaps(const Visit *visit, const int32_t *settled)
{
    if (!(visit->sought & SYMPTOM_GAPS) && !seeks(visit, SYMPTOM_UNBALANCED)) {
        return;
    }
    const Examiner *examiner = visit->examiner;
    const AbGroup *group = visit->specimen->group;
    g_autofree int32_t *best = owners_new(visit->specimen);
    AbMetrics own;
    AbMetrics optimal;
    if (call_assignor(examiner, &AB_OPTIMAL.assignor, group, examiner->timeout_ns, best) != AB_OK ||
        ab_measure(group, settled, examiner->workspace, &own) != AB_OK ||
        ab_measure(group, best, examiner->workspace, &optimal) != AB_OK) {
        return;
    }
    /* Where subscriptions leave no way to be within one, nothing is required. */
    int32_t best_balance = optimal.max - optimal.min;
    bool is_unbalanced = own.max - own.min > 1 && best_balance <= 1;
    const struct {
        SymptomKind kind;
        const char *what;
        int32_t own;
        int32_t best;
        const int32_t *best_owner;
    } measures[] = {
        {SYMPTOM_UNBALANCED, "members' totals differ by", is_unbalanced ? own.max - own.min : 0,
         best_balance, best},
        {SYMPTOM_BALANCE_GAP, "members' totals differ by", own.max - own.min, best_balance, best},
        {SYMPTOM_SPREAD_GAP, "members' shares of one topic differ by", own.topic_spread,
         best_spread(group), NULL},
        {SYMPTOM_MOVES_GAP, "moves", count_moves(group, settled), count_moves(group, best), best},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        if (seeks(visit, measures[i].kind) && measures[i].own > measures[i].best) {
            g_autofree char *reason = g_strdup_printf(
                "%s %d, where %d is possible", measures[i].what, measures[i].own, measures[i].best);
            Symptom *symptom = symptom_new(measures[i].kind, visit->specimen, reason, settled,
                                           measures[i].best_owner);
            symptom->gap = symptom_is_gap(symptom) ? measures[i].own - measures[i].best : 0;
            symptom_name_other(symptom, "%s gives", AB_OPTIMAL.assignor.name);
            g_ptr_array_add(visit->symptoms, symptom);
        }
    }
}

/* Settles a group that follows from the visit's. False if that fails, which is a symptom too. */
static bool settle_sequel(const Visit *visit, const Specimen *sequel, int32_t *owner)
{
    Symptom *failure = settle(visit->examiner, &visit->examiner->subject, sequel, owner);
    if (failure) {
        g_ptr_array_add(visit->symptoms, failure);
    }
    return !failure;
}

static void check_stable(const Visit *visit, const int32_t *settled)
{
    g_autoptr(Specimen) after = specimen_after(visit->specimen, settled);
    g_autofree int32_t *again = owners_new(after);
    int32_t p = settle_sequel(visit, after, again) ? first_claim_lost(after->group, again) : -1;
    if (p < 0) {
        return;
    }
    g_autofree char *partition = partition_name(after->group, p);
    g_autofree char *reason =
        g_strdup_printf("%s went to %s, and then with nothing changed to %s", partition,
                        owner_name(after->group, settled[p]), owner_name(after->group, again[p]));
    Symptom *symptom = symptom_new(SYMPTOM_UNSTABLE, visit->specimen, reason, settled, again);
    symptom_name_other(symptom, "Once the members claim those, it gives");
    g_ptr_array_add(visit->symptoms, symptom);
}

/* False once there is a symptom. Under KIP-848 the coordinator itself hands a static member's
 * partitions to its replacement. */
static bool check_heir_of(const Visit *visit, const Specimen *after, int32_t member)
{
    const AbGroup *group = after->group;
    bool keeps_claims =
        visit->examiner->subject.assignor->protocol == AB_KIP848 && group->members[member].instance;
    g_autoptr(Specimen) replaced = specimen_replacing(after, member, REPLACEMENT_ID, keeps_claims);
    g_autofree int32_t *owner = owners_new(after);
    if (!replaced || !settle_sequel(visit, replaced, owner)) {
        return false;
    }
    for (int32_t p = 0; p < group->partition_count; p++) {
        if (group->claimant[p] == member && owner[p] != member) {
            const char *id = group->members[member].id;
            g_autofree char *partition = partition_name(group, p);
            g_autofree char *reason =
                g_strdup_printf("%s went to %s, but once " REPLACEMENT_ID " took its place, to %s",
                                partition, id, owner_name(group, owner[p]));
            Symptom *symptom =
                symptom_new(SYMPTOM_NOT_INHERITED, visit->specimen, reason, group->claimant, owner);
            symptom_name_other(
                symptom, "With " REPLACEMENT_ID " in the place and the row of %s, it gives", id);
            g_ptr_array_add(visit->symptoms, symptom);
            return false;
        }
    }
    return true;
}

static void check_inheritance(const Visit *visit, const int32_t *settled)
{
    g_autoptr(Specimen) after = specimen_after(visit->specimen, settled);
    int32_t members = MIN(after->group->member_count, MOST_MEMBERS_REPLACED);
    for (int32_t m = 0; m < members && check_heir_of(visit, after, m); m++) {
    }
}

static void check_repeatable(const Visit *visit, const int32_t *first)
{
    Examiner *examiner = visit->examiner;
    g_autofree int32_t *again = owners_new(visit->specimen);
    g_autoptr(Symptom) failure = ask(examiner, &examiner->subject, visit->specimen, again);
    examiner->unrepeatable |=
        !failure &&
        memcmp(first, again, visit->specimen->group->partition_count * sizeof *first) != 0;
}

/* `wanted` is the one symptom that matters, or NULL. Returns the settled owners, or NULL. */
static int32_t *look_for(const Visit *visit, const Symptom *wanted)
{
    Examiner *examiner = visit->examiner;
    g_autofree int32_t *first = owners_new(visit->specimen);
    Symptom *failure = ask(examiner, &examiner->subject, visit->specimen, first);
    if (!failure && wanted && wanted->kind < SYMPTOM_UNSETTLED) {
        return NULL;
    }
    int32_t *settled =
        g_memdup2(first, (visit->specimen->group->partition_count + 1) * sizeof *first);
    failure = failure ? failure
                      : play_later_rounds(examiner, &examiner->subject, visit->specimen, settled);
    if (failure) {
        g_ptr_array_add(visit->symptoms, failure);
        g_free(settled);
        return NULL;
    }
    if (!wanted && examiner->requests % REQUESTS_PER_REPEAT == 0) {
        check_repeatable(visit, first);
    }
    if (seeks(visit, SYMPTOM_STALE_CLAIM)) {
        check_stale_claims(visit, settled);
    }
    if (seeks(visit, SYMPTOM_DIFFERENCE)) {
        check_rival(visit, first, settled);
    }
    if (seeks(visit, SYMPTOM_UNSTABLE)) {
        check_stable(visit, settled);
    }
    if (seeks(visit, SYMPTOM_NOT_INHERITED)) {
        check_inheritance(visit, settled);
    }
    check_gaps(visit, settled);
    return settled;
}

GPtrArray *examine(Examiner *examiner, const Specimen *specimen, Specimen **settled)
{
    GPtrArray *symptoms = g_ptr_array_new_with_free_func((GDestroyNotify)symptom_unref);
    g_autofree int32_t *owner =
        look_for(&(Visit){examiner, specimen, symptoms, examiner->sought}, NULL);
    *settled = owner ? specimen_after(specimen, owner) : NULL;
    return symptoms;
}

Symptom *examine_for(Examiner *examiner, const Specimen *specimen, const Symptom *wanted)
{
    g_autoptr(GPtrArray) symptoms = g_ptr_array_new_with_free_func((GDestroyNotify)symptom_unref);
    g_free(look_for(&(Visit){examiner, specimen, symptoms, SYMPTOM_BIT(wanted->kind)}, wanted));
    for (guint i = 0; i < symptoms->len; i++) {
        const Symptom *symptom = symptoms->pdata[i];
        if (symptom_is_like(symptom, wanted) && symptom->gap >= wanted->gap) {
            return symptom_ref(symptom);
        }
    }
    return NULL;
}
