#include "review/rows/routes.h"

#include <math.h>

#include "review/common/clock_error.h"
#include "sim/events/event_name.h"

static const Cell *cell_of_event(const CellTable *table, const GPtrArray *cells, const char *name)
{
    for (guint i = 0; i < cells->len; i++) {
        if (g_str_equal(cell_key(table, cells->pdata[i], KEY_EVENT), name)) {
            return cells->pdata[i];
        }
    }
    return NULL;
}

/* False unless the cell's event ends in a switch, and some switch in it changes something. */
static bool read_route(const CellTable *table, const GPtrArray *cells, const Cell *cell,
                       Route *route)
{
    const Event *event = cell_event(table, cell);
    if (!event_ends_in(event, EVENT_SWITCH)) {
        return false;
    }
    RouteDeploy state = {cell_key(table, cell, KEY_ASSIGNOR),
                         g_str_equal(cell_key(table, cell, KEY_MEMBERSHIP), "static"), NULL};
    *route = (Route){.cell = cell};
    for (const Phase *phase = event->phases; phase < event->phases + event->phase_count; phase++) {
        if (phase->kind != EVENT_SWITCH) {
            continue;
        }
        route->switches[route->switch_count] = *phase;
        route->switches[route->switch_count++].during = false;
        route->name = event_name_of(route->switches, route->switch_count);
        if (phase->list ? phase->list != state.assignor : !state.is_static) {
            state = (RouteDeploy){phase->list ? phase->list : state.assignor,
                                  state.is_static || phase->to_static,
                                  cell_of_event(table, cells, route->name)};
            route->deploys[route->deploy_count++] = state;
        }
    }
    if (route->deploy_count == 0) {
        return false;
    }
    /* Beside the plain route, one with a mishap in it is left to the findings. */
    const Cell *plain = cell_of_event(table, cells, route->name);
    route->cell = plain ? plain : cell;
    route->deploys[route->deploy_count - 1].cell =
        route_end(route)->cell ? route_end(route)->cell : route->cell;
    return true;
}

/* True if the route is only the start of another, or repeats an earlier one. */
static bool is_needless(const GArray *routes, guint index)
{
    const Route *route = &g_array_index(routes, Route, index);
    bool needless = false;
    for (guint i = 0; i < routes->len; i++) {
        const Route *other = &g_array_index(routes, Route, i);
        bool starts_alike = other->switch_count >= route->switch_count &&
                            event_name_of(other->switches, route->switch_count) == route->name;
        needless |= starts_alike && (other->switch_count > route->switch_count || i < index);
    }
    return needless;
}

GArray *routes_find(const CellTable *table, const GPtrArray *cells)
{
    GArray *routes = g_array_new(FALSE, FALSE, sizeof(Route));
    for (guint i = 0; i < cells->len; i++) {
        Route route;
        if (read_route(table, cells, cells->pdata[i], &route)) {
            g_array_append_val(routes, route);
        }
    }
    for (guint i = routes->len; i-- > 0;) {
        if (is_needless(routes, i)) {
            g_array_remove_index(routes, i);
        }
    }
    return routes;
}

double route_pause_s(const Route *route)
{
    double total = 0;
    for (int i = 0; i < route->deploy_count; i++) {
        total += route->deploys[i].cell ? cell_pause_s(route->deploys[i].cell) : NAN;
    }
    return total;
}

static const Cell *peer_with(const CellTable *table, const Cell *cell, Key key, const char *value)
{
    guint level = 0;
    return cell && g_ptr_array_find_with_equal_func(table->levels[key], value, g_str_equal, &level)
               ? cell_table_peer(table, cell, key, level)
               : NULL;
}

const Cell *route_afterwards(const CellTable *table, const Route *route, const GPtrArray *cells,
                             const Cell *today)
{
    g_autofree char *name =
        g_strconcat(route->name, " then ", cell_key(table, today, KEY_EVENT), NULL);
    const Cell *sequel = cell_of_event(table, cells, name);
    const RouteDeploy *end = route_end(route);
    return sequel ? sequel
                  : peer_with(table, peer_with(table, today, KEY_ASSIGNOR, end->assignor),
                              KEY_MEMBERSHIP, end->is_static ? "static" : "dynamic");
}
