#include "review/autoscaling/policy_verdict.h"

#include <math.h>

#include "io/words.h"
#include "results/columns.h"

enum {
    ALARMING_WAIT_S = 600,
};

char *policy_describe(const PolicyOption *option)
{
    return option->policy.enabled
               ? scaler_describe(&option->policy)
               : g_strdup_printf("%s, fixed", amount_of(option->pods, "pod").text);
}

static void say_today(const ReplayCase *replay, const PolicyOption *today, Finding *verdict)
{
    double target = replay->runner->goal.delay_s;
    g_autofree char *policy = policy_describe(today);
    say(verdict->evidence, "Today (%s), ", policy);
    if (isinf(today->whole.delay)) {
        say(verdict->evidence, "some replays cannot be finished: their status is %s.",
            STATUS_NAMES[today->whole.failure]);
        return;
    }
    say(verdict->evidence, "%s of traffic take %s pod-hours, and a record waits up to %s",
        amount_duration(3600 * replay_case_hours(replay)).text,
        amount_plain(today->whole.pod_hours).text, amount_duration(today->whole.delay).text);
    if (target > 0) {
        say(verdict->evidence, ", %s the target of %s", today->whole.holds ? "within" : "over",
            amount_duration(target).text);
    }
    say(verdict->evidence, ".");
    finding_set_figure(verdict, "today_pod_hours", today->whole.pod_hours);
    finding_set_figure(verdict, "today_delay_s", today->whole.delay);
}

static void say_change(const ReplayCase *replay, const PolicySearch *search, Finding *verdict)
{
    const ReplayResult *after = &search->choice->whole;
    double before = search->today.whole.pod_hours;
    double change = after->pod_hours - before;
    say(verdict->evidence, " With this change they take %s pod-hours",
        amount_plain(after->pod_hours).text);
    if (before > 0) {
        say(verdict->evidence, ", %s %s", amount_percent(fabs(change) / before).text,
            change < 0 ? "fewer" : "more");
    }
    const Prices *prices = &replay->runner->config->prices;
    if (before > 0 && prices->pod_month > 0) {
        say(verdict->evidence, " (%s%s%s a month)",
            amount_plain(round(fabs(change) / replay_case_hours(replay) * prices->pod_month)).text,
            *prices->currency ? " " : "", prices->currency);
    }
    say(verdict->evidence,
        ", and a record waits up to %s. It passes every stress that today's policy passes.",
        amount_duration(after->delay).text);
}

/* Why nothing cheaper is advised is the first thing that a reader who hoped to save will ask. */
static void say_turned_down(const PolicySearch *search, Finding *verdict)
{
    double cheapest = INFINITY;
    for (guint i = 0; i < search->tried->len; i++) {
        const PolicyOption *option = search->tried->pdata[i];
        cheapest = option->is_fragile && option->day.holds ? fmin(cheapest, option->day.pod_hours)
                                                           : cheapest;
    }
    double saving = 1 - cheapest / search->today.day.pod_hours;
    if (saving > WORTHWHILE_SAVING) {
        say(verdict->evidence,
            " Other policies would save up to %s on this traffic, but they fail a stress that "
            "today's passes.",
            amount_percent(saving).text);
    } else {
        say(verdict->evidence, " No policy that is as safe is clearly cheaper.");
    }
}

static void append_change(GPtrArray *changes, const char *way, const ScalingRules *rules,
                          const ScalingRules *before)
{
    if (!rules_have_same_pace(rules, before)) {
        words_add(changes, "a new limit on scaling %s", way);
    } else if (rules->window != before->window) {
        words_add(changes, "a window of %.0f s for scaling %s", rules->window, way);
    }
}

/* "Scale between 4 and 100 pods, with a lagThreshold of 590 and a new limit on scaling up". */
static char *title_for_scaler(const ScalerPolicy *policy, const ScalerPolicy *today)
{
    g_autoptr(GPtrArray) changes = words_new();
    for (int t = 0; t < policy->trigger_count && changes->len == 0; t++) {
        const Trigger *trigger = &policy->triggers[t];
        if (!today->enabled || trigger->threshold != today->triggers[t].threshold) {
            words_add(changes,
                      trigger->kind == TRIGGER_KAFKA ? "a lagThreshold of %.0f"
                      : trigger->kind == TRIGGER_CPU ? "a utilisation of %.0f%%"
                                                     : "a threshold of %.0f",
                      trigger->threshold);
        }
    }
    const ScalerPolicy *before = today->enabled ? today : &DEFAULT_SCALER;
    append_change(changes, "up", &policy->up, &before->up);
    if (changes->len < 2) {
        append_change(changes, "down", &policy->down, &before->down);
    }
    g_autofree char *list = words_list(changes, changes->len);
    return g_strdup_printf("Scale between %.0f and %.0f pods%s%s", policy->min, policy->max,
                           changes->len > 0 ? ", with " : "", list);
}

