/* The points of the charts, from the same trials as the advice. */
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "review/capacity/advice_findings.h"

enum {
    CURVE_POINTS = 18,
    FEWEST_POINTS = 3,
    MOST_STEPS = 24,
    TOPICS_SHOWN = 4,
    GROWS = 1000000,
};

/* The next step is sought at this many times the traffic at which the last ends. */
static const double JUST_PAST = 1.004;
static const double COST_OF_A_LINE = 6e7;

/* A large group has fewer points, so that its charts do not cost more than its advice. */
static int32_t points_afforded(const Search *search, const Setup *setup, int32_t most)
{
    double trial =
        trial_runner_seed_cost(search->runner, setup) * (double)search->runner->seed_count;
    return (int32_t)CLAMP(COST_OF_A_LINE / trial, FEWEST_POINTS, most);
}

void advice_trace_curve(Search *search, Setup setup, int32_t advised, int32_t also, GArray *curve)
{
    int32_t today = search->base.pods > 0 ? search->base.pods : advised;
    int32_t first = MAX(1, MIN(today, advised) * 3 / 4 - 1);
    int32_t last = MAX(MAX(today, advised), also) * 5 / 4 + 3;
    setup.pods = advised;
    int32_t stride = (last - first) / points_afforded(search, &setup, CURVE_POINTS) + 1;
    for (setup.pods = first; setup.pods <= last; setup.pods++) {
        bool wanted = setup.pods == today || setup.pods == also || abs(setup.pods - advised) <= 1 ||
                      (setup.pods - advised) % stride == 0;
        if (wanted && search_can_afford(search, &setup)) {
            Trial trial = trial_run_and_confirm(search->runner, &setup, IN_FULL);
            g_array_append_val(curve, trial.result);
        }
    }
}

/* One line of pods against traffic, as far as it has been drawn. */
typedef struct {
    Search *search;
    AdviceLine *line;
    double least_ratio; /* Between the traffic at which two steps are sought. */
    double reached;     /* The traffic up to which `pods` hold. */
    int32_t pods;
} Staircase;

static void add_step(Staircase *stairs, int32_t pods, double holds_up_to)
{
    if (pods != stairs->pods) {
        line_add(stairs->line, stairs->reached, pods);
    }
    stairs->pods = pods;
    stairs->reached = holds_up_to;
}

/* Draws on to the setup's own traffic, with up to `most` pods. False if no count holds that far. */
static bool climb(Staircase *stairs, Setup setup, double most)
{
    double end = setup.scale;
    for (double ratio = JUST_PAST; stairs->reached < end; ratio = stairs->least_ratio) {
        setup.scale = stairs->pods == 0 ? stairs->reached : fmin(end, stairs->reached * ratio);
        setup.pods = MAX(stairs->pods, stairs->search->base.pods);
        Option step = search_fewest_pods(stairs->search, setup, most);
        if (step.setup.pods == 0) {
            return false;
        }
        add_step(stairs, step.setup.pods,
                 fmin(end, fmax(setup.scale, search_most_scale(stairs->search, step.setup,
                                                               &step.trial.result))));
    }
    return true;
}

static Staircase start_staircase(Search *search, const Advice *advice, AdviceLine *line)
{
    double first = advice_plan(advice, 0)->scale;
    const Plan *last = advice_plan(advice, advice->headline);
    Setup largest = search->base;
    largest.pods = last->advised.pods;
    int32_t steps = points_afforded(search, &largest, MOST_STEPS);
    bool has_many_steps = last->advised.pods - search->base.pods > steps;
    return (Staircase){search, line,
                       has_many_steps ? fmax(JUST_PAST, pow(last->scale / first, 1.0 / steps))
                                      : JUST_PAST,
                       first, 0};
}

/* Between two plans the later one's changes are in place. At a plan's traffic, the count is its
 * own. */
static void trace_advice(Search *search, const GArray *ladder, Advice *advice)
{
    Staircase stairs =
        start_staircase(search, advice, advice_add_line(advice, LINE_PODS_ADVISED, NULL));
    for (guint i = 0; i <= advice->headline; i++) {
        const Option *plan = &g_array_index(ladder, Option, i);
        if (plan->setup.pods == 0) {
            continue;
        }
        Setup nearly = plan->setup;
        nearly.scale /= JUST_PAST;
        climb(&stairs, nearly, plan->setup.pods);
        stairs.reached = fmin(stairs.reached, i > 0 ? nearly.scale : plan->setup.scale);
        double lasts = search_most_scale(search, plan->setup, &plan->trial.result);
        double next = advice_plan(advice, MIN(i + 1, advice->headline))->scale;
        add_step(&stairs, plan->setup.pods, fmax(plan->setup.scale, fmin(lasts, next)));
    }
    line_add(stairs.line, advice_plan(advice, advice->headline)->scale, stairs.pods);
}

