#include "review/deploy/storm_verdict.h"

#include <math.h>

#include "io/words.h"
#include "review/common/deploys.h"
#include "review/common/phrases.h"

enum {
    EVENTS_QUOTED = 3,
    SETTINGS_NAMED = 4,
};

static const Event *event_at(const StormSearch *storm, guint index)
{
    return &g_array_index(storm->events, Event, index);
}

static bool is_evicting(const PauseResult *result)
{
    return (size_t)result->upset > seeds_that_may_miss((size_t)result->seeds);
}

static bool is_classic(const Setup *setup)
{
    return descriptor_of(setup->spec->label)->protocol != AB_KIP848;
}

static const char *timeout_behind(const PauseResult *result, const Client *client)
{
    return 2 * result->expiries >= result->evictions ? "session.timeout.ms"
           : client->has_max_poll_interval           ? "max.poll.interval.ms"
                                                     : "the rebalance timeout";
}

static Finding *name_storm(const StormSearch *storm, FindingId kind)
{
    const PauseResult *worst = storm_result(&storm->today, 0);
    const char *event = event_at(storm, 0)->name;
    if (2 * worst->failed > worst->seeds) {
        return finding_new(kind, FINDING_PROBLEM,
                           worst->evictions > 0 ? "After “%s” the group never settles."
                                                : "After “%s” some partitions are never read.",
                           event);
    }
    if (is_evicting(worst)) {
        return finding_new(kind, FINDING_PROBLEM, "In “%s”, %s evicts members.", event,
                           timeout_behind(worst, storm->board.search->client));
    }
    return finding_new(kind, FINDING_PROBLEM, "In “%s”, the average partition goes unread for %s.",
                       event, amount_duration(worst->pause_s).text);
}

static void say_result(GString *text, const PauseResult *result, const Client *client)
{
    if (result->failed > 0) {
        say(text, "fails to settle in %d of %d runs%s", result->failed, result->seeds,
            result->failed < result->seeds ? ", and otherwise " : "");
    }
    if (result->failed < result->seeds) {
        say(text, "takes %s, leaves the average partition unread for %s",
            amount_duration(result->duration_s).text, amount_duration(result->pause_s).text);
    }
    if (is_evicting(result) && result->evictions > 0) {
        say(text, ", and has %s by %s",
            amount_of(fmax(1, round(result->evictions)), "eviction").text,
            timeout_behind(result, client));
    } else if (result->failed < result->seeds) {
        say(text, ", and evicts nobody");
    }
    if (result->kills >= 1) {
        say(text, "; the grace period runs out on %s", amount_of(round(result->kills), "pod").text);
    }
}

static void say_figures(const StormSearch *storm, GString *text)
{
    const Client *client = storm->board.search->client;
    for (guint e = 0; e < MIN(storm->events->len, EVENTS_QUOTED) &&
                      pause_is_storm(storm_result(&storm->today, e));
         e++) {
        if (e == 0) {
            say(text, "With %s, ", amount_of(storm->today.setup.pods, "pod").text);
        }
        say(text, "%s“%s” ", e > 0 ? "\n" : "", event_at(storm, e)->name);
        say_result(text, storm_result(&storm->today, e), client);
        say(text, ".");
        if (storm->fix.results) {
            say(text, " After the change it ");
            say_result(text, storm_result(&storm->fix, e), client);
            say(text, ".");
        }
    }
}

/* The config's deploy as the fix has it, or NULL if that is unchanged. */
static const Phase *new_deploy(const StormSearch *storm, Event *storage)
{
    for (guint e = 0; e < storm->events->len; e++) {
        *storage = levers_adapt(storm->fix.levers, event_at(storm, e));
        if (storage->name != event_at(storm, e)->name) {
            return &storage->phases[storage->phase_count - 1];
        }
    }
    return NULL;
}

static char *summarise(const StormSearch *storm, const GPtrArray *changes)
{
    const StormOption *fix = &storm->fix;
    g_autoptr(GPtrArray) clauses = words_new();
    if (changes->len > 0) {
        g_autofree char *list = words_list(changes, SETTINGS_NAMED);
        words_add(clauses, "set %s", list);
    }
    if (fix->levers.at[LEVER_STATIC]) {
        words_add(clauses, "run static members in a StatefulSet");
    }
    if (fix->levers.at[LEVER_ASSIGNOR]) {
        words_add(clauses, "switch to %s", words_assignor(fix->setup.spec->label));
    }
    Event storage;
    const Phase *deploy = new_deploy(storm, &storage);
    if (deploy && deploy->kind == EVENT_ROLLOUT) {
        words_add(clauses, "roll out with a surge of %g%%", deploy->amount);
    }
    g_autofree char *list = words_list(clauses, clauses->len);
    return g_strdup_printf("To %s it, %s.", storm->fix_ends_it ? "end" : "ease", list);
}

/* Settings come first, since a restart under the old ones may be what hurts. */
static void list_steps(const StormSearch *storm, const GPtrArray *changes, GArray *steps)
{
    const Setup *today = &storm->today.setup;
    const Setup *setup = &storm->fix.setup;
    const Client *client = storm->board.search->client;
    Event storage;
    const Phase *deploy = new_deploy(storm, &storage);
    deploys_add_settings(steps, client, setup->spec->label, changes);
    if (deploy && deploy->kind == EVENT_ROLLOUT) {
        g_autofree char *paste = g_strdup_printf(
            "spec:\n  strategy:\n    rollingUpdate: {maxSurge: %g%%, maxUnavailable: 0}",
            deploy->amount);
        steps_add(steps, "rollout", paste, "Run the pods as a Deployment with this strategy.");
    }
    if (storm->fix.levers.at[LEVER_STATIC]) {
        deploys_add_membership(steps, client, true);
    }
    deploys_add_assignor(steps, client, today->spec->label, setup->spec->label);
}

