#include "review/autoscaling/policy_findings.h"

#include <math.h>

#include "io/words.h"
#include "results/columns.h"
#include "review/common/clock_error.h"
#include "sim/replay/replay_traffic.h"

#define NOTICEABLE_RELIEF 0.02
#define BUSIER_DAY 1.2

enum {
    MAX_COUNTS_EXAMINED = 200,
};

typedef struct {
    const ReplayCase *replay;
    const PolicySearch *search;
    const PolicyOption *choice;
    GPtrArray *findings;
} PolicyReview;

char *policy_describe(const PolicyOption *option)
{
    return option->policy.enabled
               ? scaler_describe(&option->policy)
               : g_strdup_printf("%s, fixed", amount_of(option->pods, "pod").text);
}

static void say_today(const PolicyReview *review, Finding *verdict)
{
    const PolicyOption *today = &review->search->today;
    double target = review->replay->runner->goal.delay_s;
    g_autofree char *policy = policy_describe(today);
    say(verdict->evidence, "Today (%s), ", policy);
    if (isinf(today->trial.replay.delay)) {
        say(verdict->evidence, "some replays cannot be finished: their status is %s.",
            STATUS_NAMES[today->trial.failure]);
        return;
    }
    say(verdict->evidence, "%s of traffic take %s pod-hours, and a record waits up to %s",
        amount_duration(3600 * replay_case_hours(review->replay)).text,
        amount_plain(today->trial.replay.pod_hours).text,
        amount_duration(today->trial.replay.delay).text);
    if (target > 0) {
        say(verdict->evidence, ", %s the target of %s",
            policy_meets_goal(today) ? "within" : "over", amount_duration(target).text);
    }
    say(verdict->evidence, ".");
    finding_set_figure(verdict, "today_pod_hours", today->trial.replay.pod_hours);
    finding_set_figure(verdict, "today_delay_s", today->trial.replay.delay);
}

static void say_change(const PolicyReview *review, Finding *verdict)
{
    const PolicyOption *choice = review->choice;
    double before = review->search->today.trial.replay.pod_hours;
    double change = choice->trial.replay.pod_hours - before;
    say(verdict->evidence, " With this change they take %s pod-hours",
        amount_plain(choice->trial.replay.pod_hours).text);
    if (before > 0) {
        say(verdict->evidence, ", %s %s", amount_percent(fabs(change) / before).text,
            change < 0 ? "fewer" : "more");
    }
    const Prices *prices = &review->replay->runner->config->prices;
    if (before > 0 && prices->pod_month > 0) {
        say(verdict->evidence, " (%s%s%s a month)",
            amount_plain(
                round(fabs(change) / replay_case_hours(review->replay) * prices->pod_month))
                .text,
            *prices->currency ? " " : "", prices->currency);
    }
    say(verdict->evidence, ", and a record waits up to %s.",
        amount_duration(choice->trial.replay.delay).text);
}

static void say_runner_up(const PolicyReview *review, Finding *verdict)
{
    const PolicySearch *search = review->search;
    if (review->choice->policy.enabled && search->fixed.trial.replay.seeds > 0) {
        say(verdict->evidence, " The best fixed count, %d, takes %s pod-hours.", search->fixed.pods,
            amount_plain(search->fixed.trial.replay.pod_hours).text);
    } else if (search->scaled.trial.replay.seeds > 0) {
        say(verdict->evidence,
            " The best scaler found takes %s pod-hours%s, which is no clear gain.",
            amount_plain(search->scaled.trial.replay.pod_hours).text,
            policy_flaps(review->replay, &search->scaled) ? " and flaps" : "");
    } else if (!review->choice->policy.enabled) {
        say(verdict->evidence, " No scaler that was tried meets the target.");
    }
}

/* "with a lagThreshold of 590", or "at a utilisation of 70%". */
static char *name_aim(const ScalerPolicy *policy)
{
    g_autoptr(GPtrArray) thresholds = words_new();
    for (int t = 0; t < policy->trigger_count; t++) {
        words_add(thresholds, "%.0f", policy->triggers[t].threshold);
    }
    if (thresholds->len == 0) {
        return g_strdup_printf("at a utilisation of %.0f%%", policy->target_percent);
    }
    g_autofree char *list = words_list(thresholds, thresholds->len);
    return g_strconcat(thresholds->len > 1 ? "with lagThresholds of " : "with a lagThreshold of ",
                       list, NULL);
}

