/* Works out the advice on deploys by running the model. It reads no results. */
#ifndef REVIEW_DEPLOY_ADVISE_DEPLOYS_H
#define REVIEW_DEPLOY_ADVISE_DEPLOYS_H

#include "review/deploy/deploy_advice.h"
#include "sizing/storm_search.h"

/* Where a shape has a storm, capacity is planned for its group as the fix leaves it. */
typedef struct {
    Config config; /* It borrows all but the four axes that the fix may change. */
    bool still_storms;
} MendedGroup;

typedef struct {
    GPtrArray *advices; /* A DeployAdvice for each shape that has a storm or a migration. */
    GPtrArray *mended;  /* By the shape's position: a MendedGroup, or NULL. */
} DeployAdvices;

DeployAdvices advise_deploys(const Config *config, const SweepOptions *options);
void deploy_advices_clear(DeployAdvices *deploys);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DeployAdvices, deploy_advices_clear)

#endif
