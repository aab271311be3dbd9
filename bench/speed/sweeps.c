/* Whole sweeps through the command line, so that the harness counts as much as the assignors. */
#include <assignbench/assignor.h>
#include <gsl/gsl_sort_double.h>

#include "assignors/registry.h"
#include "sweep_cost.h"

static const Target WHOLE = {"A sweep at 1,000 members against the same through Kafka's jars",
                             AT_LEAST, 100, "×", 0};
static const Target TIME_GROWTH = {"Ten times the members and partitions: time per rebalance",
                                   AT_MOST, 15, "×", 0};
static const Target MEMORY_GROWTH = {"Ten times the members and partitions: memory", AT_MOST, 12,
                                     "×", 0};
static const Target JOBS = {"`--jobs 2` against 1", AT_LEAST, 1.7, "×", 0};
static const Target LARGE_GROUP = {"10,000 members and 1,000,000 partitions, one job", AT_MOST, 200,
                                   " MB", 0};
static const Target MANY_ROWS = {"Ten million rows", AT_MOST, 200, " MB", 0};
static const Target ROLLING = {"A rolling restart of 1,000 members on 50,000 partitions", NO_BOUND,
                               0, " s", 0};

static const char ONE_JOB[] = "--jobs 1 --no-charts";
static const char *const SUBSCRIPTIONS[] = {"same", "buckets:5"};

enum {
    TRIES = 5, /* Where a ratio is close to its target, the sides take this many turns. */
};

static void score_median(const Bench *bench, const Target *target, const char *point,
                         double ratios[TRIES])
{
    gsl_sort(ratios, 1, TRIES);
    scoreboard_add(bench->board, target, point, ratios[TRIES / 2], "median of %.2f to %.2f",
                   ratios[0], ratios[TRIES - 1]);
}

/* Kafka's six, by their names in `program`, or the built-ins for "". */
static char *kafka_assignors(const char *program)
{
    GString *list = g_string_new(NULL);
    for (const AbAssignor *const *builtin = ab_consumer_assignors(); *builtin; builtin++) {
        if ((*builtin)->kafka_class) {
            g_string_append_printf(list, "%s%s, ", program, (*builtin)->name);
        }
    }
    return g_string_free(list, FALSE);
}

static double time_six(const Bench *bench, const char *program, const char *flags)
{
    g_autofree char *assignors = kafka_assignors(program);
    return sweep_cost(bench, flags,
                      "{shapes: {grid: 100x500}, consumers: 1000, assignors: [%s],"
                      " events: [start, join, leave, crash-restart, restart-all], seeds: 20}",
                      assignors)
        .seconds;
}

void race_whole_sweep(const Bench *bench)
{
    g_autofree char *definition = g_strconcat("kafka=", bench->kafka, NULL);
    g_autofree char *quoted = g_shell_quote(definition);
    g_autofree char *flags = g_strconcat("--external ", quoted, NULL);
    double ours = time_six(bench, "", "");
    double theirs = time_six(bench, "kafka/", flags);
    scoreboard_add(bench->board, &WHOLE, "600 runs, with the report", theirs / ours,
                   "%.2f s against %.1f s", ours, theirs);
}

/* A hundred partitions per member, in a hundred topics. */
static SweepCost cost_at(const Bench *bench, int members, int seeds, const char *subscriptions,
                         const AbAssignor *assignor)
{
    return sweep_cost(bench, ONE_JOB,
                      "{shapes: {wide: {topics: 100x*100, subscriptions: '%s'}}, consumers: %d,"
                      " assignors: %s, events: [start, join, leave, restart-all], seeds: %d}",
                      subscriptions, members, assignor->name, seeds);
}

