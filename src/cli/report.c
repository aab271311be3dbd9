
#include "cli/commands.h"
#include "cli/stages.h"
#include "results/folder.h"

bool command_report(char **arguments, GError **error)
{
    ReportFlags flags = {0};
    const GOptionEntry options[] = {REPORT_OPTION_ENTRIES(flags), {0}};
    const Usage usage = {.operands = "DIR",
                         .min_operands = 1,
                         .max_operands = 1,
                         .summary = "Redraws the summary, charts and report from stored results.",
                         .example = "assignbench report out/quickstart --png",
                         .options = options};
    g_auto(GStrv) operands = parse_command_line(arguments, &usage, error);
    ReportOptions report;
    g_autoptr(OutputFolder) output = operands && report_flags_read(&flags, &report, error)
                                         ? results_folder_open(operands[0], OUTPUT_REPORT, error)
                                         : NULL;
    return output && stage_review_and_report(output->folder, output, &report, stdout, error);
}
