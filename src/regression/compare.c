#include "regression/compare.h"

#include <math.h>
#include <string.h>

#include "regression/quality.h"
#include "results/cell_key.h"
#include "results/manifest_diff.h"
#include "results/runs.h"

typedef struct {
    const char *key[KEY_COUNT];
    GArray *runs[SIDE_COUNT]; /* By side; NULL where that side lacks the cell. */
} StoredCell;

typedef struct {
    GHashTable *set;
    GPtrArray *cells; /* In the order first seen. */
    StoredCell *current;
    Side side;
    MetricSet absent; /* From either side. */
} Loader;

static void stored_cell_free(void *data)
{
    StoredCell *cell = data;
    g_clear_pointer(&cell->runs[OLD], g_array_unref);
    g_clear_pointer(&cell->runs[NEW], g_array_unref);
    g_free(cell);
}

static bool load_run(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    Loader *loader = data;
    if (run->starts_cell) {
        loader->absent |= run->absent;
        loader->current = g_hash_table_lookup(loader->set, run->key);
        if (!loader->current) {
            loader->current = g_new0(StoredCell, 1);
            memcpy(loader->current->key, run->key, sizeof run->key);
            g_hash_table_add(loader->set, loader->current);
            g_ptr_array_add(loader->cells, loader->current);
        }
        loader->current->runs[loader->side] = g_array_new(FALSE, FALSE, sizeof(SeedRun));
    }
    SeedRun seed_run = seed_run_new(run->seed, run->status, run->metrics);
    g_array_append_val(loader->current->runs[loader->side], seed_run);
    return true;
}

static int compare_seeds(const void *left, const void *right)
{
    int64_t a = ((const SeedRun *)left)->seed;
    int64_t b = ((const SeedRun *)right)->seed;
    return (a > b) - (a < b);
}

static bool load_side(Loader *loader, Side side, const char *folder, GError **error)
{
    loader->side = side;
    if (!runs_read(folder, load_run, loader, error)) {
        return false;
    }
    for (guint c = 0; c < loader->cells->len; c++) {
        const StoredCell *cell = loader->cells->pdata[c];
        GArray *runs = cell->runs[side];
        if (!runs) {
            continue;
        }
        g_array_sort(runs, compare_seeds);
        for (guint i = 1; i < runs->len; i++) {
            int64_t seed = g_array_index(runs, SeedRun, i).seed;
            if (seed == g_array_index(runs, SeedRun, i - 1).seed) {
                g_autofree char *path = cell_path(cell->key);
                return fail_input(error, "%s/runs.csv has seed %lld twice for %s; remove one row",
                                  folder, (long long)seed, path);
            }
        }
    }
    return true;
}

static char *describe_timing(const Manifest *manifest)
{
    return g_strdup_printf("%s, %s, cores: %d, jobs: %d, timing: %s", manifest->cpu,
                           manifest->system, manifest->cores, manifest->jobs, manifest->timing);
}

char *timing_mismatch(const Manifest *old, const Manifest *new)
{
    g_autofree char *before = describe_timing(old);
    g_autofree char *after = describe_timing(new);
    return strcmp(before, after) == 0
               ? NULL
               : g_strdup_printf("times come from different machines or timing modes: (%s), then "
                                 "(%s)",
                                 before, after);
}

static bool shape_changed(const Manifest *old, const Manifest *new, const char *name)
{
    const char *before = notes_find(old->shapes, name);
    const char *after = notes_find(new->shapes, name);
    return before && after && strcmp(before, after) != 0;
}

void warn_of_changed_meaning(GPtrArray *warnings, const char *prefix, const Manifest *old,
                             const Manifest *new)
{
    if (manifest_clocks_differ(old, new)) {
        g_ptr_array_add(
            warnings,
            g_strdup_printf("%sthe clock's rules changed between the two releases of assignbench, "
                            "so pause and lag may differ for that reason alone",
                            prefix));
    }
    for (guint i = 0; i < old->shapes->len; i++) {
        const Note *shape = old->shapes->pdata[i];
        if (shape_changed(old, new, shape->name)) {
            g_ptr_array_add(warnings, g_strdup_printf("%sshape %s was (%s), and is now (%s)",
                                                      prefix, shape->name, shape->text,
                                                      notes_find(new->shapes, shape->name)));
        }
    }
}

void warn_of_unrepeatable(GPtrArray *warnings, const Manifest *manifest)
{
    for (guint i = 0; i < manifest->unrepeatable->len; i++) {
        const Note *note = manifest->unrepeatable->pdata[i];
        g_autofree char *warning = g_strjoin(" ", note->name, note->text, NULL);
        if (!g_ptr_array_find_with_equal_func(warnings, warning, g_str_equal, NULL)) {
            g_ptr_array_add(warnings, g_steal_pointer(&warning));
        }
    }
}

static void judge_cells(Verdicts *verdicts, const GPtrArray *cells, const Manifest *old,
                        const Manifest *new)
{
    g_autoptr(RunComparer) comparer = run_comparer_new(verdicts, true);
    for (guint c = 0; c < cells->len; c++) {
        const StoredCell *cell = cells->pdata[c];
        if (shape_changed(old, new, cell->key[KEY_SHAPE])) {
            run_comparer_add_missing_cell(comparer, cell->key, "its shape was redefined");
        } else {
            run_comparer_add_cell(comparer, cell->key, cell->runs[OLD], cell->runs[NEW]);
        }
    }
    run_comparer_finish(comparer);
    verdicts_decide(verdicts);
    verdicts_sort(verdicts);
}

/* NULL if no program said what it is. */
static char *describe_versions(const Manifest *manifest)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < manifest->versions->len; i++) {
        const Note *note = manifest->versions->pdata[i];
        g_string_append_printf(text, "%s%s (%s)", i ? "; " : "", note->name, note->text);
    }
    return g_string_free(text, text->len == 0);
}

static Origin origin_of(const Manifest *manifest)
{
    return (Origin){.config_path = manifest->config_path,
                    .config_text = manifest->config,
                    .externals = manifest->externals};
}

Verdicts *compare_folders(const char *old, const char *new, Criteria criteria, bool gate_time,
                          const Replaying *replaying, GError **error)
{
    g_autoptr(Manifest) before = manifest_read(old, error);
    g_autoptr(Manifest) after = before ? manifest_read(new, error) : NULL;
    g_autoptr(GHashTable) set = cell_set_new(stored_cell_free);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    Loader loader = {.set = set, .cells = cells};
    if (!after || !load_side(&loader, OLD, old, error) || !load_side(&loader, NEW, new, error)) {
        return NULL;
    }
    g_autoptr(Verdicts) verdicts = verdicts_new(old, new, criteria);
    verdicts->absent = loader.absent & criteria.metrics;
    verdicts->versions[OLD] = describe_versions(before);
    verdicts->versions[NEW] = describe_versions(after);
    verdicts->time_is_advice = !gate_time;
    bool with_time = criteria.metrics & metrics_of_timing();
    char *mismatch = with_time ? timing_mismatch(before, after) : NULL;
    if (mismatch) {
        g_ptr_array_add(verdicts->warnings, mismatch);
    }
    warn_of_changed_meaning(verdicts->warnings, "", before, after);
    warn_of_unrepeatable(verdicts->warnings, before);
    warn_of_unrepeatable(verdicts->warnings, after);
    judge_cells(verdicts, cells, before, after);
    const Origin origins[SIDE_COUNT] = {origin_of(before), origin_of(after)};
    return replay_add_commands(verdicts, origins, replaying, error) ? g_steal_pointer(&verdicts)
                                                                    : NULL;
}
