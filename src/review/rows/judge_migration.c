/* Which migration to make, and its deploys in order. Of the routes that work, it takes the one
 * after which everyday events pause least, then the one that itself pauses least, then the
 * shortest. */
#include <math.h>

#include "review/common/clock_error.h"
#include "review/common/deploys.h"
#include "review/common/phrases.h"
#include "review/rows/judges.h"
#include "review/rows/routes.h"

enum {
    MAX_ROUTES_SHOWN = 6,
    MAX_ROUTES_NAMED = 3,
};

typedef struct {
    const Review *review;
    const CellTable *table;
    ShapeReview *shape;
    const GPtrArray *cells; /* Of today's setup. */
    RouteDeploy today;
    GArray *routes;
    GPtrArray *everyday; /* Today's cells of the events that have no switch in them. */
} Migration;

typedef double RouteCost(const Migration *migration, const Route *route);

static const Route *route_at(const Migration *migration, guint index)
{
    return &g_array_index(migration->routes, Route, index);
}

/* In one everyday event, after the route, or today if that is NULL. */
static const Cell *everyday_cell(const Migration *migration, const Route *route, guint event)
{
    const Cell *today = migration->everyday->pdata[event];
    return route ? route_afterwards(migration->table, route, migration->cells, today) : today;
}

/* NaN unless the sweep shows them all. */
static double swept_pause(const Migration *migration, const Route *route)
{
    double total = migration->everyday->len > 0 ? 0 : NAN;
    for (guint e = 0; e < migration->everyday->len; e++) {
        const Cell *cell = everyday_cell(migration, route, e);
        total += !cell ? NAN : cell_failure(cell) ? INFINITY : cell_pause_s(cell);
    }
    return total;
}

static double everyday_pause(const Migration *migration, const Route *route)
{
    const RouteDeploy *end = route ? route_end(route) : &migration->today;
    double swept = swept_pause(migration, route);
    return isnan(swept)
               ? deploy_everyday_pause_s(migration->shape->deploy, end->assignor, end->is_static)
               : swept;
}

static double own_pause(G_GNUC_UNUSED const Migration *migration, const Route *route)
{
    return route_pause_s(route);
}

/* Returns false, and drops none, unless the cost of each is known. */
static bool drop_clearly_worse(const Migration *migration, GPtrArray *left, RouteCost *cost)
{
    double least = INFINITY;
    for (guint i = 0; i < left->len; i++) {
        if (isnan(cost(migration, left->pdata[i]))) {
            return false;
        }
        least = fmin(least, cost(migration, left->pdata[i]));
    }
    for (guint i = left->len; i-- > 0;) {
        if (pause_is_clearly_less(least, cost(migration, left->pdata[i]))) {
            g_ptr_array_remove_index(left, i);
        }
    }
    return true;
}

static bool gains_clearly(const Migration *migration, const Route *route)
{
    return pause_is_clearly_less(everyday_pause(migration, route), everyday_pause(migration, NULL));
}

/* A route that clearly gains must not lose a tie to one that does not. */
static void prefer_clear_gains(const Migration *migration, GPtrArray *left)
{
    bool any = false;
    for (guint i = 0; i < left->len; i++) {
        any |= gains_clearly(migration, left->pdata[i]);
    }
    for (guint i = left->len; any && i-- > 0;) {
        if (!gains_clearly(migration, left->pdata[i])) {
            g_ptr_array_remove_index(left, i);
        }
    }
}

static int shortest_first(const void *left, const void *right)
{
    return (*(const Route *const *)left)->deploy_count -
           (*(const Route *const *)right)->deploy_count;
}

/* "uniform", "static members" or "uniform with static members". */
static char *name_goal(const Migration *migration, const Route *route)
{
    const RouteDeploy *end = route_end(route);
    bool gains_ids = end->is_static != migration->today.is_static;
    if (gains_ids && end->assignor == migration->today.assignor) {
        return g_strdup("static members");
    }
    return g_strconcat(words_assignor(end->assignor), gains_ids ? " with static members" : "",
                       NULL);
}

