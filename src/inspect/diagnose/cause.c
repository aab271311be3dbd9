/* The rules that name a cause, in the order in which they are tried. */
#include "inspect/diagnose/cause.h"

#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "io/words.h"

typedef enum {
    OF_GROUP, /* The first that holds is the group's only cause. */
    OF_SET, /* The first that holds is the cause for a set of members that read the same topics. */
    OF_BACKLOG, /* The same, if the set has a backlog. */
    BESIDES,    /* Each that holds is a further cause for that set. */
} RuleScope;

/* More watching may always change the answer. */
#define NEVER INFINITY

static const struct {
    CauseRule *holds;
    RuleScope scope;
    double plain_after_s; /* A rule may ask for longer, with watch_for(). */
} RULES[] = {
    {rule_wrong_order, OF_GROUP, 0},
    {rule_data_loss, OF_GROUP, 0},
    {rule_logged, OF_GROUP, 0},
    {rule_offsets_reset, OF_GROUP, 0},
    {rule_poison_record, OF_GROUP, 90},
    {rule_turnover, OF_GROUP, 120},
    {rule_not_committing, OF_GROUP, 150},
    {rule_open_transaction, OF_GROUP, 0},
    {rule_rebalancing, OF_GROUP, NEVER},
    {rule_no_members, OF_GROUP, 0},
    {rule_unseen, OF_GROUP, 60},
    {rule_stalled, OF_SET, 0},
    {rule_burst, OF_BACKLOG, NEVER},
    {rule_draining, OF_BACKLOG, 120},
    {rule_rebalanced, OF_BACKLOG, NEVER},
    {rule_new_backlog, OF_BACKLOG, NEVER},
    {rule_steady_backlog, OF_BACKLOG, NEVER},
    {rule_shared_limit, OF_BACKLOG, 0},
    {rule_costly_records, OF_BACKLOG, 0},
    {rule_overload, OF_BACKLOG, 90},
    {rule_ownerless_overload, OF_BACKLOG, 120},
    {rule_unexplained, OF_BACKLOG, NEVER},
    {rule_unowned, BESIDES, NEVER},
    {rule_hidden_lag, BESIDES, 90},
};

static bool apply_rules(const Examination *exam, RuleScope scope)
{
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(RULES) && (!found || scope == BESIDES); i++) {
        if (RULES[i].scope == scope && RULES[i].holds(exam)) {
            watch_for(exam, RULES[i].plain_after_s);
            found = true;
        }
    }
    return found;
}

static bool has_owned_backlog(const Examination *exam)
{
    bool shows_owners = exam->group->has_owners && exam->group->named_members > 0;
    bool backlog = false;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        backlog |= row->backlog && (row->owner != AB_NOBODY || !shows_owners);
    }
    return backlog;
}

/* Returns whether it found a cause, which it does not for a set that keeps up. */
static bool judge_set(const Examination *exam)
{
    bool found =
        apply_rules(exam, OF_SET) || (has_owned_backlog(exam) && apply_rules(exam, OF_BACKLOG));
    return apply_rules(exam, BESIDES) || found;
}

static int largest_lag_first(gconstpointer left, gconstpointer right)
{
    double a = json_number_value(json_object_get((*(const Finding *const *)left)->facts, "lag"));
    double b = json_number_value(json_object_get((*(const Finding *const *)right)->facts, "lag"));
    return (a < b) - (a > b);
}

void find_causes(Diagnosis *diagnosis, AbWorkspace *workspace)
{
    g_autoptr(GArray) alike = member_sets_alike(diagnosis->group);
    g_auto(Examination) whole = examination_of(diagnosis, member_set_at(alike, 0), workspace);
    if (apply_rules(&whole, OF_GROUP)) {
        return;
    }
    g_autoptr(GPtrArray) fine = words_new();
    for (guint s = 0; s < diagnosis->sets->len; s++) {
        g_auto(Examination) exam =
            examination_of(diagnosis, member_set_at(diagnosis->sets, s), workspace);
        if (!judge_set(&exam) && exam.rows->len > 0) {
            words_add(fine, "%s", exam.topics);
        }
    }
    g_ptr_array_sort(diagnosis->causes, largest_lag_first);
    find_abandoned_topics(diagnosis);
    findings_sort(diagnosis->causes);
    if (diagnosis->causes->len == 0) {
        add_healthy(&whole);
    } else if (fine->len > 0) {
        GString *evidence = diagnosis_cause(diagnosis)->evidence;
        say(evidence, " The members that read ");
        words_append(evidence, fine);
        say(evidence, " keep up.");
    }
}
