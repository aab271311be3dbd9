/* Reads logs of any size as a stream, and keeps only what they say about groups. */
#ifndef INSPECT_LOGS_LOG_READER_H
#define INSPECT_LOGS_LOG_READER_H

#include <stdint.h>
#include <stdio.h>

#include "inspect/logs/phrases.h"

/* In this and the next, equal texts are equal pointers. */
typedef struct {
    const char *file;
    int64_t number;
    const char *text;
} LogQuote;

typedef struct {
    double time; /* In seconds since 1970; 0 if its log has no times. */
    const Phrase *phrase;
    const char *group;     /* NULL if neither the line nor its pod's other lines name one. */
    const char *pod;       /* Failing a prefix, the file. */
    const LogQuote *quote; /* Only the first few of a kind in each group have one. */
    uint32_t member; /* A hash of the id that a broker gives, or of a client's pod and id; or 0. */
    float number;    /* The phrase's count or milliseconds, or NaN. */
} LogEvent;

/* Sets of Saids. In an eviction a member loses its place against its will. */
#define SAID(kind) (1U << SAID_##kind)
#define EVICTIONS                                                                                  \
    (SAID(EXPIRED) | SAID(DROPPED) | SAID(POLL_TIMEOUT) | SAID(FENCED) | SAID(NO_HEARTBEAT) |      \
     SAID(UNKNOWN_MEMBER))

static inline bool is_one_of(const LogEvent *event, unsigned saids)
{
    return saids & 1U << event->phrase->said;
}

typedef struct {
    GArray *events;    /* In the order read. */
    GHashTable *facts; /* From a group's name, or else a pod's, to its LogFacts. */
    GPtrArray *quotes;
    GStringChunk *strings;
    int files;
} Logs;

typedef struct {
    GHashTable *topics; /* From each name to the most partitions that were seen. */
    const char *member; /* The first id that a broker gave, or NULL. */
    int quoted[SAID_COUNT];
} LogFacts;

Logs *logs_new(void);
void logs_free(Logs *logs);

/* Whether text that holds no table is a log: it has a phrase, or its lines have times. */
bool looks_like_log(const char *text, size_t length);

/* Reads `start`, and then all of `rest`, which may be NULL. `file` is what quotes call it. */
bool logs_read(Logs *logs, const char *file, const GString *start, FILE *rest, GError **error);

/* The names of the groups that the logs speak of, with NULL for lines that name none. */
GPtrArray *logs_group_names(const Logs *logs);

#endif
