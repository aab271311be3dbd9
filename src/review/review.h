/* Every judgement of one sweep, as data: a verdict for each shape and for the whole, the findings,
 * and what they rest on. The terminal, findings.json and the page only render this. */
#ifndef REVIEW_REVIEW_H
#define REVIEW_REVIEW_H

#include "review/capacity/advice.h"
#include "answer/finding.h"
#include "results/cell_table.h"
#include "results/manifest.h"

/* What a sweep asks, which decides the kind of its verdict. */
typedef enum {
    QUESTION_ASSIGNOR, /* Which assignor is best? */
    QUESTION_RUNTIME,  /* How long does each take? */
    QUESTION_PAUSE,    /* What do events cost on the clock, and which setup costs least? */
    QUESTION_CAPACITY, /* How many pods does the traffic need, and what else must change? */
} Question;

enum {
    MAX_MEASURES = 3,
};

/* One of the alternatives that a verdict weighed. */
typedef struct {
    char *name;
    guint assignor; /* Its level in the table. */
    bool is_today;
    bool is_choice;
    double figures[MAX_MEASURES];
    const char *failures[MAX_MEASURES]; /* A status or NULL. Not owned. */
} Alternative;

/* The few figures that decided a verdict, for its chart. */
typedef struct {
    char *title;
    char *scope; /* What the figures are averaged over. */
    Unit unit;
    GPtrArray *measures; /* Up to MAX_MEASURES headings. */
    GArray *alternatives;
} Scorecard;

typedef struct {
    const char *name;
    Span cells;
    Question question;
    const Advice *advice; /* NULL without both traffic and throughput. */
    uint32_t size;        /* The consumer count that matters most. It is one of the swept ones. */
    bool size_is_real;    /* It is today's or the advised one, and not just a typical one. */
    /* The assignor, membership and settings that the verdict recommends, and the topic size or the
     * migration's event that it is about. NULL where it does not say. */
    const char *choice[KEY_COUNT];
    Finding *verdict;
    GArray *steps; /* RolloutSteps to the choice, or NULL. The advice has its own. */
    Scorecard scorecard;
    GPtrArray *assumptions; /* Sentences. */
} ShapeReview;

typedef struct {
    const CellTable *table;
    const Manifest *manifest;
    char *clients;                /* Whose assignors these are: "client: java"; or NULL. */
    const char *today[KEY_COUNT]; /* Today's assignor, membership and settings, or NULL. */
    uint32_t today_size;          /* 0 if the config does not say. */
    GPtrArray *shapes;            /* ShapeReviews, by the shape's level. */
    GPtrArray *urgent_first;      /* The same, for an overview. */
    const ShapeReview *lead;      /* The shape that the first screen shows. */
    Finding *verdict;             /* On the whole sweep. With one shape, it is that shape's. */
    GPtrArray *verdicts;          /* Owns all of them. */
    GPtrArray *findings;          /* Problems first. */
    GPtrArray *highlights; /* The few of them that the first screen shows beside the verdict. */
} Review;

/* It borrows all three. The advices may be NULL. */
Review *review_new(const CellTable *table, const Manifest *manifest, const GPtrArray *advices);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

/* The text of findings.json. */
char *review_to_json(const Review *review);

/* Each gives a shape its verdict, choice, scorecard and assumptions, for one kind of question. */
typedef void Judge(const Review *review, ShapeReview *shape);

Judge judge_assignors;
Judge judge_runtime;
Judge judge_pause;
Judge judge_capacity;

/* The pause's judge for a sweep that switches, given today's cell in each event. False, having done
 * nothing, if no event is a migration. */
bool judge_migration(const Review *review, ShapeReview *shape, const GPtrArray *cells);

/* Whether any of the sweep's events has a `switch:`. */
bool review_has_switches(const Review *review);

/* The client that an assignor belongs to, or else the config's. */
const Client *review_client(const Review *review, const char *assignor);

/* Whether the cell has the value of `current` in that key; and in each key that `current` has. */
bool review_key_is_today(const Review *review, const Cell *cell, Key key);
bool review_is_today(const Review *review, const Cell *cell);

/* The advice's verdict as a finding, whose remedy is its plan for the traffic that matters most. */
Finding *findings_add_advice(GPtrArray *findings, const Advice *advice);

#endif
