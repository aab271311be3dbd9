#include "inspect/sources/paste.h"

#include <assignbench/group.h>
#include <math.h>
#include <string.h>

enum {
    MAX_TOPIC_NAME = 249, /* Kafka's own limit. */
};

static guint hash_partition(gconstpointer data)
{
    const ListedPartition *partition = data;
    return g_direct_hash(partition->topic) * 2654435761U + (guint)partition->number;
}

static gboolean same_partition(gconstpointer left, gconstpointer right)
{
    const ListedPartition *a = left;
    const ListedPartition *b = right;
    return a->topic == b->topic && a->number == b->number;
}

GHashTable *partition_set_new(void)
{
    return g_hash_table_new(hash_partition, same_partition);
}

void partition_set_add_topics(GHashTable *partitions, GHashTable *topics)
{
    GHashTableIter each;
    gpointer partition = NULL;
    for (g_hash_table_iter_init(&each, partitions);
         g_hash_table_iter_next(&each, &partition, NULL);) {
        g_hash_table_add(topics, (gpointer)((const ListedPartition *)partition)->topic);
    }
}

static void free_member(gpointer data)
{
    ListedMember *member = data;
    g_clear_pointer(&member->subscription, g_ptr_array_unref);
    g_free(member);
}

static void free_listing(gpointer data)
{
    Listing *listing = data;
    g_ptr_array_unref(listing->members);
    g_hash_table_unref(listing->member_by_key);
    g_hash_table_unref(listing->partitions);
    g_hash_table_unref(listing->targets);
    g_free(listing);
}

static void free_topic(gpointer topic)
{
    g_clear_pointer(&((RealTopic *)topic)->history, g_array_unref);
    g_free(topic);
}

Paste *paste_new(void)
{
    Paste *paste = g_new0(Paste, 1);
    paste->listings = g_ptr_array_new_with_free_func(free_listing);
    paste->topic_sizes = g_hash_table_new(NULL, NULL);
    paste->leaders = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    paste->racks = g_hash_table_new(NULL, NULL);
    paste->topic_facts = g_hash_table_new_full(NULL, NULL, NULL, free_topic);
    paste->logs = logs_new();
    paste->offsets_partitions = NOT_SHOWN;
    paste->strings = g_string_chunk_new(4096);
    return paste;
}

void paste_free(Paste *paste)
{
    g_ptr_array_unref(paste->listings);
    g_hash_table_unref(paste->topic_sizes);
    g_hash_table_unref(paste->leaders);
    g_hash_table_unref(paste->racks);
    logs_free(paste->logs);
    g_hash_table_unref(paste->topic_facts);
    g_string_chunk_free(paste->strings);
    g_free(paste);
}

const char *paste_keep(Paste *paste, const char *text)
{
    return text ? g_string_chunk_insert_const(paste->strings, text) : NULL;
}

Listing *paste_add_listing(Paste *paste, Form form, const char *file, int line, GError **error)
{
    if (paste->listings->len >= PASTE_MAX_LISTINGS) {
        (void)fail_input(error, "over the limit of %d tables", PASTE_MAX_LISTINGS);
        return NULL;
    }
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){
        .form = form,
        .file = file,
        .line = line,
        .time = NAN,
        .members = g_ptr_array_new_with_free_func(free_member),
        .member_by_key = g_hash_table_new(NULL, NULL),
        .partitions = g_hash_table_new_full(hash_partition, same_partition, g_free, NULL),
        .targets = g_hash_table_new_full(hash_partition, same_partition, g_free, NULL),
        .coordinator_partition = NOT_SHOWN,
        .member_count = NOT_SHOWN,
        .total_lag = NO_NUMBER,
    };
    g_ptr_array_add(paste->listings, listing);
    return listing;
}

/* Notes that the topic has at least `size` partitions. */
static bool size_topic(Paste *paste, const char *topic, int64_t size, GError **error)
{
    if (strlen(topic) > MAX_TOPIC_NAME) {
        return fail_input(error, "a topic's name has at most %d characters", MAX_TOPIC_NAME);
    }
    gpointer name = (gpointer)paste_keep(paste, topic);
    int known = GPOINTER_TO_INT(g_hash_table_lookup(paste->topic_sizes, name));
    if (size <= known) {
        return true;
    }
    if (!known && g_hash_table_size(paste->topic_sizes) >= AB_MAX_TOPICS) {
        return fail_input(error, "over the limit of %d topics", AB_MAX_TOPICS);
    }
    if (size - known > AB_MAX_PARTITIONS - paste->partition_count) {
        return fail_input(error, "over the limit of %d partitions", AB_MAX_PARTITIONS);
    }
    paste->partition_count += size - known;
    g_hash_table_insert(paste->topic_sizes, name, GINT_TO_POINTER((int)size));
    return true;
}

