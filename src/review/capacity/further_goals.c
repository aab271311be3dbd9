/* What a planner asks besides load: delays, the recovery from an outage, and the limit of scaling.
 */
#include <math.h>

#include "io/words.h"
#include "review/capacity/advice_findings.h"
#include "review/common/phrases.h"
#include "sim/workload/queueing.h"
#include "sizing/poll_size.h"

enum {
    FITTED_POINTS = 60,
};

static void blame_p99(const Search *search, const Option *plan, GPtrArray *findings)
{
    const Config *config = search->config;
    const Shape *shape = search->base.shape;
    int32_t slowest = slowest_topic(config, shape);
    double throughput = topic_throughput(config, shape, slowest);
    double idle =
        queue_p99(&(RecordFlow){throughput / 1000, 1 / throughput}, 1, config->cost_cv, 0);
    Finding *finding = findings_add(findings, KIND_P99_MISSED, FINDING_PROBLEM,
                                    "Nothing that was tried meets the p99 target of %s",
                                    words_delay(config->p99_target).text);
    finding_set_figure(finding, "p99_delay_s", plan->trial.result.p99_s);
    finding_set_figure(finding, "least_p99_s", idle);
    say(finding->evidence,
        "With %s it is %s. Even on an idle consumer, one record of %s in a hundred takes %s.",
        amount_of(plan->setup.pods, "pod").text, words_delay(plan->trial.result.p99_s).text,
        shape_topic(shape, slowest)->name, words_delay(idle).text);
    say(finding->remedy,
        "Make the code faster, or its records more alike in cost, or allow a longer p99.");
}

static void blame_delay(const Search *search, const Option *plan, GPtrArray *findings)
{
    const Trial *trial = &plan->trial;
    g_autoptr(GString) when = g_string_new(NULL);
    say_event(when, trial->delay_event, true);
    Finding *finding = findings_add(findings, KIND_DELAY_MISSED, FINDING_PROBLEM,
                                    "Records wait up to %s %s, and the target is %s",
                                    words_delay(trial->result.delay_s).text, when->str,
                                    words_delay(search->config->delay_target).text);
    finding_set_figure(finding, "worst_delay_s", trial->result.delay_s);
    finding_set_name(finding, "event", trial->delay_event->name);
    say(finding->evidence,
        "Neither twice the pods nor any other setup that was tried meets it. The partitions of a "
        "pod "
        "that dies go unread until its session ends, and others pause while the group rebalances.");
    say(finding->remedy,
        "Allow a longer wait, or take the event out of the config if it may miss the target.");
}

void advice_find_missed_goals(Search *search, const Option *plan, GPtrArray *findings)
{
    if (plan->trial.misses_p99) {
        blame_p99(search, plan, findings);
    }
    if (plan->trial.misses_delay) {
        blame_delay(search, plan, findings);
    }
}

static double topic_records(const Workload *workload, int32_t id)
{
    const AbTopic *topic = workload_topic(workload, id);
    double rate = 0;
    for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
        rate += workload->rates[p];
    }
    return rate;
}

static Workload *workload_of(const Search *search, Setup setup)
{
    setup.pods = search->most_swept;
    Scenario scenario = setup_scenario(search->config, &setup);
    return workload_new(&scenario, 1);
}

static void trace_scaling(const Shape *shape, int32_t members_today, Advice *advice)
{
    AdviceLine *measured = advice_add_line(advice, LINE_THROUGHPUT_MEASURED, NULL);
    double most = members_today;
    for (guint i = 0; i < shape->measurements->len; i++) {
        Measurement point = g_array_index(shape->measurements, Measurement, i);
        line_add(measured, point.members, point.throughput);
        most = fmax(most, point.members);
    }
    most = CLAMP(1.25 * scaling_useful_members(shape->scaling), 1.25 * most, 3 * most);
    AdviceLine *fitted = advice_add_line(advice, LINE_THROUGHPUT_FITTED, NULL);
    int stride = (int)ceil(most / FITTED_POINTS);
    for (int members = 1; members <= most; members += stride) {
        line_add(fitted, members, scaling_throughput(shape->scaling, members));
    }
}

