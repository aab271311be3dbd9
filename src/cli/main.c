#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/shipped.h"
#include "io/text.h"

enum {
    CONFIGS_PER_LINE = 6,
    MESSAGE_END_BYTES = 1000,
};

static const struct {
    const char *name;
    Command *run;
    const char *summary;
} COMMANDS[] = {
    {"run", command_run, "Sweep a config; write results, charts and a report"},
    {"explain", command_explain, "Show one run: who holds what, and what moved"},
    {"report", command_report, "Redraw the summary, charts and report from stored results"},
    {"plot", command_plot, "Draw any metric of stored results as a chart, fit to publish"},
    {"table", command_table, "Print any metric of stored results as text, Markdown, LaTeX or CSV"},
    {"inspect", command_inspect, "Diagnose real groups, from a cluster or from pasted output"},
    {"gate", command_gate, "Fail if a new build of an assignor is slower or worse than the old"},
    {"compare", command_compare, "Show what changed between two stored results"},
    {"trend", command_trend, "Chart the history of many results, and find lasting steps"},
    {"hunt", command_hunt, "Find an assignor's faults, and shrink each to a minimal request"},
    {"merge", command_merge, "Join the shards of a sweep"},
    {"serve", command_serve, "Answer assignor requests, one JSON object per line"},
};

static void print_help(FILE *out)
{
    fputs("Usage: assignbench COMMAND [OPTION...]\n\n"
          "Sweeps Kafka consumer groups and compares partition assignors.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        fprintf(out, "  %-9s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    }
    g_auto(GStrv) shipped = shipped_names();
    fputs("\nShipped configs, which run by name:\n", out);
    for (guint i = 0; shipped[i]; i++) {
        bool ends_line = i % CONFIGS_PER_LINE == CONFIGS_PER_LINE - 1 || !shipped[i + 1];
        fprintf(out, "  %s%s", shipped[i], ends_line ? "\n" : "");
    }
    fputs("\nThere is --version, and each command has --help. Start with:\n  assignbench run "
          "quickstart\n",
          out);
}

static bool dispatch(char **arguments, GError **error)
{
    const char *name = arguments[0];
    if (g_str_equal(name, "help") && arguments[1] && arguments[1][0] != '-') {
        return dispatch((char *[]){arguments[1], "--help", NULL}, error);
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        print_help(stdout);
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        puts("assignbench " ASSIGNBENCH_VERSION);
        return true;
    }
    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        names[i] = COMMANDS[i].name;
        if (g_strcmp0(name, names[i]) == 0) {
            return COMMANDS[i].run(arguments, error);
        }
    }
    g_autofree char *hint = text_hint(name, names);
    return fail_input(error, "unknown command \"%s\"; %s", name, hint);
}

static bool flush_results(GError **error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail_unfinished(error, "cannot write to stdout: %s", g_strerror(errno));
}

/* GLib aborts when memory runs out. An output folder is safe at any moment, so leaving is enough.
 */
static void handle_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                              void *data)
{
    if (strstr(message, "failed to allocate")) {
        fputs("assignbench: out of memory; try fewer --jobs, or a smaller input\n", stderr);
        _Exit(FAULT_UNFINISHED);
    }
    g_log_default_handler(domain, level, message, data);
}

/* A message may quote a value of any length. Its place comes first, and the remedy last. */
static char *shorten(const char *message)
{
    size_t length = strlen(message);
    return length <= 2 * MESSAGE_END_BYTES
               ? g_strdup(message)
               : g_strdup_printf("%.*s ... %s", MESSAGE_END_BYTES, message,
                                 message + length - MESSAGE_END_BYTES);
}

int main(int argc, char **argv)
{
    /* Text is UTF-8 and numbers are C's, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    gsl_set_error_handler_off();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_glib_error, NULL);
    g_set_application_name(argv[0]); /* For the commands that are printed to be pasted. */
    signal(SIGXFSZ, SIG_IGN);        /* Past a limit on file size, a write fails like any other. */
    if (argc < 2) {
        print_help(stderr);
        return FAULT_INPUT;
    }
    g_autoptr(GError) error = NULL;
    if (dispatch(argv + 1, &error) && flush_results(&error)) {
        return EXIT_SUCCESS;
    }
    g_autofree char *shortened = shorten(error->message);
    fflush(stdout);
    text_print(stderr, "assignbench: %s\n", shortened);
    return error->domain == FAULT_DOMAIN ? error->code : FAULT_UNFINISHED;
}
