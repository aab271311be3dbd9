/* One chart's files: its picture, and beside it the CSV and the script that draw it. */
#ifndef CHART_CHART_FILE_H
#define CHART_CHART_FILE_H

#include "chart/chart.h"
#include "io/fault.h"

/* Writes NAME.csv and NAME.gp, which draws `format` unless it is told otherwise. */
bool chart_file_write_sources(const Chart *chart, const char *folder, const char *name,
                              const char *format, GError **error);

/* FAULT_INPUT unless the path ends in a picture's format, and each of the three files is absent or
 * is as chart_file_save() left it. `force` also gives up an edited one, and any picture, but never
 * a CSV or a script that is not a chart's. */
bool chart_file_check(const char *path, bool force, GError **error);

/* The CSV beside the picture. */
char *chart_file_csv_path(const char *path);

/* Checks again, and writes the three files. None is replaced unless all were made whole. */
bool chart_file_save(const Chart *chart, const char *path, bool force, GError **error);

#endif
