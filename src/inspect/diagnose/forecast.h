/* What a setup would do for one set of a real group. It adds what a config cannot say: who holds
 * each partition today, how much waits there, and that most members are slower than the fastest. */
#ifndef INSPECT_DIAGNOSE_FORECAST_H
#define INSPECT_DIAGNOSE_FORECAST_H

#include "inspect/diagnose/examination.h"
#include "sizing/search.h"

/* The loads are infinite if the assignor gave no answer. */
typedef struct {
    double load;          /* The busiest member's, as a share of the config's throughput. */
    double rate;          /* The records/s that this member receives. */
    double ordinary_load; /* The busiest member's, if it is no faster than an ordinary one. */
    double clear_seconds; /* Until the last backlog is gone; infinite if one stays. */
} Forecast;

/* The search must be at rest, on a shape that has the set's topics. For a sticky assignor, this is
 * the worse of starting afresh and starting from today's owners. */
Forecast forecast_setup(const Examination *exam, const Search *search, const Setup *setup);

#endif
