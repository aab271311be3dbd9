/* What brokers and clients write to their logs about a group, and how to find it fast. */
#ifndef INSPECT_LOGS_PHRASES_H
#define INSPECT_LOGS_PHRASES_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    /* By the group's coordinator. */
    SAID_PREPARING,
    SAID_STABLE,
    SAID_NEW_TARGET, /* A whole rebalance of KIP-848. */
    SAID_ADDED,
    SAID_LEFT,
    SAID_EXITED, /* It left, and gave its closing as the reason. */
    SAID_EXPIRED,
    SAID_DROPPED, /* It had not joined when the rebalance's time ran out. */
    SAID_MOVED,   /* Another broker takes the group over. */
    /* By either. */
    SAID_POLL_TIMEOUT,
    SAID_FENCED,
    /* By a client. */
    SAID_STARTED,
    SAID_BYSTANDER, /* It learns that the group is rebalancing. */
    SAID_REJOINING,
    SAID_RECONCILING, /* The same under KIP-848. */
    SAID_JOINED,
    SAID_JOIN_REFUSED,   /* It shares no assignor with the group. */
    SAID_COMMIT_REFUSED, /* It was put out of the group while it worked. */
    SAID_CLOSED,
    SAID_NO_HEARTBEAT,   /* The coordinator has not answered for a whole session. */
    SAID_UNKNOWN_MEMBER, /* It learns that it was evicted. */
    SAID_NO_COORDINATOR,
    SAID_SESSION_SETTING,
    SAID_POLL_SETTING,
    SAID_GROUP_NAME,
    SAID_COUNT,
} Said;

typedef struct {
    const char *anchor; /* Words that the program writes just so; 13 bytes or more. */
    const char *client; /* Its name in the table of clients; NULL for a broker. */
    Said said;
    /* What the line must match besides, or NULL. Its groups may be named g (the consumer group),
     * m (a member's id), n (a count, or milliseconds) and p (partitions). */
    const char *pattern;
} Phrase;

/* Where the next anchor is in these bytes, or NULL. A NUL must follow them, sooner or later. */
const char *phrase_find(const char *bytes, const char *end);

/* The first phrase that fits the line, or the next if `after` is given; or NULL. If it has a
 * pattern, `match` is set. */
const Phrase *phrase_of_line(const char *line, const Phrase *after, GMatchInfo **match);

#endif
