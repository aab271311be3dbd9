/* A shape's capacity advice in the form of an answer. */
#ifndef REPORT_CAPACITY_ADVICE_VIEW_H
#define REPORT_CAPACITY_ADVICE_VIEW_H

#include "report/page/answer.h"
#include "report/sweep/sections.h"

/* The tag and the highlights are as in AnswerView, and either may be NULL. */
void advice_write(const Report *report, const Advice *advice, const char *tag,
                  const GPtrArray *highlights);
void advice_print(FILE *out, const Advice *advice, const char *tag, const GPtrArray *highlights);

/* A row for each of the `limit` most urgent shapes. */
Table *advice_overview(const Review *review, guint limit);

/* What to do, in a line of an overview. */
char *advice_gist(const Advice *advice);

#endif
