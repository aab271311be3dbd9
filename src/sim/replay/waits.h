/* How long records wait to be polled. A partition is a queue, so the wait at any time is the age of
 * the record just beyond the consumer's position. */
#ifndef SIM_REPLAY_WAITS_H
#define SIM_REPLAY_WAITS_H

#include "sim/replay/day_log.h"
#include "sim/replay/replay_traffic.h"

/* Records are a fluid, and less than this of it is not a record that waits. */
#define ONE_RECORD 1.001

typedef struct Waits Waits;

/* Offsets count from 0 at time 0. `target` is 0 for none, and `log` may be NULL. */
Waits *waits_new(const ReplayTraffic *traffic, double target, DayLog *log);
void waits_free(Waits *waits);

/* The partition's position stood still from its last move until `begin`, and then went evenly to
 * this offset, which it reached at `end`. Returns how many records were polled for the first time.
 */
double waits_note(Waits *waits, int32_t partition, double begin, double end, double position);

/* The longest wait so far, and the time at which it ended. */
double waits_longest(const Waits *waits);
double waits_longest_at(const Waits *waits);

/* The time for which some record, in any partition, had waited longer than the target. */
double waits_seconds_over(Waits *waits);

#endif
