/* What is known of each Kafka client; see docs/clients.md. */
#ifndef PROTOCOL_CLIENTS_H
#define PROTOCOL_CLIENTS_H

#include <assignbench/assignor.h>

enum {
    MAX_CLIENT_ASSIGNORS = 4,
    MAX_CLIENT_DEFAULTS = 5,
    MAX_CLIENT_OPTIONS = 6,
};

/* One of the classic protocol's assignors, as a client implements it. */
typedef struct {
    const char *name;
    const char *spelling; /* In the client's own configuration. */
    unsigned traits;
    /* Whether the built-in of this name chooses the same owners, as bench/check-stand-ins shows. */
    bool same_owners;
    bool ignores_instances; /* With same_owners: it orders static members by member id too. */
    bool blocks_kip848;     /* Its assignments carry user data, which a broker will not convert. */
    void (*variant)(AbCall *call, void *context); /* If set, it runs in that built-in's place. */
} ClientAssignor;

/* A default that is not the Java client's, under the Java client's key. */
typedef struct {
    const char *key;
    double value;
} ClientDefault;

/* How a client is given one of the Java client's settings. */
typedef struct {
    const char *key;
    const char *lines; /* Each # stands for the value. */
} ClientOption;

/* How a running group comes to read a topic's new partitions. */
typedef enum {
    GROWTH_NOTICED,
    GROWTH_NOTICED_IF_ASKED, /* Only with its option for metadata.max.age.ms. */
    GROWTH_NEEDS_REBALANCE,
} GrowthNotice;

/* Whose way of stepping through a rebalance the clock gives a client. */
typedef enum {
    STEPS_UNKNOWN, /* Not modelled; it gets the Java client's. */
    STEPS_AS_JAVA,
    STEPS_AS_LIBRDKAFKA,
    STEPS_AS_SARAMA,
    STEPS_AS_FRANZ_GO,
    STEPS_AS_KAFKAJS,
} Stepping;

typedef struct {
    const char *name;       /* As `client:` spells it. */
    const char *adapter;    /* Its folder in bench/. */
    const char *toolchain;  /* What building that adapter needs. */
    const char *id_pattern; /* A regular expression for its default client.id. */

    /* Both lists end with a NULL name or key. Java's are empty: its assignors are the built-ins. */
    ClientAssignor assignors[MAX_CLIENT_ASSIGNORS + 1];
    ClientDefault defaults[MAX_CLIENT_DEFAULTS + 1];
    ClientOption options[MAX_CLIENT_OPTIONS + 1]; /* All that it has, ending in a NULL key. */
    const char *where;             /* Where its lines are pasted: "in the ReaderConfig". */
    const char *default_assignors; /* As a config writes a list. */

    /* The configuration that selects classic assignors is their spellings, joined, between these.
     */
    const char *select_before;
    const char *select_between;
    const char *select_after;
    /* The configuration that selects KIP-848 with the broker's uniform and with its range. Both are
     * NULL if the client cannot speak KIP-848. */
    const char *select_uniform;
    const char *select_server_range;
    /* The code that gives a member its pod's name as an instance id; NULL without static members.
     * No client expands a variable in its properties. */
    const char *select_static;

    Stepping stepping;
    bool checked_on_broker; /* Its steps on the clock; see bench/RESULTS.md. */
    GrowthNotice growth;
    bool session_within_poll_interval; /* It refuses to start with a longer session. */
    /* Without it, a slow member leaves only when a rebalance times out waiting for it, and the
     * default under max.poll.interval.ms is that timeout. */
    bool has_max_poll_interval;
    bool refuses_mixed_lists; /* Of eager and cooperative assignors. */
} Client;

/* Java comes first, and a NULL name ends the table. */
extern const Client CLIENTS[];

#define JAVA_CLIENT (&CLIENTS[0])

#define STREAMS_ASSIGNOR "streams-sticky"

/* Kafka Connect runs the Java client, but commits by itself, every offset.flush.interval.ms. */
#define CONNECT_COMMIT_INTERVAL_S 60

/* These return NULL if there is no such client. The second takes a client.id, or a classic member
 * id, which starts with one. */
const Client *client_named(const char *name);
const Client *client_of_id(const char *id);

/* Whether it has an option for that key of the Java client's. */
bool client_has_option(const Client *client, const char *key);

/* The lines that give such an option a value; NULL if it has none. */
char *client_option_lines(const Client *client, const char *key, const char *value);

/* Whether a running group notices new partitions, with that metadata.max.age.ms in seconds. */
bool client_notices_partitions(const Client *client, double metadata_max_age);

/* NULL if the client lacks it. */
const ClientAssignor *client_assignor_named(const Client *client, const char *name);

#endif
