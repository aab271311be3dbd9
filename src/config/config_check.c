/* The checks that span several of a config's keys: the clock, the limits and the replay. */
#include "config/config_parts.h"
#include "config/grid.h"
#include "config/shapes/shape_traffic.h"
#include "io/words.h"

enum {
    MAX_SUBSCRIBED_TOPICS = 100000000, /* Distinct subscriptions times topics. */
    MAX_RATES_REPLAYED = 50000000,
};

/* `from` is the list that an earlier phase switched to, or NULL. */
static bool check_switch(const Config *config, const char *from, const char *list,
                         const Node *place, GError **error)
{
    for (guint i = 0; i < config->assignors->len; i++) {
        const char *label = from ? from : g_array_index(config->assignors, AssignorSpec, i).label;
        if (descriptor_of(label)->protocol == AB_KIP848 &&
            descriptor_of(list)->protocol != AB_KIP848) {
            return node_fail(place, error,
                             "a switch from %s to %s would take the group from KIP-848 back to the "
                             "classic protocol, which "
                             "the clock does not model; list only classic assignors",
                             label, list);
        }
    }
    return true;
}

static bool check_clocked_event(const Config *config, const Event *event, const Node *place,
                                GString *switched_to, GError **error)
{
    const char *latest = NULL;
    for (const Phase *phase = event->phases; phase < event->phases + event->phase_count; phase++) {
        if ((event_needs_clock(phase->kind) || phase->during) && config->settings->len == 0) {
            return node_fail(place, error,
                             "%s needs the clock; turn it on with \"settings: default\" in "
                             "the config, or with explain's --settings",
                             phase->during ? "\"during\"" : EVENT_TYPES[phase->kind].name);
        }
        if (phase->list) {
            if (!check_switch(config, latest, phase->list, place, error)) {
                return false;
            }
            latest = phase->list;
            g_string_append_printf(switched_to, STRATEGY_SEPARATOR "%s", phase->list);
        }
    }
    return true;
}

/* Checks what the clock asks of the rest of a config, and refuses events that need a clock which is
 * not there. It also tells each assignor what the events switch it to. */
static bool check_clock(Config *config, const Node *root, GError **error)
{
    for (guint s = 0; config->settings->len > 0 && s < config->shapes->len; s++) {
        const Shape *shape = config->shapes->pdata[s];
        if (shape->has_traffic && !config_has_throughput(config, shape)) {
            return node_fail(node_nearest(root, "settings"), error,
                             "to time the batches of %s, the clock needs the records a second that "
                             "one member can process; add a line such as \"throughput: 800\"",
                             shape->name);
        }
    }
    g_autoptr(GString) switched_to = g_string_new(NULL);
    for (guint e = 0; e < config->events->len; e++) {
        if (!check_clocked_event(config, grid_event(config, e), node_nearest(root, "events"),
                                 switched_to, error)) {
            return false;
        }
    }
    for (guint i = 0; i < config->assignors->len; i++) {
        g_array_index(config->assignors, AssignorSpec, i).later = g_intern_string(switched_to->str);
    }
    return true;
}

static int32_t largest(const GArray *counts)
{
    int32_t most = 0;
    for (guint i = 0; i < counts->len; i++) {
        most = MAX(most, g_array_index(counts, int32_t, i));
    }
    return most;
}

