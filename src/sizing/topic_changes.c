#include "sizing/topic_changes.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "sim/workload/divisors.h"
#include "sim/workload/workload.h"

enum {
    SEEDS_MEASURED = 20,
    /* Growth is given up at this many times the size that even traffic would need. */
    MAX_OVERGROWTH = 4,
    MAX_SPEED_UP = 1000,
    THROUGHPUT_FIGURES = 4,
    BISECTIONS = 60,
};

double topic_throughput(const Config *config, const Shape *shape, int32_t topic)
{
    return scenario_throughput(&(Scenario){.shape = shape, .throughput = config->throughput},
                               topic);
}

/* Under one skew for the whole shape, the seed decides which topic has the busiest partition. */
static bool has_common_skew(const Shape *shape)
{
    return shape->traffic.rate > 0 && shape->traffic.skew > 0;
}

static bool rates_depend_on_seed(const Shape *shape)
{
    bool drawn = has_common_skew(shape);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        drawn |= shape_topic(shape, t)->least != shape_topic(shape, t)->most;
    }
    return drawn;
}

static TopicStrain measure_topic(const Workload *workload, int32_t id)
{
    const Shape *shape = workload->scenario.shape;
    const AbTopic *topic = workload_topic(workload, id);
    g_autofree double *rates = g_new(double, topic->partitions);
    for (int32_t p = 0; p < topic->partitions; p++) {
        rates[p] = workload_highest_rate(workload, topic->first + p);
    }
    const double *work = workload->work + topic->first;
    int32_t hottest = (int32_t)gsl_stats_max_index(rates, 1, topic->partitions);
    bool drawn = has_common_skew(shape) || shape_topic(shape, id)->traffic.skew > 0;
    TopicStrain strain = {.hottest_load = workload_highest_work(workload, topic->first + hottest) /
                                          workload->full_load,
                          .hottest_rate = rates[hottest],
                          .hottest_partition = drawn ? PLACED_BY_SEED : hottest};
    for (int32_t p = 0; p < topic->partitions; p++) {
        strain.load += work[p] / workload->full_load;
    }
    strain.median_rate = gsl_stats_median(rates, 1, topic->partitions);
    return strain;
}

TopicStrain *topic_strains_measure(const Config *config, const Setup *setup)
{
    int32_t topics = shape_topic_count(setup->shape);
    TopicStrain *strains = g_new0(TopicStrain, topics);
    Scenario scenario = setup_scenario(config, setup);
    int seeds = rates_depend_on_seed(setup->shape) ? SEEDS_MEASURED : 1;
    for (int i = 0; i < seeds; i++, scenario.seed++) {
        g_autoptr(Workload) workload = workload_new(&scenario, 1);
        for (int32_t t = 0; t < topics; t++) {
            TopicStrain strain = measure_topic(workload, t);
            double mean_load = strains[t].load + strain.load / seeds;
            strains[t] = strain.hottest_load > strains[t].hottest_load ? strain : strains[t];
            strains[t].load = mean_load;
        }
    }
    return strains;
}

static void even_out(Traffic *traffic)
{
    for (guint p = 0; traffic->per_partition && p < traffic->per_partition->len; p++) {
        traffic->rate += g_array_index(traffic->per_partition, double, p);
    }
    g_clear_pointer(&traffic->per_partition, g_array_unref);
    traffic->skew = 0;
}

HotPartitionFix topic_changes_fix(const Shape *shape, const TopicChange *changes)
{
    HotPartitionFix fix = FIX_NONE;
    for (int32_t t = 0; changes && t < shape_topic_count(shape); t++) {
        fix = changes[t].throughput > 0 ? FIX_SPEED_UP : fix;
        fix = changes[t].rekeyed ? FIX_REKEY : fix;
    }
    return fix;
}

bool topic_changes_keep_sizes_equal(const Shape *shape, TopicChange *changes)
{
    g_autoptr(GHashTable) largest = g_hash_table_new(NULL, NULL);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        void *today = GSIZE_TO_POINTER(topic_join_class(shape_topic(shape, t)));
        if (changes[t].size > GPOINTER_TO_INT(g_hash_table_lookup(largest, today))) {
            g_hash_table_insert(largest, today, GINT_TO_POINTER(changes[t].size));
        }
    }
    bool changed = false;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        void *today = GSIZE_TO_POINTER(topic_join_class(shape_topic(shape, t)));
        int32_t size = GPOINTER_TO_INT(g_hash_table_lookup(largest, today));
        changed |= size != changes[t].size;
        changes[t].size = size;
    }
    return changed;
}

