#include "inspect/diagnose/remedy.h"

#include <math.h>

#include "io/words.h"

enum {
    MAX_ADVISED_PARTITIONS = 100000,
};

/* An assignor must do this much better than another to be preferred. */
static const double CLEARLY_BETTER = 0.98;

/* Members are not added just to bring this load down to the target. */
static const double NEAR_TARGET = 0.75;

/* A placement that leaves a member this loaded is offered with more members too. */
static const double TIGHT_LOAD = 0.85;

/* A member that holds the busiest partition is light enough with this much else. */
static const double NEAR_HEAVIEST = 0.05;

static const Deployment *deployment_in(const Examination *exam)
{
    return &exam->diagnosis->deployment;
}

static const AbAssignor *assignor_in_use(const Examination *exam)
{
    return exam->diagnosis->fits->in_use->assignor;
}

/* Members come and go a process at a time. */
static int32_t members_per_process(const Examination *exam)
{
    int32_t members = (int32_t)exam->set->members->len;
    int32_t processes = deployment_processes_in(deployment_in(exam), exam->group, exam->set);
    return members % processes == 0 ? members / processes : 1;
}

/* Every assignor that the group can use but the one that it does. */
static GPtrArray *other_assignors(const Examination *exam)
{
    const AssignorFits *fits = exam->diagnosis->fits;
    GPtrArray *others = g_ptr_array_new();
    for (guint f = 0; f < fits->assignors->len; f++) {
        const AssignorFit *fit = assignor_fit_at(fits, f);
        /* One that fits today's layout would leave it as it is. */
        bool changes_nothing = fit == fits->in_use
                                   ? fit->fit != FIT_NO || deployment_in(exam)->reported
                                   : fit->fit >= FIT_IN_ANOTHER_ORDER;
        if (fit->usable && !changes_nothing) {
            g_ptr_array_add(others, (gpointer)fit->assignor);
        }
    }
    return others;
}

Tried best_placement(const Examination *exam, const WhatIf *what_if)
{
    g_autoptr(GPtrArray) others = other_assignors(exam);
    Tried best = {.busiest = INFINITY};
    for (guint a = 0; a < others->len; a++) {
        Tried tried = what_if_try(what_if, others->pdata[a], what_if->members);
        /* Where a sticky assignor puts things depends on the order of the restarts, so its figure
         * is only worth having if no other's will do. */
        bool is_gamble = has_trait(tried.assignor, TRAIT_KEEPS_CLAIMS) && best.busiest <= SAFE_LOAD;
        bool ends_gamble = best.assignor && has_trait(best.assignor, TRAIT_KEEPS_CLAIMS) &&
                           !has_trait(tried.assignor, TRAIT_KEEPS_CLAIMS) &&
                           tried.busiest <= SAFE_LOAD;
        if (ends_gamble || (!is_gamble && tried.busiest < CLEARLY_BETTER * best.busiest)) {
            best = tried;
        }
    }
    return best;
}

/* More members on the assignor in use, or on another if no count of them will do, or if the other
 * takes at most half as many. */
static Tried best_count(const Examination *exam, const WhatIf *what_if, double load)
{
    int32_t step = members_per_process(exam);
    const Tried own = what_if_add_members(what_if, assignor_in_use(exam), step, load);
    Tried best = own;
    const AssignorFits *fits = exam->diagnosis->fits;
    for (guint f = 0; f < fits->assignors->len; f++) {
        const AssignorFit *fit = assignor_fit_at(fits, f);
        bool may_halve = own.members >= 2 * what_if->members;
        if (fit->usable && fit != fits->in_use && (best.busiest > SAFE_LOAD || may_halve)) {
            Tried tried = what_if_add_members(what_if, fit->assignor, step, load);
            bool is_better = best.busiest > SAFE_LOAD
                                 ? tried.busiest < CLEARLY_BETTER * best.busiest
                                 : tried.busiest <= load && 2 * tried.members <= own.members &&
                                       tried.members < best.members;
            best = is_better ? tried : best;
        }
    }
    return best;
}