bool paste_describe_topic(Paste *paste, const char *topic, int64_t size, GError **error)
{
    if (!size_topic(paste, topic, size, error)) {
        return false;
    }
    if (strcmp(topic, "__consumer_offsets") == 0) {
        paste->offsets_partitions = (int32_t)size;
    }
    return true;
}

ListedMember *paste_add_member(Paste *paste, Listing *listing, const ListedMember *named,
                               GError **error)
{
    const char *id = paste_keep(paste, named->id);
    const char *host = paste_keep(paste, named->host ? named->host : "");
    const char *client = paste_keep(paste, named->client ? named->client : "");
    bool redacted = member_id_kind(id) == ID_REDACTED;
    const char *key = id;
    if (redacted) {
        g_autofree char *all = g_strjoin("\n", id, host, client, NULL);
        key = paste_keep(paste, all);
    }
    ListedMember *member = g_hash_table_lookup(listing->member_by_key, key);
    if (member && listing->form != FORM_MEMBERS) {
        return member;
    }
    if (member && !redacted) {
        (void)fail_input(error, "member %.100s is listed twice in one table", id);
        return NULL;
    }
    if (listing->members->len >= AB_MAX_MEMBERS) {
        (void)fail_input(error, "over the limit of %d members", AB_MAX_MEMBERS);
        return NULL;
    }
    member = g_new(ListedMember, 1);
    *member = (ListedMember){
        .key = key,
        .id = id,
        .instance = paste_keep(paste, named->instance),
        .host = host,
        .client = client,
        .rack = paste_keep(paste, named->rack),
        .protocol = named->protocol,
    };
    g_ptr_array_add(listing->members, member);
    g_hash_table_insert(listing->member_by_key, (gpointer)key, member);
    return member;
}

ListedPartition *paste_add_partition(Paste *paste, GHashTable *set, const char *topic,
                                     int64_t number, int line, GError **error)
{
    if (!size_topic(paste, topic, MIN(number, AB_MAX_PARTITIONS) + 1, error)) {
        return NULL;
    }
    ListedPartition partition = {.topic = paste_keep(paste, topic),
                                 .number = (int32_t)number,
                                 .line = line,
                                 .committed = NO_NUMBER,
                                 .end = NO_NUMBER,
                                 .lag = NO_NUMBER,
                                 .start = NO_NUMBER,
                                 .stable = NO_NUMBER,
                                 .age_ms = NO_NUMBER};
    const ListedPartition *earlier = g_hash_table_lookup(set, &partition);
    if (earlier) {
        (void)fail_input(error,
                         "partition %d of %.249s is already in this table, at line %d; a second "
                         "snapshot needs its own header",
                         partition.number, topic, earlier->line);
        return NULL;
    }
    ListedPartition *added = g_memdup2(&partition, sizeof partition);
    g_hash_table_add(set, added);
    return added;
}

ListedPartition *paste_find_partition(Paste *paste, GHashTable *set, const char *topic,
                                      int64_t number)
{
    ListedPartition wanted = {.topic = paste_keep(paste, topic),
                              .number = (int32_t)CLAMP(number, -1, AB_MAX_PARTITIONS)};
    return g_hash_table_lookup(set, &wanted);
}

void listed_partition_complete(ListedPartition *partition)
{
    int64_t committed = partition->committed;
    int64_t end = partition->end;
    int64_t lag = partition->lag;
    int64_t missing = 0;
    if (partition->never_committed) {
        /* rpk gives the size of the log as the lag, though the group may never read any of it. */
        partition->lag = NO_NUMBER;
    } else if (lag == NO_NUMBER) {
        partition->lag = committed != NO_NUMBER && end != NO_NUMBER ? end - committed : NO_NUMBER;
    } else if (end == NO_NUMBER && committed != NO_NUMBER) {
        bool fits = !__builtin_add_overflow(committed, lag, &missing) && missing >= 0;
        partition->end = fits ? missing : NO_NUMBER;
    } else if (committed == NO_NUMBER && end != NO_NUMBER) {
        bool fits = !__builtin_sub_overflow(end, lag, &missing) && missing >= 0;
        partition->committed = fits ? missing : NO_NUMBER;
    }
}
