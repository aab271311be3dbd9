#include "sweep/failure_log.h"

#include <pthread.h>
#include <unistd.h>

#include "io/files.h"
#include "io/text.h"
#include "results/columns.h"
#include "sweep/progress.h"

enum {
    MAX_OF_A_KIND = 3,
    MAX_SAVED = 100,
    MAX_VERSIONS = 5, /* Of one program. */
};

struct FailureLog {
    const OutputFolder *output;
    pthread_mutex_t lock; /* Guards what follows. */
    GHashTable *counts;   /* By "ASSIGNOR: STATUS". */
    int admitted;
    Manifest *manifest;
    GError *error;
};

static bool admit(FailureLog *log, const char *kind)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(log->counts, kind));
    if (count >= MAX_OF_A_KIND || log->admitted >= MAX_SAVED) {
        return false;
    }
    g_hash_table_insert(log->counts, g_strdup(kind), GINT_TO_POINTER(count + 1));
    log->admitted++;
    return true;
}

static bool admit_note(FailureLog *log, const Note *note)
{
    g_auto(GStrv) parts = g_strsplit(note->text, " in ", 2);
    return parts[0] && admit(log, parts[0]);
}

FailureLog *failure_log_new(const OutputFolder *output, Manifest *manifest)
{
    FailureLog *log = g_new(FailureLog, 1);
    *log = (FailureLog){.output = output,
                        .counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .manifest = manifest};
    pthread_mutex_init(&log->lock, NULL);
    for (guint i = 0; i < manifest->failures->len; i++) {
        admit_note(log, manifest->failures->pdata[i]);
    }
    return log;
}

void failure_log_free(FailureLog *log)
{
    pthread_mutex_destroy(&log->lock);
    g_hash_table_unref(log->counts);
    g_clear_error(&log->error);
    g_free(log);
}

bool failure_log_admit(FailureLog *log, const char *assignor, RunStatus status)
{
    g_autofree char *kind = g_strdup_printf("%s: %s", assignor, STATUS_NAMES[status]);
    pthread_mutex_lock(&log->lock);
    bool admitted = admit(log, kind);
    pthread_mutex_unlock(&log->lock);
    return admitted;
}

/* Returns the file's name in the folder, or NULL if it could not be saved. */
static char *store(FailureLog *log, const char *description, const char *request)
{
    GPtrArray *notes = log->manifest->failures;
    g_autofree char *name = g_strdup_printf("failures/%u.jsonl", notes->len + 1);
    g_autofree char *path = g_build_filename(log->output->stage, name, NULL);
    g_autofree char *subfolder = g_path_get_dirname(path);
    if (log->error || !file_make_folder(subfolder, &log->error) ||
        !file_write(path, request, &log->error)) {
        return NULL;
    }
    notes_add(notes, name, description);
    if (log->output->kind == OUTPUT_SWEEP) {
        manifest_write(log->manifest, log->output->stage, &log->error);
    }
    return g_steal_pointer(&name);
}

/* A resumed sweep repeats the runs that were under way when it stopped. */
static bool is_stored(const FailureLog *log, const char *description)
{
    const GPtrArray *notes = log->manifest->failures;
    for (guint i = 0; i < notes->len; i++) {
        if (g_str_equal(((const Note *)notes->pdata[i])->text, description)) {
            return true;
        }
    }
    return false;
}

static void tell(const FailureLog *log, const char *description, const char *name)
{
    g_autofree char *path = g_build_filename(log->output->folder, name, NULL);
    progress_make_room();
    text_print(stderr, "assignbench: %s\n  request: %s\n", description,
               name ? path : log->error->message);
    /* A log is read when the command has ended, and the file is in place by then. */
    if (name && isatty(STDERR_FILENO)) {
        text_print(stderr, "  (under %s until this command ends)\n", log->output->stage);
    }
}

void failure_log_save(FailureLog *log, const char *description, const char *request)
{
    g_autofree char *text = text_printable(description);
    pthread_mutex_lock(&log->lock);
    if (!is_stored(log, text)) {
        g_autofree char *name = store(log, text, request);
        tell(log, text, name);
    }
    pthread_mutex_unlock(&log->lock);
}

void failure_log_unrepeatable(FailureLog *log, const char *assignor)
{
    static const char TEXT[] = "is not repeatable: it gave two answers to one request, so its "
                               "figures vary from run to run";
    pthread_mutex_lock(&log->lock);
    if (!notes_find(log->manifest->unrepeatable, assignor)) {
        notes_add(log->manifest->unrepeatable, assignor, TEXT);
        if (log->output->kind == OUTPUT_SWEEP) {
            manifest_write(log->manifest, log->output->stage, log->error ? NULL : &log->error);
            progress_make_room();
            text_print(stderr, "assignbench: %s %s\n", assignor, TEXT);
        }
    }
    pthread_mutex_unlock(&log->lock);
}

static int compare_names(const void *left, const void *right)
{
    return g_strcmp0((*(Note *const *)left)->name, (*(Note *const *)right)->name);
}

static bool needs_version(const GPtrArray *versions, const char *program, const char *version)
{
    int kept = 0;
    for (guint i = 0; i < versions->len; i++) {
        const Note *note = versions->pdata[i];
        if (g_str_equal(note->name, program) &&
            (g_str_equal(note->text, version) || ++kept == MAX_VERSIONS)) {
            return false;
        }
    }
    return true;
}

void failure_log_version(FailureLog *log, const char *program, const char *version)
{
    pthread_mutex_lock(&log->lock);
    if (needs_version(log->manifest->versions, program, version)) {
        notes_add(log->manifest->versions, program, version);
        g_ptr_array_sort(log->manifest->versions, compare_names);
        if (log->output->kind == OUTPUT_SWEEP) {
            manifest_write(log->manifest, log->output->stage, log->error ? NULL : &log->error);
        }
    }
    pthread_mutex_unlock(&log->lock);
}

void failure_log_take_over(FailureLog *log, const char *folder, const Manifest *other)
{
    for (guint i = 0; i < other->versions->len; i++) {
        const Note *note = other->versions->pdata[i];
        failure_log_version(log, note->name, note->text);
    }
    for (guint i = 0; i < other->unrepeatable->len; i++) {
        failure_log_unrepeatable(log, ((const Note *)other->unrepeatable->pdata[i])->name);
    }
    const GPtrArray *notes = other->failures;
    for (guint i = 0; i < notes->len && !log->error; i++) {
        const Note *note = notes->pdata[i];
        g_autofree char *file = g_path_get_basename(note->name);
        g_autofree char *path = g_build_filename(folder, "failures", file, NULL);
        g_autofree char *request =
            admit_note(log, note) ? file_read_text(path, G_MAXINT, &log->error) : NULL;
        if (request) {
            g_free(store(log, note->text, request));
        }
    }
}

bool failure_log_check(FailureLog *log, GError **error)
{
    if (!log->error) {
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&log->error));
    return false;
}
