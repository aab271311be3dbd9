/* Causes in which nobody reads the records that wait. */
#include <math.h>

#include "inspect/diagnose/cause_overload.h"
#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include "io/text.h"
#include "io/words.h"

/* How long records must have waited before a lack of commits is a stall. Many applications commit
 * once a minute or two, and a Kafka Connect sink only when it closes a file. */
enum {
    PATIENCE_WITH_SOME_S = 90,
    PATIENCE_WITH_ALL_S = 150,
    PATIENCE_WITH_SINKS_S = 15 * 60,
    LONGEST_CRON_S = 3600,
};

static bool is_stalled(const RealPartition *row)
{
    return row->stalled;
}

static bool others_moved(const Examination *exam)
{
    bool moved = false;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        moved |= !row->stalled && row->consumed > 0;
    }
    return moved;
}

static double longest_wait(const RealGroup *group, const GPtrArray *rows)
{
    double longest = 0;
    for (guint r = 0; r < rows->len; r++) {
        longest = fmax(longest, partition_lag_seconds(group, rows->pdata[r]));
    }
    return longest;
}

static void add_rare_commits(const Examination *exam, const GPtrArray *rows, double patience)
{
    Finding *cause =
        cause_add(exam, KIND_UNKNOWN, "It is too soon to tell a stall from rare commits");
    cause->level = FINDING_NOTE;
    finding_set_name(cause, "missing", "longer-interval");
    say(cause->evidence, "Nothing was committed in %s on ",
        amount_duration(still_seconds(exam->group, rows->pdata[0])).text);
    say_partitions(exam->group, rows, cause->evidence);
    say(cause->evidence,
        ", but the oldest record has waited only about %s. A healthy consumer that commits on a "
        "timer, or when it closes a file, looks the same.",
        amount_duration(longest_wait(exam->group, rows)).text);
    say(cause->remedy,
        "Change nothing yet. Look again in %s, or after its longest commit interval: if the "
        "offsets have not moved by then, it has stalled.",
        amount_duration(patience).text);
}

static bool may_wait_for_transaction(const RealGroup *group, const RealPartition *row)
{
    return timeline_marks(group, row)[group->timeline->count - 1].stable == NO_NUMBER ||
           waits_for_transaction(group, row);
}

static void add_stalled(const Examination *exam, const GPtrArray *rows)
{
    const RealGroup *group = exam->group;
    g_autoptr(GPtrArray) owners = words_new();
    g_autofree bool *listed = g_new0(bool, group->named_members + 1);
    const RealMember *owner = NULL;
    double seconds = INFINITY;
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        seconds = fmin(seconds, still_seconds(group, row));
        if (row->owner != AB_NOBODY && !listed[row->owner]) {
            listed[row->owner] = true;
            owner = &group->members[row->owner];
            g_ptr_array_add(owners, member_words(owner));
        }
    }
    bool any_moved = others_moved(exam) || (rows->len == 1 && exam->rows->len > 1);
    Finding *cause =
        cause_add(exam, KIND_STALLED, "Consumption has stopped on %s of %s",
                  any_moved ? amount_of(rows->len, "partition").text : "all", exam->topics);
    say(cause->evidence, "%s records wait, and nothing was committed in %s, on ",
        amount_whole(lag_of(rows)).text, amount_duration(seconds).text);
    say_partitions(group, rows, cause->evidence);
    g_autofree char *holders = words_list(owners, 2);
    say(cause->evidence, "%s%s.", owners->len ? ", held by " : "", holders);
    finding_set_figure(cause, "partitions", rows->len);
    finding_set_subject(cause, SUBJECT_MEMBER, owner && owners->len == 1 ? owner->id : NULL);
    if (may_wait_for_transaction(group, rows->pdata[0])) {
        say(cause->remedy, "If the group reads with read_committed, first rule out a producer's "
                           "open transaction, which looks the same: run kafka-transactions "
                           "find-hanging. Skip no record before that. ");
    }
    if (!any_moved && owners->len != 1) {
        say(cause->remedy, "Look at what all the members depend on, such as a database. More "
                           "consumers would be stuck too.");
    } else {
        say(cause->remedy,
            "Take a thread dump and read the log of the owner%s, then restart %s. If the same "
            "offset sticks again, that record cannot be processed: set it aside.",
            text_plural(owners->len), owners->len > 1 ? "them" : "it");
    }
    say(cause->remedy, " A consumer that takes longer than %s over one batch looks the same.",
        amount_duration(seconds).text);
}

bool rule_stalled(const Examination *exam)
{
    g_autoptr(GPtrArray) rows = rows_where(exam, is_stalled);
    if (rows->len == 0) {
        return false;
    }
    const RealPartition *first = rows->pdata[0];
    double patience = exam->diagnosis->deployment.count_setting ? PATIENCE_WITH_SINKS_S
                      : others_moved(exam)                      ? PATIENCE_WITH_SOME_S
                                                                : PATIENCE_WITH_ALL_S;
    /* An eviction or a crash shows only when the member goes. */
    bool has_lasted = still_seconds(exam->group, first) >= fmin(patience, PATIENCE_WITH_ALL_S) &&
                      !isfinite(seconds_since_turnover(exam->group));
    watch_for(exam, has_lasted ? 0 : INFINITY);
    if (longest_wait(exam->group, rows) < patience) {
        add_rare_commits(exam, rows, patience);
        watch_for(exam, INFINITY);
    } else {
        add_stalled(exam, rows);
    }
    /* A member that stopped part-way through may have made the others seem slow too. */
    if (first->consumed == 0) {
        find_overload_causes(exam);
    }
    return true;
}

