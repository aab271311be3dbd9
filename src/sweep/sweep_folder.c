#include "sweep/sweep_folder.h"

#include "io/files.h"
#include "results/manifest_diff.h"
#include "sweep/shape_loads.h"
#include "sweep/shard.h"
#include "sweep/timelines.h"

static bool has_manifest(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "manifest.json", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *shard_difference(Shard shard, Shard other)
{
    if (shard.index == other.index && shard.count == other.count) {
        return NULL;
    }
    return other.count > 0 ? g_strdup_printf("--shard %d/%d", other.index, other.count)
                           : g_strdup("no --shard");
}

static bool inherit(const OutputFolder *output, const char *from, Manifest *manifest,
                    GError **error)
{
    g_autoptr(Manifest) earlier = manifest_read_any(from, error);
    if (!earlier) {
        return false;
    }
    g_autofree char *difference = manifest_difference(manifest, earlier);
    difference = difference ? difference : shard_difference(manifest->shard, earlier->shard);
    if (difference) {
        return fail_input(error,
                          "cannot resume %s: it was begun with %s; restore that, or leave out "
                          "--resume to start again",
                          output->folder, difference);
    }
    g_free(manifest->started);
    manifest->started = g_steal_pointer(&earlier->started);
    g_ptr_array_unref(manifest->failures);
    manifest->failures = g_ptr_array_ref(earlier->failures);
    g_ptr_array_unref(manifest->unrepeatable);
    manifest->unrepeatable = g_ptr_array_ref(earlier->unrepeatable);
    g_ptr_array_unref(manifest->versions);
    manifest->versions = g_ptr_array_ref(earlier->versions);
    return true;
}

bool sweep_folder_begin(const OutputFolder *output, Manifest *manifest, bool resume, bool *finished,
                        GError **error)
{
    static const char *const PROGRESS[] = {"manifest.json",
                                           "failures",
                                           "runs.csv",
                                           ("runs.csv" ROW_LOG_ENDING),
                                           CHURN_NAME,
                                           (CHURN_NAME ROW_LOG_ENDING),
                                           NULL};
    if (resume && has_manifest(output->stage)) {
        return inherit(output, output->stage, manifest, error) &&
               output_folder_clear(output, PROGRESS, error);
    }
    if (resume && has_manifest(output->folder)) {
        *finished = true;
        return inherit(output, output->folder, manifest, error);
    }
    /* The manifest goes first and comes last, so that it never vouches for another sweep's rows. */
    g_autofree char *path = g_build_filename(output->stage, "manifest.json", NULL);
    return file_remove_tree(path, error) && output_folder_clear(output, NULL, error) &&
           manifest_write(manifest, output->stage, error);
}

/* The files that need the config and not the rows. Of a sweep's shards, the first writes them. */
static bool write_extras(const char *folder, const Config *config, const SweepOptions *options,
                         GError **error)
{
    return timelines_write(config, options, folder, error) &&
           shape_loads_write(config, folder, error) &&

           (options->shard.count == 0 ||
            shard_write_order(config, options->shard.count, folder, error));
}

/* Lets merge tell that the shard reached it whole. */
static bool note_digests(const char *folder, Manifest *manifest, GError **error)
{
    g_autoptr(GPtrArray) files = file_list_tree(folder);
    for (guint i = 0; i < files->len; i++) {
        const char *name = files->pdata[i];
        if (g_str_has_suffix(name, ".csv") || g_str_equal(name, ADVICE_NAME) ||
            g_str_equal(name, AUTOSCALING_NAME) || g_str_equal(name, DEPLOYS_NAME)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_autofree char *digest = file_digest(path, error);
            if (!digest) {
                return false;
            }
            notes_add(manifest->digests, name, digest);
        }
    }
    return true;
}

bool sweep_folder_fill(const OutputFolder *output, Manifest *manifest, const Config *config,
                       const Census *census, const SweepOptions *options,
                       int64_t counts[RUN_STATUS_COUNT], GError **error)
{
    g_autoptr(FailureLog) failures = failure_log_new(output, manifest);
    g_autoptr(RowLog) rows = row_log_open(output->stage, ROWS_OF_RUNS, METRIC_COUNT, error);
    SweepOptions logged = *options;
    logged.failures = failures;
    return rows && sweep_run(config, census, &logged, rows, counts, error) &&
           row_log_finish(rows, error) && failure_log_check(failures, error) &&
           (options->shard.index > 1 || write_extras(output->stage, config, options, error));
}

bool sweep_folder_seal(const OutputFolder *output, Manifest *manifest, GError **error)
{
    return (manifest->shard.count == 0 || note_digests(output->stage, manifest, error)) &&
           manifest_write(manifest, output->stage, error);
}
