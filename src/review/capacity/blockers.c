#include <math.h>

#include "protocol/client_choice.h"
#include "review/capacity/advice_findings.h"
#include "review/capacity/rollout.h"
#include "review/common/phrases.h"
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
    double allowed_load;
} BlockerSearch;

static const TopicChange *change_to(const BlockerSearch *blockers, int32_t topic)
{
    static const TopicChange NONE;
    const TopicChange *changes = blockers->remedy->setup.changes;
    return changes ? &changes[topic] : &NONE;
}

static bool has_larger_batches(const BlockerSearch *blockers)
{
    const Settings *advised = blockers->remedy->setup.settings;
    return advised && advised->max_poll_records > blockers->as_it_is.settings->max_poll_records;
}

static void say_overhead(const BlockerSearch *blockers, const TopicStrain *strain, Finding *finding)
{
    const Settings *settings = blockers->as_it_is.settings;
    double overhead =
        settings ? strain->hottest_rate * settings->batch_overhead / settings->max_poll_records : 0;
    if (!settings || overhead < 0.01) {
        return;
    }
    finding_set_figure(finding, "batch_overhead", overhead);
    say(finding->evidence, " The overhead of each poll of %s records accounts for %s.",
        amount_plain(settings->max_poll_records).text, words_load(overhead).text);
    if (overhead >= blockers->search->config->target_utilisation) {
        say(finding->evidence, " So no throughput will do: max.poll.records must rise, or "
                               "batch_overhead_s fall.");
    }
}

