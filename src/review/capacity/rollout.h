/* From today's deployment to another: the steps in order, with the lines to paste. */
#ifndef REVIEW_CAPACITY_ROLLOUT_H
#define REVIEW_CAPACITY_ROLLOUT_H

#include "review/capacity/advice.h"
#include "sizing/search.h"

/* Appends AnswerSteps; none if the setup is today's. */
void rollout_list_steps(const Search *search, const Setup *setup, GArray *steps);

/* Appends only the steps that change the code, the keys or the size of a topic. */
void rollout_list_topic_steps(const Search *search, const Setup *setup, GArray *steps);

enum {
    MAX_NAMED_IN_BRIEF = 2,
    MAX_NAMED_IN_FULL = 12,
};

/* Appends "run 47 pods with range and grow orders to 48 partitions", with no capital. More grown
 * topics than `most_named` are only counted. */
void rollout_summarise(const Search *search, const Setup *setup, guint most_named, GString *text);

#endif
