/* What a command concludes about one subject: a verdict, the steps to take, what else stands out,
 * and what was assumed. Capacity, deploys, autoscaling, inspect and trends all give one. */
#ifndef ANSWER_ANSWER_H
#define ANSWER_ANSWER_H

#include "answer/finding.h"

/* One thing to do. */
typedef struct {
    const char *id; /* "pods", "assignor", "grow-topics" and so on. It never changes. */
    char *text;
    char *paste; /* Lines for a manifest, a properties file or a shell; may be empty. */
} AnswerStep;

/* The answer owns all of its parts. */
typedef struct {
    char *subject;    /* The name of the shape, group or history that it is about. */
    Finding *verdict; /* NULL until it has been decided. */
    GArray *steps;    /* Steps, in order. If there are any, they take the place of the remedy. */
    GPtrArray *findings;
    GPtrArray *assumptions; /* Sentences. */
} Answer;

/* The answer has no verdict yet, and its lists are empty. */
Answer *answer_new(const char *subject);
void answer_free(Answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)

/* Takes over the verdict, in place of any earlier one, and returns it. */
Finding *answer_decide(Answer *answer, Finding *verdict);

/* Appends copies of the other's assumptions. */
void answer_share_assumptions(Answer *answer, const Answer *other);

/* An empty array that owns the texts of its AnswerSteps. */
GArray *steps_new(void);

/* `paste` may be NULL. */
void steps_add(GArray *steps, const char *id, const char *paste, const char *text, ...)
    G_GNUC_PRINTF(4, 5);
void steps_add_copies(GArray *steps, const GArray *others);

/* A list of objects with the keys id, text and paste. */
json_t *steps_to_json(const GArray *steps);

/* Appends the steps of such a list. False, with the cause, if it is damaged. */
bool steps_from_json(const json_t *list, GArray *steps, json_error_t *cause);

/* A list of strings, and the reverse, which appends to an array that owns its texts. */
json_t *sentences_to_json(const GPtrArray *sentences);
void sentences_from_json(const json_t *list, GPtrArray *sentences);

#endif