static bool check_largest_group(const Scenario *scenario, const Event *event, const Node *root,
                                GError **error)
{
    const Shape *shape = scenario->shape;
    Reach reach = event_reach(event, scenario);
    int64_t topics = shape_topic_count(shape) + reach.added_topics;
    const Node *shape_node = node_nearest(node_nearest(root, "shapes"), shape->name);
    const struct {
        double needed;
        int limit;
        const char *what;
        const Node *place;
    } checks[] = {
        {(double)reach.most_workers * scenario->concurrency, AB_MAX_MEMBERS, "members",
         node_nearest(root, "consumers")},
        {(double)topics, AB_MAX_TOPICS, "topics", shape_node},
        {(double)(scenario_most_partitions(scenario) + reach.added_partitions), AB_MAX_PARTITIONS,
         "partitions", shape_node},
        {(double)shape_subscription_count(shape, reach.roles) * (double)topics,
         MAX_SUBSCRIBED_TOPICS, "pairs of a subscription and a topic", shape_node},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        if (checks[i].needed > checks[i].limit) {
            return node_fail(checks[i].place, error,
                             "with %d consumers, %s on %s reaches %.0f %s; the limit is %d",
                             scenario->consumers, event->name, shape->name, checks[i].needed,
                             checks[i].what, checks[i].limit);
        }
    }
    return true;
}

/* Checks the size of the whole sweep, before anything of that size is allocated. */
static bool check_limits(const Config *config, const Node *root, GError **error)
{
    double runs = config_family_count(config) * config->events->len * (double)config->seed_count;
    if (runs > MAX_RUNS) {
        return node_fail(node_nearest(root, "seeds"), error,
                         "the sweep has %.0f runs; the limit is %d", runs, MAX_RUNS);
    }
    double steps = 0;
    for (guint e = 0; e < config->events->len; e++) {
        steps += runs / config->events->len * (double)event_step_rows(grid_event(config, e));
    }
    if (steps > MAX_RUNS) {
        return node_fail(node_nearest(root, "events"), error,
                         "churn.csv would have %.0f rows; the limit is %d", steps, MAX_RUNS);
    }
    Scenario scenario = {.topic_size = largest(config->topic_sizes),
                         .consumers = largest(config->consumers)};
    for (guint s = 0; s < config->shapes->len; s++) {
        scenario.shape = config->shapes->pdata[s];
        scenario.concurrency = shape_worker_size(scenario.shape, config->concurrency);
        for (guint e = 0; e < config->events->len; e++) {
            if (!check_largest_group(&scenario, &g_array_index(config->events, Event, e), root,
                                     error)) {
                return false;
            }
        }
    }
    return true;
}

static bool check_replay_stands_alone(const Event *event, const Node *place, GError **error)
{
    bool is_sound = event_is_replay(event) &&
                    event->phase_count == (event_incident(event) ? 3 : 2) &&
                    event->phases[event->phase_count - 2].kind != EVENT_REPLAY;
    return is_sound || !event_has(event, EVENT_REPLAY) ||
           node_fail(place, error,
                     "replay stands alone, or follows staggered-start; one event may happen in "
                     "it, as in \"rollout at 15:00 during replay\"");
}

static bool check_replayed_shape(const Config *config, const Shape *shape, const Node *place,
                                 GError **error)
{
    const RateSeries *series = shape_over_time(shape);
    if (!series) {
        return node_fail(place, error,
                         "replay needs traffic over time: a file with a time column, or a curve "
                         "such as traffic: {peak: 9000, trough: 1500}");
    }
    Scenario scenario = {.shape = shape,
                         .consumers = largest(config->consumers),
                         .topic_size = largest(config->topic_sizes)};
    if (scenario_most_partitions(&scenario) * series->moments > MAX_RATES_REPLAYED) {
        return node_fail(place, error,
                         "a replay may have %d rates, which is its moments times its partitions",
                         MAX_RATES_REPLAYED);
    }
    return shape->per_consumer == 0 ||
           node_fail(place, error, "replay needs topics whose size does not follow the consumers");
}

