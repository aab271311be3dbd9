/* Findings about where the lag sits. They are evidence for the cause, and share its remedy. */
#include <math.h>

#include "inspect/diagnose/findings.h"
#include "inspect/group/rates.h"
#include "io/text.h"

/* Lag sits in one place if that has this share of it. */
static const double CONCENTRATED = 0.8;

/* A backlog below this share of the largest does not count as part of the same trouble. */
static const double COMPARABLE = 0.05;

/* A partition is neglected if another with like traffic has less than this share of its lag. */
static const double NEGLECTED = 0.4;
static const double LIKE_TRAFFIC = 0.1;

/* Of the partitions that have an owner, or of all if the input shows no owners. */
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
} LagShape;

static bool counts(const RealGroup *group, const RealPartition *row)
{
    return (row->owner != AB_NOBODY || !group->has_owners) && row->lag != NO_NUMBER;
}

static bool is_lagging(const RealGroup *group, const LagShape *shape, const RealPartition *row)
{
    return counts(group, row) && row->backlog &&
           (double)row->lag >= COMPARABLE * (double)shape->worst->lag;
}

static void measure_spread(const Diagnosis *diagnosis, LagShape *shape)
{
    const RealGroup *group = diagnosis->group;
    g_autofree bool *lags = g_new0(bool, group->named_members + 1);
    int32_t last_topic = NOT_SHOWN;
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (is_lagging(group, shape, row)) {
            shape->lagging++;
            shape->in_lagging_topics +=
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
                bool is_worst = !shape->worst_member || member->lag > shape->worst_member->lag;
                shape->worst_member = is_worst ? member : shape->worst_member;
            }
        }
        shape->lagging_members += lagging;
        shape->busy_members += lagging ? busy : 0;
    }
}

static LagShape measure_lag(const Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    LagShape shape = {0};
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (counts(group, row)) {
            shape.measured++;
            shape.total += MAX(0, row->lag);
            shape.most = MAX(shape.most, row->lag);
            if (row->backlog && (!shape.worst || row->lag > shape.worst->lag)) {
                shape.worst = row;
            }
        }
    }
    if (shape.worst) {
        measure_spread(diagnosis, &shape);
    }
    return shape;
}

static Finding *add_shape(Diagnosis *diagnosis, const LagShape *shape, FindingId kind,
                          const char *title)
{
    Finding *finding = findings_add(diagnosis->findings, kind, FINDING_PROBLEM, "%s", title);
    g_string_assign(finding->remedy, diagnosis_cause(diagnosis)->remedy->str);
    finding_set_figure(finding, "lag", (double)shape->total);
    finding_set_figure(finding, "lagging_partitions", shape->lagging);
    finding_set_figure(finding, "lagging_members", shape->lagging_members);
    return finding;
}

static void report_one_partition(Diagnosis *diagnosis, const LagShape *shape)
{
    const RealGroup *group = diagnosis->group;
    Finding *finding =
        add_shape(diagnosis, shape, KIND_LAG_ON_ONE_PARTITION, "The lag is on one partition");
    g_autofree char *partition = partition_words(group, shape->worst);
    bool owned = shape->worst->owner != AB_NOBODY;
    say(finding->evidence, "Of %s records of lag, %s are on partition %s%s%s.",
        amount_whole(shape->total).text, amount_whole(shape->worst->lag).text, partition,
        owned ? ", held by " : "", owned ? group->members[shape->worst->owner].label : "");
    finding_set_subject(finding, SUBJECT_TOPIC, group->topics[shape->worst->topic].name);
    finding_set_figure(finding, "partition", shape->worst->number);
}

static void report_one_member(Diagnosis *diagnosis, const LagShape *shape)
{
    const RealMember *member = shape->worst_member;
    Finding *finding =
        add_shape(diagnosis, shape, KIND_LAG_ON_ONE_MEMBER, "The lag is on one member");
    g_autofree char *name = member_words(member);
    say(finding->evidence, "Of %s records of lag, %s are on the %d partitions of %s.",
        amount_whole(shape->total).text, amount_whole(member->lag).text, member->partitions, name);
    finding_set_subject(finding, SUBJECT_MEMBER, member->id);
}

