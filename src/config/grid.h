/* A config's axes, crossed. A family is one value of every key column before `event`: its runs
 * share a group per seed, and stand together in the results. */
#ifndef CONFIG_GRID_H
#define CONFIG_GRID_H

#include "config/config.h"
#include "results/columns.h"
#include "sim/workload/scenario.h"

typedef struct {
    int64_t number;    /* In the order of the results, from 0. */
    Scenario scenario; /* With the first seed. */
    const AssignorSpec *spec;
    const Config *group; /* See config_group(). */
} Family;

Family grid_family(const Config *config, int64_t number);

static inline const Event *grid_event(const Config *config, guint index)
{
    return &g_array_index(config->events, Event, index);
}

/* Why the cell makes no sense, or NULL. */
const char *grid_obstacle(const Scenario *scenario, const Event *event);

/* A run's cost, in partitions visited. Good for comparing runs, and no more. */
double grid_run_cost(const Scenario *scenario, const Event *event);

/* The cell's key columns, interned. */
void grid_key(const char *key[KEY_COUNT], const Family *family, const Event *event,
              const Config *config);

/* Appends the cell's key columns to a row. */
void grid_add_key(GString *row, const Family *family, const Event *event, const Config *config);

/* What a config comes to, without running it. */
typedef struct {
    int64_t cells;
    int64_t runs;
    int64_t step_rows; /* Of churn.csv. */
    double cost;
    int64_t skipped_cells;
} Census;

/* Also adds to `skipped` a Note (results/manifest.h) for each kind of cell that makes no sense. */
Census grid_census(const Config *config, GPtrArray *skipped);

#endif
