/* Timing two programs in rounds. A round starts both afresh and is one sample of every open cell.
 */
#ifndef REGRESSION_ROUNDS_H
#define REGRESSION_ROUNDS_H

#include "regression/gate_programs.h"
#include "regression/stats/sequential_test.h"
#include "sweep/failure_log.h"

typedef enum {
    WARM_UP_AUTO,
    WARM_UP_YES,
    WARM_UP_NO,
} WarmUp;

typedef struct {
    SequentialTest looks;
    WarmUp warm_up;
    int64_t timeout_ns;
    FailureLog *failures;
} RoundOptions;

typedef struct {
    const char *key[KEY_COUNT];
    GArray *probes;
    double rough_ns; /* Of one call, to choose the repeats by. */

    /* For the rounds' own use. */
    GArray *times[SIDE_COUNT]; /* Per round, a double: the mean over the probes. */
    guint judgement;
} TimedCell;

/* With no probes yet. The key is interned. */
TimedCell *timed_cell_new(const char *const key[KEY_COUNT]);
void timed_cell_free(TimedCell *cell);

/* Adds a judgement for each TimedCell, and runs rounds until all are decided or the looks are
 * spent.
 */
void rounds_run(const GatePrograms *programs, const GPtrArray *cells, const RoundOptions *options,
                Verdicts *verdicts);

#endif
