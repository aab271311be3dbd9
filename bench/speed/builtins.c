/* The built-ins against a plain copy, against each other, and against their own easier cases. */
#include <string.h>

#include "assignors/registry.h"
#include "parts.h"
#include "stopwatch.h"

static const Target COPY = {"The largest join against copying an int32 per partition", AT_MOST, 50,
                            "×", 0};
static const Target OPTIMAL = {"`optimal`, mixed, against `sticky`", AT_MOST, 5, "×", 0};
static const Target RACKS = {"Racks against none", AT_MOST, 50, "×", 0};
static const Target STALE = {"Stale claims against none", AT_MOST, 50, "×", 0};
static const Target OWN_SETS = {"A subscription set per member against one for all", AT_MOST, 50,
                                "×", 0};

static void score(const Bench *bench, const Target *target, const GridPoint *point,
                  const AbAssignor *assignor, double measured, double yardstick)
{
    g_autofree char *name = point_describe(point, assignor);
    scoreboard_add(bench->board, target, name, measured / yardstick, "%.1f µs against %.1f µs",
                   measured, yardstick);
}

static double time_point(const GridPoint *point, const AbAssignor *assignor)
{
    g_autoptr(Trial) trial = trial_new(point, assignor);
    return time_builtin(trial, assignor);
}

static void copy_claims(AbCall *call, void *context)
{
    (void)context;
    memcpy(call->owner, call->group->claimant, call->group->partition_count * sizeof(int32_t));
}

void race_a_copy(const Bench *bench)
{
    const AbAssignor copy = {.name = "copy", .assign = copy_claims};
    GridPoint point = {&SIZES[SIZE_COUNT - 1], PATTERN_SAME, .joining = true};
    for (const AbAssignor *const *builtin = ab_consumer_assignors(); *builtin; builtin++) {
        if (ab_built_in(*builtin)->plug_in_class) {
            continue;
        }
        g_autoptr(Trial) trial = trial_new(&point, *builtin);
        score(bench, &COPY, &point, *builtin, time_builtin(trial, *builtin),
              time_builtin(trial, &copy));
    }
}

void race_optimal(const Bench *bench)
{
    const AbAssignor *sticky = ab_find_assignor("sticky");
    const AbAssignor *optimal = ab_find_assignor("optimal");
    for (int s = 0; s < SIZE_COUNT; s++) {
        for (int pattern = PATTERN_BUCKETS; pattern < GRID_PATTERNS; pattern++) {
            for (int joining = 0; joining <= 1; joining++) {
                GridPoint point = {&SIZES[s], pattern, .joining = joining};
                g_autoptr(Trial) trial = trial_new(&point, sticky);
                score(bench, &OPTIMAL, &point, optimal, time_builtin(trial, optimal),
                      time_builtin(trial, sticky));
            }
        }
    }
}

static void try_harder_cases(const Bench *bench, GridPoint plain, const AbAssignor *assignor)
{
    double yardstick = time_point(&plain, assignor);
    GridPoint harder = plain;
    harder.racks = true;
    score(bench, &RACKS, &harder, assignor, time_point(&harder, assignor), yardstick);
    /* A coordinator's claims are its own last target, which cannot be stale. */
    if (plain.joining && assignor->protocol != AB_KIP848) {
        harder = plain;
        harder.stale = true;
        score(bench, &STALE, &harder, assignor, time_point(&harder, assignor), yardstick);
    }
    if (plain.pattern == PATTERN_SAME) {
        harder = plain;
        harder.pattern = PATTERN_OWN;
        score(bench, &OWN_SETS, &harder, assignor, time_point(&harder, assignor), yardstick);
    }
}

static void look_on_grid(const Bench *bench, const AbAssignor *assignor)
{
    for (int s = 0; s < SIZE_COUNT; s++) {
        for (int pattern = 0; pattern < GRID_PATTERNS; pattern++) {
            try_harder_cases(bench, (GridPoint){&SIZES[s], pattern, .joining = false}, assignor);
            try_harder_cases(bench, (GridPoint){&SIZES[s], pattern, .joining = true}, assignor);
        }
    }
}

void look_for_cliffs(const Bench *bench)
{
    for (const AbAssignor *const *builtin = ab_consumer_assignors(); *builtin; builtin++) {
        if ((*builtin)->kafka_class) {
            look_on_grid(bench, *builtin);
        }
    }
}
