#include "sim/workload/workload.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "sim/workload/random.h"

void *workload_alloc(Workload *workload, size_t count, size_t size)
{
    void *memory = g_malloc0_n(count, size);
    g_ptr_array_add(workload->storage, memory);
    return memory;
}

static const char *keep_text(Workload *workload, char *text)
{
    g_ptr_array_add(workload->storage, text);
    return text;
}

/* An added topic is new-1, new-2 and so on, with underscores in front if the shape has that name.
 */
static const char *topic_name(Workload *workload, int32_t id)
{
    const Shape *shape = workload->scenario.shape;
    if (id < shape_topic_count(shape)) {
        return shape_topic(shape, id)->name;
    }
    GString *name = g_string_new(NULL);
    g_string_printf(name, "new-%d", id - shape_topic_count(shape) + 1);
    while (shape_find_topic(shape, name->str) >= 0) {
        g_string_prepend_c(name, '_');
    }
    return keep_text(workload, g_string_free(name, FALSE));
}

/* An added topic goes in at random, and leaves the order of the others alone. */
static void order_topics(Workload *workload, int32_t count)
{
    Random storage;
    gsl_rng *stream = random_stream(
        &storage, key_with_text(scenario_workload_key(&workload->scenario), "topic order"));
    int32_t *order = workload_alloc(workload, count, sizeof *order);
    int32_t planned = shape_topic_count(workload->scenario.shape);
    for (int32_t id = 0; id < planned; id++) {
        order[id] = id;
    }
    random_shuffle(stream, order, planned);
    for (int32_t id = planned; id < count; id++) {
        int32_t position = random_below(stream, id + 1);
        memmove(order + position + 1, order + position, (id - position) * sizeof *order);
        order[position] = id;
    }
    workload->topic_id = order;
    workload->topic_position = workload_alloc(workload, count, sizeof(int32_t));
    for (int32_t position = 0; position < count; position++) {
        workload->topic_position[order[position]] = position;
    }
}

/* A topic that an event adds is read by a stateless sub-topology of its own. */
static void lay_out_subtopologies(Workload *workload)
{
    const Shape *shape = workload->scenario.shape;
    AbGroup *group = &workload->group;
    int32_t listed = shape_topic_count(shape);
    group->subtopology_count = shape->subtopology_count + group->topic_count - listed;
    int32_t *subtopology_of = workload_alloc(workload, group->topic_count, sizeof *subtopology_of);
    bool *stateful = workload_alloc(workload, group->subtopology_count, sizeof *stateful);
    bool *marks = workload_alloc(workload, group->partition_count, sizeof *marks);
    g_autofree int32_t *marked = g_new0(int32_t, group->subtopology_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        int32_t id = workload->topic_id[t];
        int32_t own = subtopology_of[t] = id < listed ? shape_topic(shape, id)->subtopology
                                                      : shape->subtopology_count + id - listed;
        stateful[own] = id < listed && shape_topic(shape, id)->is_stateful;
        for (; stateful[own] && marked[own] < group->topics[t].partitions; marked[own]++) {
            marks[group->topics[t].first + marked[own]] = true;
            workload->stateful_task = marks;
        }
    }
    group->subtopology_of = subtopology_of;
    group->stateful = stateful;
}

static void lay_out_topics(Workload *workload, const int32_t *sizes, int32_t count)
{
    order_topics(workload, count);
    AbTopic *topics = workload_alloc(workload, count, sizeof *topics);
    for (int32_t t = 0; t < count; t++) {
        int32_t id = workload->topic_id[t];
        topics[t] = (AbTopic){.name = topic_name(workload, id), .partitions = sizes[id]};
    }
    workload->group.topics = topics;
    workload->group.topic_count = count;
    workload->group.partition_count = ab_number_partitions(topics, count);
    if (workload->scenario.shape->subtopology_count > 0) {
        lay_out_subtopologies(workload);
    }
}

