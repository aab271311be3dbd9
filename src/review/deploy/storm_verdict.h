/* Puts a storm and its fix into words. */
#ifndef REVIEW_DEPLOY_STORM_VERDICT_H
#define REVIEW_DEPLOY_STORM_VERDICT_H

#include "answer/answer.h"
#include "sizing/storm_search.h"

/* Gives the answer its verdict, steps and assumptions. */
void storm_answer(const StormSearch *storm, Answer *answer);

#endif