static Finding *add_advice(const PolicyReview *review)
{
    const PolicyOption *choice = review->choice;
    const PolicyOption *today = &review->search->today;
    FindingLevel level = policy_meets_goal(today) ? FINDING_NOTE : FINDING_PROBLEM;
    Finding *verdict = NULL;
    if (choice == today) {
        verdict = findings_add(review->findings, KIND_POLICY_HOLDS, FINDING_FINE, "Keep today's %s",
                               today->policy.enabled ? "scaler" : "fixed count");
        say(verdict->remedy, "Change nothing. Replay again when the traffic has grown.");
    } else if (choice->policy.enabled) {
        g_autofree char *aim = name_aim(&choice->policy);
        verdict = findings_add(review->findings, KIND_BETTER_POLICY, level,
                               "Scale between %.0f and %.0f pods, %s", choice->policy.min,
                               choice->policy.max, aim);
        say(verdict->remedy, "%s",
            today->policy.enabled
                ? "In your ScaledObject, change the lines that have a comment. Keep all the rest."
                : "Put these lines in a KEDA ScaledObject, beside its target and its connection "
                  "to Kafka.");
    } else {
        verdict = findings_add(review->findings, KIND_FIXED_COUNT_WINS, level,
                               "Run %s, with no autoscaler", amount_of(choice->pods, "pod").text);
        say(verdict->remedy, "%s the Deployment's replicas.",
            today->policy.enabled ? "Remove the ScaledObject, and set" : "Set");
    }
    return verdict;
}

/* Without an answer, only fixed counts were tried. Waits within 5% of each other count as equal. */
static void say_nearest_miss(const PolicySearch *search, Finding *verdict)
{
    const PolicyOption *best = NULL;
    for (guint i = 0; i < search->tried->len; i++) {
        const PolicyOption *option = &g_array_index(search->tried, PolicyOption, i);
        best = option->trial.replay.delay < (best ? 0.95 * best->trial.replay.delay : INFINITY)
                   ? option
                   : best;
    }
    if (best) {
        say(verdict->evidence, " With %s a record still waits %s, and more do no better.",
            amount_of(best->pods, "pod").text, amount_duration(best->trial.replay.delay).text);
        finding_set_figure(verdict, "least_delay_s", best->trial.replay.delay);
    }
}

static void add_verdict(const PolicyReview *review)
{
    double target = review->replay->runner->goal.delay_s;
    Finding *verdict = NULL;
    if (review->choice) {
        verdict = add_advice(review);
    } else if (target > 0) {
        verdict = findings_add(review->findings, KIND_NO_POLICY, FINDING_PROBLEM,
                               "No number of pods keeps every wait within %s",
                               amount_duration(target).text);
        say(verdict->remedy, "Scaling cannot help. Spread the traffic over more partitions, make a "
                             "member faster, or allow a longer wait.");
    } else {
        verdict = findings_add(review->findings, KIND_NO_DELAY_TARGET, FINDING_NOTE,
                               "A record waits up to %s",
                               amount_duration(review->search->today.trial.replay.delay).text);
        say(verdict->remedy, "To search for a better policy, say how long a record may wait, as in "
                             "delay_target_s: 60.");
    }
    say_today(review, verdict);
    if (review->choice && review->choice != &review->search->today) {
        say_change(review, verdict);
    }
    if (review->choice) {
        say_runner_up(review, verdict);
        finding_set_figure(verdict, "pod_hours", review->choice->trial.replay.pod_hours);
        finding_set_figure(verdict, "delay_s", review->choice->trial.replay.delay);
    } else {
        say_nearest_miss(review->search, verdict);
    }
}

