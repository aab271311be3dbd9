#include <math.h>

#include "review/capacity/advice_findings.h"
#include "review/common/group_findings.h"
#include "review/common/phrases.h"

/* A config with settings has had its advice tried on the clock already. */
static void try_mended_poll(Search *search, Setup setup, Finding *finding)
{
    setup.settings = search->mended_defaults;
    Trial trial = trial_judge(search->runner, &setup);
    finding_set_figure(finding, "holds_on_clock", trial.result.holds);
    say(finding->remedy, " With that, and Kafka's other defaults, ");
    say_load(finding->remedy, &trial, search->config->target_utilisation);
    say(finding->remedy,
        trial.result.holds ? "." : ". Add settings to the config to size for that.");
}

static void warn_of_slow_polls(Search *search, const Setup *advised, GPtrArray *findings)
{
    const Config *config = search->config;
    const Shape *shape = search->base.shape;
    Settings settings = search->base.settings ? *search->base.settings : search->default_settings;
    if (!client_has_option(search->client, "max.poll.records") || config->is_streams ||
        full_poll_fits(config, shape, &settings)) {
        return;
    }
    double seconds = full_poll_s(config, shape, &settings);
    Settings fitted = settings_with_fitting_poll(config, shape, &settings);
    Finding *finding = findings_add(findings, KIND_POLL_TOO_LONG, FINDING_PROBLEM,
                                    "A full poll takes %s s, and the limit is %s s",
                                    amount_plain(round(seconds)).text,
                                    amount_plain(settings.max_poll_interval).text);
    finding_set_figure(finding, "full_poll_s", seconds);
    finding_set_figure(finding, "max_poll_records", fitted.max_poll_records);
    say(finding->evidence,
        "After any backlog, a poll returns max.poll.records records, %s%s of %s. A consumer that "
        "takes longer over them than max.poll.interval.ms is put out of the group, and the next "
        "one starts on the same records.",
        search->base.settings ? "here " : "by default ",
        amount_plain(settings.max_poll_records).text,
        shape_topic(shape, slowest_topic(config, shape))->name);
    say(finding->remedy, "Set max.poll.records=%.0f", fitted.max_poll_records);
    if (fitted.max_poll_interval > settings.max_poll_interval) {
        say(finding->remedy, " and max.poll.interval.ms=%.0f", 1000 * fitted.max_poll_interval);
    }
    say(finding->remedy, ", so that a full poll takes half of the limit or less.");
    if (search->mended_defaults && advised->pods > 0) {
        try_mended_poll(search, *advised, finding);
    }
}

static void warn_of_larger_counts(const Advice *advice, const Option *advised)
{
    const GArray *curve = advice->advised_curve->len ? advice->advised_curve : advice->today_curve;
    g_autoptr(GPtrArray) counts = words_new();
    for (guint i = 0; i < curve->len; i++) {
        const LoadResult *result = &g_array_index(curve, LoadResult, i);
        if (result->pods > advised->setup.pods && !result->holds) {
            words_add(counts, "%d", result->pods);
        }
    }
    if (counts->len > 0) {
        Finding *finding = findings_add(advice->answer->findings, KIND_LARGER_COUNTS_FAIL,
                                        FINDING_NOTE, "More pods are not always better");
        say(finding->evidence, "The same traffic misses the target with ");
        words_append(finding->evidence, counts);
        say(finding->evidence, " pods, because busy partitions then fall to one consumer.");
        say(finding->remedy, "Avoid those counts, also in an autoscaler's range.");
    }
}

static bool is_history(EventKind kind)
{
    return kind == EVENT_STAGGERED_START || kind == EVENT_ROLLING_RESTART ||
           kind == EVENT_SURGE_RESTART || kind == EVENT_ROLLOUT || kind == EVENT_CHURN;
}

/* The config's events on a group that formed one pod at a time; NULL if some have history. */
static GArray *with_history(const GArray *events)
{
    g_autoptr(GArray) staggered = g_array_copy((GArray *)events);
    for (guint e = 0; e < staggered->len; e++) {
        Event *event = &g_array_index(staggered, Event, e);
        for (int p = 0; p < event->phase_count; p++) {
            if (is_history(event->phases[p].kind)) {
                return NULL;
            }
        }
        event->phases[0].kind = EVENT_STAGGERED_START;
    }
    return g_steal_pointer(&staggered);
}

static void warn_of_history(const Search *search, const Option *advised, Advice *advice)
{
    const Setup *setup = &advised->setup;
    g_autoptr(GArray) events = with_history(search->config->events);
    if (!events || !assignor_has(setup->spec->label, TRAIT_KEEPS_CLAIMS)) {
        return;
    }
    words_add(advice->answer->assumptions,
              "The pods started together; a deploy can leave them less even.");
    g_autoptr(Search) aged = search_with_events(search, events);
    if (!search_can_afford(aged, setup) ||
        trial_run(aged->runner, setup, SEEDS_CHOOSING, UNTIL_IT_FAILS).result.holds) {
        return;
    }
    Option enough = search_fewest_pods(aged, *setup, INFINITY);
    Finding *finding = findings_add(advice->answer->findings, KIND_HISTORY_MATTERS, FINDING_PROBLEM,
                                    "If its pods start one by one, the group needs %s%d",
                                    enough.setup.pods > 0 ? "" : "more than ",
                                    MAX(enough.setup.pods, setup->pods));
    json_object_set_new(finding->facts, "beyond_steps", json_true());
    say(finding->evidence,
        "The events all begin with a fresh group, but %s keeps partitions where an earlier start "
        "or deploy left them.",
        words_assignor(setup->spec->label));
    if (enough.setup.pods > 0) {
        finding_set_figure(finding, "pods", enough.setup.pods);
    }
    say(finding->remedy, "Add staggered-start and rolling-restart to events, and run it again.");
}