static char *name_route(const Migration *migration, const Route *route)
{
    g_autofree char *goal = name_goal(migration, route);
    return g_strdup_printf("%s in %s", goal, amount_of(route->deploy_count, "deploy").text);
}

static void say_costs(GString *text, const Migration *migration, const Route *route)
{
    say(text, "With %s, ", amount_of(migration->shape->size, migration->table->noun).text);
    bool is_first = true;
    for (int i = 0; i < route->deploy_count; i++) {
        const Cell *cell = route->deploys[i].cell;
        if (cell) {
            g_autofree char *number = g_strdup_printf("deploy %d", i + 1);
            say(text,
                is_first ? "%s leaves the average partition unread for %s" : ", and %s for %s",
                route->deploy_count > 1 ? number : "the deploy",
                amount_duration(cell_pause_s(cell)).text);
            is_first = false;
        }
    }
    say(text, ".");
    if (isnan(swept_pause(migration, route)) && !isnan(everyday_pause(migration, route))) {
        double after = everyday_pause(migration, route);
        double before = everyday_pause(migration, NULL);
        say(text, " Afterwards, the pause in %s is %s; today it is %s.",
            migration->shape->deploy->everyday,
            isinf(after) ? "endless" : amount_duration(after).text,
            isinf(before) ? "endless" : amount_duration(before).text);
        return;
    }
    for (guint e = 0; e < MIN(migration->everyday->len, MAX_MEASURES); e++) {
        const Cell *before = everyday_cell(migration, NULL, e);
        const Cell *after = everyday_cell(migration, route, e);
        if (after) {
            say(text, " Afterwards, %s %s%s; today it %s%s.",
                cell_key(migration->table, before, KEY_EVENT),
                cell_failure(after) ? "fails" : "pauses it for ",
                cell_failure(after) ? "" : amount_duration(cell_pause_s(after)).text,
                cell_failure(before) ? "fails" : "is ",
                cell_failure(before) ? "" : amount_duration(cell_pause_s(before)).text);
        }
    }
}

static void say_failures(GString *text, const Migration *migration)
{
    for (guint i = 0, named = 0; i < migration->routes->len && named < MAX_ROUTES_NAMED; i++) {
        const Route *route = route_at(migration, i);
        const Cell *cell = route->cell;
        if (cell_failure(cell)) {
            g_autofree char *name = name_route(migration, route);
            say(text, "%sMoving from %s to %s fails in %u of %u runs: %s.", text->len ? " " : "",
                words_assignor(migration->today.assignor), name, cell_failed_runs(cell),
                cell_failed_runs(cell) + cell->runs[RUN_OK],
                cell->runs[RUN_INCONSISTENT_PROTOCOL] ? "the group refuses the restarted pods"
                : cell->runs[RUN_UNSETTLED]           ? "the group never settles"
                                                      : cell_failure(cell));
            named++;
        }
    }
}

/* What the verdict could not weigh, and how to let it. */
static void say_gaps(Finding *verdict, const Migration *migration, const Route *route)
{
    const Descriptor *list = descriptor_of(route_end(route)->assignor);
    if (list->protocol == AB_EAGER && list->strategies[0]->protocol != AB_EAGER) {
        say(finding_add_caveat(verdict),
            "The group stays eager until one more deploy lists %s alone.",
            words_assignor(list->strategies[0]->label));
    }
    if (assignor_has(migration->today.assignor, TRAIT_COPARTITIONS) &&
        cell_mean(route->cell, METRIC_COPARTITIONED) < 1) {
        say(finding_add_caveat(verdict),
            "Do not make this move if a consumer joins topics by partition number: %s keeps "
            "such partitions on one member, and %s does not.",
            words_assignor(migration->today.assignor), words_assignor(list->label));
    }
    if (isnan(route_pause_s(route))) {
        say(finding_add_caveat(verdict),
            "Only an event's last deploy is timed. To time the earlier ones, add each "
            "beginning of “%s” to the config's events.",
            route->name);
    }
    if (isnan(everyday_pause(migration, route))) {
        const char *event =
            migration->everyday->len > 0
                ? cell_key(migration->table, migration->everyday->pdata[0], KEY_EVENT)
                : EVENT_TYPES[EVENT_ROLLING_RESTART].name;
        say(finding_add_caveat(verdict),
            "This weighs the deploys, not what they gain. To see that, also sweep the event %s, "
            "alone and after each migration (“… then %s”).",
            event, event);
    }
}

