#include "review/capacity/verdict.h"

#include <math.h>

#include "review/capacity/rollout.h"
#include "review/common/phrases.h"
#include "sim/workload/workload.h"

static char *sentence_on_today(const Trial *trial, const Advice *advice)
{
    GString *text = g_string_new(NULL);
    const LoadResult *today = &advice->today;
    say(text, "Today's setup (%s, %s) ", amount_of(today->pods, "pod").text,
        words_assignor(today->assignor));
    if (today->holds && advice->holds_up_to == 1) {
        say(text, "holds, with no room for growth");
    } else if (today->holds) {
        say(text, "holds up to %s", words_traffic(advice->holds_up_to).text);
    } else if (today->at_rest > 1 && isfinite(today->at_rest)) {
        say(text, "falls behind");
    } else if (!trial->misses_load && (trial->misses_p99 || trial->misses_delay)) {
        say(text, "keeps up, but misses the %s target", trial->misses_delay ? "delay" : "p99");
    } else if (isfinite(today->load) && load_is_within(fmax(today->load, today->peak), 1)) {
        say(text, "keeps up, but has too little headroom");
    } else if (trial->impossible || isfinite(today->load)) {
        bool during = !trial->impossible && load_is_within(today->load, 1);
        say(text, "fails ");
        say_event(text,
                  trial->impossible ? trial->impossible
                  : during          ? trial->peak_event
                                    : trial->load_event,
                  during);
    } else {
        say(text, "fails");
    }
    say(text, ".");
    return g_string_free(text, FALSE);
}

/* After a stopgap with another assignor, the plan has to name even the one that it keeps. */
static char *sentence_on_plan(const Advice *advice, const Plan *plan, const Finding *stopgap)
{
    GString *text = g_string_new(NULL);
    if (stopgap && plan->scale == 1 && plan->advised.pods > 0) {
        say(text, "for headroom%s, ", advice->plans->len > 1 ? " at today's traffic" : "");
    } else if (stopgap && plan->scale == 1) {
        say(text, "with headroom, ");
    } else if (advice->plans->len > 1 || plan->scale != 1) {
        say(text, "for %s, ", words_traffic(plan->scale).text);
    }
    if (plan->advised.pods == 0 || plan->steps->len > 0) {
        say(text, "%c%s", g_ascii_tolower(*plan->summary), plan->summary + 1);
        if (stopgap && plan->advised.assignor == advice->today.assignor &&
            stopgap->subject[SUBJECT_ASSIGNOR] != advice->today.assignor) {
            say(text, ", with %s as today", words_assignor(advice->today.assignor));
        }
        if (plan->advised.pods > 0 && !plan->advised.holds) {
            say(text, ", though even that misses the %s target",
                plan->advised.p99_s > advice->figures.p99_target_s ? "p99" : "delay");
        }
    } else if (!plan->advised.holds) {
        say(text, "no change that was tried meets that target");
    } else if (advice_worst_problem(advice)) {
        say(text, "the pods are enough, but there is another problem");
    } else {
        say(text, "nothing has to change");
        say_fewer_would_do(text, plan->fewest.pods);
    }
    end_sentence(text, 0);
    return g_string_free(text, FALSE);
}

static void say_sentence(GString *text, const Trial *trial, double target)
{
    say_load(text, trial, target);
    say(text, ". ");
}

/* Why today's deployment, or else one pod fewer than advised, is not the answer. */
static void say_what_fails(GString *text, const Grounds *grounds, const Advice *advice)
{
    const LoadResult *today = &grounds->today.result;
    const LoadResult *smaller = &grounds->one_pod_fewer.result;
    if (today->pods > 0 && !today->holds) {
        say(text, "Today ");
        say_sentence(text, &grounds->today, advice->target);
        if (advice->holds_up_to > 0) {
            say(text, "This setup holds only up to %s. ", words_traffic(advice->holds_up_to).text);
        }
    } else if (today->pods > 0) {
        say(text, "At %s, ", words_traffic(advice_plan(advice, advice->headline)->scale).text);
        say_sentence(text, &grounds->unchanged, advice->target);
    } else if (smaller->pods > 0 && !smaller->holds && !advice_worst_problem(advice)) {
        say(text, "With %s, ", amount_of(smaller->pods, "pod").text);
        say_sentence(text, &grounds->one_pod_fewer, advice->target);
    }
}

static void say_why_not_only_pods(GString *text, const LoadResult *larger, double target)
{
    double load = load_is_within(larger->load, target) ? larger->peak : larger->load;
    if (larger->pods > 0 && !larger->holds && isfinite(load)) {
        say(text, "Scaling to %s alone would leave it at %s. ", amount_of(larger->pods, "pod").text,
            words_load(load).text);
    }
}

