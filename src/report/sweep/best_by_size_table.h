/* The table of which assignor is best over which range of group sizes. */
#ifndef REPORT_SWEEP_BEST_BY_SIZE_TABLE_H
#define REPORT_SWEEP_BEST_BY_SIZE_TABLE_H

#include "report/sweep/sections.h"
#include "review/rows/best_by_size.h"

/* A column for each measure, and a row for each assignor. Those that do alike share a row. */
Table *best_by_size_table(const Report *report, const BestBySize *best);

/* The small print that says how to read it. */
char *best_by_size_note(const BestBySize *best);

#endif
