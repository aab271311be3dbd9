/* The first screen of a sweep's report, and the same for a terminal. */
#ifndef REPORT_OPENING_H
#define REPORT_OPENING_H

#include "report/sweep/sections.h"

/* The first screen: the verdict on the whole sweep, and an overview if it has several shapes. */
void opening_write(const Report *report);

/* The same form for one shape among several. */
void opening_write_shape(const Report *report, const ShapeReview *shape);

void opening_print(const Report *report, FILE *out);

#endif