/* Set i is `replicas` racks in a row from rack i, wrapping round, less any that is lost. */
static void list_racks(Workload *workload)
{
    const Shape *shape = workload->scenario.shape;
    int32_t racks = shape->rack_count;
    const char **names = workload_alloc(workload, racks, sizeof *names);
    AbSet *sets = workload_alloc(workload, racks, sizeof *sets);
    for (int32_t first = 0; first < racks; first++) {
        names[first] = keep_text(workload, g_strdup_printf("rack-%d", first));
        int32_t *ids = workload_alloc(workload, shape->replicas, sizeof *ids);
        int32_t wrapped = MAX(0, first + shape->replicas - racks);
        int32_t count = 0;
        for (int32_t i = 0; i < shape->replicas; i++) {
            ids[count] = i < wrapped ? i : first + i - wrapped;
            count += ids[count] != workload->lost_rack;
        }
        sets[first] = (AbSet){ids, count};
    }
    workload->group.rack_names = names;
    workload->group.rack_sets = sets;
    workload->group.rack_count = workload->group.rack_set_count = racks;
}

/* As a broker does, stripe each topic over the racks from a random start. */
static void place_replicas(Workload *workload)
{
    AbGroup *group = &workload->group;
    uint64_t key = key_with_text(scenario_workload_key(&workload->scenario), "replicas");
    int32_t *replicas = workload_alloc(workload, group->partition_count, sizeof *replicas);
    for (int32_t t = 0; t < group->topic_count; t++) {
        Random storage;
        gsl_rng *stream = random_stream(&storage, key_with_number(key, workload->topic_id[t]));
        int32_t set = random_below(stream, group->rack_count);
        for (int32_t i = 0; i < group->topics[t].partitions; i++) {
            replicas[group->topics[t].first + i] = set;
            set = set + 1 < group->rack_count ? set + 1 : 0;
        }
    }
    group->replicas = replicas;
}

static void choose_at_random(const Workload *workload, int32_t role, bool *chosen)
{
    const Shape *shape = workload->scenario.shape;
    uint64_t key = key_with_text(scenario_workload_key(&workload->scenario), "subscription");
    Random storage;
    gsl_rng *stream = random_stream(&storage, key_with_number(key, role));
    bool any = false;
    for (int32_t id = 0; id < shape_topic_count(shape); id++) {
        chosen[id] = gsl_rng_uniform(stream) * 100 < shape->percent;
        any |= chosen[id];
    }
    if (!any) {
        chosen[random_below(stream, shape_topic_count(shape))] = true;
    }
}

/* Marks, by id, which of the shape's topics a subscription holds. */
static void choose_topics(const Workload *workload, int32_t subscription, bool *chosen)
{
    const Shape *shape = workload->scenario.shape;
    int32_t count = shape_topic_count(shape);
    memset(chosen, shape->subscriptions == SUBSCRIBE_SAME, count);
    if (shape->buckets > 0) {
        for (int32_t id = 0; id < count; id++) {
            int64_t bucket = (int64_t)id * shape->buckets / count;
            chosen[id] = shape->subscriptions == SUBSCRIBE_NESTED ? bucket <= subscription
                                                                  : bucket == subscription;
        }
    } else if (shape->subscriptions == SUBSCRIBE_RANDOM) {
        choose_at_random(workload, subscription, chosen);
    } else if (shape->shares->len > 0) {
        const GArray *topics = g_array_index(shape->shares, Share, subscription).topics;
        for (guint i = 0; i < topics->len; i++) {
            chosen[g_array_index(topics, int32_t, i)] = true;
        }
    }
}

