#include "inspect/diagnose/examination.h"

#include <math.h>

int64_t lag_of(const GPtrArray *rows)
{
    int64_t lag = 0;
    for (guint r = 0; r < rows->len; r++) {
        lag += MAX(0, ((const RealPartition *)rows->pdata[r])->lag);
    }
    return lag;
}

Finding *cause_add(const Examination *exam, FindingId cause, const char *title, ...)
{
    va_list arguments;
    va_start(arguments, title);
    g_autofree char *text = g_strdup_vprintf(title, arguments);
    va_end(arguments);
    Finding *finding = findings_add(exam->diagnosis->causes, cause, FINDING_PROBLEM, "%s", text);
    json_t *topics = json_array();
    for (guint t = 0; t < exam->set->topics->len; t++) {
        json_array_append_new(
            topics, json_string(exam->group->topics[index_at(exam->set->topics, t)].name));
    }
    json_object_set_new(finding->facts, "topics", topics);
    finding_set_figure(finding, "lag",
                       exam->group->total_lag == NO_NUMBER ? NAN : (double)lag_of(exam->rows));
    return finding;
}

GPtrArray *rows_where(const Examination *exam, bool (*applies)(const RealPartition *row))
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint r = 0; r < exam->rows->len; r++) {
        if (applies(exam->rows->pdata[r])) {
            g_ptr_array_add(rows, exam->rows->pdata[r]);
        }
    }
    return rows;
}

Examination examination_of(Diagnosis *diagnosis, const MemberSet *set, AbWorkspace *workspace)
{
    const RealGroup *group = diagnosis->group;
    return (Examination){diagnosis,
                         group,
                         set,
                         member_set_words(group, set),
                         member_set_rows(group, set),
                         member_set_named(group, set),
                         workspace};
}

void examination_clear(Examination *exam)
{
    g_free(exam->topics);
    g_ptr_array_unref(exam->rows);
    g_ptr_array_unref(exam->members);
}

void watch_for(const Examination *exam, double seconds)
{
    exam->diagnosis->plain_after_s = fmax(exam->diagnosis->plain_after_s, seconds);
}
