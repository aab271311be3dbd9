/* Weighs the ways of changing a deployment against each other, the least troublesome first. */
#include <math.h>
#include <string.h>

#include "sizing/finalist.h"
#include "sizing/search.h"

enum {
    MAX_BATCH_DOUBLINGS = 4,
};

/* A change is made only if it divides the pods by more than its weight. A new assignor, membership
 * or set of settings is also worth one pod, so that a small group is not redeployed to save one. */
static const double WEIGHT_OF_REDEPLOY = 1.1;
static const double WEIGHT_OF_NEW_PROTOCOL = 1.15;
static const double WEIGHT_OF_PLUG_IN = 1.0001; /* It never wins a tie. */
static const double WEIGHT_OF_LARGER_BATCHES = 1.25;
static const double WEIGHT_OF_GROWTH = 2;
static const double WEIGHT_OF_SPEED_UP = 2; /* Times the factor by which the code must be faster. */
static const double WEIGHT_OF_REKEYING = 8;
static const double WEIGHT_OF_FURTHER_CHANGE = 1.25;

static const double WEIGHT_OF_LARGER_NEW_TOPIC = 1.1;

/* A sane count is within this many times what even traffic would need, and two more. Each pod
 * beyond that mostly waits, and counts several times over. */
static const double SANE_POD_RATIO = 2.5;
static const double WEIGHT_OF_WASTED_POD = 4;

/* Each proposal lowers the load of the busiest partitions to this share of the last. */
static const double LEVEL_STEP = 0.92;

static bool tries_only_fresh_starts(const Search *search)
{
    const GArray *events = search->runner->events;
    const Event *event = &g_array_index(events, Event, 0);
    return events->len == 1 && event->phase_count == 1 && event->phases[0].kind == EVENT_START;
}

/* Chooses between two options that take the same effort. The protocol of the config's first
 * assignor is the likelier to be in use, so it wins. The seeds blur the partitions that are revoked
 * and moved, so those decide only where one is at least twice the other. */
static bool is_preferable(const Search *search, const Option *option, const Option *rival)
{
    const char *first = search->base.spec->label;
    if (!same_group_protocol(option->setup.spec->label, rival->setup.spec->label)) {
        return same_group_protocol(option->setup.spec->label, first);
    }
    const Trial *ours = &option->trial;
    const Trial *theirs = &rival->trial;
    if ((ours->copartitioned == 0) != (theirs->copartitioned == 0)) {
        return theirs->copartitioned == 0;
    }
    /* A running group that moves to a sticky assignor does not get the layout of a fresh start, so
     * with no other event to go by, that assignor's load is the less certain. */
    bool both_redeploy = search_needs_redeploy(search, &option->setup) &&
                         search_needs_redeploy(search, &rival->setup);
    if (both_redeploy && tries_only_fresh_starts(search) &&
        setup_is_sticky(&option->setup) != setup_is_sticky(&rival->setup)) {
        return setup_is_sticky(&rival->setup);
    }
    const double costs[][2] = {{ours->revoked, theirs->revoked}, {ours->moved, theirs->moved}};
    for (size_t i = option->setup.settings ? 0 : 1; i < G_N_ELEMENTS(costs); i++) {
        if (fmax(costs[i][0], costs[i][1]) > 2 * fmin(costs[i][0], costs[i][1])) {
            return costs[i][0] < costs[i][1];
        }
    }
    /* A team that must redeploy anyway should not be sent to an assignor that stops every member.
     */
    bool we_stop_all = descriptor_of(option->setup.spec->label)->protocol == AB_EAGER;
    bool they_stop_all = descriptor_of(rival->setup.spec->label)->protocol == AB_EAGER;
    if (we_stop_all != they_stop_all && both_redeploy) {
        return they_stop_all;
    }
    return ours->result.load < theirs->result.load * (1 - LEAST_REAL_DROP);
}

/* A sticky assignor of the other protocol evens out the members' totals. If one of the group's own
 * protocol does too, any gain at a fresh start is luck, which a migration would not repeat. */
