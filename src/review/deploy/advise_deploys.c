#include "review/deploy/advise_deploys.h"

#include <math.h>

#include "config/grid.h"
#include "io/words.h"
#include "results/timeline.h"
#include "review/common/advice_config.h"
#include "review/deploy/storm_verdict.h"
#include "sim/events/event_name.h"
#include "sweep/progress.h"
#include "sweep/traffic_record.h"

enum {
    MOMENTS_KEPT = 400,
    FEW_SIZES = 4,
};

/* Today's deployment, or else the config's first setup at the size that its timelines show. */
static Setup starting_point(const Search *search)
{
    const Config *config = search->config;
    Setup setup = search->base;
    setup.topic_size =
        config->topic_sizes->len > 0 ? g_array_index(config->topic_sizes, int32_t, 0) : 0;
    if (search->base.pods > 0) {
        return setup;
    }
    for (guint i = 0; i < config->consumers->len; i++) {
        setup.pods =
            (int32_t)timeline_better_size(setup.pods, g_array_index(config->consumers, int32_t, i));
    }
    setup.scale =
        config->traffic_scales->len > 0 ? g_array_index(config->traffic_scales, double, 0) : 1;
    return setup;
}

static void note_moment(const TraceEntry *entry, void *moments)
{
    g_array_append_vals(moments, (&(StormMoment){entry->time, entry->active, entry->lag}), 1);
}

/* Keeps each slice's mean of unread partitions, so that the area under the line is the pause. */
static void trace_run(const StormSearch *storm, const StormOption *option, GArray *slices)
{
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(StormMoment));
    Event event = levers_adapt(option->levers, &g_array_index(storm->events, Event, 0));
    trial_runner_run_once(storm->board.search->runner, &option->setup, &event,
                          storm_result(option, 0)->typical_seed,
                          &(Observer){.tracer = {note_moment, moments}});
    const StormMoment *all = (const StormMoment *)moments->data;
    double partitions = 0;
    for (guint i = 0; i < moments->len; i++) {
        partitions = fmax(partitions, all[i].unread);
    }
    double width = moments->len > 0 ? all[moments->len - 1].time / MOMENTS_KEPT : 0;
    for (guint slice = 0, i = 0; width > 0 && slice < MOMENTS_KEPT; slice++) {
        StormMoment mean = {.time = (slice + 1) * width};
        for (double at = slice * width; at < mean.time && i + 1 < moments->len;) {
            double until = fmin(all[i + 1].time, mean.time);
            mean.unread += (partitions - all[i].unread) * fmax(0, until - at) / width;
            mean.lag = all[i + 1].time > all[i].time
                           ? all[i].lag + (all[i + 1].lag - all[i].lag) * (until - all[i].time) /
                                              (all[i + 1].time - all[i].time)
                           : all[i].lag;
            at = fmax(at, until);
            i += all[i + 1].time <= mean.time;
        }
        g_array_append_val(slices, mean);
    }
}

static GArray *axis_of(const void *value, guint size)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, size), value, 1);
}

static void mended_free(void *data)
{
    MendedGroup *mended = data;
    if (mended) {
        g_array_unref(mended->config.settings);
        g_array_unref(mended->config.memberships);
        g_array_unref(mended->config.assignors);
        g_array_unref(mended->config.events);
        g_free(mended);
    }
}

static MendedGroup *mend_group(const StormSearch *storm)
{
    const StormOption *choice = storm->fix.results ? &storm->fix : &storm->today;
    const Setup *setup = &choice->setup;
    MendedGroup *mended = g_new(MendedGroup, 1);
    *mended = (MendedGroup){*storm->board.search->config, !storm->fix_ends_it};
    Config *config = &mended->config;
    config->settings = axis_of(setup->settings, sizeof *setup->settings);
    config->memberships = axis_of(&setup->is_static, sizeof setup->is_static);
    config->assignors = axis_of(setup->spec, sizeof *setup->spec);
    config->current = (Current){config->current.consumers, setup->spec->label, setup->is_static,
                                setup->settings->name};
    const GArray *events = config->events;
    config->events = g_array_new(FALSE, FALSE, sizeof(Event));
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (guint e = 0; e < events->len; e++) {
        Event event = levers_adapt(choice->levers, &g_array_index(events, Event, e));
        g_array_append_vals(config->events, &event, g_hash_table_add(names, (void *)event.name));
    }
    return mended;
}

