#include "sweep/traffic_record.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "results/seed_rule.h"
#include "sim/workload/workload.h"

enum {
    TOPICS_RECORDED = 50,
    SEEDS_SAMPLED = 100,
};

static TopicLoad topic_load(const Workload *workload, int32_t id)
{
    const Shape *shape = workload->scenario.shape;
    const AbTopic *topic = workload_topic(workload, id);
    g_autofree double *rates = g_new(double, topic->partitions);
    for (int32_t i = 0; i < topic->partitions; i++) {
        rates[i] = workload_highest_rate(workload, topic->first + i);
    }
    int32_t hottest = (int32_t)gsl_stats_max_index(rates, 1, topic->partitions);
    TopicLoad load = {.name = g_intern_string(topic->name),
                      .partitions = topic->partitions,
                      .hottest = rates[hottest],
                      .skew = fmax(shape->traffic.skew, shape_topic(shape, id)->traffic.skew)};
    load.throughput = shape->has_throughput ? scenario_throughput(&workload->scenario, id) : 0;
    load.hottest_partition = load.skew > 0 ? PLACED_BY_SEED : hottest;
    load.median = gsl_stats_median(rates, 1, topic->partitions);
    return load;
}

static double hottest_work(const TopicLoad *topic)
{
    return topic->throughput > 0 ? topic->hottest / topic->throughput : topic->hottest;
}

static int hottest_first(const void *left, const void *right)
{
    double a = hottest_work(left);
    double b = hottest_work(right);
    return (a < b) - (a > b);
}

static double stacked_work(const Workload *workload)
{
    const AbGroup *group = &workload->group;
    g_autofree double *by_number = g_new0(double, group->partition_count);
    for (const AbTopic *topic = group->topics; topic < group->topics + group->topic_count;
         topic++) {
        for (int32_t i = 0; i < topic->partitions; i++) {
            by_number[i] += workload->work[topic->first + i];
        }
    }
    return gsl_stats_max(by_number, 1, group->partition_count);
}

/* A count must hold in 95% of seeds. Sizes and hot spots may be drawn, so the seed that matters is
 * the one whose hottest partition is at that percentile, and likewise for the stacked work. */
static int64_t telling_seed(Scenario scenario, int64_t seed_count, double *stacked)
{
    int64_t first = scenario.seed;
    size_t count = MIN(seed_count, SEEDS_SAMPLED);
    double hottest[SEEDS_SAMPLED];
    double stacks[SEEDS_SAMPLED];
    for (size_t i = 0; i < count; i++, scenario.seed++) {
        g_autoptr(Workload) workload = workload_new(&scenario, 1);
        hottest[i] = gsl_stats_max(workload->work, 1, workload->group.partition_count);
        stacks[i] = stacked_work(workload);
    }
    size_t order[SEEDS_SAMPLED];
    gsl_sort_index(order, hottest, 1, count);
    *stacked = seeds_cover(stacks, count);
    return first + (int64_t)order[seeds_covering_rank(count)];
}

static bool has_own_size(const Shape *shape, int32_t topic_size)
{
    bool own = shape->per_consumer == 0;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        own &=
            shape_topic(shape, t)->least == topic_size && shape_topic(shape, t)->most == topic_size;
    }
    return own || topic_size == 0;
}

static void record_load(const Config *config, const Shape *shape, int32_t topic_size,
                        Demand *demand)
{
    Scenario scenario = {.shape = shape,
                         .topic_size = topic_size,
                         .traffic_scale = 1,
                         .consumers = g_array_index(config->consumers, int32_t, 0),
                         .throughput = config->throughput,
                         .seed = config->first_seed};
    double stacked = 0;
    scenario.seed = telling_seed(scenario, config->seed_count, &stacked);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    Load *load = demand_add_load(
        demand, (Load){.shape = shape->name,
                       .topic_size = topic_size,
                       .pod_members = shape_worker_size(shape, config->concurrency),
                       .own_size = has_own_size(shape, topic_size),
                       .same_subscriptions = shape->subscriptions == SUBSCRIBE_SAME});
    double work = 0;
    for (int32_t p = 0; p < workload->group.partition_count; p++) {
        load->total += workload->rates[p];
        work += workload->work[p];
    }
    double records_per_work = work > 0 ? load->total / work : 1;
    load->throughput = shape->has_throughput ? records_per_work : 0;
    if (shape->per_consumer > 0 && topic_size == 0) {
        return;
    }
    load->partitions = workload->group.partition_count;
    load->stacked = stacked * records_per_work;
    for (int32_t id = 0; id < shape_topic_count(shape); id++) {
        TopicLoad topic = topic_load(workload, id);
        load->hottest_sum += hottest_work(&topic) * records_per_work;
        g_array_append_val(load->topics, topic);
    }
    g_array_sort(load->topics, hottest_first);
    g_array_set_size(load->topics, MIN(load->topics->len, TOPICS_RECORDED));
}

static void record_demand(const Config *config, const Shape *shape, Manifest *manifest)
{
    if (!manifest->demand) {
        manifest->demand = demand_new();
        manifest->demand->throughput = config->throughput > 0 ? config->throughput : 1;
        manifest->demand->target_utilisation = config->target_utilisation;
        manifest->demand->concurrency = config->concurrency;
        manifest->demand->event_count = (int32_t)config->events->len;
        for (guint i = 0; i < config->settings->len; i++) {
            const Settings *settings = &g_array_index(config->settings, Settings, i);
            json_object_set_new(
                manifest->demand->sustained, settings->name,
                json_real(settings_sustained(settings, manifest->demand->throughput)));
        }
    }
    const GArray *sizes = config->topic_sizes;
    for (guint i = 0; i < MAX(1, sizes->len); i++) {
        record_load(config, shape, sizes->len > 0 ? g_array_index(sizes, int32_t, i) : 0,
                    manifest->demand);
    }
}

/* After a switch the group runs another assignor than its rows name, so none can be recommended. */
static bool switches_assignor(const Config *config)
{
    const char *later = g_array_index(config->assignors, AssignorSpec, 0).later;
    return later && *later;
}

bool traffic_can_be_sized(const Config *config, const Shape *shape)
{
    return shape->has_traffic && config_has_throughput(config, shape) &&
           !switches_assignor(config) && !config_replay(config);
}

void traffic_record(const Config *config, Manifest *manifest)
{
    for (guint i = 0; i < config->shapes->len; i++) {
        const Shape *shape = config->shapes->pdata[i];
        if (shape->traffic_digest) {
            notes_add(manifest->inputs, shape->name, shape->traffic_digest);
        }
        if (traffic_can_be_sized(config, shape)) {
            record_demand(config_group(config, i), shape, manifest);
        }
    }
}
