#include "sweep/merge.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "io/csv_file.h"
#include "io/files.h"
#include "results/manifest_diff.h"
#include "results/row_log.h"
#include "sim/events/event_name.h"
#include "sweep/failure_log.h"
#include "sweep/shard.h"
#include "sweep/timeouts.h"

enum {
    MAX_MISSING_NAMED = 10,
};

typedef struct {
    const char *folder;
    Manifest *manifest;
    FILE *rows;
    int metrics;   /* In each row. */
    FILE *steps;   /* churn.csv, if the sweep has one. */
    GString *step; /* Its next row; empty at the end. */
} Part;

struct Merge {
    Part parts[MAX_SHARDS]; /* By index, from 0. */
    int count;
    int metrics; /* Those that every part has. */
    const Part *first_given;
};

static bool check_same_sweep(const Merge *merge, const char *folder, const Manifest *manifest,
                             GError **error)
{
    const Part *first = merge->first_given;
    const Part *twin = &merge->parts[manifest->shard.index - 1];
    g_autofree char *difference = manifest_difference(first->manifest, manifest);
    if (difference) {
        return fail_input(error, "%s is not of the same sweep as %s: it was run with %s", folder,
                          first->folder, difference);
    }
    if (manifest->shard.count != merge->count) {
        return fail_input(error, "%s is one of %d shards, but %s is one of %d", folder,
                          manifest->shard.count, first->folder, merge->count);
    }
    return !twin->manifest || fail_input(error, "shard %d is given twice: %s and %s",
                                         manifest->shard.index, twin->folder, folder);
}

static bool add_part(Merge *merge, const char *folder, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_read_any(folder, error);
    if (!manifest) {
        return false;
    }
    if (manifest->shard.count == 0) {
        return fail_input(error, "%s is not a shard; merge takes the folders of run --shard I/N",
                          folder);
    }
    if (merge->first_given && !check_same_sweep(merge, folder, manifest, error)) {
        return false;
    }
    Part *part = &merge->parts[manifest->shard.index - 1];
    merge->count = manifest->shard.count;
    merge->first_given = merge->first_given ? merge->first_given : part;
    *part = (Part){.folder = folder, .manifest = g_steal_pointer(&manifest)};
    return true;
}

static bool check_none_missing(const Merge *merge, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    int missing = 0;
    for (int i = 0; i < merge->count; i++) {
        if (!merge->parts[i].manifest && ++missing <= MAX_MISSING_NAMED) {
            g_string_append_printf(names, "%s%d/%d", missing > 1 ? ", " : "", i + 1, merge->count);
        }
    }
    return missing == 0 || fail_input(error, "%d of %d shards %s missing: %s%s", missing,
                                      merge->count, missing == 1 ? "is" : "are", names->str,
                                      missing > MAX_MISSING_NAMED ? " and more" : "");
}

/* Rows are copied as bytes, so they must be the very bytes that were written. */
static bool open_rows(Part *part, GError **error)
{
    for (guint i = 0; i < part->manifest->digests->len; i++) {
        const Note *note = part->manifest->digests->pdata[i];
        g_autofree char *name = g_path_get_basename(note->name);
        g_autofree char *path = g_build_filename(part->folder, name, NULL);
        g_autofree char *digest = file_digest(path, error);
        if (!digest) {
            return false;
        }
        if (!g_str_equal(digest, note->text)) {
            return fail_input(error,
                              "%s has been changed or cut short since it was written; copy it "
                              "again, or run shard %d again",
                              path, part->manifest->shard.index);
        }
    }
    g_autofree char *path = g_build_filename(part->folder, "runs.csv", NULL);
    g_autoptr(GString) header = g_string_new(NULL);
    part->rows = fopen(path, "rbe");
    if (!part->rows || !row_read_raw(part->rows, header)) {
        return fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
    }
    part->metrics = runs_header_metrics(header->str, ROWS_OF_RUNS);
    return part->metrics > 0 || fail_input(error,
                                           "%s has columns that this release does not know; merge "
                                           "with the release that wrote it",
                                           path);
}

Merge *merge_open(char **folders, GError **error)
{
    g_autoptr(Merge) merge = g_new0(Merge, 1);
    merge->metrics = METRIC_COUNT;
    bool opened = true;
    for (char **folder = folders; opened && *folder; folder++) {
        opened = add_part(merge, *folder, error);
    }
    opened = opened && check_none_missing(merge, error);
    for (int i = 0; opened && i < merge->count; i++) {
        opened = open_rows(&merge->parts[i], error);
        merge->metrics = MIN(merge->metrics, merge->parts[i].metrics);
    }
    return opened ? g_steal_pointer(&merge) : NULL;
}

