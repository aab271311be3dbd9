/* From a sweep's stored rows and advice to its answers. */
#ifndef REVIEW_REVIEW_H
#define REVIEW_REVIEW_H

#include "review/autoscaling/policy_advice.h"
#include "review/rows/review_data.h"

/* The review borrows all five. Any list of advice may be empty. */
Review *review_new(const CellTable *table, const Manifest *manifest, const GPtrArray *advices,
                   const GPtrArray *policies, const GPtrArray *deploys);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

/* The text of findings.json. */
char *review_to_json(const Review *review);

#endif
