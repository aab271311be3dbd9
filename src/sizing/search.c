#include "sizing/search.h"

#include <math.h>
#include <string.h>

#include "config/grid.h"
#include "protocol/client_choice.h"
#include "sim/events/event_name.h"
#include "sim/workload/queueing.h"
#include "sweep/traffic_record.h"

enum {
    TRIALS_IN_ALLOWANCE = 8, /* At the least. */
    SCALE_HALVINGS = 9,
    EVERY_COUNT_UP_TO = 64, /* Beyond it the counts are tried in strides, and then between two. */
};

/* A few seconds of work. A larger sweep allows its search more. */
static const double LEAST_ALLOWANCE = 4e8;
static const double SLOWNESS_OF_A_PROGRAM = 10;

void *search_keep(Search *search, const void *value, size_t size)
{
    void *copy = g_memdup2(value, size);
    g_ptr_array_add(search->storage, copy);
    return copy;
}

bool same_group_protocol(const char *label, const char *other)
{
    return (descriptor_of(label)->protocol == AB_KIP848) ==
           (descriptor_of(other)->protocol == AB_KIP848);
}

int switch_reluctance(const char *in_use, const char *label)
{
    bool stops_all = descriptor_of(label)->protocol == AB_EAGER;
    return label == in_use ? 0 : 1 + stops_all + 2 * !same_group_protocol(label, in_use);
}

bool is_plug_in(const char *label)
{
    const BuiltIn *namesake = descriptor_of(label)->strategies[0]->namesake;
    return namesake && namesake->plug_in_class;
}

static Setup find_base(const Config *config, const Shape *shape)
{
    const Current *current = &config->current;
    const Settings *sets = (const Settings *)config->settings->data;
    Setup base = {.shape = shape,
                  .settings = config->settings->len > 0 ? sets : NULL,
                  .spec = &g_array_index(config->assignors, AssignorSpec, 0),
                  .is_static = g_array_index(config->memberships, bool, 0),
                  .pods = current->consumers,
                  .scale = 1};
    if (current->consumers == 0) {
        return base;
    }
    base.is_static = current->is_static;
    for (guint i = 0; i < config->settings->len; i++) {
        base.settings = sets[i].name == current->settings ? &sets[i] : base.settings;
    }
    for (guint i = 0; i < config->assignors->len; i++) {
        const AssignorSpec *spec = &g_array_index(config->assignors, AssignorSpec, i);
        base.spec = spec->label == current->assignor ? spec : base.spec;
    }
    return base;
}

/* On the clock, settings under which a full poll is too slow are only ever advised once mended. */
static const Settings *mend_settings(Search *search, const Settings *settings)
{
    if (!settings || !traffic_can_be_sized(search->config, search->base.shape) ||
        !client_has_option(search->client, "max.poll.records") ||
        full_poll_fits(search->config, search->base.shape, settings)) {
        return settings;
    }
    Settings fitted = settings_with_fitting_poll(search->config, search->base.shape, settings);
    return search_keep(search, &fitted, sizeof fitted);
}

static bool can_deploy(const Search *search, const AssignorSpec *spec)
{
    const Descriptor *descriptor = descriptor_of(spec->label);
    g_autofree char *selection = client_selection(search->client, descriptor);
    bool users_own =
        descriptor->program && (!descriptor->client || descriptor->client == search->client);
    bool in_use = search->base.pods > 0 && spec == search->base.spec;
    if (!in_use && is_plug_in(spec->label) && search->base.pods > 0 &&
        !same_group_protocol(spec->label, search->base.spec->label)) {
        return false;
    }
    return in_use || search->config->is_streams ||
           ((selection || users_own) && !(descriptor->traits & TRAIT_YARDSTICK));
}

/* A config may name its client only by the program of its assignor, as in sarama/range. */
static const Client *find_client(const Config *config, const Setup *base)
{
    const Descriptor *descriptor = descriptor_of(base->spec->label);
    bool named_by_program = config->client == JAVA_CLIENT && descriptor->program;
    return named_by_program && descriptor->client ? descriptor->client : config->client;
}

bool search_needs_redeploy(const Search *search, const Setup *setup)
{
    const Setup *today = &search->base;
    return today->pods > 0 && (setup->spec != today->spec || setup->is_static != today->is_static ||
                               (setup->settings && setup->settings->name != today->settings->name));
}

