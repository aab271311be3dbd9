/* What a KEDA ScaledObject, and the HPA that KEDA makes from it, are told to do
 * (docs/autoscaling.md). Times are in seconds. */
#ifndef SIM_WORKLOAD_SCALER_POLICY_H
#define SIM_WORKLOAD_SCALER_POLICY_H

#include "sim/workload/cron.h"

enum {
    MAX_TRIGGERS = 24,
    MAX_PACE_LIMITS = 8,
    MAX_REPLICAS = 10000,
    LONGEST_WINDOW_S = 3600, /* These two are Kubernetes' limits. */
    LONGEST_PACE_S = 1800,
};

/* What a trigger measures. The four after the first are queries of Prometheus. */
typedef enum {
    TRIGGER_KAFKA,     /* Lag, but no more than asks for a pod for each partition. */
    TRIGGER_LAG,       /* Lag, with no such cap. */
    TRIGGER_WORST_LAG, /* The lag of the partition that has the most. */
    TRIGGER_PRODUCED,  /* Records written in a second. */
    TRIGGER_CONSUMED,  /* Records committed in a second. */
    TRIGGER_CPU,       /* Utilisation, in percent. */
    TRIGGER_CRON,
} TriggerKind;

/* Every text is interned. */
typedef struct {
    TriggerKind kind;
    const char *type;  /* As KEDA names it. */
    const char *topic; /* One name, or several with commas between; NULL for all the group's. */
    double threshold;  /* What one pod is meant to have of the metric. For cron, the pods. */
    double activation; /* A metric above this wakes a group that has no pods. */
    bool is_total;     /* metricType: Value, so the threshold is for all the pods together. */
    bool is_cached;    /* The HPA sees what KEDA's last poll saw. */

    bool allow_idle;
    bool limit_to_lagging;
    bool exclude_persistent;
    bool even_partitions;

    double window; /* A rate is taken over this many seconds, */
    double period; /* and counts the records of this many. */

    CronSchedule start;
    CronSchedule end;
    GTimeZone *zone;

    /* Lines of YAML that are written back as they were read; each may be NULL. */
    const char *outer_lines;      /* Beside the type, such as authenticationRef. */
    const char *connection_lines; /* In the metadata, and of no use to a replay. */
    const char *meaning_lines;    /* In the metadata: the query, or the schedule. */
} Trigger;

/* One of the HPA's scaling policies: at most this change in any `period`. */
typedef struct {
    bool is_percent;
    double value;
    double period;
} PaceLimit;

typedef enum {
    PACE_FASTEST,
    PACE_SLOWEST,
    PACE_DISABLED,
} PaceChoice;

/* The HPA's scaleUp or scaleDown. */
typedef struct {
    double window;
    double tolerance;
    PaceChoice choice;
    PaceLimit limits[MAX_PACE_LIMITS];
    int limit_count;
} ScalingRules;

typedef struct {
    bool enabled; /* If not, the fleet is fixed. */
    double min;   /* Whole numbers of pods. */
    double max;
    bool idles_at_zero; /* idleReplicaCount: 0. */
    double polling_interval;
    double cooldown;
    double initial_cooldown;
    double sync_period;
    Trigger triggers[MAX_TRIGGERS];
    int trigger_count;
    bool holds_secret; /* A trigger had one, which was not kept, so they cannot be written back. */
    const char *name;  /* The ScaledObject's, or NULL. Interned. */
    /* An HPA with no `behavior` follows older rules, which differ from behavior's defaults. */
    bool has_behavior;
    ScalingRules up;
    ScalingRules down;
} ScalerPolicy;

/* KEDA's and Kubernetes' defaults. The policy has no trigger yet. */
extern const ScalerPolicy DEFAULT_SCALER;
extern const Trigger DEFAULT_KAFKA_TRIGGER;

static inline bool trigger_reads_lag(const Trigger *trigger)
{
    return trigger->kind <= TRIGGER_WORST_LAG;
}

/* The names in its `topic`; none if it watches all. */
GStrv trigger_topics(const Trigger *trigger);

/* The first trigger of that kind, or NULL. */
const Trigger *scaler_find_trigger(const ScalerPolicy *policy, TriggerKind kind);

bool scaler_reads_lag(const ScalerPolicy *policy);

/* Whether the two have the same `policies` and `selectPolicy`. */
bool rules_have_same_pace(const ScalingRules *a, const ScalingRules *b);

/* "by 4 pods or 50% a minute". */
char *rules_describe_pace(const ScalingRules *rules);

/* "lagThreshold 10, 0 to 100 pods". */
char *scaler_describe(const ScalerPolicy *policy);

#endif
