#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include "io/words.h"

enum {
    /* A producer's default transaction.timeout.ms is 60 s, and the broker takes a little longer. */
    LONGEST_TRANSACTION_S = 75,
    SHORTEST_POISONING_S = 45,
    RETENTION_HORIZON_S = 7 * 86400,
    FAR_WORSE = 3,
};

static bool is_read(const RealGroup *group)
{
    bool is_read = group->member_count != 0 || group->timeline->lives->len > 0;
    for (int32_t r = 0; r < group->row_count; r++) {
        is_read |= still_since(group, &group->rows[r]) > 0;
    }
    return is_read;
}

/* Returns the rows for which the count has that sign, and adds up those counts. */
static GPtrArray *rows_counted(const Examination *exam,
                               int64_t (*count)(const RealGroup *, const RealPartition *), int sign,
                               double *total)
{
    GPtrArray *rows = g_ptr_array_new();
    *total = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        double records = sign * (double)count(exam->group, exam->rows->pdata[r]);
        if (records > 0) {
            g_ptr_array_add(rows, exam->rows->pdata[r]);
            *total += records;
        }
    }
    return rows;
}

bool rule_data_loss(const Examination *exam)
{
    double lost = 0;
    g_autoptr(GPtrArray) rows = rows_counted(exam, records_lost, 1, &lost);
    if (rows->len == 0 || !is_read(exam->group)) {
        return false;
    }
    Finding *cause =
        cause_add(exam, KIND_DATA_LOSS, "Retention deletes records before the group has read them");
    say(cause->evidence, "The commit was behind the start of the log, by %s in all, on ",
        amount_of(lost, "record").text);
    say_partitions(exam->group, rows, cause->evidence);
    say(cause->evidence, ". A consumer may still hold a few of them. The lag falls as it jumps "
                         "ahead, which is no sign of recovery.");
    say(cause->remedy, "Raise the topic's retention.ms, and any retention.bytes, now: that stops "
                       "the loss. Then inspect the group again to learn why it is behind. What was "
                       "deleted must come again from its source.");
    finding_set_figure(cause, "lost_records", lost);
    finding_set_figure(cause, "partitions", rows->len);
    return true;
}

bool rule_offsets_reset(const Examination *exam)
{
    double back = 0;
    double ahead = 0;
    g_autoptr(GPtrArray) rewound = rows_counted(exam, records_reset, -1, &back);
    g_autoptr(GPtrArray) skipped = rows_counted(exam, records_reset, 1, &ahead);
    if (back + ahead == 0) {
        return false;
    }
    Finding *cause = cause_add(exam, KIND_OFFSETS_RESET,
                               back > 0 ? "The offsets were moved back"
                                        : "The offsets jumped to the end of the log");
    say(cause->evidence,
        back > 0 ? "The commits went back by %s, which will be processed again, on "
                 : "The commits passed %s at one stroke, on ",
        amount_of(back > 0 ? back : ahead, "record").text);
    say_partitions(exam->group, back > 0 ? rewound : skipped, cause->evidence);
    say(cause->evidence, ".%s",
        back > 0 ? "" : " Unless a far faster consumer took over, those were skipped unread.");
    say(cause->remedy, "If nobody ran kafka-consumer-groups --reset-offsets, look for a seek in "
                       "the code, or for \"Resetting offset\" in the consumers' logs. These "
                       "snapshots give no throughput, so inspect the group again.");
    finding_set_figure(cause, back > 0 ? "rewound_records" : "skipped_records",
                       back > 0 ? back : ahead);
    return true;
}

