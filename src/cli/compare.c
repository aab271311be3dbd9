/* `assignbench compare`: what changed between two stored results. */
#include "regression/compare.h"

#include "cli/commands.h"
#include "cli/verdict_options.h"
#include "report/regression/verdict_report.h"

bool command_compare(char **arguments, GError **error)
{
    g_auto(VerdictFlags) flags = {0};
    gboolean gate_time = FALSE;
    const GOptionEntry own[] = {{"gate-time", 0, 0, G_OPTION_ARG_NONE, &gate_time,
                                 "Let the stored times and resident sizes fail it too", NULL},
                                CRITERIA_OPTION_ENTRIES(flags),
                                {0}};
    g_autofree GOptionEntry *options = verdict_options(&flags, own);
    const Usage usage = {.operands = "OLD_DIR NEW_DIR",
                         .min_operands = 2,
                         .max_operands = 2,
                         .summary = "Compares two stored results, seed by seed. Exits 1 for a "
                                    "regression,\nand 3 if it could not judge. See "
                                    "docs/regressions.md.",
                         .example = "assignbench compare out/before out/after",
                         .options = options};
    g_auto(GStrv) folders = parse_command_line(arguments, &usage, error);
    Criteria criteria;
    if (!folders || !verdict_flags_criteria(&flags, arguments[0], &criteria, error)) {
        return false;
    }
    if (gate_time && flags.no_time) {
        return fail_input(error, "give --gate-time or --no-time, not both");
    }
    if (criteria.named && gate_time != ((criteria.metrics & metrics_of_timing()) != 0)) {
        return fail_input(error, "to judge stored times with --metrics, name one, such as "
                                 "assign_ns, and give --gate-time");
    }
    g_autoptr(OutputFolder) output = verdict_folder_open(flags.folder, error);
    Replaying replaying = {.tool = g_get_application_name(), .output = output};
    g_autoptr(Verdicts) verdicts =
        output ? compare_folders(folders[OLD], folders[NEW], criteria, gate_time, &replaying, error)
               : NULL;
    return verdicts && verdicts_deliver(verdicts, &flags, output, error);
}
