#include "review/autoscaling/autoscaling.h"

#include <math.h>

#include "config/settings/scaler_write.h"
#include "io/words.h"
#include "review/autoscaling/policy_findings.h"
#include "review/autoscaling/policy_verdict.h"
#include "review/common/advice_config.h"
#include "sim/events/event_name.h"

enum {
    MAX_ANSWERS = 12,
};

static GArray *log_day(const ReplayCase *replay, const PolicyOption *option)
{
    g_autofree DayLog *log = g_new(DayLog, 1);
    policy_log_day(replay, option, log);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(DaySlice)), log->slices,
                               DAY_SLICES);
}

static PolicyFigures figures_of(const ReplayCase *replay, const PolicyOption *option,
                                const ReplayResult *result)
{
    g_autofree char *policy = policy_describe(option);
    return (PolicyFigures){.policy = g_intern_string(policy),
                           .scaled = option->policy.enabled,
                           .meets_target = option->whole.holds,
                           .flaps = policy_flaps(replay, result),
                           .is_fragile = option->is_fragile,
                           .seeds = result->seeds,
                           .pod_hours = replay->setup.settings->decisive ? NAN : result->pod_hours,
                           .worst_delay_s = result->delay,
                           .over_target_s = result->seconds_over,
                           .scalings = result->scalings,
                           .rebalances = result->rebalances,
                           .day_pod_hours = option->day.seeds > 0 ? option->day.pod_hours : NAN,
                           .day_delay_s = option->day.seeds > 0 ? option->day.delay : NAN};
}

static void list_policies(const ReplayCase *replay, const PolicySearch *search,
                          PolicyAdvice *advice)
{
    const PolicyOption *const options[] = {&search->today, search->scaled, search->fixed};
    const char *const names[] = {"today", "best scaler", "best fixed count"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (options[i]) {
            PolicyFigures figures = figures_of(replay, options[i], &options[i]->whole);
            figures.name = g_intern_static_string(names[i]);
            figures.advised = options[i] == search->choice;
            figures.day = i == 0 || figures.advised ? log_day(replay, options[i]) : NULL;
            g_array_append_val(advice->contenders, figures);
        }
    }
    for (guint i = 0; i < search->tried->len; i++) {
        const PolicyOption *option = search->tried->pdata[i];
        if (option->day.seeds > 0) {
            PolicyFigures figures = figures_of(&search->day, option, &option->day);
            g_array_append_val(advice->tried, figures);
        }
    }
}

/* NULL for a stress whose figures are given in another way. */
static char *name_stress(const Stress *stress, const char **kind)
{
    switch (stress->kind) {
    case STRESS_BUSIER_DAY:
        *kind = "busier-day";
        return g_strdup_printf("a day %s busier", amount_percent(stress->size - 1).text);
    case STRESS_BURST:
        *kind = "burst";
        return g_strdup_printf("a burst from %s to %s records/s",
                               amount_plain(round_to_two_figures(stress->before)).text,
                               amount_plain(round_to_two_figures(stress->size)).text);
    case STRESS_OUTAGE:
        *kind = "outage";
        return g_strdup_printf("an outage of %s at the peak", amount_duration(stress->size).text);
    case STRESS_INCIDENT:
        *kind = "incident";
        return g_strdup(stress->brief.event.name);
    default:
        return NULL;
    }
}

static StressOutcome outcome_of(const ReplayResult *result)
{
    return (StressOutcome){result->holds, result->delay, result->seconds_over};
}

static void list_stresses(const PolicySearch *search, PolicyAdvice *advice)
{
    for (guint s = 0; s < search->stresses->len; s++) {
        const Stress *stress = search->stresses->pdata[s];
        StressFigures figures = {.today = outcome_of(&stress->today),
                                 .advised = outcome_of(&stress->today)};
        g_autofree char *name = name_stress(stress, &figures.kind);
        if (name && policy_search_changes(search)) {
            figures.advised = outcome_of(&g_array_index(search->choice_results, ReplayResult, s));
        }
        if (name) {
            figures.name = g_intern_string(name);
            g_array_append_val(advice->stresses, figures);
        }
        advice->today_headroom = search->today_headroom;
        advice->advised_headroom = search->choice_headroom;
    }
}

