/* What the input lacks when it cannot tell the cause, and how to get that. */

#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/names.h"
#include "inspect/diagnose/starvation.h"
#include "inspect/group/rates.h"

/* A backlog that changed by less than this share is not said to have. */
static const double NOTABLE_CHANGE = 0.01;

static bool any_row(const Examination *exam, bool (*applies)(const RealPartition *row))
{
    g_autoptr(GPtrArray) rows = rows_where(exam, applies);
    return rows->len > 0;
}

static bool any_flat_out(const Examination *exam)
{
    bool any = false;
    for (guint m = 0; m < exam->members->len; m++) {
        any |= ((const RealMember *)exam->members->pdata[m])->flat_out;
    }
    return any;
}

static bool is_unmeasured(const RealPartition *row)
{
    return row->backlog && isnan(row->produced + row->consumed);
}

static bool is_untouched(const RealPartition *row)
{
    return row->backlog && row->consumed == 0;
}

static bool lacks_log_end(const RealPartition *row)
{
    return row->now.committed != NO_NUMBER && row->lag == NO_NUMBER;
}

/* One that got its first records just now has had no time to commit them. */
static bool fills_without_commits(const RealPartition *row)
{
    return row->owner != AB_NOBODY && row->never_committed && row->before.end > 0 &&
           row->produced > 0;
}

/* Whether the partition is in use and shows no lag, so that its set cannot be called healthy. */
static bool hides_lag(const RealPartition *row)
{
    return lacks_log_end(row) || fills_without_commits(row);
}

/* What the input is missing. */
typedef struct {
    const char *key; /* For scripts. */
    const char *title;
    const char *remedy; /* If it is NULL, the next field gives it. */
    CommonRemedy common_remedy;
} Gap;

/* The lag can be seen on every partition, but not why there is a backlog. */
static Gap find_gap_in_rates(const Examination *exam)
{
    const RealGroup *group = exam->group;
    if (group->snapshots < 2) {
        return (Gap){"second-snapshot",
                     "There is a backlog, but one snapshot cannot tell slow from stuck",
                     .common_remedy = REMEDY_COLLECT_SNAPSHOTS};
    }
    if (isnan(group->seconds)) {
        return (Gap){"interval",
                     "There is a backlog, but the time between the snapshots is not given",
                     .common_remedy = REMEDY_ADD_INTERVAL};
    }
    if (group->member_count == 0) {
        return (Gap){
            "members", "There is a backlog, and consumers that are not members are reading it",
            .remedy = "They use assign(), as Flink and Spark do, so the broker cannot show who "
                      "reads what. Look at the application's own metrics."};
    }
    if (!group->has_owners || group->named_members == 0 || group->rows_left_out) {
        return (Gap){"owners",
                     "There is a backlog, but the input does not show all that each member holds",
                     .common_remedy = REMEDY_COLLECT_SNAPSHOTS};
    }
    if (any_row(exam, is_unmeasured)) {
        return (Gap){"offsets", "There is a backlog, but its offsets are missing or went backwards",
                     .common_remedy = REMEDY_COLLECT_SNAPSHOTS};
    }
    if (any_row(exam, is_untouched)) {
        return (Gap){"longer-interval",
                     "There is a backlog, but it is too soon to tell slow from stuck",
                     .common_remedy = REMEDY_COLLECT_SNAPSHOTS};
    }
    if (!any_flat_out(exam)) {
        return (Gap){"longer-interval",
                     "There is a backlog, but too few records moved to give rates",
                     .remedy = "Take snapshots ten minutes apart or more, with --interval 600."};
    }
    return (Gap){
        "longer-interval", "There is a backlog, and it neither grows nor shrinks",
        .remedy =
            "Either the members are just at their limit, or they commit late or delay records "
            "on purpose. Check their CPU and commit interval, and take snapshots ten minutes "
            "apart, with --interval 600."};
}

/* A broker did not give what it has. A check that could not see must not pass. */
static bool is_blind(const Examination *exam)
{
    const RealGroup *group = exam->group;
    return group->from_broker && (any_row(exam, lacks_log_end) ||
                                  (reason_for_gaps(group) && group->total_lag == NO_NUMBER));
}

