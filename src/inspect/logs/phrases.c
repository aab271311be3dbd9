#include "inspect/logs/phrases.h"

#include <stdint.h>
#include <string.h>

/* The first row that fits a line counts. Each anchor is from the source of the program that writes
 * it. */
static const Phrase PHRASES[] = {
    /* The broker: GroupCoordinator before 4.0, and GroupMetadataManager since. */
    {"has left group ", NULL, SAID_POLL_TIMEOUT,
     "(?:memberId=|ember )(?<m>[^\\s,(]+)[ ,].*has left group (?:(?<g>\\S+) )?through.*poll "
     "timeout"},
    {"has left group ", NULL, SAID_EXITED,
     "(?:memberId=|ember )(?<m>[^\\s,(]+)[ ,].*has left group (?:(?<g>\\S+) )?through.*(?:being "
     "closed|normal operation|unsubscribed)"},
    {"has left group ", NULL, SAID_LEFT,
     "(?:memberId=|ember )(?<m>[^\\s,(]+)[ ,].*has left group (?:(?<g>\\S+) )?through"},
    {"Preparing to rebalance", NULL, SAID_PREPARING,
     "rebalance group (?<g>.+?) (?:in state|with old)(?:.*Adding new member (?<m>\\S+))?"},
    /* A rebalance's reason is a second thing that its line says. */
    {"on heartbeat expiration", NULL, SAID_EXPIRED,
     "rebalance group (?<g>.+?) in state.*removing member (?<m>\\S+)"},
    {" on LeaveGroup", NULL, SAID_POLL_TIMEOUT,
     "rebalance group (?<g>.+?) in state.*emoving member (?<m>\\S+) .*poll timeout"},
    {" on LeaveGroup", NULL, SAID_EXITED,
     "rebalance group (?<g>.+?) in state.*emoving member (?<m>\\S+) .*(?:being closed|normal "
     "operation|unsubscribed)"},
    {" on LeaveGroup", NULL, SAID_LEFT,
     "rebalance group (?<g>.+?) in state.*emoving member (?<m>\\S+)"},
    {"`LeaveGroup` request for (", NULL, SAID_LEFT,
     "rebalance group (?<g>.+?) in state.*request for \\((?<m>[^\\s,)]+)"},
    {"Stabilized group ", NULL, SAID_STABLE,
     "Stabilized group (?<g>.+?) generation(?:.* with (?<n>\\d+) members)?"},
    {" is now empty", NULL, SAID_STABLE,
     "Group (?<g>\\S+) with generation \\d+ is now empty(?<n>)"},
    {"Created a new member id", NULL, SAID_ADDED,
     "joins group (?<g>.+?) in .*new member id (?<m>\\S+)"},
    {"has failed, removing it", NULL, SAID_EXPIRED,
     "Member (?<m>\\S+).* in group (?<g>.+?) has failed"},
    {"has left, removing it", NULL, SAID_LEFT, "Member (?<m>\\S+) in group (?<g>.+?) has left"},
    {" who haven't joined", NULL, SAID_DROPPED, "Group (?<g>\\S+) remove"},
    {"is fenced by ", NULL, SAID_FENCED,
     "(?:groupInstanceId=|instance id )(?<m>\\S+) (?:in group (?<g>\\S+) )?is fenced by"},
    {"Replacing previously mapped", NULL, SAID_GROUP_NAME,
     "groupInstanceId=(?<m>\\S+) .*joins group (?<g>.+?) in "},
    {"joins the consumer group using", NULL, SAID_ADDED, "[Mm]ember (?<m>\\S+) "},
    {"left the consumer group", NULL, SAID_LEFT, "Member (?<m>\\S+) "},
    {"fenced from the group", NULL, SAID_EXPIRED, "Member (?<m>\\S+) .*session expired"},
    {"fenced from the group", NULL, SAID_DROPPED,
     "Member (?<m>\\S+) .*(?:failed to transition|in time|rebalance timeout)"},
    {"Computed a new target assignment", NULL, SAID_NEW_TARGET, NULL},
    {"oading group metadata for", NULL, SAID_MOVED,
     "(?:Unl|L)oading group metadata for (?:generation|(?<g>\\S+) with)"},
    {"Unloaded group metadata", NULL, SAID_MOVED, NULL},
    /* The Java client, which Spring, Streams and Connect use too. */
    {"sending LeaveGroup request", "java", SAID_CLOSED, "due to (?!consumer poll)"},
    {"sending LeaveGroup request", "java", SAID_GROUP_NAME, NULL},
    {"onsumer poll timeout has expired", "java", SAID_POLL_TIMEOUT,
     "^(?!.*(?:Resetting|Request joining))"},
    {"ommit cannot be completed since the", "java", SAID_COMMIT_REFUSED,
     "already rebalanced|not part of an active group"},
    {"supported protocols are incompatible", "java", SAID_JOIN_REFUSED, NULL},
    {"Subscribed to topic(s)", "java", SAID_STARTED, NULL},
    {"Subscribed to pattern", "java", SAID_STARTED, NULL},
    {"fenced by another instance", "java", SAID_FENCED, NULL},
    {"FencedInstanceIdException", "java", SAID_FENCED, NULL},
    {"fenced instance id", "java", SAID_FENCED, NULL},
    {"UnreleasedInstanceIdException", "java", SAID_FENCED, NULL},
    {"without receiving a heartbeat response", "java", SAID_NO_HEARTBEAT, NULL},
    {"is unavailable or invalid", "java", SAID_NO_COORDINATOR, NULL},
    {"is either not started or not valid", "java", SAID_NO_COORDINATOR, NULL},
    {"Attempt to heartbeat", "java", SAID_UNKNOWN_MEMBER,
     "UNKNOWN_MEMBER_ID, resetting|member id \\S+ is not valid"},
    {"transitioned from ", "java", SAID_UNKNOWN_MEMBER, "to FENCED"},
    {"group is already rebalancing", "java", SAID_BYSTANDER, NULL},
    {"since group is rebalancing", "java", SAID_BYSTANDER, NULL},
    {"(Re-)joining group", "java", SAID_REJOINING, NULL},
    {"previously assigned partitions", "java", SAID_REJOINING, NULL},
    {"Reconciling assignment", "java", SAID_RECONCILING, NULL},
    {"Successfully joined group", "java", SAID_JOINED, NULL},
    {"ewly assigned partitions", "java", SAID_JOINED, "partitions:? ?(?<p>.*)"},
    {"partitions assigned: [", "java", SAID_JOINED, "(?<g>\\S+): partitions assigned: (?<p>.*)"},
    {"partitions revoked: [", "java", SAID_REJOINING, "(?<g>\\S+): partitions revoked"},
    {"session.timeout.ms = ", "java", SAID_SESSION_SETTING,
     "\\ssession\\.timeout\\.ms = (?<n>\\d+)"},
    {"max.poll.interval.ms = ", "java", SAID_POLL_SETTING, "interval\\.ms = (?<n>\\d+)"},
    /* librdkafka, which at its usual level writes only when something is wrong. */
    {"maximum poll interval (", "librdkafka", SAID_POLL_TIMEOUT,
     "interval \\((?<n>\\d+)ms\\) exceeded"},
    {"Consumer group session timed out", "librdkafka", SAID_NO_COORDINATOR,
     "last error was (?!Success)"},
    {"Consumer group session timed out", "librdkafka", SAID_NO_HEARTBEAT,
     "timed out(?:.* after (?<n>\\d+) ms)?"},
    {"Static consumer fenced by other", "librdkafka", SAID_FENCED, NULL},
    {"instance ID is still used", "librdkafka", SAID_FENCED, NULL},
    {"Broker: Unknown member", "librdkafka", SAID_UNKNOWN_MEMBER, NULL},
    {"Group rebalance in progress", "librdkafka", SAID_BYSTANDER, NULL},
    {"Broker: Not coordinator", "librdkafka", SAID_NO_COORDINATOR, NULL},
    /* franz-go. Its errors have the same words as KafkaJS's, so it comes first. */
    {"FENCED_INSTANCE_ID: ", "franz-go", SAID_FENCED, NULL},
    {"UNKNOWN_MEMBER_ID: ", "franz-go", SAID_UNKNOWN_MEMBER, NULL},
    {"REBALANCE_IN_PROGRESS: ", "franz-go", SAID_BYSTANDER, NULL},
    {"heartbeat errored", "franz-go", SAID_NO_COORDINATOR,
     "COORDINATOR|refused|i/o timeout|connection"},
    {"beginning to manage the ", "franz-go", SAID_STARTED, NULL},
    {"new group session begun", "franz-go", SAID_JOINED, "begun(?:.*added: (?<p>.*), lost)?"},
    {"\"msg\":\"synced\"", "franz-go", SAID_JOINED, NULL},
    {"\"msg\": \"synced\"", "franz-go", SAID_JOINED, NULL},
    {"joining group; group", "franz-go", SAID_REJOINING, NULL},
    {"leaving group; group", "franz-go", SAID_CLOSED, NULL},
    /* KafkaJS. */
    {"[Consumer] Starting", "kafkajs", SAID_STARTED, NULL},
    {"[Consumer] Stopped", "kafkajs", SAID_CLOSED, NULL},
    {"Consumer has joined the group", "kafkajs", SAID_JOINED,
     "joined(?:.*memberAssignment\"?: ?(?<p>{[^}]*}))?"},
    {"The coordinator is not aware of this member", "kafkajs", SAID_UNKNOWN_MEMBER, NULL},
    {"The group is rebalancing", "kafkajs", SAID_BYSTANDER, NULL},
    {"not the correct coordinator", "kafkajs", SAID_NO_COORDINATOR, NULL},
    /* kafka-python, whose other lines are Java's. */
    {"Heartbeat poll expired", "kafka-python", SAID_POLL_TIMEOUT, NULL},
    {"Heartbeat session expired", "kafka-python", SAID_NO_HEARTBEAT, NULL},
    /* sarama. */
    {"Initializing new client", "sarama", SAID_STARTED, NULL},
    {" has been fenced", "sarama", SAID_FENCED, "group instance id"},
    {"not known in the current generation", "sarama", SAID_UNKNOWN_MEMBER, NULL},
    {"A rebalance for the group is in progress", "sarama", SAID_BYSTANDER, NULL},
    {"heartbeat loop stopped", "sarama", SAID_REJOINING, NULL},
    {"added subscription to", "sarama", SAID_JOINED, "subscription to (?<p>\\S+)"},
    {"Closing Client", "sarama", SAID_CLOSED, NULL},
    {"requesting coordinator for", "sarama", SAID_GROUP_NAME,
     "coordinator for (?:consumergroup )?(?<g>\\S+) from"},
};