static Finding *advise_choice(const PolicySearch *search)
{
    const PolicyOption *choice = search->choice;
    const PolicyOption *today = &search->today;
    FindingLevel level = today->whole.holds ? FINDING_NOTE : FINDING_PROBLEM;
    Finding *verdict = NULL;
    if (choice == today) {
        verdict = finding_new(KIND_POLICY_HOLDS, FINDING_FINE, "Keep today's %s",
                              today->policy.enabled ? "scaler" : "fixed count");
        say(verdict->remedy, "Change nothing. Replay again when the traffic has grown.");
    } else if (choice->policy.enabled) {
        g_autofree char *title = title_for_scaler(&choice->policy, &today->policy);
        verdict = finding_new(KIND_BETTER_POLICY, level, "%s", title);
        say(verdict->remedy, "%s",
            today->policy.enabled
                ? "In your ScaledObject or its Helm values, change the lines that have a comment."
                : "Put these lines in a KEDA ScaledObject, beside its target and its connection to "
                  "Kafka.");
    } else {
        verdict = finding_new(KIND_FIXED_COUNT_WINS, level, "Run %s, with no autoscaler",
                              amount_of(choice->pods, "pod").text);
        say(verdict->remedy, "%s the Deployment's replicas.",
            today->policy.enabled ? "Remove the ScaledObject, and set" : "Set");
    }
    return verdict;
}

/* Waits within 5% of each other count as equal. */
static void say_nearest_miss(const PolicySearch *search, Finding *verdict)
{
    const PolicyOption *best = NULL;
    double least = INFINITY;
    for (guint i = 0; i < search->tried->len; i++) {
        const PolicyOption *option = search->tried->pdata[i];
        double wait = fmax(option->day.delay, option->whole.delay);
        if (!option->policy.enabled && wait < 0.95 * least) {
            best = option;
            least = wait;
        }
    }
    if (best) {
        say(verdict->evidence, " With %s a record still waits %s, and more do no better.",
            amount_of(best->pods, "pod").text, amount_duration(least).text);
        finding_set_figure(verdict, "least_delay_s", least);
    }
}

static Finding *withhold_verdict(const ReplayCase *replay, const ReplayResult *today)
{
    const char *left_out = replay->setup.settings->decisive;
    bool is_alarming =
        replay->runner->goal.delay_s > 0 ? !today->holds : today->delay > ALARMING_WAIT_S;
    Finding *verdict =
        finding_new(KIND_NO_COST_VERDICT, is_alarming ? FINDING_PROBLEM : FINDING_NOTE,
                    "No verdict on cost: part of the scaler is not modelled");
    say(verdict->evidence,
        "The replay leaves out %s. That could change the number of pods, so it can tell neither "
        "what "
        "today's scaler costs nor whether another is safe. With only the rest, a record waits up "
        "to %s.",
        left_out, amount_duration(today->delay).text);
    say(verdict->remedy, "If that part never decides the number of pods, take it out of a copy of "
                         "the ScaledObject, and replay the copy.");
    finding_set_name(verdict, "keys", left_out);
    finding_set_figure(verdict, "today_delay_s", today->delay);
    return verdict;
}

static Finding *weigh_dear_target(const PolicySearch *search)
{
    const ReplayResult *today = &search->today.whole;
    double pod_hours = search->too_dear->whole.pod_hours;
    g_autofree char *policy = policy_describe(search->too_dear);
    Finding *verdict = finding_new(
        KIND_DEAR_TARGET, FINDING_PROBLEM,
        "Today's policy misses the target for %s, and meeting it would cost %.1f times as much",
        amount_duration(today->seconds_over).text, pod_hours / today->pod_hours);
    say(verdict->remedy,
        "If such a spike may wait, raise delay_target_s or replay another day. If it may not, run "
        "this policy: %s.",
        policy);
    finding_set_figure(verdict, "pod_hours", pod_hours);
    return verdict;
}

static Finding *start_verdict(const ReplayCase *replay, const PolicySearch *search)
{
    double target = replay->runner->goal.delay_s;
    double wait = search->today.whole.delay;
    if (search->choice) {
        return advise_choice(search);
    }
    if (search->too_dear) {
        return weigh_dear_target(search);
    }
    if (target > 0) {
        Finding *verdict = finding_new(KIND_NO_POLICY, FINDING_PROBLEM,
                                       "No number of pods keeps every wait within %s",
                                       amount_duration(target).text);
        say(verdict->remedy, "Scaling cannot help. Spread the traffic over more partitions, make a "
                             "member faster, or allow a longer wait.");
        return verdict;
    }
    Finding *verdict =
        finding_new(KIND_NO_DELAY_TARGET, wait > ALARMING_WAIT_S ? FINDING_PROBLEM : FINDING_NOTE,
                    wait > ALARMING_WAIT_S ? "The group falls behind: a record waits up to %s"
                                           : "A record waits up to %s",
                    amount_duration(wait).text);
    say(verdict->remedy,
        "To search for a better policy, say how long a record may wait, as in delay_target_s: 60.");
    return verdict;
}

Finding *policy_verdict(const ReplayCase *replay, const PolicySearch *search)
{
    if (replay->setup.settings->decisive) {
        return withhold_verdict(replay, &search->today.whole);
    }
    Finding *verdict = start_verdict(replay, search);
    say_today(replay, &search->today, verdict);
    if (search->too_dear) {
        return verdict;
    }
    if (!search->choice) {
        say_nearest_miss(search, verdict);
        return verdict;
    }
    if (policy_search_changes(search)) {
        say_change(replay, search, verdict);
    } else {
        say_turned_down(search, verdict);
    }
    finding_set_figure(verdict, "pod_hours", search->choice->whole.pod_hours);
    finding_set_figure(verdict, "delay_s", search->choice->whole.delay);
    return verdict;
}
