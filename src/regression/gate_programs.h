/* The gate's two programs, each standing in for every assignor of a config. */
#ifndef REGRESSION_GATE_PROGRAMS_H
#define REGRESSION_GATE_PROGRAMS_H

#include "config/config.h"
#include "regression/verdicts.h"

typedef struct {
    const Config *config;
    const char *commands[SIDE_COUNT];
    Externals *externals; /* Called "old" and "new". */
    Program *by_side[SIDE_COUNT];
    Config *configs[SIDE_COUNT]; /* The same grid, with every assignor renamed for the side. */
} GatePrograms;

/* Starts both programs. It borrows its arguments. NULL, with FAULT_INPUT, for a bad command. */
GatePrograms *gate_programs_start(const Config *config, const char *const commands[SIDE_COUNT],
                                  GError **error);
void gate_programs_free(GatePrograms *programs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GatePrograms, gate_programs_free)

/* One side's namesake of an assignor that either config has. */
const AbAssignor *gate_programs_assignor(const GatePrograms *programs, Side side, const char *name);

/* A key column as a side runs it: "old/range+old/sticky" for the assignor "range+kafka/sticky", and
 * "switch:old/range" for the event "switch:range". Interned. */
const char *side_rename(Side side, Key column, const char *text);

#endif
