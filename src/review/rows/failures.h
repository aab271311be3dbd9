/* Runs that did not finish. They have no figures, so they are counted where nobody can miss them.
 */
#ifndef REVIEW_ROWS_FAILURES_H
#define REVIEW_ROWS_FAILURES_H

#include "results/cell_table.h"

/* The runs of one assignor that ended in one status. */
typedef struct {
    double runs;
    double cells;
    RunStatus status;
    const Cell *smallest; /* The smallest group in which it happened. */
} Failures;

GArray *failures_count(const CellTable *table);

/* Adds the finding "failed-runs" for the failures that are an assignor's own fault. The clock's
 * rules explain a group that does not settle or refuses its members. */
void failures_add_finding(GPtrArray *findings, const CellTable *table);

/* Adds "not-repeatable" for each of a manifest's notes on such assignors. */
void failures_add_unrepeatable(GPtrArray *findings, const GPtrArray *notes);

#endif
