#include "inspect/sources/live/saved_snapshots.h"

#include <string.h>

#include "inspect/sources/live/saved_topics.h"
#include "io/json_fields.h"

enum {
    FEWEST_UNREAD = 100,
    LEAST_UNREAD_PART = 20, /* One in this many of the records that are kept. */
};

static const InputNote UNREAD_NOTES[] = {
    {KIND_NEEDS_NEWER_LIBRDKAFKA, "Its members cannot be seen with this librdkafka",
     "This KIP-848 group needs librdkafka 2.10 or later; an older one gives only its offsets.",
     "Install a newer librdkafka (no new build is needed), or give inspect the output of "
     "kafka-consumer-groups --describe."},
    {KIND_GROUP_NOT_PERMITTED, "This user may not read the group",
     "Group authorization failed: the user lacks the permission to Describe the group.",
     "Allow Describe on the group and on its topics."},
    {KIND_TOPIC_NOT_PERMITTED, "This user may not read a topic of the group",
     "Topic authorization failed: the user lacks the permission to Describe a topic that the group "
     "reads, so its lag cannot be seen.",
     "Allow Describe on the group's topics."},
    {KIND_NO_SUCH_GROUP, "The broker does not describe the group",
     "No consumer group of that name exists.", "Without --group, every group is listed."},
};

InputNote unread_note(const char *reason)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNREAD_NOTES); i++) {
        if (finding_kind_named(reason) == UNREAD_NOTES[i].kind) {
            return UNREAD_NOTES[i];
        }
    }
    return (InputNote){KIND_GROUP_UNREAD, "The group could not be read whole", reason,
                       "Check that its coordinator is reachable, and try again."};
}

bool is_saved_snapshots(const char *text)
{
    return strstr(text, "\"" SAVED_SNAPSHOTS_KEY "\"");
}

/* One group in one snapshot. */
typedef struct {
    Paste *paste;
    const char *file;
    const char *name;
    double time;
    Field whole;
    Field log_ends;
    Listing *members; /* NULL if they could not be read. */
    Listing *offsets;
} SavedGroup;

static bool read_optional_text(Paste *paste, const Field *object, const char *key,
                               const char **text, GError **error)
{
    Field field = field_key(object, key);
    *text = NULL;
    if (field_given(field) && !field_text(field, text, error)) {
        return false;
    }
    *text = *text && **text ? paste_keep(paste, *text) : NULL;
    return true;
}

static bool check_optional_object(Field field, GError **error)
{
    return !field_given(field) || field_object(field, error);
}

/* NO_NUMBER for null, or past the end of the list. */
static bool read_offset(const Field *list, size_t index, int64_t *offset, GError **error)
{
    Field item = field_item(list, index);
    *offset = field_given(item) ? json_integer_value(item.value) : NO_NUMBER;
    return !field_given(item) || (json_is_integer(item.value) && *offset >= 0) ||
           field_fail(item, error, "expected an offset or null");
}

static Listing *add_listing(const SavedGroup *group, Form form, GError **error)
{
    Listing *listing = paste_add_listing(group->paste, form, group->file, 1, error);
    if (listing) {
        listing->group = group->name;
        listing->time = group->time;
    }
    return listing;
}

/* A faulty assignor may give a partition to two members. The first keeps it here. */
static bool read_assignment(const SavedGroup *group, Field assignment, GHashTable *set,
                            ListedMember *member, GError **error)
{
    static const InputNote SHARED = {
        KIND_PARTITION_ASSIGNED_TWICE, "A partition is assigned to two members",
        "Both process its records. It is counted here for the first.",
        "Check the group's assignor, and that all members run the same one."};
    const char *topic = NULL;
    json_t *unused = NULL;
    json_object_foreach((json_t *)assignment.value, topic, unused)
    {
        Field numbers = field_key(&assignment, topic);
        if (!field_list(numbers, AB_MAX_PARTITIONS, error)) {
            return false;
        }
        for (size_t i = 0; i < field_size(numbers); i++) {
            int32_t number = 0;
            if (!field_integer(field_item(&numbers, i), 0, AB_MAX_PARTITIONS, &number, error)) {
                return false;
            }
            if (paste_find_partition(group->paste, set, topic, number)) {
                group->offsets->note = SHARED;
                continue;
            }
            ListedPartition *held = paste_add_partition(group->paste, set, topic, number, 1, error);
            if (!held) {
                return false;
            }
            held->owner = member;
            member->partitions += set == group->members->partitions;
        }
    }
    return check_optional_object(assignment, error);
}

