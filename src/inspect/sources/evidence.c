#include "inspect/sources/evidence.h"
#include "inspect/group/timeline.h"

#include <math.h>

static void free_snapshot(gpointer data)
{
    Snapshot *snapshot = data;
    g_hash_table_unref(snapshot->partitions);
    g_ptr_array_unref(snapshot->tables);
    g_free(snapshot);
}

static void snapshots_clear(Snapshots *snapshots)
{
    g_clear_pointer(&snapshots->all, g_ptr_array_unref);
}

static gboolean is_in_set(gpointer partition, G_GNUC_UNUSED gpointer value, gpointer set)
{
    return g_hash_table_contains(set, partition);
}

static void add_key_to_set(gpointer key, G_GNUC_UNUSED gpointer value, gpointer set)
{
    g_hash_table_add(set, key);
}

static void snapshots_add(Snapshots *snapshots, const Listing *table)
{
    if (!snapshots->all) {
        snapshots->all = g_ptr_array_new_with_free_func(free_snapshot);
    }
    GPtrArray *all = snapshots->all;
    Snapshot *last = all->len ? all->pdata[all->len - 1] : NULL;
    if (!last || !isnan(table->time) ||
        g_hash_table_find(table->partitions, is_in_set, last->partitions)) {
        last = g_new(Snapshot, 1);
        *last = (Snapshot){partition_set_new(), g_ptr_array_new(), table->time};
        g_ptr_array_add(all, last);
    }
    g_hash_table_foreach(table->partitions, add_key_to_set, last->partitions);
    g_ptr_array_add(last->tables, (gpointer)table);
}

/* Adds a row to a digest that does not depend on the order of the rows. */
static void digest_row(gpointer data, G_GNUC_UNUSED gpointer value, gpointer digest)
{
    const ListedPartition *row = data;
    const uint64_t parts[] = {(uintptr_t)row->topic,
                              row->number,
                              row->committed,
                              row->end,
                              row->lag,
                              (uintptr_t)(row->owner ? row->owner->key : NULL)};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        hash = (hash ^ parts[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    *(uint64_t *)digest += hash;
}

static int earliest_first(gconstpointer left, gconstpointer right)
{
    double a = (*(const Snapshot *const *)left)->time;
    double b = (*(const Snapshot *const *)right)->time;
    return (a > b) - (a < b);
}

static void count_if_whole(gpointer data, G_GNUC_UNUSED gpointer value, gpointer count)
{
    *(guint *)count += ((const ListedPartition *)data)->end != NO_NUMBER;
}

static guint count_log_ends(const Snapshot *snapshot)
{
    guint count = 0;
    g_hash_table_foreach(snapshot->partitions, count_if_whole, &count);
    return count;
}

/* A broker's snapshots carry their own order. One that a passing error spoiled is set aside, unless
 * it is the last. */
static void sort_readings(GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        if (isnan(((const Snapshot *)all->pdata[i])->time)) {
            return;
        }
    }
    g_ptr_array_sort(all, earliest_first);
    guint most = count_log_ends(all->pdata[all->len - 1]);
    for (guint i = all->len - 1; i-- > 0 && all->len > 2;) {
        const Snapshot *snapshot = all->pdata[i];
        const Listing *table = snapshot->tables->pdata[0];
        guint ends = count_log_ends(snapshot);
        if (ends < most && (table->note.kind == KIND_GROUP_UNREAD ||
                            ends < g_hash_table_size(snapshot->partitions))) {
            g_ptr_array_remove_index(all, i);
        }
    }
}

static gboolean has_other_owner(gpointer data, G_GNUC_UNUSED gpointer value, gpointer earlier)
{
    const ListedPartition *now = data;
    const ListedPartition *then = g_hash_table_lookup(earlier, now);
    return !then ||
           (now->owner ? now->owner->key : NULL) != (then->owner ? then->owner->key : NULL);
}

static int start_of_last_era(const GPtrArray *all)
{
    const Snapshot *last = all->pdata[all->len - 1];
    guint from = all->len - 1;
    while (from > 0 && !g_hash_table_find(last->partitions, has_other_owner,
                                          ((const Snapshot *)all->pdata[from - 1])->partitions)) {
        from--;
    }
    bool is_short = from == all->len - 1 ||
                    last->time - ((const Snapshot *)all->pdata[from])->time < SHORTEST_ERA_S;
    return is_short ? 0 : (int)from;
}

/* A snapshot that was pasted twice would count as an interval in which nothing happened. But if
 * all are the same, that may be just what happened, so two are kept. */
static void snapshots_settle(Snapshots *snapshots)
{
    GPtrArray *all = snapshots->all;
    if (!all) {
        return;
    }
    sort_readings(all);
    guint given = all->len;
    g_autofree uint64_t *digests = g_new0(uint64_t, given);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0, kept = 0; i < given; i++) {
        const Snapshot *snapshot = all->pdata[kept];
        g_hash_table_foreach(snapshot->partitions, digest_row, &digests[i]);
        if (g_hash_table_add(seen, &digests[i]) || !isnan(snapshot->time)) {
            kept++;
        } else {
            g_ptr_array_remove_index(all, kept);
        }
    }
    snapshots->from = start_of_last_era(all);
    snapshots->first = all->pdata[snapshots->from];
    snapshots->last = all->pdata[all->len - 1];
    snapshots->identical = all->len == 1 && given > 1;
    snapshots->repeated = all->len > 1 && all->len < given;
    snapshots->count = (int)all->len + snapshots->identical;
}

