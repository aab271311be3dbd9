#include "review/capacity/advise.h"

#include <math.h>
#include <pthread.h>

#include "io/parallel.h"
#include "review/capacity/advice_findings.h"
#include "review/capacity/rollout.h"
#include "review/capacity/verdict.h"
#include "review/common/advice_config.h"
#include "review/common/phrases.h"
#include "sweep/progress.h"
#include "sweep/traffic_record.h"

enum {
    MAX_MULTIPLE = 1000,
    MULTIPLES_TRIED = 7,
};

/* A shape's advice has a stage for each traffic scale, and these besides. */
enum {
    OTHER_STAGES = 4,
};

/* It is shared by the jobs. */
typedef struct {
    pthread_mutex_t lock;
    Progress line;
    int64_t done;
    int64_t stages;
} AdviceProgress;

static void show_progress(AdviceProgress *progress, int stages_finished)
{
    pthread_mutex_lock(&progress->lock);
    progress->done += stages_finished;
    progress_show(&progress->line, (double)progress->done / (double)progress->stages,
                  progress->done, progress->stages);
    pthread_mutex_unlock(&progress->lock);
}

static void finish_stage(AdviceProgress *progress)
{
    show_progress(progress, 1);
}

static void finish_trial(void *progress)
{
    show_progress(progress, 0);
}

static Option try_today(Search *search, double scale)
{
    Option today = {.setup = search->base};
    today.setup.scale = scale;
    if (today.setup.pods > 0) {
        today.trial = trial_judge(search->runner, &today.setup);
    }
    return today;
}

/* The estimate goes by loads. On the clock the assignment may change with the traffic too, and so
 * does a wait, which each further try allows for more boldly. */
static double find_most_traffic(Search *search, const LoadResult *today)
{
    double multiple = fmin(search_most_scale(search, search->base, today), MAX_MULTIPLE);
    for (int i = 0; i < MULTIPLES_TRIED && multiple >= 0.01; i++, multiple *= pow(0.95, i)) {
        multiple = floor(multiple * 100 * (1 + 1e-10)) / 100;
        double tried = today->holds ? fmax(multiple, 1) : fmin(multiple, 0.99);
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
        smaller = search_fewest_pods(search, smaller, advised->setup.pods - 1).setup;
        LoadResult fewest =
            smaller.pods > 0 ? trial_judge(search->runner, &smaller).result : (LoadResult){0};
        plan->fewest = fewest.holds ? fewest : (LoadResult){0};
        say(text, "No change");
        say_fewer_would_do(text, plan->fewest.pods);
    }
    return g_string_free(text, FALSE);
}

/* If the p99 target is out of reach, the plan meets the rest of the goal, and its trial says so. */
static Option find_plan(Search *search, double scale, const Setup *towards)
{
    SearchLimits limits = {.towards = towards};
    Option plan = search_best(search, scale, limits);
    Goal *goal = &search->runner->goal;
    if (plan.setup.pods > 0 && !plan.trial.misses_p99) {
        return plan;
    }
    if (goal->p99_s > 0) {
        goal->p99_s = 0;
        plan = search_best(search, scale, limits);
        goal->p99_s = search->config->p99_target;
    }
    if (plan.setup.pods > 0) {
        plan.trial = trial_judge(search->runner, &plan.setup);
    }
    return plan;
}

/* The plan for the most traffic is found first, and each lesser one is a step towards the next. */
static GArray *find_ladder(Search *search, const GArray *scales, AdviceProgress *progress)
{
    GArray *ladder = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Option)), scales->len);
    const Setup *towards = NULL;
    for (guint i = scales->len; i-- > 0;) {
        Option *plan = &g_array_index(ladder, Option, i);
        *plan = find_plan(search, g_array_index(scales, double, i), towards);
        towards = plan->setup.pods > 0 ? &plan->setup : towards;
        finish_stage(progress);
    }
    return ladder;
}