/* A cron trigger makes the date and the zone of the traffic matter. */
static void assume_calendar(const ReplayCase *replay, const Trigger *cron, GPtrArray *assumptions)
{
    const RateSeries *series = shape_over_time(replay->setup.shape);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(
        (gint64)CLAMP(rate_series_unix_start(series, cron->zone), 0, 1e11));
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, cron->zone);
    g_autofree char *start =
        g_date_time_format(local, series->has_date ? "%A %F at %R" : "a %A at %R");
    words_add(assumptions, "For cron, the traffic begins on %s in %s%s.", start,
              g_time_zone_get_identifier(cron->zone),
              isnan(series->utc_offset) ? ", since it names no zone" : "");
}

static void assume_scaler(const ReplayCase *replay, GPtrArray *assumptions)
{
    const ScalerPolicy *policy = &replay->setup.settings->scaler;
    bool uses_prometheus = false;
    for (int t = 0; t < policy->trigger_count; t++) {
        uses_prometheus |= g_str_equal(policy->triggers[t].type, "prometheus");
    }
    if (policy->name) {
        words_add(assumptions, "Today's scaler is the ScaledObject %s.", policy->name);
    }
    if (scaler_find_trigger(policy, TRIGGER_CRON)) {
        assume_calendar(replay, scaler_find_trigger(policy, TRIGGER_CRON), assumptions);
    }
    if (uses_prometheus) {
        words_add(assumptions,
                  "Prometheus is asked about this group, and its figures are not stale.");
    }
    if (scaler_find_trigger(policy, TRIGGER_CPU)) {
        words_add(assumptions, "A pod at its full throughput uses all the CPU that it requests.");
    }
}

static void assume_method(const ReplayCase *replay, const PolicySearch *search,
                          GPtrArray *assumptions)
{
    int seeds = (search->choice ? search->choice : &search->today)->whole.seeds;
    if (seeds < SEEDS_TO_JUDGE) {
        words_add(assumptions, "The wait is the longest in %s of all the traffic.",
                  amount_of(seeds, "replay").text);
    } else {
        words_add(assumptions, "The wait holds in at least %zu of %d fresh replays.",
                  seeds - seeds_that_may_miss(seeds), seeds);
    }
    if (search->stresses->len > 0 && replay_case_hours(&search->day) < replay_case_hours(replay)) {
        words_add(assumptions, "Policies were chosen on the busiest day, and then judged on all.");
    }
}

static void list_assumptions(const ReplayCase *replay, const PolicySearch *search,
                             GPtrArray *assumptions)
{
    Scenario scenario = replay_case_scenario(replay);
    const Settings *settings = scenario.settings;
    words_add(assumptions, "The group uses %s, with %s in each pod, and starts with %s.",
              replay->setup.spec->label,
              amount_of(scenario.concurrency, scenario.is_static ? "static member" : "member").text,
              amount_of(scenario.consumers, "pod").text);
    words_add(assumptions,
              "A new pod joins after %s (restart_s), and there is always a node for it.",
              amount_duration(settings->restart).text);
    g_autofree char *commits =
        settings->auto_commit
            ? g_strdup_printf("every %s", amount_duration(settings->auto_commit_interval).text)
            : g_strdup_printf("after each batch, which takes %g s besides its records "
                              "(batch_overhead_s)",
                              settings->batch_overhead);
    words_add(assumptions,
              "Offsets are committed %s. KEDA reads committed offsets, so that sets the lag it "
              "sees in a healthy group.",
              commits);
    assume_scaler(replay, assumptions);
    assume_method(replay, search, assumptions);
}

