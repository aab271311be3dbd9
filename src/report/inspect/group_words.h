/* What the terminal and the page both say of a group. */
#ifndef REPORT_INSPECT_GROUP_WORDS_H
#define REPORT_INSPECT_GROUP_WORDS_H

#include "inspect/diagnose/diagnosis.h"
#include "inspect/diagnose/names.h"

/* "Stable, range: 6 members, 12 partitions in 1 topic, lag 133,325 (7.3 min)" */
char *group_summary(const Diagnosis *diagnosis);

/* A dash stands for what is not known. */
Amount lag_words(int64_t lag);
Amount rate_words(double rate);

/* The table of several groups: its headings, which end in NULL, and one group's cells. */
enum {
    FLEET_TEXT_COLUMNS = 3,
};
extern const char *const FLEET_HEADINGS[];
GStrv fleet_row(const Diagnosis *diagnosis);

/* "3 of 40 groups have a problem" */
char *fleet_headline(const GPtrArray *diagnoses);

/* A line for each kind of note about how the input was read, naming the groups that have it. */
GPtrArray *fleet_input_notes(const GPtrArray *diagnoses);

#endif
