#include "review/autoscaling/autoscaling.h"

#include <math.h>
#include <unistd.h>

#include "review/autoscaling/policy_findings.h"
#include "io/files.h"
#include "io/text.h"
#include "io/words.h"
#include "results/manifest.h"

enum {
    MAX_ANSWERS = 12,
    MAX_FILE_BYTES = 16 << 20,
};

static json_t *figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *day_to_json(const ReplayCase *replay, const PolicyTrial *trial)
{
    g_autofree DayLog *log = g_new(DayLog, 1);
    policy_trial_log(replay, trial, log);
    json_t *slices = json_array();
    for (const DaySlice *slice = log->slices; slice < log->slices + DAY_SLICES; slice++) {
        json_array_append_new(slices, json_pack("[fffff]", slice->traffic, slice->capacity,
                                                slice->pods, slice->delay, slice->rebalances));
    }
    return slices;
}

static json_t *trial_to_json(const ReplayCase *replay, const PolicyTrial *trial)
{
    g_autofree char *policy = policy_trial_describe(trial);
    return json_pack("{ss sb si sb sb so so so so so}", "policy", policy, "scaled",
                     trial->policy.enabled, "seeds", trial->seeds, "meets_target",
                     policy_trial_meets(trial), "flaps", policy_trial_flaps(replay, trial),
                     "pod_hours", figure(trial->pod_hours), "worst_delay_s", figure(trial->delay),
                     "over_target_s", figure(trial->seconds_over), "scalings",
                     figure(trial->scalings), "rebalances", figure(trial->rebalances));
}

static json_t *contenders_to_json(const ReplayCase *replay, const PolicySearch *search)
{
    const PolicyTrial *choice = policy_search_choice(search, replay);
    const PolicyTrial *const trials[] = {&search->today, &search->scaled, &search->fixed};
    const char *const names[] = {"today", "best scaler", "best fixed count"};
    json_t *contenders = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        if (trials[i]->seeds > 0) {
            json_t *entry = trial_to_json(replay, trials[i]);
            json_object_set_new(entry, "name", json_string(names[i]));
            json_object_set_new(entry, "advised", json_boolean(trials[i] == choice));
            if (i == 0 || trials[i] == choice) {
                json_object_set_new(entry, "day", day_to_json(replay, trials[i]));
            }
            json_array_append_new(contenders, entry);
        }
    }
    return contenders;
}

static json_t *assumptions_to_json(const ReplayCase *replay)
{
    const Scenario *scenario = &replay->scenario;
    const Settings *settings = scenario->settings;
    json_t *list = json_array();
    json_array_append_new(
        list,
        json_sprintf(
            "The group uses %s, with %s in each pod, and starts with %s.", replay->spec->label,
            amount_of(scenario->concurrency, scenario->is_static ? "static member" : "member").text,
            amount_of(scenario->consumers, "pod").text));
    json_array_append_new(
        list,
        json_sprintf("A new pod joins after %s (restart_s), and there is always a node for it.",
                     amount_duration(settings->restart).text));
    g_autofree char *commits =
        settings->auto_commit
            ? g_strdup_printf("every %s", amount_duration(settings->auto_commit_interval).text)
            : g_strdup_printf("after each batch, which takes %g s besides its records "
                              "(batch_overhead_s)",
                              settings->batch_overhead);
    json_array_append_new(list, json_sprintf("Offsets are committed %s. KEDA reads committed "
                                             "offsets, so that sets the lag it sees in a healthy "
                                             "group.",
                                             commits));
    int seeds = replay_case_seeds(replay);
    json_array_append_new(
        list, seeds < SEEDS_TO_JUDGE
                  ? json_sprintf("The wait is the longest in %s.", amount_of(seeds, "replay").text)
                  : json_sprintf("Each wait holds in at least 19 of %d replays that "
                                 "played no part in choosing the policy.",
                                 seeds));
    return list;
}

static char *lines_to_paste(const PolicySearch *search, const PolicyTrial *choice)
{
    if (!choice || choice == &search->today) {
        return g_strdup("");
    }
    return choice->policy.enabled ? scaler_to_yaml(&choice->policy, &search->today.policy)
                                  : g_strdup_printf("spec:\n  replicas: %d\n", choice->pods);
}