static void say_threads(GString *text, const Setup *setup)
{
    const Shape *shape = setup->shape;
    g_autoptr(GPtrArray) counts = words_new();
    for (guint s = 0; shape->subscriptions == SUBSCRIBE_LISTENERS && s < shape->shares->len; s++) {
        const Share *listener = &g_array_index(shape->shares, Share, s);
        words_add(counts, "%s for %s", amount_of(listener->weight, "thread").text,
                  shape_topic(shape, g_array_index(listener->topics, int32_t, 0))->name);
    }
    if (counts->len == 0) {
        words_add(counts, "%s", amount_of(setup->concurrency, "thread").text);
    }
    words_append(text, counts);
    say(text, " in each pod");
}

static void try_fewer_threads(Search *search, const Option *option, Finding *finding)
{
    Setup trimmed = search_trim_threads(search, option->setup);
    Trial trial = trial_run_and_confirm(search->runner, &trimmed, IN_FULL);
    bool helps = trial.idle_pods < option->trial.idle_pods - 0.5;
    if (!helps) {
        say(finding->remedy, "Fewer threads in each pod would not give them work.");
        return;
    }
    bool holds = trial.result.holds;
    if (holds) {
        finding_set_figure(finding, "threads",
                           setup_scenario(search->config, &trimmed).concurrency);
    }
    say(finding->remedy, holds ? "Run " : "Keep them as spares. With only ");
    say_threads(finding->remedy, &trimmed);
    if (holds) {
        say(finding->remedy, ". Then %s idle, and ",
            trial.idle_pods < 0.5 ? "no pod is" : "fewer pods are");
    } else {
        say(finding->remedy, ", ");
    }
    say_load(finding->remedy, &trial, search->config->target_utilisation);
    say(finding->remedy, ".");
}

/* More pods than there are partitions looks like a mistake, unless it is explained. */
static void explain_spares(Search *search, const Option *advised, GPtrArray *findings)
{
    Setup smaller = advised->setup;
    double spares = round(advised->trial.idle_members);
    smaller.pods--;
    if (smaller.pods < search->base.pods || spares < 2 ||
        advised->trial.members > advised->setup.pods) {
        return;
    }
    Trial trial = trial_run_and_confirm(search->runner, &smaller, IN_FULL);
    if (trial.result.holds ||
        !load_is_within(trial.result.at_rest, search->config->target_utilisation)) {
        return;
    }
    Finding *finding = findings_add(findings, KIND_SPARE_PODS, FINDING_NOTE,
                                    "%.0f of the %d pods are spares, with no partition at rest",
                                    spares, advised->setup.pods);
    finding_set_figure(finding, "idle_pods", spares);
    say(finding->evidence, "With one fewer, ");
    say_load(finding->evidence, &trial, search->config->target_utilisation);
    say(finding->evidence, ".");
    say(finding->remedy,
        "If you can bear that, take the event out of the config and run it again.");
}

static void report_pods(Search *search, const Option *option, GPtrArray *findings)
{
    const Trial *trial = &option->trial;
    const Setup *setup = &option->setup;
    int32_t members = setup_scenario(search->config, setup).concurrency;
    if (members == 1 || isinf(trial->result.load)) {
        return;
    }
    g_autofree char *place = g_strdup_printf("with %s and %s", amount_of(setup->pods, "pod").text,
                                             words_assignor(setup->spec->label));
    /* Pods beyond the partitions are idle however few threads they run. */
    Scenario scenario = setup_scenario(search->config, setup);
    if (trial->idle_pods > 0.5 && setup->pods <= scenario_most_partitions(&scenario)) {
        try_fewer_threads(search, option,
                          findings_add_idle_pods(findings, trial->idle_pods, place));
    }
    Finding *finding =
        findings_add(findings, KIND_POD_LOAD, FINDING_NOTE, "The busiest pod's threads average %s",
                     words_load(trial->pod_load).text);
    finding_set_figure(finding, "pod_load", trial->pod_load);
    finding_set_figure(finding, "idle_members", trial->idle_members);
    say(finding->evidence,
        "That is %s, at %s. Each pod runs %d consumer threads. On average %s of all %s have no "
        "partition, and the busiest runs at up to %s.",
        place, words_traffic(setup->scale).text, members,
        amount_plain(round(trial->idle_members)).text, amount_plain(round(trial->members)).text,
        words_load(trial->result.load).text);
    say(finding->remedy, "Watch each thread: a pod's average, or its CPU, hides one that is full.");
}

void advice_find_warnings(Search *search, const Option *today, const Option *advised,
                          Advice *advice)
{
    const Option *subject = advised->setup.pods > 0 ? advised : today;
    warn_of_slow_polls(search, &advised->setup, advice->answer->findings);
    if (advised->setup.pods > 0) {
        warn_of_history(search, advised, advice);
        warn_of_larger_counts(advice, advised);
        explain_spares(search, advised, advice->answer->findings);
    }
    if (subject->setup.pods > 0) {
        report_pods(search, subject, advice->answer->findings);
        advice_find_costs(search->config, today, subject, advice);
    }
}
