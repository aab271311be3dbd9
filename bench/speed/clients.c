/* The built-ins against real clients, on the same requests. */
#include <math.h>

#include "assignors/registry.h"
#include "parts.h"
#include "stopwatch.h"

static const Target KAFKA = {"Each built-in against Kafka's own", AT_LEAST, 20, "×", 200};
static const Target FRANZ_GO = {"`sticky` against franz-go's", AT_LEAST, 20, "×", 0};
static const Target EVEN = {"`even` against Kafka's sticky", AT_LEAST, 1, "×", 0};

typedef struct {
    const Bench *bench;
    const Target *target;
    Program *program;
    const AbAssignor *rival; /* The built-in that the client's assignor is named after. */
} Race;

/* A client that timed out on a smaller group is not asked again. */
static void race_up_the_sizes(const Race *race, GridPoint point, const AbAssignor *builtin)
{
    double theirs = 0;
    for (int s = 0; s < race->bench->size_count; s++) {
        point.size = &SIZES[s];
        g_autoptr(Trial) trial = trial_new(&point, builtin);
        double ours = time_builtin(trial, builtin);
        theirs = isnan(theirs) ? NAN : time_program(trial, race->program, race->rival);
        g_autofree char *name = point_describe(&point, builtin);
        g_autofree char *against = isnan(theirs) ? g_strdup_printf("over %d s", PATIENCE_S)
                                                 : g_strdup_printf("%.1f µs", theirs);
        scoreboard_add(race->bench->board, race->target, name, theirs / ours, "%.1f µs against %s",
                       ours, against);
    }
}

/* A process for each assignor, as in a real application, so that a JIT sees that one alone. */
static void race_on_grid(const Bench *bench, const Target *target, const char *command,
                         const AbAssignor *builtin, const AbAssignor *rival)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = program_new(command, &error);
    if (!program) {
        g_error("%s", error->message);
    }
    Race race = {bench, target, program, rival};
    for (int pattern = 0; pattern < GRID_PATTERNS; pattern++) {
        race_up_the_sizes(&race, (GridPoint){.pattern = pattern}, builtin);
        race_up_the_sizes(&race, (GridPoint){.pattern = pattern, .joining = true}, builtin);
    }
}

static void race_kafka_where(const Bench *bench, bool on_broker)
{
    for (const AbAssignor *const *builtin = ab_consumer_assignors(); *builtin; builtin++) {
        if ((*builtin)->kafka_class && ((*builtin)->protocol == AB_KIP848) == on_broker) {
            race_on_grid(bench, &KAFKA, bench->kafka, *builtin, *builtin);
        }
    }
}

void race_kafka(const Bench *bench)
{
    race_kafka_where(bench, false);
}

void race_broker(const Bench *bench)
{
    race_kafka_where(bench, true);
}

void race_franz_go(const Bench *bench)
{
    const AbAssignor *sticky = ab_find_assignor("sticky");
    race_on_grid(bench, &FRANZ_GO, bench->franz_go, sticky, sticky);
}

void race_even(const Bench *bench)
{
    race_on_grid(bench, &EVEN, bench->kafka, ab_find_assignor("even"), ab_find_assignor("sticky"));
}
