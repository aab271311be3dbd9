/* The commands, and the option parsing that they share. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "io/fault.h"

/* A command gets the words from its own name on, ending in NULL. It returns false with a fault,
 * which main() prints and turns into the exit status. */
typedef bool Command(char **arguments, GError **error);

Command command_compare;
Command command_explain;
Command command_gate;
Command command_hunt;
Command command_merge;
Command command_plot;
Command command_report;
Command command_run;
Command command_inspect;
Command command_serve;
Command command_table;
Command command_trend;

typedef struct {
    const char *operands; /* As shown in the usage line: "CONFIG". */
    int min_operands;
    int max_operands;
    const char *summary;
    const char *example;
    const GOptionEntry *options;
} Usage;

/* The options of every command that draws; each argument is a gboolean. */
/* clang-format off */
#define CHART_OPTION_ENTRIES(no_charts, png, pdf) \
    {"no-charts", 0, 0, G_OPTION_ARG_NONE, &(no_charts), "Draw no charts", NULL}, \
    {"png", 0, 0, G_OPTION_ARG_NONE, &(png), "Also draw each chart as PNG", NULL}, \
    {"pdf", 0, 0, G_OPTION_ARG_NONE, &(pdf), "Also draw each chart as PDF", NULL}
/* clang-format on */

/* Parses the options, or prints --help and exits. Returns the operands, or NULL with a fault. */
GStrv parse_command_line(char **arguments, const Usage *usage, GError **error);

#endif