static void say_topic_remedy(const BlockerSearch *blockers, int32_t topic, Finding *finding)
{
    const TopicChange *change = change_to(blockers, topic);
    const Shape *shape = blockers->as_it_is.shape;
    const char *name = shape_topic(shape, topic)->name;
    g_autoptr(GPtrArray) clauses = words_new();
    if (change->throughput > 0) {
        finding_set_figure(finding, "throughput_needed", change->throughput);
        words_add(
            clauses, "raise a consumer's throughput on %s from %s to %s records/s", name,
            amount_exact(topic_throughput(blockers->search->config, shape, topic), UNIT_NUMBER)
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
    if (has_larger_batches(blockers)) {
        double records = blockers->remedy->setup.settings->max_poll_records;
        finding_set_figure(finding, "max_poll_records", records);
        words_add(clauses, "raise max.poll.records to %s", amount_plain(records).text);
    }
    if (clauses->len > 0) {
        words_append(finding->remedy, clauses);
        end_sentence(finding->remedy, 0);
    }
}

/* Under one skew for several topics, the seed decides which of them has the busiest partition. */
static bool hot_topic_depends_on_seed(const Shape *shape)
{
    return shape->traffic.skew > 0 && shape_topic_count(shape) > 1;
}

static void blame_topic(const BlockerSearch *blockers, int32_t topic)
{
    const TopicStrain *strain = &blockers->strains[topic];
    const TopicPlan *plan = shape_topic(blockers->as_it_is.shape, topic);
    double scale = blockers->as_it_is.scale;
    bool is_for_p99 = blockers->allowed_load < blockers->search->config->target_utilisation;
    bool hot = traffic_is_hot(strain->hottest_rate, strain->median_rate);
    g_autofree char *partition =
        hot && strain->hottest_partition != PLACED_BY_SEED
            ? g_strdup_printf("Partition %d of %s", strain->hottest_partition, plan->name)
        : hot_topic_depends_on_seed(blockers->as_it_is.shape)
            ? g_strdup("The busiest partition")
            : g_strdup_printf("The busiest partition of %s", plan->name);
    Finding *finding = findings_add(
        blockers->findings, hot ? KIND_HOT_PARTITION : KIND_TOO_FEW_PARTITIONS, FINDING_PROBLEM,
        "%s takes %s of a consumer by itself%s%s", partition, words_load(strain->hottest_load).text,
        scale == 1 ? "" : " at ", scale == 1 ? "" : words_traffic(scale).text);
    finding_set_subject(finding, SUBJECT_TOPIC, plan->name);
    finding_set_figure(finding, "load", strain->hottest_load);
    say(finding->evidence,
        "It receives %s records/s at %s. A partition has one reader, so more pods cannot bring it "
        "down to %s%s%s.",
        amount_plain(strain->hottest_rate).text, words_traffic(scale).text,
        is_for_p99 ? "the " : "the target of ", words_load(blockers->allowed_load).text,
        is_for_p99 ? " that the p99 target allows" : "");
    if (hot) {
        say(finding->evidence, " The topic's median partition receives %s.",
            amount_plain(strain->median_rate).text);
    }
    say_overhead(blockers, strain, finding);
    say_topic_remedy(blockers, topic, finding);
    if (hot_topic_depends_on_seed(blockers->as_it_is.shape) && finding->remedy->len > 0) {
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

static void blame_sharing(const BlockerSearch *blockers, const GPtrArray *names)
{
    const Setup *advised = &blockers->remedy->setup;
    const char *assignor = words_assignor(advised->spec->label);
    Finding *finding = findings_add(blockers->findings, KIND_STACKED_PARTITIONS, FINDING_PROBLEM,
                                    "Busy partitions end up on one consumer");
    say(finding->evidence, "No partition of ");
    words_append(finding->evidence, names);
    say(finding->evidence, " is too much by itself at %s, but %s ",
        words_traffic(advised->scale).text, assignor);
    say(finding->evidence,
        assignor_has(advised->spec->label, TRAIT_COPARTITIONS)
            ? "gives one consumer the same partition of every topic, however many pods there are."
            : "counts partitions and not their traffic, so it puts busy ones together.");
    rollout_summarise(blockers->search, advised, MAX_NAMED_IN_BRIEF, finding->remedy);
    end_sentence(finding->remedy, 0);
}

/* A partition may pass the target in so few seeds that the advice can leave its topic alone. */
static void blame_topics(const BlockerSearch *blockers)
{
    const Shape *shape = blockers->as_it_is.shape;
    g_autoptr(GArray) blamed = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GPtrArray) sharing = words_new();
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicChange *change = change_to(blockers, t);
        if (shape_topic(shape, t)->is_new && change->throughput == 0 && !change->rekeyed &&
            blockers->remedy->setup.pods > 0) {
            continue;
        }
        bool changed = topic_is_changed(change);
        if (load_is_within(blockers->strains[t].hottest_load, blockers->allowed_load)) {
            if (changed) {
                words_add(sharing, "%s", shape_topic(shape, t)->name);
            }
        } else if (changed || has_larger_batches(blockers) || blockers->remedy->setup.pods == 0) {
            g_array_append_val(blamed, t);
        }
    }
    g_array_sort_with_data(blamed, hottest_first, (void *)blockers->strains);
    if (hot_topic_depends_on_seed(shape)) {
        g_array_set_size(blamed, MIN(blamed->len, 1));
    }
    for (guint i = 0; i < MIN(blamed->len, MAX_TOPICS_BLAMED); i++) {
        blame_topic(blockers, g_array_index(blamed, int32_t, i));
    }
    if (blamed->len > MAX_TOPICS_BLAMED) {
        Finding *finding = findings_add(blockers->findings, KIND_MORE_BLOCKERS, FINDING_PROBLEM,
                                        "%s also have a partition that is too busy",
                                        amount_of(blamed->len - MAX_TOPICS_BLAMED, "topic").text);
        say(finding->evidence, "They are less so than the %d above.", MAX_TOPICS_BLAMED);
    }
    if (sharing->len > 0) {
        blame_sharing(blockers, sharing);
    }
}

static void blame_client(const BlockerSearch *blockers)
{
    g_autofree char *choices = client_describe_choices(blockers->search->client);
    Finding *finding =
        findings_add(blockers->findings, KIND_NO_DEPLOYABLE_ASSIGNOR, FINDING_PROBLEM,
                     "The group's client can run none of these assignors");
    say(finding->evidence, "The client %s.", choices);
    say(finding->remedy, "Add one of those to assignors, or name the right client.");
}

/* Says how the largest swept count fares, since that is the likeliest to show what else is wrong.
 */
static void explain_no_remedy(const BlockerSearch *blockers)
{
    Search *search = blockers->search;
    Setup setup = g_array_index(search->candidates, Setup, 0);
    setup.pods = search->most_swept;
    setup.scale = blockers->as_it_is.scale;
    Trial trial = trial_judge(search->runner, &setup);
    FindingId kind = trial.failure != RUN_OK ? KIND_RUNS_FAILED
                     : trial.unread          ? KIND_UNREAD_TRAFFIC
                                             : KIND_NO_REMEDY;
    Finding *finding = findings_add(blockers->findings, kind, FINDING_PROBLEM, NO_REMEDY " at %s",
                                    words_traffic(setup.scale).text);
    say(finding->evidence, "With %s and %s, ", amount_of(setup.pods, "pod").text,
        words_assignor(setup.spec->label));
    say_load(finding->evidence, &trial, search->config->target_utilisation);
    say(finding->evidence, ".");
    say(finding->remedy, "%s",
        trial.failure != RUN_OK
            ? "See the failed runs in the report, or try other assignors, settings or events."
        : trial.unread ? "Check that some consumer subscribes to every topic with traffic."
                       : "Try other assignors, or check that the events can be survived.");
}

void advice_find_blockers(Search *search, double scale, const Option *remedy, GPtrArray *findings)
{
    Setup as_it_is = search->base;
    as_it_is.pods = search->most_swept;
    as_it_is.scale = scale;
    g_autofree TopicStrain *strains = topic_strains_measure(search->config, &as_it_is);
    const BlockerSearch blockers = {search,
                                    as_it_is,
                                    remedy,
                                    strains,
                                    findings,
                                    remedy->trial.misses_p99 ? search->config->target_utilisation
                                                             : search_allowed_load(search)};
    blame_topics(&blockers);
    if (search->candidates->len == 0) {
        blame_client(&blockers);
    } else if (remedy->setup.pods == 0) {
        explain_no_remedy(&blockers);
    }
}
