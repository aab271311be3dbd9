/* Which setup pauses least over the swept events. A setup is an assignor, a membership and a set of
 * settings. Among those that the model cannot tell from the best, the least change wins. */
#include <math.h>

#include "review/common/clock_error.h"
#include "review/common/deploys.h"
#include "review/common/phrases.h"
#include "review/rows/judges.h"
#include "sizing/search.h"

enum {
    MAX_ALTERNATIVES = 6,
};

static const Key SETUP_KEYS[] = {KEY_ASSIGNOR, KEY_MEMBERSHIP, KEY_SETTINGS};

typedef struct {
    const Cell *first;
    GPtrArray *cells; /* By event. */
    int troubles;     /* Events in which runs fail count twice; those whose lag stays, once. */
    double pause_s;   /* Over all the events. */
    int changes;      /* From the starting point. */
} ClockSetup;

static void setup_free(void *setup)
{
    g_ptr_array_unref(((ClockSetup *)setup)->cells);
    g_free(setup);
}

/* At the shape's size, and its first topic size and traffic scale. In the config's order. */
static GPtrArray *find_setups(const CellTable *table, const ShapeReview *shape)
{
    GPtrArray *setups = g_ptr_array_new_with_free_func(setup_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Span rest = shape->cells;
    Span first;
    span_next(&rest, KEY_TRAFFIC_SCALE, &first);
    for (size_t i = 0; i < first.count; i++) {
        const Cell *cell = first.cells[i];
        if (cell->at[KEY_CONSUMERS] != shape->size || cell_is_yardstick(table, cell)) {
            continue;
        }
        g_autofree char *name = cell_setup(table, cell);
        ClockSetup *setup = g_hash_table_lookup(by_name, name);
        if (!setup) {
            setup = g_new(ClockSetup, 1);
            *setup = (ClockSetup){.first = cell, .cells = g_ptr_array_new()};
            g_hash_table_insert(by_name, g_steal_pointer(&name), setup);
            g_ptr_array_add(setups, setup);
        }
        g_ptr_array_add(setup->cells, (void *)cell);
        setup->troubles += cell_failure(cell) ? 2 : cell->undrained > 0;
        setup->pause_s += fmax(0, cell_pause_s(cell));
    }
    return setups;
}

/* Today's setup, or else the config's first. */
static const ClockSetup *find_start(const Review *review, const GPtrArray *setups)
{
    for (guint i = 0; i < setups->len; i++) {
        const ClockSetup *setup = setups->pdata[i];
        if (review_is_today(review, setup->first)) {
            return setup;
        }
    }
    return setups->pdata[0];
}

/* Leaving the protocol counts as a change of its own. */
static int count_changes(const CellTable *table, const Cell *from, const Cell *to)
{
    int changes = !same_group_protocol(cell_key(table, from, KEY_ASSIGNOR),
                                       cell_key(table, to, KEY_ASSIGNOR));
    for (const Key *key = SETUP_KEYS; key < SETUP_KEYS + G_N_ELEMENTS(SETUP_KEYS); key++) {
        changes += from->at[*key] != to->at[*key];
    }
    return changes;
}

static int best_first(const void *left, const void *right)
{
    const ClockSetup *a = *(const ClockSetup *const *)left;
    const ClockSetup *b = *(const ClockSetup *const *)right;
    return a->troubles != b->troubles ? a->troubles - b->troubles
                                      : (a->pause_s > b->pause_s) - (a->pause_s < b->pause_s);
}

/* Sorts the setups. */
static const ClockSetup *choose(const CellTable *table, GPtrArray *setups, const ClockSetup *start)
{
    g_ptr_array_sort(setups, best_first);
    const ClockSetup *best = setups->pdata[0];
    const ClockSetup *choice = best;
    for (guint i = 0; i < setups->len; i++) {
        ClockSetup *setup = setups->pdata[i];
        setup->changes = count_changes(table, start->first, setup->first);
        if (setup->troubles == best->troubles && setup->changes < choice->changes &&
            !pause_is_clearly_less(best->pause_s, setup->pause_s)) {
            choice = setup;
        }
    }
    return choice;
}

static bool fails(const ClockSetup *setup)
{
    bool failed = false;
    for (guint i = 0; i < setup->cells->len; i++) {
        failed |= cell_failure(setup->cells->pdata[i]) != NULL;
    }
    return failed;
}

static const Cell *in_event(const ClockSetup *setup, guint event)
{
    for (guint i = 0; i < setup->cells->len; i++) {
        if (((const Cell *)setup->cells->pdata[i])->at[KEY_EVENT] == event) {
            return setup->cells->pdata[i];
        }
    }
    return NULL;
}

static int costliest_first(const void *left, const void *right)
{
    const Cell *a = *(const Cell *const *)left;
    const Cell *b = *(const Cell *const *)right;
    double first = cell_failure(a) ? INFINITY : cell_pause_s(a);
    double second = cell_failure(b) ? INFINITY : cell_pause_s(b);
    return (first < second) - (first > second);
}

/* The setup's cells in its few costliest events. */
static GPtrArray *costliest_events(const ClockSetup *setup)
{
    GPtrArray *cells = g_ptr_array_copy(setup->cells, NULL, NULL);
    g_ptr_array_sort(cells, costliest_first);
    g_ptr_array_set_size(cells, (int)MIN(cells->len, MAX_MEASURES));
    return cells;
}

/* "static members and settings tuned". */
static char *name_changes(const CellTable *table, const Cell *from, const Cell *to)
{
    g_autoptr(GPtrArray) names = words_new();
    for (const Key *key = SETUP_KEYS; key < SETUP_KEYS + G_N_ELEMENTS(SETUP_KEYS); key++) {
        if (from->at[*key] != to->at[*key]) {
            const char *format = *key == KEY_MEMBERSHIP ? "%s members"
                                 : *key == KEY_SETTINGS ? "the settings “%s”"
                                                        : "%s";
            const char *value = cell_key(table, to, *key);
            words_add(names, format, *key == KEY_ASSIGNOR ? words_assignor(value) : value);
        }
    }
    return words_list(names, G_N_ELEMENTS(SETUP_KEYS));
}

static void explain(GString *text, const CellTable *table, const GPtrArray *events,
                    const ClockSetup *start, const ClockSetup *choice)
{
    for (guint i = 0; i < events->len; i++) {
        const Cell *before = events->pdata[i];
        const Cell *after = in_event(choice, before->at[KEY_EVENT]);
        if (!after) {
            continue;
        }
        say(text, "%s“%s” %s %s", i == 0 ? "" : "; ", cell_key(table, before, KEY_EVENT),
            i == 0 ? "leaves the average partition unread for" : "for",
            amount_duration(cell_pause_s(after)).text);
        if (choice != start && cell_failure(before)) {
            say(text, ", where it now fails (%s)", cell_failure(before));
        } else if (choice != start) {
            say(text, " instead of %s", amount_duration(cell_pause_s(before)).text);
        }
    }
    g_string_append_c(text, '.');
}

static GStrv settings_of(const Review *review, const Cell *cell)
{
    const char *values =
        notes_find(review->manifest->settings, cell_key(review->table, cell, KEY_SETTINGS));
    return g_strsplit(values ? values : "", ", ", -1);
}

/* Settings first, since a restart under the old ones may be what hurts. */
static void list_steps(const Review *review, const Cell *from, const Cell *to, GArray *steps)
{
    const CellTable *table = review->table;
    const char *assignor = cell_key(table, to, KEY_ASSIGNOR);
    const Client *client = review_client(review, assignor);
    g_auto(GStrv) before = settings_of(review, from);
    g_auto(GStrv) after = settings_of(review, to);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (char **value = after; *value; value++) {
        if (!g_strv_contains((const char *const *)before, *value)) {
            g_ptr_array_add(changed, *value);
        }
    }

    deploys_add_settings(steps, client, assignor, changed);
    if (from->at[KEY_MEMBERSHIP] != to->at[KEY_MEMBERSHIP]) {
        deploys_add_membership(steps, client,
                               g_str_equal(cell_key(table, to, KEY_MEMBERSHIP), "static"));
    }
    deploys_add_assignor(steps, client, cell_key(table, from, KEY_ASSIGNOR), assignor);
}

/* The share of the pause that the choice saves. Where today's group fails or never catches up, the
 * gain has no bound. */
static double percent_gained(const ClockSetup *start, const ClockSetup *choice)
{
    return start->troubles > choice->troubles ? INFINITY
                                              : floor(100 * (1 - choice->pause_s / start->pause_s));
}

static Finding *state_verdict(const Review *review, const GPtrArray *setups,
                              const ClockSetup *start, const ClockSetup *choice)
{
    const CellTable *table = review->table;
    g_autofree char *from = cell_setup(table, start->first);
    if (choice == start) {
        Finding *verdict =
            finding_new(setups->len > 1 ? KIND_KEEP_SETUP : KIND_ONLY_SETUP, FINDING_NOTE,
                        setups->len > 1 ? "Keep %s: no other setup pauses clearly less"
                                        : "What events cost with %s",
                        from);
        say(verdict->remedy, "%s",
            setups->len > 1 ? "Change nothing."
                            : "To find a shorter pause, give the config more assignors, "
                              "membership: [dynamic, static], or several sets of settings.");
        return verdict;
    }
    g_autofree char *changes = name_changes(table, start->first, choice->first);
    g_autofree char *gain =
        start->troubles > choice->troubles
            ? g_strdup(fails(start) ? "the group then settles" : "lag then drains")
            : g_strdup_printf("%.0f%% less pause", percent_gained(start, choice));
    Finding *verdict =
        finding_new(KIND_CHANGE_SETUP, FINDING_NOTE, "Switch to %s: %s", changes, gain);
    say(verdict->remedy, "Run the group with %s.", changes);
    return verdict;
}

static void fill_scorecard(const Review *review, ShapeReview *shape, const GPtrArray *setups,
                           const GPtrArray *events, const ClockSetup *start,
                           const ClockSetup *choice)
{
    Scorecard *card = &shape->scorecard;
    card->events_left_out = start->cells->len - MIN(start->cells->len, events->len);
    for (guint e = 0; e < events->len; e++) {
        g_ptr_array_add(card->measures,
                        g_strdup(cell_key(review->table, events->pdata[e], KEY_EVENT)));
    }
    for (guint i = 0; i < setups->len; i++) {
        const ClockSetup *setup = setups->pdata[i];
        if (i >= MAX_ALTERNATIVES && setup != start && setup != choice) {
            card->alternatives_left_out++;
            continue;
        }
        Alternative row = {cell_setup(review->table, setup->first), setup->first->at[KEY_ASSIGNOR],
                           .is_today = setup == start && setups->len > 1,
                           .is_choice =
                               setup == choice && shape->answer->verdict && setups->len > 1};
        for (guint e = 0; e < events->len; e++) {
            const Cell *cell = in_event(setup, ((const Cell *)events->pdata[e])->at[KEY_EVENT]);
            row.figures[e] = cell ? cell_pause_s(cell) : NAN;
            row.failures[e] = cell && cell_failure(cell) ? "fails" : NULL;
        }
        g_array_insert_val(card->alternatives, setup == start ? 0 : card->alternatives->len, row);
    }
}

static void state_scope(const Review *review, ShapeReview *shape, const GPtrArray *setups,
                        const ClockSetup *start)
{
    bool weighs_setups = setups->len > 1 && !review_has_switches(review);
    shape->scorecard.title = g_strdup("Seconds for which the average partition goes unread");
    shape->scorecard.scope = g_strdup_printf(
        "%s, with %s.%s", shape->name, amount_of(shape->size, review->table->noun).text,
        weighs_setups && setups->len > MAX_ALTERNATIVES ? " The setups that pause least." : "");
    g_autofree char *from = cell_setup(review->table, start->first);
    if (setups->len > 1 && review->today_size == 0) {
        words_add(shape->answer->assumptions,
                  "Today you run %s: the config has no “current”, and that comes first in it.",
                  from);
    }
    if (weighs_setups && start->cells->len > 1) {
        words_add(shape->answer->assumptions, "Each of the swept events happens equally often.");
    }
}

static void keep_only(GPtrArray *setups, const ClockSetup *kept)
{
    for (guint i = setups->len; i-- > 0;) {
        if (setups->pdata[i] != kept) {
            g_ptr_array_remove_index(setups, i);
        }
    }
}

void judge_pause(const Review *review, ShapeReview *shape)
{
    const CellTable *table = review->table;
    g_autoptr(GPtrArray) setups = find_setups(table, shape);
    if (setups->len == 0) {
        return;
    }
    const ClockSetup *start = find_start(review, setups);
    state_scope(review, shape, setups, start);
    if (judge_migration(review, shape, start->cells)) {
        return;
    }
    if (review_has_switches(review)) {
        keep_only(setups, start); /* After a switch, every setup runs the same assignor. */
    }
    const ClockSetup *choice = choose(table, setups, start);
    g_autoptr(GPtrArray) events = costliest_events(start);
    if (!fails(choice)) {
        Finding *verdict = shape->answer->verdict = state_verdict(review, setups, start, choice);
        say(verdict->evidence, "With %s%s, ", amount_of(shape->size, table->noun).text,
            choice == start ? "" : " and that change");
        explain(verdict->evidence, table, events, start, choice);
        if (choice != setups->pdata[0] && choice != start) {
            say(verdict->evidence, " Larger changes gain nothing that the model can be sure of.");
        }
        for (const Key *key = SETUP_KEYS; key < SETUP_KEYS + G_N_ELEMENTS(SETUP_KEYS); key++) {
            shape->choice[*key] = cell_key(table, choice->first, *key);
            finding_set_name(verdict, KEY_NAMES[*key], shape->choice[*key]);
        }
        list_steps(review, start->first, choice->first, shape->answer->steps);
        verdict->subject[SUBJECT_ASSIGNOR] = shape->choice[KEY_ASSIGNOR];
        shape->quoted_figure = choice == start ? 0 : percent_gained(start, choice);
        finding_set_figure(verdict, "pause_s", choice->pause_s);
        finding_set_figure(verdict, "pause_before_s", start->pause_s);
    }
    fill_scorecard(review, shape, setups, events, start, choice);
}
