#include "inspect/diagnose/remedy.h"

#include <math.h>

#include "inspect/diagnose/forecast.h"
#include "inspect/diagnose/group_config.h"
#include "inspect/diagnose/set_load.h"
#include "review/capacity/rollout.h"

static const SweepOptions ONE_JOB = {.jobs = 1, .timeout_ns = 2000000000};

enum {
    SHORTEST_LOOK_S = 60,
    LONG_LOOK_S = 590,
};

/* The search for one cause's remedy. */
typedef struct {
    const Examination *exam;
    const Deployment *deployment;
    Finding *cause;
    GroupConfig *made;
    Search *search;
    bool knows_cost_of_backlog;
    double most_clear_seconds; /* For a faster drain. */
} Remedy;

/* Opens the search, at the config's target. Returns false if no member shows its limit. */
static bool remedy_start(Remedy *remedy, const Examination *exam, Finding *cause)
{
    *remedy = (Remedy){.exam = exam,
                       .deployment = &exam->diagnosis->deployment,
                       .cause = cause,
                       .made = group_config_for_remedy(exam->diagnosis, exam->set),
                       .knows_cost_of_backlog = set_load_measure(exam).knows_cost_of_backlog};
    const Config *config = remedy->made->config;
    if (remedy->made->throughput && !exam->diagnosis->is_glance) {
        remedy->search = search_at_rest(config, config->shapes->pdata[0],
                                        (JobRange){&ONE_JOB, 0, 1}, config->target_utilisation);
    }
    return remedy->search;
}

static void remedy_clear(Remedy *remedy)
{
    g_clear_pointer(&remedy->search, search_free);
    group_config_free(remedy->made);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remedy, remedy_clear)

static const AbAssignor *built_in_of(const Setup *setup)
{
    return &descriptor_of(setup->spec->label)->namesake->assignor;
}

/* The members of the set in each pod. Any others there belong to other listeners. */
static int32_t members_per_pod(const Remedy *remedy)
{
    const Shape *shape = remedy->search->base.shape;
    if (shape->subscriptions != SUBSCRIBE_LISTENERS) {
        return remedy->search->config->concurrency;
    }
    const Examination *exam = remedy->exam;
    double members = 0;
    for (guint s = 0; s < shape->shares->len; s++) {
        const Share *listener = &g_array_index(shape->shares, Share, s);
        const char *topic = shape_topic(shape, index_at(listener->topics, 0))->name;
        for (guint t = 0; t < exam->set->topics->len; t++) {
            const RealTopic *own = &exam->group->topics[index_at(exam->set->topics, t)];
            members += g_str_equal(own->name, topic) ? listener->weight : 0;
        }
    }
    return (int32_t)members;
}

static int32_t members_of(const Remedy *remedy, const Setup *setup)
{
    return setup->pods * members_per_pod(remedy);
}

static void set_figure(const Remedy *remedy, const char *prefix, const char *name, double value)
{
    g_autofree char *key = g_strconcat(prefix, "_", name, NULL);
    finding_set_figure(remedy->cause, key, value);
}

/* Appends "run 12 members (6 pods of 2 threads) on orders", with no capital. */
static void say_members(const Remedy *remedy, const Setup *setup)
{
    GString *text = remedy->cause->remedy;
    bool keeps = setup->pods == remedy->search->base.pods;
    int32_t members = members_of(remedy, setup);
    say(text, "%s %s", keeps ? "keep" : "run", amount_of(members, "member").text);
    if (members > setup->pods) {
        say(text, " (%s of %d threads)", amount_of(setup->pods, "pod").text,
            members_per_pod(remedy));
    }
    if (remedy->exam->diagnosis->sets->len > 1) {
        say(text, " on %s", remedy->exam->topics);
    }
    if (!keeps && setup->shape->subscriptions == SUBSCRIBE_SHARES) {
        say(text, ", with each subscription in today's proportion");
    }
    if (!keeps && remedy->deployment->count_setting) {
        say(text, ", by setting %s=%d", remedy->deployment->count_setting, members);
    }
}