/* Today's comes first, since what it needs bounds the search for the others. */
static void list_candidates(Search *search)
{
    const Config *config = search->config;
    Setup setup = search->base;
    for (guint s = 0; s < MAX(1, config->settings->len); s++) {
        setup.settings = mend_settings(
            search, setup.settings ? &g_array_index(config->settings, Settings, s) : NULL);
        for (guint m = 0; m < config->memberships->len; m++) {
            setup.is_static = g_array_index(config->memberships, bool, m);
            for (guint a = 0; a < config->assignors->len; a++) {
                setup.spec = &g_array_index(config->assignors, AssignorSpec, a);
                bool is_today = setup.pods > 0 && !search_needs_redeploy(search, &setup);
                g_array_insert_vals(search->candidates, is_today ? 0 : search->candidates->len,
                                    &setup, can_deploy(search, setup.spec));
            }
        }
    }
}

static Search *start_search(const Config *config, const Shape *shape, const GArray *events,
                            JobRange jobs)
{
    Search *search = g_new(Search, 1);
    *search = (Search){.config = config,
                       .base = find_base(config, shape),
                       .candidates = g_array_new(FALSE, FALSE, sizeof(Setup)),
                       .shapes = g_ptr_array_new_with_free_func((GDestroyNotify)shape_free),
                       .storage = g_ptr_array_new_with_free_func(g_free)};
    search->client = find_client(config, &search->base);
    search->default_settings = settings_of_client(search->client, "");
    if (!search->base.settings && !config->is_streams) {
        const Settings *mended = mend_settings(search, &search->default_settings);
        search->mended_defaults = mended != &search->default_settings ? mended : NULL;
    }
    Setup largest = search->base;
    for (guint i = 0; i < config->consumers->len; i++) {
        largest.pods = MAX(largest.pods, g_array_index(config->consumers, int32_t, i));
    }
    search->most_swept = largest.pods;
    search->runner = trial_runner_new(config, events, &largest, jobs);
    list_candidates(search);
    return search;
}

Search *search_with_events(const Search *search, const GArray *events)
{
    Search *other = start_search(search->config, search->base.shape, events, search->runner->jobs);
    other->allowance = search->allowance;
    other->runner->goal = search->runner->goal;
    return other;
}

static double least_allowance(const Config *config)
{
    for (guint i = 0; i < config->assignors->len; i++) {
        const char *label = g_array_index(config->assignors, AssignorSpec, i).label;
        if (!descriptor_of(label)->strategies[0]->built_in) {
            return LEAST_ALLOWANCE / SLOWNESS_OF_A_PROGRAM;
        }
    }
    return LEAST_ALLOWANCE;
}

static Search *give_allowance(Search *search)
{
    const Config *config = search->config;
    Setup largest = search->base;
    largest.pods = search->most_swept;
    double trial =
        trial_runner_seed_cost(search->runner, &largest) * (double)search->runner->seed_count;
    search->allowance =
        fmax(least_allowance(config),
             trial * search->candidates->len * (config->consumers->len + TRIALS_IN_ALLOWANCE));
    return search;
}

Search *search_new(const Config *config, const Shape *shape, JobRange jobs)
{
    return give_allowance(start_search(config, shape, config->events, jobs));
}

Search *search_at_rest(const Config *config, const Shape *shape, JobRange jobs, double load)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    g_array_append_vals(events, event_named("start"), 1);
    Search *search = give_allowance(start_search(config, shape, events, jobs));
    search->runner->goal = (Goal){.load = load};
    search->runner->is_at_rest = true;
    return search;
}

void search_free(Search *search)
{
    trial_runner_free(search->runner);
    g_array_unref(search->candidates);
    g_ptr_array_unref(search->shapes);
    g_ptr_array_unref(search->storage);
    g_free(search);
}

Setup search_change_topics(Search *search, Setup setup, const TopicChange *changes)
{
    const Shape *original = search->base.shape;
    Shape *shape = topic_changes_apply(original, changes);
    g_ptr_array_add(search->shapes, shape);
    setup.shape = shape;
    setup.changes = search_keep(search, changes, shape_topic_count(shape) * sizeof *changes);
    return setup;
}

bool search_may_break_join(const Search *search, const Setup *setup)
{
    const Shape *shape = search->base.shape;
    g_autofree TopicChange *changes =
        g_memdup2(setup->changes, shape_topic_count(shape) * sizeof(TopicChange));
    for (int32_t t = 0; changes && t < shape_topic_count(shape); t++) {
        changes[t].size = shape_topic(shape, t)->is_new ? 0 : changes[t].size;
    }
    return changes && search->config->joins == JOINS_UNSAID &&
           topic_changes_keep_sizes_equal(shape, changes);
}

static int32_t threads_for(const Shape *shape, const GArray *topics, int32_t pods)
{
    int32_t largest = 1;
    for (guint i = 0; i < (topics ? topics->len : (guint)shape_topic_count(shape)); i++) {
        int32_t topic = topics ? g_array_index(topics, int32_t, i) : (int32_t)i;
        largest = MAX(largest, shape_topic(shape, topic)->most);
    }
    return (largest + pods - 1) / pods;
}

