/* Running a config in two programs, and judging the new against the old. */
#ifndef REGRESSION_GATE_H
#define REGRESSION_GATE_H

#include "config/grid.h"
#include "regression/replay.h"
#include "regression/rounds.h"

typedef struct {
    Criteria criteria;
    RoundOptions rounds; /* Its timeout and failure log also serve the runs for quality. */
    Replaying replaying;
} GateOptions;

/* FAULT_INPUT if the gate could never find a regression with these settings. */
bool gate_check_settings(const Config *config, const Census *census, const GateOptions *options,
                         GError **error);

/* Decided and sorted verdicts. */
Verdicts *gate_run(const GatePrograms *programs, const Census *census, const GateOptions *options,
                   GError **error);

#endif
