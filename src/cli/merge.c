#include "sweep/merge.h"

#include "cli/commands.h"
#include "cli/run_notices.h"
#include "cli/stages.h"
#include "io/files.h"
#include "results/folder.h"

static bool check_output(const char *folder, char **shards, GError **error)
{
    if (!folder) {
        return fail_input(error, "merge needs -o DIR, for the joined results");
    }
    for (char **shard = shards; *shard; shard++) {
        if (file_is_same(*shard, folder)) {
            return fail_input(error, "%s is one of the shards; give -o another folder", folder);
        }
    }
    return true;
}

bool command_merge(char **arguments, GError **error)
{
    g_autofree char *folder = NULL;
    gboolean no_charts = FALSE;
    gboolean png = FALSE;
    gboolean pdf = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "Where the joined results go", "DIR"},
        CHART_OPTION_ENTRIES(no_charts, png, pdf),
        {0}};
    const Usage usage = {.operands = "DIR...",
                         .min_operands = 1,
                         .max_operands = G_MAXINT,
                         .summary = "Joins the shards of a sweep into the results of a single run.",
                         .example = "assignbench merge out/comparison/shard-* -o out/comparison",
                         .options = options};
    g_auto(GStrv) shards = parse_command_line(arguments, &usage, error);
    g_autoptr(Merge) merge =
        shards && check_output(folder, shards, error) ? merge_open(shards, error) : NULL;
    g_autoptr(OutputFolder) output =
        merge ? results_folder_open(folder, OUTPUT_WHOLE, error) : NULL;
    int64_t counts[RUN_STATUS_COUNT] = {0};
    if (!output || !merge_write(merge, output, counts, error) ||
        !stage_review_and_report(output->stage, output,
                                 &(ReportOptions){no_charts, png, .pdf = pdf}, stdout, error)) {
        return false;
    }
    print_failures(counts);
    return true;
}
