/* What a search for a policy comes to, and what stands out in today's. */
#ifndef REVIEW_AUTOSCALING_POLICY_FINDINGS_H
#define REVIEW_AUTOSCALING_POLICY_FINDINGS_H

#include "sizing/policy_search.h"
#include "answer/finding.h"

/* The verdict comes first. */
GPtrArray *policy_findings(const ReplayCase *replay, const PolicySearch *search);

/* "12 pods, fixed", or a scaler's description. */
char *policy_trial_describe(const PolicyTrial *trial);

#endif