Setup search_trim_threads(Search *search, Setup setup)
{
    Shape *shape = shape_copy(setup.shape);
    g_ptr_array_add(search->shapes, shape);
    for (guint s = 0; shape->subscriptions == SUBSCRIBE_LISTENERS && s < shape->shares->len; s++) {
        Share *listener = &g_array_index(shape->shares, Share, s);
        listener->weight = fmin(listener->weight, threads_for(shape, listener->topics, setup.pods));
    }
    setup.shape = shape;
    setup.concurrency = MIN(search->config->concurrency, threads_for(shape, NULL, setup.pods));
    return setup;
}

/* Whether a config could have it. */
static bool within_limits(const Search *search, const Setup *setup)
{
    Scenario scenario = setup_scenario(search->config, setup);
    const GArray *events = search->runner->events;
    bool within = true;
    for (guint e = 0; e < events->len; e++) {
        Reach reach = event_reach(&g_array_index(events, Event, e), &scenario);
        within &= reach.most_workers * scenario.concurrency <= AB_MAX_MEMBERS &&
                  scenario_most_partitions(&scenario) + reach.added_partitions <= AB_MAX_PARTITIONS;
    }
    return within;
}

void search_renew_allowance(Search *search)
{
    search->deadline = search->runner->spent + search->allowance;
}

bool search_can_afford(const Search *search, const Setup *setup)
{
    double cost =
        trial_runner_seed_cost(search->runner, setup) * (double)search->runner->seed_count;
    return within_limits(search, setup) && cost * TRIALS_IN_ALLOWANCE <= search->allowance;
}

bool search_is_spent(Search *search)
{
    bool over = search->runner->spent > search->deadline;
    search->cut_short |= over;
    return over;
}

static double load_allowed_at(const Search *search, double throughput)
{
    Goal goal = search->runner->goal;
    const Settings *settings = search->base.settings;
    if (goal.p99_s == 0 || throughput == 0) {
        return goal.load;
    }
    return fmin(goal.load,
                queue_load_for_p99(1 / throughput, search->config->cost_cv,
                                   settings ? settings_batch_overhead(settings) : 0, goal.p99_s));
}

double search_allowed_load(const Search *search)
{
    const Shape *shape = search->base.shape;
    return load_allowed_at(
        search, topic_throughput(search->config, shape, slowest_topic(search->config, shape)));
}

/* In members that do not slow each other. */
static double total_load(const Search *search, Setup setup)
{
    setup.pods = search->most_swept;
    g_autofree TopicStrain *strains = topic_strains_measure(search->config, &setup);
    double load = 0;
    for (int32_t t = 0; t < shape_topic_count(setup.shape); t++) {
        load += strains[t].load;
    }
    Scenario scenario = setup_scenario(search->config, &setup);
    return load * scenario_efficiency(&scenario, (int64_t)setup.pods * scenario.concurrency);
}

double search_useful_pods(const Search *search)
{
    const Shape *shape = search->base.shape;
    int32_t members = setup_scenario(search->config, &search->base).concurrency;
    return shape->measurements
               ? fmax(search->base.pods, ceil(scaling_useful_members(shape->scaling) / members))
               : INFINITY;
}

bool search_is_past_ceiling(const Search *search, double scale)
{
    Setup setup = search->base;
    setup.scale = scale;
    ScalingCurve curve = setup.shape->scaling;
    double members = scaling_useful_members(curve);
    return setup.shape->measurements && isfinite(members) &&
           !load_is_within(total_load(search, setup) / members / scaling_efficiency(curve, members),
                           search->runner->goal.load);
}

int32_t search_pods_if_even(const Search *search, Setup setup)
{
    double fastest = 0;
    for (int32_t t = 0; t < shape_topic_count(setup.shape); t++) {
        fastest = fmax(fastest, topic_throughput(search->config, setup.shape, t));
    }
    int32_t members = setup_scenario(search->config, &setup).concurrency;
    double alone =
        total_load(search, setup) / members / load_allowed_at(search, fastest) * (1 - 1e-9);
    double most = fmin(search_useful_pods(search), AB_MAX_MEMBERS);
    int32_t pods = (int32_t)fmin(fmax(ceil(alone), 1), most);
    while (pods < most &&
           pods * scaling_efficiency(setup.shape->scaling, (double)pods * members) < alone) {
        pods++;
    }
    return pods;
}

