/* Findings about where the lag sits. They are evidence for the cause, and share its remedy. */
#include <math.h>

#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/findings.h"
#include "inspect/diagnose/names.h"
#include "inspect/diagnose/starvation.h"
#include "inspect/group/rates.h"
#include "io/text.h"

/* Lag sits in one place if that has this share of it. */
static const double CONCENTRATED = 0.8;

/* A backlog below this share of the largest does not count as part of the same trouble. */
static const double COMPARABLE = 0.05;

/* It covers the partitions that have an owner, or all of them if the input shows no owners. */
typedef struct {
    int64_t total;
    int64_t most;
    const RealPartition *worst; /* Of those with a backlog; NULL if none has. */
    const RealMember *worst_member;
    int32_t measured;          /* Partitions that show a lag. */
    int32_t lagging;           /* Those with a comparable backlog. */
    int32_t in_lagging_topics; /* All partitions of their topics. */
    int32_t lagging_members;
    int32_t busy_members; /* Of the sets that read those topics. */
} LagPattern;

static bool has_owned_lag(const RealGroup *group, const RealPartition *row)
{
    return (row->owner != AB_NOBODY || !group->has_owners) && row->lag != NO_NUMBER;
}

static bool is_lagging(const RealGroup *group, const LagPattern *pattern, const RealPartition *row)
{
    return has_owned_lag(group, row) && row->backlog &&
           (double)row->lag >= COMPARABLE * (double)pattern->worst->lag;
}

static void measure_spread(const Diagnosis *diagnosis, LagPattern *pattern)
{
    const RealGroup *group = diagnosis->group;
    g_autofree bool *lags = g_new0(bool, group->named_members + 1);
    int32_t last_topic = NOT_SHOWN;
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (is_lagging(group, pattern, row)) {
            pattern->lagging++;
            pattern->in_lagging_topics +=
                row->topic == last_topic ? 0 : group->topics[row->topic].row_count;
            last_topic = row->topic;
            lags[row->owner + 1] = true;
        }
    }
    for (guint s = 0; s < diagnosis->sets->len; s++) {
        g_autoptr(GPtrArray) members = member_set_named(group, member_set_at(diagnosis->sets, s));
        int32_t busy = 0;
        int32_t lagging = 0;
        for (guint m = 0; m < members->len; m++) {
            const RealMember *member = members->pdata[m];
            busy += member->partitions > 0;
            if (lags[member - group->members + 1]) {
                lagging++;
                bool is_worst = !pattern->worst_member || member->lag > pattern->worst_member->lag;
                pattern->worst_member = is_worst ? member : pattern->worst_member;
            }
        }
        pattern->lagging_members += lagging;
        pattern->busy_members += lagging ? busy : 0;
    }
}

static LagPattern measure_lag(const Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    LagPattern pattern = {0};
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (has_owned_lag(group, row)) {
            pattern.measured++;
            pattern.total += MAX(0, row->lag);
            pattern.most = MAX(pattern.most, row->lag);
            if (row->backlog && (!pattern.worst || row->lag > pattern.worst->lag)) {
                pattern.worst = row;
            }
        }
    }
    if (pattern.worst) {
        measure_spread(diagnosis, &pattern);
    }
    return pattern;
}

static Finding *add_lag_finding(Diagnosis *diagnosis, const LagPattern *pattern, FindingId kind,
                                const char *title)
{
    Finding *finding = findings_add(diagnosis->findings, kind, FINDING_PROBLEM, "%s", title);
    give_common_remedy(diagnosis, REMEDY_OF_FIRST_CAUSE, finding);
    finding_set_figure(finding, "lag", (double)pattern->total);
    finding_set_figure(finding, "lagging_partitions", pattern->lagging);
    finding_set_figure(finding, "lagging_members", pattern->lagging_members);
    return finding;
}

static void report_one_partition(Diagnosis *diagnosis, const LagPattern *pattern)
{
    const RealGroup *group = diagnosis->group;
    Finding *finding = add_lag_finding(diagnosis, pattern, KIND_LAG_ON_ONE_PARTITION,
                                       "The lag is on one partition");
    g_autofree char *partition = partition_words(group, pattern->worst);
    bool owned = pattern->worst->owner != AB_NOBODY;
    say(finding->evidence, "Of %s records of lag, %s are on partition %s%s%s.",
        amount_whole(pattern->total).text, amount_whole(pattern->worst->lag).text, partition,
        owned ? ", held by " : "", owned ? group->members[pattern->worst->owner].label : "");
    finding_set_subject(finding, SUBJECT_TOPIC, group->topics[pattern->worst->topic].name);
    finding_set_figure(finding, "partition", pattern->worst->number);
}