/* Done once for the shape, so that no run has to do it. */
static void reshape_peaks(Shape *shape, const TopicChange *changes)
{
    int32_t topics = shape_topic_count(shape);
    g_autofree int32_t *sizes = g_new(int32_t, topics);
    g_autofree bool *evened = g_new(bool, topics);
    for (int32_t t = 0; t < topics; t++) {
        sizes[t] = shape_topic(shape, t)->least;
        evened[t] = changes[t].rekeyed;
    }
    Peaks *before = shape->peaks;
    shape->peaks = peaks_reshaped(before, sizes, evened);
    peaks_unref(before);
}

Shape *topic_changes_apply(const Shape *shape, const TopicChange *changes)
{
    Shape *changed = shape_copy(shape);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        TopicPlan *topic = shape_topic(changed, t);
        if (changes[t].rekeyed) {
            even_out(&topic->traffic);
            even_out(&changed->traffic);
        }
        if (changes[t].throughput > 0) {
            topic->throughput = changes[t].throughput;
            changed->has_throughput = true;
        }
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        if (changes[t].size > 0) {
            shape_resize_topic(changed, t, changes[t].size);
        }
    }
    if (changed->peaks) {
        reshape_peaks(changed, changes);
    }
    return changed;
}

static TopicStrain *measure_changed(const Config *config, Setup setup, const TopicChange *changes)
{
    g_autoptr(Shape) shape = topic_changes_apply(setup.shape, changes);
    setup.shape = shape;
    return topic_strains_measure(config, &setup);
}

/* The next size to try, or 0 if growth is of no use. The step lengthens with each round, so that a
 * load which hardly falls is soon found out. */
static int32_t next_size(const TopicPlan *topic, int32_t size, const TopicStrain *strain,
                         double level, int round)
{
    double present = size > 0 ? size : topic->least;
    double factor = fmax(strain->hottest_load / level * (1 - 1e-9), 1 + 0.01 * round);
    double next = fmax(fmax(ceil(present * factor), present + 1), topic->most);
    double limit = MAX_OVERGROWTH * fmax(topic->most, strain->load / level);
    return next <= fmin(limit, AB_MAX_PARTITIONS)
               ? handy_topic_size(topic->is_new ? 0 : topic->least, (int32_t)next)
               : 0;
}

static double total_size(const Shape *shape, const TopicChange *changes)
{
    double total = 0;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        total += MAX(changes ? changes[t].size : 0, shape_topic(shape, t)->most);
    }
    return total;
}

/* Under a skew that spans several topics, one that grew alone would draw traffic from the others.
 * So they are all multiplied alike, or else left as they are. */
static void grow_topics_alike(const Config *config, const Setup *setup, double level,
                              TopicChange *changes)
{
    const Shape *shape = setup->shape;
    int32_t topics = shape_topic_count(shape);
    g_autofree TopicChange *grown = g_memdup2(changes, topics * sizeof *changes);
    double today = total_size(shape, NULL);
    double factor = total_size(shape, changes) / today;
    while (true) {
        g_autofree TopicStrain *strains = measure_changed(config, *setup, grown);
        double hottest = 0;
        double load = 0;
        for (int32_t t = 0; t < topics; t++) {
            hottest = fmax(hottest, strains[t].hottest_load);
            load += strains[t].load;
        }
        if (load_is_within(hottest, level)) {
            memcpy(changes, grown, topics * sizeof *changes);
            return;
        }
        factor = ceil(factor * hottest / level);
        if (factor * today > fmin(MAX_OVERGROWTH * fmax(today, load / level), AB_MAX_PARTITIONS)) {
            return;
        }
        for (int32_t t = 0; t < topics; t++) {
            grown[t].size = (int32_t)factor * shape_topic(shape, t)->most;
        }
    }
}

