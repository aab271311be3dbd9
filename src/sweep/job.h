/* What one thread of a sweep keeps from run to run. */
#ifndef SWEEP_JOB_H
#define SWEEP_JOB_H

#include "sweep/batch.h"
#include "sweep/options.h"
#include "sweep/timeouts.h"

typedef struct Job Job;

/* Jobs are numbered from 0. */
Job *job_new(int number, const Config *config, const SweepOptions *options, Timeouts *timeouts);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Fills in the batch's outcomes for one seed. A step of churn that was not reached is RUN_SKIPPED.
 */
void job_run_seed(Job *job, const Batch *batch, int64_t seed);

#endif
