#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"

#include <math.h>

/* A healthy consumer trails by what it has not yet committed. A backlog is more than two commit
 * intervals and one batch of traffic or, without rates, twice the default max.poll.records. */
enum {
    BACKLOG_RECORDS = 1000,
    BACKLOG_COMMITS = 2,
    BATCH_SECONDS = 5,
    MIN_TIMED_BACKLOG_RECORDS = 100,
    /* On a quiet partition fewer will do, if they were already there in the first snapshot. */
    QUIET_BACKLOG_RECORDS = 10,
    /* A member's rate takes this many records, in and out together. */
    COUNTABLE_RECORDS = 20,
    /* Applications that commit by hand often do so every 30 s. */
    LONG_COMMIT_SECONDS = 35,
    /* So many members do not all lose ground by chance. */
    UNANIMOUS = 3,
    /* How many times older a record may be than the present traffic suggests. */
    MOST_AGE_RATIO = 20,
    /* A wait that stays the same for this long is no accident. */
    STEADY_LOOK_S = 85,
    USUAL_DELAY_S = 15 * 60,
};

/* Consuming less than this share of what arrives is falling behind. */
static const double KEEPING_UP = 0.98;

/* Snapshots that are close together could be off by more, but then nothing could be said. */
static const double MOST_DOUBT = 0.25;

static bool went_back(int64_t before, int64_t now)
{
    return before != NO_NUMBER && now != NO_NUMBER && now < before;
}

bool shows_offsets(const RealGroup *group)
{
    return group->total_lag != NO_NUMBER ||
           (group->row_count > 0 && group->rows[0].never_committed);
}

bool log_end_went_back(const RealPartition *row)
{
    return went_back(row->before.end, row->now.end);
}

bool snapshots_look_reversed(const RealGroup *group)
{
    bool fell = false;
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (went_back(row->now.end, row->before.end)) {
            return false;
        }
        fell |= log_end_went_back(row);
    }
    return fell;
}

bool commit_went_back(const RealPartition *row)
{
    return went_back(row->before.committed, row->now.committed);
}

bool is_outpaced(const RealMember *member)
{
    return member->consumed < KEEPING_UP * member->produced || member->backlog_grows;
}

bool is_falling_behind(const RealMember *member)
{
    return member->flat_out && is_outpaced(member);
}

double rate_doubt(const RealGroup *group)
{
    return CLAMP(group->commit_seconds / group->seconds, 1 - KEEPING_UP, MOST_DOUBT);
}

double lag_growth(const RealGroup *group, const RealPartition *row)
{
    bool known = row->before.lag != NO_NUMBER && row->lag != NO_NUMBER && !log_end_went_back(row);
    return known ? ((double)row->lag - (double)row->before.lag) / group->seconds : NAN;
}

/* A producer may stamp its records with the time of an old event. The log's own growth then shows
 * that the few records that wait cannot be that old. */
static bool has_true_age(const RealPartition *row)
{
    return row->age_s > 0 && row->lag > MARKER_RECORDS &&
           !(row->age_s > MOST_AGE_RATIO * (double)row->lag / row->produced);
}

double partition_lag_seconds(const RealGroup *group, const RealPartition *row)
{
    if (has_true_age(row)) {
        return row->age_s;
    }
    if (row->lag == NO_NUMBER || isnan(row->produced)) {
        return NAN;
    }
    if (row->lag <= MARKER_RECORDS) {
        return 0;
    }
    /* If nothing arrived between the snapshots, the records have waited at least that long. */
    return row->produced > 0 ? (double)row->lag / row->produced : group->seconds;
}

double group_lag_seconds(const RealGroup *group)
{
    double longest = NAN;
    for (int32_t r = 0; r < group->row_count; r++) {
        longest = fmax(longest, partition_lag_seconds(group, &group->rows[r]));
    }
    return longest;
}

static double rate(int64_t before, int64_t now, double seconds)
{
    bool known = before != NO_NUMBER && now != NO_NUMBER && now >= before;
    return known ? (double)(now - before) / seconds : NAN;
}

static double backlog_seconds(const RealGroup *group)
{
    return BACKLOG_COMMITS * group->commit_seconds + BATCH_SECONDS;
}

/* A wait that is telling even where only a few records bear it out. */
static double long_wait(const RealGroup *group)
{
    return fmax(LONG_COMMIT_SECONDS, 2 * backlog_seconds(group));
}

static bool is_backlog(const RealGroup *group, const RealPartition *row, int64_t lag)
{
    return isnan(row->produced) ? lag >= BACKLOG_RECORDS
                                : lag >= MIN_TIMED_BACKLOG_RECORDS &&
                                      (double)lag > backlog_seconds(group) * row->produced;
}

/* The records that were there in the first snapshot, and are still unread. */
static double left_unread(const RealGroup *group, const RealPartition *row)
{
    return round((double)row->lag - row->produced * group->seconds);
}

static bool has_backlog(const RealGroup *group, const RealPartition *row)
{
    if (has_true_age(row) && row->age_s < backlog_seconds(group)) {
        return false;
    }
    return is_backlog(group, row, row->lag) || (left_unread(group, row) >= QUIET_BACKLOG_RECORDS &&
                                                group->seconds > backlog_seconds(group));
}

