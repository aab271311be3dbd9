/* runs.csv or churn.csv while it grows. It keeps another name until it is whole, and outlasts a
 * failure. */
#ifndef RESULTS_ROW_LOG_H
#define RESULTS_ROW_LOG_H

#include <stdio.h>

#include "results/runs.h"

#define ROW_LOG_ENDING ".partial"

typedef struct {
    FILE *stream;
    char *folder;
    char *path;
    char *final_path;
    RowFile file;
    int64_t flushed_us;
    int64_t rows_found; /* Left by an earlier process. */
    int metrics;        /* In each row; see runs_add_header(). */
} RowLog;

/* Carries on after the folder's last whole row, in the columns that the file was begun with.
 * Without such a file, it starts one that has so many metrics. */
RowLog *row_log_open(const char *folder, RowFile file, int metrics, GError **error);
void row_log_free(RowLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowLog, row_log_free)

/* Appends whole rows, and empties `rows`. Call it often, if only with none: it hands what it holds
 * to the system ten times a second, and a kill loses only the rest. */
bool row_log_add(RowLog *log, GString *rows, GError **error);

/* Drops all but so many of the rows that were found. */
bool row_log_keep(RowLog *log, int64_t rows, GError **error);

/* Gives the file its own name. */
bool row_log_finish(RowLog *log, GError **error);

/* Appends the next row's bytes to `row`. False at the end, or at a row that was cut short. */
bool row_read_raw(FILE *stream, GString *row);

#endif
