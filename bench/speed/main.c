/* Measures the speed targets; see bench/RESULTS.md. It is started by the script `run`. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "parts.h"
#include "trial.h"

enum {
    EXIT_MISSED = 1,
    EXIT_USAGE = 2,
    EXIT_UNFINISHED = 3,
};

static const struct {
    const char *name;
    Part *measure;
} PARTS[] = {
    {"kafka", race_kafka},
    {"broker", race_broker},
    {"franz-go", race_franz_go},
    {"even", race_even},
    {"copy", race_a_copy},
    {"optimal", race_optimal},
    {"cliffs", look_for_cliffs},
    {"sweep", race_whole_sweep},
    {"growth", measure_growth},
    {"jobs", measure_jobs},
    {"memory", measure_memory},
    {"rolling", measure_rolling_restart},
    {"plot-memory", measure_plot_memory},
    {"plot-time", measure_plot_time},
};

/* g_error() would abort. */
static void give_up(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    (void)domain, (void)level, (void)data;
    g_printerr("speed: %s\n", message);
    exit(EXIT_UNFINISHED);
}

static char *part_names(void)
{
    GString *names = g_string_new("The parts, all by default, are:");
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_string_append_printf(names, " %s", PARTS[i].name);
    }
    return g_string_free(names, FALSE);
}

static Part *find_part(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        if (g_str_equal(PARTS[i].name, name)) {
            return PARTS[i].measure;
        }
    }
    return NULL;
}

static bool parse_options(Bench *bench, int *argc, char ***argv)
{
    const GOptionEntry options[] = {
        {"sizes", 0, 0, G_OPTION_ARG_INT, &bench->size_count,
         "Race the real clients on the first N of the three sizes", "N"},
        {"kafka", 0, 0, G_OPTION_ARG_FILENAME, &bench->kafka, "Kafka's assignors", "COMMAND"},
        {"franz-go", 0, 0, G_OPTION_ARG_FILENAME, &bench->franz_go, "franz-go's", "COMMAND"},
        {"scratch", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &bench->scratch, NULL, NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[PART...]");
    g_autofree char *names = part_names();
    g_option_context_set_summary(context, names);
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        g_printerr("speed: %s\n", error->message);
        return false;
    }
    for (int i = 1; i < *argc; i++) {
        if (!find_part((*argv)[i])) {
            g_printerr("speed: there is no part '%s'. %s\n", (*argv)[i], names);
            return false;
        }
    }
    if (bench->size_count < 1 || bench->size_count > SIZE_COUNT) {
        g_printerr("speed: --sizes must be from 1 to %d\n", SIZE_COUNT);
        return false;
    }
    if (!bench->scratch) {
        g_printerr("speed: start this through bench/speed/run\n");
        return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "");
    g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up, NULL);
    g_autoptr(Scoreboard) board = scoreboard_new();
    Bench bench = {.board = board,
                   .kafka = "bench/kafka/serve",
                   .franz_go = "bench/franz-go/serve",
                   .size_count = SIZE_COUNT};
    if (!parse_options(&bench, &argc, &argv)) {
        return EXIT_USAGE;
    }
    for (size_t i = 0; argc == 1 && i < G_N_ELEMENTS(PARTS); i++) {
        PARTS[i].measure(&bench);
    }
    for (int i = 1; i < argc; i++) {
        find_part(argv[i])(&bench);
    }
    return scoreboard_summarise(board) ? EXIT_SUCCESS : EXIT_MISSED;
}