static void list_subscriptions(Workload *workload, int32_t count)
{
    int32_t topics = workload->group.topic_count;
    AbSet *sets = workload_alloc(workload, count, sizeof *sets);
    g_autofree bool *chosen = g_new(bool, topics);
    g_autofree int32_t *positions = g_new(int32_t, topics);
    memset(chosen, true, topics);
    for (int32_t s = 0; s < count; s++) {
        choose_topics(workload, s, chosen);
        for (int32_t t = 0; t < topics; t++) {
            positions[sets[s].count] = t;
            sets[s].count += chosen[workload->topic_id[t]];
        }
        sets[s].ids = memcpy(workload_alloc(workload, sets[s].count, sizeof *positions), positions,
                             sets[s].count * sizeof *positions);
    }
    workload->group.subscriptions = sets;
    workload->group.subscription_count = count;
}

static void list_topic_bits(Workload *workload)
{
    AbGroup *group = &workload->group;
    if (group->topic_count > (int32_t)sizeof(uint64_t) * CHAR_BIT) {
        return;
    }
    uint64_t *bits = workload_alloc(workload, group->subscription_count, sizeof *bits);
    for (int32_t s = 0; s < group->subscription_count; s++) {
        for (int32_t i = 0; i < group->subscriptions[s].count; i++) {
            bits[s] |= UINT64_C(1) << group->subscriptions[s].ids[i];
        }
    }
    group->topic_bits = bits;
}

/* Each role goes to the share that is furthest behind its weight (Sainte-Laguë), so the first n
 * roles are in proportion for every n. */
static void deal_shares(Workload *workload)
{
    const GArray *shares = workload->scenario.shape->shares;
    g_autofree int32_t *dealt = g_new0(int32_t, shares->len);
    for (int32_t role = 0; role < workload->role_count; role++) {
        int32_t neediest = 0;
        double greatest_need = 0;
        for (int32_t s = 0; s < (int32_t)shares->len; s++) {
            double need = g_array_index(shares, Share, s).weight / (2 * dealt[s] + 1);
            if (need > greatest_need) {
                neediest = s;
                greatest_need = need;
            }
        }
        dealt[neediest]++;
        workload->role_subscription[role] = neediest;
    }
}

/* Fills in the subscriptions of a workload that has its topics, and gives one to each role.
 * Everyone subscribes to a topic that was added to the shape's. */
static void draw_subscriptions(Workload *workload)
{
    const Shape *shape = workload->scenario.shape;
    int32_t count = (int32_t)shape_subscription_count(shape, workload->role_count);
    list_subscriptions(workload, count);
    list_topic_bits(workload);
    workload->role_subscription = workload_alloc(workload, workload->role_count, sizeof(int32_t));
    if (shape->subscriptions == SUBSCRIBE_SHARES) {
        deal_shares(workload);
        return;
    }
    for (int32_t role = 0; role < workload->role_count; role++) {
        workload->role_subscription[role] = role % count;
    }
}

static void weigh_work(Workload *workload)
{
    const Scenario *scenario = &workload->scenario;
    if (!scenario->shape->has_throughput) {
        workload->work = workload->rates;
        workload->full_load = settings_sustained(scenario->settings, scenario->throughput);
        return;
    }
    workload->work = workload_alloc(workload, workload->group.partition_count, sizeof(double));
    workload->full_load = 1;
    for (int32_t id = 0; id < workload->group.topic_count; id++) {
        const AbTopic *topic = workload_topic(workload, id);
        double most = settings_sustained(scenario->settings, scenario_throughput(scenario, id));
        for (int32_t p = topic->first; most > 0 && p < topic->first + topic->partitions; p++) {
            workload->work[p] = workload->rates[p] / most;
        }
    }
}