static void trace_only_pods(Search *search, Advice *advice)
{
    Staircase stairs =
        start_staircase(search, advice, advice_add_line(advice, LINE_PODS_ONLY_ADDED, NULL));
    Setup setup = search->base;
    setup.scale = advice_plan(advice, advice->headline)->scale;
    climb(&stairs, setup, 2.0 * advice_plan(advice, advice->headline)->advised.pods);
    if (stairs.pods > 0) {
        line_add(stairs.line, stairs.reached, stairs.pods);
    }
}

static void trace_ideal(Search *search, Advice *advice)
{
    AdviceLine *line = advice_add_line(advice, LINE_PODS_IF_EVEN, NULL);
    double first = advice_plan(advice, 0)->scale;
    double last = advice_plan(advice, advice->headline)->scale;
    Setup setup = search->base;
    for (int step = 0; step <= 2 * MOST_STEPS; step++) {
        setup.scale = first + (last - first) * step / (2 * MOST_STEPS);
        line_add(line, setup.scale, search_pods_if_even(search, setup));
    }
}

static void trace_topic(const Search *search, const GArray *ladder, int32_t topic, double load,
                        Advice *advice)
{
    const char *name = shape_topic(search->base.shape, topic)->name;
    AdviceLine *advised = advice_add_line(advice, LINE_PARTITIONS_ADVISED, name);
    double first = advice_plan(advice, 0)->scale;
    double last = advice_plan(advice, advice->headline)->scale;
    int32_t size = 0;
    for (guint i = 0; i <= advice->headline; i++) {
        const Shape *shape = g_array_index(ladder, Option, i).setup.shape;
        size = shape ? shape_topic(shape, topic)->least : size;
        line_add(advised, advice_plan(advice, i > 0 ? i - 1 : 0)->scale * (i > 0 ? JUST_PAST : 1),
                 size);
    }
    line_add(advised, last, size);
    AdviceLine *ideal = advice_add_line(advice, LINE_PARTITIONS_IF_EVEN, name);
    double allowed = search_allowed_load(search);
    for (int step = 0; step <= 2 * MOST_STEPS; step++) {
        double scale = first + (last - first) * step / (2 * MOST_STEPS);
        line_add(ideal, scale, ceil(load * scale / allowed * (1 - 1e-9)));
    }
}

/* It takes the topics that are to grow, or else the one whose partitions are busiest. */
static void trace_partitions(const Search *search, const GArray *ladder, Advice *advice)
{
    const Setup *last = &g_array_index(ladder, Option, advice->headline).setup;
    Setup today = search->base;
    today.pods = last->pods;
    int32_t topics = shape_topic_count(today.shape);
    g_autofree TopicStrain *strains = topic_strains_measure(search->config, &today);
    g_autofree double *urgency = g_new(double, topics);
    for (int32_t t = 0; t < topics; t++) {
        urgency[t] =
            strains[t].hottest_load + (last->changes && last->changes[t].size > 0 ? GROWS : 0);
    }
    size_t shown[TOPICS_SHOWN];
    size_t count = MIN(TOPICS_SHOWN, topics);
    gsl_sort_largest_index(shown, count, urgency, 1, topics);
    for (size_t i = 0;
         i < count && today.shape->per_consumer == 0 && (i == 0 || urgency[shown[i]] >= GROWS);
         i++) {
        trace_topic(search, ladder, (int32_t)shown[i], strains[shown[i]].load, advice);
    }
}

void advice_trace_staircase(Search *search, const GArray *ladder, Advice *advice)
{
    const Setup *last = &g_array_index(ladder, Option, advice->headline).setup;
    if (advice->headline == 0 || last->pods == 0) {
        return;
    }
    bool was_cut_short = search->cut_short;
    trace_advice(search, ladder, advice);
    if (search->base.pods > 0 && (last->changes || search_needs_redeploy(search, last))) {
        trace_only_pods(search, advice);
    }
    trace_ideal(search, advice);
    trace_partitions(search, ladder, advice);
    search->cut_short = was_cut_short;
}