static bool could_win_only_by_luck(const Search *search, const Setup *setup)
{
    const char *today = search->base.spec->label;
    if (search->base.pods == 0 || !tries_only_fresh_starts(search) || !setup_is_sticky(setup) ||
        same_group_protocol(setup->spec->label, today) ||
        !assignor_has(setup->spec->label, TRAIT_EVENS_TOTALS)) {
        return false;
    }
    for (guint i = 0; i < search->candidates->len; i++) {
        const char *label = g_array_index(search->candidates, Setup, i).spec->label;
        if (same_group_protocol(label, today) && assignor_has(label, TRAIT_EVENS_TOTALS)) {
            return true;
        }
    }
    return false;
}

/* One call of search_best(). */
typedef struct {
    Search *search;
    SearchLimits limits;
    Option best;
    double sane_pods;
    bool may_shrink; /* Fewer pods than today's are tried. */
} Contest;

static void enter(Contest *contest, Setup setup, double weight)
{
    Search *search = contest->search;
    const AssignorSpec *only = contest->limits.only_assignor;
    if (only ? setup.spec != only : could_win_only_by_luck(search, &setup)) {
        return;
    }
    int32_t surcharge = search_needs_redeploy(search, &setup);
    bool in_use = search->base.pods > 0 && setup.spec == search->base.spec;
    weight *= is_plug_in(setup.spec->label) && !in_use ? WEIGHT_OF_PLUG_IN : 1;
    if (surcharge > 0) {
        bool stays = same_group_protocol(setup.spec->label, search->base.spec->label);
        weight *= WEIGHT_OF_REDEPLOY * (stays ? 1 : WEIGHT_OF_NEW_PROTOCOL);
    }
    setup.pods =
        MAX(contest->may_shrink ? 0 : search->base.pods, search_pods_if_even(search, setup));
    double most = contest->best.effort / weight * (1 + 1e-9) - surcharge;
    most = fmin(most, contest->sane_pods + (most - contest->sane_pods) / WEIGHT_OF_WASTED_POD);
    if (contest->limits.most_pods > 0) {
        most = fmin(most, contest->limits.most_pods);
    }
    Option option = search_count_up(search, setup, most);
    double wasted = fmax(0, option.setup.pods - contest->sane_pods);
    option.effort = (option.effort + surcharge + (WEIGHT_OF_WASTED_POD - 1) * wasted) * weight;
    if (option.setup.pods > 0 &&
        (contest->best.setup.pods == 0 || option.effort < contest->best.effort ||
         is_preferable(search, &option, &contest->best))) {
        contest->best = option;
    }
}

/* More pods are quick to add, and so is an assignor that the client already has. A sticky one would
 * keep much of the placement that is failing. */
static bool is_quick_change(const Search *search, const Setup *setup)
{
    const Setup *today = &search->base;
    const char *label = setup->spec->label;
    return setup->settings == today->settings && setup->is_static == today->is_static &&
           (setup->spec == today->spec || (same_group_protocol(label, today->spec->label) &&
                                           !setup_is_sticky(setup) && !is_plug_in(label)));
}

/* Enters each candidate with the topics as they are, unless one partition is plainly too much. */
static void enter_candidates(Contest *contest, double scale)
{
    const Search *search = contest->search;
    Setup today = search->base;
    today.scale = scale;
    if (search->runner->is_at_rest && !today.settings &&
        !load_is_within(search_least_load(search, today), search->runner->goal.load)) {
        return;
    }
    for (guint i = 0; i < search->candidates->len; i++) {
        Setup setup = g_array_index(search->candidates, Setup, i);
        setup.scale = scale;
        if (!search->is_for_stopgap || is_quick_change(search, &setup)) {
            enter(contest, setup, 1);
        }
    }
}

/* Changes to topics are worked out for one membership and one set of settings, and tried with each
 * assignor. */
static void enter_each_assignor(Contest *contest, const Setup *first, Setup changed, double weight)
{
    const GArray *candidates = contest->search->candidates;
    for (guint i = 0; i < candidates->len; i++) {
        const Setup *candidate = &g_array_index(candidates, Setup, i);
        if (candidate->settings == first->settings && candidate->is_static == first->is_static) {
            changed.spec = candidate->spec;
            enter(contest, changed, weight);
        }
    }
}

/* Larger batches share out batch_overhead_s over more records. */
static void try_larger_batches(Contest *contest, const Setup *first)
{
    Search *search = contest->search;
    Settings settings = *first->settings;
    for (int i = 0; i < MAX_BATCH_DOUBLINGS && contest->best.setup.pods == 0; i++) {
        settings.max_poll_records *= 2;
        if (settings.max_poll_records <= INT32_MAX &&
            full_poll_fits(search->config, first->shape, &settings)) {
            Setup setup = *first;
            setup.settings = search_keep(search, &settings, sizeof settings);
            enter_each_assignor(contest, first, setup, WEIGHT_OF_LARGER_BATCHES);
        }
    }
}

