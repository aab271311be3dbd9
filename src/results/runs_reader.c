/* Reading runs.csv and churn.csv, which a spreadsheet may have saved since they were written. What
 * keeps its meaning is accepted; what may have lost it is refused. */
#include <math.h>
#include <string.h>

#include "io/csv_file.h"
#include "results/manifest.h"
#include "results/runs.h"

/* Far above any result, and low enough to add up in a float. */
static const double MAX_FIGURE = 1e30;
static const double MAX_SEED = 1e15;

typedef struct {
    const Manifest *manifest;   /* NULL if there is none to check against. */
    int width;                  /* Of the header; 0 until it is read. */
    int position[COLUMN_COUNT]; /* In this file; past the last field if it is absent. */
    RowFile file;
    int step_position;
    Run run;
    int64_t rows;
    GHashTable *cells_seen; /* A digest of each key, as a sweep can have millions of cells. */
    RunVisitor *visit;
    void *data;
} RunsReader;

static bool fail_header(const CsvRecord *header, const char *name, GError **error)
{
    if (strpbrk(header->fields[0], ";\t") && g_str_has_prefix(header->fields[0], KEY_NAMES[0])) {
        return fail_input(error,
                          "the columns are separated by %s; save the file as CSV with commas, and "
                          "with points for decimals",
                          strchr(header->fields[0], ';') ? "semicolons" : "tabs");
    }
    return fail_input(error,
                      "the header has no column \"%s\"; expected the column names in the first "
                      "row, comma-separated, as assignbench writes them",
                      name);
}

/* Sets `position` past the last field if the column is absent. */
static bool find_column(const CsvRecord *header, const char *name, bool required, int *position,
                        GError **error)
{
    *position = header->count;
    for (int i = 0; i < header->count; i++) {
        if (g_ascii_strcasecmp(header->fields[i], name) != 0) {
            continue;
        }
        if (*position < header->count) {
            return fail_input(error, "two columns are called \"%s\"", header->fields[i]);
        }
        *position = i;
    }
    return *position < header->count || !required || fail_header(header, name, error);
}

static bool read_header(RunsReader *reader, const CsvRecord *record, GError **error)
{
    reader->width = record->count;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        int metric = column - COLUMN_FIRST_METRIC;
        if (!find_column(record, runs_column_name(column),
                         metric < 0 || METRIC_COLUMNS[metric].required, &reader->position[column],
                         error)) {
            return false;
        }
        if (metric >= 0 && reader->position[column] == record->count) {
            reader->run.absent |= METRIC_BIT(metric);
        }
    }
    return reader->file == ROWS_OF_RUNS ||
           find_column(record, "step", true, &reader->step_position, error);
}

/* "3.00" and "3E+00" are as good as "3". An empty field is NaN. */
static bool read_number(const char *text, double max, double *value)
{
    char *end = NULL;
    *value = *text ? g_ascii_strtod(text, &end) : NAN;
    return !end || (*end == '\0' && *value >= 0 && *value <= max);
}

/* A spreadsheet shortens a long one to 1.23457E+11, so that form is not taken. */
static bool read_whole(const char *text, double min, double max, double *value)
{
    return read_number(text, max, value) && *value >= min && *value == trunc(*value) &&
           !strpbrk(text, "eE");
}

/* The value as run writes it, interned; or NULL. */
static const char *read_key_value(const RunsReader *reader, Key key, const char *text,
                                  GError **error)
{
    bool is_count = key == KEY_CONSUMERS || (key == KEY_TOPIC_SIZE && *text);
    bool is_scale = key == KEY_TRAFFIC_SCALE && *text;
    double number = 0;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!g_utf8_validate(text, -1, NULL)) {
        (void)fail_input(error, "%s: this is not UTF-8 text; save the file as UTF-8",
                         KEY_NAMES[key]);
    } else if (is_count && !read_whole(text, 1, INT32_MAX, &number)) {
        (void)fail_input(error, "%s: \"%s\" is not a count", KEY_NAMES[key], text);
    } else if (is_scale && !read_number(text, MAX_FIGURE, &number)) {
        (void)fail_input(error, "%s: \"%s\" is not a number such as 1.5", KEY_NAMES[key], text);
    } else if (key == KEY_SHAPE && reader->manifest &&
               !notes_find(reader->manifest->shapes, text)) {
        (void)fail_input(error,
                         "shape: manifest.json has no \"%s\"; did a spreadsheet change the name, "
                         "as it may to a number or a date?",
                         text);
    } else {
        return g_intern_string(
            is_count || is_scale ? g_ascii_formatd(digits, sizeof digits, "%.15g", number) : text);
    }
    return NULL;
}

static bool read_key(RunsReader *reader, const CsvRecord *record, GError **error)
{
    Run *run = &reader->run;
    guint64 digest = 0;
    run->starts_cell = false;
    for (Key k = 0; k < KEY_COUNT; k++) {
        const char *text = csv_plain_text(record->fields[reader->position[k]]);
        const char *value = g_strcmp0(text, run->key[k]) == 0
                                ? run->key[k]
                                : read_key_value(reader, k, text, error);
        if (!value) {
            return false;
        }
        run->starts_cell |= value != run->key[k];
        run->key[k] = value;
        digest = (digest ^ (digest >> 29) ^ GPOINTER_TO_SIZE(value)) * 0x9e3779b97f4a7c15U;
    }
    return !run->starts_cell || g_hash_table_add(reader->cells_seen, GSIZE_TO_POINTER(digest)) ||
           fail_input(error, "this cell has rows further up; sort the rows by their key columns");
}

