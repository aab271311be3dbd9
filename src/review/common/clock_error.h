/* How far the clock can be trusted. The figures are those of bench/RESULTS.md. */
#ifndef REVIEW_COMMON_CLOCK_ERROR_H
#define REVIEW_COMMON_CLOCK_ERROR_H

#include "answer/finding.h"
#include "results/cell_table.h"
#include "results/manifest.h"
#include "sizing/goal.h"

#define CLOCK_MOST_MEMBERS_CHECKED 48

/* Seconds for which the average partition went unread. */
double cell_pause_s(const Cell *cell);

/* Appends sentences on that error, and on which clients were checked on a broker. */
void clock_error_add_assumptions(GPtrArray *assumptions, const Manifest *manifest);

/* Adds the finding "client-not-checked" where it applies. */
void clock_error_add_finding(GPtrArray *findings, const Client *client);

#endif
