/* Keeping series visible where they coincide. */
#ifndef CHART_OVERLAP_H
#define CHART_OVERLAP_H

#include "chart/scale.h"

/* A point, in pixels, where a series would like a marker. */
typedef struct {
    double x, y;
    guint series;
    guint point;
    bool needed; /* No line passes through it, so nothing else would show it. */
    bool shown;
} Spot;

/* Sets `shown`, and reorders the spots. Markers never move: those that would cover each other take
 * turns from column to column, and a series with many points has a marker on only some. */
void overlap_arrange(GArray *spots, guint series_count, double panel_width);

/* A series' place among those that mostly run along one line. */
typedef struct {
    guint leader; /* The first of them. */
    int rank;
    int count;
} Stripe;

/* A stripe for each series of the panel. Guides stay on their own. */
Stripe *overlap_stripes(const Panel *panel, const Scale *y);

#endif
