/* Many stored results, oldest first: each cell's figures through them, and their steps. */
#ifndef REGRESSION_TREND_HISTORY_H
#define REGRESSION_TREND_HISTORY_H

#include "answer/answer.h"
#include "regression/verdicts.h"
#include "results/manifest.h"

typedef struct {
    char *folder;
    char *label; /* The manifest's, or else the folder's name. */
    Manifest *manifest;
    GDateTime *started;
    guint commit_rank; /* From 1 for the oldest commit; 0 unless the order is by commit. */
} StoredResult;

/* One metric of one cell, with a figure per snapshot that is NaN where it has none. A figure is
 * the average over the cell's common seeds; for status, it is the number of runs that failed. */
typedef struct {
    double *values;
    double seed_noise; /* The largest standard error among them. */
} Track;

typedef struct {
    const char *key[KEY_COUNT];
    Track tracks[METRIC_STATUS + 1]; /* `values` is NULL for a metric that never has a figure. */
    int64_t *timed_runs;             /* Per snapshot. */
    bool seeds_vary;                 /* No seed is in every result, so each result has its own. */
} CellHistory;

typedef struct {
    const CellHistory *cell;
    Metric metric;
    guint at; /* The first snapshot on the new level. */
    double before;
    double after;
    bool is_undone; /* A loss, after which a later step got back to the level before it. */
} Shift;

typedef enum {
    ORDER_STARTED,
    ORDER_GIVEN,
    ORDER_GIT,    /* Of the commits that the labels name, in the current repository. */
    ORDER_CHOSEN, /* By commit if every label is one, and else by start. */
} HistoryOrder;

typedef struct {
    HistoryOrder order; /* The one that was used, so never ORDER_CHOSEN. */
    GPtrArray *snapshots;
    GPtrArray *cells;
    GArray *shifts; /* Losses that stand, those undone, then gains; each with the largest first. */
    GPtrArray *warnings; /* Strings. */
} History;

typedef struct {
    guint hold;       /* The results for which a new level must last, where figures are noisy. */
    double threshold; /* The least change in time that is a step, as a fraction. */
} StepRule;

/* `folders` ends in NULL. Results of one moment keep the order given. */
History *history_read(char **folders, HistoryOrder order, StepRule rule, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

static inline const StoredResult *history_snapshot(const History *history, guint index)
{
    return history->snapshots->pdata[index];
}

/* Whether it is a step for the worse. */
static inline bool shift_is_loss(const Shift *shift)
{
    return (shift->after - shift->before) * (int)metric_column(shift->metric)->better > 0;
}

/* Sums the history up. Its subject is the title of the latest result. */
Answer *history_answer(const History *history);

/* The stages of history_read(), in order.c, tracks.c and shifts.c. Each adds its own warnings. */
bool history_sort(History *history, HistoryOrder order, GError **error);
bool history_read_tracks(History *history, GError **error);
void history_find_shifts(History *history, StepRule rule);

/* One snapshot's runtimes in the JSON of Google Benchmark. */
char *history_benchmark_json(const History *history, guint snapshot);

#endif
