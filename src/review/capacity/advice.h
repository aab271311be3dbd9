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

#include "review/capacity/capacity.h"
#include "answer/finding.h"
#include "sizing/rehearsal.h"

/* One step of a rollout. */
typedef struct {
    const char *id; /* "pods", "assignor", "grow-topics" and so on. It never changes. */
    char *text;
    char *paste; /* Lines for a manifest, a properties file or a shell; may be empty. */
} RolloutStep;

/* An empty array that owns the texts of its RolloutSteps. */
GArray *rollout_steps_new(void);

/* A list of objects with the keys id, text and paste; an empty one for NULL. */
json_t *rollout_steps_to_json(const GArray *steps);

/* The smallest change that holds at one multiple of today's traffic. */
typedef struct {
    double scale;
    Standing today;   /* No pods without `current`. */
    Standing advised; /* No pods if no change was found that holds. */
    Standing fewest;  /* Where today's pods are more than enough, the fewest that hold. */
    char *summary;    /* For a table: "Run 47 pods with range, and grow orders to 48 partitions". */
    GArray *steps;    /* RolloutSteps, in order; none if nothing has to change. */
} Plan;

typedef struct {
    const char *shape; /* Interned. */
    double target;
    int32_t pod_members; /* The members, or consumer threads, in each pod. */

    /* The first screen: "Today's 18 pods hold up to ×1.2 traffic. For ×3, run 47 pods ...", and a
     * few sentences of why. */
    char *verdict;
    char *reason;
    bool alarming;      /* Today's deployment fails at some scale, or more pods cannot help. */
    Standing today;     /* At today's traffic. No pods without `current`. */
    double holds_up_to; /* The multiple of today's traffic; NaN without `current`, 0 for none. */

    GArray *plans;  /* By ascending scale; at least one. */
    guint headline; /* The plan that the verdict is about: the largest scale that has advice. */
    /* Standings by ascending pods, at the headline's scale, for a chart. Either may be empty. */
    GArray *today_curve;   /* With nothing changed but the number of pods. */
    GArray *advised_curve; /* With the rest of the advice applied; empty if that is the same. */

    /* Blockers, worst first, and then warnings, trade-offs, zones and costs. */
    GPtrArray *findings;
    GPtrArray *assumptions; /* Sentences: what the model took for granted that matters here. */

    char *config_path; /* "advice/SHAPE.yaml", and its text; both empty if there is no advice. */
    char *config;
} Advice;

/* With no plans, findings or assumptions, no verdict or reason yet, and no config. */
Advice *advice_new(const char *shape);
void advice_free(Advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

/* Appends a plan with no deployment and no steps. The result lasts until the next is added. */
Plan *advice_add_plan(Advice *advice, double scale);

/* Writes the folder's advice.json. */
bool advice_store(const GPtrArray *advices, const char *folder, GError **error);

/* An Advice for each shape of the capacity answer, whose configs it writes into `stage`. Results
 * that were stored without advice get what their rows alone can show, and a finding that says so.
 */
GPtrArray *advice_for_report(const char *folder, const Capacity *capacity, const char *stage,
                             GError **error);

/* Where the advice starts from today's deployment, makes its assignor the best of each situation
 * that it is about, so that capacity.csv agrees with the verdict. */
void advice_guide_capacity(const GPtrArray *advices, Capacity *capacity);

static inline const Plan *advice_plan(const Advice *advice, guint index)
{
    return &g_array_index(advice->plans, Plan, index);
}

#endif
