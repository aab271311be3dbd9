/* What a config says about a group's topics, before anything is drawn. */
#ifndef SIM_WORKLOAD_SHAPE_H
#define SIM_WORKLOAD_SHAPE_H

#include <assignbench/group.h>
#include <glib.h>

#include "sim/workload/peaks.h"
#include "sim/workload/rate_series.h"
#include "sim/workload/scaling.h"
#include "sim/workload/traffic.h"

typedef struct {
    char *name;
    int32_t least; /* The size is drawn from here to `most`. */
    int32_t most;
    Traffic traffic;
    double throughput;   /* Its records per second that would fill a member; 0 for the config's. */
    double record_bytes; /* 0 when not given. */
    double retention_h;  /* 0 when not given. */
    bool is_new;         /* It does not exist yet, so its size is only a proposal. */
    int32_t subtopology; /* See the shape's `subtopology_count`. */
    bool is_stateful;    /* Its sub-topology has state stores. */
} TopicPlan;

typedef enum {
    SUBSCRIBE_SAME,
    SUBSCRIBE_BUCKETS,
    SUBSCRIBE_RANDOM,
    SUBSCRIBE_NESTED,    /* Each worker reads a bucket, and all those before it. */
    SUBSCRIBE_SHARES,    /* Each worker takes one of the shares. */
    SUBSCRIBE_LISTENERS, /* Each worker runs members for all of them. */
} SubscriptionKind;

typedef struct {
    GArray *topics; /* int32_t positions in the shape's topics, each once. */
    double weight;  /* For a listener, its members in each worker. */
} Share;

typedef struct {
    char *name;
    GArray *topics;        /* TopicPlans. */
    GHashTable *positions; /* Of the topics, by name. */
    int32_t per_consumer;  /* Partitions in all for each consumer, in place of the sizes; or 0. */

    SubscriptionKind subscriptions;
    int32_t buckets;
    double percent;
    GArray *shares;

    int32_t subtopology_count; /* 0 unless it is a Kafka Streams application. */
    int32_t rack_count;        /* 0 for no racks. */
    int32_t replicas;

    bool has_traffic;
    Traffic traffic;     /* Over all partitions; the topics' own is added to it. */
    double rate_error;   /* How far off the loads that an assignor is given may be, as a share. */
    bool has_throughput; /* Some topic has its own. */
    const char *traffic_yaml; /* For traffic over time, the `traffic` that gives it. Interned. */
    bool keeps_traffic_yaml;  /* A written config has that, even without a replay. */
    char *traffic_digest;     /* Of the file that the traffic came from, or NULL. */
    RateSeries *series;       /* If that file has several moments; or NULL. */
    char *traffic_moment;     /* The busiest of them, whose rates the topics list; or NULL. */
    GPtrArray *notes;         /* Sentences for the user about how that file was read. */
    RateSeries *curve; /* In place of a series: one share of `traffic` for each moment; or NULL. */
    Peaks *peaks; /* Of the series, for the topics' present sizes; NULL if one moment is all. */
    GArray *measurements; /* Of measured_throughput, by ascending members; or NULL. */
    ScalingCurve
        scaling; /* Fitted to those. Each topic's throughput is then that of a lone member. */
} Shape;

/* What a replay plays, or NULL if the traffic is steady. */
static inline const RateSeries *shape_over_time(const Shape *shape)
{
    return shape->series ? shape->series : shape->curve;
}

Shape *shape_new(const char *name);
Shape *shape_copy(const Shape *shape);
void shape_free(Shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shape, shape_free)

/* A NULL name gives the topic t0, t1 and so on, by its position. */
void shape_add_topic(Shape *shape, const char *name, int32_t least, int32_t most);

/* Its position, or -1. */
int32_t shape_find_topic(const Shape *shape, const char *name);

static inline TopicPlan *shape_topic(const Shape *shape, int32_t position)
{
    return &g_array_index(shape->topics, TopicPlan, position);
}

static inline int32_t shape_topic_count(const Shape *shape)
{
    return (int32_t)shape->topics->len;
}

/* The members in each worker: those of the listeners, or else `concurrency`. */
int32_t shape_worker_size(const Shape *shape, int32_t concurrency);

/* How many different subscriptions a group of that many roles has. */
int64_t shape_subscription_count(const Shape *shape, int64_t role_count);

/* Gives a topic a fixed size. Rates that were listed are listed afresh for that size. Every topic
 * keeps its total, unless one skew spans all the topics. */
void shape_resize_topic(Shape *shape, int32_t position, int32_t partitions);

/* "3 topics of 5 partitions; 3 racks, 2 replicas". */
char *shape_describe(const Shape *shape);

#endif
