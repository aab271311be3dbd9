#include "sizing/finalist.h"

#include <math.h>

enum {
    NEIGHBOURS_TRIED = 3,
};

static Option judge(Search *search, Setup setup, double effort)
{
    return (Option){setup, trial_judge(search->runner, &setup), effort};
}

static bool holds(const Option *option)
{
    return option->setup.pods > 0 && option->trial.result.holds;
}

/* The clock may leave a sticky assignor's layout a little less even, which the next counts mend.
 * More pods shorten a wait only where it comes from a backlog, so twice as many show whether to
 * try. */
static Option add_pods(Search *search, const Option *failed, int32_t most)
{
    Setup setup = failed->setup;
    if (failed->trial.misses_load) {
        most = MIN(most, setup.pods + NEIGHBOURS_TRIED);
        Option more = {0};
        for (setup.pods++; setup.pods <= most && !holds(&more); setup.pods++) {
            more = judge(search, setup, setup.pods);
        }
        return more;
    }
    int32_t too_few = setup.pods;
    setup.pods = most;
    Option enough = most > too_few ? judge(search, setup, most) : (Option){0};
    while (holds(&enough) && enough.setup.pods > too_few + 1) {
        setup.pods = (too_few + enough.setup.pods) / 2;
        Option middle = judge(search, setup, setup.pods);
        too_few = holds(&middle) ? too_few : setup.pods;
        enough = holds(&middle) ? middle : enough;
    }
    return enough;
}

/* The config's other assignors, memberships and settings, on the same topics. */
static Option try_rivals(Search *search, const Option *failed, SearchLimits limits, int32_t most)
{
    Option best = {0};
    for (guint i = 0; i < search->candidates->len; i++) {
        Setup setup = g_array_index(search->candidates, Setup, i);
        const Setup *model = limits.towards ? limits.towards : &failed->setup;
        bool is_alike = setup.spec == model->spec && setup.is_static == model->is_static &&
                        setup.settings->name == model->settings->name;
        if (is_alike != (limits.towards != NULL) ||
            (limits.only_assignor && setup.spec != limits.only_assignor)) {
            continue;
        }
        setup.settings = limits.towards ? model->settings : setup.settings;
        setup.shape = failed->setup.shape;
        setup.changes = failed->setup.changes;
        setup.scale = failed->setup.scale;
        Option rival = search_fewest_pods(search, setup, holds(&best) ? best.setup.pods - 1 : most);
        rival = rival.setup.pods > 0 ? judge(search, rival.setup, rival.effort) : rival;
        best = holds(&rival) ? rival : best;
    }
    return best;
}

Option finalist_confirm(Search *search, Option option, SearchLimits limits)
{
    if (!option.setup.settings || search->runner->is_at_rest ||
        (limits.is_alternative && !trial_clock_is_worthwhile(search->runner, &option.setup))) {
        return option;
    }
    option = judge(search, option.setup, option.effort);
    if (holds(&option)) {
        return option;
    }
    double limit = limits.towards         ? limits.towards->pods
                   : limits.most_pods > 0 ? limits.most_pods
                                          : INT32_MAX;
    int32_t most = (int32_t)fmin(fmin(limit, search_useful_pods(search)), 2.0 * option.setup.pods);
    Option more = add_pods(search, &option, most);
    Option rival =
        try_rivals(search, &option, limits, holds(&more) ? more.setup.pods * 9 / 10 - 1 : most);
    if (holds(&rival) || holds(&more)) {
        return holds(&rival) ? rival : more;
    }
    if (limits.towards) {
        Setup last_resort = *limits.towards;
        last_resort.scale = option.setup.scale;
        Option early = judge(search, last_resort, last_resort.pods);
        option = holds(&early) ? early : option;
    }
    return option.trial.misses_load ? (Option){.effort = INFINITY} : option;
}