bool backlog_is_new(const RealGroup *group, const RealPartition *row)
{
    return is_backlog(group, row, row->lag) &&
           (double)row->before.lag <= backlog_seconds(group) * row->produced;
}

double still_seconds(const RealGroup *group, const RealPartition *row)
{
    return row->still_share * group->seconds;
}

/* The fewer records wait, the longer they must have done so. Aborted transactions may leave a few
 * for good, but not with more piling up behind them. */
static bool stood_still(const RealGroup *group, const RealPartition *row)
{
    double seconds = still_seconds(group, row);
    if (!isnan(row->consumed) && has_true_age(row) &&
        fmin(seconds, row->age_s) > long_wait(group) && row->lag > row->still_lag) {
        return true;
    }
    if (isnan(row->consumed) || row->still_lag <= 0) {
        return false;
    }
    if (is_backlog(group, row, row->lag)) {
        return seconds > (row->consumed > 0 ? backlog_seconds(group) : group->commit_seconds);
    }
    return seconds > long_wait(group) &&
           (row->still_lag >= QUIET_BACKLOG_RECORDS ||
            (row->still_lag > MARKER_RECORDS && row->lag > row->still_lag));
}

static void measure_partitions(RealGroup *group)
{
    for (int32_t r = 0; r < group->row_count; r++) {
        RealPartition *row = &group->rows[r];
        if (!log_end_went_back(row)) {
            row->produced = rate(row->before.end, row->now.end, group->seconds);
            row->consumed = rate(row->before.committed, row->now.committed, group->seconds);
        }
        if (records_lost(group, row) > 0 || records_reset(group, row) != 0) {
            row->consumed = NAN;
        }
        if (!isnan(row->produced) && group->topics[row->topic].consumed) {
            group->produced = row->produced + (isnan(group->produced) ? 0 : group->produced);
        }
        row->backlog = has_backlog(group, row);
    }
}

/* A member that is far behind on many quiet partitions may have few records waiting on each. */
static void mark_thin_backlogs(RealGroup *group)
{
    g_autofree double *shortfall = g_new0(double, group->named_members + 1);
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        shortfall[row->owner + 1] += (1 - MOST_DOUBT) * row->produced - row->consumed;
    }
    for (int32_t r = 0; r < group->row_count; r++) {
        RealPartition *row = &group->rows[r];
        row->backlog |= row->owner != AB_NOBODY && shortfall[row->owner + 1] > 0 &&
                        group->members[row->owner].lag >= MIN_TIMED_BACKLOG_RECORDS &&
                        row->consumed > 0 && (double)row->lag > long_wait(group) * row->produced &&
                        row->lag > MARKER_RECORDS;
    }
}

/* A partition that had no lag at first may only just have had a burst, but hardly if others of its
 * topic have had traffic too and are being read. */
static bool stopped_alone(const RealGroup *group, const RealPartition *row, const bool *flows)
{
    return row->consumed == 0 && is_backlog(group, row, row->lag) && flows[row->topic] &&
           group->seconds > long_wait(group);
}

/* A consumer works through one fetch at a time, so it may leave a partition untouched for minutes.
 * That is no stall as long as it is working off a backlog on another. */
static void mark_stalls(RealGroup *group)
{
    /* Rows whose owners are not shown share the first place, as if they had one reader. */
    g_autofree bool *busy = g_new0(bool, group->named_members + 1);
    g_autofree bool *flows = g_new0(bool, group->topic_count + 1);
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        flows[row->topic] |= row->consumed > 0 && row->produced > 0;
        busy[row->owner + 1] |= row->backlog && row->consumed > 0 && !stood_still(group, row);
    }
    for (int32_t r = 0; r < group->row_count; r++) {
        RealPartition *row = &group->rows[r];
        /* A rebalance, now or between the snapshots, would hold it up as well. */
        bool has_reader = row->owner != AB_NOBODY ? group->members[row->owner].kept_partitions
                                                  : !group->has_owners && group->member_count != 0;
        row->stalled = has_reader && !group->rebalancing && !busy[row->owner + 1] &&
                       (stood_still(group, row) || stopped_alone(group, row, flows));
        row->backlog |= row->stalled;
    }
    for (int32_t m = 0; m < group->named_members; m++) {
        group->members[m].flat_out = busy[m + 1];
    }
}

/* Compaction removes old records and keeps their offsets, so a reader of the old part of such a log
 * passes offsets faster than it reads records. One that loses ground is in the part without gaps.
 */
static bool crosses_gaps(const RealGroup *group, const RealPartition *row)
{
    return group->topics[row->topic].is_compacted && row->backlog && row->consumed > row->produced;
}

