#include <assignbench/metrics.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/audience.h"
#include "model/vectorised.h"
#include "model/workspace.h"

enum {
    LOW_RACKS = 64,
    MEMBERS_PER_OWNER = 4, /* Visiting this many members in a row costs as much as one owner. */
};

typedef struct {
    const AbGroup *group;
    const int32_t *owner;
    AbWorkspace *workspace;
    AbMetrics *metrics;
} Measuring;

static void measure_totals(const Measuring *measurement, const int32_t *totals)
{
    AbMetrics *metrics = measurement->metrics;
    metrics->members = measurement->group->member_count;
    metrics->min = metrics->members > 0 ? totals[0] : 0;
    for (int32_t m = 0; m < metrics->members; m++) {
        metrics->partitions += totals[m];
        metrics->idle += totals[m] == 0;
        metrics->min = totals[m] < metrics->min ? totals[m] : metrics->min;
        metrics->max = totals[m] > metrics->max ? totals[m] : metrics->max;
    }
    metrics->imbalance = metrics->partitions > 0
                             ? (double)metrics->max * metrics->members / metrics->partitions
                             : NAN;
}

/* How many members hold some of a topic, and the most and the fewest that one of those holds. */
typedef struct {
    int32_t holders;
    int32_t most;
    int32_t fewest;
} TopicCounts;

static inline void note_count(TopicCounts *counts, int32_t count)
{
    int32_t if_any = count > 0 ? count : INT32_MAX;
    counts->holders += count > 0;
    counts->most = count > counts->most ? count : counts->most;
    counts->fewest = if_any < counts->fewest ? if_any : counts->fewest;
}

/* These two move a topic's counts from `held` to `totals`. The first visits every member, and the
 * second only the owners, which suits a small topic in a large group. */

AB_VECTORISED static TopicCounts collect_from_members(int32_t members, int32_t *restrict held,
                                                      int32_t *restrict totals)
{
    TopicCounts counts = {.fewest = INT32_MAX};
    for (int32_t m = 0; m < members; m++) {
        note_count(&counts, held[m]);
        totals[m] += held[m];
        held[m] = 0;
    }
    return counts;
}

static TopicCounts collect_from_owners(const int32_t *owner, int32_t partitions, int32_t *held,
                                       int32_t *totals)
{
    TopicCounts counts = {.fewest = INT32_MAX};
    for (int32_t i = 0; i < partitions; i++) {
        if (owner[i] != AB_NOBODY) {
            note_count(&counts, held[owner[i]]);
            totals[owner[i]] += held[owner[i]];
            held[owner[i]] = 0;
        }
    }
    return counts;
}

/* Adds a topic to the members' totals and returns its spread. `held` is all zero before and after.
 */
static int32_t tally_topic(const Measuring *measurement, AbTopic topic, int32_t subscribers,
                           int32_t *held, int32_t *totals)
{
    const int32_t *owner = measurement->owner + topic.first;
    for (int32_t i = 0; i < topic.partitions; i++) {
        if (owner[i] != AB_NOBODY) {
            held[owner[i]]++;
        }
    }
    int32_t members = measurement->group->member_count;
    TopicCounts counts = members <= topic.partitions * MEMBERS_PER_OWNER
                             ? collect_from_members(members, held, totals)
                             : collect_from_owners(owner, topic.partitions, held, totals);
    bool some_hold_none = counts.holders < subscribers || counts.holders == 0;
    return some_hold_none ? counts.most : counts.most - counts.fewest;
}

static void measure_balance(const Measuring *measurement, const AbAudience *audiences)
{
    const AbGroup *group = measurement->group;
    int32_t *held = AB_NEW0(measurement->workspace, int32_t, group->member_count);
    int32_t *totals = AB_NEW0(measurement->workspace, int32_t, group->member_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        int32_t spread =
            tally_topic(measurement, group->topics[t], audiences[t].subscribers, held, totals);
        if (spread > measurement->metrics->topic_spread) {
            measurement->metrics->topic_spread = spread;
        }
    }
    measure_totals(measurement, totals);
}

