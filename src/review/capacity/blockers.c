#include <math.h>

#include "review/capacity/advice_findings.h"
#include "review/capacity/phrases.h"
#include "review/capacity/rollout.h"
#include "protocol/client_choice.h"
#include "sim/workload/traffic.h"

enum {
    MAX_TOPICS_BLAMED = 20,
};

typedef struct {
    Search *search;
    Setup as_it_is; /* The config's topics and settings, at the scale. */
    const Option *remedy;
    const TopicStrain *strains;
    GPtrArray *findings;
} Inquiry;

static const TopicChange *change_to(const Inquiry *inquiry, int32_t topic)
{
    static const TopicChange NONE;
    const TopicChange *changes = inquiry->remedy->setup.changes;
    return changes ? &changes[topic] : &NONE;
}

static bool has_larger_batches(const Inquiry *inquiry)
{
    const Settings *advised = inquiry->remedy->setup.settings;
    return advised && advised->max_poll_records > inquiry->as_it_is.settings->max_poll_records;
}

static void say_overhead(const Inquiry *inquiry, const TopicStrain *strain, Finding *finding)
{
    const Settings *settings = inquiry->as_it_is.settings;
    double overhead =
        settings ? strain->hottest_rate * settings->batch_overhead / settings->max_poll_records : 0;
    if (!settings || overhead < 0.01) {
        return;
    }
    finding_set_figure(finding, "batch_overhead", overhead);
    say(finding->evidence, " The overhead of each poll of %s records accounts for %s.",
        amount_plain(settings->max_poll_records).text, words_load(overhead).text);
    if (overhead >= inquiry->search->config->target_utilisation) {
        say(finding->evidence, " So no throughput will do: max.poll.records must rise, or "
                               "batch_overhead_s fall.");
    }
}

static void say_topic_remedy(const Inquiry *inquiry, int32_t topic, Finding *finding)
{
    const TopicChange *change = change_to(inquiry, topic);
    const Shape *shape = inquiry->as_it_is.shape;
    const char *name = shape_topic(shape, topic)->name;
    g_autoptr(GPtrArray) clauses = words_new();
    if (change->throughput > 0) {
        finding_set_figure(finding, "throughput_needed", change->throughput);
        words_add(
            clauses, "raise a consumer's throughput on %s from %s to %s records/s", name,
            amount_exact(relief_throughput(inquiry->search->config, shape, topic), UNIT_NUMBER)
                .text,
            amount_exact(change->throughput, UNIT_NUMBER).text);
    }
    if (change->rekeyed) {
        words_add(clauses, "spread the keys of %s evenly", name);
    }
    if (change->size > 0) {
        finding_set_figure(finding, "partitions_needed", change->size);
        words_add(clauses, "grow %s to %d partitions, which is irreversible", name, change->size);
    }
    if (has_larger_batches(inquiry)) {
        double records = inquiry->remedy->setup.settings->max_poll_records;
        finding_set_figure(finding, "max_poll_records", records);
        words_add(clauses, "raise max.poll.records to %s", amount_plain(records).text);
    }
    if (clauses->len > 0) {
        words_append(finding->remedy, clauses);
        end_sentence(finding->remedy, 0);
    }
}

/* Under one skew for several topics, the seed decides which of them has the busiest partition. */
static bool is_anywhere(const Shape *shape)
{
    return shape->traffic.skew > 0 && shape_topic_count(shape) > 1;
}

static void blame_topic(const Inquiry *inquiry, int32_t topic)
{
    const TopicStrain *strain = &inquiry->strains[topic];
    const TopicPlan *plan = shape_topic(inquiry->as_it_is.shape, topic);
    double scale = inquiry->as_it_is.scale;
    bool hot = traffic_is_hot(strain->hottest_rate, strain->median_rate);
    g_autofree char *partition =
        hot && strain->hottest_partition != PLACED_BY_SEED
            ? g_strdup_printf("Partition %d of %s", strain->hottest_partition, plan->name)
        : is_anywhere(inquiry->as_it_is.shape)
            ? g_strdup("The busiest partition")
            : g_strdup_printf("The busiest partition of %s", plan->name);
    Finding *finding = findings_add(
        inquiry->findings, hot ? "hot-partition" : "too-few-partitions", FINDING_PROBLEM,
        "%s takes %s of a consumer by itself%s%s", partition, words_load(strain->hottest_load).text,
        scale == 1 ? "" : " at ", scale == 1 ? "" : words_traffic(scale).text);
    finding_set_name(finding, "topic", plan->name);
    finding_set_figure(finding, "load", strain->hottest_load);
    say(finding->evidence,
        "It receives %s records/s at %s. A partition has one reader, so more pods cannot bring it "
        "down to the target of %s.",
        amount_plain(strain->hottest_rate).text, words_traffic(scale).text,
        words_load(inquiry->search->config->target_utilisation).text);
    if (hot) {
        say(finding->evidence, " The topic's median partition receives %s.",
            amount_plain(strain->median_rate).text);
    }
    say_overhead(inquiry, strain, finding);
    say_topic_remedy(inquiry, topic, finding);
    if (is_anywhere(inquiry->as_it_is.shape) && finding->remedy->len > 0) {
        say(finding->remedy,
            " Any topic may have that partition, so the steps do the same for all.");
    }
}

