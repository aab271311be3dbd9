#include <math.h>

#include "review/capacity/advice_findings.h"
#include "review/capacity/rollout.h"
#include "review/common/phrases.h"

/* Fewer moves are worth naming at no more than this share of the advice's, and for no more than
 * this many times its pods. */
static const double FEW_MOVES = 0.5;
static const double MOST_PODS_FOR_FEWER_MOVES = 1.5;

static const double FEWER_PODS = 0.95; /* The most of the advice's that is worth naming. */
static const double WASTEFUL = 2.5;    /* Times the pods that even traffic would need. */

static Finding *add_alternative(const Search *search, const Option *other, const char *kind,
                                const GString *title, GPtrArray *findings)
{
    Finding *finding = findings_add(findings, KIND_TRADE_OFF, FINDING_NOTE, "%s", title->str);
    finding_set_name(finding, "kind", kind);
    finding_set_subject(finding, SUBJECT_ASSIGNOR, other->setup.spec->label);
    finding_set_figure(finding, "pods", other->setup.pods);
    say(finding->remedy, "To take that way instead, ");
    rollout_summarise(search, &other->setup, MAX_NAMED_IN_FULL, finding->remedy);
    say(finding->remedy, ".");
    say(finding->evidence, "That also holds at %s: ", words_traffic(other->setup.scale).text);
    say_load(finding->evidence, &other->trial, search->config->target_utilisation);
    say(finding->evidence, ".");
    return finding;
}

static void say_pods_against(GString *text, const Option *other, const Option *advised)
{
    int32_t more = other->setup.pods - advised->setup.pods;
    if (more == 0) {
        say(text, "the same pods");
    } else {
        say(text, "%d %s pod%s", abs(more), more > 0 ? "more" : "fewer", abs(more) == 1 ? "" : "s");
    }
}

static void add_other_assignor(const Search *search, const Option *other, const Option *advised,
                               const char *kind, GPtrArray *findings)
{
    const char *label = other->setup.spec->label;
    double moves = other->trial.moved / advised->trial.moved;
    g_autoptr(GString) title = g_string_new(NULL);
    say(title, "With %s: ", words_assignor(label));
    say_pods_against(title, other, advised);
    if (moves <= FEW_MOVES) {
        say(title, ", and %s of the partition moves", amount_percent(moves).text);
    } else if (moves >= 1 / FEW_MOVES && isfinite(moves)) {
        say(title, ", and %s times the partition moves", amount_plain(round(moves)).text);
    }
    Finding *finding = add_alternative(search, other, kind, title, findings);
    finding_set_figure(finding, "moves_ratio", moves);
    if (other->trial.moved + advised->trial.moved > 0) {
        say(finding->evidence, " Over all the events it moves %s, against %s.",
            amount_of(round(other->trial.moved), "partition").text,
            amount_plain(round(advised->trial.moved)).text);
    }
    if (search->base.pods > 0 && !same_group_protocol(label, search->base.spec->label)) {
        say(finding->evidence, " It means leaving the group protocol in use.");
    }
    if (other->trial.copartitioned == 0 && advised->trial.copartitioned != 0) {
        say(finding->evidence, " It is no use to a consumer that joins topics by key.");
    }
}

static bool displaces(const Option *other, const Option *held, const Option *advised)
{
    const char *label = advised->setup.spec->label;
    return held->setup.pods == 0 || other->setup.pods < held->setup.pods ||
           (other->setup.pods == held->setup.pods &&
            switch_reluctance(label, other->setup.spec->label) <
                switch_reluctance(label, held->setup.spec->label));
}

static bool holds_when_judged(Search *search, const Option *option)
{
    return option->setup.pods > 0 && (!trial_clock_is_worthwhile(search->runner, &option->setup) ||
                                      trial_judge(search->runner, &option->setup).result.holds);
}