/* Topics that compare equal could be joined by a stream processor. */
typedef struct {
    const AbTopic *topic;
    AbSet readers;
} JoinCandidate;

static int compare_candidates(const void *left, const void *right)
{
    const JoinCandidate *a = left;
    const JoinCandidate *b = right;
    if (a->topic->partitions != b->topic->partitions) {
        return a->topic->partitions - b->topic->partitions;
    }
    if (a->readers.count != b->readers.count) {
        return a->readers.count - b->readers.count;
    }
    return memcmp(a->readers.ids, b->readers.ids, a->readers.count * sizeof(int32_t));
}

static int32_t copartitioned(const Measuring *measurement, const AbAudience *audiences)
{
    const AbGroup *group = measurement->group;
    JoinCandidate *candidates = AB_NEW(measurement->workspace, JoinCandidate, group->topic_count);
    size_t count = 0;
    for (int32_t t = 0; t < group->topic_count; t++) {
        if (audiences[t].subscribers > 0 && group->topics[t].partitions > 0) {
            candidates[count++] = (JoinCandidate){&group->topics[t], audiences[t].subscriptions};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    int32_t verdict = AB_NOT_APPLICABLE;
    for (size_t i = 1; i < count && verdict != 0; i++) {
        if (compare_candidates(&candidates[i - 1], &candidates[i]) == 0) {
            const AbTopic *a = candidates[i - 1].topic;
            const AbTopic *b = candidates[i].topic;
            verdict = memcmp(measurement->owner + a->first, measurement->owner + b->first,
                             a->partitions * sizeof(int32_t)) == 0;
        }
    }
    return verdict;
}

/* Per set of racks, a bit for each of the first LOW_RACKS racks that is in it. */
static const uint64_t *rack_set_bits(const AbGroup *group, AbWorkspace *workspace)
{
    uint64_t *bits = AB_NEW0(workspace, uint64_t, group->rack_set_count);
    for (int32_t s = 0; s < group->rack_set_count; s++) {
        AbSet set = group->rack_sets[s];
        for (int32_t i = 0; i < set.count && set.ids[i] < LOW_RACKS; i++) {
            bits[s] |= UINT64_C(1) << set.ids[i];
        }
    }
    return bits;
}

static int32_t cross_rack(const Measuring *measurement)
{
    const AbGroup *group = measurement->group;
    if (!group->replicas) {
        return AB_NOT_APPLICABLE;
    }
    int32_t *rack_of = AB_NEW(measurement->workspace, int32_t, group->member_count + 1) + 1;
    rack_of[AB_NOBODY] = AB_NO_RACK;
    bool any_rack = false;
    for (int32_t m = 0; m < group->member_count; m++) {
        rack_of[m] = group->members[m].rack;
        any_rack |= rack_of[m] != AB_NO_RACK;
    }
    if (!any_rack) {
        return AB_NOT_APPLICABLE;
    }
    const uint64_t *bits = rack_set_bits(group, measurement->workspace);
    int32_t count = 0;
    for (int32_t p = 0; p < group->partition_count; p++) {
        int32_t rack = rack_of[measurement->owner[p]];
        if (rack >= LOW_RACKS) {
            count += !ab_set_contains(group->rack_sets[group->replicas[p]], rack);
        } else if (rack != AB_NO_RACK) {
            count += !(bits[group->replicas[p]] >> rack & 1);
        }
    }
    return count;
}

static void measure(void *data)
{
    const Measuring *measurement = data;
    const AbAudience *audiences = ab_audiences(measurement->group, measurement->workspace);
    *measurement->metrics = (AbMetrics){
        .copartitioned = copartitioned(measurement, audiences),
        .cross_rack = cross_rack(measurement),
    };
    measure_balance(measurement, audiences);
}

AbStatus ab_measure(const AbGroup *group, const int32_t *owner, AbWorkspace *workspace,
                    AbMetrics *metrics)
{
    Measuring measurement = {group, owner, workspace, metrics};
    return ab_workspace_run(workspace, 0, measure, &measurement);
}
