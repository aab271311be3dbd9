/* The causes that need no arithmetic on capacity, and the order in which all are looked for. */
#include "inspect/diagnose/cause.h"

#include <math.h>

#include "inspect/diagnose/cause_overload.h"
#include "inspect/diagnose/cause_unknown.h"
#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/names.h"
#include "inspect/diagnose/remedy.h"
#include "inspect/group/rates.h"
#include "io/text.h"

/* A backlog that takes longer than this to clear is a problem even so. */
static const double PATIENCE_SECONDS = 3600;

/* A lag that moves by less than this share of the traffic is steady. */
static const double STEADY = 0.02;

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
    bool any_moved = false;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        any_moved |= !row->stalled && (row->consumed > 0 || rows->len == 1);
    }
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

static void add_unowned(const Examination *exam, const GPtrArray *rows, bool stuck)
{
    Finding *cause = cause_add(exam, stuck ? KIND_STALLED : KIND_UNKNOWN, "Nobody reads %s of %s",
                               amount_of(rows->len, "partition").text, exam->topics);
    say(cause->evidence, "No member holds ");
    say_partitions(exam->group, rows, cause->evidence);
    say(cause->evidence, ", where the lag is %s.%s", amount_whole(lag_of(rows)).text,
        stuck ? "" : " The input does not show whether that will last.");
    finding_set_figure(cause, "partitions", rows->len);
    give_common_remedy(exam->diagnosis, REMEDY_GET_OWNERS, cause);
}

/* How the backlog moves: on each member, or on each partition where members' rates are unknown. */
typedef struct {
    double lag;
    double growth; /* Records/s. NaN unless it is known for the whole backlog. */
    double produced;
    double clear_seconds; /* Of the slowest part that shrinks. */
    bool any_grows;       /* By more than trailing commits could make it seem. */
} BacklogTrend;

static void add_to_trend(BacklogTrend *trend, double lag, double growth, double produced,
                         double doubt)
{
    trend->lag += lag;
    trend->growth += growth;
    trend->produced += produced;
    trend->any_grows |= growth > doubt * produced;
    if (-growth > doubt * produced) {
        trend->clear_seconds = fmax(trend->clear_seconds, lag / -growth);
    }
}

static BacklogTrend measure_trend(const Examination *exam)
{
    const RealGroup *group = exam->group;
    BacklogTrend trend = {0};
    for (guint m = 0; m < exam->members->len; m++) {
        const RealMember *member = exam->members->pdata[m];
        if (member->flat_out) {
            add_to_trend(&trend, (double)member->lag, member->produced - member->consumed,
                         member->produced, rate_doubt(group));
        }
    }
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        if (row->backlog && (row->owner == AB_NOBODY || !group->members[row->owner].flat_out)) {
            add_to_trend(&trend, (double)row->lag, lag_growth(group, row), fmax(row->produced, 0),
                         rate_doubt(group));
        }
    }
    return trend;
}

static bool knows_every_limit(const Examination *exam)
{
    bool known = exam->members->len > 0;
    for (guint t = 0; t < exam->set->topics->len; t++) {
        known &= exam->diagnosis->pace->topics[index_at(exam->set->topics, t)].limit > 0;
    }
    return known;
}

static void add_draining(const Examination *exam, const BacklogTrend *trend)
{
    double seconds = fmax(trend->clear_seconds, trend->lag / -trend->growth);
    Finding *cause = cause_add(exam, KIND_DRAINING, "The backlog on %s clears in about %s",
                               exam->topics, amount_duration(seconds).text);
    say(cause->evidence, "It is %s records, and shrinks by %s a second.",
        amount_plain(trend->lag).text, amount_plain(-trend->growth).text);
    finding_set_figure(cause, "clears_in_s", seconds);
    if (seconds <= PATIENCE_SECONDS) {
        cause->level = FINDING_NOTE;
        say(cause->remedy, "Wait. Restarting members now would only slow it.");
    } else {
        say(cause->remedy, "Wait, if that is soon enough and within the topics' retention.");
        if (knows_every_limit(exam)) {
            advise_faster_drain(exam, seconds, cause);
        }
    }
}

