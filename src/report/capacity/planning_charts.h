/* The charts of a capacity review, drawn from the advice's own figures. */
#ifndef REPORT_CAPACITY_PLANNING_CHARTS_H
#define REPORT_CAPACITY_PLANNING_CHARTS_H

#include "report/sweep/sections.h"

/* Writes those that the config asks about. */
void planning_charts_write(const Report *report, const Advice *advice);

/* As chart_folder_add(), at the size and in the colours that the command line asks for. */
const char *planning_chart_add(const Report *report, Chart *chart, const char *shape,
                               const char *name);

extern const Style ADVISED_STYLE;
extern const Style UNCHANGED_STYLE;

#endif
