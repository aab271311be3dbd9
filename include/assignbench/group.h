/* A consumer group as an assignor sees it: flat arrays and dense integer ids.
 *
 * A group only borrows its arrays, so it can be written as a literal or laid over the caller's own
 * storage. An assignment is one int32_t per partition: the owner's index, or AB_NOBODY. */
#ifndef ASSIGNBENCH_GROUP_H
#define ASSIGNBENCH_GROUP_H

#include <stdbool.h>
#include <stdint.h>

enum {
    AB_NOBODY = -1,
    AB_NO_RACK = -1,
    AB_NO_GENERATION = -1,
};

enum {
    AB_MAX_MEMBERS = 100000,
    AB_MAX_TOPICS = 100000,
    AB_MAX_PARTITIONS = 10000000,
};

/* Distinct ids in ascending order. */
typedef struct {
    const int32_t *ids;
    int32_t count;
} AbSet;

/* Partitions are numbered through all topics in the order listed. */
typedef struct {
    const char *name;
    int32_t partitions;
    int32_t first; /* The group-wide number of partition 0; see ab_number_partitions(). */
} AbTopic;

typedef struct {
    const char *id;       /* UTF-8, unique in the group. */
    const char *instance; /* group.instance.id, or NULL for a dynamic member. */
    int32_t rack;         /* Index into rack_names, or AB_NO_RACK. */
    int32_t subscription; /* Index into subscriptions. */
    int32_t generation;   /* When it was given what it claims, or AB_NO_GENERATION. */
    /* Members with one positive number are threads of one process; 0 is a process of its own. Only
     * streams-sticky reads it. */
    int32_t process;
} AbMember;

typedef struct {
    int32_t partition;
    int32_t member;
} AbClaim;

typedef struct {
    const AbTopic *topics;
    int32_t topic_count;
    int32_t partition_count;

    /* Sets of topics. Two may be equal, and some may be empty or unused. */
    const AbSet *subscriptions;
    int32_t subscription_count;

    const AbMember *members;
    int32_t member_count;

    const char *const *rack_names;
    int32_t rack_count;
    const AbSet *rack_sets;
    int32_t rack_set_count;
    /* Per partition, the index of the set of racks that hold a replica. NULL when none is known. */
    const int32_t *replicas;

    /* Per partition, the member whose claim has the highest generation, or AB_NOBODY. */
    const int32_t *claimant;
    /* The claims that lost to those, ordered by partition. */
    const AbClaim *losing_claims;
    int32_t losing_claim_count;

    /* Per partition, how much work it is: finite, not negative, and in any one unit. NULL when
     * unknown. Only the weighted assignors read it. */
    const double *loads;

    /* The next three only save work for a caller that keeps it up to date from call to call. Each
     * may be NULL, and none changes an answer. A copy with other members or subscriptions must drop
     * it. */

    /* The members as a coordinator keeps them. Only the broker's two assignors read these. */
    const int32_t *hash_order; /* As a Java HashMap yields their ids, put in as listed here. */
    const int32_t *rank_order; /* Static members by instance id, then the others by id. */
    /* Per subscription, bit t for each topic t, if there are at most 64. It is for judging answers,
     * and no assignor reads it. */
    const uint64_t *topic_bits;

    /* Kafka Streams cuts an application into sub-topologies, each of which reads some of the
     * topics. A task is one partition number of all the topics of a sub-topology. With a count of
     * 0, streams-sticky takes all topics for one sub-topology. */
    int32_t subtopology_count;
    const int32_t *subtopology_of; /* Per topic. */
    const bool *stateful;          /* Per sub-topology: whether its tasks have state stores. */
} AbGroup;

/* Sets each topic's `first` and returns the number of partitions in all. */
int32_t ab_number_partitions(AbTopic *topics, int32_t topic_count);

/* The index of the topic that a partition belongs to. */
int32_t ab_topic_of(const AbGroup *group, int32_t partition);

bool ab_set_contains(AbSet set, int32_t id);

bool ab_subscribes(const AbGroup *group, int32_t member, int32_t topic);

#endif
