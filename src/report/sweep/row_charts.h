/* The charts that a sweep's report draws from its stored rows. */
#ifndef REPORT_SWEEP_ROW_CHARTS_H
#define REPORT_SWEEP_ROW_CHARTS_H

#include "report/sweep/chart_plan.h"

/* Adds all of them to the report's chart folder, from one reading of the rows in `folder`. Returns
 * the PlannedCharts. Their commands name `final_folder`, where the rows will be published. */
GPtrArray *row_charts_draw(const Report *report, const char *folder, const char *final_folder,
                           GError **error);

/* Puts on the page those of a place and, unless it is NULL, of a shape. */
void row_charts_write(const Report *report, ChartPlace place, const ShapeReview *shape);

/* The config's own, and then the overview. */
void row_charts_write_first_screen(const Report *report);

#endif
