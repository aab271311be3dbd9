/* What a sweep or another command costs, as GNU time sees it. */
#ifndef SPEED_SWEEP_COST_H
#define SPEED_SWEEP_COST_H

#include "parts.h"

typedef struct {
    double seconds;
    double megabytes; /* Peak resident memory. */
} SweepCost;

/* Runs a command, split as a shell would, which must succeed. */
SweepCost command_cost(const char *command, ...) G_GNUC_PRINTF(1, 2);

/* Runs a config, given as text. `flags` are split as a shell would. Every run must end `ok`. */
SweepCost sweep_cost(const Bench *bench, const char *flags, const char *config, ...)
    G_GNUC_PRINTF(3, 4);

#endif
