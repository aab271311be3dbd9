/* The options that gate, compare and trend share. */
#ifndef CLI_VERDICT_OPTIONS_H
#define CLI_VERDICT_OPTIONS_H

#include "regression/verdicts.h"
#include "report/report.h"

typedef struct {
    char *folder;
    char *threshold;
    GStrv metrics;
    char *known_path;
    KnownFailures *known; /* Read from it. */
    gboolean no_time;
    gboolean strict;
    gboolean all;
    gboolean no_charts;
    gboolean png;
    gboolean pdf;
} VerdictFlags;

/* Those of gate and compare, which trend lacks. */
/* clang-format off */
#define CRITERIA_OPTION_ENTRIES(flags)                                                             \
    {"metrics", 0, 0, G_OPTION_ARG_STRING_ARRAY, &(flags).metrics,                                 \
     "Judge only these, as in imbalance,moved (default: all)", "LIST"},                            \
    {"no-time", 0, 0, G_OPTION_ARG_NONE, &(flags).no_time, "Leave out what needs timing", NULL},   \
    {"known-failures", 0, 0, G_OPTION_ARG_FILENAME, &(flags).known_path,                           \
     "Let these runs fail on both sides", "FILE"},                                                 \
    {"strict", 0, 0, G_OPTION_ARG_NONE, &(flags).strict, "Exit 3 if anything stays undecided", NULL}
/* clang-format on */

void verdict_flags_clear(VerdictFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VerdictFlags, verdict_flags_clear)

/* A command's own entries, which end in {0}, and then the shared ones. Free it with g_free(). */
GOptionEntry *verdict_options(VerdictFlags *flags, const GOptionEntry *own);

/* Reads the threshold as a fraction, and sets the folder to out/COMMAND if none was given. */
bool verdict_flags_check(VerdictFlags *flags, const char *command, double *threshold,
                         GError **error);

/* The same, with the rest of the criteria. They borrow from the flags. */
bool verdict_flags_criteria(VerdictFlags *flags, const char *command, Criteria *criteria,
                            GError **error);

ReportOptions verdict_flags_charts(const VerdictFlags *flags);

/* Prints and writes the verdicts, and returns whether they pass. */
bool verdicts_deliver(Verdicts *verdicts, const VerdictFlags *flags, OutputFolder *output,
                      GError **error);

#endif
