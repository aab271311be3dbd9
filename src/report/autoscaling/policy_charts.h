/* The charts of one PolicyAdvice. */
#ifndef REPORT_AUTOSCALING_POLICY_CHARTS_H
#define REPORT_AUTOSCALING_POLICY_CHARTS_H

#include "chart/chart.h"
#include "review/autoscaling/policy_advice.h"

/* Traffic against capacity, pods, waits and rebalances, under today's policy and the advised one.
 */
Chart *policy_day_chart(const PolicyAdvice *advice);

/* Pod-hours against the longest wait, for every policy tried. NULL if none was. */
Chart *policy_frontier_chart(const PolicyAdvice *advice);

#endif