static Gap find_gap(const Examination *exam)
{
    const RealGroup *group = exam->group;
    if (snapshots_look_reversed(group)) {
        return (Gap){"order", "The snapshots seem to be in the wrong order",
                     .remedy = "Name the older file first."};
    }
    if ((group->total_lag == NO_NUMBER && !any_row(exam, lacks_log_end)) || group->row_count == 0) {
        bool uncommitted = group->row_count > 0 && shows_offsets(group);
        return uncommitted
                   ? (Gap){"commits",
                           "The group has committed no offsets, so its lag cannot be seen",
                           .remedy =
                               "Look again once it has had records to commit. If it keeps its "
                               "offsets elsewhere, measure its lag there."}
                   : (Gap){"lag", "The input does not show the lag of any partition",
                           .common_remedy = REMEDY_COLLECT_SNAPSHOTS};
    }
    if (real_group_is_all_unowned(group) && (isnan(group->produced) || group->had_owners)) {
        return (Gap){"state", "The group is either empty or rebalancing",
                     .remedy = "Add the output of kafka-consumer-groups --describe --state."};
    }
    if (any_row(exam, lacks_log_end)) {
        return (Gap){"log-ends", "Some partitions show no log end, so their lag cannot be seen",
                     .remedy = "Check that they have a leader, with kafka-topics --describe "
                               "--unavailable-partitions, and that it can be reached."};
    }
    if (any_row(exam, fills_without_commits)) {
        return (Gap){"commits", "Records arrive on partitions where nothing was ever committed",
                     .remedy = "Read the log of their owner: it may be stuck on the first record."};
    }
    return find_gap_in_rates(exam);
}

static void say_backlog(const Examination *exam, Finding *cause)
{
    const RealGroup *group = exam->group;
    const RealPartition *worst = NULL;
    double lag = 0;
    double growth = 0;
    int32_t count = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        if (row->backlog) {
            worst = !worst || row->lag > worst->lag ? row : worst;
            lag += (double)row->lag;
            growth += lag_growth(group, row);
            count++;
        }
    }
    if (!worst) {
        say(cause->evidence, "%s",
            group->total_lag == NO_NUMBER ? "A cause is judged from the lag of each partition."
                                          : "No partition is seen to have a backlog.");
        return;
    }
    g_autofree char *where = partition_words(group, worst);
    say(cause->evidence, "%s records wait on ", amount_plain(lag).text);
    if (count > 1) {
        say(cause->evidence, "%d of %u partitions; the most, %s, on ", count, exam->rows->len,
            amount_whole(worst->lag).text);
    }
    say(cause->evidence, "partition %s.", where);
    if (fabs(growth) * group->seconds > NOTABLE_CHANGE * lag) {
        say(cause->evidence, " That %s by %s a second.", growth > 0 ? "grew" : "shrank",
            amount_plain(fabs(growth)).text);
    }
}

bool rule_unexplained(const Examination *exam)
{
    Gap gap = find_gap(exam);
    Finding *cause = cause_add(exam, KIND_UNKNOWN, "%s", gap.title);
    finding_set_name(cause, "missing", gap.key);
    g_autoptr(GPtrArray) hidden = rows_where(exam, hides_lag);
    /* A group that commits nowhere may keep its offsets elsewhere. */
    bool troubled = any_row(exam, has_backlog) || snapshots_look_reversed(exam->group) ||
                    (hidden->len > 0 && exam->group->total_lag != NO_NUMBER) || is_blind(exam);
    cause->level = troubled ? FINDING_PROBLEM : FINDING_NOTE;
    if (hidden->len > 0) {
        say(cause->evidence, "No lag is shown for ");
        say_partitions(exam->group, hidden, cause->evidence);
        say(cause->evidence, ". ");
    }
    say_backlog(exam, cause);
    const InputNote *note = reason_for_gaps(exam->group);
    if (note) {
        say(cause->evidence, " %s", note->evidence);
        gap.remedy = NULL;
        gap.common_remedy = REMEDY_OF_FIRST_NOTE;
    }
    say_starvation(exam->group, exam->rows, cause->evidence);
    if (gap.remedy) {
        say(cause->remedy, "%s", gap.remedy);
    } else {
        give_common_remedy(exam->diagnosis, gap.common_remedy, cause);
    }
    return true;
}

bool rule_wrong_order(const Examination *exam)
{
    return snapshots_look_reversed(exam->group) && rule_unexplained(exam);
}

bool rule_unseen(const Examination *exam)
{
    const RealGroup *group = exam->group;
    bool all_empty = shows_offsets(group); /* Nothing was ever written, so nothing can wait. */
    for (int32_t r = 0; r < group->row_count; r++) {
        all_empty &= group->rows[r].now.end == 0;
    }
    return ((group->total_lag == NO_NUMBER && !all_empty) || group->row_count == 0 ||
            (real_group_is_all_unowned(group) && !is_read_without_members(group))) &&
           rule_unexplained(exam);
}

bool rule_hidden_lag(const Examination *exam)
{
    return any_row(exam, hides_lag) && !findings_find(exam->diagnosis->causes, KIND_UNKNOWN) &&
           rule_unexplained(exam);
}
