/* A shape's advice in the form of an answer (report/page/answer.h). */
#ifndef REPORT_CAPACITY_ADVICE_VIEW_H
#define REPORT_CAPACITY_ADVICE_VIEW_H

#include "report/sweep/sections.h"

/* AnswerSteps in order, each with its lines to paste. */
void steps_write(Page *page, const GArray *steps);

/* The change for each traffic scale, the headline's steps, what is in the way and what it costs. */
void advice_write_actions(Page *page, const Advice *advice);

/* The chart and the assumptions. */
void advice_end_answer(const Report *report, const Advice *advice);

/* A row for each of several shapes. */
void advice_write_overview(const Report *report);

/* What follows the verdict in a terminal. */
void advice_print(const Advice *advice, FILE *out);

/* "1.5×". */
Amount scale_label(double scale);

#endif