static void add_plan(Search *search, double scale, const Option *advised, Advice *advice)
{
    Plan *plan = advice_add_plan(advice, scale);
    plan->today = try_today(search, scale).trial.result;
    plan->advised = advised->trial.result;
    if (advised->setup.pods > 0) {
        rollout_list_steps(search, &advised->setup, plan->steps);
    }
    plan->summary = summarise(search, advised, plan);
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

static void trace_curves(Search *search, const Option *advised, Advice *advice)
{
    Setup today = search->base;
    const Setup *setup = &advised->setup;
    const Plan *plan = advice_plan(advice, advice->headline);
    today.scale = plan->scale;
    if (today.pods > 0) {
        int32_t goal = plan->fewest.pods > 0 ? plan->fewest.pods : setup->pods;
        advice_trace_curve(search, today, goal > 0 ? goal : today.pods, 0, advice->today_curve);
    }
    bool only_pods = today.pods > 0 && setup->shape == today.shape && setup->spec == today.spec &&
                     setup->settings == today.settings && setup->is_static == today.is_static;
    if (setup->pods > 0 && !only_pods) {
        advice_trace_curve(search, *setup, setup->pods, 0, advice->advised_curve);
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
                         const Finding *stopgap, const Finding *outage, Advice *advice)
{
    double scale = advice_plan(advice, advice->headline)->scale;
    Grounds grounds = {.today = today->trial,
                       .unchanged = try_today(search, scale).trial,
                       .advised = advised->trial,
                       .stopgap = stopgap,
                       .outage = outage};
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
    bool holds = clocked.settings && trial_judge(search->runner, &clocked).result.holds;
    return advice_config_write(search->runner, holds ? &clocked : &setup, search->base.shape);
}

static Option describe_today(Search *search, Advice *advice)
{
    const Config *config = search->config;
    Option today = try_today(search, 1);
    advice->client = search->client->name;
    advice->target = config->target_utilisation;
    advice->figures.p99_target_s = config->p99_target;
    advice->figures.delay_target_s = search->base.settings ? config->delay_target : 0;
    advice->pod_members = setup_scenario(config, &search->base).concurrency;
    advice->today = today.trial.result;
    advice->holds_up_to = today.setup.pods > 0 ? find_most_traffic(search, &advice->today) : NAN;
    return today;
}

/* Returns the stopgap, if there is one. */
static const Finding *add_plans(Search *search, const Option *today, const GArray *scales,
                                const GArray *ladder, Advice *advice)
{
    const Finding *stopgap = NULL;
    bool has_advice = false;
    for (guint i = 0; i < scales->len; i++) {
        const Option *plan = &g_array_index(ladder, Option, i);
        add_plan(search, g_array_index(scales, double, i), plan, advice);
        if (g_array_index(scales, double, i) == 1) {
            stopgap = advice_find_stopgap(search, today, plan, advice->answer->findings);
        }
        advice->headline = plan->setup.pods > 0 || !has_advice ? i : advice->headline;
        has_advice |= plan->setup.pods > 0;
    }
    return stopgap;
}

static void advise_on_shape(Search *search, Advice *advice, AdviceProgress *progress)
{
    GPtrArray *findings = advice->answer->findings;
    Option today = describe_today(search, advice);
    finish_stage(progress);
    g_autoptr(GArray) scales = ascending_scales(search->config);
    g_autoptr(GArray) ladder = find_ladder(search, scales, progress);
    const Finding *stopgap = add_plans(search, &today, scales, ladder, advice);
    const Option *advised = &g_array_index(ladder, Option, advice->headline);
    double largest = g_array_index(scales, double, scales->len - 1);
    advice_find_ceiling(search, largest, advice);
    advice_find_missed_goals(search, advised, findings);
    if (!search_is_past_ceiling(search, largest)) {
        advice_find_blockers(search, largest, &g_array_index(ladder, Option, scales->len - 1),
                             findings);
    }
    note_if_cut_short(search, findings);
    finish_stage(progress);
    trace_curves(search, advised, advice);
    advice_trace_staircase(search, ladder, advice);
    const Finding *outage = advice_find_outage(search, advised, advice);
    finish_stage(progress);
    advice_list_assumptions(search, &advised->setup, advice);
    if (advised->trial.result.holds) {
        advice_find_trade_offs(search, advised, findings);
        advice_find_headroom(search, advised, findings);
    }
    if (advised->setup.pods > 0) {
        g_free(advice->config);
        advice->config = write_config(search, advised->setup);
    }
    advice_find_warnings(search, &today, advised, advice);
    findings_sort(findings);
    give_verdict(search, &today, advised, stopgap, outage, advice);
    finish_stage(progress);
}

/* The shapes share the sweep's jobs. With fewer shapes than jobs, each gets several. */
typedef struct {
    const Config *config;
    const DeployAdvices *deploys;
    const SweepOptions *options;
    GArray *shapes; /* Their positions in the config. */
    GPtrArray *advices;
    int jobs_each;
    AdviceProgress progress;
} Advisers;

static void advise_on_one(void *data, int adviser, int index)
{
    Advisers *advisers = data;
    guint shape = g_array_index(advisers->shapes, guint, index);
    JobRange jobs = {advisers->options, adviser * advisers->jobs_each, advisers->jobs_each};
    const MendedGroup *mended = advisers->deploys->mended->pdata[shape];
    g_autoptr(Search) search =
        search_new(mended ? &mended->config : config_group(advisers->config, shape),
                   advisers->config->shapes->pdata[shape], jobs);
    search->runner->shuns_clock = mended && mended->still_storms;
    search->runner->on_trial = finish_trial;
    search->runner->on_trial_data = &advisers->progress;
    advise_on_shape(search, advisers->advices->pdata[index], &advisers->progress);
}

GPtrArray *advise(const Config *config, const DeployAdvices *deploys, const SweepOptions *options)
{
    GPtrArray *advices = advices_new();
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(guint));
    Advisers advisers = {
        config, deploys, options,
        shapes, advices, .progress = {PTHREAD_MUTEX_INITIALIZER, .line = progress_start()}};
    advisers.progress.line.noun = "stages of the advice";
    advisers.progress.line.in_logs = true;
    for (guint i = 0; i < config->shapes->len; i++) {
        const Shape *shape = config->shapes->pdata[i];
        if (traffic_can_be_sized(config, shape)) {
            g_array_append_val(shapes, i);
            g_ptr_array_add(advices, advice_new(shape->name));
            advisers.progress.stages +=
                OTHER_STAGES + MAX(1, config_group(config, i)->traffic_scales->len);
        }
    }
    int at_once = MIN(options->jobs, (int)shapes->len);
    advisers.jobs_each = options->jobs / MAX(1, at_once);
    parallel_for(at_once, (int)shapes->len, advise_on_one, &advisers);
    progress_erase(&advisers.progress.line);
    return advices;
}
