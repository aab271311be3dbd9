/* A compact copy of every cell of a sweep, sorted so that related cells lie together. */
#ifndef RESULTS_CELL_TABLE_H
#define RESULTS_CELL_TABLE_H

#include "results/key.h"
#include "results/summary.h"
#include "sim/events/event_name.h"

/* The mean, least and most over the seeds that ran. Times have outliers, so for them it is the
 * median and the 5th and 95th percentiles. All NaN where the metric does not apply. */
typedef struct {
    float centre, low, high;
} Figure;

typedef struct {
    uint32_t at[KEY_COUNT]; /* An index into the table's levels; for consumers, the count itself. */
    uint32_t runs[RUN_STATUS_COUNT];
    uint32_t undrained; /* Of those that were ok, the runs whose lag never drains. */
    MetricSet measured; /* The metrics that have a figure. */
    Figure figures[];
} Cell;

typedef struct {
    GPtrArray *levels[KEY_COUNT]; /* Each key's values, in the order of the config. */
    GPtrArray *cells;
    const char
        *noun; /* What `consumers` counts: "pod" if one has several members, or "consumer". */
} CellTable;

/* Neighbouring cells. The spans nest: a shape holds scenarios (one value of every key but consumers
 * and assignor), a scenario holds a contest per consumer count, a contest a cell per assignor. */
typedef struct {
    const Cell *const *cells;
    size_t count;
} Span;

/* Each is the last key, in the table's order, on which the cells of such a span agree. */
#define SPAN_SHAPE KEY_SHAPE
#define SPAN_EVENT KEY_EVENT /* Scenarios that differ only in membership. */
#define SPAN_SCENARIO KEY_MEMBERSHIP
#define SPAN_CONTEST KEY_CONSUMERS

/* Reads the folder's runs.csv, and writes a summary.csv into `output` on the way. */
CellTable *cell_table_summarise(const char *folder, const char *output, GError **error);
void cell_table_free(CellTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellTable, cell_table_free)

Span cell_table_all(const CellTable *table);

/* Moves the first span of a kind from `rest` to `part`. False when nothing is left. */
bool span_next(Span *rest, Key kind, Span *part);

Span span_of(const GPtrArray *cells);

/* The consumer counts, as ascending guints. */
GArray *span_consumer_counts(Span span);

/* Peers are cells that differ in one key alone. The first of these orders the cells so that peers
 * are neighbours, and the second takes them off such a span, as span_next() does. */
GPtrArray *cell_table_by_peers(const CellTable *table, Key key);
bool span_next_peers(Span *rest, Key key, Span *peers);

/* The cell's peer at that level of the key, which may be the cell itself; or NULL. */
const Cell *cell_table_peer(const CellTable *table, const Cell *cell, Key key, guint level);

/* Whether the sweep has settings, and so ran on the clock. */
bool cell_table_is_clocked(const CellTable *table);

/* A key's value as in runs.csv. Not for consumers. */
const char *cell_key(const CellTable *table, const Cell *cell, Key key);
/* NULL if the results are from a release with an event that this one does not know. */
const Event *cell_event(const CellTable *table, const Cell *cell);

Figure cell_figure(const Cell *cell, Metric metric);
double cell_mean(const Cell *cell, Metric metric); /* The figure's centre. */
uint32_t cell_failed_runs(const Cell *cell);

/* The name of the commonest status among the failed runs, or NULL if none failed. */
const char *cell_failure(const Cell *cell);

/* Whether the cell's assignor is `optimal`, which nobody can deploy. */
bool cell_is_yardstick(const CellTable *table, const Cell *cell);

/* A key's value as a reader wants it: "topics of 24", "static". */
char *key_label(Key key, const char *value);
char *cell_label(const CellTable *table, const Cell *cell, Key key);

#define SCENARIO_KEYS                                                                              \
    (KEY_BIT(KEY_EVENT) | KEY_BIT(KEY_MEMBERSHIP) | KEY_BIT(KEY_TOPIC_SIZE) |                      \
     KEY_BIT(KEY_TRAFFIC_SCALE) | KEY_BIT(KEY_SETTINGS))

/* "even · crash · static": the event, and the other keys of the set that the sweep varies. */
char *cell_scenario(const CellTable *table, const Cell *cell, KeySet keys);

/* "range · static · settings short": the assignor, and the other choices that the sweep varies. */
char *cell_setup(const CellTable *table, const Cell *cell);

/* "with 6 consumers (even · crash · static)". */
char *cell_place(const CellTable *table, const Cell *cell);

#endif
