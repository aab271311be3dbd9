/* What to deploy for each shape, as the model bore it out (docs/capacity.md). It is stored beside
 * the results, so that a report needs neither the config nor the assignors to show it.
 *
 * A pod is one consumer process: what a config's `consumers` counts. A load is the busiest member's
 * utilisation that 95% of seeds stay within, and is infinite where runs fail or traffic goes
 * unread. Texts are whole sentences with users' names as given, so a renderer must make them
 * harmless. */
#ifndef REVIEW_CAPACITY_ADVICE_H
#define REVIEW_CAPACITY_ADVICE_H

#include <stdint.h>

#include "answer/answer.h"
#include "review/capacity/capacity.h"
#include "sizing/trial.h"

/* The smallest change that holds at one multiple of today's traffic. */
typedef struct {
    double scale;
    LoadResult today;   /* No pods without `current`. */
    LoadResult advised; /* No pods if no change was found that holds. */
    LoadResult fewest;  /* Where today's pods are more than enough, the fewest that hold. */
    char *summary; /* For a table: "Run 47 pods with range, and grow orders to 48 partitions". */
    GArray *steps; /* AnswerSteps, in order; none if nothing has to change. */
} Plan;

/* The lines of a capacity review's charts. */
typedef enum {
    LINE_PODS_ADVISED, /* These five run against the multiple of today's traffic. */
    LINE_PODS_ONLY_ADDED,
    LINE_PODS_IF_EVEN,
    LINE_PARTITIONS_ADVISED,
    LINE_PARTITIONS_IF_EVEN,
    LINE_CATCH_UP_TODAY, /* These two give seconds against pods. */
    LINE_CATCH_UP_ADVISED,
    LINE_THROUGHPUT_MEASURED, /* And these, records a second against members. */
    LINE_THROUGHPUT_FITTED,
    LINE_KIND_COUNT,
} LineKind;

typedef struct {
    LineKind kind;
    const char *topic; /* Interned; NULL unless it is about partitions. */
    GArray *figures;   /* Doubles: x and y in turn. */
} AdviceLine;

/* The figures that a config asks about besides load. Each is 0 if it does not. */
typedef struct {
    double p99_target_s;
    double delay_target_s;
    double outage_s;
    double retention_s;
    double records_per_s; /* Today's, if the group's throughput was measured. */
    double cost_today;    /* Of a month. */
    double cost_advised;
} AdviceFigures;

typedef struct {
    const char *shape;  /* Interned. */
    const char *client; /* Interned; NULL in advice that was stored without it. */

    /* The verdict reads "Today's 18 pods hold up to ×1.2 traffic. For ×3, run 47 pods ...", and the
     * steps are the headline plan's. The findings are the blockers, worst first, and then warnings,
     * trade-offs, zones and costs. */
    Answer *answer;

    double target;
    int32_t pod_members; /* The members, or consumer threads, in each pod. */

    LoadResult today;   /* At today's traffic. No pods without `current`. */
    double holds_up_to; /* The multiple of today's traffic; NaN without `current`, 0 for none. */

    GArray *plans;  /* By ascending scale; at least one. */
    guint headline; /* The plan that the verdict is about: the largest scale that has advice. */
    /* LoadResults by ascending pods, at the headline's scale, for a chart. Either may be empty. */
    GArray *today_curve;   /* With nothing changed but the number of pods. */
    GArray *advised_curve; /* With the rest of the advice applied; empty if that is the same. */

    GArray *lines;
    AdviceFigures figures;

    char *config_path; /* "advice/SHAPE.yaml", and its text; both empty if there is no advice. */
    char *config;
} Advice;

/* The advice has no plans, no config and an empty answer. */
Advice *advice_new(const char *shape);
void advice_free(Advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

/* Appends a plan with no deployment and no steps. The result lasts until the next is added. */
Plan *advice_add_plan(Advice *advice, double scale);

/* Appends a line with no points. The result lasts until the next is added. */
AdviceLine *advice_add_line(Advice *advice, LineKind kind, const char *topic);
void line_add(AdviceLine *line, double x, double y);

/* Whether it answers more than how many pods the load takes. */
static inline bool advice_has_further_goals(const Advice *advice)
{
    AdviceFigures figures = advice->figures;
    return figures.p99_target_s + figures.delay_target_s + figures.outage_s +
               figures.records_per_s >
           0;
}

/* Completes the answer of an advice that has its plans, from the sentences of its verdict and the
 * reason for it. `alarming` says that today's deployment fails at some scale, or that more pods
 * cannot help. */
void advice_conclude(Advice *advice, const GPtrArray *sentences, const char *reason, bool alarming);

/* The problem that is the reason for the advice, or NULL. The warning about joins is never that,
 * since it is about the advice itself. */
const Finding *advice_worst_problem(const Advice *advice);

/* Whether the verdict's evidence gives the title of that finding, which is one of the advice's. */
bool advice_quotes(const Advice *advice, const Finding *finding);

/* An empty array that owns its Advices. */
GPtrArray *advices_new(void);

/* Where the advice starts from today's deployment, makes its assignor the best of each situation
 * that it is about, so that capacity.csv agrees with the verdict. */
void advice_guide_capacity(const GPtrArray *advices, Capacity *capacity);

static inline const Plan *advice_plan(const Advice *advice, guint index)
{
    return &g_array_index(advice->plans, Plan, index);
}

#endif
