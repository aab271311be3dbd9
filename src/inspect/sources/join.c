#include "inspect/sources/join.h"

#include <math.h>
#include <string.h>

static int32_t index_of_owner(const Join *join, const ListedPartition *partition)
{
    if (!partition || !partition->owner) {
        return AB_NOBODY;
    }
    gpointer index = g_hash_table_lookup(join->index_of, partition->owner);
    return GPOINTER_TO_INT(index ? index
                                 : g_hash_table_lookup(join->index_of, partition->owner->key)) -
           1;
}

static int compare_partitions(gconstpointer left, gconstpointer right)
{
    const ListedPartition *a = *(const ListedPartition *const *)left;
    const ListedPartition *b = *(const ListedPartition *const *)right;
    return a->topic == b->topic ? a->number - b->number : strcmp(a->topic, b->topic);
}

/* Appends the partitions in `set`, less those in `except`. */
static void append_set(GPtrArray *partitions, GHashTable *set, GHashTable *except)
{
    GHashTableIter iterator;
    gpointer partition = NULL;
    g_hash_table_iter_init(&iterator, set);
    while (g_hash_table_iter_next(&iterator, &partition, NULL)) {
        if (!except || !g_hash_table_contains(except, partition)) {
            g_ptr_array_add(partitions, partition);
        }
    }
}

/* Where rates come from: the group's own offsets, or failing two of those, kafka-get-offsets. */
static const Snapshots *timed_snapshots(const Join *join)
{
    const Snapshots *own = &join->own->offsets;
    const Snapshots *ends = &join->evidence->end_offsets;
    return own->count < 2 && ends->count >= 2 ? ends : own;
}

static Offsets offsets_of(const ListedPartition *listed)
{
    return listed ? (Offsets){listed->committed, listed->end, listed->lag}
                  : (Offsets){NO_NUMBER, NO_NUMBER, NO_NUMBER};
}

static bool kept_its_owner(const ListedPartition *before, const ListedPartition *now)
{
    return before && now && before->owner && now->owner && before->owner->key == now->owner->key &&
           before->owner->partitions == now->owner->partitions;
}

/* With several snapshots, a consumer may have stopped part-way through them. */
static void find_standstill(const Snapshots *timed, const ListedPartition *listed,
                            RealPartition *row)
{
    for (int back = 1; back < timed->count - timed->from && row->now.committed != NO_NUMBER;
         back++) {
        const Snapshot *snapshot = timed->all->pdata[MAX(0, (int)timed->all->len - 1 - back)];
        Offsets then = offsets_of(g_hash_table_lookup(snapshot->partitions, listed));
        if (then.committed != row->now.committed) {
            return;
        }
        row->still_share = isnan(snapshot->time) ? (double)back / (timed->count - timed->from - 1)
                                                 : (timed->last->time - snapshot->time) /
                                                       (timed->last->time - timed->first->time);
        row->still_lag = then.lag;
    }
}

static RealPartition new_row(const Join *join, const ListedPartition *listed, GHashTable *owners)
{
    const Snapshots *timed = timed_snapshots(join);
    GHashTable *targets = join->members ? join->members->targets : NULL;
    const ListedPartition *now =
        timed->last ? g_hash_table_lookup(timed->last->partitions, listed) : NULL;
    const ListedPartition *before =
        timed->count > 1 ? g_hash_table_lookup(timed->first->partitions, listed) : NULL;
    const GArray *leaders = g_hash_table_lookup(join->paste->leaders, listed->topic);
    int32_t leader = leaders && (guint)listed->number < leaders->len
                         ? g_array_index(leaders, int32_t, listed->number)
                         : NOT_SHOWN;
    RealPartition row = {
        .number = listed->number,
        .owner = index_of_owner(join, owners ? g_hash_table_lookup(owners, listed) : NULL),
        .target = index_of_owner(join, targets ? g_hash_table_lookup(targets, listed) : NULL),
        .lag = listed->lag,
        .leader = leader,
        .leader_rack = real_group_keep(
            join->group, g_hash_table_lookup(join->paste->racks, GINT_TO_POINTER(leader))),
        .now = offsets_of(now),
        .before = offsets_of(before),
        .never_committed = listed->never_committed,
        .produced = NAN,
        .consumed = NAN,
        .age_s = listed->age_ms == NO_NUMBER ? NAN : (double)listed->age_ms / 1000,
    };
    join->group->had_owners |= before && before->owner;
    find_standstill(timed, listed, &row);
    if (row.owner != AB_NOBODY && join->offsets_show_owners && !kept_its_owner(before, now)) {
        join->group->members[row.owner].kept_partitions = false;
    }
    return row;
}

static int compare_topics(gconstpointer left, gconstpointer right)
{
    return strcmp(((const RealTopic *)left)->name, ((const RealTopic *)right)->name);
}

