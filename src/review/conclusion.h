/* From the shapes' verdicts and the findings to what a report opens with. */
#ifndef REVIEW_CONCLUSION_H
#define REVIEW_CONCLUSION_H

#include "review/rows/review_data.h"

/* Gives the review its verdict, lead, order of urgency and highlights. */
void review_conclude(Review *review);

/* Each figure is 0 if it is not known. The costs are a month's. */
typedef struct {
    double pods_today;
    double pods_advised;
    double cost_today;
    double cost_advised;
} FleetLine;

FleetLine fleet_line(const Advice *advice);

/* A group for which nothing holds counts as it is today. */
FleetLine fleet_total(const Review *review);

#endif
