/* How a sweep is run, as opposed to what it runs. */
#ifndef SWEEP_OPTIONS_H
#define SWEEP_OPTIONS_H

#include "config/grid.h"
#include "sweep/failure_log.h"

typedef struct {
    int jobs;
    int64_t timeout_ns;   /* For each call of an assignor. */
    bool careful_timing;  /* See sim/events/leader.h. */
    GPtrArray *externals; /* Each job's Externals; may be NULL if there are only built-ins. */
    FailureLog *failures; /* May be NULL. */
    Shard shard;

} SweepOptions;

static inline Externals *sweep_externals(const SweepOptions *options, int job)
{
    return options->externals ? options->externals->pdata[job] : NULL;
}

#endif