/* A topic that was added to the shape's has no traffic, so any column will do for it. */
static void attach_peaks(Workload *workload)
{
    const Scenario *scenario = &workload->scenario;
    Peaks *peaks = scenario->shape->peaks;
    g_autofree int32_t *sizes = g_new0(int32_t, peaks->topics);
    bool is_resized = false;
    for (int32_t id = 0; id < peaks->topics; id++) {
        sizes[id] = workload_topic(workload, id)->partitions;
        is_resized |= sizes[id] != peaks->first[id + 1] - peaks->first[id];
    }
    workload->peaks = is_resized ? peaks_reshaped(peaks, sizes, NULL) : peaks_ref(peaks);
    workload->columns =
        workload_alloc(workload, workload->group.partition_count, sizeof(WeighedColumn));
    for (int32_t id = 0; id < peaks->topics; id++) {
        double most =
            scenario->shape->has_throughput
                ? settings_sustained(scenario->settings, scenario_throughput(scenario, id))
                : 1;
        for (int32_t i = 0; i < sizes[id]; i++) {
            workload->columns[workload_topic(workload, id)->first + i] = (WeighedColumn){
                workload->peaks->first[id] + i, most > 0 ? scenario->traffic_scale / most : 0};
        }
    }
}

double workload_highest_rate(const Workload *workload, int32_t partition)
{
    return workload->peaks && workload->columns[partition].weight > 0
               ? workload->peaks->highest[workload->columns[partition].column] *
                     workload->scenario.traffic_scale
               : workload->rates[partition];
}

double workload_highest_work(const Workload *workload, int32_t partition)
{
    return workload->peaks ? workload->peaks->highest[workload->columns[partition].column] *
                                 workload->columns[partition].weight
                           : workload->work[partition];
}

/* An assignor goes by rates that were measured some time ago, so each is off by a drawn factor. */
static const double *estimate_loads(Workload *workload)
{
    double error = workload->scenario.shape->rate_error;
    if (error == 0) {
        return workload->work;
    }
    uint64_t key = key_with_text(scenario_workload_key(&workload->scenario), "rate error");
    double *loads = workload_alloc(workload, workload->group.partition_count, sizeof *loads);
    for (int32_t id = 0; id < workload->group.topic_count; id++) {
        const AbTopic *topic = workload_topic(workload, id);
        Random storage;
        gsl_rng *stream = random_stream(&storage, key_with_number(key, id));
        for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
            loads[p] = workload->work[p] * gsl_ran_flat(stream, 1 - error, 1 + error);
        }
    }
    return loads;
}

/* Fills in the rates and the work. An added topic has no traffic. */
static void draw_traffic(Workload *workload)
{
    const Shape *shape = workload->scenario.shape;
    uint64_t key = key_with_text(scenario_workload_key(&workload->scenario), "traffic");
    int32_t planned_partitions = 0;
    for (int32_t id = 0; id < shape_topic_count(shape); id++) {
        planned_partitions += workload_topic(workload, id)->partitions;
    }
    g_autofree double *shared = g_new0(double, planned_partitions);
    traffic_spread(&shape->traffic, key, shared, planned_partitions);

    workload->rates = workload_alloc(workload, workload->group.partition_count, sizeof(double));
    const double *next_shared = shared;
    for (int32_t id = 0; id < shape_topic_count(shape); id++) {
        const AbTopic *topic = workload_topic(workload, id);
        double *rates = workload->rates + topic->first;
        traffic_spread(&shape_topic(shape, id)->traffic, key_with_number(key, id), rates,
                       topic->partitions);
        for (int32_t i = 0; i < topic->partitions; i++) {
            rates[i] = (rates[i] + *next_shared++) * workload->scenario.traffic_scale;
        }
    }
    weigh_work(workload);
    if (shape->peaks) {
        attach_peaks(workload);
    }
    workload->group.loads = estimate_loads(workload);
}

/* The sizes are by topic id. */
static Workload *build(const Scenario *scenario, int32_t role_count, const int32_t *sizes,
                       int32_t topic_count, int32_t lost_rack)
{
    Workload *workload = g_new(Workload, 1);
    *workload = (Workload){.scenario = *scenario,
                           .role_count = role_count,
                           .lost_rack = lost_rack,
                           .storage = g_ptr_array_new_with_free_func(g_free)};
    lay_out_topics(workload, sizes, topic_count);
    draw_subscriptions(workload);
    if (scenario->shape->rack_count > 0) {
        list_racks(workload);
        place_replicas(workload);
    }
    if (scenario->shape->has_traffic) {
        draw_traffic(workload);
    }
    return workload;
}