void merge_free(Merge *merge)
{
    for (Part *part = merge->parts; part < merge->parts + merge->count; part++) {
        g_clear_pointer(&part->manifest, manifest_free);
        g_clear_pointer(&part->rows, fclose);
        g_clear_pointer(&part->steps, fclose);
        if (part->step) {
            g_string_free(part->step, TRUE);
        }
    }
    g_free(merge);
}

typedef struct {
    Merge *merge;
    RowLog *log;
    GString *text;
    Timeouts *timeouts;
    int64_t *counts;
} Joiner;

/* The fields are numbers, so none holds a comma. */
static void drop_last_fields(GString *rows, int count)
{
    for (const char *comma = NULL; count > 0 && (comma = strrchr(rows->str, ',')); count--) {
        g_string_append_c(g_string_truncate(rows, comma - rows->str), '\n');
    }
}

static bool copy_rows(const CsvRecord *record, void *data, GError **error)
{
    Joiner *joiner = data;
    gint64 index = 0;
    gint64 rows = 0;
    if (record->count != 2 ||
        !g_ascii_string_to_signed(record->fields[0], 10, 1, joiner->merge->count, &index, NULL) ||
        !g_ascii_string_to_signed(record->fields[1], 10, 1, BATCH_MAX_RUNS, &rows, NULL)) {
        return fail_input(error, "expected a shard and a number of rows");
    }
    const Part *part = &joiner->merge->parts[index - 1];
    while (rows-- > 0) {
        if (!row_read_raw(part->rows, joiner->text)) {
            return fail_input(error, "%s has too few rows for this sweep", part->folder);
        }
        drop_last_fields(joiner->text, part->metrics - joiner->merge->metrics);
    }
    return row_log_add(joiner->log, joiner->text, error);
}

static bool join_rows(Joiner *joiner, const char *folder, GError **error)
{
    const Merge *merge = joiner->merge;
    g_autofree char *order = g_build_filename(merge->parts[0].folder, SHARD_ORDER_NAME, NULL);
    g_autoptr(RowLog) log = row_log_open(folder, ROWS_OF_RUNS, merge->metrics, error);
    joiner->log = log;
    if (!log || !csv_read_file(order, ',', copy_rows, joiner, error)) {
        return false;
    }
    for (const Part *part = merge->parts; part < merge->parts + merge->count; part++) {
        if (getc(part->rows) != EOF) {
            return fail_input(error, "%s has too many rows for this sweep", part->folder);
        }
    }
    return row_log_finish(log, error);
}

static bool count_row(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    ((Joiner *)data)->counts[run->status]++;
    return true;
}

static bool rewrite_row(const Run *run, void *data, GError **error)
{
    Joiner *joiner = data;
    Run judged = *run;
    judged.status = timeouts_judge(joiner->timeouts, run);
    runs_add_run(joiner->text, &judged);
    return count_row(&judged, joiner, error) && row_log_add(joiner->log, joiner->text, error);
}

/* In a single run, timeouts would have had runs skipped that here fell to other shards. */
static bool spread_timeouts(Joiner *joiner, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "runs.csv", NULL);
    g_autofree char *joined = g_build_filename(folder, "joined.partial", NULL);
    const Manifest *sweep = joiner->merge->parts[0].manifest;
    g_autoptr(Timeouts) timeouts = timeouts_new(NULL, sweep->runs / MAX(sweep->cells, 1));
    g_autoptr(RowLog) log = file_move(path, joined, error)
                                ? row_log_open(folder, ROWS_OF_RUNS, joiner->merge->metrics, error)
                                : NULL;
    joiner->timeouts = timeouts;
    joiner->log = log;
    memset(joiner->counts, 0, RUN_STATUS_COUNT * sizeof *joiner->counts);
    return log && runs_read_file(joined, rewrite_row, joiner, error) &&
           row_log_finish(log, error) && file_remove_tree(joined, error);
}

static void read_next_step(Part *part)
{
    row_read_raw(part->steps, g_string_truncate(part->step, 0));
}

