/* What the traffic asks of a group's members, of its workers and of the links between racks. */
#ifndef SIM_EVENTS_LOAD_H
#define SIM_EVENTS_LOAD_H

#include "sim/events/outcome.h"
#include "sim/events/roster.h"

/* Sets the outcome's figures about load, and raises its peak_utilisation to the present one. */
void load_measure(const Roster *roster, Outcome *outcome);

/* The busiest member's utilisation; NaN without traffic and throughput. */
double load_utilisation(const Roster *roster);

/* For a group that has just formed. */
RestLoad load_at_rest(const Roster *roster, bool wants_p99);

#endif
