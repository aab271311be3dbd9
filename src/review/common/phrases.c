#include "review/common/phrases.h"

#include <math.h>

#include "results/columns.h"

Amount words_load(double load)
{
    double steps = load < 1 ? 1000 : 100;
    Amount text = amount_exact(ceil(load * steps * (1 - 1e-9)) * 100 / steps, UNIT_NUMBER);
    g_strlcat(text.text, "%", sizeof text.text);
    return text;
}

Amount words_delay(double seconds)
{
    if (seconds >= 1) {
        return amount_duration(seconds);
    }
    Amount text = amount_plain(seconds < 0.01 ? 1000 * seconds : round(1000 * seconds));
    g_strlcat(text.text, " ms", sizeof text.text);
    return text;
}

Amount words_traffic(double scale)
{
    Amount text = scale == 1 ? (Amount){""} : amount_exact(scale, UNIT_NUMBER);
    g_strlcat(text.text, scale == 1 ? "today's traffic" : "× today's traffic", sizeof text.text);
    return text;
}

const char *words_assignor(const char *label)
{
    const Descriptor *descriptor = descriptor_of(label);
    return descriptor->client && descriptor->client != JAVA_CLIENT ? descriptor->algorithm : label;
}

void say_event(GString *text, const Event *event, bool during)
{
    const Phase *last = &event->phases[event->phase_count - 1];
    const char *when = during ? "during" : "after";
    switch (last->kind) {
    case EVENT_START:
        say(text, "at rest");
        break;
    case EVENT_STAGGERED_START:
        say(text, "after pods start one by one");
        break;
    case EVENT_LEAVE:
    case EVENT_CRASH:
        if (last->percent) {
            say(text, "with %g%% of the pods lost", last->amount);
        } else {
            say(text, "with %s lost", amount_of(last->amount, "pod").text);
        }
        break;
    case EVENT_ZONE_LOSS:
        say(text, "with a zone lost");
        break;
    case EVENT_ROLLING_RESTART:
    case EVENT_SURGE_RESTART:
    case EVENT_ROLLOUT:
        say(text, "%s a rolling deploy", when);
        break;
    case EVENT_OUTAGE:
        say(text, "%s an outage of %s", when, amount_duration(last->amount).text);
        break;
    default:
        say(text, "%s \"%s\"", when, event->name);
    }
}

static void say_busiest(GString *text, double load, const Event *event, bool during)
{
    say(text, "the busiest consumer runs at %s of its capacity ", words_load(load).text);
    if (event) {
        say_event(text, event, during);
    } else {
        say(text, "at rest");
    }
}

static void say_at_rest(GString *text, const LoadResult *result, double target)
{
    if (!load_is_within(result->at_rest, target)) {
        say(text, " (%s at rest)", words_load(result->at_rest).text);
    }
}

static void say_delays(GString *text, const Trial *trial)
{
    const LoadResult *result = &trial->result;
    if (result->p99_s > 0 && isfinite(result->p99_s)) {
        say(text, "; the p99 delay is %s", words_delay(result->p99_s).text);
    }
    if (trial->delay_event && isfinite(result->delay_s)) {
        say(text, "; a record waits up to %s ", words_delay(result->delay_s).text);
        say_event(text, trial->delay_event, true);
    }
}

void say_load(GString *text, const Trial *trial, double target)
{
    const LoadResult *result = &trial->result;
    if (trial->impossible) {
        if (isfinite(result->at_rest) && !load_is_within(result->at_rest, target)) {
            say_busiest(text, result->at_rest, NULL, false);
            say(text, ", and ");
        }
        say(text, "there are too few pods to go on ");
        say_event(text, trial->impossible, false);
    } else if (trial->failure == RUN_UNSETTLED) {
        say(text, "the group keeps rebalancing and does not settle");
    } else if (trial->failure != RUN_OK) {
        say(text, "rebalances fail (%s)", STATUS_NAMES[trial->failure]);
    } else if (isinf(result->load)) {
        say(text, "some traffic has no consumer to read it");
    } else if (load_is_within(result->load, 1) && !load_is_within(result->peak, 1)) {
        say_busiest(text, result->peak, trial->peak_event, true);
        say_at_rest(text, result, target);
        say(text, ", so lag builds up");
    } else {
        say_busiest(text, result->load, trial->load_event, false);
        if (trial->load_event) {
            say_at_rest(text, result, target);
        } else if (result->holds && trial->hardest) {
            say(text, ", and no higher ");
            say_event(text, trial->hardest, false);
        }
        say(text, "%s", result->load > 1 ? ", so it falls behind" : "");
        say_delays(text, trial);
    }
}

void say_fewer_would_do(GString *text, int32_t pods)
{
    if (pods > 0) {
        say(text, "; %s would do", amount_of(pods, "pod").text);
    }
}

void end_sentence(GString *text, size_t from)
{
    text->str[from] = g_ascii_toupper(text->str[from]);
    g_string_append_c(text, '.');
}
