/* The stages that follow a sweep, which run, merge and report share. */
#ifndef CLI_STAGES_H
#define CLI_STAGES_H

#include "report/report.h"
#include "sweep/sweep.h"

/* Searches the model for the advice that the config asks for, and stores it in the folder. This
 * reads no rows, so the advice is the same for a whole sweep, a resumed one and one in shards. */
bool stage_advise(const Config *config, const SweepOptions *options, const char *folder,
                  GError **error);

/* Reads the folder's results and advice, reviews them, and publishes their report in `output`. */
bool stage_review_and_report(const char *folder, OutputFolder *output, const ReportOptions *options,
                             FILE *out, GError **error);

/* The options of the commands that draw a sweep's report. */
typedef struct {
    gboolean no_charts;
    gboolean png;
    gboolean pdf;
    gboolean grey;
    char *size;
} ReportFlags;

/* clang-format off */
#define REPORT_OPTION_ENTRIES(flags) \
    CHART_OPTION_ENTRIES((flags).no_charts, (flags).png, (flags).pdf), \
    {"size", 0, 0, G_OPTION_ARG_STRING, &(flags).size, \
     "Draw the charts of capacity at this size on paper, such as 85x60mm", "WxHmm"}, \
    {"grey", 0, 0, G_OPTION_ARG_NONE, &(flags).grey, "Draw them with no colour", NULL}
/* clang-format on */

/* Frees what the flags hold. */
bool report_flags_read(ReportFlags *flags, ReportOptions *options, GError **error);

#endif
