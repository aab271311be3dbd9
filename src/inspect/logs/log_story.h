/* One group's lines from all the logs, in order of time, and the rebalances that they show. */
#ifndef INSPECT_LOGS_LOG_STORY_H
#define INSPECT_LOGS_LOG_STORY_H

#include "inspect/logs/log_reader.h"

typedef struct {
    double start;
    double end;
    int32_t
        members; /* After it; negative if the logs do not say. Clients' logs show only their own. */
} LoggedRebalance;

typedef struct {
    GArray *events;     /* LogEvent */
    GArray *rebalances; /* LoggedRebalance */
    GHashTable *topics; /* As in LogFacts. */
    int counts[SAID_COUNT];
    const char *client; /* That of most of the clients' lines, or NULL. */
    const char *member; /* An id that the broker gave, or NULL. */
    bool has_broker;    /* The rebalances are as the coordinator saw them. */
    bool is_kip848;
    int pods; /* Whose own logs were read. */
    int32_t most_members;
    double seconds; /* From the first line to the last. */
    double rebalancing_s;
    GPtrArray *quotes;
    GStringChunk *strings;
} LogStory;

/* It may outlive the logs. Lines that name no group count if `takes_unnamed`. */
LogStory *log_story_new(const Logs *logs, const char *group, bool takes_unnamed);
void log_story_free(LogStory *story);

static inline const LogEvent *story_event(const LogStory *story, guint index)
{
    return &g_array_index(story->events, LogEvent, index);
}

static inline const LoggedRebalance *story_rebalance(const LogStory *story, guint index)
{
    return &g_array_index(story->rebalances, LoggedRebalance, index);
}

enum {
    AT_ONCE_S = 20,       /* Lines that are this close may be about one thing. */
    NEARBY_EVENTS = 5000, /* How far a search from one line goes. */
};

/* The same member's next (1) or previous (-1) line of those kinds, or NULL. */
const LogEvent *story_own_line(const LogStory *story, guint index, int direction, unsigned saids);

/* Whether the line is of those kinds, and the first that its client wrote about that eviction. */
bool story_is_new_eviction(const LogStory *story, guint index, unsigned saids);

/* In seconds: the last setting of that kind in the logs, or else the default. */
double story_setting(const LogStory *story, Said setting, double otherwise);

#endif
