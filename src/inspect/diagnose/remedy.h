/* Remedies for a set of members that is overloaded. They come from the search that `run` uses, at
 * rest, on the config that inspect would write. Each function appends to the cause's remedy and
 * facts, and needs every topic of the set to have a limit. */
#ifndef INSPECT_DIAGNOSE_REMEDY_H
#define INSPECT_DIAGNOSE_REMEDY_H

#include "inspect/diagnose/examination.h"
#include "io/words.h"

/* Gives the smallest change that would stop the lag now, and then the plan that has headroom. */
void advise_on_overload(const Examination *exam, Finding *cause);

/* Records and returns how many times as fast today's members must be to keep up. */
Amount speed_up_to_keep_up(const Examination *exam, Finding *cause);

/* Gives the members that would at least halve the `seconds` that a backlog takes to clear. */
void advise_faster_drain(const Examination *exam, double seconds, Finding *cause);

#endif
