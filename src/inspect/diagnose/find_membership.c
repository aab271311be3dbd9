/* Findings about who is in the group, what nobody holds, and where the group lives. */
#include <assignbench/hash.h>

#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/findings.h"
#include "inspect/diagnose/names.h"
#include "io/text.h"

static void find_state(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (group->member_count == 0 && !repeat_cause(diagnosis, KIND_NO_MEMBERS)) {
        Finding *finding = findings_add(diagnosis->findings, KIND_NO_MEMBERS, FINDING_NOTE,
                                        "The group has no members, yet its offsets advance");
        say(finding->evidence, "Consumers that pick their own partitions with assign() commit "
                               "without joining. So do members that have only just left.");
        say(finding->remedy, "None needed, if that is how it is meant to run.");
    }
    if (!repeat_cause(diagnosis, KIND_REBALANCING) && group->member_count == NOT_SHOWN &&
        group->has_owners) {
        Finding *finding = findings_add(diagnosis->findings, KIND_NO_OWNERS, FINDING_PROBLEM,
                                        "The group is either empty or rebalancing");
        say(finding->evidence, "No partition has an owner, and the line on stderr that would say "
                               "why is not in the paste.");
        say(finding->remedy, "Add the output of --describe --state, or save stderr too with 2>&1.");
    }
}

static void advise_on_idle(const Diagnosis *diagnosis, Finding *finding)
{
    const RealGroup *group = diagnosis->group;
    const AssignorFit *even = assignor_fits_with(diagnosis->fits, TRAIT_EVENS_TOTALS);
    int64_t held = 0;
    for (int32_t m = 0; m < group->named_members; m++) {
        held += group->members[m].partitions;
    }
    if (held == 0) {
        say(finding->remedy, "Check that the topics that they subscribe to exist and may be read.");
    } else if (group->members[0].partitions == 1) {
        say(finding->remedy,
            "There are more members than partitions, so no assignor can use them all. Keep them as "
            "standbys, run %s, or add partitions.",
            amount_whole(held).text);
    } else if (even && even->metrics.idle < group->idle_members) {
        say(finding->remedy, "%s would keep %d members busy.", even->assignor->name,
            group->member_count - even->metrics.idle);
        finding_set_name(finding, "alternative", even->assignor->name);
    } else {
        say(finding->remedy, "Compare each topic's partitions with the members that subscribe to "
                             "it: those beyond that number may get nothing from it.");
    }
    finding_set_figure(finding, "partitions", (double)held);
}

static void find_idle(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (real_group_may_hide_members(group)) {
        Finding *finding = findings_add(diagnosis->findings, KIND_IDLE_MEMBERS_HIDDEN, FINDING_NOTE,
                                        "Idle members would be hidden");
        say(finding->evidence, "This output lists only the %d that hold a partition.",
            group->member_count);
        say(finding->remedy, "Add the output of --describe --members.");
        finding_set_figure(finding, "members", group->member_count);
    }
    if (group->idle_members < 1) {
        return;
    }
    Finding *finding = findings_add(
        diagnosis->findings, KIND_IDLE_MEMBERS,
        group->rebalancing ? FINDING_NOTE : layout_level(diagnosis), "%d of %d member%s %s idle%s",
        group->idle_members, group->member_count, text_plural(group->member_count),
        group->idle_members == 1 ? "is" : "are", group->rebalancing ? " for now" : "");
    finding_set_figure(finding, "idle_members", group->idle_members);
    g_autofree char *counts = member_counts_words(group);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int32_t m = 0; m < group->named_members; m++) {
        if (group->members[m].partitions == 0) {
            g_ptr_array_add(names, (gpointer)group->members[m].label);
        }
    }
    say(finding->evidence, "Partitions per member: %s%s", counts, names->len ? ". Idle: " : "");
    words_append(finding->evidence, names);
    say(finding->evidence, ".");
    if (group->rebalancing) {
        say(finding->remedy, "Look again once the rebalance is over.");
    } else {
        advise_on_idle(diagnosis, finding);
    }
}

