/* Searches for the fewest pod-hours that keep every record's wait within the target, among the
 * policies that are never worse than today's. */
#ifndef SIZING_POLICY_SEARCH_H
#define SIZING_POLICY_SEARCH_H

#include "sizing/policy_stress.h"

/* A smaller saving is within the model's error, and no reason to change anything. */
#define WORTHWHILE_SAVING 0.05

typedef struct {
    ReplayCase day;   /* The busiest day, on which policies are chosen; the rest only judge them. */
    GPtrArray *tried; /* Every PolicyOption but today's, as far as it was taken. */
    PolicyOption today;
    const PolicyOption *fixed;  /* The fewest fixed pods that meet the target; or NULL. */
    const PolicyOption *scaled; /* The best scaler that passed everything; or NULL. */
    const PolicyOption *choice; /* Today's, or one that was tried; NULL if none meets a target. */
    /* It would be the choice, but today's misses the target only briefly and costs far less. */
    const PolicyOption *too_dear;

    GPtrArray *stresses;    /* Empty if there was no search. */
    GArray *choice_results; /* Unless the choice is today's, a ReplayResult for each stress. */
    double today_headroom;  /* See policy_headroom(). Each is 0 if the policy misses the target. */
    double choice_headroom;
} PolicySearch;

/* Without a delay target, or with a scaler that is not fully modelled, it only replays today's. */
PolicySearch *policy_search_run(const ReplayCase *replay);
void policy_search_free(PolicySearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PolicySearch, policy_search_free)

static inline bool policy_search_changes(const PolicySearch *search)
{
    return search->choice && search->choice != &search->today;
}

#endif