static RealTopic new_topic(const Join *join, const char *name, int32_t first_row)
{
    int32_t size = GPOINTER_TO_INT(g_hash_table_lookup(join->paste->topic_sizes, name));
    const RealTopic *known = g_hash_table_lookup(join->paste->topic_facts, name);
    RealTopic topic = known ? *known : (RealTopic){0};
    topic.name = name;
    topic.size = size;
    topic.first_row = first_row;
    return topic;
}

static bool is_internal(const char *topic)
{
    return g_str_has_prefix(topic, "__");
}

/* The described topics cannot be the group's if its members hold another number of partitions. */
static bool could_be_its_topics(const Join *join)
{
    int64_t described = 0;
    GHashTableIter iterator;
    gpointer name = NULL;
    g_hash_table_iter_init(&iterator, join->evidence->described_topics);
    while (g_hash_table_iter_next(&iterator, &name, NULL)) {
        described += is_internal(name) ? 0 : new_topic(join, name, 0).size;
    }
    int64_t held = 0;
    for (int32_t m = 0; m < join->group->named_members; m++) {
        held += join->group->members[m].partitions;
    }
    return described > 0 && (held == 0 || held == described);
}

/* One topic for each that is described, with the rows that kafka-get-offsets gave for it. */
static void assume_topics(const Join *join, GArray *topics)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint t = 0; t < topics->len; t++) {
        g_hash_table_add(listed, (gpointer)g_array_index(topics, RealTopic, t).name);
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    append_set(others, join->evidence->described_topics, listed);
    for (guint t = 0; t < others->len; t++) {
        RealTopic topic = new_topic(join, others->pdata[t], 0);
        g_array_append_val(topics, topic);
    }
    g_array_sort(topics, compare_topics);
}

static void join_partitions(Join *join, bool alone)
{
    RealGroup *group = join->group;
    const Snapshots *ends = &join->evidence->end_offsets;
    const Snapshot *offsets = join->own->offsets.last;
    bool members_hold = join->members && g_hash_table_size(join->members->partitions) +
                                                 g_hash_table_size(join->members->targets) >
                                             0;
    GHashTable *owners = offsets && join->offsets_show_owners ? offsets->partitions
                         : members_hold                       ? join->members->partitions
                                                              : NULL;
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    if (offsets) {
        append_set(listed, offsets->partitions, NULL);
    } else if (owners) {
        append_set(listed, owners, NULL);
        append_set(listed, join->members->targets, owners);
    }
    group->has_owners = listed->len > 0 && (owners || group->member_count == 0);
    group->topics_assumed = listed->len == 0 && alone && could_be_its_topics(join);
    if (group->topics_assumed && ends->count) {
        append_set(listed, ends->last->partitions, NULL);
    }
    g_ptr_array_sort(listed, compare_partitions);

    GArray *topics = g_array_new(FALSE, FALSE, sizeof(RealTopic));
    group->row_count = (int32_t)listed->len;
    group->rows = g_new(RealPartition, listed->len);
    for (int32_t r = 0; r < group->row_count; r++) {
        const ListedPartition *partition = listed->pdata[r];
        if (r == 0 || partition->topic != ((ListedPartition *)listed->pdata[r - 1])->topic) {
            RealTopic topic = new_topic(join, partition->topic, r);
            g_array_append_val(topics, topic);
        }
        g_array_index(topics, RealTopic, topics->len - 1).row_count++;
        group->rows[r] = new_row(join, partition, owners);
    }
    join_timeline(group, timed_snapshots(join), listed);
    if (group->topics_assumed) {
        assume_topics(join, topics);
    }
    group->topic_count = (int32_t)topics->len;
    group->topics = (RealTopic *)(void *)g_array_free(topics, FALSE);
    for (int32_t t = 0; t < group->topic_count; t++) {
        RealTopic *topic = &group->topics[t];
        topic->name = real_group_keep(group, topic->name);
        topic->history = topic->history ? g_array_ref(topic->history) : NULL;
    }
    group->history = join->paste->history;
}

static void add_lag(int64_t *total, int64_t lag)
{
    if (lag != NO_NUMBER) {
        *total = *total == NO_NUMBER ? lag : *total + lag;
    }
}

