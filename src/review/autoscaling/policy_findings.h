/* What a search for a policy comes to, and what stands out in today's. */
#ifndef REVIEW_AUTOSCALING_POLICY_FINDINGS_H
#define REVIEW_AUTOSCALING_POLICY_FINDINGS_H

#include "answer/finding.h"
#include "sizing/policy_search.h"

/* The verdict comes first. */
GPtrArray *policy_findings(const ReplayCase *replay, const PolicySearch *search);

/* "12 pods, fixed", or a scaler's description. */
char *policy_describe(const PolicyOption *option);

#endif
