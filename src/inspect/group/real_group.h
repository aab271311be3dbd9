/* A real group, as a paste or a broker showed it. It owns all that it points to. */
#ifndef INSPECT_GROUP_REAL_GROUP_H
#define INSPECT_GROUP_REAL_GROUP_H

#include <assignbench/group.h>
#include <glib.h>

#include "answer/finding.h"
#include "inspect/logs/log_story.h"

/* Rates are in records/s, and NaN where they were not measured. */

/* An offset or a lag that the input does not give. */
#define NO_NUMBER INT64_MIN

enum {
    NOT_SHOWN = -1, /* A count or a broker that the input does not give. */
    UUID_LENGTH = 36,
    /* A transaction's marker takes an offset, which a consumer may never commit. Some consumers
     * also commit their last record's offset and not the next. */
    MARKER_RECORDS = 2,
};

typedef enum {
    ID_REDACTED,
    ID_CLASSIC, /* The client or instance id, a hyphen and a UUID. */
    ID_KIP848,  /* 22 characters of base64, which some clients pad with "==". */
} IdKind;

IdKind member_id_kind(const char *id);

/* The rebalance protocol, where the input states it. Otherwise the member ids are the only hint. */
typedef enum {
    STATED_NOTHING,
    STATED_CLASSIC,
    STATED_KIP848,
} StatedProtocol;

typedef struct {
    const char *id;
    const char *label;    /* The id, with its UUID cut short. */
    const char *instance; /* NULL unless shown. */
    const char *host;     /* These two are empty unless shown. */
    const char *client;
    const char *rack;        /* Its client.rack; NULL unless shown. */
    GPtrArray *subscription; /* The names of its topics, sorted; NULL unless shown. */
    StatedProtocol protocol; /* It differs from the group's during a migration. */
    int32_t partitions;
    bool kept_partitions; /* It holds the same ones in the first and the last snapshot. */
    int64_t lag;          /* NO_NUMBER if none of its partitions shows one. */
    double produced;
    double consumed;
    bool backlog;       /* On any of its partitions. */
    bool backlog_grows; /* On those, whatever it does on the others. */
    bool flat_out;      /* It always had work and did some, so `consumed` is its limit. */
} RealMember;

/* Why a lag that is large enough for a backlog is not one. */
typedef enum {
    LAG_PLAIN,
    LAG_TRAILS,  /* It is short and steady, as infrequent commits leave it. */
    LAG_RECURS,  /* It has come before, and cleared. */
    LAG_DELAYED, /* Every record waits equally long. */
} HarmlessLag;

/* A partition in one snapshot. Each of these may be NO_NUMBER. */
typedef struct {
    int64_t committed;
    int64_t end;
    int64_t lag;
} Offsets;

typedef struct {
    int32_t topic;
    int32_t number;
    int32_t owner;           /* Index into members, or AB_NOBODY. */
    int32_t target;          /* Likewise, if the group has targets. */
    int32_t leader;          /* A broker's id, or NOT_SHOWN. */
    const char *leader_rack; /* NULL unless shown. */
    int64_t lag;             /* May be NO_NUMBER. */
    Offsets now;
    Offsets before;       /* In the first snapshot, if there are two. */
    double still_share;   /* Of the time, at its end, in which nothing was committed. */
    int64_t still_lag;    /* The lag when that began. */
    bool never_committed; /* The input says so, rather than leaving the committed offset out. */
    double produced;
    double consumed;
    bool backlog; /* Its lag is more than polling and committing in batches leave behind. */
    double age_s; /* Of its oldest unread record, by that record's timestamp; or NaN. */
    HarmlessLag pattern;
    bool stalled; /* Records waited and none was committed, nor was its reader busy elsewhere. */
} RealPartition;

typedef struct {
    const char *name;
    int32_t size;
    int32_t owned;
    int32_t first_row; /* Its partitions that the input lists are a run of the group's. */
    int32_t row_count;
    /* False if members hold other topics and none of this, so that only old offsets are left; or
     * if it is one of Kafka's own, described along with the others. */
    bool consumed;
    double retention_s; /* 0 if it is not known, and negative if records are kept for ever. */
    bool is_compacted;
    bool has_odd_timestamps;
    bool has_spread_spike; /* See history_spread_spikes(). */
    GArray *history;       /* Rates by partition, and then by step; NULL if it has none. */
} RealTopic;

