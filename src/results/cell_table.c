#include "results/cell_table.h"

#include <gsl/gsl_sort_uint.h>
#include <math.h>
#include <string.h>

#include "io/words.h"

static const Key ORDER[KEY_COUNT] = {KEY_SHAPE, KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_SETTINGS,
                                     KEY_EVENT, KEY_MEMBERSHIP, KEY_CONSUMERS,     KEY_ASSIGNOR};

typedef struct {
    CellTable *table;
    GHashTable *indexes[KEY_COUNT]; /* From an interned value to its level. */
} CellTableBuilder;

static uint32_t level_of(CellTableBuilder *builder, Key key, const char *value)
{
    GPtrArray *levels = builder->table->levels[key];
    if (!g_hash_table_contains(builder->indexes[key], value)) {
        g_hash_table_insert(builder->indexes[key], (void *)value, GUINT_TO_POINTER(levels->len));
        g_ptr_array_add(levels, (void *)value);
    }
    return key == KEY_CONSUMERS
               ? (uint32_t)g_ascii_strtoull(value, NULL, 10)
               : GPOINTER_TO_UINT(g_hash_table_lookup(builder->indexes[key], value));
}

static void add_cell(const CellSummary *summary, void *data)
{
    CellTableBuilder *builder = data;
    Figure figures[METRIC_COUNT];
    size_t count = 0;
    MetricSet measured = 0;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        const Statistics *s = &summary->metrics[m];
        if (s->n > 0) {
            measured |= METRIC_BIT(m);
            figures[count++] = METRIC_COLUMNS[m].average == AVERAGE_MEDIAN
                                   ? (Figure){(float)s->p50, (float)s->p05, (float)s->p95}
                                   : (Figure){(float)s->mean, (float)s->min, (float)s->max};
        }
    }
    Cell *cell = g_malloc(sizeof *cell + count * sizeof *figures);
    cell->measured = measured;
    /* A replay ends with its traffic, and so has no drain. */
    cell->undrained =
        (uint32_t)MAX(0, summary->metrics[METRIC_PEAK_LAG].n - summary->metrics[METRIC_DRAIN_S].n -
                             summary->metrics[METRIC_POD_HOURS].n);
    memcpy(cell->figures, figures, count * sizeof *figures);
    for (Key k = 0; k < KEY_COUNT; k++) {
        cell->at[k] = level_of(builder, k, summary->key[k]);
    }
    for (RunStatus status = 0; status < RUN_STATUS_COUNT; status++) {
        cell->runs[status] = (uint32_t)summary->runs[status];
    }
    g_ptr_array_add(builder->table->cells, cell);
    if (measured & METRIC_BIT(METRIC_WORKER_IMBALANCE)) {
        builder->table->noun = "pod";
    }
}

static int compare_through(const Cell *a, const Cell *b, Key last)
{
    const Key *key = ORDER;
    while (*key != last && a->at[*key] == b->at[*key]) {
        key++;
    }
    return (a->at[*key] > b->at[*key]) - (a->at[*key] < b->at[*key]);
}

static int compare_cells(const void *left, const void *right)
{
    return compare_through(*(const Cell *const *)left, *(const Cell *const *)right, KEY_ASSIGNOR);
}

/* An event that is skipped for the smallest group is first seen late. Its place in the config is
 * right after the event that precedes it in the same group's rows. The cells are in file order. */
static void restore_event_order(CellTable *table)
{
    GPtrArray *seen = table->levels[KEY_EVENT];
    GPtrArray *ordered = g_ptr_array_new();
    const Cell *previous = NULL;
    for (guint i = 0; i < table->cells->len; previous = table->cells->pdata[i++]) {
        const Cell *cell = table->cells->pdata[i];
        if (cell->at[KEY_EVENT] == ordered->len) {
            guint before = 0;
            bool follows = previous &&
                           memcmp(previous->at, cell->at, KEY_EVENT * sizeof *cell->at) == 0 &&
                           g_ptr_array_find(ordered, seen->pdata[previous->at[KEY_EVENT]], &before);
            g_ptr_array_insert(ordered, follows ? (int)before + 1 : 0, seen->pdata[ordered->len]);
        }
    }
    for (guint i = 0; i < table->cells->len; i++) {
        Cell *cell = table->cells->pdata[i];
        g_ptr_array_find(ordered, seen->pdata[cell->at[KEY_EVENT]], &cell->at[KEY_EVENT]);
    }
    g_ptr_array_unref(seen);
    table->levels[KEY_EVENT] = ordered;
}

