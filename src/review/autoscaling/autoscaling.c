#include "review/autoscaling/autoscaling.h"

#include <unistd.h>

#include "io/text.h"
#include "io/words.h"
#include "review/autoscaling/policy_findings.h"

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

static PolicyFigures figures_of(const ReplayCase *replay, const PolicyOption *option)
{
    const ReplayResult *result = &option->trial.replay;
    g_autofree char *policy = policy_describe(option);
    return (PolicyFigures){.policy = g_intern_string(policy),
                           .scaled = option->policy.enabled,
                           .meets_target = policy_meets_goal(option),
                           .flaps = policy_flaps(replay, option),
                           .seeds = result->seeds,
                           .pod_hours = result->pod_hours,
                           .worst_delay_s = result->delay,
                           .over_target_s = result->seconds_over,
                           .scalings = result->scalings,
                           .rebalances = result->rebalances};
}

static void list_contenders(const ReplayCase *replay, const PolicySearch *search, GArray *list)
{
    const PolicyOption *choice = policy_search_choice(search, replay);
    const PolicyOption *const options[] = {&search->today, &search->scaled, &search->fixed};
    const char *const names[] = {"today", "best scaler", "best fixed count"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (options[i]->trial.replay.seeds > 0) {
            PolicyFigures figures = figures_of(replay, options[i]);
            figures.name = g_intern_static_string(names[i]);
            figures.advised = options[i] == choice;
            figures.day = i == 0 || figures.advised ? log_day(replay, options[i]) : NULL;
            g_array_append_val(list, figures);
        }
    }
}

static void list_assumptions(const ReplayCase *replay, GPtrArray *assumptions)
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
    int seeds = (int)replay->runner->seed_count;
    if (seeds < SEEDS_TO_JUDGE) {
        words_add(assumptions, "The wait is the longest in %s.", amount_of(seeds, "replay").text);
    } else {
        words_add(assumptions,
                  "Each wait holds in at least %zu of %d replays that played no part in choosing "
                  "the policy.",
                  seeds - seeds_that_may_miss(seeds), seeds);
    }
}

static char *lines_to_paste(const PolicySearch *search, const PolicyOption *choice)
{
    if (!choice || choice == &search->today) {
        return g_strdup("");
    }
    return choice->policy.enabled ? scaler_to_yaml(&choice->policy, &search->today.policy)
                                  : g_strdup_printf("spec:\n  replicas: %d\n", choice->pods);
}

static void add_advice(GPtrArray *advices, const ReplayCase *replay)
{
    const Shape *shape = replay->setup.shape;
    if (replay->runner->goal.delay_s > 0 && isatty(STDERR_FILENO)) {
        text_print(stderr, "assignbench: searching for a policy for %s\n", shape->name);
    }
    g_autoptr(PolicySearch) search = policy_search_run(replay);
    g_autoptr(GPtrArray) findings = policy_findings(replay, search);
    g_autofree char *lines = lines_to_paste(search, policy_search_choice(search, replay));
    PolicyAdvice *advice =
        policy_advices_add(advices, shape->name, replay->setup.scale, findings, lines);
    advice->delay_target_s = replay->runner->goal.delay_s;
    advice->begins_s = shape_over_time(shape)->begins;
    advice->hours = replay_case_hours(replay);
    list_assumptions(replay, advice->answer->assumptions);
    list_contenders(replay, search, advice->contenders);
    for (guint i = 0; i < search->tried->len; i++) {
        PolicyFigures figures = figures_of(replay, &g_array_index(search->tried, PolicyOption, i));
        g_array_append_val(advice->tried, figures);
    }
}

/* Without `current`, today is the first value of each list. */
static bool is_today(const Config *config, const Family *family)
{
    const Current *current = config_current(config, family->scenario.shape);
    const Scenario *scenario = &family->scenario;
    Family first = grid_family(config, 0);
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
    const Event *event = config_replay(config);
    for (int64_t number = 0; event && number < (int64_t)grid_family_count(config); number++) {
        Family family = grid_family(config, number);
        if (!is_today(config, &family) || grid_obstacle(&family.scenario, event)) {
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
            trial_runner_for_replay(config, event, (JobRange){options, 0, options->jobs});
        add_advice(advices, &(ReplayCase){runner, setup_of(&family)});
    }
    return advices;
}
