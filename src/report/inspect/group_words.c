#include "report/inspect/group_words.h"

#include <math.h>

const char *const FLEET_HEADINGS[] = {"group", "cause", "problem", "members",
                                      "in/s",  "lag",   "wait",    NULL};

char *group_summary(const Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    if (real_group_is_only_logged(group)) {
        return g_strdup_printf("The logs have %s about the group",
                               amount_of(group->log->events->len, "line").text);
    }
    GString *text = g_string_new(NULL);
    if (group->state) {
        say(text, "%s%s%s: ", group->state, group->strategy ? ", " : "",
            group->strategy ? group->strategy : "");
    }
    if (group->member_count == NOT_SHOWN) {
        say(text, "Members not shown");
    } else {
        say(text, "%s%s", real_group_may_hide_members(group) ? "At least " : "",
            amount_of(group->member_count, "member").text);
    }
    int32_t partitions = 0;
    for (int32_t t = 0; t < group->topic_count; t++) {
        partitions += group->topics[t].size;
    }
    if (partitions) {
        say(text, ", %s in %s", amount_of(partitions, "partition").text,
            amount_of(group->topic_count, "topic").text);
    }
    if (group->total_lag != NO_NUMBER) {
        say(text, ", lag %s", amount_whole(group->total_lag).text);
    }
    if (!isnan(diagnosis->lag_seconds)) {
        say(text, " (the longest wait is about %s)", amount_duration(diagnosis->lag_seconds).text);
    }
    return g_string_free(text, FALSE);
}

Amount lag_words(int64_t lag)
{
    return lag == NO_NUMBER ? (Amount){"-"} : amount_whole(lag);
}

Amount rate_words(double rate)
{
    return isnan(rate) ? (Amount){"-"} : amount_plain(rate);
}

GStrv fleet_row(const Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    GPtrArray *cells = g_ptr_array_new();
    words_add(cells, "%s", group_name(group));
    words_add(cells, "%s", diagnosis_cause(diagnosis)->id);
    words_add(cells, "%s", diagnosis_has_problem(diagnosis) ? "yes" : "no");
    words_add(cells, "%s%s",
              group->member_count == NOT_SHOWN ? "-" : amount_whole(group->member_count).text,
              real_group_may_hide_members(group) ? "+" : "");
    words_add(cells, "%s", rate_words(group->produced).text);
    words_add(cells, "%s", lag_words(group->total_lag).text);
    words_add(cells, "%s",
              isnan(diagnosis->lag_seconds) ? "-" : amount_duration(diagnosis->lag_seconds).text);
    g_ptr_array_add(cells, NULL);
    return (GStrv)g_ptr_array_free(cells, FALSE);
}

char *fleet_headline(const GPtrArray *diagnoses)
{
    guint problems = diagnoses_count_problems(diagnoses);
    return g_strdup_printf("%s of %s ha%s a problem",
                           problems ? amount_whole(problems).text : "None",
                           amount_of(diagnoses->len, "group").text, problems > 1 ? "ve" : "s");
}

GPtrArray *fleet_input_notes(const GPtrArray *diagnoses)
{
    g_autoptr(GHashTable) groups_with =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (guint i = 0; i < diagnoses->len; i++) {
        const RealGroup *group = ((const Diagnosis *)diagnoses->pdata[i])->group;
        for (guint n = 0; n < group->notes->len; n++) {
            InputNote *note = &g_array_index(group->notes, InputNote, n);
            if (!g_hash_table_contains(groups_with, GINT_TO_POINTER(note->kind))) {
                g_hash_table_insert(groups_with, GINT_TO_POINTER(note->kind), g_ptr_array_new());
                g_ptr_array_add(kinds, note);
            }
            g_ptr_array_add(g_hash_table_lookup(groups_with, GINT_TO_POINTER(note->kind)),
                            (gpointer)group_name(group));
        }
    }
    GPtrArray *lines = words_new();
    for (guint k = 0; k < kinds->len; k++) {
        const InputNote *note = kinds->pdata[k];
        g_autofree char *names =
            words_list(g_hash_table_lookup(groups_with, GINT_TO_POINTER(note->kind)), 4);
        words_add(lines, "%s (%s). %s", note->title, names, note->remedy);
    }
    return lines;
}