static MendedGroup *advise_on_storm(Search *search, GPtrArray *advices)
{
    g_autoptr(StormSearch) storm = storm_search_run(search, starting_point(search));
    if (!storm) {
        return NULL;
    }
    DeployAdvice *advice = deploy_advices_add(advices, search->base.shape->name);
    MendedGroup *mended = mend_group(storm);
    storm_answer(storm, advice->answer);
    trace_run(storm, &storm->today, advice->before);
    if (storm->fix.results) {
        trace_run(storm, &storm->fix, advice->after);
        TrialRunner runner = *search->runner;
        runner.config = &mended->config;
        advice->config = advice_config_write(&runner, &storm->fix.setup, search->base.shape);
    }
    return mended;
}

static void add_cost(Search *search, const GArray *events, Setup setup, DeployAdvice *advice)
{
    if (!isnan(deploy_everyday_pause_s(advice, setup.spec->label, setup.is_static))) {
        return;
    }
    EverydayCost cost = {setup.spec->label, setup.is_static, 0};
    Levers levers = {.at[LEVER_STATIC] = setup.is_static && !search->base.is_static};
    for (guint e = 0; e < events->len; e++) {
        Event event = levers_adapt(levers, &g_array_index(events, Event, e));
        PauseResult result = pause_judge(search, &setup, &event);
        cost.pause_s += result.failed > 0 ? INFINITY : result.pause_s;
    }
    g_array_append_val(advice->costs, cost);
}

/* A sweep need not list the everyday events after each migration for them to be weighed. */
static void weigh_migrations(Search *search, DeployAdvice *advice)
{
    Setup today = starting_point(search);
    g_autoptr(GArray) events = everyday_events(search, &today);
    g_array_append_vals(events, event_named(EVENT_TYPES[EVENT_ROLLING_RESTART].name),
                        events->len == 0);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint e = 0; e < events->len; e++) {
        g_ptr_array_add(names, (void *)g_array_index(events, Event, e).name);
    }
    advice->everyday = words_list(names, names->len);
    advice->must_keep_joins = search->config->joins == JOINS_TRUE;
    add_cost(search, events, today, advice);
    for (guint e = 0; e < search->config->events->len; e++) {
        const Event *event = grid_event(search->config, e);
        Setup end = today;
        for (const Phase *phase = event->phases; phase < event->phases + event->phase_count;
             phase++) {
            end.is_static |= phase->to_static;
            end.spec = phase->list ? search_keep(search, &(AssignorSpec){.label = phase->list},
                                                 sizeof *end.spec)
                                   : end.spec;
        }
        add_cost(search, events, end, advice);
    }
}

static bool has_migrations(const Config *config)
{
    bool has = false;
    for (guint e = 0; e < config->events->len; e++) {
        has |= event_has(grid_event(config, e), EVENT_SWITCH);
    }
    return has;
}

/* A group whose size or topics are still to be chosen has no deploy of its own yet. */
static bool has_deployment(const Config *config, const Shape *shape)
{
    bool has_new_topic = false;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        has_new_topic |= shape_topic(shape, t)->is_new;
    }
    bool is_being_sized = config->current.consumers == 0 && config->consumers->len > FEW_SIZES &&
                          traffic_can_be_sized(config, shape);
    return config->settings->len > 0 && !config_replay(config) && !has_new_topic && !is_being_sized;
}

static void show_progress(void *progress)
{
    progress_tell(progress, "trying changes to the deploy", NAN);
}

DeployAdvices advise_deploys(const Config *config, const SweepOptions *options)
{
    DeployAdvices deploys = {deploy_advices_new(), g_ptr_array_new_with_free_func(mended_free)};
    g_ptr_array_set_size(deploys.mended, (int)config->shapes->len);
    Progress progress = progress_start();
    progress.in_logs = true;
    for (guint i = 0; i < config->shapes->len; i++) {
        const Config *group = config_group(config, i);
        const Shape *shape = config->shapes->pdata[i];
        if (!has_deployment(group, shape)) {
            continue;
        }
        g_autoptr(Search) search = search_new(group, shape, (JobRange){options, 0, options->jobs});
        search->runner->is_clocked = true;
        search->runner->on_trial = show_progress;
        search->runner->on_trial_data = &progress;
        if (has_migrations(group)) {
            weigh_migrations(search, deploy_advices_add(deploys.advices, shape->name));
        } else if (!(descriptor_of(search->base.spec->label)->traits & TRAIT_YARDSTICK)) {
            deploys.mended->pdata[i] = advise_on_storm(search, deploys.advices);
        }
    }
    progress_erase(&progress);
    return deploys;
}

void deploy_advices_clear(DeployAdvices *deploys)
{
    g_ptr_array_unref(deploys->advices);
    g_ptr_array_unref(deploys->mended);
}