static bool is_unowned(const RealPartition *row)
{
    return row->owner == AB_NOBODY && !row->stalled;
}

bool rule_unowned(const Examination *exam)
{
    g_autoptr(GPtrArray) rows = rows_where(exam, is_unowned);
    if (rows->len == 0 || !exam->group->has_owners || exam->group->named_members == 0) {
        return false;
    }
    bool stuck = false;
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        stuck |= row->backlog && !(row->consumed > 0);
    }
    Finding *cause = cause_add(exam, stuck ? KIND_STALLED : KIND_UNKNOWN, "Nobody reads %s of %s",
                               amount_of(rows->len, "partition").text, exam->topics);
    say(cause->evidence, "No member holds ");
    say_partitions(exam->group, rows, cause->evidence);
    say(cause->evidence, ", where the lag is %s.%s", amount_whole(lag_of(rows)).text,
        stuck ? "" : " The input does not show whether that will last.");
    finding_set_figure(cause, "partitions", rows->len);
    give_common_remedy(exam->diagnosis, REMEDY_GET_OWNERS, cause);
    return true;
}

/* Records are parked in a dead-letter topic for someone to look at later, so its lag is no fault.
 */
static bool waits_only_in_dead_letters(const Examination *exam)
{
    bool only = exam->rows->len > 0;
    for (guint r = 0; only && r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        only = row->lag <= 1 ||
               g_regex_match_simple(
                   "(?i)(^|[._-])dl[qt]($|[._-])|dead[._-]?letter|(?-i)[a-z]D(LQ|LT|lq|lt)",
                   exam->group->topics[row->topic].name, G_REGEX_RAW, 0);
    }
    return only;
}

static void excuse_dead_letters(const Examination *exam, Finding *cause)
{
    if (cause->level == FINDING_PROBLEM && lag_of(exam->rows) > exam->rows->len &&
        waits_only_in_dead_letters(exam)) {
        cause->level = FINDING_NOTE;
        say(cause->evidence,
            " By its name the topic holds dead letters, which are usually read only on demand.");
    }
}

static void add_no_members(const Examination *exam)
{
    const RealGroup *group = exam->group;
    int64_t lag = lag_of(exam->rows);
    Finding *cause = cause_add(exam, KIND_NO_MEMBERS, "The group has no members");
    if (group->member_count == 0) {
        say(cause->evidence, "%s",
            group->had_owners ? "They left between the snapshots." : "Nobody is consuming.");
    } else {
        say(cause->evidence, "No partition has an owner, and nothing was committed between the "
                             "snapshots. Only a very long rebalance looks the same.");
    }
    if (group->total_lag != NO_NUMBER) {
        say(cause->evidence, " Its lag is %s records.", amount_whole(group->total_lag).text);
        /* One offset on each partition may be only a transaction's marker. */
        cause->level =
            MAX(lag, group->total_lag) > group->row_count ? FINDING_PROBLEM : FINDING_NOTE;
    }
    say(cause->remedy, "%s",
        group->had_owners ? "Find out why its consumers stopped, and start them."
                          : "Start its consumers, or delete the group if it is retired. Consumers "
                            "that pick their "
                            "own partitions with assign() never show as members. If a schedule "
                            "runs it less often than this look, pass --ignore with its name.");
    excuse_dead_letters(exam, cause);
    bool may_come_back =
        cause->level == FINDING_PROBLEM && longest_wait(group, exam->rows) < LONGEST_CRON_S;
    watch_for(exam, may_come_back ? INFINITY : 0);
}

bool rule_no_members(const Examination *exam)
{
    const RealGroup *group = exam->group;
    bool measured = false;
    for (int32_t r = 0; r < group->row_count; r++) {
        measured |= !isnan(group->rows[r].consumed);
    }
    if (is_read_without_members(group) || runs_now_and_then(group) ||
        !(group->member_count == 0 || (real_group_is_all_unowned(group) && measured))) {
        return false;
    }
    add_no_members(exam);
    return true;
}

/* That is the work of assign(), unless members have only just left. */
bool is_read_without_members(const RealGroup *group)
{
    bool commits = false;
    for (int32_t r = 0; r < group->row_count; r++) {
        commits |= group->rows[r].consumed > 0;
    }
    return commits && !(group->had_owners && group->member_count == 0);
}

/* A topic that only has old offsets is a set of its own, with no members. */
void find_abandoned_topics(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    g_autoptr(GArray) topics = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) nobody = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        bool listed = topics->len > 0 && index_at(topics, topics->len - 1) == row->topic;
        if (!group->topics[row->topic].consumed && row->backlog && !listed) {
            g_array_append_val(topics, row->topic);
        }
    }
    if (topics->len == 0) {
        return;
    }
    MemberSet set = {topics, nobody};
    g_auto(Examination) exam = examination_of(diagnosis, &set, NULL);
    Finding *cause = cause_add(&exam, KIND_NO_MEMBERS, "No member reads %s", exam.topics);
    say(cause->evidence, "The group has offsets there, %s records behind, but no owner.",
        amount_whole(lag_of(exam.rows)).text);
    give_common_remedy(diagnosis, REMEDY_ABANDONED_TOPIC, cause);
    excuse_dead_letters(&exam, cause);
}
