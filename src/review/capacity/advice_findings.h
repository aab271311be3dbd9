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

/* For a plan that meets the target of load, but not that of the p99 or of the wait. */
void advice_find_missed_goals(Search *search, const Option *plan, GPtrArray *findings);

/* What the measured throughput allows, set against the traffic at that scale. */
void advice_find_ceiling(const Search *search, double scale, Advice *advice);

/* How the advice recovers from the config's longest outage. It returns the finding, whose title is
 * a sentence of the verdict, or NULL. */
const Finding *advice_find_outage(const Search *search, const Option *advised, Advice *advice);

/* The lines of pods and partitions against traffic. `ladder` has an Option for each plan. */
void advice_trace_staircase(Search *search, const GArray *ladder, Advice *advice);

/* LoadResults from a little below the smaller of today's count and `advised` to a little above the
 * larger. Those two are always on it, and so are the neighbours of `advised`, and `also` unless it
 * is 0. */
void advice_trace_curve(Search *search, Setup setup, int32_t advised, int32_t also, GArray *curve);

/* Warnings and costs. `today` is at today's traffic. Either may have no pods. */
void advice_find_warnings(Search *search, const Option *today, const Option *advised,
                          Advice *advice);

/* `subject` is the advice if there is any, or else `today`. */
void advice_find_costs(const Config *config, const Option *today, const Option *subject,
                       Advice *advice);

#endif