/* An anchor is so long that, wherever it lies, one of its first STRIDE words of eight bytes starts
 * at a multiple of STRIDE. Only those places need be looked at, which is why this keeps up with
 * grep. */
enum {
    STRIDE = 6,
    SHORTEST_ANCHOR = sizeof(uint64_t) + STRIDE - 1,
    SLOT_BITS = 15,
    WORDS = G_N_ELEMENTS(PHRASES) * STRIDE,
};

typedef struct {
    /* Each is 0, or 1 + the number of a word: its phrase times STRIDE, plus its place in the
     * anchor. */
    uint16_t first[1 << SLOT_BITS];
    uint16_t next[WORDS];
    GRegex *patterns[G_N_ELEMENTS(PHRASES)];
} PhraseIndex;

static inline size_t slot_of(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
}

static PhraseIndex *phrase_index(void)
{
    static PhraseIndex index;
    static bool is_made;
    for (size_t word = 0; !is_made && word < WORDS; word++) {
        const char *anchor = PHRASES[word / STRIDE].anchor;
        g_assert(strlen(anchor) >= SHORTEST_ANCHOR);
        uint16_t *first = &index.first[slot_of(anchor + word % STRIDE)];
        index.next[word] = *first;
        *first = (uint16_t)(word + 1);
    }
    is_made = true;
    return &index;
}

