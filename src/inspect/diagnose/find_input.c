/* Findings about the input itself: what it lacks, and where it contradicts itself. */
#include <math.h>

#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/findings.h"
#include "inspect/group/rates.h"

static void find_redacted_ids(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int32_t m = 0; m < group->named_members; m++) {
        if (!g_hash_table_add(seen, (gpointer)group->members[m].id)) {
            Finding *finding = findings_add(diagnosis->findings, KIND_IDS_REDACTED, FINDING_NOTE,
                                            "Member ids have been redacted");
            say(finding->evidence,
                "Several members are called %s. In a table of offsets, those with the same host "
                "and client id count as one.",
                group->members[m].label);
            say(finding->remedy, "Give each member a placeholder of its own.");
            finding_set_subject(finding, SUBJECT_MEMBER, group->members[m].id);
            return;
        }
    }
}

static void find_missing_layout(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (group->has_owners || group->member_count == 0 || reason_for_gaps(group)) {
        return;
    }
    Finding *finding = findings_add(diagnosis->findings, KIND_NO_LAYOUT, FINDING_NOTE,
                                    "This output does not show who holds which partition");
    say(finding->evidence, "%s",
        group->topics_assumed
            ? "It describes topics, which are taken to be the group's, but not their owners or lag."
        : group->row_count > 0
            ? "It lists partitions but not their owners, so none is called unowned."
            : "It names no topic, so there is no layout or lag to judge.");
    give_common_remedy(diagnosis, REMEDY_COLLECT_SNAPSHOTS, finding);
}

static void find_snapshot_faults(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (snapshots_look_reversed(group)) {
        Finding *finding =
            findings_add(diagnosis->findings, KIND_SNAPSHOTS_REVERSED, FINDING_PROBLEM,
                         "The snapshots seem to be in the wrong order");
        say(finding->evidence, "Every log end that moved went backwards. The snapshot given last "
                               "is the one diagnosed here.");
        say(finding->remedy, "Name the older file first; a wildcard puts \"after\" ahead of "
                             "\"before\".");
    }
    if (group->snapshots > 1 && isnan(group->seconds)) {
        Finding *finding = findings_add(diagnosis->findings, KIND_INTERVAL_NEEDED, FINDING_NOTE,
                                        "Rates need the time between the snapshots");
        say(finding->evidence, "There are %d snapshots of the offsets, and the last is shown.",
            group->snapshots);
        give_common_remedy(diagnosis, REMEDY_ADD_INTERVAL, finding);
        finding_set_figure(finding, "snapshots", group->snapshots);
    }
}

void find_input_faults(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    find_snapshot_faults(diagnosis);
    if (group->disagreement) {
        Finding *finding = findings_add(diagnosis->findings, KIND_TABLES_DISAGREE, FINDING_PROBLEM,
                                        "The tables do not show the same members");
        say(finding->evidence, "%s", group->disagreement);
        say(finding->remedy, "Save them again, one straight after another. If they still differ, "
                             "members are coming and going.");
    }
    for (guint n = 0; n < group->notes->len; n++) {
        const InputNote *note = &g_array_index(group->notes, InputNote, n);
        Finding *finding =
            findings_add(diagnosis->findings, note->kind, FINDING_NOTE, "%s", note->title);
        g_string_assign(finding->evidence, note->evidence);
        if (n == 0) {
            give_common_remedy(diagnosis, REMEDY_OF_FIRST_NOTE, finding);
        } else {
            g_string_assign(finding->remedy, note->remedy);
        }
    }
    find_redacted_ids(diagnosis);
    find_missing_layout(diagnosis);
}
