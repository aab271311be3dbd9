/* Looks for the smallest change that ends a storm: an event that evicts members, never settles, or
 * leaves the average partition unread for long. */
#ifndef SIZING_STORM_SEARCH_H
#define SIZING_STORM_SEARCH_H

#include "sizing/storm_levers.h"

#define LONG_PAUSE_S 30

/* One deployment, and how it fares in each of the search's events. */
typedef struct {
    Levers levers;
    Setup setup;
    GArray *results; /* PauseResults. */
} StormOption;

typedef struct {
    LeverBoard board;
    GArray *events; /* The config's that befall a running group, worst first. */
    StormOption today;
    StormOption fix; /* It has no results if nothing that was tried is clearly better. */
    bool fix_ends_it;
    bool cut_short;
} StormSearch;

bool pause_is_storm(const PauseResult *result);

/* The config's events that befall a running group of that setup, other than a migration. */
GArray *everyday_events(const Search *search, const Setup *setup);

/* On as many of the fresh seeds as a finalist can afford. */
PauseResult pause_judge(const Search *search, const Setup *setup, const Event *event);

/* NULL if there is no storm, or if the group cannot keep up even at rest. It borrows the search. */
StormSearch *storm_search_run(Search *search, Setup today);
void storm_search_free(StormSearch *storm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StormSearch, storm_search_free)

static inline const PauseResult *storm_result(const StormOption *option, guint event)
{
    return &g_array_index(option->results, PauseResult, event);
}

#endif
