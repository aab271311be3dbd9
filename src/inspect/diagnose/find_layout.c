/* Findings about how the partitions are shared out, and by which assignor. */
#include <string.h>

#include "inspect/diagnose/findings.h"
#include "inspect/diagnose/names.h"

/* Names what the group could switch to for that trait, and returns it; or says that it has none. */
static const AssignorFit *say_alternative(const Diagnosis *diagnosis, Trait trait, Finding *finding)
{
    const Deployment *deployment = &diagnosis->deployment;
    const AssignorFit *fit = assignor_fits_with(diagnosis->fits, trait);
    if (fit) {
        say(finding->remedy, "%s", fit->assignor->name);
        finding_set_name(finding, "alternative", fit->assignor->name);
    } else if (deployment->assigns_itself) {
        say(finding->remedy,
            "%s places its partitions itself, so only the number of members can "
            "change that.",
            deployment->library);
    } else {
        say(finding->remedy,
            "%s has no assignor that would even this out, so only the number of "
            "members can change it.",
            deployment->library ? deployment->library : "The client");
    }
    return fit;
}

static void say_even_totals(const Diagnosis *diagnosis, Finding *finding)
{
    const AssignorFit *even = say_alternative(diagnosis, TRAIT_EVENS_TOTALS, finding);
    if (even) {
        g_autofree char *counts = counts_words(even->counts, diagnosis->group->member_count);
        say(finding->remedy, " would give %s.", counts);
    }
}

static bool find_range_signature(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    const AssignorFits *all = diagnosis->fits;
    const AssignorFit *range = all->in_use;
    if (!range || !has_trait(range->assignor, TRAIT_COPARTITIONS) ||
        range->fit < FIT_IN_ANOTHER_ORDER || all->subscriptions->len > 1 ||
        all->layout.max - all->layout.min < 2 ||
        (group->strategy && !diagnosis->deployment.reported)) {
        return false;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_RANGE_SIGNATURE,
                                    layout_level(diagnosis), "The uneven counts are range's doing");
    say(finding->evidence,
        "%s from %d to %d partitions, laid out as range does it: each topic is divided on its own, "
        "and the same members get the remainder of every topic.",
        group->has_targets ? "The target gives members" : "Members hold", all->layout.min,
        all->layout.max);
    if (all->layout.idle > 0) {
        say(finding->evidence, " Members beyond the largest topic's partition count get nothing.");
    }
    finding_set_figure(finding, "most", all->layout.max);
    finding_set_figure(finding, "fewest", all->layout.min);
    say_even_totals(diagnosis, finding);
    if (all->layout.copartitioned == 1) {
        say(finding->remedy, " Keep range if a join needs the same partition number of each topic "
                             "on one member; a member count that divides the topics' sizes is then "
                             "even too.");
    }
    return true;
}

/* The widest gap between two members of one set. */
static int32_t widest_gap(const Diagnosis *diagnosis)
{
    int32_t gap = 0;
    for (guint s = 0; s < diagnosis->sets->len; s++) {
        g_autoptr(GPtrArray) members =
            member_set_named(diagnosis->group, member_set_at(diagnosis->sets, s));
        int32_t most = 0;
        int32_t fewest = INT32_MAX;
        for (guint m = 0; m < members->len; m++) {
            most = MAX(most, ((const RealMember *)members->pdata[m])->partitions);
            fewest = MIN(fewest, ((const RealMember *)members->pdata[m])->partitions);
        }
        gap = MAX(gap, most - fewest);
    }
    return gap;
}

/* Idle members have a finding of their own. */
static void find_uneven_totals(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    int32_t gap = widest_gap(diagnosis);
    if (group->rebalancing || group->rows_left_out || group->idle_members > 0 || gap < 2) {
        return;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_UNEVEN, layout_level(diagnosis),
                                    "Members hold uneven numbers of partitions");
    g_autofree char *counts = member_counts_words(group);
    say(finding->evidence, "Partitions per member: %s.", counts);
    finding_set_figure(finding, "gap", gap);
    if (diagnosis->fits->assignors->len == 0) {
        say(finding->remedy, "Add the output of --describe, to see which topics make it so.");
    } else {
        say_even_totals(diagnosis, finding);
    }
}

static void find_lopsided_topic(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    const AssignorFits *all = diagnosis->fits;
    if (!all->judged || all->subscriptions->len > 1 || all->layout.max - all->layout.min > 1 ||
        all->widest.most - all->widest.fewest < 2) {
        return;
    }
    const RealTopic *topic = &group->topics[all->widest.topic];
    Finding *finding = findings_add(diagnosis->findings, KIND_LOPSIDED_TOPIC,
                                    layout_level(diagnosis), "Even totals hide a lopsided topic");
    say(finding->evidence,
        "%s, every member has %d%s partitions, but one has %d of the %d in %s and another has %d.",
        group->has_targets ? "In the target assignment" : "In all", all->layout.min,
        all->layout.max > all->layout.min ? " or one more" : "", all->widest.most, topic->size,
        topic->name, all->widest.fewest);
    finding_set_subject(finding, SUBJECT_TOPIC, topic->name);
    finding_set_figure(finding, "most", all->widest.most);
    finding_set_figure(finding, "fewest", all->widest.fewest);
    say(finding->remedy, "It matters if the topics differ in traffic or in work per record. ");
    const AssignorFit *spreader = say_alternative(diagnosis, TRAIT_SPREADS_TOPICS, finding);
    if (spreader) {
        g_autofree char *setting = deployment_setting(&diagnosis->deployment, spreader->assignor);
        say(finding->remedy, " (%s) spreads each topic evenly, if all members subscribe alike.",
            setting);
        if (spreader->assignor->protocol == AB_KIP848) {
            say(finding->remedy, " " REMOTE_ASSIGNOR_WARNING);
        }
    }
}

