/* A search goes by loads alone. This puts its choice on the clock, and mends it if it fails there.
 */
#ifndef SIZING_FINALIST_H
#define SIZING_FINALIST_H

#include "sizing/search.h"

/* The option with the figures of trial_judge(), or else the nearest to it that holds. If there is
 * none, it has no pods, unless it misses only the delay target. */
Option finalist_confirm(Search *search, Option option, SearchLimits limits);

#endif