static void say_how_to_switch(const Remedy *remedy, const Setup *setup, const char *setting_key)
{
    GString *text = remedy->cause->remedy;
    const AbAssignor *assignor = built_in_of(setup);
    const AbAssignor *old = built_in_of(&remedy->search->base);
    g_autofree char *setting = deployment_setting(remedy->deployment, assignor);
    finding_set_name(remedy->cause, setting_key, setting);
    if (assignor->protocol == AB_KIP848) {
        say(text, " Stay on KIP-848, and set %s on every member. " REMOTE_ASSIGNOR_WARNING,
            setting);
    } else if (assignor->protocol != old->protocol &&
               deployment_client(remedy->deployment) != JAVA_CLIENT) {
        say(text, " Stop all members, and start them with %s.", setting);
    } else {
        say(text, " Set %s%s. For a rolling deploy, list the present assignor after it.", setting,
            remedy->deployment->client ? "" : " (in the Java client's spelling)");
    }
    const AssignorFits *fits = remedy->exam->diagnosis->fits;
    if (fits->judged && fits->layout.copartitioned == 1 && has_trait(old, TRAIT_COPARTITIONS)) {
        say(text, " Do not switch if a join needs the same partition of each topic on one member.");
    }
}

/* Ends a sentence with the members and the assignor. The reader has already been told how to move
 * to the assignor of `earlier`, which is today's setup or the stopgap. */
static void say_deployment(const Remedy *remedy, const Setup *setup, const Setup *earlier,
                           const char *setting_key)
{
    GString *text = remedy->cause->remedy;
    const char *assignor = built_in_of(setup)->name;
    const AssignorSpec *today = remedy->search->base.spec;
    say_members(remedy, setup);
    if (setup->spec != today && setup->spec != earlier->spec) {
        say(text, " and switch to %s.", assignor);
        say_how_to_switch(remedy, setup, setting_key);
    } else if (setup->spec != today) {
        say(text, ", also with %s.", assignor);
        g_autofree char *setting = deployment_setting(remedy->deployment, built_in_of(setup));
        finding_set_name(remedy->cause, setting_key, setting);
    } else if (earlier->spec != today) {
        say(text, ", with %s as today.", assignor);
    } else {
        say(text, ".");
    }
}

/* Records the option's facts under names that start with `prefix`. Returns how long the backlog
 * takes to clear, or infinity if that is not known. */
static double say_outcome(const Remedy *remedy, const Option *option, const char *prefix)
{
    GString *text = remedy->cause->remedy;
    Forecast forecast = forecast_setup(remedy->exam, remedy->search, &option->setup);
    /* The forecast is of one seed. Among listeners, the trial's busiest may be another set's. */
    double load = remedy->made->has_listeners ? forecast.load
                                              : fmax(forecast.load, option->trial.result.load);
    double rate = load > 0 ? forecast.rate * (load / forecast.load) : 0;
    double seconds = remedy->knows_cost_of_backlog ? forecast.clear_seconds : INFINITY;
    say(text, " In the model the busiest member then receives %s records/s, %s of its limit",
        amount_plain(rate).text, amount_percent(load).text);
    if (isfinite(seconds)) {
        say(text, ", and the backlog clears in about %s", amount_duration(seconds).text);
    }
    say(text, ".");
    double target = remedy->search->config->target_utilisation;
    if (load_is_within(option->trial.result.load, target) && !load_is_within(load, target)) {
        say(text,
            " That is because %s keeps much of today's placement; if all members are stopped and "
            "started afresh, it is %s.",
            built_in_of(&option->setup)->name, amount_percent(option->trial.result.load).text);
    }
    g_autofree char *key = g_strconcat(prefix, "_assignor", NULL);
    finding_set_name(remedy->cause, key, built_in_of(&option->setup)->name);
    set_figure(remedy, prefix, "members", members_of(remedy, &option->setup));
    set_figure(remedy, prefix, "pods", option->setup.pods);
    set_figure(remedy, prefix, "load", load);
    set_figure(remedy, prefix, "rate", rate);
    return seconds;
}

/* The steps are worded as `run` words them. */
static void say_topic_changes(const Remedy *remedy, const Setup *setup)
{
    Finding *cause = remedy->cause;
    g_autoptr(GArray) steps = steps_new();
    rollout_list_topic_steps(remedy->search, setup, steps);
    for (guint s = 0; s < steps->len; s++) {
        say(cause->remedy, " %s", g_array_index(steps, AnswerStep, s).text);
    }
    const char *subject = cause->subject[SUBJECT_TOPIC];
    TopicChange named = {0}; /* That of the cause's topic, or else of the first that changes. */
    for (int32_t t = 0; setup->changes && t < shape_topic_count(setup->shape); t++) {
        bool is_subject = g_strcmp0(shape_topic(setup->shape, t)->name, subject) == 0;
        if (topic_is_changed(&setup->changes[t]) && (is_subject || !topic_is_changed(&named))) {
            named = setup->changes[t];
        }
    }
    if (named.size > 0) {
        finding_set_figure(cause, "advised_partitions", named.size);
    }
    if (named.throughput > 0) {
        finding_set_figure(cause, "advised_throughput", named.throughput);
    }
}