static void say_ceiling(const Shape *shape, Finding *finding)
{
    double low = 0;
    double high = 0;
    scaling_ceiling_range(shape->measurements, &low, &high);
    double useful = scaling_useful_members(shape->scaling);
    finding_set_figure(finding, "ceiling", scaling_ceiling(shape->scaling));
    finding_set_figure(finding, "ceiling_low", low);
    finding_set_figure(finding, "ceiling_high", high);
    finding_set_figure(finding, "useful_members", useful);
    finding_set_figure(finding, "contention", shape->scaling.contention);
    finding_set_figure(finding, "crosstalk", shape->scaling.crosstalk);
    say(finding->evidence,
        "The curve is fitted to your %u measurements. Allowing for their error, the ceiling is ",
        shape->measurements->len);
    if (isfinite(high)) {
        say(finding->evidence, "between %s and %s records/s.",
            amount_plain(round_to_two_figures(low)).text,
            amount_plain(round_to_two_figures(high)).text);
    } else {
        say(finding->evidence, "at least %s records/s.",
            amount_plain(round_to_two_figures(low)).text);
    }
    if (isfinite(useful)) {
        say(finding->evidence, " More than %s bring no gain.", amount_of(useful, "consumer").text);
    }
}

void advice_find_ceiling(const Search *search, double scale, Advice *advice)
{
    const Shape *shape = search->base.shape;
    if (!shape->measurements) {
        return;
    }
    g_autoptr(Workload) workload = workload_of(search, search->base);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        advice->figures.records_per_s += topic_records(workload, t);
    }
    trace_scaling(shape, search->base.pods * advice->pod_members, advice);
    double ceiling = scaling_ceiling(shape->scaling);
    bool is_past = search_is_past_ceiling(search, scale);
    Finding *finding = findings_add(
        advice->answer->findings, KIND_SCALING_CEILING, is_past ? FINDING_PROBLEM : FINDING_NOTE,
        isfinite(ceiling) ? "The group tops out at about %s records/s, whatever its size"
                          : "The measurements show no ceiling%s",
        isfinite(ceiling) ? amount_plain(round(ceiling)).text : "");
    say_ceiling(shape, finding);
    if (is_past) {
        double records = advice->figures.records_per_s * scale;
        say(finding->evidence, " At %s it receives %s records/s, which is %s of that.",
            words_traffic(scale).text, amount_plain(round(records)).text,
            amount_percent(records / ceiling).text);
        say(finding->remedy, "Neither pods nor partitions will help. Find what the consumers "
                             "share, such as a database or a lock, and relieve it.");
    } else {
        say(finding->remedy,
            "Before you go far beyond the largest count that you measured, measure there too.");
    }
}

/* What an outage leaves behind. */
typedef struct {
    double seconds;
    double retention; /* The shortest of any topic with traffic; infinite if none is given. */
    double backlog_s; /* The seconds of traffic that are still there to be read. */
    double lost;
} Aftermath;

static Aftermath aftermath_of(const Search *search, const Setup *setup, double seconds)
{
    Aftermath after = {seconds, INFINITY, 0, 0};
    g_autoptr(Workload) workload = workload_of(search, *setup);
    for (int32_t t = 0; t < shape_topic_count(setup->shape); t++) {
        double hours = shape_topic(setup->shape, t)->retention_h;
        double kept = hours > 0 ? 3600 * hours : INFINITY;
        if (topic_records(workload, t) > 0) {
            after.retention = fmin(after.retention, kept);
            after.backlog_s = fmax(after.backlog_s, fmin(seconds, kept));
            after.lost += topic_records(workload, t) * fmax(0, seconds - kept);
        }
    }
    return after;
}

/* The busiest member clears its backlog with the time that new records leave it. */
static double catch_up_s(Aftermath after, double load)
{
    return load < 1 ? after.backlog_s * load / (1 - load) : INFINITY;
}

static void trace_catch_up(Search *alone, Setup setup, int32_t pods, Aftermath after,
                           AdviceLine *line)
{
    g_autoptr(GArray) curve = g_array_new(FALSE, FALSE, sizeof(LoadResult));
    advice_trace_curve(alone, setup, setup.pods, pods, curve);
    for (guint i = 0; i < curve->len; i++) {
        const LoadResult *result = &g_array_index(curve, LoadResult, i);
        line_add(line, result->pods, catch_up_s(after, result->load));
    }
}

/* The search's goal is raised out of the way afterwards, so that every count gets both blocks of
 * seeds. */
