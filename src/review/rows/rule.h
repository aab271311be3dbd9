/* The one mechanism behind a sweep's findings. A rule scores each cell against its peers, the cells
 * that differ from it in one key. The finding names who is at fault, and quotes the clearest case
 * near the group size that matters. A new finding is two functions and a row in a table. */
#ifndef REVIEW_ROWS_RULE_H
#define REVIEW_ROWS_RULE_H

#include "review/rows/review_data.h"

typedef struct {
    const CellTable *table;
    Key key; /* The rule's. */
    const Cell *cell;
    Span peers;        /* The cell is one of them. */
    const Cell *rival; /* The deployable peer that is best on the rule's metric, or NULL. */
    double severity;
} Case;

typedef struct {
    FindingId kind; /* KIND_NONE ends a table. */
    const char *title;
    bool is_problem;
    bool weighed_by_advice; /* A capacity advice tries the alternatives itself, and has the say. */
    bool of_layout; /* It skips events that switch assignor, whose layout is another one's work. */
    bool of_failures; /* It scores cells with failed runs too. Only such a rule may lack a rival. */
    Key key;          /* The assignor, the membership or the settings. */
    Metric metric;
    double cutoff; /* Those whose worst case is under this share of the worst of all go unnamed. */
    double (*severity)(const Case *c); /* Not positive, or NaN, where there is no case. */
    void (*describe)(GString *text, const Case *c); /* What follows "With 6 consumers, range". */
    /* If another choice is a remedy: when that is worth it, as in "you pay for idle pods". */
    const char *matters_if;
    const char *remedy; /* For when no other choice is one. */
    const char *(*remedy_of)(
        const Case *c); /* In its place, where the remedy depends on the case. */
} Rule;

/* The most important first. */
extern const Rule CLOCK_RULES[];
extern const Rule LAYOUT_RULES[];

/* Appends to the review's findings. Its shapes have their choices already, so that every remedy
 * agrees with the verdict. A finding against the choice, which another choice would avoid, is a
 * trade-off. */
void rules_apply(const Rule *rules, Review *review);

static inline double case_own(const Case *c, Metric metric)
{
    return cell_mean(c->cell, metric);
}

static inline double case_rivals(const Case *c, Metric metric)
{
    return cell_mean(c->rival, metric);
}

/* "6 partitions", or "about 7.5 partitions" when the seeds differ. Without a noun, 0 is "none". */
Amount cell_count(const Cell *cell, Metric metric, const char *noun);

#endif
