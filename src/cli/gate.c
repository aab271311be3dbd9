/* `assignbench gate`: two builds of an assignor, side by side. */
#include "regression/gate.h"

#include <math.h>

#include "cli/call_options.h"
#include "cli/commands.h"
#include "cli/shipped.h"
#include "cli/verdict_options.h"
#include "config/yaml/values.h"
#include "regression/compare.h"
#include "report/regression/verdict_report.h"
#include "results/manifest.h"

enum {
    USUAL_MAX_ROUNDS = 120,
    USUAL_BUDGET_S = 120,
    MAX_BUDGET_S = 1000000,
    FURTHER_ROUNDS_FACTOR = 4,
    MAX_ROUNDS = 100000,
};

typedef struct {
    char *commands[SIDE_COUNT];
    char *rounds;
    char *max_rounds;
    char *budget;
    char *warm_up;
    CallOptions calls;
    VerdictFlags shared;
} GateFlags;

static void gate_flags_clear(GateFlags *flags)
{
    g_free(flags->commands[OLD]);
    g_free(flags->commands[NEW]);
    g_free(flags->rounds);
    g_free(flags->max_rounds);
    g_free(flags->budget);
    g_free(flags->warm_up);
    call_options_clear(&flags->calls);
    verdict_flags_clear(&flags->shared);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GateFlags, gate_flags_clear)

static GStrv parse_flags(char **arguments, GateFlags *flags, GError **error)
{
    const GOptionEntry own[] = {{"old", 0, 0, G_OPTION_ARG_FILENAME, &flags->commands[OLD],
                                 "The program to measure against", "COMMAND"},
                                {"new", 0, 0, G_OPTION_ARG_FILENAME, &flags->commands[NEW],
                                 "The program on trial", "COMMAND"},
                                CRITERIA_OPTION_ENTRIES(flags->shared),
                                {"rounds", 0, 0, G_OPTION_ARG_STRING, &flags->rounds,
                                 "Rounds of timing for every cell (default 6)", "N"},
                                {"max-rounds", 0, 0, G_OPTION_ARG_STRING, &flags->max_rounds,
                                 "Rounds for undecided cells (default 120, or 4 times --rounds)",
                                 "N"},
                                {"budget", 0, 0, G_OPTION_ARG_STRING, &flags->budget,
                                 "End within this time (default: aim for 120)", "SECONDS"},
                                {"warm-up", 0, 0, G_OPTION_ARG_STRING, &flags->warm_up,
                                 "Warm each process up: yes, no or auto (default)", "WHEN"},
                                CALL_OPTION_ENTRIES(flags->calls),
                                {0}};
    g_autofree GOptionEntry *options = verdict_options(&flags->shared, own);
    const Usage usage = {
        .operands = "CONFIG",
        .min_operands = 1,
        .max_operands = 1,
        .summary = "Runs the config's assignors in two programs. Exits 1 if the new is worse in\n"
                   "any metric, and 3 if it could not judge. See docs/regressions.md.",
        .example = "assignbench gate configs/gate.yaml --old 'base/assignbench serve' --new "
                   "'build/assignbench serve'",
        .options = options};
    return parse_command_line(arguments, &usage, error);
}

static bool choose_looks(const GateFlags *flags, SequentialTest *looks, GError **error)
{
    Node first = node_from_flag("--rounds", flags->rounds);
    Node last = node_from_flag("--max-rounds", flags->max_rounds);
    *looks = (SequentialTest){LEAST_PAIRS, MAX_ROUNDS};
    if (flags->max_rounds && !value_count(&last, last.text, MAX_ROUNDS, &looks->last, error)) {
        return false;
    }
    if (flags->rounds && !value_count(&first, first.text, MAX_ROUNDS, &looks->first, error)) {
        return false;
    }
    if (flags->rounds && looks->first > looks->last) {
        return fail_input(error, "--max-rounds %d is less than --rounds %d", looks->last,
                          looks->first);
    }
    looks->first = MIN(looks->first, looks->last);
    if (!flags->max_rounds) {
        looks->last = flags->rounds ? FURTHER_ROUNDS_FACTOR * looks->first : USUAL_MAX_ROUNDS;
    }
    return true;
}

/* Someone who gives a number of rounds gets them, however long they take. */
static bool choose_budget(const GateFlags *flags, Budget *budget, GError **error)
{
    Node flag = node_from_flag("--budget", flags->budget);
    *budget = (Budget){.started_us = g_get_monotonic_time(),
                       .seconds = flags->rounds || flags->max_rounds ? INFINITY : USUAL_BUDGET_S,
                       .is_firm = flags->budget != NULL};
    return !flags->budget ||
           value_positive(&flag, flag.text, MAX_BUDGET_S, &budget->seconds, error);
}

static bool choose_options(GateFlags *flags, GateOptions *options, GError **error)
{
    static const char *const WHEN[] = {
        [WARM_UP_AUTO] = "auto", [WARM_UP_YES] = "yes", [WARM_UP_NO] = "no", NULL};
    if (!flags->commands[OLD] || !flags->commands[NEW]) {
        return fail_input(error, "gate needs --old COMMAND and --new COMMAND, as in --new "
                                 "'build/assignbench serve'");
    }
    Node warm_up = node_from_flag("--warm-up", flags->warm_up ? flags->warm_up : "auto");
    int when = 0;
    *options = (GateOptions){0};
    if (!verdict_flags_criteria(&flags->shared, "gate", &options->criteria, error) ||
        !value_choice(&warm_up, warm_up.text, "choice", WHEN, &when, error)) {
        return false;
    }
    options->rounds.warm_up = (WarmUpChoice)when;
    options->replaying =
        (Replaying){.tool = g_get_application_name(), .timeout = flags->calls.timeout};
    return choose_looks(flags, &options->rounds.looks, error) &&
           choose_budget(flags, &options->rounds.budget, error) &&
           call_options_timeout(&flags->calls, &options->rounds.timeout_ns, error);
}

bool command_gate(char **arguments, GError **error)
{
    g_auto(GateFlags) flags = {0};
    g_auto(GStrv) operands = parse_flags(arguments, &flags, error);
    GateOptions options;
    g_autoptr(OutputFolder) output = operands && choose_options(&flags, &options, error)
                                         ? verdict_folder_open(flags.shared.folder, error)
                                         : NULL;
    g_autoptr(Config) config = output ? config_read_named(operands[0], NULL, error) : NULL;
    if (!config) {
        return false;
    }
    g_autoptr(Manifest) notes = manifest_new();
    Census census = grid_census(config, notes->skipped);
    g_autoptr(GatePrograms) programs =
        gate_check_settings(config, &census, &options, error)
            ? gate_programs_start(config, (const char *const *)flags.commands, error)
            : NULL;
    if (!programs) {
        return false;
    }
    g_autoptr(FailureLog) failures = failure_log_new(output, notes);
    options.replaying.output = output;
    options.rounds.failures = failures;
    g_autoptr(Verdicts) verdicts = gate_run(programs, &census, &options, error);
    if (!verdicts) {
        return false;
    }
    warn_of_unrepeatable(verdicts->warnings, notes);
    for (guint i = 0; i < notes->skipped->len; i++) {
        const Note *note = notes->skipped->pdata[i];
        g_ptr_array_add(verdicts->warnings,
                        g_strdup_printf("skipped %s: %s", note->name, note->text));
    }
    return failure_log_check(failures, error) &&
           verdicts_deliver(verdicts, &flags.shared, output, error);
}