/* The load that the busiest member should come down to. No count takes it below one partition's. */
static double load_to_aim_for(const WhatIf *what_if)
{
    double heaviest = 0;
    for (guint t = 0; t < what_if->topics->len; t++) {
        heaviest = fmax(heaviest, what_if_heaviest_in(what_if, t));
    }
    return heaviest > NEAR_TARGET ? fmin(heaviest + NEAR_HEAVIEST, SAFE_LOAD) : NEAR_TARGET;
}

static void say_members(const Examination *exam, int32_t members, GString *text)
{
    int32_t threads = members_per_process(exam);
    say(text, "%s", amount_of(members, "member").text);
    if (threads > 1) {
        say(text, " (%d processes of %d threads)", members / threads, threads);
    }
}

static void say_outcome(const Tried *tried, Finding *cause)
{
    say(cause->remedy,
        " In the model the busiest member then receives %s records/s, %s of its limit",
        amount_plain(tried->busiest_rate).text, amount_percent(tried->busiest).text);
    if (isfinite(tried->clear_seconds)) {
        say(cause->remedy, ", and the backlog clears in about %s",
            amount_duration(tried->clear_seconds).text);
    }
    say(cause->remedy, ".");
    finding_set_figure(cause, "advised_members", tried->members);
    finding_set_figure(cause, "advised_load", tried->busiest);
    finding_set_figure(cause, "advised_rate", tried->busiest_rate);
    finding_set_figure(cause, "clears_in_s", tried->clear_seconds);
}

static void say_switch(const Examination *exam, const AbAssignor *assignor, Finding *cause)
{
    const Deployment *deployment = deployment_in(exam);
    const AbAssignor *old = assignor_in_use(exam);
    g_autofree char *setting = deployment_setting(deployment, assignor);
    finding_set_name(cause, "advised_assignor", assignor->name);
    finding_set_name(cause, "setting", setting);
    if (assignor->protocol == AB_KIP848) {
        say(cause->remedy, "Stay on KIP-848, and set %s on every member. " REMOTE_ASSIGNOR_WARNING,
            setting);
    } else if (assignor->protocol != old->protocol &&
               deployment_client(deployment) != JAVA_CLIENT) {
        say(cause->remedy, "Switch to %s: stop all members, and start them with %s.",
            assignor->name, setting);
    } else {
        say(cause->remedy,
            "Switch to %s: %s%s. For a rolling deploy, list the present assignor after it.",
            assignor->name, setting, deployment->client ? "" : " (in the Java client's spelling)");
    }
    const AssignorFits *fits = exam->diagnosis->fits;
    if (fits->judged && fits->layout.copartitioned == 1 && has_trait(old, TRAIT_COPARTITIONS)) {
        say(cause->remedy,
            " Do not switch if a join needs the same partition of each topic on one member.");
    }
}

void advise_assignor(const Examination *exam, const WhatIf *what_if, const Tried *tried,
                     Finding *cause)
{
    say_switch(exam, tried->assignor, cause);
    say_outcome(tried, cause);
    Tried roomy = what_if_add_members(what_if, tried->assignor, members_per_process(exam),
                                      load_to_aim_for(what_if));
    if (tried->busiest > TIGHT_LOAD && roomy.members > tried->members) {
        say(cause->remedy, " That leaves little to spare: with ");
        say_members(exam, roomy.members, cause->remedy);
        say(cause->remedy, " as well, it runs at %s.", amount_percent(roomy.busiest).text);
        finding_set_figure(cause, "members_for_headroom", roomy.members);
    }
}

