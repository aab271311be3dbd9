/* Every judgement of one sweep, as data: an answer for each shape and for the whole. The terminal,
 * findings.json and the page only render this. review/review.h fills it in. */
#ifndef REVIEW_ROWS_REVIEW_DATA_H
#define REVIEW_ROWS_REVIEW_DATA_H

#include "results/cell_table.h"
#include "results/manifest.h"
#include "review/capacity/advice.h"
#include "review/deploy/deploy_advice.h"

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
    /* What was weighed, but has no room on the chart. */
    guint alternatives_left_out;
    guint events_left_out;
} Scorecard;

typedef struct {
    const char *name;
    Span cells;
    Question question;
    const Advice *advice;       /* NULL without both traffic and throughput. */
    const DeployAdvice *deploy; /* NULL without a storm or a migration. */
    uint32_t size;     /* The consumer count that matters most. It is one of the swept ones. */
    bool size_is_real; /* It is today's or the advised one, and not just a typical one. */
    /* The assignor, membership and settings that the verdict recommends, and the topic size or the
     * migration's event that it is about. NULL where it does not say. */
    const char *choice[KEY_COUNT];

    /* Its findings are among the whole sweep's. For a question of capacity, the steps are in the
     * advice's own answer. */
    Answer *answer;
    double quoted_figure; /* The figure that the verdict's title quotes, or 0. */
    Scorecard scorecard;
    char *config_path;        /* Where shape_config() goes; NULL if that is empty. */
    bool config_is_capacitys; /* With a storm: its steps include those of the capacity advice. */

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
    const GPtrArray *deploys;     /* DeployAdvices. */
    const GPtrArray *policies;    /* PolicyAdvices. If there are any, they take the lead's place. */

    /* The answer on the whole sweep has the lead's steps and assumptions, and every finding, with
     * the problems first. With one shape, it has that shape's verdict too. */
    Answer *answer;
    GPtrArray *highlights; /* The few findings that the first screen shows beside the verdict. */
} Review;

static inline bool shape_has_storm(const ShapeReview *shape)
{
    return shape->deploy && shape->deploy->answer->verdict;
}

/* The text of advice/SHAPE.yaml, or "". */
const char *shape_config(const ShapeReview *shape);

/* Whether any of the sweep's events has a `switch:`. */
bool review_has_switches(const Review *review);

/* True if the sweep ran with --timing, so that each call was timed alone. */
bool review_was_timed(const Review *review);

/* The client that an assignor belongs to, or else the config's. */
const Client *review_client(const Review *review, const char *assignor);

/* Whether the cell has the value of `current` in that key; and in each key that `current` has. */
bool review_key_is_today(const Review *review, const Cell *cell, Key key);
bool review_is_today(const Review *review, const Cell *cell);

#endif