/* The steps of the topics' histories. */
typedef struct {
    double start_s; /* Since 1970. */
    double step_s;
    int32_t steps; /* 0 if no history was read. */
} HistorySpan;

/* Something that the user should know about how the input was read. */
typedef struct {
    FindingId kind;
    const char *title;
    const char *evidence;
    const char *remedy;
} InputNote;

typedef struct {
    int count;
    int from;                    /* The first of the moments that rates come from. */
    double *times;               /* In seconds from the first; NaN if not known. */
    int32_t *member_counts;      /* Each may be NOT_SHOWN. */
    struct PartitionMark *marks; /* By row, and then by moment. */
    GArray *lives;
} GroupTimeline;

typedef struct {
    const char *name; /* These four may be NULL. */
    const char *state;
    const char *strategy;
    const char *coordinator;
    StatedProtocol protocol;
    bool from_rpk;
    bool from_broker; /* It was read with --bootstrap-server, now or into a saved file. */
    bool rebalancing;
    bool had_owners; /* In the first of several snapshots. */

    int32_t offsets_partitions;    /* The size of __consumer_offsets, or NOT_SHOWN. */
    int32_t coordinator_partition; /* Of that, or of the default size; NOT_SHOWN without a name. */
    GPtrArray
        *neighbours; /* The names of the input's groups on that partition, its own included. */

    RealMember *members; /* Those that the input names, with the most partitions first. */
    int32_t named_members;
    int32_t member_count; /* May be NOT_SHOWN. It is a lower bound while idle_members is. */
    int32_t idle_members;

    RealTopic *topics; /* By name. */
    int32_t topic_count;
    RealPartition *rows; /* By topic and number. */
    int32_t row_count;
    int32_t unowned;   /* May be NOT_SHOWN. */
    int64_t total_lag; /* May be NO_NUMBER. */

    /* Whether rows say who holds what. Without it they may still give offsets and lag, and an
     * owner of AB_NOBODY means "not shown", not "unowned". */
    bool has_owners;
    bool has_targets; /* Whether the coordinator means partitions to end up elsewhere. */
    /* The input is an excerpt. A partition without a row is then not known to be unowned, and the
     * counts of members, of their partitions and of lag are lower bounds. */
    bool rows_left_out;
    bool topics_assumed;      /* They come from kafka-topics or kafka-get-offsets alone. */
    const char *disagreement; /* How the tables contradict each other, or NULL. */
    GArray *notes;            /* InputNote */

    LogStory *log; /* NULL unless logs speak of it. */
    HistorySpan history;
    GroupTimeline *timeline; /* Every snapshot; timeline.h reads it. */
    int snapshots;           /* Those that rates come from: the latest with today's owners. */
    double seconds;          /* From the first snapshot to the last; NaN if not known. */
    double produced;         /* Over the consumed topics. */
    double commit_seconds;   /* How far its commits are taken to trail its work. */

    GStringChunk *strings;
} RealGroup;

/* A group about which nothing is known but its name, which may be NULL. */
RealGroup *real_group_new(const char *name);
void real_group_free(RealGroup *group);

/* A copy that lasts as long as the group, in which equal texts are equal pointers; NULL for NULL.
 */
const char *real_group_keep(RealGroup *group, const char *text);

/* Adds a copy of the note, unless the group has one of its kind. */
void real_group_note(RealGroup *group, InputNote note);

static inline bool real_group_is_only_logged(const RealGroup *group)
{
    return group->log && group->row_count == 0 && group->member_count == NOT_SHOWN;
}

/* Its table has a column for owners, and names none. */
static inline bool real_group_is_all_unowned(const RealGroup *group)
{
    return group->member_count == NOT_SHOWN && group->has_owners;
}

/* Whether member_count is only a lower bound. */
bool real_group_may_hide_members(const RealGroup *group);

/* Whether the number of partitions on each member is known. */
bool real_group_has_counts(const RealGroup *group);

#endif