static void report_spread(Diagnosis *diagnosis, const LagShape *shape)
{
    bool everywhere = 2 * shape->lagging > shape->in_lagging_topics &&
                      (2 * shape->lagging_members > shape->busy_members || !shape->busy_members);
    Finding *finding =
        everywhere ? add_shape(diagnosis, shape, KIND_LAG_EVERYWHERE, "The lag is everywhere")
                   : add_shape(diagnosis, shape, KIND_LAG_ON_SOME_PARTITIONS,
                               "The lag is on some partitions, not everywhere");
    say(finding->evidence, "%s records of lag are on %d of the lagging topics' %d partitions",
        amount_whole(shape->total).text, shape->lagging, shape->in_lagging_topics);
    if (shape->busy_members > 0) {
        say(finding->evidence, ", and on %d of their %s", shape->lagging_members,
            amount_of(shape->busy_members, "working member").text);
    }
    say(finding->evidence, ".");
}

static void report_low_lag(Diagnosis *diagnosis, const LagShape *shape)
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
        amount_whole(shape->total).text, amount_whole(shape->most).text,
        grew ? " But on some members it grew between the snapshots." : "");
    say(finding->remedy, "%s",
        grew ? "Take snapshots further apart, to tell a member that is falling behind from one "
               "that had yet to commit."
             : diagnosis_cause(diagnosis)->remedy->str);
    finding_set_figure(finding, "lag", (double)shape->total);
    json_object_set_new(finding->facts, "grew", json_boolean(grew));
}

/* Without rates, logs of like length have had like traffic. */
static bool have_like_traffic(const RealPartition *a, const RealPartition *b)
{
    bool rates = !isnan(a->produced + b->produced);
    double first = rates ? a->produced : (double)a->now.end;
    double second = rates ? b->produced : (double)b->now.end;
    return a->topic == b->topic && first > 0 && fabs(first - second) <= LIKE_TRAFFIC * first;
}

int32_t say_starvation(const RealGroup *group, const GPtrArray *rows, GString *text)
{
    g_autofree const RealPartition **worst =
        g_new0(const RealPartition *, group->named_members + 1);
    g_autofree const RealPartition **best = g_new0(const RealPartition *, group->named_members + 1);
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        if (row->owner != AB_NOBODY && row->backlog &&
            (!worst[row->owner] || row->lag > worst[row->owner]->lag)) {
            worst[row->owner] = row;
        }
    }
    int32_t starving = 0;
    const RealPartition *example = NULL;
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        const RealPartition *most = row->owner == AB_NOBODY ? NULL : worst[row->owner];
        if (most && !best[row->owner] && row->lag != NO_NUMBER && have_like_traffic(most, row) &&
            (double)row->lag < NEGLECTED * (double)most->lag) {
            best[row->owner] = row;
            example = example ? example : row;
            starving++;
        }
    }
    int32_t lagging = 0;
    for (int32_t m = 0; m < group->named_members; m++) {
        lagging += worst[m] != NULL;
    }
    /* On one member of several, a single stuck partition is the likelier story. */
    if (!example || 2 * starving <= lagging || (starving < 2 && group->named_members > 1)) {
        return 0;
    }
    say(text,
        " %s some of its partitions and neglects others with the same traffic: %s has a lag of %s "
        "on partition %d of %s, and %s on partition %d.",
        starving == lagging ? "Each member that lags reads" : "Nearly every member that lags reads",
        group->members[example->owner].label, amount_whole(example->lag).text, example->number,
        group->topics[example->topic].name, amount_whole(worst[example->owner]->lag).text,
        worst[example->owner]->number);
    return starving;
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
    g_string_assign(finding->evidence, evidence->str + 1);
    finding_set_figure(finding, "members", starving);
    say(finding->remedy,
        "A consumer works through all that it has fetched of one partition before it turns to the "
        "next. Lower the bytes that it fetches from each (max.partition.fetch.bytes in Java and "
        "librdkafka), and check that nothing pauses partitions. That shares out the wait; it does "
        "not raise throughput.");
}

void find_lag(Diagnosis *diagnosis)
{
    LagShape shape = measure_lag(diagnosis);
    double most = CONCENTRATED * (double)shape.total;
    if (!shape.worst) {
        if (shape.measured > 0) {
            report_low_lag(diagnosis, &shape);
        }
        return;
    }
    if (repeat_cause(diagnosis, KIND_HOT_PARTITION)) {
        return;
    }
    if ((double)shape.worst->lag >= most) {
        report_one_partition(diagnosis, &shape);
    } else if (shape.busy_members > 1 && (double)shape.worst_member->lag >= most) {
        report_one_member(diagnosis, &shape);
    } else {
        report_spread(diagnosis, &shape);
    }
    find_starved_partitions(diagnosis);
}