/* The answer is fitted to one day, and the next may be busier. */
static void find_little_headroom(const PolicyReview *review)
{
    if (!review->choice) {
        return;
    }
    ReplayCase busier = *review->replay;
    busier.setup.scale *= BUSIER_DAY;
    PolicyOption option = *review->choice;
    policy_try(&busier, &option, SEEDS_CHOOSING, SCREEN_ONLY);
    if (option.trial.result.holds || isinf(option.trial.replay.delay)) {
        return;
    }
    Finding *finding = findings_add(review->findings, KIND_LITTLE_HEADROOM, FINDING_NOTE,
                                    "With %s more traffic, a record would wait %s",
                                    amount_percent(BUSIER_DAY - 1).text,
                                    amount_duration(option.trial.replay.delay).text);
    say(finding->evidence, "The answer is for the traffic that was replayed, with no spare room.");
    say(finding->remedy, "If busier days come, set traffic_scale: %g and follow that answer.",
        busier.setup.scale);
    finding_set_figure(finding, "delay_s", option.trial.replay.delay);
}

static void find_flapping(const PolicyReview *review)
{
    const PolicyOption *today = &review->search->today;
    const PolicyOption *choice = review->choice;
    if (!policy_flaps(review->replay, today)) {
        return;
    }
    Finding *finding =
        findings_add(review->findings, KIND_FLAPPING, FINDING_PROBLEM, "Today's scaler flaps");
    say(finding->evidence,
        "It changes the number of pods %.0f times, which takes %.0f rebalances. %.0f times it adds "
        "pods within %d minutes of taking some away.",
        today->trial.replay.scalings, today->trial.replay.rebalances, today->trial.replay.reversals,
        REVERSAL_WITHIN_S / 60);
    if (choice && !policy_flaps(review->replay, choice)) {
        say(finding->remedy, "Follow the advice: the number then changes %.0f times.",
            choice->trial.replay.scalings);
    } else if (choice) {
        say(finding->remedy, "No calmer policy that was tried is nearly as cheap. To be rid of it, "
                             "run a fixed count.");
    } else {
        say(finding->remedy, "Give delay_target_s a value that can be met, and the search will "
                             "look for a calmer policy.");
    }
    finding_set_figure(finding, "scalings", today->trial.replay.scalings);
    finding_set_figure(finding, "reversals", today->trial.replay.reversals);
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
    PolicyOption option = *today;
    policy_try(&dynamic, &option, SEEDS_CONFIRMING, IN_FULL);
    if (isinf(today->trial.replay.delay) ||
        !pause_is_clearly_less(option.trial.replay.delay, today->trial.replay.delay)) {
        return;
    }
    Finding *finding = findings_add(review->findings, KIND_STATIC_SCALE_DOWN, FINDING_NOTE,
                                    "Static members make each scale-down an outage");
    say(finding->evidence,
        "A static member that is stopped stays in the group until its session ends, and nobody "
        "reads its partitions. With dynamic members, today's scaler would keep waits to %s, not "
        "%s.",
        amount_duration(option.trial.replay.delay).text,
        amount_duration(today->trial.replay.delay).text);
    say(finding->remedy, "Remove group.instance.id, and replay with membership: dynamic.");
    finding_set_figure(finding, "dynamic_delay_s", option.trial.replay.delay);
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
    if (review->search->today.policy.trigger_count > 0) {
        say(finding->evidence, " KEDA adds that lag to the rest, and goes up to %s.",
            amount_of(review->search->today.trial.replay.most_pods, "pod").text);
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
    int32_t most = today->policy.enabled ? today->trial.replay.most_pods : 0;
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
    if (keys) {
        Finding *finding = findings_add(review->findings, KIND_SCALER_NOT_MODELLED, FINDING_NOTE,
                                        "Part of the scaler is not modelled");
        say(finding->evidence, "The replay leaves out %s.", keys);
        say(finding->remedy,
            "Check whether that would change the number of pods on a day like this.");
        finding_set_name(finding, "keys", keys);
    }
}

GPtrArray *policy_findings(const ReplayCase *replay, const PolicySearch *search)
{
    PolicyReview review = {replay, search, policy_search_choice(search, replay), findings_new()};
    add_verdict(&review);
    find_hot_partition(&review);
    find_flapping(&review);
    find_static_scale_down(&review);
    find_little_headroom(&review);
    find_useless_counts(&review);
    find_unmodelled(&review);
    return review.findings;
}
