/* What is known of a built-in assignor beyond the public AbAssignor. */
#ifndef ASSIGNORS_REGISTRY_H
#define ASSIGNORS_REGISTRY_H

#include <assignbench/assignor.h>

/* What an assignor does. Code that treats assignors differently asks for these, never for names. */
typedef enum {
    /* One member gets the same partition number of every topic, so the hot ones stack up. */
    TRAIT_COPARTITIONS = 1 << 0,
    TRAIT_SPREADS_TOPICS = 1 << 1, /* Members' shares of each topic are within one. */
    TRAIT_EVENS_TOTALS = 1 << 2,   /* Members' totals are within one, if all subscribe alike. */
    TRAIT_KEEPS_CLAIMS = 1 << 3,   /* Partitions stay with their owners where balance allows. */
    TRAIT_USES_RACKS = 1 << 4,
    TRAIT_READS_TARGET = 1 << 5,  /* Its claims are the previous target, so they cannot overlap. */
    TRAIT_YARDSTICK = 1 << 6,     /* It only measures the others. Nobody can deploy it. */
    TRAIT_WANTS_LOADS = 1 << 7,   /* It shares out work, not partitions. */
    TRAIT_ASSIGNS_TASKS = 1 << 8, /* It is for Kafka Streams, and no plain consumer can use it. */
} Trait;

/* The order of members that an assignor takes from the AbGroup, if it is there. */
typedef enum {
    KEPT_NO_ORDER,
    KEPT_HASH_ORDER,
    KEPT_RANK_ORDER,
} KeptOrder;

typedef struct {
    AbAssignor assignor;
    unsigned traits;
    KeptOrder kept_order;
    /* The class in this project's Java plug-in, for one that a team must add to its client. */
    const char *plug_in_class;
    const char *colour; /* On charts, as "#RRGGBB". NULL takes a spare one. */
} BuiltIn;

/* As ab_assignors(), without the one that is for Kafka Streams. */
const AbAssignor *const *ab_consumer_assignors(void);

/* NULL for an assignor that is not one of ab_assignors(). */
const BuiltIn *ab_built_in(const AbAssignor *assignor);

/* range, with the one rule about racks in which librdkafka's differs from Java's. */
void ab_range_of_librdkafka(AbCall *call, void *context);

/* The yardstick that `moved_min` comes from. */
extern const BuiltIn AB_OPTIMAL;

#endif
