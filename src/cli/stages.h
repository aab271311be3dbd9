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

#endif
