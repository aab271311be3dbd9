#include "inspect/group/timeline.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    FEWEST_SKIPPED = 100,
    /* A skip goes this many times as fast as the consumer, or over as many looks' worth of traffic.
     */
    SKIP_RATIO = 10,
    STEPS_FOR_A_PACE = 3,
};

double timeline_seconds(const GroupTimeline *timeline)
{
    return timeline->count > 0 ? timeline->times[timeline->count - 1] : 0;
}

static int64_t advance(const PartitionMark *marks, int from, int to)
{
    bool known = marks[from].committed != NO_NUMBER && marks[to].committed != NO_NUMBER;
    return known ? marks[to].committed - marks[from].committed : 0;
}

static bool commits_at(const PartitionMark *marks, int moment)
{
    return marks[moment].committed > marks[moment - 1].committed;
}

/* Kafka Streams deletes what it has committed, and may do so between two of our requests. So the
 * commit that is set against a log's start is that of the next snapshot, where there is one. */
int64_t records_lost(const RealGroup *group, const RealPartition *row)
{
    const PartitionMark *marks = timeline_marks(group, row);
    bool purges = g_str_has_suffix(group->topics[row->topic].name, "-repartition");
    int64_t lost = 0;
    for (int i = 0; i + purges < group->timeline->count; i++) {
        if (marks[i].start != NO_NUMBER && marks[i + purges].committed != NO_NUMBER) {
            lost = MAX(lost, marks[i].start - marks[i + purges].committed);
        }
    }
    return lost > MARKER_RECORDS ? lost : 0;
}

/* The records a second at which it worked on its backlog before that moment; NaN if that was not
 * seen. */
static double pace_before(const GroupTimeline *timeline, const PartitionMark *marks, int moment)
{
    int commits = 0;
    double most = 0;
    for (int i = 1; i < moment; i++) {
        commits += commits_at(marks, i);
        most = fmax(most, (double)advance(marks, i - 1, i) /
                              (timeline->times[i] - timeline->times[i - 1]));
    }
    return commits >= STEPS_FOR_A_PACE && mark_lag(&marks[moment - 1]) > mark_lag(&marks[0]) / 2 &&
                   mark_lag(&marks[0]) >= FEWEST_SKIPPED
               ? most
               : NAN;
}

/* Compaction leaves gaps that a consumer crosses at any speed. */
static bool is_skip(const RealGroup *group, const RealPartition *row, int moment)
{
    const GroupTimeline *timeline = group->timeline;
    const PartitionMark *marks = timeline_marks(group, row);
    const PartitionMark *before = &marks[moment - 1];
    double jump = (double)advance(marks, moment - 1, moment);
    if (jump < FEWEST_SKIPPED || group->topics[row->topic].is_compacted ||
        before->end == NO_NUMBER || marks[moment].committed < before->end) {
        return false;
    }
    if (timeline->count == 2) {
        bool changed_hands = before->owner != AB_NOBODY && marks[1].owner != AB_NOBODY &&
                             before->owner != marks[1].owner;
        return changed_hands && jump > SKIP_RATIO * (double)(marks[1].end - before->end) &&
               marks[1].end > before->end;
    }
    bool was_slow = advance(marks, 0, moment - 1) > 0 &&
                    jump > SKIP_RATIO * (double)advance(marks, 0, moment - 1) &&
                    mark_lag(&marks[0]) > mark_lag(before) / 2;
    bool was_stopped = marks[0].owner != AB_NOBODY && marks[0].owner != marks[moment].owner;
    return (was_slow && was_stopped) ||
           jump / (timeline->times[moment] - timeline->times[moment - 1]) >
               SKIP_RATIO * pace_before(timeline, marks, moment);
}

int64_t records_reset(const RealGroup *group, const RealPartition *row)
{
    const PartitionMark *marks = timeline_marks(group, row);
    int64_t skipped = 0;
    for (int i = 1; i < group->timeline->count; i++) {
        if (advance(marks, i - 1, i) < -MARKER_RECORDS && marks[i].end >= marks[i - 1].end) {
            return advance(marks, i - 1, i);
        }
        skipped += is_skip(group, row, i) ? advance(marks, i - 1, i) : 0;
    }
    return skipped;
}

int still_since(const RealGroup *group, const RealPartition *row)
{
    const PartitionMark *marks = timeline_marks(group, row);
    int moment = group->timeline->count - 1;
    while (moment > 0 && marks[moment - 1].committed == marks[moment].committed) {
        moment--;
    }
    return moment;
}