/* A topic that cannot reach the level keeps the size that it came with. */
static void grow_each_topic(const Config *config, const Setup *setup, double level,
                            TopicChange *changes)
{
    const Shape *shape = setup->shape;
    int32_t topics = shape_topic_count(shape);
    g_autofree TopicChange *before = g_memdup2(changes, topics * sizeof *changes);
    g_autofree bool *given_up = g_new0(bool, topics);
    bool growing = true;
    for (int round = 0; growing; round++) {
        g_autofree TopicStrain *strains = measure_changed(config, *setup, changes);
        growing = false;
        for (int32_t t = 0; t < topics; t++) {
            if (given_up[t] || load_is_within(strains[t].hottest_load, level)) {
                continue;
            }
            int32_t size =
                next_size(shape_topic(shape, t), changes[t].size, &strains[t], level, round);
            given_up[t] = size == 0;
            changes[t].size = given_up[t] ? before[t].size : size;
            growing = true;
        }
        if (total_size(shape, changes) > AB_MAX_PARTITIONS) {
            memcpy(changes, before, topics * sizeof *changes);
            return;
        }
    }
}

static void grow_topics(const Config *config, const Setup *setup, double level,
                        TopicChange *changes)
{
    const Shape *shape = setup->shape;
    if (shape->per_consumer > 0) {
        return;
    }
    if (has_common_skew(shape) && shape_topic_count(shape) > 1 && !changes[0].rekeyed) {
        grow_topics_alike(config, setup, level, changes);
    } else {
        grow_each_topic(config, setup, level, changes);
    }
}

static double round_up_to_figures(double value)
{
    double unit = pow(10, floor(log10(value)) + 1 - THROUGHPUT_FIGURES);
    unit = value >= 100 ? fmax(unit, 1) : unit;
    return ceil(value / unit * (1 - 1e-12)) * unit;
}

/* The least throughput at which that rate is within the level, or 0 if none is. */
static double least_throughput(const Settings *settings, double present, double rate, double level)
{
    double low = present;
    double high = present * MAX_SPEED_UP;
    if (rate / settings_sustained(settings, high) > level) {
        return 0;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        if (rate / settings_sustained(settings, middle) > level) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return round_up_to_figures(high);
}

static bool is_bearable(const Config *config, const Setup *setup, double level,
                        const TopicChange *changes)
{
    g_autofree TopicStrain *strains = measure_changed(config, *setup, changes);
    bool bearable = true;
    for (int32_t t = 0; t < shape_topic_count(setup->shape); t++) {
        bearable &= load_is_within(strains[t].hottest_load, level);
    }
    return bearable;
}

/* Any topic may have the hottest partition, so faster code is needed for all or for none. Growth
 * cannot be undone, and is not added to it. */
static void grow_or_leave_to_code(const Config *config, const Setup *setup, double level,
                                  TopicChange *changes)
{
    if (topic_changes_fix(setup->shape, changes) == FIX_NONE) {
        grow_topics(config, setup, level, changes);
        if (!is_bearable(config, setup, level, changes)) {
            memset(changes, 0, shape_topic_count(setup->shape) * sizeof *changes);
        }
    }
}

bool topic_changes_propose(const Config *config, const Setup *setup, double level, double limit,
                           HotPartitionFix fix, TopicChange *changes)
{
    int32_t topics = shape_topic_count(setup->shape);
    if (fix == FIX_SPEED_UP && has_common_skew(setup->shape)) {
        grow_or_leave_to_code(config, setup, level, changes);
    } else {
        grow_topics(config, setup, level, changes);
    }
    g_autofree TopicStrain *strains = measure_changed(config, *setup, changes);
    for (int32_t t = 0; t < topics; t++) {
        bool too_busy = !load_is_within(strains[t].hottest_load, level);
        if (too_busy && fix == FIX_SPEED_UP) {
            changes[t].throughput =
                fmax(changes[t].throughput,
                     least_throughput(setup->settings, topic_throughput(config, setup->shape, t),
                                      strains[t].hottest_rate, level));
        }
        changes[t].rekeyed |= fix == FIX_REKEY && (too_busy || has_common_skew(setup->shape));
    }
    if (fix == FIX_REKEY) {
        grow_topics(config, setup, level, changes);
    }
    return is_bearable(config, setup, limit, changes);
}

int32_t topic_next_multiple(const Shape *shape, int32_t topic, int32_t size)
{
    int32_t old = shape_topic(shape, topic)->least;
    return (size + old - 1) / old * old;
}

double topic_keys_moved(int32_t old_size, int32_t new_size)
{
    return 1 - (double)common_divisor(old_size, new_size) / new_size;
}