static void find_abandoned_topics(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    g_autoptr(GPtrArray) topics = words_new();
    bool backlog = false;
    for (int32_t t = 0; t < group->topic_count && !group->topics_assumed; t++) {
        const RealTopic *topic = &group->topics[t];
        int64_t lag = 0;
        for (int32_t r = topic->first_row; r < topic->first_row + topic->row_count; r++) {
            lag += MAX(0, group->rows[r].lag);
            backlog |= !topic->consumed && group->rows[r].backlog;
        }
        if (!topic->consumed) {
            words_add(topics, "%s (%s, lag %s)", topic->name,
                      amount_of(topic->size, "partition").text, amount_whole(lag).text);
        }
    }
    if (topics->len == 0) {
        return;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_UNOWNED_TOPICS,
                                    backlog ? FINDING_PROBLEM : FINDING_NOTE,
                                    "The group has offsets for a topic that nobody reads");
    say(finding->evidence, "Unowned in full: ");
    words_append(finding->evidence, topics);
    say(finding->evidence, ".");
    give_common_remedy(diagnosis, REMEDY_ABANDONED_TOPIC, finding);
    finding_set_figure(finding, "topics", topics->len);
}

static void find_unowned_partitions(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    g_autoptr(GPtrArray) topics = words_new();
    int32_t unowned = 0;
    int32_t unlisted = 0;
    for (int32_t t = 0; t < group->topic_count; t++) {
        const RealTopic *topic = &group->topics[t];
        int32_t known = group->rows_left_out ? topic->row_count : topic->size;
        if (topic->consumed && topic->owned < known) {
            words_add(topics, "%d of %d in %s", known - topic->owned, topic->size, topic->name);
            unowned += known - topic->owned;
            unlisted += known - topic->row_count;
        }
    }
    if (unowned == 0 || !group->has_owners || group->member_count < 1 || group->rebalancing) {
        return;
    }
    Finding *finding =
        findings_add(diagnosis->findings, KIND_UNOWNED_PARTITIONS, FINDING_PROBLEM,
                     "%d partition%s no owner", unowned, unowned == 1 ? " has" : "s have");
    finding_set_figure(finding, "partitions", unowned);
    finding_set_figure(finding, "without_a_row", unlisted);
    say(finding->evidence, "Unowned: ");
    words_append(finding->evidence, topics);
    say(finding->evidence, ".");
    if (unlisted) {
        say(finding->evidence, " Of those, %d %s no row at all.", unlisted,
            unlisted == 1 ? "has" : "have");
        say(finding->remedy, "%s", group->from_broker ? "" : "Check that the paste is whole. ");
    }
    give_common_remedy(diagnosis, REMEDY_GET_OWNERS, finding);
}

void find_membership(Diagnosis *diagnosis)
{
    find_state(diagnosis);
    find_idle(diagnosis);
    find_abandoned_topics(diagnosis);
    find_unowned_partitions(diagnosis);
}

void find_coordinator(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (group->coordinator_partition == NOT_SHOWN) {
        return;
    }
    bool shared = group->neighbours && group->neighbours->len > 1;
    Finding *finding = findings_add(
        diagnosis->findings, shared ? KIND_SHARED_COORDINATOR : KIND_COORDINATOR, FINDING_NOTE,
        "Its coordinator is the leader of partition %d of __consumer_offsets%s",
        group->coordinator_partition, shared ? ", which it shares" : "");
    finding_set_figure(finding, "partition", group->coordinator_partition);
    if (group->from_rpk) {
        say(finding->evidence,
            "rpk says so, by Redpanda's hash; Apache Kafka hashes names otherwise.");
    } else if (group->offsets_partitions == NOT_SHOWN) {
        say(finding->evidence, "Its name hashes to that, with Kafka's default of %d partitions.",
            AB_DEFAULT_OFFSETS_PARTITIONS);
    } else {
        say(finding->evidence, "Its name hashes to that, out of the topic's %d.",
            group->offsets_partitions);
    }
    if (group->coordinator) {
        say(finding->evidence, " The coordinator is now %s.", group->coordinator);
    }
    if (!shared) {
        say(finding->remedy, "None needed. Look at that broker if commits or rebalances are slow.");
        return;
    }
    finding_set_figure(finding, "groups", group->neighbours->len);
    say(finding->evidence, " The groups there: ");
    words_append(finding->evidence, group->neighbours);
    say(finding->evidence, ".");
    say(finding->remedy, "None needed, unless one commits so often that it slows the others. They "
                         "always fail over together; only another group.id parts them.");
}
