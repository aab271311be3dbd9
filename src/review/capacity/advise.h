/* Works out the advice for a config by running the model. It reads no results, so it is the same
 * for a whole sweep, a resumed one and one in shards. */
#ifndef REVIEW_CAPACITY_ADVISE_H
#define REVIEW_CAPACITY_ADVISE_H

#include "review/capacity/advice.h"
#include "review/deploy/advise_deploys.h"
#include "sweep/sweep.h"

/* Returns an Advice for each shape that has traffic and throughput. */
GPtrArray *advise(const Config *config, const DeployAdvices *deploys, const SweepOptions *options);

#endif