static int compare_names(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool read_subscription(Paste *paste, Field topics, ListedMember *member, GError **error)
{
    if (!field_given(topics) || !field_list(topics, AB_MAX_TOPICS, error)) {
        return !field_given(topics);
    }
    member->subscription = g_ptr_array_new();
    for (size_t i = 0; i < field_size(topics); i++) {
        const char *topic = NULL;
        if (!field_text(field_item(&topics, i), &topic, error)) {
            return false;
        }
        g_ptr_array_add(member->subscription, (gpointer)paste_keep(paste, topic));
    }
    g_ptr_array_sort(member->subscription, compare_names);
    return true;
}

static bool read_member(const SavedGroup *group, Field field, GError **error)
{
    Paste *paste = group->paste;
    ListedMember named = {0};
    if (!field_object(field, error) || !field_text(field_key(&field, "id"), &named.id, error) ||
        !read_optional_text(paste, &field, "instance_id", &named.instance, error) ||
        !read_optional_text(paste, &field, "host", &named.host, error) ||
        !read_optional_text(paste, &field, "client_id", &named.client, error) ||
        !read_optional_text(paste, &field, "rack", &named.rack, error)) {
        return false;
    }
    Listing *listing = group->members;
    ListedMember *member = paste_add_member(paste, listing, &named, error);
    return member && read_subscription(paste, field_key(&field, "subscription"), member, error) &&
           read_assignment(group, field_key(&field, "assignment"), listing->partitions, member,
                           error) &&
           read_assignment(group, field_key(&field, "target"), listing->targets, member, error);
}

static bool read_members(SavedGroup *group, const Field *field, GError **error)
{
    Field members = field_key(field, "members");
    if (!field_given(members)) {
        return true;
    }
    Paste *paste = group->paste;
    const char *protocol = NULL;
    Listing *state = add_listing(group, FORM_STATE, error);
    if (!state || !(group->members = add_listing(group, FORM_MEMBERS, error)) ||
        !field_list(members, AB_MAX_MEMBERS, error) ||
        !read_optional_text(paste, field, "state", &state->state, error) ||
        !read_optional_text(paste, field, "assignor", &state->strategy, error) ||
        !read_optional_text(paste, field, "coordinator", &state->coordinator, error) ||
        !read_optional_text(paste, field, "protocol", &protocol, error)) {
        return false;
    }
    state->member_count = (int32_t)field_size(members);
    state->protocol = !protocol                           ? STATED_NOTHING
                      : strcmp(protocol, "consumer") == 0 ? STATED_KIP848
                                                          : STATED_CLASSIC;
    group->offsets->shows_owners = true;
    group->offsets->members_then = group->members;
    for (size_t m = 0; m < field_size(members); m++) {
        if (!read_member(group, field_item(&members, m), error)) {
            return false;
        }
    }
    return true;
}

/* One item of a map that a reading may lack, as it may lack the topic. */
static bool read_extra(const SavedGroup *group, const char *key, const ListedPartition *row,
                       int64_t *value, GError **error)
{
    Field map = field_key(&group->whole, key);
    Field list = field_key(&map, row->topic);
    return check_optional_object(map, error) &&
           (!field_given(list) || field_list(list, AB_MAX_PARTITIONS, error)) &&
           read_offset(&list, (size_t)row->number, value, error);
}

/* A new group that reads a topic from its start takes the partitions in turns, and has no commit on
 * those that it has yet to reach. Its lag on the others shows that it began there. */
static void place_unreached(const SavedGroup *group, const char *topic, size_t size)
{
    g_autoptr(GPtrArray) unreached = g_ptr_array_new();
    bool reads_from_start = false;
    for (size_t p = 0; p < size; p++) {
        ListedPartition *row =
            paste_find_partition(group->paste, group->offsets->partitions, topic, (int64_t)p);
        if (row->start != NO_NUMBER && row->never_committed) {
            g_ptr_array_add(unreached, row);
        }
        reads_from_start |= row->start != NO_NUMBER && row->lag >= FEWEST_UNREAD &&
                            row->lag >= (row->end - row->start) / LEAST_UNREAD_PART;
    }
    for (guint i = 0; reads_from_start && i < unreached->len; i++) {
        ListedPartition *row = unreached->pdata[i];
        row->never_committed = false;
        row->committed = row->start;
        listed_partition_complete(row);
    }
}

/* Gives every partition of the topic a row, with its owner from the table of members. */
static bool add_rows(const SavedGroup *group, const Field *committed, const char *topic,
                     GError **error)
{
    Paste *paste = group->paste;
    Field ends = field_key(&group->log_ends, topic);
    Field commits = field_key(committed, topic);
    if ((field_given(ends) && !field_list(ends, AB_MAX_PARTITIONS, error)) ||
        (field_given(commits) && !field_list(commits, AB_MAX_PARTITIONS, error))) {
        return false;
    }
    size_t known = GPOINTER_TO_INT(g_hash_table_lookup(paste->topic_sizes, topic));
    size_t size = MAX(field_size(ends), field_size(commits));
    for (size_t p = 0; p < MAX(size, known); p++) {
        const ListedPartition *held =
            group->members
                ? paste_find_partition(paste, group->members->partitions, topic, (int64_t)p)
                : NULL;
        if (p >= size && !held) {
            continue;
        }
        ListedPartition *row =
            paste_add_partition(paste, group->offsets->partitions, topic, (int64_t)p, 1, error);
        if (!row || !read_offset(&commits, p, &row->committed, error) ||
            !read_offset(&ends, p, &row->end, error) ||
            !read_extra(group, "log_starts", row, &row->start, error) ||
            !read_extra(group, "stable_ends", row, &row->stable, error) ||
            !read_extra(group, "ages_ms", row, &row->age_ms, error)) {
            return false;
        }
        row->never_committed =
            row->committed == NO_NUMBER && field_given(*committed) && field_given(ends);
        listed_partition_complete(row);
        ListedMember *owner =
            held ? paste_add_member(paste, group->offsets, held->owner, error) : NULL;
        if (owner) {
            owner->partitions++;
        }
        row->owner = owner;
    }
    place_unreached(group, topic, size);
    return true;
}

static bool read_offsets(const SavedGroup *group, Field committed, GError **error)
{
    g_autoptr(GHashTable) topics = g_hash_table_new(NULL, NULL);
    const char *topic = NULL;
    json_t *unused = NULL;
    json_object_foreach((json_t *)committed.value, topic, unused)
    {
        g_hash_table_add(topics, (gpointer)paste_keep(group->paste, topic));
    }
    if (group->members) {
        partition_set_add_topics(group->members->partitions, topics);
        partition_set_add_topics(group->members->targets, topics);
    }
    GHashTableIter each;
    gpointer name = NULL;
    for (g_hash_table_iter_init(&each, topics); g_hash_table_iter_next(&each, &name, NULL);) {
        if (!add_rows(group, &committed, name, error)) {
            return false;
        }
    }
    return check_optional_object(committed, error);
}

/* A time in another unit would make every rate wrong by a factor of a thousand or more. */
static bool check_time(Field time, GError **error)
{
    double value = json_number_value(time.value);
    bool is_seconds = value >= 1e9 && value < 1e11; /* As milliseconds, these are before 1974. */
    if (is_seconds || value >= 1e14) {
        return field_fail(time, error, "expected milliseconds since 1970, but this looks like %s",
                          is_seconds ? "seconds" : "a finer unit");
    }
    return json_is_number(time.value) || field_fail(time, error, "expected milliseconds");
}

static bool read_group(SavedGroup *group, Field field, GError **error)
{
    const char *unread = NULL;
    Field time = field_key(&field, "time_ms");
    group->time = json_number_value(time.value) / 1000;
    group->whole = field;
    group->log_ends = field_key(&field, "log_ends");
    if (!field_object(field, error) || !field_object(group->log_ends, error) ||
        !check_time(time, error) || !(group->offsets = add_listing(group, FORM_OFFSETS, error)) ||
        !read_optional_text(group->paste, &field, "unread", &unread, error)) {
        return false;
    }
    if (unread) {
        group->offsets->note = unread_note(unread);
    }
    return read_members(group, &field, error) &&
           read_offsets(group, field_key(&field, "committed"), error);
}

static bool read_snapshot(Paste *paste, const char *file, Field groups, GError **error)
{
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach((json_t *)groups.value, name, unused)
    {
        SavedGroup group = {.paste = paste, .file = file, .name = paste_keep(paste, name)};
        if (!read_group(&group, field_key(&groups, name), error)) {
            return false;
        }
    }
    return field_object(groups, error);
}

static bool read_brokers(Paste *paste, Field leaders, Field racks, GError **error)
{
    const char *key = NULL;
    json_t *unused = NULL;
    json_object_foreach((json_t *)leaders.value, key, unused)
    {
        Field list = field_key(&leaders, key);
        if (!field_list(list, AB_MAX_PARTITIONS, error)) {
            return false;
        }
        GArray *brokers =
            g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int32_t)), (guint)field_size(list));
        g_hash_table_insert(paste->leaders, (gpointer)paste_keep(paste, key), brokers);
        for (guint p = 0; p < brokers->len; p++) {
            if (!field_integer(field_item(&list, p), NOT_SHOWN, INT32_MAX,
                               &g_array_index(brokers, int32_t, p), error)) {
                return false;
            }
        }
    }
    json_object_foreach((json_t *)racks.value, key, unused)
    {
        const char *rack = NULL;
        if (!read_optional_text(paste, &racks, key, &rack, error)) {
            return false;
        }
        g_hash_table_insert(paste->racks, GINT_TO_POINTER((int)g_ascii_strtoll(key, NULL, 10)),
                            (gpointer)rack);
    }
    return check_optional_object(leaders, error) && check_optional_object(racks, error);
}

