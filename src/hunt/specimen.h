/* A request as a list of facts. Leaving any of them out gives a smaller request, so one rule
 * shrinks members, partitions, claims and racks alike. */
#ifndef HUNT_SPECIMEN_H
#define HUNT_SPECIMEN_H

#include "protocol/request.h"

/* Each names the fields of a Fact that it uses. Those that carry most of the others come first. */
typedef enum {
    FACT_MEMBER,       /* member, text */
    FACT_TOPIC,        /* topic, text */
    FACT_PARTITION,    /* topic, partition, load; a topic's are numbered in the order of these */
    FACT_CLAIM,        /* member, partition, generation */
    FACT_SUBSCRIPTION, /* member, topic */
    FACT_REPLICA,      /* partition, text */
    FACT_RACK,         /* member, text */
    FACT_INSTANCE,     /* member, text */
    FACT_GENERATION,   /* member, generation; it overrules the generation of the member's claims */
    FACT_KIND_COUNT,
} FactKind;

/* The three keys are small numbers. A partition's key is unique across topics. */
typedef struct {
    FactKind kind;
    int32_t member;
    int32_t topic;
    int32_t partition;
    int32_t generation;
    const char *text; /* Interned. */
    double load;
} Fact;

#define facts_add(facts, ...) g_array_append_vals(facts, &(Fact){__VA_ARGS__}, 1)
#define fact_at(facts, i) (&g_array_index(facts, Fact, i))

GArray *facts_new(void);

/* The keys are the group's own indexes. */
GArray *facts_of_group(const AbGroup *group);

/* It never changes, and is shared by counting references. */
typedef struct {
    const AbGroup *group;
    GArray *facts; /* facts_of_group(group). */
    Request *request;
} Specimen;

/* Ignores facts about a member, topic or partition that is not there, and topics that have no
 * partitions. NULL if that leaves no member or no topic, or claims that the protocol forbids. */
Specimen *specimen_new(const GArray *facts);

/* Takes over the request. */
Specimen *specimen_of_request(Request *request);

/* The group in the next generation, each member claiming what `owner` gave it. */
Specimen *specimen_after(const Specimen *specimen, const int32_t *owner);

/* The group with one member under a new id, in the same place and with the same settings. NULL if
 * the id is taken. */
Specimen *specimen_replacing(const Specimen *specimen, int32_t member, const char *id,
                             bool keeps_claims);

Specimen *specimen_ref(const Specimen *specimen);
void specimen_unref(Specimen *specimen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Specimen, specimen_unref)

/* Its members, topics and partitions, weighted by how much each adds to a unit test. */
int32_t specimen_bulk(const Specimen *specimen);

/* Negative if `a` makes the better example, and 0 if they are as good. */
int specimen_compare(const Specimen *a, const Specimen *b);

#endif
