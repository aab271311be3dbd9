/* The traffic that a sweep had to carry: all that the capacity answer needs beyond runs.csv. */
#ifndef RESULTS_DEMAND_H
#define RESULTS_DEMAND_H

#include <jansson.h>
#include <stdint.h>

#include "io/fault.h"

/* The advice is stored under this name beside the results; see review/capacity/advice.h. */
#define ADVICE_NAME "advice.json"

enum {
    PLACED_BY_SEED = -1,
};

/* Rates are records per second, before any traffic_scale. */
typedef struct {
    const char *name; /* Interned. */
    int32_t partitions;
    int32_t hottest_partition; /* Its number, or PLACED_BY_SEED. */
    double hottest;
    double median;
    double skew;       /* The Zipf exponent, or 0. */
    double throughput; /* 0 for the Demand's. */
} TopicLoad;

/* A shape's traffic at one topic_size. */
typedef struct {
    const char *shape;  /* Interned. */
    int32_t topic_size; /* 0 when not swept. */
    bool own_size;      /* The topics have the sizes that the shape itself gives them. */
    bool same_subscriptions;
    int32_t partitions; /* 0, with no topics, if they grow with the group. */
    int32_t pod_members;
    double total;
    /* Of the topics' records in the mix that they come in; 0 for the Demand's. The next two rates
     * are in records of that mix. */
    double throughput;
    double stacked;     /* The most that one partition number receives, over all the topics. */
    double hottest_sum; /* Of each topic's hottest partition. */
    GArray *topics;     /* The TopicLoads with the hottest partitions, hottest first. */
} Load;

typedef struct {
    double throughput; /* The config's, or 1 if only its shapes give any. */
    double target_utilisation;
    int32_t concurrency;
    int32_t event_count; /* A cell that was skipped leaves no row to say so. */
    GArray *loads;
    json_t *sustained; /* By name of settings: the throughput, less the batches' overhead. */
} Demand;

Demand *demand_new(void);
void demand_free(Demand *demand);

/* Appends a copy, with an empty list of topics. The result lasts until the next is added. */
Load *demand_add_load(Demand *demand, Load load);

/* NULL for a shape without traffic. */
const Load *demand_find_load(const Demand *demand, const char *shape, int32_t topic_size);

/* The records a second that a member clears under those settings; "" is without the clock.
 * `throughput` is a Load's or a TopicLoad's. */
double demand_sustained(const Demand *demand, const char *settings, double throughput);

json_t *demand_to_json(const Demand *demand);
bool demand_from_json(Demand *demand, json_t *object, json_error_t *cause);

#endif