static void start_paragraph(GString *text)
{
    say(text, "%s", text->len > 0 ? "\n" : "");
}

static bool grows_a_topic(const Setup *setup)
{
    bool grows = false;
    for (int32_t t = 0; setup->changes && t < shape_topic_count(setup->shape); t++) {
        grows |= setup->changes[t].size > 0;
    }
    return grows;
}

/* One look at a group is no ground for what cannot be undone. So before a plan that grows a topic,
 * this says what members alone can do, starting from `earlier`. */
static void say_headroom_without_growth(const Remedy *remedy, const Setup *earlier, Amount target)
{
    Search *search = remedy->search;
    GString *text = remedy->cause->remedy;
    double least_load = search_least_load(search, *earlier);
    bool may_do = load_is_within(least_load, search->config->target_utilisation);
    Option reversible = may_do ? search_fewest_pods(search, *earlier, INFINITY) : (Option){0};
    if (reversible.setup.pods > 0) {
        say(text, "To bring every member within %s of its limit with the topics as they are, ",
            target.text);
        say_members(remedy, &reversible.setup);
        say(text, "%s.", earlier->spec == search->base.spec ? "" : " after that switch");
        finding_set_figure(remedy->cause, "members_without_growth",
                           members_of(remedy, &reversible.setup));
    } else {
        say(text, "More members alone do not bring every member within %s of its limit",
            target.text);
        say(text, may_do ? "." : ", as one partition takes %s.", amount_percent(least_load).text);
    }
    say(text, " Grow no topic on one short look: that cannot be undone, and gains nothing if the "
              "members all wait on one thing, such as a database. To rule that out, save a "
              "reading, run fewer or more members, and give inspect both readings.");
}

/* A cluster can be asked for a longer look or for its history, so more is asked of it. */
static bool has_ground_for_growth(const RealGroup *group)
{
    return group->seconds >= (group->from_broker ? LONG_LOOK_S : SHORTEST_LOOK_S);
}

static void say_plan(const Remedy *remedy, const Option *plan, const Option *stopgap)
{
    GString *text = remedy->cause->remedy;
    Amount target = amount_percent(remedy->search->config->target_utilisation);
    const Setup *earlier = stopgap->setup.pods > 0 ? &stopgap->setup : &remedy->search->base;
    bool is_alone = text->len == 0;
    start_paragraph(text);
    if (plan->setup.pods == 0) {
        say(text, "Nothing that was tried brings every member within %s of its limit.",
            target.text);
        return;
    }
    if (grows_a_topic(&plan->setup)) {
        say_headroom_without_growth(remedy, earlier, target);
        if (!has_ground_for_growth(remedy->exam->group)) {
            say(text, " For a topic's size, then run what --write-config writes, with --history 7d "
                      "for the real peak.");
            return;
        }
        say(text,
            " If more members did help, and this traffic lasts, the plan with headroom is to ");
    } else {
        say(text, "%s every member within %s of its limit, ",
            is_alone ? "To stop the lag and keep" : "For headroom, with", target.text);
    }
    say_deployment(remedy, &plan->setup, earlier, "setting");
    say_topic_changes(remedy, &plan->setup);
    finding_set_figure(remedy->cause, "clears_in_s", say_outcome(remedy, plan, "advised"));
}

/* Offers this project's plug-in as another way, if the group can run it and it would do. */
static void offer_weighted(const Remedy *remedy)
{
    const Deployment *deployment = remedy->deployment;
    if (deployment_client(deployment) != JAVA_CLIENT || deployment->assigns_itself ||
        deployment->protocol == STATED_KIP848) {
        return;
    }
    const Descriptor *weighted = descriptor_of("weighted");
    Setup setup = remedy->search->base;
    setup.spec = &(AssignorSpec){.label = weighted->label, .assignor = weighted->built_in};
    Forecast forecast = forecast_setup(remedy->exam, remedy->search, &setup);
    if (load_is_within(forecast.ordinary_load, STOPGAP_LOAD)) {
        say(remedy->cause->remedy,
            "\nOr keep today's members, and place partitions by their load with the weighted "
            "plug-in (docs/assignors.md) and --write-loads: the busiest then runs at %s.",
            amount_percent(forecast.load).text);
        finding_set_figure(remedy->cause, "weighted_load", forecast.load);
    }
}

