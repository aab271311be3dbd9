/* Searches for the fewest pod-hours that keep every record's wait within the target. */
#ifndef SIZING_POLICY_SEARCH_H
#define SIZING_POLICY_SEARCH_H

#include "sizing/policy_trial.h"

/* A smaller saving is within the model's error, and no reason to change anything. */
#define WORTHWHILE_SAVING 0.05

typedef struct {
    GArray *tried; /* Every PolicyOption, as far as it was taken. */
    /* These three are measured on the same fresh seeds. The last two have no seeds if none met the
     * target, or if there is no target. */
    PolicyOption today;
    PolicyOption fixed;
    PolicyOption scaled;
} PolicySearch;

PolicySearch *policy_search_run(const ReplayCase *replay);
void policy_search_free(PolicySearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PolicySearch, policy_search_free)

/* One of the three, or NULL if none meets a target. */
const PolicyOption *policy_search_choice(const PolicySearch *search, const ReplayCase *replay);

#endif