static void add_up(RealGroup *group, bool has_offsets)
{
    int64_t total_lag = NO_NUMBER;
    int32_t unowned = 0;
    bool any_owned = false;
    for (int32_t t = 0; t < group->topic_count; t++) {
        RealTopic *topic = &group->topics[t];
        for (int32_t r = topic->first_row; r < topic->first_row + topic->row_count; r++) {
            RealPartition *row = &group->rows[r];
            row->topic = t;
            add_lag(&total_lag, row->lag);
            group->has_targets |= row->target != AB_NOBODY && row->target != row->owner;
            if (row->owner != AB_NOBODY) {
                add_lag(&group->members[row->owner].lag, row->lag);
                topic->owned++;
            }
        }
        unowned += (group->rows_left_out ? topic->row_count : topic->size) - topic->owned;
        any_owned |= topic->owned > 0;
    }
    group->rebalancing |= group->has_targets;
    for (int32_t t = 0; t < group->topic_count; t++) {
        RealTopic *topic = &group->topics[t];
        topic->consumed = group->topics_assumed
                              ? !is_internal(topic->name)
                              : topic->owned > 0 || !any_owned || group->rebalancing;
    }
    group->unowned = has_offsets && group->has_owners ? unowned : NOT_SHOWN;
    group->total_lag = has_offsets ? total_lag : group->total_lag;
}

static const InputNote ROWS_LEFT_OUT = {KIND_ROWS_LEFT_OUT, "Rows were left out",
                                        "The paste is an excerpt, so the group may have more "
                                        "partitions, members and lag than it shows.",
                                        "Give the whole output, or use --bootstrap-server."};
static const InputNote SNAPSHOT_REPEATED = {
    KIND_SNAPSHOT_REPEATED, "A snapshot was given twice",
    "Its offsets are all the same as an earlier one's, so it is counted once.",
    "If it was taken later, give only the first and the last, with the time between them."};
static const InputNote SNAPSHOTS_IDENTICAL = {
    KIND_SNAPSHOTS_IDENTICAL, "The snapshots are the same",
    "No offset moved. Either nothing was written or read, or one snapshot was given twice.",
    "If it is a copy, take a second snapshot a minute after the first."};

/* Gaps in a topic's numbers are rows that were left out, if grep or a query picked the rows, or if
 * the gaps outnumber them: a group with members has an owner for nearly every partition. */
static bool is_excerpt(const Join *join, const Listing *table)
{
    GHashTable *listed = join->own->offsets.last->partitions;
    guint rows = g_hash_table_size(table->partitions);
    guint missing = 0;
    GHashTableIter each;
    gpointer data = NULL;
    for (g_hash_table_iter_init(&each, table->partitions);
         g_hash_table_iter_next(&each, &data, NULL);) {
        ListedPartition before = *(const ListedPartition *)data;
        while (missing <= rows && before.number-- > 0 && !g_hash_table_contains(listed, &before)) {
            missing++;
        }
    }
    bool was_picked = table->lacks_header || table->from_metrics;
    bool is_sparse = isnan(table->time) && table->members->len > 0 && missing > rows;
    return table->excerpt || (was_picked && missing > 0) || is_sparse;
}

/* Takes note of what the tables of the last snapshot do not show. */
static void survey_tables(Join *join)
{
    RealGroup *group = join->group;
    const Snapshot *last = join->own->offsets.last;
    join->offsets_show_owners = last;
    group->from_broker = last && !isnan(last->time);
    group->rows_left_out = !last && join->own->members && join->own->members->excerpt;
    for (guint t = 0; last && t < last->tables->len; t++) {
        const Listing *table = last->tables->pdata[t];
        join->offsets_show_owners &= table->shows_owners;
        group->rows_left_out |= is_excerpt(join, table);
        if (table->note.kind != KIND_NONE) {
            real_group_note(group, table->note);
        }
    }
    if (group->rows_left_out) {
        real_group_note(group, ROWS_LEFT_OUT);
    }
}

static void join_times(const Join *join)
{
    RealGroup *group = join->group;
    const Snapshots *timed = timed_snapshots(join);
    group->snapshots = group->row_count ? timed->count - timed->from : 0;
    if (group->snapshots < 2) {
        return;
    }
    double seconds = fabs(timed->last->time - timed->first->time);
    group->seconds = seconds > 0 ? seconds : NAN;
    if (timed->repeated) {
        real_group_note(group, SNAPSHOT_REPEATED);
    } else if (timed->identical && group->total_lag > 0) {
        real_group_note(group, SNAPSHOTS_IDENTICAL);
    }
}

RealGroup *join_group(const Paste *paste, const Evidence *evidence, const GroupEvidence *own,
                      bool alone)
{
    RealGroup *group = real_group_new(own->name);
    g_autoptr(GHashTable) index_of = g_hash_table_new(NULL, NULL);
    Join join = {paste, evidence, own, group, .index_of = index_of};
    survey_tables(&join);
    join_members(&join);
    join_state(&join);
    join_partitions(&join, alone);
    add_up(group, own->offsets.count > 0 && group->row_count > 0);
    join_times(&join);
    if (own->is_logged || (alone && paste->logs->files > 0)) {
        group->log = log_story_new(paste->logs, own->name, alone || !own->name);
        group->protocol = group->protocol == STATED_NOTHING && group->log->is_kip848
                              ? STATED_KIP848
                              : group->protocol;
    }
    return group;
}
