/* A series' bars with their whiskers, or its boxes with their medians and whiskers. */
#ifndef CHART_SOLID_H
#define CHART_SOLID_H

#include "chart/frame.h"

typedef struct {
    const Scale *scale; /* Of the values. */
    const Columns
        *columns;     /* For upright ones, each in the column of its x. NULL for level ones. */
    double offset;    /* Of the middle from that column's, or else the row. */
    double thickness; /* In columns or rows. */
} SolidPlace;

/* Writes the series to the CSV, and draws what the scale can show of it. */
void solid_write(GnuplotScript *script, const Panel *panel, const Series *series, SolidPlace place);

#endif
