/* The search adds one lever at a time to the few best changes so far. A change is screened on the
 * stormy events alone, and only one that seems to calm them is judged on all, with fresh seeds. */
#include "sizing/storm_search.h"

#include <math.h>
#include <string.h>

#include "config/grid.h"
#include "sim/events/event_name.h"

/* These three are in the units of grid_run_cost(). */
#define JUDGING_ALLOWANCE 6e5
#define SCREENING_ALLOWANCE 1e5
#define SEARCH_ALLOWANCE 6e7

/* In seconds of pause, what each kind of trouble counts for when changes are ranked. */
#define WEIGHT_OF_FAILURE 1e5
#define WEIGHT_OF_EVICTION 1e3

enum {
    FEWEST_SEEDS = 2,
    SEEDS_TO_SCREEN = 3,
    MOST_LEVERS = 4,
    BEAM_WIDTH = 3,
    FEWEST_CANDIDATES = 16,
};

typedef struct {
    Levers levers;
    PauseResult worst; /* Of each figure, over the stormy events. */
    double trouble;
    double effort;
    bool is_calm;
    bool is_expanded;
} StormCandidate;

typedef struct {
    StormSearch *storm;
    guint stormy_count; /* The first so many events. */
    GArray *candidates; /* Today's comes first. */
    double best_effort; /* That of the fix, once it ends the storm. */
    double deadline;
} StormSearcher;

bool pause_is_storm(const PauseResult *result)
{
    return (size_t)result->upset > seeds_that_may_miss((size_t)result->seeds) ||
           result->pause_s > LONG_PAUSE_S;
}

static double trouble_of(const PauseResult *result)
{
    return (WEIGHT_OF_FAILURE * result->failed + WEIGHT_OF_EVICTION * result->upset) /
               result->seeds +
           result->evictions + result->kills + result->pause_s;
}

GArray *everyday_events(const Search *search, const Setup *setup)
{
    GArray *events = g_array_new(FALSE, FALSE, sizeof(Event));
    Scenario scenario = setup_scenario(search->config, setup);
    for (guint e = 0; e < search->config->events->len; e++) {
        const Event *event = grid_event(search->config, e);
        if (event->phase_count > 1 && !event_has(event, EVENT_SWITCH) && !event_is_replay(event) &&
            !event_ends_in(event, EVENT_CHURN) && !grid_obstacle(&scenario, event)) {
            g_array_append_vals(events, event, 1);
        }
    }
    return events;
}

static int seeds_within(const Search *search, const Setup *setup, const Event *event,
                        double allowance)
{
    Scenario scenario = setup_scenario(search->config, setup);
    return (int)CLAMP(allowance / grid_run_cost(&scenario, event), 1, SEEDS_TO_JUDGE);
}

PauseResult pause_judge(const Search *search, const Setup *setup, const Event *event)
{
    return trial_pause(search->runner, setup, event, SEEDS_CONFIRMING,
                       MAX(FEWEST_SEEDS, seeds_within(search, setup, event, JUDGING_ALLOWANCE)));
}

static const Event *event_at(const StormSearch *storm, guint index)
{
    return &g_array_index(storm->events, Event, index);
}

static StormOption judge(const StormSearch *storm, Levers levers)
{
    StormOption option = {levers, levers_apply(&storm->board, levers),
                          g_array_new(FALSE, FALSE, sizeof(PauseResult))};
    for (guint e = 0; e < storm->events->len; e++) {
        Event event = levers_adapt(levers, event_at(storm, e));
        PauseResult result = pause_judge(storm->board.search, &option.setup, &event);
        g_array_append_val(option.results, result);
    }
    return option;
}

/* A change may not buy calm with load, with a far longer pause, or with a storm in an event that is
 * calm today. */
static bool is_no_worse(const Goal *goal, const PauseResult *result, const PauseResult *today)
{
    if (today->failed == today->seeds) {
        return result->failed > 0 || result->load < 1;
    }
    bool keeps_delay =
        goal->delay_s == 0 || today->delay_s > goal->delay_s || result->delay_s <= goal->delay_s;
    bool keeps_pause =
        today->failed > 0 || result->pause_s <= fmax(LONG_PAUSE_S, 2 * today->pause_s);
    return keeps_delay && keeps_pause &&
           result->load <= fmax(goal->load, today->load * (1 + LEAST_REAL_DROP)) &&
           (pause_is_storm(today)
                ? trouble_of(result) <= trouble_of(today) / (1 - CLOCK_PAUSE_ERROR)
                : !pause_is_storm(result));
}