static double weigh_changes(const Search *search, const TopicChange *changes)
{
    const Shape *shape = search->base.shape;
    double growth = 1;
    double speed_up = 1;
    double rekeying = 1;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        if (changes[t].size > 0) {
            growth = fmax(growth, shape_topic(shape, t)->is_new ? WEIGHT_OF_LARGER_NEW_TOPIC
                                                                : WEIGHT_OF_GROWTH);
        }
        rekeying = changes[t].rekeyed ? WEIGHT_OF_REKEYING : rekeying;
        if (changes[t].throughput > 0) {
            speed_up = fmax(speed_up, WEIGHT_OF_SPEED_UP * changes[t].throughput /
                                          topic_throughput(search->config, shape, t));
        }
    }
    return growth * speed_up * rekeying;
}

static bool same_changes(const TopicChange *a, const TopicChange *b, int32_t topics)
{
    bool same = true;
    for (int32_t t = 0; t < topics; t++) {
        same &= a[t].size == b[t].size && a[t].throughput == b[t].throughput &&
                a[t].rekeyed == b[t].rekeyed;
    }
    return same;
}

/* Code that has to be made faster anyway can be made a little faster still, if that spares the team
 * other changes. */
static bool are_changes_enough(const Search *search, const Setup *setup, HotPartitionFix fix,
                               int32_t even)
{
    int32_t today = search->base.pods;
    if (fix == FIX_SPEED_UP && today > 0) {
        return setup->pods == today && !search_needs_redeploy(search, setup);
    }
    return setup->pods <= MAX(2 * even + 2, today);
}

/* Partitions that are bearable alone may share a member, so ever lighter ones are proposed until
 * the pods are near what even traffic would need. */
static void try_topic_changes(Contest *contest, const Setup *first, HotPartitionFix fix)
{
    Search *search = contest->search;
    int32_t topics = shape_topic_count(first->shape);
    size_t size = topics * sizeof(TopicChange);
    g_autofree TopicChange *changes = g_malloc0(size);
    g_autofree TopicChange *tried = g_malloc0(size);
    double target = search_allowed_load(search);
    double surplus = 1;
    search_renew_allowance(search);
    Setup measured = *first;
    measured.pods =
        first->shape->measurements ? search_pods_if_even(search, *first) : search->most_swept;
    for (int step = 0; pow(LEVEL_STEP, step) * (2 * topics + 2) > 1; step++) {
        if (search_is_spent(search) ||
            !topic_changes_propose(search->config, &measured, target * pow(LEVEL_STEP, step),
                                   target, fix, changes)) {
            return;
        }
        if (topic_changes_fix(first->shape, changes) != fix ||
            same_changes(changes, tried, topics)) {
            continue;
        }
        memcpy(tried, changes, size);
        g_autofree TopicChange *applied = g_memdup2(changes, size);
        if (contest->limits.keeps_joins) {
            topic_changes_keep_sizes_equal(first->shape, applied);
        }
        Setup changed = search_change_topics(search, *first, applied);
        double weight = weigh_changes(search, changes) * surplus;
        int32_t even = search_pods_if_even(search, changed);
        enter_each_assignor(contest, first, changed, weight);
        bool leads = contest->best.setup.shape == changed.shape;
        if (weight * MAX(even, search->base.pods) >= contest->best.effort ||
            (leads && are_changes_enough(search, &contest->best.setup, fix, even))) {
            return;
        }
        surplus *=
            leads && contest->best.setup.pods <= contest->sane_pods ? WEIGHT_OF_FURTHER_CHANGE : 1;
    }
}

/* The same setup with these changes to its topics, which may be none at all. */
static Setup with_changes(Search *search, Setup setup, const TopicChange *changes)
{
    for (int32_t t = 0; t < shape_topic_count(setup.shape); t++) {
        if (topic_is_changed(&changes[t])) {
            return search_change_topics(search, setup, changes);
        }
    }
    setup.shape = search->base.shape;
    setup.changes = NULL;
    return setup;
}

