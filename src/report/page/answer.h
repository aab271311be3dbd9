/* The one form in which an Answer is shown, on a page and in a terminal: a verdict, what to do, one
 * chart that shows it, and what was assumed. */
#ifndef REPORT_PAGE_ANSWER_H
#define REPORT_PAGE_ANSWER_H

#include <stdio.h>

#include "answer/answer.h"
#include "report/page/page.h"

/* What to do at one level of traffic, where an answer weighs several. */
typedef struct {
    double scale;
    const char *summary;
    bool holds;
    bool is_chosen; /* The answer's steps are for this one. */
} TrafficPlan;

/* How much a terminal says of what to do. A page always has the steps. */
typedef enum {
    PRINT_STEPS,
    PRINT_REMEDY,
    PRINT_NO_ACTIONS,
} PrintedActions;

/* Nothing is shown if there is no table. The heading and the note may be NULL. */
typedef struct {
    const Table *table;
    const char *heading;
    const char *note;
} TitledTable;

/* An answer with all that is shown beside it. Only `answer` is required, and nothing is owned. */
typedef struct {
    const Answer *answer;
    const char *tag; /* It stands beside the verdict's title, such as a client's name. */
    PrintedActions printed;

    /* What to do, in the page's order. */
    const GArray *plans;       /* TrafficPlans. They take the place of the remedy. */
    const char *config_path;   /* A config that holds the advice. */
    const GPtrArray *warnings; /* Texts, with no full stop. */
    TitledTable overview;

    /* The findings. Each is folded under its title, and a terminal gives only the title. */
    const GPtrArray *highlights; /* Chosen by the caller, with the problems first. */
    bool shows_own_findings;     /* Also show the answer's, each where its kind belongs. */
    const Finding *quoted;       /* One that the verdict states, so a terminal need not. */

    /* The other column. The chart should be KEY_CHART_WIDTH wide. */
    TitledTable evidence;
    const char *svg_path;
    const char *chart_title;
} AnswerView;

void answer_write(Page *page, const AnswerView *view);

/* All that answer_write() puts after answer_verdict(), for a caller with charts to go between. */
void answer_write_details(Page *page, const AnswerView *view);

/* Only the verdict, the overview and the highlights, for an answer that sums up others. */
void answer_write_summary(Page *page, const AnswerView *view);

/* A terminal gets no tables, warnings, chart or assumptions. */
void answer_print(FILE *out, const AnswerView *view);

/* Parts that are also of use further down a page. The tag may be NULL. */
void answer_verdict(Page *page, const Finding *verdict, const char *tag);
void answer_steps(Page *page, const GArray *steps);

/* The verdict and its remedy across the whole page, for a caller with a wide chart to follow. */
void answer_write_verdict_and_remedy(Page *page, const Finding *verdict, const char *tag);

/* For a terminal, in full: the title after `label`, and then the evidence and any remedy. */
void answer_print_finding(FILE *out, const char *label, const Finding *finding);

/* The same for each of the answer's findings, or only for its problems. Those that are only
 * background come last, as titles. */
void answer_print_findings(FILE *out, const Answer *answer, bool only_problems);

/* A card for each finding, with its evidence and its remedy. */
void answer_findings(Page *page, const GPtrArray *findings);

#endif
