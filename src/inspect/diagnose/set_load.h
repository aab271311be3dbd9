/* The work that one set of members receives today. A load is in ordinary members: 1 fills one. */
#ifndef INSPECT_DIAGNOSE_SET_LOAD_H
#define INSPECT_DIAGNOSE_SET_LOAD_H

#include "inspect/diagnose/examination.h"

typedef struct {
    int32_t members;
    double total;
    double busiest; /* That of the busiest member, with the partitions that it holds today. */
    /* False if the backlog is all on minor topics, whose records may cost anything. */
    bool knows_cost_of_backlog;
} SetLoad;

/* For both of these, every topic of the set must have a limit. */
SetLoad set_load_measure(const Examination *exam);

/* The busiest member's load if today's members took the partitions heaviest first. */
double set_load_if_packed(const Examination *exam);

#endif
