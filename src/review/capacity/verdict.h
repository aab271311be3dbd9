/* The sentences of the first screen. */
#ifndef REVIEW_CAPACITY_VERDICT_H
#define REVIEW_CAPACITY_VERDICT_H

#include "review/capacity/advice.h"
#include "sizing/search.h"

/* All but the first are at the headline's scale. Any may have no pods. */
typedef struct {
    Trial today;
    Trial unchanged; /* Today's deployment. */
    Trial advised;
    Trial one_pod_fewer;
    Trial only_pods; /* Today's deployment with the advised pods. */
    /* The quick change that stops today's lag, or NULL. */
    const Finding *stopgap;
    const Finding *outage; /* Or NULL. */
} Grounds;

/* For advice that has its plans and findings. */
void advice_give_verdict(const Grounds *grounds, Advice *advice);

/* `advised` may have no pods. */
void advice_list_assumptions(const Search *search, const Setup *advised, Advice *advice);

#endif