/* With a member for each partition of a topic, range gives any others nothing. */
static void warn_of_hidden_members(const Remedy *remedy)
{
    const Examination *exam = remedy->exam;
    int32_t members = (int32_t)exam->set->members->len;
    bool may_hide = real_group_may_hide_members(exam->group) &&
                    !remedy->deployment->assigns_itself &&
                    has_trait(built_in_of(&remedy->search->base), TRAIT_COPARTITIONS);
    for (guint t = 0; t < exam->set->topics->len; t++) {
        may_hide &= exam->group->topics[index_at(exam->set->topics, t)].size <= members;
    }
    if (may_hide) {
        say(remedy->cause->remedy,
            " Count your members first: range would leave any beyond %d idle, and this output "
            "does not list those.",
            members);
    }
}

/* Today's setup is seen to fall behind, whatever the model makes of it. Another may hold in the
 * model only because that starts afresh, or takes every member for the fastest. */
static bool would_still_lag(const Setup *setup, void *data)
{
    const Remedy *remedy = data;
    const Setup *today = &remedy->search->base;
    return (setup->pods == today->pods && setup->spec == today->spec && !setup->changes) ||
           !load_is_within(forecast_setup(remedy->exam, remedy->search, setup).ordinary_load,
                           STOPGAP_LOAD);
}

Amount speed_up_to_keep_up(const Examination *exam, Finding *cause)
{
    double factor = ceil(10 * set_load_measure(exam).busiest / STOPGAP_LOAD) / 10;
    finding_set_figure(cause, "speed_up", factor);
    return amount_plain(factor);
}

void advise_on_overload(const Examination *exam, Finding *cause)
{
    g_auto(Remedy) remedy;
    if (!remedy_start(&remedy, exam, cause)) {
        say(cause->remedy, "Add members, or make the consumer faster.");
        return;
    }
    Search *search = remedy.search;
    search->veto = (SetupVeto){would_still_lag, &remedy};
    Option plan = search_best(search, 1, (SearchLimits){0});
    Option stopgap = search_stopgap(search, &plan);
    if (stopgap.setup.pods > 0) {
        start_paragraph(cause->remedy);
        say(cause->remedy, "To stop the lag now, ");
        say_deployment(&remedy, &stopgap.setup, &search->base, "stopgap_setting");
        finding_set_figure(cause, "stopgap_clears_in_s", say_outcome(&remedy, &stopgap, "stopgap"));
    }
    /* What cannot be undone comes last. A hot partition's remedy begins with faster code already.
     */
    if (stopgap.setup.pods == 0 && (plan.setup.pods == 0 || plan.setup.changes) &&
        cause->kind != KIND_HOT_PARTITION) {
        say(cause->remedy,
            "To stop the lag with the topics as they are, make the consumer at least %s times as "
            "fast.",
            speed_up_to_keep_up(exam, cause).text);
    }
    say_plan(&remedy, &plan, &stopgap);
    const Setup *first = stopgap.setup.pods > 0 ? &stopgap.setup : &plan.setup;
    if (first->pods > 0 && !first->changes) {
        finding_set_figure(cause, "least_members", members_of(&remedy, first));
        warn_of_hidden_members(&remedy);
    }
    if (cause->kind == KIND_STACKED_PARTITIONS &&
        (first->pods != search->base.pods || first->changes)) {
        offer_weighted(&remedy);
    }
}

static bool drains_too_slowly(const Setup *setup, void *data)
{
    const Remedy *remedy = data;
    return !(forecast_setup(remedy->exam, remedy->search, setup).clear_seconds <
             remedy->most_clear_seconds);
}

/* No count takes the busiest member below the load of one partition, so the goal allows that. */
static Option find_faster_drain(Remedy *remedy)
{
    Search *search = remedy->search;
    Setup setup = search->base;
    search->runner->goal.load = fmax(search->runner->goal.load, search_least_load(search, setup));
    search->veto = (SetupVeto){drains_too_slowly, remedy};
    setup.pods++;
    return search_fewest_pods(search, setup, remedy->exam->rows->len);
}

void advise_faster_drain(const Examination *exam, double seconds, Finding *cause)
{
    g_auto(Remedy) remedy;
    bool can_tell = remedy_start(&remedy, exam, cause) && remedy.knows_cost_of_backlog;
    remedy.most_clear_seconds = seconds / 2;
    Option faster = can_tell ? find_faster_drain(&remedy) : (Option){0};
    if (faster.setup.pods == 0) {
        say(cause->remedy, " Otherwise make the consumer faster%s.",
            can_tell ? ": in the model, more members would not even halve the wait"
                     : ", or add members");
        return;
    }
    say(cause->remedy, " Otherwise ");
    say_deployment(&remedy, &faster.setup, &remedy.search->base, "setting");
    finding_set_figure(cause, "advised_clears_in_s", say_outcome(&remedy, &faster, "advised"));
}
