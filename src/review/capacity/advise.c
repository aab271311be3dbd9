#include "review/capacity/advise.h"

#include <math.h>

#include "io/parallel.h"
#include "review/capacity/advice_config.h"
#include "review/capacity/advice_findings.h"
#include "review/capacity/rollout.h"
#include "review/capacity/verdict.h"
#include "review/common/phrases.h"
#include "sweep/traffic_record.h"

enum {
    CURVE_POINTS = 18,
    MAX_MULTIPLE = 1000,
    MULTIPLES_TRIED = 20,
};

static Option try_today(Search *search, double scale)
{
    Option today = {.setup = search->base};
    today.setup.scale = scale;
    if (today.setup.pods > 0) {
        today.trial = trial_run_and_confirm(search->runner, &today.setup, IN_FULL);
    }
    return today;
}

/* Load grows in step with traffic, but on the clock the assignment may change with it too. */
static double find_most_traffic(Search *search, const LoadResult *today)
{
    double multiple = fmin(search->config->target_utilisation / today->load, 1 / today->peak);
    multiple = fmin(multiple, MAX_MULTIPLE);
    for (int i = 0; i < MULTIPLES_TRIED && multiple >= 0.01; i++, multiple *= 0.95) {
        multiple = floor(multiple * 100 * (1 + 1e-10)) / 100;
        double tried = today->holds ? fmax(multiple, 1) : multiple;
        if (try_today(search, tried).trial.result.holds) {
            return tried;
        }
    }
    return today->holds ? 1 : 0;
}

static char *summarise(Search *search, const Option *advised, Plan *plan)
{
    GString *text = g_string_new(NULL);
    if (advised->setup.pods == 0) {
        say(text, NO_REMEDY);
    } else if (plan->steps->len > 0) {
        rollout_summarise(search, &advised->setup, MAX_NAMED_IN_BRIEF, text);
        text->str[0] = g_ascii_toupper(text->str[0]);
    } else {
        Setup smaller = advised->setup;
        smaller.pods = 1;
        plan->fewest = search_fewest_pods(search, smaller, advised->setup.pods - 1).trial.result;
        say(text, "No change");
        say_fewer_would_do(text, plan->fewest.pods);
    }
    return g_string_free(text, FALSE);
}

static Option add_plan(Search *search, double scale, Advice *advice)
{
    Plan *plan = advice_add_plan(advice, scale);
    Option advised = search_best(search, scale, (SearchLimits){0});
    plan->today = try_today(search, scale).trial.result;
    plan->advised = advised.trial.result;
    if (advised.setup.pods > 0) {
        rollout_list_steps(search, &advised.setup, plan->steps);
    }
    plan->summary = summarise(search, &advised, plan);
    return advised;
}

