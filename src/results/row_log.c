#include "results/row_log.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "io/files.h"

enum {
    FLUSH_US = 100000,
};

bool row_read_raw(FILE *stream, GString *row)
{
    bool quoted = false;
    int byte = 0;
    /* After a power cut, a file can end in zeros. */
    while ((byte = getc_unlocked(stream)) > 0) {
        g_string_append_c(row, (char)byte);
        quoted ^= byte == '"';
        if (byte == '\n' && !quoted) {
            return true;
        }
    }
    return false;
}

/* Returns how many whole lines stay, the header among them; or -1. If there is a header, it sets
 * the log's `metrics`. */
static int64_t cut_to_whole_rows(RowLog *log, int64_t most_lines)
{
    FILE *stream = log->stream;
    g_autoptr(GString) row = g_string_new(NULL);
    int64_t lines = 0;
    off_t length = 0;
    for (rewind(stream); lines < most_lines && row_read_raw(stream, row);
         g_string_truncate(row, 0)) {
        if (lines++ == 0) {
            log->metrics = runs_header_metrics(row->str, log->file);
        }
        length += (off_t)row->len;
    }
    bool cut = !ferror(stream) && ftruncate(fileno(stream), length) == 0 &&
               fseek(stream, 0, SEEK_END) == 0;
    return cut ? lines : -1;
}

RowLog *row_log_open(const char *folder, RowFile file, int metrics, GError **error)
{
    char *finished = g_build_filename(folder, file == ROWS_OF_RUNS ? "runs.csv" : CHURN_NAME, NULL);
    g_autoptr(RowLog) log = g_new(RowLog, 1);
    *log = (RowLog){.folder = g_strdup(folder),
                    .path = g_strconcat(finished, ROW_LOG_ENDING, NULL),
                    .final_path = finished,
                    .file = file,
                    .metrics = metrics};
    if ((file_kind(finished) != FILE_ABSENT && !file_move(finished, log->path, error)) ||
        !file_unshare(log->path, error)) {
        return NULL;
    }
    log->stream = fopen(log->path, "a+be");
    int64_t lines = log->stream ? cut_to_whole_rows(log, INT64_MAX) : -1;
    if (lines < 0) {
        file_fail_to_write(log->path, error);
        return NULL;
    }
    if (log->metrics < 0) {
        (void)fail_input(error, "%s has other columns than this release writes; leave out --resume",
                         log->path);
        return NULL;
    }
    g_autoptr(GString) header = g_string_new(NULL);
    runs_add_header(header, file, log->metrics);
    log->rows_found = MAX(0, lines - 1);
    return lines > 0 || row_log_add(log, header, error) ? g_steal_pointer(&log) : NULL;
}

void row_log_free(RowLog *log)
{
    g_clear_pointer(&log->stream, fclose);
    g_free(log->path);
    g_free(log->final_path);
    g_free(log->folder);
    g_free(log);
}

bool row_log_add(RowLog *log, GString *rows, GError **error)
{
    int64_t now = g_get_monotonic_time();
    bool due = now - log->flushed_us >= FLUSH_US;
    bool written = fwrite(rows->str, 1, rows->len, log->stream) == rows->len &&
                   (!due || fflush(log->stream) == 0);
    log->flushed_us = due ? now : log->flushed_us;
    g_string_truncate(rows, 0);
    return written || file_fail_to_write(log->path, error);
}

bool row_log_keep(RowLog *log, int64_t rows, GError **error)
{
    return rows >= log->rows_found || cut_to_whole_rows(log, rows + 1) >= 0 ||
           file_fail_to_write(log->path, error);
}

bool row_log_finish(RowLog *log, GError **error)
{
    return file_close_as(&log->stream, log->path, log->final_path, error);
}
