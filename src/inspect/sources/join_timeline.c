/* Lays a group's snapshots out as its GroupTimeline. */
#include <math.h>

#include "inspect/group/timeline.h"
#include "inspect/sources/join.h"

static const Snapshot *snapshot_at(const Snapshots *snapshots, int moment)
{
    return snapshots->all->pdata[MIN((guint)moment, snapshots->all->len - 1)];
}

/* `present` goes from each member's key to its latest life + 1. */
static void note_member(RealGroup *group, GHashTable *present, const ListedMember *member,
                        int moment, int previous)
{
    GArray *lives = group->timeline->lives;
    guint latest = GPOINTER_TO_UINT(g_hash_table_lookup(present, member->key));
    if (latest > 0 && g_array_index(lives, Life, latest - 1).last >= previous) {
        g_array_index(lives, Life, latest - 1).last = moment;
        return;
    }
    Life life = {real_group_keep(group, member->id),
                 real_group_keep(group, member->host),
                 real_group_keep(group, member->client),
                 real_group_keep(group, member->instance),
                 moment,
                 moment};
    g_array_append_val(lives, life);
    g_hash_table_insert(present, (gpointer)member->key, GUINT_TO_POINTER(lives->len));
}

/* Returns the number of members, or NOT_SHOWN. A table with no owners may be of a rebalance. */
static int32_t note_members(RealGroup *group, GHashTable *present, const Snapshot *snapshot,
                            int moment, int previous)
{
    int32_t count = 0;
    bool is_whole = false;
    for (guint t = 0; t < snapshot->tables->len; t++) {
        const Listing *table = snapshot->tables->pdata[t];
        const GPtrArray *members =
            table->members_then ? table->members_then->members : table->members;
        for (guint m = 0; m < members->len; m++) {
            note_member(group, present, members->pdata[m], moment, previous);
        }
        count += (int32_t)members->len;
        is_whole |= table->members_then != NULL;
    }
    return count > 0 || is_whole ? count : NOT_SHOWN;
}

static PartitionMark mark_of(const ListedPartition *listed, GHashTable *present)
{
    if (!listed) {
        return (PartitionMark){NO_NUMBER, NO_NUMBER, NO_NUMBER, NO_NUMBER, NO_NUMBER, AB_NOBODY};
    }
    gpointer life = listed->owner ? g_hash_table_lookup(present, listed->owner->key) : NULL;
    return (PartitionMark){listed->committed, listed->end,    listed->start,
                           listed->stable,    listed->age_ms, GPOINTER_TO_INT(life) - 1};
}

void join_timeline(RealGroup *group, const Snapshots *snapshots, const GPtrArray *listed)
{
    GroupTimeline *timeline = group->timeline;
    timeline->lives = g_array_new(FALSE, FALSE, sizeof(Life));
    timeline->count = listed->len > 0 ? snapshots->count : 0;
    timeline->from = timeline->count > 0 ? snapshots->from : 0;
    timeline->times = g_new0(double, timeline->count + 1);
    timeline->member_counts = g_new(int32_t, timeline->count);
    /* The spare one gives rows with no snapshots an address to point at. */
    timeline->marks = g_new(PartitionMark, (size_t)timeline->count * listed->len + 1);
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    for (int moment = 0, previous = 0; moment < timeline->count; moment++) {
        const Snapshot *snapshot = snapshot_at(snapshots, moment);
        timeline->times[moment] = fabs(snapshot->time - snapshot_at(snapshots, 0)->time);
        timeline->member_counts[moment] = note_members(group, present, snapshot, moment, previous);
        previous = timeline->member_counts[moment] == NOT_SHOWN ? previous : moment;
        for (guint r = 0; r < listed->len; r++) {
            timeline->marks[(size_t)r * (size_t)timeline->count + (size_t)moment] =
                mark_of(g_hash_table_lookup(snapshot->partitions, listed->pdata[r]), present);
        }
    }
}