static char *give_reason(const Grounds *grounds, const Advice *advice)
{
    GString *text = g_string_new(NULL);
    const Finding *worst = advice_worst_problem(advice);
    say_what_fails(text, grounds, advice);
    if (worst && !advice_quotes(advice, worst)) {
        say(text, "%s ", worst->evidence->str);
        if (worst->kind == KIND_OUTAGE && worst->remedy->len > 0) {
            say(text, "%s ", worst->remedy->str);
        }
    } else if (worst) {
        say(text, "%s. ", worst->title);
        /* No step answers this problem, so its own remedy must be said. */
        if (worst->kind == KIND_HISTORY_MATTERS) {
            say(text, "%s ", worst->remedy->str);
        }
    } else {
        say_why_not_only_pods(text, &grounds->only_pods.result, advice->target);
    }
    const Plan *plan = advice_plan(advice, advice->headline);
    bool changes_load =
        plan->advised.load != plan->today.load || plan->advised.peak != plan->today.peak;
    if (plan->steps->len > 0 && changes_load) {
        say(text, advice->today.pods > 0 ? "After the change" : "With this advice");
        if (advice->today.pods > 0 && !advice->today.holds && plan->scale != 1) {
            say(text, " for %s", words_traffic(plan->scale).text);
        }
        say(text, ", ");
        say_sentence(text, &grounds->advised, advice->target);
    }
    say(text, "The target is %s", words_load(advice->target).text);
    if (advice->figures.p99_target_s > 0) {
        say(text, ", with a p99 of %s", words_delay(advice->figures.p99_target_s).text);
    }
    if (advice->figures.delay_target_s > 0) {
        say(text, ", and no wait over %s", words_delay(advice->figures.delay_target_s).text);
    }
    say(text, ".");
    return g_string_free(text, FALSE);
}

void advice_give_verdict(const Grounds *grounds, Advice *advice)
{
    g_autoptr(GPtrArray) sentences = words_new();
    if (advice->today.pods > 0) {
        g_ptr_array_add(sentences, sentence_on_today(&grounds->today, advice));
    }
    if (grounds->stopgap) {
        words_add(sentences, "%s.", grounds->stopgap->title);
    }
    /* A deployment that fails already needs an answer for today before one for growth. */
    for (guint i = 0; advice->today.pods > 0 && !advice->today.holds && i < advice->headline; i++) {
        if (advice_plan(advice, i)->scale == 1) {
            g_ptr_array_add(sentences,
                            sentence_on_plan(advice, advice_plan(advice, i), grounds->stopgap));
        }
    }
    /* A plan after the headline's is for traffic at which nothing holds. */
    for (guint i = advice->headline; i < MIN(advice->headline + 2, advice->plans->len); i++) {
        g_ptr_array_add(sentences,
                        sentence_on_plan(advice, advice_plan(advice, i), grounds->stopgap));
    }
    if (grounds->outage) {
        /* Records that are lost matter more than any count of pods. */
        g_ptr_array_insert(
            sentences, grounds->outage->level == FINDING_PROBLEM && advice->today.holds ? 0 : -1,
            g_strconcat(grounds->outage->title, ".", NULL));
    }
    g_autofree char *reason = give_reason(grounds, advice);
    bool outgrown = !advice->today.holds || !grounds->unchanged.result.holds;
    advice_conclude(advice, sentences, reason,
                    advice_worst_problem(advice) || (advice->today.pods > 0 && outgrown));
}

static void assume_throughput(const Search *search, Advice *advice)
{
    const Shape *shape = search->base.shape;
    double least = INFINITY;
    double most = 0;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        double throughput = topic_throughput(search->config, shape, t);
        least = throughput > 0 ? fmin(least, throughput) : least;
        most = fmax(most, throughput);
    }
    if (shape->measurements) {
        words_add(advice->answer->assumptions,
                  "Consumers slow each other as measured_throughput shows. One alone processes %s "
                  "records/s.",
                  amount_plain(shape->scaling.alone).text);
    } else if (least == most) {
        words_add(advice->answer->assumptions, "A consumer can process %s records/s.",
                  amount_plain(most).text);
    } else {
        words_add(advice->answer->assumptions,
                  "A consumer can process %s to %s records/s, by topic.", amount_plain(least).text,
                  amount_plain(most).text);
    }
}