static int compare_scales(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static GArray *ascending_scales(const Config *config)
{
    GArray *scales = g_array_copy(config->traffic_scales);
    g_array_append_vals(scales, &(double){1}, scales->len == 0);
    g_array_sort(scales, compare_scales);
    return scales;
}

/* From a little below the smaller of today's count and the advised one to a little above the
 * larger. Those two are always on it, and so are the advised count's neighbours. */
static void trace_curve(Search *search, Setup setup, int32_t advised, GArray *curve)
{
    int32_t today = search->base.pods > 0 ? search->base.pods : advised;
    int32_t first = MAX(1, MIN(today, advised) * 3 / 4 - 1);
    int32_t last = MAX(today, advised) * 5 / 4 + 3;
    int32_t stride = (last - first) / CURVE_POINTS + 1;
    for (setup.pods = first; setup.pods <= last; setup.pods++) {
        bool wanted = setup.pods == today || abs(setup.pods - advised) <= 1 ||
                      (setup.pods - advised) % stride == 0;
        if (wanted && search_can_afford(search, &setup)) {
            Trial trial = trial_run_and_confirm(search->runner, &setup, IN_FULL);
            g_array_append_val(curve, trial.result);
        }
    }
}

static void trace_curves(Search *search, const Option *advised, Advice *advice)
{
    Setup today = search->base;
    const Setup *setup = &advised->setup;
    const Plan *plan = advice_plan(advice, advice->headline);
    today.scale = plan->scale;
    if (today.pods > 0) {
        int32_t goal = plan->fewest.pods > 0 ? plan->fewest.pods : setup->pods;
        trace_curve(search, today, goal > 0 ? goal : today.pods, advice->today_curve);
    }
    bool only_pods = today.pods > 0 && setup->shape == today.shape && setup->spec == today.spec &&
                     setup->settings == today.settings && setup->is_static == today.is_static;
    if (setup->pods > 0 && !only_pods) {
        trace_curve(search, *setup, setup->pods, advice->advised_curve);
    }
}

static void note_if_cut_short(const Search *search, GPtrArray *findings)
{
    if (search->cut_short) {
        Finding *finding = findings_add(findings, KIND_SEARCH_CUT_SHORT, FINDING_NOTE,
                                        "The search stopped before it had tried everything");
        say(finding->evidence, "The group is large, so a smaller change may exist.");
        say(finding->remedy, "Sweep more counts, which allows the search more, or fewer events.");
    }
}

static void give_verdict(Search *search, const Option *today, const Option *advised,
                         const Finding *stopgap, Advice *advice)
{
    double scale = advice_plan(advice, advice->headline)->scale;
    Grounds grounds = {.today = today->trial,
                       .unchanged = try_today(search, scale).trial,
                       .advised = advised->trial,
                       .stopgap = stopgap};
    Setup smaller = advised->setup;
    if (--smaller.pods > 0) {
        grounds.one_pod_fewer = trial_run_and_confirm(search->runner, &smaller, IN_FULL);
    }
    Setup larger = search->base;
    larger.pods = advised->setup.pods;
    larger.scale = scale;
    if (today->setup.pods > 0 && larger.pods > today->setup.pods) {
        grounds.only_pods = trial_run_and_confirm(search->runner, &larger, IN_FULL);
    }
    advice_give_verdict(&grounds, advice);
}

/* Settings turn on the clock, so those of a mended poll are written only if it bears them out. */
static char *write_config(Search *search, Setup setup)
{
    Setup clocked = setup;
    clocked.settings = search->mended_defaults;
    bool holds =
        clocked.settings && trial_run_and_confirm(search->runner, &clocked, IN_FULL).result.holds;
    return advice_config_write(search->runner, holds ? &clocked : &setup, search->base.shape);
}

static void advise_on_shape(Search *search, Advice *advice)
{
    const Config *config = search->config;
    Option today = try_today(search, 1);
    advice->target = config->target_utilisation;
    advice->pod_members = setup_scenario(config, &search->base).concurrency;
    advice->today = today.trial.result;
    advice->holds_up_to = today.setup.pods > 0 ? find_most_traffic(search, &advice->today) : NAN;

    g_autoptr(GArray) scales = ascending_scales(config);
    Option advised = {0};
    Option last = {0};
    const Finding *stopgap = NULL;
    for (guint i = 0; i < scales->len; i++) {
        last = add_plan(search, g_array_index(scales, double, i), advice);
        if (g_array_index(scales, double, i) == 1) {
            stopgap = advice_find_stopgap(search, &today, &last, advice->answer->findings);
        }
        if (last.setup.pods > 0 || advised.setup.pods == 0) {
            advised = last;
            advice->headline = i;
        }
    }
    advice_find_blockers(search, g_array_index(scales, double, scales->len - 1), &last,
                         advice->answer->findings);
    note_if_cut_short(search, advice->answer->findings);
    trace_curves(search, &advised, advice);
    advice_list_assumptions(search, &advised.setup, advice);
    if (advised.setup.pods > 0) {
        advice_find_trade_offs(search, &advised, advice->answer->findings);
        advice_find_headroom(search, &advised, advice->answer->findings);
        g_free(advice->config);
        advice->config = write_config(search, advised.setup);
    }
    advice_find_warnings(search, &today, &advised, advice);
    findings_sort(advice->answer->findings);
    give_verdict(search, &today, &advised, stopgap, advice);
}

/* The shapes share the sweep's jobs. With fewer shapes than jobs, each gets several. */
typedef struct {
    const Config *config;
    const SweepOptions *options;
    GPtrArray *shapes;
    GPtrArray *advices;
    int jobs_each;
} Advisers;

static void advise_on_one(void *data, int adviser, int index)
{
    const Advisers *advisers = data;
    JobRange jobs = {advisers->options, adviser * advisers->jobs_each, advisers->jobs_each};
    g_autoptr(Search) search = search_new(advisers->config, advisers->shapes->pdata[index], jobs);
    advise_on_shape(search, advisers->advices->pdata[index]);
}

GPtrArray *advise(const Config *config, const SweepOptions *options)
{
    GPtrArray *advices = advices_new();
    g_autoptr(GPtrArray) shapes = g_ptr_array_new();
    for (guint i = 0; i < config->shapes->len; i++) {
        Shape *shape = config->shapes->pdata[i];
        if (traffic_can_be_sized(config, shape)) {
            g_ptr_array_add(shapes, shape);
            g_ptr_array_add(advices, advice_new(shape->name));
        }
    }
    if (shapes->len == 0) {
        return advices;
    }
    int at_once = MIN(options->jobs, (int)shapes->len);
    Advisers advisers = {config, options, shapes, advices, options->jobs / at_once};
    parallel_for(at_once, (int)shapes->len, advise_on_one, &advisers);
    return advices;
}