/* Load grows in step with traffic, but a p99 does not, so its limit is found by halving. */
double search_most_scale(Search *search, Setup setup, const LoadResult *tried)
{
    Goal goal = search->runner->goal;
    double fails = setup.scale * fmin(goal.load / tried->load, 1 / tried->peak);
    double holds = tried->holds ? setup.scale : 0;
    if (goal.p99_s == 0 || !isfinite(fails)) {
        return fails;
    }
    setup.scale = fails;
    for (int i = 0; i < SCALE_HALVINGS && holds < fails; i++, setup.scale = (holds + fails) / 2) {
        *(trial_run_and_confirm(search->runner, &setup, UNTIL_IT_FAILS).result.holds ? &holds
                                                                                     : &fails) =
            setup.scale;
    }
    return holds;
}

double search_least_load(const Search *search, Setup setup)
{
    /* Members that slow each other are at their fastest alone. */
    setup.pods = setup.shape->measurements ? 1 : search->most_swept;
    g_autofree TopicStrain *strains = topic_strains_measure(search->config, &setup);
    double load = 0;
    for (int32_t t = 0; t < shape_topic_count(setup.shape); t++) {
        load = fmax(load, strains[t].hottest_load);
    }
    return load;
}

/* Twice a pod for each partition allows for events that take half of the pods away. */
static int32_t most_pods_worth_trying(const Search *search, const Setup *setup)
{
    Scenario scenario = setup_scenario(search->config, setup);
    double useful = setup->shape->per_consumer > 0
                        ? INFINITY
                        : 2.0 * (double)scenario_most_partitions(&scenario) + 2;
    return (int32_t)fmin(
        search_useful_pods(search),
        fmax(search->most_swept, fmin(useful, 4.0 * setup->pods + EVERY_COUNT_UP_TO)));
}

/* Where all subscribe alike and members already stand idle at rest, more would only join them. */
static bool more_pods_are_futile(const Search *search, const Setup *setup, const Trial *trial)
{
    bool overloaded_at_rest =
        isfinite(trial->result.at_rest) &&
        (trial->misses_p99 || !load_is_within(trial->result.at_rest, search->runner->goal.load));
    bool saturated = setup->shape->subscriptions == SUBSCRIBE_SAME && trial->idle_members >= 1 &&
                     trial->members <= setup->pods * search->config->concurrency;
    return status_is_malfunction(trial->failure) || (saturated && overloaded_at_rest);
}

/* A count that holds between two that fail is an accident of how the partitions divide. */
static bool is_dependable(Search *search, const Setup *setup)
{
    Setup larger = *setup;
    larger.pods++;
    bool is_today = setup->pods == search->base.pods && !search_needs_redeploy(search, setup) &&
                    !setup->changes;
    /* A group that is thinned out so that its members slow each other less gains nothing from one
     * more. */
    bool is_thinned = setup->shape->measurements && setup->pods < search->base.pods;
    return (is_today || is_thinned || search->is_for_stopgap ||
            larger.pods > search_useful_pods(search) || !within_limits(search, &larger) ||
            trial_run(search->runner, &larger, SEEDS_CHOOSING, UNTIL_IT_FAILS).result.holds) &&
           trial_run(search->runner, setup, SEEDS_CONFIRMING, UNTIL_IT_FAILS).result.holds;
}

bool search_is_vetoed(const Search *search, const Setup *setup)
{
    return search->veto.rejects && search->veto.rejects(setup, search->veto.data);
}

/* The first dependable count from the setup's own up to `most`, or 0. */
static int32_t scan(Search *search, Setup setup, int32_t most, bool strides)
{
    while (setup.pods <= most && within_limits(search, &setup) && !search_is_spent(search)) {
        Trial trial = trial_run(search->runner, &setup, SEEDS_CHOOSING, UNTIL_IT_FAILS);
        if (trial.result.holds && !search_is_vetoed(search, &setup) &&
            is_dependable(search, &setup)) {
            return setup.pods;
        }
        if (more_pods_are_futile(search, &setup, &trial)) {
            break;
        }
        setup.pods += strides ? 1 + setup.pods / EVERY_COUNT_UP_TO : 1;
    }
    return 0;
}

Option search_count_up(Search *search, Setup setup, double limit)
{
    int32_t first = setup.pods;
    int32_t most = (int32_t)fmin(limit, most_pods_worth_trying(search, &setup));
    int32_t found = scan(search, setup, most, true);
    if (found == 0) {
        return (Option){.effort = INFINITY};
    }
    setup.pods = MAX(first, found - found / EVERY_COUNT_UP_TO);
    int32_t fewer = scan(search, setup, found - 1, false);
    setup.pods = fewer > 0 ? fewer : found;
    return (Option){setup, trial_run_and_confirm(search->runner, &setup, IN_FULL), setup.pods};
}

Option search_fewest_pods(Search *search, Setup setup, double limit)
{
    search_renew_allowance(search);
    setup.pods = MAX(setup.pods, search_pods_if_even(search, setup));
    return search_count_up(search, setup, limit);
}
