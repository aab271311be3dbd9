/* How far the clock can be trusted. The figures are those of bench/RESULTS.md. */
#ifndef REVIEW_COMMON_CLOCK_ERROR_H
#define REVIEW_COMMON_CLOCK_ERROR_H

#include "answer/finding.h"
#include "results/cell_table.h"
#include "results/manifest.h"

/* Against a real broker, the largest error in a pause, as a share of it. */
#define CLOCK_PAUSE_ERROR 0.25
/* Seconds per partition, below which a difference is lost in the timing of requests. */
#define CLOCK_PAUSE_FLOOR_S 0.5
#define CLOCK_MOST_MEMBERS_CHECKED 48

/* Seconds for which the average partition went unread. */
double cell_pause_s(const Cell *cell);

/* Whether one such pause is shorter than another by more than the clock's error. */
bool pause_is_clearly_less(double pause_s, double other_s);

/* Appends sentences on that error, and on which clients were checked on a broker. */
void clock_error_add_assumptions(GPtrArray *assumptions, const Manifest *manifest);

/* Adds the finding "client-not-checked" where it applies. */
void clock_error_add_finding(GPtrArray *findings, const Client *client);

#endif
