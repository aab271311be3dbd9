/* Causes that only a change can show: more members that gained nothing, or a lag that stayed with
 * its partition. */
#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/group_config.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include "io/words.h"

#define AS_SLOW 1.25

enum {
    BUSY_LAG_S = 15,
};

/* The members that hold the set's partitions in an era, and what they got through. There are no
 * members unless each had a backlog throughout. */
static Measurement measure_era(const Examination *exam, Era era)
{
    const RealGroup *group = exam->group;
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) busy = g_hash_table_new(NULL, NULL);
    double rate = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        const PartitionMark *marks = timeline_marks(group, row);
        double consumed = era_consumed(group, row, era);
        bool waits = !isnan(consumed);
        for (int i = era.first; waits && i <= era.last; i++) {
            waits = marks[i].end != NO_NUMBER &&
                    (double)(marks[i].end - marks[i].committed) >
                        MARKER_RECORDS + BUSY_LAG_S * fmax(0, row->produced);
        }
        g_hash_table_add(owners, GINT_TO_POINTER(marks[era.last].owner));
        if (waits && marks[era.last].owner != AB_NOBODY) {
            g_hash_table_add(busy, GINT_TO_POINTER(marks[era.last].owner));
        }
        rate += consumed;
    }
    bool is_flat_out = g_hash_table_size(busy) == g_hash_table_size(owners) && rate > 0;
    return (Measurement){is_flat_out ? g_hash_table_size(owners) : 0, round_rate(rate)};
}

static Era present_era(const RealGroup *group)
{
    return (Era){group->timeline->from, group->timeline->count - 1};
}

/* The latest for each number of members, fewest first. */
static GArray *measure_eras(const Examination *exam)
{
    g_autoptr(GArray) eras = earlier_eras(exam->group);
    g_array_append_vals(eras, (Era[]){present_era(exam->group)}, 1);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Measurement));
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = eras->len; i-- > 0;) {
        Measurement point = measure_era(exam, g_array_index(eras, Era, i));
        if (point.members > 0 && g_hash_table_add(counts, GINT_TO_POINTER((int)point.members))) {
            g_array_append_val(points, point);
        }
    }
    g_array_sort(points, measurement_compare);
    return points;
}

bool rule_shared_limit(const Examination *exam)
{
    g_autoptr(GArray) points = exam->group->timeline->from > 0 ? measure_eras(exam) : NULL;
    if (!points || points->len < 2) {
        return false;
    }
    Measurement many = g_array_index(points, Measurement, points->len - 1);
    Measurement few = {0};
    for (guint i = points->len; i-- > 0;) {
        few = scaling_is_flat(g_array_index(points, Measurement, i), many)
                  ? g_array_index(points, Measurement, i)
                  : few;
    }
    if (few.members == 0) {
        return false;
    }
    Finding *cause = cause_add(exam, KIND_SHARED_LIMIT,
                               "More members bring no more throughput: they all wait on one thing");
    say(cause->evidence, "Flat out, %s got through %s records/s, and %s got through %s.",
        amount_of(few.members, "member").text, amount_plain(few.throughput).text,
        amount_of(many.members, "member").text, amount_plain(many.throughput).text);
    say(cause->remedy,
        "Find what they share, such as a lock, a database or a rate limit, and ease it or send it "
        "larger batches. Add neither members nor partitions; %s did as well.",
        amount_of(few.members, "member").text);
    json_t *measured = json_object();
    for (guint i = 0; i < points->len; i++) {
        Measurement point = g_array_index(points, Measurement, i);
        g_autofree char *key = g_strdup_printf("%d", (int)point.members);
        json_object_set_new(measured, key, json_real(point.throughput));
    }
    json_object_set_new(cause->facts, "measured_throughput", measured);
    finding_set_figure(cause, "limit", fmax(few.throughput, many.throughput));
    if (exam->diagnosis->sets->len == 1) {
        exam->diagnosis->measurements = g_steal_pointer(&points);
    }
    return true;
}

/* Whether another member held it in that era, and was no faster than this one is. */
static bool was_as_slow(const Examination *exam, const RealPartition *row, Era era)
{
    const RealGroup *group = exam->group;
    const PartitionMark *marks = timeline_marks(group, row);
    int32_t owner = marks[era.last].owner;
    double rate = 0;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *other = exam->rows->pdata[r];
        rate += timeline_marks(group, other)[era.last].owner == owner
                    ? era_consumed(group, other, era)
                    : 0;
    }
    bool fell_behind = marks[era.last].end - marks[era.last].committed >
                       marks[era.first].end - marks[era.first].committed + MARKER_RECORDS;
    double peers = exam->diagnosis->pace->members[row->owner].peers;
    return owner != AB_NOBODY && owner != marks[group->timeline->count - 1].owner && rate > 0 &&
           fell_behind &&
           (AS_SLOW * rate < peers || era_consumed(group, row, era) < AS_SLOW * row->consumed);
}

bool rule_costly_records(const Examination *exam)
{
    const RealGroup *group = exam->group;
    g_autoptr(GArray) eras = earlier_eras(group);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint r = 0; eras->len > 0 && r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        if (row->backlog && row->owner != AB_NOBODY &&
            exam->diagnosis->pace->members[row->owner].slow && row->consumed > 0 &&
            !isnan(era_consumed(group, row, g_array_index(eras, Era, eras->len - 1))) &&
            was_as_slow(exam, row, g_array_index(eras, Era, eras->len - 1))) {
            g_ptr_array_add(rows, (gpointer)row);
        }
    }
    if (rows->len == 0) {
        return false;
    }
    const RealPartition *first = rows->pdata[0];
    Finding *cause =
        cause_add(exam, KIND_COSTLY_RECORDS, "The records of %s cost more than the others",
                  amount_of(rows->len, "partition").text);
    say(cause->evidence, "The lag stayed with ");
    say_partitions(group, rows, cause->evidence);
    say(cause->evidence,
        " when the owner changed. The new one gets through %s records/s, where its peers do %s.",
        amount_plain(group->members[first->owner].consumed).text,
        amount_plain(exam->diagnosis->pace->members[first->owner].peers).text);
    say(cause->remedy, "Find what sets those keys' records apart, such as their size, and make "
                       "them cheaper or spread them. Replacing the member will not help.");
    finding_set_subject(cause, SUBJECT_TOPIC, group->topics[first->topic].name);
    finding_set_figure(cause, "partition", first->number);
    return true;
}
