/* What the model found on a group's deploys and crashes (docs/deploys.md). It is stored beside the
 * results as deploys.json, so that a report needs neither the config nor the assignors. */
#ifndef REVIEW_DEPLOY_DEPLOY_ADVICE_H
#define REVIEW_DEPLOY_DEPLOY_ADVICE_H

#include "answer/answer.h"

typedef struct {
    double time;
    double unread; /* Partitions. */
    double lag;    /* NaN without traffic. */
} StormMoment;

/* What the everyday events cost where a migration starts or ends. */
typedef struct {
    const char *assignor; /* Interned. */
    bool is_static;
    double pause_s; /* Summed over the events; infinite if one fails. */
} EverydayCost;

typedef struct {
    const char *shape; /* Interned. */
    Answer *answer;    /* It has a verdict only if there is a storm. */
    GArray *before;    /* StormMoments of a typical run of the worst event, */
    GArray *after;     /* and the same with the advice, or none. */
    char *config;      /* The advice as a config, or "". */
    char *config_path; /* NULL unless that is to be written. */

    char *everyday;       /* The names of the events that `costs` are for. */
    bool must_keep_joins; /* The config says that its consumers join topics. */
    GArray *costs;        /* EverydayCosts, in a sweep of migrations. */
} DeployAdvice;

/* An empty array that owns its DeployAdvices, and a way to append an empty one. */
GPtrArray *deploy_advices_new(void);
DeployAdvice *deploy_advices_add(GPtrArray *advices, const char *shape);

/* NULL if the shape has none. */
const DeployAdvice *deploy_advices_find(const GPtrArray *advices, const char *shape);

/* NaN if that setup was not tried. `advice` may be NULL. */
double deploy_everyday_pause_s(const DeployAdvice *advice, const char *assignor, bool is_static);

char *deploy_advices_to_json(const GPtrArray *advices);

/* The result is empty if the folder has no deploys.json. */
GPtrArray *deploy_advices_read(const char *folder, GError **error);

#endif
