/* The answer to a config that replays traffic: which policy to run. It is stored with the results,
 * so that a report needs neither the config's files nor its assignors. */
#ifndef REVIEW_AUTOSCALING_AUTOSCALING_H
#define REVIEW_AUTOSCALING_AUTOSCALING_H

#include <jansson.h>

#include "review/review.h"
#include "sweep/sweep.h"

/* Writes AUTOSCALING_NAME into the folder (docs/autoscaling.md), if the config has a replay. */
bool autoscaling_advise(const Config *config, const SweepOptions *options, const char *folder,
                        GError **error);

/* The stored answers; an empty array if the folder has none. */
json_t *autoscaling_read(const char *folder, GError **error);

/* The answers' verdicts take the place of the review's, and their findings join it. */
void autoscaling_add_to_review(const json_t *answers, Review *review);

#endif
