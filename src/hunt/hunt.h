/* Searching for the smallest requests on which an assignor goes wrong; see docs/external.md. */
#ifndef HUNT_HUNT_H
#define HUNT_HUNT_H

#include "answer/finding.h"
#include "hunt/examine.h"

typedef struct {
    Subject subject;
    Subject rival;
    const GPtrArray *given; /* Specimens to examine in place of random groups, or NULL. */
    unsigned twists;
    unsigned required; /* The SYMPTOM_BITs of the properties whose lack is a fault. */
    uint64_t seed;
    int64_t max_groups;
    int64_t search_ns;
    int64_t timeout_ns;
} HuntPlan;

typedef struct {
    /* One Finding for each Symptom, faults first. Their ids are unique, and name their files. */
    GPtrArray *findings;
    GPtrArray *symptoms;
    GArray *absent; /* The FindingIds of the faults that were looked for, and not found. */
    int faults;     /* Differences included. */
    int64_t groups;
    int64_t requests;
    double seconds;
    bool unrepeatable;
} Hunt;

/* NULL, with FAULT_UNFINISHED, if a program does not start or refuses every request. */
Hunt *hunt_run(const HuntPlan *plan, GError **error);
void hunt_free(Hunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hunt, hunt_free)

#endif