static void say_way_back(const Migration *migration, const RouteDeploy *end)
{
    const Client *client = review_client(migration->review, end->assignor);
    g_autoptr(GArray) steps = steps_new();
    deploys_add_assignor(steps, client, end->assignor, migration->today.assignor);
    if (end->is_static != migration->today.is_static) {
        deploys_add_membership(steps, client, false);
    }
    GString *text = finding_add_caveat(migration->shape->answer->verdict);
    say(text, "To go back:");
    for (guint i = 0; i < steps->len; i++) {
        say(text, " %s", g_array_index(steps, AnswerStep, i).text);
    }
}

static void list_deploys(const Migration *migration, const RouteDeploy *deploys, int count)
{
    ShapeReview *shape = migration->shape;
    const RouteDeploy *from = &migration->today;
    for (const RouteDeploy *to = deploys; to < deploys + count; from = to++) {
        const Client *client = review_client(migration->review, to->assignor);
        if (to->is_static != from->is_static) {
            deploys_add_membership(shape->answer->steps, client, to->is_static);
        }
        deploys_add_assignor(shape->answer->steps, client, from->assignor, to->assignor);
    }
    say_way_back(migration, from);
    finding_set_subject(shape->answer->verdict, SUBJECT_ASSIGNOR, from->assignor);
    finding_set_name(shape->answer->verdict, KEY_NAMES[KEY_MEMBERSHIP],
                     from->is_static ? "static" : "dynamic");
}

static Finding *state_verdict(const Migration *migration, const GPtrArray *left, bool gains_known)
{
    const Route *route = left->pdata[0];
    g_autofree char *name = name_route(migration, route);
    if (gains_known && !gains_clearly(migration, route)) {
        return finding_new(KIND_MIGRATION_GAINS_NOTHING, FINDING_NOTE,
                           "Stay as you are: no migration clearly shortens the pause");
    }
    if (left->len > 1) {
        Finding *verdict =
            finding_new(KIND_MIGRATIONS_TIE, FINDING_NOTE, "No migration is clearly best.");
        g_autofree char *example = g_strconcat("One that works is to ", name, NULL);
        finding_extend_title(verdict, example);
        return verdict;
    }
    return finding_new(KIND_MIGRATE, FINDING_NOTE, "Move from %s to %s",
                       route_end(route)->assignor == migration->today.assignor
                           ? "dynamic"
                           : words_assignor(migration->today.assignor),
                       name);
}

