#include "review/routes.h"

#include <math.h>
#include <string.h>

#include "review/clock_error.h"
#include "sim/events/event_name.h"

#define THEN " then "

bool event_name_switches(const char *name)
{
    return strstr(name, "switch:") != NULL;
}

bool event_name_changes_assignor(const char *name)
{
    return event_name_switches(name) && g_regex_match_simple("switch:(?!static( |$))", name, 0, 0);
}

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
    const Event *event = event_named(cell_key(table, cell, KEY_EVENT));
    if (!event_has(event, EVENT_SWITCH)) {
        return false;
    }
    RouteDeploy state = {cell_key(table, cell, KEY_ASSIGNOR),
                         g_str_equal(cell_key(table, cell, KEY_MEMBERSHIP), "static"), NULL};
    g_autoptr(GString) name = g_string_new(NULL);
    *route = (Route){.cell = cell};
    for (const Phase *phase = event->phases; phase < event->phases + event->phase_count; phase++) {
        if (phase->kind != EVENT_SWITCH) {
            continue;
        }
        say(name, "%sswitch:%s", name->len ? THEN : "", phase->list ? phase->list : "static");
        if (phase->list ? phase->list != state.assignor : !state.is_static) {
            state = (RouteDeploy){phase->list ? phase->list : state.assignor,
                                  state.is_static || phase->to_static,
                                  cell_of_event(table, cells, name->str)};
            route->deploys[route->deploy_count++] = state;
        }
    }
    if (route->deploy_count == 0 || event->phases[event->phase_count - 1].kind != EVENT_SWITCH) {
        return false;
    }
    /* Beside the plain route, one with a mishap in it is left to the findings. */
    const Cell *plain = cell_of_event(table, cells, name->str);
    route->name = g_intern_string(name->str);
    route->cell = plain ? plain : cell;
    route->deploys[route->deploy_count - 1].cell =
        route_end(route)->cell ? route_end(route)->cell : route->cell;
    return true;
}

static bool is_needless(const GArray *routes, guint index)
{
    const char *name = g_array_index(routes, Route, index).name;
    g_autofree char *start = g_strconcat(name, THEN, NULL);
    bool needless = false;
    for (guint i = 0; i < routes->len; i++) {
        const char *other = g_array_index(routes, Route, i).name;
        needless |= g_str_has_prefix(other, start) || (other == name && i < index);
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
    g_autofree char *name = g_strconcat(route->name, THEN, cell_key(table, today, KEY_EVENT), NULL);
    const Cell *sequel = cell_of_event(table, cells, name);
    const RouteDeploy *end = route_end(route);
    return sequel ? sequel
                  : peer_with(table, peer_with(table, today, KEY_ASSIGNOR, end->assignor),
                              KEY_MEMBERSHIP, end->is_static ? "static" : "dynamic");
}
