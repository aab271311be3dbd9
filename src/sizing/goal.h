/* What a deployment must meet, and how one run is held against it. A load is the share of what a
 * member can process that it receives, so 1 fills it. */
#ifndef SIZING_GOAL_H
#define SIZING_GOAL_H

#include "sim/events/outcome.h"

/* A smaller fall in load, as a share of it, is within the noise of a percentile over seeds. */
#define LEAST_REAL_DROP 0.02

/* Against a real broker, the largest error in a pause, as a share of it. */
#define CLOCK_PAUSE_ERROR 0.25
/* Seconds per partition, below which a difference is lost in the timing of requests. */
#define CLOCK_PAUSE_FLOOR_S 0.5

typedef struct {
    double load;    /* The most for the busiest member, whenever the group has settled. */
    double delay_s; /* The longest that a record may wait to be polled; 0 for no limit. */
    double p99_s;   /* The limit of p99_delay_s at rest, or 0. */
} Goal;

/* This allows for rounding, so that a load of exactly the limit is within it. */
bool load_is_within(double load, double limit);

/* True if the group is within the goal once it has settled, and is never overloaded on the way. */
bool goal_allows_loads(Goal goal, double settled, double peak);

/* False for an endless wait, even if the goal sets no limit. */
bool goal_allows_delay(Goal goal, double delay_s);

/* Whether the average partition's pause is shorter than another by more than the clock's error. */
bool pause_is_clearly_less(double pause_s, double other_s);

/* The busiest member's load in one run. It is infinite where traffic goes unread. */
typedef struct {
    double at_rest; /* 0 if the run failed. */
    double after;   /* Infinite if the run failed. */
    double peak;    /* 0 unless `after` is finite. */
} SeedLoad;

/* The arguments are the run's figures of those names, and any of them may be NaN. */
SeedLoad seed_load(RunStatus status, double rest_utilisation, double utilisation,
                   double peak_utilisation, double unread);

#endif
