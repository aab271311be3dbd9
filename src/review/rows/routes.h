/* The ways to migrate that a sweep tried. A route is the `switch:` deploys of one event. */
#ifndef REVIEW_ROWS_ROUTES_H
#define REVIEW_ROWS_ROUTES_H

#include "results/cell_table.h"
#include "sim/events/event.h"

typedef struct {
    const char *assignor; /* What the members list once it is done. Interned. */
    bool is_static;
    const Cell *cell; /* The one that measures it, or NULL: only an event's last part is timed. */
} RouteDeploy;

typedef struct {
    const char *name; /* "switch:a then switch:b". Interned. */
    const Cell *cell;
    int switch_count; /* Those that change nothing are counted too. */
    Phase switches[MAX_PHASES];
    int deploy_count;
    RouteDeploy deploys[MAX_PHASES];
} Route;

static inline const RouteDeploy *route_end(const Route *route)
{
    return &route->deploys[route->deploy_count - 1];
}

/* The Routes among one setup's cells. One that changes nothing is left out, and so is one that is
 * only the start of a longer one. */
GArray *routes_find(const CellTable *table, const GPtrArray *cells);

/* The pause of all its deploys together; NaN unless each was timed. */
double route_pause_s(const Route *route);

/* The cell that shows an everyday event once the migration is over, or NULL. `today` is that
 * event's cell among the setup's `cells`. */
const Cell *route_afterwards(const CellTable *table, const Route *route, const GPtrArray *cells,
                             const Cell *today);

#endif
