/* The form in which every report opens, on a page and in a terminal: a verdict, what to do, one
 * chart that shows it, and what was assumed. */
#ifndef REPORT_PAGE_ANSWER_H
#define REPORT_PAGE_ANSWER_H

#include <stdio.h>

#include "answer/finding.h"
#include "report/page/page.h"

/* The verdict's title and evidence. The tag, such as a client's name, stands beside the title; it
 * may be NULL. */
void answer_verdict(Page *page, const Finding *verdict, const char *tag);

/* The verdict, then a column that starts with its remedy. Whatever else there is to do, such as a
 * table or lines to paste, goes between this and answer_end(). */
void answer_begin(Page *page, const Finding *verdict, const char *tag);

/* The same column after answer_verdict(), for a caller that has more to show than the remedy. */
void answer_begin_actions(Page *page);

/* The other column. The chart should be KEY_CHART_WIDTH wide, and the assumptions are sentences.
 * Either may be NULL. */
void answer_end(Page *page, const char *svg_path, const char *description,
                const GPtrArray *assumptions);

/* The same in two halves, for a caller with more to say under the chart. */
void answer_begin_proof(Page *page, const char *svg_path, const char *description);
void answer_end_proof(Page *page, const GPtrArray *assumptions);

/* A card for each finding, with its evidence and its remedy. */
void answer_findings(Page *page, const GPtrArray *findings);

/* The same for the first screen: a title that unfolds. */
void answer_brief_finding(Page *page, const Finding *finding, bool open);

/* For a terminal: the verdict alone, and with its remedy. */
void answer_print_verdict(FILE *out, const Finding *verdict, const char *tag);
void answer_print(FILE *out, const Finding *verdict, const char *tag);

#endif
