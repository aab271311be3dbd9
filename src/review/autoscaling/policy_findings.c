#include "review/autoscaling/policy_findings.h"

#include <math.h>

#include "io/words.h"
#include "review/autoscaling/policy_verdict.h"
#include "review/common/clock_error.h"
#include "sim/replay/replay_traffic.h"
#include "sizing/policy_space.h"

#define NOTICEABLE_RELIEF 0.02
#define LITTLE_GROWTH 1.2
#define NEARLY_ALWAYS 0.9

enum {
    MAX_COUNTS_EXAMINED = 200,
    SEEDS_FOR_A_HINT = 2,
};

typedef struct {
    const ReplayCase *replay;
    const PolicySearch *search;
    const PolicyOption *choice;
    GPtrArray *findings;
} PolicyReview;

static void find_little_headroom(const PolicyReview *review)
{
    if (!review->choice || review->search->choice_headroom >= LITTLE_GROWTH) {
        return;
    }
    ReplayCase busier = review->search->day;
    busier.setup.scale *= LITTLE_GROWTH;
    ReplayResult result =
        policy_try(&busier, review->choice, seeds_in_full(SEEDS_CHOOSING, SEEDS_FOR_A_HINT));
    if (result.holds || isinf(result.delay)) {
        return;
    }
    Finding *finding =
        findings_add(review->findings, KIND_LITTLE_HEADROOM, FINDING_NOTE,
                     "With %s more traffic, a record would wait %s",
                     amount_percent(LITTLE_GROWTH - 1).text, amount_duration(result.delay).text);
    say(finding->evidence,
        "The answer holds for the traffic that was replayed, with little to spare.");
    say(finding->remedy, "If busier days come, set traffic_scale: %g and follow that answer.",
        busier.setup.scale);
    finding_set_figure(finding, "delay_s", result.delay);
}

static void find_missed_incidents(const PolicyReview *review)
{
    const PolicySearch *search = review->search;
    for (guint s = 0; review->choice && s < search->stresses->len; s++) {
        const Stress *stress = search->stresses->pdata[s];
        const ReplayResult *result = policy_search_changes(search)
                                         ? &g_array_index(search->choice_results, ReplayResult, s)
                                         : &stress->today;
        if (stress->kind != STRESS_INCIDENT || result->holds) {
            continue;
        }
        Finding *finding = findings_add(review->findings, KIND_MISSES_IN_INCIDENT, FINDING_PROBLEM,
                                        "In %s, a record waits up to %s", stress->brief.event.name,
                                        amount_duration(result->delay).text);
        say(finding->evidence, "Waits are over the target for %s.",
            amount_duration(result->seconds_over).text);
        say(finding->remedy,
            "No scaler shortens an outage, or the session.timeout.ms for which a dead pod's "
            "partitions go unread. A higher minReplicaCount clears the backlog sooner.");
        finding_set_name(finding, "event", stress->brief.event.name);
        finding_set_figure(finding, "delay_s", result->delay);
    }
}

/* Only the Kafka trigger stops at the number of partitions. */
static double most_pods_asked(const PolicyReview *review, const TrafficSurvey *survey)
{
    const ScalerPolicy *policy = &review->search->today.policy;
    bool is_capped = true;
    for (int t = 0; t < policy->trigger_count; t++) {
        is_capped &= policy->triggers[t].kind == TRIGGER_KAFKA && !policy->triggers[t].allow_idle;
    }
    double partitions = survey->useful_pods * replay_case_scenario(review->replay).concurrency;
    return is_capped ? fmin(policy->max, partitions) : policy->max;
}

static const Trigger *trigger_that_asks_most(const ScalerPolicy *policy, double lag, double rate,
                                             double *most)
{
    const Trigger *found = NULL;
    for (const Trigger *trigger = policy->triggers;
         trigger < policy->triggers + policy->trigger_count; trigger++) {
        double pods = trigger->kind == TRIGGER_CRON ? trigger->threshold
                      : trigger_reads_lag(trigger)  ? lag / trigger->threshold
                                                    : rate * trigger->period / trigger->threshold;
        found = !found || pods > *most ? trigger : found;
        *most = fmax(*most, pods);
    }
    return found;
}

