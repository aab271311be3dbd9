/* What stands out in today's policy, and in the one that is advised. */
#ifndef REVIEW_AUTOSCALING_POLICY_FINDINGS_H
#define REVIEW_AUTOSCALING_POLICY_FINDINGS_H

#include "answer/finding.h"
#include "sizing/policy_search.h"

/* The verdict comes first, and then the problems. */
GPtrArray *policy_findings(const ReplayCase *replay, const PolicySearch *search);

#endif
