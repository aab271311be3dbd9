/* What a month of pods and of reads across zones comes to. */
#include <math.h>

#include "config/traffic/moments.h"
#include "review/capacity/advice_findings.h"
#include "review/common/group_findings.h"
#include "review/common/phrases.h"
#include "sim/workload/workload.h"

typedef struct {
    double pods_cost;
    double remote_gb; /* Read from leaders in another zone. */
    double remote_cost;
    double nearest_gb; /* The same from the nearest replica. */
} Month;

static Amount money(const Prices *prices, double sum)
{
    Amount text = amount_plain(sum < 100 ? sum : round(sum));
    g_strlcat(text.text, *prices->currency ? " " : "", sizeof text.text);
    g_strlcat(text.text, prices->currency, sizeof text.text);
    return text;
}

/* An export of a few hours says nothing of the nights. */
static bool covers_a_day(const RateSeries *series)
{
    return series && series->times[series->moments - 1] >= 0.95 * DAY_SECONDS;
}

static double mean_bytes_per_second(const Shape *shape)
{
    const RateSeries *series = shape->series;
    double bytes = 0;
    for (int32_t moment = 0; moment + 1 < series->moments; moment++) {
        double seconds = series->times[moment + 1] - series->times[moment];
        for (int32_t t = 0; t < shape_topic_count(shape); t++) {
            bytes += seconds * rate_series_topic(series, moment, t) *
                     shape_topic(shape, t)->record_bytes;
        }
    }
    return bytes / series->times[series->moments - 1];
}

static Month month_of(const Config *config, const Option *option)
{
    const Setup *setup = &option->setup;
    Scenario scenario = setup_scenario(config, setup);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    double bytes = covers_a_day(setup->shape->series)
                       ? mean_bytes_per_second(setup->shape) * setup->scale
                       : workload_bytes_per_second(workload);
    double gb = bytes * 3600 * HOURS_IN_MONTH / 1e9;
    double remote_gb = fmax(0, gb * option->trial.remote_share_leader);
    return (Month){setup->pods * config->prices.pod_month, remote_gb,
                   remote_gb * config->prices.cross_zone_gb,
                   gb * option->trial.remote_share_nearest};
}

static void say_month(GString *text, const Config *config, const char *who, const Option *option)
{
    Month month = month_of(config, option);
    say(text, "%s, at %s: %s", who, words_traffic(option->setup.scale).text,
        amount_of(option->setup.pods, "pod").text);
    if (month.pods_cost > 0) {
        say(text, " for %s", money(&config->prices, month.pods_cost).text);
    }
    if (month.remote_gb > 0) {
        say(text, ", and %s GB read across zones", amount_plain(month.remote_gb).text);
        if (month.remote_cost > 0) {
            say(text, " for %s", money(&config->prices, month.remote_cost).text);
        }
        say(text, " (%s GB from the nearest replica)", amount_plain(month.nearest_gb).text);
    }
    say(text, ".\n");
}

static Finding *add_cost(const Prices *prices, const Option *subject, Month month, Advice *advice)
{
    const LoadResult *fewest = &advice_plan(advice, advice->headline)->fewest;
    double saving = fewest->pods > 0 ? (subject->setup.pods - fewest->pods) * prices->pod_month : 0;
    g_autoptr(GString) title = g_string_new(NULL);
    if (month.pods_cost + month.remote_cost == 0) {
        say(title, "%s GB a month cross zones", amount_plain(month.remote_gb).text);
    } else {
        say(title, "A month at %s costs %s", words_traffic(subject->setup.scale).text,
            money(prices, month.pods_cost + month.remote_cost).text);
    }
    if (saving > 0) {
        say(title, "; %s would save %s", amount_of(fewest->pods, "pod").text,
            money(prices, saving).text);
    }
    Finding *finding =
        findings_add(advice->answer->findings, KIND_COST, FINDING_NOTE, "%s", title->str);
    finding_set_figure(finding, "pods_cost", month.pods_cost);
    finding_set_figure(finding, "cross_zone_gb", month.remote_gb);
    finding_set_figure(finding, "cross_zone_cost", month.remote_cost);
    finding_set_figure(finding, "saving", saving);
    return finding;
}

void advice_find_costs(const Config *config, const Option *today, const Option *subject,
                       Advice *advice)
{
    Month month = month_of(config, subject);
    Finding *zones =
        findings_add_cross_zone(advice->answer->findings, subject->trial.remote_share_leader,
                                subject->trial.remote_share_nearest);
    if (zones && month.remote_cost > 0) {
        finding_retitle(zones, "%s, for %s a month", zones->title,
                        money(&config->prices, month.remote_cost).text);
    }
    advice->figures.cost_advised = advice_plan(advice, advice->headline)->advised.pods > 0
                                       ? month.pods_cost + month.remote_cost
                                       : 0;
    if (today->setup.pods > 0) {
        Month now = month_of(config, today);
        advice->figures.cost_today = now.pods_cost + now.remote_cost;
    }
    if (month.pods_cost + month.remote_gb == 0) {
        return;
    }
    GString *evidence = add_cost(&config->prices, subject, month, advice)->evidence;
    if (today->setup.pods > 0) {
        say_month(evidence, config, "As deployed", today);
    }
    if (subject->setup.pods != today->setup.pods || subject->setup.scale != today->setup.scale) {
        say_month(evidence, config, "As advised", subject);
    }
    say(evidence, "A month is %d hours%s.", HOURS_IN_MONTH,
        month.remote_gb == 0 ? ""
        : covers_a_day(subject->setup.shape->series)
            ? " at the export's average rate"
            : " at the peak rate, which overstates the reads");
}