static void explain_maximum(const PolicyReview *review, const TrafficSurvey *survey,
                            Finding *finding)
{
    const Settings *settings = review->replay->setup.settings;
    double rate = survey->average * survey->per_pod;
    double lag = steady_lag(settings, rate);
    double pods = 0;
    const Trigger *trigger = trigger_that_asks_most(&settings->scaler, lag, rate, &pods);
    if (trigger_reads_lag(trigger)) {
        say(finding->evidence,
            " Lag counts from the last commit, so at the average of %s records a second a group "
            "that keeps up still shows about %s. A threshold of %.0f turns that into %s, and more "
            "pods do not lessen it.",
            amount_plain(round(rate)).text, amount_plain(round(lag)).text, trigger->threshold,
            amount_of(ceil(pods), "pod").text);
        say(finding->remedy,
            "Raise the threshold above %s, which is the lag that one busy pod shows%s.",
            amount_plain(round(steady_lag(settings, survey->per_pod))).text,
            settings->auto_commit ? ", or commit more often" : "");
        finding_set_figure(finding, "steady_lag", lag);
    } else {
        say(finding->evidence, " Its %s trigger, at %g, asks for that many.", trigger->type,
            trigger->threshold);
        say(finding->remedy, "Check that figure against what one pod can do: %s records a second.",
            amount_plain(round(survey->per_pod)).text);
    }
}

static void find_always_at_maximum(const PolicyReview *review)
{
    const PolicyOption *today = &review->search->today;
    if (!today->policy.enabled) {
        return;
    }
    TrafficSurvey survey = replay_case_survey(review->replay);
    double most = most_pods_asked(review, &survey);
    double mean = today->whole.pod_hours / replay_case_hours(review->replay);
    if (mean < NEARLY_ALWAYS * most || today->policy.min >= NEARLY_ALWAYS * most ||
        survey.average > NEARLY_ALWAYS * NEARLY_ALWAYS * most) {
        return;
    }
    Finding *finding =
        findings_add(review->findings, KIND_ALWAYS_AT_MAXIMUM, FINDING_PROBLEM,
                     "Today's scaler sits at its maximum of %s", amount_of(most, "pod").text);
    say(finding->evidence, "It averages %.1f pods, where the traffic would fill %.1f.", mean,
        survey.average);
    explain_maximum(review, &survey, finding);
    finding_set_figure(finding, "mean_pods", mean);
    finding_set_figure(finding, "most_pods", most);
}

static void find_flapping(const PolicyReview *review)
{
    const PolicyOption *today = &review->search->today;
    const PolicyOption *choice = review->choice;
    if (!policy_flaps(review->replay, &today->whole)) {
        return;
    }
    Finding *finding =
        findings_add(review->findings, KIND_FLAPPING, FINDING_PROBLEM, "Today's scaler flaps");
    say(finding->evidence,
        "It changes the number of pods %.0f times, which takes %.0f rebalances. %.0f times it adds "
        "pods within %d minutes of taking some away.",
        today->whole.scalings, today->whole.rebalances, today->whole.reversals,
        REVERSAL_WITHIN_S / 60);
    if (choice && !policy_flaps(review->replay, &choice->whole)) {
        say(finding->remedy, "Follow the advice: the number then changes %s.",
            amount_of(round(choice->whole.scalings), "time").text);
    } else if (choice) {
        say(finding->remedy, "No calmer policy that was tried is as safe and nearly as cheap. To "
                             "be rid of it, raise minReplicaCount.");
    } else {
        say(finding->remedy, "Give delay_target_s a value that can be met, and the search will "
                             "look for a calmer policy.");
    }
    finding_set_figure(finding, "scalings", today->whole.scalings);
    finding_set_figure(finding, "reversals", today->whole.reversals);
}

/* A static member that is stopped does not leave, so its partitions wait for its session to end. */
static void find_static_scale_down(const PolicyReview *review)
{
    const PolicyOption *today = &review->search->today;
    ReplayCase dynamic = *review->replay;
    if (!dynamic.setup.is_static || !today->policy.enabled) {
        return;
    }
    dynamic.setup.is_static = false;
    double wait =
        policy_try(&dynamic, today, seeds_in_full(SEEDS_CONFIRMING, today->whole.seeds)).delay;
    if (isinf(today->whole.delay) || !pause_is_clearly_less(wait, today->whole.delay)) {
        return;
    }
    Finding *finding = findings_add(review->findings, KIND_STATIC_SCALE_DOWN, FINDING_NOTE,
                                    "Static members make each scale-down an outage");
    say(finding->evidence,
        "A static member that is stopped stays in the group until its session ends, and nobody "
        "reads its partitions. With dynamic members, today's scaler would keep waits to %s, not "
        "%s.",
        amount_duration(wait).text, amount_duration(today->whole.delay).text);
    say(finding->remedy, "Remove group.instance.id, and replay with membership: dynamic.");
    finding_set_figure(finding, "dynamic_delay_s", wait);
}

/* With a member to itself and no pause, the partition whose records would still wait longest. */
typedef struct {
    int32_t partition;
    double wait;
    double utilisation;
} Bottleneck;

static Bottleneck find_bottleneck(const ReplayTraffic *traffic)
{
    Bottleneck worst = {0};
    for (int32_t p = 0; p < traffic->partitions; p++) {
        Bottleneck own = {.partition = p};
        double backlog = 0; /* In seconds of work. */
        for (int32_t step = 0; step < traffic->steps; step++) {
            double load = replay_rate(traffic, step, p) * traffic->member_seconds[p];
            backlog = fmax(0, backlog + (load - 1) * (replay_time(traffic, step + 1) -
                                                      replay_time(traffic, step)));
            own.wait = fmax(own.wait, backlog);
            own.utilisation = fmax(own.utilisation, load);
        }
        worst = own.wait > worst.wait ? own : worst;
    }
    return worst;
}

