#include "plot/stored_rows.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "io/files.h"
#include "results/runs.h"

/* A row on disk is this, and then a double for each kept metric. */
typedef struct {
    uint32_t seed;
    uint32_t step : 28;
    uint32_t status : 4;
} RowHead;

G_STATIC_ASSERT(RUN_STATUS_COUNT <= 16);

typedef struct {
    RowHead head;
    double values[METRIC_COUNT];
} PackedRow;

typedef struct {
    StoredRows *rows;
    GHashTable *indexes[CELL_AXIS_COUNT]; /* From an interned value to its level. */
    Spool *spool;
    const char *label;
    SpoolCell cell;
    double consumers; /* Of that cell. */
} SpoolWriter;

Metric metric_of_axis(PlotAxis axis)
{
    return axis == AXIS_MEMBERS      ? METRIC_MEMBERS
           : axis == AXIS_PARTITIONS ? METRIC_PARTITIONS
                                     : METRIC_TOPICS;
}

static size_t row_size(const Spool *spool)
{
    return sizeof(RowHead) + sizeof(double) * __builtin_popcountll(spool->kept);
}

static bool fail_spool(GError **error)
{
    return fail_unfinished(error, "cannot use a temporary file in %s: %s", g_get_tmp_dir(),
                           g_strerror(errno));
}

static bool open_temporary(FILE **stream, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "assignbench-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    *stream = descriptor >= 0 && g_unlink(path) == 0 ? fdopen(descriptor, "w+b") : NULL;
    return *stream || fail_spool(error);
}

static uint32_t level_of(SpoolWriter *writer, PlotAxis axis, const char *value)
{
    void *level = NULL;
    if (!g_hash_table_lookup_extended(writer->indexes[axis], value, NULL, &level)) {
        level = GUINT_TO_POINTER(writer->rows->levels[axis]->len);
        g_hash_table_insert(writer->indexes[axis], (void *)value, level);
        g_ptr_array_add(writer->rows->levels[axis], (void *)value);
        g_ptr_array_add(writer->rows->ordered[axis], (void *)value);
    }
    return GPOINTER_TO_UINT(level);
}

/* An event that is skipped for the smallest group is first seen late. Its place in the config is
 * right after the event of the cell before it, if that is of the same group, or else first. */
static void place_new_event(StoredRows *rows, const SpoolCell *before, const SpoolCell *cell)
{
    GPtrArray *events = rows->ordered[KEY_EVENT];
    guint place = 0;
    if (memcmp(before->level, cell->level, KEY_EVENT * sizeof *cell->level) == 0) {
        g_ptr_array_find(events, rows->levels[KEY_EVENT]->pdata[before->level[KEY_EVENT]], &place);
        place++;
    }
    g_ptr_array_insert(events, (int)place, g_ptr_array_steal_index(events, events->len - 1));
}

static bool finish_cell(SpoolWriter *writer, GError **error)
{
    return writer->cell.row_count == 0 ||
           fwrite(&writer->cell, sizeof writer->cell, 1, writer->spool->cells) == 1 ||
           fail_spool(error);
}

static void start_cell(SpoolWriter *writer, const Run *run)
{
    SpoolCell before = writer->cell;
    SpoolCell *cell = memset(&writer->cell, 0, sizeof writer->cell);
    guint events = writer->rows->levels[KEY_EVENT]->len;
    for (Key k = 0; k < KEY_COUNT; k++) {
        cell->level[k] = level_of(writer, (PlotAxis)k, run->key[k]);
    }
    cell->level[AXIS_LABEL] = level_of(writer, AXIS_LABEL, writer->label);
    cell->level[AXIS_ALGORITHM] =
        level_of(writer, AXIS_ALGORITHM, descriptor_of(run->key[KEY_ASSIGNOR])->algorithm);
    if (before.row_count > 0 && writer->rows->levels[KEY_EVENT]->len > events) {
        place_new_event(writer->rows, &before, cell);
    }
    writer->consumers = g_ascii_strtod(run->key[KEY_CONSUMERS], NULL);
}