static void free_group(gpointer data)
{
    GroupEvidence *group = data;
    snapshots_clear(&group->offsets);
    g_free(group);
}

void evidence_free(Evidence *evidence)
{
    g_ptr_array_unref(evidence->groups);
    snapshots_clear(&evidence->end_offsets);
    g_hash_table_unref(evidence->described_topics);
    g_free(evidence);
}

/* A notice speaks for the next table alone: the group may have settled by the one after. */
static void add_table(GroupEvidence *group, const Listing *table)
{
    if (table->form == FORM_NOTICE) {
        group->pending_notice = table->state;
        return;
    }
    const char *notice = g_steal_pointer(&group->pending_notice);
    if (table->form == FORM_STATE) {
        group->state = table;
    } else if (table->form == FORM_MEMBERS) {
        group->members = table;
        group->notice = group->offsets.all ? group->notice : notice;
    } else {
        snapshots_add(&group->offsets, table);
        group->notice = notice;
    }
}

/* What the named tables tell about the unnamed ones. */
typedef struct {
    GHashTable *group_of_member;
    const char *only_group; /* NULL unless exactly one is named. */
    unsigned named_forms;
} Names;

static Names gather_names(const Paste *paste)
{
    Names names = {.group_of_member = g_hash_table_new(NULL, NULL)};
    bool several = false;
    for (guint i = 0; i < paste->listings->len; i++) {
        const Listing *table = paste->listings->pdata[i];
        if (!table->group) {
            continue;
        }
        several |= names.only_group && names.only_group != table->group;
        names.only_group = table->group;
        names.named_forms |= table->members->len ? 1U << table->form : 0;
        for (guint m = 0; m < table->members->len; m++) {
            const ListedMember *member = table->members->pdata[m];
            g_hash_table_insert(names.group_of_member, (gpointer)member->key,
                                (gpointer)table->group);
        }
    }
    names.only_group = several ? NULL : names.only_group;
    return names;
}

/* An unnamed table is about the group that shares a member with it. Failing that it is about the
 * only group, unless that has a table of the same form with other members. */
static const char *group_of(const Listing *table, const Names *names)
{
    const char *name = table->group;
    for (guint m = 0; !name && m < table->members->len; m++) {
        const ListedMember *member = table->members->pdata[m];
        name = g_hash_table_lookup(names->group_of_member, member->key);
    }
    return name || names->named_forms & 1U << table->form ? name : names->only_group;
}

static int compare_groups(gconstpointer left, gconstpointer right)
{
    const GroupEvidence *const *a = left;
    const GroupEvidence *const *b = right;
    return g_strcmp0((*a)->name, (*b)->name);
}

/* Lines that name no group are of the only one, and otherwise of one without a name. */
static void add_logged_groups(Evidence *evidence, const Logs *logs)
{
    g_autoptr(GPtrArray) names = logs_group_names(logs);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < evidence->groups->len; i++) {
        GroupEvidence *group = evidence->groups->pdata[i];
        g_hash_table_insert(known, (gpointer)(group->name ? group->name : ""), group);
    }
    if (g_ptr_array_remove(names, NULL)) {
        g_ptr_array_add(names, NULL);
    }
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        GroupEvidence *group = g_hash_table_lookup(known, name ? name : "");
        if (!group && (name || evidence->groups->len != 1)) {
            group = g_new0(GroupEvidence, 1);
            group->name = name;
            g_ptr_array_add(evidence->groups, group);
        }
        if (group) {
            group->is_logged = true;
        }
    }
}

Evidence *evidence_gather(const Paste *paste)
{
    Evidence *evidence = g_new0(Evidence, 1);
    evidence->groups = g_ptr_array_new_with_free_func(free_group);
    evidence->described_topics = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    Names names = gather_names(paste);
    for (guint i = 0; i < paste->listings->len; i++) {
        const Listing *table = paste->listings->pdata[i];
        if (table->form == FORM_END_OFFSETS) {
            snapshots_add(&evidence->end_offsets, table);
        }
        if (table->form == FORM_END_OFFSETS || table->form == FORM_TOPICS) {
            partition_set_add_topics(table->partitions, evidence->described_topics);
            continue;
        }
        const char *name = group_of(table, &names);
        GroupEvidence *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = g_new0(GroupEvidence, 1);
            group->name = name;
            g_hash_table_insert(by_name, (gpointer)name, group);
            g_ptr_array_add(evidence->groups, group);
        }
        add_table(group, table);
    }
    g_hash_table_unref(names.group_of_member);
    add_logged_groups(evidence, paste->logs);
    if (evidence->groups->len == 0) {
        g_ptr_array_add(evidence->groups, g_new0(GroupEvidence, 1));
    }
    for (guint i = 0; i < evidence->groups->len; i++) {
        GroupEvidence *group = evidence->groups->pdata[i];
        snapshots_settle(&group->offsets);
        group->notice = group->pending_notice ? group->pending_notice : group->notice;
    }
    snapshots_settle(&evidence->end_offsets);
    g_ptr_array_sort(evidence->groups, compare_groups);
    return evidence;
}
