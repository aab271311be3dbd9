/* Each cell's figures through a history. A mean over other seeds is another figure, so all results
 * are averaged over the same ones: those that every result has, and that failed in none. The first
 * pass over the results finds them, and the second takes the averages. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "regression/trend/history.h"
#include "results/cell_key.h"
#include "results/runs.h"

typedef struct {
    int64_t seed;  /* First, as the key of a set. */
    guint results; /* That have it. */
    bool failed;   /* In any of them. */
} SeedRecord;

/* A result in which all of a cell's runs failed is a gap in the figures, and is not counted here.
 */
typedef struct {
    const char *key[KEY_COUNT];
    CellHistory *history;
    guint results;
    GHashTable *seeds; /* SeedRecords. */
} CellSeeds;

typedef struct {
    History *history;
    GHashTable *set; /* CellSeeds. */
    guint snapshot;
    CellSeeds *cell;               /* The one being read, or NULL. */
    GArray *seeds;                 /* Its SeedRecords in this result, in the first pass. */
    GArray *samples[METRIC_COUNT]; /* Its figures, in the second. */
    int64_t failed;
    int64_t skipped;
} Collector;

static void cell_seeds_free(void *data)
{
    g_hash_table_unref(((CellSeeds *)data)->seeds);
    g_free(data);
}

static CellSeeds *cell_of(Collector *collector, const Run *run)
{
    CellSeeds *cell = g_hash_table_lookup(collector->set, run->key);
    if (!cell) {
        cell = g_new(CellSeeds, 1);
        *cell =
            (CellSeeds){.history = g_new0(CellHistory, 1),
                        .seeds = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
        memcpy(cell->key, run->key, sizeof run->key);
        memcpy(cell->history->key, run->key, sizeof run->key);
        cell->history->timed_runs = g_new0(int64_t, collector->history->snapshots->len);
        g_hash_table_add(collector->set, cell);
        g_ptr_array_add(collector->history->cells, cell->history);
    }
    return cell;
}

static void record(Collector *collector, Metric metric, double value, double seed_noise)
{
    Track *track = &collector->cell->history->tracks[metric];
    guint count = collector->history->snapshots->len;
    if (!track->values) {
        track->values = g_new(double, count);
        for (guint i = 0; i < count; i++) {
            track->values[i] = NAN;
        }
    }
    track->values[collector->snapshot] = value;
    track->seed_noise = fmax(track->seed_noise, seed_noise);
}

static void count_seeds(Collector *collector)
{
    GArray *seeds = collector->seeds;
    bool any_ok = collector->failed + collector->skipped < seeds->len;
    collector->cell->results += any_ok;
    for (guint i = 0; any_ok && i < seeds->len; i++) {
        const SeedRecord *here = &g_array_index(seeds, SeedRecord, i);
        SeedRecord *total = g_hash_table_lookup(collector->cell->seeds, here);
        if (total) {
            total->results++;
            total->failed |= here->failed;
        } else {
            g_hash_table_add(collector->cell->seeds, g_memdup2(here, sizeof *here));
        }
    }
    /* Nothing is known of a cell that was skipped whole. */
    record(collector, METRIC_STATUS,
           collector->skipped < seeds->len ? (double)collector->failed : NAN, 0);
    collector->failed = collector->skipped = 0;
    g_array_set_size(seeds, 0);
}

static bool note_seed(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    Collector *collector = data;
    if (run->starts_cell) {
        if (collector->cell) {
            count_seeds(collector);
        }
        collector->cell = cell_of(collector, run);
    }
    SeedRecord seed = {run->seed, 1, run->status != RUN_OK};
    g_array_append_val(collector->seeds, seed);
    collector->skipped += run->status == RUN_SKIPPED;
    collector->failed += seed.failed && run->status != RUN_SKIPPED;
    return true;
}

static gboolean is_in_every_result(G_GNUC_UNUSED void *key, void *seed, void *cell)
{
    return ((const SeedRecord *)seed)->results == ((const CellSeeds *)cell)->results;
}

static gboolean is_left_out(void *key, void *seed, void *data)
{
    const CellSeeds *cell = data;
    return ((const SeedRecord *)seed)->failed ||
           !(cell->history->seeds_vary || is_in_every_result(key, seed, data));
}

static void keep_common_seeds(Collector *collector)
{
    double left_out = 0;
    double cells = 0;
    for (guint c = 0; c < collector->history->cells->len; c++) {
        CellSeeds *cell = g_hash_table_lookup(collector->set, collector->history->cells->pdata[c]);
        cell->history->seeds_vary =
            cell->results > 1 && !g_hash_table_find(cell->seeds, is_in_every_result, cell);
        guint removed = g_hash_table_foreach_remove(cell->seeds, is_left_out, cell);
        left_out += removed;
        cells += removed > 0;
    }
    if (left_out > 0 && collector->history->snapshots->len > 1) {
        g_ptr_array_add(
            collector->history->warnings,
            g_strdup_printf("all figures leave out %s of %s that some result lacks or fails",
                            amount_of(left_out, "seed").text, amount_of(cells, "cell").text));
    }
}

static void average_samples(Collector *collector)
{
    collector->cell->history->timed_runs[collector->snapshot] =
        collector->samples[METRIC_ASSIGN_NS]->len;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        const double *values = (const double *)collector->samples[m]->data;
        guint count = collector->samples[m]->len;
        if (count > 0 && METRIC_COLUMNS[m].average == AVERAGE_MEDIAN) {
            /* Its steps are sought in logarithms, so it must be above 0. */
            record(collector, m, fmax(median_of(values, count), 1), 0);
        } else if (count > 0) {
            record(collector, m, gsl_stats_mean(values, 1, count),
                   gsl_stats_sd(values, 1, count) / sqrt(count));
        }
        g_array_set_size(collector->samples[m], 0);
    }
}

static bool sample_run(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    Collector *collector = data;
    if (run->starts_cell) {
        if (collector->cell) {
            average_samples(collector);
        }
        collector->cell = cell_of(collector, run);
    }
    bool counts =
        run->status == RUN_OK && g_hash_table_contains(collector->cell->seeds, &run->seed);
    for (Metric m = 0; counts && m < METRIC_COUNT; m++) {
        if (METRIC_COLUMNS[m].trended && !isnan(run->metrics[m])) {
            g_array_append_val(collector->samples[m], run->metrics[m]);
        }
    }
    return true;
}

static bool read_results(Collector *collector, RunVisitor *visit, void (*finish_cell)(Collector *),
                         GError **error)
{
    for (guint s = 0; s < collector->history->snapshots->len; s++) {
        collector->snapshot = s;
        collector->cell = NULL;
        if (!runs_read(history_snapshot(collector->history, s)->folder, visit, collector, error)) {
            return false;
        }
        finish_cell(collector);
    }
    return true;
}

bool history_read_tracks(History *history, GError **error)
{
    g_autoptr(GHashTable) set = cell_set_new(cell_seeds_free);
    g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(SeedRecord));
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Collector collector = {.history = history, .set = set, .seeds = seeds};
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        collector.samples[m] = g_array_new(FALSE, FALSE, sizeof(double));
        g_ptr_array_add(samples, collector.samples[m]);
    }
    if (!read_results(&collector, note_seed, count_seeds, error)) {
        return false;
    }
    keep_common_seeds(&collector);
    return read_results(&collector, sample_run, average_samples, error);
}