Workload *workload_new(const Scenario *scenario, int32_t role_count)
{
    Random storage;
    gsl_rng *stream =
        random_stream(&storage, key_with_text(scenario_workload_key(scenario), "sizes"));
    int32_t count = shape_topic_count(scenario->shape);
    int32_t common = (int32_t)scenario_common_size(scenario);
    g_autofree int32_t *sizes = g_new0(int32_t, count);
    for (int32_t id = 0; id < count; id++) {
        const TopicPlan *plan = shape_topic(scenario->shape, id);
        sizes[id] =
            common > 0 ? common : plan->least + random_below(stream, plan->most - plan->least + 1);
    }
    return build(scenario, role_count, sizes, count, AB_NO_RACK);
}

void workload_free(Workload *workload)
{
    g_clear_pointer(&workload->peaks, peaks_unref);
    g_ptr_array_unref(workload->storage);
    g_free(workload);
}

static Workload *rebuild(const Workload *workload, int32_t added_to_each_topic,
                         int32_t new_topic_size, int32_t lost_rack)
{
    int32_t count = workload->group.topic_count;
    g_autofree int32_t *sizes = g_new0(int32_t, count + 1);
    for (int32_t t = 0; t < count; t++) {
        sizes[workload->topic_id[t]] = workload->group.topics[t].partitions + added_to_each_topic;
    }
    sizes[count] = new_topic_size;
    return build(&workload->scenario, workload->role_count, sizes, count + (new_topic_size > 0),
                 lost_rack);
}

Workload *workload_with_partitions(const Workload *workload, int32_t added_to_each_topic)
{
    return rebuild(workload, added_to_each_topic, 0, workload->lost_rack);
}

Workload *workload_with_topic(const Workload *workload, int32_t partitions)
{
    return rebuild(workload, 0, partitions, workload->lost_rack);
}

Workload *workload_without_rack(const Workload *workload, int32_t rack)
{
    return rebuild(workload, 0, 0, rack);
}

/* The first replica that is alive leads, and set i starts in rack i. */
int32_t workload_leader_rack(const Workload *workload, int32_t partition)
{
    int32_t preferred = workload->group.replicas[partition];
    return preferred == workload->lost_rack ? (preferred + 1) % workload->group.rack_count
                                            : preferred;
}

double workload_bytes_per_second(const Workload *workload)
{
    const Shape *shape = workload->scenario.shape;
    double bytes = 0;
    for (int32_t id = 0; workload->rates && id < shape_topic_count(shape); id++) {
        const AbTopic *topic = workload_topic(workload, id);
        for (int32_t i = 0; i < topic->partitions; i++) {
            bytes += workload->rates[topic->first + i] * shape_topic(shape, id)->record_bytes;
        }
    }
    return bytes;
}

void *workload_carry_over(const Workload *from, const Workload *to, const void *values,
                          const void *filler, size_t value_size)
{
    char *carried = g_malloc_n(to->group.partition_count, value_size);
    for (int32_t p = 0; p < to->group.partition_count; p++) {
        memcpy(carried + p * value_size, filler, value_size);
    }
    for (int32_t t = 0; t < from->group.topic_count; t++) {
        const AbTopic *before = &from->group.topics[t];
        const AbTopic *after = workload_topic(to, from->topic_id[t]);
        memcpy(carried + after->first * value_size,
               (const char *)values + before->first * value_size, before->partitions * value_size);
    }
    return carried;
}

int32_t workload_member_subscription(const Workload *workload, int32_t role, int32_t thread)
{
    const Shape *shape = workload->scenario.shape;
    if (shape->subscriptions != SUBSCRIBE_LISTENERS) {
        return workload->role_subscription[role];
    }
    int32_t listener = -1;
    for (int32_t threads = 0; threads <= thread;) {
        threads += (int32_t)g_array_index(shape->shares, Share, ++listener).weight;
    }
    return listener;
}
