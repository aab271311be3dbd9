#include "sweep_cost.h"

#include <stdio.h>
#include <string.h>

static const double MEGABYTES_PER_KIB = 1024 / 1e6;

/* Returns what the command wrote to stderr. */
static char *run_or_die(const char *command)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *output = NULL;
    char *messages = NULL;
    int status = 0;
    if (!g_spawn_command_line_sync(command, &output, &messages, &status, &error) ||
        !g_spawn_check_wait_status(status, &error)) {
        g_error("%s: %s\n%s", command, error->message, messages ? messages : "");
    }
    return messages;
}

/* A run that failed would pass for a fast one. The status follows the nine key columns. */
static void check_statuses(const char *quoted_scratch)
{
    g_autofree char *command = g_strdup_printf(
        "awk -F, 'NR > 1 && $10 != \"ok\" { print > \"/dev/stderr\"; exit 1 }' %s/out/runs.csv",
        quoted_scratch);
    g_free(run_or_die(command));
}

SweepCost command_cost(const char *command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    g_autofree char *line = g_strdup_vprintf(command, arguments);
    va_end(arguments);
    g_autofree char *timed = g_strconcat("time --format peak=%M ", line, NULL);
    gint64 start = g_get_monotonic_time();
    g_autofree char *messages = run_or_die(timed);
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    double kibibytes = g_ascii_strtod(strrchr(messages, '=') + 1, NULL);
    return (SweepCost){seconds, kibibytes * MEGABYTES_PER_KIB};
}

SweepCost sweep_cost(const Bench *bench, const char *flags, const char *config, ...)
{
    va_list arguments;
    va_start(arguments, config);
    g_autofree char *text = g_strdup_vprintf(config, arguments);
    va_end(arguments);
    g_autofree char *path = g_build_filename(bench->scratch, "sweep.yaml", NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error)) {
        g_error("%s", error->message);
    }

    g_autofree char *scratch = g_shell_quote(bench->scratch);
    SweepCost cost =
        command_cost("build/assignbench run %s/sweep.yaml -o %s/out %s", scratch, scratch, flags);
    check_statuses(scratch);
    return cost;
}