/* The total lets a reader see at once that an export was in the wrong unit. */
static void assume_traffic(const Search *search, Advice *advice)
{
    Setup setup = search->base;
    setup.pods = search->most_swept;
    Scenario scenario = setup_scenario(search->config, &setup);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    double total = 0;
    for (int32_t p = 0; p < workload->group.partition_count; p++) {
        total += workload->rates[p];
    }
    const char *moment = setup.shape->traffic_moment;
    if (setup.shape->peaks) {
        words_add(advice->answer->assumptions,
                  "Today's traffic peaks at %s records/s, at %s. Each consumer is judged at its "
                  "own busiest moment.",
                  amount_plain(total < 100 ? total : round(total)).text, moment);
        return;
    }
    words_add(advice->answer->assumptions, "Today's traffic is a steady %s records/s, %s%s.",
              amount_plain(total < 100 ? total : round(total)).text,
              moment ? "as at its busiest moment, " : "taken to be the peak", moment ? moment : "");
}

/* Listed rates keep a hot key together when their topic grows, but a skew is spread afresh. */
static void assume_skew_thins_out(const Search *search, const Setup *advised, Advice *advice)
{
    const Shape *shape = search->base.shape;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int32_t t = 0; advised->changes && t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        bool is_skewed = shape->traffic.skew > 0 || topic->traffic.skew > 0;
        if (is_skewed && advised->changes[t].size > 0 && !advised->changes[t].rekeyed) {
            g_ptr_array_add(names, topic->name);
        }
    }
    if (names->len > 0) {
        g_autofree char *list = words_list(names, MAX_NAMED_IN_BRIEF + 1);
        words_add(advice->answer->assumptions,
                  "The skew of %s comes from many keys. If it is one hot key, "
                  "more partitions will not help: give each partition's rate to check.",
                  list);
    }
}

static void assume_events(const Search *search, Advice *advice)
{
    const GArray *events = search->config->events;
    g_autoptr(GPtrArray) phrases = words_new();
    words_add(phrases, "at rest");
    for (guint e = 0; e < events->len; e++) {
        g_autoptr(GString) phrase = g_string_new(NULL);
        say_event(phrase, &g_array_index(events, Event, e), false);
        if (!g_ptr_array_find_with_equal_func(phrases, phrase->str, g_str_equal, NULL)) {
            words_add(phrases, "%s", phrase->str);
        }
    }
    GString *text = g_string_new("It must meet the target ");
    words_append(text, phrases);
    say(text, "%s",
        phrases->len > 1 ? ", and never pass 100% on the way."
                         : "; no loss of a pod and no deploy was tried.");
    g_ptr_array_add(advice->answer->assumptions, g_string_free(text, FALSE));
}

static void assume_delays(const Search *search, Advice *advice)
{
    const Config *config = search->config;
    if (config->p99_target > 0) {
        words_add(advice->answer->assumptions,
                  "The p99 is at rest. Records arrive at random, and their cost varies by %s of "
                  "its mean (cost_cv).",
                  amount_percent(config->cost_cv).text);
    }
    if (config->delay_target > 0 && event_outage_s(config_outage(config)) >= config->delay_target) {
        words_add(advice->answer->assumptions,
                  "The outage is longer than the delay target, so it is not held to it.");
    }
    if (config_outage(config)) {
        words_add(advice->answer->assumptions,
                  "Traffic stays at its peak through the outage and the recovery.");
    }
}

void advice_list_assumptions(const Search *search, const Setup *advised, Advice *advice)
{
    const Shape *shape = search->base.shape;
    if (advice->pod_members > 1) {
        words_add(advice->answer->assumptions,
                  "Counts are pods (processes), not threads. Each pod runs %d consumer threads.",
                  advice->pod_members);
    } else {
        words_add(advice->answer->assumptions,
                  "Counts are pods (processes), with one consumer in each.");
    }
    assume_throughput(search, advice);
    assume_traffic(search, advice);
    for (guint i = 0; i < shape->notes->len; i++) {
        words_add(advice->answer->assumptions, "%s", (const char *)shape->notes->pdata[i]);
    }
    assume_events(search, advice);
    assume_delays(search, advice);
    assume_skew_thins_out(search, advised, advice);
    if (search->config->is_streams) {
        words_add(advice->answer->assumptions,
                  "Tasks are placed as the broker places them (KIP-1071). The classic Streams "
                  "assignor is taken to do the same, since it too gives each thread an even count. "
                  "There are no standby tasks, and restoring state takes no time.");
    }
    if (advised->pods > 0 && assignor_has(advised->spec->label, TRAIT_WANTS_LOADS)) {
        if (shape->rate_error > 0) {
            words_add(advice->answer->assumptions,
                      "The rates that the assignor is given are up to %s off.",
                      amount_percent(shape->rate_error).text);
        } else {
            words_add(advice->answer->assumptions,
                      "The assignor is given exact rates. Real ones drift: "
                      "set rate_error: 20%% to allow for that.");
        }
    }
}