static int32_t pods_to_halve(Search *alone, Setup setup, double load)
{
    double ratio = load / (1 - load) / 2;
    alone->runner->goal.load = ratio / (1 + ratio);
    int32_t pods = search_fewest_pods(alone, setup, INFINITY).setup.pods;
    alone->runner->goal.load = INFINITY;
    return pods;
}

static void title_outage(Finding *finding, Aftermath after, double catch_up, int32_t halving)
{
    g_autoptr(GString) title = g_string_new(NULL);
    say(title, "After an outage of %s it ", amount_duration(after.seconds).text);
    if (after.lost > 0) {
        say(title, "has lost %s records, and ",
            amount_plain(round_to_two_figures(after.lost)).text);
    }
    say(title, "catches up in %s", amount_duration(catch_up).text);
    if (halving > 0) {
        say(title, ", or in half that with %s", amount_of(halving, "pod").text);
    }
    if (isfinite(after.retention)) {
        say(title, "; an outage of up to %s loses nothing", amount_duration(after.retention).text);
    }
    finding_retitle(finding, "%s", title->str);
}

static void explain_outage(Finding *finding, const Option *advised, Aftermath after, double load,
                           int32_t halving)
{
    say(finding->evidence,
        "At %s the busiest of the %s spends %s of its time on new records, and only the rest on "
        "the backlog.",
        words_traffic(advised->setup.scale).text, amount_of(advised->setup.pods, "pod").text,
        words_load(load).text);
    if (halving == 0) {
        say(finding->evidence,
            " No number of pods halves the time, since a partition has only one reader.");
    }
    if (after.lost > 0) {
        say(finding->evidence,
            " Retention deletes the oldest records before they are read. With "
            "auto.offset.reset=latest, the consumers would then skip the rest of the backlog too.");
        say(finding->remedy,
            "Raise the topics' retention.ms above %.0f, and check that retention.bytes allows for "
            "it.",
            1000 * after.seconds);
    } else if (!isfinite(after.retention)) {
        say(finding->remedy, "Give the shape its retention_h to see whether records are lost.");
    }
}

const Finding *advice_find_outage(const Search *search, const Option *advised, Advice *advice)
{
    const Event *event = config_outage(search->config);
    if (!event || advised->setup.pods == 0) {
        return NULL;
    }
    g_autoptr(GArray) events =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Event)), event, 1);
    g_autoptr(Search) alone = search_with_events(search, events);
    alone->runner->goal = (Goal){.load = INFINITY};
    Aftermath after = aftermath_of(search, &advised->setup, event_outage_s(event));
    double load = trial_run_and_confirm(alone->runner, &advised->setup, IN_FULL).result.load;
    int32_t halving = pods_to_halve(alone, advised->setup, load);
    Finding *finding = findings_add(advice->answer->findings, KIND_OUTAGE,
                                    after.lost > 0 ? FINDING_PROBLEM : FINDING_NOTE, "%s", "");
    title_outage(finding, after, catch_up_s(after, load), halving);
    explain_outage(finding, advised, after, load, halving);
    finding_set_figure(finding, "catch_up_s", catch_up_s(after, load));
    finding_set_figure(finding, "pods_to_halve", halving > 0 ? (double)halving : NAN);
    finding_set_figure(finding, "longest_safe_outage_s", after.retention);
    finding_set_figure(finding, "lost_records", isfinite(after.retention) ? after.lost : NAN);
    advice->figures.outage_s = after.seconds;
    advice->figures.retention_s = isfinite(after.retention) ? after.retention : 0;
    int32_t furthest = MAX(halving, advised->setup.pods);
    trace_catch_up(alone, advised->setup, furthest, after,
                   advice_add_line(advice, LINE_CATCH_UP_ADVISED, NULL));
    if (search->base.pods > 0 &&
        (advised->setup.scale != 1 || advised->setup.pods != search->base.pods)) {
        double today = catch_up_s(
            after, trial_run_and_confirm(alone->runner, &search->base, IN_FULL).result.load);
        finding_set_figure(finding, "today_catch_up_s", today);
        say(finding->evidence,
            isfinite(today) ? " Today's setup, at today's traffic, catches up in %s."
                            : " Today's setup never catches up.%.0s",
            amount_duration(today).text);
        trace_catch_up(alone, search->base, furthest, after,
                       advice_add_line(advice, LINE_CATCH_UP_TODAY, NULL));
    }
    return finding;
}
