#include "review/rows/failures.h"

#include "answer/finding.h"
#include "io/words.h"
#include "results/manifest.h"

enum {
    KINDS_LISTED = 4,
};

GArray *failures_count(const CellTable *table)
{
    size_t kinds = (size_t)table->levels[KEY_ASSIGNOR]->len * RUN_STATUS_COUNT;
    g_autofree Failures *all = g_new0(Failures, kinds);
    for (guint i = 0; i < table->cells->len; i++) {
        const Cell *cell = table->cells->pdata[i];
        for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++) {
            Failures *kind = &all[cell->at[KEY_ASSIGNOR] * RUN_STATUS_COUNT + status];
            if (cell->runs[status] > 0) {
                bool smaller =
                    !kind->smallest || cell->at[KEY_CONSUMERS] < kind->smallest->at[KEY_CONSUMERS];
                *kind = (Failures){kind->runs + cell->runs[status], kind->cells + 1, status,
                                   smaller ? cell : kind->smallest};
            }
        }
    }
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Failures));
    for (size_t k = 0; k < kinds; k++) {
        g_array_append_vals(found, &all[k], all[k].runs > 0);
    }
    return found;
}

void failures_add_finding(GPtrArray *findings, const CellTable *table)
{
    g_autoptr(GArray) found = failures_count(table);
    g_autoptr(GPtrArray) kinds = words_new();
    const Failures *first = NULL;
    double runs = 0;
    for (guint i = 0; i < found->len; i++) {
        const Failures *kind = &g_array_index(found, Failures, i);
        bool of_group = kind->status == RUN_UNSETTLED || kind->status == RUN_INCONSISTENT_PROTOCOL;
        if (!of_group || !cell_table_is_clocked(table)) {
            first = first ? first : kind;
            runs += kind->runs;
            g_ptr_array_add(kinds, g_strdup_printf("%s (%s)",
                                                   cell_key(table, kind->smallest, KEY_ASSIGNOR),
                                                   STATUS_NAMES[kind->status]));
        }
    }
    if (!first) {
        return;
    }
    g_autofree char *list = words_list(kinds, KINDS_LISTED);
    g_autofree char *place = cell_place(table, first->smallest);
    Finding *finding = findings_add(findings, KIND_FAILED_RUNS, FINDING_PROBLEM, "%s failed: %s",
                                    amount_of(runs, "run").text, list);
    say(finding->evidence, "The first is %s. An assignor with failed runs is never recommended.",
        place);
    say(finding->remedy,
        "The folder failures/ holds the requests, to replay against the assignor.%s",
        first->status == RUN_TIMEOUT ? " If it is only slow, raise --timeout." : "");
    finding_set_figure(finding, "runs", runs);
    finding_set_subject(finding, SUBJECT_ASSIGNOR, cell_key(table, first->smallest, KEY_ASSIGNOR));
    finding_set_name(finding, "status", STATUS_NAMES[first->status]);
}

void failures_add_unrepeatable(GPtrArray *findings, const GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];
        Finding *finding = findings_add(findings, KIND_NOT_REPEATABLE, FINDING_NOTE,
                                        "%s answers one request in different ways", note->name);
        say(finding->evidence, "It %s.", note->text);
        say(finding->remedy, "Run more seeds before you rely on a small difference.");
        finding_set_subject(finding, SUBJECT_ASSIGNOR, note->name);
    }
}