/* A seed has the same rebalances at both sizes. What starting the program costs is taken off. */
static void compare_sizes(const Bench *bench, const char *subscriptions, const AbAssignor *assignor)
{
    const int small_seeds = 200;
    const int large_seeds = 20;
    double idle = cost_at(bench, 5, 1, subscriptions, assignor).seconds;
    SweepCost small = {0};
    SweepCost large = {0};
    double ratios[TRIES];
    for (int i = 0; i < TRIES; i++) {
        small = cost_at(bench, 1000, small_seeds, subscriptions, assignor);
        large = cost_at(bench, 10000, large_seeds, subscriptions, assignor);
        ratios[i] = (large.seconds - idle) / large_seeds / ((small.seconds - idle) / small_seeds);
    }
    g_autofree char *point = g_strdup_printf("%s, %s", assignor->name, subscriptions);
    score_median(bench, &TIME_GROWTH, point, ratios);
    scoreboard_add(bench->board, &MEMORY_GROWTH, point, large.megabytes / small.megabytes,
                   "%.1f MB against %.1f MB", large.megabytes, small.megabytes);
}

void measure_growth(const Bench *bench)
{
    for (size_t s = 0; s < G_N_ELEMENTS(SUBSCRIPTIONS); s++) {
        for (const AbAssignor *const *builtin = ab_consumer_assignors(); *builtin; builtin++) {
            if (!ab_built_in(*builtin)->plug_in_class) {
                compare_sizes(bench, SUBSCRIPTIONS[s], *builtin);
            }
        }
    }
}

static void compare_jobs(const Bench *bench, const char *point, const char *config)
{
    double ratios[TRIES];
    for (int i = 0; i < TRIES; i++) {
        double one = sweep_cost(bench, ONE_JOB, "%s", config).seconds;
        ratios[i] = one / sweep_cost(bench, "--jobs 2 --no-charts", "%s", config).seconds;
    }
    score_median(bench, &JOBS, point, ratios);
}

void measure_jobs(const Bench *bench)
{
    compare_jobs(bench, "2 to 64 members",
                 "{shapes: {drawn: 20x4..64}, consumers: 2..64*2, seeds: 200,"
                 " events: [start, crash, rolling-restart]}");
    compare_jobs(bench, "1,000 members",
                 "{shapes: {grid: 100x500}, consumers: 1000, seeds: 200,"
                 " events: [start, join, crash]}");
}

static void weigh(const Bench *bench, const Target *target, const char *point, SweepCost cost)
{
    scoreboard_add(bench->board, target, point, cost.megabytes, "in %.1f s", cost.seconds);
}

void measure_memory(const Bench *bench)
{
    static const char *const SHAPES[] = {"subscriptions: same", "subscriptions: 'buckets:5'",
                                         "subscriptions: 'random:50%'",
                                         "racks: {count: 3, replicas: 2}"};
    for (size_t s = 0; s < G_N_ELEMENTS(SHAPES); s++) {
        weigh(bench, &LARGE_GROUP, SHAPES[s],
              sweep_cost(bench, "--jobs 1",
                         "{shapes: {wide: {topics: 1000x1000, %s}}, consumers: 10000, seeds: 2,"
                         " events: [start, join, crash-restart, 'add-topic:1000']}",
                         SHAPES[s]));
    }
    weigh(bench, &MANY_ROWS, "one cell",
          sweep_cost(bench, "",
                     "{shapes: {even: 3x5}, consumers: 3, assignors: range, seeds: 10000000}"));
    weigh(bench, &MANY_ROWS, "500,000 cells",
          sweep_cost(bench, "",
                     "{shapes: {one: 1x5}, membership: [dynamic, static], topic_size: 1..125, "
                     "consumers: 2..101, seeds: 20,"
                     " assignors: [range, roundrobin, sticky, uniform],"
                     " events: [start, join, leave, crash, restart-all]}"));
}

void measure_rolling_restart(const Bench *bench)
{
    for (size_t s = 0; s < G_N_ELEMENTS(SUBSCRIPTIONS); s++) {
        for (const AbAssignor *const *builtin = ab_consumer_assignors(); *builtin; builtin++) {
            SweepCost cost = sweep_cost(bench, ONE_JOB,
                                        "{shapes: {grid: {topics: 100x500, subscriptions: '%s'}},"
                                        " consumers: 1000, assignors: %s, events: rolling-restart,"
                                        " seeds: 1}",
                                        SUBSCRIPTIONS[s], (*builtin)->name);
            g_autofree char *point = g_strdup_printf("%s, %s", (*builtin)->name, SUBSCRIPTIONS[s]);
            scoreboard_add(bench->board, &ROLLING, point, cost.seconds, "one seed");
        }
    }
}
