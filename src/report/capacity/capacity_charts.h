/* The sweep behind a shape's advice, in charts. */
#ifndef REPORT_CAPACITY_CAPACITY_CHARTS_H
#define REPORT_CAPACITY_CAPACITY_CHARTS_H

#include "review/capacity/shape_capacity.h"
#include "report/sweep/sections.h"

/* They are about `answers->today`, and depart from it one key at a time. The report has a chart
 * folder. */
void capacity_charts_write(const Report *report, const ShapeCapacity *answers);

/* "over 36" if no count works only because the sweep stops there, "none" if none would, and NULL if
 * one does. Interned. */
const char *sizing_shortfall(const Sizing *sizing);

#endif
