/* A record's way through a consumer: fetched, polled, finished with its batch, and committed. */
#ifndef SIM_CLOCK_CLIENT_OFFSETS_H
#define SIM_CLOCK_CLIENT_OFFSETS_H

#include "sim/clock/client/consumer.h"

/* Fetches what had been produced by `time`, and moves up to so many records into the batch. */
void offsets_poll_at(World *world, Consumer *consumer, double time, double records);
/* A poll, by the client's way of fetching. Returns how many records it takes. */
double offsets_poll(World *world, Consumer *consumer);
/* The batch in hand is done. */
void offsets_finish(World *world, Consumer *consumer);
/* A batch is about to begin. This notes how long its oldest records have waited, and passes over
 * those that retention has deleted. */
void offsets_meet_oldest(World *world, Consumer *consumer);

void offsets_commit(World *world, Consumer *consumer);

/* The partition changes hands, and its next owner starts from the last commit. `finishes` says
 * that the old owner goes on to finish its batch. */
void offsets_release(World *world, Partition *partition, bool finishes);

#endif
