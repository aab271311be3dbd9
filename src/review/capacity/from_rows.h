/* The answer for results that were stored without advice, as the first release stored them. */
#ifndef REVIEW_CAPACITY_FROM_ROWS_H
#define REVIEW_CAPACITY_FROM_ROWS_H

#include "review/capacity/advice.h"

/* Appends an Advice for each shape. It names only counts that the sweep ran, and no other remedy.
 */
void advice_from_rows(const Capacity *capacity, GPtrArray *advices);

#endif