/* Each is given the advice's topics and settings. */
static void compare_assignors(Search *search, const Option *advised, GPtrArray *findings)
{
    Option fewer_pods = {0};
    Option fewer_moves = {0};
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    g_hash_table_add(tried, (void *)advised->setup.spec);
    for (guint i = 0; i < search->candidates->len; i++) {
        Setup setup = advised->setup;
        setup.spec = g_array_index(search->candidates, Setup, i).spec;
        setup.pods = search->base.pods;
        if (!g_hash_table_add(tried, (void *)setup.spec)) {
            continue;
        }
        Option other =
            search_fewest_pods(search, setup, advised->setup.pods * MOST_PODS_FOR_FEWER_MOVES + 1);
        if (other.setup.pods == 0) {
            continue;
        }
        if (other.setup.pods <= FEWER_PODS * advised->setup.pods &&
            displaces(&other, &fewer_pods, advised)) {
            fewer_pods = other;
        }
        if (other.trial.moved / advised->trial.moved <= FEW_MOVES &&
            displaces(&other, &fewer_moves, advised)) {
            fewer_moves = other;
        }
    }
    if (holds_when_judged(search, &fewer_pods)) {
        add_other_assignor(search, &fewer_pods, advised, "fewer-pods", findings);
    }
    if (fewer_moves.setup.spec != fewer_pods.setup.spec &&
        holds_when_judged(search, &fewer_moves)) {
        add_other_assignor(search, &fewer_moves, advised, "fewer-moves", findings);
    }
}

static const char *name_topic_changes(const Search *search, const Setup *setup)
{
    static const char *const NAMES[FIX_COUNT] = {[FIX_NONE] = "larger topics",
                                                 [FIX_SPEED_UP] = "faster code",
                                                 [FIX_REKEY] = "better spread keys"};
    return NAMES[topic_changes_fix(search->base.shape, setup->changes)];
}

/* The warning about joins gives the way to stay, if there is one. */
static void compare_with_staying(Search *search, const Option *advised, GPtrArray *findings)
{
    const AssignorSpec *in_use = search->base.spec;
    if (search->base.pods == 0 || advised->setup.spec == in_use ||
        findings_find(findings, KIND_BREAKS_JOINS)) {
        return;
    }
    Option staying = search_best(search, advised->setup.scale,
                                 (SearchLimits){.is_alternative = true, .only_assignor = in_use});
    if (staying.trial.result.holds) {
        g_autoptr(GString) title = g_string_new(NULL);
        say(title, "Staying on %s takes ", words_assignor(in_use->label));
        say_pods_against(title, &staying, advised);
        if (staying.setup.changes) {
            say(title, ", and %s", name_topic_changes(search, &staying.setup));
        }
        add_alternative(search, &staying, "stay-on-assignor", title, findings);
    }
}

static void warn_of_joins(Search *search, const Option *advised, GPtrArray *findings)
{
    const char *label = advised->setup.spec->label;
    bool lost_already =
        search->base.pods > 0 && !assignor_has(search->base.spec->label, TRAIT_COPARTITIONS);
    bool by_assignor = advised->trial.copartitioned == 0;
    if (lost_already || !(by_assignor || search_may_break_join(search, &advised->setup))) {
        return;
    }
    Finding *finding = findings_add(findings, KIND_BREAKS_JOINS,
                                    search->base.pods > 0 ? FINDING_PROBLEM : FINDING_NOTE,
                                    "%s%s is safe only if you do not join topics by key",
                                    by_assignor ? "Using " : "Growing topics unequally",
                                    by_assignor ? words_assignor(label) : "");
    say(finding->evidence, "A join needs topics of one size, with the same partition of each on "
                           "one consumer. Set joins to true or false in the config to settle it.");
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < search->candidates->len && finding->remedy->len == 0; i++) {
        const AssignorSpec *spec = g_array_index(search->candidates, Setup, i).spec;
        if (!assignor_has(spec->label, TRAIT_COPARTITIONS) ||
            !g_hash_table_add(tried, (void *)spec)) {
            continue;
        }
        Option keeper = search_best(
            search, advised->setup.scale,
            (SearchLimits){.is_alternative = true, .only_assignor = spec, .keeps_joins = true});
        if (keeper.trial.result.holds && keeper.trial.copartitioned != 0) {
            finding_set_subject(finding, SUBJECT_ASSIGNOR, spec->label);
            finding_set_figure(finding, "pods", keeper.setup.pods);
            say(finding->remedy, "If you do, ");
            if (search->base.pods > 0 && spec == search->base.spec && spec != advised->setup.spec) {
                say(finding->remedy, "stay on %s: ", words_assignor(spec->label));
            }
            rollout_summarise(search, &keeper.setup, MAX_NAMED_IN_FULL, finding->remedy);
            say(finding->remedy, ".");
        }
    }
    if (finding->remedy->len == 0) {
        say(finding->remedy, "If you do, run this config again with joins: true, and range "
                             "among its assignors.");
    }
}

