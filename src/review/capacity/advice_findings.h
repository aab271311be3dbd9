/* What stands in the way of a shape's traffic, and what else is worth knowing about the advice. */
#ifndef REVIEW_CAPACITY_ADVICE_FINDINGS_H
#define REVIEW_CAPACITY_ADVICE_FINDINGS_H

#include "review/capacity/advice.h"
#include "sizing/search.h"

/* What more pods cannot mend at that scale, worst first. `remedy` has no pods if none was found. */
void advice_find_blockers(Search *search, double scale, const Option *remedy, GPtrArray *findings);

/* If today's deployment falls behind at rest, adds the quick change that would stop that. `plan` is
 * the advice for today's traffic. It returns the finding, or NULL. */
const Finding *advice_find_stopgap(const Search *search, const Option *today, const Option *plan,
                                   GPtrArray *findings);

/* The other ways that the model bore out, and what each gains and costs against the advice. */
void advice_find_trade_offs(Search *search, const Option *advised, GPtrArray *findings);

/* A line on the pods that `weighted` or `even` would need, if that is fewer. */
void advice_find_headroom(Search *search, const Option *advised, GPtrArray *findings);

/* Warnings and costs. `today` is at today's traffic. Either may have no pods. */
void advice_find_warnings(Search *search, const Option *today, const Option *advised,
                          Advice *advice);

/* `subject` is the advice if there is any, or else `today`. */
void advice_find_costs(const Config *config, const Option *today, const Option *subject,
                       Advice *advice);

#endif