bool rule_not_committing(const Examination *exam)
{
    const RealGroup *group = exam->group;
    double arrived = 0;
    bool never = exam->rows->len > 0 && group->member_count != 0 &&
                 (group->named_members > 0 || group->member_count > 0);
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        never &= row->never_committed;
        arrived += fmax(0, row->produced) * group->seconds;
    }
    if (!never ||
        !(arrived > MARKER_RECORDS &&
          timeline_seconds(group->timeline) > 2 * exam->diagnosis->deployment.commit_seconds + 5)) {
        return false;
    }
    bool members_change = isfinite(seconds_since_turnover(group));
    Finding *cause = cause_add(exam, KIND_NOT_COMMITTING,
                               "Records arrive on %s, and nothing is ever committed", exam->topics);
    say(cause->evidence,
        "%s arrived in %s, and the group has members, but no offset. So its lag cannot be seen, "
        "and after a restart auto.offset.reset decides where it begins.%s",
        amount_of(round(arrived), "record").text, amount_duration(group->seconds).text,
        members_change ? " Its members changed meanwhile." : "");
    say(cause->remedy, "%s",
        members_change
            ? "They may be evicted before they finish their first batch. Give inspect their logs; "
              "if those say that the poll timeout has expired, lower max.poll.records."
            : "Check that enable.auto.commit is on, or that the code commits and is not stuck on "
              "its first batch. If it keeps its offsets elsewhere on purpose, pass --ignore with "
              "the group's name.");
    return true;
}

bool rule_open_transaction(const Examination *exam)
{
    const RealGroup *group = exam->group;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    double longest = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        double seconds =
            fmax(row->age_s, timeline_seconds(group->timeline) -
                                 group->timeline->times[MAX(0, still_since(group, row))]);
        if (waits_for_transaction(group, row) && seconds > LONGEST_TRANSACTION_S) {
            g_ptr_array_add(rows, (gpointer)row);
            longest = fmax(longest, seconds);
        }
    }
    if (rows->len == 0) {
        return false;
    }
    const RealPartition *first = rows->pdata[0];
    g_autofree char *topic = g_shell_quote(group->topics[first->topic].name);
    Finding *cause = cause_add(exam, KIND_OPEN_TRANSACTION,
                               "A producer's open transaction holds the group back");
    say(cause->evidence,
        "For %s the commit has stood at the last stable offset, which a read_committed consumer "
        "cannot pass, on ",
        amount_duration(longest).text);
    say_partitions(group, rows, cause->evidence);
    say(cause->evidence, ". %s wait behind it.", amount_of((double)lag_of(rows), "record").text);
    say(cause->remedy,
        "The consumers are not at fault, so skip nothing. Have the producer finish or restart. To "
        "find it, run kafka-transactions describe-producers, or find-hanging, with --topic %s "
        "--partition %d.",
        topic, first->number);
    finding_set_subject(cause, SUBJECT_TOPIC, group->topics[first->topic].name);
    finding_set_figure(cause, "partition", first->number);
    finding_set_figure(cause, "partitions", rows->len);
    return true;
}

/* The members that have held it since its commit last moved, if one of them has gone; or else 0. */
static int owners_defeated(const RealGroup *group, const RealPartition *row)
{
    const GroupTimeline *timeline = group->timeline;
    const PartitionMark *marks = timeline_marks(group, row);
    int owners = 0;
    int gone = 0;
    for (int i = still_since(group, row), previous = AB_NOBODY; i < timeline->count; i++) {
        if (marks[i].owner != AB_NOBODY && marks[i].owner != previous) {
            previous = marks[i].owner;
            owners++;
            gone += timeline_life(timeline, (guint)previous)->last < timeline->count - 1;
        }
    }
    return gone >= (timeline->count > 2 ? 2 : 1) && owners > 1 ? owners : 0;
}

/* Its owner is alive, since it commits elsewhere, and the broker shows no transaction in the way.
 */
static bool is_retried_for_ever(const RealGroup *group, const RealPartition *row)
{
    bool owner_commits = false;
    for (int32_t r = 0; row->stalled && row->owner != AB_NOBODY && r < group->row_count; r++) {
        owner_commits |= group->rows[r].owner == row->owner && !group->rows[r].backlog &&
                         group->rows[r].consumed > 0;
    }
    return owner_commits &&
           timeline_marks(group, row)[group->timeline->count - 1].stable != NO_NUMBER &&
           !waits_for_transaction(group, row);
}

static double usual_wait_of_moving_rows(const Examination *exam)
{
    g_autofree double *waits = g_new(double, exam->rows->len + 1);
    size_t count = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        if (still_since(exam->group, row) > 0 && !(row->consumed < row->produced / 10)) {
            waits[count++] = fmax(0, partition_lag_seconds(exam->group, row));
        }
    }
    return count > 0 ? gsl_stats_median(waits, 1, count) : INFINITY;
}

