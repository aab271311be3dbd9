/* A storm over time, before and after the advice. */
#ifndef REPORT_DEPLOY_STORM_CHART_H
#define REPORT_DEPLOY_STORM_CHART_H

#include "chart/chart.h"
#include "review/deploy/deploy_advice.h"

/* NULL if there is nothing to draw. */
Chart *storm_chart(const DeployAdvice *advice);

#endif