const char *phrase_find(const char *bytes, const char *end)
{
    const PhraseIndex *index = phrase_index();
    for (const char *at = bytes; end - at >= (ptrdiff_t)sizeof(uint64_t); at += STRIDE) {
        for (size_t word = index->first[slot_of(at)]; word > 0; word = index->next[word - 1]) {
            const char *anchor = PHRASES[(word - 1) / STRIDE].anchor;
            ptrdiff_t before = (ptrdiff_t)((word - 1) % STRIDE);
            if (at - bytes >= before && strncmp(at - before, anchor, strlen(anchor)) == 0) {
                return at - before;
            }
        }
    }
    return NULL;
}

const Phrase *phrase_of_line(const char *line, const Phrase *after, GMatchInfo **match)
{
    GRegex **patterns = phrase_index()->patterns;
    for (size_t i = after ? (size_t)(after - PHRASES) + 1 : 0; i < G_N_ELEMENTS(PHRASES); i++) {
        const Phrase *phrase = &PHRASES[i];
        if (!strstr(line, phrase->anchor)) {
            continue;
        }
        if (phrase->pattern && !patterns[i]) {
            patterns[i] = g_regex_new(phrase->pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        }
        if (!phrase->pattern || g_regex_match(patterns[i], line, 0, match)) {
            return phrase;
        }
        g_clear_pointer(match, g_match_info_unref);
    }
    return NULL;
}
