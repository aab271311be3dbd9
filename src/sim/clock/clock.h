/* The clocked driver: plays a script as consumers and a coordinator would live it
 * (docs/deploys.md).
 */
#ifndef SIM_CLOCK_CLOCK_H
#define SIM_CLOCK_CLOCK_H

#include "sim/clock/world/world.h"

/* Starts from a settled roster whose scenario has settings, and runs until the group has settled
 * again and caught up. A failure leaves the roster unusable. */
Outcome clock_play(Roster *roster, const Play *play);

#endif