static double total_trouble(const StormOption *option)
{
    double trouble = 0;
    for (guint e = 0; e < option->results->len; e++) {
        trouble += trouble_of(storm_result(option, e));
    }
    return trouble;
}

/* Judges the change, and makes it the fix if it is sound. Returns whether it did. */
static bool adopt(StormSearch *storm, Levers levers, bool must_end_it)
{
    StormOption option = judge(storm, levers);
    bool is_sound = true;
    bool ends_it = true;
    for (guint e = 0; e < storm->events->len; e++) {
        is_sound &= is_no_worse(&storm->board.search->runner->goal, storm_result(&option, e),
                                storm_result(&storm->today, e));
        ends_it &= !pause_is_storm(storm_result(&option, e));
    }
    is_sound &= ends_it || (!must_end_it && pause_is_clearly_less(total_trouble(&option),
                                                                  total_trouble(&storm->today)));
    if (is_sound) {
        g_clear_pointer(&storm->fix.results, g_array_unref);
        storm->fix = option;
        storm->fix_ends_it = ends_it;
    } else {
        g_array_unref(option.results);
    }
    return is_sound;
}

static void add_result(StormCandidate *candidate, const PauseResult *result)
{
    candidate->trouble += trouble_of(result);
    candidate->is_calm &= !pause_is_storm(result);
    candidate->worst.evictions += result->evictions;
    candidate->worst.expiries += result->expiries;
    candidate->worst.kills += result->kills;
}

static StormCandidate screen(const StormSearcher *searcher, Levers levers)
{
    const StormSearch *storm = searcher->storm;
    const Search *search = storm->board.search;
    Setup setup = levers_apply(&storm->board, levers);
    StormCandidate candidate = {
        .levers = levers, .effort = levers_effort(&storm->board, levers), .is_calm = true};
    for (guint e = 0; e < searcher->stormy_count; e++) {
        Event event = levers_adapt(levers, event_at(storm, e));
        int seeds = MIN(SEEDS_TO_SCREEN, seeds_within(search, &setup, &event, SCREENING_ALLOWANCE));
        PauseResult result = trial_pause(search->runner, &setup, &event, SEEDS_CHOOSING, seeds);
        add_result(&candidate, &result);
        if (result.load > fmax(search->runner->goal.load, storm_result(&storm->today, e)->load) &&
            result.load >= 1) {
            candidate.trouble = INFINITY;
            candidate.is_calm = false;
        }
    }
    return candidate;
}

static StormCandidate *candidate_at(const StormSearcher *searcher, guint index)
{
    return &g_array_index(searcher->candidates, StormCandidate, index);
}

static bool is_worth_trying(StormSearcher *searcher, Levers levers)
{
    for (guint i = 0; i < searcher->candidates->len; i++) {
        if (memcmp(&candidate_at(searcher, i)->levers, &levers, sizeof levers) == 0) {
            return false;
        }
    }
    if (levers_effort(&searcher->storm->board, levers) >= searcher->best_effort) {
        return false;
    }
    searcher->storm->cut_short = searcher->candidates->len > FEWEST_CANDIDATES &&
                                 searcher->storm->board.search->runner->spent > searcher->deadline;
    return !searcher->storm->cut_short;
}

/* Moves the lever a notch at a time, for as long as what it bears on is still to be seen. */
static void pull(StormSearcher *searcher, StormCandidate from, Lever lever)
{
    StormSearch *storm = searcher->storm;
    PauseResult seen = from.worst;
    for (int position = 1; position <= lever_reach(&storm->board, lever); position++) {
        Levers levers = from.levers;
        levers.at[lever] = position;
        if (!lever_is_of_use(&storm->board, from.levers, lever, position, &seen) ||
            !is_worth_trying(searcher, levers)) {
            continue;
        }
        StormCandidate candidate = screen(searcher, levers);
        g_array_append_val(searcher->candidates, candidate);
        if (candidate.is_calm && adopt(storm, levers, true)) {
            searcher->best_effort = candidate.effort;
        }
        seen = candidate.is_calm ? from.worst : candidate.worst;
    }
}

