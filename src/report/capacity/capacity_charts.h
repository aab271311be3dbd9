/* The sweep behind a shape's advice, in charts. */
#ifndef REPORT_CAPACITY_CAPACITY_CHARTS_H
#define REPORT_CAPACITY_CAPACITY_CHARTS_H

#include "report/sweep/sections.h"
#include "review/capacity/shape_capacity.h"

/* They are about `answers->today`, and depart from it one key at a time. The report has a chart
 * folder. */
void capacity_charts_write(const Report *report, const ShapeCapacity *answers);

/* The situation's Sizings but that of `optimal`, which nobody can deploy, unless it is the only
 * one. */
GPtrArray *sizings_to_show(const Situation *situation);

/* "over 36" if no count works only because the sweep stops there, "none" if none would, and NULL if
 * one does. Interned. */
const char *sizing_shortfall(const Sizing *sizing);

#endif
