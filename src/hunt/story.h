/* The life of one random group: it forms, and then members, topics and partitions change. */
#ifndef HUNT_STORY_H
#define HUNT_STORY_H

#include <gsl/gsl_rng.h>

#include "hunt/specimen.h"

/* What a story may have, beyond dynamic members that all read something. */
typedef enum {
    TWIST_STATIC = 1 << 0,
    TWIST_RACKS = 1 << 1,
    TWIST_MIXED = 1 << 2,   /* Subscriptions that differ. */
    TWIST_EMPTY = 1 << 3,   /* Subscriptions to nothing. */
    TWIST_STALE = 1 << 4,   /* Claims from a generation that has passed, or from none. */
    TWIST_PARTIAL = 1 << 5, /* Instance ids or racks that only some members or partitions have. */
    TWIST_LARGE = 1 << 6,   /* Dozens of members, and hundreds of partitions. */
    ALL_TWISTS = (1 << 7) - 1,
    TWIST_LOADS = 1 << 7, /* Only for an assignor that wants them. */
} Twist;

/* Returns the group once it has settled, or NULL to end the story. */
typedef Specimen *StoryRebalance(const Specimen *specimen, void *data);

/* With TWIST_LARGE the group is sure to be large. Other twists are only allowed. */
void story_play(gsl_rng *stream, unsigned twists, StoryRebalance *rebalance, void *data);

/* Whether the group has no twist but these, whatever its size. */
bool story_could_tell(const Specimen *specimen, unsigned twists);

#endif
