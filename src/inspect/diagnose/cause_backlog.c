/* Causes of a backlog that is being read: it clears, stands, or grows. */
#include <math.h>

#include "inspect/diagnose/cause_overload.h"
#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/names.h"
#include "inspect/diagnose/remedy.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include "io/words.h"

/* A backlog that takes longer than this to clear is a problem even so. */
static const double PATIENCE_SECONDS = 3600;
/* A lag that moves by less than this share of the traffic is steady. */
static const double STEADY = 0.02;
/* A count of random arrivals seldom strays by this many standard deviations. */
static const double BY_CHANCE = 2.5;

enum {
    /* A backlog that is younger than this may be one batch, or one pause. */
    LONGEST_BURST_S = 120,
};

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

bool rule_rebalancing(const Examination *exam)
{
    bool applies = exam->group->rebalancing && exam->group->member_count != 0 &&
                   !runs_now_and_then(exam->group);
    if (applies) {
        add_rebalancing(exam, 0);
    }
    return applies;
}

bool stayed_uncommitted(const RealPartition *row)
{
    return row->owner != AB_NOBODY && row->consumed == 0 && row->before.lag > MARKER_RECORDS;
}

static bool backlog_is_all_new(const Examination *exam)
{
    bool all_new = true;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        all_new &= !row->backlog || backlog_is_new(exam->group, row);
    }
    return all_new;
}

/* Warns of anything that would make the members' rates wrong, and with them the remedy. */
static void add_doubts(const Examination *exam, Finding *cause)
{
    bool all_new = backlog_is_all_new(exam);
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

static Finding *last_cause(const Examination *exam)
{
    return exam->diagnosis->causes->pdata[exam->diagnosis->causes->len - 1];
}

static double lag_at_moment(const Examination *exam, int moment)
{
    double lag = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        lag += (double)mark_lag(&timeline_marks(exam->group, exam->rows->pdata[r])[moment]);
    }
    return lag;
}

/* One batch came while the group was watched, and the lag has fallen ever since. The mean rates
 * would show an overload. */
bool rule_burst(const Examination *exam)
{
    const GroupTimeline *timeline = exam->group->timeline;
    if (!is_finely_sampled(timeline) || !backlog_is_all_new(exam)) {
        return false;
    }
    int peak = 0;
    double most = 0;
    double dip = 0;
    bool rose_twice = false;
    for (int i = 0; i < timeline->count; i++) {
        double lag = lag_at_moment(exam, i);
        rose_twice |= lag > most && dip > lag / 10;
        peak = lag > most ? i : peak;
        most = fmax(most, lag);
        dip = fmax(dip, most - lag);
    }
    double seconds = timeline_seconds(timeline) - timeline->times[peak];
    double lag = (double)lag_of(exam->rows);
    if (rose_twice || seconds < CAUGHT_UP_S + exam->group->commit_seconds ||
        most - lag < 0.9 * dip || lag >= most) {
        return false;
    }
    add_draining(exam, &(BacklogTrend){.lag = lag, .growth = (lag - most) / seconds});
    return true;
}

bool rule_draining(const Examination *exam)
{
    BacklogTrend trend = measure_trend(exam);
    if (trend.any_grows || !(-trend.growth > STEADY * trend.produced)) {
        return false;
    }
    add_draining(exam, &trend);
    add_doubts(exam, last_cause(exam));
    return true;
}

static int32_t count_falling_behind(const Examination *exam)
{
    int32_t behind = 0;
    for (guint m = 0; m < exam->members->len; m++) {
        behind += is_falling_behind(exam->members->pdata[m]);
    }
    return behind;
}

bool rule_rebalanced(const Examination *exam)
{
    int32_t changed = 0;
    for (guint m = 0; m < exam->members->len; m++) {
        const RealMember *member = exam->members->pdata[m];
        changed += member->backlog && !member->kept_partitions;
    }
    bool applies = changed > count_falling_behind(exam) && exam->group->snapshots > 1;
    if (applies) {
        add_rebalancing(exam, changed);
    }
    return applies;
}

static Finding *add_too_soon(const Examination *exam, const char *title)
{
    Finding *cause = cause_add(exam, KIND_UNKNOWN, "%s", title);
    cause->level = FINDING_NOTE;
    finding_set_name(cause, "missing", "longer-interval");
    say(cause->remedy, "Change nothing yet. ");
    give_common_remedy(exam->diagnosis, REMEDY_COLLECT_SNAPSHOTS, cause);
    return cause;
}

bool rule_new_backlog(const Examination *exam)
{
    const RealGroup *group = exam->group;
    g_autoptr(GPtrArray) rows = rows_where(exam, has_backlog);
    double longest = 0;
    for (guint r = 0; is_finely_sampled(group->timeline) && r < rows->len; r++) {
        longest = fmax(longest, lag_spells(group, rows->pdata[r]).current_s);
    }
    longest = longest > 0 ? longest : timeline_seconds(group->timeline);
    bool lost_its_owners = group->had_owners && group->named_members == 0;
    if (lost_its_owners || !backlog_is_all_new(exam) || !(longest < LONGEST_BURST_S)) {
        return false;
    }
    Finding *cause = add_too_soon(exam, "The backlog is new, and may be only a burst");
    say(cause->evidence,
        "%s wait, and the group was caught up %s ago. Traffic that comes in batches looks the "
        "same, so the rates say nothing yet of its capacity.",
        amount_of((double)lag_of(rows), "record").text, amount_duration(longest).text);
    json_object_set_new(cause->facts, "backlog_is_new", json_true());
    return true;
}

/* What came in and what went out differ by no more than chance and trailing commits would make
 * them. */
bool rule_steady_backlog(const Examination *exam)
{
    const RealGroup *group = exam->group;
    g_autoptr(GPtrArray) rows = rows_where(exam, has_backlog);
    double produced = 0;
    double consumed = 0;
    double shortest = INFINITY;
    double longest = 0;
    bool may_be_meant = true;
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        produced += row->produced;
        consumed += row->consumed;
        shortest = fmin(shortest, partition_lag_seconds(group, row));
        longest = fmax(longest, partition_lag_seconds(group, row));
        may_be_meant &= row->consumed > 0 && lag_may_be_on_purpose(group, row);
    }
    double noise = BY_CHANCE * sqrt((produced + consumed) / group->seconds) + STEADY * produced;
    bool is_everywhere =
        rows->len >= (guint)group->topics[((const RealPartition *)rows->pdata[0])->topic].row_count;
    if (!may_be_meant || !is_everywhere || longest > 1.5 * shortest ||
        !(fabs(produced - consumed) < fmin(noise, produced / 4))) {
        return false;
    }
    Finding *cause = add_too_soon(exam, "There is a backlog, and it neither grows nor shrinks");
    say(cause->evidence,
        "Records wait about %s on every partition. The group may delay them on purpose, as for "
        "retries, or be just at its limit.",
        amount_duration(longest).text);
    return true;
}

bool rule_overload(const Examination *exam)
{
    guint first = exam->diagnosis->causes->len;
    if (count_falling_behind(exam) == 0) {
        return false;
    }
    watch_for(exam, exam->diagnosis->lag_seconds > LONGEST_BURST_S ? 0 : LONGEST_BURST_S);
    find_overload_causes(exam);
    add_doubts(exam, exam->diagnosis->causes->pdata[first]);
    return true;
}
