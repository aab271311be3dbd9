/* The workers, and all that a source of steps can do to them. A source, such as deploy.c, may act
 * on any worker at any time. It counts itself in the world's `busy_sources` while it has steps
 * left. */
#ifndef SIM_CLOCK_FLEET_H
#define SIM_CLOCK_FLEET_H

#include "sim/clock/world/world.h"

typedef void WorkerWatcher(World *world, int32_t worker, void *data);

/* Seats a worker for each int32_t role, and resumes those that are in the roster. */
void fleet_open(World *world, const GArray *roles);
void fleet_close(World *world);

/* A source calls this before each step, so that what follows is not taken for a storm. */
void fleet_note_step(World *world);

/* Raises peak_utilisation to that of the busiest consumer, by what it holds now. */
void fleet_note_load(World *world);

/* Brings every partition's offsets up to date, for a source that reads them. */
void fleet_review(World *world);
/* Sets the records per second into each partition, from now on. */
void fleet_set_rates(World *world, const double *rates);

/* How long the members take to notice new partitions, or a new topic. It may be for ever. */
double fleet_time_to_notice(World *world, bool new_topic);
/* Whether a change in the racks of a partition's replicas makes the group rebalance. */
bool fleet_watches_racks(const World *world);

/* Each `life` of a worker gives its members other ids. A running worker is left alone. */
void fleet_start(World *world, int32_t worker, int64_t life);
/* As Kubernetes does: preStop, SIGTERM, and a kill once the grace is over. `closed` may be NULL,
 * and is called when all of the worker's consumers have gone. */
void fleet_stop(World *world, int32_t worker, WorkerWatcher *closed, void *data);
/* Whether it has been told to stop since it last started. */
bool fleet_is_stopped(const World *world, int32_t worker);
void fleet_crash(World *world, int32_t worker);
/* The next batch of its first consumer takes this long. */
void fleet_stall(World *world, int32_t worker, double seconds);
/* No batch begins for this long. The consumers go on polling, as if their partitions were paused.
 */
void fleet_begin_outage(World *world, double seconds);

#endif