static bool check_scaler(const Config *config, const ScalerPolicy *policy, const Shape *shape,
                         const Node *place, GError **error)
{
    if (policy->max * shape_worker_size(shape, config->concurrency) > AB_MAX_MEMBERS) {
        return node_fail(place, error, "maxReplicaCount would take %s beyond %d members",
                         shape->name, AB_MAX_MEMBERS);
    }
    for (int t = 0; t < policy->trigger_count; t++) {
        g_auto(GStrv) names = trigger_topics(&policy->triggers[t]);
        for (char **name = names; *name; name++) {
            int32_t position = 0;
            if (!config_find_topic(place, shape, *name, &position, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool check_replay(const Config *config, const Node *root, GError **error)
{
    bool sound = true;
    for (guint e = 0; sound && e < config->events->len; e++) {
        sound =
            check_replay_stands_alone(grid_event(config, e), node_nearest(root, "events"), error);
    }
    for (guint s = 0; sound && config_replay(config) && s < config->shapes->len; s++) {
        const Shape *shape = config->shapes->pdata[s];
        sound = check_replayed_shape(
            config, shape, node_nearest(node_nearest(root, "shapes"), shape->name), error);
        for (guint i = 0; sound && i < config->settings->len; i++) {
            sound = check_scaler(config, &g_array_index(config->settings, Settings, i).scaler,
                                 shape, node_nearest(root, "settings"), error);
        }
    }
    return sound;
}

bool config_check(Config *config, const Node *root, GError **error)
{
    return check_clock(config, root, error) && check_limits(config, root, error) &&
           check_replay(config, root, error);
}

/* What the shapes give the other keys to act on. */
typedef struct {
    bool load; /* Traffic and throughput. */
    bool racks;
    bool record_bytes;
    bool retention;
} Given;

static Given survey_shapes(const Config *config)
{
    Given given = {0};
    for (guint s = 0; s < config->shapes->len; s++) {
        const Shape *shape = config->shapes->pdata[s];
        given.load |= shape->has_traffic && config_has_throughput(config, shape);
        given.racks |= shape->rack_count > 0;
        for (int32_t t = 0; t < shape_topic_count(shape); t++) {
            given.record_bytes |= shape_topic(shape, t)->record_bytes > 0;
            given.retention |= shape_topic(shape, t)->retention_h > 0;
        }
    }
    return given;
}

static bool changes_assignor(const Config *config)
{
    bool changes = false;
    for (guint e = 0; e < config->events->len; e++) {
        changes |= event_changes_assignor(grid_event(config, e));
    }
    return changes;
}

bool config_check_goals(Config *config, const Node *root, GError **error)
{
    Given given = survey_shapes(config);
    const char *no_advice = !given.load             ? "it needs a shape with traffic and throughput"
                            : config_replay(config) ? "a config with replay gets no capacity advice"
                            : changes_assignor(config)
                                ? "a config with a switch gets no capacity advice"
                                : NULL;
    if (config->p99_target > 0 && no_advice) {
        return node_fail(node_nearest(root, "p99_target_s"), error, "this cannot be judged: %s",
                         no_advice);
    }
    const struct {
        const char *key;
        bool is_given;
        const char *why_idle;
    } keys[] = {
        {"target_utilisation", node_get(root, "target_utilisation"), no_advice},
        {"cost_cv", node_get(root, "cost_cv"), given.load ? NULL : no_advice},
        {"prices", node_get(root, "prices"), config_replay(config) ? NULL : no_advice},
        {"delay_target_s", config->delay_target > 0,
         !given.load ? no_advice
         : config->settings->len == 0
             ? "only the clock can judge it, and that cannot run this config"
             : NULL},
        {"prices.cross_zone_gb", config->prices.cross_zone_gb > 0,
         given.racks && given.record_bytes ? NULL : "it needs a shape with racks and record_bytes"},
        {"record_bytes", given.record_bytes, given.racks ? NULL : "it needs racks"},
        {"retention_h", given.retention,
         no_advice || config->settings->len > 0 ? no_advice
                                                : "it needs an event such as outage:7200"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i].is_given && keys[i].why_idle) {
            words_add(config->idle_keys, "%s has no effect: %s", keys[i].key, keys[i].why_idle);
        }
    }
    return true;
}
