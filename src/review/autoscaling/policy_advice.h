/* Which autoscaling policy to run for one shape at one traffic scale. It is stored with the results
 * as autoscaling.json, so that a report needs neither the config's files nor its assignors. */
#ifndef REVIEW_AUTOSCALING_POLICY_ADVICE_H
#define REVIEW_AUTOSCALING_POLICY_ADVICE_H

#include "answer/answer.h"
#include "sim/replay/day_log.h"

/* How one policy fared. A figure is not finite where replays failed. */
typedef struct {
    const char *name; /* A contender's is "today", "best scaler" or "best fixed count". Interned. */
    const char *policy; /* In words. Interned. */
    bool scaled;        /* False for a fixed count. */
    bool meets_target;
    bool flaps;
    bool advised;
    bool is_fragile; /* It failed a stress that today's policy passes. */
    int seeds;
    double pod_hours;
    double worst_delay_s;
    double over_target_s;
    double scalings;
    double rebalances;
    double day_pod_hours; /* These two are of the day that policies were chosen on. */
    double day_delay_s;
    GArray *day; /* One replay's DaySlices; NULL unless it is today's policy or the advised one. */
} PolicyFigures;

typedef struct {
    bool meets_target;
    double worst_delay_s;
    double over_target_s;
} StressOutcome;

/* How today's policy and the advised one fared under one stress. */
typedef struct {
    const char *kind; /* "busier-day", "burst", "outage" or "incident". Interned. */
    const char *name; /* In words. Interned. */
    StressOutcome today;
    StressOutcome advised; /* The same as today's, if that is kept or nothing is advised. */
} StressFigures;

typedef struct {
    Answer *answer;    /* If there is a change to make, its one step has the lines to paste. */
    const char *shape; /* Interned. */
    double traffic_scale;
    double delay_target_s; /* 0 if the config has none. */
    double begins_s;       /* The time of day at which the traffic begins. */
    double hours;
    GArray *contenders; /* PolicyFigures, with today's first. */
    GArray *tried;      /* PolicyFigures of all that the search replayed for a day. */
    GArray *stresses;   /* StressFigures. */
    /* The largest multiple of the traffic that each can take; 0 if it misses the target as it is,
     * and NaN if that was not sought. */
    double today_headroom;
    double advised_headroom;
    char *config;      /* The advice as a config; may be empty. */
    char *config_path; /* Where a report puts that, in the folder; NULL if it is empty. */
} PolicyAdvice;

/* An empty array that owns its PolicyAdvices. */
GPtrArray *policy_advices_new(void);

/* Appends an advice that has no figures yet. `findings` has the verdict first, and is left empty.
 * The lines to paste may be empty. */
PolicyAdvice *policy_advices_add(GPtrArray *advices, const char *shape, double traffic_scale,
                                 GPtrArray *findings, const char *paste);

char *policy_advices_to_json(const GPtrArray *advices);

/* The result is empty if the folder has no autoscaling.json. */
GPtrArray *policy_advices_read(const char *folder, GError **error);

/* The contender that is advised in place of today's, or NULL. */
const PolicyFigures *policy_advice_change(const PolicyAdvice *advice);

static inline const PolicyFigures *policy_figures_at(const GArray *list, guint index)
{
    return &g_array_index(list, PolicyFigures, index);
}

#endif