/* `left` has the routes that work. Returns the one to take, or NULL if it is better to stay. */
static const Route *choose(const Migration *migration, GPtrArray *left)
{
    bool gains_known = drop_clearly_worse(migration, left, everyday_pause);
    prefer_clear_gains(migration, left);
    drop_clearly_worse(migration, left, own_pause);
    g_ptr_array_sort(left, shortest_first);
    const Route *route = left->pdata[0];
    Finding *verdict = migration->shape->answer->verdict =
        state_verdict(migration, left, gains_known);
    bool stays = verdict->kind == KIND_MIGRATION_GAINS_NOTHING;
    g_autofree char *name = name_route(migration, route);
    if (stays) {
        say(verdict->evidence, "The best of them is the move to %s. ", name);
    }
    say_costs(verdict->evidence, migration, route);
    g_autoptr(GPtrArray) equals = words_new();
    for (guint i = 1; i < left->len; i++) {
        g_ptr_array_add(equals, name_route(migration, left->pdata[i]));
    }
    if (equals->len > 0) {
        g_autofree char *list = words_list(equals, MAX_ROUTES_NAMED);
        say(verdict->evidence, " It is not clearly better than %s.", list);
    }
    say_failures(verdict->evidence, migration);
    say(verdict->remedy, "%s to %s.", stays ? "Change nothing, or else move" : "Move", name);
    say_gaps(verdict, migration, route);
    list_deploys(migration, route->deploys, route->deploy_count);
    if (stays) {
        AnswerStep *first = &g_array_index(migration->shape->answer->steps, AnswerStep, 0);
        g_autofree char *text = first->text;
        first->text = g_strconcat("Only if you have another reason to move: ", text, NULL);
    }
    finding_set_name(verdict, KEY_NAMES[KEY_EVENT], route->name);
    finding_set_figure(verdict, "deploys", route->deploy_count);
    finding_set_figure(verdict, "migration_pause_s", route_pause_s(route));
    finding_set_figure(verdict, "pause_s", everyday_pause(migration, route));
    finding_set_figure(verdict, "pause_before_s", everyday_pause(migration, NULL));
    return stays ? NULL : route;
}

/* Every route fails. Where one was refused, the client's rules give the way that Kafka allows. */
static void find_other_way(const Migration *migration, const Route *route)
{
    const RouteDeploy *end = route_end(route);
    const char *from = migration->today.assignor;
    const Client *client = review_client(migration->review, end->assignor);
    SwitchWay way = deploys_switch_way(client, from, end->assignor);
    g_autofree char *goal = name_goal(migration, route);
    Finding *verdict = migration->shape->answer->verdict = finding_new(
        KIND_MIGRATION_REFUSED, FINDING_PROBLEM, "As planned, the move to %s fails.", goal);
    finding_extend_title(verdict, way == SWITCH_STOPPED   ? "Stop the whole group for it"
                                  : way == SWITCH_BRIDGED ? "Make it in 2 deploys"
                                                          : "Make it in 1 deploy");
    say_failures(verdict->evidence, migration);
    say(verdict->remedy, "Move to %s by these steps.", goal);
    say(finding_add_caveat(verdict), "This way was not swept. ");
    if (way == SWITCH_STOPPED) {
        say(verdict->caveats, "The event cold-restart times such a stop.%s",
            client->select_uniform && descriptor_of(end->assignor)->protocol != AB_KIP848 &&
                    !descriptor_blocks_kip848(descriptor_of(from))
                ? " A move to KIP-848 needs none: try switch:uniform."
                : "");
    } else if (way == SWITCH_BRIDGED) {
        say(verdict->caveats, "To try it, add the event “switch:%s+%s then switch:%s”.",
            words_assignor(end->assignor), words_assignor(from), words_assignor(end->assignor));
    } else {
        say(verdict->caveats, "To try it, add the event switch:%s.", words_assignor(end->assignor));
    }
    list_deploys(migration, end, 1);
}

/* The route is NULL for today's row. */
static void add_row(const Migration *migration, const Route *route, bool is_choice)
{
    const CellTable *table = migration->table;
    const Cell *any = migration->cells->pdata[0];
    Scorecard *card = &migration->shape->scorecard;
    Alternative row = {
        .name = route ? name_route(migration, route) : cell_setup(table, any),
        .assignor = any->at[KEY_ASSIGNOR],
        .is_today = !route,
        .is_choice = is_choice,
        .figures = {route ? route_pause_s(route) : 0},
    };
    if (route) {
        g_ptr_array_find(table->levels[KEY_ASSIGNOR], route_end(route)->assignor, &row.assignor);
        row.failures[0] = cell_failure(route->cell) ? "fails" : NULL;
    }
    for (guint m = 1; m < card->measures->len; m++) {
        const Cell *cell = row.failures[0] ? NULL : everyday_cell(migration, route, m - 1);
        row.figures[m] = cell ? cell_pause_s(cell) : NAN;
        row.failures[m] = cell && cell_failure(cell) ? "fails" : NULL;
    }
    g_array_append_val(card->alternatives, row);
}

