/* Folders of results that are written to order, for compare and trend. */
#ifndef TESTS_STORED_RESULTS_H
#define TESTS_STORED_RESULTS_H

#include "support/report_fixture.h"

#define CELL "assignor=range|consumers=%d|seed=%d|"

enum {
    SEEDS = 20,
};

/* Adds seeds of one cell, each with the same figures. */
void add_runs(int consumers, int first_seed, int last_seed, const char *figures);

void keep_as(const char *folder);

void store_cell(const char *folder, int seeds, const char *figures);

/* Of twenty seeds, the two that are given crash. The others move as many as their number. */
void store_with_crashes(const char *folder, int first, int second);

void describe(const char *folder, const char *label, int day, const char *timing);

#endif