/* Lag that never drains leaves the drain empty. So does a replay, which ends with its traffic. */
static double value_of(const Run *run, Metric metric)
{
    const double *values = run->metrics;
    bool never = isnan(values[metric]) && METRIC_COLUMNS[metric].may_be_endless &&
                 !isnan(values[METRIC_PEAK_LAG]) && isnan(values[METRIC_POD_HOURS]);
    return never ? INFINITY : values[metric];
}

static bool take_run(const Run *run, void *data, GError **error)
{
    SpoolWriter *writer = data;
    Spool *spool = writer->spool;
    if (run->starts_cell) {
        if (!finish_cell(writer, error)) {
            return false;
        }
        start_cell(writer, run);
    }
    PackedRow row;
    row.head = (RowHead){(uint32_t)run->seed, (uint32_t)run->step & 0xFFFFFFF, run->status & 0xF};
    int count = 0;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        double value = value_of(run, m);
        spool->measured |= isnan(value) ? 0 : METRIC_BIT(m);
        if (spool->kept & METRIC_BIT(m)) {
            row.values[count++] = value;
        }
    }
    /* With several members to a pod, the count of members cannot tell. */
    writer->cell.is_resized |= fabs(run->metrics[METRIC_MEMBERS] - writer->consumers) > 0 &&
                               isnan(run->metrics[METRIC_WORKER_IMBALANCE]);
    writer->cell.row_count++;
    spool->row_count++;
    spool->has_failures |= run->status != RUN_OK;
    return fwrite(&row, row_size(spool), 1, spool->rows) == 1 || fail_spool(error);
}

static bool fill_spool(SpoolWriter *writer, Spool *spool, const char *const *folders,
                       const GPtrArray *labels, GError **error)
{
    writer->spool = spool;
    if (spool->kept == 0) {
        return true;
    }
    if (!open_temporary(&spool->cells, error) || !open_temporary(&spool->rows, error)) {
        return false;
    }
    for (guint i = 0; i < labels->len; i++) {
        writer->label = labels->pdata[i];
        writer->cell.row_count = 0;
        if (!(spool == &writer->rows->steps ? churn_read : runs_read)(folders[i], take_run, writer,
                                                                      error) ||
            !finish_cell(writer, error)) {
            return false;
        }
    }
    return (fflush(spool->cells) == 0 && fflush(spool->rows) == 0) || fail_spool(error);
}

/* A result goes by its label, or else by its folder's name. Where two would share one, all go by
 * their folders as given. */
static GPtrArray *choose_labels(const char *const *folders, const GPtrArray *manifests)
{
    GPtrArray *labels = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < manifests->len; i++) {
        const Manifest *manifest = manifests->pdata[i];
        g_autofree char *whole = g_canonicalize_filename(folders[i], NULL);
        g_autofree char *name = g_filename_display_basename(whole);
        const char *label = g_intern_string(*manifest->label ? manifest->label : name);
        g_ptr_array_add(labels, (void *)label);
        g_hash_table_add(seen, (void *)label);
    }
    for (guint i = 0; g_hash_table_size(seen) < labels->len && i < labels->len; i++) {
        g_autofree char *path = g_filename_display_name(folders[i]);
        labels->pdata[i] = (void *)g_intern_string(path);
    }
    return labels;
}

static bool read_manifests(StoredRows *rows, const char *const *folders, GError **error)
{
    for (const char *const *folder = folders; *folder; folder++) {
        for (const char *const *earlier = folders; earlier < folder; earlier++) {
            if (file_is_same(*earlier, *folder)) {
                return fail_input(error, "%s is given twice", *folder);
            }
        }
        Manifest *manifest = manifest_read(*folder, error);
        if (!manifest) {
            return false;
        }
        g_ptr_array_add(rows->manifests, manifest);
    }
    return true;
}

static void keep_columns(StoredRows *rows, const PlotSpec *spec)
{
    Spool *spool = plot_spec_reads_steps(spec) ? &rows->steps : &rows->runs;
    spool->kept |= METRIC_BIT(spec->y) | (spec->guide < METRIC_COUNT ? METRIC_BIT(spec->guide) : 0);
    for (PlotAxis axis = AXIS_MEMBERS; axis <= AXIS_TOPICS; axis++) {
        if (spec->where[axis] || plot_spec_shown_axes(spec) & AXIS_BIT(axis)) {
            spool->kept |= METRIC_BIT(metric_of_axis(axis));
        }
    }
}