/* Each shard has its steps in the sweep's order, so a run's are the next in one of them. */
static bool copy_steps(const Run *run, void *data, GError **error)
{
    Joiner *joiner = data;
    Merge *merge = joiner->merge;
    int64_t count = event_step_rows(event_named(run->key[KEY_EVENT]));
    g_autoptr(GString) start = g_string_new(NULL);
    runs_add_key(start, run->key);
    csv_add_number(start, (double)run->seed);
    Part *part = merge->parts;
    for (int64_t step = 0; step < count; step++, read_next_step(part)) {
        while (!g_str_has_prefix(part->step->str, start->str)) {
            if (++part == merge->parts + merge->count) {
                return fail_input(error, "no shard's " CHURN_NAME " has step %lld of this run",
                                  (long long)step);
            }
        }
        if (run->status == RUN_SKIPPED) {
            runs_add_key(joiner->text, run->key);
            runs_add_step(joiner->text, run->seed, step, &(Outcome){.status = RUN_SKIPPED},
                          merge->metrics);
        } else {
            g_string_append(joiner->text, part->step->str);
            drop_last_fields(joiner->text, part->metrics - merge->metrics);
        }
    }
    return row_log_add(joiner->log, joiner->text, error);
}

/* Follows the joined runs.csv, which by now says what was skipped. */
static bool join_steps(Joiner *joiner, const char *folder, GError **error)
{
    Merge *merge = joiner->merge;
    if (!notes_find(merge->parts[0].manifest->digests, CHURN_NAME)) {
        return true;
    }
    for (Part *part = merge->parts; part < merge->parts + merge->count; part++) {
        g_autofree char *path = g_build_filename(part->folder, CHURN_NAME, NULL);
        part->steps = fopen(path, "rbe");
        if (!part->steps) {
            return fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
        }
        part->step = g_string_new(NULL);
        read_next_step(part); /* The header. */
        read_next_step(part);
    }
    g_autoptr(RowLog) log = row_log_open(folder, ROWS_OF_STEPS, merge->metrics, error);
    joiner->log = log;
    return log && runs_read(folder, copy_steps, joiner, error) && row_log_finish(log, error);
}

/* Shard 1 has the files that come from the config and not from the rows. */
static bool copy_extras(const Part *first, const char *folder, GError **error)
{
    for (guint i = 0; i < first->manifest->digests->len; i++) {
        const Note *note = first->manifest->digests->pdata[i];
        g_autofree char *name = g_path_get_basename(note->name);
        g_autofree char *from = g_build_filename(first->folder, name, NULL);
        g_autofree char *to = g_build_filename(folder, name, NULL);
        if (!g_strv_contains((const char *[]){"runs.csv", CHURN_NAME, SHARD_ORDER_NAME, NULL},
                             name) &&
            !file_copy(from, to, error)) {
            return false;
        }
    }
    return true;
}

/* Names every processor, so that mixed times are not taken for one machine's. */
static char *all_cpus(const Merge *merge)
{
    g_autoptr(GPtrArray) cpus = g_ptr_array_new();
    for (const Part *part = merge->parts; part < merge->parts + merge->count; part++) {
        if (!g_ptr_array_find_with_equal_func(cpus, part->manifest->cpu, g_str_equal, NULL)) {
            g_ptr_array_add(cpus, part->manifest->cpu);
        }
    }
    g_ptr_array_add(cpus, NULL);
    return g_strjoinv(" + ", (char **)cpus->pdata);
}

static bool write_manifest(const Merge *merge, const OutputFolder *output, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_read_any(merge->parts[0].folder, error);
    if (!manifest) {
        return false;
    }
    g_free(manifest->cpu);
    manifest->cpu = all_cpus(merge);
    manifest->shard = (Shard){0};
    g_ptr_array_set_size(manifest->digests, 0);
    g_ptr_array_set_size(manifest->failures, 0);
    g_ptr_array_set_size(manifest->unrepeatable, 0);
    g_autoptr(FailureLog) failures = failure_log_new(output, manifest);
    for (const Part *part = merge->parts; part < merge->parts + merge->count; part++) {
        failure_log_take_over(failures, part->folder, part->manifest);
    }
    return failure_log_check(failures, error) && manifest_write(manifest, output->stage, error);
}

bool merge_write(Merge *merge, const OutputFolder *output, int64_t counts[RUN_STATUS_COUNT],
                 GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Joiner joiner = {.merge = merge, .text = text, .counts = counts};
    return join_rows(&joiner, output->stage, error) &&
           runs_read(output->stage, count_row, &joiner, error) &&
           (counts[RUN_TIMEOUT] == 0 || spread_timeouts(&joiner, output->stage, error)) &&
           join_steps(&joiner, output->stage, error) &&
           copy_extras(&merge->parts[0], output->stage, error) &&
           write_manifest(merge, output, error);
}
