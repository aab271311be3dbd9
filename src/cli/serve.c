/* `assignbench serve`: the built-in assignors over the assignor protocol. */
#include "protocol/serve.h"

#include "cli/commands.h"

bool command_serve(char **arguments, GError **error)
{
    int limit_mib = DEFAULT_LINE_MIB;
    const GOptionEntry options[] = {
        {"max-line", 0, 0, G_OPTION_ARG_INT, &limit_mib, "Refuse longer requests (default 256)",
         "MIB"},
        {0},
    };
    const Usage usage = {
        .operands = "",
        .summary = "Runs the built-in assignors on JSON requests from stdin, one per line, and\n"
                   "answers each with a line on stdout. See docs/external.md.",
        .example = "assignbench serve < requests.jsonl",
        .options = options,
    };
    g_auto(GStrv) operands = parse_command_line(arguments, &usage, error);
    if (!operands) {
        return false;
    }
    if (limit_mib < 1 || limit_mib > MAX_LINE_MIB) {
        return fail_input(error, "--max-line must be from 1 to %d, not %d", MAX_LINE_MIB,
                          limit_mib);
    }
    return serve(&(Service){ab_assignors(), "assignbench " ASSIGNBENCH_VERSION, limit_mib}, error);
}
