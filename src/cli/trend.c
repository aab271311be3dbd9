/* `assignbench trend`: the history of many stored results. */
#include "cli/commands.h"
#include "cli/verdict_options.h"
#include "config/yaml/values.h"
#include "report/page/derived_output.h"
#include "report/trend/trend_report.h"

enum {
    MAX_HOLD = 1000,
};

static const char *const ORDERS[] = {
    [ORDER_STARTED] = "started", [ORDER_GIVEN] = "given", [ORDER_GIT] = "git", NULL};

bool command_trend(char **arguments, GError **error)
{
    g_auto(VerdictFlags) flags = {0};
    g_autofree char *hold = NULL;
    g_autofree char *order_name = NULL;
    const GOptionEntry own[] = {{"order", 0, 0, G_OPTION_ARG_STRING, &order_name,
                                 "started, given or git (default: git if the labels are commits)",
                                 "ORDER"},
                                {"hold", 0, 0, G_OPTION_ARG_STRING, &hold,
                                 "Results for which a step in time must last (default 3)", "N"},
                                {0}};
    g_autofree GOptionEntry *options = verdict_options(&flags, own);
    const Usage usage = {.operands = "DIR...",
                         .min_operands = 1,
                         .max_operands = G_MAXINT,
                         .summary = "Charts stored results oldest first, marks lasting "
                                    "steps, and exports\nruntimes as Google Benchmark's JSON. See "
                                    "docs/regressions.md.",
                         .example = "assignbench trend history/* -o out/trend",
                         .options = options};
    g_auto(GStrv) folders = parse_command_line(arguments, &usage, error);
    Node hold_flag = node_from_flag("--hold", hold ? hold : "3");
    Node order_flag = node_from_flag("--order", order_name);
    int order = ORDER_CHOSEN;
    int64_t results = 0;
    double threshold = 0;
    if (!folders || !verdict_flags_check(&flags, arguments[0], &threshold, error) ||
        !value_whole(&hold_flag, hold_flag.text, 2, MAX_HOLD, &results, error) ||
        (order_name && !value_choice(&order_flag, order_name, "order", ORDERS, &order, error))) {
        return false;
    }
    g_autoptr(History) history =
        history_read(folders, (HistoryOrder)order, (StepRule){(guint)results, threshold}, error);
    ReportOptions charts = verdict_flags_charts(&flags);
    g_autoptr(OutputFolder) output = history ? derived_output_open(flags.folder, error) : NULL;
    return output && trend_report_write(history, output, &charts, flags.all, stdout, error);
}
