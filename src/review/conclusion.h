/* From the shapes' verdicts and the findings to what a report opens with. */
#ifndef REVIEW_CONCLUSION_H
#define REVIEW_CONCLUSION_H

#include "review/rows/review_data.h"

/* Gives the review its verdict, lead, order of urgency and highlights. */
void review_conclude(Review *review);

#endif
