/* Each judge gives a shape its verdict, choice, scorecard and assumptions, for one kind of
 * question. It leaves the verdict NULL if it can recommend nothing. */
#ifndef REVIEW_ROWS_JUDGES_H
#define REVIEW_ROWS_JUDGES_H

#include "review/rows/review_data.h"

typedef void Judge(const Review *review, ShapeReview *shape);
Judge judge_assignors;
Judge judge_runtime;
Judge judge_pause;

/* judge_pause() leaves a sweep that switches to this one, and gives it today's cell in each event.
 * False, having done nothing, if no event is a migration. */
bool judge_migration(const Review *review, ShapeReview *shape, const GPtrArray *cells);

#endif