static void measure_members(RealGroup *group)
{
    g_autofree double *excess = g_new0(double, group->named_members + 1);
    for (int32_t m = 0; m < group->named_members; m++) {
        group->members[m].produced = isnan(group->seconds) ? NAN : 0;
        group->members[m].consumed = group->members[m].produced;
    }
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (row->owner != AB_NOBODY) {
            RealMember *member = &group->members[row->owner];
            /* Nothing is ever committed on a partition to which nothing is written. */
            bool unused = row->produced == 0 && row->never_committed;
            member->produced += row->produced;
            member->consumed += unused ? 0 : row->consumed;
            member->backlog |= row->backlog;
            member->flat_out &= !crosses_gaps(group, row);
            excess[row->owner] +=
                row->backlog ? (1 - rate_doubt(group)) * row->produced - row->consumed : 0;
        }
    }
    /* A rate is no limit if part of the time was spent on other partitions. */
    for (int32_t m = 0; m < group->named_members; m++) {
        RealMember *member = &group->members[m];
        member->backlog_grows = excess[m] > 0;
        member->flat_out &=
            member->kept_partitions && !group->rows_left_out &&
            (member->consumed + member->produced) * group->seconds >= COUNTABLE_RECORDS;
    }
}

void measure_rates(RealGroup *group, double commit_seconds)
{
    group->commit_seconds = fmax(commit_seconds, seen_commit_seconds(group));
    measure_partitions(group);
    time_rates_by_commits(group);
    mark_thin_backlogs(group);
    mark_stalls(group);
    if (group->has_owners) {
        measure_members(group);
    }
}

static bool only_trails(const RealGroup *group, const GPtrArray *rows, const GPtrArray *members)
{
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        bool is_short = row->consumed > 0 && !row->stalled &&
                        (double)row->lag <= LONG_COMMIT_SECONDS * row->produced;
        if (row->backlog && (!is_short || row->owner == AB_NOBODY)) {
            return false;
        }
    }
    /* With next to no backlog to clear, a lag that falls shows how far commits trail. */
    double doubt = rate_doubt(group);
    for (guint m = 0; m < members->len; m++) {
        const RealMember *member = members->pdata[m];
        doubt =
            fmax(doubt, member->produced > 0 ? 2 * (member->consumed / member->produced - 1) : 0);
    }
    guint behind = 0;
    for (guint m = 0; m < members->len; m++) {
        const RealMember *member = members->pdata[m];
        double change = member->consumed / member->produced - 1;
        if (member->backlog && !(-change <= doubt && change <= MOST_DOUBT)) {
            return false;
        }
        behind += member->backlog && is_outpaced(member);
    }
    return behind < UNANIMOUS || behind < members->len;
}

bool lag_may_be_on_purpose(const RealGroup *group, const RealPartition *row)
{
    return partition_lag_seconds(group, row) < USUAL_DELAY_S ||
           g_regex_match_simple("retry|retries|delay|backoff", group->topics[row->topic].name,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool recurs(const RealGroup *group, const RealPartition *row)
{
    LagSpells spells = lag_spells(group, row);
    return is_finely_sampled(group->timeline) && spells.was_clear && spells.longest_s > 0 &&
           spells.current_s < 1.5 * spells.longest_s + CAUGHT_UP_S;
}

/* The wait wavers by a commit interval, and by the gaps between records. */
static bool is_delayed(const RealGroup *group, const RealPartition *row)
{
    double seconds = 0;
    double growth = age_growth(group, row, &seconds);
    double slack = fmin(seconds / 4, group->commit_seconds + 2 + 5 / row->consumed);
    return seconds >= STEADY_LOOK_S && row->consumed > 0 && fabs(growth) < slack &&
           lag_may_be_on_purpose(group, row);
}

static bool each_backlog(const RealGroup *group, const GPtrArray *rows,
                         bool (*test)(const RealGroup *, const RealPartition *))
{
    bool passes = true;
    for (guint r = 0; passes && r < rows->len; r++) {
        passes = !((const RealPartition *)rows->pdata[r])->backlog || test(group, rows->pdata[r]);
    }
    return passes;
}

void forgive_harmless_lag(RealGroup *group, const GArray *sets)
{
    for (guint s = 0; s < sets->len; s++) {
        g_autoptr(GPtrArray) rows = member_set_rows(group, member_set_at(sets, s));
        g_autoptr(GPtrArray) members = member_set_named(group, member_set_at(sets, s));
        HarmlessLag pattern = each_backlog(group, rows, recurs)       ? LAG_RECURS
                              : each_backlog(group, rows, is_delayed) ? LAG_DELAYED
                              : only_trails(group, rows, members)     ? LAG_TRAILS
                                                                      : LAG_PLAIN;
        for (guint r = 0; pattern != LAG_PLAIN && r < rows->len; r++) {
            RealPartition *row = rows->pdata[r];
            row->pattern = row->backlog ? pattern : LAG_PLAIN;
            row->backlog = row->stalled = false;
        }
        for (guint m = 0; pattern != LAG_PLAIN && m < members->len; m++) {
            RealMember *member = members->pdata[m];
            member->backlog = member->backlog_grows = member->flat_out = false;
        }
    }
}

double best_consumer_rate(const RealGroup *group)
{
    double best = NAN;
    for (int32_t m = 0; m < group->named_members; m++) {
        best = fmax(best, group->members[m].consumed);
    }
    return best;
}