typedef enum {
    UNDO_GROWTH = 1 << 0,
    UNDO_CODE = 1 << 1, /* Faster code, and new keys. */
} Undoing;

/* Undoes that in one topic, or in all if it is -1. Where joins are kept, topics of one size go
 * together. A new topic keeps the size that the plan for more traffic gives it. */
static TopicChange *undo_changes(const Contest *contest, const TopicChange *changes, int32_t topic,
                                 Undoing what)
{
    const Shape *shape = contest->search->base.shape;
    TopicChange *rest = g_memdup2(changes, shape_topic_count(shape) * sizeof *changes);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicPlan *plan = shape_topic(shape, t);
        bool is_meant = topic < 0 || t == topic;
        bool goes_along =
            is_meant || (contest->limits.keeps_joins &&
                         topic_join_class(plan) == topic_join_class(shape_topic(shape, topic)));
        if (what & UNDO_GROWTH && goes_along && !(plan->is_new && contest->limits.towards)) {
            rest[t].size = 0;
        }
        if (what & UNDO_CODE && is_meant) {
            rest[t] = (TopicChange){.size = rest[t].size};
        }
    }
    return rest;
}

static bool try_undoing(Contest *contest, int32_t topic, Undoing what)
{
    Search *search = contest->search;
    Option *best = &contest->best;
    if (!best->setup.changes) {
        return false;
    }
    g_autofree TopicChange *rest = undo_changes(contest, best->setup.changes, topic, what);
    if (same_changes(rest, best->setup.changes, shape_topic_count(best->setup.shape))) {
        return false;
    }
    Setup setup = with_changes(search, best->setup, rest);
    bool holds = trial_run_and_confirm(search->runner, &setup, UNTIL_IT_FAILS).result.holds &&
                 !search_is_vetoed(search, &setup);
    if (holds) {
        *best =
            (Option){setup, trial_run_and_confirm(search->runner, &setup, IN_FULL), best->effort};
    }
    return holds;
}

/* Drops each change to a topic that the same pods can do without, growth first. Under one skew for
 * the whole shape, topics change all together or not at all. */
static void drop_needless_changes(Contest *contest)
{
    const Shape *shape = contest->search->base.shape;
    int32_t topics = shape->traffic.skew > 0 ? 0 : shape_topic_count(shape);
    search_renew_allowance(contest->search);
    for (bool dropped = contest->best.setup.changes; dropped;) {
        dropped = false;
        for (Undoing what = UNDO_GROWTH; what <= UNDO_CODE; what <<= 1) {
            for (int32_t t = -1; t < topics && !search_is_spent(contest->search); t++) {
                dropped |= try_undoing(contest, t, what);
            }
        }
        Setup smaller = contest->best.setup;
        smaller.pods = contest->search->base.pods;
        Option fewer =
            dropped ? search_fewest_pods(contest->search, smaller, contest->best.setup.pods - 1)
                    : (Option){0};
        if (fewer.setup.pods > 0) {
            contest->best = (Option){fewer.setup, fewer.trial, contest->best.effort};
        }
    }
}

/* The plan for more traffic, with any of its kinds of change left for later. It is itself the last
 * resort, since it holds with more traffic than this. */
static void enter_steps_towards(Contest *contest, double scale)
{
    Search *search = contest->search;
    Setup goal = *contest->limits.towards;
    goal.scale = scale;
    contest->limits.most_pods = goal.pods;
    Setup today = g_array_index(search->candidates, Setup, 0);
    today.scale = scale;
    for (int what = goal.changes ? UNDO_GROWTH | UNDO_CODE : 0; what >= 0; what--) {
        g_autofree TopicChange *rest =
            goal.changes ? undo_changes(contest, goal.changes, -1, what) : NULL;
        Setup step = rest ? with_changes(search, goal, rest) : goal;
        double weight = rest ? weigh_changes(search, rest) : 1;
        today.shape = step.shape;
        today.changes = step.changes;
        search_renew_allowance(search);
        if (search->base.pods > 0 &&
            (today.spec != goal.spec || today.is_static != goal.is_static ||
             today.settings != goal.settings)) {
            enter(contest, today, weight);
        }
        enter(contest, step, weight);
        if (!step.changes && contest->best.setup.pods > 0) {
            return;
        }
    }
    if (contest->best.setup.pods == 0) {
        contest->best =
            (Option){goal, trial_run_and_confirm(search->runner, &goal, IN_FULL), goal.pods};
    }
}

