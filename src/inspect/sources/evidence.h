/* Sorting a paste's tables by the group that they are about, and into snapshots. */
#ifndef INSPECT_SOURCES_EVIDENCE_H
#define INSPECT_SOURCES_EVIDENCE_H

#include "inspect/sources/paste.h"

/* Tables of offsets from one moment. Tables that share no partition are parts of one snapshot. */
typedef struct {
    GHashTable *partitions; /* A set of ListedPartition. */
    GPtrArray *tables;
    double time; /* NaN unless it was read from a broker. */
} Snapshot;

typedef struct {
    GPtrArray *all; /* Without those that were pasted again. */
    int count;      /* Of those, but two if they are `identical`. */
    int from;       /* Where the last run with the same owners starts, if it gives rates; or 0. */
    const Snapshot *first; /* That one. These two are NULL while `count` is 0. */
    const Snapshot *last;
    bool repeated;  /* One was pasted again, and set aside. */
    bool identical; /* There are two, and nothing moved between them. */
} Snapshots;

typedef struct {
    const char *name; /* NULL if no table gives it. */
    Snapshots offsets;
    const Listing *members; /* The latest of each, or NULL. */
    const Listing *state;
    const char *notice; /* The state that stderr gave with the tables that count. */
    const char *pending_notice;
    bool is_logged;
} GroupEvidence;

typedef struct {
    GPtrArray *groups; /* GroupEvidence, by name. */
    Snapshots end_offsets;
    GHashTable *described_topics; /* Those in the output of kafka-topics or kafka-get-offsets. */
} Evidence;

Evidence *evidence_gather(const Paste *paste);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

#endif