void advise_weighted(const Examination *exam, const WhatIf *what_if, Finding *cause)
{
    const Deployment *deployment = deployment_in(exam);
    if (deployment_client(deployment) != JAVA_CLIENT || deployment->assigns_itself ||
        deployment->protocol == STATED_KIP848) {
        return;
    }
    Tried tried = what_if_try(what_if, ab_find_assignor("weighted"), what_if->members);
    if (tried.busiest <= SAFE_LOAD) {
        say(cause->remedy,
            " Or keep today's members, and place partitions by their load with the weighted "
            "plug-in (docs/assignors.md) and --write-loads: the busiest then runs at %s.",
            amount_percent(tried.busiest).text);
        finding_set_figure(cause, "weighted_load", tried.busiest);
    }
}

static void say_deployment(const Examination *exam, const Tried *tried, Finding *cause)
{
    say(cause->remedy, "%s ", tried->members > (int32_t)exam->set->members->len ? "Run" : "Keep");
    say_members(exam, tried->members, cause->remedy);
    if (exam->diagnosis->sets->len > 1) {
        say(cause->remedy, " on %s", exam->topics);
    }
    if (deployment_in(exam)->count_setting) {
        say(cause->remedy, ", by setting %s=%d", deployment_in(exam)->count_setting,
            tried->members);
    }
    say(cause->remedy, ".");
    if (tried->assignor != assignor_in_use(exam)) {
        say(cause->remedy, " ");
        say_switch(exam, tried->assignor, cause);
    }
    say_outcome(tried, cause);
}

static void say_no_count_will_do(const Tried *nearest, Finding *cause)
{
    say(cause->remedy, "Make the consumer faster: in the model no number of members is enough");
    if (isfinite(nearest->busiest)) {
        say(cause->remedy, ", and the best, %d, leaves the busiest %s loaded", nearest->members,
            amount_percent(nearest->busiest).text);
    }
    say(cause->remedy, ".");
}

static int32_t largest_topic(const WhatIf *what_if)
{
    int32_t largest = 0;
    for (guint t = 0; t < what_if->topics->len; t++) {
        largest = MAX(largest, g_array_index(what_if->topics, AbTopic, t).partitions);
    }
    return largest;
}

void advise_more_members(const Examination *exam, const WhatIf *what_if, Finding *cause)
{
    /* Today's count is seen to fail, whatever the model makes of it. */
    WhatIf larger = *what_if;
    larger.members += members_per_process(exam);
    double aim = load_to_aim_for(what_if);
    Tried advised = best_count(exam, &larger, aim);
    if (advised.busiest >= 1) {
        say_no_count_will_do(&advised, cause);
        return;
    }
    say_deployment(exam, &advised, cause);
    Tried least =
        what_if_add_members(&larger, advised.assignor, members_per_process(exam), SAFE_LOAD);
    finding_set_figure(cause, "least_members", least.members);
    if (least.members < advised.members) {
        say(cause->remedy,
            " %s would keep up, but at %s: members take whole partitions, so no count below %s "
            "gets the busiest under %s.",
            amount_whole(least.members).text, amount_percent(least.busiest).text,
            amount_whole(advised.members).text, amount_percent(fmax(aim, advised.busiest)).text);
    }
    if (advised.busiest > NEAR_TARGET) {
        say(cause->remedy, " More room than that takes more partitions or faster code.");
    }
    /* With a member for each partition of a topic, range gives any others nothing. */
    if (real_group_may_hide_members(exam->group) &&
        has_trait(assignor_in_use(exam), TRAIT_COPARTITIONS) &&
        largest_topic(what_if) <= what_if->members) {
        say(cause->remedy,
            " Count your members first: range would leave any beyond %d idle, and "
            "this output does not list those.",
            what_if->members);
    }
}

void advise_faster_drain(const Examination *exam, double seconds, Finding *cause)
{
    g_autoptr(WhatIf) what_if =
        what_if_new(exam->group, exam->set, exam->diagnosis->pace, exam->workspace);
    Tried tried = what_if_add_members(what_if, assignor_in_use(exam), members_per_process(exam),
                                      fmin(TARGET_LOAD, what_if_busiest_today(what_if) / 2));
    if (tried.members > what_if->members && tried.clear_seconds < seconds / 2) {
        say(cause->remedy, " Otherwise add members. ");
        say_deployment(exam, &tried, cause);
        finding_set_figure(cause, "advised_clears_in_s", tried.clear_seconds);
        finding_set_figure(cause, "clears_in_s", seconds);
    } else {
        say(cause->remedy, " Otherwise make the consumer faster: in the model, more members would "
                           "not even halve the wait.");
    }
}