static bool has_new_topic(const Shape *shape)
{
    bool has = false;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        has |= shape_topic(shape, t)->is_new;
    }
    return has;
}

static bool is_barred(const Contest *contest, HotPartitionFix fix)
{
    const Search *search = contest->search;
    /* A join, or the state of a Streams task, depends on the keys as they are. A measured curve is
     * that of the code as it is. */
    return (fix != FIX_NONE && fix == contest->limits.barred_fix) ||
           (fix == FIX_REKEY && (contest->limits.keeps_joins || search->config->is_streams)) ||
           (fix == FIX_SPEED_UP && search->base.shape->measurements);
}

/* Topics are left alone if a sane number of pods holds. */
static void enter_every_change(Contest *contest, double scale)
{
    Search *search = contest->search;
    search_renew_allowance(search);
    enter_candidates(contest, scale);
    Setup first = g_array_index(search->candidates, Setup, 0);
    first.scale = scale;
    if (first.settings && settings_batch_overhead(first.settings) > 0 &&
        client_has_option(search->client, "max.poll.records")) {
        try_larger_batches(contest, &first);
    }
    int32_t pods = contest->best.setup.pods;
    if (pods > 0 && pods <= contest->sane_pods && !has_new_topic(first.shape)) {
        return;
    }
    double least = MAX(search->base.pods, search_pods_if_even(search, first));
    for (HotPartitionFix fix = FIX_NONE; fix < FIX_COUNT; fix++) {
        if ((fix == FIX_NONE || contest->best.effort > WEIGHT_OF_GROWTH * least + 2) &&
            !is_barred(contest, fix)) {
            try_topic_changes(contest, &first, fix);
        }
    }
}

/* Past the peak of a measured curve, each further pod takes throughput away. */
static bool is_crowded(Search *search, const Setup *today)
{
    int32_t members = today->pods * setup_scenario(search->config, today).concurrency;
    return today->shape->measurements && members > scaling_useful_members(today->shape->scaling) &&
           !trial_run_and_confirm(search->runner, today, UNTIL_IT_FAILS).result.holds;
}

Option search_best(Search *search, double scale, SearchLimits limits)
{
    limits.keeps_joins |= search->config->joins == JOINS_TRUE ||
                          (search->config->is_streams && search->config->joins == JOINS_UNSAID);
    Contest contest = {search, limits, {.effort = INFINITY}, 0, false};
    if (search->candidates->len == 0 || search_is_past_ceiling(search, scale) ||
        search_allowed_load(search) == 0) {
        return contest.best;
    }
    Setup today = search->base;
    today.scale = scale;
    contest.sane_pods = fmax(today.pods, SANE_POD_RATIO * search_pods_if_even(search, today) + 2);
    contest.may_shrink = is_crowded(search, &today);
    if (limits.towards) {
        enter_steps_towards(&contest, scale);
    } else {
        enter_every_change(&contest, scale);
    }
    drop_needless_changes(&contest);
    return contest.best.setup.pods > 0 ? finalist_confirm(search, contest.best, limits)
                                       : contest.best;
}

Option search_stopgap(const Search *search, const Option *plan)
{
    g_autoptr(Search) quick =
        search_at_rest(search->config, search->base.shape, search->runner->jobs, STOPGAP_LOAD);
    quick->veto = search->veto;
    quick->is_for_stopgap = true;
    if (search_is_past_ceiling(quick, 1)) {
        return (Option){.effort = INFINITY};
    }
    /* Any change of pods or assignor is quicker than one of the topics or the code. */
    double most_effort = plan->effort;
    for (int32_t t = 0; plan->setup.changes && t < shape_topic_count(plan->setup.shape); t++) {
        most_effort = topic_is_changed(&plan->setup.changes[t]) ? INFINITY : most_effort;
    }
    Contest contest = {.search = quick, .best.effort = most_effort, .sane_pods = AB_MAX_MEMBERS};
    search_renew_allowance(quick);
    enter_candidates(&contest, 1);
    Option stopgap = contest.best;
    stopgap.trial.peak_event = NULL; /* The event was the other search's own. */
    bool is_a_change =
        stopgap.setup.pods > search->base.pods || stopgap.setup.spec != search->base.spec;
    return is_a_change && stopgap.effort < most_effort ? stopgap : (Option){.effort = INFINITY};
}
