#include "inspect/diagnose/forecast.h"

#include <assignbench/metrics.h>
#include <math.h>
#include <string.h>

enum {
    /* Members' ids decide who gives a partition up to a sticky assignor, so several are drawn. */
    STICKY_SEEDS = 4,
};

static const Forecast NO_ANSWER = {INFINITY, NAN, INFINITY, INFINITY};

typedef struct {
    const Examination *exam;
    const Search *search;
    const Setup *setup;
    Forecast forecast;
} Forecasting;

/* The model's counterpart of one of the set's topics. */
static const AbTopic *model_topic(const Layout *layout, const RealTopic *topic)
{
    const Workload *workload = layout->workload;
    return workload_topic(workload, shape_find_topic(workload->scenario.shape, topic->name));
}

/* How much longer an ordinary member takes over a record of the topic than the config says. A
 * throughput that was only guessed for the topic is left as it is. */
static double slowdown_of(const Forecasting *forecasting, int32_t topic)
{
    const Examination *exam = forecasting->exam;
    const TopicPace *pace = &exam->diagnosis->pace->topics[topic];
    const Shape *shape = forecasting->search->base.shape;
    double throughput = topic_throughput(forecasting->search->config, shape,
                                         shape_find_topic(shape, exam->group->topics[topic].name));
    return pace->measured || !shape->has_throughput ? fmax(1, throughput / pace->limit) : 1;
}

typedef struct {
    double load;
    double rate;
    double ordinary_load;
    double backlog_seconds; /* Of its own work. */
} MemberWork;

/* A backlog stays on the partition where it is, even if the topic grows. */
static void add_topic_work(const Forecasting *forecasting, const Layout *layout,
                           const int32_t *owner, int32_t index, MemberWork *work)
{
    const RealGroup *group = forecasting->exam->group;
    const RealTopic *real = &group->topics[index];
    const AbTopic *topic = model_topic(layout, real);
    const Shape *shape = forecasting->setup->shape;
    double throughput =
        topic_throughput(forecasting->search->config, shape, shape_find_topic(shape, real->name));
    double ordinary = throughput / slowdown_of(forecasting, index);
    for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
        double rate = layout->workload->rates[p];
        if (owner[p] != AB_NOBODY) {
            work[owner[p]].rate += rate;
            work[owner[p]].load += rate / throughput;
            work[owner[p]].ordinary_load += rate / ordinary;
        }
    }
    for (int32_t r = real->first_row; r < real->first_row + real->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        int32_t reader = owner[topic->first + row->number];
        if (row->backlog && reader != AB_NOBODY) {
            work[reader].backlog_seconds += (double)row->lag / ordinary;
        }
    }
}

/* Makes each figure of the forecast at least as bad as it is with these owners. */
static void weigh(Forecasting *forecasting, const Layout *layout, const int32_t *owner)
{
    const GArray *topics = forecasting->exam->set->topics;
    g_autofree MemberWork *work = g_new0(MemberWork, layout->group.member_count);
    for (guint t = 0; t < topics->len; t++) {
        add_topic_work(forecasting, layout, owner, index_at(topics, t), work);
    }
    Forecast *forecast = &forecasting->forecast;
    for (const MemberWork *member = work; member < work + layout->group.member_count; member++) {
        if (member->load > forecast->load) {
            forecast->load = member->load;
            forecast->rate = member->rate;
        }
        double spare = 1 - member->ordinary_load;
        forecast->ordinary_load = fmax(forecast->ordinary_load, member->ordinary_load);
        forecast->clear_seconds =
            fmax(forecast->clear_seconds, spare > 0 ? member->backlog_seconds / spare : INFINITY);
    }
}

/* Each real member's part is played by the first unused member of the model that reads its topic.
 * Other listeners' partitions stay as the model placed them. */
static void claim_as_today(const Examination *exam, const Layout *layout, int32_t *claimant)
{
    const AbGroup *group = &layout->group;
    g_autofree int32_t *player = g_new0(int32_t, exam->group->named_members + 1); /* From 1. */
    g_autofree bool *used = g_new0(bool, group->member_count);
    for (guint t = 0; t < exam->set->topics->len; t++) {
        const RealTopic *real = &exam->group->topics[index_at(exam->set->topics, t)];
        const AbTopic *topic = model_topic(layout, real);
        for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
            claimant[p] = AB_NOBODY;
        }
        int32_t next = 0;
        for (int32_t r = real->first_row; r < real->first_row + real->row_count; r++) {
            const RealPartition *row = &exam->group->rows[r];
            if (row->owner == AB_NOBODY) {
                continue;
            }
            for (; !player[row->owner] && next < group->member_count; next++) {
                if (!used[next] && ab_subscribes(group, next, (int32_t)(topic - group->topics))) {
                    used[next] = true;
                    player[row->owner] = next + 1;
                }
            }
            int32_t member = player[row->owner] - 1;
            if (member >= 0 && ab_subscribes(group, member, (int32_t)(topic - group->topics))) {
                claimant[topic->first + row->number] = member;
            }
        }
    }
}

/* A cooperative assignor withholds what must move, and hands it out in a second round. */
static void weigh_from_today(Forecasting *forecasting, const Layout *layout)
{
    AbGroup group = layout->group;
    size_t bytes = group.partition_count * sizeof(int32_t);
    g_autofree int32_t *owner = g_memdup2(group.claimant, bytes);
    g_autofree int32_t *claimant = g_malloc(bytes);
    claim_as_today(forecasting->exam, layout, owner);
    group.claimant = claimant;
    AbCall call = {&group, owner, forecasting->exam->workspace,
                   .timeout_ns = forecasting->search->runner->jobs.options->timeout_ns};
    bool answered = true;
    for (int round = 0; answered && round < 2; round++) {
        memcpy(claimant, owner, bytes);
        answered = ab_assign(forecasting->setup->spec->assignor, &call) == AB_OK;
    }
    if (answered && ab_validate(&group, owner, AB_COMPLETE, call.workspace) == AB_OK) {
        weigh(forecasting, layout, owner);
    } else {
        forecasting->forecast = NO_ANSWER;
    }
}

static void weigh_layout(const Layout *layout, void *data)
{
    Forecasting *forecasting = data;
    weigh(forecasting, layout, layout->group.claimant);
    if (setup_is_sticky(forecasting->setup)) {
        weigh_from_today(forecasting, layout);
    }
}

Forecast forecast_setup(const Examination *exam, const Search *search, const Setup *setup)
{
    Forecasting forecasting = {.exam = exam, .search = search, .setup = setup};
    const Event *start = &g_array_index(search->runner->events, Event, 0);
    for (int seed = 0; seed < (setup_is_sticky(setup) ? STICKY_SEEDS : 1); seed++) {
        Outcome outcome =
            trial_runner_run_once(search->runner, setup, start, search->config->first_seed + seed,
                                  &(Observer){.after = weigh_layout, .data = &forecasting});
        if (outcome.status != RUN_OK) {
            return NO_ANSWER;
        }
    }
    return forecasting.forecast;
}