static int hottest_first(const void *left, const void *right, void *data)
{
    const TopicStrain *strains = data;
    double a = strains[*(const int32_t *)left].hottest_load;
    double b = strains[*(const int32_t *)right].hottest_load;
    return (a < b) - (a > b);
}

static void blame_sharing(const Inquiry *inquiry, const GPtrArray *names)
{
    const Setup *advised = &inquiry->remedy->setup;
    const char *assignor = words_assignor(advised->spec->label);
    Finding *finding = findings_add(inquiry->findings, "stacked-partitions", FINDING_PROBLEM,
                                    "Busy partitions end up on one consumer");
    say(finding->evidence, "No partition of ");
    words_append(finding->evidence, names);
    say(finding->evidence, " is too much by itself at %s, but %s ",
        words_traffic(advised->scale).text, assignor);
    say(finding->evidence,
        assignor_has(advised->spec->label, TRAIT_COPARTITIONS)
            ? "gives one consumer the same partition of every topic, however many pods there are."
            : "counts partitions and not their traffic, so it puts busy ones together.");
    rollout_summarise(inquiry->search, advised, MAX_NAMED_IN_BRIEF, finding->remedy);
    end_sentence(finding->remedy, 0);
}

/* A partition may pass the target in so few seeds that the advice can leave its topic alone. */
static void blame_topics(const Inquiry *inquiry)
{
    const Shape *shape = inquiry->as_it_is.shape;
    g_autoptr(GArray) blamed = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GPtrArray) sharing = words_new();
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        bool changed = topic_is_changed(change_to(inquiry, t));
        if (load_is_within(inquiry->strains[t].hottest_load,
                           inquiry->search->config->target_utilisation)) {
            if (changed) {
                words_add(sharing, "%s", shape_topic(shape, t)->name);
            }
        } else if (changed || has_larger_batches(inquiry) || inquiry->remedy->setup.pods == 0) {
            g_array_append_val(blamed, t);
        }
    }
    g_array_sort_with_data(blamed, hottest_first, (void *)inquiry->strains);
    if (is_anywhere(shape)) {
        g_array_set_size(blamed, MIN(blamed->len, 1));
    }
    for (guint i = 0; i < MIN(blamed->len, MAX_TOPICS_BLAMED); i++) {
        blame_topic(inquiry, g_array_index(blamed, int32_t, i));
    }
    if (blamed->len > MAX_TOPICS_BLAMED) {
        Finding *finding = findings_add(inquiry->findings, "more-blockers", FINDING_PROBLEM,
                                        "%s also have a partition that is too busy",
                                        amount_of(blamed->len - MAX_TOPICS_BLAMED, "topic").text);
        say(finding->evidence, "They are less so than the %d above.", MAX_TOPICS_BLAMED);
    }
    if (sharing->len > 0) {
        blame_sharing(inquiry, sharing);
    }
}

static void blame_client(const Inquiry *inquiry)
{
    g_autofree char *choices = client_describe_choices(inquiry->search->client);
    Finding *finding = findings_add(inquiry->findings, "no-deployable-assignor", FINDING_PROBLEM,
                                    "The group's client can run none of these assignors");
    say(finding->evidence, "The client %s.", choices);
    say(finding->remedy, "Add one of those to assignors, or name the right client.");
}

/* Says how the largest swept count fares, since that is the likeliest to show what else is wrong.
 */
static void explain_no_remedy(const Inquiry *inquiry)
{
    Search *search = inquiry->search;
    Setup setup = g_array_index(search->candidates, Setup, 0);
    setup.pods = search->most_swept;
    setup.scale = inquiry->as_it_is.scale;
    Rehearsal rehearsal = rehearse_and_confirm(search->rehearser, &setup, IN_FULL);
    const char *id = rehearsal.failure != RUN_OK ? "runs-failed"
                     : rehearsal.unread          ? "unread-traffic"
                                                 : "no-remedy";
    Finding *finding = findings_add(inquiry->findings, id, FINDING_PROBLEM, NO_REMEDY " at %s",
                                    words_traffic(setup.scale).text);
    say(finding->evidence, "With %s and %s, ", amount_of(setup.pods, "pod").text,
        words_assignor(setup.spec->label));
    say_standing(finding->evidence, &rehearsal, search->config->target_utilisation);
    say(finding->evidence, ".");
    say(finding->remedy, "%s",
        rehearsal.failure != RUN_OK
            ? "See the failed runs in the report, or try other assignors, settings or events."
        : rehearsal.unread ? "Check that some consumer subscribes to every topic with traffic."
                           : "Try other assignors, or check that the events can be survived.");
}

void advice_find_blockers(Search *search, double scale, const Option *remedy, GPtrArray *findings)
{
    Setup as_it_is = search->base;
    as_it_is.pods = search->most_swept;
    as_it_is.scale = scale;
    g_autofree TopicStrain *strains = relief_measure(search->config, &as_it_is);
    const Inquiry inquiry = {search, as_it_is, remedy, strains, findings};
    blame_topics(&inquiry);
    if (search->candidates->len == 0) {
        blame_client(&inquiry);
    } else if (remedy->setup.pods == 0) {
        explain_no_remedy(&inquiry);
    }
}
