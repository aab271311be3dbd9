/* Which charts of its rows a sweep's report has. Each is a PlotSpec, as `plot` would be given it.
 */
#ifndef REPORT_SWEEP_CHART_PLAN_H
#define REPORT_SWEEP_CHART_PLAN_H

#include "config/plot_spec.h"
#include "report/sweep/sections.h"

typedef enum {
    PLACE_CONFIG,   /* From the config's `charts`. */
    PLACE_OVERVIEW, /* Small, across group sizes, on the first screen. */
    PLACE_REMEDIES, /* In the section on what events cost. */
    PLACE_SHAPE,    /* Under the shape's heading. */
} ChartPlace;

typedef struct {
    ChartPlace place;
    const ShapeReview *shape; /* NULL for the config's. */
    PlotSpec *spec;   /* Its name follows the shape's in its files'. NULL for a mere note. */
    GString *caption; /* How to read it, and what it leaves out. */

    /* These are set once it is drawn. */
    const char *svg_path;
    char *title;
    char *command;
} PlannedChart;

/* The PlannedCharts, in order. */
GPtrArray *chart_plan_new(const Report *report, GError **error);

#endif
