/* Running a config's grid into the rows of runs.csv. */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "results/row_log.h"
#include "sweep/options.h"

/* Adds the rows that the log still lacks, in order, and counts all those with each status. The
 * census is the shard's. If an event ends in churn, churn.csv is written beside the log. */
bool sweep_run(const Config *config, const Census *census, const SweepOptions *options,
               RowLog *rows, int64_t counts[RUN_STATUS_COUNT], GError **error);

#endif
