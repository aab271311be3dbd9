/* What is known of each Kafka client; see docs/clients.md. */
#ifndef PROTOCOL_CLIENTS_H
#define PROTOCOL_CLIENTS_H

#include <assignbench/assignor.h>

enum {
    MAX_CLIENT_ASSIGNORS = 4,
    MAX_CLIENT_DEFAULTS = 5,
};

/* One of the classic protocol's assignors, as a client implements it. */
typedef struct {
    const char *name;
    const char *spelling; /* In the client's own configuration. */
    unsigned traits;
    /* Whether the built-in of this name chooses the same owners, as bench/check-stand-ins shows. */
    bool same_owners;
    bool ignores_instances; /* With same_owners: it orders static members by member id too. */
    void (*variant)(AbCall *call, void *context); /* If set, it runs in that built-in's place. */
} ClientAssignor;

/* A default that is not the Java client's, under the Java client's key. */
typedef struct {
    const char *key;
    double value;
} ClientDefault;

/* Whose way of stepping through a rebalance the clock gives a client. */
typedef enum {
    STEPS_UNKNOWN, /* Not modelled; it gets the Java client's. */
    STEPS_AS_JAVA,
    STEPS_AS_LIBRDKAFKA,
    STEPS_AS_SARAMA,
    STEPS_AS_FRANZ_GO,
} Stepping;

typedef struct {
    const char *name;       /* As `client:` spells it. */
    const char *adapter;    /* Its folder in bench/. */
    const char *toolchain;  /* What building that adapter needs. */
    const char *id_pattern; /* A regular expression for its default client.id. */

    /* Both lists end with a NULL name or key. Java's are empty: its assignors are the built-ins. */
    ClientAssignor assignors[MAX_CLIENT_ASSIGNORS + 1];
    ClientDefault defaults[MAX_CLIENT_DEFAULTS + 1];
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
    const char *select_static; /* The one that gives a member its instance id, or NULL. */

    Stepping stepping;
    bool checked_on_broker; /* Its steps on the clock; see bench/RESULTS.md. */
    bool has_static_members;
    bool has_max_poll_records;
    /* Without it, a slow member leaves only when a rebalance times out waiting for it, and the
     * default under max.poll.interval.ms is that timeout. */
    bool has_max_poll_interval;
    bool refuses_mixed_lists; /* Of eager and cooperative assignors. */
} Client;

/* Java comes first, and a NULL name ends the table. */
extern const Client CLIENTS[];

#define JAVA_CLIENT (&CLIENTS[0])

/* Kafka Connect runs the Java client, but commits by itself, every offset.flush.interval.ms. */
#define CONNECT_COMMIT_INTERVAL_S 60

/* These return NULL if there is no such client. The second takes a client.id, or a classic member
 * id, which starts with one. */
const Client *client_named(const char *name);
const Client *client_of_id(const char *id);

/* NULL if the client lacks it. */
const ClientAssignor *client_assignor_named(const Client *client, const char *name);

#endif