static void report_one_member(Diagnosis *diagnosis, const LagPattern *pattern)
{
    const RealMember *member = pattern->worst_member;
    Finding *finding =
        add_lag_finding(diagnosis, pattern, KIND_LAG_ON_ONE_MEMBER, "The lag is on one member");
    g_autofree char *name = member_words(member);
    say(finding->evidence, "Of %s records of lag, %s are on the %d partitions of %s.",
        amount_whole(pattern->total).text, amount_whole(member->lag).text, member->partitions,
        name);
    finding_set_subject(finding, SUBJECT_MEMBER, member->id);
}

static void report_spread(Diagnosis *diagnosis, const LagPattern *pattern)
{
    bool everywhere =
        2 * pattern->lagging > pattern->in_lagging_topics &&
        (2 * pattern->lagging_members > pattern->busy_members || !pattern->busy_members);
    Finding *finding =
        everywhere
            ? add_lag_finding(diagnosis, pattern, KIND_LAG_EVERYWHERE, "The lag is everywhere")
            : add_lag_finding(diagnosis, pattern, KIND_LAG_ON_SOME_PARTITIONS,
                              "The lag is on some partitions, not everywhere");
    say(finding->evidence, "%s records of lag are on %d of the lagging topics' %d partitions",
        amount_whole(pattern->total).text, pattern->lagging, pattern->in_lagging_topics);
    if (pattern->busy_members > 0) {
        say(finding->evidence, ", and on %d of their %s", pattern->lagging_members,
            amount_of(pattern->busy_members, "working member").text);
    }
    say(finding->evidence, ".");
}

static void report_low_lag(Diagnosis *diagnosis, const LagPattern *pattern)
{
    const RealGroup *group = diagnosis->group;
    bool grew = false;
    for (int32_t m = 0; m < group->named_members; m++) {
        grew |= is_outpaced(&group->members[m]);
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_LAG_LOW, FINDING_NOTE,
                                    "No owned partition has a backlog");
    say(finding->evidence,
        "Their lag is %s records in all and at most %s on one, which polling and committing in "
        "batches can account for.%s",
        amount_whole(pattern->total).text, amount_whole(pattern->most).text,
        grew ? " But on some members it grew between the snapshots." : "");
    if (grew) {
        say(finding->remedy,
            "Take snapshots further apart, to tell a member that is falling behind from one "
            "that had yet to commit.");
    } else {
        give_common_remedy(diagnosis, REMEDY_OF_FIRST_CAUSE, finding);
    }
    finding_set_figure(finding, "lag", (double)pattern->total);
    json_object_set_new(finding->facts, "grew", json_boolean(grew));
}

static void find_starved_partitions(Diagnosis *diagnosis)
{
    g_autoptr(GArray) alike = member_sets_alike(diagnosis->group);
    g_autoptr(GPtrArray) rows = member_set_rows(diagnosis->group, member_set_at(alike, 0));
    g_autoptr(GString) evidence = g_string_new(NULL);
    int32_t starving = say_starvation(diagnosis->group, rows, evidence);
    if (starving == 0 || cause_is(diagnosis, KIND_STALLED)) {
        return;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_STARVED_PARTITIONS, FINDING_PROBLEM,
                                    "Members starve some of their partitions");
    g_string_assign(finding->evidence, evidence->str);
    finding_set_figure(finding, "members", starving);
    say(finding->remedy,
        "A consumer works through all that it has fetched of one partition before it turns to the "
        "next. Lower the bytes that it fetches from each (max.partition.fetch.bytes in Java and "
        "librdkafka), and check that nothing pauses partitions. That shares out the wait; it does "
        "not raise throughput.");
}

void find_lag(Diagnosis *diagnosis)
{
    LagPattern pattern = measure_lag(diagnosis);
    double most = CONCENTRATED * (double)pattern.total;
    if (!pattern.worst) {
        if (pattern.measured > 0) {
            report_low_lag(diagnosis, &pattern);
        }
        return;
    }
    if (repeat_cause(diagnosis, KIND_HOT_PARTITION)) {
        return;
    }
    if ((double)pattern.worst->lag >= most) {
        report_one_partition(diagnosis, &pattern);
    } else if (pattern.busy_members > 1 && (double)pattern.worst_member->lag >= most) {
        report_one_member(diagnosis, &pattern);
    } else {
        report_spread(diagnosis, &pattern);
    }
    find_starved_partitions(diagnosis);
}
