/* What is written about a group's logs: the lines that show its cause, a chart, and a config that
 * plays it again. */
#ifndef REPORT_INSPECT_LOG_REPORT_H
#define REPORT_INSPECT_LOG_REPORT_H

#include "chart/chart.h"
#include "inspect/diagnose/diagnosis.h"

/* "FILE:LINE: TEXT" on a line for each that the cause quotes; NULL if it quotes none. */
char *quoted_lines(const Finding *cause);

/* NULL if the logs show nothing over time. */
Chart *log_chart(const RealGroup *group);

/* For a group that is known only from its logs. */
char *incident_config(const Diagnosis *diagnosis, GError **error);

#endif