static json_t *answer(const ReplayCase *replay)
{
    const Scenario *scenario = &replay->scenario;
    if (scenario->delay_target > 0 && isatty(STDERR_FILENO)) {
        text_print(stderr, "assignbench: searching for a policy for %s\n", scenario->shape->name);
    }
    g_autoptr(PolicySearch) search = policy_search_run(replay);
    g_autoptr(GPtrArray) findings = policy_findings(replay, search);
    g_autofree char *lines = lines_to_paste(search, policy_search_choice(search, replay));
    json_t *tried = json_array();
    for (guint i = 0; i < search->tried->len; i++) {
        json_array_append_new(tried,
                              trial_to_json(replay, &g_array_index(search->tried, PolicyTrial, i)));
    }
    return json_pack("{ss sf sf sf sf ss so so so so}", "shape", scenario->shape->name,
                     "traffic_scale", scenario->traffic_scale, "delay_target_s",
                     scenario->delay_target, "begins_s", shape_over_time(scenario->shape)->begins,
                     "hours", replay_case_hours(replay), "paste", lines, "findings",
                     findings_to_json(findings), "assumptions", assumptions_to_json(replay),
                     "contenders", contenders_to_json(replay, search), "tried", tried);
}

/* Without `current`, today is the first value of each list. */
static bool is_today(const Config *config, const Family *family)
{
    const Current *current = &config->current;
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

bool autoscaling_advise(const Config *config, const SweepOptions *options, const char *folder,
                        GError **error)
{
    const Event *event = config_replay(config);
    if (!event) {
        return true;
    }
    json_auto_t *answers = json_array();
    for (int64_t number = 0; number < (int64_t)grid_family_count(config); number++) {
        Family family = grid_family(config, number);
        if (!is_today(config, &family) || grid_obstacle(&family.scenario, event)) {
            continue;
        }
        if (json_array_size(answers) == MAX_ANSWERS) {
            fprintf(stderr,
                    "assignbench: policies are sought only for the first %d shapes and traffic "
                    "scales\n",
                    MAX_ANSWERS);
            break;
        }
        json_array_append_new(
            answers, answer(&(ReplayCase){config, options, family.scenario, family.spec, event}));
    }
    g_autofree char *path = g_build_filename(folder, AUTOSCALING_NAME, NULL);
    g_autofree char *text = json_dumps(answers, JSON_COMPACT | JSON_REAL_PRECISION(6));
    return file_write(path, text, error);
}

json_t *autoscaling_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, AUTOSCALING_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return json_array();
    }
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, error);
    json_auto_t *answers = text ? json_loads(text, 0, NULL) : NULL;
    bool sound = json_is_array(answers);
    for (size_t i = 0; sound && i < json_array_size(answers); i++) {
        const json_t *entry = json_array_get(answers, i);
        g_autoptr(GPtrArray) findings = findings_from_json(json_object_get(entry, "findings"));
        sound =
            findings && findings->len > 0 && json_number_value(json_object_get(entry, "hours")) > 0;
    }
    if (text && !sound) {
        (void)fail_input(error, "%s is damaged; run the config again", path);
    }
    return sound ? json_incref(answers) : NULL;
}

static void take_verdict(ShapeReview *shape, Finding *verdict, const json_t *assumptions)
{
    shape->verdict = verdict;
    g_ptr_array_set_size(shape->assumptions, 0);
    for (size_t i = 0; json_is_string(json_array_get(assumptions, i)); i++) {
        g_ptr_array_add(shape->assumptions,
                        g_strdup(json_string_value(json_array_get(assumptions, i))));
    }
}

/* From the last answer to the first, so that the first has the last word. */
void autoscaling_add_to_review(const json_t *answers, Review *review)
{
    for (size_t i = json_array_size(answers); i-- > 0;) {
        const json_t *entry = json_array_get(answers, i);
        const char *name = json_string_value(json_object_get(entry, "shape"));
        g_autoptr(GPtrArray) findings = findings_from_json(json_object_get(entry, "findings"));
        review->verdict = findings_add_copy(review->verdicts, findings->pdata[0]);
        for (guint s = 0; s < review->shapes->len; s++) {
            if (g_strcmp0(((ShapeReview *)review->shapes->pdata[s])->name, name) == 0) {
                take_verdict(review->shapes->pdata[s], review->verdict,
                             json_object_get(entry, "assumptions"));
            }
        }
        for (guint f = 1; f < findings->len; f++) {
            finding_set_name(findings_add_copy(review->findings, findings->pdata[f]), "shape",
                             name);
        }
    }
    findings_sort(review->findings);
}
