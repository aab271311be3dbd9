/* Phrases that the verdict, the findings and the rollout share. */
#ifndef REVIEW_COMMON_PHRASES_H
#define REVIEW_COMMON_PHRASES_H

#include "answer/finding.h"
#include "io/words.h"
#include "sizing/trial.h"

#define NO_REMEDY "Nothing that was tried holds"

/* "70.1%". It is rounded up, so that a load above the target never reads as equal to it. */
Amount words_load(double load);

/* "40 ms", "1.5 s". */
Amount words_delay(double seconds);

/* "today's traffic", "1.5× today's traffic". */
Amount words_traffic(double scale);

/* The name by which the group's owner knows it: "range" for "sarama/range". */
const char *words_assignor(const char *label);

/* Appends "with one pod lost" or the like; for the middle of the event, "during a deploy". */
void say_event(GString *text, const Event *event, bool during);

/* Appends how it fares, with no capital and no full stop: "the busiest consumer reaches 93% of what
 * it can process with one pod lost". */
void say_load(GString *text, const Trial *trial, double target);

/* Appends "; 4 pods would do", unless that number is 0. */
void say_fewer_would_do(GString *text, int32_t pods);

/* Gives the text from that byte onwards a capital, and a full stop. */
void end_sentence(GString *text, size_t from);

#endif