bool waits_for_transaction(const RealGroup *group, const RealPartition *row)
{
    if (group->timeline->count == 0) {
        return false;
    }
    const PartitionMark *marks = timeline_marks(group, row);
    const PartitionMark *now = &marks[group->timeline->count - 1];
    int64_t then = marks[still_since(group, row)].stable;
    return now->stable != NO_NUMBER && now->committed != NO_NUMBER && now->stable < now->end &&
           llabs(now->stable - now->committed) <= MARKER_RECORDS &&
           (then == NO_NUMBER || then == now->stable);
}

/* Whether all that had arrived a little earlier has been committed. */
static bool is_clear(const RealGroup *group, const RealPartition *row, int moment)
{
    const double *times = group->timeline->times;
    const PartitionMark *marks = timeline_marks(group, row);
    double lag = (double)mark_lag(&marks[moment]);
    int earlier = moment;
    while (earlier > 0 && times[moment] - times[earlier] < CAUGHT_UP_S) {
        earlier--;
    }
    double seconds = times[moment] - times[earlier];
    bool is_known =
        seconds >= CAUGHT_UP_S && marks[earlier].end != NO_NUMBER && marks[moment].end != NO_NUMBER;
    double rate = is_known ? (double)(marks[moment].end - marks[earlier].end) / seconds
                           : fmax(0, row->produced);
    return lag <=
           MARKER_RECORDS + rate * (is_known && seconds < 2 * CAUGHT_UP_S ? seconds : CAUGHT_UP_S);
}

LagSpells lag_spells(const RealGroup *group, const RealPartition *row)
{
    const GroupTimeline *timeline = group->timeline;
    LagSpells spells = {0};
    double clear_at = 0;
    for (int i = 0; i < timeline->count; i++) {
        if (is_clear(group, row, i)) {
            spells.longest_s = spells.current_s > 0
                                   ? fmax(spells.longest_s, timeline->times[i] - clear_at)
                                   : spells.longest_s;
            spells.was_clear = true;
            clear_at = timeline->times[i];
        } else if (i == 0) {
            clear_at = -fmin(timeline_seconds(timeline),
                             row->produced > 0
                                 ? (double)mark_lag(timeline_marks(group, row)) / row->produced
                                 : CAUGHT_UP_S);
        }
        spells.current_s = timeline->times[i] - clear_at;
    }
    return spells;
}

double age_growth(const RealGroup *group, const RealPartition *row, double *seconds)
{
    const GroupTimeline *timeline = group->timeline;
    const PartitionMark *marks = timeline_marks(group, row);
    for (int i = 0; i < timeline->count - 1; i++) {
        if (marks[i].age_ms != NO_NUMBER) {
            *seconds = timeline_seconds(timeline) - timeline->times[i];
            return row->age_s - (double)marks[i].age_ms / 1000;
        }
    }
    return NAN;
}

bool has_yet_to_commit(const RealGroup *group, const RealPartition *row)
{
    const GroupTimeline *timeline = group->timeline;
    const PartitionMark *marks = timeline_marks(group, row);
    int earlier = timeline->count - 1;
    while (earlier > 0 && timeline_seconds(timeline) - timeline->times[earlier] < CAUGHT_UP_S) {
        earlier--;
    }
    return earlier >= 0 && marks[0].end != NO_NUMBER && still_since(group, row) == 0 &&
           (marks[earlier].end > marks[0].end || mark_lag(&marks[earlier]) > MARKER_RECORDS);
}

/* For each life and moment, whether it committed, and whether it had records waiting. */
typedef struct {
    bool commits;
    bool waits;
} Beat;

static Beat *list_beats(const RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    Beat *beats = g_new0(Beat, (size_t)timeline->lives->len * (size_t)timeline->count + 1);
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        const PartitionMark *marks = timeline_marks(group, row);
        for (int i = 0; i < timeline->count; i++) {
            if (marks[i].owner != AB_NOBODY) {
                Beat *beat = &beats[(size_t)marks[i].owner * (size_t)timeline->count + (size_t)i];
                beat->commits |= i > 0 && commits_at(marks, i);
                beat->waits |= mark_lag(&marks[i]) > MARKER_RECORDS;
            }
        }
    }
    return beats;
}

