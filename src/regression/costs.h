/* Judging what calls cost, in time and memory, and how their time grows with the size of the group.
 * Each cell has pairs of figures: one for each round of the gate, or for each stored seed. */
#ifndef REGRESSION_COSTS_H
#define REGRESSION_COSTS_H

#include "regression/verdicts.h"

typedef struct CostBook CostBook;
typedef struct CostCell CostCell;

typedef enum {
    PAIRS_OF_SEEDS,  /* All of a side's figures come from one process and one moment. */
    PAIRS_OF_ROUNDS, /* Each pair comes from two fresh processes, side by side. */
} Pairing;

/* The book keeps its judgements in the verdicts, which must not be sorted while it is in use. */
CostBook *cost_book_new(Verdicts *verdicts, Pairing pairing);
void cost_book_free(CostBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CostBook, cost_book_free)

/* The book owns the cell. The key is interned. Add every cell before the first judging. */
CostCell *cost_book_add_cell(CostBook *book, const char *const key[KEY_COUNT]);

/* Adds one round's or seed's figures, in ascending order of `id`. Each side has one for every
 * metric, of which only the costs are read, and those only if neither side's is NaN. */
void cost_cell_add(CostCell *cell, int64_t id, const double *old, const double *new);

/* Makes or renews every judgement, and decides the verdicts. `share` is the part of the chance of a
 * false alarm that this look may use; over all looks the shares add up to at most 1. */
void cost_book_judge(CostBook *book, double share);

/* The strongest lean among the judgements that more pairs of this cell could still settle, or
 * LEAN_CLEARED if there is none. */
Lean cost_cell_doubt(const CostCell *cell);

#endif