static void say_timeout_costs(const Settings *before, const Settings *after, bool classic,
                              GString *text)
{
    if (classic && after->classic.session > before->classic.session) {
        say(text, " A crashed pod's partitions will wait %s for another owner, not %s.",
            amount_duration(after->classic.session).text,
            amount_duration(before->classic.session).text);
    } else if (classic && after->classic.session < before->classic.session) {
        say(text,
            " A pod that merely pauses for %s, as in a long garbage collection, will be evicted.",
            amount_duration(after->classic.session).text);
    }
    if (after->max_poll_interval > before->max_poll_interval) {
        say(text, " A hung pod can hold its partitions, and a rebalance, for %s.",
            amount_duration(after->max_poll_interval).text);
    }
    if (after->max_poll_records < before->max_poll_records) {
        say(text,
            " Smaller batches lower your throughput if each has a fixed cost; measure it again.");
    }
    if (after->grace > before->grace || after->min_ready > before->min_ready) {
        say(text, " Deploys may take longer.");
    }
}

static void say_costs(const StormSearch *storm, Finding *verdict)
{
    const StormOption *fix = &storm->fix;
    g_autoptr(GString) text = g_string_new(NULL);
    say_timeout_costs(storm->today.setup.settings, fix->setup.settings, is_classic(&fix->setup),
                      text);
    if (fix->levers.at[LEVER_STATIC]) {
        say(text, " A StatefulSet restarts one pod at a time, and when you scale down, a static "
                  "member's partitions wait out its session.");
    }
    if (fix->levers.at[LEVER_SURGE]) {
        say(text, " The cluster needs room for the extra pods during a deploy.");
    }
    if (text->len > 0) {
        say(finding_add_caveat(verdict), "What it costs:%s", text->str);
    }
}

static void set_facts(const StormSearch *storm, Finding *verdict)
{
    const StormOption *choice = storm->fix.results ? &storm->fix : &storm->today;
    double sums[2][2] = {{0}};
    for (guint e = 0; e < storm->events->len; e++) {
        const PauseResult *results[] = {storm_result(&storm->today, e), storm_result(choice, e)};
        for (int i = 0; i < 2; i++) {
            sums[i][0] += results[i]->failed < results[i]->seeds ? results[i]->pause_s : INFINITY;
            sums[i][1] += results[i]->evictions;
        }
    }
    finding_set_subject(verdict, SUBJECT_ASSIGNOR, choice->setup.spec->label);
    finding_set_name(verdict, "membership", choice->setup.is_static ? "static" : "dynamic");
    finding_set_name(verdict, "settings", choice->setup.settings->name);
    finding_set_name(verdict, "event", event_at(storm, 0)->name);
    finding_set_figure(verdict, "pause_before_s", sums[0][0]);
    finding_set_figure(verdict, "pause_s", sums[1][0]);
    finding_set_figure(verdict, "evictions_before", sums[0][1]);
    finding_set_figure(verdict, "evictions", sums[1][1]);
    if (storm_result(&storm->today, 0)->evictions > 0) {
        finding_set_name(verdict, "timeout",
                         timeout_behind(storm_result(&storm->today, 0), JAVA_CLIENT));
    }
}

static void explain_no_fix(const StormSearch *storm, Finding *verdict)
{
    const Client *client = storm->board.search->client;
    finding_extend_title(verdict, "No change that was tried ends it.");
    if (storm->board.has_growth && client->growth == GROWTH_NEEDS_REBALANCE) {
        say(verdict->remedy,
            "Restart one pod after a topic grows: %s reads new partitions only after a rebalance.",
            client->name);
    } else {
        say(verdict->remedy, "What is left is the time for which pods are down, stalled or in "
                             "their callbacks. Shorten that, and run this again.");
    }
}

void storm_answer(const StormSearch *storm, Answer *answer)
{
    const StormOption *fix = &storm->fix;
    FindingId kind = !fix->results                                   ? KIND_STORM_REMAINS
                     : levers_are_listed(&storm->board, fix->levers) ? KIND_CHANGE_SETUP
                     : storm->fix_ends_it                            ? KIND_END_STORM
                                                                     : KIND_EASE_STORM;
    Finding *verdict = answer_decide(answer, name_storm(storm, kind));
    say_figures(storm, verdict->evidence);
    set_facts(storm, verdict);
    if (fix->results) {
        g_autoptr(GPtrArray) changes =
            settings_changes(storm->today.setup.settings, fix->setup.settings);
        deploys_keep_suited(changes, fix->setup.spec->label);
        g_autofree char *summary = summarise(storm, changes);
        finding_extend_title(verdict, summary);
        say(verdict->remedy, "%s", summary);
        list_steps(storm, changes, answer->steps);
        say_costs(storm, verdict);
    } else {
        explain_no_fix(storm, verdict);
    }
    words_add(answer->assumptions,
              "A storm is an event that evicts members, or leaves the average partition unread for "
              "over %d s.",
              LONG_PAUSE_S);
    if (storm->cut_short) {
        words_add(answer->assumptions,
                  "The group is large, so the search stopped early. A smaller change may exist.");
    }
}