CellTable *cell_table_summarise(const char *folder, const char *output, GError **error)
{
    g_autoptr(CellTable) table = g_new0(CellTable, 1);
    CellTableBuilder builder = {.table = table};
    table->noun = "consumer";
    table->cells = g_ptr_array_new_with_free_func(g_free);
    for (Key k = 0; k < KEY_COUNT; k++) {
        table->levels[k] = g_ptr_array_new();
        builder.indexes[k] = g_hash_table_new(NULL, NULL);
    }
    bool written = summary_write(folder, output, add_cell, &builder, error);
    for (Key k = 0; k < KEY_COUNT; k++) {
        g_hash_table_unref(builder.indexes[k]);
    }
    restore_event_order(table);
    g_ptr_array_sort(table->cells, compare_cells);
    return written ? g_steal_pointer(&table) : NULL;
}

void cell_table_free(CellTable *table)
{
    for (Key k = 0; k < KEY_COUNT; k++) {
        g_ptr_array_unref(table->levels[k]);
    }
    g_ptr_array_unref(table->cells);
    g_free(table);
}

Span cell_table_all(const CellTable *table)
{
    return span_of(table->cells);
}

static bool take(Span *rest, size_t count, Span *part)
{
    *part = (Span){rest->cells, count};
    *rest = (Span){rest->cells + count, rest->count - count};
    return count > 0;
}

bool span_next(Span *rest, Key kind, Span *part)
{
    size_t count = 0;
    while (count < rest->count && compare_through(rest->cells[0], rest->cells[count], kind) == 0) {
        count++;
    }
    return take(rest, count, part);
}

Span span_of(const GPtrArray *cells)
{
    return (Span){(const Cell *const *)cells->pdata, cells->len};
}

GArray *span_consumer_counts(Span span)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < span.count; i++) {
        guint consumers = span.cells[i]->at[KEY_CONSUMERS];
        if (g_hash_table_add(seen, GUINT_TO_POINTER(consumers))) {
            g_array_append_val(counts, consumers);
        }
    }
    gsl_sort_uint((guint *)counts->data, 1, counts->len);
    return counts;
}

/* The table's order, with one key left out. */
static int compare_apart_from(const void *left, const void *right, void *ignored)
{
    const Cell *a = *(const Cell *const *)left;
    const Cell *b = *(const Cell *const *)right;
    for (const Key *key = ORDER; key < ORDER + KEY_COUNT; key++) {
        if (*key != *(const Key *)ignored && a->at[*key] != b->at[*key]) {
            return a->at[*key] > b->at[*key] ? 1 : -1;
        }
    }
    return 0;
}

GPtrArray *cell_table_by_peers(const CellTable *table, Key key)
{
    if (key == ORDER[KEY_COUNT - 1]) {
        return g_ptr_array_ref(table->cells);
    }
    GPtrArray *cells = g_ptr_array_sized_new(table->cells->len);
    g_ptr_array_extend(cells, table->cells, NULL, NULL);
    g_ptr_array_sort_with_data(cells, compare_apart_from, &key);
    return cells;
}

bool span_next_peers(Span *rest, Key key, Span *peers)
{
    size_t count = 0;
    while (count < rest->count && compare_apart_from(rest->cells, rest->cells + count, &key) == 0) {
        count++;
    }
    return take(rest, count, peers);
}