/* The first and last moments of the present era at which a life committed, and its longest wait
 * between two commits. */
typedef struct {
    int first;
    int last;
    double longest_s;
} Commits;

static Commits commits_of(const GroupTimeline *timeline, const Beat *beats, guint life)
{
    const Beat *own = beats + (size_t)life * (size_t)timeline->count;
    Commits commits = {0};
    double waited = 0;
    for (int i = timeline->from + 1; i < timeline->count; i++) {
        waited += own[i - 1].waits ? timeline->times[i] - timeline->times[i - 1] : 0;
        if (own[i].commits) {
            commits = (Commits){commits.first ? commits.first : i, i,
                                commits.first ? fmax(commits.longest_s, waited) : 0};
            waited = 0;
        }
    }
    return commits;
}

bool is_finely_sampled(const GroupTimeline *timeline)
{
    int steps = timeline->count - 1 - timeline->from;
    return steps > STEPS_FOR_A_PACE &&
           timeline_seconds(timeline) - timeline->times[timeline->from] < steps * CAUGHT_UP_S;
}

double seen_commit_seconds(const RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    if (!is_finely_sampled(timeline)) {
        return 0;
    }
    g_autofree Beat *beats = list_beats(group);
    g_autofree double *gaps = g_new(double, timeline->lives->len + 1);
    size_t count = 0;
    for (guint life = 0; life < timeline->lives->len; life++) {
        Commits commits = commits_of(timeline, beats, life);
        if (commits.first > 0) {
            gaps[count++] = commits.longest_s;
        }
    }
    return count > 0 ? gsl_stats_median(gaps, 1, count) : 0;
}

void time_rates_by_commits(RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    if (!is_finely_sampled(timeline)) {
        return;
    }
    g_autofree Beat *beats = list_beats(group);
    for (int32_t r = 0; r < group->row_count; r++) {
        RealPartition *row = &group->rows[r];
        const PartitionMark *marks = timeline_marks(group, row);
        int32_t owner = marks[timeline->count - 1].owner;
        Commits commits =
            owner == AB_NOBODY ? (Commits){0} : commits_of(timeline, beats, (guint)owner);
        double seconds = timeline->times[commits.last] - timeline->times[commits.first];
        bool is_regular =
            commits.longest_s > CAUGHT_UP_S && group->seconds - seconds < 2.5 * commits.longest_s;
        if (is_regular && row->consumed > 0 && advance(marks, commits.first, commits.last) > 0) {
            row->consumed = (double)advance(marks, commits.first, commits.last) / seconds;
        }
    }
}

double standstill_at_end(const RealGroup *group, guint life)
{
    const GroupTimeline *timeline = group->timeline;
    const Life *stay = timeline_life(timeline, life);
    int since = stay->first;
    bool waits = false;
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        const PartitionMark *marks = timeline_marks(group, row);
        for (int i = stay->first; i <= stay->last; i++) {
            if (marks[i].owner == (int32_t)life) {
                since = i > 0 && commits_at(marks, i) ? MAX(since, i) : since;
                waits |= mark_lag(&marks[stay->last]) > MARKER_RECORDS ||
                         marks[i].committed == NO_NUMBER;
            }
        }
    }
    return waits ? timeline->times[stay->last] - timeline->times[since] : 0;
}

static bool has_same_owners(const RealGroup *group, int moment, int other)
{
    bool same = true;
    for (int32_t r = 0; same && r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        same = timeline_marks(group, row)[moment].owner == timeline_marks(group, row)[other].owner;
    }
    return same;
}

GArray *earlier_eras(const RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    GArray *eras = g_array_new(FALSE, FALSE, sizeof(Era));
    for (Era era = {0}; era.first < timeline->from; era.first = ++era.last) {
        while (era.last + 1 < timeline->from && has_same_owners(group, era.first, era.last + 1)) {
            era.last++;
        }
        if (timeline->times[era.last] - timeline->times[era.first] >= SHORTEST_ERA_S) {
            g_array_append_val(eras, era);
        }
    }
    return eras;
}

double era_consumed(const RealGroup *group, const RealPartition *row, Era era)
{
    const PartitionMark *marks = timeline_marks(group, row);
    const double *times = group->timeline->times;
    return marks[era.first].committed == NO_NUMBER
               ? NAN
               : (double)advance(marks, era.first, era.last) / (times[era.last] - times[era.first]);
}