static void add_rebalancing(const Examination *exam, int32_t changed)
{
    const RealGroup *group = exam->group;
    Finding *cause = cause_add(exam, KIND_REBALANCING, "%s",
                               changed ? "The group rebalanced between the snapshots, and is behind"
                                       : "The group is rebalancing");
    if (changed) {
        say(cause->evidence, "The backlog of %s records is on %s whose partitions changed.",
            amount_whole(lag_of(exam->rows)).text, amount_of(changed, "member").text);
    } else {
        say(cause->evidence, "%s, so this is not its settled layout.",
            group->has_targets ? "Members' target assignments differ from their current ones"
                               : "Its coordinator reports a rebalance in progress");
    }
    const Client *client = deployment_client(&exam->diagnosis->deployment);
    say(cause->remedy,
        "Look again in a minute; a deploy does this too. If it keeps rebalancing, find the members "
        "that restart, or that take longer over a batch than %s.",
        client->has_max_poll_interval ? "max.poll.interval.ms" : "the rebalance timeout");
}

/* Records waited and nothing was committed, though it does not count as stalled. */
static bool stayed_uncommitted(const RealPartition *row)
{
    return row->owner != AB_NOBODY && row->consumed == 0 && row->before.lag > MARKER_RECORDS;
}

/* Warns of anything that would make the members' rates wrong, and with them the remedy. */
static void add_doubts(const Examination *exam, Finding *cause)
{
    bool all_new = true;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        all_new &= !row->backlog || backlog_is_new(exam->group, row);
    }
    if (all_new) {
        g_string_prepend(cause->remedy, "Look again first: the backlog is new, and a burst or a "
                                        "pause would look the same. ");
    }
    json_object_set_new(cause->facts, "backlog_is_new", json_boolean(all_new));
    g_autoptr(GPtrArray) untouched = rows_where(exam, stayed_uncommitted);
    if (untouched->len > 0) {
        say(cause->remedy, " Nothing was committed on ");
        say_partitions(exam->group, untouched, cause->remedy);
        say(cause->remedy, ". A busy member reads its partitions in turns, but if that lasts, it "
                           "is stuck there.");
    }
    finding_set_figure(cause, "untouched_partitions", untouched->len);
}

static void judge_backlog(const Examination *exam)
{
    const GPtrArray *causes = exam->diagnosis->causes;
    guint first = causes->len;
    BacklogTrend trend = measure_trend(exam);
    int32_t behind = 0;
    int32_t changed = 0;
    for (guint m = 0; m < exam->members->len; m++) {
        const RealMember *member = exam->members->pdata[m];
        behind += is_falling_behind(member);
        changed += member->backlog && !member->kept_partitions;
    }
    if (!trend.any_grows && -trend.growth > STEADY * trend.produced) {
        add_draining(exam, &trend);
        add_doubts(exam, causes->pdata[first]);
    } else if (changed > behind && exam->group->snapshots > 1) {
        add_rebalancing(exam, changed);
    } else if (behind > 0) {
        find_overload_causes(exam);
        add_doubts(exam, causes->pdata[first]);
    } else {
        add_unknown_cause(exam);
    }
}

