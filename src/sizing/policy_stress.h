/* The bad days that a policy must get through as well as today's does. Each is made from the
 * busiest day of the traffic, and most are sized to about the most that today's policy can take, so
 * that the advice keeps today's margin whatever the next day brings. */
#ifndef SIZING_POLICY_STRESS_H
#define SIZING_POLICY_STRESS_H

#include "sizing/policy_trial.h"

#define BUSIER_DAY 1.35
#define MOST_GROWTH 4 /* No stress has more than this many times the peak's traffic. */

typedef enum {
    STRESS_BUSIER_DAY,
    STRESS_GROWTH,   /* The same day, with as much traffic as today's policy can take. */
    STRESS_BURST,    /* Steady traffic leaps, and stays up for some minutes. */
    STRESS_OUTAGE,   /* At the peak. */
    STRESS_INCIDENT, /* One that the config lists. */
    STRESS_EXCERPT,  /* The hours of the traffic in which an earlier choice missed the target. */
} StressKind;

typedef struct {
    StressKind kind;
    double size; /* A multiple of the day's traffic, a burst's records/s, or an outage's seconds. */
    double before;    /* The records/s from which a burst rises. */
    ReplayCase brief; /* An hour or two, which is cheap enough to try on every candidate. */
    ReplayCase
        day; /* The whole day, for finalists; it has no shape where that would add nothing. */
    ReplayResult today; /* As stress_judge() gives it. */
    bool must_hold;     /* Today's policy meets the target, or in a burst does so at times. */
} Stress;

/* Tries today's policy, and returns the Stresses. `day` is the busiest day of `whole`. */
GPtrArray *stresses_new(const ReplayCase *whole, const ReplayCase *day, const PolicyOption *today);

/* Adds the hours of `whole` before that time, in which every policy must then meet the target. */
void stresses_add_excerpt(GPtrArray *stresses, const ReplayCase *whole, double time);

/* A few of the choosing seeds, for any candidate; and more of the confirming ones, for a finalist.
 */
ReplayResult stress_screen(const Stress *stress, const PolicyOption *option);
ReplayResult stress_judge(const Stress *stress, const PolicyOption *option);

/* Whether that is no worse than today's. Where an outage or an incident takes today's policy over
 * the target too, it must not last clearly longer. */
bool stress_allows(const Stress *stress, const ReplayResult *result);

/* The largest multiple of the day's traffic, from a short ladder, with which a policy meets the
 * target. It does with `known`, and this returns that if it does with no more. */
double policy_headroom(const ReplayCase *day, const PolicyOption *option, double known);

#endif