const Cell *cell_table_peer(const CellTable *table, const Cell *cell, Key key, guint level)
{
    Cell wanted = *cell;
    const Cell *sought = &wanted;
    wanted.at[key] = level;
    const Cell **found =
        bsearch(&sought, table->cells->pdata, table->cells->len, sizeof sought, compare_cells);
    return found ? *found : NULL;
}

bool cell_table_is_clocked(const CellTable *table)
{
    return *(const char *)table->levels[KEY_SETTINGS]->pdata[0] != '\0';
}

const char *cell_key(const CellTable *table, const Cell *cell, Key key)
{
    return table->levels[key]->pdata[cell->at[key]];
}

const Event *cell_event(const CellTable *table, const Cell *cell)
{
    return event_named(cell_key(table, cell, KEY_EVENT));
}

Figure cell_figure(const Cell *cell, Metric metric)
{
    MetricSet bit = METRIC_BIT(metric);
    return cell->measured & bit ? cell->figures[__builtin_popcountll(cell->measured & (bit - 1))]
                                : (Figure){NAN, NAN, NAN};
}

double cell_mean(const Cell *cell, Metric metric)
{
    return cell_figure(cell, metric).centre;
}

uint32_t cell_failed_runs(const Cell *cell)
{
    uint32_t failed = 0;
    for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++) {
        failed += cell->runs[status];
    }
    return failed;
}

const char *cell_failure(const Cell *cell)
{
    RunStatus commonest = RUN_OK + 1;
    for (RunStatus status = commonest; status < RUN_SKIPPED; status++) {
        commonest = cell->runs[status] > cell->runs[commonest] ? status : commonest;
    }
    commonest = cell->runs[commonest] ? commonest : RUN_SKIPPED;
    return cell->runs[commonest] ? STATUS_NAMES[commonest] : NULL;
}

bool cell_is_yardstick(const CellTable *table, const Cell *cell)
{
    return assignor_has(cell_key(table, cell, KEY_ASSIGNOR), TRAIT_YARDSTICK);
}

char *key_label(Key key, const char *value)
{
    static const char *const PREFIXES[KEY_COUNT] = {[KEY_TOPIC_SIZE] = "topics of ",
                                                    [KEY_TRAFFIC_SCALE] = "traffic ×",
                                                    [KEY_SETTINGS] = "settings "};
    return g_strconcat(*value && PREFIXES[key] ? PREFIXES[key] : "", value, NULL);
}

char *cell_label(const CellTable *table, const Cell *cell, Key key)
{
    return key_label(key, cell_key(table, cell, key));
}

/* Names the `lead` key always, and the other keys of the set only if the sweep varies them. */
static char *join_labels(const CellTable *table, const Cell *cell, Key lead, KeySet keys)
{
    static const Key SPOKEN[] = {KEY_ASSIGNOR,   KEY_SHAPE,         KEY_EVENT,   KEY_MEMBERSHIP,
                                 KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_SETTINGS};
    GString *text = g_string_new(NULL);
    for (const Key *key = SPOKEN; key < SPOKEN + G_N_ELEMENTS(SPOKEN); key++) {
        g_autofree char *label = cell_label(table, cell, *key);
        if (*label && (*key == lead || (keys & KEY_BIT(*key) && table->levels[*key]->len > 1))) {
            g_string_append_printf(text, "%s%s", text->len ? " · " : "", label);
        }
    }
    return g_string_free(text, FALSE);
}

char *cell_scenario(const CellTable *table, const Cell *cell, KeySet keys)
{
    return join_labels(table, cell, KEY_EVENT, keys);
}

char *cell_setup(const CellTable *table, const Cell *cell)
{
    return join_labels(table, cell, KEY_ASSIGNOR, SCENARIO_KEYS & ~KEY_BIT(KEY_EVENT));
}

char *cell_place(const CellTable *table, const Cell *cell)
{
    g_autofree char *scenario = cell_scenario(table, cell, SCENARIO_KEYS | KEY_BIT(KEY_SHAPE));
    double consumers = cell->at[KEY_CONSUMERS];
    return g_strdup_printf("with %s (%s)", amount_of(consumers, table->noun).text, scenario);
}