static int compare_numerals(const void *left, const void *right)
{
    double a = g_ascii_strtod(*(const char *const *)left, NULL);
    double b = g_ascii_strtod(*(const char *const *)right, NULL);
    return (a > b) - (a < b);
}

StoredRows *stored_rows_read(const char *const *folders, const char *const *names,
                             const GPtrArray *specs, GError **error)
{
    g_autoptr(StoredRows) rows = g_new0(StoredRows, 1);
    SpoolWriter writer = {.rows = rows};
    rows->manifests = g_ptr_array_new_with_free_func((GDestroyNotify)manifest_free);
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        rows->levels[axis] = g_ptr_array_new();
        rows->ordered[axis] = g_ptr_array_new();
        writer.indexes[axis] = g_hash_table_new(NULL, NULL);
    }
    for (guint i = 0; i < specs->len; i++) {
        keep_columns(rows, specs->pdata[i]);
    }
    g_autoptr(GPtrArray) labels =
        read_manifests(rows, folders, error) ? choose_labels(names, rows->manifests) : NULL;
    bool read = labels && fill_spool(&writer, &rows->runs, folders, labels, error) &&
                fill_spool(&writer, &rows->steps, folders, labels, error);
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        g_hash_table_unref(writer.indexes[axis]);
        if (plot_axis_is_numeric(axis)) {
            g_ptr_array_sort(rows->ordered[axis], compare_numerals);
        }
    }
    return read ? g_steal_pointer(&rows) : NULL;
}

void stored_rows_free(StoredRows *rows)
{
    for (PlotAxis axis = 0; axis < CELL_AXIS_COUNT; axis++) {
        g_ptr_array_unref(rows->levels[axis]);
        g_ptr_array_unref(rows->ordered[axis]);
    }
    g_clear_pointer(&rows->runs.cells, fclose);
    g_clear_pointer(&rows->runs.rows, fclose);
    g_clear_pointer(&rows->steps.cells, fclose);
    g_clear_pointer(&rows->steps.rows, fclose);
    g_ptr_array_unref(rows->manifests);
    g_free(rows);
}

const Spool *stored_rows_for(const StoredRows *rows, const PlotSpec *spec)
{
    return plot_spec_reads_steps(spec) ? &rows->steps : &rows->runs;
}

static bool scan_rows(const Spool *spool, uint32_t count, RowScanner scanner, GError **error)
{
    for (uint32_t i = 0; i < count; i++) {
        PackedRow packed;
        if (fread(&packed, row_size(spool), 1, spool->rows) != 1) {
            return fail_spool(error);
        }
        SpoolRow row;
        row.seed = packed.head.seed;
        row.step = packed.head.step;
        row.status = packed.head.status;
        const double *value = packed.values;
        for (MetricSet rest = spool->kept; rest; rest &= rest - 1) {
            row.metrics[__builtin_ctzll(rest)] = *value++;
        }
        if (!scanner.visit(&row, scanner.data, error)) {
            return false;
        }
    }
    return true;
}

bool spool_scan(const Spool *spool, RowScanner scanner, GError **error)
{
    if (fseek(spool->cells, 0, SEEK_SET) != 0) {
        return fail_spool(error);
    }
    off_t offset = 0;
    bool in_place = false;
    for (SpoolCell cell; fread(&cell, sizeof cell, 1, spool->cells) == 1;) {
        bool wanted = scanner.wants(&cell, scanner.data);
        if (wanted && !in_place && fseeko(spool->rows, offset, SEEK_SET) != 0) {
            return fail_spool(error);
        }
        if (wanted && !scan_rows(spool, cell.row_count, scanner, error)) {
            return false;
        }
        in_place = wanted;
        offset += (off_t)(cell.row_count * row_size(spool));
    }
    return !ferror(spool->cells) || fail_spool(error);
}