static void fill_scorecard(const Migration *migration, const Route *choice)
{
    Scorecard *card = &migration->shape->scorecard;
    words_add(card->measures, "migration");
    for (guint e = 0; e < MIN(migration->everyday->len, MAX_MEASURES - 1); e++) {
        words_add(card->measures, "%s",
                  cell_key(migration->table, migration->everyday->pdata[e], KEY_EVENT));
    }
    card->events_left_out = migration->everyday->len - (card->measures->len - 1);
    if (migration->everyday->len > 0) {
        g_autofree char *scope = card->scope;
        card->scope = g_strconcat(scope, " The whole migration, then each event after it.", NULL);
        add_row(migration, NULL, !choice);
    }
    for (guint i = 0; i < migration->routes->len; i++) {
        if (i < MAX_ROUTES_SHOWN || route_at(migration, i) == choice) {
            add_row(migration, route_at(migration, i), route_at(migration, i) == choice);
        } else {
            card->alternatives_left_out++;
        }
    }
}

static bool breaks_joins(const ShapeReview *shape, const Route *route)
{
    return shape->deploy && shape->deploy->must_keep_joins &&
           !assignor_has(route_end(route)->assignor, TRAIT_COPARTITIONS);
}

bool judge_migration(const Review *review, ShapeReview *shape, const GPtrArray *cells)
{
    const CellTable *table = review->table;
    g_autoptr(GArray) routes = routes_find(table, cells);
    g_autoptr(GPtrArray) everyday = g_ptr_array_new();
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    if (routes->len == 0) {
        return false;
    }
    for (guint i = 0; i < cells->len; i++) {
        if (!event_has(cell_event(table, cells->pdata[i]), EVENT_SWITCH)) {
            g_ptr_array_add(everyday, cells->pdata[i]);
        }
    }
    RouteDeploy today = {cell_key(table, cells->pdata[0], KEY_ASSIGNOR),
                         g_str_equal(cell_key(table, cells->pdata[0], KEY_MEMBERSHIP), "static"),
                         NULL};
    Migration migration = {review, table, shape, cells, today, routes, everyday};
    const Route *refused = NULL;
    bool parts_joins = false;
    for (guint i = 0; i < routes->len; i++) {
        const Route *route = route_at(&migration, i);
        if (breaks_joins(shape, route)) {
            parts_joins = true;
        } else if (!cell_failure(route->cell)) {
            g_ptr_array_add(working, (void *)route);
        } else if (!refused && route->cell->runs[RUN_INCONSISTENT_PROTOCOL] > 0) {
            refused = route;
        }
    }
    const Route *choice = working->len > 0 ? choose(&migration, working) : NULL;
    if (choice) {
        shape->choice[KEY_ASSIGNOR] = route_end(choice)->assignor;
        shape->choice[KEY_MEMBERSHIP] =
            g_intern_string(route_end(choice)->is_static ? "static" : "dynamic");
        shape->choice[KEY_EVENT] = cell_key(table, choice->cell, KEY_EVENT);
    } else if (working->len == 0 && refused) {
        find_other_way(&migration, refused);
    } else if (working->len == 0 && parts_joins) {
        shape->answer->verdict =
            finding_new(KIND_MIGRATION_GAINS_NOTHING, FINDING_NOTE,
                        "Stay as you are: each of these migrations would break your joins");
        say(shape->answer->verdict->evidence,
            "They put the same partition of two topics on different members.");
        say(shape->answer->verdict->remedy,
            "Try switch:server-range or switch:static, which keep them together.");
    }
    fill_scorecard(&migration, choice);
    return true;
}
