/* How many pods this project's own assignors would save. */
#include "review/capacity/advice_findings.h"
#include "review/common/phrases.h"

/* Rates drift, so the claim is never made for exact ones. */
static const double ASSUMED_RATE_ERROR = 0.2;

static const double LEAST_SAVING = 0.1; /* Of the pods. */

static Option try_assignor(Search *search, Setup setup, const char *name, int32_t most_pods)
{
    const Descriptor *descriptor = descriptor_of(name);
    AssignorSpec spec = {.label = descriptor->label, .assignor = descriptor->built_in, .later = ""};
    Shape *shape = shape_copy(setup.shape);
    shape->rate_error = shape->rate_error > 0 ? shape->rate_error : ASSUMED_RATE_ERROR;
    g_ptr_array_add(search->shapes, shape);
    setup.shape = shape;
    setup.spec = search_keep(search, &spec, sizeof spec);
    setup.pods = 1;
    return search_fewest_pods(search, setup, most_pods);
}

/* One that keeps joins comes first where the advice keeps them. */
static Option find_fewest(Search *search, const Setup *setup, bool keeps_joins, int32_t most_pods)
{
    Option keeper = keeps_joins ? try_assignor(search, *setup, "weighted-copartitioned", most_pods)
                                : (Option){0};
    if (keeper.setup.pods > 0 || search->config->joins == JOINS_TRUE) {
        return keeper;
    }
    Option weighted = try_assignor(search, *setup, "weighted", most_pods);
    Option even = try_assignor(search, *setup, "even",
                               weighted.setup.pods > 0 ? weighted.setup.pods - 1 : most_pods);
    return even.setup.pods > 0 ? even : weighted;
}

static void say_how(const Search *search, const Option *advised, const Option *own,
                    Finding *finding)
{
    const char *name = own->setup.spec->label;
    const Setup *in_use = search->base.pods > 0 ? &search->base : &advised->setup;
    say(finding->evidence, "Kafka does not ship it. At %s, ", words_traffic(own->setup.scale).text);
    say_load(finding->evidence, &own->trial, search->config->target_utilisation);
    say(finding->evidence, ".");
    if (assignor_has(name, TRAIT_WANTS_LOADS)) {
        say(finding->evidence, " That is with the rates that it goes by up to %s off.",
            amount_percent(own->setup.shape->rate_error).text);
    }
    if (own->trial.copartitioned == 0) {
        say(finding->evidence, " It is no use to a consumer that joins topics by key.");
    }
    if (search->client == JAVA_CLIENT && same_group_protocol(in_use->spec->label, name)) {
        say(finding->remedy,
            "If you can add a jar to the consumers, add %s to assignors and run again for the "
            "steps. docs/assignors.md describes the jar.",
            name);
    } else {
        say(finding->evidence, " This group cannot run it: it is a plug-in for the Java client on "
                               "the classic protocol.");
    }
}

void advice_find_headroom(Search *search, const Option *advised, GPtrArray *findings)
{
    if (is_plug_in(advised->setup.spec->label) || search->config->is_streams ||
        !search_can_afford(search, &advised->setup)) {
        return;
    }
    /* Today's deployment may hold with pods to spare, which are no merit of another assignor. */
    Setup setup = advised->setup;
    setup.pods = 1;
    int32_t needed = search_fewest_pods(search, setup, advised->setup.pods).setup.pods;
    needed = needed > 0 ? needed : advised->setup.pods;
    Option own = find_fewest(search, &setup, advised->trial.copartitioned == 1,
                             (int32_t)(needed * (1 - LEAST_SAVING)));
    if (own.setup.pods == 0) {
        return;
    }
    const char *name = own.setup.spec->label;
    Finding *finding = findings_add(findings, KIND_HEADROOM, FINDING_NOTE,
                                    "%s would need %s, not %d (it is this tool's own assignor)",
                                    name, amount_of(own.setup.pods, "pod").text, needed);
    finding_set_subject(finding, SUBJECT_ASSIGNOR, name);
    finding_set_figure(finding, "pods", own.setup.pods);
    finding_set_figure(finding, "rate_error", own.setup.shape->rate_error);
    say_how(search, advised, &own, finding);
}
