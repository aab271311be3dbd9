/* Timing two programs in rounds. A round starts both afresh and is one sample of every open cell,
 * so that intervals cover the variation between processes. */
#ifndef REGRESSION_ROUNDS_H
#define REGRESSION_ROUNDS_H

#include "regression/stats/sequential_test.h"
#include "regression/timed_cell.h"

typedef enum {
    WARM_UP_AUTO,
    WARM_UP_YES,
    WARM_UP_NO,
} WarmUpChoice;

typedef struct {
    SequentialTest looks;
    Budget budget;
    WarmUpChoice warm_up;
    int64_t timeout_ns;
    FailureLog *failures;
} RoundOptions;

/* Adds the judgements of the TimedCells' costs, and runs rounds until all are settled, or the looks
 * or the budget are spent. */
void rounds_run(const GatePrograms *programs, const GPtrArray *cells, const RoundOptions *options,
                Verdicts *verdicts);

#endif