/* Returns whether it found a cause, which it does not for a set that keeps up. */
static bool judge_set(const Examination *exam)
{
    const RealGroup *group = exam->group;
    const GPtrArray *causes = exam->diagnosis->causes;
    guint known = causes->len;
    g_autoptr(GPtrArray) stalled = g_ptr_array_new();
    g_autoptr(GPtrArray) unowned = g_ptr_array_new();
    bool backlog = false;
    bool stuck = false;
    for (guint r = 0; r < exam->rows->len; r++) {
        RealPartition *row = exam->rows->pdata[r];
        if (row->stalled) {
            g_ptr_array_add(stalled, row);
        } else if (row->owner == AB_NOBODY && group->has_owners && group->named_members > 0) {
            g_ptr_array_add(unowned, row);
            stuck |= row->backlog && !(row->consumed > 0);
        } else {
            backlog |= row->backlog;
        }
    }
    if (stalled->len > 0) {
        add_stalled(exam, stalled);
        /* A member that stopped part-way through may have made the others seem slow too. */
        if (((const RealPartition *)stalled->pdata[0])->consumed == 0) {
            find_overload_causes(exam);
        }
    } else if (backlog) {
        judge_backlog(exam);
    }
    if (unowned->len > 0) {
        add_unowned(exam, unowned, stuck);
    }
    g_autoptr(GPtrArray) hidden = rows_where(exam, hides_lag);
    if (hidden->len > 0 && !findings_find(causes, KIND_UNKNOWN)) {
        add_unknown_cause(exam);
    }
    return causes->len > known;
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
                            "own partitions with assign() never show as members.");
}

/* Returns whether something about the whole group leaves no sets of members to judge. */
static bool judge_whole_group(const Examination *exam)
{
    const RealGroup *group = exam->group;
    bool commits = false;
    bool measured = false;
    bool all_empty = shows_offsets(group); /* Nothing was ever written, so nothing can wait. */
    for (int32_t r = 0; r < group->row_count; r++) {
        commits |= group->rows[r].consumed > 0;
        all_empty &= group->rows[r].now.end == 0;
        measured |= !isnan(group->rows[r].consumed);
    }
    /* Commits without members are the work of assign(), unless members have only just left. */
    commits &= !(group->had_owners && group->member_count == 0);
    bool all_unowned = group->member_count == NOT_SHOWN && group->has_owners;
    if (group->rebalancing && group->member_count != 0) {
        add_rebalancing(exam, 0);
    } else if (!commits && (group->member_count == 0 || (all_unowned && measured))) {
        add_no_members(exam);
    } else if (snapshots_look_reversed(group) || (group->total_lag == NO_NUMBER && !all_empty) ||
               group->row_count == 0 || (all_unowned && !commits)) {
        add_unknown_cause(exam);
    }
    return exam->diagnosis->causes->len > 0;
}

/* A topic that only has old offsets is a set of its own, with no members. */
static void judge_abandoned_topics(Diagnosis *diagnosis)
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
}

static void add_healthy(const Examination *exam)
{
    const RealGroup *group = exam->group;
    Finding *cause = cause_add(exam, KIND_HEALTHY, "There is no backlog%s",
                               group->rows_left_out ? " in the rows shown" : "");
    cause->level = FINDING_FINE;
    say(cause->evidence, "The lag is %s in all",
        amount_of((double)lag_of(exam->rows), "record").text);
    if (lag_of(exam->rows) == 0) {
        say(cause->evidence, ".");
        say(cause->remedy, "None needed.");
    } else if (isnan(exam->diagnosis->lag_seconds)) {
        say(cause->evidence, ", which polling and committing in batches can account for.");
        say(cause->remedy, "None needed, unless the topics are so quiet that this is a long wait.");
    } else {
        say(cause->evidence, ", and at most %s of traffic on any partition.",
            amount_duration(exam->diagnosis->lag_seconds).text);
        say(cause->remedy, "None needed.");
    }
    g_autoptr(GPtrArray) untouched = rows_where(exam, stayed_uncommitted);
    if (untouched->len > 0) {
        say(cause->remedy, " But a few records stayed uncommitted on ");
        say_partitions(group, untouched, cause->remedy);
        say(cause->remedy, ". Transactions or infrequent commits can do that; so can a stuck "
                           "consumer, so look again in a few minutes.");
    }
    finding_set_figure(cause, "untouched_partitions", untouched->len);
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
    if (judge_whole_group(&whole)) {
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
    judge_abandoned_topics(diagnosis);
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