static void compare_fixes(Search *search, const Option *advised, GPtrArray *findings)
{
    HotPartitionFix fix = topic_changes_fix(search->base.shape, advised->setup.changes);
    if (fix == FIX_NONE) {
        return;
    }
    Option other = search_best(search, advised->setup.scale,
                               (SearchLimits){.is_alternative = true, .barred_fix = fix});
    if (!other.trial.result.holds) {
        return;
    }
    g_autoptr(GString) title = g_string_new(NULL);
    say(title, "Without %s: ", name_topic_changes(search, &advised->setup));
    say_pods_against(title, &other, advised);
    if (other.setup.changes) {
        say(title, ", and %s", name_topic_changes(search, &other.setup));
    }
    add_alternative(search, &other, "other-cure", title, findings);
}

/* A team that is told to run pods which mostly wait should hear what it takes to run fewer. */
static void compare_with_fewer_pods(Search *search, const Option *advised, GPtrArray *findings)
{
    int32_t most = advised->setup.pods * 2 / 3;
    if (most < search->base.pods ||
        advised->setup.pods <= WASTEFUL * search_pods_if_even(search, advised->setup)) {
        return;
    }
    Option other = search_best(search, advised->setup.scale,
                               (SearchLimits){.is_alternative = true, .most_pods = most});
    if (other.setup.changes && other.trial.result.holds) {
        g_autoptr(GString) title = g_string_new(NULL);
        say(title, "With %s: ", name_topic_changes(search, &other.setup));
        say_pods_against(title, &other, advised);
        add_alternative(search, &other, "more-relief", title, findings);
    }
}

/* Growing to a multiple of the old size sends the fewest keys to another partition. */
static void compare_with_multiples(Search *search, const Option *advised, GPtrArray *findings)
{
    const Shape *shape = search->base.shape;
    int32_t topics = shape_topic_count(shape);
    g_autofree TopicChange *changes =
        g_memdup2(advised->setup.changes, topics * sizeof(TopicChange));
    double most_saved = 0;
    for (int32_t t = 0; changes && t < topics; t++) {
        int32_t old = shape_topic(shape, t)->least;
        int32_t multiple = topic_next_multiple(shape, t, changes[t].size);
        if (changes[t].size > 0 && !shape_topic(shape, t)->is_new) {
            most_saved = fmax(most_saved, topic_keys_moved(old, changes[t].size) -
                                              topic_keys_moved(old, multiple));
        }
        changes[t].size = multiple;
    }
    if (most_saved < 0.1) {
        return;
    }
    Setup setup = search_change_topics(search, advised->setup, changes);
    Option other = search_fewest_pods(search, setup, setup.pods * MOST_PODS_FOR_FEWER_MOVES);
    if (holds_when_judged(search, &other)) {
        g_autoptr(GString) title = g_string_new("With multiples of today's sizes: ");
        say_pods_against(title, &other, advised);
        say(title, ", and fewer keys change partition");
        add_alternative(search, &other, "fewer-keys-move", title, findings);
    }
}

void advice_find_trade_offs(Search *search, const Option *advised, GPtrArray *findings)
{
    warn_of_joins(search, advised, findings);
    compare_fixes(search, advised, findings);
    compare_with_fewer_pods(search, advised, findings);
    compare_with_staying(search, advised, findings);
    compare_assignors(search, advised, findings);
    compare_with_multiples(search, advised, findings);
}
