/* How an assignor's time grows with the size of the group, and growth.csv. */
#ifndef RESULTS_GROWTH_H
#define RESULTS_GROWTH_H

#include "results/cell_table.h"

#define GROWTH_NAME "growth.csv"

/* In a key, for a column of which every value is meant. */
#define ALL_CELLS "*"

/* Time is proportional to size to this power. The interval is of 95%. */
typedef struct {
    double exponent;
    double low;
    double high;
} Growth;

/* A line through the logarithms, leaving out figures that are not above 0. All NaN if fewer than
 * three remain, since two would always fit perfectly. */
Growth growth_fit(const double *sizes, const double *times, size_t count);

typedef struct {
    const char *key[KEY_COUNT]; /* Interned. */
    const void *data;
} GrowthCell;

/* Three or more cells that differ only in the number of consumers, or only in the topics' size. */
typedef struct {
    const char *key[KEY_COUNT]; /* With ALL_CELLS for the axis. */
    Key axis;
    GArray *sizes;   /* Doubles. */
    GPtrArray *data; /* That of the cell of each size. */
} GrowthCurve;

/* The curves through an array of GrowthCells. The result owns them. */
GPtrArray *growth_curves(const GArray *cells);

/* Writes growth.csv into the folder, if any curve can be fitted. */
bool growth_write(const CellTable *table, const char *folder, GError **error);

#endif
