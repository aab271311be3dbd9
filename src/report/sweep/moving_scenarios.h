/* The rows of the table of partitions moved by event. */
#ifndef REPORT_SWEEP_MOVING_SCENARIOS_H
#define REPORT_SWEEP_MOVING_SCENARIOS_H

#include "results/cell_table.h"

/* A scenario in which partitions move, together with the others that have the same moves. */
typedef struct {
    Span cells;       /* The cells of the first of them. */
    GPtrArray *alike; /* One cell from each of them. */
} MovingScenario;

/* A shape's MovingScenarios, in the sweep's order. */
GPtrArray *moving_scenarios_find(Span shape);

/* "join and crash · static". A key goes unsaid where it makes no difference. */
char *moving_scenario_name(const CellTable *table, const MovingScenario *scenario);

#endif
