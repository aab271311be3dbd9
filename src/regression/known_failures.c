#include "regression/known_failures.h"

#include <string.h>

#include "io/csv_file.h"
#include "io/files.h"
#include "io/text.h"
#include "results/runs.h"

enum {
    COLUMN_NOTE = COLUMN_STATUS + 1,
    MAX_FILE_BYTES = 64 << 20,
};

typedef struct {
    const char *wanted[COLUMN_NOTE]; /* Interned; NULL matches anything. */
    int64_t line;
    bool used;
} KnownRow;

struct KnownFailures {
    char *path;
    GArray *columns; /* Which one each of the file's fields is, as an int. */
    GArray *rows;
};

/* Returns the word's place among the choices, which end in NULL; or -1. */
static int find_word(const char *word, const char *noun, const char *const *choices, GError **error)
{
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(word, choices[i]) == 0) {
            return i;
        }
    }
    g_autofree char *hint = text_hint(word, choices);
    (void)fail_input(error, "unknown %s \"%s\"; %s", noun, word, hint);
    return -1;
}

/* A misspelt column is refused, since passing over it would make every row match more. */
static bool read_header(KnownFailures *known, const CsvRecord *record, GError **error)
{
    const char *names[COLUMN_NOTE + 2] = {[COLUMN_NOTE] = "note"};
    for (int column = 0; column < COLUMN_NOTE; column++) {
        names[column] = runs_column_name(column);
    }
    unsigned seen = 0;
    for (int i = 0; i < record->count; i++) {
        const char *name = g_strstrip(record->fields[i]);
        int column = *name ? find_word(name, "column", names, error) : COLUMN_NOTE;
        if (column < 0) {
            return false;
        }
        if (column != COLUMN_NOTE && seen & 1U << column) {
            return fail_input(error, "two columns are called \"%s\"", name);
        }
        seen |= 1U << column;
        g_array_append_val(known->columns, column);
    }
    return true;
}

/* The field as runs.csv would have it, interned; or NULL. */
static const char *read_field(int column, const char *text, GError **error)
{
    if (column == COLUMN_STATUS) {
        const char *failures[RUN_STATUS_COUNT] = {0};
        memcpy(failures, STATUS_NAMES + 1, (RUN_STATUS_COUNT - 1) * sizeof *failures);
        int place = find_word(text, "failing status", failures, error);
        return place < 0 ? NULL : g_intern_string(failures[place]);
    }
    if (column != COLUMN_SEED && column != KEY_CONSUMERS && column != KEY_TOPIC_SIZE &&
        column != KEY_TRAFFIC_SCALE) {
        return g_intern_string(text);
    }
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (*end || !(number >= 0)) {
        (void)fail_input(error, "%s: \"%s\" is not a number", runs_column_name(column), text);
        return NULL;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_intern_string(g_ascii_formatd(digits, sizeof digits, "%.15g", number));
}

static bool read_record(const CsvRecord *record, void *data, GError **error)
{
    KnownFailures *known = data;
    if (record->count == 1 && !*g_strstrip(record->fields[0])) {
        return true;
    }
    if (known->columns->len == 0) {
        return read_header(known, record, error);
    }
    if ((guint)record->count != known->columns->len) {
        return fail_input(error, "this row has %d fields, but the header has %u", record->count,
                          known->columns->len);
    }
    KnownRow row = {.line = record->line};
    bool names_a_run = false;
    for (int i = 0; i < record->count; i++) {
        int column = g_array_index(known->columns, int, i);
        const char *text = csv_plain_text(g_strstrip(record->fields[i]));
        if (column != COLUMN_NOTE && *text) {
            bool any = g_str_equal(text, "*");
            row.wanted[column] = any ? NULL : read_field(column, text, error);
            if (!any && !row.wanted[column]) {
                return false;
            }
            names_a_run = true;
        }
    }
    if (names_a_run) {
        g_array_append_val(known->rows, row);
    }
    return true;
}

/* The first in the header, whose names hold none. */
static char separator_of(const char *csv)
{
    const char *end = strpbrk(csv + strspn(csv, " \r\n"), ",;\t\n");
    return *(end && *end != '\n' ? end : ",");
}

KnownFailures *known_failures_read(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, error);
    if (!text) {
        return NULL;
    }
    /* A comment goes before the CSV is parsed, as it may hold a stray quote. */
    g_autoptr(GRegex) comment =
        g_regex_new("^[ \t]*#.*$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *csv = g_regex_replace_literal(comment, text, -1, 0, "", 0, NULL);
    KnownFailures *known = g_new(KnownFailures, 1);
    *known = (KnownFailures){g_strdup(path), g_array_new(FALSE, FALSE, sizeof(int)),
                             g_array_new(FALSE, FALSE, sizeof(KnownRow))};
    if (*csv && !csv_read_text(path, csv, separator_of(csv), read_record, known, error)) {
        g_clear_pointer(&known, known_failures_free);
    }
    return known;
}

void known_failures_free(KnownFailures *known)
{
    g_free(known->path);
    g_array_unref(known->columns);
    g_array_unref(known->rows);
    g_free(known);
}

static bool row_matches(const KnownRow *row, const char *const run[COLUMN_NOTE])
{
    for (int column = 0; column < COLUMN_NOTE; column++) {
        if (row->wanted[column] && !g_str_equal(row->wanted[column], run[column])) {
            return false;
        }
    }
    return true;
}

/* runs.csv calls a skipped run a timeout, so a row may too. */
static const char *listed_status(RunStatus status)
{
    return STATUS_NAMES[status == RUN_SKIPPED ? RUN_TIMEOUT : status];
}

bool known_failures_match(KnownFailures *known, const char *const key[KEY_COUNT], int64_t seed,
                          RunStatus status)
{
    g_autofree char *digits = g_strdup_printf("%lld", (long long)seed);
    const char *run[COLUMN_NOTE] = {[COLUMN_SEED] = digits};
    memcpy(run, key, KEY_COUNT * sizeof *key);
    bool listed = false;
    for (guint i = 0; known && i < known->rows->len; i++) {
        KnownRow *row = &g_array_index(known->rows, KnownRow, i);
        const char *own = STATUS_NAMES[status];
        run[COLUMN_STATUS] =
            g_strcmp0(row->wanted[COLUMN_STATUS], own) == 0 ? own : listed_status(status);
        if (row_matches(row, run)) {
            listed = row->used = true;
        }
    }
    return listed;
}

void known_failures_warn_of_unused(const KnownFailures *known, GPtrArray *warnings)
{
    int64_t first = 0;
    int unused = 0;
    for (guint i = 0; known && i < known->rows->len; i++) {
        const KnownRow *row = &g_array_index(known->rows, KnownRow, i);
        if (!row->used && unused++ == 0) {
            first = row->line;
        }
    }
    if (unused > 0) {
        g_ptr_array_add(
            warnings,
            g_strdup_printf("%s: no run failed as %d row%s expected, the first on line %lld",
                            known->path, unused, text_plural(unused), (long long)first));
    }
}

void known_failures_add_row(GString *text, const char *const key[KEY_COUNT], int64_t seed,
                            RunStatus status)
{
    if (text->len == 0) {
        runs_add_key(text, KEY_NAMES);
        g_string_append(text, "seed,status\n");
    }
    runs_add_key(text, key);
    csv_add_number(text, (double)seed);
    csv_add_text(text, STATUS_NAMES[status]);
    csv_end_row(text);
}
