/* The quick change that stops the lag of a group that is falling behind, while the plan is made. */
#include <math.h>

#include "review/capacity/advice_findings.h"
#include "review/capacity/rollout.h"
#include "review/common/phrases.h"

const Finding *advice_find_stopgap(const Search *search, const Option *today, const Option *plan,
                                   GPtrArray *findings)
{
    double at_rest = today->trial.result.at_rest;
    if (today->setup.pods == 0 || !isfinite(at_rest) || load_is_within(at_rest, 1)) {
        return NULL;
    }
    Option stopgap = search_stopgap(search, plan);
    if (stopgap.setup.pods == 0) {
        return NULL;
    }
    g_autoptr(GString) change = g_string_new(NULL);
    rollout_summarise(search, &stopgap.setup, MAX_NAMED_IN_BRIEF, change);
    Finding *finding =
        findings_add(findings, KIND_STOPGAP, FINDING_NOTE, "To stop the lag now, %s", change->str);
    finding_set_subject(finding, SUBJECT_ASSIGNOR, stopgap.setup.spec->label);
    finding_set_figure(finding, "pods", stopgap.setup.pods);
    finding_set_figure(finding, "load", stopgap.trial.result.load);
    say(finding->evidence,
        "The busiest consumer then runs at %s of its capacity at rest. That keeps up with today's "
        "traffic, but leaves little room for a burst, a lost pod or a deploy.",
        words_load(stopgap.trial.result.load).text);
    g_autoptr(GArray) steps = steps_new();
    rollout_list_steps(search, &stopgap.setup, steps);
    for (guint s = 0; s < steps->len; s++) {
        const AnswerStep *step = &g_array_index(steps, AnswerStep, s);
        say(finding->remedy, "%s%s%s%s", s > 0 ? "\n" : "", step->text, *step->paste ? "\n" : "",
            step->paste);
    }
    if (today->trial.copartitioned == 1 && stopgap.trial.copartitioned == 0) {
        say(finding->remedy,
            "\nDo not switch if a join needs the same partition of each topic on one consumer.");
    }
    if (plan->setup.pods > 0 && stopgap.setup.spec != search->base.spec &&
        stopgap.setup.spec != plan->setup.spec) {
        say(finding->remedy,
            "\nThe plan with headroom is for %s, and its steps start from today's setup.",
            words_assignor(plan->setup.spec->label));
    }
    return finding;
}