static char *lines_to_paste(const PolicySearch *search)
{
    const PolicyOption *choice = search->choice;
    if (!policy_search_changes(search)) {
        return g_strdup("");
    }
    return choice->policy.enabled ? scaler_to_yaml(&choice->policy, &search->today.policy)
                                  : g_strdup_printf("spec:\n  replicas: %d\n", choice->pods);
}

static char *advised_config(const ReplayCase *replay, const PolicyOption *choice)
{
    Settings settings = *replay->setup.settings;
    settings.scaler = choice->policy;
    Setup setup = replay->setup;
    setup.settings = &settings;
    setup.pods = choice->pods;
    return advice_config_write(replay->runner, &setup, setup.shape);
}

static void add_advice(GPtrArray *advices, const ReplayCase *replay)
{
    const Shape *shape = replay->setup.shape;
    g_autoptr(PolicySearch) search = policy_search_run(replay);
    g_autoptr(GPtrArray) findings = policy_findings(replay, search);
    g_autofree char *lines = lines_to_paste(search);
    PolicyAdvice *advice =
        policy_advices_add(advices, shape->name, replay->setup.scale, findings, lines);
    advice->delay_target_s = replay->runner->goal.delay_s;
    advice->begins_s = shape_over_time(shape)->begins;
    advice->hours = replay_case_hours(replay);
    advice->config = search->choice ? advised_config(replay, search->choice) : NULL;
    list_assumptions(replay, search, advice->answer->assumptions);
    list_policies(replay, search, advice);
    list_stresses(search, advice);
}

/* The replay alone. An incident in it is one of the stresses. */
static Event without_incident(const Event *event)
{
    Event plain = {.phases = {event->phases[0], event->phases[event->phase_count - 1]},
                   .phase_count = 2};
    plain.name = event_name_of(plain.phases, plain.phase_count);
    return plain;
}

/* Without `current`, today is the first value of each list. */
static bool is_today(const Family *family)
{
    const Current *current = &family->group->current;
    const Scenario *scenario = &family->scenario;
    Family first = grid_family(family->group, 0);
    if (current->consumers > 0) {
        return scenario->topic_size == first.scenario.topic_size &&
               scenario->consumers == current->consumers &&
               family->spec->label == current->assignor &&
               scenario->is_static == current->is_static &&
               scenario->settings->name == current->settings;
    }
    return scenario->topic_size == first.scenario.topic_size &&
           scenario->consumers == first.scenario.consumers && family->spec == first.spec &&
           scenario->is_static == first.scenario.is_static &&
           scenario->settings == first.scenario.settings;
}

static Setup setup_of(const Family *family)
{
    const Scenario *scenario = &family->scenario;
    return (Setup){.shape = scenario->shape,
                   .settings = scenario->settings,
                   .spec = family->spec,
                   .is_static = scenario->is_static,
                   .pods = scenario->consumers,
                   .scale = scenario->traffic_scale,
                   .topic_size = scenario->topic_size};
}

GPtrArray *autoscaling_advise(const Config *config, const SweepOptions *options)
{
    GPtrArray *advices = policy_advices_new();
    if (!config_replay(config)) {
        return advices;
    }
    Event event = without_incident(config_replay(config));
    for (int64_t number = 0; number < (int64_t)config_family_count(config); number++) {
        Family family = grid_family(config, number);
        if (!is_today(&family) || grid_obstacle(&family.scenario, &event)) {
            continue;
        }
        if (advices->len == MAX_ANSWERS) {
            fprintf(stderr,
                    "assignbench: policies are sought only for the first %d shapes and traffic "
                    "scales\n",
                    MAX_ANSWERS);
            break;
        }
        g_autoptr(TrialRunner) runner =
            trial_runner_for_replay(family.group, (JobRange){options, 0, options->jobs});
        ReplayProgress progress = {.line = progress_start()};
        progress.line.noun = "hours replayed";
        add_advice(advices, &(ReplayCase){runner, setup_of(&family), event, false,
                                          config->delay_target > 0 ? &progress : NULL});
        progress_erase(&progress.line);
    }
    return advices;
}
