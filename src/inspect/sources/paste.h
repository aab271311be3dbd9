/* What Kafka's tools printed or a broker answered, table by table, before the tables about one
 * group are joined. */
#ifndef INSPECT_SOURCES_PASTE_H
#define INSPECT_SOURCES_PASTE_H

#include "inspect/group/real_group.h"
#include "io/fault.h"

enum {
    PASTE_MAX_BYTES = 256 << 20, /* Of one file. */
    PASTE_MAX_LINE_BYTES = 16 << 20,
    PASTE_MAX_LISTINGS = 100000,
};

typedef enum {
    FORM_OFFSETS,     /* --describe, and rpk's table */
    FORM_MEMBERS,     /* --describe --members */
    FORM_STATE,       /* --describe --state, and rpk's summary */
    FORM_NOTICE,      /* The line on stderr that a group is empty or rebalancing */
    FORM_TOPICS,      /* kafka-topics --describe */
    FORM_END_OFFSETS, /* kafka-get-offsets */
} Form;

typedef struct {
    const char *key; /* Equal pointers are one member, in whichever table. */
    const char *id;
    const char *instance; /* NULL unless shown. */
    const char *host;     /* These two are empty unless shown. */
    const char *client;
    const char *rack;        /* These two are NULL unless shown. */
    GPtrArray *subscription; /* Names of topics. */
    StatedProtocol protocol;
    int32_t partitions;
} ListedMember;

typedef struct {
    const char *topic; /* Equal names are equal pointers. */
    int32_t number;
    int line;
    const ListedMember *owner; /* NULL for nobody. */
    int64_t committed;         /* These three may be NO_NUMBER. */
    int64_t end;
    int64_t lag;
    int64_t start; /* These three come only from a broker, and may be NO_NUMBER too. */
    int64_t stable;
    int64_t age_ms;
    bool never_committed;
    bool stops_at_lag; /* Its row lacks the owner that its header promises. */
} ListedPartition;

/* One table's rows about one group. */
typedef struct Listing {
    Form form;
    const char *file;
    int line;
    const char *group;     /* NULL where the output does not name it. */
    int group_header_line; /* That of its header, if it has a GROUP column; else 0. */
    bool from_rpk;
    bool from_metrics;
    bool shows_owners; /* Of a table of offsets. */
    bool excerpt;      /* An ellipsis says that rows were left out. */
    bool lacks_header;
    double time;    /* In seconds, if it was read from a broker; else NaN. */
    InputNote note; /* What could not be read from the broker, unless it is of KIND_NONE. */

    GPtrArray *members;
    const struct Listing *members_then; /* Of a broker's offsets: all members, idle ones too. */
    GHashTable *member_by_key;
    GHashTable *partitions; /* A set of ListedPartition. */
    GHashTable *targets;    /* Likewise: where the coordinator means them to end up. */

    const char *state; /* These three may be NULL. */
    const char *strategy;
    const char *coordinator;
    StatedProtocol protocol;
    int32_t coordinator_partition;
    int32_t member_count;
    int64_t total_lag;
} Listing;

typedef struct {
    GPtrArray *listings;        /* In the order read. */
    GHashTable *topic_sizes;    /* From each topic's name to the most partitions seen anywhere. */
    int64_t partition_count;    /* The sum of those. */
    int32_t offsets_partitions; /* The size of __consumer_offsets, or NOT_SHOWN. */
    GHashTable
        *leaders; /* From a topic's name to a GArray of the broker that leads each partition. */
    GHashTable *racks; /* From a broker's id to its rack. */
    GHashTable
        *topic_facts; /* From a topic's name to a RealTopic with only what its broker says of it. */
    HistorySpan history;
    Logs *logs;
    bool lacks_groups; /* A broker did not list its own. */
    GStringChunk *strings;
} Paste;

Paste *paste_new(void);
void paste_free(Paste *paste);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paste, paste_free)

/* Adds the tables in `text`, which may be any bytes. `file` is what errors call it. */
bool paste_read(Paste *paste, const char *file, const char *text, size_t length, GError **error);

/* Adds a file of tables, of saved snapshots or of a log; "-" is stdin. */
bool paste_read_file(Paste *paste, const char *path, GError **error);

/* The rest is for the readers. Their errors leave it to paste_read() to name the file and line. */

/* A copy in which equal texts are equal pointers; NULL for NULL. */
const char *paste_keep(Paste *paste, const char *text);

Listing *paste_add_listing(Paste *paste, Form form, const char *file, int line, GError **error);

/* A copy of the member that a row names. In a table of members, each row is a new one. */
ListedMember *paste_add_member(Paste *paste, Listing *listing, const ListedMember *named,
                               GError **error);

/* Adds a partition to a set, with no owner or offsets. To list it twice is an error. */
ListedPartition *paste_add_partition(Paste *paste, GHashTable *set, const char *topic,
                                     int64_t number, int line, GError **error);

ListedPartition *paste_find_partition(Paste *paste, GHashTable *set, const char *topic,
                                      int64_t number);

/* Records a topic's size where that is stated, rather than implied by a partition's number. */
bool paste_describe_topic(Paste *paste, const char *topic, int64_t size, GError **error);

/* Works out the one of the two offsets and the lag that is missing. */
void listed_partition_complete(ListedPartition *partition);

/* Adds the names of the partitions' topics to a set. */
void partition_set_add_topics(GHashTable *partitions, GHashTable *topics);

/* An empty set of partitions that it does not own. */
GHashTable *partition_set_new(void);

#endif