/* Among those within the clock's error of the least trouble, the one of least effort; or NULL. */
static StormCandidate *most_promising(const StormSearcher *searcher, guint count)
{
    double least = INFINITY;
    for (guint i = 0; i < count; i++) {
        const StormCandidate *candidate = candidate_at(searcher, i);
        least = candidate->is_expanded || candidate->effort >= searcher->best_effort
                    ? least
                    : fmin(least, candidate->trouble);
    }
    StormCandidate *best = NULL;
    for (guint i = 0; i < count && isfinite(least); i++) {
        StormCandidate *candidate = candidate_at(searcher, i);
        if (!candidate->is_expanded && !pause_is_clearly_less(least, candidate->trouble) &&
            (!best || candidate->effort < best->effort)) {
            best = candidate;
        }
    }
    return best;
}

static void explore(StormSearcher *searcher)
{
    for (int depth = 0; depth < MOST_LEVERS; depth++) {
        guint known = searcher->candidates->len;
        for (int turn = 0; turn < BEAM_WIDTH; turn++) {
            StormCandidate *promising = most_promising(searcher, known);
            if (!promising) {
                break;
            }
            promising->is_expanded = true;
            StormCandidate from = *promising;
            for (Lever lever = 0; lever < LEVER_COUNT; lever++) {
                if (from.levers.at[lever] == 0) {
                    pull(searcher, from, lever);
                }
            }
        }
    }
}

/* Where nothing ends the storm, the fix is the least change that eases it most. */
static void settle_for_less(StormSearcher *searcher)
{
    for (guint i = 0; i < searcher->candidates->len; i++) {
        candidate_at(searcher, i)->is_expanded = false;
    }
    for (int turn = 0; turn < BEAM_WIDTH; turn++) {
        StormCandidate *promising = most_promising(searcher, searcher->candidates->len);
        if (!promising || promising->effort == 0 ||
            adopt(searcher->storm, promising->levers, false)) {
            return;
        }
        promising->is_expanded = true;
    }
}

/* A later lever may have made an earlier one needless. */
static void drop_idle_levers(StormSearch *storm)
{
    for (Lever lever = 0; lever < LEVER_COUNT; lever++) {
        Levers fewer = storm->fix.levers;
        fewer.at[lever] = 0;
        if (storm->fix.levers.at[lever] > 0 && levers_effort(&storm->board, fewer) > 0) {
            adopt(storm, fewer, true);
        }
    }
}

/* Returns the number of stormy events, which it puts first, worst first. */
static guint sort_events(StormSearch *storm)
{
    PauseResult *results = (PauseResult *)storm->today.results->data;
    Event *events = (Event *)storm->events->data;
    for (guint placed = 0;; placed++) {
        guint worst = G_MAXUINT;
        for (guint e = placed; e < storm->events->len; e++) {
            if (pause_is_storm(&results[e]) &&
                (worst == G_MAXUINT || trouble_of(&results[e]) > trouble_of(&results[worst]))) {
                worst = e;
            }
        }
        if (worst == G_MAXUINT) {
            return placed;
        }
        PauseResult result = results[worst];
        Event event = events[worst];
        results[worst] = results[placed];
        events[worst] = events[placed];
        results[placed] = result;
        events[placed] = event;
    }
}

static bool falls_behind(const Search *search, const Setup *today)
{
    search->runner->is_clocked = false;
    double load = trial_pause(search->runner, today, event_named("start"), SEEDS_CHOOSING, 1).load;
    search->runner->is_clocked = true;
    return load >= 1;
}

StormSearch *storm_search_run(Search *search, Setup today)
{
    g_autoptr(StormSearch) storm = g_new0(StormSearch, 1);
    storm->events = everyday_events(search, &today);
    storm->board = lever_board_open(search, today, storm->events);
    if (storm->events->len == 0 || falls_behind(search, &today)) {
        return NULL;
    }
    storm->today = judge(storm, (Levers){{0}});
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(StormCandidate));
    StormSearcher searcher = {storm, sort_events(storm), candidates, INFINITY,
                              search->runner->spent + SEARCH_ALLOWANCE};
    if (searcher.stormy_count == 0) {
        return NULL;
    }
    StormCandidate unchanged = {0};
    for (guint e = 0; e < searcher.stormy_count; e++) {
        add_result(&unchanged, storm_result(&storm->today, e));
    }
    g_array_append_val(candidates, unchanged);
    explore(&searcher);
    if (storm->fix_ends_it) {
        drop_idle_levers(storm);
    } else {
        settle_for_less(&searcher);
    }
    return g_steal_pointer(&storm);
}

void storm_search_free(StormSearch *storm)
{
    lever_board_close(&storm->board);
    g_array_unref(storm->events);
    g_clear_pointer(&storm->today.results, g_array_unref);
    g_clear_pointer(&storm->fix.results, g_array_unref);
    g_free(storm);
}
