/* What a replay's report opens with: the policy to run, for each shape and traffic scale. */
#ifndef REPORT_AUTOSCALING_POLICY_REPORT_H
#define REPORT_AUTOSCALING_POLICY_REPORT_H

#include "report/sweep/sections.h"

void policy_report_write(const Report *report);
void policy_report_print(const Report *report, FILE *out);

/* Writes each PolicyAdvice's config into the folder. */
bool policy_configs_write(const GPtrArray *advices, const char *folder, GError **error);

#endif
