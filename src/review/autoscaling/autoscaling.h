/* Works out which policy to run, for a config that replays traffic. */
#ifndef REVIEW_AUTOSCALING_AUTOSCALING_H
#define REVIEW_AUTOSCALING_AUTOSCALING_H

#include "review/autoscaling/policy_advice.h"
#include "sweep/sweep.h"

/* Returns a PolicyAdvice for each shape and traffic scale; none unless the config has a replay. */
GPtrArray *autoscaling_advise(const Config *config, const SweepOptions *options);

#endif