static bool read_document(Paste *paste, const char *file, Field root, GError **error)
{
    Field snapshots = field_key(&root, "snapshots");
    Field offsets_partitions = field_key(&root, "offsets_partitions");
    if (json_integer_value(field_key(&root, SAVED_SNAPSHOTS_KEY).value) !=
        SAVED_SNAPSHOTS_VERSION) {
        return fail_input(error,
                          "these snapshots are in a format that this assignbench does not know");
    }
    if (!field_list(snapshots, PASTE_MAX_LISTINGS, error) ||
        (field_given(offsets_partitions) && !field_integer(offsets_partitions, 1, AB_MAX_PARTITIONS,
                                                           &paste->offsets_partitions, error))) {
        return false;
    }
    guint before = paste->listings->len;
    for (size_t i = 0; i < field_size(snapshots); i++) {
        if (!read_snapshot(paste, file, field_item(&snapshots, i), error)) {
            return false;
        }
    }
    paste->lacks_groups |= json_is_true(field_key(&root, "lacks_groups").value);
    return saved_topics_read(paste, &root, error) &&
           read_brokers(paste, field_key(&root, "leaders"), field_key(&root, "racks"), error) &&
           (paste->listings->len > before || fail_input(error, "it holds no group"));
}

bool saved_snapshots_read(Paste *paste, const char *file, const char *text, GError **error)
{
    json_error_t cause;
    json_auto_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (!document) {
        return fail_input(error, "%s:%d: cannot read these saved snapshots: %s", file, cause.line,
                          cause.text);
    }
    return saved_snapshots_add(paste, file, document, error);
}

bool saved_snapshots_add(Paste *paste, const char *file, const json_t *document, GError **error)
{
    if (!read_document(paste, paste_keep(paste, file), (Field){document, .key = "the file"},
                       error)) {
        g_prefix_error(error, "%s: ", file);
        return false;
    }
    return true;
}
