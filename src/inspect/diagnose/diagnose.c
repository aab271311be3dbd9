#include "inspect/diagnose/diagnose.h"

#include "inspect/diagnose/cause.h"
#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/findings.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include <math.h>

/* Nothing about a group that keeps up is a problem. Without its lag, the findings stand as they
 * are. */
static void lower_findings_to_notes(Diagnosis *diagnosis)
{
    if (diagnosis_cause(diagnosis)->level == FINDING_PROBLEM || !shows_offsets(diagnosis->group)) {
        return;
    }
    for (guint i = 0; i < diagnosis->findings->len; i++) {
        ((Finding *)diagnosis->findings->pdata[i])->level = FINDING_NOTE;
    }
}

/* A finding that a cause covers is only evidence for it. That is worth a reader's time only while
 * the cause is not known, and its remedy is not said twice. */
static Answer *give_answer(const Diagnosis *diagnosis)
{
    Answer *answer = answer_new(group_name(diagnosis->group));
    answer_decide(answer, finding_copy(diagnosis_cause(diagnosis)));
    for (guint i = 0; i < diagnosis->findings->len; i++) {
        const Finding *finding = diagnosis->findings->pdata[i];
        bool is_covered = g_ptr_array_find(diagnosis->covered, finding, NULL);
        bool is_clue = finding->level == FINDING_PROBLEM && cause_is(diagnosis, KIND_UNKNOWN);
        if ((is_covered && !is_clue) || findings_find(diagnosis->causes, finding->kind)) {
            continue;
        }
        Finding *copy = findings_add_copy(answer->findings, finding);
        if (is_covered) {
            g_string_truncate(copy->remedy, 0);
        }
    }
    return answer;
}

static void find_the_rest(Diagnosis *diagnosis)
{
    find_input_faults(diagnosis);
    find_membership(diagnosis);
    find_lag(diagnosis);
    find_offsets(diagnosis);
    find_layout(diagnosis);
    find_coordinator(diagnosis);
    lower_findings_to_notes(diagnosis);
    find_retention_risk(diagnosis);
    findings_sort(diagnosis->findings);
}

static Diagnosis *diagnose(RealGroup *group, bool is_glance, AbWorkspace *workspace)
{
    Diagnosis *diagnosis = g_new(Diagnosis, 1);
    *diagnosis = (Diagnosis){group,
                             deployment_of(group),
                             .causes = findings_new(),
                             .findings = findings_new(),
                             .covered = g_ptr_array_new(),
                             .is_glance = is_glance};
    measure_rates(group, diagnosis->deployment.commit_seconds);
    diagnosis->lag_seconds = group_lag_seconds(group);
    diagnosis->fits = assignor_fits_make(group, &diagnosis->deployment, workspace);
    diagnosis->sets = diagnosis->fits->subscriptions->len > 1
                          ? member_sets_merge(group, diagnosis->fits->subscriptions)
                          : member_sets_alike(group);
    forgive_harmless_lag(group, diagnosis->sets);
    diagnosis->pace = pace_measure(group, diagnosis->sets);
    find_causes(diagnosis, workspace);

    if (!real_group_is_only_logged(group)) {
        find_the_rest(diagnosis);
    }
    diagnosis->answer = give_answer(diagnosis);
    return diagnosis;
}

static GPtrArray *diagnose_each(const GPtrArray *groups, bool is_glance, GError **error)
{
    AbWorkspace *workspace = ab_workspace_new();
    if (!workspace) {
        (void)fail_unfinished(error, "out of memory");
        return NULL;
    }
    GPtrArray *diagnoses = g_ptr_array_new_with_free_func((GDestroyNotify)diagnosis_free);
    for (guint i = 0; i < groups->len; i++) {
        g_ptr_array_add(diagnoses, diagnose(groups->pdata[i], is_glance, workspace));
    }
    ab_workspace_free(workspace);
    return diagnoses;
}

GPtrArray *diagnose_groups(const GPtrArray *groups, GError **error)
{
    return diagnose_each(groups, false, error);
}

GStrv groups_to_watch(const GPtrArray *groups, GError **error)
{
    g_autoptr(GPtrArray) diagnoses = diagnose_each(groups, true, error);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; diagnoses && i < diagnoses->len; i++) {
        const Diagnosis *diagnosis = diagnoses->pdata[i];
        /* A snapshot may be taken a little before its time. */
        double watched_s = fmax(0, timeline_seconds(diagnosis->group->timeline)) + 2;
        if (diagnosis->group->row_count > 0 && watched_s < diagnosis->plain_after_s) {
            g_strv_builder_add(names, diagnosis->group->name);
        }
    }
    return diagnoses ? g_strv_builder_end(names) : NULL;
}
