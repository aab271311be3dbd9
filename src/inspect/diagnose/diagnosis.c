#include "inspect/diagnose/diagnosis.h"

#include <math.h>

void diagnosis_free(Diagnosis *diagnosis)
{
    answer_free(diagnosis->answer);
    g_ptr_array_unref(diagnosis->covered);
    g_ptr_array_unref(diagnosis->causes);
    g_ptr_array_unref(diagnosis->findings);
    g_array_unref(diagnosis->sets);
    assignor_fits_free(diagnosis->fits);
    pace_free(diagnosis->pace);
    g_clear_pointer(&diagnosis->measurements, g_array_unref);
    g_free(diagnosis);
}

bool diagnosis_has_throughput(const Diagnosis *diagnosis)
{
    return findings_find(diagnosis->findings, KIND_THROUGHPUT);
}

bool diagnosis_has_problem(const Diagnosis *diagnosis)
{
    const GPtrArray *findings = diagnosis->findings;
    return diagnosis_cause(diagnosis)->level == FINDING_PROBLEM ||
           (findings->len > 0 && ((const Finding *)findings->pdata[0])->level == FINDING_PROBLEM);
}

guint diagnoses_count_problems(const GPtrArray *diagnoses)
{
    guint count = 0;
    for (guint i = 0; i < diagnoses->len; i++) {
        count += diagnosis_has_problem(diagnoses->pdata[i]);
    }
    return count;
}

/* A lower tier is worse. A group with no members is often just retired, however large its lag, so
 * it comes after those whose members are failing. */
static int tier_of(const Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (!diagnosis_has_problem(diagnosis)) {
        return 3 + (int)diagnosis_cause(diagnosis)->level;
    }
    bool backlog = false;
    for (int32_t r = 0; r < group->row_count; r++) {
        backlog |= group->rows[r].backlog;
    }
    return !backlog ? 2 : cause_is(diagnosis, KIND_NO_MEMBERS) ? 1 : 0;
}

typedef struct {
    Diagnosis *diagnosis;
    int tier;
} Ranked;

static int worst_first(gconstpointer left, gconstpointer right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    double a_wait = fmax(a->diagnosis->lag_seconds, -1);
    double b_wait = fmax(b->diagnosis->lag_seconds, -1);
    int64_t a_lag = a->diagnosis->group->total_lag;
    int64_t b_lag = b->diagnosis->group->total_lag;
    if (a->tier != b->tier) {
        return a->tier - b->tier;
    }
    return a_wait != b_wait ? (a_wait < b_wait) - (a_wait > b_wait)
                            : (a_lag < b_lag) - (a_lag > b_lag);
}

GPtrArray *diagnoses_rank(const GPtrArray *diagnoses)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (guint i = 0; i < diagnoses->len; i++) {
        Ranked ranked = {diagnoses->pdata[i], tier_of(diagnoses->pdata[i])};
        g_array_append_val(all, ranked);
    }
    g_array_sort(all, worst_first);
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        g_ptr_array_add(ranked, g_array_index(all, Ranked, i).diagnosis);
    }
    return ranked;
}