bool rule_poison_record(const Examination *exam)
{
    const RealGroup *group = exam->group;
    double least_wait = fmax(SHORTEST_POISONING_S, FAR_WORSE * usual_wait_of_moving_rows(exam));
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    const RealPartition *worst = NULL;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        if (row->now.committed != NO_NUMBER && partition_lag_seconds(group, row) > least_wait &&
            (owners_defeated(group, row) > 0 || is_retried_for_ever(group, row))) {
            g_ptr_array_add(rows, (gpointer)row);
            worst = !worst || row->lag > worst->lag ? row : worst;
        }
    }
    if (!worst) {
        return false;
    }
    g_autofree char *name = partition_words(group, worst);
    int owners = owners_defeated(group, worst);
    Finding *cause = cause_add(exam, KIND_POISON_RECORD,
                               owners > 0 ? "A record of %s stops each member that gets it"
                                          : "The owner of %s cannot get past one record",
                               name);
    say(cause->evidence,
        "Its commit stays at offset %" G_GINT64_FORMAT
        ", with %s waiting, while other partitions move. ",
        worst->now.committed, amount_of((double)worst->lag, "record").text);
    say(cause->evidence, "%s",
        owners > 0 ? "It has changed hands, and its earlier owner has left the group."
                   : "Its owner commits on those, and no transaction is open.");
    if (rows->len > 1) {
        say(cause->evidence, " In all, nothing moves on ");
        say_partitions(group, rows, cause->evidence);
        say(cause->evidence, ".");
    }
    say(cause->remedy,
        "Read the owner's log, and the first batch from that offset. Mend the handler, or have it "
        "send what it cannot process to a dead-letter topic. More members will not help.");
    finding_set_subject(cause, SUBJECT_TOPIC, group->topics[worst->topic].name);
    finding_set_figure(cause, "partition", worst->number);
    finding_set_figure(cause, "offset", (double)worst->now.committed);
    return true;
}

/* The oldest unread record ages as long as the consumer is slower than the traffic. Where the
 * topic's setting cannot be read, a log that has been cut is taken to be cut as fast as it grows.
 */
static double seconds_to_loss(const RealGroup *group, const RealPartition *row)
{
    double retention = group->topics[row->topic].retention_s;
    double consumed = fmax(0, row->consumed);
    int64_t start = timeline_marks(group, row)[group->timeline->count - 1].start;
    if (!row->backlog || row->now.committed == NO_NUMBER ||
        group->topics[row->topic].is_compacted || (consumed > 0 && !(row->produced > consumed))) {
        return INFINITY;
    }
    if (retention > 0) {
        return fmax(0, retention - partition_lag_seconds(group, row)) /
               (consumed > 0 ? 1 - consumed / row->produced : 1);
    }
    return start > 0 && row->produced > 0 && retention == 0
               ? fmax(0, (double)(row->now.committed - start)) / (row->produced - consumed)
               : INFINITY;
}

void find_retention_risk(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    const RealPartition *soonest = NULL;
    double seconds = RETENTION_HORIZON_S;
    for (int32_t r = 0; group->timeline->count > 1 && r < group->row_count; r++) {
        double left = seconds_to_loss(group, &group->rows[r]);
        if (left < seconds) {
            soonest = &group->rows[r];
            seconds = left;
        }
    }
    if (!soonest || cause_is(diagnosis, KIND_DATA_LOSS)) {
        return;
    }
    g_autofree char *name = partition_words(group, soonest);
    Finding *finding = findings_add(
        diagnosis->findings, KIND_RETENTION_NEAR, seconds < 86400 ? FINDING_PROBLEM : FINDING_NOTE,
        seconds > 0 ? "Retention reaches unread records in about %s"
                    : "Retention may delete unread records at any moment",
        amount_duration(seconds).text);
    say(finding->evidence,
        "That is on %s, whose oldest unread record has waited %s, if today's rates last.", name,
        amount_duration(partition_lag_seconds(group, soonest)).text);
    say(finding->remedy,
        "If the lag will not be mended by then, raise the topic's retention.ms first.");
    finding_set_figure(finding, "seconds_left", seconds);
}
