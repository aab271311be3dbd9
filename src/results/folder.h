/* Opening a folder to write a sweep's results into it. */
#ifndef RESULTS_FOLDER_H
#define RESULTS_FOLDER_H

#include "results/output_folder.h"

/* Whether a sweep's results may have a file of this name, such as runs.csv. */
bool results_folder_uses_name(const char *name);

/* output_folder_open(), but FAULT_INPUT at once if the folder is someone else's and has a file with
 * the name of one of ours. For OUTPUT_REPORT, the folder must hold results. */
OutputFolder *results_folder_open(const char *folder, OutputKind kind, GError **error);

#endif