/* Whoever adds up a run's steps needs them all, and in order. */
static bool read_step(const char *text, bool continues_run, Run *run, GError **error)
{
    double step = 0;
    run->step = continues_run ? run->step + 1 : 0;
    return (read_whole(text, 0, MAX_SEED, &step) && (int64_t)step == run->step) ||
           fail_input(error,
                      "step: expected %lld, not \"%s\"; keep all of a run's steps, sorted by the "
                      "key columns, seed and step",
                      (long long)run->step, text);
}

static bool read_seed(RunsReader *reader, const CsvRecord *record, GError **error)
{
    const char *text = record->fields[reader->position[COLUMN_SEED]];
    Run *run = &reader->run;
    double seed = 0;
    if (!read_whole(text, 0, MAX_SEED, &seed)) {
        return fail_input(error, "seed: \"%s\" is not a whole number with all its digits", text);
    }
    bool repeated = !run->starts_cell && run->seed == (int64_t)seed;
    run->seed = (int64_t)seed;
    if (reader->file == ROWS_OF_STEPS) {
        return read_step(record->fields[reader->step_position], repeated, run, error);
    }
    return !repeated || fail_input(error, "the row above is for the same run; remove one");
}

static bool read_status(const char *text, Run *run, GError **error)
{
    for (RunStatus status = 0; status < RUN_STATUS_COUNT; status++) {
        if (strcmp(text, STATUS_NAMES[status]) == 0) {
            bool skipped = status == RUN_TIMEOUT && run->metrics[METRIC_SKIPPED] > 0;
            run->status = skipped ? RUN_SKIPPED : status;
            return true;
        }
    }
    return fail_input(error, "status: \"%s\" is not a status", text);
}

static bool read_record(const CsvRecord *record, void *data, GError **error)
{
    RunsReader *reader = data;
    Run *run = &reader->run;
    for (int i = 0; i < record->count; i++) {
        if (*record->fields[i]) {
            g_strstrip(record->fields[i]);
        }
    }
    if (record->count == 1 && !*record->fields[0]) {
        return true;
    }
    if (reader->width == 0) {
        return read_header(reader, record, error);
    }
    if (record->count != reader->width) {
        return fail_input(error, "this row has %d fields, but the header has %d", record->count,
                          reader->width);
    }
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        const char *text = record->fields[reader->position[COLUMN_FIRST_METRIC + m]];
        if (!read_number(text ? text : "", MAX_FIGURE, &run->metrics[m])) {
            return fail_input(error, "%s: \"%s\" is not a number such as 1234.5",
                              METRIC_COLUMNS[m].name, text);
        }
    }
    reader->rows++;
    return read_key(reader, record, error) && read_seed(reader, record, error) &&
           read_status(record->fields[reader->position[COLUMN_STATUS]], run, error) &&
           reader->visit(run, reader->data, error);
}

/* Rows may have been filtered out on purpose, but not by the bottom of a sheet. */
static bool check_counts(const RunsReader *reader, const char *path, GError **error)
{
    int64_t lines = reader->rows + 1;
    if (reader->file == ROWS_OF_STEPS) {
        return true;
    }
    if (reader->manifest && reader->rows < reader->manifest->runs &&
        (lines == 1 << 16 || lines == 1 << 20)) {
        return fail_input(
            error, "%s has %lld of the sweep's %lld runs: it ends at a spreadsheet's last row",
            path, (long long)reader->rows, (long long)reader->manifest->runs);
    }
    guint cells = g_hash_table_size(reader->cells_seen);
    if (reader->manifest && cells > reader->manifest->cells) {
        return fail_input(
            error,
            "%s has %u cells, but the sweep had %lld; a value in a key column has been changed",
            path, cells, (long long)reader->manifest->cells);
    }
    return reader->rows > 0 || fail_input(error, "%s holds no runs", path);
}

static bool read_rows(const char *path, RowFile file, const Manifest *manifest, RunVisitor *visit,
                      void *data, GError **error)
{
    g_autoptr(GHashTable) cells_seen = g_hash_table_new(NULL, NULL);
    RunsReader reader = {.manifest = manifest && manifest->cells > 0 ? manifest : NULL,
                         .file = file,
                         .cells_seen = cells_seen,
                         .visit = visit,
                         .data = data};
    return csv_read_file(path, ',', read_record, &reader, error) &&
           check_counts(&reader, path, error);
}

bool runs_read(const char *folder, RunVisitor *visit, void *data, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "runs.csv", NULL);
    g_autoptr(Manifest) manifest = manifest_read(folder, NULL);
    return read_rows(path, ROWS_OF_RUNS, manifest, visit, data, error);
}

bool churn_read(const char *folder, RunVisitor *visit, void *data, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CHURN_NAME, NULL);
    g_autoptr(Manifest) manifest = manifest_read(folder, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           read_rows(path, ROWS_OF_STEPS, manifest, visit, data, error);
}

bool runs_read_file(const char *path, RunVisitor *visit, void *data, GError **error)
{
    return read_rows(path, ROWS_OF_RUNS, NULL, visit, data, error);
}
