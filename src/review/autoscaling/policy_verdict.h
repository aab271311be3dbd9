/* What a search for a policy comes to. */
#ifndef REVIEW_AUTOSCALING_POLICY_VERDICT_H
#define REVIEW_AUTOSCALING_POLICY_VERDICT_H

#include "answer/finding.h"
#include "sizing/policy_search.h"

Finding *policy_verdict(const ReplayCase *replay, const PolicySearch *search);

/* "12 pods, fixed", or a scaler's description. */
char *policy_describe(const PolicyOption *option);

#endif