/* How much faster today's members must be for the busiest to be at that load. */
static double speed_up_for(const WhatIf *what_if, double load)
{
    return ceil(10 * what_if_busiest_today(what_if) / load) / 10;
}

/* Growing by a whole factor splits each partition into its own parts, and remaps the fewest keys.
 * Returns false if the topic would be too large. */
static bool grow_topic(WhatIf *what_if, guint topic, GPtrArray *words)
{
    AbTopic today = g_array_index(what_if->topics, AbTopic, topic);
    double factor = fmax(2, ceil(what_if_heaviest_in(what_if, topic) / TARGET_LOAD));
    if (factor * today.partitions > MAX_ADVISED_PARTITIONS) {
        return false;
    }
    what_if_split(what_if, topic, (int32_t)factor);
    words_add(words, "%s from %d to %d partitions (%s of its keys move)", today.name,
              today.partitions, (int32_t)factor * today.partitions,
              amount_percent(1 - 1 / factor).text);
    return true;
}

void advise_more_partitions(const Examination *exam, WhatIf *what_if, guint topic, Finding *cause)
{
    double speed_up = speed_up_for(what_if, TARGET_LOAD);
    finding_set_figure(cause, "speed_up", speed_up);
    g_autoptr(GPtrArray) grown = words_new();
    if (!grow_topic(what_if, topic, grown)) {
        say(cause->remedy, "Make the consumer %s times as fast: it would take over %s partitions.",
            amount_plain(speed_up).text, amount_whole(MAX_ADVISED_PARTITIONS).text);
        return;
    }
    for (guint t = 0; t < what_if->topics->len; t++) {
        if (what_if_heaviest_in(what_if, t) > SAFE_LOAD) {
            grow_topic(what_if, t, grown);
        }
    }
    finding_set_figure(cause, "advised_partitions",
                       g_array_index(what_if->topics, AbTopic, topic).partitions);
    say(cause->remedy, "Grow ");
    words_append(cause->remedy, grown);
    say(cause->remedy, ". That cannot be undone, and a key that moves loses its order. ");
    Tried advised = best_count(exam, what_if, TARGET_LOAD);
    if (advised.busiest < 1) {
        say_deployment(exam, &advised, cause);
    } else {
        say(cause->remedy, "That alone is not enough in the model: --write-config and run list "
                           "what else stands in the way.");
    }
    say(cause->remedy, " Or change none of that, and make the consumer %s times as fast.",
        amount_plain(speed_up).text);
}

void advise_cooling(const Examination *exam, WhatIf *what_if, guint topic, Finding *cause)
{
    double speed_up = speed_up_for(what_if, SAFE_LOAD);
    finding_set_figure(cause, "speed_up", speed_up);
    say(cause->remedy,
        "Find the busy key and spread its records over more keys, or make the consumer at least "
        "%s times as fast. No assignor helps, as one member reads a partition, and more partitions "
        "do not split a key.",
        amount_plain(speed_up).text);
    what_if_level(what_if, topic);
    Tried advised = best_count(exam, what_if, SAFE_LOAD);
    if (advised.busiest < 1 && advised.assignor == assignor_in_use(exam)) {
        say(cause->remedy, "%s With the topic's traffic spread evenly, the busiest of ",
            advised.members > what_if->members ? " Spreading it takes more members too." : "");
        say_members(exam, advised.members, cause->remedy);
        say(cause->remedy, " would be %s loaded.", amount_percent(advised.busiest).text);
        finding_set_figure(cause, "advised_members", advised.members);
        finding_set_figure(cause, "advised_load", advised.busiest);
    }
}