static void find_hot_partition(const PolicyReview *review)
{
    Scenario scenario = replay_case_scenario(review->replay);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    g_autoptr(ReplayTraffic) traffic = replay_traffic_new(workload);
    Bottleneck hot = find_bottleneck(traffic);
    if (hot.wait == 0) {
        return;
    }
    const AbTopic *topic = &workload->group.topics[ab_topic_of(&workload->group, hot.partition)];
    bool blocks = hot.wait > scenario.delay_target;
    Finding *finding = findings_add(
        review->findings, KIND_HOT_PARTITION, blocks ? FINDING_PROBLEM : FINDING_NOTE,
        "One partition of %s outruns a whole member, and more pods cannot help it", topic->name);
    say(finding->evidence,
        "It reaches %s of what a member can process. Even with a member to itself, it builds a "
        "backlog of %s.",
        amount_percent(hot.utilisation).text, amount_duration(hot.wait).text);
    if (scaler_reads_lag(&review->search->today.policy)) {
        say(finding->evidence, " KEDA adds that lag to the rest, and goes up to %s.",
            amount_of(review->search->today.whole.most_pods, "pod").text);
    }
    say(finding->remedy, "Spread its keys over more partitions, or make a member %s times as fast.",
        amount_plain(ceil(100 * hot.utilisation) / 100).text);
    finding_set_subject(finding, SUBJECT_TOPIC, topic->name);
    finding_set_figure(finding, "utilisation", hot.utilisation);
    finding_set_figure(finding, "backlog_s", hot.wait);
}

/* Only counts that today's scaler reaches are of interest. */
static void find_useless_counts(const PolicyReview *review)
{
    const PolicyOption *today = &review->search->today;
    int32_t most = today->policy.enabled ? today->whole.most_pods : 0;
    int32_t helpful = MAX(MAX(1, (int32_t)today->policy.min), most - MAX_COUNTS_EXAMINED);
    double lowest = most > helpful ? replay_case_peak_load(review->replay, helpful) : NAN;
    g_autoptr(GPtrArray) ranges = words_new();
    double useless = 0;
    for (int32_t pods = helpful + 1; pods <= most + 1 && lowest > 0; pods++) {
        double load = pods <= most ? replay_case_peak_load(review->replay, pods) : 0;
        if (load < (1 - NOTICEABLE_RELIEF) * lowest) {
            if (pods - helpful > 1) {
                words_add(ranges, pods - helpful > 2 ? "%d to %d" : "%d", helpful + 1, pods - 1);
                useless += pods - 1 - helpful;
            }
            helpful = pods;
            lowest = load;
        }
    }
    if (ranges->len == 0) {
        return;
    }
    g_autofree char *list = words_list(ranges, ranges->len);
    Finding *finding = findings_add(review->findings, KIND_USELESS_COUNTS, FINDING_NOTE,
                                    "At some counts, an added pod relieves nobody");
    say(finding->evidence,
        "With %s pods, the busiest member has no less to do than with fewer, because partitions "
        "cannot be split. Today's scaler goes up to %d.",
        list, most);
    say(finding->remedy, "Keep minReplicaCount and maxReplicaCount off those counts, unless a "
                         "replay shows that they pay.");
    finding_set_name(finding, "counts", list);
    finding_set_figure(finding, "useless_counts", useless);
}

static void find_unmodelled(const PolicyReview *review)
{
    const char *keys = review->replay->setup.settings->unmodelled;
    if (keys && !review->replay->setup.settings->decisive) {
        Finding *finding = findings_add(review->findings, KIND_SCALER_NOT_MODELLED, FINDING_NOTE,
                                        "Part of the scaler is not modelled");
        say(finding->evidence, "The replay leaves out %s.", keys);
        say(finding->remedy,
            "Nothing, unless KEDA often fails to read its metrics, or a key is misspelt.");
        finding_set_name(finding, "keys", keys);
    }
}

GPtrArray *policy_findings(const ReplayCase *replay, const PolicySearch *search)
{
    PolicyReview review = {replay, search, search->choice, findings_new()};
    find_hot_partition(&review);
    find_missed_incidents(&review);
    if (!replay->setup.settings->decisive) {
        find_always_at_maximum(&review);
        find_flapping(&review);
        find_useless_counts(&review);
    }
    find_static_scale_down(&review);
    find_little_headroom(&review);
    find_unmodelled(&review);
    findings_sort(review.findings);
    g_ptr_array_insert(review.findings, 0, policy_verdict(replay, search));
    return review.findings;
}