static GPtrArray *names_that_fit(const AssignorFits *all, Fit wanted)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint f = 0; f < all->assignors->len; f++) {
        if (assignor_fit_at(all, f)->fit == wanted) {
            g_ptr_array_add(names, (gpointer)assignor_fit_at(all, f)->assignor->name);
        }
    }
    return names;
}

static void explain_fits(const Diagnosis *diagnosis, GString *evidence)
{
    const AssignorFits *all = diagnosis->fits;
    say(evidence,
        "Each assignor that the group could be using was run on these members, without "
        "racks, to see if it keeps the %s as it is.",
        diagnosis->group->has_targets ? "target" : "layout");
    if (!all->stated && all->subscriptions->len > 1) {
        say(evidence, " The layout suggests %u different subscriptions.", all->subscriptions->len);
    } else if (!all->stated) {
        say(evidence, " All were taken to subscribe alike.");
    }
    if (diagnosis->deployment.protocol != STATED_NOTHING) {
        say(evidence, " The group is on the %s protocol.",
            diagnosis->deployment.protocol == STATED_KIP848 ? "KIP-848" : "classic");
    }
}

static void find_origin(Diagnosis *diagnosis)
{
    const AssignorFits *all = diagnosis->fits;
    g_autoptr(GPtrArray) unfinished = names_that_fit(all, FIT_UNKNOWN);
    if (!all->judged || unfinished->len > 0 || diagnosis->deployment.assigns_itself) {
        return;
    }
    g_autoptr(GPtrArray) sure = names_that_fit(all, FIT_YES);
    g_autoptr(GPtrArray) reordered = names_that_fit(all, FIT_IN_ANOTHER_ORDER);
    const GPtrArray *named = sure->len ? sure : reordered;
    g_autofree char *names = words_list(named, named->len);
    Finding *finding = findings_add(
        diagnosis->findings, KIND_POSSIBLE_ASSIGNORS, FINDING_NOTE, "%s%s",
        named->len ? "This layout fits " : "No built-in assignor gives this layout", names);
    json_t *list = json_array();
    for (guint n = 0; n < named->len; n++) {
        json_array_append_new(list, json_string(named->pdata[n]));
    }
    json_object_set_new(finding->facts, "assignors", list);
    explain_fits(diagnosis, finding->evidence);
    if (reordered->len) {
        say(finding->evidence, " For ");
        words_append(finding->evidence, reordered);
        say(finding->evidence,
            " to fit, the members must rank otherwise than by member id, as they "
            "can with instance ids or another client.");
    }
    if (named->len == 0) {
        say(finding->remedy, "Racks, other subscriptions or a custom assignor would explain it. ");
    }
    if (diagnosis->group->strategy) {
        say(finding->remedy, "The group itself reports %s.", diagnosis->group->strategy);
    } else {
        say(finding->remedy, "--describe --state names the one in use.");
    }
}

static void find_other_client(Diagnosis *diagnosis)
{
    const Deployment *deployment = &diagnosis->deployment;
    bool is_java = deployment->client == JAVA_CLIENT && !deployment->assigns_itself;
    /* Under KIP-848 the coordinator assigns, whatever the client. */
    if (!deployment->library || is_java || deployment->protocol == STATED_KIP848) {
        return;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_OTHER_CLIENT, FINDING_NOTE,
                                    "The client ids point to %s", deployment->library);
    finding_set_name(finding, "client", deployment->library);
    if (deployment->assigns_itself) {
        say(finding->evidence, "It places partitions with an assignor of its own.");
        say(finding->remedy, "None needed. No other assignor is offered here.");
        return;
    }
    say(finding->evidence,
        "Only assignors that %s has are offered here. Their figures come from the Java "
        "client's versions, which may place partitions otherwise.",
        deployment->library);
    say(finding->remedy, "To run the client's own code, use --write-config and run.");
}

static void find_migration(Diagnosis *diagnosis)
{
    int32_t classic = diagnosis->deployment.classic_members;
    if (classic == 0) {
        return;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_MID_MIGRATION, FINDING_NOTE,
                                    "The group is part-way onto KIP-848");
    say(finding->evidence,
        "%d of its %d members still use the classic protocol. The coordinator "
        "assigns for all, and ignores their partition.assignment.strategy.",
        classic, diagnosis->group->member_count);
    say(finding->remedy, "Finish the deploy. Until then, only group.remote.assignor has any "
                         "effect. " REMOTE_ASSIGNOR_WARNING);
    finding_set_figure(finding, "classic_members", classic);
}

void find_layout(Diagnosis *diagnosis)
{
    if (!find_range_signature(diagnosis)) {
        find_uneven_totals(diagnosis);
    }
    find_lopsided_topic(diagnosis);
    find_origin(diagnosis);
    find_other_client(diagnosis);
    find_migration(diagnosis);
}
